//! Playing a replay, and checking it against what it recorded.

use std::fmt;
use std::sync::Arc;

use super::checkpoint::{Checkpoint, Checkpoints};
use super::{Replay, header, inputs};
use crate::api::{Game, GameCode, SIMULATION_VERSION, Setup, Simulation};
use crate::base::ids::Frame;
use crate::base::pad::Input;
use crate::data::catalog::Catalog;
use crate::formats::container::FileError;
use crate::state::Snapshot;

/// The most snapshots kept for seeking back. At the limit, every second one is dropped.
const MAX_KEYFRAMES: u64 = 64;
const FIRST_KEYFRAME_SPACING: u32 = 256;
/// The most bytes in all keyframes before the first seek, since a replay that is only verified needs none.
const FIRST_KEYFRAME_ROOM: u64 = 8 << 20;
/// The work of a step in which nothing happens.
const STEP_WORK: usize = 256;

/// A replay being played.
pub struct Playback<'a, G: Game = ()> {
    replay: &'a Replay,
    sim: Simulation<G>,
    inputs: Vec<Input<G::Input>>,
    checkpoints: Checkpoints,
    keyframes: Vec<Snapshot>,
    spacing: u32,
    same_versions: bool,
    /// The frame after the latest checkpoint that matched.
    verified_until: Frame,
    /// The frame after the latest that has been played. The budget counts each frame once.
    played_until: Frame,
    /// The most bytes in all keyframes.
    keyframe_room: u64,
    has_sought: bool,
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
    /// Playback passed its [`Budget`](super::Budget) and has stopped for good, so the replay is not
    /// verified. The state that it stopped in means nothing.
    #[non_exhaustive]
    OverBudget {
        /// The frame that could not be played.
        frame: Frame,
        /// What ran out: `"memory"` or `"work"`.
        what: &'static str,
    },
}

impl fmt::Display for Deviation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtStart => formatter.write_str("from the start"),
            Self::Within { first, last } if first == last => write!(formatter, "on frame {last}"),
            Self::Within { first, last } => write!(formatter, "within frames {first} to {last}"),
            Self::OverBudget { frame, what } => {
                write!(
                    formatter,
                    "on frame {frame}, which takes more {what} than the budget allows"
                )
            }
        }
    }
}

impl Replay {
    /// Starts playback: sets the recorded match up again, with `G`'s code.
    ///
    /// # Errors
    /// `G` has other input or set-up types, or lacks a function that the rules name; or the
    /// replay starts from a snapshot that this version cannot read, or is over its budget already.
    pub fn play<G: Game>(&self) -> Result<Playback<'_, G>, FileError> {
        self.start(|| self.catalog::<G>())
    }

    /// As [`play`](Self::play), with a binding's code.
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    #[doc(hidden)] // For `rollgas-c`; no part of the API.
    pub fn play_with<G: Game>(
        &self,
        code: &Arc<GameCode<G>>,
    ) -> Result<Playback<'_, G>, FileError> {
        self.start(|| self.bake(&code.names()))
    }

    /// Starts playback as a server must before it accepts a result: under its own `rules`, and from
    /// the state that they and the recorded set-up give.
    ///
    /// # Errors
    /// The replay was played under other rules, or [starts mid-match](Self::starts_mid_match); or
    /// as for [`play`](Self::play).
    pub fn play_under<G: Game>(&self, rules: &Catalog) -> Result<Playback<'_, G>, FileError> {
        let playback = self.play_mid_match_under(rules)?;
        if self.starts_mid_match() {
            let why = "it starts from a saved state, and not from the start of a match";
            return Err(FileError::Request(why.to_owned()));
        }
        Ok(playback)
    }

    /// As [`play_under`](Self::play_under), but takes on trust any state that the replay starts from.
    ///
    /// # Errors
    /// The replay was played under other rules; or as for [`play`](Self::play).
    pub fn play_mid_match_under<G: Game>(
        &self,
        rules: &Catalog,
    ) -> Result<Playback<'_, G>, FileError> {
        // The header's fingerprint could be forged, or come from another version.
        match (self.bake(&header::code_of::<G>(rules))?.fingerprint(), rules.fingerprint()) {
            (found, wanted) if found == wanted => self.start(|| header::unreserved::<G>(rules)),
            (found, wanted) => Err(FileError::Request(format!(
                "it was played under other rules: {found}, not {wanted}"
            ))),
        }
    }

    fn start<G: Game>(
        &self,
        rules: impl FnOnce() -> Result<Catalog, FileError>,
    ) -> Result<Playback<'_, G>, FileError> {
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
        let catalog = rules()?;
        let meter = self.meter();
        let keyframe_room = 2 * meter.most_bytes;
        let mut sim = Simulation::<G>::with_meter(catalog, setup, Some(Box::new(meter)))?;
        spent(&mut sim).map_or(Ok(()), |what| Err(FileError::OverBudget(what)))?;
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
            checkpoints: Checkpoints::default(),
            keyframes: Vec::new(),
            spacing: FIRST_KEYFRAME_SPACING,
            same_versions,
            verified_until: sim.frame(),
            played_until: sim.frame(),
            keyframe_room,
            has_sought: false,
            deviation: None,
            sim,
        };
        playback.deviation = (!playback.matches(header.start)).then_some(Deviation::AtStart);
        playback.keep_keyframe();
        Ok(playback)
    }
}

/// What a metered match has run out of, if anything.
fn spent<G: Game>(sim: &mut Simulation<G>) -> Option<&'static str> {
    let meter = sim.meter().as_ref().filter(|it| it.is_spent())?;
    Some(if meter.is_out_of_memory() { "memory" } else { "work" })
}

impl<G: Game> Playback<'_, G> {
    /// Plays the next frame, and returns false at the end. Playback continues after a
    /// [`deviation`](Self::deviation), unless that is of the budget.
    pub fn step(&mut self) -> bool {
        let last = self.sim.frame();
        // The frame counter stops at `LAST_FRAME`, so playing on would never end.
        let Some(row) = self.replay.row(last).filter(|_| last.0 < crate::state::LAST_FRAME) else {
            return false;
        };
        self.inputs.clear();
        self.inputs.extend(inputs::read_row(row));
        if let Some(what) = self.step_within_budget() {
            self.deviation = self
                .deviation
                .filter(|it| matches!(it, Deviation::OverBudget { .. }))
                .or(Some(Deviation::OverBudget { frame: last, what }));
            return false;
        }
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

    /// Plays a frame, and returns what it ran out of, if anything.
    fn step_within_budget(&mut self) -> Option<&'static str> {
        if self.sim.frame() < self.played_until {
            let meter = self.sim.meter().take();
            self.play_frame();
            *self.sim.meter() = meter;
            return None;
        }
        if spent(&mut self.sim).is_none() {
            self.play_frame();
            // A checkpoint and a keyframe each go through the whole state.
            let (next, bytes) = (self.sim.frame(), self.sim.state.bytes() as usize);
            let checking = if self.replay.checkpoint(next).is_some() { bytes } else { 0 };
            let work = STEP_WORK + checking + bytes / FIRST_KEYFRAME_SPACING as usize;
            self.sim.meter().iter().for_each(|it| _ = it.spend(work));
        }
        let what = spent(&mut self.sim);
        self.played_until = if what.is_some() { self.played_until } else { self.sim.frame() };
        what
    }

    fn play_frame(&mut self) {
        self.sim.step_exactly(&self.inputs, self.replay.commands(self.sim.frame()), |_| {});
    }

    /// Counts the work of a checkpoint that the file does not hold.
    pub(super) fn count_checkpoint(&mut self) {
        let bytes = self.sim.state.bytes() as usize;
        self.sim.meter().iter().for_each(|it| _ = it.spend(bytes));
    }

    /// Goes back or forward until `frame` is the next to play, or as near as the replay allows.
    pub fn seek(&mut self, frame: Frame) {
        let now = self.sim.frame();
        self.has_sought = true;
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

    /// The inputs of the frame that was just played. The simulation has its
    /// [`commands`](Simulation::commands).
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

    fn matches(&mut self, recorded: Checkpoint) -> bool {
        let found = self.checkpoints.of(&self.sim);
        if self.same_versions { found == recorded } else { found.results == recorded.results }
    }

    fn keep_keyframe(&mut self) {
        let due =
            |latest: &Snapshot| self.sim.frame().0 >= latest.frame().0.saturating_add(self.spacing);
        if !self.keyframes.last().is_none_or(due) {
            return;
        }
        let bytes = if self.has_sought { self.keyframe_room } else { FIRST_KEYFRAME_ROOM };
        let room = (bytes / self.sim.state.bytes()).clamp(2, MAX_KEYFRAMES);
        if self.keyframes.len() as u64 >= room {
            self.keyframes = std::mem::take(&mut self.keyframes).into_iter().step_by(2).collect();
            self.spacing = self.spacing.saturating_mul(2);
        }
        self.keyframes.push(self.sim.compact_snapshot());
    }
}

impl<G: Game> fmt::Debug for Playback<'_, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Playback(at frame {})", self.sim.frame())
    }
}
