//! Turns the local players' inputs for each tick into one *row* of input bytes for each frame.
//!
//! The input delay is applied here. It changes by one frame at a time, so that no press is lost or
//! doubled.

use std::ops::RangeInclusive;
use std::time::Duration;

use bytemuck::{Pod, bytes_of};

use super::config::{input_bytes, unmarked};
use super::sticks::Sticks;
use crate::base::pad::{Input, Pad};

/// The delay shrinks on a tick whose input has not changed. After waiting this many ticks for one,
/// it is enough that the buttons have not changed.
const PATIENCE: u32 = 30;

pub(super) struct LocalInput<X> {
    sticks: Sticks,
    /// The delay that is in force, and the one that it moves towards.
    pub delay: u32,
    wanted: u32,
    /// The delays to choose from by ping. A fixed delay is a range of one.
    range: RangeInclusive<u32>,
    waited: u32,
    /// The last input of each local player.
    sent: Vec<Input<X>>,
    /// The buttons pressed since `sent`. They are added to the next input, so that a tap during a
    /// stall is not lost.
    tapped: Vec<Pad>,
}

/// The rows that one tick adds, in order.
pub(super) struct Batch {
    /// How many neutral rows come first, for frames that have no input of their own.
    pub neutral: u32,
    /// The row of this tick's inputs, and how many frames it stands for.
    pub row: Vec<u8>,
    pub copies: u32,
}

impl<X: Pod> LocalInput<X> {
    pub fn new(players: usize, sticks: Sticks, range: RangeInclusive<u32>) -> Self {
        let (sent, tapped) = (vec![Pad::default().into(); players], vec![Pad::default(); players]);
        Self {
            sticks,
            delay: *range.start(),
            wanted: *range.start(),
            range,
            waited: 0,
            sent,
            tapped,
        }
    }

    pub fn range(&self) -> RangeInclusive<u32> {
        self.range.clone()
    }

    pub fn set_range(&mut self, range: RangeInclusive<u32>) {
        (self.wanted, self.range) = (self.wanted.clamp(*range.start(), *range.end()), range);
    }

    /// Sets the target delay to the one-way latency to the furthest peer. The target changes only
    /// when it is a whole frame off, so that jitter does not move it.
    pub fn follow(&mut self, ping: Duration, tick: Duration) {
        let one_way = ping / 2;
        if one_way.abs_diff(tick * self.wanted) >= tick {
            let frames = ((one_way + tick / 2).as_micros() / tick.as_micros().max(1)) as u32;
            self.wanted = frames.clamp(*self.range.start(), *self.range.end());
        }
    }

    /// Remembers the buttons pressed on a tick that plays no frame.
    pub fn remember_taps(&mut self, inputs: &[Input<X>]) {
        for ((tapped, sent), input) in self.tapped.iter_mut().zip(&self.sent).zip(inputs) {
            tapped.buttons = tapped.buttons.union(input.pad.buttons.without(sent.pad.buttons));
        }
    }

    /// The rows to add while GGRS is on `frame`, to a stream whose next row is for frame `next`.
    pub fn take(
        &mut self,
        inputs: &[Input<X>],
        frame: u32,
        next: u32,
        has_command: bool,
    ) -> Option<Batch> {
        self.remember_taps(inputs);
        let neutral = (frame + self.delay).checked_sub(next)?;
        let merged = inputs.iter().zip(&self.tapped).map(|(&input, tapped)| {
            let mut pad = self.sticks.round(input.pad);
            pad.buttons = pad.buttons.union(tapped.buttons);
            unmarked(Input { pad, ..input })
        });
        let merged: Vec<_> = merged.collect();
        self.tapped.fill(Pad::default());
        let copies = if self.wanted < self.delay && !has_command && self.can_skip(&merged) {
            self.delay -= 1;
            0
        } else if self.wanted > self.delay {
            self.delay += 1;
            2
        } else {
            1
        };
        self.waited = if self.wanted < self.delay { self.waited.saturating_add(1) } else { 0 };
        let row = merged.iter().flat_map(input_bytes).collect();
        self.sent = merged;
        Some(Batch { neutral, row, copies })
    }

    /// Whether these inputs repeat the last ones, so that dropping them loses nothing.
    fn can_skip(&self, inputs: &[Input<X>]) -> bool {
        inputs.iter().zip(&self.sent).all(|(new, old)| match self.waited < PATIENCE {
            true => new.pad == old.pad && bytes_of(&new.extra) == bytes_of(&old.extra),
            false => (new.pad.buttons, new.pad.keys) == (old.pad.buttons, old.pad.keys),
        })
    }
}
