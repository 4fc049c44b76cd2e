//! Events, and the triggers that start abilities on the next frame.

use bytemuck::Zeroable;

use crate::base::ids::*;
use crate::base::math::Num;
use crate::data::catalog::Trigger;
use crate::sim::gas::{Gas, MAX_CHAIN};
use crate::sim::outputs::{Limit, Output};
use crate::sim::phase::Phase;
use crate::state::{ActivationRequest, Context, EventRequest, Grant};

impl Gas<'_> {
    /// Queues an event. Its payload is `magnitude`, the context's target and point, and the
    /// context's source as the instigator.
    pub fn send_event(&mut self, actor: ActorId, tag: TagId, from: &Context, magnitude: Num) {
        let mut context =
            Context { instigator: from.source, target: from.target, ..Context::zeroed() };
        let given = from
            .values
            .iter()
            .filter(|(key, _)| key.as_caller().is_some() || ValueKey::POINT.contains(key));
        let fitted = [(ValueKey::MAGNITUDE, magnitude)]
            .into_iter()
            .chain(given)
            .all(|(key, value)| context.values.set(key, value));
        self.expect_room(fitted, actor, Limit::Values);
        let fitted = self.write().events().push(EventRequest { context, actor, tag, spare: 0 });
        self.expect_room(fitted, actor, Limit::Requests);
    }

    /// Drops the queued events that are addressed to `actor`.
    pub fn withdraw_events(&mut self, actor: ActorId) {
        while self.write().events().take(|it| it.actor == actor).is_some() {}
    }

    /// Serves events, and those that waits send in answer. Past `MAX_CHAIN` links, the rest wait
    /// for the next frame.
    pub fn serve_events(&mut self) {
        for _ in 0..MAX_CHAIN {
            if !self.serve(|gas| gas.write().events(), Self::serve_event) {
                break;
            }
        }
    }

    fn serve_event(&mut self, event: &EventRequest) {
        let EventRequest { actor, tag, ref context, .. } = *event;
        let Some(slot) = self.slot_or_warn(actor) else { return };
        let magnitude = context.values.get(ValueKey::MAGNITUDE).unwrap_or_default();
        self.emit(Output::Event { actor, tag, instigator: context.instigator, magnitude });
        self.trigger(
            slot,
            Some(context),
            |trigger| matches!(trigger, Trigger::Event(range) if range.contains(tag)),
        );
        self.wake_on_event(slot, tag, context);
    }

    pub fn trigger_on_tag(&mut self, slot: Slot, tag: TagId, gained: bool) {
        let change = if gained { Trigger::TagAdded(tag) } else { Trigger::TagRemoved(tag) };
        self.trigger(slot, None, |trigger| trigger == change);
    }

    fn trigger(&mut self, slot: Slot, payload: Option<&Context>, fires: impl Fn(Trigger) -> bool) {
        let actor = self.state.id(slot);
        for index in 0..self.state.count::<Grant>(slot) {
            let triggered = |it: &Grant| {
                it.is_usable()
                    && self.catalog.abilities[it.ability].triggers.iter().any(|it| fires(*it))
            };
            let Some(grant) = self.state.row(slot, index).filter(triggered) else { continue };
            let mut request = ActivationRequest::new(actor, grant.ability);
            if let Some(payload) = payload {
                request.context = Context { source: actor, ..*payload };
            }
            request.grant = grant.serial;
            request.flags = ActivationRequest::FROM_TRIGGER;
            self.request_activation(&request);
        }
    }
}
