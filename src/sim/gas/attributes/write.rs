//! Writes to base values, directly or through a meta attribute such as `Damage`.

use crate::base::ids::{ActorId, AttributeId, EffectId, Slot, ValueKey};
use crate::base::math::{Num, Wide};
use crate::data::catalog::{Formula, Meta, PlainBound};
use crate::data::rules::Operation;
use crate::sim::gas::{Call, Gas};
use crate::sim::outputs::{Limit, Output};
use crate::sim::scratch::Written;
use crate::state::{Actor, AttributeValue, Context, Flags};

impl Gas<'_> {
    /// The fast path for adding to a base value when nothing else follows from it, as with most
    /// costs and regeneration. Otherwise it changes nothing and returns `None`, and the caller must
    /// use `set_base`.
    pub fn add_to_plain_base(
        &mut self,
        slot: Slot,
        id: AttributeId,
        amount: Num,
        instigator: ActorId,
    ) -> Option<()> {
        let (attribute, actor) = (&self.catalog.attributes[id], self.state.actor(slot));
        let [min, max] = attribute.plain_bounds.as_ref()?;
        if self.scratch.open_changes > 0
            || !self.scratch.dirty.is_empty()
            || actor.flags.has(Actor::AWAITS_PASSIVES)
            || self.reader().is_modified(slot, id)
        {
            return None;
        }
        let rows = self.state.rows::<AttributeValue>(slot);
        let bound = |bound: &PlainBound| match *bound {
            PlainBound::Number(number) => Some(number),
            PlainBound::Attribute(id) => Some(AttributeValue::find(rows, id)?.1.current),
        };
        let ((place, &old), min, max) = (AttributeValue::find(rows, id)?, bound(min)?, bound(max)?);
        let new = old.base.plus(amount)?.clamp(min, max);
        // An attribute with no `min` is empty at zero.
        let may_empty = attribute.on_empty.is_some() && new <= min.max(Num::ZERO);
        if may_empty || (attribute.on_full.is_some() && new >= max) || old.flags != Flags::default()
        {
            return None;
        }
        if (new, new) != (old.base, old.current) {
            let actor = actor.id;
            let row = &mut self.write().rows_mut::<AttributeValue>(slot)[place];
            (row.base, row.current) = (new, new);
            if new != old.current {
                self.emit(Output::Attribute {
                    actor,
                    attribute: id,
                    old: old.current,
                    new,
                    instigator,
                });
            }
        }
        Some(())
    }

    /// Applies one modifier of an instant or periodic effect, once for each stack.
    #[inline(always)]
    pub fn modify_base(
        &mut self,
        slot: Slot,
        attribute: AttributeId,
        change @ (op, value, stacks): (Operation, Num, u16),
        effect: EffectId,
        context: &Context,
    ) {
        if (op, stacks) != (Operation::Add, 1)
            || self.add_to_plain_base(slot, attribute, value, context.source).is_none()
        {
            self.modify_any_base(slot, attribute, change, effect, context);
        }
    }

    fn modify_any_base(
        &mut self,
        slot: Slot,
        attribute: AttributeId,
        (op, value, stacks): (Operation, Num, u16),
        effect: EffectId,
        context: &Context,
    ) {
        let Some(base) = self.state.attribute(slot, attribute).map(|row| row.base) else { return };
        let factor = || Wide::from(value).powi(stacks);
        let result = match op {
            Operation::Add | Operation::AddFinal if stacks == 1 => base.plus(value),
            Operation::Add | Operation::AddFinal => {
                (Wide::from(value) * Num::from(stacks).into()).narrow().and_then(|it| base.plus(it))
            }
            Operation::Multiply | Operation::Compound => (factor() * base.into()).narrow(),
            Operation::Divide if value == Num::ZERO => Some(base),
            Operation::Divide => (Wide::from(base) / factor()).narrow(),
            Operation::Override => Some(value),
        };
        let is_rising = match op {
            Operation::Add | Operation::AddFinal => value > Num::ZERO,
            _ => (base < Num::ZERO) == (value < Num::ZERO && stacks % 2 == 1),
        };
        let result = result.or_else(|| self.reader().bound_toward(slot, attribute, is_rising));
        let Some(result) = self.expect_finite(result, self.state.id(slot)) else { return };
        match &self.catalog.attributes[attribute].meta {
            Some(meta) => self.apply_meta(slot, (attribute, meta), result, effect, context),
            None => self.set_base(slot, attribute, result, context.source),
        }
    }

    #[inline(never)]
    fn adjusted(&mut self, formula: &Formula, amount: Num, blow: &Context) -> Num {
        // The point goes, so that there is room for the amount.
        let mut context =
            Context { values: blow.values.only(|it| !ValueKey::POINT.contains(&it)), ..*blow };
        let fitted = context.values.set(ValueKey::AMOUNT, amount);
        self.expect_room(fitted, blow.target, Limit::Values);
        self.finite(formula, &Call::of(&context)).filter(|_| fitted).unwrap_or(amount)
    }

    /// Spreads a meta attribute's amount over shields, and then over its targets. Each takes what
    /// it has room for, and the last takes the rest.
    fn apply_meta(
        &mut self,
        slot: Slot,
        (attribute, meta): (AttributeId, &Meta),
        amount: Num,
        effect: EffectId,
        context: &Context,
    ) {
        let amount = match &meta.adjust {
            Some(formula) if amount > Num::ZERO => self.adjusted(formula, amount, context),
            _ => amount,
        };
        if amount <= Num::ZERO {
            return;
        }
        let actor = self.state.id(slot);
        if let Some(message) = meta.message {
            self.send_message(message, actor, context, Some(effect), amount);
        }
        if let Some(event) = meta.event {
            self.send_event_of(Some(effect), actor, event, context, amount);
        }
        let through = if meta.has_shields {
            self.absorb(slot, attribute, effect, amount, context.source)
        } else {
            amount
        };
        let (mut left, mut dealt) = (through, Num::ZERO);
        for (index, &id) in meta.into.iter().enumerate() {
            let Some(base) = self.state.attribute(slot, id).map(|row| row.base) else { continue };
            let attribute = &self.catalog.attributes[id];
            let room = match meta.drains {
                true => base.minus(self.reader().floor(slot, attribute)),
                false => self.reader().bounds(slot, attribute).1.minus(base),
            };
            let taken =
                if index + 1 == meta.into.len() { left } else { room.clamp(Num::ZERO, left) };
            let after = base.minus(if meta.drains { taken } else { -taken });
            self.set_base(slot, id, after, context.source);
            left = left.minus(taken);
            dealt += room.clamp(Num::ZERO, taken);
        }
        if through != amount {
            self.break_shields(slot, attribute, effect, context);
        }
        for (event, to) in [(meta.dealt, context.source), (meta.taken, actor)] {
            if let Some(event) =
                event.filter(|_| dealt > Num::ZERO && self.state.slot(to).is_some())
            {
                self.send_event_of(Some(effect), to, event, context, dealt.tidy());
            }
        }
        if let Some(tally) = &mut self.scratch.preview {
            tally.push(Written {
                actor,
                attribute,
                amount,
                absorbed: amount.minus(through),
                dealt,
            });
        }
    }
}
