//! Counts work and memory, and cuts a step short when an untrusted replay exceeds its budget.
//!
//! A unit of work is roughly a nanosecond of a release build. It is counted and not timed, so a
//! file gets the same answer on every machine. The state after a step that was cut short is wrong.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::base::ids::Slot;
use crate::data::catalog::Tables;
use crate::state::State;

/// The work of one small task, such as a request or an action, apart from the lists that it reads.
const TASK: usize = 64;
/// The state is measured again after each 2ⁿ units of work.
const MEASURE_SHIFT: u32 = 12;

/// The fields are atomic only so that a read-only context can count.
pub(crate) struct Meter {
    pub most_work: u64,
    pub most_bytes: u64,
    work: AtomicU64,
    /// What the lengths of the shared tables add to each task.
    crowding: AtomicU64,
    is_out_of_memory: AtomicBool,
}

impl Meter {
    pub fn new(most_work: u64, most_bytes: u64) -> Self {
        let (work, crowding, is_out_of_memory) = Default::default();
        Self { most_work, most_bytes, work, crowding, is_out_of_memory }
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.is_out_of_memory.load(Relaxed)
    }

    pub fn is_spent(&self) -> bool {
        self.is_out_of_memory() || self.work.load(Relaxed) > self.most_work
    }

    /// Counts work. Returns false once the budget has been passed.
    #[cold]
    pub fn spend(&self, work: usize) -> bool {
        self.work.store(self.work.load(Relaxed).saturating_add(work as u64), Relaxed);
        !self.is_spent()
    }

    /// Notes the bytes that the match now holds.
    #[cold]
    pub fn hold(&self, bytes: u64) {
        self.is_out_of_memory.fetch_or(bytes > self.most_bytes, Relaxed);
    }

    /// Counts one task on an actor, which may read any of that actor's lists or a shared table.
    #[cold]
    pub(super) fn task(
        &self,
        catalog: &Tables,
        state: &State,
        slot: Slot,
        other_bytes: usize,
    ) -> bool {
        let (before, crowding) = (self.work.load(Relaxed), self.crowding.load(Relaxed) as usize);
        self.spend(TASK + catalog.longest_scan + state.words_on(slot) / 2 + crowding);
        if self.work.load(Relaxed) >> MEASURE_SHIFT != before >> MEASURE_SHIFT {
            self.crowding
                .store((state.shared_words() / 128 + state.actors.len() / 16) as u64, Relaxed);
            self.hold(state.bytes() + other_bytes as u64);
        }
        !self.is_spent()
    }
}
