//! An ability's target: choosing one, and whether it is valid.

use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Num, Vec3};
use crate::base::refusal::{Cause, Reason, Refusal};
use crate::data::catalog::{Ability, MAX_LENGTH, Targeting};
use crate::data::rules::Side;
use crate::sim::gas::{Call, Reader};
use crate::state::{ActivationRequest, Body, Context};

impl Reader<'_> {
    /// Settles whom an ability that is starting is aimed at: a taunter, or else the target that it
    /// was given, or else with `auto` the best that it can find.
    #[inline]
    pub(super) fn choose_target(
        self,
        slot: Slot,
        ability: &Ability,
        request: &mut ActivationRequest,
    ) {
        let context = &mut request.context;
        // An effect or an event passes its own actor as the target. An ability that is meant for
        // others ignores that.
        let is_for_others = |it: &Targeting| {
            (it.auto || it.required) && matches!(it.team, Side::Enemies | Side::Others)
        };
        if context.target == context.source
            && ability
                .targeting
                .as_ref()
                .is_some_and(|it| is_for_others(it) && (it.auto || self.taunter(slot).is_some()))
        {
            context.target = ActorId::NONE;
        }
        if !request.flags.has(ActivationRequest::FROM_TRIGGER) {
            context.target = self.under_taunt(slot, ability, context.target);
        }
        if let Some(rules) = ability.targeting.as_ref().filter(|it| it.auto)
            && context.target == ActorId::NONE
            && !(rules.point && context.values.point().is_some())
        {
            context.target = self.best_target(slot, ability, rules, context);
        }
    }

    /// Returns the taunter in place of `wanted`, if the actor is taunted and the ability is aimed
    /// at an enemy or must find one.
    #[inline]
    pub(super) fn under_taunt(self, slot: Slot, ability: &Ability, wanted: ActorId) -> ActorId {
        let Some(taunter) = self.taunter(slot) else { return wanted };
        let is_hostile = match self.state.slot(wanted) {
            Some(other) => self.state.actor(slot).sees_on(Side::Enemies, self.state.actor(other)),
            None => ability
                .targeting
                .as_ref()
                .is_some_and(|it| (it.required || it.auto) && it.team != Side::Allies),
        };
        if is_hostile { taunter } else { wanted }
    }

    #[inline(never)]
    fn best_target(
        self,
        slot: Slot,
        ability: &Ability,
        rules: &Targeting,
        context: &Context,
    ) -> ActorId {
        let is_valid = |target| {
            !self.catalog.settings.dead.matches(self.state.tags_of(target))
                && self.recheck_target(ability, &Context { target, ..*context }).is_ok()
        };
        let lock = self.state.first::<Body>(slot).and_then(|it| it.lock.some());
        if let Some(lock) = lock.filter(|&it| rules.least.is_none() && is_valid(it)) {
            return lock;
        }
        // A range may depend on the target, so only a plain one narrows the search.
        let range = rules.range.as_ref().and_then(|it| it.constant()).unwrap_or(MAX_LENGTH.into());
        let mut best: Option<(Option<Num>, Num, Slot)> = None;
        let mut consider = |other, distance| {
            let target = self.state.id(other);
            let measure = rules
                .least
                .as_ref()
                .map(|it| self.evaluate(it, &Call::of(&Context { target, ..*context })));
            if best.is_none_or(|it| (measure, distance, other) < it) && is_valid(target) {
                best = Some((measure, distance, other));
            }
        };
        self.host.each_near(self, slot, range.min(MAX_LENGTH.into()), &mut consider);
        if rules.team == Side::Allies {
            consider(slot, Num::MAX);
        }
        best.map_or(ActorId::NONE, |it| self.state.id(it.2))
    }

    /// Checks again the target of an ability that is running, or one that it is offered.
    pub(super) fn recheck_target(
        self,
        ability: &Ability,
        context: &Context,
    ) -> Result<(), Refusal> {
        self.check_target_tags(ability, context.target)?;
        self.check_target(ability, context, true)
    }

    /// Checks the context's target; having none is a fault only when `committing`.
    pub(super) fn check_target(
        self,
        ability: &Ability,
        context: &Context,
        committing: bool,
    ) -> Result<(), Refusal> {
        let Some(rules) = &ability.targeting else { return Ok(()) };
        let refuse = |cause| Err(Reason::Target.because(cause));
        let target = self.state.slot(context.target);
        if target.is_none() && (context.target != ActorId::NONE || (committing && rules.required)) {
            return refuse(Cause::NoTarget);
        }
        if let (Some(owner), Some(target)) = (self.state.slot(context.source), target) {
            if !self.state.actor(owner).sees_on(rules.team, self.state.actor(target)) {
                return refuse(Cause::WrongTeam);
            }
            if self.catalog.combat.hidden.matches(self.state.tags(target))
                && self.state.actor(owner).sees_on(Side::Enemies, self.state.actor(target))
            {
                return refuse(Cause::OutOfSight);
            }
            if rules.alive && self.is_dead(target) {
                return refuse(Cause::Dead);
            }
        }
        // If there is a target actor, the point is only where a hit landed. Ignore it, unless the
        // ability targets points.
        let point = context.values.point().filter(|_| target.is_none() || rules.point);
        if committing && rules.point && target.is_none() && point.is_none() {
            return refuse(Cause::NoTarget);
        }
        if rules.range.is_none() && !rules.line_of_sight {
            return Ok(());
        }
        if target.is_some() {
            let feet = self.host.position(self, context.target);
            self.check_reach(rules, context, context.target, feet)?;
        }
        point.map_or(Ok(()), |_| self.check_reach(rules, context, ActorId::NONE, point))
    }

    /// Checks the range and the line of sight to a place, where `target` may be standing.
    fn check_reach(
        self,
        rules: &Targeting,
        context: &Context,
        target: ActorId,
        place: Option<Vec3>,
    ) -> Result<(), Refusal> {
        let refuse = |cause| Err(Reason::Target.because(cause));
        let owner = context.source;
        let Some((from, to)) = self.host.position(self, owner).zip(place) else {
            return refuse(Cause::OutOfRange);
        };
        let range = rules.range.as_ref().map(|it| self.evaluate(it, &Call::of(context)));
        if range.is_some_and(|range| from.distance(to).snap() > range) {
            return refuse(Cause::OutOfRange);
        }
        if rules.line_of_sight && !self.host.sees(self, owner, target, to) {
            return refuse(Cause::OutOfSight);
        }
        Ok(())
    }

    pub(super) fn check_target_tags(
        self,
        ability: &Ability,
        target: ActorId,
    ) -> Result<(), Refusal> {
        target
            .some()
            .map_or(Ok(()), |target| self.check_tags(&ability.target_requires, true, target))
    }
}
