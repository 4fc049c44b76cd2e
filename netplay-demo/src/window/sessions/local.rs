//! A match on this machine alone.

use rollgas::{Game, Pad, Player, Simulation};
use rollgas_cli::Bot;

use super::{GameSource, HeldPads, MatchHistory, pad_of};
use crate::Error;

pub struct Local<G: Game> {
    pub history: MatchHistory<G>,
    bots: Bots,
}

impl<G: Game> Local<G> {
    pub fn new(source: &GameSource) -> Result<Self, Error> {
        let start = source.start(None)?;
        Ok(Self { bots: Bots::new(&start), history: MatchHistory::new(start, Vec::new()) })
    }

    pub fn tick(&mut self, held: &HeldPads) {
        let sim = self.history.simulation();
        let players = (0..sim.setup().player_count()).map(Player);
        self.history
            .play(players.map(|player| self.bots.pad_or_bot(sim, held, player).into()).collect());
    }
}

/// A bot for each player.
pub(super) struct Bots(Vec<Bot>);

impl Bots {
    pub fn new<G: Game>(sim: &Simulation<G>) -> Self {
        let bot = |at| Bot::new(sim.setup().seed_value(), Player(at));
        Self((0..sim.setup().player_count()).map(bot).collect())
    }

    /// The human pad for `player` if there is one, or else its bot's.
    pub fn pad_or_bot<G: Game>(
        &mut self,
        sim: &Simulation<G>,
        held: &HeldPads,
        player: Player,
    ) -> Pad {
        pad_of(held, player).unwrap_or_else(|| self.0[usize::from(player.0)].pad(sim.view()))
    }
}
