//! What combat reports.

use crate::base::ids::{AbilityId, ActorId, HitId, TagId};
use crate::base::math::Vec3;
use crate::data::rules::Outcome;

/// A hit that touched an actor, whatever its outcome. A hit that passes through an actor is not
/// reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The actor that the hit comes from.
    pub attacker: ActorId,
    /// The actor that was hit.
    pub victim: ActorId,
    /// The ability that the hit comes from.
    pub ability: Option<AbilityId>,
    /// The named hit, or `None` for a hit that is written inside a timeline.
    pub hit: Option<HitId>,
    /// Whether the hit landed, was blocked, and so on.
    pub outcome: Outcome,
    /// The `tag` of the reaction that decided the outcome.
    pub reaction: Option<TagId>,
    /// The body part that was hit, which is the first of that hurtbox's `tags`.
    pub part: Option<TagId>,
    /// The point of contact.
    pub point: Vec3,
    /// The number of hits in the attacker's combo, this one included. It is zero unless the hit was
    /// clean.
    pub combo: u16,
}

/// Why an attempt to interact failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InteractionRefusal {
    /// The actor has nothing to interact with.
    NothingThere,
    /// Another actor tried to use this thing on the same frame, was better placed, and got it.
    Taken(ActorId),
}
