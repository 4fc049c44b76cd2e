//! Slow motion and freezes. A slowed actor plays the same frames as ever, with pauses between them,
//! so its frame data and its input windows stay exact.

use super::{Call, Gas, Reader};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::Num;
use crate::sim::phase::Phase;
use crate::state::{ActiveEffect, Actor};

impl Reader<'_> {
    /// How fast an actor's clock runs, by its own effects and the game actor's.
    pub fn time_rate(self, slot: Slot) -> Num {
        let of = |bearer: Slot, is_spared: bool| {
            self.state.rows::<ActiveEffect>(bearer).iter().fold(Num::ONE, |rate, row| {
                let effect = &self.catalog.effects[row.effect];
                let counts = row.is_in_force() && !(effect.spares_source && is_spared);
                effect.time_rate.as_ref().filter(|_| counts).map_or(rate, |formula| {
                    let own = self.evaluate(formula, &Call::of(&self.effect_context(bearer, row)));
                    rate * own.clamp(Num::ZERO, Num::ONE).powi(row.stacks.into())
                })
            })
        };
        // Two supers on one frame must not freeze each other.
        let spares = |it: &ActiveEffect| {
            it.source == self.state.id(slot)
                && it.is_in_force()
                && self.catalog.effects[it.effect].spares_source
        };
        let own = of(slot, false);
        if slot == Slot::GAME {
            own
        } else {
            own * of(Slot::GAME, self.state.find(Slot::GAME, spares).is_some())
        }
    }

    /// Whether slow motion leaves this frame out for an actor, or for the world if that has gone.
    #[inline]
    pub fn is_paused(self, actor: ActorId) -> bool {
        self.catalog.uses.time_rates
            && self
                .state
                .actor(self.state.slot(actor).unwrap_or(Slot::GAME))
                .flags
                .has(Actor::PAUSED)
    }
}

impl Gas<'_> {
    /// Decides for whom the next frame is left out.
    #[inline]
    pub fn book_pauses(&mut self) {
        if self.catalog.uses.time_rates {
            self.state.slots().for_each(|slot| self.book_pause(slot));
        }
    }

    fn book_pause(&mut self, slot: Slot) {
        let (now, actor) = (self.state.now(), self.state.actor(slot));
        if actor.is_free() || !self.may_work_on(slot) {
            return;
        }
        let pauses = self.reader().time_rate(slot).share_at(now) == 0;
        if pauses != actor.flags.has(Actor::PAUSED) {
            self.write().actor_mut(slot).flags.set(Actor::PAUSED, pauses);
        }
        if pauses {
            // A pause comes on top of any hitstop, which is slowed like the rest.
            self.freeze(
                slot,
                self.state.actor(slot).clock.frozen_until.saturating_sub(now).saturating_add(1),
            );
        }
    }
}
