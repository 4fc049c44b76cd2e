//! Baking a lasting effect's resistances, shields, auras, event handlers and slow motion.

use super::actions::ActionSite;
use super::baker::Baker;
use super::formulas::Scope;
use crate::base::ids::{AttributeId, EffectId};
use crate::base::math::Num;
use crate::data::catalog::{
    Absorption, Attribute, Aura, Effect, EventHandler, Formula, Resistance, Table,
};
use crate::data::rules::{self, Clock, Side, StackBy};

impl<'r> Baker<'r> {
    pub(super) fn resistance(&mut self, resists: &'r rules::Resistance) -> Option<Resistance> {
        if resists.effects.is_none() {
            self.error("`effects` must be given");
        }
        let effects = self.selection("effects", &resists.effects);
        let factor = self.needed_value("factor", &resists.factor, Scope::Repeatable)?;
        Some(Resistance { effects, factor })
    }

    pub(super) fn absorption(&mut self, absorbs: &'r rules::Absorption) -> Option<Absorption> {
        let attribute = self.id_at("attribute", &absorbs.attribute);
        self.require(
            attribute.is_none_or(|it| self.is_meta(it)),
            "attribute",
            "a shield can absorb only a meta attribute, which is one with `drains` or `fills`",
        );
        let amount = self.needed_value("amount", &absorbs.amount, Scope::Spec);
        let (from, event) =
            (self.requirement("from", &absorbs.from), self.maybe_id("event", &absorbs.event));
        let share = self.maybe_value("share", &absorbs.share, Scope::Repeatable);
        let pays =
            self.optional("pays", &absorbs.pays, |baker, name| baker.writable(name, true, true));
        self.require(
            pays.is_none_or(|it| !self.is_meta(it)),
            "pays",
            "`pays` cannot name a meta attribute, which has no value to pay from",
        );
        self.require(
            pays.is_none() || event.is_none(),
            "event",
            "a shield that `pays` never breaks, so its `event` would never be sent",
        );
        Some(Absorption { share, pays, attribute: attribute?, amount: amount?, from, event })
    }

    pub(super) fn aura(&mut self, aura: &'r rules::Aura) -> Option<Aura> {
        if let Some(held) = self.rules.effects.get(&aura.apply) {
            let faults = [
                (held.duration.is_none(), "is instant; give it `duration = \"infinite\"`"),
                (
                    held.aura.is_some(),
                    "has an aura itself, so two actors could keep it on each other for ever",
                ),
                (
                    held.chance.is_some(),
                    "has a `chance`, which an aura would roll again on every frame",
                ),
                (held.absorbs.is_some(), "is a shield, which an aura would refill on every frame"),
            ];
            for (is_so, fault) in faults {
                self.require(!is_so, "apply", &format!("`{}` {fault}", aura.apply));
            }
        }
        let radius = self.needed_value("radius", &aura.radius, Scope::Repeatable);
        let effect = self.id_at("apply", &aura.apply)?;
        Some(Aura { radius: radius?, team: aura.team.unwrap_or(Side::Allies), effect })
    }

    pub(super) fn event_handler(
        &mut self,
        handler: &'r rules::EventHandler,
    ) -> Option<EventHandler> {
        let effect_requires = self.requirement("effect_requires", &handler.effect_requires);
        let actions = self.actions("actions", &handler.actions, ActionSite::Elsewhere);
        Some(EventHandler {
            event: self.at("event", |baker| baker.subtree(&handler.event))?,
            effect_requires,
            actions,
        })
    }

    pub(super) fn time_rate(&mut self, effect: &'r rules::Effect) -> Option<Formula> {
        let has_use = effect.time_rate.is_some() || !effect.spares_source;
        self.require(has_use, "spares_source", "`spares_source` needs a `time_rate`");
        let is_shared = effect.stacking.as_ref().is_some_and(|it| it.by == StackBy::Target);
        self.require(
            !(effect.spares_source && is_shared),
            "stacking",
            "a stack has one source, so `spares_source` needs `by = \"source\"` or no `stacking`",
        );
        let rate = self.maybe_value("time_rate", &effect.time_rate, Scope::Repeatable)?;
        self.require(
            rate.constant().is_none_or(|it| (Num::ZERO..=Num::ONE).contains(&it)),
            "time_rate",
            "`time_rate` must be from 0 to 1",
        );
        self.require(
            effect.clock == Clock::World,
            "clock",
            "an effect with a `time_rate` must have `clock = \"world\"`, or it would slow its own \
             timer and might never end",
        );
        Some(rate)
    }

    /// Marks the attributes that have shields, and the effects that auras hold.
    pub(super) fn link_standing_effects(
        &mut self,
        effects: &mut Table<EffectId, Effect>,
        attributes: &mut Table<AttributeId, Attribute>,
    ) {
        for absorbs in effects.values().flat_map(|it| &it.absorbs) {
            attributes[absorbs.attribute].meta.iter_mut().for_each(|it| it.has_shields = true);
        }
        let held: Vec<_> = effects.values().flat_map(|it| &it.aura).map(|it| it.effect).collect();
        held.into_iter().for_each(|it| effects[it].is_of_aura = true);
    }
}
