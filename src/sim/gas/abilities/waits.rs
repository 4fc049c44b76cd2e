//! An ability's waits, which are like Unreal's ability tasks. Those that are due are all marked
//! first and then fired, so a wait that an action starts cannot fire in the same pass.

use bytemuck::Zeroable;

use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::pad::Buttons;
use crate::data::catalog::{Tables, Wait, WaitCondition};
use crate::data::rules::Signal;
use crate::sim::gas::{Call, Gas};
use crate::sim::outputs::{Limit, Output};
use crate::sim::phase::Phase;
use crate::state::{
    ActiveWait, Context, Execution, Flags, Grant, NEVER, Press, Roster, SignalRequest, State,
    Values,
};

impl ActiveWait {
    /// The execution that this wait belongs to, and the wait as the rules define it.
    #[inline]
    pub(crate) fn origin<'a>(
        &self,
        state: &State,
        catalog: &'a Tables,
        slot: Slot,
    ) -> Option<(Execution, &'a Wait)> {
        let execution = state.execution(slot, self.execution)?;
        Some((execution, catalog.abilities[execution.ability].waits.get(usize::from(self.index))?))
    }
}

impl<'a> Gas<'a> {
    /// Starts the waits with this name, or those with none. One that is running starts again.
    pub fn start_waits(&mut self, slot: Slot, execution: &Execution, name: Option<u16>) {
        let waits = self.catalog.abilities[execution.ability].waits.iter().enumerate();
        for (index, wait) in waits.filter(|(_, wait)| wait.name == name) {
            self.start_wait(slot, execution, index as u16, wait);
        }
    }

    pub fn start_wait(&mut self, slot: Slot, execution: &Execution, index: u16, wait: &Wait) {
        let row = self.arm(slot, execution, index, wait);
        self.write()
            .remove(slot, |it: &ActiveWait| (it.execution, it.index) == (row.execution, row.index));
        self.write().push(slot, row);
    }

    fn arm(&mut self, slot: Slot, execution: &Execution, index: u16, wait: &Wait) -> ActiveWait {
        let since = self.state.local_time(slot);
        let deadline = match &wait.until {
            WaitCondition::Delay(delay) => {
                let context = self.reader().execution_context(slot, execution);
                since.saturating_add(self.evaluate_frames(delay, &Call::of(&context)))
            }
            _ => NEVER,
        };
        ActiveWait { execution: execution.serial, since, deadline, index, flags: Flags::default() }
    }

    /// Fires the waits for which `is_due` says `Some(true)`. `Some(false)` says that a lasting
    /// condition has failed, which lets a repeating wait fire for it again.
    #[inline(never)]
    fn wake(
        &mut self,
        slot: Slot,
        mut is_due: impl FnMut(&mut Self, &Execution, &ActiveWait, &Wait) -> Option<bool>,
    ) {
        for index in 0..self.state.count::<ActiveWait>(slot) {
            let Some(row) = self.state.row::<ActiveWait>(slot, index) else { continue };
            let Some((execution, wait)) = row.origin(&self.state, self.catalog, slot) else {
                continue;
            };
            if let Some(due) = is_due(self, &execution, &row, wait) {
                let spent = due && row.flags.has(ActiveWait::SPENT);
                let flags = Flags::default()
                    .with(ActiveWait::SPENT, spent)
                    .with(ActiveWait::DUE, due && !spent);
                if flags != row.flags {
                    self.write().rows_mut::<ActiveWait>(slot)[index].flags = flags;
                }
            }
        }
        while let Some(row) = self.state.find(slot, |it: &ActiveWait| it.flags.has(ActiveWait::DUE))
        {
            self.fire(slot, &row);
        }
    }

    fn fire(&mut self, slot: Slot, row: &ActiveWait) {
        let same = |it: &ActiveWait| (it.execution, it.index) == (row.execution, row.index);
        let Some((execution, wait)) = row.origin(&self.state, self.catalog, slot) else {
            return self.write().remove(slot, same);
        };
        if matches!(wait.until, WaitCondition::Signal(Signal::Press | Signal::Release)) {
            let held = Num::from_count(self.state.local_time(slot).saturating_sub(row.since));
            self.remember(slot, execution.serial, [(ValueKey::HELD, held)]);
        }
        if wait.repeat {
            let lasts = matches!(
                wait.until,
                WaitCondition::Tags(_)
                    | WaitCondition::Attribute { .. }
                    | WaitCondition::Signal(Signal::Release)
            );
            let mut next = self.arm(slot, &execution, row.index, wait);
            next.flags.set(ActiveWait::SPENT, lasts);
            self.write().find_mut(slot, same).into_iter().for_each(|it| *it = next);
        } else {
            self.write().remove(slot, same);
        }
        self.run_ability_actions(slot, execution.serial, &wait.actions);
    }

    pub fn remember(
        &mut self,
        slot: Slot,
        serial: Serial,
        more: impl IntoIterator<Item = (ValueKey, Num)>,
    ) {
        let mut values = Values::zeroed();
        self.state.load_values(slot, serial, &mut values);
        let fitted = more.into_iter().all(|(key, value)| values.set(key, value));
        self.expect_room(fitted, self.state.id(slot), Limit::Values);
        self.write().keep_values(slot, serial, values.iter());
    }

    /// Fires the waits for delays, tags and attributes.
    #[inline]
    pub fn check_waits(&mut self) {
        self.for_each_awake([Roster::of::<ActiveWait>()], |gas, slot| {
            gas.wake(slot, |gas, execution, row, wait| gas.condition(slot, execution, row, wait));
        });
    }

    fn condition(
        &self,
        slot: Slot,
        execution: &Execution,
        row: &ActiveWait,
        wait: &Wait,
    ) -> Option<bool> {
        match &wait.until {
            WaitCondition::Delay(_) => Some(row.deadline <= self.state.local_time(slot)),
            WaitCondition::Tags(query) => Some(query.matches(self.state.tags(slot))),
            WaitCondition::Attribute { attribute, at_least, at_most } => {
                let reader = self.reader();
                let context = reader.execution_context(slot, execution);
                let [low, high] =
                    [at_least, at_most].map(|it| reader.evaluate(it, &Call::of(&context)));
                Some((low..=high).contains(&self.state.attribute(slot, *attribute)?.current))
            }
            WaitCondition::Event(_) | WaitCondition::Signal(_) => None,
        }
    }

    pub(super) fn wake_on_event(&mut self, slot: Slot, tag: TagId, payload: &Context) {
        self.wake(slot, |gas, execution, _, wait| {
            matches!(wait.until, WaitCondition::Event(range) if range.contains(tag)).then(|| {
                gas.take_payload(slot, execution, payload);
                true
            })
        });
    }

    /// Gives an event's payload to an execution. The payload retargets the ability only if the new
    /// target is valid and is not the owner, so that damage to the caster does not turn a spell
    /// round.
    fn take_payload(&mut self, slot: Slot, execution: &Execution, payload: &Context) {
        let (reader, ability) = (self.reader(), &self.catalog.abilities[execution.ability]);
        let mut offered = reader.execution_context(slot, execution);
        offered.target = payload.target.some().unwrap_or(execution.target);
        let valid = payload.target != offered.source
            && payload.values.point().is_none_or(|point| offered.values.set_point(point))
            && reader.recheck_target(ability, &offered).is_ok();
        let target = if valid { offered.target } else { execution.target };
        self.store_execution(
            slot,
            &Execution { instigator: payload.instigator, target, ..*execution },
        );
        let takes_point = valid || ability.targeting.is_none();
        let values =
            payload.values.iter().filter(|(key, _)| takes_point || !ValueKey::POINT.contains(key));
        self.remember(slot, execution.serial, values);
    }

    /// Fires the waits for `signal`: one execution's, or with `None` all of them.
    pub fn wake_on_signal(&mut self, slot: Slot, only: Option<Serial>, signal: Signal) {
        self.wake(slot, |_, execution, _, wait| {
            let mine = only.is_none_or(|serial| serial == execution.serial);
            (mine && matches!(wait.until, WaitCondition::Signal(it) if it == signal))
                .then_some(true)
        });
    }

    /// Wakes the waits for presses and releases. An ability does not see the press that started it.
    /// A buffered press counts, and is consumed.
    #[inline]
    pub(super) fn deliver_input(&mut self, slot: Slot) {
        let (actor, now) = (self.state.actor(slot), self.state.now());
        if !self.state.has::<ActiveWait>(slot) || !self.reader().takes_input(slot) {
            return;
        }
        let is_frozen = actor.clock.is_frozen(now);
        let (held, settings) = (actor.held, &self.catalog.settings);
        let pressed = actor.pressed.union(self.reader().buffered(slot));
        self.wake(slot, |gas, execution, row, wait| {
            let WaitCondition::Signal(signal) = wait.until else { return None };
            let own_button =
                || gas.state.find(slot, |it: &Grant| it.serial == execution.grant)?.input.get();
            let buttons: Buttons = match signal {
                Signal::Press | Signal::Release => wait.button.or_else(own_button)?.into(),
                Signal::Confirm => settings.confirm,
                Signal::Cancel => settings.cancel,
                Signal::Target | Signal::TimelineEnd => return None,
            };
            if is_frozen {
                // A press waits in the buffer, and a release is noted here.
                if signal == Signal::Release
                    && !held.intersects(buttons)
                    && !row.flags.has(ActiveWait::SPENT)
                {
                    gas.write()
                        .find_mut(slot, |it: &ActiveWait| it == row)?
                        .flags
                        .set(ActiveWait::RELEASED, true);
                }
                return None;
            }
            if signal != Signal::Release {
                let due = execution.started != now && pressed.intersects(buttons);
                return due.then(|| {
                    gas.write().remove(slot, |press: &Press| press.buttons.intersects(buttons));
                    true
                });
            }
            // A repeating wait for a release times each hold from its own press.
            if row.flags.has(ActiveWait::SPENT) {
                let since = gas.state.local_time(slot);
                gas.write().find_mut(slot, |it: &ActiveWait| it == row)?.since = since;
            }
            Some(!held.intersects(buttons) || row.flags.has(ActiveWait::RELEASED))
        });
    }

    pub fn request_signal(&mut self, request: SignalRequest) {
        let fitted = self.write().signals().push(request);
        self.expect_room(fitted, request.actor, Limit::Requests);
    }

    #[inline]
    pub fn serve_signals(&mut self) {
        self.serve(
            |gas| gas.write().signals(),
            |gas, request| {
                let Some(slot) = gas.slot_or_warn(request.actor) else { return };
                match request.op {
                    SignalRequest::CONFIRM => gas.wake_on_signal(slot, None, Signal::Confirm),
                    SignalRequest::CANCEL => gas.wake_on_signal(slot, None, Signal::Cancel),
                    _ => gas.offer_target(slot, request),
                }
            },
        );
    }

    /// Gives target data to the executions that wait for a target or have yet to commit.
    /// One that finds it invalid keeps the target that it had, and says why.
    fn offer_target(&mut self, slot: Slot, data: &SignalRequest) {
        let mut last = Serial::NONE;
        while let Some(execution) = self.state.find(slot, |it: &Execution| it.serial > last) {
            last = execution.serial;
            let ability = &self.catalog.abilities[execution.ability];
            let waits_for_one = |row: &ActiveWait| {
                let wait = ability.waits.get(usize::from(row.index));
                row.execution == last
                    && wait
                        .is_some_and(|it| matches!(it.until, WaitCondition::Signal(Signal::Target)))
            };
            let open = !execution.flags.has(Execution::COMMITTED)
                || self.state.find(slot, waits_for_one).is_some();
            if !open {
                continue;
            }
            let old = self.reader().execution_context(slot, &execution);
            let target = self.reader().under_taunt(slot, ability, data.target);
            let mut context = Context { target, values: Values::zeroed(), ..old };
            let mut kept = old.values.iter().filter(|(key, _)| !ValueKey::POINT.contains(key));
            let fitted = kept.all(|(key, value)| context.values.set(key, value))
                && (data.op != SignalRequest::TARGET_POINT || context.values.set_point(data.point));
            self.expect_room(fitted, context.source, Limit::Values);
            match self.reader().recheck_target(ability, &context) {
                Ok(()) => {
                    self.store_execution(slot, &Execution { target, ..execution });
                    self.write().keep_values(slot, last, context.values.iter());
                    self.wake_on_signal(slot, Some(last), Signal::Target);
                }
                Err(refusal) => {
                    self.emit(Output::TargetRefused {
                        actor: context.source,
                        ability: execution.ability,
                        refusal,
                    });
                    self.show_failure(context.source, execution.ability, &refusal);
                }
            }
        }
    }
}
