//! The recent frames of a match, for rollback: the whole state on the oldest frame, and a delta for
//! each later one.
//!
//! Recording a frame copies only the units that were written. Rewinding restores only the actors
//! and tables that have been written since the frame that it goes back to.

use std::collections::VecDeque;

use super::changes::{RECORD, UnitSet, ones};
use super::checksum::{Digest, SharedDigest};
use super::{Checksum, State, TABLE_COUNT, Unit, Word};
use crate::base::ids::Slot;

/// The most that one frame's delta can hold, until one of the state's tables grows.
#[derive(Clone, Copy)]
struct Room {
    actors: usize,
    units: usize,
    words: usize,
}

impl Room {
    fn of(state: &State) -> Self {
        let actors = state.heap.slot_room();
        let units = TABLE_COUNT + (RECORD + 1) * actors;
        Self { actors, units, words: state.room() }
    }
}

/// The units that one frame wrote, as they were after it.
#[derive(Default)]
struct Delta {
    /// One bit for each table, and for each actor one for each of its parts.
    tables: u64,
    actors: Vec<(Slot, u64)>,
    /// The length in words of each of those units in turn, and its hash.
    units: Vec<(usize, u64)>,
    /// Their rows, end to end.
    words: Vec<Word>,
}

impl Delta {
    #[inline(always)]
    fn reset(&mut self, room: Room) {
        self.actors.clear();
        self.actors.reserve(room.actors);
        self.units.clear();
        self.units.reserve(room.units);
        self.words.clear();
        self.words.reserve(room.words);
    }

    /// Hashes a state's stale units, and takes a copy of each.
    #[inline(always)]
    fn fill(&mut self, state: &State, digest: &mut Digest) {
        self.tables = digest.stale.tables;
        self.actors.extend(digest.stale.actors());
        digest.hash_stale(
            state,
            #[inline(always)]
            |hash, words| {
                self.units.push((words.len(), hash));
                self.words.extend_from_slice(words);
            },
        );
        digest.stale.clear();
    }

    /// Writes the delta into a state: all of it, or only the tables and actors that are `among` a
    /// set.
    fn apply(&self, state: &mut State, digest: &mut Digest, among: Option<&UnitSet>) {
        let (mut units, mut rest) = (self.units.iter(), &self.words[..]);
        let mut next_unit = || {
            let &(length, hash) = units.next().unwrap_or(&(0, 0));
            (hash, rest.split_off(..length).unwrap_or_default())
        };
        for table in ones(self.tables) {
            let (hash, words) = next_unit();
            if among.is_none_or(|it| it.tables >> table & 1 == 1) {
                state.overwrite(Unit::Table(table), words);
                digest.hashes.set_table(table, hash);
            }
        }
        for &(slot, parts) in &self.actors {
            if among.is_some_and(|it| it.parts(slot) == 0) {
                ones(parts).for_each(|_| _ = next_unit());
                continue;
            }
            let mut hashes = digest.hashes.of_actor(slot);
            for part in ones(parts) {
                let (hash, words) = next_unit();
                state.overwrite(Unit::OfActor(slot, part), words);
                hashes.set(part.into(), hash);
            }
            hashes.finish();
            state.follow_unmarked(slot, parts);
        }
    }
}

pub(crate) struct Journal {
    /// The state on the oldest frame that is held.
    oldest: State,
    /// What each later frame changed, oldest first.
    deltas: VecDeque<Delta>,
    spare: Vec<Delta>,
    /// The memory that each delta is given, which follows the oldest state's.
    room: Room,
    /// The checksum of the newest frame.
    newest: Checksum,
    /// An empty digest, for a state to hold while its own is lent out.
    stand_in: SharedDigest,
}

impl Journal {
    /// A journal of `state` that starts at its copy `oldest`, and holds up to `depth` later frames.
    /// Each frame has as much memory set aside as that copy.
    pub fn new(state: &State, oldest: State, depth: usize) -> Self {
        let mut spare: Vec<_> = (0..depth).map(|_| Delta::default()).collect();
        let room = Room::of(&oldest);
        spare.iter_mut().for_each(|delta| delta.reset(room));
        let newest = oldest.checksum();
        let mut digest = state.fresh_digest();
        digest.unrecorded.clear();
        digest.recorded_as = Some(newest);
        let (deltas, stand_in) = (VecDeque::with_capacity(depth), SharedDigest::with_capacity(0));
        Self { oldest, deltas, spare, room, newest, stand_in }
    }

    pub fn oldest(&self) -> &State {
        &self.oldest
    }

    /// How many frames are held after the oldest.
    pub fn len(&self) -> usize {
        self.deltas.len()
    }

    /// Marks as stale every unit in which the state may differ from the newest frame.
    #[inline(always)]
    fn catch_up(newest: Checksum, state: &State, digest: &mut Digest) {
        digest.find_stale(state);
        digest.stale.take_from(&mut digest.unrecorded);
        if digest.recorded_as != Some(newest) {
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
        delta.reset(self.room);
        self.newest = self.stand_in.lend(
            state,
            #[inline(always)]
            |state, digest| {
                Self::catch_up(self.newest, state, digest);
                delta.fill(state, digest);
                *digest.recorded_as.insert(digest.hashes.checksum())
            },
        );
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
            self.stand_in.lend(&mut self.oldest, |state, digest| delta.apply(state, digest, None));
            self.room = Room::of(&self.oldest);
            self.spare.push(delta);
        }
    }

    /// Takes `state` back to `kept` frames after the oldest, and forgets the frames after that.
    pub fn rewind(&mut self, state: &mut State, kept: usize) {
        state.commit();
        self.match_slots(state);
        Self::catch_up(self.newest, state, &mut state.digest.lock());
        let mut undone = std::mem::take(&mut state.digest.get_mut().stale);
        for delta in self.deltas.drain(kept..) {
            undone.tables |= delta.tables;
            delta.actors.iter().for_each(|&(slot, parts)| undone.add_parts(slot, parts));
            self.spare.push(delta);
        }
        // A changed actor is reset to the oldest frame, and then the deltas that are kept are
        // applied to it.
        for &(slot, parts) in self.deltas.iter().flat_map(|it| &it.actors) {
            if undone.parts(slot) != 0 {
                undone.add_parts(slot, parts);
            }
        }
        let (oldest, digest) = (&self.oldest, self.oldest.digest.lock());
        for table in ones(undone.tables) {
            let hash = digest.hashes.tables[usize::from(table)];
            state.put_table(table, hash, oldest.words(Unit::Table(table)));
        }
        for (slot, parts) in undone.actors() {
            state.copy_actor(slot, parts, oldest, &digest.hashes);
        }
        self.stand_in.lend(state, |state, digest| {
            self.deltas.iter().for_each(|delta| delta.apply(state, digest, Some(&undone)));
        });
        undone.clear();
        let (filled, digest) = (state.filled_tables(), state.digest.get_mut());
        (digest.stale, digest.were_filled) = (undone, filled);
        self.newest = digest.hashes.checksum();
        digest.recorded_as = Some(self.newest);
    }
}
