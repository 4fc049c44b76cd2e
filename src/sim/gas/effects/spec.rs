//! Specs: an effect with its context, and the source as it was when the spec was made.

use bytemuck::Zeroable;

use crate::base::ids::{EffectId, Slot};
use crate::data::catalog::MAX_VALUES;
use crate::sim::gas::{Call, Gas, Reader};
use crate::state::{ActiveEffect, Context, EffectRequest, Values};

impl Gas<'_> {
    /// A request to apply `effect`, with those of the context's values that it reads, and as many
    /// of the caller's others as there is room for.
    pub fn make_spec(&mut self, effect: EffectId, from: &Context) -> EffectRequest {
        self.recompute(from.source);
        let context = Context { values: Values::zeroed(), ..*from };
        let mut spec = EffectRequest { context, effect, ..EffectRequest::zeroed() };
        // Baking keeps what an effect carries within the room, with a point to spare.
        let mut fitted =
            from.values.point().is_none_or(|point| spec.context.values.set_point(point));
        for &key in
            self.catalog.effects[effect].carries.iter().filter(|key| key.as_capture().is_none())
        {
            fitted &= from.values.get(key).is_none_or(|value| spec.context.values.set(key, value));
        }
        let carries = &self.catalog.effects[effect].carries;
        let others =
            from.values.iter().filter(|(key, _)| key.is_read_by_code() && !carries.contains(key));
        for (key, value) in others.take(MAX_VALUES.saturating_sub(carries.len())) {
            fitted &= spec.context.values.set(key, value);
        }
        spec.flags.set(EffectRequest::OVERFULL, !fitted);
        for (bit, query) in self.catalog.source_immunities.iter().enumerate() {
            spec.source_matches.0 |=
                u32::from(query.matches(self.state.tags_of(from.source))) << bit;
        }
        self.reader().capture(&mut spec, Some(from));
        let definition = &self.catalog.effects[effect];
        if self.state.slot(from.source).is_none() && definition.acts_for_source() {
            self.pass_on_source(from, &mut spec.context, &definition.source_readings);
        }
        spec
    }
}

impl Reader<'_> {
    /// Captures the values that a spec's formulas read. With `from`, it captures the source's
    /// values, as that context gives them. With `None`, it captures all the others.
    pub fn capture(self, spec: &mut EffectRequest, from: Option<&Context>) {
        for &key in &self.catalog.effects[spec.effect].carries {
            let reading = key.as_capture().and_then(|index| self.catalog.captures.get(index));
            if let Some(reading) = reading.filter(|it| it.is_of_source() == from.is_some()) {
                let value = self.read(reading, &Call::of(from.unwrap_or(&spec.context)));
                if !spec.context.values.set(key, value) {
                    spec.flags.set(EffectRequest::OVERFULL, true);
                }
            }
        }
    }

    pub fn effect_context(self, slot: Slot, effect: &ActiveEffect) -> Context {
        let mut context = Context::between(effect.source, self.state.id(slot));
        (context.causer, context.ability, context.level) =
            (effect.causer, effect.ability, effect.level);
        self.state.load_values(slot, effect.serial, &mut context.values);
        context
    }
}
