//! Crowd control: taunts, fears and charms, and the resistances that shorten effects.

use crate::base::ids::{ActorId, Slot};
use crate::base::math::Num;
use crate::data::catalog::{DurationPolicy, Effect};
use crate::data::rules::ForcedWalk;
use crate::sim::gas::{Call, Reader};
use crate::state::{ActiveEffect, NEVER};

impl Reader<'_> {
    /// The factor that a held effect puts on the duration of one that is landing, if it resists it.
    pub(super) fn resistance(
        self,
        slot: Slot,
        held: &ActiveEffect,
        landing: &Effect,
    ) -> Option<Num> {
        let resists = self.catalog.effects[held.effect].resists.as_ref()?;
        let is_timed = matches!(landing.duration, DurationPolicy::Frames(_));
        (is_timed && held.is_in_force() && resists.effects.matches(&landing.identity[..])).then(
            || {
                let context = self.effect_context(slot, held);
                self.evaluate(&resists.factor, &Call::of(&context)).max(Num::ZERO)
            },
        )
    }

    /// The product of all that an actor's resistances do to an effect's duration.
    pub(super) fn resisted(self, slot: Slot, landing: &Effect) -> Num {
        let held = self.state.rows::<ActiveEffect>(slot).iter();
        let factors =
            held.filter_map(|it| Some(self.resistance(slot, it, landing)?.powi(it.stacks.into())));
        factors.fold(Num::ONE, |all, it| all * it)
    }

    /// The actor that has taunted this one.
    #[inline]
    pub fn taunter(self, slot: Slot) -> Option<ActorId> {
        // Nobody can aim at a hidden actor, so its taunt would only disarm.
        let is_seen = |source| !self.catalog.combat.hidden.matches(self.state.tags(source));
        let taunts = |it: &Effect, source| (it.forces_target && is_seen(source)).then_some(());
        Some(self.catalog.uses.taunts.then(|| self.forcer(slot, taunts))??.0)
    }

    /// The actor that this one must walk toward or away from.
    #[inline]
    pub fn forced_walk(self, slot: Slot) -> Option<(ActorId, ForcedWalk)> {
        self.catalog.uses.forced_walks.then(|| self.forcer(slot, |it, _| it.forces_walk))?
    }

    /// The source of the effect that `forces`, among those whose source is another living actor.
    /// The one that landed last counts; on one frame, the one that lasts longest.
    #[cold]
    fn forcer<T>(
        self,
        slot: Slot,
        forces: impl Fn(&Effect, Slot) -> Option<T>,
    ) -> Option<(ActorId, T)> {
        let is_alive = |it: &Slot| *it != slot && !self.is_dead(*it);
        let held = self.state.rows::<ActiveEffect>(slot).iter().filter(|it| it.is_in_force());
        let forcing = held.filter_map(|it| {
            let source = self.state.slot(it.source).filter(is_alive)?;
            Some((it, forces(&self.catalog.effects[it.effect], source)?))
        });
        let (row, how) = forcing.min_by_key(|(it, _)| {
            let left = self.state.time_left(slot, it);
            // An endless effect has no age, and gives way to any timed one.
            let age = if left == NEVER { NEVER } else { it.duration.saturating_sub(left) };
            (age, std::cmp::Reverse((left, it.serial)))
        })?;
        Some((row.source, how))
    }
}
