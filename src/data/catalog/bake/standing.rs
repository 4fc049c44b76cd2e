//! Baking what a lasting effect does to other effects: resistances, shields and auras.

use super::baker::Baker;
use super::formulas::Scope;
use crate::base::ids::{AttributeId, EffectId};
use crate::data::catalog::{Absorption, Attribute, Aura, Effect, Resistance, Table};
use crate::data::rules::{self, Side};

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
            "a shield takes from a meta attribute: one with `drains` or `fills`",
        );
        let amount = self.needed_value("amount", &absorbs.amount, Scope::Spec);
        let (from, event) =
            (self.requirement("from", &absorbs.from), self.maybe_id("event", &absorbs.event));
        Some(Absorption { attribute: attribute?, amount: amount?, from, event })
    }

    pub(super) fn aura(&mut self, aura: &'r rules::Aura) -> Option<Aura> {
        if let Some(held) = self.rules.effects.get(&aura.apply) {
            let faults = [
                (held.duration.is_none(), "is instant; give it `duration = \"infinite\"`"),
                (held.aura.is_some(), "has an aura itself, so two bearers could keep it for ever"),
                (held.chance.is_some(), "has a `chance`, which an aura would try on every frame"),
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
