//! Spatial queries for bodies. Of two at the same distance, the one in the lower slot comes first.

use super::CombatReader;
use super::level::CLEARANCE;
use crate::base::ids::{ActorId, Index, Slot};
use crate::base::math::{Num, Vec3};
use crate::base::space::Bounds;
use crate::data::rules::Side;
use crate::state::Body;

impl<'a> CombatReader<'a> {
    /// Visits each body whose feet are inside `bounds`, seen from above, in no particular order.
    #[inline]
    pub fn search(self, bounds: &Bounds, visit: impl FnMut(Slot, &'a Body)) {
        self.search_where(bounds, |_| true, visit);
    }

    /// As [`search`](Self::search), but quick to pass over slots that are not `wanted`.
    #[inline]
    pub(super) fn search_where(
        self,
        bounds: &Bounds,
        wanted: impl Fn(Slot) -> bool,
        mut visit: impl FnMut(Slot, &'a Body),
    ) {
        if self.scratch.meter.is_some() && !self.allows_search(bounds) {
            return;
        }
        let visit = |slot| self.body(slot).into_iter().for_each(|body| visit(slot, body));
        self.state.grid().search(bounds, wanted, visit);
    }

    /// Counts the work of a search against the budget.
    #[cold]
    fn allows_search(self, bounds: &Bounds) -> bool {
        let mut found = 0;
        self.scratch.allows(0) && {
            let looked_at = self.state.grid().search(bounds, |_| true, |_| found += 1);
            // A hostile level can put every body into the buckets of other cells.
            let collisions = self.state.actors.len() / 8;
            self.scratch
                .allows(collisions + looked_at + found * (16 + self.catalog.longest_scan / 4))
        }
    }

    /// Visits each body that could be within `reach` of the line from `a` to `b`.
    #[inline]
    pub fn search_along(self, a: Vec3, b: Vec3, reach: Num, visit: impl FnMut(Slot, &'a Body)) {
        self.search(&self.feet_near(a, b, reach), visit);
    }

    /// Where the feet of any body are that could be within `reach` of the line from `a` to `b`.
    #[inline]
    pub(super) fn feet_near(self, a: Vec3, b: Vec3, reach: Num) -> Bounds {
        Bounds::around(a, b, reach + self.catalog.combat.max_body_radius)
    }

    /// Visits each other actor within `radius` of this one, with its distance. Ghosts are left out.
    pub fn each_near(self, slot: Slot, radius: Num, visit: &mut dyn FnMut(Slot, Num)) {
        let position = |slot| self.host.position(self.0, self.state.id(slot));
        let Some(centre) = position(slot) else { return };
        let mut consider = |other: Slot| {
            let is_ghost = self.body(other).is_some_and(|it| self.is_intangible(other, it));
            let distance = position(other).map(|it| centre.distance(it).snap());
            if let Some(distance) =
                distance.filter(|it| *it <= radius && other != slot && !is_ghost)
            {
                visit(other, distance);
            }
        };
        // The grid knows nothing of actors that the game's own code places.
        if self.body(slot).is_some_and(|it| it.position == centre) {
            self.search(&Bounds::around(centre, centre, radius + CLEARANCE), |other, _| {
                consider(other)
            });
        } else if self.scratch.allows(16 * self.state.actors.len()) {
            self.state.taken_slots().for_each(consider);
        }
    }

    pub(super) fn nearest_enemy(
        self,
        slot: Slot,
        from: Vec3,
        range: Num,
        wanted: impl Fn(Slot, &Body) -> bool,
    ) -> Option<Slot> {
        let mut nearest = (range * range, None);
        let seeker = self.state.actor(slot);
        let is_enemy = |other: Slot| {
            self.state.actors.get(other.index()).is_some_and(|it| seeker.sees_on(Side::Enemies, it))
        };
        self.search_where(&Bounds::around(from, from, range), is_enemy, |other, body| {
            let found = (from.distance_squared(body.position), Some(other));
            let is_nearer =
                if nearest.1.is_some() { found < nearest } else { found.0 <= nearest.0 };
            if is_nearer && self.is_enemy(slot, other, body) && wanted(other, body) {
                nearest = found;
            }
        });
        nearest.1
    }

    /// Where an actor's feet are.
    pub fn position_of(self, actor: ActorId) -> Option<Vec3> {
        Some(self.body(self.state.slot(actor)?)?.position)
    }

    /// Where an actor sees from, and is seen: the middle of its body.
    pub fn centre_of(self, actor: ActorId) -> Option<Vec3> {
        let slot = self.state.slot(actor)?;
        Some(self.cylinder(slot, self.body(slot)?).centre())
    }
}
