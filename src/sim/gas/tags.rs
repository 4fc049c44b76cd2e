//! Counted tags and stat tags.

use crate::base::ids::{Slot, TagId};
use crate::sim::gas::Gas;
use crate::sim::outputs::Output;
use crate::state::{Stat, TagCount};

impl Gas<'_> {
    /// Adds tags, and marks the attributes that depend on them as dirty. The caller must
    /// `recompute`.
    #[inline]
    pub fn add_tags(&mut self, slot: Slot, tags: &[TagId]) {
        tags.iter().for_each(|&tag| self.add_tag(slot, tag, 0));
    }

    #[inline]
    pub fn remove_tags(&mut self, slot: Slot, tags: &[TagId]) {
        tags.iter().for_each(|&tag| self.remove_tag(slot, tag, 0));
    }

    pub fn add_loose_tag(&mut self, slot: Slot, tag: TagId) {
        self.add_tag(slot, tag, 1);
        self.recompute(self.state.id(slot));
    }

    /// Removes a loose tag. A tag that an effect or an ability grants is left alone.
    pub fn remove_loose_tag(&mut self, slot: Slot, tag: TagId) {
        self.remove_tag(slot, tag, 1);
        self.recompute(self.state.id(slot));
    }

    fn add_tag(&mut self, slot: Slot, tag: TagId, loose: u16) {
        let rows = self.write().rows_mut::<TagCount>(slot);
        let place = rows.iter().position(|row| row.tag >= tag).unwrap_or(rows.len());
        match rows.get_mut(place).filter(|row| row.tag == tag) {
            Some(row) => {
                if let Some(sum) = row.loose.checked_add(loose) {
                    row.loose = sum;
                    row.count = row.count.saturating_add(1);
                }
            }
            None => {
                self.before_gain_or_after_loss(slot, tag, true);
                self.write().insert(slot, place, TagCount { tag, loose, count: 1 });
            }
        }
    }

    fn remove_tag(&mut self, slot: Slot, tag: TagId, loose: u16) {
        let held = |row: &TagCount| row.tag == tag && row.loose >= loose;
        let Some(row) = self.write().find_mut(slot, held) else { return };
        row.loose -= loose;
        row.count = row.count.saturating_sub(1);
        if row.count == 0 {
            self.write().remove(slot, |row: &TagCount| row.tag == tag);
            self.before_gain_or_after_loss(slot, tag, false);
        }
    }

    /// Reports a tag's gain or loss, and fires its triggers. It runs while the tag is absent, so an
    /// ancestor that is absent too is being gained or lost with it.
    fn before_gain_or_after_loss(&mut self, slot: Slot, tag: TagId, gained: bool) {
        let definition = &self.catalog.tags[tag];
        self.emit(Output::Tag { actor: self.state.id(slot), tag, gained });
        self.mark_dependants(slot, &definition.dependants);
        if definition.spans_cancel_chains {
            self.end_chains(slot);
        }
        if definition.gates_effects {
            self.invalidate_requirements(slot);
        }
        for &watched in &definition.triggers {
            if !self.state.has_tag(slot, self.catalog.subtree(watched)) {
                self.trigger_on_tag(slot, watched, gained);
            }
        }
    }

    /// Changes a stat, but never to below zero.
    pub fn add_stat(&mut self, slot: Slot, tag: TagId, change: i32) {
        self.set_stat(slot, tag, self.state.stat(slot, tag).saturating_add_signed(change));
    }

    pub fn set_stat(&mut self, slot: Slot, tag: TagId, new: u32) {
        let old = self.state.stat(slot, tag);
        if old == new {
            return;
        }
        self.write().remove(slot, |stat: &Stat| stat.tag == tag);
        if new > 0 {
            let place = self.state.rows::<Stat>(slot).partition_point(|stat| stat.tag < tag);
            self.write().insert(slot, place, Stat { tag, spare: 0, count: new });
        }
        let actor = self.state.id(slot);
        self.emit(Output::Stat { actor, tag, old, new });
        self.mark_dependants(slot, &self.catalog.tags[tag].dependants);
        self.recompute(actor);
    }
}
