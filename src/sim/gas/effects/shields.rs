//! Shields: lasting effects with a pool that absorbs a meta attribute, such as damage, before it
//! reaches health.

use crate::base::ids::{ActorId, AttributeId, EffectId, Slot, ValueKey};
use crate::base::math::Num;
use crate::sim::gas::{Call, Gas, Reader};
use crate::sim::outputs::EffectChange;
use crate::state::{ActiveEffect, Context, EffectRequest, KeptValue};

impl Reader<'_> {
    /// What is left of an effect's pool, if it is a shield.
    pub fn shield(self, slot: Slot, row: &ActiveEffect) -> Option<Num> {
        let absorbs = self.catalog.effects[row.effect].absorbs.as_ref()?;
        let kept = self.state.kept_value(slot, row.serial, ValueKey::SHIELD)?;
        // A shield with `pays` has no pool. It stores how much each point of that attribute
        // absorbs.
        let points =
            absorbs.pays.map(|it| self.spendable(slot, it).unwrap_or_default().max(Num::ZERO));
        Some(points.map_or(kept, |it| (it * kept).tidy()))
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
        attacker: ActorId,
    ) -> Num {
        let mut last = None;
        while left > Num::ZERO {
            let shields = self.reader().shields_against(slot, attribute, by);
            let order = |it: &ActiveEffect| Some((self.state.time_left(slot, it), it.serial));
            let Some((row, pool)) =
                shields.filter(|it| order(&it.0) > last).min_by_key(|it| order(&it.0))
            else {
                break;
            };
            last = order(&row);
            let Some(absorbs) = &self.catalog.effects[row.effect].absorbs else { break };
            let wanted = absorbs.share.as_ref().map_or(left, |share| {
                let share = self
                    .reader()
                    .evaluate(share, &Call::of(&self.reader().effect_context(slot, &row)));
                (left * share.clamp(Num::ZERO, Num::ONE)).tidy_product()
            });
            let taken = pool.min(wanted).min(left);
            match absorbs.pays.and_then(|it| self.state.attribute(slot, it)).copied() {
                Some(payer) if taken > Num::ZERO => {
                    let worth = self
                        .state
                        .kept_value(slot, row.serial, ValueKey::SHIELD)
                        .unwrap_or(Num::ONE);
                    self.set_base(
                        slot,
                        payer.attribute,
                        payer.base.minus((taken / worth).tidy()),
                        attacker,
                    );
                }
                None if absorbs.pays.is_none() => self.set_shield(slot, &row, pool.minus(taken)),
                _ => {}
            }
            left = left.minus(taken);
        }
        left
    }

    /// Moves the shields that are waiting to land ahead of other actors' effects, so that one which
    /// is raised on the frame of a blow takes it, whichever of the two actors has the lower slot.
    pub(super) fn put_shields_first(&mut self) {
        let effects = &self.catalog.effects;
        let first = self.state.effects.all().len() - self.state.effects.waiting().len();
        let mut placed = first;
        for index in first..self.state.effects.all().len() {
            let (earlier, request) =
                (&self.state.effects.all()[placed..index], &self.state.effects.all()[index]);
            let ends = |it: &EffectRequest| (it.context.source, it.context.target);
            // What one actor does to another stays in the order that it was written.
            if request.op == EffectRequest::APPLY
                && effects[request.effect].absorbs.is_some()
                && self.scratch.allows(earlier.len())
                && earlier.iter().all(|it| ends(it) != ends(request))
            {
                self.write().effects().all_mut()[placed..=index].rotate_right(1);
                placed += 1;
            }
        }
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
            while let Some((row, _)) = {
                gas.reader()
                    .shields_against(slot, attribute, by)
                    .find(|it| it.1 <= Num::ZERO && !gas.catalog.effects[it.0.effect].pays())
            } {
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
