//! One player's actor, saved by name to be brought into another match.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use super::game_types::{self, Convert, OldValue};
use super::{Change, Fate, Renames, renames};
use crate::api::{Game, Simulation, StateOwner};
use crate::base::command::Command;
use crate::base::ids::{ExecutionHandle, Player, Serial, Slot, TagId};
use crate::base::loadout::{LearnedAbility, Loadout};
use crate::data::catalog::{Catalog, NameList, Tables};
use crate::formats::container::{FileError, FileKind, PartWriter, Parts, read_file};
use crate::formats::inspect::{Entry, NamedField, NamedState, Printable};
use crate::formats::records::text_of;
use crate::state::{AttributeValue, Grant, Holding, SetGrant, Stat, State, TagCount};

const RECORDS: u8 = b'P';
const SUBJECT: &str = "character";

/// A player's kind, level, base values, stats, loose tags, items, the sets and abilities that it
/// has been granted in play, and its [`Game::ActorState`].
///
/// Effects, cooldowns and the body stay behind. What the kind gives comes from the rules of the
/// match that it is brought into.
#[derive(Clone, PartialEq, Eq)]
pub struct Character {
    loadout: Loadout,
    game_version: u32,
    fingerprint: String,
    /// The game's own state, as a save holds it.
    own: Vec<NamedField>,
    /// The names in the rules that it was saved under, which tell a renamed name from a new use of it.
    known: Vec<NamedField>,
}

impl Character {
    /// Saves a player's actor as it is now. `None` if the match has no such player.
    pub fn of<G: Game>(sim: &Simulation<G>, player: Player) -> Option<Self> {
        let actor = sim.view().player(player)?;
        let mut loadout = loadout_of(&sim.state, &sim.catalog().0, Slot::of(player));
        for it in sim.dormant.iter().filter(|it| it.actor == actor.id()) {
            let name = it.name.clone();
            match it.kind {
                NameList::AttributeId => {
                    loadout.attributes.extend(it.value.parse().map(|it| (name, it)))
                }
                NameList::TagId => loadout.stats.extend(it.value.parse().map(|it| (name, it))),
                _ => loadout.items.push(name),
            }
        }
        let own = game_types::facts::<G::ActorState>(actor.state_bytes());
        let known = renames::all_names(&sim.catalog().0);
        let fingerprint = sim.catalog().fingerprint().to_string();
        Some(Self { loadout, game_version: sim.layout.game_version, fingerprint, own, known })
    }

    /// Encodes the character as a file's bytes.
    ///
    /// # Errors
    /// The character is larger than a file may be.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let loadout = serde_json::to_string(&self.loadout).map_err(FileError::damaged)?;
        let facts = vec![
            NamedField::new("game", self.game_version),
            NamedField::new("rules", &self.fingerprint),
            NamedField::new("", loadout),
        ];
        let entries = vec![
            Entry::new(SUBJECT, "loadout", facts),
            Entry::new(SUBJECT, "own state", self.own.clone()),
            Entry::new(SUBJECT, "names", self.known.clone()),
        ];
        let mut writer = PartWriter::new(Vec::new(), FileKind::Character)?;
        writer.part(RECORDS, &NamedState { entries }.delta_from(&NamedState::default()))?;
        writer.finish()
    }

    /// Reads a file.
    ///
    /// # Errors
    /// The file cannot be read; or as for [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::from_bytes(&read_file(path.as_ref())?)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// The file is not a character, is damaged, or is past a limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let part = Parts::only(bytes, FileKind::Character, RECORDS)?;
        let records = NamedState::default().after_delta(&part.unpack()?)?;
        let [head, own, known, ..] = &records.entries[..] else {
            return Err(FileError::damaged("it holds no character"));
        };
        let unreadable =
            |cause: serde_json::Error| FileError::damaged(Printable(&cause.to_string()));
        Ok(Self {
            loadout: serde_json::from_str(text_of(&head.facts, "")).map_err(unreadable)?,
            game_version: text_of(&head.facts, "game").parse().map_err(FileError::damaged)?,
            fingerprint: text_of(&head.facts, "rules").to_owned(),
            own: own.facts.clone(),
            known: known.facts.clone(),
        })
    }

    /// The command that brings the character into a match under `catalog`, and what those rules
    /// have no place for. As with a save, such attributes, stats and items are kept for later rules.
    ///
    /// # Errors
    /// The character is over [`Command::MAX_BYTES`], or [`Game::ActorState`] has changed too much.
    pub fn under<G: Game>(
        &self,
        catalog: &Catalog,
        renames: &Renames,
    ) -> Result<(Command, Vec<Change>), FileError> {
        self.fit::<G>(&catalog.0, renames, &None)
    }

    /// As [`under`](Self::under), with a function that makes the [`Game::ActorState`] from the
    /// saved one.
    ///
    /// # Errors
    /// As for [`under`](Self::under), or `convert` returns `None`.
    pub fn converted_under<G: Game>(
        &self,
        catalog: &Catalog,
        renames: &Renames,
        convert: impl Fn(&OldValue<'_>) -> Option<G::ActorState>,
    ) -> Result<(Command, Vec<Change>), FileError> {
        self.fit::<G>(&catalog.0, renames, &Some(Box::new(convert)))
    }

    fn fit<G: Game>(
        &self,
        catalog: &Tables,
        renames: &Renames,
        convert: &Convert<'_, G::ActorState>,
    ) -> Result<(Command, Vec<Change>), FileError> {
        let old = OldValue::new(self.game_version, &self.own)?;
        let (own, mut changes) =
            old.load_state::<G, _>(catalog, StateOwner::Actor, convert, SUBJECT, "own state")?;
        let known: BTreeSet<_> = (self.known.iter())
            .flat_map(|list| list.value.split('|').map(|name| (&list.field[..], name)))
            .collect();
        let is_patched = self.fingerprint != catalog.fingerprint.to_string();
        let mut loadout = renamed(&self.loadout, |list, name| {
            let exists = |name: &str| catalog.names.index_of(list, name).is_some();
            let knew = |name: &str| known.contains(&(list.kind(), name));
            let name = match is_patched {
                true => renames.apply(list, name, exists, knew),
                false => name.to_owned(),
            };
            changes.extend(
                (!exists(&name)).then(|| Change::new(SUBJECT, Fate::Missing, list.kind(), &name)),
            );
            name
        });
        loadout.own = own;
        changes.sort();
        changes.dedup();
        let command = Command::character(loadout).map_err(|fault| FileError::Request(fault.0))?;
        Ok((command, changes))
    }
}

fn renamed(old: &Loadout, mut rename: impl FnMut(NameList, &str) -> String) -> Loadout {
    fn keys<T: Copy>(
        all: &BTreeMap<String, T>,
        mut rename: impl FnMut(&str) -> String,
    ) -> BTreeMap<String, T> {
        all.iter().map(|(name, &value)| (rename(name), value)).collect()
    }
    Loadout {
        kind: old.kind.as_ref().map(|it| rename(NameList::KindId, it)),
        level: old.level,
        attributes: keys(&old.attributes, |it| rename(NameList::AttributeId, it)),
        stats: keys(&old.stats, |it| rename(NameList::TagId, it)),
        tags: keys(&old.tags, |it| rename(NameList::TagId, it)),
        items: old.items.iter().map(|it| rename(NameList::ItemId, it)).collect(),
        equipped: old.equipped.as_ref().map(|it| rename(NameList::ItemId, it)),
        worn: old.worn.iter().map(|it| rename(NameList::ItemId, it)).collect(),
        sets: old
            .sets
            .iter()
            .map(|(it, level)| (rename(NameList::AbilitySetId, it), *level))
            .collect(),
        abilities: (old.abilities.iter())
            .map(|it| LearnedAbility {
                name: rename(NameList::AbilityId, &it.name),
                input: it.input.as_ref().map(|it| rename(NameList::ButtonId, it)),
                level: it.level,
            })
            .collect(),
        own: Vec::new(),
    }
}

fn loadout_of(state: &State, catalog: &Tables, slot: Slot) -> Loadout {
    let (names, actor, holdings) = (&catalog.names, state.actor(slot), state.rows::<Holding>(slot));
    let kind = actor.kind.get().map(|kind| &catalog.kinds[kind]);
    let items = holdings.iter().filter_map(|it| it.item.get());
    let chosen = |is_worn: bool| {
        let all = holdings.iter().filter_map(Holding::chosen);
        all.filter(move |&it| catalog.flow.items[it].has_named_slots == is_worn)
            .map(|it| names.name(it).to_owned())
    };

    // A stat that has been spent has no row, and must not start full again.
    let given = kind.into_iter().flat_map(|it| &it.stats);
    let given = given.chain(items.clone().flat_map(|it| &catalog.flow.items[it].stats));
    let stats = given
        .map(|it| (it.0, 0))
        .chain(state.rows::<Stat>(slot).iter().map(|it| (it.tag, it.count)));

    let mut tags = BTreeMap::<TagId, i32>::new();
    tags.extend(state.rows::<TagCount>(slot).iter().map(|it| (it.tag, it.loose.into())));
    kind.iter().flat_map(|it| &it.tags).for_each(|&tag| *tags.entry(tag).or_default() -= 1);
    let tags = tags.into_iter().filter(|it| it.1 != 0);

    // Match flow gives a mode's, a pawn's and an item's sets again, and a tied grant is brief.
    let earned = state.rows::<SetGrant>(slot).iter().filter(|it| {
        it.tie == ExecutionHandle::default()
            && holdings.iter().all(|held| held.receipt != it.serial)
    });
    let grants = state.rows::<Grant>(slot).iter().filter(|it| it.is_usable());
    let sets = earned.clone().filter_map(|receipt| {
        let set = receipt.set.get()?;
        let unlevelled = catalog.ability_sets[set].abilities.iter().find(|it| it.level.is_none());
        let is_it = |it: &&Grant| {
            it.giver == receipt.serial
                && unlevelled.is_some_and(|given| given.ability == it.ability)
        };
        Some((
            names.name(set).to_owned(),
            grants.clone().find(is_it).map_or(actor.level, |it| it.level),
        ))
    });
    let is_learned =
        |grant: &&Grant| match state.find(slot, |it: &SetGrant| it.serial == grant.giver) {
            Some(receipt) => receipt.set.get().is_none() && earned.clone().any(|it| *it == receipt),
            None => grant.giver != Serial::NONE && grant.flags.has(Grant::KEEP_ON_REMOVAL),
        };
    let is_stored = |it: &&AttributeValue| {
        let attribute = &catalog.attributes[it.attribute];
        attribute.meta.is_none() && attribute.derived.is_none()
    };
    Loadout {
        kind: actor.kind.get().map(|it| names.name(it).to_owned()),
        level: actor.level,
        attributes: (state.rows(slot).iter().filter(is_stored))
            .map(|it| (names.name(it.attribute).to_owned(), it.base))
            .collect(),
        stats: stats.map(|(tag, count)| (names.name(tag).to_owned(), count)).collect(),
        tags: tags
            .map(|(tag, more)| (names.name(tag).to_owned(), more.clamp(-127, 127) as i8))
            .collect(),
        items: items.map(|it| names.name(it).to_owned()).collect(),
        equipped: chosen(false).next(),
        worn: chosen(true).collect(),
        sets: sets.collect(),
        abilities: (grants.clone().filter(is_learned))
            .map(|it| LearnedAbility {
                name: names.name(it.ability).to_owned(),
                input: it.input.get().map(|it| names.name(it).to_owned()),
                level: it.level,
            })
            .collect(),
        own: Vec::new(),
    }
}

impl fmt::Debug for Character {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Loadout { kind, level, .. } = &self.loadout;
        write!(formatter, "Character({:?}, level {level})", kind.as_deref().unwrap_or_default())
    }
}
