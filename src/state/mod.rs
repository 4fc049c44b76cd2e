//! Everything that affects a later frame, as plain bytes.
//!
//! The state is a table of actors, a few short lists for each, and some tables and queues that
//! belong to no actor. Each is declared once, in `lists.rs` or `tables.rs`. Its rows can be read
//! freely, and every way to write them marks what changed.

mod access;
mod actor;
mod changes;
mod checksum;
mod container;
mod context;
mod copying;
mod field;
mod heap;
mod journal;
mod lists;
mod queue;
mod requests;
mod room;
mod roster;
mod rows;
mod schema;
mod slots;
mod snapshot;
mod tables;
#[cfg(test)]
mod tests;
mod validate;

use std::ops::Deref;

pub(crate) use self::{
    access::{Key, Keys, Locked, Writer, owner},
    actor::*,
    changes::Unit,
    context::*,
    field::{FieldName, Flags, HitGroup, Immunities, Labels, Op, Record, Value, Visit},
    heap::Row,
    journal::Journal,
    lists::*,
    queue::Queue,
    requests::*,
    room::{Reservation, UserWords},
    roster::{Among, Roster},
    schema::{ClearedBy, Key as RowKey, Place, Schema, Sizes, Storage, Word},
    snapshot::Layout,
    tables::*,
    validate::{Fault, FaultKind},
};
pub use self::{checksum::Checksum, snapshot::Snapshot};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::space::Grid;
use crate::data::catalog::{HoldsTags, Level, Mode, Query, Tables, TagRange};

/// The clock stops here, after a year at 60 Hz, so that no deadline can overflow.
pub(crate) const LAST_FRAME: u32 = 2_000_000_000;

/// A deadline that does not come.
pub(crate) const NEVER: u32 = u32::MAX;

pub(crate) struct State {
    read: Readable,
    heap: heap::Heap,
    user: UserWords,

    // The fields below are caches, which are kept up to date as rows are written.
    rosters: roster::Rosters,
    /// No slot below this one is free.
    first_free: usize,
    /// Where each body's feet are.
    grid: Grid,
    /// The units that have been written since the last commit.
    written: changes::UnitSet,
    digest: checksum::SharedDigest,
}

/// The part of the state that is read as fields. `State` derefs to it, but never mutably.
pub(crate) struct Readable {
    pub actors: Vec<Actor>,
    globals: Globals,
}

impl Deref for State {
    type Target = Readable;

    #[inline(always)]
    fn deref(&self) -> &Readable {
        &self.read
    }
}

impl Deref for Readable {
    type Target = Globals;

    #[inline(always)]
    fn deref(&self) -> &Globals {
        &self.globals
    }
}

impl State {
    /// A state with no actors. Under `[limits]`, it has memory for all that they allow.
    pub fn new(catalog: &Tables, user: UserWords) -> Self {
        Self::with_room(&Reservation::of(catalog, user), user)
    }

    /// As [`new`](Self::new), with no memory set aside: for a copy that is never stepped.
    pub fn compact(catalog: &Tables, user: UserWords) -> Self {
        Self::with_room(&Reservation::none(catalog, user), user)
    }

    fn with_room(room: &Reservation<'_>, user: UserWords) -> Self {
        let mut state = Self {
            read: Readable { actors: Vec::with_capacity(room.slots), globals: room.tables() },
            heap: heap::Heap::new(room.slots, room.heap_words, room.block_words),
            user,
            rosters: roster::Rosters::with_capacity(room.slots),
            first_free: 0,
            grid: Grid::new(room.slots),
            written: changes::UnitSet::with_capacity(room.slots),
            digest: checksum::SharedDigest::with_capacity(room.slots),
        };
        state.write::<owner::Gas>().header().players = user.players.into();
        state.write::<owner::Game>().game_state().resize(user.global, UserWord { bits: 0 });
        state.write::<owner::Game>().seats().resize(user.seats(), UserWord { bits: 0 });
        state
    }

    pub fn user_words(&self) -> UserWords {
        self.user
    }

    /// Where each body's feet are.
    #[inline(always)]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The mode, once it has loaded. The result borrows only the catalog, so a caller can keep it
    /// while the state changes.
    #[inline]
    pub fn loaded_mode<'a>(&self, catalog: &'a Tables) -> Option<&'a Mode> {
        let game = self.matches.first().filter(|it| it.flags.has(Match::LOADED))?;
        Some(&catalog.flow.modes[game.mode.get()?])
    }

    /// The level that is played on.
    #[inline]
    pub fn level<'a>(&self, catalog: &'a Tables) -> &'a Level {
        match catalog.combat.levels.len() {
            0 => &catalog.combat.floor,
            _ => catalog.level_of(self.matches.first().and_then(|it| it.mode.get())),
        }
    }

    pub fn is_loading(&self) -> bool {
        self.matches
            .first()
            .is_some_and(|it| it.mode.get().is_some() && !it.flags.has(Match::LOADED))
    }

    #[inline]
    pub fn now(&self) -> u32 {
        self.header.frame
    }

    /// The time on an actor's own clock.
    #[inline]
    pub fn local_time(&self, slot: Slot) -> u32 {
        self.actor(slot).clock.time(self.now())
    }

    pub fn time_on(&self, slot: Slot, clock: crate::data::rules::Clock) -> u32 {
        match clock {
            crate::data::rules::Clock::World => self.now(),
            crate::data::rules::Clock::Actor => self.local_time(slot),
        }
    }

    #[inline]
    pub fn tags(&self, slot: Slot) -> &[TagCount] {
        self.rows(slot)
    }

    /// Whether an actor's tags match. A query that the rules left out does not even look them up.
    #[inline(always)]
    pub fn matches(&self, slot: Slot, query: &Query) -> bool {
        !matches!(query, Query::Never) && query.matches(self.tags(slot))
    }

    /// An actor's tags, or none if it has left the match.
    pub fn tags_of(&self, id: ActorId) -> &[TagCount] {
        self.slot(id).map_or(&[], |slot| self.tags(slot))
    }

    #[inline]
    pub fn has_tag(&self, slot: Slot, range: TagRange) -> bool {
        self.tags(slot).find_in(range).is_some()
    }

    pub fn stat(&self, slot: Slot, tag: TagId) -> u32 {
        self.find(slot, |stat: &Stat| stat.tag == tag).map_or(0, |stat| stat.count)
    }

    /// The index of an attribute in its actor's list, or as `Err` the index where it would go.
    #[inline]
    pub fn attribute_place(&self, slot: Slot, id: AttributeId) -> Result<usize, usize> {
        AttributeValue::place(self.rows(slot), id)
    }

    #[inline]
    pub fn attribute(&self, slot: Slot, id: AttributeId) -> Option<&AttributeValue> {
        Some(AttributeValue::find(self.rows(slot), id)?.1)
    }

    /// An attribute's current value; zero if the actor lacks it.
    #[inline]
    pub fn current(&self, slot: Slot, id: AttributeId) -> Num {
        self.attribute(slot, id).map_or(Num::ZERO, |row| row.current)
    }

    #[inline]
    pub fn effect(&self, slot: Slot, serial: Serial) -> Option<ActiveEffect> {
        self.find(slot, |effect: &ActiveEffect| effect.serial == serial)
    }

    /// The frames that an effect has left, on its own clock. An endless one has `NEVER`.
    pub fn time_left(&self, slot: Slot, effect: &ActiveEffect) -> u32 {
        match (effect.ends, effect.flags.has(ActiveEffect::ON_ACTOR_CLOCK)) {
            (NEVER, _) => NEVER,
            (ends, true) => ends.saturating_sub(self.local_time(slot)),
            (ends, false) => ends.saturating_sub(self.now()),
        }
    }

    /// The actor that spawned this one, or else the actor itself.
    pub fn summoner_of(&self, id: ActorId) -> ActorId {
        self.slot(id).and_then(|slot| self.actor(slot).summoner.some()).unwrap_or(id)
    }

    #[inline]
    pub fn execution(&self, slot: Slot, serial: Serial) -> Option<Execution> {
        self.find(slot, |execution: &Execution| execution.serial == serial)
    }

    pub fn is_running(&self, handle: ExecutionHandle) -> bool {
        self.slot(handle.actor).is_some_and(|slot| self.execution(slot, handle.serial).is_some())
    }
}
