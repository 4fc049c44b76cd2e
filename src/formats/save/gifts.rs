//! The attributes, tags, abilities and effects that the rules grant an actor. A save stores this
//! list, so that loading can tell a patch's changes from those made during the match.

use super::port::Shelf;
use super::records::{Gift, GivenAbility};
use crate::base::ids::*;
use crate::data::catalog::{AbilityGrant, Span, Tables};
use crate::data::rules::Removal;
use crate::state::{ActiveEffect, SetGrant, State};

#[derive(Default)]
pub(super) struct Gifts {
    /// In the order in which their starting values are computed.
    pub attributes: Vec<Gift<AttributeId>>,
    pub tags: Vec<Gift<TagId>>,
    pub stats: Vec<Gift<TagId>>,
    pub abilities: Vec<Gift<GivenAbility>>,
    pub effects: Vec<Gift<EffectId>>,
}

impl Gifts {
    pub fn of(catalog: &Tables, state: &State, slot: Slot) -> Self {
        let mut gifts = Self::default();
        let kind = state.actor(slot).kind.get().map(|kind| &catalog.kinds[kind]);
        let attributes = kind.map_or(&catalog.default_attributes, |kind| &kind.attributes);
        gifts.attributes.extend(from(Serial::NONE, attributes.iter().copied()));
        if let Some(kind) = kind {
            gifts.tags.extend(from(Serial::NONE, kind.tags.iter().copied()));
            gifts.stats.extend(from(Serial::NONE, kind.stats.iter().map(|stat| stat.0)));
        }
        for (giver, set) in sets(catalog, state, slot) {
            let set = &catalog.ability_sets[set];
            gifts.attributes.extend(from(giver, set.attributes.iter().copied()));
            let lasts = |&effect: &EffectId| catalog.effects[effect].duration != Span::Instant;
            gifts.effects.extend(from(giver, set.effects.iter().copied().filter(lasts)));
        }
        gifts.abilities.extend(abilities(catalog, state, slot).map(|(gift, _)| gift));
        gifts
    }

    pub fn shelve(&mut self, shelf: &mut impl Shelf) {
        shelf.table("given attribute", &mut self.attributes);
        shelf.table("given tag", &mut self.tags);
        shelf.table("given stat", &mut self.stats);
        shelf.table("given ability", &mut self.abilities);
        shelf.table("given effect", &mut self.effects);
    }

    /// The grants that are in `self` but not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        fn rest<T: Copy + PartialEq>(all: &[T], unwanted: &[T]) -> Vec<T> {
            let mut rest = all.to_vec();
            for gift in unwanted {
                rest.iter().rposition(|it| it == gift).map(|place| rest.remove(place));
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

fn from<T>(giver: Serial, things: impl Iterator<Item = T>) -> impl Iterator<Item = Gift<T>> {
    things.map(move |thing| Gift { giver, thing })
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
) -> impl Iterator<Item = (Gift<GivenAbility>, AbilityGrant)> {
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
        (Gift { giver, thing: GivenAbility { ability: grant.ability, input, level } }, grant)
    })
}
