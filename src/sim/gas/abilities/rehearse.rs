//! Starts an ability for a preview. It starts at once and pays its costs, and skips every check.

use super::check::Approved;
use super::cost::CostAmounts;
use crate::base::ids::Slot;
use crate::data::catalog::MAX_COSTS;
use crate::sim::gas::{Call, Gas};
use crate::state::{ActivationRequest, Context, Execution};

impl Gas<'_> {
    /// Returns the execution's context and its costs, or `None` if the actor lacks the ability.
    pub fn rehearse(
        &mut self,
        slot: Slot,
        request: &ActivationRequest,
    ) -> Option<(Context, CostAmounts)> {
        let (reader, ability) = (self.reader(), &self.catalog.abilities[request.ability]);
        let grant = reader.grant_for(slot, request)?;
        let mut request = *request;
        (request.context.ability, request.context.level) =
            (Some(grant.ability).into(), reader.grant_level(slot, &grant));
        reader.choose_target(slot, ability, &mut request);
        let mut context = request.context;
        let mut amounts = CostAmounts::default();
        for (amount, cost) in amounts.iter_mut().zip(&ability.costs).take(MAX_COSTS) {
            *amount = reader.amount(cost, &Call::of(&context));
        }
        context.execution = self.next_serial(slot);
        self.pay(slot, ability, &amounts, &context);
        self.add_tags(slot, &ability.owned_tags);
        self.recompute(context.source);
        let mut execution =
            self.begin_execution(&Approved::unchecked(slot, grant, ability, amounts), &context);
        execution.flags.set(Execution::COMMITTED, true);
        self.store_execution(slot, &execution);
        Some((context, amounts))
    }
}
