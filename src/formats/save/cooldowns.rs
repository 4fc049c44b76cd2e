//! Updating running cooldowns after a patch.

use super::outline::List;
use super::running::Running;
use crate::base::ids::AbilityId;
use crate::base::math::Num;
use crate::data::catalog::{Cooldown, CooldownLength, Formula};
use crate::data::rules::Clock;
use crate::sim::gas::Call;
use crate::state::{ActiveCooldown, Grant};

impl Running<'_, '_> {
    /// Updates the actor's cooldowns. Charges that are ready stay ready, and the time left for the
    /// next is capped at the new cooldown.
    pub fn update_cooldowns(&mut self) {
        for index in 0..self.engine.state.count::<ActiveCooldown>(self.slot) {
            let (catalog, row) =
                (self.engine.catalog, self.engine.state.rows::<ActiveCooldown>(self.slot)[index]);
            let (mut lengths, mut charges, mut old_charges) = (Vec::new(), 1, 0_u32);
            for ability in catalog.sharers(row.cooldown) {
                let Some(cooldown) = &catalog.abilities[ability].cooldown else { continue };
                let saved = self.old.parts(List::Cooldown(ability));
                let saved = saved.as_ref().and_then(|it| it.first());
                charges = charges.max(cooldown.charges.whole().unwrap_or(u8::MAX.into()));
                old_charges =
                    saved.and_then(|it| it.old.text.parse().ok()).unwrap_or(0).max(old_charges);
                let is_patched = saved.is_some_and(|it| !it.is_detail_same);
                lengths.push(self.length_of(ability, cooldown, is_patched).unwrap_or(row.length));
            }
            let length = if lengths.contains(&row.length) {
                row.length
            } else {
                lengths.into_iter().max().unwrap_or(0)
            };

            let clock = if row.flags.has(ActiveCooldown::ON_ACTOR_CLOCK) {
                Clock::Actor
            } else {
                Clock::World
            };
            let now = Num::from_count(self.engine.state.time_on(self.slot, clock));
            let Ok(left @ 1..) = u32::try_from((row.recharged - now).ceil().to_int()) else {
                continue;
            };
            let spent = left.div_ceil(row.length.max(1));
            let returning = (left - (spent - 1) * row.length.max(1)).min(length);
            let still_spent =
                spent.saturating_sub(old_charges.saturating_sub(charges)).min(charges);
            if (length, still_spent) != (row.length, spent) {
                let left = still_spent
                    .checked_sub(1)
                    .map_or(0, |it| returning.saturating_add(it.saturating_mul(length)));
                let row = &mut self.engine.state_mut().rows_mut::<ActiveCooldown>(self.slot)[index];
                (row.recharged, row.length) = (now + Num::from_count(left), length);
            }
        }
    }

    /// A cooldown's length under the new rules. The values that its formula read at the start were
    /// not saved, so the formula is evaluated again only if the patch changed it.
    fn length_of(
        &mut self,
        ability: AbilityId,
        cooldown: &Cooldown,
        is_patched: bool,
    ) -> Option<u32> {
        let (engine, slot) = (&mut self.engine, self.slot);
        let actor = engine.state.actor(slot);
        let level = engine
            .state
            .find(slot, |it: &Grant| it.ability == ability)
            .map_or(actor.level, |it| it.level);
        let call = Call::for_actor(actor.id, level);
        match &cooldown.length {
            CooldownLength::Interval(length) => Some(length.ceil().to_int().unsigned_abs()),
            CooldownLength::Frames(formula) => (is_patched
                || matches!(formula, Formula::Constant(_)))
            .then(|| engine.evaluate_frames(formula, &call)),
        }
    }
}
