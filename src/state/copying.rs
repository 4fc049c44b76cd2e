//! Copies one state over another, touching only the units in which they differ.

use super::changes::{RECORD, ones};
use super::checksum::Hashes;
use super::{Body, Row, State, TABLE_COUNT, Unit, Word};
use crate::base::ids::{Index, Slot};

impl State {
    /// Becomes the same as another state of the same layout. Their hashes show where they differ.
    pub fn copy_from(&mut self, other: &Self) {
        self.make_slots(other.heap.slots());
        self.commit();
        self.checksum();
        let digest = other.fresh_digest();
        let theirs = &digest.hashes;
        for table in 0..TABLE_COUNT {
            if self.hashes().tables[table] != theirs.tables[table] {
                self.put_table(table as u8, theirs.tables[table], other.globals.words(table));
            }
        }
        let at = |sums: &[u64], index: usize| sums.get(index).copied().unwrap_or(0);
        for page in 0..self.hashes().pages.len() {
            if self.hashes().pages[page] == at(&theirs.pages, page) {
                continue;
            }
            for index in 64 * page..self.heap.slots().min(64 * page + 64) {
                if self.hashes().actors[index] != at(&theirs.actors, index) {
                    let wanted = theirs.units.get(index).unwrap_or(&[0; _]);
                    let pairs = self.hashes().units[index].iter().zip(wanted);
                    let parts = pairs.rfold(0, |bits, (a, b)| bits << 1 | u64::from(a != b));
                    self.copy_actor(Slot::at(index), parts, other, theirs);
                }
            }
        }
        let (filled, digest) = (self.filled_tables(), self.digest.get_mut());
        (digest.were_filled, digest.recorded_as) = (filled, None);
    }

    #[inline(always)]
    pub(super) fn hashes(&mut self) -> &mut Hashes {
        &mut self.digest.get_mut().hashes
    }

    /// Gives a table rows whose hash is known.
    #[inline]
    pub(super) fn put_table(&mut self, table: u8, hash: u64, words: &[Word]) {
        self.overwrite(Unit::Table(table), words);
        self.hashes().set_table(table, hash);
    }

    /// Makes an actor the same as in another state, from which it differs at most in `parts`.
    #[inline(always)]
    pub(super) fn copy_actor(&mut self, slot: Slot, parts: u64, other: &Self, theirs: &Hashes) {
        let lists = parts & !(1 << RECORD);
        if lists != 0 {
            self.heap.copy_lists(slot, lists.trailing_zeros() as usize, &other.heap);
        }
        let (wanted, offsets) =
            (theirs.units.get(slot.index()).unwrap_or(&[0; _]), self.heap.block(slot).0);
        let mut ours = self.digest.get_mut().hashes.of_actor(slot);
        for list in ones(lists).map(usize::from) {
            ours.set(list, wanted[list]);
            self.rosters.follow_list(slot, list, offsets[list] != offsets[list + 1]);
        }
        ours.set(RECORD, wanted[RECORD]);
        ours.finish();
        if parts & 1 << Body::LIST != 0 {
            self.follow_body(slot);
        }
        if parts & 1 << RECORD != 0 {
            self.put_record(slot, other.actors.get(slot.index()).filter(|it| !it.is_free()));
        }
        self.follow_unmarked(slot, parts);
    }

    /// Updates the rosters after `parts` were written without being marked, as a mark and a commit
    /// would have.
    #[inline(always)]
    pub(super) fn follow_unmarked(&mut self, slot: Slot, parts: u64) {
        self.rosters.set_asleep(slot, false);
        if parts & 1 << RECORD != 0 {
            self.rosters.follow_record(slot, self.read.actors.get(slot.index()));
        }
    }
}
