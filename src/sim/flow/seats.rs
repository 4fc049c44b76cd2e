//! Players who leave and join, and their commands.

use super::{Flow, load_state};
use crate::base::command::{Choice, Command};
use crate::base::ids::{ActorId, CommandId, Serial, Slot};
use crate::base::math::Num;
use crate::data::rules::EmptySeat;
use crate::sim::outputs::{EndReason, LoadState, Output};
use crate::state::{Actor, Body, Context, Life};

impl Flow<'_> {
    /// Whether an actor is kept off the stage because its seat is empty.
    pub(super) fn is_absent(&self, slot: Slot) -> bool {
        self.catalog.seats.empty == EmptySeat::Absent
            && self.state.actor(slot).flags.has(Actor::VACANT)
    }

    /// Whether an actor's mode, pawn or kind gives it a body.
    pub(super) fn is_embodied(&self, slot: Slot) -> bool {
        let (life, kind) = (self.life(slot), self.state.actor(slot).kind.get());
        life.flags.has(Life::SEATED)
            || life.pawn.get().is_some()
            || kind.is_some_and(|it| self.catalog.kinds[it].has_body_or_pawn())
    }

    /// Handles a player leaving or taking a seat. It does nothing if the seat has not changed.
    pub fn update_seat(&mut self, slot: Slot, is_vacant: bool) {
        if self.state.actor(slot).flags.has(Actor::VACANT) == is_vacant {
            return;
        }
        self.set_vacant(slot, is_vacant);
        let (seats, actor) = (&self.catalog.seats, self.state.id(slot));
        self.emit(Output::Seat { actor, is_taken: !is_vacant });
        match seats.empty {
            EmptySeat::Idle => {}
            EmptySeat::Ai => {
                self.edit_body(slot, |body| (body.lock, body.hold) = (ActorId::NONE, 0))
            }
            EmptySeat::Absent if load_state(&self.state) == LoadState::Loading => {}
            EmptySeat::Absent if !self.is_embodied(slot) => self.set_ready(slot, !is_vacant),
            // Match flow takes the body, and visits only the actors that have a `Life`.
            EmptySeat::Absent if is_vacant => _ = self.life_mut(slot),
            // A dead player comes back only as the rules would have brought it back.
            EmptySeat::Absent
                if self.state.has::<Body>(slot) || self.life(slot).death != Serial::NONE => {}
            EmptySeat::Absent => {
                self.begin_change();
                self.respawn(slot);
                self.set_ready_without_pawn(slot);
                self.advance_pawn(slot);
                self.end_change();
            }
        }
        let actions = if is_vacant { &seats.on_leave } else { &seats.on_join };
        let context = self.own_context(slot);
        self.run_actions(slot, actions, &context);
    }

    /// Removes an absent player's body. A pending death starts first and then keeps running, so
    /// leaving neither avoids a death nor makes it count twice. A corpse stays until it is due to
    /// respawn, and the respawn then waits for the player.
    #[cold]
    pub(super) fn keep_off_stage(&mut self, slot: Slot) {
        let is_due = self.respawn_wait(slot) == Some(0);
        let life = self.life_mut(slot);
        if life.death == Serial::NONE {
            life.flags = life.flags.with(Life::RESPAWNING, false).with(Life::REVIVING, false);
        } else if !(is_due || life.flags.has(Life::RESPAWNING) || life.flags.has(Life::REVIVING)) {
            return;
        }
        if self.state.has::<Body>(slot) && self.is_embodied(slot) && !self.is_about_to_die(slot) {
            self.stop_acting(slot, EndReason::Despawned);
            self.take_body(slot);
            self.forget_old_body(slot);
            self.set_ready(slot, false);
        }
    }

    /// Carries out a player's command, and says whether the rules allowed it. It may have come
    /// from a stranger's peer or replay, so all of it is checked.
    pub fn obey(&mut self, slot: Slot, command: &Command) -> bool {
        let (catalog, actor) = (self.catalog, self.state.id(slot));
        let (name, given) = match command.choice() {
            Choice::Named { name, values } => (name, values),
            Choice::Character(loadout) => {
                let is_accepted = catalog.seats.characters;
                self.emit(Output::Command { actor, command: None, is_accepted });
                if is_accepted {
                    self.bring_character(slot, loadout);
                }
                return is_accepted;
            }
        };
        let id = catalog.names.find::<CommandId>(name);
        let allowed = id.map(|id| &catalog.seats.commands[id]).filter(|it| {
            it.wrong_value(given).is_none() && it.requires.matches(self.state.tags(slot))
        });
        self.emit(Output::Command { actor, command: id, is_accepted: allowed.is_some() });
        let Some(allowed) = allowed else { return false };
        let mut context = self.own_context(slot);
        for ((key, _), &value) in allowed.values.values().zip(given.values()) {
            // A context has room for more values than a command has.
            _ = context.values.set(*key, Num::from_int(value));
        }
        self.run_actions(slot, &allowed.actions, &context);
        true
    }

    fn own_context(&self, slot: Slot) -> Context {
        let Actor { id, level, .. } = *self.state.actor(slot);
        Context { level, ..Context::between(id, id) }
    }
}
