//! What combat reports.

use crate::base::ids::{AbilityId, ActorId, HitId, TagId};
use crate::base::math::Vec3;
use crate::data::rules::Outcome;

/// A hit that touched an actor. One that passes through is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Whose it is.
    pub attacker: ActorId,
    /// Whom it touched.
    pub victim: ActorId,
    /// The ability that it comes from.
    pub ability: Option<AbilityId>,
    /// `None` for a timeline's own.
    pub hit: Option<HitId>,
    /// What became of it.
    pub outcome: Outcome,
    /// The `tag` of the reaction that met it.
    pub reaction: Option<TagId>,
    /// Where it touched.
    pub point: Vec3,
    /// The hits of the attacker's combo, with this one; zero if it was not a clean hit.
    pub combo: u16,
}

/// Why reaching for a thing came to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InteractionRefusal {
    /// Nothing is in focus.
    NothingThere,
    /// Another actor, better placed, got this thing on the same frame.
    Taken(ActorId),
}
