//! The sums of one frame's pushes between bodies.

use crate::base::ids::{Index, Slot};
use crate::base::math::Vec3;

#[derive(Clone, Copy, Default)]
struct Total {
    push: Vec3,
    /// How many of the pushes count toward a crush.
    overlaps: u8,
    is_listed: bool,
}

/// Only the bodies that are pushed cost anything: the totals of the rest stay zero between frames.
#[derive(Default)]
pub(crate) struct Pushes {
    totals: Vec<Total>,
    pushed: Vec<Slot>,
    /// Whether some body has passed `MOST_OVERLAPS`.
    pub has_crush: bool,
    /// For each slot, whether its body has. This is filled only in a crush.
    pub crushed: Vec<bool>,
}

impl Pushes {
    /// A body that overlaps more bodies than this is crushed. In a tight crowd it has about six.
    pub const MOST_OVERLAPS: u8 = 24;

    pub fn with_capacity(slots: usize) -> Self {
        Self {
            totals: Vec::with_capacity(slots),
            pushed: Vec::with_capacity(slots),
            has_crush: false,
            crushed: Vec::with_capacity(slots),
        }
    }

    #[inline]
    pub fn grow(&mut self, slots: usize) {
        if slots > self.totals.len() {
            self.totals.resize(slots, Total::default());
            self.pushed.reserve(slots);
            self.crushed.clear();
            self.crushed.reserve(slots);
        }
    }

    /// Adds a push. Horizontal pushes add up, and of several upward ones the highest counts.
    #[inline]
    pub fn add(&mut self, slot: Slot, push: Vec3, counts: bool) {
        let total = &mut self.totals[slot.index()];
        let Vec3 { x, y, z } = total.push;
        total.push = Vec3::new(x + push.x, y.max(push.y), z + push.z);
        total.overlaps = total.overlaps.saturating_add(counts.into());
        self.has_crush |= total.overlaps > Self::MOST_OVERLAPS;
        if !std::mem::replace(&mut total.is_listed, true) {
            self.pushed.push(slot);
        }
    }

    /// Takes out each pushed body's total, in order of slot.
    #[inline]
    pub fn drain(&mut self, mut visit: impl FnMut(Slot, Vec3)) {
        self.has_crush = false;
        self.pushed.sort_unstable();
        for slot in self.pushed.drain(..) {
            visit(slot, std::mem::take(&mut self.totals[slot.index()]).push);
        }
    }
}
