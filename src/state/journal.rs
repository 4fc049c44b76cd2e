//! The recent frames of a match: its state on the oldest, and what each later one changed.
//!
//! Recording a frame copies only the units that were written. Going back puts only the units that
//! have been written since back as they were.

use std::collections::VecDeque;

use super::changes::RECORD;
use super::{Checksum, State, Unit, Word};

/// The units that one frame wrote, as they were after it. Each is a word with the unit and its
/// length, a word with its hash, and its rows.
#[derive(Default)]
struct Delta(Vec<Word>);

impl Delta {
    #[inline(always)]
    fn push(&mut self, unit: Unit, hash: u64, words: &[Word]) {
        let head = (words.len() as u64) << 32 | u64::from(unit.to_bits());
        self.0.extend_from_slice(&[Word(head), Word(hash)]);
        self.0.extend_from_slice(words);
    }

    #[inline(always)]
    fn units(&self) -> impl Iterator<Item = (Unit, u64, &[Word])> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (&[Word(head), Word(hash)], tail) = rest.split_first_chunk()?;
            let words;
            (words, rest) = tail.split_at_checked((head >> 32) as usize)?;
            Some((Unit::from_bits(head as u32), hash, words))
        })
    }
}

pub(crate) struct Journal {
    /// The state on the oldest frame that is held.
    oldest: State,
    /// What each later frame changed, oldest first.
    deltas: VecDeque<Delta>,
    spare: Vec<Delta>,
    /// The checksum of the newest frame.
    newest: Checksum,
}

impl Journal {
    /// A journal that starts at `oldest`, and holds up to `depth` later frames.
    pub fn new(oldest: State, depth: usize) -> Self {
        let room = Self::delta_room(&oldest);
        let spare = (0..depth).map(|_| Delta(Vec::with_capacity(room))).collect();
        let newest = oldest.checksum();
        Self { oldest, deltas: VecDeque::with_capacity(depth), spare, newest }
    }

    /// The most words that a frame can change before one of the state's tables grows.
    #[inline]
    fn delta_room(state: &State) -> usize {
        state.room() + 2 * (RECORD + 1) * (state.heap.slot_room() + 1)
    }

    pub fn oldest(&self) -> &State {
        &self.oldest
    }

    /// How many frames are held after the oldest.
    pub fn len(&self) -> usize {
        self.deltas.len()
    }

    /// Makes `state.unrecorded` hold every unit in which the state may differ from the newest frame.
    #[inline]
    fn catch_up(&mut self, state: &mut State) {
        if state.recorded_as != Some(self.newest) {
            // The state has been restored from a snapshot, or was last seen by another journal.
            state.make_slots(self.oldest.heap.slots());
            state.unrecorded.add_everything();
        }
    }

    /// Adds `state` as the next frame. If the journal is full, its oldest frame goes.
    pub fn record(&mut self, state: &mut State) -> Checksum {
        self.catch_up(state);
        self.oldest.make_slots(state.heap.slots());
        if self.spare.is_empty() {
            self.drop_oldest();
        }
        let mut delta = self.spare.pop().unwrap_or_default();
        delta.0.clear();
        delta.0.reserve(Self::delta_room(state));
        let digest = state.fresh_digest();
        state
            .unrecorded
            .for_each(|unit| delta.push(unit, digest.hashes.get(unit), state.words(unit)));
        self.newest = digest.hashes.checksum();
        drop(digest);
        self.deltas.push_back(delta);
        state.unrecorded.clear();
        state.recorded_as = Some(self.newest);
        self.newest
    }

    /// Forgets every frame, and starts again at a snapshot.
    #[cfg(feature = "netplay")]
    pub fn start_over(&mut self, snapshot: &super::Snapshot) {
        self.spare.extend(self.deltas.drain(..));
        self.oldest.restore(snapshot);
        self.newest = self.oldest.checksum();
    }

    /// Forgets the oldest frame, unless it is the only one.
    pub fn drop_oldest(&mut self) {
        if let Some(delta) = self.deltas.pop_front() {
            delta.units().for_each(|(unit, hash, words)| self.oldest.put_back(unit, hash, words));
            self.spare.push(delta);
        }
    }

    /// Takes `state` back to `kept` frames after the oldest, and forgets the frames after that.
    pub fn rewind(&mut self, state: &mut State, kept: usize) {
        state.commit();
        self.catch_up(state);
        let mut undone = std::mem::take(&mut state.unrecorded);
        for delta in self.deltas.drain(kept..) {
            delta.units().for_each(|(unit, ..)| undone.add(unit));
            self.spare.push(delta);
        }
        self.oldest.make_slots(state.heap.slots());
        let digest = self.oldest.fresh_digest();
        undone.for_each(|unit| {
            state.put_back(unit, digest.hashes.get(unit), self.oldest.words(unit))
        });
        for (unit, hash, words) in self.deltas.iter().flat_map(Delta::units) {
            if undone.contains(unit) {
                state.put_back(unit, hash, words);
            }
        }
        undone.clear();
        (state.unrecorded, state.were_filled) = (undone, state.filled_tables());
        self.newest = state.checksum();
        state.recorded_as = Some(self.newest);
    }
}

impl State {
    /// Gives a unit rows whose hash is known.
    #[inline(always)]
    fn put_back(&mut self, unit: Unit, hash: u64, words: &[Word]) {
        self.overwrite(unit, words);
        self.digest.get_mut().hashes.set(unit, hash);
        if let Unit::OfActor(slot, part) = unit
            && usize::from(part) == RECORD
        {
            self.rosters.follow_record(slot, self.read.actors.get(usize::from(slot.0)));
        }
    }
}
