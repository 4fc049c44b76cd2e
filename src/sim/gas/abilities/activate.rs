//! Serving activation requests.

use bytemuck::Zeroable;

use super::check::{Clearance, clear};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::refusal::{Reason, Refusal};
use crate::data::catalog::{DurationPolicy, Failure, FailureCause, Tables};
use crate::sim::gas::{Call, Engine};
use crate::sim::outputs::{CueKind, EndReason, Output};
use crate::state::{ActivationRequest, Binding, Context, Execution, Grant, NEVER, Press};

impl Tables {
    /// What to show for a refusal: by failure tag before reason, the ability's before the game's.
    pub fn failure(&self, ability: AbilityId, refusal: &Refusal) -> Option<&Failure> {
        let own = self.abilities.get(ability).map_or(&[][..], |it| &it.failures);
        let find = |cause| own.iter().chain(&self.failures).find(|it| it.cause == cause);
        let by_tag = refusal.failure_tag.and_then(|tag| find(FailureCause::Tag(tag)));
        by_tag.or_else(|| find(FailureCause::Reason(refusal.reason)))
    }
}

impl Engine<'_> {
    pub fn request_activation(&mut self, request: &ActivationRequest) {
        let fitted = if request.flags.has(ActivationRequest::FROM_TRIGGER) {
            self.state.triggers.push(*request)
        } else if request.flags.has(ActivationRequest::FROM_INPUT) {
            self.state.activations.push_reserved(*request)
        } else {
            self.state.activations.push(*request)
        };
        if !fitted {
            self.refuse_activation(request, Reason::Capacity.into());
        }
    }

    /// The triggers were claimed as the frame began, so those of this frame wait for the next.
    pub fn serve_activations(&mut self) {
        let any = self.state.activations.claim();
        if self.state.triggers.claimed(0).is_some() {
            self.serve_claimed(
                |state| &mut state.triggers,
                |engine, request| _ = engine.activate(request),
            );
        }
        if !any {
            return;
        }
        let mut commanded = ActorId::NONE;
        self.serve_claimed(
            |state| &mut state.activations,
            |engine, request| {
                let (actor, is_command) =
                    (request.context.source, request.flags.has(ActivationRequest::COMMAND));
                let outranked = is_command && actor == commanded;
                if !outranked && engine.activate(request) && is_command {
                    commanded = actor;
                }
            },
        );
    }

    fn activate(&mut self, request: &mut ActivationRequest) -> bool {
        match &clear(self.reader(), self.catalog, request) {
            Ok(clearance) => {
                self.start(clearance, request);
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

    fn start(&mut self, clearance: &Clearance<'_>, request: &mut ActivationRequest) {
        let Clearance { slot, ability, grant, .. } = *clearance;
        let (actor, serial) = (self.state.id(slot), self.state.actor_mut(slot).next_serial());
        request.context.execution = serial;
        let context = &request.context;
        self.emit(Output::Activation {
            actor,
            ability: grant.ability,
            result: Ok(context.execution_handle()),
        });
        self.state.remove(slot, |press: &Press| press.buttons.intersects(request.buttons));
        if ability.commits_on_activate {
            self.pay(slot, ability, &clearance.bill, context);
        }

        if self.catalog.settings.tracks_cancel_chains {
            self.extend_chain(clearance);
        }

        // Tags first, so that one shared with an ability that is ending is never missed.
        self.add_tags(slot, &ability.owned_tags);
        while let Some((other, reason)) = self.first_displaced(clearance) {
            self.end(slot, other, reason);
        }
        self.settle(actor);

        let execution = self.begin_execution(clearance, context);
        let has_room =
            self.state.count::<Execution>(slot) <= usize::from(self.catalog.limits.executions);
        if let Some(timeline) = ability.timeline {
            let section = request.section.checked_sub(1).unwrap_or(grant.next_section);
            self.start_timeline(slot, &execution, timeline, section);
        }
        // What it displaced ran actions as it went, and those can have undone what was checked.
        if !has_room || self.state.find(slot, |it: &Binding| it.serial == grant.serial).is_none() {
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
    fn extend_chain(&mut self, clearance: &Clearance<'_>) {
        let slot = clearance.slot;
        for index in 0..self.state.count::<Binding>(slot) {
            let Binding { serial, ability, .. } = self.state.rows(slot)[index];
            let window = self.catalog.abilities[ability].cancel_window.as_ref();
            if let Some(window) = window.filter(|it| it.once)
                && let Some(mut grant) = self.state.grant(slot, |it| it.serial == serial)
            {
                let chained = serial == clearance.grant.serial
                    || (grant.flags.has(Grant::CHAINED) && self.state.has_tag(slot, window.during));
                grant.flags.set(Grant::CHAINED, chained);
                self.state.store_grant(slot, grant);
            }
        }
    }

    fn first_displaced(&self, clearance: &Clearance<'_>) -> Option<(Serial, EndReason)> {
        let mut running = self.state.rows::<Execution>(clearance.slot).iter();
        running.find_map(|other| Some((other.serial, clearance.displaces(self.reader(), other)?)))
    }

    fn begin_execution(&mut self, clearance: &Clearance<'_>, context: &Context) -> Execution {
        let Clearance { slot, ability, grant, .. } = *clearance;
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
        self.state.push(slot, execution);
        self.expect_due(slot, &execution);
        self.state.keep_values(slot, execution.serial, context.values.iter());
        for &cue in &ability.cues {
            self.raise_cue(cue, CueKind::Added, context.source, context, Num::ZERO);
        }
        execution
    }
}
