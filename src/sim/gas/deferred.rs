//! Retries the things that a full table may delay but must never lose: a death, a despawn, an
//! attribute's event, an effect's abilities, and the start of a passive or a phase.
//!
//! When one of these finds no room, its actor is flagged. On each later frame, what is still
//! pending for that actor is worked out from the state and tried again, until nothing is left.

use super::{Gas, Reader};
use crate::base::ids::{Slot, TagId};
use crate::base::math::Num;
use crate::data::rules::Policy;
use crate::sim::phase::Phase;
use crate::state::{
    ActivationRequest, ActiveEffect, Actor, AttributeValue, Context, Execution, Grant, Roster,
};

impl Reader<'_> {
    /// The event of an empty attribute, if it is one that triggers the death.
    pub fn lethal_event(self, slot: Slot) -> Option<TagId> {
        let rows = self.state.rows::<AttributeValue>(slot).iter();
        let empty = rows.filter(|it| it.flags.has(AttributeValue::EMPTY));
        let mut events = empty.filter_map(|it| self.catalog.attributes[it.attribute].on_empty);
        events.find(|&event| self.catalog.is_lethal(event))
    }

    /// Whether an actor is in play and can die, and no death of its has started or been asked for.
    pub fn is_spared(self, slot: Slot) -> bool {
        let (catalog, state, actor) = (self.catalog, self.state, self.state.actor(slot));
        actor.flags.has(Actor::READY)
            && state
                .find(slot, |it: &Grant| catalog.is_death(it.ability) && it.is_usable())
                .is_some()
            && state.find(slot, |it: &Execution| catalog.is_death(it.ability)).is_none()
            && !self.has_death_trigger(actor.id)
            && !self.has_lethal_event(actor.id)
    }
}

impl Gas<'_> {
    #[cold]
    pub fn defer(&mut self, slot: Slot) {
        self.write().actor_mut(slot).flags.set(Actor::DEFERRED, true);
    }

    /// Makes an actor die if a lethal attribute is already empty, unless it is healed by the time
    /// that the next effects have landed. Call this whenever an actor becomes able to die.
    #[inline]
    pub fn check_for_death(&mut self, slot: Slot) {
        if self.catalog.flow.death.is_some() {
            self.defer(slot);
        }
    }

    /// Puts off the start of a passive or a phase that has been refused for room.
    pub(super) fn defer_start(&mut self, request: &ActivationRequest) {
        let must_start = request.flags.has(ActivationRequest::ON_SPAWN)
            || self.catalog.abilities[request.ability].phase.is_some();
        let Some(slot) = self.state.slot(request.context.source).filter(|_| must_start) else {
            return;
        };
        if let Some(grant) = self.write().find_mut(slot, |it: &Grant| request.is_for(it)) {
            grant.flags.set(Grant::DEFERRED, true);
            self.defer(slot);
        }
    }

    /// Forgets the phases whose starts were put off.
    pub fn withdraw_deferred_phases(&mut self) {
        let abilities = &self.catalog.abilities;
        let grants = self.write().rows_mut::<Grant>(Slot::GAME).iter_mut();
        for phase in grants.filter(|it| abilities[it.ability].phase.is_some()) {
            phase.flags.set(Grant::DEFERRED, false);
        }
    }

    /// Makes the despawns and the starts that were put off. They use no queue, which may stay full.
    pub(super) fn start_deferred(&mut self) {
        self.for_each_on([Roster::Deferred], |gas, slot| {
            if gas.state.actor(slot).flags.has(Actor::LEAVING) {
                gas.write().actor_mut(slot).flags.set(Actor::LEAVING, false);
                return gas.despawn(slot);
            }
            let mut last = None;
            let is_next =
                |it: &Grant, last| it.flags.has(Grant::DEFERRED) && Some(it.serial) > last;
            while let Some(grant) = gas.state.find(slot, |it| is_next(it, last)) {
                last = Some(grant.serial);
                gas.store_grant(
                    slot,
                    Grant { flags: grant.flags.with(Grant::DEFERRED, false), ..grant },
                );
                let is_passive = gas.catalog.abilities[grant.ability].policy == Policy::OnSpawn;
                let mut request = ActivationRequest::new(gas.state.id(slot), grant.ability);
                request.grant = grant.serial;
                request.flags =
                    ActivationRequest::RETRY.with(ActivationRequest::ON_SPAWN, is_passive);
                gas.activate(&mut request);
            }
        });
    }

    /// Retries the pending abilities, attribute events and deaths, once this frame's effects have
    /// landed.
    pub fn catch_up_deferred(&mut self) {
        self.for_each_on([Roster::Deferred], |gas, slot| {
            let is_held =
                gas.state.actor(slot).flags.has(Actor::AWAITS_PASSIVES) && gas.state.is_loading();
            let is_waiting = is_held
                || gas.state.actor(slot).flags.has(Actor::LEAVING)
                || gas.state.find(slot, |it: &Grant| it.flags.has(Grant::DEFERRED)).is_some();
            let flags = &mut gas.write().actor_mut(slot).flags;
            *flags = flags.with(Actor::DEFERRED, is_waiting).with(Actor::AWAITS_PASSIVES, is_held);

            gas.give_missing_abilities(slot);
            gas.refresh_all(slot);
            let (reader, actor) = (gas.reader(), gas.state.id(slot));
            if let Some(event) = reader.lethal_event(slot).filter(|_| reader.is_spared(slot)) {
                gas.send_event(actor, event, &Context::between(actor, actor), Num::ZERO);
            }
        });
    }

    /// Gives the abilities that an effect found no room for as it came back into force.
    fn give_missing_abilities(&mut self, slot: Slot) {
        for index in 0..self.state.count::<ActiveEffect>(slot) {
            let row = self.state.rows::<ActiveEffect>(slot)[index];
            for given in self.catalog.effects[row.effect]
                .grants_abilities
                .iter()
                .filter(|_| row.is_in_force())
            {
                if self.reader().left_over(slot, given, row.serial).is_some() {
                    continue;
                }
                match self.state.count::<Grant>(slot) < usize::from(self.catalog.limits.grants) {
                    true => self.give_ability(slot, given, row.serial, row.source, row.level),
                    false => self.defer(slot),
                }
            }
        }
    }
}
