//! The laws that compare two frames: a frame's outputs must match how its state changed.

use std::collections::{BTreeMap, BTreeSet};

use super::{Breach, Law};
use crate::api::{Game, Simulation};
use crate::base::ids::*;
use crate::sim::flow::match_result;
use crate::sim::outputs::{DeathStage, EffectChange, Limit, MatchResult, Output};
use crate::state::*;

/// Something that starts and ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Actor,
    Death,
    Execution(Serial),
    Effect(Serial),
    Grant(Serial),
}

/// A request that has a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Request {
    Activation(AbilityId),
    Effect(EffectId),
    Grant(Serial),
}

/// What the state held when a frame began.
#[derive(Clone, Debug)]
pub(super) struct Records {
    frame: Frame,
    things: BTreeSet<(ActorId, Thing)>,
    waiting: BTreeMap<(ActorId, Request), usize>,
    verdict: Option<(MatchResult, Vec<Score>)>,
    /// The sets of modes, pawns and items that an action has revoked.
    pub revoked: BTreeSet<Receipt>,
}

impl Records {
    /// Records `sim`'s current state. If `trusts` is true, any missing ability set is assumed to
    /// have been revoked, as if it were in `revoked`.
    pub fn of<G: Game>(sim: &Simulation<G>, revoked: &BTreeSet<Receipt>, trusts: bool) -> Self {
        let state = &sim.state;
        let (mut things, mut waiting, mut gone) =
            (BTreeSet::new(), BTreeMap::new(), BTreeSet::new());
        for slot in state.taken_slots() {
            let actor = state.id(slot);
            let is_dying =
                |it: &&Life| it.death != Serial::NONE && !it.flags.has(Life::DEATH_FINISHED);
            let own = (state.rows(slot).iter().filter(is_dying).map(|_| Thing::Death))
                .chain(state.rows::<Execution>(slot).iter().map(|it| Thing::Execution(it.serial)))
                .chain(state.rows::<ActiveEffect>(slot).iter().map(|it| Thing::Effect(it.serial)))
                .chain(state.rows::<SetGrant>(slot).iter().map(|it| Thing::Grant(it.serial)));
            things.extend(own.chain([Thing::Actor]).map(|it| (actor, it)));
            let held =
                state.rows::<Holding>(slot).iter().map(|it| Receipt { actor, serial: it.receipt });
            let is_missing = |it: &Receipt| !things.contains(&(actor, Thing::Grant(it.serial)));
            gone.extend(held.filter(|it| is_missing(it) && (trusts || revoked.contains(it))));
        }
        let activations = state.triggers.all().iter().chain(state.activations.all());
        let effects = state.effects.all().iter().filter(|it| it.op == EffectRequest::APPLY);
        let grants = state.changes.all().iter().filter(|it| it.op == ChangeRequest::GRANT);
        (activations.map(|it| (it.context.source, Request::Activation(it.ability))))
            .chain(effects.map(|it| (it.context.target, Request::Effect(it.effect))))
            .chain(grants.map(|it| (it.actor, Request::Grant(it.receipt))))
            .for_each(|request| *waiting.entry(request).or_default() += 1);
        let verdict = match_result(state).map(|it| (it, state.scores.to_vec()));
        Self { frame: sim.frame(), things, waiting, verdict, revoked: gone }
    }

    /// Moves on to the frame that `sim` has just played, and checks its outputs against both states.
    pub fn advance<G: Game>(&mut self, sim: &Simulation<G>) -> Result<(), Breach> {
        let follows =
            sim.frame().0 == self.frame.0 + 1 && sim.refusals().all(|it| it.0 != Limit::Outputs);
        self.revoked.extend(sim.outputs().iter().filter_map(|it| match it {
            Output::Revoked { receipt, .. } => Some(*receipt),
            _ => None,
        }));
        let now = Self::of(sim, &self.revoked, !follows);
        let before = std::mem::replace(self, now);
        if follows { before.lead_to(self, sim.outputs()) } else { Ok(()) }
    }

    fn lead_to(mut self, now: &Self, outputs: &[Output]) -> Result<(), Breach> {
        for output in outputs {
            if let Some(left) = result_of(output).and_then(|it| self.waiting.get_mut(&it)) {
                *left = left.saturating_sub(1);
            }
            let Some((actor, thing, starts)) = start_or_end(output) else { continue };
            let key = (actor, thing);
            // An effect that joins a stack has the stack's handle.
            if starts && !self.things.insert(key) && !matches!(thing, Thing::Effect(_)) {
                return Err((Law::Lifetimes, actor, format!("starts {thing:?} twice")));
            } else if !starts && !self.things.remove(&key) {
                return Err((
                    Law::Lifetimes,
                    actor,
                    format!("ends {thing:?}, which has not started or has ended"),
                ));
            }
            if thing == Thing::Actor && !starts {
                // An actor's grants go with it, unannounced.
                self.things.retain(|it| it.0 != actor || !matches!(it.1, Thing::Grant(_)));
            }
        }
        if let Some(&(actor, thing)) = self.things.symmetric_difference(&now.things).next() {
            let verb = if now.things.contains(&(actor, thing)) { "gained" } else { "lost" };
            return Err((Law::Lifetimes, actor, format!("has {verb} {thing:?} with no output")));
        }
        if let Some(((actor, request), _)) = self.waiting.into_iter().find(|it| it.1 > 0) {
            return Err((Law::Results, actor, format!("has had no result for {request:?}")));
        }
        let has_new_mode = outputs.iter().any(|it| matches!(it, Output::Mode { .. }));
        match self.verdict.is_some() && self.verdict != now.verdict && !has_new_mode {
            true => Err((Law::Verdict, ActorId::GAME, "has changed a decided match".to_owned())),
            false => Ok(()),
        }
    }
}

fn result_of(output: &Output) -> Option<(ActorId, Request)> {
    match *output {
        Output::Activation { actor, ability, .. } => Some((actor, Request::Activation(ability))),
        Output::Effect { target, effect, .. } => Some((target, Request::Effect(effect))),
        Output::Granted { receipt, .. } => Some((receipt.actor, Request::Grant(receipt.serial))),
        _ => None,
    }
}

/// The thing that an output starts or ends, its actor, and whether it starts.
fn start_or_end(output: &Output) -> Option<(ActorId, Thing, bool)> {
    Some(match *output {
        Output::Spawned { actor, .. } => (actor, Thing::Actor, true),
        Output::Despawned { actor } => (actor, Thing::Actor, false),
        Output::Death { actor, stage, .. } => (actor, Thing::Death, stage == DeathStage::Started),
        Output::Activation { result: Ok(it), .. } => (it.actor, Thing::Execution(it.serial), true),
        Output::Ended { execution: it, .. } => (it.actor, Thing::Execution(it.serial), false),
        Output::Effect { result: Ok(Some(it)), .. } => (it.actor, Thing::Effect(it.serial), true),
        Output::EffectChanged {
            handle: it,
            change: EffectChange::Expired | EffectChange::Removed,
            ..
        } => (it.actor, Thing::Effect(it.serial), false),
        Output::Granted { receipt: it, result: Ok(()), .. } if it.serial != Serial::NONE => {
            (it.actor, Thing::Grant(it.serial), true)
        }
        Output::Revoked { receipt: it, .. } => (it.actor, Thing::Grant(it.serial), false),
        _ => return None,
    })
}
