//! Rosters: for each kind of work, one bit for every actor that has any.
//!
//! A phase walks its roster and not the actor table, so an actor costs nothing in the phases that
//! it has no part in. Rosters could be derived from the actors, but they are saved so that a
//! restore is only a copy.

use bytemuck::Zeroable;

use super::{Actor, LISTS, NEVER, Row, State};
use crate::base::ids::{ExecutionHandle, Index, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Roster(usize);

impl Roster {
    /// Actors with an effect that will tick or expire, or whose effects' requirements must be
    /// checked.
    pub const SCHEDULED: Self = Self(LISTS);
    /// Actors whose pad could start an ability or wake a wait.
    pub const INPUT: Self = Self(LISTS + 1);
    /// Actors that are despawned when an execution ends.
    pub const TIED: Self = Self(LISTS + 2);

    /// Actors that have at least one row of `T`.
    pub const fn of<T: Row>() -> Self {
        Self(T::LIST)
    }

    #[inline]
    fn is_for(self, actor: &Actor) -> bool {
        match self {
            Self::SCHEDULED => actor.effects_due != NEVER && !actor.is_free(),
            Self::INPUT => {
                !actor.pad.buttons.union(actor.held).is_empty()
                    || actor.flags.has(Actor::READS_STICK)
            }
            Self::TIED => actor.tie != ExecutionHandle::default(),
            Self(list) => !actor.block.list(list).is_empty(),
        }
    }
}

const ROSTERS: usize = LISTS + 3;

/// Every roster's bits for 64 slots.
pub(super) type Page = [u64; ROSTERS];

impl State {
    /// Puts an actor on a roster or takes it off. Call this after changing what decides that.
    #[inline]
    pub fn update_roster(&mut self, slot: Slot, roster: Roster) {
        let belongs = roster.is_for(self.actor(slot));
        let (word, bit) = (&mut self.rosters[slot.index() / 64][roster.0], slot.index() % 64);
        *word = (*word & !(1 << bit)) | (u64::from(belongs) << bit);
    }

    /// The first slot from `from` on that is on any of the rosters, and is `wanted`.
    #[inline(always)]
    pub fn next_on<const N: usize>(
        &self,
        rosters: [Roster; N],
        from: usize,
        wanted: impl Fn(&Actor) -> bool,
    ) -> Option<Slot> {
        let mut first = from;
        loop {
            let page = self.rosters.get(first / 64)?;
            let mut bits = rosters.iter().fold(0, |bits, it| bits | page[it.0]) >> (first % 64);
            while bits != 0 {
                let index = first + bits.trailing_zeros() as usize;
                if wanted(self.actors.get(index)?) {
                    return Some(Slot::at(index));
                }
                bits &= bits - 1;
            }
            first = (first | 63) + 1;
        }
    }

    #[inline(always)]
    pub fn any_on(&self, roster: Roster) -> bool {
        self.rosters.iter().any(|page| page[roster.0] != 0)
    }

    /// The slots on a roster, in order.
    #[inline]
    pub fn on(&self, roster: Roster) -> impl Iterator<Item = Slot> {
        let (mut pages, mut first, mut bits) = (self.rosters.iter().enumerate(), 0, 0);
        std::iter::from_fn(move || {
            while bits == 0 {
                (first, bits) = pages.next().map(|(index, page)| (64 * index, page[roster.0]))?;
            }
            let slot = Slot::at(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
            Some(slot)
        })
    }

    /// Lengthens the actor table with free slots until it includes `slot`.
    pub fn ensure_slot(&mut self, slot: Slot) {
        self.actors.resize(self.actors.len().max(slot.index() + 1), Actor::zeroed());
        self.rosters.resize(self.actors.len().div_ceil(64), Page::zeroed());
    }

    /// Replaces all of an actor's fixed part.
    pub fn put_actor(&mut self, slot: Slot, actor: Actor) {
        *self.actor_mut(slot) = actor;
        (0..ROSTERS).for_each(|roster| self.update_roster(slot, Roster(roster)));
    }

    /// Empties a slot, and drops the free slots at the end of the table.
    pub(super) fn empty_slot(&mut self, slot: Slot) {
        self.put_actor(slot, Actor::zeroed());
        while self.actors.last().is_some_and(Actor::is_free) {
            self.actors.pop();
        }
        self.rosters.truncate(self.actors.len().div_ceil(64));
    }

    /// Whether the stored rosters match those derived from the actors.
    pub(super) fn rosters_agree(&self) -> bool {
        let pages = self.actors.chunks(64).map(|actors| -> Page {
            std::array::from_fn(|roster| {
                let belongs = actors.iter().rev().map(|actor| Roster(roster).is_for(actor));
                belongs.fold(0, |bits, belongs| (bits << 1) | u64::from(belongs))
            })
        });
        pages.eq(self.rosters.iter().copied())
    }
}
