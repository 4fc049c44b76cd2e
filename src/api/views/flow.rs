//! What a HUD shows.

use crate::base::ids::*;
use crate::base::math::Num;

/// A HUD bar, such as health: one actor's value of an attribute in `game.bars`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bar {
    /// The attribute that the bar shows.
    pub attribute: AttributeId,
    /// The attribute's current value.
    pub value: Num,
    /// The attribute's upper bound, if it has one.
    pub max: Option<Num>,
}

/// An item that an actor carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// The item's id.
    pub item: ItemId,
    /// Whether the item is equipped, either in the hand or in one of its `slots`.
    pub equipped: bool,
    /// The rounds that are loaded, if the item has a `magazine`.
    pub magazine: Option<u32>,
    /// The spare rounds, if the item has a `reserve`.
    pub reserve: Option<u32>,
    /// How far a running reload has got, from 0 to 1.
    pub reload: Option<Num>,
}

/// An actor's seat, pawn, kills and deaths in the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Life {
    /// The actor's number among the mode's players and bots, if it is one of them.
    pub seat: Option<u16>,
    /// The actor's pawn.
    pub pawn: Option<PawnId>,
    /// The stage that the pawn has reached, or `None` without a body.
    pub stage: Option<crate::sim::outputs::PawnStage>,
    /// The enemies that the actor has killed while the mode was scoring.
    pub kills: u16,
    /// The times that the actor has died while the mode was scoring.
    pub deaths: u16,
    /// The actor's killer, while the actor is dead.
    pub killer: Option<ActorId>,
    /// The time until the actor respawns, while it is waiting to.
    pub respawns_in: Option<Frames>,
}

/// A running phase of the match, such as the warm-up or a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phase {
    /// The tag that names the phase.
    pub tag: TagId,
    /// The ability that defines the phase.
    pub ability: AbilityId,
    /// The phase's execution. A new handle means that the phase has started again.
    pub execution: ExecutionHandle,
    /// How long the phase has run.
    pub elapsed: Frames,
    /// What is left of the phase's `duration`.
    pub remaining: Option<Frames>,
}

/// A line of the kill feed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kill {
    /// When the death started.
    pub frame: Frame,
    /// The killer, if there was one.
    pub killer: Option<ActorId>,
    /// The actor that died.
    pub victim: ActorId,
}
