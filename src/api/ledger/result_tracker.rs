//! Holds a match's result back until its frame is confirmed.

use crate::base::ids::Frame;
use crate::sim::outputs::MatchResult;

/// Only a change of mode clears a result, so the unconfirmed frames hold very few changes.
const MAX_CHANGES: usize = 64;

#[derive(Debug)]
pub(super) struct ResultTracker {
    /// The unconfirmed frames on which the state's result changed, oldest first.
    changes: Vec<(Frame, Option<MatchResult>)>,
    /// The result in the newest confirmed state.
    confirmed: Option<MatchResult>,
    /// The latest confirmed decision, which outlasts a change of mode.
    pub announced: Option<(Frame, MatchResult)>,
}

impl ResultTracker {
    pub fn new() -> Self {
        Self { changes: Vec::with_capacity(MAX_CHANGES), confirmed: None, announced: None }
    }

    /// Records the result at the end of `frame`, and forgets any that a rollback has undone.
    pub fn record(&mut self, frame: Frame, result: Option<MatchResult>) {
        self.changes.retain(|change| change.0 < frame);
        let before = self.changes.last().map_or(self.confirmed, |change| change.1);
        if result != before && self.changes.len() < MAX_CHANGES {
            self.changes.push((frame, result));
        }
    }

    pub fn settle(&mut self, unconfirmed: Frame) {
        for (frame, result) in self.changes.extract_if(.., |change| change.0 < unconfirmed) {
            self.confirmed = result;
            self.announced = result.map(|result| (frame, result)).or(self.announced);
        }
    }
}
