//! Plays a replay with the signals of a live match.

use godot::prelude::*;
use rollgas::ledger::Ledger;
use rollgas::{Frame, MatchResult, Player};

use crate::convert::winner;
use crate::events;
use crate::stage::Recording;

pub struct Replayer {
    ledger: Ledger,
    has_started: bool,
    pub result: Option<MatchResult>,
    pub is_finished: bool,
}

impl Replayer {
    pub fn new(recording: &Recording) -> Self {
        // Every player counts as local, so that a viewer sees all `local_only` cues.
        let ledger = Ledger::new((0..recording.borrow_owner().players()).map(Player), 256);
        Self { ledger, has_started: false, result: None, is_finished: false }
    }

    /// A tick that plays no frame. The first one still starts the replay, so that it is shown.
    pub fn wait(&mut self) -> Vec<VarArray> {
        let is_first = !std::mem::replace(&mut self.has_started, true);
        is_first.then(events::started).into_iter().collect()
    }

    /// # Errors
    /// The match plays out differently from what was recorded.
    pub fn tick(&mut self, recording: &mut Recording) -> Result<Vec<VarArray>, String> {
        let mut signals = self.wait();
        if self.is_finished {
            return Ok(signals);
        }
        let has_stepped = recording.with_dependent_mut(|_, playback| playback.step());
        let (replay, playback) = (recording.borrow_owner(), recording.borrow_dependent());
        if let Some(deviation) = playback.deviation() {
            return Err(format!("the replay differs from its recording {deviation}"));
        }
        let sim = playback.simulation();
        if has_stepped {
            self.ledger.record(sim);
            let notices = self.ledger.settle(sim.frame()).iter();
            signals.extend(notices.filter_map(|it| events::of_notice(it, sim.view())));
        }
        let result = sim.view().result();
        if std::mem::replace(&mut self.result, result) != result && result.is_some() {
            let is_disputed = replay.ending() == Some(rollgas::replay::Ending::Disputed);
            signals.push(events::verdict(winner(result), is_disputed));
        }
        if !has_stepped || sim.frame() >= replay.frames().end {
            self.is_finished = true;
            signals.push(events::finished(replay.ending()));
        }
        Ok(signals)
    }

    pub fn seek(&mut self, recording: &mut Recording, frame: Frame) {
        recording.with_dependent_mut(|_, playback| playback.seek(frame));
        self.ledger.clear();
        self.result = recording.borrow_dependent().simulation().view().result();
        self.is_finished = false;
    }
}
