//! Effects: queues and serves the requests to apply and remove them. `spec` builds a request,
//! `admit` checks it, `land` applies it, and `tick` runs a lasting effect until it expires.

mod admit;
mod auras;
mod control;
mod execute;
mod land;
mod lifetime;
mod shields;
mod spec;
mod tick;

use crate::base::ids::{ActorId, EffectId, Slot, ValueKey};
use crate::base::math::Num;
use crate::base::refusal::EffectRefusal;
use crate::data::catalog::{Formula, Query};
use crate::sim::gas::{Call, Gas, MAX_CHAIN};
use crate::sim::outputs::{Limit, Output, Warning};
use crate::sim::phase::Phase;
use crate::state::{ActiveEffect, EffectRequest};

impl Gas<'_> {
    pub fn request_effect(&mut self, request: &EffectRequest) {
        if self.write().effects().push(*request) {
            return;
        }
        match request.op {
            EffectRequest::APPLY => {
                self.scratch.count_refusal(Limit::Requests);
                self.refuse_effect(request, EffectRefusal::Capacity);
            }
            _ => self.warn(request.context.target, Warning::Full(Limit::Requests)),
        }
    }

    /// Asks to remove some stacks, or else all, of each effect that the request names.
    pub fn request_removal(&mut self, mut request: EffectRequest, stacks: Option<Num>) {
        // Removals that one actor asks for in a row are one dispel.
        let (source, target) = (request.context.source, request.context.target);
        let goes_on = |it: &EffectRequest| {
            it.op != EffectRequest::APPLY
                && (it.context.source, it.context.target) == (source, target)
        };
        if source != ActorId::NONE && self.state.effects.waiting().last().is_some_and(goes_on) {
            request.flags.set(EffectRequest::SAME_CHANGE, true);
        }
        let fitted = stacks.is_none_or(|it| request.context.values.set(ValueKey::MAGNITUDE, it));
        self.expect_room(fitted, request.context.target, Limit::Values);
        self.request_effect(&request);
    }

    /// Requests, as one change, the removal of each effect that matches a query. A query does not
    /// fit in a request, so this names each effect that the actor has, or that is ahead in the
    /// queue.
    pub fn request_removal_of(
        &mut self,
        slot: Slot,
        query: &Query,
        stacks: Option<Num>,
        source: ActorId,
    ) {
        let actor = self.state.id(slot);
        let queued = self.state.effects.all().len();
        for index in 0..self.state.count::<ActiveEffect>(slot) + queued {
            let requests = self.state.effects.all();
            let effect = match index.checked_sub(queued) {
                Some(row) => self.state.row(slot, row).map(|it: ActiveEffect| it.effect),
                None => Some(&requests[index])
                    .filter(|it| it.op == EffectRequest::APPLY && it.context.target == actor)
                    .map(|it| it.effect),
            };
            let is_wanted = |&effect: &EffectId| {
                query.matches(&self.catalog.effects[effect].identity[..])
                    && requests[queued..].iter().all(|asked| asked.effect != effect)
            };
            let Some(effect) = effect.filter(is_wanted) else { continue };
            if self.state.effects.waiting().len() >= self.catalog.limits.request_capacity() {
                // Half a dispel could take a bonus and leave its penalty.
                self.write().effects().truncate(queued);
                return self.warn(actor, Warning::Full(Limit::Requests));
            }
            let mut request = EffectRequest::new(EffectRequest::REMOVE_EFFECT, actor);
            (request.effect, request.context.source) = (effect, source);
            request.flags.set(EffectRequest::SAME_CHANGE, requests.len() > queued);
            self.request_removal(request, stacks);
        }
    }

    /// Withdraws removals at random from those at `first` and after in the queue, until `count` are
    /// left.
    pub fn keep_at_random(&mut self, first: usize, count: &Formula, call: &Call<'_>) {
        let count = self.evaluate_frames(count, call) as usize;
        while let Some(asked) =
            self.state.effects.all().len().checked_sub(first).filter(|&it| it > count)
        {
            let place = first
                + self.draw(self.random_owner(call), |_, random| random.below(asked as u32))
                    as usize;
            let is_same_change =
                self.state.effects.all()[first].flags.has(EffectRequest::SAME_CHANGE);
            self.write().effects().take_among(place..place + 1, |_| true);
            if let Some(head) = self.write().effects().all_mut().get_mut(first) {
                head.flags.set(EffectRequest::SAME_CHANGE, is_same_change);
            }
        }
    }

    pub fn refuse_effect(&mut self, request: &EffectRequest, refusal: EffectRefusal) {
        let (target, source) = (request.context.target, request.context.source);
        self.emit(Output::Effect { target, source, effect: request.effect, result: Err(refusal) });
    }

    /// Serves effect requests, then those that they made, and so on; false if there were none.
    #[inline]
    pub fn serve_effects(&mut self) -> bool {
        !self.state.effects.all().is_empty() && self.serve_effect_chains()
    }

    fn serve_effect_chains(&mut self) -> bool {
        if self.catalog.uses.shields {
            self.put_shields_first();
        }
        let mut links = 0;
        while self
            .serve(|gas| gas.write().effects(), |gas, request| gas.serve_effect(request, links))
        {
            self.end_dispel();
            links += 1;
        }
        links > 0
    }

    /// Ends the change that a run of removals makes. Call this after the last request of a batch.
    #[inline]
    pub fn end_dispel(&mut self) {
        if std::mem::take(&mut self.scratch.is_dispelling) {
            self.end_change();
        }
    }

    /// Serves a request that has `links` others before it in its chain.
    pub fn serve_effect(&mut self, request: &EffectRequest, links: usize) {
        if !request.flags.has(EffectRequest::SAME_CHANGE) {
            self.end_dispel();
        }
        if request.op == EffectRequest::APPLY {
            let comes_to_an_end = || {
                links < self.catalog.longest_chain && !self.catalog.effects[request.effect].may_loop
            };
            return match links < MAX_CHAIN || comes_to_an_end() {
                true => self.apply_effect(request),
                false => self.refuse_effect(request, EffectRefusal::TooDeep),
            };
        }
        if !std::mem::replace(&mut self.scratch.is_dispelling, true) {
            self.begin_change();
        }
        let actor = request.context.target;
        let Some(slot) = self.slot_or_warn(actor) else { return };
        let catalog = self.catalog;
        let stacks = request.context.values.get(ValueKey::MAGNITUDE).unwrap_or(Num::MAX);
        let stacks = stacks.round().to_int().clamp(0, u16::MAX.into()) as u16;
        let removed = self.remove_stacks(slot, stacks, |effect| match request.op {
            EffectRequest::REMOVE_ONE => effect.serial == request.serial,
            EffectRequest::REMOVE_EFFECT => effect.effect == request.effect,
            _ => Query::Has(catalog.subtree(request.tag))
                .matches(&catalog.effects[effect.effect].identity[..]),
        });
        if !removed && request.op == EffectRequest::REMOVE_ONE {
            self.warn(actor, Warning::InvalidRequest);
        }
        self.recompute(actor);
    }
}
