//! One run of an instant or periodic effect.

use crate::catalog::{MAX_MODIFIERS, Modifier};
use crate::engine::{Call, Engine};
use crate::ids::{EffectId, Slot};
use crate::math::Num;
use crate::outputs::CueKind;
use crate::state::Context;

impl Engine<'_> {
    /// The cues' magnitude is that of the first modifier, or else of the first execution.
    pub(super) fn execute(&mut self, slot: Slot, id: EffectId, context: &Context, stacks: u16) {
        let effect = &self.catalog.effects[id];
        let modified = self.run_modifiers(slot, &effect.modifiers, id, context, stacks);
        let executed = self.run_modifiers(slot, &effect.executions, id, context, stacks);
        let magnitude = modified.or(executed).unwrap_or_default();
        for &cue in &effect.cues {
            self.raise_cue(cue, CueKind::Executed, context.target, context, magnitude);
        }
    }

    /// All magnitudes are worked out first; then they reach the base one after another.
    #[inline]
    fn run_modifiers(
        &mut self,
        slot: Slot,
        modifiers: &[Modifier],
        effect: EffectId,
        context: &Context,
        stacks: u16,
    ) -> Option<Num> {
        let write = |engine: &mut Self, modifier: &Modifier, value| {
            engine.modify_base(
                slot,
                modifier.attribute,
                (modifier.op, value, stacks),
                effect,
                context,
            );
        };
        match modifiers {
            [] => None,
            [only] => {
                self.magnitude(slot, only, context).inspect(|&value| write(self, only, value))
            }
            several => {
                let (mut values, mut applying) =
                    ([Num::ZERO; MAX_MODIFIERS], [false; MAX_MODIFIERS]);
                for ((value, applies), modifier) in
                    values.iter_mut().zip(&mut applying).zip(several)
                {
                    if let Some(magnitude) = self.magnitude(slot, modifier, context) {
                        (*value, *applies) = (magnitude, true);
                    }
                }
                let mut first = None;
                for ((&value, _), modifier) in
                    values.iter().zip(applying).zip(several).filter(|it| it.0.1)
                {
                    write(self, modifier, value);
                    first = first.or(Some(value));
                }
                first
            }
        }
    }

    /// `None` if the modifier's conditions are not met.
    fn magnitude(&mut self, slot: Slot, modifier: &Modifier, context: &Context) -> Option<Num> {
        let call = Call::of(context);
        let applies = modifier.target_requires.matches(self.state.tags(slot))
            && modifier
                .source_requires
                .as_ref()
                .is_none_or(|it| self.evaluate(it, &call) != Num::ZERO);
        applies.then(|| self.evaluate(&modifier.value, &call))
    }
}
