//! Actors coming and going, and the controls that act on one within the frame.

use super::{Engine, MAX_CHAIN};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::sim::outputs::{EffectChange, EndReason, Limit, Output, Warning};
use crate::state::{
    ActiveEffect, Actor, ChangeRequest, Execution, NEVER, Playback, Roster, UserWord,
};

impl Engine<'_> {
    /// Takes the lowest free slot for an actor that has nothing yet.
    pub fn allocate_actor(&mut self, kind: Option<KindId>, level: Option<u16>) -> Option<Slot> {
        let state = &mut *self.state;
        let mut taken = state.actors.iter().skip(state.header.first_free.into());
        let free =
            taken.position(Actor::is_free).map(|it| it + usize::from(state.header.first_free));
        let index = free.unwrap_or(state.actors.len());
        if index > usize::from(self.catalog.limits.actors) {
            self.warn(ActorId::NONE, Warning::Full(Limit::Actors));
            return None;
        }
        let slot = Slot::at(index);
        state.reach(slot);
        state.header.first_free = slot.0 + 1;
        state.header.generation = state.header.generation.wrapping_add(1).max(1);
        let id = ActorId { slot: slot.0, generation: state.header.generation };
        let definition = kind.map(|kind| &self.catalog.kinds[kind]);
        let actor = state.actor_mut(slot);
        actor.id = id;
        actor.kind = kind.into();
        actor.effects_due = NEVER;
        actor.level = level.or(definition.map(|it| it.level)).unwrap_or(1);
        actor.relationships = definition.and_then(|it| it.relationships).into();
        (0..self.host.actor_words()).for_each(|_| self.state.push(slot, UserWord(0)));
        self.emit(Output::Spawned { actor: id, kind });
        Some(slot)
    }

    /// An actor that is not yet furnished. With a `tie` it goes when that execution has ended.
    pub fn spawn(
        &mut self,
        kind: Option<KindId>,
        level: Option<u16>,
        team: Option<Team>,
        tie: ExecutionHandle,
    ) -> Option<Slot> {
        // What an actor starts with can spawn another, but not without end.
        if self.scratch.furnishing >= MAX_CHAIN
            || (tie != ExecutionHandle::default() && !self.state.is_running(tie))
        {
            self.warn(tie.actor, Warning::InvalidRequest);
            return None;
        }
        let slot = self.allocate_actor(kind, level)?;
        self.state.actor_mut(slot).tie = tie;
        self.state.enrol(slot, Roster::HELPERS);
        self.state.actor_mut(slot).set_team(team);
        Some(slot)
    }

    /// Gives a new actor what its kind starts with. `starts` replace its starting values.
    pub fn furnish_actor(&mut self, slot: Slot, starts: &[(AttributeId, Num)]) {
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

    /// The game actor and the players' actors stay for the whole match.
    pub fn despawn(&mut self, slot: Slot) {
        let actor = self.state.id(slot);
        if slot.0 <= self.state.header.players {
            return self.warn(actor, Warning::InvalidRequest);
        }
        self.host.despawning(self, slot);
        self.set_ready(slot, false);
        while let Some(execution) = self.state.row::<Execution>(slot, 0) {
            self.end(slot, execution.serial, EndReason::Despawned);
        }
        while let Some(effect) = self.state.row::<ActiveEffect>(slot, 0) {
            self.drop_effect(slot, effect.serial, EffectChange::Removed);
        }
        // What is marked refers to slots, so none may be left when this one is freed. The
        // actor's own last changes are of no interest to anyone.
        self.scratch.marked.retain(|marked| marked.0.1 != slot);
        self.state.free(slot);
        self.settle(actor);
        self.emit(Output::Despawned { actor });
    }

    pub fn request_change(&mut self, request: ChangeRequest) {
        let fitted = self.state.changes.push(request);
        self.expect_room(fitted, request.actor, Limit::Requests);
    }

    pub fn serve_changes(&mut self) {
        self.serve(
            |state| &mut state.changes,
            |engine, request| match request.ask {
                ChangeRequest::GRANT => engine.serve_grant(request),
                ChangeRequest::REVOKE => engine.serve_revoke(request),
                _ => engine
                    .state
                    .slot(request.actor)
                    .into_iter()
                    .for_each(|slot| engine.despawn(slot)),
            },
        );
    }

    /// Stops the actor's own clock for the next `frames`.
    pub fn freeze(&mut self, slot: Slot, frames: u32) {
        let now = self.state.now();
        self.state.actor_mut(slot).clock.freeze(now, frames);
    }

    /// Refuses activations until `frames` of the actor's own time have passed, counting this
    /// one. It replaces any earlier bar.
    pub fn bar(&mut self, slot: Slot, frames: u32) {
        self.state.actor_mut(slot).barred_until =
            self.state.local_time(slot).saturating_add(frames);
    }

    /// Cancels the ability whose timeline is playing, unless it cannot be cancelled.
    pub fn interrupt(&mut self, slot: Slot) {
        if let Some(playback) = self.state.row::<Playback>(slot, 0) {
            self.cancel_where(slot, EndReason::Interrupted, |_, it| {
                it.serial == playback.execution
            });
        }
    }
}
