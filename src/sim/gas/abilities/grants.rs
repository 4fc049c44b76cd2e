//! Grants abilities and ability sets, and revokes exactly what was granted.

use bytemuck::Zeroable;

use crate::base::ids::*;
use crate::base::refusal::GrantRefusal;
use crate::data::catalog::{AbilityGrant, AbilitySet, DurationPolicy};
use crate::data::rules::{Policy, Removal};
use crate::sim::gas::{Gas, Reader};
use crate::sim::outputs::{EndReason, Limit, Output, Warning};
use crate::sim::phase::Phase;
use crate::state::{
    ActivationRequest, ActiveEffect, Actor, AttributeValue, ChangeRequest, Context, Execution,
    Grant, SetGrant, Values,
};

impl Reader<'_> {
    /// The existing grant to reuse when an ability is given. An effect that comes back into force
    /// reuses the grant that it left to finish. An ability that is kept on removal is granted only
    /// once, however often its giver comes and goes.
    pub fn left_over(self, slot: Slot, given: &AbilityGrant, giver: Serial) -> Option<Grant> {
        self.state.find(slot, |it: &Grant| {
            (it.ability, it.input.get()) == (given.ability, given.input)
                && ((giver != Serial::NONE && it.giver == giver)
                    || (given.on_removal == Removal::Keep && it.flags.has(Grant::KEEP_ON_REMOVAL)))
        })
    }

    /// Whether the whole of a set fits, or with `None` one ability; or else which table is full.
    pub fn room_for_grant(
        self,
        slot: Slot,
        set: Option<&AbilitySet>,
        receipt: Serial,
    ) -> Result<(), Limit> {
        let effects = set.iter().flat_map(|it| &it.effects).map(|&it| &self.catalog.effects[it]);
        let abilities = set.map_or(1, |it| it.abilities.len())
            + effects.clone().map(|it| it.grants_abilities.len()).sum::<usize>();
        let lasting = effects.filter(|it| it.duration != DurationPolicy::Instant).count();
        let (state, limits) = (self.state, self.catalog.limits);
        if state.count::<Grant>(slot) + abilities > usize::from(limits.grants)
            || (receipt != Serial::NONE
                && state.count::<SetGrant>(slot) >= usize::from(limits.grants))
        {
            return Err(Limit::Grants);
        }
        match state.count::<ActiveEffect>(slot) + lasting <= usize::from(limits.effects) {
            true => Ok(()),
            false => Err(Limit::Effects),
        }
    }

    /// The caller values that an actor is being spawned or granted a set with.
    fn handed_over(self, actor: ActorId) -> Values {
        self.scratch.handover.filter(|it| it.0 == actor).map_or(Values::zeroed(), |it| it.1)
    }
}

impl Gas<'_> {
    /// Queues a grant. The receipt is valid at once, though the grant is made in its phase.
    pub fn request_grant(&mut self, mut request: ChangeRequest) -> Receipt {
        if let Some(slot) = self.state.slot(request.actor) {
            request.receipt = self.next_serial(slot);
        }
        self.queue_grant(request);
        Receipt { actor: request.actor, serial: request.receipt }
    }

    /// Queues a grant. With no receipt in the request, it can never be revoked.
    pub fn queue_grant(&mut self, request: ChangeRequest) {
        if !self.write().changes().push(request) {
            self.scratch.count_refusal(Limit::Requests);
            self.answer_grant(&request, Err(GrantRefusal::Capacity));
        }
    }

    /// Grants a set at once, from the actor to itself and at its own level.
    pub fn grant_now(&mut self, slot: Slot, set: AbilitySetId, receipt: Serial) {
        let actor = self.state.actor(slot);
        let request = ChangeRequest::new(ChangeRequest::GRANT, actor.id);
        self.serve_grant(&ChangeRequest {
            set: Some(set).into(),
            level: actor.level,
            receipt,
            values: self.reader().handed_over(actor.id),
            ..request
        });
    }

    fn answer_grant(&mut self, request: &ChangeRequest, result: Result<(), GrantRefusal>) {
        let receipt = Receipt { actor: request.actor, serial: request.receipt };
        self.emit(Output::Granted { receipt, set: request.set.get(), result });
    }

    pub fn serve_grant(&mut self, request: &ChangeRequest) {
        let set = request.set.get().map(|set| &self.catalog.ability_sets[set]);
        let admitted = self.admit_grant(request, set);
        self.answer_grant(request, admitted.map(drop));
        let Ok(slot) = admitted else { return };
        let outer = self.scratch.handover.replace((request.actor, request.values));
        match set.is_some_and(|it| it.effects.len() > 1) {
            true => self.as_one_change(|gas| gas.grant(slot, request, set)),
            false => self.grant(slot, request, set),
        }
        self.scratch.handover = outer;
    }

    fn grant(&mut self, slot: Slot, request: &ChangeRequest, set: Option<&AbilitySet>) {
        let ChangeRequest { receipt, source, level, tie, .. } = *request;
        if receipt != Serial::NONE {
            self.write().push(slot, SetGrant { serial: receipt, tie, set: request.set, spare: 0 });
        }
        if let Some(ability) = request.ability.get() {
            let grant = AbilityGrant {
                ability,
                input: request.input.get(),
                level: None,
                on_removal: Removal::Cancel,
            };
            self.give_ability(slot, &grant, receipt, source, level);
        }
        let Some(set) = set else { return };
        self.add_attributes(slot, &set.attributes, &[]);
        for grant in &set.abilities {
            self.give_ability(slot, grant, receipt, source, level);
        }
        for &effect in &set.effects {
            let mut spec = self.make_spec(
                effect,
                &Context {
                    level,
                    values: request.values,
                    ..Context::between(source, request.actor)
                },
            );
            spec.serial = receipt;
            self.apply_effect(&spec);
        }
    }

    /// Checks that the whole grant fits, since a grant gives all or nothing.
    fn admit_grant(
        &mut self,
        request: &ChangeRequest,
        set: Option<&AbilitySet>,
    ) -> Result<Slot, GrantRefusal> {
        let tie_holds =
            request.tie == ExecutionHandle::default() || self.state.is_running(request.tie);
        let slot = self
            .state
            .slot(request.actor)
            .filter(|_| tie_holds)
            .ok_or(GrantRefusal::InvalidRequest)?;
        self.reader().room_for_grant(slot, set, request.receipt).map(|()| slot).map_err(|limit| {
            self.scratch.count_refusal(limit);
            GrantRefusal::Capacity
        })
    }

    pub fn give_ability(
        &mut self,
        slot: Slot,
        given: &AbilityGrant,
        giver: Serial,
        source: ActorId,
        level: u16,
    ) {
        let actor = self.state.id(slot);
        if !self.may_work_on(slot) {
            return;
        }
        let level = self.reader().granted_level(slot, given, source, level);
        let keep = given.on_removal == Removal::Keep;
        if self.catalog.is_death(given.ability) {
            self.check_for_death(slot);
        }
        if let Some(mut grant) = self.reader().left_over(slot, given, giver) {
            grant.level = grant.level.max(level);
            grant.flags.set(Grant::RETIRED, false);
            return self.store_grant(slot, grant);
        }
        if self.state.count::<Grant>(slot) >= usize::from(self.catalog.limits.grants) {
            self.defer(slot);
            return self.warn(actor, Warning::Full(Limit::Grants));
        }
        let mut grant = Grant {
            serial: self.next_serial(slot),
            giver,
            source,
            ability: given.ability,
            input: given.input.into(),
            level,
            ..Grant::zeroed()
        };
        let finishes = given.on_removal == Removal::Finish
            || self.catalog.abilities[given.ability].unstoppable;
        grant.flags.set(Grant::FINISH_ON_REMOVAL, finishes);
        grant.flags.set(Grant::KEEP_ON_REMOVAL, keep);
        self.write().push(slot, grant);
        self.listen_for(slot, given.ability);
        if self.state.actor(slot).flags.has(Actor::READY) {
            self.start_if_on_spawn(actor, grant.ability, grant.serial);
        }
    }

    /// Replaces the grant that has this one's serial.
    pub fn store_grant(&mut self, slot: Slot, grant: Grant) {
        let is_outdated = |it: &Grant| it.serial == grant.serial && *it != grant;
        self.write().find_mut(slot, is_outdated).into_iter().for_each(|it| *it = grant);
    }

    /// Brings what a giver has given up to date with its new source and level.
    pub fn update_granted_abilities(
        &mut self,
        slot: Slot,
        entries: &[AbilityGrant],
        giver: Serial,
        source: ActorId,
        level: u16,
    ) {
        for entry in entries {
            let given = |it: &Grant| {
                (it.giver, it.ability, it.input.get()) == (giver, entry.ability, entry.input)
            };
            if let Some(grant) = self.state.find(slot, given) {
                let level = self.reader().granted_level(slot, entry, source, level);
                self.store_grant(slot, Grant { source, level, ..grant });
            }
        }
    }

    /// Sets whether an actor is ready. It takes input, and starts its `on_spawn` abilities, only
    /// while it is.
    pub fn set_ready(&mut self, slot: Slot, ready: bool) {
        let actor = self.write().actor_mut(slot);
        let (id, was_ready) = (actor.id, actor.flags.has(Actor::READY));
        actor.flags.set(Actor::READY, ready);
        if ready && !was_ready {
            self.check_for_death(slot);
            for index in 0..self.state.count::<Grant>(slot) {
                let running = |grant: &Grant| {
                    self.state.find(slot, |it: &Execution| it.grant == grant.serial).is_some()
                };
                let idle = self.state.row(slot, index).filter(|grant| !running(grant));
                idle.iter().for_each(|it| self.start_if_on_spawn(id, it.ability, it.serial));
            }
        }
    }

    pub fn start_if_on_spawn(&mut self, actor: ActorId, ability: AbilityId, grant: Serial) {
        let is_passive = self.catalog.abilities[ability].policy == Policy::OnSpawn;
        let Some(slot) = self.state.slot(actor).filter(|_| is_passive) else { return };
        // The passive starts later in the frame or on the next, and may give back what a change
        // has just taken.
        if self
            .state
            .find(slot, |it: &AttributeValue| it.flags.has(AttributeValue::CHANGING))
            .is_some()
        {
            self.write().actor_mut(slot).flags.set(Actor::AWAITS_PASSIVES, true);
            self.defer(slot);
        }
        if self
            .state
            .find(slot, |it: &Grant| it.serial == grant && it.flags.has(Grant::DEFERRED))
            .is_none()
        {
            let mut request = ActivationRequest::new(actor, ability);
            (request.grant, request.flags) = (grant, ActivationRequest::ON_SPAWN);
            request.context.values = self.reader().handed_over(actor);
            self.request_activation(&request);
        }
    }

    pub fn revoke_abilities(&mut self, slot: Slot, giver: Serial) {
        let taken = |it: &Grant| {
            it.giver == giver && it.is_usable() && !it.flags.has(Grant::KEEP_ON_REMOVAL)
        };
        while let Some(mut grant) = self.state.find(slot, taken) {
            grant.flags.set(Grant::RETIRED, true);
            self.store_grant(slot, grant);
            let its_own = |it: &Execution| it.grant == grant.serial;
            if !grant.flags.has(Grant::FINISH_ON_REMOVAL)
                && self.end_where(slot, EndReason::Revoked, its_own)
            {
                self.hand_over_passive(slot, grant.ability);
            }
            if self.state.find(slot, its_own).is_none() {
                self.write().remove(slot, |it: &Grant| it.serial == grant.serial);
            }
        }
    }

    /// Restarts a passive from another grant. If two rings give one aura, taking off the first must
    /// not put the aura out.
    fn hand_over_passive(&mut self, slot: Slot, ability: AbilityId) {
        if self.catalog.abilities[ability].runs_once_at_a_time
            && self.state.actor(slot).flags.has(Actor::READY)
            && let Some(other) =
                self.state.find(slot, |it: &Grant| it.ability == ability && it.is_usable())
        {
            self.start_if_on_spawn(self.state.id(slot), ability, other.serial);
        }
    }

    pub fn serve_revoke(&mut self, request: &ChangeRequest) {
        let Some(slot) = self.slot_or_warn(request.actor) else { return };
        let wanted = |it: &SetGrant| {
            it.serial == request.receipt || (request.set.get().is_some() && it.set == request.set)
        };
        if request.set.get().is_none() && self.state.find(slot, wanted).is_none() {
            self.warn(request.actor, Warning::InvalidRequest);
        }
        while let Some(grant) = self.state.find(slot, wanted) {
            self.revoke(slot, &grant);
        }
    }

    /// Revokes a grant's effects, abilities and attributes, in the reverse of the order given.
    pub fn revoke(&mut self, slot: Slot, grant: &SetGrant) {
        let receipt = Receipt { actor: self.state.id(slot), serial: grant.serial };
        self.write().remove(slot, |it: &SetGrant| it.serial == grant.serial);
        self.emit(Output::Revoked { receipt, set: grant.set.get() });
        self.begin_change();
        self.remove_effects(slot, |it| {
            it.tie == grant.serial && !it.flags.has(ActiveEffect::TIED_TO_SOURCE)
        });
        self.revoke_abilities(slot, grant.serial);
        if let Some(set) = grant.set.get() {
            self.remove_attributes(slot, &self.catalog.ability_sets[set].attributes);
        }
        self.recompute(receipt.actor);
        self.end_change();
    }
}
