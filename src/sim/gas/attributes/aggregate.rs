//! Aggregation: how the modifiers of lasting effects combine into a current value.

use crate::base::ids::{AttributeId, Slot};
use crate::base::math::{Num, Wide};
use crate::data::catalog::Modifier;
use crate::data::rules::Operation;
use crate::sim::gas::{Call, Gas, Reader};
use crate::state::{ActiveEffect, HeldModifier};

/// The running totals of one attribute's modifiers. The result is `((base + add) × multiply ÷
/// divide × compound) + add_final`, or the latest override. A total that nothing has changed is
/// `None`, and costs nothing.
#[derive(Clone, Copy, Default)]
struct Aggregator {
    add: Option<Wide>,
    multiply: Option<Wide>,
    divide: Option<Wide>,
    compound: Option<Wide>,
    add_final: Option<Wide>,
    overridden: Option<Num>,
}

impl Aggregator {
    fn with(mut self, AppliedModifier { op, value, stacks }: AppliedModifier) -> Self {
        let wide = Wide::from(value);
        let copies = |one: Wide| if stacks == 1 { one } else { one * Num::from(stacks).into() };
        let sum = |total: Option<Wide>| Some(total.map_or(copies(wide), |it| it + copies(wide)));
        let factor =
            |total: Option<Wide>| Some(total.unwrap_or(Wide::ONE) + copies(wide - Wide::ONE));
        match op {
            Operation::Add => self.add = sum(self.add),
            Operation::Multiply => self.multiply = factor(self.multiply),
            Operation::Divide => self.divide = factor(self.divide),
            Operation::Compound => {
                self.compound = Some(self.compound.unwrap_or(Wide::ONE) * wide.powi(stacks));
            }
            Operation::AddFinal => self.add_final = sum(self.add_final),
            Operation::Override => self.overridden = Some(value),
        }
        self
    }

    fn result(self, base: Num) -> Wide {
        if let Some(value) = self.overridden {
            return value.into();
        }
        let mut value = Wide::from(base);
        value = self.add.map_or(value, |it| value + it);
        value = self.multiply.map_or(value, |it| value * it);
        value = self.divide.filter(|it| it.saturate() != Num::ZERO).map_or(value, |it| value / it);
        value = self.compound.map_or(value, |it| value * it);
        self.add_final.map_or(value, |it| value + it)
    }
}

#[derive(Clone, Copy)]
struct AppliedModifier {
    op: Operation,
    value: Num,
    stacks: u16,
}

impl AppliedModifier {
    fn is_penalty(self) -> bool {
        match self.op {
            Operation::Add | Operation::AddFinal => self.value < Num::ZERO,
            Operation::Multiply | Operation::Compound => self.value < Num::ONE,
            Operation::Divide => self.value > Num::ONE,
            Operation::Override => false,
        }
    }
}

impl<'a> Reader<'a> {
    /// The effect that a held modifier belongs to, and its definition.
    pub fn modifier_origin(
        self,
        slot: Slot,
        held: &HeldModifier,
    ) -> Option<(ActiveEffect, &'a Modifier)> {
        let effect = self.state.effect(slot, held.effect)?;
        Some((effect, self.catalog.effects[effect.effect].modifiers.get(usize::from(held.index))?))
    }

    pub fn modifier_counts(self, slot: Slot, effect: &ActiveEffect, modifier: &Modifier) -> bool {
        effect.is_in_force() && modifier.target_requires.matches(self.state.tags(slot))
    }

    fn applied(self, slot: Slot, held: &HeldModifier) -> Option<AppliedModifier> {
        let (effect, modifier) = self.modifier_origin(slot, held)?;
        let applied = AppliedModifier { op: modifier.op, value: held.value, stacks: effect.stacks };
        self.modifier_counts(slot, &effect, modifier).then_some(applied)
    }

    #[inline]
    pub fn is_modified(self, slot: Slot, attribute: AttributeId) -> bool {
        self.state.rows::<HeldModifier>(slot).iter().any(|held| held.attribute == attribute)
    }

    /// The current value that this base would give, before its bounds.
    pub fn modified(self, slot: Slot, attribute: AttributeId, base: Num) -> Wide {
        let held = self.state.rows::<HeldModifier>(slot).iter();
        let held = held.filter(|held| held.attribute == attribute);
        let modifiers = held.filter_map(|held| self.applied(slot, held));
        if !self.catalog.attributes[attribute].strongest_penalty_only {
            return modifiers.fold(Aggregator::default(), Aggregator::with).result(base);
        }
        // The strongest penalty is the one that leaves the least, whatever its operation.
        let bonuses = modifiers
            .clone()
            .filter(|applied| !applied.is_penalty())
            .fold(Aggregator::default(), Aggregator::with);
        let penalised = modifiers
            .filter(|applied| applied.is_penalty())
            .map(|applied| bonuses.with(applied).result(base));
        penalised.min_by_key(|it| it.order()).unwrap_or_else(|| bonuses.result(base))
    }

    /// The current value before its bounds. One that is too large is the bound that it passes, or
    /// `None` if there is no such bound.
    pub fn aggregate(self, slot: Slot, attribute: AttributeId, base: Num) -> Option<Num> {
        let value = self.modified(slot, attribute, base);
        value.narrow().or_else(|| self.bound_toward(slot, attribute, value.saturate() > Num::ZERO))
    }

    /// What a live modifier's formula gives now. It has none if that is infinite, or if it follows
    /// a source that has gone or is going.
    pub fn live_value(self, slot: Slot, held: &HeldModifier) -> Option<Num> {
        let (effect, modifier) = self.modifier_origin(slot, held).filter(|it| it.1.live)?;
        let is_gone =
            effect.source == self.scratch.leaving || self.state.slot(effect.source).is_none();
        if modifier.follows_source && is_gone {
            return None;
        }
        self.finite(&modifier.value, &Call::of(&self.effect_context(slot, &effect)))
    }
}

impl Gas<'_> {
    /// The current value before its bounds. Modifiers whose result is too large are reported, and
    /// leave the base as it is.
    #[inline(never)]
    pub(super) fn aggregate(&mut self, slot: Slot, attribute: AttributeId, base: Num) -> Num {
        self.update_live_modifiers(slot, attribute);
        let value = self.reader().aggregate(slot, attribute, base);
        self.expect_finite(value, self.state.id(slot)).unwrap_or(base)
    }

    /// Re-evaluates an attribute's live modifiers. One that has no value now keeps its last.
    fn update_live_modifiers(&mut self, slot: Slot, attribute: AttributeId) {
        for index in 0..self.state.count::<HeldModifier>(slot) {
            let held = &self.state.rows::<HeldModifier>(slot)[index];
            if held.attribute == attribute
                && let Some(value) = self.reader().live_value(slot, held)
            {
                self.write().rows_mut::<HeldModifier>(slot)[index].value = value;
            }
        }
    }
}
