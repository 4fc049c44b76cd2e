//! One run of an instant or periodic effect.

use crate::base::ids::{EffectId, Slot};
use crate::base::math::Num;
use crate::data::catalog::{MAX_MODIFIERS, Modifier};
use crate::sim::gas::{Call, Gas};
use crate::sim::outputs::CueKind;
use crate::sim::phase::Phase;
use crate::state::Context;

impl Gas<'_> {
    /// Executes an effect once. Its cues get the magnitude of the first modifier, or else of the
    /// first execution.
    pub(super) fn execute(&mut self, slot: Slot, id: EffectId, context: &Context, stacks: u16) {
        let effect = &self.catalog.effects[id];
        if self.state.slot(context.source).is_none() {
            self.scratch.departed =
                self.reader().source_team(context).map(|it| (context.source, it));
        }
        if context.source != context.target {
            self.close_held_change(slot);
        }
        if effect.is_plain && self.may_work_on(slot) {
            for modifier in &effect.modifiers {
                let change = (modifier.op, modifier.value.constant().unwrap_or_default(), stacks);
                self.modify_base(slot, modifier.attribute, change, id, context);
            }
        } else {
            self.work_out_and_execute(slot, id, context, stacks);
        }
    }

    #[inline(never)]
    fn work_out_and_execute(&mut self, slot: Slot, id: EffectId, context: &Context, stacks: u16) {
        let effect = &self.catalog.effects[id];
        let modified = self.run_modifiers(slot, &effect.modifiers, id, context, stacks);
        let executed = self.run_modifiers(slot, &effect.executions, id, context, stacks);
        let magnitude = modified.or(executed).unwrap_or_default();
        for &cue in &effect.cues {
            self.raise_cue(cue, CueKind::Executed, context.target, context, magnitude);
        }
    }

    /// Works out all magnitudes first, and then applies them to base values in turn. Returns the
    /// first magnitude.
    #[inline(always)]
    fn run_modifiers(
        &mut self,
        slot: Slot,
        modifiers: &[Modifier],
        effect: EffectId,
        context: &Context,
        stacks: u16,
    ) -> Option<Num> {
        if modifiers.is_empty() || !self.may_work_on(slot) {
            return None;
        }
        // One bit for each modifier whose conditions are met.
        let (mut values, mut applying) = ([Num::ZERO; MAX_MODIFIERS], 0u64);
        for (index, (value, modifier)) in values.iter_mut().zip(modifiers).enumerate() {
            if let Some(magnitude) = self.magnitude(slot, modifier, context) {
                (*value, applying) = (magnitude, applying | 1 << index);
            }
        }
        for (index, (&value, modifier)) in values.iter().zip(modifiers).enumerate() {
            if applying & 1 << index != 0 {
                let change = (modifier.op, value, stacks);
                self.modify_base(slot, modifier.attribute, change, effect, context);
            }
        }
        values.get(applying.trailing_zeros() as usize).copied()
    }

    /// A modifier's magnitude, or `None` if it is infinite or its conditions are not met.
    #[inline(always)]
    fn magnitude(&mut self, slot: Slot, modifier: &Modifier, context: &Context) -> Option<Num> {
        let call = Call::of(context);
        let applies = modifier.target_requires.matches(self.state.tags(slot))
            && modifier
                .source_requires
                .as_ref()
                .is_none_or(|it| self.evaluate(it, &call) != Num::ZERO);
        applies.then(|| self.finite(&modifier.value, &call)).flatten()
    }
}
