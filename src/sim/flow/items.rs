//! Carried items, and the ability sets that match flow grants and takes back.

use super::Flow;
use crate::base::ids::{AbilitySetId, ItemId, Serial, Slot};
use crate::sim::gas::Reader;
use crate::sim::outputs::{Limit, Output, Warning};
use crate::state::{DeferredSet, Flags, Holding, SetGrant};

impl Flow<'_> {
    pub fn hold_sets(&mut self, slot: Slot, sets: &[AbilitySetId], from: Flags) {
        let actor = self.state.id(slot);
        for &set in sets {
            let held = self
                .state
                .rows::<Holding>(slot)
                .iter()
                .filter(|it| it.item.get().is_none())
                .count();
            if held >= usize::from(self.catalog.limits.grants) {
                return self.warn(actor, Warning::Full(Limit::Grants));
            }
            let receipt = self.next_serial(slot);
            self.write().push(slot, Holding { receipt, item: None.into(), flags: from });
            match self.reader().room_for_grant(slot, Some(&self.catalog.ability_sets[set]), receipt)
            {
                Ok(()) => self.grant_now(slot, set, receipt),
                Err(limit) => {
                    self.write().push(slot, DeferredSet { receipt, set, spare: 0 });
                    self.warn(actor, Warning::Full(limit));
                }
            }
        }
    }

    /// Grants the sets that had no room when they were due, if they have now.
    #[inline]
    pub(super) fn grant_deferred_sets(&mut self, slot: Slot) {
        let fits = |reader: Reader<'_>, it: &DeferredSet| {
            reader
                .room_for_grant(slot, Some(&reader.catalog.ability_sets[it.set]), it.receipt)
                .is_ok()
        };
        while let Some(due) = self.state.find(slot, |it| fits(*self.reader(), it)) {
            self.write().remove(slot, |it: &DeferredSet| *it == due);
            self.grant_now(slot, due.set, due.receipt);
        }
    }

    /// Revokes the sets that came from a mode, a pawn or an item, the latest first.
    pub(super) fn release_sets(&mut self, slot: Slot, from: Flags) {
        while let Some(&holding) =
            self.state.rows::<Holding>(slot).iter().rfind(|it| it.flags.has(from))
        {
            self.write().remove(slot, |it: &Holding| *it == holding);
            self.write().remove(slot, |it: &DeferredSet| it.receipt == holding.receipt);
            if let Some(grant) = self.state.find(slot, |it: &SetGrant| it.serial == holding.receipt)
            {
                self.revoke(slot, &grant);
            }
        }
    }

    /// Gives an item, or refills one that is already carried. An actor's first item is equipped.
    pub fn give_item(&mut self, slot: Slot, item: ItemId) {
        if self.state.find(slot, |it: &Holding| it.item.get() == Some(item)).is_none() {
            let is_first = self.state.find(slot, |it: &Holding| it.item.get().is_some()).is_none();
            let flags = Flags::default().with(Holding::WANTED, is_first);
            self.write()
                .push(slot, Holding { receipt: Serial::NONE, item: Some(item).into(), flags });
        }
        for &(tag, count) in &self.catalog.flow.items[item].stats {
            let held = self.state.stat(slot, tag);
            self.set_stat(slot, tag, count.max(held));
        }
    }

    /// Takes away what an actor carries, with the stats that came with it. A character's own items
    /// stay, and are equipped afresh.
    pub(super) fn drop_items(&mut self, slot: Slot) {
        let items = &self.catalog.flow.items;
        let lost = |it: &Holding| it.item.get().filter(|_| !it.flags.has(Holding::BROUGHT));
        while let Some(item) = self.state.rows::<Holding>(slot).iter().find_map(lost) {
            self.write().remove(slot, |it: &Holding| it.item.get() == Some(item));
            for &(tag, _) in &items[item].stats {
                let shares_it = |it: &Holding| {
                    it.flags.has(Holding::BROUGHT)
                        && it
                            .item
                            .get()
                            .is_some_and(|it| items[it].stats.iter().any(|it| it.0 == tag))
                };
                if self.state.find(slot, shares_it).is_none() {
                    self.set_stat(slot, tag, 0);
                }
            }
        }
        let kept = |flag| self.state.find(slot, |it: &Holding| it.flags.has(flag));
        if let Some(chosen) =
            [Holding::WANTED, Holding::EQUIPPED, Holding::BROUGHT].into_iter().find_map(kept)
        {
            for row in self.write().rows_mut::<Holding>(slot) {
                row.flags = row
                    .flags
                    .with(Holding::EQUIPPED, false)
                    .with(Holding::WANTED, row.item == chosen.item);
            }
        }
    }

    /// Asks for a carried item to be equipped: this one, or with `None` the next in turn.
    pub fn request_equip(&mut self, slot: Slot, item: Option<ItemId>) {
        let actor = self.state.id(slot);
        let rows = self.write().rows_mut::<Holding>(slot);
        let carried =
            rows.iter().filter_map(|it| Some((it.item.get()?, it.flags.has(Holding::EQUIPPED))));
        let next = || carried.clone().skip_while(|it| !it.1).skip(1).chain(carried.clone()).next();
        let wanted = match item {
            Some(item) => carried.clone().find(|it| it.0 == item),
            None => next(),
        };
        match wanted {
            Some((item, _)) => rows
                .iter_mut()
                .for_each(|it| it.flags.set(Holding::WANTED, it.item.get() == Some(item))),
            None => self.warn(actor, Warning::InvalidRequest),
        }
    }

    pub fn change_item(&mut self, slot: Slot) {
        let Some(wanted) = self.state.find(slot, |it: &Holding| it.flags.has(Holding::WANTED))
        else {
            return;
        };
        for row in self.write().rows_mut::<Holding>(slot) {
            row.flags = row
                .flags
                .with(Holding::WANTED, false)
                .with(Holding::EQUIPPED, row.item == wanted.item);
        }
        if let Some(item) = wanted.item.get().filter(|_| !wanted.flags.has(Holding::EQUIPPED)) {
            self.release_sets(slot, Holding::FROM_ITEM);
            let actor = self.state.id(slot);
            self.emit(Output::Equipped { actor, item });
            self.hold_sets(slot, &self.catalog.flow.items[item].ability_sets, Holding::FROM_ITEM);
        }
    }
}
