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
}

impl Digest {
    pub fn grow(&mut self, slots: usize) {
        self.hashes.actors.resize(slots, [0; RECORD + 1]);
        self.stale.grow(slots);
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
        }))
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut Digest {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[inline(always)]
fn hash(unit: Unit, words: &[Word]) -> u64 {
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
        let mut digest = self.digest.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Digest { hashes, stale, is_all_stale } = &mut *digest;
        if std::mem::take(is_all_stale) {
            hashes.actors.fill([0; RECORD + 1]);
            (hashes.tables, hashes.sum) = ([0; TABLE_COUNT], 0);
            stale.clear();
            self.add_filled_units(stale);
        }
        stale.for_each(|unit| hashes.set(unit, hash(unit, self.words(unit))));
        stale.clear();
        digest
    }

    pub fn checksum(&self) -> Checksum {
        self.fresh_digest().hashes.checksum()
    }
}
