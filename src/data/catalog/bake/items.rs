//! Baking items.

use std::collections::BTreeMap;

use super::baker::Baker;
use crate::data::catalog::{EquipmentSlot, Item};
use crate::data::rules;

/// The most kinds of equipment slot.
const MAX_SLOTS: usize = 64;

impl<'r> Baker<'r> {
    pub(super) fn check_equipment(&mut self) {
        self.at("game", |b| b.at_most("equipment", b.rules.game.equipment.len(), MAX_SLOTS));
    }

    pub(super) fn item(&mut self, item: &'r rules::Item) -> Item {
        Item {
            ability_sets: self.ids("ability_sets", &item.ability_sets),
            slots: self.at("slots", |b| b.slots(&item.slots.0)),
            has_named_slots: !item.slots.0.is_empty(),
            kept: item.kept,
            stats: self.entries("stats", &item.stats, |b, name, count| Some((b.id(name)?, *count))),
            magazine: self.maybe_id("magazine", &item.magazine),
            reserve: self.maybe_id("reserve", &item.reserve),
            reload: self.maybe_id("reload", &item.reload),
        }
    }

    fn slots(&mut self, names: &[String]) -> Vec<EquipmentSlot> {
        if names.is_empty() {
            return vec![EquipmentSlot { kind: None, takes: 1, room: 1 }];
        }
        let (known, mut counts) = (&self.rules.game.equipment, BTreeMap::new());
        names.iter().for_each(|it| *counts.entry(it).or_insert(0) += 1);
        let slot = |(name, takes): (&String, usize)| {
            let Some(room) = known.get(name).map(|&it| usize::from(it)) else {
                self.unknown("slot in `game.equipment`", name, known.keys().map(String::as_str));
                return None;
            };
            if takes > room {
                self.error(format!(
                    "the item takes {takes} of `{name}`, but `game.equipment` has only {room}"
                ));
            }
            Some(EquipmentSlot {
                kind: known.keys().take(MAX_SLOTS).position(|it| it == name),
                takes,
                room,
            })
        };
        counts.into_iter().filter_map(slot).collect()
    }
}
