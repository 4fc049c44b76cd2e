//! Ends executions. Each ends exactly once, and releases only what it held.

use crate::base::ids::{ActorId, ExecutionHandle, Serial, Slot};
use crate::base::math::Num;
use crate::data::catalog::Tables;
use crate::sim::gas::{Gas, MAX_CHAIN};
use crate::sim::outputs::{CueKind, EndReason, Limit, Output, Warning};
use crate::sim::phase::Phase;
use crate::sim::scratch::Cleanup;
use crate::state::{
    ActiveEffect, ActiveWait, EndRequest, Execution, Grant, Roster, Running, SetGrant,
};

impl Gas<'_> {
    pub fn request_end(&mut self, running: Running, cancel: bool) {
        let fitted = self.write().ends().push(EndRequest { running, cancel: cancel.into() });
        self.expect_room(fitted, running.handle.actor, Limit::Requests);
    }

    #[inline]
    pub fn serve_ends(&mut self) {
        self.serve(
            |gas| gas.write().ends(),
            |gas, &EndRequest { running, cancel }| {
                let Some(slot) = gas.slot_or_warn(running.handle.actor) else { return };
                let abilities = &gas.catalog.abilities;
                let wanted = |it: &Execution| {
                    running.includes(it)
                        && (cancel == 0 || it.is_cancellable())
                        && !abilities[it.ability].unstoppable
                };
                let reason = if cancel == 0 { EndReason::Completed } else { EndReason::Cancelled };
                if !gas.end_where(slot, reason, wanted) {
                    gas.warn(running.handle.actor, Warning::InvalidRequest);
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

    /// Ends each `wanted` execution as one change, and returns false if there was none. Abilities
    /// start only in their own phase, so this loop always ends.
    pub fn end_where(
        &mut self,
        slot: Slot,
        reason: EndReason,
        wanted: impl Fn(&Execution) -> bool,
    ) -> bool {
        let are_several = self.state.rows(slot).iter().filter(|it| wanted(it)).nth(1).is_some();
        let end_all = |gas: &mut Self| {
            let mut any = false;
            while let Some(execution) = gas.state.find(slot, &wanted) {
                gas.end(slot, execution.serial, reason);
                any = true;
            }
            any
        };
        if are_several { self.as_one_change(end_all) } else { end_all(self) }
    }

    pub fn end(&mut self, slot: Slot, serial: Serial, reason: EndReason) {
        let Some(mut execution) = self.state.execution(slot, serial) else { return };
        let ability = &self.catalog.abilities[execution.ability];
        if !ability.on_pulse.is_empty()
            && reason == EndReason::Completed
            && execution.next_payment <= self.state.local_time(slot)
        {
            let Some(pulsed) = self.pulse(slot, &execution) else { return };
            execution = pulsed;
        }
        let handle = ExecutionHandle { actor: self.state.id(slot), serial };
        let (cancelled, flags) = (reason.is_cancel(), execution.flags);
        let has_ties = flags.has(Execution::HAS_TIES);
        let has_end_actions =
            !(ability.on_end.is_empty() && ability.on_cancel.is_empty() && ability.cues.is_empty());
        let context = (has_ties || has_end_actions)
            .then(|| self.reader().execution_context(slot, &execution));

        // The row goes first, so that nothing which follows can end it a second time.
        self.write().remove(slot, |it: &Execution| it.serial == serial);
        self.write().remove(slot, |wait: &ActiveWait| wait.execution == serial);
        self.write().drop_values(slot, serial);
        self.emit(Output::Ended { execution: handle, ability: execution.ability, reason });
        if ability.timeline.is_some() {
            let keeps_combo = matches!(reason, EndReason::Retriggered | EndReason::Cancelled);
            self.stop_timeline(slot, &execution, keeps_combo);
        }
        self.remove_tags(slot, &ability.owned_tags);
        self.drop_if_retired(slot, execution.grant);
        match context {
            Some(context) => self.clean_up_or_defer(&Cleanup { context, cancelled, flags }),
            None => self.recompute(handle.actor),
        }
    }

    /// Runs an ended execution's cleanup. One end can cause another, right across the match, so
    /// past `MAX_CHAIN` levels the rest is deferred to the outermost end, which keeps the stack
    /// shallow.
    fn clean_up_or_defer(&mut self, cleanup: &Cleanup) {
        if self.scratch.end_depth == MAX_CHAIN {
            self.scratch.deferred_cleanups.push_back(*cleanup);
            return self.recompute(cleanup.context.source);
        }
        self.scratch.end_depth += 1;
        self.clean_up(cleanup);
        while self.scratch.end_depth == 1
            && let Some(next) = self.scratch.deferred_cleanups.pop_front()
        {
            self.clean_up(&next);
        }
        self.scratch.end_depth -= 1;
    }

    fn clean_up(&mut self, &Cleanup { ref context, cancelled, flags }: &Cleanup) {
        let tie = context.execution_handle();
        if flags.has(Execution::TIES_OTHERS) {
            let holders = [Roster::of::<ActiveEffect>(), Roster::of::<SetGrant>()];
            self.for_each_on(holders, |gas, slot| gas.release_ties(slot, tie));
        } else if flags.has(Execution::HAS_TIES)
            && let Some(owner) = self.state.slot(tie.actor)
        {
            self.release_ties(owner, tie);
        }
        self.recompute(context.source);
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
        let retired = |it: &Grant| it.serial == grant && !it.is_usable();
        if self.state.find(slot, retired).is_some()
            && self.state.find(slot, |it: &Execution| it.grant == grant).is_none()
        {
            self.write().remove(slot, |it: &Grant| it.serial == grant);
        }
    }

    /// Records that something is tied to an execution, so that its end looks for ties. The end
    /// searches only the owner, unless some `holder` was another actor.
    pub fn tie_to(&mut self, handle: ExecutionHandle, holder: Option<ActorId>) -> ExecutionHandle {
        let slot = self.state.slot(handle.actor);
        if let Some(execution) = slot.and_then(|slot| {
            self.write().find_mut(slot, |it: &Execution| it.serial == handle.serial)
        }) {
            execution.flags.set(Execution::HAS_TIES, true);
            if holder != Some(handle.actor) {
                execution.flags.set(Execution::TIES_OTHERS, true);
            }
        }
        handle
    }

    fn release_ties(&mut self, slot: Slot, tie: ExecutionHandle) {
        self.as_one_change(|gas| {
            gas.remove_effects(slot, |it| it.is_tied_to(tie));
            while let Some(grant) = gas.state.find(slot, |it: &SetGrant| it.tie == tie) {
                gas.revoke(slot, &grant);
            }
        });
    }

    /// Despawns the actors that were tied to an execution which has ended. They are looked for,
    /// not queued, so that a full queue cannot leave one behind.
    #[inline]
    pub fn despawn_orphans(&mut self) {
        self.for_each_on([Roster::Tied], |gas, slot| {
            if !gas.state.is_running(gas.state.actor(slot).tie) {
                gas.despawn(slot);
            }
        });
    }
}
