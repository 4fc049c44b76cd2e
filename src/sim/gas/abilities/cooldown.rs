//! Cooldowns, charges and rates of fire, all as one deadline: when every charge is back.

use crate::base::ids::{Frames, Slot};
use crate::base::math::Num;
use crate::base::refusal::{Cause, Limit, Reason, Refusal};
use crate::data::catalog::{Ability, Cooldown, CooldownLength, Query};
use crate::data::rules::Clock;
use crate::sim::gas::{Call, Gas, Reader};
use crate::state::{ActiveCooldown, Flags};

impl Reader<'_> {
    /// The time until every charge is back; negative once they are.
    #[inline]
    fn until_recharged(self, slot: Slot, row: &ActiveCooldown) -> Num {
        let clock =
            if row.flags.has(ActiveCooldown::ON_ACTOR_CLOCK) { Clock::Actor } else { Clock::World };
        row.recharged - Num::from_count(self.state.time_on(slot, clock))
    }

    /// Whether the cooldown is wholly over, with no remainder of a rate left, so that its row can
    /// be reused.
    fn is_spent(self, slot: Slot, row: &ActiveCooldown) -> bool {
        self.until_recharged(slot, row) <= -Num::ONE
    }

    /// The whole frames until every charge is back, and the frames that one takes.
    #[inline]
    pub fn recharge(self, slot: Slot, cooldown: &Cooldown) -> Option<(u32, u32)> {
        let row = self.state.find(slot, |row: &ActiveCooldown| row.cooldown == cooldown.id)?;
        let left = u32::try_from(self.until_recharged(slot, &row).ceil().to_int()).ok()?;
        (left > 0).then_some((left, row.length.max(1)))
    }

    #[inline]
    pub(super) fn check_cooldown(self, slot: Slot, ability: &Ability) -> Result<(), Refusal> {
        let Some(cooldown) = &ability.cooldown else { return Ok(()) };
        let Some((left, length)) = self.recharge(slot, cooldown) else { return Ok(()) };
        match left.saturating_sub(length.saturating_mul((cooldown.charges - 1).into())) {
            0 => Ok(()),
            wait => Err(Reason::Cooldown.because(Cause::Wait(Frames(wait)))),
        }
    }

    #[inline]
    pub(super) fn check_cooldown_room(self, slot: Slot, ability: &Ability) -> Result<(), Refusal> {
        let full =
            self.state.count::<ActiveCooldown>(slot) >= usize::from(self.catalog.limits.grants);
        match &ability.cooldown {
            Some(cooldown) if full && self.cooldown_place(slot, cooldown).is_none() => {
                Err(Limit::Grants.into())
            }
            _ => Ok(()),
        }
    }

    /// An infinite cooldown can be neither started nor left out, so the ability waits for a finite one.
    #[inline]
    pub(super) fn check_cooldown_length(
        self,
        ability: &Ability,
        call: &Call<'_>,
    ) -> Result<(), Refusal> {
        match ability.cooldown.as_ref().map(|it| &it.length) {
            Some(CooldownLength::Frames(formula)) if self.finite(formula, call).is_none() => {
                Err(Reason::Cooldown.into())
            }
            _ => Ok(()),
        }
    }

    /// The cooldown's own row, or else one that can be used again.
    fn cooldown_place(self, slot: Slot, cooldown: &Cooldown) -> Option<usize> {
        let rows = self.state.rows::<ActiveCooldown>(slot);
        let own = rows.iter().position(|row| row.cooldown == cooldown.id);
        own.or_else(|| rows.iter().position(|row| self.is_spent(slot, row)))
    }
}

impl Gas<'_> {
    pub(super) fn start_cooldown(&mut self, slot: Slot, cooldown: &Cooldown, call: &Call<'_>) {
        let length = match &cooldown.length {
            CooldownLength::Frames(formula) => Num::from_count(self.evaluate_frames(formula, call)),
            // This ability only respects a cooldown that others start.
            CooldownLength::Interval(Num::ZERO) => return,
            CooldownLength::Interval(interval) => *interval,
        };
        let reader = self.reader();
        let place = reader.cooldown_place(slot, cooldown);
        let now = Num::from_count(reader.state.time_on(slot, cooldown.clock));
        let from = match reader.recharge(slot, cooldown) {
            // This charge starts to return when the others are back. They are counted from the
            // deadline, so they must all be brought to the new length.
            Some((left, old_length)) => {
                let waiting = (left - 1) / old_length;
                let returning = Num::from_count(left - waiting * old_length).min(length);
                now + returning + Num::from_count(waiting) * length
            }
            // A deadline that passed less than a frame ago carries a rate's remainder.
            None => place
                .and_then(|place| reader.state.row(slot, place))
                .filter(|row| !reader.is_spent(slot, row))
                .map_or(now, |row| row.recharged),
        };
        let row = ActiveCooldown {
            recharged: from + length,
            length: length.ceil().to_int().unsigned_abs(),
            cooldown: cooldown.id,
            flags: Flags::default()
                .with(ActiveCooldown::ON_ACTOR_CLOCK, cooldown.clock == Clock::Actor),
        };
        match place {
            Some(place) => self.write().rows_mut(slot)[place] = row,
            None => self.write().push(slot, row),
        }
    }

    pub fn shorten_cooldowns(&mut self, slot: Slot, tags: &Query, by: u32) {
        let catalog = self.catalog;
        for row in self.write().rows_mut::<ActiveCooldown>(slot) {
            if tags.matches(&catalog.cooldowns[row.cooldown][..]) {
                row.recharged -= Num::from_count(by);
            }
        }
    }
}
