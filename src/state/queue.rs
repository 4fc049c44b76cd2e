//! Requests that wait for their phase.

use std::ops::Range;

/// A queue with a limit. A request that arrives during or after its phase is still here when the
/// frame ends, so it is saved with the state and served on the next frame.
pub(crate) struct Queue<T> {
    pub(super) items: Vec<T>,
    pub(super) limit: usize,
    /// How many requests at the front are being served. This is zero between frames.
    pub(super) claimed: usize,
}

impl<T: Copy> Queue<T> {
    /// A queue that holds `limit` requests, with memory set aside for `reserved`.
    pub fn with_room(limit: usize, reserved: usize) -> Self {
        // The requests being served may fill the reserve too, and as many again may arrive
        // meanwhile.
        Self { items: Vec::with_capacity(3 * reserved), limit, claimed: 0 }
    }

    /// Adds a request. Returns false if the queue is full.
    #[inline]
    #[must_use]
    pub fn push(&mut self, item: T) -> bool {
        self.push_within(self.limit, item)
    }

    /// Pushes into room that only input may use, so that runaway rules cannot lock players out.
    #[inline]
    #[must_use]
    pub fn push_reserved(&mut self, item: T) -> bool {
        self.push_within(2 * self.limit, item)
    }

    /// Adds a request if fewer than `room` are waiting.
    #[inline]
    #[must_use]
    pub fn push_within(&mut self, room: usize, item: T) -> bool {
        let fits = self.waiting().len() < room;
        if fits {
            self.items.push(item);
        }
        fits
    }

    #[inline]
    pub fn waiting(&self) -> &[T] {
        self.items.get(self.claimed..).unwrap_or_default()
    }

    /// The requests that are being served, followed by those that are waiting.
    pub fn all(&self) -> &[T] {
        &self.items
    }

    pub fn all_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// Moves a waiting request to the front, keeping the order of the others.
    pub fn promote(&mut self, index: usize) {
        if let Some(ahead) = self.items.get_mut(self.claimed..=index).filter(|it| !it.is_empty()) {
            ahead.rotate_right(1);
        }
    }

    /// Removes the first `wanted` request, claimed or not. Do not call this while the queue is
    /// being served.
    pub fn take(&mut self, wanted: impl Fn(&T) -> bool) -> Option<T> {
        self.take_among(0..self.items.len(), wanted)
    }

    /// As [`take`](Self::take), among some of the requests.
    pub fn take_among(&mut self, among: Range<usize>, wanted: impl Fn(&T) -> bool) -> Option<T> {
        let index = among.start + self.items.get(among)?.iter().position(wanted)?;
        self.claimed -= usize::from(index < self.claimed);
        Some(self.items.remove(index))
    }

    /// Drops the requests that were added since [`all`](Self::all) had this length.
    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    /// Takes out the requests from `index` on. Do not call this while the queue is being served.
    pub fn split_off(&mut self, index: usize) -> Vec<T> {
        self.items.drain(index.min(self.items.len())..).collect()
    }

    /// Sets aside all waiting requests, to be read with `claimed` and dropped by `release`. Returns
    /// false if there are none.
    #[inline]
    pub fn claim(&mut self) -> bool {
        self.claimed = self.items.len();
        self.claimed > 0
    }

    #[inline]
    pub fn claimed(&self, index: usize) -> Option<&T> {
        self.items.get(index).filter(|_| index < self.claimed)
    }

    #[inline]
    pub fn release(&mut self) {
        if self.claimed > 0 {
            self.items.drain(..std::mem::take(&mut self.claimed));
        }
    }
}
