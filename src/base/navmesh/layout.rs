//! Dividing a level into plain squares, each of which is one polygon, and tiles that need a closer
//! look.

use super::{Grid, PER_CELL};
use crate::base::level::{Geometry, Solid, Walker};
use crate::base::math::{Flat, Num};
use crate::base::space::Bounds;

/// The side of a tile, in cells.
const TILE: i32 = 32;
/// A level that would take more work than this gets larger cells. A unit is one look at one cell.
const MOST_WORK: usize = 120_000_000;
/// What a cell costs apart from its solids.
const CELL_WORK: usize = 4;
/// How far the navmesh goes on past the last wall, on a floor with no arena.
const OUTSKIRTS: Num = Num::from_int(1000);

/// A rectangle of cells. `max` is one past the last.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl Cells {
    pub fn within(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|it| self.min[it].max(other.min[it])),
            max: [0, 1].map(|it| self.max[it].min(other.max[it])),
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { min: self.min.map(|it| it - by), max: self.max.map(|it| it + by) }
    }

    pub fn count(self) -> usize {
        let [x, z] = [0, 1].map(|it| (self.max[it] - self.min[it]).max(0) as usize);
        x.saturating_mul(z)
    }

    pub fn holds(self, cell: [i32; 2]) -> bool {
        [0, 1].iter().all(|&it| (self.min[it]..self.max[it]).contains(&cell[it]))
    }

    pub fn each(self) -> impl Iterator<Item = [i32; 2]> {
        (self.min[1]..self.max[1])
            .flat_map(move |z| (self.min[0]..self.max[0]).map(move |x| [x, z]))
    }
}

pub(super) struct Layout<'a> {
    pub geometry: &'a Geometry,
    /// The body. On a coarse grid it is widened, so that no wall can lie between two cells.
    pub walker: Walker,
    /// Whether the arena's bottom is a floor, and not the end of a fall out of the world.
    pub has_floor: bool,
    pub grid: Grid,
    pub area: Cells,
    /// How many cells are taken off at a ledge.
    pub ledge: i32,
    /// Each plain square with its height, and each tile with the solids that reach it.
    pub plains: Vec<(Cells, Num)>,
    pub tiles: Vec<(Cells, Vec<&'a Solid>)>,
    pub work: usize,
}

impl<'a> Layout<'a> {
    pub fn new(geometry: &'a Geometry, walker: Walker, has_floor: bool) -> Self {
        let half = (walker.radius * Num::HALF).clamp(Num::ratio(1, 10), Num::ratio(1, 4));
        let mut cell = half.max(walker.radius / 8.into());
        loop {
            let mut layout = Self::empty(geometry, walker, has_floor, cell);
            let side = layout.area.max.into_iter().max().unwrap_or(0).max(TILE).unsigned_abs();
            let whole = Cells { min: [0; 2], max: [side.next_power_of_two() as i32; 2] };
            layout.divide(whole, &geometry.solids().iter().collect::<Vec<_>>());
            if layout.work <= MOST_WORK || layout.area.count() <= 16 {
                return layout;
            }
            cell += cell;
        }
    }

    fn empty(geometry: &'a Geometry, walker: Walker, has_floor: bool, cell: Num) -> Self {
        let (Bounds { min, max }, unit) =
            (geometry.bounds.unwrap_or(geometry.arena), cell / PER_CELL.into());
        let beyond = walker.radius + if has_floor { OUTSKIRTS } else { cell + cell };
        let beyond = Flat { x: beyond, z: beyond };
        let [first, last] = [Flat::from(min) - beyond, Flat::from(max) + beyond]
            .map(|it| geometry.fence_in(it, walker.radius));
        let grid = Grid { origin: first - Flat { x: cell, z: cell } * Num::HALF, unit };
        let radius = walker.radius.max(cell * Num::ratio(5, 8));
        Self {
            geometry,
            walker: Walker { radius, ..walker },
            has_floor,
            grid,
            area: Cells {
                min: [0; 2],
                max: grid.point(last).map(|it| (it + PER_CELL / 2) / PER_CELL),
            },
            // A flat bottom rests on an edge until it is a whole radius past it.
            ledge: (radius * Num::ratio(3, 2) / cell).snap().ceil().to_int(),
            plains: Vec::new(),
            tiles: Vec::new(),
            work: 0,
        }
    }

    #[inline]
    pub fn centre(&self, cell: [i32; 2]) -> Flat {
        self.grid.place(cell.map(|it| it * PER_CELL + PER_CELL / 2))
    }

    /// The cells that must be looked at to tell which of these are too near a ledge.
    pub fn with_margin(&self, cells: Cells) -> Cells {
        cells.grown(self.ledge + 1).within(self.area)
    }

    /// The cells at which the body may touch a solid.
    pub fn near(&self, solid: &Solid) -> Cells {
        let reach = Flat { x: self.walker.radius, z: self.walker.radius };
        let cell =
            |place| self.grid.point(place).map(|it| (it + PER_CELL / 2).div_euclid(PER_CELL));
        Cells {
            min: cell(Flat::from(solid.bounds.min) - reach),
            max: cell(Flat::from(solid.bounds.max) + reach),
        }
    }

    fn divide(&mut self, square: Cells, solids: &[&'a Solid]) {
        let (cells, side) = (square.within(self.area), square.max[0] - square.min[0]);
        if cells.count() == 0 || self.work > MOST_WORK {
            return;
        }
        let seen = self.with_margin(cells);
        let [low, high] =
            [seen.min, seen.max].map(|it| self.grid.place(it.map(|it| it * PER_CELL)));
        let (middle, reach) = ((low + high) * Num::HALF, (high - low).length() * Num::HALF);
        let reaches = |solid: &&Solid| {
            let near = self.near(solid);
            // The box round a long, slanting triangle says little of where it is.
            near.within(seen).count() > 0
                && (near.count() < seen.count()
                    || solid.span(middle, reach + self.walker.radius).is_some())
        };
        let solids: Vec<_> = solids.iter().copied().filter(reaches).collect();
        self.work += 4 * solids.len();
        let corners = [low, Flat { x: high.x, ..low }, high, Flat { z: high.z, ..low }];
        if solids.is_empty() {
            self.plains.extend(self.has_floor.then_some((cells, self.geometry.arena.min.y)));
        } else if let Some(height) = self.plain_height(&solids, corners) {
            self.plains.push((cells, height));
        } else if side <= TILE {
            let looks = solids.iter().map(|it| self.near(it).within(seen).count());
            self.work = looks.fold(self.work + CELL_WORK * seen.count(), usize::saturating_add);
            self.tiles.push((cells, solids));
        } else {
            for corner in [[0, 0], [1, 0], [0, 1], [1, 1]] {
                let min = [0, 1].map(|it| square.min[it] + corner[it] * side / 2);
                self.divide(Cells { min, max: min.map(|it| it + side / 2) }, &solids);
            }
        }
    }

    /// The height of a square that has one level floor all over it, and nothing else.
    fn plain_height(&self, solids: &[&Solid], corners: [Flat; 4]) -> Option<Num> {
        let (height, arena) = (solids.first()?.bounds.max.y, self.geometry.arena);
        let is_level = |it: &&Solid| {
            it.slope() == Num::ZERO && it.bounds.max.y == height && it.open_tag.is_none()
        };
        let is_only_floor = |it: &Solid| !self.has_floor || it.bounds.min.y <= arena.min.y;
        (solids.iter().all(is_level)
            && (arena.min.y..=arena.max.y - self.walker.height).contains(&height)
            && solids.iter().any(|it| is_only_floor(it) && corners.iter().all(|&at| it.covers(at))))
        .then_some(height)
    }
}
