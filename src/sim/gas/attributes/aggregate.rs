//! Aggregation: how the modifiers of lasting effects combine into a current value.

use crate::base::ids::{AttributeId, Slot};
use crate::base::math::Num;
use crate::data::catalog::Modifier;
use crate::data::rules::Operation;
use crate::sim::gas::{Call, Gas, Reader};
use crate::state::{ActiveEffect, HeldModifier};

/// The running totals of one attribute's modifiers. The result is `((base + add) × multiply ÷
/// divide × compound) + add_final`, or the latest override.
#[derive(Clone, Copy)]
struct Aggregator {
    add: Num,
    multiply: Num,
    divide: Num,
    compound: Num,
    add_final: Num,
    overridden: Option<Num>,
}

impl Aggregator {
    const NEUTRAL: Self = Self {
        add: Num::ZERO,
        multiply: Num::ONE,
        divide: Num::ONE,
        compound: Num::ONE,
        add_final: Num::ZERO,
        overridden: None,
    };

    fn with(mut self, AppliedModifier { op, value, stacks }: AppliedModifier) -> Self {
        let copies = Num::from(stacks);
        match op {
            Operation::Add => self.add += value * copies,
            Operation::Multiply => self.multiply += (value - Num::ONE) * copies,
            Operation::Divide => self.divide += (value - Num::ONE) * copies,
            Operation::Compound => self.compound *= value.powi(stacks.into()),
            Operation::AddFinal => self.add_final += value * copies,
            Operation::Override => self.overridden = Some(value),
        }
        self
    }

    fn result(self, base: Num) -> Num {
        self.overridden.unwrap_or_else(|| {
            let multiplied = (base + self.add).snap() * self.multiply.snap();
            let divided = match self.divide.snap() {
                Num::ZERO | Num::ONE => multiplied,
                divisor => multiplied / divisor,
            };
            (divided * self.compound + self.add_final).snap()
        })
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
}

impl Gas<'_> {
    /// The current value before its bounds.
    #[inline]
    pub(super) fn aggregate(&mut self, slot: Slot, attribute: AttributeId, base: Num) -> Num {
        if self.state.rows::<HeldModifier>(slot).iter().all(|held| held.attribute != attribute) {
            return base;
        }
        self.modified(slot, attribute, base)
    }

    #[inline(never)]
    fn modified(&mut self, slot: Slot, attribute: AttributeId, base: Num) -> Num {
        self.update_live_modifiers(slot, attribute);
        let reader = self.reader();
        let held = reader
            .state
            .rows::<HeldModifier>(slot)
            .iter()
            .filter(|held| held.attribute == attribute);
        let modifiers = held.filter_map(|held| reader.applied(slot, held));
        if !self.catalog.attributes[attribute].strongest_penalty_only {
            return modifiers.fold(Aggregator::NEUTRAL, Aggregator::with).result(base);
        }
        // The strongest penalty is the one that leaves the least, whatever its operation.
        let bonuses = modifiers
            .clone()
            .filter(|applied| !applied.is_penalty())
            .fold(Aggregator::NEUTRAL, Aggregator::with);
        let penalised = modifiers
            .filter(|applied| applied.is_penalty())
            .map(|applied| bonuses.with(applied).result(base));
        penalised.min().unwrap_or_else(|| bonuses.result(base))
    }

    /// Re-evaluates an attribute's live modifiers. One whose source has gone keeps its last value.
    fn update_live_modifiers(&mut self, slot: Slot, attribute: AttributeId) {
        for index in 0..self.state.count::<HeldModifier>(slot) {
            let reader = self.reader();
            let held = reader
                .state
                .row::<HeldModifier>(slot, index)
                .filter(|it| it.attribute == attribute);
            let Some((effect, modifier)) =
                held.and_then(|held| reader.modifier_origin(slot, &held))
            else {
                continue;
            };
            if modifier.live
                && !(modifier.follows_source && reader.state.slot(effect.source).is_none())
            {
                let value = reader
                    .evaluate(&modifier.value, &Call::of(&reader.effect_context(slot, &effect)));
                self.write().rows_mut::<HeldModifier>(slot)[index].value = value;
            }
        }
    }
}
