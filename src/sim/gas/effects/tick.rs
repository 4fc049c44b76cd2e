//! Lasting effects over time: requirements, periods and expiry.

use crate::base::ids::{Index, Slot};
use crate::data::rules::{Expiry, Resume};
use crate::sim::gas::{Call, Gas, MAX_CHAIN};
use crate::sim::outputs::EffectChange;
use crate::sim::phase::Phase;
use crate::state::{ActiveEffect, Actor, Among, NEVER, Roster};

impl Gas<'_> {
    /// Ticks the lasting effects. Any effects that they apply land in this phase too, and get their
    /// first tick in it. So does an effect that an expiry has put back in force.
    #[inline]
    pub fn tick_effects(&mut self) {
        for _ in 0..MAX_CHAIN {
            let unfinished = self.tick_due_actors();
            if !self.serve_effects() && !unfinished {
                break;
            }
        }
    }

    /// Ticks the effects that are due. Returns true if that has made more fall due.
    fn tick_due_actors(&mut self) -> bool {
        let mut from = 0;
        self.scratch.due.clear();
        while let Some(slot) = self.state.next_on([Roster::EffectDue], Among::All, from) {
            self.scratch.due.push(slot);
            from = slot.index() + 1;
        }
        self.scratch.requirements_stale = false;
        if self.scratch.due.is_empty() {
            self.recompute_unattributed();
            return false;
        }
        self.tick_stages()
    }

    /// Runs requirements, periods and expiry. Each stage finishes for all actors before the next
    /// starts and before bounds move, so that no actor gains by its slot.
    #[inline(never)]
    fn tick_stages(&mut self) -> bool {
        let (now, due) = (self.state.now(), std::mem::take(&mut self.scratch.due));
        self.as_time_passes(|gas| due.iter().for_each(|&slot| gas.check_requirements(slot)));
        self.recompute_unattributed();
        due.iter().for_each(|&slot| self.run_periods(slot));
        self.as_time_passes(|gas| {
            due.iter().for_each(|&slot| gas.expire(slot));
            due.iter().for_each(|&slot| gas.check_requirements(slot));
        });
        self.recompute_unattributed();
        let mut unfinished = self.scratch.requirements_stale;
        for &slot in &due {
            let (effects, clock) = (self.state.rows(slot).iter(), self.state.actor(slot).clock);
            let next =
                effects.fold(NEVER, |next, row: &ActiveEffect| next.min(row.due(clock, now)));
            let actor = self.write().actor_mut(slot);
            actor.effects_due = if actor.flags.has(Actor::RECHECK) { 0 } else { next };
            unfinished |= actor.effects_due <= now;
        }
        self.scratch.due = due;
        unfinished
    }

    /// Runs a stage as one change that nobody has caused. An action of one effect may recompute
    /// what another's expiry has left dirty, and must not be named as its instigator.
    #[inline(always)]
    fn as_time_passes(&mut self, stage: impl FnOnce(&mut Self)) {
        self.scratch.is_time_passing = true;
        self.as_one_change(stage);
        self.scratch.is_time_passing = false;
    }

    /// Schedules a check of an actor's effects' requirements for before the frame ends.
    pub fn invalidate_requirements(&mut self, slot: Slot) {
        let actor = self.write().actor_mut(slot);
        actor.flags.set(Actor::RECHECK, true);
        actor.effects_due = 0;
        self.scratch.requirements_stale = true;
    }

    /// Makes requirements agree with tags that changed after the effects ticked. One actor's
    /// check reaches another only by ending something, so this comes to rest.
    #[inline]
    pub fn check_late_requirements(&mut self) {
        while std::mem::take(&mut self.scratch.requirements_stale) {
            self.check_all_requirements();
        }
        self.recompute_unattributed();
    }

    fn check_all_requirements(&mut self) {
        self.as_time_passes(|gas| gas.for_each_on([Roster::EffectDue], Self::check_requirements));
    }

    #[inline(always)]
    fn check_requirements(&mut self, slot: Slot) {
        if self.state.actor(slot).flags.has(Actor::RECHECK) {
            self.recheck_requirements(slot);
        }
    }

    /// Checks the effects' requirements, oldest first, until none changes. A chain of requirements
    /// settles within one pass for each effect that has one. Anything that still changes after that
    /// is a cycle, so later passes only switch effects off.
    fn recheck_requirements(&mut self, slot: Slot) {
        let effects = self.state.rows::<ActiveEffect>(slot).iter();
        let gated = effects.filter(|row| self.catalog.effects[row.effect].is_gated()).count();
        let mut passes = 0;
        while self.state.actor(slot).flags.has(Actor::RECHECK) {
            self.write().actor_mut(slot).flags.set(Actor::RECHECK, false);
            self.check_each_effect(slot, passes < gated);
            passes += 1;
        }
    }

    fn check_each_effect(&mut self, slot: Slot, may_resume: bool) {
        let mut index = 0;
        while let Some(mut row) = self.state.row::<ActiveEffect>(slot, index) {
            let (effect, tags) = (&self.catalog.effects[row.effect], self.state.tags(slot));
            let allowed = effect.ongoing_requires.matches(tags);
            if effect.remove_when.matches(tags) {
                self.finish_effect(slot, &row, EffectChange::Removed);
            } else if row.is_in_force() && !allowed {
                row.flags.set(ActiveEffect::IN_FORCE, false);
                self.store_effect(slot, &row);
                self.report(slot, &row, EffectChange::Inhibited);
                self.disable_effect(slot, &row);
            } else if !row.is_in_force() && allowed && may_resume {
                self.resume(slot, row);
            }
            // Others may have gone with this one, tied to an ability that it granted. Starting
            // again at the next serial neither skips nor repeats any.
            let rows = self.state.rows::<ActiveEffect>(slot);
            index = match rows.get(index) {
                Some(same) if same.serial == row.serial => index + 1,
                _ => rows.partition_point(|it| it.serial.0 <= row.serial.0),
            };
        }
    }

    fn resume(&mut self, slot: Slot, mut row: ActiveEffect) {
        let effect = &self.catalog.effects[row.effect];
        let now = self.state.time_on(slot, effect.clock);
        row.next_run = match (&effect.period, effect.on_resume) {
            (Some(_), Resume::Restart) => now.saturating_add(self.period_of(slot, &row)),
            (Some(_), Resume::RunAndRestart) => now,
            _ => row.next_run,
        };
        self.store_effect(slot, &row);
        self.report(slot, &row, EffectChange::Resumed);
        self.enable_effect(slot, row.serial);
    }

    /// The frames from one run of an effect to the next; `NEVER` if it has no period.
    #[inline(always)]
    pub fn period_of(&mut self, slot: Slot, row: &ActiveEffect) -> u32 {
        let Some(period) = &self.catalog.effects[row.effect].period else { return NEVER };
        period.whole().unwrap_or_else(|| {
            let context = self.reader().effect_context(slot, row);
            self.evaluate_interval(period, &Call::of(&context))
        })
    }

    /// The index of the oldest effect whose `deadline` has come, that effect, and the time on its
    /// clock.
    #[inline(always)]
    fn first_due(
        &self,
        slot: Slot,
        deadline: impl Fn(&ActiveEffect) -> u32,
    ) -> Option<(usize, ActiveEffect, u32)> {
        let now = self.state.now();
        // An actor's clock is never ahead of the world's, so most rows fail this first test.
        for (index, row) in self.state.rows::<ActiveEffect>(slot).iter().enumerate() {
            if deadline(row) <= now
                && let time = self.state.time_on(slot, self.catalog.effects[row.effect].clock)
                && deadline(row) <= time
            {
                return Some((index, *row, time));
            }
        }
        None
    }

    /// Executes the periodic effects that are due. A tick that falls while the effect is inhibited
    /// or vetoed is skipped, not owed.
    fn run_periods(&mut self, slot: Slot) {
        while let Some((index, row, now)) = self.first_due(slot, |row| row.next_run) {
            let next_run = now.saturating_add(self.period_of(slot, &row));
            self.write().rows_mut::<ActiveEffect>(slot)[index].next_run = next_run;
            self.run_period(slot, &row);
        }
    }

    #[inline(always)]
    pub fn run_period(&mut self, slot: Slot, row: &ActiveEffect) {
        let effect = &self.catalog.effects[row.effect];
        if row.is_in_force() && !self.state.matches(slot, &effect.vetoed_by) {
            let context = self.reader().effect_context(slot, row);
            self.execute(slot, row.effect, &context, row.stacks);
            self.run_actions(slot, &effect.on_tick, &context);
        }
    }

    #[inline(always)]
    fn expire(&mut self, slot: Slot) {
        while let Some((_, mut row, now)) = self.first_due(slot, |row| row.ends) {
            let effect = &self.catalog.effects[row.effect];
            match effect.stacking.as_ref().map(|it| it.on_expiry) {
                Some(Expiry::Refresh) => {}
                Some(Expiry::RemoveOne) if row.stacks > 1 => self.lose_stacks(slot, &mut row, 1),
                _ => {
                    self.finish_effect(slot, &row, EffectChange::Expired);
                    continue;
                }
            }
            row.ends = now.saturating_add(row.duration.max(1));
            self.store_effect(slot, &row);
        }
    }
}
