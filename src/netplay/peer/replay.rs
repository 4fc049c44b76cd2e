//! The replay of a session's whole match.

use super::Netplay;
use crate::api::{Game, Simulation};
use crate::base::ids::Frame;
use crate::formats::container::FileError;
use crate::formats::replay::Recorder;
use crate::netplay::config::{input_size, read_input};
use crate::netplay::link::{Archive, Start};

impl<G: Game> Netplay<G> {
    /// Builds a replay of every confirmed frame, with the match's [`ending`](Self::ending), and
    /// returns the file's bytes. This plays the whole match again, so call it once, at the end.
    ///
    /// All the players' peers that finish the match together get the same bytes. That includes a
    /// peer that joined late, because the others send it the earlier frames in the background,
    /// before [`Finished`](crate::netplay::Event::Finished). Its replay starts where it joined if
    /// those frames have not arrived yet, or if every peer that had them has left.
    ///
    /// # Errors
    /// This is a sync test, `sim` belongs to another match, or the match has over 64 MiB of inputs.
    pub fn replay(&self, sim: &Simulation<G>) -> Result<Vec<u8>, FileError> {
        let link =
            self.link().ok_or(FileError::Request("a sync test keeps no replay".to_owned()))?;
        self.record(link.archive(), sim, true).or_else(|_| self.record(link.archive(), sim, false))
    }

    fn record(
        &self,
        archive: &Archive,
        sim: &Simulation<G>,
        is_whole: bool,
    ) -> Result<Vec<u8>, FileError> {
        let too_long = "the match has over 64 MiB of inputs; record it with a `Recorder` instead";
        let (start, frames) =
            archive.frames(is_whole).ok_or(FileError::Request(too_long.to_owned()))?;
        let mut sim = sim.clone();
        let is_own = matches!(start, Start::Own(_));
        match start {
            Start::Own(snapshot) => sim.restore(snapshot)?,
            Start::Received(bytes) => sim.restore(&sim.snapshot_from_bytes(bytes)?)?,
        }
        let (mut recorder, players) =
            (Recorder::new(Vec::new(), &sim)?, sim.setup().player_count());
        for (frame, record) in frames {
            let inputs: Vec<_> =
                record.row.chunks(input_size::<G::Input>()).map(read_input).collect();
            let follows = sim.frame() == Frame(frame);
            sim.step_exactly(&inputs, record.commands(players), |_| {});
            // Frames from another peer are not trusted: each must follow the last, and match its
            // checksum.
            if !(is_own || (follows && record.leads_to(sim.checksum()))) {
                return Err(FileError::damaged("the earlier frames are from another match"));
            }
            recorder.record(&inputs, &sim)?;
        }
        match self.ending() {
            Some(ending) => recorder.finish_as(ending),
            None => recorder.finish(),
        }
    }
}
