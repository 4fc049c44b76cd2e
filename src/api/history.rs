//! `History`: rolling back a few frames by undoing only what they changed.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Game, RestoreError, Simulation};
use crate::base::ids::{Frame, Frames};
#[cfg(feature = "netplay")]
use crate::state::Snapshot;
use crate::state::{Checksum, Journal, Layout};

/// The last few frames of a match, kept for rollback. A netplay session uses one internally. Make
/// your own only if you write your own rollback loop.
///
/// A history is cheaper than a [`Snapshot`](crate::Snapshot), which copies the whole state. It
/// copies only the lists and tables that each frame wrote, and rolls back by undoing only those.
///
/// ```
/// use rollgas::{Catalog, Frame, Frames, History, Setup, Simulation};
///
/// let mut sim = Simulation::new(Catalog::parse("")?, Setup::players(2))?;
/// let mut history = History::new(&sim, Frames(8));
/// let mut checksums = vec![sim.checksum()];
/// for _ in 0..20 {
///     sim.step(&[]);
///     checksums.push(history.save(&mut sim));
/// }
/// assert_eq!(history.frames(), Frame(12)..=Frame(20));
///
/// history.restore(&mut sim, Frame(15))?;
/// assert_eq!(sim.checksum(), checksums[15]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct History {
    journal: Journal,
    layout: Layout,
    depth: Frames,
}

impl History {
    /// Creates a history that starts at `sim`'s current state, and can go back `depth` frames.
    pub fn new<G: Game>(sim: &Simulation<G>, depth: Frames) -> Self {
        let journal = Journal::new(&sim.state, sim.copy_state(), depth.0.max(1) as usize);
        Self { journal, layout: sim.layout, depth }
    }

    /// The frames that can be restored. Frame N means the state just before frame N is played.
    pub fn frames(&self) -> RangeInclusive<Frame> {
        let oldest = self.journal.oldest().now();
        Frame(oldest)..=Frame(oldest + self.journal.len() as u32)
    }

    /// Saves the current state, and returns its checksum. Call it after every step.
    ///
    /// If `sim` is not exactly one frame past the newest saved frame, the history is cleared and
    /// starts again from this state.
    pub fn save<G: Game>(&mut self, sim: &mut Simulation<G>) -> Checksum {
        if sim.layout == self.layout && sim.frame().0 == self.frames().end().0 + 1 {
            return self.journal.record(&mut sim.state);
        }
        *self = Self::new(sim, self.depth);
        sim.checksum()
    }

    /// Rolls `sim` back to the start of `frame`, and forgets the frames after it. This clears the
    /// simulation's outputs.
    ///
    /// # Errors
    /// Fails, and changes nothing, if the history does not hold the frame or was made for a
    /// different game.
    pub fn restore<G: Game>(
        &mut self,
        sim: &mut Simulation<G>,
        frame: Frame,
    ) -> Result<(), RestoreError> {
        RestoreError::check(&sim.layout, &self.layout)?;
        if !self.frames().contains(&frame) {
            return Err(RestoreError::NotHeld { frame });
        }
        self.journal.rewind(&mut sim.state, (frame.0 - self.frames().start().0) as usize);
        sim.clear_outputs();
        Ok(())
    }
}

#[cfg(feature = "netplay")]
impl History {
    /// Like [`new`](Self::new), but reserves only the memory that the state has needed so far, and
    /// not all that `[limits]` allow.
    pub(crate) fn compact<G: Game>(sim: &Simulation<G>, depth: Frames) -> Self {
        let journal = Journal::new(&sim.state, sim.compact_state(), depth.0.max(1) as usize);
        Self { journal, layout: sim.layout, depth }
    }

    /// Restores a snapshot, and makes its frame the only one that is held.
    pub(crate) fn start_over<G: Game>(
        &mut self,
        sim: &mut Simulation<G>,
        snapshot: &Snapshot,
    ) -> Result<(), RestoreError> {
        sim.restore(snapshot).map(|()| self.journal.start_over(snapshot))
    }

    /// Forgets the frames before `frame`, and copies the oldest that is left into a snapshot of the
    /// same game.
    pub(crate) fn confirm(&mut self, frame: Frame, snapshot: &mut Snapshot) {
        (self.frames().start().0..frame.0).for_each(|_| self.journal.drop_oldest());
        snapshot.copy(self.journal.oldest());
    }
}

impl fmt::Debug for History {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "History(frames {} to {})", self.frames().start(), self.frames().end())
    }
}
