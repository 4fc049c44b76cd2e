//! Adding actors, with their bodies and pawns.

use bytemuck::Zeroable;

use super::Flow;
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::state::Values;

/// Describes an actor to spawn. By default it has the default attributes and nothing else.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spawn<'a> {
    pub(crate) kind: Option<KindId>,
    pub(crate) level: Option<u16>,
    pub(crate) team: Option<Team>,
    pub(crate) attributes: &'a [(AttributeId, Num)],
    pub(crate) tie: ExecutionHandle,
    pub(crate) summoner: ActorId,
    pub(crate) unready: bool,
    pub(crate) place: Option<(Vec3, Angle)>,
}

impl From<KindId> for Spawn<'_> {
    fn from(kind: KindId) -> Self {
        Self::kind(kind)
    }
}

impl<'a> Spawn<'a> {
    /// An actor of one of the rules' kinds.
    pub fn kind(kind: KindId) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    /// Gives the actor a body at this position: its kind's, or else one 0.8 m wide and 1.8 m high.
    #[must_use]
    pub fn at(self, position: Vec3, facing: Angle) -> Self {
        Self { place: Some((position, facing)), ..self }
    }

    /// Sets the actor's level, in place of its kind's.
    #[must_use]
    pub fn level(self, level: u16) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Puts the actor on a team.
    #[must_use]
    pub fn team(self, team: Team) -> Self {
        Self { team: Some(team), ..self }
    }

    /// Sets the starting values of some attributes, in place of those in the rules.
    #[must_use]
    pub fn attributes(self, attributes: &'a [(AttributeId, Num)]) -> Self {
        Self { attributes, ..self }
    }

    /// Ties the actor to `execution`, so that it is despawned after that ends.
    #[must_use]
    pub fn tied_to(self, execution: ExecutionHandle) -> Self {
        Self { tie: execution, ..self }
    }

    /// Makes the actor a summon of another, which formulas then read as `summoner`.
    #[must_use]
    pub fn summoner(self, summoner: ActorId) -> Self {
        Self { summoner, ..self }
    }

    /// Holds the actor back: it takes no input and starts no `on_spawn` ability until
    /// [`set_ready`](crate::World::set_ready).
    #[must_use]
    pub fn unready(self) -> Self {
        Self { unready: true, ..self }
    }
}

impl Flow<'_> {
    pub(crate) fn spawn_actor(&mut self, spawn: &Spawn<'_>) -> Option<Slot> {
        self.spawn_with(spawn, Values::zeroed())
    }

    /// Adds an actor whose starting effects and passives get these caller values.
    pub(super) fn spawn_with(&mut self, spawn: &Spawn<'_>, values: Values) -> Option<Slot> {
        let slot = self.spawn(spawn.kind, spawn.level, spawn.team, spawn.tie)?;
        self.set_summoner(slot, spawn.summoner);
        self.scratch.spawn_depth += 1;
        let actor = self.state.id(slot);
        let outer = self.scratch.handover.replace((actor, values));
        self.initialize_spawn(slot, spawn);
        self.scratch.handover = outer;
        self.scratch.spawn_depth -= 1;
        Some(slot)
    }

    /// Gives a new actor its body and all that its kind starts with.
    pub(crate) fn initialize_spawn(&mut self, slot: Slot, spawn: &Spawn<'_>) {
        let kind = self.state.actor(slot).kind.get().map(|kind| &self.catalog.kinds[kind]);
        let embodied = kind.is_some_and(|it| it.has_body_or_pawn()) && !spawn.unready;
        let (points, player) =
            (&self.state.level(self.catalog).spawn_points, self.state.actor(slot).player());
        let point = player.and_then(|it| points.iter().cycle().nth(it.0.into()));
        let start = embodied.then(|| point.map(|it| (it.position, it.facing)).unwrap_or_default());
        if let Some((position, facing)) = spawn.place.or(start) {
            self.place(slot, position, facing);
        }
        self.initialize_actor(slot, spawn.attributes);
        match kind.and_then(|it| it.pawn) {
            Some(pawn) => {
                self.set_pawn(slot, pawn);
                self.advance_pawn(slot);
            }
            None => self.set_ready(slot, !spawn.unready),
        }
    }
}
