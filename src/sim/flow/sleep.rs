//! Sleep: a step skips the bodies that it would not change.
//!
//! Sleep is not part of the state, and never changes play. An actor falls asleep after a whole
//! frame with no write to it, if the ability system, combat and match flow each find that no other
//! frame could write to it either. That must hold for earlier frames as well as later ones, because
//! an actor stays asleep through a rollback that does not change it.
//!
//! Any write wakes an actor, as when a hit lands or a neighbour pushes it. So does an enemy that
//! comes within an AI's range, and a change of level.

use super::Flow;
use crate::base::ids::Slot;
use crate::sim::phase::Phase;
use crate::state::{Actor, Body, DeferredEffect, DeferredSet, Life, Roster};

impl Flow<'_> {
    /// Runs last in a frame.
    #[inline]
    pub fn put_to_sleep(&mut self) {
        if self.reader().allows_sleep() {
            self.for_each_awake([Roster::of::<Body>()], |flow, slot| {
                if !flow.state.is_written(slot) {
                    flow.try_sleep(slot);
                }
            });
        }
    }

    #[inline(never)]
    fn try_sleep(&mut self, slot: Slot) {
        let reader = self.reader();
        if reader.is_at_rest(slot)
            && reader.is_idle(slot)
            && self.is_settled(slot)
            && reader.is_undisturbed(slot)
        {
            self.fall_asleep(slot);
        }
    }

    /// Whether match flow has nothing pending for an actor.
    fn is_settled(&self, slot: Slot) -> bool {
        let (actor, life) = (self.state.actor(slot), self.life(slot));
        !(self.state.is_loading()
            || life.death != Default::default()
            || life.flags.has(Life::RESPAWNING)
            || life.flags.has(Life::REVIVING)
            || actor.flags.has(Actor::VACANT)
            || actor.next_kind.get().is_some()
            || self.state.has::<DeferredEffect>(slot)
            || self.state.has::<DeferredSet>(slot))
    }
}
