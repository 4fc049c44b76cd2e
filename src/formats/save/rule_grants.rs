//! The attributes, tags, abilities and effects that the rules grant an actor. A save stores this
//! list, so that loading can tell a patch's changes from those made during the match.

use super::archive::TableArchive;
use super::records::{GrantedAbility, RuleGrant};
use crate::base::ids::*;
use crate::data::catalog::{AbilityGrant, DurationPolicy, Tables};
use crate::data::rules::Removal;
use crate::state::{ActiveEffect, SetGrant, State};

#[derive(Default)]
pub(super) struct RuleGrants {
    /// In the order in which their starting values are computed.
    pub attributes: Vec<RuleGrant<AttributeId>>,
    pub tags: Vec<RuleGrant<TagId>>,
    pub stats: Vec<RuleGrant<TagId>>,
    pub abilities: Vec<RuleGrant<GrantedAbility>>,
    pub effects: Vec<RuleGrant<EffectId>>,
}

impl RuleGrants {
    pub fn of(catalog: &Tables, state: &State, slot: Slot) -> Self {
        let mut rule_grants = Self::default();
        let kind = state.actor(slot).kind.get().map(|kind| &catalog.kinds[kind]);
        let attributes = kind.map_or(&catalog.default_attributes, |kind| &kind.attributes);
        rule_grants.attributes.extend(from(Serial::NONE, attributes.iter().copied()));
        if let Some(kind) = kind {
            rule_grants.tags.extend(from(Serial::NONE, kind.tags.iter().copied()));
            rule_grants.stats.extend(from(Serial::NONE, kind.stats.iter().map(|stat| stat.0)));
        }
        for (giver, set) in sets(catalog, state, slot) {
            let set = &catalog.ability_sets[set];
            rule_grants.attributes.extend(from(giver, set.attributes.iter().copied()));
            let lasts =
                |&effect: &EffectId| catalog.effects[effect].duration != DurationPolicy::Instant;
            rule_grants.effects.extend(from(giver, set.effects.iter().copied().filter(lasts)));
        }
        rule_grants
            .abilities
            .extend(abilities(catalog, state, slot).map(|(rule_grant, _)| rule_grant));
        rule_grants
    }

    pub fn serialize(&mut self, archive: &mut impl TableArchive) {
        archive.table("given attribute", &mut self.attributes);
        archive.table("given tag", &mut self.tags);
        archive.table("given stat", &mut self.stats);
        archive.table("given ability", &mut self.abilities);
        archive.table("given effect", &mut self.effects);
    }

    /// The grants that are in `self` but not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        fn rest<T: Copy + PartialEq>(all: &[T], unwanted: &[T]) -> Vec<T> {
            let mut rest = all.to_vec();
            for rule_grant in unwanted {
                rest.iter().rposition(|it| it == rule_grant).map(|place| rest.remove(place));
            }
            rest
        }
        Self {
            attributes: rest(&self.attributes, &other.attributes),
            tags: rest(&self.tags, &other.tags),
            stats: rest(&self.stats, &other.stats),
            abilities: rest(&self.abilities, &other.abilities),
            effects: rest(&self.effects, &other.effects),
        }
    }
}

fn from<T>(giver: Serial, things: impl Iterator<Item = T>) -> impl Iterator<Item = RuleGrant<T>> {
    things.map(move |thing| RuleGrant { giver, thing })
}

fn sets(
    catalog: &Tables,
    state: &State,
    slot: Slot,
) -> impl Iterator<Item = (Serial, AbilitySetId)> {
    let kind = state.actor(slot).kind.get().map(|kind| &catalog.kinds[kind]);
    let own = kind.into_iter().flat_map(|it| &it.ability_sets).map(|&set| (Serial::NONE, set));
    own.chain(state.rows::<SetGrant>(slot).iter().filter_map(|it| Some((it.serial, it.set.get()?))))
}

/// Each ability that the rules grant the actor, with the definition of its grant.
pub(super) fn abilities(
    catalog: &Tables,
    state: &State,
    slot: Slot,
) -> impl Iterator<Item = (RuleGrant<GrantedAbility>, AbilityGrant)> {
    let phases =
        catalog.abilities.iter().filter(move |it| slot == Slot::GAME && it.1.phase.is_some());
    let phases = phases.map(|(ability, _)| {
        (
            Serial::NONE,
            AbilityGrant { ability, input: None, level: None, on_removal: Removal::Keep },
        )
    });
    let of_sets = sets(catalog, state, slot)
        .map(|(giver, set)| (giver, &catalog.ability_sets[set].abilities));
    let effects = state.rows::<ActiveEffect>(slot).iter().filter(|it| it.is_in_force());
    let of_effects = effects.map(|it| (it.serial, &catalog.effects[it.effect].grants_abilities));
    let listed =
        of_sets.chain(of_effects).flat_map(|(giver, all)| all.iter().map(move |it| (giver, *it)));
    phases.chain(listed).map(|(giver, grant)| {
        let (input, level) = (grant.input.into(), grant.level.unwrap_or(0));
        (RuleGrant { giver, thing: GrantedAbility { ability: grant.ability, input, level } }, grant)
    })
}
