//! How far a body has fallen, and falling out of the level.

use super::Combat;
use crate::base::ids::Slot;
use crate::base::math::{Num, Vec3};
use crate::state::{Context, Fall};

impl Combat<'_> {
    /// Notes the height of a body that is off the ground, and has just come `from` somewhere.
    #[inline]
    pub(super) fn track_fall(&mut self, slot: Slot, from: Vec3) {
        let Some(body) = self.reader().body(slot).filter(|_| self.catalog.combat.tracks_falls)
        else {
            return;
        };
        let y = body.position.y;
        match self.state.first::<Fall>(slot) {
            None => self.write().push(slot, Fall { from, peak: y.max(from.y) }),
            Some(fall) if y > fall.peak => self.restart_fall(slot),
            Some(_) => {}
        }
    }

    /// Counts a body's fall from where it is now.
    pub(super) fn restart_fall(&mut self, slot: Slot) {
        if let Some(y) = self
            .reader()
            .body(slot)
            .map(|it| it.position.y)
            .filter(|_| self.state.has::<Fall>(slot))
        {
            self.write().rows_mut::<Fall>(slot)[0].peak = y;
        }
    }

    /// Ends the fall of a body that is on the ground, or at the bottom of the void.
    #[inline]
    pub(super) fn end_fall(&mut self, slot: Slot, from: Vec3, was_airborne: bool) {
        let (reader, combat) = (self.reader(), &self.catalog.combat);
        let Some(body) = reader.body(slot) else { return };
        let (level, fall, y) = (reader.level(), self.state.row::<Fall>(slot, 0), body.position.y);
        let is_out = level.has_void
            && y == level.geometry.arena.min.y
            && !reader.has_own_controller(slot, body);
        if fall.is_none() && !was_airborne && !is_out {
            return;
        }
        let (actor, facing, start) =
            (self.state.id(slot), body.facing, level.spawn_points.first().map(|it| it.position));
        self.write().clear::<Fall>(slot);
        let event = if is_out {
            combat.fall_out_event
        } else {
            combat.landing_event.filter(|_| was_airborne)
        };
        if let Some(event) = event {
            let height = (fall.map_or(from.y, |it| it.peak) - y).max(Num::ZERO);
            self.send_event(actor, event, &Context::between(actor, actor), height.snap());
        }
        if let Some(back) = fall.map(|it| it.from).or(start).filter(|_| is_out) {
            // If that ground has gone too, the next fall ends at a spawn point.
            self.write().push(slot, Fall { from: start.unwrap_or(back), peak: back.y });
            self.place(slot, back, facing);
        }
    }
}
