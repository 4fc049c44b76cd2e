//! A match on this machine alone.

use rollgas::{Game, Pad, Player, Simulation};
use rollgas_cli::Bot;

use super::{Held, Source, Tape, pad_of};
use crate::Error;

pub struct Local<G: Game> {
    pub tape: Tape<G>,
    bots: Bots,
}

impl<G: Game> Local<G> {
    pub fn new(source: &Source) -> Result<Self, Error> {
        let start = source.start(None)?;
        Ok(Self { bots: Bots::new(&start), tape: Tape::new(start, Vec::new()) })
    }

    pub fn tick(&mut self, held: &Held) {
        let sim = self.tape.simulation();
        let players = (0..sim.setup().player_count()).map(Player);
        self.tape.play(players.map(|player| self.bots.fill_in(sim, held, player).into()).collect());
    }
}

/// A bot for each player.
pub(super) struct Bots(Vec<Bot>);

impl Bots {
    pub fn new<G: Game>(sim: &Simulation<G>) -> Self {
        let bot = |at| Bot::new(sim.setup().seed_value(), Player(at));
        Self((0..sim.setup().player_count()).map(bot).collect())
    }

    /// What a person holds for `player`, or else what its bot does.
    pub fn fill_in<G: Game>(&mut self, sim: &Simulation<G>, held: &Held, player: Player) -> Pad {
        pad_of(held, player).unwrap_or_else(|| self.0[usize::from(player.0)].pad(sim.view()))
    }
}
