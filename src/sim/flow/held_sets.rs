//! The ability sets that a mode, a pawn or an item gives, and takes back.

use bytemuck::Zeroable;

use super::Flow;
use crate::base::ids::{AbilitySetId, ItemId, Slot};
use crate::sim::gas::Reader;
use crate::sim::outputs::{Limit, Warning};
use crate::state::{DeferredSet, Flags, Holding, SetGrant};

impl Flow<'_> {
    /// Grants sets that match flow will take back. Only an item with `slots` is named as their
    /// `giver`.
    pub fn hold_sets(
        &mut self,
        slot: Slot,
        sets: &[AbilitySetId],
        from: Flags,
        giver: Option<ItemId>,
    ) {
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
            self.write().push(
                slot,
                Holding { receipt, flags: from, giver: giver.into(), ..Holding::zeroed() },
            );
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
        self.release_sets_where(slot, |it| it.flags.has(from));
    }

    pub(super) fn release_sets_where(&mut self, slot: Slot, is_due: impl Fn(&Holding) -> bool) {
        while let Some(&holding) = self.state.rows::<Holding>(slot).iter().rfind(|it| is_due(it)) {
            self.write().remove(slot, |it: &Holding| *it == holding);
            self.write().remove(slot, |it: &DeferredSet| it.receipt == holding.receipt);
            if let Some(grant) = self.state.find(slot, |it: &SetGrant| it.serial == holding.receipt)
            {
                self.revoke(slot, &grant);
            }
        }
    }
}
