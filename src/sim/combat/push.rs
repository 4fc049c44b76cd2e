//! Keeping bodies apart. All pushes are worked out from one state, and then all are made.

use std::cmp::Ordering;

use super::{Combat, CombatReader};
use crate::base::ids::{Index, Slot};
use crate::base::math::{Num, Vec3};
use crate::base::space::{Bounds, Cylinder, Stride};
use crate::state::Body;

/// The largest overlap that counts as rounding, and is left alone.
const SLACK: Num = Num::from_bits(1 << 12);
/// Side-on fighters get enough passes to be separated exactly. A crowd gets one, and eases apart
/// over a few frames.
const SIDE_ON_PASSES: usize = 4;

impl Combat<'_> {
    pub(super) fn separate_bodies(&mut self) {
        for _ in 0..if self.catalog.combat.side_on { SIDE_ON_PASSES } else { 1 } {
            self.refresh_grid();
            let mut totals = std::mem::take(&mut self.scratch.combat.pushes);
            totals.clear();
            totals.resize(self.state.actors.len(), Vec3::ZERO);
            self.state.with::<Body>().for_each(|slot| self.reader().add_pushes(slot, &mut totals));
            let shoves = self.gas.state.with::<Body>().map(|slot| (slot, totals[slot.index()]));
            self.gas.scratch.combat.shoves.extend(shoves.filter(|it| it.1 != Vec3::ZERO));
            self.scratch.combat.pushes = totals;
            if self.scratch.combat.shoves.is_empty() {
                return;
            }
            self.apply_shoves();
        }
    }

    pub(super) fn apply_shoves(&mut self) {
        while let Some((slot, shove)) = self.scratch.combat.shoves.pop() {
            if let Some(position) =
                self.reader().body(slot).map(|body| self.reader().shoved(slot, body, shove))
            {
                self.edit_body(slot, |body| body.position = position);
            }
        }
    }
}

impl CombatReader<'_> {
    fn shoved(self, slot: Slot, body: &Body, shove: Vec3) -> Vec3 {
        self.footing(
            slot,
            body,
            &Stride { pushback: shove, ..Stride::at(body.position, body.facing) },
        )
        .position
    }

    #[inline(always)]
    pub(super) fn is_solid(self, slot: Slot, body: &Body) -> bool {
        !self.is_intangible(slot, body)
            && !self.is_dead(slot)
            && !self.state.matches(slot, &self.catalog.combat.passing_through)
    }

    /// Adds the pushes between a body and its neighbours. Each pair is worked out once, from the
    /// lower slot.
    fn add_pushes(self, slot: Slot, totals: &mut [Vec3]) {
        let Some(body) = self.body(slot).filter(|body| self.is_solid(slot, body)) else { return };
        if let Some(reach) = self.catalog.combat.pushbox_reach {
            return self.add_box_pushes(slot, body, reach, totals);
        }
        let (centre, radius) = (body.position, self.definition(body).radius);
        let bounds = self.feet_near(centre, centre, radius);
        let is_later = |other| other > slot;
        self.search_where(&bounds, is_later, |other, theirs| {
            // The search allows for the widest body, so in a crowd most are ruled out here.
            let reach = || radius + self.definition(theirs).radius;
            if (centre.x - theirs.position.x).abs() < reach()
                && (centre.z - theirs.position.z).abs() < reach()
                && (centre - theirs.position).flat().length_squared() < reach() * reach()
                && let shapes = [self.cylinder(slot, body), self.cylinder(other, theirs)]
                && let Some([ours, theirs]) = self.separation((slot, body), (other, theirs), shapes)
            {
                totals[slot.index()] += ours;
                totals[other.index()] += theirs;
            }
        });
    }

    /// As [`add_pushes`](Self::add_pushes), in a game whose pushboxes reach so far from their feet.
    #[inline(never)]
    fn add_box_pushes(self, slot: Slot, body: &Body, reach: Num, totals: &mut [Vec3]) {
        let reach = reach.max(self.catalog.combat.max_body_radius);
        let bounds = Bounds::around(body.position, body.position, reach + reach);
        self.search_where(
            &bounds,
            |other| other > slot,
            |other, theirs| {
                if let Some(shapes) = self.pushbox(slot, body).zip(self.pushbox(other, theirs))
                    && let Some([ours, theirs]) =
                        self.separation((slot, body), (other, theirs), shapes.into())
                {
                    totals[slot.index()] += ours;
                    totals[other.index()] += theirs;
                }
            },
        );
    }

    /// The push on each of two bodies, if the room that they take up overlaps.
    #[inline(always)]
    fn separation(
        self,
        (slot, ours): (Slot, &Body),
        (other, theirs): (Slot, &Body),
        [our_shape, their_shape]: [Cylinder; 2],
    ) -> Option<[Vec3; 2]> {
        let (our_definition, their_definition) = (self.definition(ours), self.definition(theirs));
        let (apart, reach) =
            ((our_shape.feet - their_shape.feet).flat(), our_shape.radius + their_shape.radius);
        let distance = apart.length();
        if reach - distance <= SLACK
            || !self.is_solid(other, theirs)
            || !our_shape
                .overlaps_heights(their_shape.feet.y, their_shape.feet.y + their_shape.height)
        {
            return None;
        }
        // A pushbox that leans far forward must not carry its body through to the other side.
        let is_crossed = self.catalog.combat.pushbox_reach.is_some()
            && apart.dot(ours.position - theirs.position) < Num::ZERO;
        let (away, overlap) = match distance {
            Num::ZERO => (way_out((slot, ours), (other, theirs)), reach),
            _ if is_crossed => (-apart / distance, reach + distance),
            _ => (apart / distance, reach - distance),
        };
        let share = |weight: Num| {
            away * (overlap * weight / (our_definition.weight + their_definition.weight))
        };
        let our_push = share(their_definition.weight);
        let is_even = our_definition.weight == their_definition.weight;
        let their_push = -if is_even { our_push } else { share(our_definition.weight) };
        if !self.catalog.combat.side_on {
            return Some([our_push, their_push]);
        }
        // The part of a push that a corner stops is given to the other body.
        let refused =
            |slot, body: &Body, push| (self.shoved(slot, body, push) - body.position - push).flat();
        Some([
            our_push + refused(other, theirs, their_push),
            their_push + refused(slot, ours, our_push),
        ])
    }
}

/// The direction that separates two bodies on one spot. Each goes back the way that it came. If
/// neither moved, the higher body steps back, or at equal heights the one in the lower slot.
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
