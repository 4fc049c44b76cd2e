//! The hashes by which a replay is verified.

use twox_hash::XxHash3_64;

use crate::api::{ActorView, Game, Simulation, View};
use crate::base::ids::{ActorId, Frame, Index};
use crate::formats::container::{Fields, FileError, Put};
use crate::sim::outputs::MatchResult;
use crate::state::Checksum;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Checkpoint {
    /// The frame that is played next.
    pub next: Frame,
    /// A hash of the state's bytes. It is comparable only under the same simulation and game
    /// versions.
    pub checksum: Checksum,
    /// A hash of what the players see. It is comparable across versions.
    pub results: u64,
}

impl Checkpoint {
    pub fn of<G: Game>(sim: &Simulation<G>) -> Self {
        Checkpoints::default().of(sim)
    }

    pub fn write(self, bytes: &mut Vec<u8>) {
        bytes.put(self.next).put(self.checksum.0).put(self.results);
    }

    pub fn read(fields: &mut Fields<'_>) -> Result<Self, FileError> {
        Ok(Self {
            next: fields.take()?,
            checksum: Checksum(fields.take()?),
            results: fields.take()?,
        })
    }
}

/// Makes the checkpoints of one match. It rehashes only the actors that have changed since the last
/// checkpoint.
#[derive(Default)]
pub(super) struct Checkpoints(Vec<Known>);

/// A cached hash of one actor's results, with the hash of its whole state that shows when the cache
/// is stale.
#[derive(Clone, Copy, Default)]
struct Known {
    state: u64,
    results: u64,
}

impl Checkpoints {
    pub fn of<G: Game>(&mut self, sim: &Simulation<G>) -> Checkpoint {
        let view = sim.view();
        let mut results = results_of(view, 0, view.game_actor());
        sim.state.with_actor_hashes(|hashes| {
            self.0.resize(hashes.len(), Known::default());
            for (place, (actor, known)) in (1..).zip(view.actors().zip(&mut self.0)) {
                let state = hashes[actor.slot.index()];
                if known.state != state {
                    *known = Known { state, results: results_of(view, place, actor) };
                }
                results = results.wrapping_add(known.results);
            }
        });
        Checkpoint { next: sim.frame(), checksum: sim.checksum(), results }
    }
}

/// Hashes what the players see of an actor. Each value is hashed with its name and the hashes are
/// summed, so the state's layout and the numbering of ids do not matter.
///
/// Stored files depend on this hash, so what it covers and how must never change.
fn results_of<G: Game>(view: View<'_, G>, place: u64, actor: ActorView<'_, G>) -> u64 {
    let (catalog, mut sum) = (view.catalog(), 0u64);
    let mut add = |sort: u8, name: &str, value: i64| {
        let name = XxHash3_64::oneshot_with_seed(place << 8 | u64::from(sort), name.as_bytes());
        sum = sum.wrapping_add(XxHash3_64::oneshot_with_seed(name, &value.to_le_bytes()));
    };
    for it in actor.attributes() {
        add(b'a', catalog.name(it.attribute), it.current.to_bits());
    }
    actor.tags().for_each(|it| add(b't', catalog.name(it.tag), 1));
    actor.stats().for_each(|(tag, count)| add(b's', catalog.name(tag), count.into()));
    actor.effects().for_each(|it| add(b'e', catalog.name(it.effect), it.stacks.into()));
    actor.executions().for_each(|it| add(b'r', catalog.name(it.ability), 1));
    if let Some(at) = actor.body().map(|body| body.position) {
        [("x", at.x), ("y", at.y), ("z", at.z)]
            .into_iter()
            .for_each(|it| add(b'p', it.0, it.1.to_bits()));
    }
    if actor.id() == ActorId::GAME {
        view.scores().for_each(|(team, points)| add(b'c', &team.to_string(), points.into()));
        view.result().into_iter().for_each(|result| match result {
            MatchResult::Won(team) => add(b'w', "", team.0.into()),
            MatchResult::Draw => add(b'w', "", -1),
        });
    }
    sum
}
