//! Keeping bodies apart. All pushes are worked out from one state, and then all are made.

use std::cmp::Ordering;

use super::BODIES;
use crate::base::ids::{Index, Slot};
use crate::base::math::{Num, Vec3};
use crate::base::space::Stride;
use crate::sim::gas::{Engine, Reader};
use crate::state::Body;

/// A smaller overlap is only rounding.
const SLACK: Num = Num::from_bits(1 << 12);
/// Fighters are parted exactly. A crowd gets one pass, and eases apart over a few frames.
const SIDE_ON_PASSES: usize = 4;

impl Engine<'_> {
    pub(super) fn separate_bodies(&mut self) {
        for _ in 0..if self.catalog.combat.side_on { SIDE_ON_PASSES } else { 1 } {
            self.refresh_grid();
            let mut totals = std::mem::take(&mut self.scratch.fray.pushes);
            totals.clear();
            totals.resize(self.state.actors.len(), Vec3::ZERO);
            self.state.on(BODIES).for_each(|slot| self.reader().add_pushes(slot, &mut totals));
            let shoves = self.state.on(BODIES).map(|slot| (slot, totals[slot.index()]));
            self.scratch.fray.shoves.extend(shoves.filter(|it| it.1 != Vec3::ZERO));
            self.scratch.fray.pushes = totals;
            if self.scratch.fray.shoves.is_empty() {
                return;
            }
            self.apply_shoves();
        }
    }

    pub(super) fn apply_shoves(&mut self) {
        while let Some((slot, shove)) = self.scratch.fray.shoves.pop() {
            if let Some(position) =
                self.reader().body(slot).map(|body| self.reader().shoved(slot, body, shove))
            {
                self.edit_body(slot, |body| body.position = position);
                self.scratch.fray.grid.fresh = false;
            }
        }
    }
}

impl Reader<'_> {
    fn shoved(self, slot: Slot, body: &Body, shove: Vec3) -> Vec3 {
        self.footing(
            slot,
            body,
            &Stride { pushback: shove, ..Stride::at(body.position, body.facing) },
        )
        .position
    }

    pub(super) fn is_solid(self, slot: Slot, body: &Body) -> bool {
        !self.build(body).ghost
            && !self.is_dead(slot)
            && !self.catalog.combat.passing_through.matches(self.state.tags(slot))
    }

    /// Each pair is worked out once, from the body in the lower slot.
    fn add_pushes(self, slot: Slot, totals: &mut [Vec3]) {
        let Some(body) = self.body(slot).filter(|body| self.is_solid(slot, body)) else { return };
        let (centre, radius) = (body.position, self.build(body).radius);
        let bounds = self.feet_near(centre, centre, radius);
        let is_later = |other| other > slot;
        self.search_where(&bounds, is_later, |other, theirs| {
            // The search allows for the widest body, so in a crowd most are ruled out here.
            let reach = || radius + self.build(theirs).radius;
            if (centre.x - theirs.position.x).abs() < reach()
                && (centre.z - theirs.position.z).abs() < reach()
                && let Some([ours, theirs]) = self.part((slot, body), (other, theirs))
            {
                totals[slot.index()] += ours;
                totals[other.index()] += theirs;
            }
        });
    }

    /// The push on each of two bodies, if they overlap.
    fn part(
        self,
        (slot, ours): (Slot, &Body),
        (other, theirs): (Slot, &Body),
    ) -> Option<[Vec3; 2]> {
        let (our_build, their_build) = (self.build(ours), self.build(theirs));
        let (apart, reach) =
            ((ours.position - theirs.position).flat(), our_build.radius + their_build.radius);
        if apart.length_squared() >= reach * reach || !self.is_solid(other, theirs) {
            return None;
        }
        let their_top = theirs.position.y + self.cylinder(other, theirs).height;
        let distance = apart.length();
        let overlap = reach - distance;
        if overlap <= SLACK
            || !self.cylinder(slot, ours).overlaps_heights(theirs.position.y, their_top)
        {
            return None;
        }
        let away = if distance == Num::ZERO {
            way_out((slot, ours), (other, theirs))
        } else {
            apart / distance
        };
        let share =
            |weight: Num| away * (overlap * weight / (our_build.weight + their_build.weight));
        let our_push = share(their_build.weight);
        let is_even = our_build.weight == their_build.weight;
        let their_push = -if is_even { our_push } else { share(our_build.weight) };
        if !self.catalog.combat.side_on {
            return Some([our_push, their_push]);
        }
        // What a corner keeps one from doing falls to the other.
        let refused =
            |slot, body: &Body, push| (self.shoved(slot, body, push) - body.position - push).flat();
        Some([
            our_push + refused(other, theirs, their_push),
            their_push + refused(slot, ours, our_push),
        ])
    }
}

/// Of two on one spot, each goes back the way that it came. Failing that, the higher, or else
/// the lower id, steps back, and the other gives way.
fn way_out((slot, ours): (Slot, &Body), (other, theirs): (Slot, &Body)) -> Vec3 {
    match (
        (ours.previous - theirs.previous).flat().normalize_or_zero(),
        theirs.position.y.cmp(&ours.position.y).then(slot.cmp(&other)),
    ) {
        (Vec3::ZERO, Ordering::Less) => -ours.facing.direction(),
        (Vec3::ZERO, _) => theirs.facing.direction(),
        (came_from, _) => came_from,
    }
}
