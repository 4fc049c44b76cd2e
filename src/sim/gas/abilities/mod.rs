//! Abilities: grant, check, activate, commit, run, end.

mod activate;
mod check;
mod commit;
mod cooldown;
mod cost;
mod end;
mod events;
mod grants;
mod levels;
mod own_requests;
mod rehearse;
mod room;
mod targets;
mod waits;

use crate::base::ids::{ActorId, Serial, Slot, ValueKey};
use crate::data::catalog::AbilityVerb;
use crate::data::rules::Group;
use crate::sim::gas::{Gas, Reader};
use crate::sim::outputs::{EndReason, Warning};
use crate::sim::phase::Phase;
use crate::state::{ActiveWait, Context, Execution, NEVER, Playback, Roster};

impl Reader<'_> {
    pub fn execution_context(self, slot: Slot, execution: &Execution) -> Context {
        let mut context = Context::between(self.state.id(slot), execution.target);
        context.instigator = execution.instigator;
        context.execution = execution.serial;
        context.ability = Some(execution.ability).into();
        context.level = execution.level;
        self.state.load_values(slot, execution.serial, &mut context.values);
        context
    }
}

impl Gas<'_> {
    /// Advances timelines, ends the abilities whose time is up, and despawns the actors tied to
    /// them.
    pub fn advance_abilities(&mut self) {
        self.for_each_awake([Roster::AbilityDue, Roster::of::<Playback>()], Self::advance_actor);
        self.despawn_orphans();
    }

    #[inline(never)]
    fn advance_actor(&mut self, slot: Slot) {
        if self.state.actor(slot).has_ability_due(self.state.now()) {
            self.end_finished(slot);
        }
        if self.state.has::<Playback>(slot) {
            self.advance_timeline(slot);
        }
    }

    /// Gives running abilities their input, then has channels pay and timelines act.
    pub fn run_abilities(&mut self) {
        let rosters = [Roster::AbilityDue, Roster::of::<Playback>(), Roster::of::<ActiveWait>()];
        self.for_each_awake(rosters, Self::run_actor);
        self.forget_fresh_presses();
    }

    #[inline(never)]
    fn run_actor(&mut self, slot: Slot) {
        self.deliver_input(slot);
        if self.state.actor(slot).has_ability_due(self.state.now()) {
            // Abilities with no duration end here, now that they have had their chance to commit.
            self.end_finished(slot);
            self.pay_channels(slot);
        }
        if self.state.has::<Playback>(slot) {
            self.play_timeline(slot);
        }
    }

    fn end_finished(&mut self, slot: Slot) {
        let now = self.state.local_time(slot);
        self.end_where(slot, EndReason::Completed, |it| it.ends <= now);
        let due = self.state.rows(slot).iter().map(Execution::due).min();
        self.write().actor_mut(slot).abilities_due = due.unwrap_or(NEVER);
    }

    /// Brings the actor's next wake-up forward to this execution's deadline.
    fn schedule_execution(&mut self, slot: Slot, execution: &Execution) {
        if execution.due() < self.state.actor(slot).abilities_due {
            self.write().actor_mut(slot).abilities_due = execution.due();
        }
    }

    /// Carries out an action that an execution aims at itself, such as `commit`, `end` or `jump`.
    pub fn run_own_action(&mut self, slot: Slot, verb: AbilityVerb, context: &Context) {
        let serial = context.execution;
        let Some(mut execution) = self.state.execution(slot, serial) else { return };
        match verb {
            AbilityVerb::Commit => self.commit(slot, serial),
            AbilityVerb::End
            | AbilityVerb::Abort
            | AbilityVerb::Cancellable(true)
            | AbilityVerb::Group(Group::Replaceable)
                if self.catalog.abilities[execution.ability].unstoppable =>
            {
                self.warn(context.source, Warning::InvalidRequest);
            }
            AbilityVerb::End => self.end(slot, serial, EndReason::Completed),
            AbilityVerb::Abort => self.end(slot, serial, EndReason::Cancelled),
            AbilityVerb::Jump(section) => self.jump(slot, &execution, section),
            AbilityVerb::Wait(name) => self.start_waits(slot, &execution, Some(name)),
            AbilityVerb::Remember => self.write().keep_values(slot, serial, context.values.iter()),
            AbilityVerb::Mark => {
                let feet = self.host.position(self.reader(), context.source);
                let parts = feet
                    .into_iter()
                    .flat_map(|it| ValueKey::POINT.into_iter().zip([it.x, it.y, it.z]));
                self.remember(slot, serial, parts);
            }
            AbilityVerb::Group(group) => self.change_group(slot, execution, group),
            AbilityVerb::Cancellable(false) if execution.group() == Group::Replaceable => {
                self.warn(context.source, Warning::InvalidRequest);
            }
            AbilityVerb::Cancellable(cancellable) => {
                execution.flags.set(Execution::CANCELLABLE, cancellable);
                self.store_execution(slot, &execution);
            }
        }
    }

    /// Moves an execution to another activation group, under the same rules as starting in it.
    fn change_group(&mut self, slot: Slot, mut execution: Execution, group: Group) {
        let in_group = |it: &Execution, group| it.serial != execution.serial && it.group() == group;
        let exclusive = group != Group::Independent;
        if (exclusive && self.state.find(slot, |it| in_group(it, Group::Blocking)).is_some())
            || (group == Group::Replaceable && !execution.is_cancellable())
        {
            return self.warn(self.state.id(slot), Warning::InvalidRequest);
        }
        let serial = execution.serial;
        execution.set_group(group);
        self.store_execution(slot, &execution);
        if exclusive {
            self.cancel_where(slot, EndReason::Replaced, |_, it| {
                it.serial != serial && it.group() == Group::Replaceable
            });
        }
    }

    /// Aims a running execution at another actor, without the checks that new target data gets.
    pub fn retarget(&mut self, slot: Slot, serial: Serial, target: ActorId) {
        if let Some(execution) = self.write().find_mut(slot, |it: &Execution| it.serial == serial) {
            execution.target = target;
        }
    }

    fn store_execution(&mut self, slot: Slot, execution: &Execution) {
        if let Some(stored) =
            self.write().find_mut(slot, |it: &Execution| it.serial == execution.serial)
        {
            *stored = *execution;
            self.schedule_execution(slot, execution);
        }
    }
}
