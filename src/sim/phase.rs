//! The two loops that the phases of a frame are made of: over a roster, and over a queue.

use crate::base::ids::{Index, Slot};
use crate::state::{Among, Queue, Roster, State};

/// A context that runs phases. The visitor gets the whole context back, so it may change anything
/// that the context may.
pub(crate) trait Phase: Sized {
    fn state(&self) -> &State;

    /// Whether the budget, if there is one, allows another task on an actor.
    fn may_work_on(&self, slot: Slot) -> bool;

    /// Visits each actor that is on any of the rosters when its turn comes, in order of slot.
    /// Slots that are added meanwhile wait for the next pass.
    #[inline(always)]
    fn for_each_on<const N: usize>(
        &mut self,
        rosters: [Roster; N],
        visit: impl FnMut(&mut Self, Slot),
    ) {
        self.for_each_among(rosters, Among::All, visit);
    }

    /// As [`for_each_on`](Self::for_each_on), for work that does nothing to an actor which is
    /// asleep. `flow/sleep.rs` must keep awake every actor that it could change.
    #[inline(always)]
    fn for_each_awake<const N: usize>(
        &mut self,
        rosters: [Roster; N],
        visit: impl FnMut(&mut Self, Slot),
    ) {
        self.for_each_among(rosters, Among::Awake, visit);
    }

    #[inline(always)]
    fn for_each_among<const N: usize>(
        &mut self,
        rosters: [Roster; N],
        among: Among,
        mut visit: impl FnMut(&mut Self, Slot),
    ) {
        let (mut from, end) = (0, self.state().actors.len());
        while let Some(slot) = self.state().next_on(rosters, among, from)
            && slot.index() < end
            && self.may_work_on(slot)
        {
            visit(self, slot);
            from = slot.index() + 1;
        }
    }

    /// Serves every request that is waiting in a queue. Returns false if none was.
    #[inline]
    fn serve<T: Copy>(
        &mut self,
        queue: impl Fn(&mut Self) -> &mut Queue<T>,
        mut serve: impl FnMut(&mut Self, &T),
    ) -> bool {
        let any = queue(self).claim();
        if any {
            self.serve_claimed(queue, |context, request| serve(context, request));
        }
        any
    }

    /// Serves the requests that [`Queue::claim`] set aside. This is kept out of line, so that a
    /// phase with an empty queue costs one comparison.
    #[inline(never)]
    fn serve_claimed<T: Copy>(
        &mut self,
        queue: impl Fn(&mut Self) -> &mut Queue<T>,
        mut serve: impl FnMut(&mut Self, &mut T),
    ) {
        let mut index = 0;
        while let Some(&(mut request)) = queue(self).claimed(index)
            && self.may_work_on(Slot::GAME)
        {
            serve(self, &mut request);
            index += 1;
        }
        queue(self).release();
    }
}
