//! Plays a peer's confirmed inputs straight through. The result is read here, where no
//! misprediction can reach it, and the peers' checksums are held against this one. It also keeps
//! the replay.

use std::path::PathBuf;

use rollgas::netplay::Netplay;
use rollgas::{Game, Output, Simulation};

use crate::files::Recording;
use crate::script::Script;
use crate::{Error, PlayOptions, Summary};

pub(crate) struct Referee<G: Game> {
    sim: Simulation<G>,
    activations: u64,
    hits: u64,
    /// Where to record, until the first frame comes. A refused match leaves an older file alone.
    record_to: Option<PathBuf>,
    recording: Option<Recording<G>>,
}

impl<G: Game> Referee<G> {
    pub fn new(start: &Simulation<G>, record_to: Option<PathBuf>) -> Self {
        Self { sim: start.clone(), activations: 0, hits: 0, record_to, recording: None }
    }

    /// Call it after each of the session's ticks.
    pub fn follow(&mut self, netplay: &Netplay<G>) -> Result<(), Error> {
        if let Some(path) = self.record_to.take_if(|_| netplay.just_confirmed().next().is_some()) {
            self.recording = Some(Recording::create(&path, &self.sim)?);
        }
        for frame in netplay.just_confirmed() {
            self.sim.step(frame.inputs);
            for output in self.sim.outputs() {
                self.activations +=
                    u64::from(matches!(output, Output::Activation { result: Ok(_), .. }));
                self.hits += u64::from(matches!(output, Output::Hit(_)));
            }
        }
        self.recording.as_mut().map_or(Ok(()), |recording| recording.follow(netplay))
    }

    /// Closes the replay, and sums the match up.
    pub fn finish(self, options: &PlayOptions, script: &Script<G>) -> Result<Summary, Error> {
        self.recording.map(Recording::finish).transpose()?;
        Ok(Summary {
            game: options.game.clone(),
            seed: options.seed,
            players: self.sim.setup().player_count(),
            frames: self.sim.frame().0,
            tick_rate: self.sim.catalog().ticks_per_second().0,
            activations: self.activations,
            hits: self.hits,
            straight_checksum: self.sim.checksum().to_string(),
            warnings: script.warnings.clone(),
        })
    }
}
