//! From a save game to a match.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use bytemuck::bytes_of;

use super::game::{NAMES, SETUP, VERSIONS};
use super::game_types::{Convert, OldValue};
use super::install::{self, Patch};
use super::outline::{Outlines, RULES};
use super::realign::OldRules;
use super::{Change, Fate, Renames, SaveGame, dormant};
use crate::api::{Game, SIMULATION_VERSION, Setup, Simulation, StateOwner};
use crate::base::ids::{
    AbilityId, ExecutionHandle, Index as _, KindId, ModeId, Player, Serial, Team,
};
use crate::data::catalog::{Catalog, NameList, Named};
use crate::formats::container::FileError;
use crate::formats::field_text::{self, Resolver};
use crate::formats::inspect::{Entry, NamedField};
use crate::formats::records::{self, ACTOR, HEADER, Index, MATCH, Own, text_of};
use crate::formats::v1;

/// A builder that loads a [`SaveGame`] under the current rules. Get one from [`SaveGame::loader`],
/// add any renames and conversions, and call [`load`](Self::load).
#[must_use]
pub struct Loader<'a, G: Game = ()> {
    save: &'a SaveGame,
    catalog: Catalog,
    renames: Renames,
    state: Convert<'a, G::State>,
    actor_state: Convert<'a, G::ActorState>,
    player_setup: Convert<'a, G::PlayerSetup>,
}

impl SaveGame {
    /// Returns a loader, which loads this save under the rules in `catalog` and with `G`'s code.
    pub fn loader<G: Game>(&self, catalog: Catalog) -> Loader<'_, G> {
        let renames = Renames::new();
        Loader { save: self, catalog, renames, state: None, actor_state: None, player_setup: None }
    }
}

impl<'a, G: Game> Loader<'a, G> {
    /// Sets the table that maps the save's names to those in the new rules.
    pub fn renames(self, renames: Renames) -> Self {
        Self { renames, ..self }
    }

    /// Sets a function that converts the saved [`Game::State`] to the current type. You need one if
    /// the type has changed in a way that serde cannot follow by field names.
    pub fn convert_state(self, convert: impl Fn(&OldValue<'_>) -> Option<G::State> + 'a) -> Self {
        Self { state: Some(Box::new(convert)), ..self }
    }

    /// Sets a function that converts each saved [`Game::ActorState`] to the current type.
    pub fn convert_actor_state(
        self,
        convert: impl Fn(&OldValue<'_>) -> Option<G::ActorState> + 'a,
    ) -> Self {
        Self { actor_state: Some(Box::new(convert)), ..self }
    }

    /// Sets a function that converts each saved [`Game::PlayerSetup`] to the current type.
    pub fn convert_player_setup(
        self,
        convert: impl Fn(&OldValue<'_>) -> Option<G::PlayerSetup> + 'a,
    ) -> Self {
        Self { player_setup: Some(Box::new(convert)), ..self }
    }

    /// Loads the match. Returns the simulation, and a list of everything that the new rules changed
    /// or left out.
    ///
    /// Actors, receipts and handles keep their ids. Under the same rules the match plays on just as
    /// it would have, with the same checksums. Every peer that loads one save under the same
    /// rules and renames gets the same state.
    ///
    /// # Errors
    /// - The save is damaged.
    /// - It holds more than `[limits]` or `game.players` now allow.
    /// - One of the game's types has changed too much, and has no conversion.
    pub fn load(&self) -> Result<(Simulation<G>, Vec<Change>), FileError> {
        let catalog = &*self.catalog.0;
        let same_rules = self.save.fingerprint() == catalog.fingerprint;
        let known = self.known_names();
        let exists = |list| move |name: &str| catalog.names.index_of(list, name).is_some();
        let rename = |list: NameList, name: &str| match same_rules {
            true => name.to_owned(),
            false => {
                let knew = |name: &str| {
                    [list.kind(), ""].iter().any(|&kind| known.contains(&(kind, name)))
                };
                self.renames.apply(list, name, exists(list), knew)
            }
        };
        let mut resolver = Resolver::new(catalog, &rename, same_rules);
        let mut entries = std::borrow::Cow::Borrowed(&self.save.records.entries);
        if self.save.is_format_1 {
            v1::migrate_save(entries.to_mut(), &resolver);
        }
        let (index, mut changes) = (records::index(&entries), Vec::new());
        let setup = self.setup(&index, &mut resolver)?;
        let mut sim = Simulation::<G>::with_game(self.catalog.clone(), setup)?;

        let version = text_of(facts(&index, MATCH, VERSIONS), "simulation").parse();
        let is_exact = same_rules && version == Ok(SIMULATION_VERSION) && !self.save.is_format_1;
        let own = &mut |which, subject: &str, facts: &[NamedField]| {
            self.own_bytes(which, subject, facts, &mut changes)
        };
        let state = records::read_state(&index, &sim.layout, &mut resolver, is_exact, own)?;
        let (mut sleeping, mut waking) = (Vec::new(), Vec::new());
        for it in dormant::saved(&index, &state) {
            match dormant::find(&it, catalog, |list, name| {
                self.renames.follow(list, name, exists(list))
            }) {
                Some(place) if !same_rules || !exists(it.kind)(&it.name) => {
                    waking.push((it, place))
                }
                _ => sleeping.push(it),
            }
        }
        if same_rules && waking.is_empty() {
            sim.set_state(install::unpatched(state, catalog, is_exact)?);
        } else {
            // A save gets here under its own rules only if the rename table has changed.
            let own = &mut |which, subject: &str, facts: &[NamedField]| {
                self.own_bytes(which, subject, facts, &mut Vec::new())
            };
            let state = if is_exact {
                records::read_state(&index, &sim.layout, &mut resolver, false, own)?
            } else {
                state
            };
            let old = self.old_rules(&entries, &index, &resolver);
            let (patched, unwoken) =
                Patch { records: &index, resolver: &mut resolver, old: &old, waking }
                    .apply(state, &mut sim)?;
            changes.extend(patched);
            sleeping.extend(
                unwoken.into_iter().chain(dormant::left_out(&index, &sim.state, &resolver)),
            );
        }
        // Of two values that have been left out under one name, the older is the one to bring back.
        let mut seen = BTreeSet::new();
        sleeping.retain(|it| seen.insert((it.actor, it.kind, it.name.clone())));
        sim.dormant = sleeping.into();

        for (fate, all) in [(Fate::Missing, &resolver.missing), (Fate::Removed, &resolver.dropped)]
        {
            changes.extend(
                all.iter().map(|(subject, kind, name)| Change::new(subject, fate, kind, name)),
            );
        }
        changes.sort();
        changes.dedup();
        Ok((sim.clone(), changes))
    }

    /// The kinds and names in the rules that the save was written under. A save of format 1 lists
    /// none, so every name that it mentions stands in, with no kind.
    fn known_names(&self) -> BTreeSet<(&str, &str)> {
        let entries = self.save.records.entries.iter();
        let lists =
            entries.filter(|it| self.save.is_format_1 || (it.subject == RULES && it.name == NAMES));
        let names = lists.flat_map(|it| &it.facts).flat_map(|list| {
            let kind = if self.save.is_format_1 { "" } else { &list.field };
            list.value.split('|').map(move |name| (kind, name))
        });
        names.collect()
    }

    fn old_rules<'r>(
        &self,
        entries: &[Entry],
        index: &Index<'_>,
        resolver: &Resolver<'r>,
    ) -> OldRules<'r> {
        if !self.save.is_format_1 {
            return OldRules::Outlined(Outlines::read(entries, resolver), BTreeMap::new().into());
        }
        let catalog = resolver.catalog;
        let unchanged = entries.iter().filter(|it| it.name == "running").filter_map(|run| {
            let ability = AbilityId::at(
                resolver.look_up(NameList::AbilityId, text_of(&run.facts, "ability"))?,
            );
            let actor =
                field_text::actor_id(text_of(facts(index, &run.subject, ACTOR), "id")).ok()?;
            let serial =
                Serial(text_of(&run.facts, "serial").trim_start_matches('#').parse().ok()?);
            let is_same = text_of(&run.facts, v1::SHAPE).parse()
                == Ok(v1::shape_of(catalog, &catalog.abilities[ability]));
            is_same.then_some(ExecutionHandle { actor, serial })
        });
        OldRules::Format1 { unchanged: unchanged.collect() }
    }

    /// Rebuilds the set-up. A mode or kind that no longer exists is replaced by the rules' default.
    fn setup(
        &self,
        index: &Index<'_>,
        resolver: &mut Resolver<'_>,
    ) -> Result<Setup<G::PlayerSetup>, FileError> {
        fn chosen<'c, I: Named>(name: &str, resolver: &mut Resolver<'c>) -> Option<&'c str> {
            resolver.find::<I>(name).ok().map(|id| resolver.catalog.names.name(id))
        }
        let header = facts(index, MATCH, HEADER);
        let (Ok(players), Ok(seed)) =
            (text_of(header, "players").parse(), text_of(header, "seed").parse())
        else {
            return Err(FileError::damaged("its header cannot be read"));
        };
        let mut setup = Setup::players(players).seed(seed);
        resolver.subject = MATCH.to_owned();
        if let Some(mode) = chosen::<ModeId>(text_of(facts(index, MATCH, SETUP), "mode"), resolver)
        {
            setup = setup.mode(mode);
        }
        for player in (0..players).map(Player) {
            let subject = format!("player {player}");
            resolver.subject.clone_from(&subject);
            let seat = facts(index, &subject, SETUP);
            if let Some(kind) = chosen::<KindId>(text_of(seat, "kind"), resolver) {
                setup = setup.kind(player, kind);
            }
            if let Ok(team) = text_of(seat, "team").parse() {
                setup = setup.team(player, Team(team));
            }
            let old = OldValue::new(
                self.save.game_version(),
                facts(index, &subject, Own::PlayerSetup.record()),
            )?;
            setup = setup.extra(player, old.convert(&self.player_setup, "PlayerSetup")?);
        }
        Ok(setup)
    }

    /// One of the game's own values as its type is today.
    fn own_bytes(
        &self,
        which: Own,
        subject: &str,
        facts: &[NamedField],
        changes: &mut Vec<Change>,
    ) -> Result<Vec<u8>, FileError> {
        let old = OldValue::new(self.save.game_version(), facts)?;
        let (rules, kind) = (&*self.catalog.0, which.record());
        let (bytes, found) = match which {
            Own::State => {
                old.load_state::<G, _>(rules, StateOwner::Match, &self.state, subject, kind)?
            }
            Own::ActorState => {
                old.load_state::<G, _>(rules, StateOwner::Actor, &self.actor_state, subject, kind)?
            }
            Own::PlayerSetup => old.load(&self.player_setup, "PlayerSetup", subject, kind)?,
            // The next frame brings new input, so the last frame's is not worth a conversion.
            Own::Input => {
                (old.cast::<G::Input>().iter().flat_map(bytes_of).copied().collect(), Vec::new())
            }
        };
        changes.extend(found);
        Ok(bytes)
    }
}

fn facts<'a>(index: &Index<'a>, subject: &'a str, table: &'a str) -> &'a [NamedField] {
    index.get(&(subject, table)).map_or(&[], |entries| &entries[0].facts)
}

impl<G: Game> fmt::Debug for Loader<'_, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Loader({:?} under {:?})", self.save, self.catalog)
    }
}
