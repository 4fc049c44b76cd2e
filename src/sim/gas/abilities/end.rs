//! Ending an execution: exactly once, releasing all that it held and nothing else.

use std::collections::VecDeque;

use crate::base::ids::{ActorId, ExecutionHandle, Serial, Slot};
use crate::base::math::Num;
use crate::data::catalog::Tables;
use crate::sim::gas::{Engine, MAX_CHAIN};
use crate::sim::outputs::{CueKind, EndReason, Limit, Output, Warning};
use crate::state::{
    ActiveEffect, ActiveWait, Binding, Context, EndRequest, Execution, Flags, Roster, Running,
    SetGrant,
};

/// The part of an end that reaches beyond the execution itself, and so can end others.
#[derive(Clone, Copy)]
struct Aftermath {
    context: Context,
    cancelled: bool,
    /// The execution's, which say where its ties are.
    flags: Flags,
}

/// The ends that are under way; none are between phases.
pub(crate) struct Endings {
    depth: usize,
    put_off: VecDeque<Aftermath>,
}

impl Endings {
    /// Nothing starts during an end, so at worst everything that is running is put off.
    pub fn new(catalog: &Tables) -> Self {
        let [actors, executions] =
            [catalog.limits.actors, catalog.limits.executions].map(|it| usize::from(it) + 1);
        Self { depth: 0, put_off: VecDeque::with_capacity(actors * executions) }
    }
}

impl Engine<'_> {
    pub fn request_end(&mut self, running: Running, cancel: bool) {
        let fitted = self.state.ends.push(EndRequest { running, cancel: cancel.into() });
        self.expect_room(fitted, running.handle.actor, Limit::Requests);
    }

    pub fn serve_ends(&mut self) {
        self.serve(
            |state| &mut state.ends,
            |engine, &EndRequest { running, cancel }| {
                let Some(slot) = engine.slot_or_warn(running.handle.actor) else { return };
                let abilities = &engine.catalog.abilities;
                let wanted = |it: &Execution| {
                    running.includes(it)
                        && (cancel == 0 || it.is_cancellable())
                        && !abilities[it.ability].unstoppable
                };
                let reason = if cancel == 0 { EndReason::Completed } else { EndReason::Cancelled };
                if !engine.end_where(slot, reason, wanted) {
                    engine.warn(running.handle.actor, Warning::InvalidRequest);
                }
            },
        );
    }

    /// Cancels, at once, the executions that are `wanted` and can be cancelled.
    pub fn cancel_where(
        &mut self,
        slot: Slot,
        reason: EndReason,
        wanted: impl Fn(&Tables, &Execution) -> bool,
    ) {
        let catalog = self.catalog;
        self.end_where(slot, reason, |it| it.is_cancellable() && wanted(catalog, it));
    }

    /// Abilities start only from their queue, so this cannot go on for ever. False if none ended.
    pub fn end_where(
        &mut self,
        slot: Slot,
        reason: EndReason,
        wanted: impl Fn(&Execution) -> bool,
    ) -> bool {
        let mut any = false;
        while let Some(execution) = self.state.find(slot, &wanted) {
            self.end(slot, execution.serial, reason);
            any = true;
        }
        any
    }

    pub fn end(&mut self, slot: Slot, serial: Serial, reason: EndReason) {
        let Some(execution) = self.state.execution(slot, serial) else { return };
        let ability = &self.catalog.abilities[execution.ability];
        let handle = ExecutionHandle { actor: self.state.id(slot), serial };
        let (cancelled, flags) = (reason.is_cancel(), execution.flags);
        let has_ties = flags.has(Execution::HAS_TIES);
        let has_last_words =
            !(ability.on_end.is_empty() && ability.on_cancel.is_empty() && ability.cues.is_empty());
        let context =
            (has_ties || has_last_words).then(|| self.reader().execution_context(slot, &execution));

        // The row goes first, so that nothing which follows can end it a second time.
        self.state.remove(slot, |it: &Execution| it.serial == serial);
        self.state.remove(slot, |wait: &ActiveWait| wait.execution == serial);
        self.state.drop_values(slot, serial);
        self.emit(Output::Ended { execution: handle, ability: execution.ability, reason });
        if ability.timeline.is_some() {
            let keeps_combo = matches!(reason, EndReason::Retriggered | EndReason::Cancelled);
            self.stop_timeline(slot, &execution, keeps_combo);
        }
        self.remove_tags(slot, &ability.owned_tags);
        self.drop_if_retired(slot, execution.grant);
        match context {
            Some(context) => self.follow_up(&Aftermath { context, cancelled, flags }),
            None => self.settle(handle.actor),
        }
    }

    /// One end can cause another, right across the match. Past a depth that any stack can take,
    /// the rest of the chain is put off until the first end has had its say.
    fn follow_up(&mut self, aftermath: &Aftermath) {
        if self.scratch.endings.depth == MAX_CHAIN {
            self.scratch.endings.put_off.push_back(*aftermath);
            return self.settle(aftermath.context.source);
        }
        self.scratch.endings.depth += 1;
        self.wind_up(aftermath);
        while self.scratch.endings.depth == 1
            && let Some(next) = self.scratch.endings.put_off.pop_front()
        {
            self.wind_up(&next);
        }
        self.scratch.endings.depth -= 1;
    }

    fn wind_up(&mut self, &Aftermath { ref context, cancelled, flags }: &Aftermath) {
        let tie = context.execution_handle();
        if flags.has(Execution::TIES_OTHERS) {
            let holders = [Roster::of::<ActiveEffect>(), Roster::of::<SetGrant>()];
            self.for_each_on(holders, |engine, slot| engine.release_ties(slot, tie));
        } else if flags.has(Execution::HAS_TIES)
            && let Some(owner) = self.state.slot(tie.actor)
        {
            self.release_ties(owner, tie);
        }
        self.settle(context.source);
        let Some((slot, ability)) = self.state.slot(context.source).zip(context.ability.get())
        else {
            return;
        };
        let ability = &self.catalog.abilities[ability];
        for &cue in &ability.cues {
            self.raise_cue(cue, CueKind::Removed, context.source, context, Num::ZERO);
        }
        if cancelled {
            self.run_actions(slot, &ability.on_cancel, context);
        }
        self.run_actions(slot, &ability.on_end, context);
    }

    fn drop_if_retired(&mut self, slot: Slot, grant: Serial) {
        let retired = |it: &Binding| it.serial == grant && !it.is_usable();
        if self.state.find(slot, retired).is_some()
            && self.state.find(slot, |it: &Execution| it.grant == grant).is_none()
        {
            self.state.remove_grant(slot, grant);
        }
    }

    /// Notes that something is being tied to an execution, so that its end looks for it: on the
    /// owner alone, if that is the only `holder` there has been.
    pub fn tie_to(&mut self, handle: ExecutionHandle, holder: Option<ActorId>) -> ExecutionHandle {
        let slot = self.state.slot(handle.actor);
        if let Some(execution) = slot
            .and_then(|slot| self.state.find_mut(slot, |it: &Execution| it.serial == handle.serial))
        {
            execution.flags.set(Execution::HAS_TIES, true);
            if holder != Some(handle.actor) {
                execution.flags.set(Execution::TIES_OTHERS, true);
            }
        }
        handle
    }

    fn release_ties(&mut self, slot: Slot, tie: ExecutionHandle) {
        self.remove_effects(slot, |it| {
            it.flags.has(ActiveEffect::TIED_TO_SOURCE)
                && (it.source, it.tie) == (tie.actor, tie.serial)
        });
        while let Some(grant) = self.state.find(slot, |it: &SetGrant| it.tie == tie) {
            self.revoke(slot, &grant);
        }
    }

    /// Despawns the actors that were tied to an execution which has ended. They are looked for,
    /// not queued, so that a full queue cannot leave one behind.
    pub(super) fn dismiss_helpers(&mut self) {
        self.for_each_on([Roster::HELPERS], |engine, slot| {
            if !engine.state.is_running(engine.state.actor(slot).tie) {
                engine.despawn(slot);
            }
        });
    }
}
