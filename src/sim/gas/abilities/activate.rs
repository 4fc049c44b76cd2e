//! Serving activation requests.

use bytemuck::Zeroable;

use super::check::{Approved, approve};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::refusal::{Reason, Refusal};
use crate::data::catalog::{DurationPolicy, Failure, FailureCause, Tables};
use crate::sim::gas::{Call, Gas};
use crate::sim::outputs::{CueKind, EndReason, Output};
use crate::sim::phase::Phase;
use crate::state::{ActivationRequest, Context, Execution, Grant, NEVER, Press};

impl Tables {
    /// What to show for a refusal: by failure tag before reason, the ability's before the game's.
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
            self.write().triggers().push(*request)
        } else if request.flags.has(ActivationRequest::FROM_INPUT) {
            self.write().activations().push_reserved(*request)
        } else {
            self.write().activations().push(*request)
        };
        if !fitted {
            self.refuse_activation(request, Reason::Capacity.into());
        }
    }

    /// Sets aside the triggers that earlier frames queued. Only those are served on this frame.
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

    fn activate(&mut self, request: &mut ActivationRequest) -> bool {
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
        let (actor, serial) = (self.state.id(slot), self.next_serial(slot));
        request.context.execution = serial;
        let context = &request.context;
        self.emit(Output::Activation {
            actor,
            ability: grant.ability,
            result: Ok(context.execution_handle()),
        });
        self.write().remove(slot, |press: &Press| press.buttons.intersects(request.buttons));
        if ability.commits_on_activate {
            self.pay(slot, ability, &approved.amounts, context);
        }

        if self.catalog.settings.tracks_cancel_chains {
            self.extend_chain(approved);
        }

        // The tags are added first, so that a tag shared with an ability that is ending never drops
        // to zero.
        self.add_tags(slot, &ability.owned_tags);
        while let Some((other, reason)) = self.first_displaced(approved) {
            self.end(slot, other, reason);
        }
        self.recompute(actor);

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

    /// Forgets the chains of cancels that have ended, and counts this ability into its own.
    fn extend_chain(&mut self, approved: &Approved<'_>) {
        let slot = approved.slot;
        for index in 0..self.state.count::<Grant>(slot) {
            let Grant { serial, ability, .. } = self.state.rows(slot)[index];
            let window = self.catalog.abilities[ability].cancel_window.as_ref();
            if let Some(window) = window.filter(|it| it.once)
                && let Some(mut grant) = self.state.find(slot, |it: &Grant| it.serial == serial)
            {
                let chained = serial == approved.grant.serial
                    || (grant.flags.has(Grant::CHAINED) && self.state.has_tag(slot, window.during));
                grant.flags.set(Grant::CHAINED, chained);
                self.store_grant(slot, grant);
            }
        }
    }

    fn first_displaced(&self, approved: &Approved<'_>) -> Option<(Serial, EndReason)> {
        let mut running = self.state.rows::<Execution>(approved.slot).iter();
        running.find_map(|other| Some((other.serial, approved.displaces(self.reader(), other)?)))
    }

    fn begin_execution(&mut self, approved: &Approved<'_>, context: &Context) -> Execution {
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
            level: grant.level,
            ..Execution::zeroed()
        };
        execution.set_group(ability.group);
        execution.flags.set(Execution::CANCELLABLE, ability.cancellable);
        if ability.commits_on_activate {
            self.mark_committed(slot, &mut execution);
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
