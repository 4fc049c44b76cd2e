//! Events, and the triggers that start abilities on the next frame.

use bytemuck::Zeroable;

use crate::base::ids::*;
use crate::base::math::Num;
use crate::data::catalog::Trigger;
use crate::sim::gas::{Gas, MAX_CHAIN, Reader};
use crate::sim::outputs::{Limit, Output};
use crate::sim::phase::Phase;
use crate::state::{ActivationRequest, ActiveEffect, Actor, Context, EventRequest, Grant};

/// Moves the `late` items to the end, and returns how many the others are. Both keep their order. A
/// stable sort would do the same, but it allocates.
fn put_last<T>(items: &mut [T], late: &impl Fn(&T) -> bool) -> usize {
    if items.len() < 2 {
        return items.iter().filter(|it| !late(it)).count();
    }
    let half = items.len() / 2;
    let (first, second) = (put_last(&mut items[..half], late), put_last(&mut items[half..], late));
    items[first..half + second].rotate_left(half - first);
    first + second
}

impl Reader<'_> {
    /// Whether an event that triggers the death is waiting for an actor.
    pub fn has_lethal_event(self, actor: ActorId) -> bool {
        self.state
            .events
            .waiting()
            .iter()
            .any(|it| it.actor == actor && self.catalog.is_lethal(it.tag))
    }

    pub fn has_death_trigger(self, actor: ActorId) -> bool {
        let mut triggers = self.state.triggers.waiting().iter();
        triggers.any(|it| it.context.source == actor && self.catalog.is_death(it.ability))
    }
}

impl Gas<'_> {
    /// Queues an event. Its payload is `magnitude`, the context's target and point, and the
    /// context's source as the instigator. Returns false if there is no room.
    pub fn send_event(
        &mut self,
        actor: ActorId,
        tag: TagId,
        from: &Context,
        magnitude: Num,
    ) -> bool {
        self.send_event_of(None, actor, tag, from, magnitude)
    }

    /// As [`send_event`](Self::send_event), for an event that the run of an `effect` has caused.
    pub fn send_event_of(
        &mut self,
        effect: Option<EffectId>,
        actor: ActorId,
        tag: TagId,
        from: &Context,
        magnitude: Num,
    ) -> bool {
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
        let is_lethal = self.catalog.is_lethal(tag);
        if is_lethal {
            self.note_lethal_blow(actor, from, &mut context);
        }
        let request = EventRequest { context, actor, tag, effect: effect.into() };
        let room = self.catalog.limits.request_capacity();
        if self.write().events().push_within(room, request) {
            return true;
        }
        // Lethal events and events for the game actor may use the queue's reserved room.
        let is_vital = match actor {
            ActorId::GAME => {
                !self.state.events.waiting().iter().any(|it| (it.actor, it.tag) == (actor, tag))
            }
            _ => is_lethal && !self.reader().has_lethal_event(actor),
        };
        let fitted = is_vital && self.write().events().push(request);
        self.expect_room(fitted, actor, Limit::Requests);
        fitted
    }

    /// Notes whether kills count now, and the killer's team. By the time that the death starts, the
    /// phase may have changed and the killer may have gone.
    #[cold]
    fn note_lethal_blow(&mut self, actor: ActorId, blow: &Context, event: &mut Context) {
        let departed = self.scratch.departed.filter(|it| it.0 == blow.source).map(|it| it.1);
        if let Some(team) = self.reader().source_team(blow).or(departed) {
            let fitted = event.values.set(ValueKey::KILLER_TEAM, Num::from_int(team.0.into()));
            self.expect_room(fitted, actor, Limit::Values);
        }
        let Some(slot) = self.state.slot(actor) else { return };
        let mode = self.state.loaded_mode(self.catalog);
        let counts = mode.is_none_or(|mode| mode.scoring.matches(self.state.tags(Slot::GAME)));
        let flags = &mut self.write().actor_mut(slot).flags;
        *flags = flags.with(Actor::FELL_SCORED, counts).with(Actor::FELL_UNSCORED, !counts);
    }

    /// Forgets an actor's lethal blow. Returns whether kills counted as that landed, if there was
    /// one.
    pub fn take_lethal_blow(&mut self, slot: Slot) -> Option<bool> {
        let flags = &mut self.write().actor_mut(slot).flags;
        let [scored, unscored] = [Actor::FELL_SCORED, Actor::FELL_UNSCORED].map(|it| flags.has(it));
        *flags = flags.with(Actor::FELL_SCORED, false).with(Actor::FELL_UNSCORED, false);
        (scored || unscored).then_some(scored)
    }

    /// Drops the queued events that are `unwanted`.
    pub fn withdraw_events(&mut self, unwanted: impl Fn(&EventRequest) -> bool) {
        while self.write().events().take(&unwanted).is_some() {}
    }

    /// Serves events, and those that waits send in answer. Past `MAX_CHAIN` links, the rest wait
    /// for the next frame.
    #[inline]
    pub fn serve_events(&mut self) {
        if !self.state.events.all().is_empty() {
            self.serve_event_chains();
        }
    }

    fn serve_event_chains(&mut self) {
        for _ in 0..MAX_CHAIN {
            // In a trade each side hears what it took before what it dealt, whichever was hit
            // first.
            let is_dealt =
                |it: &EventRequest| it.effect.get().is_some() && it.actor != it.context.target;
            if self.state.events.all().iter().any(is_dealt) {
                put_last(self.write().events().all_mut(), &is_dealt);
            }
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
            Some(event),
            |trigger| matches!(trigger, Trigger::Event(range) if range.contains(tag)),
        );
        self.wake_on_event(slot, tag, context);
        if self.catalog.uses.effect_events {
            self.run_effect_handlers(slot, event);
        }
    }

    /// Runs the `on_event` actions of the effects that an actor has in force, oldest first.
    fn run_effect_handlers(&mut self, slot: Slot, event: &EventRequest) {
        let (effects, mut last) = (&self.catalog.effects, Serial::NONE);
        let cause = event.effect.get().map_or(&[][..], |it| &effects[it].tags);
        while let Some(row) = self.state.find(slot, |it: &ActiveEffect| it.serial > last) {
            last = row.serial;
            for handler in effects[row.effect].on_event.iter().filter(|_| row.is_in_force()) {
                if handler.event.contains(event.tag) && handler.effect_requires.matches(cause) {
                    let mut context = self.reader().effect_context(slot, &row);
                    // In a `dealt` event the one to answer is the victim.
                    let others = [event.context.instigator, event.context.target];
                    context.instigator = others
                        .into_iter()
                        .find(|it| ![ActorId::NONE, event.actor].contains(it))
                        .unwrap_or(others[0]);
                    let magnitude =
                        event.context.values.get(ValueKey::MAGNITUDE).unwrap_or_default();
                    let fitted = context.values.set(ValueKey::MAGNITUDE, magnitude);
                    self.expect_room(fitted, event.actor, Limit::Values);
                    self.run_actions(slot, &handler.actions, &context);
                }
            }
        }
    }

    pub fn trigger_on_tag(&mut self, slot: Slot, tag: TagId, gained: bool) {
        let change = if gained { Trigger::TagAdded(tag) } else { Trigger::TagRemoved(tag) };
        self.trigger(slot, None, |trigger| trigger == change);
    }

    fn trigger(
        &mut self,
        slot: Slot,
        event: Option<&EventRequest>,
        fires: impl Fn(Trigger) -> bool,
    ) {
        let actor = self.state.id(slot);
        for index in 0..self.state.count::<Grant>(slot) {
            let triggered = |it: &Grant| {
                it.is_usable()
                    && self.catalog.abilities[it.ability].triggers.iter().any(|it| fires(*it))
            };
            let Some(grant) = self.state.row(slot, index).filter(triggered) else { continue };
            let mut request = ActivationRequest::new(actor, grant.ability);
            if let Some(event) = event {
                let tags = event.effect.get().map_or(&[][..], |it| &self.catalog.effects[it].tags);
                if !self.catalog.abilities[grant.ability].effect_requires.matches(tags) {
                    continue;
                }
                request.context = Context { source: actor, ..event.context };
            }
            request.grant = grant.serial;
            request.flags = ActivationRequest::FROM_TRIGGER;
            self.request_activation(&request);
        }
    }
}
