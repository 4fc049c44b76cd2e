//! Adds and removes what a lasting effect gives while it is in force: tags, modifiers, cues and
//! abilities.
//!
//! These functions mark attributes as dirty and leave recomputing to their callers, so that an
//! effect that replaces another moves a bound only once.

use crate::base::ids::{EffectHandle, Serial, Slot, ValueKey};
use crate::base::math::Num;
use crate::data::catalog::Effect;
use crate::sim::gas::Gas;
use crate::sim::outputs::{CueKind, EffectChange, Limit, Output};
use crate::state::{ActiveEffect, Context, Follower, HeldModifier};

impl Gas<'_> {
    pub(super) fn report(&mut self, slot: Slot, row: &ActiveEffect, change: EffectChange) {
        let handle = EffectHandle { actor: self.state.id(slot), serial: row.serial };
        self.emit(Output::EffectChanged { handle, effect: row.effect, change });
    }

    pub(super) fn store_effect(&mut self, slot: Slot, row: &ActiveEffect) {
        if let Some(stored) =
            self.write().find_mut(slot, |it: &ActiveEffect| it.serial == row.serial)
        {
            *stored = *row;
        }
        self.schedule(slot, row);
    }

    /// Brings the actor's next wake-up forward to this effect's next tick or expiry.
    pub(super) fn schedule(&mut self, slot: Slot, row: &ActiveEffect) {
        let due = row.due(self.state.actor(slot).clock, self.state.now());
        if due < self.state.actor(slot).effects_due {
            self.write().actor_mut(slot).effects_due = due;
        }
    }

    pub(super) fn mark_modified(&mut self, slot: Slot, effect: &Effect) {
        self.mark_dependants(slot, &effect.dependants);
        if effect.holds_modifiers() {
            effect.modifiers.iter().for_each(|modifier| self.mark_dirty(slot, modifier.attribute));
        }
    }

    /// Notes on the source that this actor has one more, or one fewer, effect that follows it.
    pub(super) fn follow_source(&mut self, slot: Slot, row: &ActiveEffect, change: i32) {
        let follows = self.catalog.effects[row.effect].modifiers.iter().any(|it| it.follows_source);
        let Some(source) = self.state.slot(row.source).filter(|_| follows) else { return };
        let actor = self.state.id(slot);
        match self.write().find_mut(source, |it: &Follower| it.actor == actor) {
            Some(follower) => follower.effects = follower.effects.saturating_add_signed(change),
            None => {
                self.write().push(source, Follower { actor, effects: change.max(0).unsigned_abs() })
            }
        }
        self.write().remove(source, |it: &Follower| it.effects == 0);
    }

    pub(super) fn forget_spec(&mut self, slot: Slot, row: &ActiveEffect) {
        self.write().remove(slot, |held: &HeldModifier| held.effect == row.serial);
        self.write().drop_values(slot, row.serial);
        self.follow_source(slot, row, -1);
    }

    pub(super) fn enable_effect(&mut self, slot: Slot, serial: Serial) {
        let Some(row) = self.write().find_mut(slot, |it: &ActiveEffect| it.serial == serial) else {
            return;
        };
        row.flags.set(ActiveEffect::IN_FORCE, true);
        let row = *row;
        let effect = &self.catalog.effects[row.effect];
        self.add_tags(slot, &effect.grants_tags);
        self.mark_modified(slot, effect);
        self.raise_lasting_cues(slot, &row, CueKind::Added);
        for grant in &effect.grants_abilities {
            self.give_ability(slot, grant, serial, row.source, row.level);
        }
    }

    /// Takes back what an effect grants. Its row must already be gone or out of force, because
    /// cancelling its abilities runs their actions.
    pub(super) fn disable_effect(&mut self, slot: Slot, row: &ActiveEffect) {
        let effect = &self.catalog.effects[row.effect];
        self.remove_tags(slot, &effect.grants_tags);
        self.mark_modified(slot, effect);
        self.raise_lasting_cues(slot, row, CueKind::Removed);
        if !effect.grants_abilities.is_empty() {
            self.revoke_abilities(slot, row.serial);
        }
    }

    pub(super) fn raise_lasting_cues(&mut self, slot: Slot, row: &ActiveEffect, kind: CueKind) {
        for &cue in &self.catalog.effects[row.effect].cues {
            let context = Context {
                ability: row.ability,
                ..Context::between(row.source, self.state.id(slot))
            };
            self.raise_cue(cue, kind, context.target, &context, Num::ZERO);
        }
    }

    /// Takes an effect off without running its actions.
    pub fn drop_effect(&mut self, slot: Slot, serial: Serial, change: EffectChange) {
        let Some(row) = self.state.effect(slot, serial) else { return };
        self.write().remove(slot, |it: &ActiveEffect| it.serial == serial);
        self.forget_spec(slot, &row);
        self.report(slot, &row, change);
        if row.is_in_force() {
            self.disable_effect(slot, &row);
        } else {
            self.mark_dependants(slot, &self.catalog.effects[row.effect].dependants);
        }
    }

    pub(super) fn finish_effect(&mut self, slot: Slot, row: &ActiveEffect, change: EffectChange) {
        let effect = &self.catalog.effects[row.effect];
        let actions =
            if change == EffectChange::Expired { &effect.on_expire } else { &effect.on_remove };
        let context = (!actions.is_empty()).then(|| self.reader().effect_context(slot, row));
        self.drop_effect(slot, row.serial, change);
        if let Some(mut context) = context {
            let fitted = !effect.reads_last_stacks
                || context.values.set(ValueKey::LAST_STACKS, row.stacks.into());
            self.expect_room(fitted, context.target, Limit::Values);
            self.run_actions(slot, actions, &context);
        }
    }

    /// Takes some stacks off a row that the caller then stores. A shield loses their share of its
    /// pool.
    pub(super) fn lose_stacks(&mut self, slot: Slot, row: &mut ActiveEffect, count: u16) {
        let before = row.stacks;
        row.stacks = before.saturating_sub(count).max(1);
        if let Some(pool) =
            self.reader().shield(slot, row).filter(|_| !self.catalog.effects[row.effect].pays())
        {
            self.set_shield(slot, row, (pool * row.stacks.into() / before.into()).tidy());
        }
        self.report(slot, row, EffectChange::Stacks(row.stacks));
        self.mark_modified(slot, &self.catalog.effects[row.effect]);
    }

    /// Takes stacks off each effect that matches, and removes those left with none.
    pub(super) fn remove_stacks(
        &mut self,
        slot: Slot,
        count: u16,
        unwanted: impl Fn(&ActiveEffect) -> bool,
    ) -> bool {
        let mut any = self.remove_effects(slot, |it| it.stacks <= count && unwanted(it));
        for index in 0..self.state.count::<ActiveEffect>(slot) {
            let Some(mut row) = self.state.row(slot, index).filter(&unwanted) else { continue };
            any = true;
            if count > 0 {
                self.lose_stacks(slot, &mut row, count);
                self.store_effect(slot, &row);
            }
        }
        any
    }

    /// Removes effects early, as one change; false if there were none.
    pub fn remove_effects(&mut self, slot: Slot, unwanted: impl Fn(&ActiveEffect) -> bool) -> bool {
        self.as_one_change(|gas| {
            let mut any = false;
            while let Some(row) = gas.state.find(slot, &unwanted) {
                gas.finish_effect(slot, &row, EffectChange::Removed);
                any = true;
            }
            any
        })
    }
}
