//! The drops and joins that a simulated match is asked for.

use std::collections::VecDeque;
use std::fmt::{self, Display, Formatter};

use crate::{MatchOptions, SeatAt};

/// Each join takes a new address, and the simulated network has 256.
const MAX_JOINS: usize = 128;

/// One `--drop` or `--join`. Drops sort first, so a seat can be left and asked for on one frame.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SeatChange {
    pub frame: u32,
    pub is_join: bool,
    pub seat: u8,
}

impl Display for SeatChange {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let flag = if self.is_join { "join" } else { "drop" };
        write!(f, "--{flag} {}@{}", self.seat, self.frame)
    }
}

/// For each seat, the changes that are still to come, in order.
pub(crate) struct Schedule(Vec<VecDeque<SeatChange>>);

impl Schedule {
    /// Checks the options' drops and joins against the match's number of players and frames.
    pub fn new(options: &MatchOptions, players: u8, frames: u32) -> Result<Self, String> {
        if options.joins.len() > MAX_JOINS {
            return Err(format!("--join can be given at most {MAX_JOINS} times"));
        }
        let change =
            |is_join| move |it: &SeatAt| SeatChange { frame: it.frame, is_join, seat: it.seat };
        let drops = options.drops.iter().map(change(false));
        let mut changes: Vec<_> = drops.chain(options.joins.iter().map(change(true))).collect();
        changes.sort();
        let mut schedule = Self(vec![VecDeque::new(); players.into()]);
        for &change in &changes {
            let Some(of_seat) = schedule.0.get_mut(usize::from(change.seat)) else {
                return Err(format!("{change}: the match has seats 0 to {}", players - 1));
            };
            if change.frame >= frames {
                return Err(format!("{change}: the match has {frames} frames"));
            }
            if let Some(earlier) = of_seat.back().filter(|it| it.is_join == change.is_join) {
                let state = if change.is_join { "taken" } else { "empty" };
                return Err(format!("{change}: the seat is already {state}, after {earlier}"));
            }
            of_seat.push_back(change);
        }
        let mut taken = schedule.founders().count();
        if taken == 0 {
            return Err("every seat has a --join first, so nobody would start the match".into());
        }
        for change in changes {
            taken = if change.is_join { taken + 1 } else { taken - 1 };
            if taken == 0 {
                return Err(format!("{change}: nobody would be left in the match"));
            }
        }
        Ok(schedule)
    }

    /// The seats that are taken from the start. Call it before any change is done.
    pub fn founders(&self) -> impl Iterator<Item = u8> {
        (0..self.0.len() as u8).filter(|&seat| self.next(seat).is_none_or(|it| !it.is_join))
    }

    pub fn next(&self, seat: u8) -> Option<SeatChange> {
        self.0[usize::from(seat)].front().copied()
    }

    /// Notes that a seat's next change has been made.
    pub fn mark_done(&mut self, seat: u8) {
        self.0[usize::from(seat)].pop_front();
    }

    pub fn remaining(&self) -> impl Iterator<Item = SeatChange> {
        self.0.iter().flatten().copied()
    }
}
