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
    pub trait Owner {
        const NAME: &str;
    }

    macro_rules! owners {
        ($($(#[$doc:meta])* $owner:ident,)*) => {$(
            $(#[$doc])*
            pub enum $owner {}

            impl Owner for $owner {
                const NAME: &str = stringify!($owner);
            }
        )*};
    }

    owners! {
        /// The ability system.
        Gas,
        Combat,
        Flow,
        /// The game's own code, which writes through `World`.
        Game,
    }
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

    /// Writes as any owner. Code that has a `&mut State` needs no key.
    #[inline(always)]
    pub fn write<Owner>(&mut self) -> Writer<'_, Owner> {
        Writer(self, PhantomData)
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

impl<'a, O: owner::Owner> Writer<'a, O> {
    /// Marks one global table as changed, and returns them all. The method that `tables!` generates
    /// for each table passes on only that one.
    #[inline(always)]
    pub(super) fn table_mut(self, table: usize) -> &'a mut Globals {
        self.0.written.tables |= 1 << table;
        &mut self.0.read.globals
    }

    /// Empties this owner's tables that are declared to be cleared by `event`.
    pub fn clear_tables(self, event: ClearedBy) {
        for (unit, _) in Unit::tables().zip(TABLE_OWNERS).filter(|it| it.1 == O::NAME) {
            if unit.schema().cleared_by == event {
                self.0.replace(unit, &[]);
            }
        }
    }

    /// Empties this owner's lists of one actor that are declared to be cleared by `event`.
    pub fn clear_lists(self, slot: Slot, event: ClearedBy) {
        for (list, schema) in LISTS.iter().enumerate() {
            if schema.cleared_by == event && LIST_OWNERS[list] == O::NAME {
                self.0.clear_list(slot, list);
            }
        }
    }
}

impl Writer<'_, owner::Combat> {
    #[inline(always)]
    pub fn edit_body<R>(self, slot: Slot, edit: impl FnOnce(&mut Body) -> R) -> Option<R> {
        self.0.edit_body(slot, edit)
    }

    #[inline(always)]
    pub fn set_asleep(self, slot: Slot, is_asleep: bool) {
        self.0.rosters.set_asleep(slot, is_asleep);
    }

    pub fn wake_all(self) {
        self.0.rosters.wake_all();
    }
}

/// The ability system also owns the actor table, and the values that effects and executions keep.
impl<'a> Writer<'a, owner::Gas> {
    #[inline(always)]
    pub fn actor_mut(self, slot: Slot) -> &'a mut Actor {
        self.0.actor_mut(slot)
    }

    pub fn allocate(self, last_slot: u16) -> Option<Slot> {
        self.0.allocate(last_slot)
    }

    pub fn free(self, slot: Slot) {
        self.0.free(slot);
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
