//! What a HUD shows.

use crate::base::ids::*;
use crate::base::math::Num;

/// One of `game.bars`, for one actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bar {
    /// Which.
    pub attribute: AttributeId,
    /// Its current value.
    pub value: Num,
    /// Its upper bound, if it has one.
    pub max: Option<Num>,
}

/// An item that an actor carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// Which.
    pub item: ItemId,
    /// Whether it is the one in hand.
    pub equipped: bool,
    /// The rounds in it, if it has a `magazine`.
    pub magazine: Option<u32>,
    /// The spare rounds, if it has a `reserve`.
    pub reserve: Option<u32>,
    /// How far its reload has got, from 0 to 1, while one runs.
    pub reload: Option<Num>,
}

/// An actor's part in the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Life {
    /// Its place among the mode's players and bots, if it is one of them.
    pub seat: Option<u16>,
    /// Its pawn.
    pub pawn: Option<PawnId>,
    /// How far its pawn's chain has got; `None` without a body.
    pub stage: Option<crate::sim::outputs::PawnStage>,
    /// The enemies that it has killed while the mode was scoring.
    pub kills: u16,
    /// The times that it has died meanwhile.
    pub deaths: u16,
    /// Who killed it, while it is dead.
    pub killer: Option<ActorId>,
    /// The time until it respawns, while it is waiting to.
    pub respawns_in: Option<Frames>,
}

/// A running phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phase {
    /// Its tag.
    pub tag: TagId,
    /// Its ability.
    pub ability: AbilityId,
    /// Its execution; a new one means a new start.
    pub execution: ExecutionHandle,
    /// How long it has run.
    pub elapsed: Frames,
    /// What is left of its `duration`.
    pub remaining: Option<Frames>,
}

/// A line of the kill feed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kill {
    /// When the death started.
    pub frame: Frame,
    /// Who did it, if anyone.
    pub killer: Option<ActorId>,
    /// Who died.
    pub victim: ActorId,
}
