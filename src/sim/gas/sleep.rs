//! What keeps an actor awake in the ability system. `flow/sleep.rs` has the whole rule.

use super::Reader;
use crate::base::ids::Slot;
use crate::data::catalog::WaitCondition;
use crate::state::{ActiveEffect, ActiveWait, Actor, NEVER, Playback, Press};

impl Reader<'_> {
    /// Whether neither time nor another actor could make an actor's abilities act, short of writing
    /// to it. Its effects tick whether it sleeps or not.
    pub fn is_idle(self, slot: Slot) -> bool {
        let (state, actor) = (self.state, self.state.actor(slot));
        let watches_others = |row: &ActiveEffect| {
            let effect = &self.catalog.effects[row.effect];
            effect.aura.is_some()
                || row.is_of_aura()
                || effect.time_rate.is_some()
                || effect.forces_target
                || effect.forces_walk.is_some()
        };
        actor.abilities_due == NEVER
            && actor.clock.frozen_until < state.now()
            && !actor.flags.has(Actor::PAUSED)
            && actor.pad.buttons.union(actor.held).is_empty()
            && !state.has::<Playback>(slot)
            && !state.has::<Press>(slot)
            && !self.shares_pad(slot)
            && !state.rows(slot).iter().any(watches_others)
            && state.rows(slot).iter().all(|it| self.waits_for_a_write(slot, it))
    }

    fn waits_for_a_write(self, slot: Slot, row: &ActiveWait) -> bool {
        row.origin(self.state, self.catalog, slot).is_some_and(|(_, wait)| match &wait.until {
            WaitCondition::Delay(_) => false,
            WaitCondition::Attribute { at_least, at_most, .. } => {
                at_least.constant().and(at_most.constant()).is_some()
            }
            WaitCondition::Tags(_) | WaitCondition::Event(_) | WaitCondition::Signal(_) => true,
        })
    }
}
