//! How full the tables of `[limits]` are.

use crate::api::{Game, View};
use crate::sim::gas::Reader;
use crate::state::{ActiveEffect, Execution, Grant, Row, State, Victim};

/// How full one of the tables under `[limits]` is, or one of the request queues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableUse {
    /// The table's key under `[limits]`, or a queue's name.
    pub name: &'static str,
    /// How many rows are in use. For a table that each actor has, this is the count for the fullest
    /// actor. For `requests`, it is the count for the fullest queue.
    pub used: usize,
    /// How many rows the table may hold.
    pub limit: usize,
}

impl TableUse {
    /// How full each table is now. A step serves its requests before it ends, so to see those, call
    /// this from [`step_in_phases`](crate::Simulation::step_in_phases).
    pub fn of<G: Game>(view: View<'_, G>) -> impl Iterator<Item = Self> + use<G> {
        let Reader { catalog, state, scratch, .. } = *view.reader;
        let limits = catalog.limits;
        let outputs = scratch.outputs.len() + scratch.dropped_outputs as usize;
        let tables = [
            ("actors", view.actors().count(), limits.actors.into()),
            ("effects", longest::<ActiveEffect>(state), limits.effects.into()),
            ("executions", longest::<Execution>(state), limits.executions.into()),
            ("grants", longest::<Grant>(state), limits.grants.into()),
            ("projectiles", state.projectiles.len(), limits.projectiles.into()),
            ("victims", longest::<Victim>(state), limits.victims.into()),
            (
                "requests",
                Self::queues(view).map(|it| it.used).fold(0, usize::max),
                limits.request_capacity(),
            ),
            ("outputs", outputs, limits.output_capacity()),
        ];
        tables.into_iter().map(|(name, used, limit)| Self { name, used, limit })
    }

    /// How full each request queue is now. Between steps, the queues hold only the requests that
    /// are waiting for the next frame.
    pub fn queues<G: Game>(view: View<'_, G>) -> impl Iterator<Item = Self> + use<G> {
        let (state, limit) = (view.reader.state, view.reader.catalog.limits.request_capacity());
        let queues = [
            ("changes", state.changes.waiting().len()),
            ("ends", state.ends.waiting().len()),
            ("triggers", state.triggers.waiting().len()),
            ("activations", state.activations.waiting().len()),
            ("signals", state.signals.waiting().len()),
            ("commits", state.commits.waiting().len()),
            ("hits", state.hits.waiting().len()),
            ("effects", state.effects.waiting().len()),
            ("events", state.events.waiting().len()),
        ];
        queues.into_iter().map(move |(name, used)| Self { name, used, limit })
    }
}

fn longest<T: Row>(state: &State) -> usize {
    state.slots().map(|slot| state.count::<T>(slot)).max().unwrap_or(0)
}
