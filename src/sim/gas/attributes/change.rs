//! Groups several steps into *one change*, such as taking one item off and putting another on.
//! Attribute bounds and events then see only the final result.
//!
//! Inside a change, current values stay up to date for whatever reads them. But a bound that moves
//! does not clamp a base value, and nothing is reported, until the outermost change ends.

use crate::base::ids::{ActorId, Slot};
use crate::sim::gas::Gas;
use crate::sim::scratch::Changing;
use crate::state::{Actor, AttributeValue};

impl Gas<'_> {
    /// Starts a change, which must be ended within the same phase.
    #[inline(always)]
    pub fn begin_change(&mut self) {
        self.scratch.open_changes += 1;
    }

    #[inline(always)]
    pub fn end_change(&mut self) {
        self.scratch.open_changes -= 1;
        if self.scratch.open_changes == 0 && !self.scratch.changing.is_empty() {
            self.judge_change();
        }
    }

    /// Remembers an attribute as it was before the change. Whoever last wrote its base is the
    /// instigator.
    pub(super) fn note_changing(
        &mut self,
        slot: Slot,
        old: &AttributeValue,
        instigator: ActorId,
        wrote_base: bool,
    ) {
        let (attribute, changing) = (old.attribute, &mut self.scratch.changing);
        if !old.flags.has(AttributeValue::CHANGING) {
            changing.push(Changing { slot, attribute, before: old.current, instigator });
        } else if wrote_base
            && let Some(noted) =
                changing.iter_mut().rfind(|it| (it.slot, it.attribute) == (slot, attribute))
        {
            noted.instigator = instigator;
        }
    }

    /// Keeps the current change open for the actors that it has touched, until this frame's effects
    /// have landed or a loading mode has loaded.
    pub fn hold_change_open(&mut self) {
        self.recompute_unattributed();
        for index in 0..self.scratch.changing.len() {
            let slot = self.scratch.changing[index].slot;
            self.write().actor_mut(slot).flags.set(Actor::AWAITS_PASSIVES, true);
            self.defer(slot);
        }
    }

    /// Ends a change that was held open for an actor. Otherwise damage could come off a base value
    /// that its bound is about to clamp anyway, and be lost.
    #[inline]
    pub fn close_held_change(&mut self, slot: Slot) {
        if self.state.actor(slot).flags.has(Actor::AWAITS_PASSIVES)
            && self.scratch.open_changes == 0
            && !self.state.is_loading()
        {
            self.write().actor_mut(slot).flags.set(Actor::AWAITS_PASSIVES, false);
            self.refresh_all(slot);
        }
    }

    pub fn refresh_all(&mut self, slot: Slot) {
        for index in 0..self.state.count::<AttributeValue>(slot) {
            self.mark_dirty(slot, self.state.rows::<AttributeValue>(slot)[index].attribute);
        }
        self.recompute_unattributed();
    }

    /// Drops the notes on attributes that have gone, since their slots may be used again.
    pub fn forget_removed_attributes(&mut self) {
        let Self { state, scratch, .. } = self;
        scratch.changing.retain(|it| state.attribute(it.slot, it.attribute).is_some());
    }

    /// Takes each attribute from where it was before the change to where it is now, in one step.
    #[inline(never)]
    fn judge_change(&mut self) {
        // What the change left dirty is part of it.
        self.scratch.open_changes += 1;
        self.recompute_unattributed();
        self.scratch.open_changes -= 1;

        let mut changing = std::mem::take(&mut self.scratch.changing);
        let attributes = &self.catalog.attributes;
        changing.sort_unstable_by_key(|it| (attributes[it.attribute].rank, it.slot, it.attribute));
        for Changing { slot, attribute, before, instigator } in changing.drain(..) {
            if let Some(row) =
                self.write().find_mut(slot, |it: &AttributeValue| it.attribute == attribute)
            {
                row.current = before;
            }
            self.refresh(slot, attribute, None, Some(instigator));
        }
        self.scratch.changing = changing;
        self.recompute_unattributed();
    }
}
