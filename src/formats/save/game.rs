//! A save game: taking it, storing it and comparing it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::archive::{Writer, text_of};
use super::game_types;
use super::rule_grants::RuleGrants;
use super::tables::{ActorTables, MatchTables};
use crate::api::{Game, Plain, SIMULATION_VERSION, Simulation};
use crate::base::ids::{ActorId, Frame, Player};
use crate::data::catalog::Fingerprint;
use crate::formats::comparison::Comparison;
use crate::formats::container::{FileError, FileKind, PartWriter, Parts, read_file};
use crate::formats::inspect::{Difference, Entry, NamedField, NamedState};

const RECORDS: u8 = b'G';

/// The subject of the records that belong to no actor.
pub(super) const MATCH: &str = "match";
pub(super) const VERSIONS: &str = "versions";
pub(super) const HEADER: &str = "header";
pub(super) const ACTOR: &str = "actor";
pub(super) const SETUP: &str = "set-up";
pub(super) const GAME_STATE: &str = "own state";
pub(super) const PLAYER_SETUP: &str = "own set-up";

/// A match stored by name. A save holds no index into the rules and nothing of the state's layout,
/// so it loads under other rules and in every later release. Reading one needs no game code.
///
/// Printing it gives every record.
#[derive(Clone, PartialEq, Eq)]
pub struct SaveGame {
    pub(super) records: NamedState,
    frame: Frame,
    fingerprint: Fingerprint,
    game_version: u32,
}

impl SaveGame {
    /// Saves the current state of `sim`.
    pub fn of<G: Game>(sim: &Simulation<G>) -> Self {
        let (catalog, state, view) = (&*sim.catalog().0, &sim.state, sim.view());
        let mut out = Writer { catalog, subject: MATCH.to_owned(), entries: Vec::new() };
        let (frame, fingerprint) = (sim.frame(), sim.catalog().fingerprint());
        let versions = vec![
            NamedField::new("simulation", SIMULATION_VERSION),
            NamedField::new("game", G::VERSION),
            NamedField::new("rules", fingerprint),
        ];
        out.add(VERSIONS, versions);
        out.record(HEADER, state.header);
        out.add(SETUP, vec![NamedField::new("mode", sim.setup().mode_name().unwrap_or_default())]);
        out.game_value(GAME_STATE, view.state());
        MatchTables::of(state).serialize(&mut out);

        for slot in state.slots() {
            let Some(actor) = view.actor(state.id(slot)) else { continue };
            out.subject = subject(actor.id(), actor.player());
            out.record(ACTOR, *state.actor(slot));
            if let Some(seat) =
                actor.player().and_then(|it| sim.setup().seats.get(usize::from(it.0)))
            {
                let kind = NamedField::new("kind", seat.kind.as_deref().unwrap_or_default());
                let team =
                    NamedField::new("team", seat.team.map(|it| it.to_string()).unwrap_or_default());
                out.add(SETUP, vec![kind, team]);
                out.game_value(PLAYER_SETUP, &seat.extra);
            }
            out.game_value(GAME_STATE, actor.state());
            ActorTables::of(catalog, state, slot).serialize(&mut out);
            RuleGrants::of(catalog, state, slot).serialize(&mut out);
        }
        let records = NamedState { entries: out.entries };
        Self { records, frame, fingerprint, game_version: G::VERSION }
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
        let records = NamedState::default().after_delta(&part)?;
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
        Ok(Self { records, frame: Frame(frame), fingerprint: Fingerprint(rules), game_version })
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
        let all = self.by_key().diff(&other.by_key());
        let is_term = |it: &Difference| it.subject == MATCH && it.field.starts_with(VERSIONS);
        let (terms, differences): (Vec<_>, Vec<_>) = all.into_iter().partition(is_term);
        let together = self.frame == other.frame && !differences.is_empty();
        let frame = self.frame.0.checked_sub(1).filter(|_| together).map(Frame);
        Comparison { terms, frame, differences, notes: Vec::new() }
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
        let keyed = self.records.entries.iter().map(|Entry { subject, name: table, facts }| {
            let is_list = ![ACTOR, SETUP, GAME_STATE, PLAYER_SETUP].contains(&table.as_str());
            let is_key = |fact: &NamedField| is_list && KEYS.contains(&fact.field.as_str());
            let (keys, mut facts): (Vec<_>, Vec<_>) = facts.iter().cloned().partition(is_key);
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
            blanks.for_each(|fact| fact.value = crate::state::NONE.to_owned());
            Entry::new(subject, &name, facts)
        });
        NamedState { entries: keyed.collect() }
    }
}

fn subject(id: ActorId, player: Option<Player>) -> String {
    match player {
        Some(player) => format!("player {player}"),
        None if id == ActorId::GAME => "game".to_owned(),
        None => format!("actor {}v{}", id.slot, id.generation),
    }
}

impl Writer<'_> {
    fn game_value(&mut self, name: &str, value: &impl Plain) {
        game_types::facts(value).into_iter().for_each(|facts| self.add(name, facts));
    }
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
