//! Commits, channels, and costs that are paid on a hit.

use super::cost::CostAmounts;
use super::room::Payment;
use crate::base::ids::{ActorId, Serial, Slot, ValueKey};
use crate::base::math::Num;
use crate::base::refusal::{Cause, Refusal};
use crate::data::catalog::{Ability, CostResource};
use crate::sim::gas::{Call, Gas, Reader};
use crate::sim::outputs::{EndReason, Limit, Output, Warning};
use crate::sim::phase::Phase;
use crate::state::{ActiveWait, CommitRequest, Context, Execution, NEVER, Running};

impl Reader<'_> {
    /// The context for a hit's costs: the execution's, or the grant's if none is running.
    pub fn hit_context(self, slot: Slot, running: Running) -> Option<Context> {
        if let Some(execution) = self.state.find(slot, |it: &Execution| running.includes(it)) {
            return Some(self.execution_context(slot, &execution));
        }
        let level = self.level_of(slot, running.ability.get()?)?;
        let context = Context::between(running.handle.actor, ActorId::NONE);
        Some(Context { ability: running.ability, level, ..context })
    }
}

impl Gas<'_> {
    pub fn request_commit(&mut self, running: Running) {
        let fitted = self.write().commits().push(CommitRequest { running, spare: 0 });
        self.expect_room(fitted, running.handle.actor, Limit::Requests);
    }

    #[inline]
    pub fn serve_commits(&mut self) {
        self.serve(
            |gas| gas.write().commits(),
            |gas, &CommitRequest { running, .. }| {
                let actor = running.handle.actor;
                let Some(slot) = gas.slot_or_warn(actor) else { return };
                let unpaid =
                    |it: &Execution| running.includes(it) && !it.flags.has(Execution::COMMITTED);
                if gas.state.find(slot, unpaid).is_none() {
                    gas.warn(actor, Warning::InvalidRequest);
                }
                while let Some(execution) = gas.state.find(slot, unpaid) {
                    gas.commit(slot, execution.serial);
                }
            },
        );
    }

    /// Checks again, then pays all or nothing. An execution commits at most once.
    pub(super) fn commit(&mut self, slot: Slot, serial: Serial) {
        let execution = self.state.execution(slot, serial);
        let Some(mut execution) = execution.filter(|it| !it.flags.has(Execution::COMMITTED)) else {
            return;
        };
        let ability = &self.catalog.abilities[execution.ability];
        self.recompute(self.state.id(slot));
        let reader = self.reader();
        let context = reader.execution_context(slot, &execution);
        let checked = reader.check_cooldown(slot, ability, &Call::of(&context)).and_then(|()| {
            let amounts = reader.cost_amounts(slot, ability, &Call::of(&context))?;
            reader.check_cooldown_room(slot, ability)?;
            reader.check_room(slot, ability, &context, Payment::Commit)?;
            reader.check_cooldown_length(ability, &Call::of(&context))?;
            reader.recheck_target(ability, &context).map(|()| amounts)
        });
        match checked {
            Ok(amounts) => {
                self.emit(Output::Commit {
                    actor: context.source,
                    ability: execution.ability,
                    result: Ok(()),
                });
                self.mark_committed(slot, &mut execution, &context);
                self.store_execution(slot, &execution);
                self.write().remove(slot, |row: &ActiveWait| {
                    row.execution == serial && ability.waits[usize::from(row.index)].until_commit
                });
                self.pay(slot, ability, &amounts, &context);
                self.run_ability_actions(slot, serial, &ability.on_commit);
            }
            Err(refusal) => self.fail_commit(slot, &execution, refusal),
        }
    }

    fn fail_commit(&mut self, slot: Slot, execution: &Execution, refusal: Refusal) {
        let actor = self.state.id(slot);
        if let Cause::Full(limit) = refusal.cause {
            self.scratch.count_refusal(limit);
        }
        self.emit(Output::Commit { actor, ability: execution.ability, result: Err(refusal) });
        self.show_failure(actor, execution.ability, &refusal);
        self.end(slot, execution.serial, EndReason::CommitFailed);
    }

    #[inline]
    pub(super) fn mark_committed(&self, slot: Slot, execution: &mut Execution, context: &Context) {
        let period = self.catalog.abilities[execution.ability].channel.as_ref();
        execution.flags.set(Execution::COMMITTED, true);
        execution.next_payment = period.map_or(NEVER, |period| {
            self.state.local_time(slot).saturating_add(self.reader().whole(
                period,
                &Call::of(context),
                1,
            ))
        });
    }

    /// Runs `on_pulse` for a period that is over. Returns the execution, if it is still running.
    #[inline(never)]
    pub(super) fn pulse(&mut self, slot: Slot, execution: &Execution) -> Option<Execution> {
        let ability = &self.catalog.abilities[execution.ability];
        // An action may end the ability, which must not pulse again for that.
        self.store_execution(slot, &Execution { next_payment: NEVER, ..*execution });
        let context = self.reader().execution_context(slot, execution);
        if self.reader().recheck_target(ability, &context).is_ok() {
            self.run_ability_actions(slot, execution.serial, &ability.on_pulse);
        }
        self.state.execution(slot, execution.serial)
    }

    pub(super) fn pay(
        &mut self,
        slot: Slot,
        ability: &Ability,
        amounts: &CostAmounts,
        context: &Context,
    ) {
        let call = Call::of(context);
        if let Some(cooldown) = &ability.cooldown {
            self.start_cooldown(slot, cooldown, &call);
        }
        self.pay_costs(slot, ability, amounts, &call);
    }

    fn pay_costs(&mut self, slot: Slot, ability: &Ability, amounts: &CostAmounts, call: &Call<'_>) {
        for (cost, &amount) in ability.costs.iter().zip(amounts).filter(|(cost, _)| !cost.on_hit) {
            self.pay_cost(slot, cost, &call.with_amount(amount));
        }
    }

    #[inline]
    pub(super) fn pay_channels(&mut self, slot: Slot) {
        let now = self.state.local_time(slot);
        while let Some(mut execution) =
            self.state.find(slot, |it: &Execution| it.next_payment <= now)
        {
            let ability = &self.catalog.abilities[execution.ability];
            if !ability.on_pulse.is_empty() {
                let Some(pulsed) = self.pulse(slot, &execution) else { continue };
                execution = pulsed;
            }
            let context = self.reader().execution_context(slot, &execution);
            let call = Call::of(&context);
            let amounts = self.reader().cost_amounts(slot, ability, &call);
            match amounts.and_then(|amounts| {
                self.reader().check_room(slot, ability, &context, Payment::Channel)?;
                self.reader().recheck_target(ability, &context).map(|()| amounts)
            }) {
                Ok(amounts) => {
                    self.mark_committed(slot, &mut execution, &context);
                    execution.flags.set(Execution::PAID_FOR_HIT, false);
                    self.store_execution(slot, &execution);
                    self.pay_costs(slot, ability, &amounts, &call);
                    self.run_ability_actions(slot, execution.serial, &ability.on_channel);
                }
                Err(refusal) => self.fail_commit(slot, &execution, refusal),
            }
        }
    }

    /// Pays the `on_hit` costs of the context's ability, once for an execution or for each period
    /// of a channel; true if there was something to pay. An execution that has ended cannot
    /// remember that, so whoever holds its contexts must then mark them as paid.
    pub fn pay_for_hit(&mut self, context: &Context) -> bool {
        let Some((slot, ability)) = self.state.slot(context.source).zip(context.ability.get())
        else {
            return false;
        };
        let costs = self.catalog.abilities[ability].costs.iter().filter(|cost| cost.on_hit);
        let running = self.write().find_mut(slot, |it: &Execution| it.serial == context.execution);
        let is_running = running.is_some();
        let paid = running.map_or(context.is_paid(), |execution| {
            let paid = execution.flags.has(Execution::PAID_FOR_HIT);
            execution.flags.set(Execution::PAID_FOR_HIT, true);
            paid
        });
        if paid || costs.clone().next().is_none() {
            return false;
        }
        if is_running {
            self.remember(slot, context.execution, [context.paid_mark()]);
        }
        let call = Call::of(context);
        for cost in costs {
            let mut amount = self.reader().amount(cost, &call);
            // The cost was checked at the start, and something else may have been paid since.
            if let CostResource::Attribute(id) = cost.resource
                && (!cost.overdraw || amount == Num::MAX)
            {
                amount = amount
                    .min(self.reader().spendable(slot, id).unwrap_or_default().max(Num::ZERO));
            }
            self.pay_cost(slot, cost, &call.with_amount(amount));
        }
        true
    }
}

impl Context {
    /// The value that marks a context's `on_hit` costs as paid. It names the execution, since
    /// values are handed on to the abilities that this one starts.
    fn paid_mark(&self) -> (ValueKey, Num) {
        (ValueKey::PAID, Num::from_count(self.execution.0))
    }

    fn is_paid(&self) -> bool {
        let (key, serial) = self.paid_mark();
        self.values.get(key) == Some(serial)
    }

    /// Marks the `on_hit` costs as paid. Returns false if there is no room for the mark.
    #[must_use]
    pub fn mark_paid(&mut self) -> bool {
        let (key, serial) = self.paid_mark();
        self.values.set(key, serial)
    }
}
