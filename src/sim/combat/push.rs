//! Pushes overlapping bodies apart. All pushes are computed from the same state, and then applied
//! together.

use std::cmp::Ordering;

use super::{Combat, CombatReader};
use crate::base::ids::Slot;
use crate::base::math::{Flat, Num, Vec3};
use crate::base::space::{Bounds, Cylinder, Footing, Stride};
use crate::sim::scratch::Pushes;
use crate::state::Body;

/// The largest overlap that counts as rounding, and is left alone.
const SLACK: Num = Num::from_bits(1 << 12);
/// Side-on fighters get enough passes to be separated exactly. A crowd gets one, and eases apart
/// over a few frames.
const SIDE_ON_PASSES: usize = 4;
/// How fast a body slides off one that it has landed on, in metres a second.
const SLIDING_OFF: Num = Num::from_int(5);

impl Combat<'_> {
    pub(super) fn separate_bodies(&mut self) {
        for _ in 0..if self.catalog.combat.side_on { SIDE_ON_PASSES } else { 1 } {
            let mut pushes = std::mem::take(&mut self.scratch.combat.pushes);
            pushes.grow(self.state.actors.len());
            let (reader, mut awake) = (self.reader(), self.state.awake_with::<Body>());
            // A pair is worked out once: from the lower slot, or from the one that is awake.
            let is_fine = awake.all(|slot| {
                let is_ours = |other| other > slot || reader.state.is_asleep(other);
                reader.add_pushes(slot, is_ours, &mut pushes);
                !pushes.has_crush
            });
            drop(awake);
            if !is_fine {
                reader.ease_crush(&mut pushes);
            }
            pushes.drain(|slot, push| match push {
                // Pushes that cancel out must not leave a body to fall asleep between them.
                Vec3::ZERO => self.edit_body(slot, |_| {}),
                _ => self.scratch.combat.shoves.push((slot, push)),
            });
            self.scratch.combat.pushes = pushes;
            if self.scratch.combat.shoves.is_empty() {
                return;
            }
            self.apply_shoves();
        }
    }

    pub(super) fn apply_shoves(&mut self) {
        while let Some((slot, shove)) = self.scratch.combat.shoves.pop() {
            let Some(body) = self.reader().body(slot) else { continue };
            let (from, footing) = (body.position, self.reader().shoved(slot, body, shove));
            self.edit_body(slot, |body| {
                body.position = footing.position;
                // Another body has broken its fall.
                if shove.y > Num::ZERO {
                    body.velocity.y = body.velocity.y.max(Num::ZERO);
                }
            });
            if !footing.grounded {
                self.track_fall(slot, from);
            }
        }
    }
}

impl CombatReader<'_> {
    fn shoved(self, slot: Slot, body: &Body, shove: Vec3) -> Footing {
        let stride = Stride { pushback: shove, ..Stride::at(body.position, body.facing) };
        self.footing(slot, body, &stride, true)
    }

    #[inline(always)]
    pub(super) fn is_solid(self, slot: Slot, body: &Body) -> bool {
        !self.is_intangible(slot, body)
            && !self.is_dead(slot)
            && !self.is_carried(slot)
            && !self.state.matches(slot, &self.catalog.combat.passing_through)
    }

    /// Adds the pushes between a body and those of its neighbours that are `wanted`.
    #[inline]
    pub(super) fn add_pushes(self, slot: Slot, wanted: impl Fn(Slot) -> bool, pushes: &mut Pushes) {
        let Some(body) = self.body(slot).filter(|body| self.is_solid(slot, body)) else { return };
        self.search_where(&self.within_push(body), wanted, |other, theirs| {
            if let Some([ours, their_push]) = self.push_between((slot, body), (other, theirs)) {
                pushes.add(slot, ours, self.weighs_on(theirs, body));
                pushes.add(other, their_push, self.weighs_on(body, theirs));
            }
        });
    }

    /// Where the feet of any body are that could push this one.
    #[inline(always)]
    pub(super) fn within_push(self, body: &Body) -> Bounds {
        let widest = self.catalog.combat.max_body_radius;
        let reach = match self.catalog.combat.pushbox_reach.map(|it| it.max(widest)) {
            Some(reach) => reach + reach,
            None => self.definition(body).radius + widest,
        };
        Bounds::around(body.position, body.position, reach)
    }

    /// The pushes on a solid body and on another, if they overlap.
    #[inline(always)]
    pub(super) fn push_between(self, a: (Slot, &Body), b: (Slot, &Body)) -> Option<[Vec3; 2]> {
        // A search allows for the widest body, so in a crowd most are ruled out here.
        if self.catalog.combat.pushbox_reach.is_none() {
            let (apart, reach) = (
                Flat::from(a.1.position - b.1.position),
                self.definition(a.1).radius + self.definition(b.1).radius,
            );
            if apart.x.abs().max(apart.z.abs()) >= reach
                || apart.at_height(Num::ZERO).length_squared() >= reach * reach
            {
                return None;
            }
        }
        self.is_solid(b.0, b.1).then_some(())?;
        // Rounding must not depend on which of the two asks.
        let (low, high) = if a.0 < b.0 { (a, b) } else { (b, a) };
        let shapes = [self.pushbox(low.0, low.1)?, self.pushbox(high.0, high.1)?];
        let [on_low, on_high] = self.separation(low, high, shapes)?;
        Some(if a.0 < b.0 { [on_low, on_high] } else { [on_high, on_low] })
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
        let lifts = match (ours.flags.has(Body::AIRBORNE), theirs.flags.has(Body::AIRBORNE)) {
            (false, false) => [Num::ZERO; 2],
            _ if self.catalog.combat.side_on => [Num::ZERO; 2],
            _ => [
                lift_onto((ours, our_shape), (theirs, their_shape)),
                lift_onto((theirs, their_shape), (ours, our_shape)),
            ],
        };
        let overlap = match lifts == [Num::ZERO; 2] {
            true => overlap,
            false => overlap.min(self.per_frame(SLIDING_OFF)),
        };
        let share = |weight: Num| {
            away * (overlap * weight / (our_definition.weight + their_definition.weight))
        };
        let our_push = share(their_definition.weight);
        let is_even = our_definition.weight == their_definition.weight;
        let their_push = -if is_even { our_push } else { share(our_definition.weight) };
        if !self.catalog.combat.side_on && lifts == [Num::ZERO; 2] {
            return Some([our_push, their_push]);
        }
        // The part of a push that a wall stops is given to the other body, so that a fighter is not
        // squeezed in a corner and a rider is not left on top.
        let refused = |slot, body: &Body, push| {
            (self.shoved(slot, body, push).position - body.position - push).flat()
        };
        Some([
            Vec3 { y: lifts[0], ..our_push + refused(other, theirs, their_push) },
            Vec3 { y: lifts[1], ..their_push + refused(slot, ours, our_push) },
        ])
    }
}

/// How far a body that has come down on another on this frame has sunk into it.
fn lift_onto((rider, shape): (&Body, Cylinder), (other, below): (&Body, Cylinder)) -> Num {
    let sunk = below.feet.y + below.height - shape.feet.y;
    let closed = (rider.previous.y - rider.position.y) + (other.position.y - other.previous.y);
    if rider.flags.has(Body::AIRBORNE) && sunk <= closed + SLACK { sunk } else { Num::ZERO }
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
