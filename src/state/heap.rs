//! The heap that holds every actor's lists.
//!
//! A list that outgrows its place moves to the end and leaves a hole, so nothing else shifts.
//! Once holes are an eighth of the heap, it is packed again. All of this depends on the state
//! alone, so equal histories give equal bytes.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::{ROW_WORDS, Roster, State};
use crate::ids::{Index, Slot};

/// A record that actors keep lists of. Its size is a whole number of words.
pub(crate) trait Row: Pod {
    const LIST: usize;
    const WORDS: usize = size_of::<Self>() / 8;
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct List {
    pub start: u32,
    pub len: u16,
    pub capacity: u16,
}

impl List {
    #[inline]
    fn words(self, row_words: usize) -> std::ops::Range<usize> {
        let start = self.start as usize;
        start..start + usize::from(self.len) * row_words
    }
}

impl State {
    #[inline]
    fn list<T: Row>(&self, slot: Slot) -> List {
        self.actor(slot).lists[T::LIST]
    }

    #[inline]
    fn list_mut<T: Row>(&mut self, slot: Slot) -> &mut List {
        &mut self.actor_mut(slot).lists[T::LIST]
    }

    #[inline]
    pub fn count<T: Row>(&self, slot: Slot) -> usize {
        self.list::<T>(slot).len.into()
    }

    #[inline]
    pub fn rows<T: Row>(&self, slot: Slot) -> &[T] {
        self.heap.get(self.list::<T>(slot).words(T::WORDS)).map_or(&[], cast_slice)
    }

    #[inline]
    pub fn rows_mut<T: Row>(&mut self, slot: Slot) -> &mut [T] {
        let words = self.list::<T>(slot).words(T::WORDS);
        self.heap.get_mut(words).map_or(&mut [], cast_slice_mut)
    }

    /// A copy of the row at `index`. Loops that call out use this, as lists may move meanwhile.
    #[inline]
    pub fn row<T: Row>(&self, slot: Slot, index: usize) -> Option<T> {
        self.rows(slot).get(index).copied()
    }

    #[inline]
    pub fn find<T: Row>(&self, slot: Slot, wanted: impl Fn(&T) -> bool) -> Option<T> {
        self.rows(slot).iter().find(|row| wanted(row)).copied()
    }

    #[inline]
    pub fn find_mut<T: Row>(&mut self, slot: Slot, wanted: impl Fn(&T) -> bool) -> Option<&mut T> {
        self.rows_mut(slot).iter_mut().find(|row| wanted(row))
    }

    /// Callers keep each list within the bound that `most_words_per_actor` assumes.
    #[inline]
    pub fn push<T: Row>(&mut self, slot: Slot, row: T) {
        self.insert(slot, self.count::<T>(slot), row);
    }

    pub fn insert<T: Row>(&mut self, slot: Slot, index: usize, row: T) {
        let list = self.list::<T>(slot);
        if list.len == list.capacity && !self.grow(slot, T::LIST) {
            debug_assert!(false, "a list outgrew the room set aside for it");
            return;
        }
        self.list_mut::<T>(slot).len += 1;
        if list.len == 0 {
            self.enrol(slot, Roster::of::<T>());
        }
        if let Some(tail) = self.rows_mut::<T>(slot).get_mut(index..).filter(|it| !it.is_empty()) {
            if tail.len() > 1 {
                tail.copy_within(..tail.len() - 1, 1);
            }
            tail[0] = row;
        }
    }

    /// Keeps the order of the rows that stay.
    #[inline]
    pub fn remove<T: Row>(&mut self, slot: Slot, unwanted: impl Fn(&T) -> bool) {
        if self.count::<T>(slot) == 0 {
            return;
        }
        let rows = self.rows_mut::<T>(slot);
        let mut kept = 0;
        for index in 0..rows.len() {
            if !unwanted(&rows[index]) {
                rows[kept] = rows[index];
                kept += 1;
            }
        }
        if kept == rows.len() {
            return;
        }
        rows[kept..].fill(T::zeroed());
        let list = self.list_mut::<T>(slot);
        list.len = kept as u16;
        // Some room is kept, so that a list that comes and goes does not move each time.
        let wanted = list.len.saturating_mul(2).saturating_add(4);
        if list.capacity > wanted {
            let freed = usize::from(list.capacity - wanted) * T::WORDS;
            list.capacity = wanted;
            self.header.holes = self.header.holes.saturating_add(freed as u32);
        }
        if kept == 0 {
            self.enrol(slot, Roster::of::<T>());
        }
    }

    pub fn clear<T: Row>(&mut self, slot: Slot) {
        self.remove(slot, |_: &T| true);
    }

    /// Frees an actor's slot, with all of its lists.
    pub fn free(&mut self, slot: Slot) {
        for (list, row_words) in self.actor(slot).lists.into_iter().zip(ROW_WORDS) {
            self.abandon(list, row_words);
        }
        self.header.first_free = self.header.first_free.min(slot.0);
        self.strike_off(slot);
    }

    fn abandon(&mut self, list: List, row_words: usize) {
        self.heap.get_mut(list.words(row_words)).unwrap_or_default().fill(0);
        let freed = usize::from(list.capacity) * row_words;
        self.header.holes = self.header.holes.saturating_add(freed as u32);
    }

    #[cold]
    fn grow(&mut self, slot: Slot, index: usize) -> bool {
        let row_words = ROW_WORDS[index];
        let len = self.actor(slot).lists[index].len;
        let capacity = len.saturating_add(1 + len / 4);
        let words = usize::from(capacity) * row_words;
        if self.heap.len() + words > self.heap_room {
            self.pack(true);
        }
        let start = self.heap.len();
        if capacity == len || start + words > self.heap_room {
            return false;
        }
        let old = self.actor(slot).lists[index];
        self.heap.extend_from_within(old.words(row_words));
        self.heap.resize(start + words, 0);
        self.abandon(old, row_words);
        self.actors[slot.index()].lists[index] = List { start: start as u32, len, capacity };
        true
    }

    /// Packs the heap if its holes have come to cost more than packing does.
    pub fn tidy(&mut self) {
        if self.header.holes as usize > self.heap.len() / 8 {
            self.pack(false);
        }
    }

    /// Puts the lists end to end, actor by actor; if `tight`, without room to grow.
    pub fn pack(&mut self, tight: bool) {
        for actor in &mut self.actors {
            for (list, row_words) in actor.lists.iter_mut().zip(ROW_WORDS) {
                if tight {
                    list.capacity = list.len;
                }
                if list.capacity == 0 {
                    list.start = 0;
                    continue;
                }
                let start = self.spare_heap.len();
                self.spare_heap
                    .extend_from_slice(self.heap.get(list.words(row_words)).unwrap_or_default());
                self.spare_heap.resize(start + usize::from(list.capacity) * row_words, 0);
                list.start = start as u32;
            }
        }
        std::mem::swap(&mut self.heap, &mut self.spare_heap);
        self.spare_heap.clear();
        self.header.holes = 0;
    }
}
