//! Writing a replay as the match goes.

use std::fmt;
use std::io::Write;

use super::checkpoint::Checkpoints;
use super::header::write_opening;
use super::{COMMANDS, ENDING, Ending, INPUTS, Replay, inputs};
use crate::api::{Game, RestoreError, Simulation};
use crate::base::command::Command;
use crate::base::ids::{Frame, Player};
use crate::base::pad::Input;
use crate::formats::container::{FileError, FileKind, PartWriter};
use crate::state::Snapshot;

/// Writes a replay while a match is played. The same match always gives the same bytes.
///
/// Call [`record`](Self::record) after each step, and [`finish`](Self::finish) at the end. The
/// output is flushed after each second of play. A recorder that is dropped unfinished writes its
/// buffered frames but no end mark, so the file reads as cut short.
pub struct Recorder<W: Write, G: Game = ()> {
    /// `None` once a write has failed.
    writer: Option<PartWriter<W>>,
    /// The state after the last frame that was recorded.
    latest: Simulation<G>,
    checkpoints: Checkpoints,
    start: Frame,
    rows: Vec<u8>,
    commands: Vec<u8>,
    buffered_frames: u32,
}

impl<W: Write, G: Game> Recorder<W, G> {
    /// Starts a replay from `sim`'s current state, which need not be the start of the match.
    ///
    /// # Errors
    /// `out` cannot be written to.
    pub fn new(out: W, sim: &Simulation<G>) -> Result<Self, FileError> {
        let mut writer = PartWriter::new(out, FileKind::Replay)?;
        write_opening(&mut writer, sim)?;
        writer.out.flush()?;
        let (writer, latest, start) = (Some(writer), sim.compact_clone(), sim.frame());
        let (checkpoints, rows, commands) = Default::default();
        Ok(Self { writer, latest, checkpoints, start, rows, commands, buffered_frames: 0 })
    }

    /// Records the frame that `sim` has just played with `inputs`, and that frame's commands. The
    /// time that it takes depends on how much of the state the frame changed.
    ///
    /// # Errors
    /// As for [`record_snapshot`](Self::record_snapshot).
    pub fn record(
        &mut self,
        inputs: &[Input<G::Input>],
        sim: &Simulation<G>,
    ) -> Result<(), FileError> {
        self.check_next(sim.frame())?;
        RestoreError::check(&self.latest.layout, &sim.layout)?;
        self.latest.state.copy_from(&sim.state);
        self.add(inputs, sim.commands())
    }

    /// Records a frame, given its inputs and a snapshot of the state after it. Online, call this
    /// for each confirmed frame. The frame's commands are taken from the snapshot.
    ///
    /// # Errors
    /// The state is not the next frame of this match, the replay is full, or a write fails. What
    /// was written before still plays.
    pub fn record_snapshot(
        &mut self,
        inputs: &[Input<G::Input>],
        after: &Snapshot,
    ) -> Result<(), FileError> {
        self.check_next(after.frame())?;
        self.latest.restore(after)?;
        self.add(inputs, &after.commands)
    }

    /// Writes the last frames and the end mark, and returns the writer.
    ///
    /// # Errors
    /// A write fails.
    pub fn finish(mut self) -> Result<W, FileError> {
        self.write_buffered()?;
        self.writer.take().ok_or_else(stopped_error)?.finish()
    }

    /// As [`finish`](Self::finish), but also records how an online match ended.
    ///
    /// # Errors
    /// A write fails.
    pub fn finish_as(mut self, ending: Ending) -> Result<W, FileError> {
        self.write_buffered()?;
        self.writer.as_mut().ok_or_else(stopped_error)?.part(ENDING, ending.name().as_bytes())?;
        self.finish()
    }

    fn check_next(&self, next: Frame) -> Result<(), FileError> {
        self.writer.as_ref().ok_or_else(stopped_error)?;
        check_follows(self.latest.frame(), next)?;
        let frames = next.0 - self.start.0;
        FileError::check_limit("frames", frames.into(), Replay::MAX_FRAMES.0.into())
    }

    fn add(
        &mut self,
        inputs: &[Input<G::Input>],
        commands: &[(Player, Command)],
    ) -> Result<(), FileError> {
        inputs::push_commands(&mut self.commands, Frame(self.latest.frame().0 - 1), commands);
        inputs::push_row(&mut self.rows, self.latest.layout.players, inputs);
        self.buffered_frames += 1;
        if self.buffered_frames >= self.latest.catalog().ticks_per_second().0 {
            self.write_buffered()?;
        }
        Ok(())
    }

    fn write_buffered(&mut self) -> Result<(), FileError> {
        if self.buffered_frames == 0 {
            return Ok(());
        }
        // A half-written part ends the file, so the writer is put back only if the write succeeds.
        let mut writer = self.writer.take().ok_or_else(stopped_error)?;
        let frames = std::mem::take(&mut self.buffered_frames) as usize;
        if !self.commands.is_empty() {
            writer.part(COMMANDS, &std::mem::take(&mut self.commands))?;
        }
        writer
            .part(INPUTS, &inputs::pack(self.checkpoints.of(&self.latest), &self.rows, frames))?;
        writer.out.flush()?;
        self.rows.clear();
        self.writer = Some(writer);
        Ok(())
    }
}

/// Fails unless the new state is exactly one frame after the latest. Both arguments are the frame
/// that a state would play next.
pub(super) fn check_follows(latest: Frame, next: Frame) -> Result<(), FileError> {
    if next.0 == latest.0 + 1 {
        return Ok(());
    }
    Err(FileError::Request(format!(
        "frame {latest} is the next to record, but the state given has played {next} frames"
    )))
}

fn stopped_error() -> FileError {
    FileError::Request("recording stopped after an earlier error".to_owned())
}

impl<W: Write, G: Game> Drop for Recorder<W, G> {
    fn drop(&mut self) {
        // A drop cannot report a failure.
        _ = self.write_buffered();
    }
}

impl<W: Write, G: Game> fmt::Debug for Recorder<W, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Recorder(at frame {})", self.latest.frame())
    }
}
