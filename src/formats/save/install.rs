//! From records to a running match. Saves and snapshots both load this way.
//!
//! A state with the same rules and the same simulation version is only read and validated. Any
//! other goes through more steps: realign, adapt, derive, validate, patch, and report.

use std::collections::BTreeSet;

use super::realign::{self, OldRules};
use super::report::{Listing, Restarted};
use super::rule_grants::RuleGrants;
use super::running::Running;
use super::{Change, Fate, dormant, grants, rebuild};
use crate::api::{Dormant, Game, Simulation};
use crate::base::ids::ExecutionHandle;
use crate::data::catalog::{NameKind, Tables};
use crate::formats::container::FileError;
use crate::formats::field_text::Resolver;
use crate::formats::records::{Index, describe_fault, subject};
use crate::sim::step::Engine;
use crate::state::{AttributeValue, State};

fn validate(state: &State, catalog: &Tables) -> Result<(), FileError> {
    state.validate(catalog).map_err(|fault| describe_fault(state, fault))
}

/// Finishes a state that was read under its own rules.
pub(in crate::formats) fn unpatched(
    mut state: State,
    catalog: &Tables,
    is_exact: bool,
) -> Result<State, FileError> {
    if !is_exact {
        rebuild::derive(&mut state, catalog, false);
    }
    validate(&state, catalog)?;
    state.commit();
    Ok(state)
}

/// A save that has been read under other rules.
pub(super) struct Patch<'p, 'a> {
    pub records: &'p Index<'p>,
    pub resolver: &'p mut Resolver<'a>,
    pub old: &'p OldRules<'a>,
    /// The dormant values whose names are in the rules again, each with its index there.
    pub waking: Vec<(Dormant, usize)>,
}

impl Patch<'_, '_> {
    /// Puts `state` into `sim`, which has just been set up. Returns the changes that this made, and
    /// the dormant values that could not be restored.
    pub fn apply<G: Game>(
        mut self,
        mut state: State,
        sim: &mut Simulation<G>,
    ) -> Result<(Vec<Change>, Vec<Dormant>), FileError> {
        let catalog = self.resolver.catalog;
        let restarts = realign::all(&mut state, catalog, self.old);
        let before = Listing::of(&state, catalog);
        rebuild::adapt(&mut state, catalog, &sim.state);
        rebuild::derive(&mut state, catalog, true);
        validate(&state, catalog)?;
        sim.set_state(state);
        let (mut changes, restarted) = sim.with_engine(|engine, _| self.run(engine, &restarts))?;
        validate(&sim.state, catalog)?;
        changes.extend(before.changes_to(&Listing::of(&sim.state, catalog), &restarted));
        Ok((changes, self.waking.into_iter().map(|it| it.0).collect()))
    }

    fn run(
        &mut self,
        engine: &mut Engine<'_>,
        restarts: &[ExecutionHandle],
    ) -> Result<(Vec<Change>, Restarted), FileError> {
        let (mut changes, mut restarted) = (Vec::new(), BTreeSet::new());
        let mut actors = Vec::new();
        for slot in engine.state.taken_slots() {
            let actor = engine.state.actor(slot);
            self.resolver.subject = subject(actor.id, actor.player());
            let saved = RuleGrants::read(self.records, self.resolver)?;
            actors.push((
                slot,
                self.resolver.subject.clone(),
                saved,
                RuleGrants::of(engine.catalog, &engine.state, slot),
            ));
        }
        // An attribute that is marked already is not queued for recomputing. Marking them all keeps
        // any from being clamped to a half-patched bound.
        set_marks(engine.state_mut(), true);
        for (slot, subject, saved, due) in actors {
            let (actor, resolver) = (engine.state.id(slot), &*self.resolver);
            let mut running = Running { engine: engine.reborrow(), slot, old: self.old, resolver };
            // What is granted from here on starts as the new rules say, and needs no updating.
            running.update_effects();
            running.update_executions();
            running.update_cooldowns();
            running.start_new_waits();
            running.update_passives();
            grants::update(&mut running.engine, slot, &saved, &due);
            running.join_stacks();
            running.update_ties();
            for run in restarts.iter().filter(|it| it.actor == actor) {
                let Some(ability) = running.restart(run.serial) else { continue };
                let name = resolver.catalog.names.name(ability);
                changes.push(Change::new(
                    &subject,
                    Fate::Restarted,
                    crate::base::ids::AbilityId::KIND,
                    name,
                ));
                restarted.insert((actor, run.serial));
            }
        }
        engine.recompute_unattributed();
        set_marks(engine.state_mut(), true);
        self.waking.retain(|(dormant, index)| !dormant::wake(engine, dormant, *index));

        set_marks(engine.state_mut(), false);
        for slot in engine.state.taken_slots().collect::<Vec<_>>() {
            let attributes = engine.state.rows::<AttributeValue>(slot).to_vec();
            attributes.iter().for_each(|it| engine.mark_dirty(slot, it.attribute));
            engine.invalidate_requirements(slot);
        }
        engine.check_late_requirements();
        Ok((changes, restarted))
    }
}

fn set_marks(state: &mut State, marked: bool) {
    for slot in state.slots() {
        let rows = state.rows_mut::<AttributeValue>(slot).iter_mut();
        rows.for_each(|it| it.flags.set(AttributeValue::MARKED, marked));
    }
}
