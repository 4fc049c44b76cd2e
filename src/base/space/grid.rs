//! The broad phase: a hashed grid of points, seen from above. Moving a point costs the same however
//! many there are.
//!
//! The order in which a search finds points depends on how they have moved, so no result may depend
//! on that order.

use super::Bounds;
use crate::base::ids::{Index, Slot};
use crate::base::math::{Flat, Num};

const END: u16 = u16::MAX;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    place: Flat,
    /// The bucket that the point is in, or `ABSENT`, and its neighbours there.
    bucket: u32,
    next: u16,
    previous: u16,
}

pub(crate) struct Grid {
    /// One entry for each slot, up to the highest that has had a point.
    entries: Vec<Entry>,
    /// The first entry of each bucket.
    heads: Vec<u16>,
    /// A cell is two to this power wide, in the bits of a `Num`.
    cell_shift: u32,
}

fn buckets_for(slots: usize) -> usize {
    (2 * slots).next_power_of_two()
}

impl Grid {
    /// A grid with cells of 2 m, which suit bodies, and with memory for so many slots.
    pub fn new(slots: usize) -> Self {
        Self::with_cells(slots, Num::ZERO)
    }

    /// As [`new`](Self::new), with cells that are wider than `width`.
    pub fn with_cells(slots: usize, width: Num) -> Self {
        Self {
            entries: Vec::with_capacity(slots),
            heads: Vec::with_capacity(if slots > 0 { buckets_for(slots) } else { 0 }),
            cell_shift: width.max(Num::ONE).to_bits().ilog2() + 1,
        }
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.heads.clear();
    }

    #[inline(always)]
    fn cell(&self, place: Flat) -> [i64; 2] {
        [place.x.to_bits() >> self.cell_shift, place.z.to_bits() >> self.cell_shift]
    }

    #[inline(always)]
    fn bucket(&self, [x, z]: [i64; 2]) -> u32 {
        (x as u32).wrapping_add((z as u32).wrapping_mul(0x9E37_79B1) >> 12)
            & (self.heads.len() as u32).wrapping_sub(1)
    }

    /// Adds a slot's point, or moves it.
    #[inline]
    pub fn put(&mut self, slot: Slot, place: Flat) {
        if slot.index() >= self.entries.len() {
            self.grow(slot.index() + 1);
        }
        let (bucket, entry) = (self.bucket(self.cell(place)), &mut self.entries[slot.index()]);
        entry.place = place;
        if entry.bucket != bucket {
            self.remove(slot);
            self.link(slot, bucket);
        }
    }

    /// Takes out a slot's point. Returns false if it had none.
    pub fn remove(&mut self, slot: Slot) -> bool {
        let Some(entry) = self.entries.get_mut(slot.index()).filter(|it| it.bucket != ABSENT)
        else {
            return false;
        };
        let Entry { bucket, next, previous, .. } = *entry;
        entry.bucket = ABSENT;
        match self.entries.get_mut(usize::from(previous)) {
            Some(before) => before.next = next,
            None => self.heads[bucket as usize] = next,
        }
        if let Some(after) = self.entries.get_mut(usize::from(next)) {
            after.previous = previous;
        }
        true
    }

    fn link(&mut self, slot: Slot, bucket: u32) {
        let next = std::mem::replace(&mut self.heads[bucket as usize], slot.0);
        let entry = &mut self.entries[slot.index()];
        (entry.bucket, entry.next, entry.previous) = (bucket, next, END);
        if let Some(after) = self.entries.get_mut(usize::from(next)) {
            after.previous = slot.0;
        }
    }

    #[cold]
    fn grow(&mut self, slots: usize) {
        let absent = Entry { place: Flat::ZERO, bucket: ABSENT, next: END, previous: END };
        self.entries.resize(slots, absent);
        if self.heads.len() < buckets_for(slots) {
            self.heads.clear();
            self.heads.resize(buckets_for(slots), END);
            for index in 0..slots {
                let Entry { place, bucket, .. } = self.entries[index];
                if bucket != ABSENT {
                    self.link(Slot::at(index), self.bucket(self.cell(place)));
                }
            }
        }
    }

    /// The other points in the bucket of a slot's own, starting from those that came just before
    /// it.
    pub fn beside(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        let walk = move |link: fn(&Entry) -> u16| {
            let step = move |from: &Slot| {
                let entry = self.entries.get(from.index()).filter(|it| it.bucket != ABSENT)?;
                Some(Slot(link(entry))).filter(|it| it.0 != END)
            };
            std::iter::successors(step(&slot), step)
        };
        walk(|it| it.next).chain(walk(|it| it.previous))
    }

    /// Calls `visit` for each point inside `bounds` for which `wanted` is true. Returns how many
    /// cells or slots it has looked at.
    #[inline]
    pub fn search(
        &self,
        bounds: &Bounds,
        wanted: impl Fn(Slot) -> bool,
        mut visit: impl FnMut(Slot),
    ) -> usize {
        let (min, max) = (Flat::from(bounds.min), Flat::from(bounds.max));
        let is_inside = |it: Flat| min.x <= it.x && it.x <= max.x && min.z <= it.z && it.z <= max.z;
        let (low, high) = (self.cell(min), self.cell(max));
        let cells = (high[0].abs_diff(low[0]) + 1) * (high[1].abs_diff(low[1]) + 1);
        if cells > self.entries.len() as u64 / 2 {
            for (slot, entry) in (0..).map(Slot).zip(&self.entries) {
                if is_inside(entry.place) && entry.bucket != ABSENT && wanted(slot) {
                    visit(slot);
                }
            }
            return self.entries.len();
        }
        for z in low[1]..high[1] + 1 {
            for x in low[0]..high[0] + 1 {
                let mut next = self.heads[self.bucket([x, z]) as usize];
                while let Some(entry) = self.entries.get(usize::from(next)) {
                    if is_inside(entry.place)
                        && wanted(Slot(next))
                        && self.cell(entry.place) == [x, z]
                    {
                        visit(Slot(next));
                    }
                    next = entry.next;
                }
            }
        }
        cells as usize
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::base::math::{RandomStream, Vec3};

    #[test]
    fn as_points_come_move_and_go_it_finds_just_what_looking_at_every_point_finds() {
        let random = &mut RandomStream::new(1, 0, 0);
        let point = |random: &mut RandomStream| {
            let [x, z] = [(); 2].map(|()| random.range((-30).into(), 30.into()));
            Vec3::new(x, Num::ZERO, z)
        };
        let (mut grid, mut points) = (Grid::new(0), BTreeMap::new());
        for round in 1..100 {
            for _ in 0..40 {
                let (slot, place) = (Slot(random.below(8 * round) as u16), point(random));
                if random.below(4) == 0 {
                    assert_eq!(grid.remove(slot), points.remove(&slot).is_some());
                } else {
                    grid.put(slot, place.into());
                    points.insert(slot, place);
                }
            }
            let centre = point(random);
            let bounds = Bounds::around(centre, centre, Num::from_count(round % 25));
            let mut found = Vec::new();
            grid.search(&bounds, |_| true, |slot| found.push(slot));
            found.sort();
            let inside = points.iter().filter(|it| bounds.contains_xz(*it.1));
            assert_eq!(found, inside.map(|it| *it.0).collect::<Vec<_>>());
        }
    }
}
