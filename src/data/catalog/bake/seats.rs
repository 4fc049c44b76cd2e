//! Baking seats and commands.

use super::actions::ActionSite;
use super::baker::Baker;
use crate::base::command::Command;
use crate::base::ids::KindId;
use crate::data::catalog::{Kind, PlayerCommand, Query, Seats, Settings, Table};
use crate::data::rules::{self, EmptySeat};

impl<'r> Baker<'r> {
    pub(super) fn seats(&mut self, settings: &Settings, kinds: &Table<KindId, Kind>) -> Seats {
        let (seats, commands) = (&self.rules.seats, &self.rules.commands);
        let commands = self.entries("commands", commands, |baker, name, command| {
            baker.command_name(name);
            Some(baker.player_command(command))
        });
        self.at("seats", |baker| {
            let has_ai = |&kind: &KindId| kinds.get(kind).is_some_and(|it| it.ai.is_some());
            let can_play = match &settings.player_kinds[..] {
                [] => kinds.values().any(|it| it.ai.is_some()),
                dealt => dealt.iter().all(has_ai),
            };
            baker.require(
                seats.empty != EmptySeat::Ai || can_play,
                "empty",
                "for an AI to play an empty seat, each kind in `game.player` needs an `ai`",
            );
            Seats {
                empty: seats.empty,
                on_join: baker.actions("on_join", &seats.on_join, ActionSite::Elsewhere),
                on_leave: baker.actions("on_leave", &seats.on_leave, ActionSite::Elsewhere),
                characters: seats.characters,
                commands: commands.into_iter().collect(),
            }
        })
    }

    fn command_name(&mut self, name: &str) {
        Command::check_name(name).err().into_iter().for_each(|fault| self.error(fault.0));
    }

    fn player_command(&mut self, command: &'r rules::PlayerCommand) -> PlayerCommand {
        self.at_most("values", command.values.len(), Command::MAX_VALUES);
        let values = self.entries("values", &command.values, |baker, name, &[lowest, highest]| {
            baker.command_name(name);
            if lowest > highest {
                baker.error("a value's range must be `[lowest, highest]`, in that order");
            }
            Some((name.to_owned(), (baker.caller_key(name), lowest..=highest)))
        });
        let keys: Vec<_> = values.iter().map(|(_, (key, _))| (*key, ())).collect();
        self.value_uses.note_setter(&self.path, &keys, Vec::new());
        let requires = self.optional("requires", &command.requires, |b, it| Some(b.all_of(it)));
        PlayerCommand {
            values: values.into_iter().collect(),
            requires: requires.unwrap_or(Query::Always),
            actions: self.actions("actions", &command.actions, ActionSite::Elsewhere),
        }
    }
}
