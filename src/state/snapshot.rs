//! A whole copy of the state.
//!
//! A snapshot's words hold, in order: the length of each table, the tables, the actors' records,
//! the rosters, and each actor's lists. Spare capacity is left out, so equal states give equal
//! words.

use std::fmt;

use bytemuck::{cast_slice, must_cast, must_cast_slice};

use super::heap::Offsets;
use super::roster::Rosters;
use super::{ACTOR_WORDS, Checksum, State, TABLE_COUNT, UserWords, Word};
use crate::base::command::Command;
use crate::base::ids::{Frame, Index, Player, Slot};
use crate::data::catalog::{Catalog, Fingerprint};

/// The length of each table in words, and then the number of slots.
type Lengths = [u32; (TABLE_COUNT + 1).next_multiple_of(2)];
const LENGTH_WORDS: usize = size_of::<Lengths>() / 8;

/// Everything that two simulations must have in common for one to restore the other's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub rules: Fingerprint,
    pub game_version: u32,
    /// The sizes, in bytes, of the game's state, actor state, input and player set-up.
    pub game_sizes: [u32; 4],
    pub players: u8,
}

impl Layout {
    pub fn user_words(&self) -> UserWords {
        let [global, per_actor, input, setup] = self.game_sizes.map(|it| it.div_ceil(8) as usize);
        UserWords { global, per_actor, input, setup, players: self.players }
    }
}

/// A copy of a match's whole state. Make one with `Simulation::snapshot`. It can be restored into
/// any simulation with the same rules, game code and number of players.
///
/// Saving into it allocates only if the state's tables have grown since it was last saved into.
/// To roll back a few frames, a [`History`](crate::History) costs less.
pub struct Snapshot {
    pub(crate) catalog: Catalog,
    pub(crate) layout: Layout,
    frame: Frame,
    checksum: Checksum,
    words: Vec<Word>,
    /// The commands of the step that led to this state, kept for a recorder. They are not part of
    /// the state.
    pub(crate) commands: Vec<(Player, Command)>,
}

impl Snapshot {
    /// A copy of `state`, with memory for that state alone.
    pub(crate) fn compact(state: &State, catalog: &Catalog, layout: Layout) -> Self {
        let (frame, checksum, words, commands) = Default::default();
        let mut snapshot =
            Self { catalog: catalog.clone(), layout, frame, checksum, words, commands };
        snapshot.copy(state);
        snapshot
    }

    /// The frame that the next step will play, once this snapshot is restored.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// What [`Simulation::checksum`](crate::Simulation::checksum) gave when this was saved.
    pub fn checksum(&self) -> Checksum {
        self.checksum
    }

    /// The raw bytes of the state. Equal states have equal bytes. To store or send a snapshot, use
    /// `Snapshot::to_bytes` instead.
    pub fn state_bytes(&self) -> &[u8] {
        must_cast_slice(&self.words)
    }

    /// Reserves enough memory for all that `state` can hold before its tables grow.
    #[inline]
    pub(crate) fn make_room_for(&mut self, state: &State) {
        self.words.reserve(state.room().saturating_sub(self.words.len()));
    }

    pub(crate) fn copy(&mut self, state: &State) {
        (self.frame, self.checksum) = (Frame(state.now()), state.checksum());
        self.copy_words(state);
    }

    /// Copies a state only to restore it later, and leaves the frame and the checksum as they were.
    pub(crate) fn copy_words(&mut self, state: &State) {
        let (tables, slots, words) =
            (state.read.globals.all(), state.actors.len(), &mut self.words);
        let mut lengths: Lengths = [0; _];
        lengths[..TABLE_COUNT].copy_from_slice(&tables.map(|it| it.len() as u32));
        lengths[TABLE_COUNT] = slots as u32;
        words.clear();
        words.extend_from_slice(&must_cast::<_, [Word; LENGTH_WORDS]>(lengths));
        tables.into_iter().filter(|it| !it.is_empty()).for_each(|it| words.extend_from_slice(it));
        words.extend_from_slice(must_cast_slice(&state.actors));
        state.rosters.words(slots).for_each(|it| words.extend_from_slice(it));
        for (offsets, lists) in state.slots().map(|slot| state.heap.block(slot)) {
            words.extend_from_slice(&must_cast::<_, [Word; size_of::<Offsets>() / 8]>(*offsets));
            words.extend_from_slice(lists);
        }
    }
}

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        let mut words = Vec::with_capacity(self.words.capacity());
        words.extend_from_slice(&self.words);
        Self { catalog: self.catalog.clone(), words, commands: self.commands.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let mut words = std::mem::take(&mut self.words);
        words.clone_from(&source.words);
        let commands = source.commands.clone();
        *self = Self { catalog: source.catalog.clone(), words, commands, ..*source };
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout && self.words == other.words
    }
}

impl Eq for Snapshot {}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.state_bytes().len();
        write!(formatter, "Snapshot(frame {}, {bytes} bytes, {})", self.frame(), self.checksum())
    }
}

impl State {
    /// The most words that a snapshot can take before one of the state's tables grows.
    #[inline]
    pub(super) fn room(&self) -> usize {
        let slots = self.heap.slot_room();
        LENGTH_WORDS
            + self.read.globals.room()
            + slots * (ACTOR_WORDS + size_of::<Offsets>() / 8)
            + Rosters::words_for(slots)
            + self.heap.room()
    }

    /// The words in one actor's lists.
    pub fn words_on(&self, slot: Slot) -> usize {
        if slot.index() < self.heap.slots() { self.heap.block(slot).1.len() } else { 0 }
    }

    /// The words in the tables and queues that belong to no actor.
    pub fn shared_words(&self) -> usize {
        self.read.globals.all().iter().map(|it| it.len()).sum()
    }

    /// The approximate size of a snapshot, in bytes. It is the same on every platform.
    pub fn bytes(&self) -> u64 {
        let records = self.actors.len() * (ACTOR_WORDS + size_of::<Offsets>() / 8);
        8 * (self.shared_words() + records + self.heap.used()) as u64
    }

    /// Copies a snapshot into the state. The snapshot must have this state's layout.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let Some((&lengths, mut rest)) = snapshot.words.split_first_chunk::<LENGTH_WORDS>() else {
            return;
        };
        let lengths: Lengths = must_cast(lengths);
        let mut take = |words: usize| rest.split_off(..words).unwrap_or_default();
        let slots = lengths[TABLE_COUNT] as usize;
        self.make_slots(slots);
        self.read.globals.replace_all(|table| take(lengths[table] as usize));
        self.read.actors.clear();
        self.read.actors.extend_from_slice(cast_slice(take(slots * ACTOR_WORDS)));
        self.rosters.restore(take(Rosters::words_for(slots)), &self.read.actors);
        self.heap.restore(slots, rest);

        self.written.clear();
        let digest = self.digest.get_mut();
        (digest.is_all_stale, digest.recorded_as) = (true, None);
        self.first_free = 0;
        self.grid.clear();
        self.slots().for_each(|slot| self.follow_body(slot));
    }
}
