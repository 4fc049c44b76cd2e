//! The hashes by which a replay is verified.

use twox_hash::XxHash3_64;

use crate::api::{Game, Simulation};
use crate::base::ids::{ActorId, Frame};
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
        Self { next: sim.frame(), checksum: sim.checksum(), results: results(sim) }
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

/// Hashes what the players see. Each value is hashed with its name and the hashes are summed, so
/// the state's layout and the numbering of ids do not matter.
///
/// Stored files depend on this hash, so what it covers and how must never change.
fn results<G: Game>(sim: &Simulation<G>) -> u64 {
    let (view, catalog) = (sim.view(), sim.catalog());
    let mut sum = 0u64;
    for (place, actor) in (0..).zip([view.game_actor()].into_iter().chain(view.actors())) {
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
    }
    sum
}
