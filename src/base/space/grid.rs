//! The broad phase: a hashed grid of points, seen from above.
//!
//! The grid is only a cache. Searches find the same points with or without it, though in another
//! order.

use super::Bounds;
use crate::base::ids::Slot;
use crate::base::math::{Num, Vec3};

/// Cells are 2 m wide.
const CELL_SHIFT: u32 = 33;
const END: u16 = u16::MAX;
/// With this many points or fewer, scanning them all costs less than hashing.
const MAX_LINEAR_SCAN: usize = 8;

#[derive(Clone, Copy)]
struct Entry {
    position: Vec3,
    cell: [i32; 2],
    slot: Slot,
    next: u16,
}

pub(crate) struct Grid {
    entries: Vec<Entry>,
    /// The first entry of each bucket.
    heads: Vec<u16>,
    /// The revision of the points that the grid was filled with.
    revision: Option<u64>,
}

fn cell(position: Vec3) -> [i32; 2] {
    [position.x, position.z].map(|it: Num| (it.to_bits() >> CELL_SHIFT) as i32)
}

impl Grid {
    pub fn new(capacity: usize) -> Self {
        Self {
            entries: Vec::with_capacity(capacity),
            heads: Vec::with_capacity((2 * capacity).next_power_of_two()),
            revision: None,
        }
    }

    /// Whether the grid was last filled with this revision of the points.
    #[inline(always)]
    pub fn holds(&self, revision: u64) -> bool {
        self.revision == Some(revision)
    }

    pub fn fill(&mut self, revision: u64, points: impl Iterator<Item = (Slot, Vec3)>) {
        self.revision = Some(revision);
        self.entries.clear();
        self.entries.extend(points.map(|(slot, position)| Entry {
            position,
            cell: cell(position),
            slot,
            next: END,
        }));
        self.heads.clear();
        if self.entries.len() <= MAX_LINEAR_SCAN {
            return;
        }
        self.heads.resize((2 * self.entries.len()).next_power_of_two(), END);
        for index in 0..self.entries.len() {
            let bucket = self.bucket(self.entries[index].cell);
            self.entries[index].next = std::mem::replace(&mut self.heads[bucket], index as u16);
        }
    }

    #[inline]
    fn bucket(&self, [x, z]: [i32; 2]) -> usize {
        ((x as u32).wrapping_add((z as u32).wrapping_mul(0x9E37_79B1) >> 12)) as usize
            & (self.heads.len() - 1)
    }

    /// Calls `visit` for each point inside `bounds` for which `wanted` is true.
    #[inline]
    pub fn search(
        &self,
        bounds: &Bounds,
        wanted: impl Fn(Slot) -> bool,
        mut visit: impl FnMut(Slot),
    ) {
        let is_found = |it: &Entry| wanted(it.slot) && bounds.contains_xz(it.position);
        let (low, high) = (cell(bounds.min), cell(bounds.max));
        let cells =
            (u64::from(high[0].abs_diff(low[0])) + 1) * (u64::from(high[1].abs_diff(low[1])) + 1);
        if self.heads.is_empty() || cells > self.entries.len() as u64 / 2 {
            return self.entries.iter().filter(|it| is_found(it)).for_each(|it| visit(it.slot));
        }
        for z in low[1]..high[1] + 1 {
            for x in low[0]..high[0] + 1 {
                let mut next = self.heads[self.bucket([x, z])];
                while let Some(entry) = self.entries.get(usize::from(next)) {
                    if entry.cell == [x, z] && is_found(entry) {
                        visit(entry.slot);
                    }
                    next = entry.next;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::RandomStream;

    #[test]
    fn it_finds_just_what_looking_at_every_point_finds() {
        let mut random = RandomStream::new(1, 0, 0);
        let mut point = || {
            Vec3::new(
                random.range((-60).into(), 60.into()),
                Num::ZERO,
                random.range((-60).into(), 60.into()),
            )
        };
        let points: Vec<_> = (0..500).map(|slot| (Slot(slot), point())).collect();
        let mut grid = Grid::new(points.len());
        grid.fill(0, points.iter().copied());
        for radius in 0..100 {
            let centre = point();
            let bounds = Bounds::around(centre, centre, radius.into());
            let mut found = Vec::new();
            grid.search(&bounds, |_| true, |slot| found.push(slot));
            found.sort();
            let inside = points.iter().filter(|it| bounds.contains_xz(it.1));
            assert_eq!(found, inside.map(|it| it.0).collect::<Vec<_>>());
        }
    }
}
