//! Rosters: bit sets of the actors that have each kind of work to do.
//!
//! A phase walks its roster instead of the actor table, so an actor costs nothing in a phase that
//! has no work for it. Writes to the state keep the rosters up to date, and no other code needs to.

use bytemuck::must_cast;

use super::{Actor, LIST_COUNT, NEVER, Row, State, Word};
use crate::base::ids::{Index, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Roster {
    /// Actors that have at least one row in this list.
    Of(usize),
    /// Actors with an effect that is due to run or end, or whose effects' requirements must be
    /// checked.
    EffectDue,
    /// Actors with an ability that is due to end or to pay for its channel.
    AbilityDue,
    /// Actors whose pad has changed, or could start an ability as it is.
    Input,
    /// Actors that are despawned when an execution ends.
    Tied,
    /// Actors for whom something has been put off.
    Deferred,
}

impl Roster {
    pub const fn of<T: Row>() -> Self {
        Self::Of(T::LIST)
    }

    /// Whether an actor's record puts it on the roster.
    #[inline(always)]
    fn is_for(self, actor: &Actor, now: u32) -> bool {
        match self {
            Self::Of(_) => false,
            Self::EffectDue => actor.effects_due <= now && !actor.is_free(),
            Self::AbilityDue => actor.has_ability_due(now) && !actor.is_free(),
            Self::Input => {
                (actor.pad.buttons != actor.held)
                    | !actor.pressed.is_empty()
                    | actor.flags.has(Actor::READS_STICK)
                    | (actor.flags.has(Actor::READS_HOLDS) & !actor.held.is_empty())
            }
            Self::Tied => must_cast::<_, u64>(actor.tie) != 0,
            Self::Deferred => actor.flags.has(Actor::DEFERRED),
        }
    }
}

/// Whom a walk over a roster visits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Among {
    All,
    Awake,
}

/// The roster bits of 64 slots. `lists` and `asleep` are exact. The other sets may hold extra
/// actors, so a walk checks each one's record.
#[derive(Clone)]
struct Page {
    lists: [Word; LIST_COUNT],
    /// The actors that had anything due as the frame began.
    due: u64,
    input: u64,
    tied_or_deferred: u64,
    /// The actors whose record has been written since the last commit, and may be on any roster.
    edited: u64,
    /// The actors that are asleep. Any write to one wakes it. See `sim/flow/sleep.rs`.
    asleep: u64,
    /// `next_due` has each actor's next deadline, stored together for a fast scan. None of them is
    /// before `earliest`.
    next_due: [u32; 64],
    earliest: u32,
}

impl Page {
    const EMPTY: Self = Self {
        lists: [Word(0); _],
        due: 0,
        input: 0,
        tied_or_deferred: 0,
        edited: 0,
        asleep: 0,
        next_due: [NEVER; _],
        earliest: NEVER,
    };

    /// The actors that are on a roster for certain, and those that may be.
    #[inline(always)]
    fn bits(&self, roster: Roster) -> (u64, u64) {
        match roster {
            Roster::Of(list) => (self.lists[list].0, 0),
            Roster::EffectDue | Roster::AbilityDue => (0, self.due | self.edited),
            Roster::Input => (0, self.input | self.edited),
            Roster::Tied | Roster::Deferred => (0, self.tied_or_deferred | self.edited),
        }
    }
}

#[inline(always)]
fn bit(slot: Slot) -> u64 {
    1 << (slot.index() % 64)
}

#[inline(always)]
fn set(bits: &mut u64, slot: Slot, is_on: bool) {
    *bits = *bits & !bit(slot) | u64::from(is_on) << (slot.index() % 64);
}

pub(super) struct Rosters(Vec<Page>);

impl Rosters {
    pub fn with_capacity(slots: usize) -> Self {
        Self(Vec::with_capacity(slots.div_ceil(64)))
    }

    pub fn grow(&mut self, slots: usize) {
        self.0.resize(slots.div_ceil(64), Page::EMPTY);
    }

    /// How many words the lists' rosters of this many slots take.
    pub fn words_for(slots: usize) -> usize {
        slots.div_ceil(64) * LIST_COUNT
    }

    /// The lists' rosters, which are quicker to copy than to work out again.
    pub fn words(&self, slots: usize) -> impl Iterator<Item = &[Word]> {
        self.0[..slots.div_ceil(64)].iter().map(|it| &it.lists[..])
    }

    /// Takes the lists' rosters from what [`words`](Self::words) gave, and the rest from the
    /// records.
    pub fn restore(&mut self, words: &[Word], actors: &[Actor]) {
        self.0.fill(Page::EMPTY);
        for (page, words) in self.0.iter_mut().zip(words.chunks_exact(LIST_COUNT)) {
            page.lists.copy_from_slice(words);
        }
        (0..).map(Slot).zip(actors).for_each(|(slot, it)| self.follow_record(slot, Some(it)));
    }

    #[inline(always)]
    fn page(&mut self, slot: Slot) -> &mut Page {
        &mut self.0[slot.index() / 64]
    }

    #[inline(always)]
    pub fn follow_list(&mut self, slot: Slot, list: usize, is_filled: bool) {
        set(&mut self.page(slot).lists[list].0, slot, is_filled);
    }

    #[inline(always)]
    pub fn note_edit(&mut self, slot: Slot) {
        self.page(slot).edited |= bit(slot);
    }

    #[inline(always)]
    pub fn follow_record(&mut self, slot: Slot, actor: Option<&Actor>) {
        let page = self.page(slot);
        let is_on = |roster: Roster| actor.is_some_and(|it| roster.is_for(it, 0));
        set(&mut page.input, slot, is_on(Roster::Input));
        set(&mut page.tied_or_deferred, slot, is_on(Roster::Tied) | is_on(Roster::Deferred));
        set(&mut page.edited, slot, false);
        let due = actor.map_or(NEVER, Actor::next_due);
        (page.next_due[slot.index() % 64], page.earliest) = (due, page.earliest.min(due));
    }

    #[inline(always)]
    pub fn set_asleep(&mut self, slot: Slot, is_asleep: bool) {
        set(&mut self.page(slot).asleep, slot, is_asleep);
    }

    pub fn wake_all(&mut self) {
        self.0.iter_mut().for_each(|page| page.asleep = 0);
    }
}

impl State {
    /// Finds the actors that have anything due. Call it as a frame begins.
    #[inline]
    pub fn find_due(&mut self) {
        let (now, mut slots) = (self.now(), self.actors.len());
        for page in &mut self.rosters.0 {
            let mut bits = 0;
            if page.earliest <= now {
                // In runs of 16, the compiler compares several at once.
                let runs = page.next_due.as_chunks::<16>().0.iter().take(slots.div_ceil(16));
                for (index, run) in runs.enumerate() {
                    let is_due =
                        |bits, (at, &due): (usize, &u32)| bits | u16::from(due <= now) << at;
                    bits |= u64::from(run.iter().enumerate().fold(0, is_due)) << (16 * index);
                }
                if bits == 0 && slots > 16 {
                    page.earliest = page.next_due.into_iter().fold(NEVER, u32::min);
                }
            }
            page.due = bits;
            slots = slots.saturating_sub(64);
        }
    }

    /// The first slot from `from` on that is on any of the rosters.
    #[inline(always)]
    pub fn next_on<const N: usize>(
        &self,
        rosters: [Roster; N],
        among: Among,
        mut from: usize,
    ) -> Option<Slot> {
        loop {
            let (page, mut certain, mut possible) = (self.rosters.0.get(from / 64)?, 0, 0);
            for roster in rosters {
                let bits = page.bits(roster);
                (certain, possible) = (certain | bits.0, possible | bits.1);
            }
            let left_out = if among == Among::Awake { page.asleep } else { 0 };
            let mut bits = (certain | possible) & !left_out & u64::MAX << (from % 64);
            while bits != 0 {
                let index = from & !63 | bits.trailing_zeros() as usize;
                let is_for = |actor| rosters.iter().any(|it| it.is_for(actor, self.now()));
                if certain >> (index % 64) & 1 == 1 || is_for(self.actors.get(index)?) {
                    return Some(Slot::at(index));
                }
                bits &= bits - 1;
            }
            from = (from | 63) + 1;
        }
    }

    /// Whether any actor has a row of `T`.
    #[inline(always)]
    pub fn any_with<T: Row>(&self) -> bool {
        self.rosters.0.iter().any(|page| page.lists[T::LIST].0 != 0)
    }

    /// The slots of the actors that have a row of `T`, in order.
    #[inline]
    pub fn with<T: Row>(&self) -> impl Iterator<Item = Slot> {
        self.slots_of(|page| page.lists[T::LIST].0)
    }

    /// As [`with`](Self::with), less those that are asleep.
    #[inline]
    pub fn awake_with<T: Row>(&self) -> impl Iterator<Item = Slot> {
        self.slots_of(|page| page.lists[T::LIST].0 & !page.asleep)
    }

    #[inline(always)]
    fn slots_of(&self, of: impl Fn(&Page) -> u64) -> impl Iterator<Item = Slot> {
        let (mut pages, mut first, mut bits) = (self.rosters.0.iter().enumerate(), 0, 0);
        std::iter::from_fn(move || {
            while bits == 0 {
                (first, bits) = pages.next().map(|(index, page)| (64 * index, of(page)))?;
            }
            let slot = Slot::at(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
            Some(slot)
        })
    }

    /// The first slot from `from` on that is not asleep. It may be free.
    #[inline]
    pub fn next_awake(&self, from: usize) -> Option<Slot> {
        let mut pages = self.rosters.0.iter().enumerate().skip(from / 64);
        let index = pages.find_map(|(index, page)| {
            let bits = !page.asleep & u64::MAX << from.saturating_sub(64 * index);
            (bits != 0).then(|| 64 * index + bits.trailing_zeros() as usize)
        })?;
        (index < self.actors.len()).then(|| Slot::at(index))
    }

    #[inline(always)]
    pub fn is_asleep(&self, slot: Slot) -> bool {
        self.rosters.0.get(slot.index() / 64).is_some_and(|page| page.asleep & bit(slot) != 0)
    }

    pub fn sleeper_count(&self) -> usize {
        self.rosters.0.iter().map(|page| page.asleep.count_ones() as usize).sum()
    }
}
