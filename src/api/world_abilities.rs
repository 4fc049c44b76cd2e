//! The `World` methods for granting, starting and ending abilities.

use super::{Game, Grant, Payload, Running, TagQuery, World};
use crate::base::ids::*;
use crate::base::math::Vec3;
use crate::base::refusal::{GrantRefusal, Reason};
use crate::sim::outputs::{EndReason, Output, Warning};
use crate::state::{ActivationRequest, ChangeRequest, Context, Op, SignalRequest};

impl<G: Game> World<'_, G> {
    /// Requests that an actor be given an ability or an ability set. The actor gets all of it or
    /// none of it. Pass the receipt to [`revoke`](Self::revoke) to take it back.
    pub fn grant(&mut self, actor: ActorId, grant: impl Into<Grant>) -> Receipt {
        let Grant { request, permanent, forged } = grant.into();
        let request =
            ChangeRequest { actor, source: request.source.some().unwrap_or(actor), ..request };
        let (catalog, set, void) =
            (self.catalog(), request.set.get(), Receipt { actor, serial: Serial::NONE });
        // A phase belongs to the game actor, which has them all.
        let grantable =
            |ability| catalog.0.abilities.get(ability).is_some_and(|it| it.phase.is_none());
        if forged
            || !request.ability.get().is_none_or(grantable)
            || !set.is_none_or(|it| catalog.has_id(it))
            || !request.input.get().is_none_or(|it| catalog.has_id(it))
        {
            self.engine.emit(Output::Granted {
                receipt: void,
                set,
                result: Err(GrantRefusal::InvalidRequest),
            });
            return void;
        }
        if permanent {
            self.engine.queue_grant(ChangeRequest { tie: ExecutionHandle::default(), ..request });
            return void;
        }
        self.engine.tie_to(request.tie, Some(request.actor));
        self.engine.request_grant(request)
    }

    /// Requests that a grant be revoked. That removes exactly what the grant gave.
    pub fn revoke(&mut self, receipt: Receipt) {
        let request = ChangeRequest::new(ChangeRequest::REVOKE, receipt.actor);
        self.engine.request_change(ChangeRequest { receipt: receipt.serial, ..request });
    }

    /// Requests that all of an actor's grants of this set be revoked, except permanent ones.
    pub fn revoke_set(&mut self, actor: ActorId, set: AbilitySetId) {
        if self.locate(actor, set).is_some() {
            self.engine.request_change(ChangeRequest {
                set: Some(set).into(),
                ..ChangeRequest::new(ChangeRequest::REVOKE, actor)
            });
        }
    }

    /// Requests that an ability start.
    pub fn activate(&mut self, actor: ActorId, ability: AbilityId) {
        self.activate_with(actor, ability, &Payload::default());
    }

    /// Requests that an ability start, with the payload's target and caller values. The payload's
    /// source becomes the ability's instigator.
    pub fn activate_with(&mut self, actor: ActorId, ability: AbilityId, payload: &Payload) {
        let request = activation(actor, ability, payload);
        match self.catalog().has_id(ability) {
            true => self.engine.request_activation(&request),
            false => self.engine.refuse_activation(&request, Reason::InvalidRequest.into()),
        }
    }

    /// Requests that a running ability commit, which pays its costs and starts its cooldown.
    pub fn commit(&mut self, running: impl Into<Running>) {
        let running = self.checked(running.into());
        self.engine.request_commit(running);
    }

    /// Requests that a running ability end as completed.
    pub fn end(&mut self, running: impl Into<Running>) {
        let running = self.checked(running.into());
        self.engine.request_end(running, false);
    }

    /// Requests that a running ability be cancelled. An ability that is not cancellable keeps
    /// running.
    pub fn cancel(&mut self, running: impl Into<Running>) {
        let running = self.checked(running.into());
        self.engine.request_end(running, true);
    }

    /// Drops an ability id from other rules. It matches no execution, and must not get into the
    /// state.
    fn checked(&self, Running(running): Running) -> crate::state::Running {
        let ability = running.ability.get().filter(|&it| self.catalog().has_id(it)).into();
        crate::state::Running { ability, ..running }
    }

    /// Cancels, at once, the running abilities whose tags match.
    pub fn cancel_matching(&mut self, actor: ActorId, tags: &TagQuery) {
        self.cancel_if(actor, tags, true);
    }

    /// Cancels, at once, all running abilities except those whose tags match.
    pub fn cancel_all_but(&mut self, actor: ActorId, tags: &TagQuery) {
        self.cancel_if(actor, tags, false);
    }

    fn cancel_if(&mut self, actor: ActorId, tags: &TagQuery, matching: bool) {
        self.with_actor(actor, |engine, slot| {
            engine.cancel_where(slot, EndReason::Cancelled, |catalog, it| {
                tags.matches(&catalog.abilities[it.ability].tags) == matching
            });
        });
    }

    /// Requests a confirm, as if the actor had pressed the confirm button.
    pub fn confirm(&mut self, actor: ActorId) {
        self.signal(SignalRequest::CONFIRM, actor, ActorId::NONE, Vec3::ZERO);
    }

    /// Requests that the actor back out, as if it had pressed the cancel button.
    pub fn back_out(&mut self, actor: ActorId) {
        self.signal(SignalRequest::CANCEL, actor, ActorId::NONE, Vec3::ZERO);
    }

    /// Requests that the actor's abilities be aimed at `target`. This affects those that are
    /// waiting for a target, and those that have not committed yet.
    pub fn aim_at(&mut self, actor: ActorId, target: ActorId) {
        self.signal(SignalRequest::TARGET_ACTOR, actor, target, Vec3::ZERO);
    }

    /// Like [`aim_at`](Self::aim_at), but aims at a point.
    pub fn aim_at_point(&mut self, actor: ActorId, point: Vec3) {
        self.signal(SignalRequest::TARGET_POINT, actor, ActorId::NONE, point);
    }

    fn signal(&mut self, op: Op, actor: ActorId, target: ActorId, point: Vec3) {
        self.engine.request_signal(SignalRequest { point, actor, target, op, spare: [0; 3] });
    }

    /// Pays an ability's `on_hit` costs, for a hit that your own code found. Each execution pays
    /// only for its first hit.
    ///
    /// If the ability may have ended by now, as with a bullet in flight, pass `(actor, ability)`
    /// and not a handle. While that ability is not running, every call pays.
    pub fn pay_for_hit(&mut self, running: impl Into<Running>) {
        let running = running.into().0;
        self.with_actor(running.handle.actor, |engine, slot| {
            match engine.reader().hit_context(slot, running) {
                Some(context) => _ = engine.pay_for_hit(&context),
                None => engine.warn(running.handle.actor, Warning::InvalidRequest),
            }
        });
    }

    /// Takes `by` frames off the cooldown of each of the actor's abilities whose tags match.
    pub fn shorten_cooldowns(&mut self, actor: ActorId, tags: &TagQuery, by: Frames) {
        self.with_actor(actor, |engine, slot| engine.shorten_cooldowns(slot, &tags.0, by.0));
    }
}

pub(super) fn activation(
    actor: ActorId,
    ability: AbilityId,
    payload: &Payload,
) -> ActivationRequest {
    let mut request = ActivationRequest::new(actor, ability);
    let Context { values, source, target, .. } = payload.context;
    request.context = Context { values, target, instigator: source, ..request.context };
    request.flags.set(ActivationRequest::OVERFULL, payload.overfull);
    request
}
