//! What happens to a stunned body until it recovers: falls, ground and wall bounces, wall splats,
//! crumples and getting up.

use bytemuck::Zeroable;

use super::{Combat, CombatReader};
use crate::base::ids::Slot;
use crate::base::math::{Num, Vec3};
use crate::data::catalog::{Formula, HitValues};
use crate::sim::gas::Call;
use crate::sim::scratch::Contact;
use crate::state::{Body, Hold, NEVER, Tumble};

impl CombatReader<'_> {
    /// What pulls a body down on this frame, in metres a frame squared.
    #[inline]
    pub(super) fn gravity_on(self, slot: Slot, body: &Body) -> Num {
        let combat = &self.catalog.combat;
        if body.flags.has(Body::LAUNCHED) {
            let own = self.state.first::<Tumble>(slot).map(|it| it.gravity);
            return own.filter(|it| *it > Num::ZERO).unwrap_or(combat.gravity);
        }
        if self.state.matches(slot, &combat.weightless) { Num::ZERO } else { combat.gravity }
    }
}

impl Combat<'_> {
    /// Stores a hit's bounces, wall splat and untechable time on its victim. A hit that does not
    /// launch leaves an earlier launch's values as they are.
    #[inline(never)]
    pub(super) fn start_tumble(&mut self, contact: &Contact, launches: bool) {
        let (reader, slot) = (self.reader(), contact.victim);
        let (hit, cases) = (&self.catalog.combat.hits[contact.hit], contact.defence.cases);
        if reader.body(slot).is_none_or(|it| !it.flags.has(Body::STUNNED)) {
            return;
        }
        let call = Call::of(&contact.context);
        let given = |key: fn(&HitValues) -> &Option<Formula>| hit.value(cases, key);
        let speed = |it: &Formula| reader.per_frame(reader.signed_length(it, &call));
        let mut tumble = self.state.row(slot, 0).unwrap_or(Tumble::zeroed());
        let untechable = given(|it| &it.untechable).map(|it| reader.whole(it, &call, 0));
        let leaves_it_be = untechable.is_none() && !launches && contact.blow.knockdown.is_none();
        if leaves_it_be
            && reader
                .body(slot)
                .is_some_and(|it| it.flags.has(Body::LAUNCHED) || it.flags.has(Body::DOWN))
        {
            return;
        }
        tumble.recovers_at =
            untechable.map_or(NEVER, |it| self.state.local_time(slot).saturating_add(it));
        if launches {
            tumble.gravity = contact.blow.gravity.unwrap_or_default();
            tumble.ground_bounce = given(|it| &it.ground_bounce).map_or(Num::ZERO, speed);
            let bounce = hit.value(cases, |it| &it.wall_bounce);
            tumble.wall_bounce = bounce.map_or([Num::ZERO; 2], |it| it.each_ref().map(speed));
            tumble.wall_splat =
                given(|it| &it.wall_splat).map_or(0, |it| reader.count(it, &call, 0));
        }
        self.write().clear::<Tumble>(slot);
        if tumble != (Tumble { recovers_at: NEVER, ..Tumble::zeroed() }) {
            self.write().push(slot, tumble);
        }
        self.set_flag(slot, Body::MAY_RECOVER, false);
    }

    /// Ends the parts of a body's stun whose timers have run out.
    pub(super) fn wear_off_stun(&mut self, slot: Slot) {
        let (now, Some(&body)) = (self.state.local_time(slot), self.reader().body(slot)) else {
            return;
        };
        if now >= self.state.actor(slot).barred_until {
            if !body.flags.has(Body::CRUMPLING) {
                return self.recover(slot);
            }
            self.knock_down(slot, body.knockdown);
        }
        if self.catalog.combat.has_tumbles || body.flags.has(Body::SPLATTED) {
            let tumble = self.state.row::<Tumble>(slot, 0);
            let is_felled = self
                .reader()
                .body(slot)
                .is_some_and(|it| it.flags.has(Body::LAUNCHED) || it.flags.has(Body::DOWN));
            self.set_flag(
                slot,
                Body::MAY_RECOVER,
                is_felled && tumble.is_some_and(|it| now >= it.recovers_at),
            );
            if tumble.is_none_or(|it| now > it.stuck_until) {
                self.set_flag(slot, Body::SPLATTED, false);
            }
        }
    }

    pub(super) fn knock_down(&mut self, slot: Slot, frames: u16) {
        self.set_flag(slot, Body::DOWN, true);
        [Body::LAUNCHED, Body::HITSTUN, Body::CRUMPLING, Body::SPLATTED]
            .into_iter()
            .for_each(|flag| self.set_flag(slot, flag, false));
        self.bar(slot, frames.into());
    }

    /// Makes a stun end after so many frames. A launched body no longer waits to land.
    pub(super) fn recover_in(&mut self, slot: Slot, frames: u32) {
        if frames == 0 {
            self.recover(slot);
        } else if self.reader().body(slot).is_some_and(|it| it.flags.has(Body::STUNNED)) {
            [Body::LAUNCHED, Body::CRUMPLING, Body::SPLATTED, Body::MAY_RECOVER]
                .into_iter()
                .for_each(|flag| self.set_flag(slot, flag, false));
            self.write().clear::<Hold>(slot);
            // One who has chosen how to rise cannot choose again.
            self.write().rows_mut::<Tumble>(slot).iter_mut().for_each(|it| it.recovers_at = NEVER);
            self.bar(slot, frames);
        }
    }

    /// Uses up a launched body's ground bounce, and gives the speed at which it rises.
    pub(super) fn take_ground_bounce(&mut self, slot: Slot) -> Option<Num> {
        let most = self.catalog.combat.ground_bounces;
        let tumble = self.write().find_mut(slot, |it: &Tumble| {
            it.ground_bounce > Num::ZERO && it.ground_bounces < most
        })?;
        tumble.ground_bounces += 1;
        Some(std::mem::take(&mut tumble.ground_bounce))
    }

    /// Bounces a launched body off a wall that it has flown into, or sticks it there.
    pub(super) fn hit_wall(&mut self, slot: Slot, away: Vec3) {
        let (most, now) = (self.catalog.combat.wall_bounces, self.state.local_time(slot));
        let is_due = |it: &Tumble| {
            (it.wall_splat > 0 || it.wall_bounce != [Num::ZERO; 2]) && it.wall_bounces < most
        };
        let Some(tumble) = self.write().find_mut(slot, is_due) else { return };
        let (splat, [out, up]) =
            (std::mem::take(&mut tumble.wall_splat), std::mem::take(&mut tumble.wall_bounce));
        (tumble.wall_bounces, tumble.stuck_until) =
            (tumble.wall_bounces + 1, now.saturating_add(splat.into()));
        // With both, the body sticks first and then comes off.
        self.edit_body(slot, |body| {
            (body.velocity, body.push_frames) = (Vec3 { y: up, ..away * out }, 0)
        });
        self.set_flag(slot, Body::SPLATTED, splat > 0);
    }
}
