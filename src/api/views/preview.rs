//! The result of [`Simulation::preview`](crate::Simulation::preview).

use super::Effect;
use crate::base::ids::{ActorId, AttributeId, Frames, TagId};
use crate::base::math::Num;
use crate::base::refusal::Refusal;

/// What an ability would cost and do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preview {
    /// Why the ability could not start now. The other fields are filled in as if it could.
    pub refusal: Option<Refusal>,
    /// The level that it would start at.
    pub level: u16,
    /// The actor that it would be aimed at, after any taunt and `target.auto`.
    pub target: Option<ActorId>,
    /// Each of its `costs`, in order.
    pub costs: Vec<Cost>,
    /// The cooldown that it would start, at the present `cooldown_rate`.
    pub cooldown: Option<Frames>,
    /// The damage and healing: one total for each actor and each meta attribute, such as `Damage`.
    pub amounts: Vec<Amount>,
    /// The attributes of its owner and its target that would change, costs included.
    pub changes: Vec<Change>,
    /// The lasting effects that it would leave.
    pub effects: Vec<Effect>,
}

/// One cost in a [`Preview`]. For a cost that is written in Rust, `attribute` and `stat` are both
/// `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The attribute that pays.
    pub attribute: Option<AttributeId>,
    /// The stat tag that pays.
    pub stat: Option<TagId>,
    /// How much is paid.
    pub amount: Num,
}

/// The total damage or healing that one actor would get through one meta attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Amount {
    /// The actor that would take it.
    pub actor: ActorId,
    /// The meta attribute.
    pub attribute: AttributeId,
    /// The whole amount, before shields.
    pub amount: Num,
    /// The part that shields would absorb.
    pub absorbed: Num,
    /// What would really be lost or gained: after shields, and without overkill.
    pub dealt: Num,
}

/// One attribute's current value, before and after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The actor that has the attribute.
    pub actor: ActorId,
    /// The attribute's id.
    pub attribute: AttributeId,
    /// The value now.
    pub old: Num,
    /// The value that it would have.
    pub new: Num,
}
