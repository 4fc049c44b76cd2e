//! Holds each confirmed result back until it is known whether a majority agrees on it.

use std::collections::VecDeque;

use super::message::Verdict;
use crate::base::ids::Frame;
use crate::formats::replay::Ending;
use crate::netplay::event::Event;
use crate::sim::outputs::MatchResult;

#[derive(Default)]
pub(super) struct Results {
    pending: VecDeque<(u32, MatchResult)>,
    pub verdicts: Vec<Verdict>,
    /// The frame of the latest result that has been confirmed.
    latest: Option<u32>,
    /// Whether a majority agreed on the latest result that has a verdict, and that result if so.
    pub was_agreed: Option<bool>,
    pub agreed: Option<MatchResult>,
}

impl Results {
    /// The results of a peer that comes into a match on `frame`, which may have been decided already.
    pub fn joined(frame: u32, result: Option<MatchResult>, was_agreed: Option<bool>) -> Self {
        let agreed = result.filter(|_| was_agreed == Some(true));
        Self { latest: result.map(|_| frame), was_agreed, agreed, ..Self::default() }
    }

    pub fn confirm(&mut self, frame: u32, result: MatchResult) {
        if self.latest.replace(frame) != Some(frame) {
            self.pending.push_back((frame, result));
        }
    }

    pub fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// Announces the oldest results for which `is_agreed` has an answer.
    pub fn settle(&mut self, is_agreed: impl Fn(u32) -> Option<bool>) -> Vec<Event> {
        let mut events = Vec::new();
        while let Some(&(number, result)) = self.pending.front()
            && let Some(is_agreed) = is_agreed(number)
        {
            self.pending.pop_front();
            self.verdicts.push(Verdict { frame: number, is_agreed });
            (self.was_agreed, self.agreed) = (Some(is_agreed), is_agreed.then_some(result));
            let frame = Frame(number);
            events.push(if is_agreed {
                Event::Decided { result, frame }
            } else {
                Event::Disputed { result, frame }
            });
        }
        events
    }

    pub fn ending(&self) -> Option<Ending> {
        self.was_agreed.map(|it| if it { Ending::Agreed } else { Ending::Disputed })
    }
}
