//! The heights at which a body can stand in each cell of one tile, and the steps between them.

use std::cmp::Reverse;
use std::ops::Range;

use super::Doors;
use super::layout::{Cells, Layout};
use crate::base::ids::TagId;
use crate::base::level::{ROUNDING, SLACK, Solid, Terrain};
use crate::base::math::Num;

/// The step to each neighbour: +x, +z, −x and −z.
pub(super) const SIDES: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// Solids in one cell that leave no room for the body between them.
#[derive(Clone, Copy)]
struct Stack {
    low: Num,
    high: Num,
    /// The highest point that is gentle enough to stand on, and the highest on a walkable face.
    firm: Num,
    floor: Num,
    /// The slope at `floor`.
    slope: Num,
}

pub(super) struct Floor {
    pub cell: [i32; 2],
    pub y: Num,
    ceiling: Num,
    slope: Num,
    pub doors: Doors,
    /// The floor that a step to each of `SIDES` leads to.
    pub links: [Option<u32>; 4],
    pub is_near_ledge: bool,
}

impl Floor {
    fn new(cell: [i32; 2], [y, ceiling]: [Num; 2], slope: Num, under: Option<TagId>) -> Self {
        let doors = Doors { across: None, under };
        Self { cell, y, ceiling, slope, doors, links: [None; 4], is_near_ledge: false }
    }
}

/// The memory is kept from one tile to the next.
#[derive(Default)]
pub(super) struct Floors {
    stacks: Vec<Vec<Stack>>,
    /// Each door's top that is gentle enough to walk on: its cell's column, its tag, height and slope.
    lids: Vec<(usize, TagId, Reverse<Num>, Num)>,
    /// Which of `all` each cell has.
    columns: Vec<Range<usize>>,
    pub all: Vec<Floor>,
}

#[inline]
fn column(cells: Cells, [x, z]: [i32; 2]) -> usize {
    ((z - cells.min[1]) * (cells.max[0] - cells.min[0]) + x - cells.min[0]) as usize
}

impl Floors {
    /// Finds the floors of a tile and of the margin round it.
    pub fn find(&mut self, layout: &Layout<'_>, tile: Cells, solids: &[&Solid]) {
        let (cells, bottom) = (layout.with_margin(tile), layout.geometry.arena.min.y);
        let firm = if layout.has_floor { bottom } else { Num::MIN };
        self.stacks.resize_with(cells.count().max(self.stacks.len()), Vec::new);
        for stacks in &mut self.stacks {
            stacks.clear();
            stacks.push(Stack { low: Num::MIN, high: bottom, firm, floor: firm, slope: Num::ZERO });
        }
        for solid in solids.iter().filter(|it| it.open_tag.is_none()) {
            for cell in layout.near(solid).within(cells).each() {
                add(&mut self.stacks[column(cells, cell)], layout, cell, solid);
            }
        }
        self.find_lids(layout, cells, solids);
        self.list(layout, cells);
        solids
            .iter()
            .filter(|it| it.open_tag.is_some())
            .for_each(|it| self.mark_door(layout, cells, it));
        self.link(layout, cells);
        // Taking turns between a diamond and a square keeps the margin about round.
        for pass in 1..layout.ledge {
            let groups: &[&[usize]] =
                if pass % 2 == 1 { &[&[0, 1, 2, 3]] } else { &[&[0, 2], &[1, 3]] };
            groups.iter().for_each(|sides| self.widen_ledges(sides));
        }
    }

    fn find_lids(&mut self, layout: &Layout<'_>, cells: Cells, solids: &[&Solid]) {
        let walker = &layout.walker;
        self.lids.clear();
        for solid in solids.iter().filter(|it| it.slope() <= walker.max_slope) {
            let Some(tag) = solid.open_tag else { continue };
            self.lids.extend(layout.near(solid).within(cells).each().filter_map(|cell| {
                let span = solid.span(layout.centre(cell), walker.radius - SLACK)?;
                Some((column(cells, cell), tag, Reverse(span.high), solid.slope()))
            }));
        }
        self.lids.sort_unstable();
        self.lids.dedup_by_key(|it| (it.0, it.1));
    }

    fn list(&mut self, layout: &Layout<'_>, cells: Cells) {
        let (walker, terrain) =
            (&layout.walker, Terrain { geometry: layout.geometry, surroundings: &() });
        self.all.clear();
        self.columns.clear();
        let mut lids = self.lids.iter().peekable();
        for (cell, stacks) in cells.each().zip(&self.stacks) {
            let first = self.all.len();
            for (index, &Stack { high, firm, floor, slope, .. }) in stacks.iter().enumerate() {
                let ceiling = stacks.get(index + 1).map_or(Num::MAX, |it| it.low);
                let ceiling = ceiling.min(layout.geometry.arena.max.y);
                let is_riser = || {
                    high - floor <= walker.step_height
                        && terrain.bears(walker, layout.centre(cell), high)
                };
                if ceiling - high >= walker.height - ROUNDING
                    && (high <= firm + ROUNDING || is_riser())
                {
                    self.all.push(Floor::new(cell, [high, ceiling], slope, None));
                }
            }
            while let Some(&(_, tag, Reverse(y), slope)) =
                lids.next_if(|it| it.0 == self.columns.len())
            {
                // A lid that is within a step of a floor is walked as that floor.
                let above = stacks.iter().find(|it| it.high >= y - walker.step_height);
                let ceiling = above.map_or(Num::MAX, |it| it.low).min(layout.geometry.arena.max.y);
                if ceiling - y >= walker.height - ROUNDING {
                    self.all.push(Floor::new(cell, [y, ceiling], slope, Some(tag)));
                }
            }
            self.columns.push(first..self.all.len());
        }
    }

    fn mark_door(&mut self, layout: &Layout<'_>, cells: Cells, door: &Solid) {
        let walker = &layout.walker;
        for cell in layout.near(door).within(cells).each() {
            let Some(span) = door.span(layout.centre(cell), walker.radius - SLACK) else {
                continue;
            };
            for floor in &mut self.all[self.columns[column(cells, cell)].clone()] {
                if span.high > floor.y + walker.step_height && span.low < floor.y + walker.height {
                    floor.doors.across = floor.doors.across.or(door.open_tag);
                }
            }
        }
    }

    fn link(&mut self, layout: &Layout<'_>, cells: Cells) {
        let (walker, width) = (&layout.walker, layout.grid.cell());
        for index in 0..self.all.len() {
            let Floor { cell, y, ceiling, slope, .. } = self.all[index];
            for (side, step) in SIDES.iter().enumerate() {
                let next = [cell[0] + step[0], cell[1] + step[1]];
                if !cells.holds(next) {
                    continue;
                }
                let is_step = |&other: &usize| {
                    let other = &self.all[other];
                    let rise = (other.y - y).abs() - ROUNDING;
                    (rise <= walker.step_height || rise <= width * slope.max(other.slope))
                        && ceiling.min(other.ceiling) - y.max(other.y) >= walker.height - ROUNDING
                };
                let link = self.columns[column(cells, next)].clone().find(is_step);
                let is_wall =
                    |it: &Stack| it.high > y - walker.step_height && it.low < y + walker.height;
                let floor = &mut self.all[index];
                floor.links[side] = link.map(|it| it as u32);
                floor.is_near_ledge |=
                    link.is_none() && !self.stacks[column(cells, next)].iter().any(is_wall);
            }
        }
    }

    fn widen_ledges(&mut self, sides: &[usize]) {
        let near = self.all.iter().filter(|it| it.is_near_ledge);
        let next: Vec<_> =
            near.flat_map(|it| sides.iter().filter_map(|&side| it.links[side])).collect();
        next.into_iter().for_each(|it| self.all[it as usize].is_near_ledge = true);
    }
}

/// Adds a solid to a cell's stacks, which are in order from the lowest.
#[inline]
fn add(stacks: &mut Vec<Stack>, layout: &Layout<'_>, cell: [i32; 2], solid: &Solid) {
    let walker = &layout.walker;
    if stacks.iter().any(|it| it.low <= solid.bounds.min.y && solid.bounds.max.y <= it.floor) {
        return;
    }
    let Some(span) = solid.span(layout.centre(cell), walker.radius - SLACK) else { return };
    let height_if = |slope| if slope <= walker.max_slope { span.high } else { Num::MIN };
    let (floor, slope) = (height_if(solid.slope()), solid.slope().min(walker.max_slope));
    let mut stack = Stack {
        low: span.low,
        high: span.high,
        firm: floor.max(height_if(span.slope)),
        floor,
        slope,
    };
    let room = walker.height - ROUNDING;
    let first = stacks.partition_point(|it| stack.low - it.high >= room);
    while let Some(other) = stacks.get(first).filter(|it| it.low - stack.high < room) {
        (stack.floor, stack.slope) = (stack.floor, stack.slope).max((other.floor, other.slope));
        (stack.low, stack.high) = (stack.low.min(other.low), stack.high.max(other.high));
        stack.firm = stack.firm.max(other.firm);
        stacks.remove(first);
    }
    stacks.insert(first, stack);
}
