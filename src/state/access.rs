//! Who may write which table.
//!
//! Inside a step the state is [`Locked`]: anyone can read all of it, and writing a table takes
//! its owner's [`Key`]. Making the keys takes a `&mut State`, which the simulation's layers never
//! see, so a write to another layer's table does not compile.

use std::marker::PhantomData;
use std::ops::Deref;

use super::*;

/// The layers of the simulation that own tables.
pub(crate) mod owner {
    /// The ability system.
    pub enum Gas {}
    pub enum Combat {}
    pub enum Flow {}
    /// The game's own code, which writes through `World`.
    pub enum Game {}
}

/// The right to write the tables that `Owner` owns.
pub(crate) struct Key<Owner>(PhantomData<Owner>);

impl<Owner> Clone for Key<Owner> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Owner> Copy for Key<Owner> {}

/// Every owner's key, and with them the right to write anything.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub(crate) struct Keys {
    pub gas: Key<owner::Gas>,
    pub combat: Key<owner::Combat>,
    pub flow: Key<owner::Flow>,
}

impl State {
    pub fn keys(&mut self) -> Keys {
        Keys { gas: Key(PhantomData), combat: Key(PhantomData), flow: Key(PhantomData) }
    }

    #[inline(always)]
    pub fn lock(&mut self) -> Locked<'_> {
        Locked(self)
    }
}

/// The state, open to read and locked to write.
pub(crate) struct Locked<'a>(&'a mut State);

impl Deref for Locked<'_> {
    type Target = State;

    #[inline(always)]
    fn deref(&self) -> &State {
        self.0
    }
}

impl Locked<'_> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> Locked<'_> {
        Locked(self.0)
    }

    #[inline(always)]
    pub fn write<Owner>(&mut self, _: Key<Owner>) -> Writer<'_, Owner> {
        Writer(self.0, PhantomData)
    }

    #[inline(always)]
    pub fn unlock(&mut self, _: Keys) -> &mut State {
        self.0
    }
}

/// One write to a table of `Owner`'s. Each method is the [`State`] method of the same name.
pub(crate) struct Writer<'a, Owner>(&'a mut State, PhantomData<Owner>);

impl<'a, O> Writer<'a, O> {
    #[inline(always)]
    pub fn rows_mut<T: Row<Owner = O>>(self, slot: Slot) -> &'a mut [T] {
        self.0.rows_mut(slot)
    }

    #[inline(always)]
    pub fn find_mut<T: Row<Owner = O>>(
        self,
        slot: Slot,
        wanted: impl Fn(&T) -> bool,
    ) -> Option<&'a mut T> {
        self.0.find_mut(slot, wanted)
    }

    #[inline(always)]
    pub fn push<T: Row<Owner = O>>(self, slot: Slot, row: T) {
        self.0.push(slot, row);
    }

    #[inline(always)]
    pub fn insert<T: Row<Owner = O>>(self, slot: Slot, index: usize, row: T) {
        self.0.insert(slot, index, row);
    }

    #[inline(always)]
    pub fn remove<T: Row<Owner = O>>(self, slot: Slot, unwanted: impl Fn(&T) -> bool) {
        self.0.remove(slot, unwanted);
    }

    #[inline(always)]
    pub fn clear<T: Row<Owner = O>>(self, slot: Slot) {
        self.0.clear::<T>(slot);
    }
}

/// Gives an owner the tables that belong to no actor.
macro_rules! owns {
    ($owner:ident: $($table:ident: $kind:ty),* $(,)?) => {
        impl<'a> Writer<'a, owner::$owner> {$(
            #[inline(always)]
            pub fn $table(self) -> &'a mut $kind {
                &mut self.0.$table
            }
        )*}
    };
}

owns! {
    Gas:
    changes: Queue<ChangeRequest>,
    ends: Queue<EndRequest>,
    triggers: Queue<ActivationRequest>,
    activations: Queue<ActivationRequest>,
    signals: Queue<SignalRequest>,
    commits: Queue<CommitRequest>,
    effects: Queue<EffectRequest>,
    events: Queue<EventRequest>,
}
owns! { Combat: hits: Queue<HitRequest>, projectiles: Vec<Projectile> }
owns! { Flow: matches: Vec<Match>, scores: Vec<Score>, kills: Vec<Kill> }

/// The ability system also owns the actor table, and the lists that have methods of their own.
impl<'a> Writer<'a, owner::Gas> {
    #[inline(always)]
    pub fn actor_mut(self, slot: Slot) -> &'a mut Actor {
        self.0.actor_mut(slot)
    }

    #[inline(always)]
    pub fn update_roster(self, slot: Slot, roster: Roster) {
        self.0.update_roster(slot, roster);
    }

    pub fn allocate(self, last_slot: u16, user_words: usize) -> Option<Slot> {
        self.0.allocate(last_slot, user_words)
    }

    pub fn free(self, slot: Slot) {
        self.0.free(slot);
    }

    #[inline(always)]
    pub fn add_grant(self, slot: Slot, grant: Grant) {
        self.0.add_grant(slot, grant);
    }

    #[inline(always)]
    pub fn store_grant(self, slot: Slot, grant: Grant) {
        self.0.store_grant(slot, grant);
    }

    #[inline(always)]
    pub fn remove_grant(self, slot: Slot, serial: Serial) {
        self.0.remove_grant(slot, serial);
    }

    #[inline(always)]
    pub fn keep_values(
        self,
        slot: Slot,
        keeper: Serial,
        values: impl Iterator<Item = (ValueKey, Num)>,
    ) {
        self.0.keep_values(slot, keeper, values);
    }

    #[inline(always)]
    pub fn drop_values(self, slot: Slot, keeper: Serial) {
        self.0.drop_values(slot, keeper);
    }
}
