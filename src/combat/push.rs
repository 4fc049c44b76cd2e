//! Keeping bodies apart. All pushes are worked out from one state, and then all are made.

use std::cmp::Ordering;

use super::BODIES;
use crate::engine::{Engine, Reader};
use crate::ids::Slot;
use crate::math::{Num, Vec3};
use crate::space::Stride;
use crate::state::Body;

/// A smaller overlap is only rounding.
const SLACK: Num = Num::from_bits(1 << 12);
/// Fighters are parted exactly. A crowd gets one pass, and eases apart over a few frames.
const SIDE_ON_PASSES: usize = 4;

impl Engine<'_> {
    pub(super) fn separate_bodies(&mut self) {
        for _ in 0..if self.catalog.combat.side_on { SIDE_ON_PASSES } else { 1 } {
            self.refresh_grid();
            for slot in self.state.on(BODIES) {
                let shove = self.reader().shove_on(slot);
                if shove != Vec3::ZERO {
                    self.scratch.fray.shoves.push((slot, shove));
                }
            }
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
        !self.build(body).ghost && !self.is_dead(slot)
    }

    fn shove_on(self, slot: Slot) -> Vec3 {
        let mut shove = Vec3::ZERO;
        if let Some(body) = self.body(slot).filter(|body| self.is_solid(slot, body)) {
            let (centre, radius) = (body.position, self.build(body).radius);
            self.search_along(centre, centre, radius, |other, theirs| {
                // The search allows for the widest body, so in a crowd most are ruled out here.
                let (apart, reach) = (centre - theirs.position, radius + self.build(theirs).radius);
                if apart.x.abs() < reach
                    && apart.z.abs() < reach
                    && other != slot
                    && let Some(push) = self.shove_from((slot, body), (other, theirs))
                {
                    shove += push;
                }
            });
        }
        shove
    }

    fn shove_from(
        self,
        (slot, ours): (Slot, &Body),
        (other, theirs): (Slot, &Body),
    ) -> Option<Vec3> {
        let (our_build, their_build) = (self.build(ours), self.build(theirs));
        let (apart, reach) =
            ((ours.position - theirs.position).flat(), our_build.radius + their_build.radius);
        if apart.length_squared() >= reach * reach || !self.is_solid(other, theirs) {
            return None;
        }
        let their_top = theirs.position.y + self.cylinder(other, theirs).height;
        let distance = apart.length();
        let overlap = reach - distance;
        if overlap <= SLACK || !self.cylinder(slot, ours).spans(theirs.position.y, their_top) {
            return None;
        }
        let away = if distance == Num::ZERO {
            way_out((slot, ours), (other, theirs))
        } else {
            apart / distance
        };
        let share =
            |weight: Num| away * (overlap * weight / (our_build.weight + their_build.weight));
        let mut shove = share(their_build.weight);
        if self.catalog.combat.side_on {
            // What a corner keeps the other from doing falls to this one.
            let their_shove = -share(our_build.weight);
            shove +=
                (self.shoved(other, theirs, their_shove) - theirs.position - their_shove).flat();
        }
        Some(shove)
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
