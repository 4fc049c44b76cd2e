//! Lets effects and hits outlive their source. When an actor leaves, they save its team and the
//! values of it that their formulas read.

use super::{Call, Gas, Reader};
use crate::base::ids::{Serial, Slot, Team, ValueKey};
use crate::base::math::Num;
use crate::data::catalog::Reaction;
use crate::sim::outputs::Limit;
use crate::sim::phase::Phase;
use crate::state::{ActiveEffect, Context, EffectRequest, Roster};

impl Context {
    /// Whether a running ability acts here itself, and not through a hit that has travelled or an
    /// effect.
    pub fn is_of_ability(&self) -> bool {
        self.execution != Serial::NONE && self.values.get(ValueKey::DISTANCE).is_none()
    }
}

impl Reader<'_> {
    /// Whether a context's source matches the `attacker` query of a reaction, or did as it left.
    #[inline]
    pub fn is_attacker_of(self, reaction: &Reaction, context: &Context) -> bool {
        let kept = || {
            Some(
                context.values.get(ValueKey::SOURCE_REACTIONS)?.to_bits()
                    >> reaction.attacker_bit?
                    & 1
                    == 1,
            )
        };
        match self.state.slot(context.source) {
            Some(slot) => reaction.attacker.matches(self.state.tags(slot)),
            None => kept()
                .unwrap_or_else(|| reaction.attacker.matches(self.state.tags_of(context.source))),
        }
    }

    /// The team of a context's source, or the one that it had as it left the match.
    #[inline]
    pub fn source_team(self, context: &Context) -> Option<Team> {
        match self.state.slot(context.source) {
            Some(slot) => self.state.actor(slot).team(),
            None => {
                u8::try_from(context.values.get(ValueKey::SOURCE_TEAM)?.to_int()).ok().map(Team)
            }
        }
    }
}

impl Gas<'_> {
    /// Gives a context its source's team and `readings`. One that it holds already stays as it is.
    pub fn keep_source(&mut self, context: &mut Context, readings: &[ValueKey]) {
        self.pass_on_source(&{ *context }, context, readings);
    }

    /// As [`keep_source`](Self::keep_source), with the source as `from` has kept it.
    #[cold]
    pub fn pass_on_source(&mut self, from: &Context, context: &mut Context, readings: &[ValueKey]) {
        let reader = self.reader();
        let team = reader.source_team(from).map_or(-1, |it| it.0.into());
        let mut fitted = context.values.set(ValueKey::SOURCE_TEAM, Num::from_int(team));
        let reactions = self.catalog.combat.reactions.iter();
        let bits = reactions
            .filter_map(|it| Some(i64::from(reader.is_attacker_of(it, from)) << it.attacker_bit?));
        if let Some(bits) = bits.reduce(|all, bit| all | bit) {
            fitted &= context.values.set(ValueKey::SOURCE_REACTIONS, Num::from_bits(bits));
        }
        for &key in readings {
            if let Some(reading) = key.as_capture().and_then(|it| self.catalog.captures.get(it))
                && context.values.get(key).is_none()
            {
                fitted &= context.values.set(key, reader.read(reading, &Call::of(from)));
            }
        }
        self.expect_room(fitted, context.source, Limit::Values);
    }

    /// Makes the effects of an actor that is leaving, landed or not, ready to act without it.
    pub(super) fn leave_effects_behind(&mut self, source: Slot) {
        let (actor, effects) = (self.state.id(source), &self.catalog.effects);
        let acts = |effect| effects[effect].acts_for_source();
        for index in 0..self.state.effects.all().len() {
            let EffectRequest { mut context, effect, op, .. } = self.state.effects.all()[index];
            if context.source == actor && op == EffectRequest::APPLY && acts(effect) {
                self.keep_source(&mut context, &effects[effect].source_readings);
                self.write().effects().all_mut()[index].context = context;
            }
        }
        self.for_each_on([Roster::of::<ActiveEffect>()], |gas, slot| {
            for index in 0..gas.state.count::<ActiveEffect>(slot) {
                let row = gas.state.rows::<ActiveEffect>(slot)[index];
                if row.source == actor && slot != source && acts(row.effect) {
                    let mut context = gas.reader().effect_context(slot, &row);
                    gas.keep_source(&mut context, &effects[row.effect].source_readings);
                    gas.write().keep_values(slot, row.serial, context.values.iter());
                }
            }
        });
    }
}
