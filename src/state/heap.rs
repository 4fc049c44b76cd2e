//! The heap that holds every actor's lists.
//!
//! An actor's lists lie end to end in one block, those that change most often last, so a new row
//! moves only a few words. A block that outgrows its place moves to the heap's end and leaves a
//! hole. Once holes are a sixteenth of the heap, it is packed again. All of this depends on the
//! state alone, so equal histories give equal bytes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};

use super::{Actor, LISTS, Roster, State, UserWord};
use crate::base::ids::{ActorId, Index, Slot};

/// The most words that one actor's lists can take.
pub(crate) const MAX_BLOCK_WORDS: usize = u16::MAX as usize;

/// A record that actors keep lists of. Its size is a whole number of words.
pub(crate) trait Row: Pod {
    /// The layer that may write this list.
    type Owner;
    const LIST: usize;
    const WORDS: usize = size_of::<Self>() / 8;

    fn cast(words: &[u64]) -> &[Self];
    fn cast_mut(words: &mut [u64]) -> &mut [Self];
}

/// Where an actor's lists lie in the heap, in words. Spare room after the last list is all zero.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Block {
    pub start: u32,
    /// Where each list ends, counted from `start`.
    pub ends: [u16; LISTS],
    pub room: u16,
    pub spare: u16,
}

impl Block {
    /// A list's words, counted from `start`.
    #[inline(always)]
    pub fn list(&self, list: usize) -> Range<usize> {
        let begins = list.checked_sub(1).map_or(0, |before| self.ends[before]);
        begins.into()..self.ends[list].into()
    }

    #[inline(always)]
    fn in_heap(&self, words: Range<usize>) -> Range<usize> {
        self.start as usize + words.start..self.start as usize + words.end
    }

    #[inline(always)]
    pub fn used(&self) -> usize {
        self.ends[LISTS - 1].into()
    }
}

impl State {
    #[inline(always)]
    fn words_of<T: Row>(&self, slot: Slot) -> Range<usize> {
        let block = &self.actor(slot).block;
        block.in_heap(block.list(T::LIST))
    }

    #[inline(always)]
    pub fn count<T: Row>(&self, slot: Slot) -> usize {
        self.actor(slot).block.list(T::LIST).len() / T::WORDS
    }

    #[inline(always)]
    pub fn has<T: Row>(&self, slot: Slot) -> bool {
        self.actor(slot).has::<T>()
    }

    #[inline(always)]
    pub fn rows<T: Row>(&self, slot: Slot) -> &[T] {
        T::cast(&self.heap[self.words_of::<T>(slot)])
    }

    #[inline(always)]
    pub fn rows_mut<T: Row>(&mut self, slot: Slot) -> &mut [T] {
        let words = self.words_of::<T>(slot);
        T::cast_mut(&mut self.heap[words])
    }

    /// The first row of a list. This is quicker than `rows`, since it need not count them.
    #[inline(always)]
    pub fn first<T: Row>(&self, slot: Slot) -> Option<&T> {
        let words = self.words_of::<T>(slot);
        if words.is_empty() {
            return None;
        }
        T::cast(&self.heap[words.start..][..T::WORDS]).first()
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

    /// Appends a row. Callers keep each list within the bound that `most_words_per_actor` assumes.
    #[inline]
    pub fn push<T: Row>(&mut self, slot: Slot, row: T) {
        self.insert(slot, self.count::<T>(slot), row);
    }

    pub fn insert<T: Row>(&mut self, slot: Slot, index: usize, row: T) {
        let block = &self.actor(slot).block;
        let needed = block.used() + T::WORDS;
        if needed > usize::from(block.room) && !self.grow(slot, needed) {
            debug_assert!(false, "an actor's lists outgrew the room set aside for them");
            return;
        }
        let block = &mut self.actors[slot.index()].block;
        let list = block.list(T::LIST);
        let tail = &mut self.heap[block.in_heap(list.start + index * T::WORDS..needed)];
        if tail.len() > T::WORDS {
            tail.copy_within(..tail.len() - T::WORDS, T::WORDS);
        }
        tail[..T::WORDS].copy_from_slice(cast_slice(&[row]));
        block.ends[T::LIST..].iter_mut().for_each(|end| *end += T::WORDS as u16);
        if list.is_empty() {
            self.update_roster(slot, Roster::of::<T>());
        }
    }

    /// Removes the `unwanted` rows, and keeps the order of the others.
    #[inline]
    pub fn remove<T: Row>(&mut self, slot: Slot, unwanted: impl Fn(&T) -> bool) {
        let mut from = 0;
        while self.has::<T>(slot)
            && let Some(offset) = self.rows(slot)[from..].iter().position(&unwanted)
        {
            from += offset;
            self.remove_at::<T>(slot, from);
        }
    }

    pub fn remove_at<T: Row>(&mut self, slot: Slot, index: usize) {
        let block = &mut self.actors[slot.index()].block;
        let list = block.list(T::LIST);
        let tail = &mut self.heap[block.in_heap(list.start + index * T::WORDS..block.used())];
        let kept = tail.len() - T::WORDS;
        if kept > 0 {
            tail.copy_within(T::WORDS.., 0);
        }
        tail[kept..].fill(0);
        block.ends[T::LIST..].iter_mut().for_each(|end| *end -= T::WORDS as u16);
        // Some room is kept, so that rows which come and go do not move the block each time.
        let excess = usize::from(block.room).saturating_sub(block.used() + 24 + block.used() / 8);
        if excess > 0 {
            block.room -= excess as u16;
            self.header.holes += excess as u32;
        }
        if list.len() == T::WORDS {
            self.update_roster(slot, Roster::of::<T>());
        }
    }

    pub fn clear<T: Row>(&mut self, slot: Slot) {
        while let Some(last) = self.count::<T>(slot).checked_sub(1) {
            self.remove_at::<T>(slot, last);
        }
    }

    /// Takes the lowest free slot for a new actor, with a new id and zeroed game state.
    /// Returns `None` if every slot up to `last_slot` is taken.
    pub fn allocate(&mut self, last_slot: u16, user_words: usize) -> Option<Slot> {
        let first_free = usize::from(self.header.first_free);
        let free = self.actors.iter().skip(first_free).position(Actor::is_free);
        let index = free.map_or(self.actors.len(), |offset| first_free + offset);
        let slot = (index <= usize::from(last_slot)).then(|| Slot::at(index))?;
        self.ensure_slot(slot);
        self.header.first_free = slot.0 + 1;
        self.header.generation = self.header.generation.wrapping_add(1).max(1);
        self.actor_mut(slot).id = ActorId { slot: slot.0, generation: self.header.generation };
        (0..user_words).for_each(|_| self.push(slot, UserWord(0)));
        Some(slot)
    }

    /// Frees an actor's slot, with all of its lists.
    pub fn free(&mut self, slot: Slot) {
        self.abandon(self.actor(slot).block);
        self.header.first_free = self.header.first_free.min(slot.0);
        self.empty_slot(slot);
    }

    fn abandon(&mut self, block: Block) {
        self.heap[block.in_heap(0..block.used())].fill(0);
        self.header.holes += u32::from(block.room);
    }

    /// Moves an actor's block to the end of the heap and gives it `room` words. Returns false if
    /// they do not fit.
    #[cold]
    fn grow(&mut self, slot: Slot, room: usize) -> bool {
        if self.heap.len() + room > self.heap_room {
            self.pack(true);
        }
        if room > MAX_BLOCK_WORDS || self.heap.len() + room > self.heap_room {
            return false;
        }
        let mut block = self.actor(slot).block;
        if block.in_heap(0..usize::from(block.room)).end != self.heap.len() {
            let start = self.heap.len() as u32;
            self.heap.extend_from_within(block.in_heap(0..block.used()));
            self.abandon(block);
            block.start = start;
        }
        self.heap.resize(block.start as usize + room, 0);
        self.actor_mut(slot).block = Block { room: room as u16, ..block };
        true
    }

    /// Packs the heap if its holes have come to cost more than packing does.
    #[inline]
    pub fn pack_if_fragmented(&mut self) {
        if self.header.holes as usize > self.heap.len() / 16 {
            self.pack(false);
        }
    }

    /// Puts the blocks end to end, in order of slot; if `tight`, without room to grow.
    pub fn pack(&mut self, tight: bool) {
        for block in self.actors.iter_mut().map(|actor| &mut actor.block) {
            if tight {
                block.room = block.used() as u16;
            }
            let start = if block.room == 0 { 0 } else { self.spare_heap.len() as u32 };
            self.spare_heap
                .extend_from_slice(&self.heap[block.in_heap(0..usize::from(block.room))]);
            block.start = start;
        }
        std::mem::swap(&mut self.heap, &mut self.spare_heap);
        self.spare_heap.clear();
        self.header.holes = 0;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::state::{Execution, UserWord, UserWords};

    const ACTORS: usize = 4;

    fn execution(started: u32) -> Execution {
        Execution { started, ..Execution::zeroed() }
    }

    #[test]
    fn a_block_grows_to_the_end_of_the_heap_or_of_its_own_count_and_no_further() {
        let catalog = crate::data::catalog::Catalog::parse("").expect("no rules are sound");
        for (heap_room, most) in [(100, 100), (2 * MAX_BLOCK_WORDS, MAX_BLOCK_WORDS)] {
            let mut state = State::new(&catalog.0, UserWords { global: 0, per_actor: 0 });
            state.heap_room = heap_room;
            state.ensure_slot(Slot::GAME);
            // Room that is not in use is given up first.
            assert!(state.grow(Slot::GAME, 10) && state.grow(Slot::GAME, most));
            assert!(!state.grow(Slot::GAME, most + 1));
        }
    }

    proptest! {
        #[test]
        fn lists_behave_as_vectors_and_every_word_is_counted(
            edits in prop::collection::vec((0..9u8, 0..ACTORS, 0..9usize), 0..300),
        ) {
            let catalog = crate::data::catalog::Catalog::parse("").expect("no rules are sound");
            let mut state = State::new(&catalog.0, UserWords { global: 0, per_actor: 0 });
            state.ensure_slot(Slot::at(ACTORS - 1));
            let mut plain = [const { (Vec::new(), Vec::new()) }; ACTORS];
            for (number, (edit, actor, place)) in (1..).zip(edits) {
                let (slot, (words, runs)) = (Slot::at(actor), &mut plain[actor]);
                match edit {
                    0 | 1 if place <= words.len() => {
                        words.insert(place, UserWord(number.into()));
                        state.insert(slot, place, words[place]);
                    }
                    2..=5 => {
                        runs.push(execution(number));
                        state.push(slot, execution(number));
                    }
                    6 if place < words.len() => {
                        words.remove(place);
                        state.remove_at::<UserWord>(slot, place);
                    }
                    7 => {
                        let unwanted = |it: &Execution| it.started as usize % 9 >= place;
                        runs.retain(|it| !unwanted(it));
                        state.remove(slot, unwanted);
                    }
                    _ => {
                        state.pack_if_fragmented();
                        prop_assert!(16 * state.header.holes as usize <= state.heap.len());
                    }
                }
                let (mut rooms, mut filled) = (0, 0);
                for (slot, (words, runs)) in state.slots().zip(&plain) {
                    prop_assert_eq!(state.rows::<UserWord>(slot), words);
                    prop_assert_eq!(state.rows::<Execution>(slot), runs);
                    let block = state.actor(slot).block;
                    let slack = usize::from(block.room) - block.used();
                    prop_assert!(slack <= 24 + block.used() / 8);
                    rooms += usize::from(block.room);
                    filled += words.len() + runs.len();
                }
                prop_assert_eq!(rooms + state.header.holes as usize, state.heap.len());
                // Each row here has one word that is not zero, so nothing else is left behind.
                prop_assert_eq!(state.heap.iter().filter(|&&word| word != 0).count(), filled);
            }
        }
    }
}
