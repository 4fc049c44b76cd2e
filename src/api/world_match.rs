//! What game code can do to bodies, hits and the match.

use super::{Game, Payload, World};
use crate::base::ids::*;
use crate::base::math::{Angle, Vec3};
use crate::sim::outputs::Limit;
use crate::state::{HitRequest, Op};

impl<G: Game> World<'_, G> {
    /// Puts an actor somewhere at once. If it has no body it gets its kind's, or the default.
    pub fn place(&mut self, actor: ActorId, position: Vec3, facing: Angle) {
        self.with_actor(actor, |engine, slot| engine.place(slot, position, facing));
    }

    /// Takes away an actor's body, with all that its pawn brought.
    pub fn remove_body(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.take_body(slot));
    }

    /// Requests a named hit from the payload's source, delivered as its definition says. One
    /// with no shape lands on the payload's target.
    pub fn deliver(&mut self, hit: HitId, payload: &Payload) {
        self.request_hit(HitRequest::DELIVER, hit, payload);
    }

    /// Requests that a named hit, which your own physics found, be resolved like any other. It is
    /// from the payload's source, and may be blocked, parried or missed.
    ///
    /// With a payload that is [`tied_to`](Payload::tied_to) the execution whose timeline is
    /// playing, it is one of that section's swings: it lands once on each victim however often it
    /// is reported, freezes the attacker too, and has the execution's level and caller values.
    /// Of [`Payload::hit`], the distance counts, and the material multiplies the body's.
    pub fn hit(&mut self, victim: ActorId, hit: HitId, payload: &Payload) {
        let op = if payload.tied { HitRequest::SWING } else { HitRequest::LAND };
        self.request_hit(op, hit, &payload.target(victim));
    }

    fn request_hit(&mut self, op: Op, hit: HitId, payload: &Payload) {
        let context = payload.context;
        self.engine.expect_room(!payload.overfull, context.source, Limit::Values);
        if !payload.overfull && self.locate(ActorId::GAME, hit).is_some() {
            self.engine.request_hit(&HitRequest::new(op, hit, &context, context.source));
        }
    }

    /// Gives an actor its pawn. A body that is already in play keeps its own until it respawns.
    pub fn set_pawn(&mut self, actor: ActorId, pawn: PawnId) {
        if let Some(slot) = self.locate(actor, pawn) {
            self.engine.set_pawn(slot, pawn);
        }
    }

    /// Requests a new body for an actor, dead or alive, at a spawn point.
    pub fn respawn(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.request_respawn(slot));
    }

    /// Gives an item, or refills one that is carried. A new one is equipped if there is room for it.
    pub fn give_item(&mut self, actor: ActorId, item: ItemId) {
        if let Some(slot) = self.locate(actor, item) {
            self.engine.give_item(slot, item);
        }
    }

    /// Requests that a carried item be equipped.
    pub fn equip(&mut self, actor: ActorId, item: ItemId) {
        if let Some(slot) = self.locate(actor, item) {
            self.engine.request_equip(slot, Some(item));
        }
    }

    /// Requests that a carried item be taken off.
    pub fn unequip(&mut self, actor: ActorId, item: ItemId) {
        if let Some(slot) = self.locate(actor, item) {
            self.engine.request_unequip(slot, item);
        }
    }

    /// Adds to a team's score, while a mode is loaded and the match is undecided.
    pub fn add_score(&mut self, team: Team, points: i32) {
        self.engine.add_score(Some(team), points);
    }

    /// Requests a change to another mode, or to none, as the next frame begins.
    pub fn load_mode(&mut self, mode: Option<ModeId>) {
        if mode.is_none_or(|mode| self.locate(ActorId::GAME, mode).is_some()) {
            self.engine.request_mode(mode);
        }
    }
}
