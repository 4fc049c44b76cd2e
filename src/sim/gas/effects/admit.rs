//! Checks whether an effect can be applied, and whether it is instant, new or joins a stack.

use crate::base::ids::{ExecutionHandle, Serial, Slot};
use crate::base::math::Num;
use crate::base::refusal::{EffectRefusal, Limit};
use crate::data::catalog::{DurationPolicy, Effect, Stacking};
use crate::sim::gas::{Call, Gas, Reader};
use crate::state::{ActiveEffect, EffectRequest, Flags, Grant};

pub(super) enum Landing<'a> {
    Instant,
    New,
    OnStack(ActiveEffect, &'a Stacking),
}

impl<'a> Gas<'a> {
    /// Decides whether and how an effect lands. This changes nothing but the random stream, and
    /// that only once every other check has passed.
    pub(super) fn admit(
        &mut self,
        slot: Slot,
        spec: &EffectRequest,
    ) -> Result<Landing<'a>, EffectRefusal> {
        let effect = &self.catalog.effects[spec.effect];
        let call = Call::of(&spec.context);
        if spec.flags.has(EffectRequest::OVERFULL) {
            self.scratch.count_refusal(Limit::Values);
        }
        self.reader().check_effect(slot, effect, spec, &call)?;
        let stack = effect
            .stacking
            .as_ref()
            .and_then(|it| Some((self.reader().stack_for(slot, it, spec)?, it)));
        let landing = match stack {
            Some((stack, stacking)) => Landing::OnStack(stack, stacking),
            None if effect.duration == DurationPolicy::Instant => Landing::Instant,
            None => match self.reader().room_for(slot, effect) {
                Ok(()) => Landing::New,
                Err(limit) => {
                    self.scratch.count_refusal(limit);
                    return Err(EffectRefusal::Capacity);
                }
            },
        };
        if let Some(chance) = &effect.chance {
            let chance = self.evaluate(chance, &call);
            let is_lucky = match self.scratch.preview {
                Some(_) => chance >= Num::HALF,
                None => self.draw(self.random_owner(&call), |_, random| random.chance(chance)),
            };
            if !is_lucky {
                return Err(EffectRefusal::Chance);
            }
        }
        Ok(landing)
    }
}

/// The serial that an application is tied to, and whether that is an execution of its source.
pub(super) fn tie_of(spec: &EffectRequest) -> (Serial, bool) {
    match spec.flags.has(EffectRequest::TIED) {
        true => (spec.context.execution, true),
        false => (spec.serial, false),
    }
}

impl Reader<'_> {
    #[inline]
    pub(super) fn check_effect(
        self,
        slot: Slot,
        effect: &Effect,
        spec: &EffectRequest,
        call: &Call<'_>,
    ) -> Result<(), EffectRefusal> {
        let (serial, to_source) = tie_of(spec);
        let lasts = effect.duration != DurationPolicy::Instant;
        if lasts
            && to_source
            && !self.state.is_running(ExecutionHandle { actor: call.source, serial })
        {
            return Err(EffectRefusal::InvalidRequest);
        }
        if spec.flags.has(EffectRequest::OVERFULL) {
            return Err(EffectRefusal::Capacity);
        }
        let refuses = |held: &ActiveEffect| {
            let guard = &self.catalog.effects[held.effect];
            held.is_in_force()
                && (guard.immune_to.matches(&effect.identity[..])
                    || guard.immune_to_sources & spec.source_matches.0 != 0
                    || (guard.resists.is_some()
                        && !spec.flags.has(EffectRequest::OF_AURA)
                        && self.resistance(slot, held, effect) == Some(Num::ZERO)))
        };
        if let Some(guard) = self.state.find(slot, refuses) {
            return Err(EffectRefusal::Immune(guard.effect));
        }
        let tags = self.state.tags(slot);
        if !effect.apply_requires.matches(tags)
            || effect.remove_when.matches(tags)
            || effect
                .source_requires
                .as_ref()
                .is_some_and(|it| self.evaluate(it, call) == Num::ZERO)
        {
            return Err(EffectRefusal::Requirements);
        }
        if !lasts && effect.vetoed_by.matches(tags) {
            return Err(EffectRefusal::Vetoed);
        }
        match effect.checks.iter().all(|&check| self.host.check(self, check, call)) {
            true => Ok(()),
            false => Err(EffectRefusal::Check),
        }
    }

    /// The stack that an application joins. Applications with different ties do not share a stack,
    /// so that each can be taken back.
    fn stack_for(
        self,
        slot: Slot,
        stacking: &Stacking,
        spec: &EffectRequest,
    ) -> Option<ActiveEffect> {
        let (tie, to_source) = tie_of(spec);
        let flags = Flags::default()
            .with(ActiveEffect::TIED_TO_SOURCE, to_source)
            .with(ActiveEffect::OF_AURA, spec.flags.has(EffectRequest::OF_AURA));
        let (effect, source) = (spec.effect, spec.context.source);
        let new = ActiveEffect { effect, source, tie, flags, ..bytemuck::Zeroable::zeroed() };
        self.state.find(slot, |held: &ActiveEffect| held.stacks_with(&new, stacking.by))
    }

    /// Whether one more of a lasting effect fits on an actor, or else which table is full.
    pub fn room_for(self, slot: Slot, effect: &Effect) -> Result<(), Limit> {
        let held = self.state.rows::<ActiveEffect>(slot);
        let limit = usize::from(self.catalog.limits.effects);
        let makes_room = || {
            held.iter()
                .any(|it| effect.removes.matches(&self.catalog.effects[it.effect].identity[..]))
        };
        let grants = self.state.count::<Grant>(slot) + effect.grants_abilities.len();
        if held.len() > limit || (held.len() == limit && !makes_room()) {
            return Err(Limit::Effects);
        }
        if grants > usize::from(self.catalog.limits.grants) { Err(Limit::Grants) } else { Ok(()) }
    }
}
