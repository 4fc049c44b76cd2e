//! What a rollback session asks of a game, and the unit that is timed.

use std::hint::black_box;

/// The steps in a rollback frame.
pub const DEPTH: u32 = 8;
/// How many saved states a session keeps.
pub const RING: usize = DEPTH as usize + 1;

/// A game that can be rolled back.
pub trait Peer {
    /// The frame that the next step plays.
    fn frame(&self) -> u32;
    /// Plays one frame.
    fn step(&mut self);
    /// Saves the current state, and returns its checksum.
    fn save(&mut self) -> u64;
    /// Restores the state that was saved at `frame`.
    fn load(&mut self, frame: u32);

    /// Plays on, saving each state.
    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.step();
            black_box(self.save());
        }
    }

    /// One load, then eight steps with their saves and checksums: the match gains one frame.
    fn rollback_frame(&mut self) {
        self.load(self.frame() + 1 - DEPTH);
        self.play(DEPTH);
    }
}

/// The index of a frame's save in a ring of `RING` saves.
pub fn ring_index(frame: u32) -> usize {
    frame as usize % RING
}
