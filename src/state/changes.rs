//! Tracks which parts of the state have been written.
//!
//! The state is made of *units*. A unit is one global table, one actor's record, or one list of one
//! actor. Every write marks its unit. The rosters, the checksum and a session's history are updated
//! from those marks, so their cost depends on what changed, not on the size of the state.

use std::num::NonZeroU64;

use bytemuck::{cast_slice, must_cast_slice};

use super::{ACTOR, Actor, LIST_COUNT, LISTS, Schema, State, TABLE_COUNT, TABLES, Word};
use crate::base::ids::{Index, Slot};

/// The number of an actor's record among its units. The lower numbers are its lists.
pub(super) const RECORD: usize = LIST_COUNT;
const _: () = assert!(RECORD < 64 && TABLE_COUNT < 64, "a set of units has 64 bits for each");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unit {
    Table(u8),
    OfActor(Slot, u8),
}

impl Unit {
    pub fn tables() -> impl Iterator<Item = Self> {
        (0..TABLE_COUNT as u8).map(Self::Table)
    }

    pub fn record(slot: Slot) -> Self {
        Self::OfActor(slot, RECORD as u8)
    }

    pub fn lists(slot: Slot) -> impl Iterator<Item = Self> {
        (0..LIST_COUNT as u8).map(move |list| Self::OfActor(slot, list))
    }

    pub fn schema(self) -> &'static Schema {
        match self {
            Self::Table(table) => &TABLES[usize::from(table)],
            Self::OfActor(_, part) => LISTS.get(usize::from(part)).unwrap_or(&ACTOR),
        }
    }

    /// The slot of the unit's actor, or for a table the game's.
    pub fn slot(self) -> Slot {
        match self {
            Self::Table(_) => Slot::GAME,
            Self::OfActor(slot, _) => slot,
        }
    }

    #[inline(always)]
    pub(super) fn to_bits(self) -> u32 {
        match self {
            Self::Table(table) => table.into(),
            Self::OfActor(slot, part) => (u32::from(slot.0) + 1) << 8 | u32::from(part),
        }
    }
}

#[derive(Default)]
pub(super) struct UnitSet {
    /// One bit for each table.
    pub tables: u64,
    /// For each slot, one bit for each of its units.
    parts: Vec<u64>,
    /// The slots that have any bit set.
    slots: Vec<Slot>,
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = NonZeroU64::new(bits)?.trailing_zeros() as u8;
        bits &= bits - 1;
        Some(lowest)
    })
}

impl UnitSet {
    pub fn with_capacity(slots: usize) -> Self {
        Self { tables: 0, parts: Vec::with_capacity(slots), slots: Vec::with_capacity(slots) }
    }

    /// Makes room for this many slots, so that adding their units never allocates.
    pub fn grow(&mut self, slots: usize) {
        self.parts.resize(slots, 0);
        self.slots.reserve(slots - self.slots.len());
    }

    #[inline(always)]
    pub fn add_parts(&mut self, slot: Slot, parts: u64) {
        let held = &mut self.parts[slot.index()];
        if *held == 0 {
            self.slots.push(slot);
        }
        *held |= parts;
    }

    pub fn add_everything(&mut self) {
        self.tables = (1 << TABLE_COUNT) - 1;
        (0..self.parts.len()).for_each(|slot| self.add_parts(Slot::at(slot), (2 << RECORD) - 1));
    }

    /// One bit for each of an actor's units that is in the set.
    #[inline(always)]
    pub fn parts(&self, slot: Slot) -> u64 {
        self.parts[slot.index()]
    }

    /// The slots that have any unit in the set, each with its [`parts`](Self::parts).
    #[inline(always)]
    pub fn actors(&self) -> impl Iterator<Item = (Slot, u64)> {
        self.slots.iter().map(|&slot| (slot, self.parts(slot)))
    }

    /// Adds all of `other`, and leaves that empty.
    #[inline(always)]
    pub fn take_from(&mut self, other: &mut Self) {
        self.tables |= std::mem::take(&mut other.tables);
        for &slot in &other.slots {
            self.add_parts(slot, std::mem::take(&mut other.parts[slot.index()]));
        }
        other.slots.clear();
    }

    #[inline]
    pub fn clear(&mut self) {
        self.tables = 0;
        self.slots.iter().for_each(|slot| self.parts[slot.index()] = 0);
        self.slots.clear();
    }
}

impl State {
    /// Notes that one of an actor's units is being written.
    #[inline(always)]
    pub(super) fn mark(&mut self, slot: Slot, part: usize) {
        let parts = &mut self.written.parts[slot.index()];
        let before = std::mem::replace(parts, *parts | 1 << part);
        if before == 0 {
            self.written.slots.push(slot);
            self.rosters.set_asleep(slot, false);
        }
        if part == RECORD && before & 1 << RECORD == 0 {
            self.rosters.note_edit(slot);
        }
    }

    /// Whether any of an actor's units has been written since the last commit.
    #[inline(always)]
    pub fn is_written(&self, slot: Slot) -> bool {
        self.written.parts(slot) != 0
    }

    /// Ends a batch of writes, such as a step, and passes its marks to the rosters and the
    /// checksum.
    pub fn commit(&mut self) {
        for (slot, parts) in self.written.actors() {
            if parts & 1 << RECORD != 0 {
                self.rosters.follow_record(slot, self.read.actors.get(slot.index()));
            }
        }
        let stale = &mut self.digest.get_mut().stale;
        if stale.slots.is_empty() {
            // This is the usual case in a session, which hashes every frame.
            std::mem::swap(stale, &mut self.written);
        }
        stale.take_from(&mut self.written);
    }

    #[inline(always)]
    pub(super) fn filled_tables(&self) -> u64 {
        let tables = self.read.globals.all().into_iter().enumerate();
        tables.fold(0, |bits, (table, words)| bits | u64::from(!words.is_empty()) << table)
    }

    /// Adds to `set` every unit that has any rows.
    pub(super) fn add_filled_units(&self, set: &mut UnitSet) {
        set.tables |= self.filled_tables();
        self.slots()
            .for_each(|slot| set.add_parts(slot, 1 << RECORD | self.heap.filled_lists(slot)));
    }

    /// A unit's rows. A slot with no actor has none.
    #[inline(always)]
    pub fn words(&self, unit: Unit) -> &[Word] {
        match unit {
            Unit::Table(table) => self.read.globals.words(table.into()),
            Unit::OfActor(slot, part) if usize::from(part) == RECORD => {
                let actor = self.actors.get(slot.index()).filter(|it| !it.is_free());
                must_cast_slice(actor.map_or(&[][..], std::slice::from_ref))
            }
            Unit::OfActor(slot, list) => self.heap.list(slot, list.into()),
        }
    }

    /// Replaces all of a unit's rows.
    pub fn replace(&mut self, unit: Unit, words: &[Word]) {
        self.make_slots(unit.slot().index() + 1);
        match unit {
            Unit::Table(table) => self.written.tables |= 1 << table,
            Unit::OfActor(slot, part) => self.mark(slot, part.into()),
        }
        self.overwrite(unit, words);
    }

    /// Replaces a unit's rows without marking it. Its slot must have been made.
    #[inline(always)]
    pub(super) fn overwrite(&mut self, unit: Unit, words: &[Word]) {
        match unit {
            Unit::Table(table) => self.read.globals.replace(table.into(), words),
            Unit::OfActor(slot, part) if usize::from(part) == RECORD => {
                self.put_record(slot, cast_slice::<_, Actor>(words).first());
            }
            Unit::OfActor(slot, list) => {
                self.resize_list(slot, list.into(), words.len()).copy_from_slice(words);
                self.follow_if_body(slot, list.into());
            }
        }
    }
}
