//! Playing a replay, and checking it against what it recorded.

use std::fmt;

use super::checkpoint::Checkpoint;
use super::{Replay, inputs};
use crate::api::{Game, SIMULATION_VERSION, Setup, Simulation};
use crate::base::ids::Frame;
use crate::base::pad::Input;
use crate::formats::container::FileError;
use crate::state::Snapshot;

/// The most snapshots kept for seeking back. At the limit, every second one is dropped.
const MAX_KEYFRAMES: usize = 64;
const FIRST_KEYFRAME_SPACING: u32 = 256;

/// A replay being played.
pub struct Playback<'a, G: Game = ()> {
    replay: &'a Replay,
    sim: Simulation<G>,
    inputs: Vec<Input<G::Input>>,
    keyframes: Vec<Snapshot>,
    spacing: u32,
    same_versions: bool,
    /// The frame after the latest checkpoint that matched.
    verified_until: Frame,
    deviation: Option<Deviation>,
}

/// Where playback first differs from what the replay recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deviation {
    /// The starting state already differs.
    AtStart,
    /// The difference arose on one of these frames. A replay holds a checksum only once a second.
    #[non_exhaustive]
    Within {
        /// The earliest frame on which it can have arisen.
        first: Frame,
        /// The latest frame on which it can have arisen.
        last: Frame,
    },
}

impl fmt::Display for Deviation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtStart => formatter.write_str("from the start"),
            Self::Within { first, last } if first == last => write!(formatter, "on frame {last}"),
            Self::Within { first, last } => write!(formatter, "within frames {first} to {last}"),
        }
    }
}

impl Replay {
    /// Starts playback: sets the recorded match up again, with `G`'s code.
    ///
    /// # Errors
    /// `G` has other input or set-up types, or lacks a function that the rules name; or the
    /// replay starts from a snapshot that this version cannot read.
    pub fn play<G: Game>(&self) -> Result<Playback<'_, G>, FileError> {
        let header = &self.header;
        let [.., input, setup] = header.layout.game_sizes.map(|size| size as usize);
        let sizes = [
            ("input", input, size_of::<G::Input>()),
            ("set-up", setup, size_of::<G::PlayerSetup>()),
        ];
        if let Some((what, there, here)) = sizes.into_iter().find(|it| it.1 != it.2) {
            let how = format!("a player's own {what} has {there} bytes there and {here} here");
            return Err(FileError::Game(how));
        }
        let setup = Setup::from_bytes(&header.setup)?;
        let mut sim = Simulation::<G>::with_game(self.catalog::<G>()?, setup)?;
        let same_versions = header.simulation_version == SIMULATION_VERSION
            && (header.layout.game_version, header.layout.game_sizes)
                == (sim.layout.game_version, sim.layout.game_sizes);
        if let Some(part) = &self.snapshot {
            sim.restore(&sim.read_snapshot(part)?)?;
        }
        // Servers trust the header's fingerprint, so it must match the rules in the file.
        let same_rules = !same_versions || sim.layout.rules == header.layout.rules;
        if sim.frame() != header.start.next || sim.layout.players != self.players() || !same_rules {
            let cause = self.damage().unwrap_or("its header does not match its contents");
            return Err(FileError::damaged(cause));
        }
        let mut playback = Playback {
            replay: self,
            inputs: Vec::new(),
            keyframes: Vec::new(),
            spacing: FIRST_KEYFRAME_SPACING,
            same_versions,
            verified_until: sim.frame(),
            deviation: None,
            sim,
        };
        playback.deviation = (!playback.matches(header.start)).then_some(Deviation::AtStart);
        playback.keep_keyframe();
        Ok(playback)
    }
}

impl<G: Game> Playback<'_, G> {
    /// Plays the next frame, and returns false at the end. Playback continues after a
    /// [`deviation`](Self::deviation).
    pub fn step(&mut self) -> bool {
        let last = self.sim.frame();
        // The frame counter stops at `LAST_FRAME`, so playing on would never end.
        let Some(row) = self.replay.row(last).filter(|_| last.0 < crate::state::LAST_FRAME) else {
            return false;
        };
        self.inputs.clear();
        self.inputs.extend(inputs::read_row(row));
        self.sim.step(&self.inputs);
        let next = self.sim.frame();
        if self.deviation.is_none()
            && next > self.verified_until
            && let Some(recorded) = self.replay.checkpoint(next)
        {
            match self.matches(recorded) {
                true => self.verified_until = next,
                false => {
                    self.deviation = Some(Deviation::Within { first: self.verified_until, last })
                }
            }
        }
        self.keep_keyframe();
        true
    }

    /// Goes back or forward until `frame` is the next to play, or as near as the replay allows.
    pub fn seek(&mut self, frame: Frame) {
        let now = self.sim.frame();
        let passed = self.keyframes.partition_point(|it| it.frame() <= frame);
        if let Some(keyframe) = self.keyframes.get(passed.saturating_sub(1))
            && (frame < now || keyframe.frame() > now)
        {
            // This cannot fail, since the keyframe came from this simulation.
            _ = self.sim.restore(keyframe);
            self.inputs.clear();
        }
        while self.sim.frame() < frame && self.step() {}
    }

    /// The match, as far as it has been played.
    pub fn simulation(&self) -> &Simulation<G> {
        &self.sim
    }

    /// The inputs of the frame that was just played.
    pub fn inputs(&self) -> &[Input<G::Input>] {
        &self.inputs
    }

    /// The first checkpoint so far that did not match.
    pub fn deviation(&self) -> Option<Deviation> {
        self.deviation
    }

    /// Whether every frame played so far has been checked against a checkpoint, or a deviation has
    /// been found.
    pub fn is_checked(&self) -> bool {
        self.deviation.is_some() || self.sim.frame() <= self.verified_until
    }

    /// Whether the replay was recorded by this simulation version and this game version. If so,
    /// every byte of the state is verified. If not, only what the players see is: attributes, tags,
    /// stats, effects, running abilities, positions and scores.
    pub fn is_same_version(&self) -> bool {
        self.same_versions
    }

    fn matches(&self, recorded: Checkpoint) -> bool {
        let found = Checkpoint::of(&self.sim);
        if self.same_versions { found == recorded } else { found.results == recorded.results }
    }

    fn keep_keyframe(&mut self) {
        let due = |latest: &Snapshot| self.sim.frame().0 >= latest.frame().0 + self.spacing;
        if !self.keyframes.last().is_none_or(due) {
            return;
        }
        if self.keyframes.len() == MAX_KEYFRAMES {
            self.keyframes = std::mem::take(&mut self.keyframes).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
        self.keyframes.push(self.sim.compact_snapshot());
    }
}

impl<G: Game> fmt::Debug for Playback<'_, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Playback(at frame {})", self.sim.frame())
    }
}
