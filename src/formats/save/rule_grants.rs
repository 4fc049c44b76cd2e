//! The attributes, tags, abilities and effects that the rules grant an actor. A save stores this
//! list, so that loading can tell a patch's changes from those made during the match.

use crate::base::ids::*;
use crate::data::catalog::{AbilityGrant, DurationPolicy, Named, Tables};
use crate::data::rules::Removal;
use crate::formats::container::FileError;
use crate::formats::field_text::{FieldError, Resolver, number};
use crate::formats::inspect::{Entry, NamedField, Printable};
use crate::formats::records::{Index as Records, text_of};
use crate::state::{ActiveEffect, SetGrant, State};

/// Something that the rules grant an actor through its kind, an ability set or an effect.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RuleGrant<T> {
    /// The serial of the granting set's receipt or effect; `Serial::NONE` for the actor's kind.
    pub giver: Serial,
    pub thing: T,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct GrantedAbility {
    pub ability: AbilityId,
    pub input: Maybe<ButtonId>,
    /// The ability's level; zero means that of the set or effect that grants it, or a formula.
    pub level: u16,
}

/// What a [`RuleGrant`] gives, as the fields of a record.
trait Thing: Sized {
    fn write(&self, catalog: &Tables) -> Vec<NamedField>;
    fn read(facts: &[NamedField], resolver: &mut Resolver<'_>) -> Result<Self, FieldError>;
}

impl<I: Named> Thing for I {
    fn write(&self, catalog: &Tables) -> Vec<NamedField> {
        vec![NamedField::new(I::KIND, catalog.names.name(*self))]
    }

    fn read(facts: &[NamedField], resolver: &mut Resolver<'_>) -> Result<Self, FieldError> {
        resolver.find(text_of(facts, I::KIND))
    }
}

impl Thing for GrantedAbility {
    fn write(&self, catalog: &Tables) -> Vec<NamedField> {
        let input = self.input.get().map_or("", |it| catalog.names.name(it));
        let more = vec![NamedField::new("input", input), NamedField::new("level", self.level)];
        [self.ability.write(catalog), more].concat()
    }

    fn read(facts: &[NamedField], resolver: &mut Resolver<'_>) -> Result<Self, FieldError> {
        let (ability, level) = (Thing::read(facts, resolver)?, number(text_of(facts, "level"))?);
        Ok(Self { ability, input: resolver.find(text_of(facts, "input")).ok().into(), level })
    }
}

fn write<T: Thing>(
    all: &[RuleGrant<T>],
    table: &str,
    subject: &str,
    catalog: &Tables,
) -> Vec<Entry> {
    let facts = |it: &RuleGrant<T>| {
        [it.thing.write(catalog), vec![NamedField::new("giver", format!("#{}", it.giver.0))]]
            .concat()
    };
    all.iter().map(|it| Entry::new(subject, table, facts(it))).collect()
}

fn read<T: Thing>(
    records: &Records<'_>,
    table: &str,
    resolver: &mut Resolver<'_>,
) -> Result<Vec<RuleGrant<T>>, FileError> {
    let (subject, mut all) = (resolver.subject.clone(), Vec::new());
    for Entry { facts, .. } in records.get(&(&subject[..], table)).cloned().unwrap_or_default() {
        let giver = number(text_of(facts, "giver").trim_start_matches('#')).map(Serial);
        match giver.and_then(|giver| Ok(RuleGrant { giver, thing: T::read(facts, resolver)? })) {
            Ok(grant) => all.push(grant),
            Err(FieldError::Gone) => {}
            Err(FieldError::Malformed) => {
                return Err(FileError::damaged(format_args!(
                    "{}, {table}: it cannot be read",
                    Printable(&subject)
                )));
            }
        }
    }
    Ok(all)
}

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

    pub fn write(&self, subject: &str, catalog: &Tables) -> Vec<Entry> {
        [
            write(&self.attributes, "given attribute", subject, catalog),
            write(&self.tags, "given tag", subject, catalog),
            write(&self.stats, "given stat", subject, catalog),
            write(&self.abilities, "given ability", subject, catalog),
            write(&self.effects, "given effect", subject, catalog),
        ]
        .concat()
    }

    /// Reads the grants of the resolver's subject.
    pub fn read(records: &Records<'_>, resolver: &mut Resolver<'_>) -> Result<Self, FileError> {
        // Two attributes that have been renamed to one are one row, and so one grant from a giver.
        let mut attributes = Vec::new();
        for grant in read(records, "given attribute", resolver)? {
            attributes.extend((!attributes.contains(&grant)).then_some(grant));
        }
        Ok(Self {
            attributes,
            tags: read(records, "given tag", resolver)?,
            stats: read(records, "given stat", resolver)?,
            abilities: read(records, "given ability", resolver)?,
            effects: read(records, "given effect", resolver)?,
        })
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
    let listed = of_sets
        .chain(of_effects)
        .flat_map(|(giver, all)| all.iter().map(move |it| (giver, it.clone())));
    phases.chain(listed).map(|(giver, grant)| {
        let level = grant.level.as_ref().and_then(|it| it.whole()).unwrap_or(0);
        let (input, level) = (grant.input.into(), level as u16);
        (RuleGrant { giver, thing: GrantedAbility { ability: grant.ability, input, level } }, grant)
    })
}
