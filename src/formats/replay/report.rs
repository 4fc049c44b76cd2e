//! Writing a desync report.

use std::fmt;

use super::checkpoint::Checkpoint;
use super::header::write_opening;
use super::recorder::check_follows;
use super::{COMMANDS, INPUTS, NAMED_STATE, inputs};
use crate::api::{Game, Simulation};
use crate::base::pad::Input;
use crate::formats::container::{FileError, FileKind, PartWriter};
use crate::formats::inspect::NamedState;
use crate::state::Snapshot;

/// Writes a desync report: one peer's last confirmed frames, for
/// [`Replay::compare`](super::Replay::compare) and `rollgas diff`. With a `Netplay`, call its
/// `desync_report` instead.
///
/// A report is a short replay that also holds the state after each frame as named fields, including
/// the game's own state. So any later release can compare two reports, even without the game's
/// code.
pub struct Report<G: Game = ()> {
    writer: PartWriter<Vec<u8>>,
    latest: Simulation<G>,
    named: NamedState,
}

impl<G: Game> Report<G> {
    /// Starts a report of `sim`'s match. `oldest` is the state before the report's first frame.
    ///
    /// # Errors
    /// The snapshot belongs to another match.
    pub fn new(sim: &Simulation<G>, oldest: &Snapshot) -> Result<Self, FileError> {
        let mut latest = sim.clone();
        latest.restore(oldest)?;
        let mut writer = PartWriter::new(Vec::new(), FileKind::Report)?;
        write_opening(&mut writer, &latest)?;
        let mut report = Self { writer, latest, named: NamedState::default() };
        report.write_named()?;
        Ok(report)
    }

    /// Adds the next frame, given its inputs and the state after it.
    ///
    /// # Errors
    /// The state is not the next frame of this match, or the report is full.
    pub fn push(&mut self, inputs: &[Input<G::Input>], after: &Snapshot) -> Result<(), FileError> {
        check_follows(self.latest.frame(), after.frame())?;
        if !after.commands.is_empty() {
            let mut part = Vec::new();
            inputs::push_commands(&mut part, self.latest.frame(), &after.commands);
            self.writer.part(COMMANDS, &part)?;
        }
        self.latest.restore(after)?;
        let mut row = Vec::new();
        inputs::push_row(&mut row, self.latest.layout.players, inputs);
        self.writer.part(INPUTS, &inputs::pack(Checkpoint::of(&self.latest), &row, 1))?;
        self.write_named()
    }

    /// Ends the report, and returns the file's bytes.
    ///
    /// # Errors
    /// The report is full.
    pub fn finish(self) -> Result<Vec<u8>, FileError> {
        self.writer.finish()
    }

    fn write_named(&mut self) -> Result<(), FileError> {
        let old = std::mem::replace(&mut self.named, NamedState::of(&self.latest));
        self.named.check_size()?;
        self.writer.part(NAMED_STATE, &self.named.delta_from(&old))
    }
}

impl<G: Game> fmt::Debug for Report<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Report(at frame {})", self.latest.frame())
    }
}
