//! Starts abilities from queued activation requests.

use bytemuck::Zeroable;

use super::check::{Approved, approve};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::refusal::{Cause, Limit, Reason, Refusal};
use crate::data::catalog::{DurationPolicy, Failure, FailureCause, Tables};
use crate::sim::gas::{Call, Gas};
use crate::sim::outputs::{CueKind, EndReason, Output};
use crate::sim::phase::Phase;
use crate::state::{ActivationRequest, Context, Execution, Grant, NEVER};

impl Tables {
    /// The failure entry to show for a refusal. A match by failure tag beats one by reason, and the
    /// ability's own entries beat the game's.
    pub fn failure(&self, ability: AbilityId, refusal: &Refusal) -> Option<&Failure> {
        let own = self.abilities.get(ability).map_or(&[][..], |it| &it.failures);
        let find = |cause| own.iter().chain(&self.failures).find(|it| it.cause == cause);
        let by_tag = refusal.failure_tag.and_then(|tag| find(FailureCause::Tag(tag)));
        by_tag.or_else(|| find(FailureCause::Reason(refusal.reason)))
    }
}

impl Gas<'_> {
    pub fn request_activation(&mut self, request: &ActivationRequest) {
        let fitted = if request.flags.has(ActivationRequest::FROM_TRIGGER) {
            // A death may use the queue's reserved room.
            let room = self.catalog.limits.request_capacity();
            self.write().triggers().push_within(room, *request)
                || (self.catalog.is_death(request.ability)
                    && !self.reader().has_death_trigger(request.context.source)
                    && self.write().triggers().push(*request))
        } else if request.flags.has(ActivationRequest::FROM_INPUT) {
            self.write().activations().push_reserved(*request)
        } else {
            self.write().activations().push(*request)
        };
        if !fitted {
            self.refuse_activation(request, Limit::Requests.into());
        }
    }

    /// Sets aside the triggers that earlier frames queued. Only those are served on this frame.
    #[inline]
    pub fn claim_triggers(&mut self) {
        self.write().triggers().claim();
    }

    /// Moves the trigger at `index` in the queue ahead of all others that are waiting.
    pub fn prioritize_trigger(&mut self, index: usize) {
        self.write().triggers().promote(index);
    }

    /// Refuses the queued triggers that are `unwanted`.
    pub fn withdraw_triggers(&mut self, unwanted: impl Fn(&ActivationRequest) -> bool) {
        while let Some(request) = self.write().triggers().take(&unwanted) {
            self.refuse_activation(&request, Reason::InvalidRequest.into());
        }
    }

    /// Refuses the queued triggers, and then the other queued activations, that are `unwanted`.
    pub fn withdraw_activations(&mut self, unwanted: impl Fn(&ActivationRequest) -> bool) {
        self.withdraw_triggers(&unwanted);
        while let Some(request) = self.write().activations().take(&unwanted) {
            self.refuse_activation(&request, Reason::InvalidRequest.into());
        }
    }

    /// Serves triggers and then other activations. The triggers were claimed as the frame began, so
    /// those of this frame wait for the next.
    pub fn serve_activations(&mut self) {
        let any = self.write().activations().claim();
        self.begin_activations();
        self.start_deferred();
        if self.state.triggers.claimed(0).is_some() {
            self.serve_claimed(
                |gas| gas.write().triggers(),
                |gas, request| _ = gas.activate(request),
            );
        }
        if !any {
            return;
        }
        let mut commanded = ActorId::NONE;
        self.serve_claimed(
            |gas| gas.write().activations(),
            |gas, request| {
                let (actor, is_command) =
                    (request.context.source, request.flags.has(ActivationRequest::COMMAND));
                let outranked = is_command && actor == commanded;
                if !outranked && gas.activate(request) && is_command {
                    commanded = actor;
                }
            },
        );
    }

    pub fn activate(&mut self, request: &mut ActivationRequest) -> bool {
        if self.scratch.meter.is_some()
            && self.state.slot(request.context.source).is_some_and(|it| !self.may_work_on(it))
        {
            return false;
        }
        // If the actor has already started an ability on this frame, apply its changes first, so
        // that this activation sees them. A held button that would be refused anyway skips that.
        if let Some(slot) =
            self.state.slot(request.context.source).filter(|&it| self.has_started(it))
            && !(request.flags.has(ActivationRequest::RETRY)
                && self.reader().why_not(*request).is_some())
        {
            self.serve_own_requests(slot);
            self.open_new_timeline(slot);
            self.host.change_item(self, slot);
        }
        match &approve(self.reader(), self.catalog, request) {
            Ok(approved) => {
                self.start(approved, request);
                true
            }
            Err(refusal) => {
                self.refuse_activation(request, *refusal);
                false
            }
        }
    }

    pub fn refuse_activation(&mut self, request: &ActivationRequest, refusal: Refusal) {
        if let Cause::Full(limit) = refusal.cause {
            // A start that has been put off is counted only the first time.
            if request.flags.has(ActivationRequest::FROM_INPUT)
                || !request.flags.has(ActivationRequest::RETRY)
            {
                self.scratch.count_refusal(limit);
            }
            if limit != Limit::Values {
                self.defer_start(request);
            }
        }
        if self.catalog.is_death(request.ability) {
            self.state
                .slot(request.context.source)
                .into_iter()
                .for_each(|it| self.check_for_death(it));
        }
        if !request.flags.has(ActivationRequest::RETRY) {
            let (actor, ability) = (request.context.source, request.ability);
            self.emit(Output::Activation { actor, ability, result: Err(refusal) });
            self.show_failure(actor, ability, &refusal);
        }
    }

    pub(super) fn show_failure(&mut self, actor: ActorId, ability: AbilityId, refusal: &Refusal) {
        if let Some(cue) = self.catalog.failure(ability, refusal).and_then(|it| it.cue) {
            let context =
                Context { ability: Some(ability).into(), ..Context::between(actor, actor) };
            self.raise_cue(cue, CueKind::Executed, actor, &context, Num::ZERO);
        }
    }

    fn start(&mut self, approved: &Approved<'_>, request: &mut ActivationRequest) {
        let Approved { slot, ability, grant, .. } = *approved;
        let actor = self.state.id(slot);
        request.context.execution = self.next_serial(slot);
        let context = &request.context;
        self.emit(Output::Activation {
            actor,
            ability: grant.ability,
            result: Ok(context.execution_handle()),
        });
        self.note_start(slot);
        self.spend_input(slot, ability, request);
        if ability.commits_on_activate {
            self.pay(slot, ability, &approved.amounts, context);
        }
        let displaces_ties = |it: &Execution| {
            it.flags.has(Execution::HAS_TIES) && approved.displaces(self.reader(), it).is_some()
        };
        if self.state.find(slot, displaces_ties).is_none() {
            return self.take_over(approved, request);
        }
        self.as_one_change(|gas| {
            gas.take_over(approved, request);
            gas.serve_own_requests(slot);
            // Keep the change open: the new execution's timeline, or its effects on others, may
            // restore what was tied to the old one.
            if ability.retrigger {
                gas.hold_change_open();
            }
        });
    }

    /// Ends what the ability displaces, and begins it.
    fn take_over(&mut self, approved: &Approved<'_>, request: &ActivationRequest) {
        let Approved { slot, ability, grant, .. } = *approved;
        let (context, serial) = (&request.context, request.context.execution);
        // The tags are added first, so that a tag shared with an ability that is ending never drops
        // to zero.
        self.add_tags(slot, &ability.owned_tags);
        if ability.cancel_window.as_ref().is_some_and(|it| it.once) {
            self.store_grant(
                slot,
                Grant { flags: grant.flags.with(Grant::CHAINED, true), ..grant },
            );
        }
        while let Some((other, reason)) = self.first_displaced(approved) {
            self.end(slot, other, reason);
        }
        self.recompute(context.source);

        let execution = self.begin_execution(approved, context);
        let has_room =
            self.state.count::<Execution>(slot) <= usize::from(self.catalog.limits.executions);
        if let Some(timeline) = ability.timeline {
            let section = request.section.checked_sub(1).unwrap_or(grant.next_section);
            self.start_timeline(slot, &execution, timeline, section);
        }
        // The displaced abilities ran actions as they ended, and those can have undone what was
        // checked.
        if !has_room || self.state.find(slot, |it: &Grant| it.serial == grant.serial).is_none() {
            return self.end(slot, serial, EndReason::Revoked);
        }
        self.start_waits(slot, &execution, None);
        self.run_ability_actions(slot, serial, &ability.on_activate);
        if ability.commits_on_activate {
            self.run_ability_actions(slot, serial, &ability.on_commit);
            if ability.duration == Some(DurationPolicy::Instant) {
                self.end(slot, serial, EndReason::Completed);
            }
        }
    }

    /// Ends the chains of cancels whose `during` tag the actor is without.
    pub fn end_chains(&mut self, slot: Slot) {
        for index in 0..self.state.count::<Grant>(slot) {
            let grant = self.state.rows::<Grant>(slot)[index];
            if grant.flags.has(Grant::CHAINED)
                && let Some(window) = &self.catalog.abilities[grant.ability].cancel_window
                && !self.state.has_tag(slot, window.during)
            {
                self.store_grant(
                    slot,
                    Grant { flags: grant.flags.with(Grant::CHAINED, false), ..grant },
                );
            }
        }
    }

    fn first_displaced(&self, approved: &Approved<'_>) -> Option<(Serial, EndReason)> {
        let mut running = self.state.rows::<Execution>(approved.slot).iter();
        running.find_map(|other| Some((other.serial, approved.displaces(self.reader(), other)?)))
    }

    #[inline]
    pub(super) fn begin_execution(
        &mut self,
        approved: &Approved<'_>,
        context: &Context,
    ) -> Execution {
        let Approved { slot, ability, grant, .. } = *approved;
        let duration = ability
            .duration
            .as_ref()
            .map_or(NEVER, |it| self.evaluate_span(it, &Call::of(context)));
        let mut execution = Execution {
            serial: context.execution,
            grant: grant.serial,
            target: context.target,
            instigator: context.instigator,
            started: self.state.now(),
            ends: self.state.local_time(slot).saturating_add(duration),
            next_payment: NEVER,
            ability: grant.ability,
            level: context.level,
            ..Execution::zeroed()
        };
        execution.set_group(ability.group);
        execution.flags.set(Execution::CANCELLABLE, ability.cancellable);
        if ability.commits_on_activate {
            self.mark_committed(slot, &mut execution, context);
        }
        self.write().push(slot, execution);
        self.schedule_execution(slot, &execution);
        self.write().keep_values(slot, execution.serial, context.values.iter());
        for &cue in &ability.cues {
            self.raise_cue(cue, CueKind::Added, context.source, context, Num::ZERO);
        }
        execution
    }
}
