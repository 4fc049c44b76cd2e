//! What a soak's bot does besides playing: it leaves, comes back, and chooses from the rules' menus.

use rollgas::math::RandomStream;
use rollgas::save::{Character, Renames};
use rollgas::{Command, Game, Player, Simulation};

/// The first seat's random stream, chosen to be far from those of the actors and the bots.
const FIRST_STREAM: u64 = 0x5EA7 << 48;
/// One seat in this many starts empty.
const EMPTY_ODDS: u32 = 12;
/// A bot leaves on one frame in this many.
const LEAVE_ODDS: u32 = 1500;
/// A bot gives a command on one frame in this many.
const COMMAND_ODDS: u32 = 90;
/// Longer than any usual death and respawn.
const LONGEST_ABSENCE: u32 = 300;

pub(super) struct SoakSeat {
    player: Player,
    random: RandomStream,
    /// The frame on which the bot is back.
    returns: u32,
    /// The character that the bot left with, if the rules take one.
    character: Option<Command>,
}

impl SoakSeat {
    pub fn new(seed: u64, player: Player) -> Self {
        let random = RandomStream::new(seed, FIRST_STREAM + u64::from(player.0), 0);
        Self { player, random, returns: 0, character: None }
    }

    /// Decides whether the seat is empty on the next frame.
    pub fn is_empty<G: Game>(&mut self, sim: &Simulation<G>) -> bool {
        let now = sim.frame().0;
        let odds = if now == 0 { EMPTY_ODDS } else { LEAVE_ODDS };
        if now >= self.returns && self.random.below(odds) == 0 {
            // Half of all absences are very short, so that some begin and end during one death.
            let longest = if self.random.below(2) == 0 { 4 } else { LONGEST_ABSENCE };
            self.returns = now + 1 + self.random.below(longest);
            let takes_one = sim.catalog().rules().seats.characters && self.random.below(2) == 0;
            self.character = takes_one.then(|| self.own_character(sim)).flatten();
        }
        now < self.returns
    }

    /// Chooses the next frame's command, for a seat that is taken.
    pub fn command<G: Game>(&mut self, sim: &Simulation<G>) -> Option<(Player, Command)> {
        let command = self.character.take().or_else(|| self.any_command(sim))?;
        Some((self.player, command))
    }

    fn own_character<G: Game>(&self, sim: &Simulation<G>) -> Option<Command> {
        let fitted = Character::of(sim, self.player)?.under::<G>(sim.catalog(), &Renames::new());
        fitted.ok().map(|(command, _)| command)
    }

    fn any_command<G: Game>(&mut self, sim: &Simulation<G>) -> Option<Command> {
        let all = &sim.catalog().rules().commands;
        if all.is_empty() || self.random.below(COMMAND_ODDS) != 0 {
            return None;
        }
        let (name, rules) = all.iter().nth(self.random.below(all.len() as u32) as usize)?;
        let values = rules.values.iter().map(|(key, &range)| (&key[..], self.any_value(range)));
        Command::new(name, values).ok()
    }

    /// Half of the values are at an end of their range, where faults gather.
    fn any_value(&mut self, [lowest, highest]: [i32; 2]) -> i32 {
        match self.random.below(4) {
            0 => lowest,
            1 => highest,
            _ => lowest.wrapping_add_unsigned(self.random.below(highest.abs_diff(lowest).max(1))),
        }
    }
}
