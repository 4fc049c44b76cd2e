//! The heap that holds every actor's lists.
//!
//! An actor's lists lie end to end in one block, so its memory depends only on what it holds. A
//! block that outgrows its space moves to the end of the heap, and a full heap is compacted. None
//! of this affects a snapshot or a checksum.

use std::ops::Range;

use bytemuck::{Pod, must_cast_slice};

use super::{Body, LIST_COUNT, State, Word};
use crate::base::ids::{Index, Slot};

/// The words of slack that a block is given, so that rows which come and go do not move it.
const SLACK: usize = 24;

/// A record that actors keep lists of. Its size is a whole number of words.
pub(crate) trait Row: Pod {
    /// The layer that may write this list.
    type Owner;
    const LIST: usize;
    const WORDS: usize = size_of::<Self>() / 8;

    fn cast(words: &[Word]) -> &[Self];
    fn cast_mut(words: &mut [Word]) -> &mut [Self];
}

/// Where each of an actor's lists starts, and then where the last ends, in words from the start of
/// its block. The count is even, so that a snapshot can hold them as whole words.
pub(super) type Offsets = [u32; (LIST_COUNT + 1).next_multiple_of(2)];

#[derive(Clone, Copy)]
struct Block {
    start: u32,
    room: u32,
    offsets: Offsets,
}

impl Block {
    const EMPTY: Self = Self { start: 0, room: 0, offsets: [0; _] };

    /// A list's words, counted from the start of the heap.
    #[inline(always)]
    fn list(&self, list: usize) -> Range<usize> {
        let start = self.start as usize;
        start + self.offsets[list] as usize..start + self.offsets[list + 1] as usize
    }

    /// The words of all the lists, counted from the start of the heap.
    #[inline(always)]
    fn used(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.offsets[LIST_COUNT] as usize
    }
}

pub(super) struct Heap {
    words: Vec<Word>,
    /// One block for each slot that there has ever been.
    blocks: Vec<Block>,
    /// Where the last block ends.
    top: usize,
    /// How many words all the lists hold.
    used: usize,
    /// How many words the lists can hold before the heap must grow.
    room: usize,
    /// The buffer that the heap is packed into.
    spare: Vec<Word>,
}

impl Heap {
    /// A heap with memory for `room` words of lists, of which one block holds at most `block`.
    pub fn new(slots: usize, room: usize, block: usize) -> Self {
        let (words, spare, blocks) = (Vec::new(), Vec::new(), Vec::with_capacity(slots));
        let mut heap = Self { words, blocks, top: 0, used: 0, room: 0, spare };
        if room > 0 {
            heap.set_room(room, block);
        }
        heap
    }

    /// Reserves memory for all the lists and one more block, so that a block can always be moved
    /// after the heap is compacted.
    #[cold]
    fn set_room(&mut self, room: usize, block: usize) {
        self.room = room;
        for buffer in [&mut self.words, &mut self.spare] {
            buffer.reserve_exact((room + Self::with_slack(block)).saturating_sub(buffer.len()));
        }
    }

    fn with_slack(words: usize) -> usize {
        words + words / 8 + SLACK
    }

    pub fn room(&self) -> usize {
        self.room
    }

    pub fn used(&self) -> usize {
        self.used
    }

    pub fn slots(&self) -> usize {
        self.blocks.len()
    }

    pub fn slot_room(&self) -> usize {
        self.blocks.capacity()
    }

    pub fn grow_slots(&mut self, slots: usize) {
        self.blocks.resize(slots, Block::EMPTY);
    }

    /// A list's words; none for a slot that there has never been.
    #[inline(always)]
    pub fn list(&self, slot: Slot, list: usize) -> &[Word] {
        self.blocks.get(slot.index()).map_or(&[], |block| &self.words[block.list(list)])
    }

    /// One bit for each of an actor's lists that has any rows.
    #[inline]
    pub fn filled_lists(&self, slot: Slot) -> u64 {
        let block = &self.blocks[slot.index()];
        (0..LIST_COUNT).fold(0, |bits, list| bits | u64::from(!block.list(list).is_empty()) << list)
    }

    /// All of an actor's lists, and where each starts.
    #[inline(always)]
    pub fn block(&self, slot: Slot) -> (&Offsets, &[Word]) {
        let block = &self.blocks[slot.index()];
        (&block.offsets, &self.words[block.used()])
    }

    /// Makes room for `added` words in place of the `removed` words of a list, and returns it.
    #[inline(always)]
    fn splice(
        &mut self,
        slot: Slot,
        list: usize,
        removed: Range<usize>,
        added: usize,
    ) -> &mut [Word] {
        let change = (added as u32).wrapping_sub(removed.len() as u32);
        if added > removed.len() {
            self.make_room(slot, added - removed.len());
        } else {
            self.used -= removed.len() - added;
        }
        let block = &mut self.blocks[slot.index()];
        let (start, end) = (block.list(list).start + removed.start, block.used().end);
        if change != 0 {
            if start + removed.len() < end {
                self.words.copy_within(start + removed.len()..end, start + added);
            }
            block.offsets[list + 1..=LIST_COUNT]
                .iter_mut()
                .for_each(|it| *it = it.wrapping_add(change));
        }
        &mut self.words[start..start + added]
    }

    #[inline(always)]
    fn make_room(&mut self, slot: Slot, more: usize) {
        self.used += more;
        let block = &self.blocks[slot.index()];
        let needed = block.used().len() + more;
        if needed > block.room as usize || self.used > self.room {
            self.grow(slot, needed);
        }
    }

    /// Gives a block room for `needed` words, at the end of the heap.
    #[cold]
    fn grow(&mut self, slot: Slot, needed: usize) {
        if self.used > self.room {
            self.set_room(2 * self.used, 2 * self.used);
        }
        if needed <= self.blocks[slot.index()].room as usize {
            return;
        }
        let room = Self::with_slack(needed);
        if self.top + room > self.words.capacity() {
            self.pack();
        }
        let old = self.blocks[slot.index()];
        let is_last = old.start as usize + old.room as usize == self.top;
        let start = if is_last { old.start as usize } else { self.top };
        self.set_top(start + room);
        self.words.copy_within(old.used(), start);
        self.blocks[slot.index()] = Block { start: start as u32, room: room as u32, ..old };
    }

    #[inline(always)]
    fn set_top(&mut self, top: usize) {
        self.top = top;
        if self.words.len() < top {
            self.words.resize(top, Word(0));
        }
    }

    /// Puts the blocks end to end, with no slack.
    fn pack(&mut self) {
        self.spare.clear();
        for block in &mut self.blocks {
            let (used, start) = (block.used(), self.spare.len());
            (block.start, block.room) = (start as u32, used.len() as u32);
            self.spare.extend_from_slice(&self.words[used]);
        }
        std::mem::swap(&mut self.words, &mut self.spare);
        self.top = self.words.len();
    }

    /// Makes an actor's lists, from the `first` on, the same as in another heap. The lists before
    /// that must be the same already.
    #[inline(always)]
    pub fn copy_lists(&mut self, slot: Slot, first: usize, from: &Self) {
        let theirs = from.blocks.get(slot.index()).unwrap_or(&Block::EMPTY);
        let (old, new) = (self.blocks[slot.index()].used().len(), theirs.used().len());
        if new > old {
            self.make_room(slot, new - old);
        } else {
            self.used -= old - new;
        }
        let ours = &mut self.blocks[slot.index()];
        ours.offsets = theirs.offsets;
        let rest = |block: &Block| block.list(first).start..block.used().end;
        self.words[rest(ours)].copy_from_slice(&from.words[rest(theirs)]);
    }

    /// Replaces every block with those in `packed`: for each of the first `slots`, what
    /// [`block`](Self::block) gave.
    pub fn restore(&mut self, slots: usize, mut packed: &[Word]) {
        const OFFSETS: usize = size_of::<Offsets>() / 8;
        self.used = packed.len() - slots * OFFSETS;
        if self.used > self.room {
            self.set_room(2 * self.used, 2 * self.used);
        }
        let slack = SLACK.min((self.words.capacity() - self.used) / slots.max(1));
        self.set_top(self.used + slots * slack);
        let (blocks, unused) = self.blocks.split_at_mut(slots);
        unused.fill(Block::EMPTY);
        let mut start = 0;
        for block in blocks {
            let Some((offsets, rest)) = packed.split_first_chunk::<OFFSETS>() else { return };
            let offsets: Offsets = bytemuck::must_cast(*offsets);
            let words;
            (words, packed) = rest.split_at(offsets[LIST_COUNT] as usize);
            self.words[start..][..words.len()].copy_from_slice(words);
            *block = Block { start: start as u32, room: (words.len() + slack) as u32, offsets };
            start += words.len() + slack;
        }
    }
}

/// Reading an actor's lists.
impl State {
    #[inline(always)]
    fn words_of<T: Row>(&self, slot: Slot) -> Range<usize> {
        self.heap.blocks[slot.index()].list(T::LIST)
    }

    #[inline(always)]
    pub fn count<T: Row>(&self, slot: Slot) -> usize {
        self.words_of::<T>(slot).len() / T::WORDS
    }

    #[inline(always)]
    pub fn has<T: Row>(&self, slot: Slot) -> bool {
        !self.words_of::<T>(slot).is_empty()
    }

    #[inline(always)]
    pub fn rows<T: Row>(&self, slot: Slot) -> &[T] {
        T::cast(&self.heap.words[self.words_of::<T>(slot)])
    }

    /// The first row of a list. This is quicker than `rows`, since it need not count them.
    #[inline(always)]
    pub fn first<T: Row>(&self, slot: Slot) -> Option<&T> {
        let words = self.words_of::<T>(slot);
        if words.is_empty() {
            return None;
        }
        T::cast(&self.heap.words[words.start..][..T::WORDS]).first()
    }

    /// A copy of the row at `index`. Use this in a loop whose body may write to the state, which
    /// can move the list.
    #[inline]
    pub fn row<T: Row>(&self, slot: Slot, index: usize) -> Option<T> {
        self.rows(slot).get(index).copied()
    }

    #[inline]
    pub fn find<T: Row>(&self, slot: Slot, wanted: impl Fn(&T) -> bool) -> Option<T> {
        self.rows(slot).iter().find(|row| wanted(row)).copied()
    }
}

/// Writing an actor's lists. Each of these marks the list.
impl State {
    #[inline(always)]
    pub fn rows_mut<T: Row>(&mut self, slot: Slot) -> &mut [T] {
        const { assert!(T::LIST != Body::LIST, "only `edit_body` keeps the grid right") };
        self.mark(slot, T::LIST);
        let words = self.words_of::<T>(slot);
        T::cast_mut(&mut self.heap.words[words])
    }

    /// Changes an actor's body, if it has one.
    #[inline(always)]
    pub fn edit_body<R>(&mut self, slot: Slot, edit: impl FnOnce(&mut Body) -> R) -> Option<R> {
        let words = self.words_of::<Body>(slot);
        if words.is_empty() {
            return None;
        }
        self.mark(slot, Body::LIST);
        let body =
            Body::cast_mut(&mut self.heap.words[words.start..][..Body::WORDS]).first_mut()?;
        let (before, result) = (body.position, edit(body));
        if body.position != before {
            self.grid.put(slot, body.position.into());
        }
        Some(result)
    }

    /// Brings the grid into line with an actor's list of bodies.
    #[inline]
    pub(super) fn follow_body(&mut self, slot: Slot) {
        match self.first::<Body>(slot) {
            Some(body) => self.grid.put(slot, body.position.into()),
            None => _ = self.grid.remove(slot),
        }
    }

    #[inline(always)]
    pub(super) fn follow_if_body(&mut self, slot: Slot, list: usize) {
        if list == Body::LIST {
            self.follow_body(slot);
        }
    }

    #[inline]
    pub fn find_mut<T: Row>(&mut self, slot: Slot, wanted: impl Fn(&T) -> bool) -> Option<&mut T> {
        let index = self.rows(slot).iter().position(wanted)?;
        self.rows_mut(slot).get_mut(index)
    }

    #[inline]
    pub fn push<T: Row>(&mut self, slot: Slot, row: T) {
        self.insert(slot, self.count::<T>(slot), row);
    }

    pub fn insert<T: Row>(&mut self, slot: Slot, index: usize, row: T) {
        self.mark(slot, T::LIST);
        let at = index * T::WORDS;
        self.splice(slot, T::LIST, at..at, T::WORDS).copy_from_slice(must_cast_slice(&[row]));
        self.follow_if_body(slot, T::LIST);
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
        self.mark(slot, T::LIST);
        self.splice(slot, T::LIST, index * T::WORDS..(index + 1) * T::WORDS, 0);
        self.follow_if_body(slot, T::LIST);
    }

    #[inline]
    pub fn clear<T: Row>(&mut self, slot: Slot) {
        if self.has::<T>(slot) {
            self.clear_list(slot, T::LIST);
        }
    }

    pub(super) fn clear_list(&mut self, slot: Slot, list: usize) {
        let words = self.heap.list(slot, list).len();
        if words > 0 {
            self.mark(slot, list);
            self.splice(slot, list, 0..words, 0);
            self.follow_if_body(slot, list);
        }
    }

    /// Gives a list a length, and returns its words for the caller to fill.
    #[inline(always)]
    pub(super) fn resize_list(&mut self, slot: Slot, list: usize, words: usize) -> &mut [Word] {
        let old = self.heap.blocks[slot.index()].list(list);
        if old.len() != words {
            return self.splice(slot, list, 0..old.len(), words);
        }
        &mut self.heap.words[old]
    }

    /// Changes the length of a list, and updates its roster.
    #[inline(always)]
    fn splice(
        &mut self,
        slot: Slot,
        list: usize,
        removed: Range<usize>,
        added: usize,
    ) -> &mut [Word] {
        let before = self.heap.blocks[slot.index()].list(list).len();
        let is_filled = before - removed.len() + added > 0;
        if is_filled != (before > 0) {
            self.rosters.follow_list(slot, list, is_filled);
        }
        self.heap.splice(slot, list, removed, added)
    }
}
