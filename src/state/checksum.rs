//! The checksum: the sum of one hash for each unit of the state.
//!
//! Only units that have been written are hashed again, and only when a checksum is asked for. An
//! empty unit adds nothing, so neither spare room nor where a list lies in memory counts.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::must_cast_slice;
use twox_hash::XxHash3_64;

use super::changes::{RECORD, UnitSet};
use super::{State, TABLE_COUNT, Unit, Word};
use crate::base::ids::Index;

#[cfg(target_endian = "big")]
compile_error!("the state is little-endian, and is hashed as it lies in memory");

/// A hash of the whole state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Checksum(pub u64);

impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// Each unit's latest hash, and their sum.
#[derive(Default)]
pub(super) struct Hashes {
    tables: [u64; TABLE_COUNT],
    actors: Vec<[u64; RECORD + 1]>,
    sum: u64,
}

impl Hashes {
    #[inline(always)]
    pub fn get(&self, unit: Unit) -> u64 {
        match unit {
            Unit::Table(table) => self.tables[usize::from(table)],
            Unit::OfActor(slot, part) => {
                self.actors.get(slot.index()).map_or(0, |it| it[usize::from(part)])
            }
        }
    }

    #[inline(always)]
    pub fn set(&mut self, unit: Unit, hash: u64) {
        let held = match unit {
            Unit::Table(table) => &mut self.tables[usize::from(table)],
            Unit::OfActor(slot, part) => &mut self.actors[slot.index()][usize::from(part)],
        };
        self.sum = self.sum.wrapping_sub(std::mem::replace(held, hash)).wrapping_add(hash);
    }

    pub fn checksum(&self) -> Checksum {
        Checksum(self.sum)
    }
}

pub(super) struct Digest {
    pub hashes: Hashes,
    /// The units that have been written since they were hashed.
    pub stale: UnitSet,
    /// Whether the whole state has been replaced since it was hashed.
    pub is_all_stale: bool,
    /// The checksum of the frame that a journal last recorded, if one is recording.
    pub recorded_as: Option<Checksum>,
    /// The units that have been hashed since that frame.
    pub unrecorded: UnitSet,
    /// One bit for each table that had rows when it was hashed.
    pub were_filled: u64,
}

impl Digest {
    pub fn grow(&mut self, slots: usize) {
        self.hashes.actors.resize(slots, [0; RECORD + 1]);
        self.stale.grow(slots);
        self.unrecorded.grow(slots);
    }

    /// Makes `stale` hold just the units that may have changed since they were hashed.
    #[inline(always)]
    pub fn find_stale(&mut self, state: &State) {
        if std::mem::take(&mut self.is_all_stale) {
            self.hashes.actors.fill([0; RECORD + 1]);
            (self.hashes.tables, self.hashes.sum) = ([0; TABLE_COUNT], 0);
            self.stale.clear();
            state.add_filled_units(&mut self.stale);
        }
        // A queue is written whenever it is served, but most are empty again by now.
        let filled = state.filled_tables();
        self.stale.tables &= filled | std::mem::replace(&mut self.were_filled, filled);
    }
}

/// A [`Digest`] that can be brought up to date through a shared reference, as asking for a
/// checksum does.
pub(super) struct SharedDigest(Mutex<Digest>);

impl SharedDigest {
    pub fn with_capacity(slots: usize) -> Self {
        let hashes = Hashes { actors: Vec::with_capacity(slots), ..Hashes::default() };
        Self(Mutex::new(Digest {
            hashes,
            stale: UnitSet::with_capacity(slots),
            is_all_stale: false,
            recorded_as: None,
            unrecorded: UnitSet::with_capacity(slots),
            were_filled: 0,
        }))
    }

    #[inline(always)]
    pub fn lock(&self) -> MutexGuard<'_, Digest> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut Digest {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[inline(always)]
pub(super) fn hash(unit: Unit, words: &[Word]) -> u64 {
    if words.is_empty() {
        return 0;
    }
    // Mixing in the unit makes the sum change when two units swap their rows.
    let place = u64::from(unit.to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = XxHash3_64::oneshot(must_cast_slice(words)) ^ place;
    (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(32)
}

impl State {
    /// The digest, with every committed write hashed.
    pub(super) fn fresh_digest(&self) -> MutexGuard<'_, Digest> {
        let mut digest = self.digest.lock();
        digest.find_stale(self);
        let Digest { hashes, stale, unrecorded, .. } = &mut *digest;
        stale.for_each(
            #[inline(always)]
            |unit| hashes.set(unit, hash(unit, self.words(unit))),
        );
        unrecorded.take_from(stale);
        digest
    }

    pub fn checksum(&self) -> Checksum {
        self.fresh_digest().hashes.checksum()
    }
}
