//! Applies an effect: instantly, as a new lasting effect, or on an existing stack.

use bytemuck::Zeroable;

use super::admit::{Landing, tie_of};
use crate::base::ids::{EffectHandle, Serial, Slot, ValueKey};
use crate::base::math::Num;
use crate::base::refusal::EffectRefusal;
use crate::data::catalog::{Effect, Modifier, Query, Stacking};
use crate::data::rules::{Clock, Operation, Refresh};
use crate::sim::gas::{Call, Gas};
use crate::sim::outputs::{CueKind, EffectChange, Output, Warning};
use crate::sim::phase::Phase;
use crate::state::{ActiveEffect, Context, EffectRequest, HeldModifier, NEVER};

impl Gas<'_> {
    /// Applies an effect. This emits exactly one result, ahead of the outputs of all that follows
    /// from it.
    pub fn apply_effect(&mut self, request: &EffectRequest) {
        let Some(slot) = self.state.slot(request.context.target) else {
            return self.refuse_effect(request, EffectRefusal::InvalidRequest);
        };
        if !self.may_work_on(slot) {
            return;
        }
        let mut spec = *request;
        self.reader().capture(&mut spec, None);
        let (effect, context) = (&self.catalog.effects[spec.effect], &spec.context);
        let landing = match self.admit(slot, &spec) {
            Ok(landing) => landing,
            Err(refusal) => return self.refuse_effect(&spec, refusal),
        };
        let landed = match effect.removes {
            Query::Never => self.land(slot, landing, &spec).is_some(),
            _ => self.as_one_change(|gas| {
                let Some(serial) = gas.land(slot, landing, &spec) else { return false };
                let effects = &gas.catalog.effects;
                gas.remove_effects(slot, |it| {
                    it.serial != serial && effect.removes.matches(&effects[it.effect].identity[..])
                });
                true
            }),
        };
        if !landed {
            return;
        }
        self.recompute(context.source);
        self.run_actions(slot, &effect.on_apply, context);
    }

    /// Returns the serial of the effect if it lasts, or `None` if a full stack denies it.
    #[inline(always)]
    fn land(&mut self, slot: Slot, landing: Landing<'_>, spec: &EffectRequest) -> Option<Serial> {
        Some(match landing {
            Landing::Instant => {
                self.report_applied(spec, Serial::NONE);
                self.execute(slot, spec.effect, &spec.context, 1);
                Serial::NONE
            }
            Landing::New => self.land_new(slot, &self.catalog.effects[spec.effect], spec),
            Landing::OnStack(stack, stacking) => {
                let is_full = stack.stacks >= self.stack_limit(stacking, spec);
                if is_full && !self.overflow(slot, &stack, stacking, spec) {
                    return None;
                }
                let stacks = stack.stacks + u16::from(!is_full);
                // As one change, so that bounds never see the stack between losing its old values
                // and getting the new ones.
                self.as_one_change(|gas| gas.land_on_stack(slot, stack, stacks, stacking, spec));
                stack.serial
            }
        })
    }

    #[inline]
    fn stack_limit(&mut self, stacking: &Stacking, spec: &EffectRequest) -> u16 {
        self.evaluate_interval(&stacking.limit, &Call::of(&spec.context))
            .try_into()
            .unwrap_or(u16::MAX)
    }

    fn report_applied(&mut self, spec: &EffectRequest, serial: Serial) {
        let (target, source) = (spec.context.target, spec.context.source);
        let handle = (serial != Serial::NONE).then_some(EffectHandle { actor: target, serial });
        self.emit(Output::Effect { target, source, effect: spec.effect, result: Ok(handle) });
        for &key in &self.catalog.effects[spec.effect].needs {
            if let Some(name) = key.as_caller().filter(|_| spec.context.values.get(key).is_none()) {
                self.warn(target, Warning::MissingCallerValue(name));
            }
        }
    }

    fn land_new(&mut self, slot: Slot, effect: &Effect, spec: &EffectRequest) -> Serial {
        let serial = self.next_serial(slot);
        self.report_applied(spec, serial);
        let (tie, to_source) = tie_of(spec);
        let mut row =
            ActiveEffect { serial, tie, effect: spec.effect, stacks: 1, ..ActiveEffect::zeroed() };
        row.flags.set(ActiveEffect::TIED_TO_SOURCE, to_source);
        row.flags.set(ActiveEffect::ON_ACTOR_CLOCK, effect.clock == Clock::Actor);
        row.flags.set(ActiveEffect::OF_AURA, spec.flags.has(EffectRequest::OF_AURA));
        let now = self.state.time_on(slot, effect.clock);
        self.adopt_spec(slot, &mut row, &spec.context, Num::ZERO, false);
        row.ends = now.saturating_add(row.duration);
        row.next_run = self.first_run(effect, now, &spec.context);
        self.write().push(slot, row);
        self.schedule(slot, &row);
        if effect.ongoing_requires.matches(self.state.tags(slot)) {
            self.enable_effect(slot, serial);
        } else {
            self.report(slot, &row, EffectChange::Inhibited);
            self.mark_dependants(slot, &effect.dependants);
        }
        serial
    }

    /// Handles an application to a full stack. Returns false if the application is denied.
    fn overflow(
        &mut self,
        slot: Slot,
        stack: &ActiveEffect,
        stacking: &Stacking,
        spec: &EffectRequest,
    ) -> bool {
        for &extra in &stacking.overflow_effects {
            let request = self.make_spec(extra, &spec.context);
            self.request_effect(&request);
        }
        if stacking.deny_overflow {
            self.refuse_effect(spec, EffectRefusal::Overflow);
        }
        if stacking.clear_on_overflow {
            self.remove_effects(slot, |it| it.serial == stack.serial);
            self.recompute(spec.context.source);
        }
        !stacking.deny_overflow
    }

    /// Adds an application to a stack, which then has so many `stacks`.
    fn land_on_stack(
        &mut self,
        slot: Slot,
        stack: ActiveEffect,
        stacks: u16,
        stacking: &Stacking,
        spec: &EffectRequest,
    ) {
        let effect = &self.catalog.effects[spec.effect];
        self.report_applied(spec, stack.serial);
        let duration_before = stack.duration;
        let mut stack = self.replace_spec(slot, stack, spec, stacks);
        let now = self.state.time_on(slot, effect.clock);
        let is_resisted = || self.reader().resisted(slot, effect) < Num::ONE;
        stack.ends = match stacking.refresh {
            // A second stun, shortened by diminishing returns, must not free the victim sooner.
            Refresh::Restart
                if now.saturating_add(stack.duration) < stack.ends && is_resisted() =>
            {
                stack.duration = duration_before;
                stack.ends
            }
            Refresh::Restart => now.saturating_add(stack.duration),
            Refresh::Never => stack.ends,
            Refresh::Extend => stack.ends.saturating_add(stack.duration),
        };
        if stacking.reset_period {
            stack.next_run = self.first_run(effect, now, &spec.context);
        }
        self.store_effect(slot, &stack);
    }

    /// Gives a stack a new spec in place of its own, and so many `stacks`. Call it inside a change,
    /// and store the row that it returns.
    pub(super) fn replace_spec(
        &mut self,
        slot: Slot,
        before: ActiveEffect,
        spec: &EffectRequest,
        stacks: u16,
    ) -> ActiveEffect {
        let (effect, mut stack) =
            (&self.catalog.effects[spec.effect], ActiveEffect { stacks, ..before });
        let pool = self.reader().shield(slot, &before).unwrap_or_default();
        self.forget_spec(slot, &before);
        self.adopt_spec(slot, &mut stack, &spec.context, pool, stacks <= before.stacks);
        // A cue must stop under the source that it started under, or nobody can match the two.
        if stack.is_in_force() && (before.source, before.ability) != (stack.source, stack.ability) {
            self.raise_lasting_cues(slot, &before, CueKind::Removed);
            self.raise_lasting_cues(slot, &stack, CueKind::Added);
        }
        self.update_granted_abilities(
            slot,
            &effect.grants_abilities,
            stack.serial,
            stack.source,
            stack.level,
        );
        if stacks != before.stacks {
            self.report(slot, &stack, EffectChange::Stacks(stacks));
        }
        self.mark_modified(slot, effect);
        stack
    }

    /// Takes from a spec all that a lasting effect keeps: its context, duration and magnitudes.
    /// `pool` is what a shield had left, and `is_full` says that the spec adds no stack.
    fn adopt_spec(
        &mut self,
        slot: Slot,
        row: &mut ActiveEffect,
        context: &Context,
        pool: Num,
        is_full: bool,
    ) {
        let effect = &self.catalog.effects[row.effect];
        let call = Call::of(context);
        (row.source, row.causer, row.ability, row.level) =
            (context.source, context.causer, context.ability, context.level);
        let resisted = match self.catalog.uses.resistances {
            true => self.reader().resisted(slot, effect),
            false => Num::ONE,
        };
        row.duration = self.duration_of(row, &call, resisted);
        let pool = effect.absorbs.as_ref().map(|it| {
            let amount = self.evaluate(&it.amount, &call).max(Num::ZERO);
            match is_full {
                _ if it.pays.is_some() => amount,
                // A full stack is only topped up, and a weak cast takes nothing from a strong one.
                true => (pool + amount).min(amount * row.stacks.into()).max(pool),
                false => pool + amount,
            }
        });
        // A save keeps these with the effect, so that a patched formula can read them again.
        let values = context.values.iter();
        let carried = values.filter(|(key, _)| {
            key.is_read_by_code()
                || effect.carries.contains(key)
                || effect.source_readings.contains(key)
                || matches!(*key, ValueKey::SOURCE_TEAM | ValueKey::SOURCE_REACTIONS)
        });
        self.write().keep_values(slot, row.serial, carried);
        if pool.is_some() || resisted != Num::ONE {
            let own = [
                (ValueKey::SHIELD, pool),
                (ValueKey::RESISTED, Some(resisted).filter(|it| *it != Num::ONE)),
            ];
            self.remember(
                slot,
                row.serial,
                own.into_iter().filter_map(|(key, it)| Some((key, it?))),
            );
        }
        if !effect.holds_modifiers() {
            return;
        }
        for (index, modifier) in effect.modifiers.iter().enumerate() {
            if modifier
                .source_requires
                .as_ref()
                .is_none_or(|it| self.evaluate(it, &call) != Num::ZERO)
                && let Some(value) = self.held_value(modifier, &call)
            {
                let held = HeldModifier {
                    value,
                    effect: row.serial,
                    attribute: modifier.attribute,
                    index: index as u16,
                };
                self.write().push(slot, held);
            }
        }
        self.follow_source(slot, row, 1);
    }

    /// How long an effect lasts. Resistances leave it at least a frame, and an aura holds it with
    /// no end of its own.
    #[inline]
    pub fn duration_of(&mut self, row: &ActiveEffect, call: &Call<'_>, resisted: Num) -> u32 {
        if row.is_of_aura() {
            return NEVER;
        }
        match self.evaluate_span(&self.catalog.effects[row.effect].duration, call) {
            frames if resisted == Num::ONE || frames == 0 || frames == NEVER => frames,
            frames => {
                (Num::from_count(frames) * resisted).snap().round().to_int().max(1).unsigned_abs()
            }
        }
    }

    fn first_run(&mut self, effect: &Effect, now: u32, context: &Context) -> u32 {
        match &effect.period {
            None => NEVER,
            Some(_) if effect.tick_on_apply => now,
            Some(period) => now.saturating_add(self.evaluate_interval(period, &Call::of(context))),
        }
    }

    /// The value that a modifier is held with. One that is infinite is left out, or if it is live,
    /// changes nothing until it has a value.
    pub fn held_value(&mut self, modifier: &Modifier, call: &Call<'_>) -> Option<Num> {
        let neutral = match modifier.op {
            Operation::Add | Operation::AddFinal => Some(Num::ZERO),
            Operation::Multiply | Operation::Divide | Operation::Compound => Some(Num::ONE),
            Operation::Override => None,
        };
        self.finite(&modifier.value, call).or(neutral.filter(|_| modifier.live))
    }
}
