//! From a save game to a match: read the records, install what still exists, validate, and patch.

use std::collections::BTreeSet;
use std::fmt;

use super::archive::{Index, Reader, text_of};
use super::field_text::{FieldText, NameResolver};
use super::game::{ACTOR, GAME_STATE, HEADER, MATCH, PLAYER_SETUP, SETUP};
use super::game_types::{Convert, OldValue};
use super::tables::{MatchTables, SavedActor};
use super::{Change, Renames, SaveGame, install, patch};
use crate::api::{Game, Plain, Setup, Simulation, World, user_words};
use crate::base::ids::{KindId, ModeId, Player};
use crate::data::catalog::{Catalog, Named};
use crate::formats::container::FileError;
use crate::formats::inspect::NamedField;
use crate::state::{Actor, Header, State};

/// A builder that loads a [`SaveGame`] under some rules.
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
    /// Prepares to load the save under `catalog`, with `G`'s code.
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

    /// Sets a function that makes the [`Game::State`] from the saved one. It is needed once that
    /// type has changed.
    pub fn convert_state(self, convert: impl Fn(&OldValue<'_>) -> Option<G::State> + 'a) -> Self {
        Self { state: Some(Box::new(convert)), ..self }
    }

    /// Sets a function that makes each [`Game::ActorState`] from the saved one.
    pub fn convert_actor_state(
        self,
        convert: impl Fn(&OldValue<'_>) -> Option<G::ActorState> + 'a,
    ) -> Self {
        Self { actor_state: Some(Box::new(convert)), ..self }
    }

    /// Sets a function that makes each [`Game::PlayerSetup`] from the saved one.
    pub fn convert_player_setup(
        self,
        convert: impl Fn(&OldValue<'_>) -> Option<G::PlayerSetup> + 'a,
    ) -> Self {
        Self { player_setup: Some(Box::new(convert)), ..self }
    }

    /// Loads the match. Also returns every change that the new rules made to what was saved.
    ///
    /// Actors, receipts and handles keep their ids. Under the same rules the match plays on just as
    /// it would have, though its checksums differ. Every peer that loads one save under the same
    /// rules and renames gets the same state.
    ///
    /// # Errors
    /// The save is damaged; it holds more than `[limits]` or `game.players` now allow; or one of
    /// the game's types has changed and has no conversion.
    pub fn load(&self) -> Result<(Simulation<G>, Vec<Change>), FileError> {
        let catalog = &*self.catalog.0;
        let mut index = Index::new();
        for entry in &self.save.records.entries {
            index.entry((&entry.subject, &entry.name)).or_default().push(entry);
        }
        let mut resolver = NameResolver {
            catalog,
            renames: &self.renames,
            same_rules: self.save.fingerprint() == catalog.fingerprint,
            subject: MATCH.to_owned(),
            changes: BTreeSet::new(),
        };
        let (header, match_tables, mut saved_actors) = self.read(&index, &mut resolver)?;
        let setup = self.setup(&header, &index, &mut resolver)?;
        let players = setup.player_count();
        let fresh = &mut Simulation::<G>::with_game(self.catalog.clone(), setup)?;

        let user = user_words::<G>(players);
        let old = std::mem::replace(&mut fresh.state, State::new(catalog, user));
        install::restore_missing_kinds(&mut saved_actors, &old);
        (fresh.state.header, fresh.state.user) = (header, old.user);
        fresh.with_engine(|engine, _| {
            engine.scratch.clear_outputs();
            let restarts = install::all(engine, &mut saved_actors, match_tables, &mut resolver)?;
            let check = |state: &State| state.validate(catalog, user, players);
            check(&engine.state).map_err(FileError::Damaged)?;
            self.load_game_state(&mut World::new(engine), &index, &saved_actors)?;
            patch::all(engine, &saved_actors, &restarts, &mut resolver);
            check(&engine.state).map_err(FileError::Damaged)
        })?;
        Ok((fresh.clone(), resolver.changes.into_iter().collect()))
    }

    fn read(
        &self,
        index: &Index<'_>,
        resolver: &mut NameResolver<'_>,
    ) -> Result<(Header, MatchTables, Vec<SavedActor>), FileError> {
        let mut reader = Reader { index, resolver, result: Ok(()) };
        let header = index.get(&(MATCH, HEADER)).and_then(|it| reader.record::<Header>(it[0]));
        let mut match_tables = MatchTables::default();
        match_tables.serialize(&mut reader);

        let mut saved_actors = Vec::new();
        for (&(subject, _), entries) in index.iter().filter(|((_, table), _)| *table == ACTOR) {
            reader.resolver.subject = subject.to_owned();
            let Some(actor) = reader.record::<Actor>(entries[0]) else { continue };
            let is_game_or_player = header.is_some_and(|it| actor.id.slot <= it.players);
            let kind_is_gone =
                actor.kind.get().is_none() && !text_of(&entries[0].facts, "kind").is_empty();
            if is_game_or_player || !kind_is_gone {
                let (subject, tables, rule_grants) =
                    (subject.to_owned(), <_>::default(), <_>::default());
                let mut saved = SavedActor { subject, actor, tables, rule_grants };
                saved.tables.serialize(&mut reader);
                saved.rule_grants.serialize(&mut reader);
                saved_actors.push(saved);
            }
        }
        saved_actors.sort_by_key(SavedActor::slot);
        reader.result?;
        Ok((
            header.ok_or_else(|| FileError::damaged("it has no header"))?,
            match_tables,
            saved_actors,
        ))
    }

    /// Rebuilds the set-up. A mode or kind that no longer exists is replaced by the rules' default.
    fn setup(
        &self,
        header: &Header,
        index: &Index<'_>,
        resolver: &mut NameResolver<'_>,
    ) -> Result<Setup<G::PlayerSetup>, FileError> {
        fn chosen<'c, I: Named>(name: &str, resolver: &mut NameResolver<'c>) -> Option<&'c str> {
            I::read(name, resolver).ok().map(|id| resolver.catalog.names.name(id))
        }
        let players =
            u8::try_from(header.players).map_err(|_| FileError::damaged("too many players"))?;
        let mut setup = Setup::players(players).seed(header.seed);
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
            if let Ok(Some(team)) = FieldText::read(text_of(seat, "team"), resolver) {
                setup = setup.team(player, team);
            }
            let extra = self.game_value(
                facts(index, &subject, PLAYER_SETUP),
                &self.player_setup,
                "PlayerSetup",
            );
            setup = setup.extra(player, extra?);
        }
        Ok(setup)
    }

    fn load_game_state(
        &self,
        world: &mut World<'_, G>,
        index: &Index<'_>,
        saved_actors: &[SavedActor],
    ) -> Result<(), FileError> {
        *world.state_mut() =
            self.game_value(facts(index, MATCH, GAME_STATE), &self.state, "State")?;
        for SavedActor { subject, actor, .. } in saved_actors {
            let own = self.game_value(
                facts(index, subject, GAME_STATE),
                &self.actor_state,
                "ActorState",
            )?;
            world.actor_state_mut(actor.id).into_iter().for_each(|state| *state = own);
        }
        Ok(())
    }

    fn game_value<T: Plain>(
        &self,
        facts: &[NamedField],
        with: &Convert<'_, T>,
        what: &str,
    ) -> Result<T, FileError> {
        OldValue::new(self.save.game_version(), facts)?.convert(with, what)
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
