//! Turns each actor's pad into activation requests, through the input buffer.

mod chords;
mod stick;

use std::cmp::Reverse;

use bytemuck::Zeroable;

use self::chords::Chords;
use crate::base::ids::{AbilityId, ActorId, ButtonId, Index, Slot};
use crate::base::pad::{Buttons, Pad};
use crate::base::refusal::{Cause, Refusal};
use crate::data::catalog::{Ability, Command, WaitCondition};
use crate::data::rules::{Policy, Signal};
use crate::sim::gas::{Gas, Reader};
use crate::sim::phase::Phase;
use crate::state::{
    ActivationRequest, ActiveWait, Actor, Execution, Grant, Playback, Press, Roster,
};

/// One actor's buttons on one frame.
#[derive(Clone, Copy)]
struct ButtonState {
    held: Buttons,
    /// The buttons that went down on this frame.
    fresh: Buttons,
    /// The buttons that are fresh, or still in the input buffer.
    pressed: Buttons,
    /// The buttons whose release is in the input buffer.
    released: Buttons,
}

impl Reader<'_> {
    #[inline(always)]
    pub fn takes_input(self, slot: Slot) -> bool {
        self.state.actor(slot).flags.has(Actor::READY)
            && !self.state.matches(slot, &self.catalog.settings.input_blocked)
    }

    pub(super) fn shares_pad(self, slot: Slot) -> bool {
        let actor = self.state.actor(slot);
        actor.summoner != ActorId::NONE
            && actor.kind.get().is_some_and(|it| self.catalog.kinds[it].shares_pad)
    }

    /// Whether this is the first frame after a freeze.
    #[inline]
    fn has_just_thawed(self, slot: Slot) -> bool {
        let (now, clock) = (self.state.now(), self.state.actor(slot).clock);
        !clock.is_frozen(now) && clock.is_frozen(now.saturating_sub(1))
    }

    /// The presses that are in the buffer.
    pub fn buffered(self, slot: Slot) -> Buttons {
        let presses =
            self.state.rows::<Press>(slot).iter().filter(|it| !it.flags.has(Press::RELEASE));
        presses.fold(Buttons::default(), |all, press| all.union(press.buttons))
    }

    /// The confirm and cancel buttons, while something waits for them: they then start nothing.
    fn reserved_buttons(self, slot: Slot) -> Buttons {
        let settings = &self.catalog.settings;
        let awaited = |row: &ActiveWait| match row.origin(self.state, self.catalog, slot)?.1.until {
            WaitCondition::Signal(Signal::Confirm) => Some(settings.confirm),
            WaitCondition::Signal(Signal::Cancel) => Some(settings.cancel),
            _ => None,
        };
        self.state.rows(slot).iter().filter_map(awaited).fold(Buttons::default(), Buttons::union)
    }

    /// Whether a button that is held for the next `frames` would only be refused, by every ability
    /// that is bound to it.
    pub fn would_refuse(self, slot: Slot, button: ButtonId, frames: u16) -> bool {
        let playing = self.state.first::<Playback>(slot).map(|it| self.catalog.section(it));
        let branches = playing.is_some_and(|it| it.branches.iter().any(|it| it.0 == button));
        let is_refused = |grant: &Grant| {
            let request = ActivationRequest::from_input(self.state.id(slot), grant);
            // A cooldown is no obstacle if it ends while the press still counts.
            let counts_for = match self.catalog.abilities[grant.ability].policy {
                Policy::WhileHeld => frames.into(),
                _ => 1 + self.catalog.settings.input_buffer,
            };
            let lasts = |it: Refusal| match it.cause {
                Cause::Wait(wait) => wait.0 > counts_for,
                // Let the AI press anyway. Otherwise a full table would change play without any
                // refusal being counted.
                Cause::Full(_) => false,
                _ => true,
            };
            // An AI enters no motions and no chords.
            let command = self.catalog.abilities[grant.ability].command.as_ref();
            command.is_some_and(|it| it.motion.is_some() || !it.with.is_empty())
                || (!self.is_busy(slot, grant) && self.why_not(request).is_some_and(lasts))
        };
        let grants = self.state.rows::<Grant>(slot).iter();
        let mut bound = grants.filter(|it| it.input.get() == Some(button)).peekable();
        // A button that no grant in the rules has is for a wait, or for the game's own code.
        let is_for_abilities = bound.peek().is_some()
            || (self.catalog.bound_buttons.contains(button) && !self.state.has::<ActiveWait>(slot));
        !branches && is_for_abilities && bound.all(is_refused)
    }

    /// Whether the grant's button is at present for its running execution, not for a new one.
    fn is_busy(self, slot: Slot, grant: &Grant) -> bool {
        let ability = &self.catalog.abilities[grant.ability];
        match ability.policy {
            Policy::WhileHeld if !ability.retrigger => self
                .state
                .find(slot, |it: &Execution| self.is_on_button_of(slot, it, grant))
                .is_some(),
            _ => self.awaits_press(slot, grant),
        }
    }

    /// Whether an execution is of this grant, or of one on the same button that it has outranked.
    #[inline]
    fn is_on_button_of(self, slot: Slot, execution: &Execution, grant: &Grant) -> bool {
        let is_outranked = |it: &Grant| it.serial == execution.grant && grant.outranks(it);
        execution.grant == grant.serial
            || (execution.ability == grant.ability && self.state.find(slot, is_outranked).is_some())
    }

    /// Whether a running execution of the grant is waiting for its own button.
    fn awaits_press(self, slot: Slot, grant: &Grant) -> bool {
        let waits = &self.catalog.abilities[grant.ability].waits;
        self.state.rows::<ActiveWait>(slot).iter().any(|row| {
            self.state
                .execution(slot, row.execution)
                .is_some_and(|it| self.is_on_button_of(slot, &it, grant))
                && waits.get(usize::from(row.index)).is_some_and(|wait| {
                    matches!(wait.until, WaitCondition::Signal(Signal::Press))
                        && wait.button.or(grant.input.get()) == grant.input.get()
                })
        })
    }

    /// Whether the player has entered a command, and if so whether that was on this frame.
    fn entered(
        self,
        slot: Slot,
        grant: &Grant,
        command: &Command,
        input: ButtonState,
    ) -> Option<bool> {
        let buttons = command.buttons(grant);
        if command.window > 0 && !self.is_chord_entered(slot, buttons, command.window) {
            return None;
        }
        let input = match command.negative_edge {
            true => ButtonState { pressed: input.pressed.union(input.released), ..input },
            false => input,
        };
        let all_down = buttons.without(input.held.union(input.pressed)).is_empty();
        let repeats = self.catalog.abilities[grant.ability].policy == Policy::WhileHeld;
        let asked = buttons.is_empty() || repeats || input.pressed.intersects(buttons);
        let has_something = !buttons.is_empty() || command.needs_stick();
        (all_down && asked && has_something && self.stick_matches(slot, command, buttons, repeats))
            .then_some(input.fresh.intersects(buttons))
    }
}

impl Gas<'_> {
    pub fn collect_input(&mut self) {
        if self.catalog.uses.shared_pads {
            self.share_pads();
        }
        self.for_each_on([Roster::Input, Roster::of::<Press>()], Self::read_pad);
    }

    /// Gives each summon that shares its summoner's pad what that holds, or nothing once it has
    /// gone.
    fn share_pads(&mut self) {
        let mut from = 0;
        while let Some(slot) = self.state.next_awake(from) {
            if self.reader().shares_pad(slot) {
                let summoner = self.state.slot(self.state.actor(slot).summoner);
                let pad = summoner.map(|it| self.state.actor(it).pad);
                self.set_pad(slot, Pad { keys: 0, ..pad.unwrap_or_default() });
            }
            from = slot.index() + 1;
        }
    }

    /// Notes what an ability that the actor has needs of its pad, beyond presses.
    pub fn listen_for(&mut self, slot: Slot, ability: AbilityId) {
        let (ability, actor) = (&self.catalog.abilities[ability], self.write().actor_mut(slot));
        if ability.command.is_some() {
            actor.flags.set(Actor::READS_STICK, true);
        } else if ability.policy == Policy::WhileHeld {
            actor.flags.set(Actor::READS_HOLDS, true);
        }
    }

    /// Clears the presses that were fresh on this frame, now that the waits have seen them. On the
    /// next frame, that would be one more write for a session to save.
    #[inline]
    pub(super) fn forget_fresh_presses(&mut self) {
        while let Some(slot) = self.scratch.pressers.pop() {
            if self.state.actors.get(slot.index()).is_some_and(|it| !it.pressed.is_empty()) {
                self.write().actor_mut(slot).pressed = Buttons::default();
            }
        }
    }

    #[inline(always)]
    fn read_pad(&mut self, slot: Slot) {
        let takes_input = self.reader().takes_input(slot);
        let actor = self.state.actor(slot);
        let held = actor.pad.buttons;
        let fresh = if takes_input { held.without(actor.held) } else { Buttons::default() };
        let let_go = actor.held.without(held);
        let reads_stick = actor.flags.has(Actor::READS_STICK);
        let reads_more = reads_stick || actor.flags.has(Actor::READS_HOLDS);
        if (actor.held, actor.pressed) != (held, fresh) {
            let actor = self.write().actor_mut(slot);
            (actor.held, actor.pressed) = (held, fresh);
        }
        if reads_stick {
            self.record_stick(slot, fresh);
        }
        if !takes_input {
            self.write().clear::<Press>(slot);
        } else if !fresh.is_empty() || reads_more || self.state.has::<Press>(slot) {
            self.request_abilities(slot, let_go);
        }
    }

    #[inline(never)]
    fn request_abilities(&mut self, slot: Slot, let_go: Buttons) {
        let &Actor { held, pressed: fresh, flags, .. } = self.state.actor(slot);
        let (reads_stick, reads_holds) =
            (flags.has(Actor::READS_STICK), flags.has(Actor::READS_HOLDS));
        if !fresh.is_empty() {
            self.scratch.pressers.push(slot);
        }
        let reserved = self.reader().reserved_buttons(slot);
        let chords = self.reader().chords(slot);
        let buffered = self.buffer(slot, fresh, chords);
        let released = if self.catalog.uses.negative_edges {
            self.buffer_releases(slot, let_go)
        } else {
            Buttons::default()
        };
        let withheld = match chords.window {
            0 => reserved,
            _ => reserved.union(self.reader().awaiting_chord(slot)),
        };
        let [held, fresh, pressed, released] =
            [held, fresh, buffered, released].map(|it| it.without(withheld));
        let mut input = ButtonState { held, fresh, pressed, released };
        // A tap during a freeze counts as a hold of one frame after it.
        let holds = if reads_holds && self.reader().has_just_thawed(slot) {
            held.union(pressed)
        } else {
            held
        };
        if reads_holds && !holds.is_empty() {
            self.request_bound(slot, input, Policy::WhileHeld, holds);
        }
        if !input.pressed.is_empty() {
            input.pressed =
                input.pressed.without(self.request_branch(slot, input).unwrap_or_default());
            self.request_bound(slot, input, Policy::OnPress, input.pressed);
        }
        if reads_stick {
            self.request_commands(slot, input);
        }
    }

    /// Uses up the presses and the motion that an ability has started from.
    #[inline]
    pub fn spend_input(&mut self, slot: Slot, ability: &Ability, request: &ActivationRequest) {
        if let Some(command) = &ability.command
            && request.flags.has(ActivationRequest::COMMAND)
        {
            self.spend_stick(slot, command, request.buttons);
        }
        self.write().remove(slot, |press: &Press| press.buttons.intersects(request.buttons));
        if self.state.has::<ActiveWait>(slot) {
            let actor = self.write().actor_mut(slot);
            actor.pressed = actor.pressed.without(request.buttons);
        }
    }

    /// Notes on the buffered presses that their actor has turned round.
    pub(super) fn turn_presses(&mut self, slot: Slot) {
        if self.state.has::<Press>(slot) {
            for press in self.write().rows_mut::<Press>(slot) {
                press.flags.set(Press::TURNED, !press.flags.has(Press::TURNED));
            }
        }
    }

    /// Ages the buffer on the actor's own clock, adds `fresh`, and gives all that is in it.
    fn buffer(&mut self, slot: Slot, fresh: Buttons, chords: Chords) -> Buttons {
        let (life, time) = (self.catalog.settings.input_buffer, self.state.local_time(slot));
        let (now, clock) = (self.state.now(), self.state.actor(slot).clock);
        // With no buffer, a press during a freeze still lasts until the first frame after it.
        let life = match life {
            0 if clock.is_frozen(now) || clock.is_frozen(now.saturating_sub(1)) => 1,
            0 if chords.window == 0 => {
                self.write().clear::<Press>(slot);
                return fresh;
            }
            life => life,
        };
        self.write().remove(slot, |it: &Press| {
            // A press that has waited for a chord still gets its whole time in the buffer.
            let wait = if it.buttons.intersects(chords.buttons) { chords.window } else { 0 };
            time.saturating_sub(it.time) > life.saturating_add(wait) || it.buttons.intersects(fresh)
        });
        if chords.window > 0 {
            self.write()
                .rows_mut::<Press>(slot)
                .iter_mut()
                .for_each(|it| it.age = it.age.saturating_add(1));
        }
        fresh.each().for_each(|buttons| {
            self.write().push(slot, Press { time, buttons, ..Press::zeroed() })
        });
        self.reader().buffered(slot)
    }

    fn request_bound(&mut self, slot: Slot, input: ButtonState, policy: Policy, active: Buttons) {
        let mut from = 0;
        let bound = |grant: &Grant| grant.input.is_in(active.0, false);
        while let grants = self.state.rows::<Grant>(slot)
            && let Some(offset) = grants[from..].iter().position(bound)
        {
            let grant = grants[from + offset];
            from += offset + 1;
            let ability = &self.catalog.abilities[grant.ability];
            if ability.policy != policy
                || ability.command.is_some()
                || !grant.is_usable()
                || grants.iter().any(|it| it.outranks(&grant))
            {
                continue;
            }
            let buttons = grant.input.get().map(Buttons::from).unwrap_or_default();
            let may_be_busy = policy == Policy::WhileHeld || self.state.has::<ActiveWait>(slot);
            if !(may_be_busy && self.reader().is_busy(slot, &grant)) {
                let request =
                    self.input_request(slot, &grant, buttons, input.fresh.intersects(buttons));
                self.request_activation(&request);
            }
        }
    }

    /// A press that the playing section has a branch for retriggers its ability there, and does
    /// nothing else. Gives the button that was taken.
    fn request_branch(&mut self, slot: Slot, input: ButtonState) -> Option<Buttons> {
        let playback = self.state.row::<Playback>(slot, 0)?;
        let mut branches = self.catalog.section(&playback).branches.iter();
        let &(button, section) = branches.find(|(button, _)| input.pressed.contains(*button))?;
        let execution = self.state.execution(slot, playback.execution)?;
        let grant = self.state.find(slot, |it: &Grant| it.serial == execution.grant)?;
        let mut request =
            self.input_request(slot, &grant, button.into(), input.fresh.contains(button));
        request.section = section + 1;
        self.request_activation(&request);
        Some(button.into())
    }

    fn request_commands(&mut self, slot: Slot, input: ButtonState) {
        let mut commands = std::mem::take(&mut self.scratch.commands);
        commands.clear();
        let reader = self.reader();
        // Most grants are ruled out by their own button, with no look at the catalog.
        let down = input.held.union(input.pressed).union(input.released);
        let possible = |it: &Grant| it.input.is_in(down.0, true) && it.is_usable();
        for (place, grant) in reader.state.rows(slot).iter().enumerate().filter(|it| possible(it.1))
        {
            let Some(command) = &self.catalog.abilities[grant.ability].command else { continue };
            if let Some(fresh) = reader.entered(slot, grant, command, input)
                && !reader.is_busy(slot, grant)
                && !reader.state.rows::<Grant>(slot).iter().any(|it| it.outranks(grant))
            {
                commands.push((
                    Reverse(command.priority),
                    place as u16,
                    command.buttons(grant),
                    fresh,
                ));
            }
        }
        commands.sort_unstable_by_key(|it| (it.0, it.1));
        for &(_, place, buttons, fresh) in &commands {
            let mut request = self.input_request(
                slot,
                &self.state.rows(slot)[usize::from(place)],
                buttons,
                fresh,
            );
            request.flags.set(ActivationRequest::COMMAND, true);
            self.request_activation(&request);
        }
        self.scratch.commands = commands;
    }

    #[inline]
    fn input_request(
        &self,
        slot: Slot,
        grant: &Grant,
        buttons: Buttons,
        fresh: bool,
    ) -> ActivationRequest {
        let mut request = ActivationRequest::from_input(self.state.id(slot), grant);
        request.buttons = buttons;
        request.flags.set(ActivationRequest::RETRY, !fresh);
        request
    }
}
