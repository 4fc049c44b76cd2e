//! Tracks the height of a fall, and puts back a body that falls out of the level.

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
        let actor = self.state.id(slot);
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
        if is_out {
            self.put_back(slot, fall.map(|it| it.from));
        }
    }

    /// Puts a body that has fallen out where it last stood. If that ground has gone, it is put on
    /// the first spawn point, or else on the nearest floor.
    #[cold]
    fn put_back(&mut self, slot: Slot, stood: Option<Vec3>) {
        let reader = self.reader();
        let Some(body) = reader.body(slot) else { return };
        let (doors, walker) = (reader.doors(Some(slot)), reader.walker(slot, body));
        let is_safe =
            |feet: &Vec3| walker.is_none_or(|it| doors.terrain().is_over_ground(&it, *feet));
        let start = reader.level().spawn_points.first().map(|it| it.position).filter(is_safe);
        let start = start
            .or_else(|| doors.terrain().nearest_floor(&walker?, stood.unwrap_or(body.position)));
        if let Some(back) = stood.filter(is_safe).or(start) {
            let facing = body.facing;
            // A body that slides off that place too is not put there again.
            self.write().push(slot, Fall { from: start.unwrap_or(back), peak: back.y });
            self.place(slot, back, facing);
        }
    }

    /// Gives a summon its falling summoner's last standing place, to return to if it falls out of
    /// the level.
    pub fn share_fall(&mut self, summoner: Slot, summon: Slot) {
        if let Some(Fall { from, .. }) = self.state.row(summoner, 0)
            && let Some(peak) = self.reader().body(summon).map(|it| it.position.y)
            && !self.state.has::<Fall>(summon)
        {
            self.write().push(summon, Fall { from, peak });
        }
    }
}
