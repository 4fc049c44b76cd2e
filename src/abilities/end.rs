//! Ending an execution: exactly once, releasing all that it held and nothing else.

use crate::catalog::Tables;
use crate::engine::Engine;
use crate::ids::{ExecutionHandle, Serial, Slot};
use crate::math::Num;
use crate::outputs::{CueKind, EndReason, Limit, Output, Warning};
use crate::state::{
    ActiveEffect, ActiveWait, ChangeRequest, EndRequest, Execution, Grant, Running, SetGrant,
};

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
                let wanted =
                    |it: &Execution| running.includes(it) && (cancel == 0 || it.is_cancellable());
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
        let has_last_words =
            !(ability.on_end.is_empty() && ability.on_cancel.is_empty() && ability.cues.is_empty());
        let context = has_last_words.then(|| self.reader().execution_context(slot, &execution));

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
        if execution.flags.has(Execution::HAS_TIES) {
            self.release_ties(handle);
        }
        self.drop_if_retired(slot, execution.grant);
        self.settle(handle.actor);

        let Some(context) = context else { return };
        for &cue in &ability.cues {
            self.raise_cue(cue, CueKind::Removed, handle.actor, &context, Num::ZERO);
        }
        if reason.is_cancel() {
            self.run_actions(slot, &ability.on_cancel, &context);
        }
        self.run_actions(slot, &ability.on_end, &context);
    }

    fn drop_if_retired(&mut self, slot: Slot, grant: Serial) {
        let retired = |it: &Grant| it.serial == grant && !it.is_usable();
        if self.state.find(slot, retired).is_some()
            && self.state.find(slot, |it: &Execution| it.grant == grant).is_none()
        {
            self.state.remove(slot, retired);
        }
    }

    /// Notes that something is being tied to an execution, so that its end looks for it.
    pub fn tie_to(&mut self, handle: ExecutionHandle) -> ExecutionHandle {
        let slot = self.state.slot(handle.actor);
        if let Some(execution) = slot
            .and_then(|slot| self.state.find_mut(slot, |it: &Execution| it.serial == handle.serial))
        {
            execution.flags.set(Execution::HAS_TIES, true);
        }
        handle
    }

    fn release_ties(&mut self, tie: ExecutionHandle) {
        for slot in self.state.slots() {
            self.remove_effects(slot, |it| {
                it.flags.has(ActiveEffect::TIED_TO_SOURCE)
                    && (it.source, it.tie) == (tie.actor, tie.serial)
            });
            while let Some(grant) = self.state.find(slot, |it: &SetGrant| it.tie == tie) {
                self.revoke(slot, &grant);
            }
            if self.state.actor(slot).tie == tie {
                self.request_change(ChangeRequest::new(
                    ChangeRequest::DESPAWN,
                    self.state.id(slot),
                ));
            }
        }
    }
}
