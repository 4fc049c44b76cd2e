//! The checksum, which is the sum of one hash for each *unit* of the state. A unit is one table, or
//! one actor's record, or one of an actor's lists.
//!
//! Only units that have been written are hashed again, and only when a checksum is asked for. An
//! empty unit adds nothing. Spare capacity and a list's place in memory do not affect the checksum.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::must_cast_slice;
use twox_hash::XxHash3_64;

use super::changes::{RECORD, UnitSet, ones};
use super::{ACTOR_WORDS, State, TABLE_COUNT, Unit, Word};
use crate::base::ids::{Index, Slot};

#[cfg(target_endian = "big")]
compile_error!("the state is little-endian, and is hashed as it lies in memory");

/// A hash of a match's whole state. Peers compare checksums to detect a desync.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Checksum(pub u64);

impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// The hashes of an actor's units.
type ActorHashes = [u64; RECORD + 1];

/// Each unit's latest hash, and the sums of those hashes: for each actor, for each page of 64
/// actors, and for the whole state. The sums let two states be compared from the top down.
#[derive(Default)]
pub(super) struct Hashes {
    pub tables: [u64; TABLE_COUNT],
    pub units: Vec<ActorHashes>,
    pub actors: Vec<u64>,
    pub pages: Vec<u64>,
    sum: u64,
}

impl Hashes {
    #[inline(always)]
    pub fn set_table(&mut self, table: u8, hash: u64) {
        let old = std::mem::replace(&mut self.tables[usize::from(table)], hash);
        self.sum = self.sum.wrapping_sub(old).wrapping_add(hash);
    }

    #[inline(always)]
    pub fn of_actor(&mut self, slot: Slot) -> Rehashing<'_> {
        let sums =
            [&mut self.actors[slot.index()], &mut self.pages[slot.index() / 64], &mut self.sum];
        Rehashing { units: &mut self.units[slot.index()], change: 0, sums }
    }

    fn clear(&mut self) {
        self.units.fill([0; _]);
        self.actors.fill(0);
        self.pages.fill(0);
        (self.tables, self.sum) = ([0; _], 0);
    }

    pub fn checksum(&self) -> Checksum {
        Checksum(self.sum)
    }
}

/// A change to some of one actor's hashes.
#[must_use = "the sums are wrong until it is finished"]
pub(super) struct Rehashing<'a> {
    units: &'a mut ActorHashes,
    change: u64,
    sums: [&'a mut u64; 3],
}

impl Rehashing<'_> {
    #[inline(always)]
    pub fn set(&mut self, part: usize, hash: u64) {
        let old = std::mem::replace(&mut self.units[part], hash);
        self.change = self.change.wrapping_sub(old).wrapping_add(hash);
    }

    #[inline(always)]
    pub fn finish(self) {
        for sum in self.sums {
            *sum = sum.wrapping_add(self.change);
        }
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
        self.hashes.units.resize(slots, [0; _]);
        self.hashes.actors.resize(slots, 0);
        self.hashes.pages.resize(slots.div_ceil(64), 0);
        self.stale.grow(slots);
        self.unrecorded.grow(slots);
    }

    /// Makes `stale` hold just the units that may have changed since they were hashed.
    #[inline(always)]
    pub fn find_stale(&mut self, state: &State) {
        if std::mem::take(&mut self.is_all_stale) {
            self.hashes.clear();
            self.stale.clear();
            state.add_filled_units(&mut self.stale);
        }
        // A queue is written whenever it is served, but most are empty again by now.
        let filled = state.filled_tables();
        self.stale.tables &= filled | std::mem::replace(&mut self.were_filled, filled);
    }

    /// Hashes the stale units, and passes each to `visit`. The tables come first, and then each
    /// actor's parts in rising order.
    #[inline(always)]
    pub fn hash_stale(&mut self, state: &State, mut visit: impl FnMut(u64, &[Word])) {
        for table in ones(self.stale.tables) {
            let unit = Unit::Table(table);
            self.hashes.set_table(table, hash_unit(unit, state.words(unit), &mut visit));
        }
        for (slot, parts) in self.stale.actors() {
            let (mut hashes, lists) = (self.hashes.of_actor(slot), parts & !(1 << RECORD));
            if lists != 0 {
                let (offsets, block) = state.heap.block(slot);
                for list in ones(lists) {
                    let (unit, list) = (Unit::OfActor(slot, list), usize::from(list));
                    let words = &block[offsets[list] as usize..offsets[list + 1] as usize];
                    hashes.set(list, hash_unit(unit, words, &mut visit));
                }
            }
            if parts != lists {
                // There are two calls so that the compiler can specialize the first for a record's
                // length.
                let hash = match state.words(Unit::record(slot)).first_chunk::<ACTOR_WORDS>() {
                    Some(words) => hash_unit(Unit::record(slot), words, &mut visit),
                    None => hash_unit(Unit::record(slot), &[], &mut visit),
                };
                hashes.set(RECORD, hash);
            }
            hashes.finish();
        }
    }
}

/// A [`Digest`] that can be brought up to date through a shared reference, as asking for a
/// checksum does.
pub(super) struct SharedDigest(Box<Mutex<Digest>>);

impl SharedDigest {
    pub fn with_capacity(slots: usize) -> Self {
        let hashes = Hashes {
            units: Vec::with_capacity(slots),
            actors: Vec::with_capacity(slots),
            pages: Vec::with_capacity(slots.div_ceil(64)),
            ..Hashes::default()
        };
        Self(Box::new(Mutex::new(Digest {
            hashes,
            stale: UnitSet::with_capacity(slots),
            is_all_stale: false,
            recorded_as: None,
            unrecorded: UnitSet::with_capacity(slots),
            were_filled: 0,
        })))
    }

    #[inline(always)]
    pub fn lock(&self) -> MutexGuard<'_, Digest> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work` with the state and its digest as separate borrows, which needs no lock. `self`
    /// stands in as the state's digest meanwhile, so `work` must not ask the state for a checksum
    /// or for more slots.
    #[inline(always)]
    pub fn lend<T>(
        &mut self,
        state: &mut State,
        work: impl FnOnce(&mut State, &mut Digest) -> T,
    ) -> T {
        std::mem::swap(self, &mut state.digest);
        let result = work(state, self.get_mut());
        std::mem::swap(self, &mut state.digest);
        result
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut Digest {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Hashes a unit, and passes the hash and the words to `visit`.
///
/// Most units are only a few words long, and xxh3 would spend more time on set-up than on hashing
/// them. So short units are mixed in two words at a time, with a 128-bit multiplication.
#[inline(always)]
fn hash_unit(unit: Unit, words: &[Word], visit: &mut impl FnMut(u64, &[Word])) -> u64 {
    const SHORT: usize = 48;
    const KEYS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93];
    let fold = |a: u64, b: u64| {
        let product = u128::from(a ^ KEYS[0]) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    // Starting from the unit makes the sum change when two units swap their rows.
    let start = (u64::from(unit.to_bits()) << 32 | words.len() as u64).wrapping_mul(KEYS[1]);
    let hash = match words.as_chunks() {
        _ if words.is_empty() => 0,
        _ if words.len() > SHORT => fold(XxHash3_64::oneshot(must_cast_slice(words)), start),
        (pairs, odd) => {
            let hash = pairs.iter().fold(start, |hash, [a, b]| fold(a.0, b.0 ^ hash));
            // `start` is a multiple of the other key, whose low half would cancel for a single
            // word.
            fold(odd.first().map_or(0, |it| it.0), hash ^ KEYS[0])
        }
    };
    visit(hash, words);
    hash
}

impl State {
    /// The digest, with every committed write hashed.
    pub(super) fn fresh_digest(&self) -> MutexGuard<'_, Digest> {
        let mut digest = self.digest.lock();
        digest.find_stale(self);
        digest.hash_stale(self, |_, _| {});
        let Digest { stale, unrecorded, .. } = &mut *digest;
        unrecorded.take_from(stale);
        digest
    }

    pub fn checksum(&self) -> Checksum {
        self.fresh_digest().hashes.checksum()
    }

    /// Passes `visit` one hash for each slot, which covers everything that the slot's actor has.
    pub fn with_actor_hashes<T>(&self, visit: impl FnOnce(&[u64]) -> T) -> T {
        visit(&self.fresh_digest().hashes.actors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Peers exchange only a checksum's low half, and a game's own netcode may keep either.
    #[test]
    fn every_bit_of_a_unit_of_any_length_reaches_both_halves_of_its_hash() {
        for unit in [Unit::Table(0), Unit::Table(9), Unit::OfActor(Slot(1), 3)] {
            for length in 1..=50 {
                let hash = |words: &[Word]| hash_unit(unit, words, &mut |_, _| {});
                let mut words = vec![Word(0); length];
                let plain = hash(&words);
                for (at, bit) in (0..length).flat_map(|at| (0..64).map(move |bit| (at, bit))) {
                    words[at].0 ^= 1 << bit;
                    let change = hash(&words) ^ plain;
                    assert!(change as u32 != 0 && change >> 32 != 0, "{length} words, bit {bit}");
                    words[at].0 ^= 1 << bit;
                }
            }
        }
    }
}
