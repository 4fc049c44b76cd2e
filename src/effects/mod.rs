//! Effects: from a spec, through landing, to removal.

mod admit;
mod execute;
mod land;
mod lifetime;
mod spec;
mod tick;

use crate::catalog::Query;
use crate::engine::{Engine, MAX_CHAIN};
use crate::ids::Slot;
use crate::outputs::{EffectRefusal, Limit, Output, Warning};
use crate::state::{ActiveEffect, EffectRequest};

impl Engine<'_> {
    pub fn request_effect(&mut self, request: &EffectRequest) {
        if self.state.effects.push(*request) {
            return;
        }
        match request.ask {
            EffectRequest::APPLY => self.refuse_effect(request, EffectRefusal::Capacity),
            _ => self.warn(request.context.target, Warning::Full(Limit::Requests)),
        }
    }

    /// Asks to remove each effect that matches now.
    pub fn request_removal_of(&mut self, slot: Slot, query: &Query) {
        let request = EffectRequest::new(EffectRequest::REMOVE_ONE, self.state.id(slot));
        for index in 0..self.state.count::<ActiveEffect>(slot) {
            let effect = self.state.row::<ActiveEffect>(slot, index);
            if let Some(effect) =
                effect.filter(|it| query.matches(&self.catalog.effects[it.effect].identity[..]))
            {
                self.request_effect(&EffectRequest { serial: effect.serial, ..request });
            }
        }
    }

    pub fn refuse_effect(&mut self, request: &EffectRequest, refusal: EffectRefusal) {
        let (target, source) = (request.context.target, request.context.source);
        self.emit(Output::Effect { target, source, effect: request.effect, result: Err(refusal) });
    }

    /// Serves effect requests, then those that they made, and so on; false if there were none.
    pub fn serve_effects(&mut self) -> bool {
        let mut links = 0;
        while self.serve(
            |state| &mut state.effects,
            |engine, request| engine.serve_effect(request, links),
        ) {
            links += 1;
        }
        links > 0
    }

    fn serve_effect(&mut self, request: &EffectRequest, links: usize) {
        if request.ask == EffectRequest::APPLY {
            return match links < MAX_CHAIN {
                true => self.apply_effect(request),
                false => self.refuse_effect(request, EffectRefusal::TooDeep),
            };
        }
        let actor = request.context.target;
        let Some(slot) = self.slot_or_warn(actor) else { return };
        let catalog = self.catalog;
        let removed = self.remove_effects(slot, |effect| match request.ask {
            EffectRequest::REMOVE_ONE => effect.serial == request.serial,
            EffectRequest::REMOVE_EFFECT => effect.effect == request.effect,
            _ => Query::Has(catalog.subtree(request.tag))
                .matches(&catalog.effects[effect.effect].identity[..]),
        });
        if !removed && request.ask == EffectRequest::REMOVE_ONE {
            self.warn(actor, Warning::InvalidRequest);
        }
        self.settle(actor);
    }
}
