//! Sideways limits on a body: contact with walls, and the `max_distance` between fighters.

use super::{BODIES, Combat, CombatReader};
use crate::base::ids::{Index, Slot};
use crate::base::math::{Num, Vec3};
use crate::sim::phase::Phase;
use crate::state::{Body, Context};

impl CombatReader<'_> {
    fn is_on_camera(self, slot: Slot, body: &Body) -> bool {
        !self.is_intangible(slot, body) && !self.is_hidden(slot)
    }
}

impl Combat<'_> {
    /// Notes the part of a body's move that was stopped.
    #[inline]
    pub(super) fn note_refused(&mut self, slot: Slot, refused: Vec3) {
        if let Some(total) = self.scratch.combat.refused.get_mut(slot.index()) {
            *total += refused.flat();
        }
    }

    /// Moves fighters back within `max_distance`. Each side goes back in proportion to how far it
    /// moved outward on this frame, so nobody is dragged along.
    pub(super) fn keep_together(&mut self, max_distance: Num) {
        let reader = self.reader();
        let fighters = || {
            let bodies =
                reader.state.with::<Body>().filter_map(|slot| Some((slot, reader.body(slot)?)));
            bodies.filter(|(slot, body)| reader.is_on_camera(*slot, body))
        };
        let Some(right) = fighters().next().map(|it| reader.right(it.0)) else { return };
        let span = |of: fn(&Body) -> Vec3| {
            let places = fighters().map(|it| of(it.1).dot(right));
            places.fold((Num::MAX, Num::MIN), |(low, high), it| (low.min(it), high.max(it)))
        };
        let (low, high) = span(|it| it.position);
        if high - low <= max_distance {
            return;
        }
        let (old_low, old_high) = span(|it| it.previous);
        let [down, up] = [old_low - low, high - old_high].map(|it| it.max(Num::ZERO));
        let excess = (high - low - max_distance).min(down + up);
        if excess == Num::ZERO {
            return;
        }
        let (low, high) = (low + excess * (down / (down + up)), high - excess * (up / (down + up)));
        self.for_each_on([BODIES], |this, slot| {
            let reader = this.reader();
            let Some(body) = reader.body(slot).filter(|it| reader.is_on_camera(slot, it)) else {
                return;
            };
            let place = body.position.dot(right);
            let back = right * (place.clamp(low, high) - place);
            if back != Vec3::ZERO {
                this.scratch.combat.shoves.push((slot, back));
                this.note_refused(slot, -back);
            }
        });
        self.apply_shoves();
    }

    /// Reports a body that has met a wall, and bounces one that was launched into it.
    pub(super) fn feel_wall(&mut self, slot: Slot) {
        let refused = self.scratch.combat.refused.get_mut(slot.index());
        let refused = refused.map(std::mem::take).unwrap_or_default();
        let (reader, combat) = (self.reader(), &self.catalog.combat);
        let Some(&body) = reader.body(slot) else { return };
        if self.state.actor(slot).clock.is_frozen(self.state.now())
            || body.flags.has(Body::SPLATTED)
        {
            return;
        }
        let is_stopped = refused.length().snap() > Num::ZERO;
        if let Some(event) =
            combat.wall_event.filter(|_| is_stopped && !body.flags.has(Body::AT_WALL))
        {
            let actor = self.state.id(slot);
            let wanted = (body.position - body.previous).flat() + refused;
            let speed = (wanted.length() * self.catalog.settings.tick_rate.into()).snap();
            self.send_event(actor, event, &Context::between(actor, actor), speed);
        }
        self.set_flag(slot, Body::AT_WALL, is_stopped);
        if is_stopped && body.flags.has(Body::LAUNCHED) && body.velocity.dot(refused) > Num::ZERO {
            self.hit_wall(slot, -refused.normalize_or_zero());
        }
    }
}
