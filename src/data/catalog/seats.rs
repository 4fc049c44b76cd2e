//! Seats and commands, baked.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{Action, Query, Table};
use crate::base::ids::{CommandId, ValueKey};
use crate::data::rules::EmptySeat;

pub(crate) struct Seats {
    pub empty: EmptySeat,
    pub on_join: Vec<Action>,
    pub on_leave: Vec<Action>,
    pub characters: bool,
    pub commands: Table<CommandId, PlayerCommand>,
}

pub(crate) struct PlayerCommand {
    pub values: BTreeMap<String, (ValueKey, RangeInclusive<i32>)>,
    pub requires: Query,
    pub actions: Vec<Action>,
}

impl Seats {
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let of_commands = self.commands.values().flat_map(|it| &it.actions);
        self.on_join.iter().chain(&self.on_leave).chain(of_commands)
    }
}

impl PlayerCommand {
    /// The name of a value that is unknown, out of its range or missing, if there is one.
    pub fn wrong_value<'a>(&'a self, given: &'a BTreeMap<String, i32>) -> Option<&'a str> {
        let is_right = |name: &String| {
            let both = self.values.get(name).zip(given.get(name));
            both.is_some_and(|((_, range), value)| range.contains(value))
        };
        given.keys().chain(self.values.keys()).find(|name| !is_right(name)).map(String::as_str)
    }
}
