//! Containers for the global tables: a `Vec`, a `Queue`, or `One` record.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, cast_slice, must_cast_slice};

use super::{Queue, Word};

pub(super) trait Container {
    /// An empty container, given its limit and how many rows to set aside now.
    fn new(room: [usize; 2]) -> Self;
    fn words(&self) -> &[Word];
    fn replace(&mut self, words: &[Word]);
    /// How many words it can hold between frames without growing.
    fn room(&self) -> usize;
}

/// A table that always has exactly one row.
pub(crate) struct One<T>(T);

impl<T> Deref for One<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for One<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Pod> Container for One<T> {
    fn new(_: [usize; 2]) -> Self {
        Self(T::zeroed())
    }

    #[inline(always)]
    fn words(&self) -> &[Word] {
        must_cast_slice(std::slice::from_ref(&self.0))
    }

    #[inline]
    fn replace(&mut self, words: &[Word]) {
        self.0 = cast_slice(words).first().copied().unwrap_or(T::zeroed());
    }

    fn room(&self) -> usize {
        size_of::<T>() / 8
    }
}

impl<T: Pod> Container for Vec<T> {
    fn new([_, reserved]: [usize; 2]) -> Self {
        Self::with_capacity(reserved)
    }

    #[inline(always)]
    fn words(&self) -> &[Word] {
        must_cast_slice(self)
    }

    #[inline]
    fn replace(&mut self, words: &[Word]) {
        self.clear();
        if !words.is_empty() {
            self.extend_from_slice(cast_slice(words));
        }
    }

    fn room(&self) -> usize {
        self.capacity() * (size_of::<T>() / 8)
    }
}

impl<T: Pod> Container for Queue<T> {
    fn new([limit, reserved]: [usize; 2]) -> Self {
        Self::with_room(limit, reserved)
    }

    #[inline(always)]
    fn words(&self) -> &[Word] {
        self.items.words()
    }

    #[inline]
    fn replace(&mut self, words: &[Word]) {
        self.items.replace(words);
        self.claimed = 0;
    }

    fn room(&self) -> usize {
        self.items.capacity().min(self.limit) * (size_of::<T>() / 8)
    }
}
