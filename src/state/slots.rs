//! The actor table: finding an actor by its id, and taking and freeing slots.

use bytemuck::Zeroable;

use super::changes::RECORD;
use super::{Actor, LIST_COUNT, LateActor, State, UserWord, owner};
use crate::base::ids::{ActorId, Index, Slot};

impl State {
    /// The slot of an actor, or `None` if it has left the match.
    #[inline]
    pub fn slot(&self, id: ActorId) -> Option<Slot> {
        let bits = bytemuck::must_cast::<ActorId, u32>;
        match self.actors.get(usize::from(id.slot)) {
            Some(actor) if bits(actor.id) == bits(id) && id.generation != 0 => Some(Slot(id.slot)),
            _ if self.late_actors.is_empty() => None,
            _ => self.late_slot(id),
        }
    }

    #[inline(never)]
    fn late_slot(&self, id: ActorId) -> Option<Slot> {
        let place = self.late_actors.binary_search_by_key(&id.to_bits(), |it| it.id.to_bits());
        place.ok().map(|place| Slot(self.late_actors[place].slot))
    }

    /// Every slot in the actor table. A free slot has empty lists, so most loops need not skip it.
    #[inline]
    pub fn slots(&self) -> impl Iterator<Item = Slot> + Clone + use<> {
        (0..self.actors.len() as u16).map(Slot)
    }

    /// The slots that hold an actor.
    pub fn taken_slots(&self) -> impl Iterator<Item = Slot> {
        self.slots().filter(|&slot| !self.actor(slot).is_free())
    }

    #[inline]
    pub fn actor(&self, slot: Slot) -> &Actor {
        &self.actors[slot.index()]
    }

    #[inline]
    pub fn actor_mut(&mut self, slot: Slot) -> &mut Actor {
        self.mark(slot, RECORD);
        &mut self.read.actors[slot.index()]
    }

    #[inline]
    pub fn id(&self, slot: Slot) -> ActorId {
        self.actor(slot).id
    }

    /// Takes the lowest free slot for a new actor, with a new id and zeroed game state. Returns
    /// `None` if every slot up to `last_slot` is taken, or the ids have run out.
    pub fn allocate(&mut self, last_slot: u16) -> Option<Slot> {
        let free = self.actors.iter().skip(self.first_free).position(Actor::is_free);
        let index = free.map_or(self.actors.len(), |offset| self.first_free + offset);
        let slot = (index <= usize::from(last_slot)).then(|| Slot::at(index))?;
        let id = ActorId::of_spawn(self.header.spawns + 1, slot)?;
        self.write::<owner::Gas>().header().spawns += 1;
        self.make_slots(index + 1);
        self.mark(slot, RECORD);
        self.put_record(slot, Some(&Actor { id, ..Actor::zeroed() }));
        self.first_free = index + 1;
        self.list_if_late(slot);
        (0..self.user.per_actor).for_each(|_| self.push(slot, UserWord::zeroed()));
        Some(slot)
    }

    /// Adds an actor to `late_actors` if its id does not contain its slot.
    pub fn list_if_late(&mut self, slot: Slot) {
        let id = self.id(slot);
        if id.is_late() {
            let late = self.write::<owner::Gas>().late_actors();
            let place = late.partition_point(|it| it.id.to_bits() < id.to_bits());
            late.insert(place, LateActor { id, slot: slot.0, spare: 0 });
        }
    }

    /// Frees an actor's slot, with all of its lists.
    pub fn free(&mut self, slot: Slot) {
        if self.id(slot).is_late() {
            self.write::<owner::Gas>().late_actors().retain(|it| it.slot != slot.0);
        }
        (0..LIST_COUNT).rev().for_each(|list| self.clear_list(slot, list));
        self.mark(slot, RECORD);
        self.put_record(slot, None);
    }

    /// Fills or frees a slot, without marking it. The table never ends with a free slot.
    #[inline]
    pub(super) fn put_record(&mut self, slot: Slot, record: Option<&Actor>) {
        match self.read.actors.get_mut(slot.index()).zip(record) {
            Some((held, record)) => *held = *record,
            None => self.add_or_free_record(slot, record),
        }
    }

    fn add_or_free_record(&mut self, slot: Slot, record: Option<&Actor>) {
        let actors = &mut self.read.actors;
        if actors.len() <= slot.index() {
            actors.resize(slot.index() + 1, Actor::zeroed());
        }
        actors[slot.index()] = record.copied().unwrap_or(Actor::zeroed());
        if record.is_none() {
            self.first_free = self.first_free.min(slot.index());
            while actors.pop_if(|it| it.is_free()).is_some() {}
        }
    }

    /// Grows every per-slot array to at least this many slots. They never shrink.
    #[inline]
    pub(super) fn make_slots(&mut self, slots: usize) {
        if slots > self.heap.slots() {
            self.grow_slots(slots);
        }
    }

    #[cold]
    fn grow_slots(&mut self, slots: usize) {
        self.read.actors.reserve(slots - self.actors.len());
        self.heap.grow_slots(slots);
        self.rosters.grow(slots);
        self.written.grow(slots);
        self.digest.get_mut().grow(slots);
    }
}
