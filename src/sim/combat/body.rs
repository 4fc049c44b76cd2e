//! Placing and removing a body, its state flags, and the tags that mirror them.

use bytemuck::Zeroable;

use super::{Combat, CombatReader};
use crate::base::ids::{BodyId, Slot};
use crate::base::math::{Angle, Vec3};
use crate::base::space::{Cylinder, Stride};
use crate::data::catalog;
use crate::data::rules::Side;
use crate::state::{
    Actor, Body, ClearedBy, Combo, EarlierMove, Flags, Hold, Life, Playback, Tumble, Victim,
};

impl<'a> CombatReader<'a> {
    #[inline]
    pub fn body(self, slot: Slot) -> Option<&'a Body> {
        self.state.first(slot)
    }

    #[inline]
    pub fn definition(self, body: &Body) -> &'a catalog::Body {
        &self.catalog.combat.bodies[body.definition]
    }

    #[inline]
    pub fn is_crouching(self, slot: Slot) -> bool {
        self.state.matches(slot, &self.catalog.combat.crouching)
    }

    #[inline(always)]
    pub fn cylinder(self, slot: Slot, body: &Body) -> Cylinder {
        let definition = self.definition(body);
        let height =
            if self.is_crouching(slot) { definition.crouch_height } else { definition.height };
        Cylinder { feet: body.position, radius: definition.radius, height }
    }

    /// The direction in which an actor looks: along its camera if it has one, or else the way it
    /// faces.
    #[inline]
    pub(super) fn look_direction(self, slot: Slot, body: &Body) -> Angle {
        match self.definition(body).stick_follows_aim {
            true => self.state.actor(slot).pad.aim_yaw,
            false => body.facing,
        }
    }

    /// Whether the actor can walk and turn.
    #[inline]
    pub(super) fn is_mobile(self, slot: Slot) -> bool {
        !self.state.actor(slot).clock.is_frozen(self.state.now())
            && self.is_free(slot)
            && !self.is_benched(slot)
    }

    /// Whether nothing but a freeze could keep the actor from moving.
    #[inline(always)]
    pub fn is_free(self, slot: Slot) -> bool {
        let actor = self.state.actor(slot);
        actor.flags.has(Actor::READY)
            && self.state.local_time(slot) >= actor.barred_until
            && !self.state.matches(slot, &self.catalog.combat.immobile)
            && !self.is_dead(slot)
    }

    #[inline(always)]
    pub fn is_benched(self, slot: Slot) -> bool {
        self.state.matches(slot, &self.catalog.combat.benched)
    }

    #[inline(always)]
    pub(super) fn is_hidden(self, slot: Slot) -> bool {
        self.state.matches(slot, &self.catalog.combat.hidden)
    }

    /// Whether nothing can hit or push the body: it is a ghost, or benched.
    #[inline(always)]
    pub fn is_intangible(self, slot: Slot, body: &Body) -> bool {
        self.definition(body).ghost || self.is_benched(slot)
    }

    /// Whether the actor is in neutral: on the ground, free to move and playing no timeline.
    pub fn is_neutral(self, slot: Slot, body: &Body) -> bool {
        !body.flags.has(Body::AIRBORNE) && !self.state.has::<Playback>(slot) && self.is_mobile(slot)
    }

    /// Whether a player, a bot or a pawn is waiting for a body, and so is nowhere.
    pub fn awaits_body(self, slot: Slot) -> bool {
        let has_pawn = |it: &Life| it.flags.has(Life::SEATED) || it.pawn.get().is_some();
        let is_due_one = || {
            let actor = self.state.actor(slot);
            let has_mode = self.state.matches.first().is_some_and(|it| it.mode.get().is_some());
            let kind = actor.kind.get().map(|it| &self.catalog.kinds[it]);
            actor.player().is_some() && (has_mode || kind.is_some_and(|it| it.has_body_or_pawn()))
        };
        !self.state.has::<Body>(slot)
            && (self.state.first(slot).is_some_and(has_pawn) || is_due_one())
    }

    /// Whether the game's own character controller moves this body.
    pub fn has_own_controller(self, slot: Slot, body: &Body) -> bool {
        self.host
            .move_body(self.0, self.state.id(slot), &Stride::at(body.position, body.facing))
            .is_some()
    }

    /// Whether `other` is a living enemy that can be seen and hit.
    #[inline(always)]
    pub(super) fn is_enemy(self, slot: Slot, other: Slot, body: &Body) -> bool {
        self.state.actor(slot).sees_on(Side::Enemies, self.state.actor(other))
            && !self.is_intangible(other, body)
            && !self.is_dead(other)
            && !self.is_hidden(other)
    }
}

impl Combat<'_> {
    /// Changes an actor's body, if it has one.
    #[inline]
    pub fn edit_body(&mut self, slot: Slot, edit: impl FnOnce(&mut Body)) {
        self.write().edit_body(slot, edit);
    }

    /// Puts an actor somewhere at once, giving it its kind's body if it has none.
    pub fn place(&mut self, slot: Slot, position: Vec3, facing: Angle) {
        if !self.state.has::<Body>(slot) {
            let of_kind =
                self.state.actor(slot).kind.get().and_then(|kind| self.catalog.kinds[kind].body);
            self.write()
                .push(slot, Body { definition: of_kind.unwrap_or(BodyId(0)), ..Body::zeroed() });
        }
        self.edit_body(slot, |body| {
            (body.position, body.previous, body.velocity) = (position, position, Vec3::ZERO);
            (body.previous_facing, body.push_frames) = (facing, 0);
            body.flags.set(Body::TELEPORTED, true);
        });
        self.set_facing(slot, facing);
        self.step_out_of_walls(slot);
        self.restart_fall(slot);
        self.forget_path(slot);
    }

    pub fn remove_body(&mut self, slot: Slot) {
        self.leave_zones(slot);
        self.leave_place_behind(slot);
        self.recover(slot);
        [Body::AIRBORNE, Body::CROUCHING, Body::HAS_FOCUS, Body::PROXIMITY_GUARD]
            .into_iter()
            .for_each(|flag| self.set_flag(slot, flag, false));
        self.write().clear_lists(slot, ClearedBy::BodyRemoval);
    }

    /// Swaps an actor's size, speed and the rest of its body's definition, if it has a body.
    pub fn set_body_definition(&mut self, slot: Slot, definition: BodyId) {
        self.edit_body(slot, |body| body.definition = definition);
        self.step_out_of_walls(slot);
    }

    /// Lets the actor's swings hit again those that they have already hit. If its move `goes_on`,
    /// the groups that span sections do not.
    pub fn reset_victims(&mut self, slot: Slot, goes_on: bool) {
        self.write().remove(slot, |it: &Victim| !(goes_on && it.group.spans_sections()));
    }

    #[inline]
    pub(super) fn set_facing(&mut self, slot: Slot, facing: Angle) {
        if self.reader().body(slot).is_some_and(|body| body.facing != facing) {
            self.edit_body(slot, |body| body.facing = facing);
        }
        let faces_left =
            Angle::between(facing, self.reader().axis(slot) + Angle::HALF) < Angle::QUARTER;
        self.set_faces_left(slot, faces_left);
    }

    /// Sets one of the flags that can have a tag, and gives or takes the tag with it.
    #[inline]
    pub(super) fn set_flag(&mut self, slot: Slot, flag: Flags, on: bool) {
        if self.reader().body(slot).is_none_or(|it| it.flags.has(flag) == on) {
            return;
        }
        self.edit_body(slot, |body| body.flags.set(flag, on));
        if let Some(Some(tag)) = self.catalog.combat.flag_tags.get(flag.0.trailing_zeros() as usize)
        {
            match on {
                true => self.add_tags(slot, &[*tag]),
                false => self.remove_tags(slot, &[*tag]),
            }
            let actor = self.state.id(slot);
            self.recompute(actor);
        }
    }

    /// Ends any stun, and with it every combo on this body.
    pub fn recover(&mut self, slot: Slot) {
        Body::STUN_FLAGS.into_iter().for_each(|flag| self.set_flag(slot, flag, false));
        self.write().clear::<Hold>(slot);
        self.write().clear::<Tumble>(slot);
        self.write().clear::<Combo>(slot);
        self.write().clear::<EarlierMove>(slot);
        self.lift_bar(slot);
    }

    #[inline(never)]
    pub(super) fn prepare_body(&mut self, slot: Slot) {
        let Some(body) = self.reader().body(slot) else { return };
        let is_stunned = body.flags.has(Body::STUNNED);
        // A body that stands still is left unwritten, so that a session need not save it.
        if (body.previous, body.previous_facing) != (body.position, body.facing)
            || body.flags.has(Body::TELEPORTED)
        {
            self.edit_body(slot, |body| {
                (body.previous, body.previous_facing) = (body.position, body.facing);
                body.flags.set(Body::TELEPORTED, false);
            });
        }
        if is_stunned {
            if self.catalog.combat.has_holds {
                self.keep_hold(slot);
            }
            self.wear_off_stun(slot);
        }
        if self.catalog.combat.side_on {
            self.update_stance(slot);
        } else if self.reader().level().has_low_ceilings {
            let lacks_headroom = self.reader().lacks_headroom(slot);
            self.set_flag(slot, Body::CROUCHING, lacks_headroom);
        }
    }
}
