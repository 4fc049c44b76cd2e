//! Looking up a scenario's names, and noting where each fault was written.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::MAX_FRAME;
use crate::base::ids::{ActorId, Frame, KindId, Team};
use crate::base::math::{Angle, Num, Vec3};
use crate::data::catalog::{Catalog, Named};
use crate::data::rules::ByName;
use crate::data::source::{KeyPath, Problem, did_you_mean};

/// Turns names into ids, and collects errors with the key path that is being read.
pub(super) struct Resolver<'a> {
    pub catalog: &'a Catalog,
    /// The frames that are played under `catalog`.
    pub frames: RangeInclusive<u32>,
    pub actors: ByName<ActorId>,
    /// The first frame of each actor that the mode spawns.
    pub first_frames: BTreeMap<ActorId, Frame>,
    pub players: u8,
    pub path: KeyPath,
    pub problems: Vec<Problem>,
    /// Errors for steps and expectations that are empty. A misspelt key also leaves an entry empty,
    /// so these are reported only if there is no other error.
    pub empty_entries: Vec<Problem>,
}

impl<'a> Resolver<'a> {
    pub fn new(catalog: &'a Catalog, frames: RangeInclusive<u32>) -> Self {
        let mut path = KeyPath::default();
        path.push_key("scenario");
        Self {
            catalog,
            frames,
            actors: ByName::new(),
            first_frames: BTreeMap::new(),
            players: 0,
            path,
            problems: Vec::new(),
            empty_entries: Vec::new(),
        }
    }

    /// Runs `read` with `key` added to the path, so that its errors point at that key.
    pub fn at<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push_key(key);
        let value = read(self);
        self.path.pop();
        value
    }

    /// Runs `read` on each item of the list under `key`, with the item's index added to the path.
    pub fn each<'i, T>(
        &mut self,
        key: &str,
        items: &'i [T],
        mut read: impl FnMut(&mut Self, &'i T),
    ) {
        self.at(key, |resolver| {
            for (index, item) in items.iter().enumerate() {
                resolver.path.push_index(index);
                read(resolver, item);
                resolver.path.pop();
            }
        });
    }

    /// Reads each entry of a table whose keys are names in the rules.
    pub fn entries<I: Named, T>(
        &mut self,
        key: &str,
        table: &ByName<T>,
        mut read: impl FnMut(&mut Self, I, &T),
    ) {
        self.at(key, |resolver| {
            for (name, value) in table {
                resolver.at(name, |resolver| resolver.id(name).map(|id| read(resolver, id, value)));
            }
        });
    }

    pub fn problem(&self, message: impl Into<String>, help: Option<String>) -> Problem {
        Problem { path: self.path.clone(), message: message.into(), help }
    }

    pub fn fault(&mut self, message: impl Into<String>) {
        self.problems.push(self.problem(message, None));
    }

    pub fn unknown<'k>(
        &mut self,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        let help = did_you_mean(name, known);
        self.problems.push(self.problem(format!("unknown {kind} `{name}`"), help));
    }

    pub fn id<I: Named>(&mut self, name: &str) -> Option<I> {
        let found = self.catalog.id(name).map_err(|unknown| {
            self.problem(format!("unknown {} `{name}`", unknown.kind), unknown.help)
        });
        found.map_err(|problem| self.problems.push(problem)).ok()
    }

    pub fn optional_id<I: Named>(&mut self, key: &str, name: &Option<String>) -> Option<I> {
        self.at(key, |resolver| resolver.id(name.as_ref()?))
    }

    pub fn ids<I: Named>(&mut self, key: &str, names: &[String]) -> Vec<I> {
        let mut ids = Vec::new();
        self.each(key, names, |resolver, name| ids.extend(resolver.id::<I>(name)));
        ids
    }

    pub fn actor(&mut self, key: &str, name: &Option<String>) -> Option<ActorId> {
        let name = name.as_ref()?;
        let actor = self.actors.get(name).copied();
        if actor.is_none() && self.catalog.id::<KindId>(name).is_ok() {
            let help = format!(
                "to name one that the mode spawns, add `actors.{name}.from_mode = {name:?}`"
            );
            self.at(key, |it| {
                it.problems.push(it.problem(format!("unknown actor `{name}`"), Some(help)))
            });
        } else if actor.is_none() {
            let known: Vec<_> = self.actors.keys().cloned().collect();
            self.at(key, |it| it.unknown("actor", name, known.iter().map(String::as_str)));
        }
        actor
    }

    pub fn team(&mut self, team: Option<u8>) -> Option<Team> {
        if team == Some(u8::MAX) {
            self.at("team", |resolver| resolver.fault("teams are numbered from 0 to 254"));
        }
        team.map(Team)
    }

    pub fn place(
        &mut self,
        position: Option<[Num; 3]>,
        facing: Option<Num>,
    ) -> Option<(Vec3, Angle)> {
        if position.is_none() && facing.is_some() {
            self.at("facing", |resolver| resolver.fault("`facing` goes with `position`"));
        }
        Some((position?.into(), Angle::from_degrees(facing.unwrap_or_default())))
    }

    /// Whether a step or an expectation on this frame is read under these rules.
    pub fn covers(&self, frame: Option<u32>) -> bool {
        self.frames.contains(&frame.unwrap_or(0))
    }

    /// Reads the frame and actor of a step or an expectation. After an error it returns
    /// placeholders, so that the rest of the entry is still checked.
    pub fn frame_and_actor(
        &mut self,
        frame: Option<u32>,
        actor: &Option<String>,
    ) -> (Frame, ActorId) {
        for (key, given) in [("frame", frame.is_some()), ("actor", actor.is_some())] {
            if !given {
                self.at(key, |resolver| resolver.fault(format!("`{key}` is missing")));
            }
        }
        if frame > Some(MAX_FRAME.0) {
            self.at("frame", |it| it.fault(format!("a scenario cannot go past frame {MAX_FRAME}")));
        }
        (Frame(frame.unwrap_or(0)), self.actor("actor", actor).unwrap_or_default())
    }
}
