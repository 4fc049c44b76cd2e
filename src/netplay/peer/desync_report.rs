//! Builds a desync report from the session's confirmed history.

use super::Netplay;
use crate::api::{Game, Simulation};
use crate::base::ids::Frame;
use crate::formats::container::FileError;
use crate::formats::replay::Report;

/// How many frames a report shows on either side of the first that differs.
const MARGIN: u32 = 30;

impl<G: Game> Netplay<G> {
    /// Builds a desync report and returns the file's bytes, for `rollgas diff`. The report covers
    /// up to 30 confirmed frames on each side of `frame`.
    ///
    /// Call it on the tick of [`Event::Desync`](crate::netplay::Event::Desync), while the
    /// session's history still holds that frame.
    ///
    /// # Errors
    /// `frame` is unconfirmed or older than the history, or `sim` belongs to another match.
    pub fn desync_report(&self, sim: &Simulation<G>, frame: Frame) -> Result<Vec<u8>, FileError> {
        let earlier = (frame.0.saturating_sub(MARGIN)..=frame.0).map(Frame);
        let oldest = earlier
            .filter(|_| frame < self.unconfirmed())
            .find_map(|it| self.driver.state_before(it));
        let oldest = oldest.ok_or_else(|| {
            FileError::Request(format!("frame {frame} is not in the session's confirmed history"))
        })?;
        let mut report = Report::new(sim, oldest)?;
        let frames = (oldest.frame().0..=frame.0.saturating_add(MARGIN)).map(Frame);
        for confirmed in frames.map_while(|it| self.confirmed_frame(it)) {
            report.push(confirmed.inputs, confirmed.snapshot)?;
        }
        report.finish()
    }
}
