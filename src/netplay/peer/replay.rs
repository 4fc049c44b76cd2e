//! The replay of a session's whole match.

use super::Netplay;
use crate::api::{Game, Simulation};
use crate::base::ids::Frame;
use crate::formats::container::FileError;
use crate::formats::replay::Recorder;
use crate::netplay::config::{input_size, read_input};
use crate::netplay::link::{Archive, Start};

impl<G: Game> Netplay<G> {
    /// The bytes of a replay of every confirmed frame, with the match's [`ending`](Self::ending).
    /// It plays the match again to make them.
    ///
    /// Peers that are there at the end get the same bytes, and so does one that joined: it is sent
    /// the earlier frames in the background, before [`Finished`](crate::netplay::Event::Finished).
    /// Until then, or if all who had them have left, its replay starts where it came in.
    ///
    /// # Errors
    /// This is a sync test, `sim` is of another match, or the inputs have passed 64 MiB.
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
        let too_long = "the match has outgrown the session's archive; record it as it goes";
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
            // What another peer sent must lead, frame by frame, to the match that was played here.
            if !(is_own || (follows && record.leads_to(sim.checksum()))) {
                return Err(FileError::damaged("the earlier frames are not this match's"));
            }
            recorder.record(&inputs, &sim)?;
        }
        match self.ending() {
            Some(ending) => recorder.finish_as(ending),
            None => recorder.finish(),
        }
    }
}
