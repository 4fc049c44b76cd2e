//! The items that an actor carries, and the slots that it equips them in.

use bytemuck::Zeroable;

use super::Flow;
use crate::base::ids::{ItemId, Slot};
use crate::data::catalog::{EquipmentSlot, Tables};
use crate::sim::outputs::{Output, Warning};
use crate::state::{Flags, Holding};

impl Holding {
    pub fn carrying(item: ItemId, flags: Flags) -> Self {
        Self { item: Some(item).into(), flags, ..Self::zeroed() }
    }

    /// The item, if it will be equipped once match flow has run.
    pub fn chosen(&self) -> Option<ItemId> {
        let stays = self.flags.has(Self::EQUIPPED) && !self.flags.has(Self::UNWANTED);
        self.item.get().filter(|_| stays || self.flags.has(Self::WANTED))
    }

    fn choose(&mut self, is_chosen: bool) {
        let is_on = self.flags.has(Self::EQUIPPED);
        self.flags = self
            .flags
            .with(Self::WANTED, is_chosen && !is_on)
            .with(Self::UNWANTED, is_on && !is_chosen);
    }
}

/// The first of the chosen items that leaves no room for another.
fn in_the_way(catalog: &Tables, rows: &[Holding], item: ItemId) -> Option<usize> {
    let items = &catalog.flow.items;
    items[item].slots.iter().find_map(|&EquipmentSlot { kind, takes, room }| {
        let taken = |row: &Holding| {
            let other = row.chosen().filter(|&it| it != item)?;
            items[other].slots.iter().find(|it| it.kind == kind).map(|it| it.takes)
        };
        let is_full = rows.iter().filter_map(taken).sum::<usize>() + takes > room;
        rows.iter().position(|it| is_full && taken(it).is_some())
    })
}

impl Flow<'_> {
    /// Gives an item, or refills one that is already carried. A new item is equipped if there is
    /// room.
    pub fn give_item(&mut self, slot: Slot, item: ItemId) {
        let rows = self.state.rows::<Holding>(slot);
        if rows.iter().all(|it| it.item.get() != Some(item)) {
            let flags = Flags::default()
                .with(Holding::WANTED, in_the_way(self.catalog, rows, item).is_none());
            self.write().push(slot, Holding::carrying(item, flags));
        }
        for &(tag, count) in &self.catalog.flow.items[item].stats {
            let held = self.state.stat(slot, tag);
            self.set_stat(slot, tag, count.max(held));
        }
    }

    /// Takes away what an actor carries, with the stats that came with it. If it `goes_on` as the
    /// same character, its own items and those that are `kept` stay, and are equipped afresh.
    pub(super) fn drop_items(&mut self, slot: Slot, goes_on: bool) {
        let items = &self.catalog.flow.items;
        let stays = |row: &Holding| {
            row.item
                .get()
                .filter(|&it| goes_on && (row.flags.has(Holding::BROUGHT) || items[it].kept))
        };
        let lost = |it: &Holding| it.item.get().filter(|_| stays(it).is_none());
        while let Some(item) = self.state.rows::<Holding>(slot).iter().find_map(lost) {
            self.write().remove(slot, |it: &Holding| it.item.get() == Some(item));
            for &(tag, _) in &items[item].stats {
                let shares_it = |it: &Holding| {
                    stays(it).is_some_and(|it| items[it].stats.iter().any(|it| it.0 == tag))
                };
                if self.state.find(slot, shares_it).is_none() {
                    self.set_stat(slot, tag, 0);
                }
            }
        }
        if self.state.find(slot, |it: &Holding| it.item.get().is_some()).is_none() {
            return;
        }
        let rows = self.write().rows_mut::<Holding>(slot);
        for row in rows.iter_mut() {
            let is_chosen = row.chosen().is_some();
            row.flags.set(Holding::EQUIPPED, false);
            row.choose(is_chosen);
        }
        // If the equipped weapon was dropped, the character equips one that it brought.
        let is_plain = |item: Option<ItemId>| item.is_some_and(|it| !items[it].has_named_slots);
        if !rows.iter().any(|it| is_plain(it.chosen())) {
            let own = rows
                .iter_mut()
                .find(|it| it.flags.has(Holding::BROUGHT) && is_plain(it.item.get()));
            own.into_iter().for_each(|it| it.choose(true));
        }
    }

    /// Asks for a carried item to be equipped: this one, or with `None` the next in turn of those
    /// that have no `slots`. What has been carried longest makes room for it.
    pub fn request_equip(&mut self, slot: Slot, item: Option<ItemId>) {
        let (catalog, actor) = (self.catalog, self.state.id(slot));
        let rows = self.write().rows_mut::<Holding>(slot);
        let carried = rows
            .iter()
            .enumerate()
            .filter_map(|(index, row)| Some((index, row.item.get()?, row.flags)));
        let plain = carried.clone().filter(|it| !catalog.flow.items[it.1].has_named_slots);
        let wanted = match item {
            Some(item) => carried.clone().find(|it| it.1 == item),
            None => plain
                .clone()
                .skip_while(|it| !it.2.has(Holding::EQUIPPED))
                .skip(1)
                .chain(plain)
                .next(),
        };
        let Some((index, item, _)) = wanted else {
            return self.warn(actor, Warning::InvalidRequest);
        };
        while let Some(other) = in_the_way(catalog, rows, item) {
            rows[other].choose(false);
        }
        rows[index].choose(true);
    }

    /// Asks for a carried item to be taken off.
    pub fn request_unequip(&mut self, slot: Slot, item: ItemId) {
        let actor = self.state.id(slot);
        match self.write().find_mut(slot, |it: &Holding| it.item.get() == Some(item)) {
            Some(row) => row.choose(false),
            None => self.warn(actor, Warning::InvalidRequest),
        }
    }

    /// Takes off and puts on what has been asked for.
    pub fn change_item(&mut self, slot: Slot) {
        let (catalog, actor) = (self.catalog, self.state.id(slot));
        let giver = |item: ItemId| Some(item).filter(|&it| catalog.flow.items[it].has_named_slots);
        let find = |flow: &Self, flag| {
            flow.state.find(slot, |it: &Holding| it.flags.has(flag) && it.item.get().is_some())
        };
        // A set that starts here may ask for another item, which waits for the next frame.
        for _ in 0..self.state.count::<Holding>(slot) {
            let Some(row) = find(self, Holding::UNWANTED).or_else(|| find(self, Holding::WANTED))
            else {
                return;
            };
            let (Some(item), puts_on) = (row.item.get(), !row.flags.has(Holding::UNWANTED)) else {
                return;
            };
            // A stored state may want an item without having made room for it.
            if puts_on && in_the_way(catalog, self.state.rows(slot), item).is_some() {
                self.request_equip(slot, Some(item));
                continue;
            }
            let flags = row
                .flags
                .with(Holding::WANTED, false)
                .with(Holding::UNWANTED, false)
                .with(Holding::EQUIPPED, puts_on);
            self.write()
                .find_mut(slot, |it: &Holding| *it == row)
                .into_iter()
                .for_each(|it| it.flags = flags);
            if !puts_on {
                self.release_sets_where(slot, |it| {
                    it.flags.has(Holding::FROM_ITEM) && it.giver.get() == giver(item)
                });
                self.emit(Output::Unequipped { actor, item });
            } else if !row.flags.has(Holding::EQUIPPED) {
                self.emit(Output::Equipped { actor, item });
                self.hold_sets(
                    slot,
                    &catalog.flow.items[item].ability_sets,
                    Holding::FROM_ITEM,
                    giver(item),
                );
            }
        }
    }
}
