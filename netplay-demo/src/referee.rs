//! Plays a peer's confirmed inputs straight through. The result is read here, where no
//! misprediction can reach it, and the peers' checksums are held against this one.

use rollgas::netplay::Netplay;
use rollgas::{Game, Output, Simulation};

use crate::script::Script;
use crate::{PlayOptions, Summary};

pub(crate) struct Referee<G: Game> {
    sim: Simulation<G>,
    activations: u64,
    hits: u64,
}

impl<G: Game> Referee<G> {
    pub fn new(start: &Simulation<G>) -> Self {
        Self { sim: start.clone(), activations: 0, hits: 0 }
    }

    /// Call it after each of the session's ticks.
    pub fn follow(&mut self, netplay: &Netplay<G>) {
        for frame in netplay.just_confirmed() {
            self.sim.step(frame.inputs);
            for output in self.sim.outputs() {
                self.activations +=
                    u64::from(matches!(output, Output::Activation { result: Ok(_), .. }));
                self.hits += u64::from(matches!(output, Output::Hit(_)));
            }
        }
    }

    pub fn summary(&self, options: &PlayOptions, script: &Script<G>) -> Summary {
        Summary {
            game: options.game.clone(),
            seed: options.seed,
            players: self.sim.setup().player_count(),
            frames: self.sim.frame().0,
            tick_rate: self.sim.catalog().ticks_per_second().0,
            activations: self.activations,
            hits: self.hits,
            straight_checksum: self.sim.checksum().to_string(),
            warnings: script.warnings.clone(),
        }
    }
}
