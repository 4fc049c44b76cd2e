//! The inspector: a match's dashboard and its actors, as the pages of `replay --inspect`.
//!
//! It reads only the library's public views, so you can use its source as an example for an
//! inspector of your own.

mod actor;
mod dashboard;
mod page;

use std::collections::{BTreeMap, VecDeque};

use rollgas::inspect::TableUse;
use rollgas::testing::Narrator;
use rollgas::{ActorId, Frame, Game, Input, Output, Simulation};

pub use self::page::{Page, Row, Section, Tone};

/// How many results are kept for each actor.
const RECENT: usize = 10;

/// Builds the inspector's pages. It also tracks recent results and peak queue use, which the state
/// does not hold.
#[derive(Clone, Debug)]
#[doc(hidden)] // For `netplay-demo`; no part of the API.
pub struct Inspector {
    narrator: Narrator,
    recent: BTreeMap<ActorId, VecDeque<(Frame, Output)>>,
    /// The peak use of each request queue so far.
    queues: Vec<TableUse>,
}

impl Inspector {
    /// An inspector for this match, with no results yet.
    pub fn new<G: Game>(sim: &Simulation<G>) -> Self {
        Self {
            narrator: Narrator::new(sim),
            recent: BTreeMap::new(),
            queues: TableUse::queues(sim.view()).collect(),
        }
    }

    /// Plays a frame, and notes what happens in it. Give it each frame once, in order.
    pub fn step<G: Game>(&mut self, sim: &mut Simulation<G>, inputs: &[Input<G::Input>]) {
        // Queues are sampled after every phase, since most requests are served within their own
        // step.
        sim.step_in_phases(inputs, |_, view| {
            for (fullest, now) in self.queues.iter_mut().zip(TableUse::queues(view)) {
                fullest.used = fullest.used.max(now.used);
            }
        });
        self.note_results(sim);
    }

    fn note_results<G: Game>(&mut self, sim: &Simulation<G>) {
        let frame = Frame(sim.frame().0.saturating_sub(1));
        for output in sim.outputs() {
            let actor = match *output {
                Output::Activation { actor, .. }
                | Output::Commit { actor, .. }
                | Output::TargetRefused { actor, .. }
                | Output::Warning { actor, .. }
                | Output::Effect { target: actor, .. } => actor,
                Output::Ended { execution, reason, .. } if reason.is_cancel() => execution.actor(),
                Output::Hit(hit) => hit.victim,
                Output::Despawned { actor, .. } => {
                    self.recent.remove(&actor);
                    continue;
                }
                _ => continue,
            };
            let recent = self.recent.entry(actor.some().unwrap_or(ActorId::GAME)).or_default();
            recent.truncate(RECENT - 1);
            recent.push_front((frame, *output));
        }
    }

    /// What traces and pages call an actor: `game`, `player0`, `actor1`.
    pub fn name(&self, actor: ActorId) -> String {
        self.narrator.actor(actor)
    }

    /// Builds the match's page: the catalog and its warnings, the actors, the queues and the
    /// tables.
    pub fn dashboard<G: Game>(&self, sim: &Simulation<G>) -> Page {
        dashboard::page(self, sim)
    }

    /// Builds one actor's page. `None` if the actor has despawned.
    pub fn actor<G: Game>(&self, sim: &Simulation<G>, actor: ActorId) -> Option<Page> {
        Some(actor::page(self, sim.catalog(), sim.view().actor(actor)?))
    }

    /// One row for each of the actor's recent results, newest first.
    fn results(&self, actor: ActorId) -> impl Iterator<Item = Row> {
        let subject = format!("{} ", self.name(actor));
        self.recent.get(&actor).into_iter().flatten().map(move |(frame, output)| {
            let failed = matches!(
                output,
                Output::Activation { result: Err(_), .. }
                    | Output::Commit { result: Err(_), .. }
                    | Output::Effect { result: Err(_), .. }
                    | Output::TargetRefused { .. }
                    | Output::Warning { .. }
            );
            let text = self.narrator.describe(output);
            Row::new(frame, text.strip_prefix(&subject).unwrap_or(&text))
                .toned(Tone::Warning, failed)
        })
    }
}
