//! Named hits that are queued but not yet delivered. Their owner may despawn or respawn in between,
//! so a request saves what it needs of that actor.

use super::Combat;
use super::defence::Attack;
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num};
use crate::data::catalog::Delivery;
use crate::sim::outputs::Limit;
use crate::state::{Context, HitRequest};

impl<'a> Combat<'a> {
    pub fn request_hit(&mut self, request: &HitRequest) {
        let fitted = self.write().hits().push(*request);
        self.expect_room(fitted, request.context.source, Limit::Requests);
    }

    /// Whether a hit names its victim, and so needs no place.
    fn is_direct(&self, request: &HitRequest) -> bool {
        request.op != HitRequest::DELIVER
            || matches!(self.catalog.combat.hits[request.hit].delivery, Delivery::Direct)
    }

    /// The attack that a request asks for. If its actor had gone before it was asked for, it starts
    /// at its target, from the front. A player who is waiting for a body makes only direct hits.
    pub(super) fn requested_attack<'b>(
        &self,
        request: &HitRequest,
        context: &'b Context,
    ) -> Option<Attack<'b>>
    where
        'a: 'b,
    {
        let mut attack = self.attack(request.hit, context, request.origin);
        let has_body = self.reader().position_of(request.origin).is_some();
        if request.flags.has(HitRequest::AIMED) {
            attack.pitch = request.pitch;
            attack.facing = if has_body { attack.facing } else { request.facing };
        }
        if request.flags.has(HitRequest::PLACED) {
            (attack.origin, attack.lift, attack.facing) =
                (request.feet, request.lift, request.facing);
            return Some(attack);
        }
        let (reader, origin) = (self.reader(), self.state.slot(request.origin));
        // A hit at a point has no actor to start from.
        if request.origin == ActorId::NONE || origin.is_some_and(|it| !reader.awaits_body(it)) {
            return Some(attack);
        }
        let is_direct = self.is_direct(request);
        let target = self.state.slot(context.target).and_then(|it| reader.body(it));
        let Some(target) = target.filter(|_| is_direct || origin.is_none()) else {
            return is_direct.then_some(attack);
        };
        Some(Attack { origin: target.position, facing: target.facing + Angle::HALF, ..attack })
    }

    /// Saves a body's position and aim on the queued hits that need them, just before the body is
    /// removed.
    pub(super) fn leave_place_behind(&mut self, slot: Slot) {
        let (actor, reader) = (self.state.id(slot), self.reader());
        let Some(&body) = reader.body(slot).filter(|_| !self.state.hits.all().is_empty()) else {
            return;
        };
        let (lift, pitch) = (reader.cylinder(slot, &body).height * Num::HALF, reader.pitch(actor));
        for request in self.write().hits().all_mut() {
            let is_placed = request.flags.has(HitRequest::PLACED);
            if request.context.source == actor && !request.flags.has(HitRequest::AIMED) {
                (request.pitch, request.facing) =
                    (pitch, if is_placed { request.facing } else { body.facing });
                request.flags.set(HitRequest::AIMED, true);
            }
            if request.origin == actor && !is_placed {
                (request.feet, request.lift, request.facing) = (body.position, lift, body.facing);
                request.flags.set(HitRequest::PLACED, true);
            }
        }
    }

    /// Saves an actor's current values on the hits that it has queued, so that later changes to the
    /// actor do not affect them.
    pub fn fix_pending_hits(&mut self, slot: Slot) {
        let (actor, hits) = (self.state.id(slot), &self.catalog.combat.hits);
        for index in 0..self.state.hits.all().len() {
            if self.state.hits.all()[index].context.source == actor {
                let HitRequest { mut context, hit, .. } = self.state.hits.all()[index];
                self.keep_source(&mut context, &hits[hit].source_readings);
                self.write().hits().all_mut()[index].context = context;
            }
        }
    }

    /// Makes the hits, projectiles and areas of an actor that is leaving ready to act without it.
    pub fn leave_hits_behind(&mut self, slot: Slot) {
        self.leave_place_behind(slot);
        self.fix_pending_hits(slot);
        let (actor, hits) = (self.state.id(slot), &self.catalog.combat.hits);
        for index in 0..self.state.projectiles.len() {
            let projectile = &self.state.projectiles[index];
            if projectile.context.source == actor {
                let (mut context, hit) = (projectile.context, projectile.hit);
                self.keep_source(&mut context, &hits[hit].source_readings);
                self.write().projectiles()[index].context = context;
            }
        }
    }

    /// Ends the hits, the pushes and the freeze that are pending on or from an actor's old body.
    pub fn forget_old_body(&mut self, slot: Slot) {
        let actor = self.state.id(slot);
        let is_pending = |this: &Self, it: &HitRequest| {
            // A hit that follows from a landed one, such as a rocket's, is no longer the body's.
            let is_aimed_by_it = it.origin == ActorId::NONE
                && it.context.source == actor
                && it.context.is_of_ability();
            it.origin == actor
                || is_aimed_by_it
                || (it.context.target == actor && this.is_direct(it))
        };
        while let Some(index) = self.state.hits.all().iter().position(|it| is_pending(self, it)) {
            self.write().hits().take_among(index..index + 1, |_| true);
        }
        // Only in a side-on game does a push come back to the one who gave it.
        let side_on = self.catalog.combat.side_on;
        for other in self.state.slots().take_while(|_| side_on) {
            if self.reader().body(other).is_some_and(|it| it.pushed_by == actor) {
                self.edit_body(other, |body| body.pushed_by = ActorId::NONE);
            }
        }
        self.thaw(slot);
    }
}
