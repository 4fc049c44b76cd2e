//! The `World` methods for bodies, hits, items and match flow.

use super::{Game, Payload, World};
use crate::base::ids::*;
use crate::base::math::{Angle, Vec3};
use crate::sim::outputs::Limit;
use crate::state::{HitRequest, Op};

impl<G: Game> World<'_, G> {
    /// Teleports an actor at once. An actor with no body is given its kind's body, or else the
    /// default one.
    pub fn place(&mut self, actor: ActorId, position: Vec3, facing: Angle) {
        self.with_actor(actor, |engine, slot| engine.place(slot, position, facing));
    }

    /// Removes an actor's body, and everything that its pawn gave it.
    pub fn remove_body(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.take_body(slot));
    }

    /// Requests that the payload's source fire a hit from `[hits]`. The hit is delivered as its
    /// definition says, such as by a projectile or a ray. A hit with no shape lands on the
    /// payload's target.
    pub fn deliver(&mut self, hit: HitId, payload: &Payload) {
        self.request_hit(HitRequest::DELIVER, hit, payload);
    }

    /// Requests that a contact which your own collision code found be resolved as a hit from
    /// `[hits]`. The attacker is the payload's source. Like any other hit, it may be blocked, be
    /// parried or miss.
    ///
    /// For a melee attack, use a payload that is [`tied_to`](Payload::tied_to) the execution whose
    /// timeline is playing. The hit then counts as one of that section's swings. It lands only once
    /// on each victim, however often you report it. It also puts the attacker in hitstop, and uses
    /// the execution's level and caller values.
    ///
    /// Two of the values from [`Payload::hit`] are used: the distance, and the material, which
    /// multiplies that of the victim's body.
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

    /// Sets an actor's pawn, which defines its body, abilities and items. A body that is already in
    /// play keeps its old pawn until it respawns.
    pub fn set_pawn(&mut self, actor: ActorId, pawn: PawnId) {
        if let Some(slot) = self.locate(actor, pawn) {
            self.engine.set_pawn(slot, pawn);
        }
    }

    /// Requests a new body for an actor, dead or alive, at a spawn point.
    pub fn respawn(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.request_respawn(slot));
    }

    /// Gives an actor an item, or refills it if the actor already carries it. A new item is
    /// equipped if there is room for it.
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

    /// Adds to a team's score. It does nothing unless a mode is loaded and the match is undecided.
    pub fn add_score(&mut self, team: Team, points: i32) {
        self.engine.add_score(Some(team), points);
    }

    /// Requests a change to another mode, or to none. The change happens at the start of the next
    /// frame.
    pub fn load_mode(&mut self, mode: Option<ModeId>) {
        if mode.is_none_or(|mode| self.locate(ActorId::GAME, mode).is_some()) {
            self.engine.request_mode(mode);
        }
    }
}
