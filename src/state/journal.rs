//! The recent frames of a match: its state on the oldest, and what each later one changed.
//!
//! Recording a frame copies only the units that were written. Going back puts only the units that
//! have been written since back as they were.

use std::collections::VecDeque;

use super::changes::RECORD;
use super::checksum::{Digest, hash};
use super::{Checksum, State, TABLE_COUNT, Unit, Word};

/// The units that one frame wrote, as they were after it.
#[derive(Default)]
struct Delta {
    entries: Vec<Entry>,
    /// The rows of all the entries, end to end.
    words: Vec<Word>,
}

struct Entry {
    unit: Unit,
    words: u32,
    hash: u64,
}

impl Delta {
    /// Empties the delta, and gives it memory for all that a frame can change before one of the
    /// state's tables grows.
    #[inline]
    fn reset(&mut self, state: &State) {
        self.entries.clear();
        self.entries.reserve(TABLE_COUNT + (RECORD + 1) * state.heap.slot_room());
        self.words.clear();
        self.words.reserve(state.room());
    }

    #[inline(always)]
    fn push(&mut self, unit: Unit, hash: u64, words: &[Word]) {
        self.entries.push(Entry { unit, words: words.len() as u32, hash });
        self.words.extend_from_slice(words);
    }

    #[inline(always)]
    fn units(&self) -> impl Iterator<Item = (Unit, u64, &[Word])> {
        let mut rest = &self.words[..];
        (self.entries.iter())
            .map_while(move |it| Some((it.unit, it.hash, rest.split_off(..it.words as usize)?)))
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
    /// A journal of `state` that starts at its copy `oldest`, and holds up to `depth` later frames.
    pub fn new(state: &State, oldest: State, depth: usize) -> Self {
        let mut spare: Vec<_> = (0..depth).map(|_| Delta::default()).collect();
        spare.iter_mut().for_each(|delta| delta.reset(&oldest));
        let newest = oldest.checksum();
        let mut digest = state.fresh_digest();
        digest.unrecorded.clear();
        digest.recorded_as = Some(newest);
        Self { oldest, deltas: VecDeque::with_capacity(depth), spare, newest }
    }

    pub fn oldest(&self) -> &State {
        &self.oldest
    }

    /// How many frames are held after the oldest.
    pub fn len(&self) -> usize {
        self.deltas.len()
    }

    /// Makes the state's stale units all those in which it may differ from the newest frame.
    #[inline(always)]
    fn catch_up(&self, state: &State, digest: &mut Digest) {
        digest.find_stale(state);
        digest.stale.take_from(&mut digest.unrecorded);
        if digest.recorded_as != Some(self.newest) {
            // The state has been restored from a snapshot, or was last seen by another journal.
            digest.stale.add_everything();
        }
    }

    #[inline(always)]
    fn match_slots(&mut self, state: &mut State) {
        state.make_slots(self.oldest.heap.slots());
        self.oldest.make_slots(state.heap.slots());
    }

    /// Adds `state` as the next frame. If the journal is full, its oldest frame goes.
    pub fn record(&mut self, state: &mut State) -> Checksum {
        self.match_slots(state);
        if self.spare.is_empty() {
            self.drop_oldest();
        }
        let mut delta = self.spare.pop().unwrap_or_default();
        delta.reset(state);
        let mut digest = state.digest.lock();
        self.catch_up(state, &mut digest);
        let Digest { hashes, stale, .. } = &mut *digest;
        stale.for_each(
            #[inline(always)]
            |unit| {
                let words = state.words(unit);
                let hash = hash(unit, words);
                hashes.set(unit, hash);
                delta.push(unit, hash, words);
            },
        );
        stale.clear();
        self.newest = hashes.checksum();
        digest.recorded_as = Some(self.newest);
        self.deltas.push_back(delta);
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
        self.match_slots(state);
        self.catch_up(state, &mut state.digest.lock());
        let mut undone = std::mem::take(&mut state.digest.get_mut().stale);
        for delta in self.deltas.drain(kept..) {
            delta.entries.iter().for_each(|it| undone.add(it.unit));
            self.spare.push(delta);
        }
        let digest = self.oldest.fresh_digest();
        undone.for_each(
            #[inline(always)]
            |unit| state.put_back(unit, digest.hashes.get(unit), self.oldest.words(unit)),
        );
        for (unit, hash, words) in self.deltas.iter().flat_map(Delta::units) {
            if undone.contains(unit) {
                state.put_back(unit, hash, words);
            }
        }
        undone.clear();
        let (filled, digest) = (state.filled_tables(), state.digest.get_mut());
        (digest.stale, digest.were_filled) = (undone, filled);
        self.newest = digest.hashes.checksum();
        digest.recorded_as = Some(self.newest);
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
