//! A save game: taking it, storing it and comparing it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::outline::{self, RULES};
use super::rule_grants::RuleGrants;
use super::{dormant, game_types, renames};
use crate::api::{Game, SIMULATION_VERSION, Simulation};
use crate::base::ids::Frame;
use crate::data::catalog::Fingerprint;
use crate::formats::comparison::Comparison;
use crate::formats::container::{FileError, FileKind, PartWriter, Parts, read_file};
use crate::formats::inspect::{Difference, Entry, GAME_TYPE_PREFIX, NONE, NamedField, NamedState};
use crate::formats::records::{self, ACTOR, HEADER, MATCH, Own, text_of};

const RECORDS: u8 = b'G';

pub(super) const VERSIONS: &str = "versions";
pub(super) const SETUP: &str = "set-up";
/// The record that lists every name in the rules, by kind.
pub(super) const NAMES: &str = "names";

/// A match stored by name. A save holds no index into the rules and nothing of the state's layout,
/// so it loads under other rules and in every later release. Reading one needs no game code.
///
/// Printing it gives every record.
#[derive(Clone, PartialEq, Eq)]
pub struct SaveGame {
    pub(super) records: NamedState,
    pub(super) is_format_1: bool,
    frame: Frame,
    fingerprint: Fingerprint,
    game_version: u32,
}

impl SaveGame {
    /// Saves the current state of `sim`.
    pub fn of<G: Game>(sim: &Simulation<G>) -> Self {
        let (catalog, state) = (&*sim.catalog().0, &sim.state);
        let (frame, fingerprint) = (sim.frame(), sim.catalog().fingerprint());
        let versions = vec![
            NamedField::new("simulation", SIMULATION_VERSION),
            NamedField::new("game", sim.layout.game_version),
            NamedField::new("rules", fingerprint),
        ];
        let mode = NamedField::new("mode", sim.setup().mode_name().unwrap_or_default());
        let mut entries =
            vec![Entry::new(MATCH, VERSIONS, versions), Entry::new(MATCH, SETUP, vec![mode])];
        entries.extend(records::write_state(
            state,
            catalog,
            &sim.layout,
            |which, bytes| match which {
                Own::State => game_types::facts::<G::State>(bytes),
                Own::ActorState => game_types::facts::<G::ActorState>(bytes),
                Own::Input => game_types::facts::<G::Input>(bytes),
                Own::PlayerSetup => game_types::facts::<G::PlayerSetup>(bytes),
            },
        ));
        for slot in state.taken_slots() {
            let (id, player) = (state.id(slot), state.actor(slot).player());
            let subject = records::subject(id, player);
            if let Some(seat) = player.and_then(|it| sim.setup().seats.get(usize::from(it.0))) {
                let kind = NamedField::new("kind", seat.kind.as_deref().unwrap_or_default());
                let team =
                    NamedField::new("team", seat.team.map(|it| it.to_string()).unwrap_or_default());
                entries.push(Entry::new(&subject, SETUP, vec![kind, team]));
            }
            entries.extend(RuleGrants::of(catalog, state, slot).write(&subject, catalog));
        }
        entries.extend(dormant::write(&sim.dormant, state));
        entries.push(Entry::new(RULES, NAMES, renames::all_names(catalog)));
        entries.extend(outline::write(state, catalog));
        Self {
            records: NamedState { entries },
            is_format_1: false,
            frame,
            fingerprint,
            game_version: sim.layout.game_version,
        }
    }

    /// Encodes the save as a file's bytes.
    ///
    /// # Errors
    /// The save is larger than a file may be.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        self.records.check_size()?;
        let mut writer = PartWriter::new(Vec::new(), FileKind::Save)?;
        writer.part(RECORDS, &self.records.delta_from(&NamedState::default()))?;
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
    /// The file is not a save game, is damaged, or is past a limit.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let part = Parts::only(bytes, FileKind::Save, RECORDS)?;
        let records = NamedState::default().after_delta(&part.unpack()?)?;
        let text = |name: &str, field: &str| {
            let entry = records.entries.iter().find(|it| it.subject == MATCH && it.name == name);
            entry.map_or("", |entry| text_of(&entry.facts, field))
        };
        let read = (
            text(HEADER, "frame").parse(),
            u64::from_str_radix(text(VERSIONS, "rules"), 16),
            text(VERSIONS, "game").parse(),
        );
        let (Ok(frame), Ok(rules), Ok(game_version)) = read else {
            return Err(FileError::damaged("its header cannot be read"));
        };
        Ok(Self {
            records,
            is_format_1: part.is_format_1,
            frame: Frame(frame),
            fingerprint: Fingerprint(rules),
            game_version,
        })
    }

    /// The frame that would be played next.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// The fingerprint of the rules under which the save was written.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// The [`Game::VERSION`] that wrote the save.
    pub fn game_version(&self) -> u32 {
        self.game_version
    }

    /// Every field on which two saves differ.
    pub fn compare(&self, other: &Self) -> Comparison {
        let [a, b] = [self, other].map(Self::by_key);
        let all = if self.is_format_1 == other.is_format_1 {
            a.diff(&b)
        } else {
            as_in_format_1(a).diff_across_versions(&as_in_format_1(b))
        };
        let is_term = |it: &Difference| it.subject == MATCH && it.field.starts_with(VERSIONS);
        let (terms, differences): (Vec<_>, Vec<_>) = all.into_iter().partition(is_term);
        let together = self.frame == other.frame && !differences.is_empty();
        let frame = self.frame.0.checked_sub(1).filter(|_| together).map(Frame);
        Comparison { is_incomplete: false, terms, frame, differences, notes: Vec::new() }
    }

    /// The records, each renamed with its identifying fields, such as `effect Burn #4`.
    fn by_key(&self) -> NamedState {
        const KEYS: [&str; 12] = [
            "attribute",
            "tag",
            "effect",
            "ability",
            "set",
            "item",
            "hit",
            "key",
            "team",
            "serial",
            "keeper",
            "giver",
        ];
        let mut counts = BTreeMap::new();
        let of_match = self.records.entries.iter().filter(|it| it.subject != RULES);
        let keyed = of_match.map(|Entry { subject, name: table, facts }| {
            let is_list =
                ![ACTOR, SETUP].contains(&table.as_str()) && !table.starts_with(GAME_TYPE_PREFIX);
            let is_key = |fact: &NamedField| is_list && KEYS.contains(&fact.field.as_str());
            let (mut keys, mut facts): (Vec<_>, Vec<_>) = facts.iter().cloned().partition(is_key);
            keys.sort_by_key(|key| KEYS.iter().position(|it| *it == key.field));
            let title =
                Some(table).filter(|it| !["attribute", ACTOR, HEADER].contains(&it.as_str()));
            let words = title.into_iter().chain(keys.iter().map(|key| &key.value));
            let mut name = words.filter(|it| !it.is_empty()).cloned().collect::<Vec<_>>().join(" ");
            let count =
                counts.entry((subject, name.clone())).and_modify(|it| *it += 1).or_insert(1);
            if *count > 1 {
                name += &format!(" ({count})");
            }
            let blanks = facts.iter_mut().filter(|fact| fact.value.is_empty());
            blanks.for_each(|fact| fact.value = NONE.to_owned());
            Entry::new(subject, &name, facts)
        });
        // Each subject's records are brought together, in the order of its first.
        let (mut entries, mut firsts): (Vec<_>, BTreeMap<_, _>) =
            (keyed.collect(), BTreeMap::new());
        for (place, entry) in entries.iter().enumerate() {
            firsts.entry(entry.subject.clone()).or_insert(place);
        }
        entries.sort_by_key(|it| firsts[&it.subject]);
        NamedState { entries }
    }
}

/// Keyed records as format 1 had them: no input, only the loose tags, and a cooldown for each sharer.
fn as_in_format_1(state: NamedState) -> NamedState {
    let kept = state.entries.into_iter().filter(|it| it.name != Own::Input.record());
    let entries = kept.flat_map(|mut entry| {
        if let Some(sharers) = entry.name.strip_prefix("cooldown ") {
            let each = sharers.split('|').map(|it| format!("cooldown {it}"));
            return each.map(|name| Entry { name, ..entry.clone() }).collect();
        }
        if let Some(loose) = entry.facts.iter().find(|it| it.field == "loose") {
            let count = NamedField::new("count", &loose.value);
            entry.facts = vec![count];
            return if entry.facts[0].value == "0" { Vec::new() } else { vec![entry] };
        }
        vec![entry]
    });
    NamedState { entries: entries.collect() }
}

impl fmt::Display for SaveGame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.by_key().fmt(formatter)
    }
}

impl fmt::Debug for SaveGame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "SaveGame(frame {}, rules {})", self.frame, self.fingerprint)
    }
}
