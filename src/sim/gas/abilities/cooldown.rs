//! Cooldowns, charges and rates of fire. Each is stored as one deadline, which is the time at which
//! every charge is back.

use crate::base::ids::{Frames, Slot};
use crate::base::math::Num;
use crate::base::refusal::{Cause, Limit, Reason, Refusal};
use crate::data::catalog::{Ability, Cooldown, CooldownLength, Query};
use crate::data::rules::Clock;
use crate::sim::gas::{Call, Gas, Reader};
use crate::sim::phase::Phase;
use crate::state::{ActiveCooldown, Flags, Roster};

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
    pub(super) fn check_cooldown(
        self,
        slot: Slot,
        ability: &Ability,
        call: &Call<'_>,
    ) -> Result<(), Refusal> {
        let Some(cooldown) = &ability.cooldown else { return Ok(()) };
        let Some((left, length)) = self.recharge(slot, cooldown) else { return Ok(()) };
        match left.saturating_sub(length.saturating_mul((self.charges(cooldown, call) - 1).into()))
        {
            0 => Ok(()),
            wait => Err(Reason::Cooldown.because(Cause::Wait(self.at_rate(cooldown, wait, call)))),
        }
    }

    /// How many uses can be saved up now.
    #[inline]
    pub fn charges(self, cooldown: &Cooldown, call: &Call<'_>) -> u8 {
        self.whole(&cooldown.charges, call, 1).try_into().unwrap_or(u8::MAX)
    }

    /// How long one charge would take now. A random length is given as its mean.
    pub fn cooldown_length(self, cooldown: &Cooldown, call: &Call<'_>) -> Frames {
        let frames = match &cooldown.length {
            CooldownLength::Frames(formula) => self.whole(formula, call, 0),
            CooldownLength::Interval(interval) => interval.ceil().to_int().unsigned_abs(),
        };
        self.at_rate(cooldown, frames, call)
    }

    /// How long so many frames of a cooldown take at its present rate. A halted one gives them as
    /// they are.
    pub fn at_rate(self, cooldown: &Cooldown, frames: u32, call: &Call<'_>) -> Frames {
        let rate = cooldown.rate.as_ref().map(|it| self.speed(it, call));
        Frames(rate.filter(|it| *it > Num::ZERO).map_or(frames, |rate| {
            (Num::from_count(frames) / rate).snap().ceil().to_int().max(0).unsigned_abs()
        }))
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

    /// An infinite cooldown can be neither started nor left out, so the ability waits for a finite
    /// one.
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
    #[inline]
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
                .map_or(now, |row| match &cooldown.rate {
                    Some(rate) => {
                        now + (row.recharged - now) * reader.speed(rate, call).max(Num::ONE)
                    }
                    None => row.recharged,
                }),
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

    /// Moves the deadline of each cooldown whose rate is not 1. The time left is always stored as
    /// if the rate were 1, so a change of haste needs no extra work.
    #[inline]
    pub fn hasten_cooldowns(&mut self) {
        if self.catalog.uses.cooldown_rates {
            self.for_each_on([Roster::of::<ActiveCooldown>()], |gas, slot| {
                (0..gas.state.count::<ActiveCooldown>(slot)).for_each(|it| gas.hasten(slot, it));
            });
        }
    }

    fn hasten(&mut self, slot: Slot, index: usize) {
        let (reader, actor) = (self.reader(), self.state.actor(slot));
        let row = self.state.rows::<ActiveCooldown>(slot)[index];
        let left = reader.until_recharged(slot, &row);
        let is_frozen = row.flags.has(ActiveCooldown::ON_ACTOR_CLOCK)
            && actor.clock.is_frozen(self.state.now());
        // The clock has already taken one frame off.
        if left <= -Num::ONE || is_frozen {
            return;
        }
        let Some((id, cooldown, rate)) = self.catalog.hastened(row.cooldown) else { return };
        let call = Call::for_actor(actor.id, reader.level_of(slot, id).unwrap_or(actor.level));
        let rate = reader.speed(rate, &call);
        let hastened = match left.minus(rate - Num::ONE).tidy_product() {
            left if left > Num::ZERO => left,
            // Only a rate of fire carries a remainder, and of less than a frame.
            over if matches!(cooldown.length, CooldownLength::Interval(_)) => {
                over / rate.max(Num::ONE)
            }
            _ => Num::ZERO,
        };
        if hastened != left {
            self.write().rows_mut::<ActiveCooldown>(slot)[index].recharged += hastened - left;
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
