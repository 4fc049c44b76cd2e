//! Updating what is running after a patch: effects, executions, and whatever passives have tied to
//! themselves.

use super::outline::{List, Paired, later_actions, made_by};
use super::realign::OldRules;
use crate::base::ids::*;
use crate::base::math::Num;
use crate::data::catalog::{
    Action, DurationPolicy, Formula, Function, NameList, Verb, WaitCondition,
};
use crate::data::rules::Policy;
use crate::formats::field_text::Resolver;
use crate::sim::gas::Call;
use crate::sim::outputs::{EffectChange, EndReason};
use crate::sim::step::Engine;
use crate::state::*;

/// What is running on one actor.
pub(super) struct Running<'p, 'a> {
    pub engine: Engine<'p>,
    pub slot: Slot,
    pub old: &'p OldRules<'a>,
    pub resolver: &'p Resolver<'a>,
}

/// Whether a formula reads only its level, curves and the `kept` values, so that working it out
/// again gives what it would have given at the time.
fn is_repeatable(formula: &Formula, kept: &Values) -> bool {
    all_terms(formula, &|term| match term {
        Formula::Read(_) | Formula::Call(Function::Random | Function::Custom(_), _) => false,
        Formula::Carried(key) => kept.get(*key).is_some(),
        _ => true,
    })
}

/// Whether a formula reads a caller's value that was not kept, as saves of format 1 kept few.
fn lacks_caller_value(formula: &Formula, kept: &Values) -> bool {
    !all_terms(
        formula,
        &|term| !matches!(term, Formula::Carried(key) if key.is_read_by_code() && kept.get(*key).is_none()),
    )
}

fn all_terms(formula: &Formula, holds: &dyn Fn(&Formula) -> bool) -> bool {
    holds(formula)
        && match formula {
            Formula::Call(_, arguments) => arguments.iter().all(|it| all_terms(it, holds)),
            Formula::Binary(_, sides) => sides.iter().all(|it| all_terms(it, holds)),
            _ => true,
        }
}

impl Running<'_, '_> {
    /// What the save says of the part that is now at `place`: whether its formula has been patched.
    /// `None` if the part is new.
    fn is_patched(&self, list: List, place: usize) -> Option<bool> {
        let Some(parts) = self.old.parts(list) else { return Some(false) };
        parts.iter().find(|it| it.place == Some(place)).map(|it| !it.is_detail_same)
    }

    /// Merges the copies of an effect that now stacks. The latest application wins, as in any
    /// stack.
    pub fn join_stacks(&mut self) {
        let (engine, slot) = (&mut self.engine, self.slot);
        for earlier in engine.state.rows::<ActiveEffect>(slot).to_vec() {
            let Some(stacking) = &engine.catalog.effects[earlier.effect].stacking else { continue };
            let Some(earlier) = engine.state.effect(slot, earlier.serial) else { continue };
            let joins = |it: &ActiveEffect| {
                it.serial > earlier.serial && it.stacks_with(&earlier, stacking.by)
            };
            if let Some(later) = engine.state_mut().find_mut(slot, joins) {
                later.stacks = later.stacks.saturating_add(earlier.stacks).min(stacking.most());
                engine.drop_effect(slot, earlier.serial, EffectChange::Removed);
            }
        }
    }

    /// Calculates each effect's duration and magnitudes under the new rules, from the values that
    /// it landed with. A random roll is kept, unless its formula has been patched.
    pub fn update_effects(&mut self) {
        for row in self.engine.state.rows::<ActiveEffect>(self.slot).to_vec() {
            let kept = self.engine.reader().effect_context(self.slot, &row).values;
            let context = self.refill_captures(&row);
            self.update_duration(row, &kept, &Call::of(&context));
            self.update_shield(&row, &Call::of(&context));
            if self.engine.catalog.effects[row.effect].holds_modifiers() {
                self.update_modifiers(&row, &kept, &Call::of(&context));
            }
        }
    }

    /// An effect's context. Values that only the new rules capture are read from the present state.
    fn refill_captures(&mut self, row: &ActiveEffect) -> Context {
        let (engine, slot) = (&mut self.engine, self.slot);
        let mut context = engine.reader().effect_context(slot, row);
        let before = context.values;
        for &key in &engine.catalog.effects[row.effect].carries {
            let reading = key.as_capture().and_then(|index| engine.catalog.captures.get(index));
            if let Some(reading) = reading.filter(|_| context.values.get(key).is_none()) {
                let value = engine.reader().read(reading, &Call::of(&context));
                // If there is no room, the value reads as zero, like any value that was never set.
                _ = context.values.set(key, value);
            }
        }
        // A format 1 save lacks some captures that an effect's magnitudes were calculated from. If
        // today's values were kept, the next patch would mistake them for the originals.
        let is_read_later = self.old.parts(List::Duration(row.effect)).is_some()
            || engine.catalog.effects[row.effect].reads_values_later();
        if context.values != before && is_read_later {
            engine.state_mut().keep_values(slot, row.serial, context.values.iter());
        }
        context
    }

    /// A shield keeps what it has left, up to its new amount. An effect that has just become a
    /// shield gets the full amount.
    fn update_shield(&mut self, row: &ActiveEffect, call: &Call<'_>) {
        let (engine, slot) = (&mut self.engine, self.slot);
        let effect = &engine.catalog.effects[row.effect];
        let Some(absorbs) = &effect.absorbs else { return };
        let left = engine.state.kept_value(slot, row.serial, ValueKey::SHIELD);
        // A stack remembers only its last cast, and earlier ones may have been stronger.
        let may_be_mixed = effect.stacking.is_some() && absorbs.amount.constant().is_none();
        if left.is_none() || (!may_be_mixed && is_repeatable(&absorbs.amount, &call.context.values))
        {
            let whole = engine.evaluate(&absorbs.amount, call).max(Num::ZERO) * row.stacks.into();
            if left.is_none_or(|it| it > whole) {
                engine.remember(slot, row.serial, [(ValueKey::SHIELD, whole)]);
            }
        }
    }

    /// The time left is kept, up to the new duration.
    fn update_duration(&mut self, mut row: ActiveEffect, kept: &Values, call: &Call<'_>) {
        let effect = &self.engine.catalog.effects[row.effect];
        if let DurationPolicy::Frames(formula) = &effect.duration {
            let is_patched = self.is_patched(List::Duration(row.effect), 0) == Some(true)
                && !lacks_caller_value(formula, kept);
            // A resisted application may have left its stack the time of an earlier one.
            let is_known = is_repeatable(formula, kept)
                && (effect.stacking.is_none() || kept.get(ValueKey::RESISTED).is_none());
            if !(row.ends == NEVER || is_patched || is_known) {
                return;
            }
        }
        let (engine, old) = (&mut self.engine, row.duration);
        row.duration =
            engine.duration_of(&row, call, kept.get(ValueKey::RESISTED).unwrap_or(Num::ONE));
        row.ends = match row.duration {
            NEVER => NEVER,
            new if new == old => row.ends,
            new => row.ends.min(engine.state.time_on(self.slot, effect.clock).saturating_add(new)),
        };
        let stored =
            engine.state_mut().find_mut(self.slot, |it: &ActiveEffect| it.serial == row.serial);
        stored.into_iter().for_each(|it| *it = row);
    }

    fn update_modifiers(&mut self, row: &ActiveEffect, kept: &Values, call: &Call<'_>) {
        let slot = self.slot;
        for (modifier, index) in self.engine.catalog.effects[row.effect].modifiers.iter().zip(0..) {
            let is_it = |it: &HeldModifier| (it.effect, it.index) == (row.serial, index);
            let is_held = self.engine.state.find(slot, is_it).is_some();
            let is_patched =
                self.is_patched(List::Modifiers(row.effect), index.into()).unwrap_or(true);
            let follows = |formula| {
                is_repeatable(formula, kept) || (is_patched && !lacks_caller_value(formula, kept))
            };
            let engine = &mut self.engine;
            let counts = match &modifier.source_requires {
                Some(condition) if follows(condition) => {
                    engine.evaluate(condition, call) != Num::ZERO
                }
                Some(_) => is_held,
                None => true,
            };
            if !counts {
                engine.state_mut().remove(slot, is_it);
            } else if !is_held || follows(&modifier.value) {
                let Some(value) = engine.held_value(modifier, call) else { continue };
                let attribute = modifier.attribute;
                match engine.state_mut().find_mut(slot, is_it) {
                    Some(held) => held.value = value,
                    None => engine
                        .state_mut()
                        .push(slot, HeldModifier { value, effect: row.serial, attribute, index }),
                }
            }
        }
    }

    /// Each execution, channel and delay keeps the time that it has left, up to its new length.
    pub fn update_executions(&mut self) {
        let (slot, none) = (self.slot, <Values as bytemuck::Zeroable>::zeroed());
        let now = self.engine.state.local_time(slot);
        for mut run in self.engine.state.rows::<Execution>(slot).to_vec() {
            let ability = &self.engine.catalog.abilities[run.ability];
            let context = self.engine.reader().execution_context(slot, &run);
            // An execution's values change as it runs, so a formula that reads them is not repeatable.
            let latest = |this: &mut Self, list, place, formula| {
                let follows =
                    this.is_patched(list, place) == Some(true) || is_repeatable(formula, &none);
                if follows {
                    now.saturating_add(this.engine.evaluate_frames(formula, &Call::of(&context)))
                } else {
                    NEVER
                }
            };
            if let Some(DurationPolicy::Frames(formula)) = &ability.duration {
                run.ends = run.ends.min(latest(self, List::Timing(run.ability), 0, formula));
            }
            let period = ability.channel.as_ref().and_then(Formula::whole);
            if let Some(period) = period.filter(|_| run.next_payment != NEVER) {
                run.next_payment = run.next_payment.min(now.saturating_add(period));
            }
            self.store(run);
            for index in 0..self.engine.state.count::<ActiveWait>(slot) {
                let row = self.engine.state.rows::<ActiveWait>(slot)[index];
                let wait = ability
                    .waits
                    .get(usize::from(row.index))
                    .filter(|_| row.execution == run.serial);
                if let Some(WaitCondition::Delay(formula)) = wait.map(|it| &it.until) {
                    let deadline = row.deadline.min(latest(
                        self,
                        List::Waits(run.ability),
                        row.index.into(),
                        formula,
                    ));
                    self.engine.state_mut().rows_mut::<ActiveWait>(slot)[index].deadline = deadline;
                }
            }
        }
    }

    /// Starts the waits that a patch has added to an ability that is running. Those that it had go
    /// on, and one that has fired does not fire again.
    pub fn start_new_waits(&mut self) {
        for run in self.engine.state.rows::<Execution>(self.slot).to_vec() {
            let Some(saved) = self.old.parts(List::Waits(run.ability)) else { return };
            for (wait, index) in self.engine.catalog.abilities[run.ability].waits.iter().zip(0..) {
                let is_over = wait.until_commit && run.flags.has(Execution::COMMITTED);
                if wait.name.is_none() && !is_over && saved.iter().all(|it| it.place != Some(index))
                {
                    self.engine.start_wait(self.slot, &run, index as u16, wait);
                }
            }
        }
    }

    fn store(&mut self, run: Execution) {
        let stored =
            self.engine.state_mut().find_mut(self.slot, |it: &Execution| it.serial == run.serial);
        stored.into_iter().for_each(|it| *it = run);
    }

    /// Restarts an execution's timeline and waits. The ability is not activated again, so nothing
    /// is paid twice and a death still counts once. Returns the ability, if it is still running.
    pub fn restart(&mut self, serial: Serial) -> Option<AbilityId> {
        let (engine, slot) = (&mut self.engine, self.slot);
        let mut run = engine.state.execution(slot, serial)?;
        let (ability, now) =
            (&engine.catalog.abilities[run.ability], engine.state.local_time(slot));
        let context = engine.reader().execution_context(slot, &run);
        let length =
            ability.duration.as_ref().map(|it| engine.evaluate_span(it, &Call::of(&context)));
        run.ends = now.saturating_add(length.unwrap_or(NEVER));
        let period = ability.channel.as_ref().filter(|_| run.flags.has(Execution::COMMITTED));
        let period = period.map(|it| engine.evaluate_interval(it, &Call::of(&context)));
        run.next_payment = now.saturating_add(period.unwrap_or(NEVER));
        self.store(run);
        // The waits and the timeline will tie their things again after the restart.
        let at_start = || ability.on_activate.iter().chain(&ability.on_commit).filter_map(made_by);
        for thing in later_actions(self.engine.catalog, run.ability).filter_map(made_by) {
            if at_start().all(|it| it != thing) {
                self.untie(context.execution_handle(), thing);
            }
        }
        self.engine.start_waits(slot, &run, None);
        if let Some(timeline) = ability.timeline {
            self.engine.start_timeline(slot, &run, timeline, 0);
        }
        Some(run.ability)
    }

    /// Starts the abilities that have become passives or endless passives, and ends those that are
    /// no longer endless passives.
    pub fn update_passives(&mut self) {
        let (engine, slot) = (&mut self.engine, self.slot);
        for grant in engine.state.rows::<Grant>(slot).to_vec() {
            let Some(saved) = self.old.parts(List::Passive(grant.ability)) else { return };
            let was_passive = !saved.is_empty();
            let (ability, its_own) =
                (&engine.catalog.abilities[grant.ability], |it: &Execution| {
                    it.grant == grant.serial
                });
            let actor = *engine.state.actor(slot);
            let is_newly_endless = ability.duration == Some(DurationPolicy::Infinite)
                && saved.iter().any(|it| !it.is_detail_same);
            if (!was_passive || is_newly_endless)
                && grant.is_usable()
                && actor.flags.has(Actor::READY)
                && engine.state.find(slot, its_own).is_none()
            {
                engine.start_if_on_spawn(actor.id, grant.ability, grant.serial);
            } else if was_passive
                && ability.policy != Policy::OnSpawn
                && ability.duration == Some(DurationPolicy::Infinite)
            {
                engine.end_where(slot, EndReason::Revoked, its_own);
            }
        }
    }

    /// Gives each execution what its ability now ties to it, and takes away what it no longer does.
    /// Actions that tie nothing have had their effect, and are not run again.
    pub fn update_ties(&mut self) {
        for run in self.engine.state.rows::<Execution>(self.slot).to_vec() {
            let ability = &self.engine.catalog.abilities[run.ability];
            let mut lists = vec![(List::TiedOnActivate(run.ability), &ability.on_activate)];
            if run.flags.has(Execution::COMMITTED) {
                lists.push((List::TiedOnCommit(run.ability), &ability.on_commit));
            }
            let handle =
                ExecutionHandle { actor: self.engine.state.id(self.slot), serial: run.serial };
            let mut outdated = self.unexplained_ties(handle, &run);
            let later = self.old.parts(List::TiedLater(run.ability)).unwrap_or_default();
            outdated.extend(
                later.iter().filter(|it| it.place.is_none()).filter_map(|it| self.thing_of(it)),
            );
            let mut actions = Vec::new();
            for (list, baked) in lists {
                let parts = self.old.parts(list);
                let patched = parts.iter().flat_map(|it| it.iter()).filter(|it| !it.is_text_same);
                outdated.extend(patched.filter_map(|it| self.thing_of(it)));
                for (place, action) in baked.iter().filter(|it| made_by(it).is_some()).enumerate() {
                    let has_run = match &parts {
                        Some(parts) => {
                            parts.iter().any(|it| it.place == Some(place) && it.is_text_same)
                        }
                        None => {
                            ability.policy != Policy::OnSpawn
                                || !self.is_effect_lacking(handle, action)
                        }
                    };
                    actions.push((action, has_run));
                }
                // An effect that is no longer tied stays, applied as the rules now say.
                let is_untied = |it: &&Action| {
                    let is_it = |part: &Paired| matches!(it.verb, Verb::Apply(effect) if self.thing_of(part) == Some((NameList::EffectId, effect.index())));
                    !it.tied
                        && parts
                            .iter()
                            .flat_map(|it| it.iter())
                            .any(|part| part.place.is_none() && is_it(part))
                };
                actions.extend(baked.iter().filter(is_untied).map(|it| (it, false)));
            }
            outdated.iter().for_each(|&thing| self.untie(handle, thing));
            actions.retain(|(action, has_run)| {
                !has_run || made_by(action).is_some_and(|it| outdated.contains(&it))
            });
            actions.iter().filter(|it| !it.1).for_each(|it| self.drop_untied_twin(&run, it.0));
            self.run_at_once(run.serial, actions.into_iter().map(|it| it.0));
        }
    }

    /// Takes off the endless effect that an action applied before a patch made it `tied`.
    fn drop_untied_twin(&mut self, run: &Execution, action: &Action) {
        let (actor, engine) = (self.engine.state.id(self.slot), &mut self.engine);
        let Verb::Apply(effect) = action.verb else { return };
        let mut all = engine.catalog.abilities[run.ability].actions();
        let is_still_untied =
            all.any(|it| !it.tied && matches!(it.verb, Verb::Apply(other) if other == effect));
        let is_twin = |it: &ActiveEffect| {
            (it.effect, it.source, it.ability.get()) == (effect, actor, Some(run.ability))
                && it.tie == Serial::NONE
        };
        if let Some(twin) =
            engine.state.find(self.slot, is_twin).filter(|it| it.ends == NEVER && !is_still_untied)
        {
            engine.drop_effect(self.slot, twin.serial, EffectChange::Removed);
        }
    }

    fn thing_of(&self, part: &Paired) -> Option<(NameList, usize)> {
        let list = NameList::ALL.into_iter().find(|it| it.kind() == part.old.detail)?;
        Some((list, self.resolver.look_up(list, &part.old.class)?))
    }

    fn tied_effects(&self, handle: ExecutionHandle) -> impl Iterator<Item = &ActiveEffect> {
        let state = &self.engine.state;
        state
            .with::<ActiveEffect>()
            .flat_map(|slot| state.rows::<ActiveEffect>(slot))
            .filter(move |it| it.is_tied_to(handle))
    }

    /// For a save that has no outlines: the effects that a passive applied, and none of its actions
    /// would now.
    fn unexplained_ties(&self, handle: ExecutionHandle, run: &Execution) -> Vec<(NameList, usize)> {
        let ability = &self.engine.catalog.abilities[run.ability];
        if self.old.parts(List::Timing(run.ability)).is_some()
            || ability.policy != Policy::OnSpawn
            || ability.timeline.is_some()
        {
            return Vec::new();
        }
        let own = self.tied_effects(handle).filter(|it| it.ability.get() == Some(run.ability));
        let things = own.map(|it| (NameList::EffectId, it.effect.index()));
        things.filter(|&thing| ability.actions().all(|it| made_by(it) != Some(thing))).collect()
    }

    /// Whether an action always applies an endless effect, which the execution does not have.
    fn is_effect_lacking(&self, handle: ExecutionHandle, action: &Action) -> bool {
        let Some((NameList::EffectId, index)) = made_by(action) else { return false };
        self.engine.catalog.effects[EffectId::at(index)].duration == DurationPolicy::Infinite
            && action.condition.is_none()
            && self.tied_effects(handle).all(|it| it.effect.index() != index)
    }

    /// Removes each effect, set or actor of one definition that is tied to an execution.
    fn untie(&mut self, handle: ExecutionHandle, (list, index): (NameList, usize)) {
        let engine = &mut self.engine;
        for slot in engine.state.taken_slots().collect::<Vec<_>>() {
            let is_effect = |it: &ActiveEffect| {
                list == NameList::EffectId && it.effect.index() == index && it.is_tied_to(handle)
            };
            while let Some(row) = engine.state.find(slot, is_effect) {
                engine.drop_effect(slot, row.serial, EffectChange::Removed);
            }
            let is_set = |it: &SetGrant| {
                list == NameList::AbilitySetId
                    && it.set.get() == Some(AbilitySetId::at(index))
                    && it.tie == handle
            };
            while let Some(row) = engine.state.find(slot, is_set) {
                engine.revoke(slot, &row);
            }
            let actor = *engine.state.actor(slot);
            if list == NameList::KindId
                && actor.kind.get() == Some(KindId::at(index))
                && actor.tie == handle
            {
                engine.request_change(ChangeRequest::new(ChangeRequest::DESPAWN, actor.id));
            }
        }
    }

    /// Runs actions, and serves the effects and grants that they ask for, so that no frame sees the
    /// old ties gone and the new ones still to come.
    fn run_at_once<'r>(&mut self, serial: Serial, actions: impl Iterator<Item = &'r Action>) {
        let engine = &mut self.engine;
        let (changes, effects) =
            (engine.state.changes.all().len(), engine.state.effects.all().len());
        engine.run_ability_actions(self.slot, serial, actions);
        for request in engine.state_mut().write::<owner::Gas>().changes().split_off(changes) {
            match request.op {
                ChangeRequest::GRANT => engine.serve_grant(&request),
                _ => engine.request_change(request),
            }
        }
        for request in engine.state_mut().write::<owner::Gas>().effects().split_off(effects) {
            match request.op {
                EffectRequest::APPLY => engine.apply_effect(&request),
                _ => engine.request_effect(&request),
            }
        }
    }
}
