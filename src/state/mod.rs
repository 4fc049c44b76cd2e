//! Everything that affects a later frame, as plain bytes.
//!
//! The state is a header and a few packed sections. Each actor's tables are short lists in one
//! shared heap, so an actor costs what it holds, whatever the catalog and the limits allow.

mod access;
mod actor;
mod combat;
mod context;
mod fields;
mod flow;
mod grants;
mod heap;
mod queue;
mod records;
mod requests;
mod roster;
mod rows;
mod snapshot;
#[cfg(test)]
mod tests;
mod validate;

use bytemuck::{Pod, Zeroable};

pub(crate) use self::{
    access::{Key, Keys, Locked, Writer, owner},
    actor::*,
    combat::*,
    context::*,
    flow::*,
    grants::{Binding, Grant},
    heap::{MAX_BLOCK_WORDS, Row},
    queue::Queue,
    requests::*,
    rows::*,
};
pub(crate) use fields::{Field, NONE, Naming};
pub(crate) use records::{Record, Visitor};
pub(crate) use roster::Roster;
pub(crate) use snapshot::Layout;
pub use snapshot::{Checksum, Snapshot};

use crate::base::ids::*;
use crate::base::math::Num;
use crate::data::catalog::{HoldsTags, Tables, TagRange};

/// The clock stops here, after a year at 60 Hz, so that no deadline can overflow.
pub(crate) const LAST_FRAME: u32 = 2_000_000_000;

/// A deadline that does not come.
pub(crate) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Header {
    pub seed: u64,
    /// The frame being stepped, or between steps the next one.
    pub frame: u32,
    /// The number of heap words that no actor's block owns.
    pub holes: u32,
    /// The generation of the newest actor.
    pub generation: u16,
    /// Where the search for a free slot starts: no slot below this one is free.
    pub first_free: u16,
    pub players: u16,
    pub spare: u16,
}

pub(crate) struct State {
    pub header: Header,
    pub actors: Vec<Actor>,
    rosters: Vec<roster::Page>,
    heap: Vec<u64>,
    /// The game's own global state, then each player's set-up and input.
    pub user: Vec<u64>,
    pub projectiles: Vec<Projectile>,
    /// The match's record. The table is empty until a mode is first requested.
    pub matches: Vec<Match>,
    pub scores: Vec<Score>,
    pub kills: Vec<Kill>,
    pub changes: Queue<ChangeRequest>,
    pub ends: Queue<EndRequest>,
    pub triggers: Queue<ActivationRequest>,
    pub activations: Queue<ActivationRequest>,
    pub signals: Queue<SignalRequest>,
    pub commits: Queue<CommitRequest>,
    pub hits: Queue<HitRequest>,
    pub effects: Queue<EffectRequest>,
    pub events: Queue<EventRequest>,
    /// The buffer that the heap is packed into. It is empty between uses, and is not saved.
    spare_heap: Vec<u64>,
    heap_room: usize,
}

/// The size, in words, of the state that the game's own code adds.
#[derive(Clone, Copy)]
pub(crate) struct UserWords {
    pub global: usize,
    pub per_actor: usize,
}

impl State {
    /// The most words that the heap can need under these rules.
    pub fn heap_room(catalog: &Tables, user: UserWords) -> u64 {
        let actors = u64::from(catalog.limits.actors) + 1;
        // A block that grows is copied while the old one still stands.
        actors * most_words_per_actor(catalog, user.per_actor) as u64
            + Self::block_room(catalog, user) as u64
    }

    /// The most words that one actor's lists can need under these rules.
    pub fn block_room(catalog: &Tables, user: UserWords) -> usize {
        let mut modifiers = catalog.effects.values().flat_map(|effect| &effect.modifiers);
        let followers = match modifiers.any(|modifier| modifier.follows_source) {
            true => usize::from(catalog.limits.actors) + 1,
            false => 0,
        };
        most_words_per_actor(catalog, user.per_actor) + followers * Follower::WORDS
    }

    pub fn new(catalog: &Tables, user: UserWords) -> Self {
        let heap_room = Self::heap_room(catalog, user) as usize;
        let requests = catalog.limits.request_capacity();
        Self {
            header: Header::zeroed(),
            actors: Vec::with_capacity(usize::from(catalog.limits.actors) + 1),
            rosters: Vec::with_capacity(usize::from(catalog.limits.actors) / 64 + 1),
            heap: Vec::with_capacity(heap_room),
            user: vec![0; user.global],
            projectiles: Vec::with_capacity(catalog.limits.projectiles.into()),
            matches: Vec::with_capacity(1),
            scores: Vec::with_capacity(TEAMS),
            kills: Vec::with_capacity(FEED_LENGTH),
            changes: Queue::new(requests),
            ends: Queue::new(requests),
            triggers: Queue::new(requests),
            activations: Queue::new(requests),
            signals: Queue::new(requests),
            commits: Queue::new(requests),
            hits: Queue::new(requests),
            effects: Queue::new(requests),
            events: Queue::new(requests),
            spare_heap: Vec::with_capacity(heap_room),
            heap_room,
        }
    }

    #[inline]
    pub fn now(&self) -> u32 {
        self.header.frame
    }

    /// The slot of an actor, or `None` if it has left the match.
    #[inline]
    pub fn slot(&self, id: ActorId) -> Option<Slot> {
        let found = self.actors.get(usize::from(id.slot))?.id;
        (found == id && id.generation != 0).then_some(Slot(id.slot))
    }

    /// Every slot in the actor table. A free slot has empty lists, so most loops need not skip it.
    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = Slot> + Clone + use<> {
        (0..self.actors.len() as u16).map(Slot)
    }

    #[inline]
    pub fn actor(&self, slot: Slot) -> &Actor {
        &self.actors[slot.index()]
    }

    #[inline]
    pub fn actor_mut(&mut self, slot: Slot) -> &mut Actor {
        &mut self.actors[slot.index()]
    }

    #[inline]
    pub fn id(&self, slot: Slot) -> ActorId {
        self.actor(slot).id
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
        let rows = self.rows::<AttributeValue>(slot);
        // The default set is numbered first, so its attributes are found without a search.
        match rows.get(id.index()) {
            Some(row) if row.attribute == id => Ok(id.index()),
            _ => rows.binary_search_by_key(&id, |row| row.attribute),
        }
    }

    #[inline]
    pub fn attribute(&self, slot: Slot, id: AttributeId) -> Option<&AttributeValue> {
        self.rows(slot).get(self.attribute_place(slot, id).ok()?)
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

    #[inline]
    pub fn execution(&self, slot: Slot, serial: Serial) -> Option<Execution> {
        self.find(slot, |execution: &Execution| execution.serial == serial)
    }

    pub fn is_running(&self, handle: ExecutionHandle) -> bool {
        self.slot(handle.actor).is_some_and(|slot| self.execution(slot, handle.serial).is_some())
    }
}
