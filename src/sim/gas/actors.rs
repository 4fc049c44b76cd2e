//! Spawns and despawns actors, and freezes, stuns and interrupts them.

use super::{Gas, MAX_CHAIN, Reader};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::sim::outputs::{EffectChange, EndReason, Limit, Output, Warning};
use crate::sim::phase::Phase;
use crate::state::{ActiveEffect, Actor, ChangeRequest, Execution, NEVER, Playback};

impl Gas<'_> {
    /// Takes the lowest free slot for an actor that has nothing yet.
    pub fn allocate_actor(&mut self, kind: Option<KindId>, level: Option<u16>) -> Option<Slot> {
        let catalog = self.catalog;
        let Some(slot) = self.write().allocate(catalog.limits.actors) else {
            self.warn(ActorId::NONE, Warning::Full(Limit::Actors));
            return None;
        };
        let definition = kind.map(|kind| &catalog.kinds[kind]);
        let actor = self.write().actor_mut(slot);
        actor.kind = kind.into();
        (actor.effects_due, actor.abilities_due) = (NEVER, NEVER);
        actor.level = level.or(definition.map(|it| it.level)).unwrap_or(1);
        actor.relationships = definition.and_then(|it| it.relationships).into();
        self.emit(Output::Spawned { actor: self.state.id(slot), kind });
        Some(slot)
    }

    /// Adds an actor that has no attributes or abilities yet. With a `tie`, it is despawned when
    /// that execution has ended.
    pub fn spawn(
        &mut self,
        kind: Option<KindId>,
        level: Option<u16>,
        team: Option<Team>,
        tie: ExecutionHandle,
    ) -> Option<Slot> {
        // What an actor starts with can spawn another, but not without end.
        if self.scratch.spawn_depth >= MAX_CHAIN
            || (tie != ExecutionHandle::default() && !self.state.is_running(tie))
        {
            self.warn(tie.actor, Warning::InvalidRequest);
            return None;
        }
        let slot = self.may_work_on(Slot::GAME).then(|| self.allocate_actor(kind, level))??;
        self.write().actor_mut(slot).tie = tie;
        self.set_team(slot, team);
        Some(slot)
    }

    /// Gives a new actor what its kind starts with. `starts` replace its starting values.
    pub fn initialize_actor(&mut self, slot: Slot, starts: &[(AttributeId, Num)]) {
        let catalog = self.catalog;
        let Some(kind) = self.state.actor(slot).kind.get() else {
            return self.add_attributes(slot, &catalog.default_attributes, starts);
        };
        let kind = &catalog.kinds[kind];
        kind.tags.iter().for_each(|&tag| self.add_loose_tag(slot, tag));
        kind.stats.iter().for_each(|&(tag, count)| self.set_stat(slot, tag, count));
        self.add_attributes(slot, &kind.attributes, starts);
        for &set in &kind.ability_sets {
            self.grant_now(slot, set, Serial::NONE);
        }
    }

    /// Removes an actor from the match. The game actor and the players' actors cannot be removed.
    pub fn despawn(&mut self, slot: Slot) {
        let actor = self.state.id(slot);
        if slot.0 <= self.state.header.players {
            return self.warn(actor, Warning::InvalidRequest);
        }
        // What the actor leaves behind sees it as it was, and not half taken apart.
        self.recompute(actor);
        self.scratch.leaving = actor;
        self.leave_behind(slot);
        self.begin_change();
        self.set_ready(slot, false);
        while let Some(execution) = self.state.row::<Execution>(slot, 0) {
            self.end(slot, execution.serial, EndReason::Despawned);
        }
        // Its abilities may have asked for more as they ended.
        self.leave_behind(slot);
        while let Some(effect) = self.state.row::<ActiveEffect>(slot, 0) {
            self.drop_effect(slot, effect.serial, EffectChange::Removed);
        }
        // The dirty list refers to slots, so this slot's entries must go before it is freed. The
        // actor's own last changes are of no interest to anyone.
        self.scratch.dirty.retain(|dirty| dirty.0.1 != slot);
        self.write().free(slot);
        self.forget_removed_attributes();
        self.recompute(actor);
        self.end_change();
        self.scratch.leaving = ActorId::NONE;
        self.emit(Output::Despawned { actor });
    }

    fn leave_behind(&mut self, slot: Slot) {
        self.host.despawning(self, slot);
        self.leave_effects_behind(slot);
    }

    pub fn request_change(&mut self, request: ChangeRequest) {
        let fitted = self.write().changes().push(request);
        self.expect_room(fitted, request.actor, Limit::Requests);
        if !fitted
            && request.op == ChangeRequest::DESPAWN
            && let Some(slot) = self.state.slot(request.actor)
        {
            self.write().actor_mut(slot).flags.set(Actor::LEAVING, true);
            self.defer(slot);
        }
    }

    #[inline]
    pub fn serve_changes(&mut self) {
        self.serve(|gas| gas.write().changes(), Self::serve_change);
    }

    pub(super) fn serve_change(&mut self, request: &ChangeRequest) {
        match request.op {
            ChangeRequest::GRANT => self.serve_grant(request),
            ChangeRequest::REVOKE => self.serve_revoke(request),
            _ => self.state.slot(request.actor).into_iter().for_each(|slot| self.despawn(slot)),
        }
    }

    pub fn set_team(&mut self, slot: Slot, team: Option<Team>) {
        self.write().actor_mut(slot).set_team(team);
    }

    pub fn set_summoner(&mut self, slot: Slot, summoner: ActorId) {
        self.write().actor_mut(slot).summoner = summoner;
    }

    /// Says which way is forward when the actor's stick motions are read.
    #[inline]
    pub fn set_faces_left(&mut self, slot: Slot, faces_left: bool) {
        if self.state.actor(slot).flags.has(Actor::FACES_LEFT) != faces_left {
            self.write().actor_mut(slot).flags.set(Actor::FACES_LEFT, faces_left);
            self.turn_presses(slot);
        }
    }

    /// A serial from the actor's own counter, so that a misprediction about one actor never
    /// changes another's handles.
    #[inline]
    pub fn next_serial(&mut self, slot: Slot) -> Serial {
        self.write().actor_mut(slot).next_serial()
    }

    /// Stops the actor's own clock for the next `frames`.
    pub fn freeze(&mut self, slot: Slot, frames: u32) {
        let now = self.state.now();
        self.write().actor_mut(slot).clock.freeze(now, frames);
    }

    /// Ends any freeze with this frame.
    pub fn thaw(&mut self, slot: Slot) {
        let now = self.state.now();
        if self.state.actor(slot).clock.frozen_until > now {
            let actor = self.write().actor_mut(slot);
            actor.clock.thaw(now);
            // Effects on the actor's clock now fall due sooner.
            actor.effects_due = actor.effects_due.min(now + 1);
        }
    }

    /// Refuses activations until `frames` of the actor's own time have passed, counting this
    /// one. It replaces any earlier bar.
    pub fn bar(&mut self, slot: Slot, frames: u32) {
        self.write().actor_mut(slot).barred_until =
            self.state.local_time(slot).saturating_add(frames);
    }

    /// Lets the actor activate abilities again at once.
    pub fn lift_bar(&mut self, slot: Slot) {
        let now = self.state.local_time(slot);
        let actor = self.write().actor_mut(slot);
        actor.barred_until = actor.barred_until.min(now);
    }

    /// Cancels the ability whose timeline is playing, and any channel, unless they cannot be
    /// cancelled.
    pub fn interrupt(&mut self, slot: Slot) {
        let playing = self.state.first::<Playback>(slot).map(|it| it.execution);
        self.cancel_where(slot, EndReason::Interrupted, |catalog, it| {
            Some(it.serial) == playing || catalog.abilities[it.ability].is_breakable_channel()
        });
    }
}

impl Reader<'_> {
    #[inline]
    pub fn is_dead(self, slot: Slot) -> bool {
        self.state.matches(slot, &self.catalog.settings.dead)
    }
}
