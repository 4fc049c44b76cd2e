//! Slow motion and freezes. A slowed actor plays all its usual frames, with paused frames between
//! them, so its frame data and its input windows stay exact.

use super::{Call, Gas, Reader};
use crate::base::ids::{ActorId, Index, Slot};
use crate::base::math::Num;
use crate::sim::phase::Phase;
use crate::state::{ActiveEffect, Actor};

impl Reader<'_> {
    /// How fast an actor's clock runs, by its own effects and the game actor's.
    pub fn time_rate(self, slot: Slot) -> Num {
        let rates = |bearer: Slot| {
            let rows = self.state.rows::<ActiveEffect>(bearer).iter();
            rows.filter(|it| it.is_in_force()).filter_map(move |row| {
                let formula = self.catalog.effects[row.effect].time_rate.as_ref()?;
                let rate = self.evaluate(formula, &Call::of(&self.effect_context(bearer, row)));
                Some((row, rate.clamp(Num::ZERO, Num::ONE).powi(row.stacks.into())))
            })
        };
        let own = rates(slot).fold(Num::ONE, |all, it| all * it.1);
        if slot == Slot::GAME {
            return own;
        }
        let spares = |row: &ActiveEffect| self.catalog.effects[row.effect].spares_source;
        let is_own = |row: &ActiveEffect| row.source == self.state.id(slot);
        // Two supers on one frame must not freeze each other.
        let stops_world =
            || rates(Slot::GAME).any(|(row, rate)| rate == Num::ZERO && spares(row) && is_own(row));
        let felt =
            rates(Slot::GAME).filter(|it| !(spares(it.0) && (is_own(it.0) || stops_world())));
        felt.fold(own, |all, it| all * it.1)
    }

    /// Whether slow motion skips this frame for an actor. For an actor that has gone, the game
    /// actor's answer is used.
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
    /// Decides which actors skip the next frame.
    #[inline]
    pub fn book_pauses(&mut self) {
        if self.catalog.uses.time_rates {
            self.book_each_pause();
        }
    }

    fn book_each_pause(&mut self) {
        let slows = |it: &ActiveEffect| self.catalog.effects[it.effect].time_rate.is_some();
        if self.state.find(Slot::GAME, slows).is_some() {
            return self.state.slots().for_each(|slot| self.book_pause(slot));
        }
        let mut from = 0;
        while let Some(slot) = self.state.next_awake(from) {
            self.book_pause(slot);
            from = slot.index() + 1;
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
