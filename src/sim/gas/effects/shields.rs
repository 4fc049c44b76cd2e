//! Shields: pools that lasting effects keep, and that take from a meta attribute before it drains.

use crate::base::ids::{AttributeId, EffectId, Slot, ValueKey};
use crate::base::math::Num;
use crate::sim::gas::{Gas, Reader};
use crate::sim::outputs::EffectChange;
use crate::state::{ActiveEffect, Context, KeptValue};

impl Reader<'_> {
    /// What is left of an effect's pool, if it is a shield.
    pub fn shield(self, slot: Slot, row: &ActiveEffect) -> Option<Num> {
        self.catalog.effects[row.effect].absorbs.as_ref()?;
        self.state.kept_value(slot, row.serial, ValueKey::SHIELD)
    }

    /// The shields that take what `by` writes to an attribute, each with its pool.
    fn shields_against(
        self,
        slot: Slot,
        attribute: AttributeId,
        by: EffectId,
    ) -> impl Iterator<Item = (ActiveEffect, Num)> {
        let effects = &self.catalog.effects;
        self.state.rows::<ActiveEffect>(slot).iter().filter_map(move |row| {
            let absorbs = effects[row.effect].absorbs.as_ref()?;
            let takes =
                absorbs.attribute == attribute && absorbs.from.matches(&effects[by].tags[..]);
            Some((*row, self.shield(slot, row).filter(|_| takes && row.is_in_force())?))
        })
    }
}

impl Gas<'_> {
    /// Spends shields on an amount, the one that ends soonest first. Returns what gets through.
    #[inline(never)]
    pub fn absorb(
        &mut self,
        slot: Slot,
        attribute: AttributeId,
        by: EffectId,
        mut left: Num,
    ) -> Num {
        while left > Num::ZERO {
            let shields = self.reader().shields_against(slot, attribute, by);
            let Some((row, pool)) = shields
                .filter(|it| it.1 > Num::ZERO)
                .min_by_key(|(it, _)| (self.state.time_left(slot, it), it.serial))
            else {
                break;
            };
            let taken = pool.min(left);
            self.set_shield(slot, &row, pool.minus(taken));
            left = left.minus(taken);
        }
        left
    }

    /// Removes the shields that a blow has emptied.
    #[inline(never)]
    pub fn break_shields(
        &mut self,
        slot: Slot,
        attribute: AttributeId,
        by: EffectId,
        blow: &Context,
    ) {
        self.as_one_change(|gas| {
            while let Some((row, _)) =
                { gas.reader().shields_against(slot, attribute, by).find(|it| it.1 <= Num::ZERO) }
            {
                let absorbs = gas.catalog.effects[row.effect].absorbs.as_ref();
                if let Some(event) = absorbs.and_then(|it| it.event) {
                    gas.send_event_of(Some(by), gas.state.id(slot), event, blow, Num::ZERO);
                }
                gas.finish_effect(slot, &row, EffectChange::Removed);
            }
            gas.recompute(blow.source);
        });
    }

    pub(super) fn set_shield(&mut self, slot: Slot, row: &ActiveEffect, pool: Num) {
        let is_pool = |it: &KeptValue| (it.keeper, it.key) == (row.serial, ValueKey::SHIELD);
        self.write().find_mut(slot, is_pool).into_iter().for_each(|it| it.value = pool);
        self.mark_modified(slot, &self.catalog.effects[row.effect]);
    }
}
