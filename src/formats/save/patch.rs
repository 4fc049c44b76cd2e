//! Updates a loaded, valid state to match rules that have changed.

use super::Fate;
use super::field_text::NameResolver;
use super::records::{GrantedAbility, RuleGrant};
use super::rule_grants::{self, RuleGrants};
use super::tables::SavedActor;
use crate::base::ids::*;
use crate::data::catalog::{AbilityGrant, DurationPolicy, Formula, Function};
use crate::sim::gas::Call;
use crate::sim::outputs::{EffectChange, EndReason, PawnStage};
use crate::sim::step::Engine;
use crate::state::*;

pub(super) fn all(
    engine: &mut Engine<'_>,
    saved_actors: &[SavedActor],
    restarts: &[ExecutionHandle],
    resolver: &mut NameResolver<'_>,
) {
    // Attributes that are already marked are not queued for recomputing. Marking them all keeps any
    // from being clamped to a half-patched bound.
    set_marks(engine.state_mut(), true);
    let live = |engine: &Engine<'_>, saved: &SavedActor| engine.state.slot(saved.actor.id);
    let due: Vec<_> = saved_actors
        .iter()
        .map(|it| RuleGrants::of(engine.catalog, &engine.state, it.slot()))
        .collect();
    for (saved, due) in
        saved_actors.iter().zip(&due).filter(|_| !resolver.same_rules).collect::<Vec<_>>()
    {
        let Some(slot) = live(engine, saved) else { continue };
        resolver.subject.clone_from(&saved.subject);
        let mut patch = Patch { engine: engine.reborrow(), slot, resolver };
        patch.apply_grant_changes(due.without(&saved.rule_grants), &saved.rule_grants.without(due));
        patch.update_effects();
        patch.update_held_sets();
        patch.drop_broken_ties();
        let own = restarts.iter().filter(|it| it.actor == saved.actor.id);
        own.for_each(|run| patch.restart(run.serial));
    }

    engine.recompute_unattributed();
    set_marks(engine.state_mut(), false);
    for slot in engine.state.slots().filter(|_| !resolver.same_rules) {
        let attributes = engine.state.rows::<AttributeValue>(slot).to_vec();
        attributes.iter().for_each(|it| engine.mark_dirty(slot, it.attribute));
    }
    for slot in engine.state.slots() {
        if !engine.state.actor(slot).is_free() {
            engine.invalidate_requirements(slot);
        }
    }
    engine.check_late_requirements();
    engine.state_mut().pack(true);
}

fn set_marks(state: &mut State, marked: bool) {
    for slot in state.slots() {
        let rows = state.rows_mut::<AttributeValue>(slot).iter_mut();
        rows.for_each(|it| it.flags.set(AttributeValue::MARKED, marked));
    }
}

/// Whether a formula reads nothing but its level, so that it can be evaluated again at any time.
fn depends_only_on_level(formula: &Formula) -> bool {
    match formula {
        Formula::Constant(_) | Formula::Level => true,
        Formula::Read(_) | Formula::Carried(_) => false,
        Formula::Call(Function::Random | Function::Custom(_), _) => false,
        Formula::Call(_, arguments) => arguments.iter().all(depends_only_on_level),
        Formula::Binary(_, sides) => sides.iter().all(depends_only_on_level),
    }
}

struct Patch<'p, 'a> {
    engine: Engine<'p>,
    slot: Slot,
    resolver: &'p mut NameResolver<'a>,
}

impl Patch<'_, '_> {
    /// Grants what the patch added, then removes what it withdrew. In that order, something that
    /// only moved between sets is never lost.
    fn apply_grant_changes(&mut self, added: RuleGrants, withdrawn: &RuleGrants) {
        let Self { engine, slot, resolver } = self;
        let (catalog, slot, actor) = (engine.catalog, *slot, *engine.state.actor(*slot));
        for &RuleGrant { thing, .. } in &added.attributes {
            if engine.state.attribute(slot, thing).is_none() {
                resolver.note(Fate::Added, thing);
            }
            engine.add_attributes(slot, &[thing], &[]);
        }
        for &RuleGrant { thing, .. } in &withdrawn.attributes {
            engine.remove_attributes(slot, &[thing]);
            if engine.state.attribute(slot, thing).is_none() {
                resolver.note(Fate::Removed, thing);
            }
        }
        for &RuleGrant { thing, .. } in &added.tags {
            resolver.note(Fate::Added, thing);
            engine.add_loose_tag(slot, thing);
        }
        for &RuleGrant { thing, .. } in &withdrawn.tags {
            resolver.note(Fate::Removed, thing);
            engine.remove_loose_tag(slot, thing);
        }
        for &(tag, count) in actor.kind.get().iter().flat_map(|&kind| &catalog.kinds[kind].stats) {
            if added.stats.iter().any(|it| it.thing == tag) && engine.state.stat(slot, tag) == 0 {
                resolver.note(Fate::Added, tag);
                engine.set_stat(slot, tag, count);
            }
        }
        self.apply_ability_changes(added.abilities, &withdrawn.abilities);
        self.apply_effect_changes(&added.effects, &withdrawn.effects);
    }

    fn apply_ability_changes(
        &mut self,
        mut added: Vec<RuleGrant<GrantedAbility>>,
        withdrawn: &[RuleGrant<GrantedAbility>],
    ) {
        let Self { engine, slot, resolver } = self;
        let (catalog, slot, actor) = (engine.catalog, *slot, *engine.state.actor(*slot));
        let definitions: Vec<(_, AbilityGrant)> =
            rule_grants::abilities(catalog, &engine.state, slot).collect();
        for &RuleGrant { giver, thing: GrantedAbility { ability, input, .. } } in withdrawn {
            let is_it = |it: &Grant| (it.giver, it.ability, it.input) == (giver, ability, input);
            let Some(grant) = engine.state.find_grant(slot, is_it) else { continue };
            // An ability whose grant changed only its button or level keeps running.
            let replacement =
                added.iter().position(|it| (it.giver, it.thing.ability) == (giver, ability));
            if let Some(GrantedAbility { input, level, .. }) =
                replacement.map(|it| added.remove(it).thing)
            {
                let level = if level > 0 { level } else { grant.level };
                engine.state_mut().store_grant(slot, Grant { input, level, ..grant });
            } else if !grant.flags.has(Grant::KEEP_ON_REMOVAL) {
                let serial = grant.serial;
                resolver.note(Fate::Removed, ability);
                engine.end_where(slot, EndReason::Revoked, |it| it.grant == serial);
                engine.state_mut().remove_grant(slot, serial);
            }
        }
        for rule_grant in added {
            let Some((_, definition)) = definitions.iter().find(|it| it.0 == rule_grant) else {
                continue;
            };
            let effect = engine.state.effect(slot, rule_grant.giver);
            let (source, level) =
                effect.map_or((actor.id, actor.level), |it| (it.source, it.level));
            resolver.note(Fate::Added, definition.ability);
            engine.give_ability(slot, definition, rule_grant.giver, source, level);
        }
        for grant in engine.state.rows::<Binding>(slot).to_vec() {
            engine.listen_for(slot, grant.ability);
        }
    }

    fn apply_effect_changes(
        &mut self,
        added: &[RuleGrant<EffectId>],
        withdrawn: &[RuleGrant<EffectId>],
    ) {
        let Self { engine, slot, resolver } = self;
        let (slot, Actor { id, level, .. }) = (*slot, *engine.state.actor(*slot));
        for &RuleGrant { giver, thing } in withdrawn {
            let is_it = |it: &ActiveEffect| (it.effect, it.tie) == (thing, giver);
            if let Some(row) = engine.state.find(slot, is_it) {
                resolver.note(Fate::Removed, thing);
                engine.drop_effect(slot, row.serial, EffectChange::Removed);
            }
        }
        for &RuleGrant { giver, thing } in added {
            resolver.note(Fate::Added, thing);
            let spec = engine.make_spec(thing, &Context { level, ..Context::between(id, id) });
            engine.apply_effect(&EffectRequest { serial: giver, ..spec });
        }
    }

    /// Recomputes active effects' durations and magnitudes under the new rules, except those that
    /// depend on past state.
    fn update_effects(&mut self) {
        let (engine, slot) = (&mut self.engine, self.slot);
        for (place, mut row) in
            engine.state.rows::<ActiveEffect>(slot).to_vec().into_iter().enumerate()
        {
            let effect = &engine.catalog.effects[row.effect];
            let context = refill_captures(engine, slot, &row);
            let call = Call::of(&context);
            let is_due = match &effect.duration {
                DurationPolicy::Frames(formula) => {
                    row.ends == NEVER || depends_only_on_level(formula)
                }
                _ => true,
            };
            if is_due {
                let old = row.duration;
                row.duration = engine.evaluate_span(&effect.duration, &call);
                let latest = engine.state.time_on(slot, effect.clock).saturating_add(row.duration);
                row.ends = match row.duration {
                    NEVER => NEVER,
                    new if new == old => row.ends,
                    _ => row.ends.min(latest),
                };
                engine.state_mut().rows_mut(slot)[place] = row;
            }
            let modifiers = effect.modifiers.iter().zip(0..).filter(|_| effect.holds_modifiers());
            for (modifier, index) in modifiers {
                let is_it = |it: &HeldModifier| (it.effect, it.index) == (row.serial, index);
                let is_held = engine.state.find(slot, is_it).is_some();
                if is_held && depends_only_on_level(&modifier.value)
                    || !is_held && modifier.source_requires.is_none()
                {
                    let (value, attribute) =
                        (engine.evaluate(&modifier.value, &call), modifier.attribute);
                    match engine.state_mut().find_mut(slot, is_it) {
                        Some(held) => held.value = value,
                        None => engine.state_mut().push(
                            slot,
                            HeldModifier { value, effect: row.serial, attribute, index },
                        ),
                    }
                }
            }
        }
    }

    /// Updates the ability sets that the actor has from its mode, pawn and equipped item.
    fn update_held_sets(&mut self) {
        let Self { engine, slot, resolver } = self;
        let (flow, slot) = (&engine.catalog.flow, *slot);
        let life = engine.state.row::<Life>(slot, 0);
        let seated = life.is_some_and(|it| it.flags.has(Life::SEATED));
        let mode = engine.state.matches.first().and_then(|it| it.mode.get()).filter(|_| seated);
        let pawn = life.filter(|it| it.stage >= PawnStage::DataInitialized as u16);
        let item = engine.state.find(slot, |it: &Holding| it.flags.has(Holding::EQUIPPED));
        let due = [
            (Holding::FROM_MODE, mode.map(|it| &flow.modes[it].ability_sets)),
            (
                Holding::FROM_PAWN,
                pawn.and_then(|it| it.pawn.get()).map(|it| &flow.pawns[it].ability_sets),
            ),
            (
                Holding::FROM_ITEM,
                item.and_then(|it| it.item.get()).map(|it| &flow.items[it].ability_sets),
            ),
        ];
        for (from, due) in due {
            let mut due = due.cloned().unwrap_or_default();
            for holding in
                engine.state.rows::<Holding>(slot).to_vec().iter().filter(|it| it.flags.has(from))
            {
                let receipt = engine.state.find(slot, |it: &SetGrant| it.serial == holding.receipt);
                let set = receipt.and_then(|it| it.set.get());
                if let Some(place) = due.iter().position(|&it| Some(it) == set) {
                    due.remove(place);
                    continue;
                }
                set.into_iter().for_each(|set| resolver.note(Fate::Removed, set));
                engine.state_mut().remove(slot, |it: &Holding| it == holding);
                receipt.iter().for_each(|receipt| engine.revoke(slot, receipt));
            }
            due.iter().for_each(|&set| resolver.note(Fate::Added, set));
            engine.hold_sets(slot, &due, from);
        }
        // If the equipped item is gone, the first remaining item takes its place.
        let chosen =
            |it: &Holding| it.flags.has(Holding::EQUIPPED) || it.flags.has(Holding::WANTED);
        if engine.state.find(slot, chosen).is_none() {
            let first = engine.state_mut().find_mut(slot, |it: &Holding| it.item.get().is_some());
            first.into_iter().for_each(|it| it.flags.set(Holding::WANTED, true));
        }
    }

    /// Removes the effects and grants that were tied to an execution that was left out.
    fn drop_broken_ties(&mut self) {
        let (engine, slot) = (&mut self.engine, self.slot);
        for row in engine.state.rows::<ActiveEffect>(slot).to_vec() {
            let tie = ExecutionHandle { actor: row.source, serial: row.tie };
            if row.flags.has(ActiveEffect::TIED_TO_SOURCE) && !engine.state.is_running(tie) {
                self.resolver.note(Fate::Removed, row.effect);
                engine.drop_effect(slot, row.serial, EffectChange::Removed);
            }
        }
        for row in engine.state.rows::<SetGrant>(slot).to_vec() {
            let is_loose =
                row.tie != ExecutionHandle::default() && !engine.state.is_running(row.tie);
            if is_loose && engine.state.find(slot, |it: &SetGrant| *it == row).is_some() {
                engine.revoke(slot, &row);
            }
        }
    }

    /// Restarts an execution's timeline and waits. The ability is not activated again, so nothing
    /// is paid twice and a death still counts once.
    fn restart(&mut self, serial: Serial) {
        let (engine, slot) = (&mut self.engine, self.slot);
        let Some(mut run) = engine.state.execution(slot, serial) else { return };
        let (ability, now) =
            (&engine.catalog.abilities[run.ability], engine.state.local_time(slot));
        let context = engine.reader().execution_context(slot, &run);
        let length =
            ability.duration.as_ref().map(|it| engine.evaluate_span(it, &Call::of(&context)));
        run.ends = now.saturating_add(length.unwrap_or(NEVER));
        let period = ability.channel.filter(|_| run.flags.has(Execution::COMMITTED));
        run.next_payment = now.saturating_add(period.unwrap_or(NEVER));
        engine
            .state_mut()
            .find_mut(slot, |it: &Execution| it.serial == serial)
            .into_iter()
            .for_each(|it| *it = run);
        self.resolver.note(Fate::Restarted, run.ability);
        engine.start_waits(slot, &run, None);
        if let Some(timeline) = ability.timeline {
            engine.start_timeline(slot, &run, timeline, 0);
        }
    }
}

/// Returns an effect's context. Values that its formulas capture only under the new rules are read
/// from the current state.
fn refill_captures(engine: &mut Engine<'_>, slot: Slot, row: &ActiveEffect) -> Context {
    let effect = &engine.catalog.effects[row.effect];
    let mut context = engine.reader().effect_context(slot, row);
    for &key in &effect.carries {
        let reading = key.as_capture().and_then(|index| engine.catalog.captures.get(index));
        if let Some(reading) = reading.filter(|_| context.values.get(key).is_none()) {
            let value = engine.reader().read(reading, &Call::of(&context));
            // If there is no room, the value reads as zero, like any value that was never set.
            _ = context.values.set(key, value);
        }
    }
    if effect.reads_values_later {
        engine.state_mut().keep_values(slot, row.serial, context.values.iter());
    }
    context
}
