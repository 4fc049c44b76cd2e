//! Lasting changes to base values, and the meta attributes that pass them on.

use crate::base::ids::{AttributeId, EffectId, Slot};
use crate::base::math::Num;
use crate::data::catalog::Meta;
use crate::data::rules::Operation;
use crate::sim::gas::Gas;
use crate::state::Context;

impl Gas<'_> {
    /// Applies one modifier of an instant or periodic effect, once for each stack.
    pub fn modify_base(
        &mut self,
        slot: Slot,
        attribute: AttributeId,
        (op, value, stacks): (Operation, Num, u16),
        effect: EffectId,
        context: &Context,
    ) {
        let Some(base) = self.state.attribute(slot, attribute).map(|row| row.base) else { return };
        let result = match op {
            Operation::Add | Operation::AddFinal => base + value * stacks.into(),
            Operation::Multiply | Operation::Compound => base * value.powi(stacks.into()),
            Operation::Divide if value == Num::ZERO => base,
            Operation::Divide => base / value.powi(stacks.into()),
            Operation::Override => value,
        };
        match &self.catalog.attributes[attribute].meta {
            Some(meta) => self.apply_meta(slot, meta, result.snap(), effect, context),
            None => self.set_base(slot, attribute, result, context.source),
        }
    }

    /// Spreads a meta attribute's amount over its targets. Each takes what it has room for, and the
    /// last takes the rest.
    fn apply_meta(
        &mut self,
        slot: Slot,
        meta: &Meta,
        amount: Num,
        effect: EffectId,
        context: &Context,
    ) {
        if amount <= Num::ZERO {
            return;
        }
        let actor = self.state.id(slot);
        if let Some(message) = meta.message {
            self.send_message(message, actor, context, Some(effect), amount);
        }
        if let Some(event) = meta.event {
            self.send_event(actor, event, context, amount);
        }
        let mut left = amount;
        for (index, &id) in meta.into.iter().enumerate() {
            let Some(base) = self.state.attribute(slot, id).map(|row| row.base) else { continue };
            let attribute = &self.catalog.attributes[id];
            let room = match meta.drains {
                true => base - self.reader().floor(slot, attribute),
                false => self.reader().bounds(slot, attribute).1 - base,
            };
            let taken =
                if index + 1 == meta.into.len() { left } else { room.clamp(Num::ZERO, left) };
            self.set_base(
                slot,
                id,
                if meta.drains { base - taken } else { base + taken },
                context.source,
            );
            left = (left - taken).snap();
        }
    }
}
