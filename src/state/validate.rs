//! Validates a state that came from a file, against everything that the simulation assumes.
//!
//! A state that passes may still be one that no match could reach, such as one with a tag that
//! nothing granted. But stepping and viewing it will not panic or hang.

use std::collections::{BTreeMap, BTreeSet};

use super::schema::Key;
use super::*;

/// What is wrong with a state, and the unit where it was found.
#[derive(Debug)]
pub(crate) struct Fault {
    pub unit: Unit,
    pub kind: FaultKind,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    /// The unit has more rows than its limit allows.
    TooMany { count: usize, most: usize },
    /// The field with this name is out of range.
    Range(&'static str),
    /// The rows are in the wrong order, or two have the same key.
    Key,
    /// A row does not agree with the rules or with the rest of the state.
    Inconsistent,
}

impl State {
    /// Every unit of the actors that there are, after the tables.
    pub fn units(&self) -> impl Iterator<Item = Unit> {
        let of_actor = |slot| [Unit::record(slot)].into_iter().chain(Unit::lists(slot));
        Unit::tables().chain(self.taken_slots().flat_map(of_actor))
    }

    /// A unit's rows, one by one.
    pub fn rows_of(&self, unit: Unit) -> std::slice::ChunksExact<'_, Word> {
        self.words(unit).chunks_exact(unit.schema().row_words)
    }

    pub fn validate(&self, catalog: &Tables) -> Result<(), Fault> {
        let ensure = |holds, unit| {
            if holds { Ok(()) } else { Err(Fault { unit, kind: FaultKind::Inconsistent }) }
        };
        let (sizes, last) =
            (Sizes::new(catalog, catalog.limits, self.user), self.actors.len().max(1) - 1);
        if last > usize::from(catalog.limits.actors) {
            let kind = FaultKind::TooMany { count: last, most: catalog.limits.actors.into() };
            return Err(Fault { unit: Unit::record(Slot::at(last)), kind });
        }
        // A declaration's check indexes the catalog by any row's fields, so the ranges come first.
        for unit in self.units() {
            self.check_ranges(unit, &sizes).map_err(|kind| Fault { unit, kind })?;
        }
        let seated = self.actors.iter().take_while(|actor| !actor.is_free()).count();
        let has_players = self.header.players == u16::from(self.user.players)
            && seated > usize::from(self.user.players)
            && self.id(Slot::GAME) == ActorId::GAME;
        ensure(has_players, Unit::record(Slot::GAME))?;
        for unit in self.units() {
            let place = Place { state: self, catalog, slot: unit.slot() };
            ensure(self.rows_of(unit).all(|row| (unit.schema().check)(row, place)), unit)?;
        }
        for slot in self.taken_slots() {
            ensure(self.has_own_serials(slot), Unit::record(slot))?;
        }
        let listed = self.slots().flat_map(|slot| {
            self.rows::<Follower>(slot).iter().map(move |it| ((slot, it.actor), it.effects))
        });
        ensure(
            listed.collect::<BTreeMap<_, _>>() == self.followers(catalog),
            Unit::record(Slot::GAME),
        )
    }

    fn check_ranges(&self, unit: Unit, sizes: &Sizes<'_>) -> Result<(), FaultKind> {
        let schema = unit.schema();
        let (count, most) = (self.rows_of(unit).len(), (schema.limit.1)(sizes));
        if count > most {
            return Err(FaultKind::TooMany { count, most });
        }
        if schema.storage == Storage::Opaque {
            return if count == most { Ok(()) } else { Err(FaultKind::Inconsistent) };
        }
        let mut wrong = None;
        for row in self.rows_of(unit) {
            schema.read_fields(row, |field, value| {
                wrong = wrong.or((!value.is_valid(sizes.catalog)).then_some(field.name));
            });
        }
        let mut keys = self.rows_of(unit).map(|row| schema.key_of(row));
        let mut seen = BTreeSet::new();
        let are_keys_sound = match schema.key {
            Key::Sorted(_) => keys.is_sorted_by(|a, b| a < b),
            Key::Unique(_) => keys.all(|key| seen.insert(key)),
            Key::Shared(_) => true,
        };
        match wrong {
            Some(field) => Err(FaultKind::Range(field)),
            None if are_keys_sound => Ok(()),
            None => Err(FaultKind::Key),
        }
    }

    /// Whether each serial that the actor's lists hold was given out, and only once.
    fn has_own_serials(&self, slot: Slot) -> bool {
        let (last, mut seen) = (self.actor(slot).last_serial, BTreeSet::new());
        (self.rows::<ActiveEffect>(slot).iter().map(|it| it.serial))
            .chain(self.rows::<Execution>(slot).iter().map(|it| it.serial))
            .chain(self.rows::<Grant>(slot).iter().map(|it| it.serial))
            .chain(self.rows::<SetGrant>(slot).iter().map(|it| it.serial))
            .all(|serial| serial != Serial::NONE && serial <= last && seen.insert(serial))
    }

    /// For each source and holder, how many of the holder's effects follow that source.
    pub fn followers(&self, catalog: &Tables) -> BTreeMap<(Slot, ActorId), u32> {
        let mut counts = BTreeMap::new();
        for slot in self.slots() {
            for row in self.rows::<ActiveEffect>(slot) {
                let effect = &catalog.effects[row.effect];
                if effect.holds_modifiers()
                    && effect.modifiers.iter().any(|it| it.follows_source)
                    && let Some(source) = self.slot(row.source)
                {
                    *counts.entry((source, self.id(slot))).or_insert(0) += 1;
                }
            }
        }
        counts
    }
}
