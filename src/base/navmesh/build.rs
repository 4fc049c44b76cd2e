//! Joining cells into rectangles, and rectangles into a navmesh.

use super::floors::{Floors, SIDES};
use super::landmarks::Landmarks;
use super::layout::{Cells, Layout};
use super::{Doors, Navmesh, PER_CELL, Point, Polygon, PolygonId, Portal};
use crate::base::level::{Geometry, Surroundings, Walker};
use crate::base::math::Num;
use crate::base::space::{Bounds, Tree};

/// The work of one look at one cell, in a replay's budget.
const LOOK_WORK: usize = 16;

/// A step out of a polygon, to a cell at some height.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Exit {
    from: PolygonId,
    side: usize,
    cell: [i32; 2],
    y: Num,
}

/// A stretch of one side of a polygon that leads to another.
struct Opening {
    from: PolygonId,
    to: PolygonId,
    side: usize,
    /// Its ends along that side.
    ends: [i32; 2],
}

impl Polygon {
    fn new(cells: Cells, corners: [Num; 4], [low, high]: [Num; 2]) -> Self {
        let [min, max] = [cells.min, cells.max].map(|it| it.map(|it| it * PER_CELL));
        Self { min, max, corners, low, high, doors: Doors::default(), island: 0, portals: 0..0 }
    }

    /// Where one of its sides lies on the axis that crosses it.
    fn edge(&self, side: usize) -> i32 {
        if side < 2 { self.max[side] } else { self.min[side - 2] }
    }
}

impl Navmesh {
    /// Builds the navmesh for one size of body. `None` if that would pass a replay's budget.
    pub fn build(
        geometry: &Geometry,
        walker: Walker,
        has_floor: bool,
        budget: &dyn Surroundings,
    ) -> Option<Self> {
        budget.allows(0).then_some(())?;
        let layout = Layout::new(geometry, walker, has_floor);
        budget.allows(layout.work.saturating_mul(LOOK_WORK)).then_some(())?;
        let plains = layout.plains.iter().map(|&(cells, y)| Polygon::new(cells, [y; 4], [y; 2]));
        let (mut polygons, mut exits): (Vec<_>, Vec<_>) = (plains.collect(), Vec::new());
        let mut floors = Floors::default();
        for (tile, solids) in &layout.tiles {
            floors.find(&layout, *tile, solids);
            // Floors are a body's height apart, so no two polygons of this thickness can be confused.
            let thickness = (walker.height * Num::HALF).min(Num::ONE);
            Tile::new(&floors, *tile, thickness).cover(&mut polygons, &mut exits);
        }
        let tree = Tree::new(polygons.iter().map(|it| layout.grid.bounds(it)));
        let (portals, landmarks) = Default::default();
        let mut navmesh = Self { grid: layout.grid, polygons, portals, tree, landmarks };
        let mut openings = navmesh.openings(exits);
        navmesh.open_plains(layout.plains.len(), &mut openings);
        navmesh.add_portals(openings);
        navmesh.number_islands();
        navmesh.landmarks = Landmarks::of(&navmesh);
        Some(navmesh)
    }

    fn openings(&self, mut exits: Vec<Exit>) -> Vec<Opening> {
        exits.sort_unstable();
        let mut openings = Vec::<Opening>::new();
        for Exit { from, side, cell, y } in exits {
            let (centre, start) =
                (cell.map(|it| it * PER_CELL + PER_CELL / 2), cell[1 - side % 2] * PER_CELL);
            let holds = |id: PolygonId| {
                let polygon = self.polygon(id);
                polygon.nearest(centre) == centre && (polygon.low..=polygon.high).contains(&y)
            };
            match openings.last_mut() {
                Some(last)
                    if (last.from, last.side, last.ends[1]) == (from, side, start)
                        && holds(last.to) =>
                {
                    last.ends[1] += PER_CELL;
                }
                _ => {
                    let place = self.grid.place(centre).at_height(y);
                    self.tree.search(&Bounds::around(place, place, Num::ZERO), |index| {
                        let (to, ends) = (PolygonId(index as u32), [start, start + PER_CELL]);
                        openings.extend(holds(to).then_some(Opening { from, to, side, ends }));
                    });
                }
            }
        }
        openings
    }

    /// Adds the ways out of the plain squares, which are the first polygons and have no cells.
    fn open_plains(&self, plains: usize, openings: &mut Vec<Opening>) {
        let ways_back = openings.iter().filter(|it| (it.to.0 as usize) < plains);
        let ways_back = ways_back.map(|it| Opening {
            from: it.to,
            to: it.from,
            side: (it.side + 2) % 4,
            ..*it
        });
        openings.extend(ways_back.collect::<Vec<_>>());
        for (from, plain) in self.polygons[..plains].iter().enumerate() {
            self.tree.search(&self.grid.bounds(plain), |to| {
                let other = &self.polygons[to];
                for side in
                    (0..4).filter(|&it| to < plains && plain.edge(it) == other.edge((it + 2) % 4))
                {
                    let along = 1 - side % 2;
                    let ends = [
                        plain.min[along].max(other.min[along]),
                        plain.max[along].min(other.max[along]),
                    ];
                    let (from, to) = (PolygonId(from as u32), PolygonId(to as u32));
                    openings.extend((ends[0] < ends[1]).then_some(Opening {
                        from,
                        to,
                        side,
                        ends,
                    }));
                }
            });
        }
    }

    fn add_portals(&mut self, mut openings: Vec<Opening>) {
        openings.sort_unstable_by_key(|it| (it.from, it.side, it.ends, it.to));
        for of_one in openings.chunk_by(|a, b| a.from == b.from) {
            let (polygon, first) =
                (&mut self.polygons[of_one[0].from.0 as usize], self.portals.len());
            for &Opening { to, side, ends, .. } in of_one {
                let edge = polygon.edge(side);
                let [low, high]: [Point; 2] =
                    ends.map(|it| if side % 2 == 0 { [edge, it] } else { [it, edge] });
                let (left, right) = if side == 0 || side == 3 { (high, low) } else { (low, high) };
                self.portals.push(Portal { to, left, right });
            }
            polygon.portals = first as u32..self.portals.len() as u32;
        }
    }

    fn number_islands(&mut self) {
        let mut open = Vec::new();
        for first in 0..self.polygons.len() as u32 {
            open.push(PolygonId(first));
            while let Some(id) = open.pop() {
                if self.polygon(id).island == 0 {
                    self.polygons[id.0 as usize].island = first + 1;
                    open.extend(self.portals_of(id).iter().map(|it| it.to));
                }
            }
        }
    }
}

/// Covers one tile's floors with rectangles.
struct Tile<'a> {
    floors: &'a Floors,
    cells: Cells,
    thickness: Num,
    owners: Vec<Option<PolygonId>>,
}

impl<'a> Tile<'a> {
    fn new(floors: &'a Floors, cells: Cells, thickness: Num) -> Self {
        Self { floors, cells, thickness, owners: vec![None; floors.all.len()] }
    }

    fn cover(mut self, polygons: &mut Vec<Polygon>, exits: &mut Vec<Exit>) {
        let all = &self.floors.all;
        for first in 0..all.len() {
            if self.is_free(first) {
                polygons.push(self.grow(first, PolygonId(polygons.len() as u32)));
            }
        }
        for (floor, from) in
            all.iter().zip(&self.owners).filter_map(|(it, owner)| Some((it, (*owner)?)))
        {
            for side in 0..SIDES.len() {
                let next = floor.links[side]
                    .map(|it| it as usize)
                    .filter(|&it| self.owners[it] != Some(from));
                let next = next.map(|it| &all[it]).filter(|it| !it.is_near_ledge);
                exits.extend(next.map(|it| Exit { from, side, cell: it.cell, y: it.y }));
            }
        }
    }

    fn is_free(&self, index: usize) -> bool {
        let floor = &self.floors.all[index];
        self.owners[index].is_none() && !floor.is_near_ledge && self.cells.holds(floor.cell)
    }

    /// Grows a rectangle along x as far as it will go, and then along z.
    fn grow(&mut self, first: usize, id: PolygonId) -> Polygon {
        let (all, thickness) = (&self.floors.all, self.thickness);
        let step = |this: &Self, from: usize, side: usize, [low, high]: &mut [Num; 2]| {
            let to = all[from].links[side]? as usize;
            let wider = [all[to].y.min(*low), all[to].y.max(*high)];
            let fits = this.is_free(to)
                && all[to].doors == all[first].doors
                && wider[1] - wider[0] <= thickness;
            fits.then(|| [*low, *high] = wider).map(|()| to)
        };
        let mut heights = [all[first].y; 2];
        let mut row: Vec<_> =
            std::iter::successors(Some(first), |&it| step(self, it, 0, &mut heights)).collect();
        let second = row[row.len() - 1];
        loop {
            row.iter().for_each(|&it| self.owners[it] = Some(id));
            let mut wider = heights;
            let next: Option<Vec<_>> =
                row.iter().map(|&it| step(self, it, 1, &mut wider)).collect();
            let is_joined = |row: &Vec<usize>| {
                row.windows(2).all(|it| all[it[0]].links[0] == Some(it[1] as u32))
            };
            let Some(next) = next.filter(is_joined) else { break };
            (row, heights) = (next, wider);
        }
        let last = row[row.len() - 1];
        let cells = Cells { min: all[first].cell, max: all[last].cell.map(|it| it + 1) };
        let corners = [first, second, last, row[0]].map(|it| all[it].y);
        Polygon { doors: all[first].doors, ..Polygon::new(cells, corners, heights) }
    }
}
