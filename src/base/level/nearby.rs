//! The solids round one move, found once for all of its questions.

use super::{SOLID_WORK, Solid, Terrain};
use crate::base::space::Bounds;

/// With more solids than this near a move, each question searches the level afresh.
const CAPACITY: usize = 48;

pub(super) struct Nearby<'a> {
    pub terrain: Terrain<'a>,
    bounds: Bounds,
    solids: [Option<&'a Solid>; CAPACITY],
    count: usize,
}

impl<'a> Nearby<'a> {
    #[inline]
    pub fn new(terrain: Terrain<'a>, bounds: Bounds) -> Self {
        let mut nearby = Self { terrain, bounds, solids: [None; _], count: 0 };
        terrain.search(&bounds, |solid| {
            nearby.solids.get_mut(nearby.count).into_iter().for_each(|it| *it = Some(solid));
            nearby.count += 1;
        });
        nearby
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Visits each solid whose box overlaps `bounds`, which may reach past those of the move.
    #[inline]
    pub fn search(&self, bounds: &Bounds, visit: &mut dyn FnMut(&'a Solid)) {
        match self.solids.get(..self.count).filter(|_| self.bounds.contains(bounds)) {
            Some(solids) if self.terrain.surroundings.allows(SOLID_WORK * self.count) => {
                solids
                    .iter()
                    .flatten()
                    .filter(|it| it.bounds.overlaps(bounds))
                    .for_each(|it| visit(it));
            }
            Some(_) => {}
            None => self.terrain.search(bounds, visit),
        }
    }
}
