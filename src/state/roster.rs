//! Rosters: for each kind of work, one bit for every actor that has any.
//!
//! A phase walks its roster and not the actor table, so an actor costs nothing in the phases that
//! it has no part in. Rosters follow from the state's writes, and no other code keeps them.

use bytemuck::{cast_slice, must_cast_slice};

use super::{Actor, LIST_COUNT, NEVER, Row, State, Word};
use crate::base::ids::{ExecutionHandle, Index, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Roster(usize);

impl Roster {
    /// Actors with an effect that will tick or expire, or whose effects' requirements must be
    /// checked.
    pub const SCHEDULED: Self = Self(LIST_COUNT);
    /// Actors whose pad could start an ability or wake a wait.
    pub const INPUT: Self = Self(LIST_COUNT + 1);
    /// Actors that are despawned when an execution ends.
    pub const TIED: Self = Self(LIST_COUNT + 2);
    /// Actors for whom something has been put off.
    pub const DEFERRED: Self = Self(LIST_COUNT + 3);
    /// Actors whose record has been written since the last commit. Their bits on the four rosters
    /// above may be out of date, so a search asks the record itself.
    const EDITED: Self = Self(LIST_COUNT + 4);

    /// Actors that have at least one row of `T`.
    pub const fn of<T: Row>() -> Self {
        Self(T::LIST)
    }

    #[inline(always)]
    fn follows_record(self) -> bool {
        self.0 >= LIST_COUNT
    }

    #[inline(always)]
    fn is_for(self, actor: &Actor) -> bool {
        match self {
            Self::SCHEDULED => actor.effects_due != NEVER && !actor.is_free(),
            Self::INPUT => {
                !actor.pad.buttons.union(actor.held).is_empty()
                    || actor.flags.has(Actor::READS_STICK)
            }
            Self::TIED => actor.tie != ExecutionHandle::default(),
            Self::DEFERRED => actor.flags.has(Actor::DEFERRED),
            _ => false,
        }
    }
}

/// Every roster's bits for 64 slots.
type Page = [Word; Roster::EDITED.0 + 1];

pub(super) struct Rosters(Vec<Page>);

impl Rosters {
    pub fn with_capacity(slots: usize) -> Self {
        Self(Vec::with_capacity(slots.div_ceil(64)))
    }

    pub fn grow(&mut self, slots: usize) {
        self.0.resize(slots.div_ceil(64), [Word(0); _]);
    }

    /// How many words the rosters of this many slots take.
    pub fn words_for(slots: usize) -> usize {
        slots.div_ceil(64) * size_of::<Page>() / 8
    }

    pub fn words(&self, slots: usize) -> &[Word] {
        must_cast_slice(&self.0[..slots.div_ceil(64)])
    }

    pub fn restore(&mut self, words: &[Word]) {
        let pages = cast_slice(words);
        let (used, unused) = self.0.split_at_mut(pages.len());
        used.copy_from_slice(pages);
        unused.fill([Word(0); _]);
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, roster: Roster, belongs: bool) {
        let (word, bit) = (&mut self.0[slot.index() / 64][roster.0].0, slot.index() % 64);
        *word = (*word & !(1 << bit)) | (u64::from(belongs) << bit);
    }

    #[inline(always)]
    pub fn follow_list(&mut self, slot: Slot, list: usize, is_filled: bool) {
        self.set(slot, Roster(list), is_filled);
    }

    #[inline(always)]
    pub fn note_edit(&mut self, slot: Slot) {
        self.set(slot, Roster::EDITED, true);
    }

    #[inline(always)]
    pub fn follow_record(&mut self, slot: Slot, actor: Option<&Actor>) {
        for roster in
            [Roster::SCHEDULED, Roster::INPUT, Roster::TIED, Roster::DEFERRED, Roster::EDITED]
        {
            self.set(slot, roster, actor.is_some_and(|it| roster.is_for(it)));
        }
    }
}

impl State {
    /// The first slot from `from` on that is on any of the rosters, and is `wanted`.
    #[inline(always)]
    pub fn next_on<const N: usize>(
        &self,
        rosters: [Roster; N],
        from: usize,
        wanted: impl Fn(&Self, Slot, &Actor) -> bool,
    ) -> Option<Slot> {
        let (mut first, asks_record) = (from, rosters.iter().any(|it| it.follows_record()));
        loop {
            let page = self.rosters.0.get(first / 64)?;
            let bits_of = |by_record: bool| {
                let chosen = rosters.iter().filter(|it| it.follows_record() == by_record);
                chosen.fold(0, |bits, it| bits | page[it.0].0)
            };
            let edited = if asks_record { page[Roster::EDITED.0].0 } else { 0 };
            let mut bits = (bits_of(false) | bits_of(true) | edited) >> (first % 64);
            while bits != 0 {
                let index = first + bits.trailing_zeros() as usize;
                let actor = self.actors.get(index)?;
                let belongs = !asks_record
                    || bits_of(false) >> (index % 64) & 1 == 1
                    || rosters.iter().any(|it| it.is_for(actor));
                if belongs && wanted(self, Slot::at(index), actor) {
                    return Some(Slot::at(index));
                }
                bits &= bits - 1;
            }
            first = (first | 63) + 1;
        }
    }

    /// Whether any actor has a row of `T`.
    #[inline(always)]
    pub fn any_with<T: Row>(&self) -> bool {
        self.rosters.0.iter().any(|page| page[T::LIST].0 != 0)
    }

    /// The slots of the actors that have a row of `T`, in order.
    #[inline]
    pub fn with<T: Row>(&self) -> impl Iterator<Item = Slot> {
        let (mut pages, mut first, mut bits) = (self.rosters.0.iter().enumerate(), 0, 0);
        std::iter::from_fn(move || {
            while bits == 0 {
                (first, bits) = pages.next().map(|(index, page)| (64 * index, page[T::LIST].0))?;
            }
            let slot = Slot::at(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
            Some(slot)
        })
    }
}
