//! The solids near one move, gathered once and shared by all of that move's queries.

use super::{SOLID_WORK, Solid, Terrain};
use crate::base::space::Bounds;

/// With more solids than this near a move, each query searches the level's tree instead.
const CAPACITY: usize = 48;

pub(super) struct Nearby<'a> {
    pub terrain: Terrain<'a>,
    bounds: Bounds,
    solids: [Option<&'a Solid>; CAPACITY],
    count: usize,
}

impl<'a> Nearby<'a> {
    /// The struct is large, so it is created empty and `gather` fills it in place.
    #[inline(always)]
    pub fn empty(terrain: Terrain<'a>, bounds: Bounds) -> Self {
        Self { terrain, bounds, solids: [None; _], count: 0 }
    }

    #[inline]
    pub fn gather(&mut self) {
        let Self { terrain, bounds, solids, count } = self;
        terrain.search(bounds, |solid| {
            solids.get_mut(*count).into_iter().for_each(|it| *it = Some(solid));
            *count += 1;
        });
    }

    /// The solids, unless they are too many to list.
    #[inline]
    pub fn listed(&self) -> Option<impl Iterator<Item = &'a Solid> + Clone> {
        Some(self.solids.get(..self.count)?.iter().flatten().copied())
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Visits each solid whose box overlaps `bounds`, which may reach past those of the move.
    #[inline]
    pub fn search(&self, bounds: &Bounds, visit: &mut dyn FnMut(&'a Solid)) {
        match self.listed().filter(|_| self.bounds.contains(bounds)) {
            Some(solids) if self.terrain.surroundings.allows(SOLID_WORK * self.count) => {
                solids.filter(|it| it.bounds.overlaps(bounds)).for_each(visit);
            }
            Some(_) => {}
            None => self.terrain.search(bounds, visit),
        }
    }
}
