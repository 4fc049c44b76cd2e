//! Checking and queueing players' commands.

use super::game::Game;
use super::simulation::{Dormant, Simulation};
use crate::base::command::{Choice, Command, CommandError};
use crate::base::ids::{CommandId, Player};
use crate::base::loadout::Loadout;
use crate::data::catalog::{Catalog, NameList};
use crate::data::source::did_you_mean;

/// The most commands that one player can have queued.
const MAX_QUEUED: usize = 256;

impl Catalog {
    /// Checks that the rules declare this command and accept its values. For a character, checks
    /// that the rules allow characters.
    pub(crate) fn check_command(&self, command: &Command) -> Result<(), CommandError> {
        let (name, given) = match command.choice() {
            Choice::Named { name, values } => (name, values),
            Choice::Character(_) if self.0.seats.characters => return Ok(()),
            Choice::Character(_) => {
                let why = "these rules take no characters; set `characters = true` under `[seats]`";
                return Err(CommandError(why.to_owned()));
            }
        };
        let id: CommandId = self.id(name).map_err(|unknown| CommandError(unknown.to_string()))?;
        let rules = &self.0.seats.commands[id];
        let Some(key) = rules.wrong_value(given) else { return Ok(()) };
        Err(CommandError(match rules.values.get(key) {
            Some((_, range)) => {
                format!("`{name}` needs a `{key}` from {} to {}", range.start(), range.end())
            }
            None => {
                let help = did_you_mean(key, rules.values.keys().map(String::as_str));
                let help = help.map(|it| format!("; {it}")).unwrap_or_default();
                format!("`{name}` has no value `{key}`{help}")
            }
        }))
    }
}

impl<G: Game> Simulation<G> {
    /// Queues a player's command, such as buying an item.
    ///
    /// Each step runs the oldest queued command of each player, before it reads the pads. It
    /// reports the result as [`Output::Command`](crate::Output::Command).
    ///
    /// Online, queue commands only for local players. The session sends each command with that
    /// player's next input, so it runs once, on the same frame on every peer.
    ///
    /// # Errors
    /// Fails if the rules do not accept the command or its values, if the match has no such player,
    /// or if that player already has 256 commands queued.
    pub fn command(&mut self, player: Player, command: Command) -> Result<(), CommandError> {
        self.catalog().check_command(&command)?;
        if player.0 >= self.setup().player_count() {
            return Err(CommandError(format!("the match has no player {player}")));
        }
        if self.queued.iter().filter(|it| it.0 == player).count() >= MAX_QUEUED {
            return Err(CommandError(format!("player {player} has {MAX_QUEUED} commands waiting")));
        }
        if let Choice::Character(loadout) = command.choice() {
            self.keep_unknown(player, loadout);
        }
        self.queued.push((player, command));
        Ok(())
    }

    /// The commands that the last step was given, in order of player.
    pub fn commands(&self) -> &[(Player, Command)] {
        &self.commands
    }

    /// Keeps a character's attributes, stats and items that these rules do not have, so that they
    /// are not lost when the character is saved again.
    fn keep_unknown(&mut self, player: Player, loadout: &Loadout) {
        let Some(actor) = self.view().player(player).map(|it| it.id()) else { return };
        let attributes =
            loadout.attributes.iter().map(|it| (NameList::AttributeId, it.0, it.1.to_string()));
        let stats = loadout.stats.iter().map(|it| (NameList::TagId, it.0, it.1.to_string()));
        let items = loadout.items.iter().map(|name| (NameList::ItemId, name, String::new()));
        let unknown = (attributes.chain(stats).chain(items))
            .filter(|(kind, name, _)| self.catalog().0.names.index_of(*kind, name).is_none())
            .map(|(kind, name, value)| Dormant { actor, kind, name: name.clone(), value });
        let of_others = self.dormant.iter().filter(|it| it.actor != actor).cloned();
        self.dormant = of_others.chain(unknown).collect();
    }
}
