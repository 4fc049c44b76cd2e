//! Costs. The amounts are worked out once, so what is checked is exactly what is paid.

use crate::base::ids::{AttributeId, Slot};
use crate::base::math::Num;
use crate::base::refusal::{Cause, Reason, Refusal};
use crate::data::catalog::{Ability, Cost, CostResource, Formula, MAX_COSTS, PlainBound};
use crate::sim::gas::{Call, Gas, Reader};

const PAST_ROUNDING: Num = Num::ratio(1, 256);

/// The amount of each of an ability's costs.
pub(crate) type CostAmounts = [Num; MAX_COSTS];

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn cost_amounts(
        self,
        slot: Slot,
        ability: &Ability,
        call: &Call<'_>,
    ) -> Result<CostAmounts, Refusal> {
        let mut amounts = CostAmounts::default();
        if let [cost] = &ability.costs[..]
            && let Some(amount) = self.easy_amount(slot, cost)
        {
            amounts[0] = amount;
            return Ok(amounts);
        }
        self.work_out_costs(slot, ability, call)
    }

    /// The amount of a cost that is a plain number, if an attribute covers it by more than any
    /// rounding. Most costs are like that.
    #[inline(always)]
    fn easy_amount(self, slot: Slot, cost: &Cost) -> Option<Num> {
        let CostResource::Attribute(id) = cost.resource else { return None };
        let [PlainBound::Number(min), _] = self.catalog.attributes[id].plain_bounds? else {
            return None;
        };
        let (amount, value) = (cost.amount.constant()?, self.state.attribute(slot, id)?);
        let left = value.base.min(value.current) - min.max(Num::ZERO) - amount;
        (left >= PAST_ROUNDING && !self.is_modified(slot, id)).then_some(amount)
    }

    fn work_out_costs(
        self,
        slot: Slot,
        ability: &Ability,
        call: &Call<'_>,
    ) -> Result<CostAmounts, Refusal> {
        let mut amounts = CostAmounts::default();
        for (index, cost) in ability.costs.iter().enumerate().take(MAX_COSTS) {
            amounts[index] = self.amount(cost, call);
            // Two costs on one resource must be affordable together.
            let earlier = ability
                .costs
                .iter()
                .zip(&amounts[..index])
                .filter(|(it, _)| it.resource == cost.resource);
            let spent = earlier.map(|(_, amount)| *amount).sum();
            if !self.can_afford(slot, cost, spent, &call.with_amount(amounts[index])) {
                let cause = match cost.resource {
                    CostResource::Attribute(attribute) => Cause::Attribute(attribute),
                    CostResource::Stat(tag) => Cause::Stat(tag),
                    CostResource::Custom(_) => Cause::Custom(index as u8),
                };
                return Err(Refusal {
                    failure_tag: cost.failure_tag,
                    ..Reason::Cost.because(cause)
                });
            }
        }
        Ok(amounts)
    }

    /// What a cost comes to. Only a plain negative number pays the caster: a formula that goes
    /// below zero makes it free.
    #[inline]
    pub(super) fn amount(self, cost: &Cost, call: &Call<'_>) -> Num {
        let amount = match cost.amount {
            Formula::Constant(amount) => amount,
            _ => self.evaluate(&cost.amount, call).max(Num::ZERO),
        };
        if matches!(cost.resource, CostResource::Stat(_)) { amount.round() } else { amount }
    }

    #[inline]
    fn can_afford(self, slot: Slot, cost: &Cost, spent: Num, call: &Call<'_>) -> bool {
        let available = match cost.resource {
            CostResource::Attribute(id) => match self.spendable(slot, id) {
                Some(available) => available,
                None => return false,
            },
            CostResource::Stat(tag) => Num::from_count(self.state.stat(slot, tag)),
            CostResource::Custom(custom) => {
                return self.host.can_pay(self, custom, &call.with_amount(spent + call.amount));
            }
        };
        let left = available.minus(spent);
        call.amount <= Num::ZERO
            || left.minus(call.amount) >= Num::ZERO
            || (cost.overdraw && left > Num::ZERO && call.amount < Num::MAX)
    }

    /// How much can come off an attribute's base before it, or the current value, runs out.
    #[inline]
    pub fn spendable(self, slot: Slot, id: AttributeId) -> Option<Num> {
        let value = self.state.attribute(slot, id)?;
        let min = self.bound(slot, &self.catalog.attributes[id].min, Num::MIN);
        let floor = min.max(Num::ZERO);
        // Any part that the lower bound would clamp away would be free.
        let plain = value.current.minus(floor).min(value.base.minus(min));
        if !self.is_modified(slot, id) {
            return Some(plain);
        }
        // Under a multiplier, each point of the base takes more than a point of the current value.
        let [now, lower] =
            [value.base, value.base - Num::ONE].map(|it| self.modified(slot, id, it));
        Some(match (now - lower).saturate() > Num::ONE {
            true => plain.min(((now - floor.into()) / (now - lower)).saturate()),
            false => plain,
        })
    }
}

impl Gas<'_> {
    #[inline]
    pub(super) fn pay_cost(&mut self, slot: Slot, cost: &Cost, call: &Call<'_>) {
        match cost.resource {
            CostResource::Attribute(id) => {
                if self.add_to_plain_base(slot, id, -call.amount, call.source).is_none()
                    && let Some(base) = self.state.attribute(slot, id).map(|it| it.base)
                {
                    self.set_base(slot, id, base.minus(call.amount), call.source);
                }
            }
            CostResource::Stat(tag) => self.add_stat(slot, tag, (-call.amount).to_int()),
            CostResource::Custom(custom) => self.host.pay(self, custom, call),
        }
    }
}
