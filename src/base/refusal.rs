//! Why a request was refused.

use std::fmt;

use crate::base::ids::*;

/// Why an ability could not start or commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The first activation check that failed.
    pub reason: Reason,
    /// The specific obstacle, such as the tag or attribute that is in the way.
    pub cause: Cause,
    /// The failure tag of the cost that could not be paid.
    pub failure_tag: Option<TagId>,
}

/// Which activation check failed. The checks run in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The ability is not granted, or the actor is gone.
    InvalidRequest,
    /// The actor is in hitstop, hitstun or blockstun.
    Stunned,
    /// The ability is already running, and can neither run twice nor be retriggered.
    AlreadyActive,
    /// The ability is cooling down.
    Cooldown,
    /// A cost cannot be paid.
    Cost,
    /// A tag requirement or a cancel window is not met.
    Tags,
    /// Another running ability blocks this one.
    Blocked,
    /// There is no room, because one of the rules' `[limits]` has been reached.
    Capacity,
    /// The ability's target is missing or not valid.
    Target,
    /// The ability's `if` is false, or a check written in Rust returned false.
    Check,
}

impl Reason {
    /// Every reason, in order.
    pub(crate) const ALL: [Self; 10] = [
        Self::InvalidRequest,
        Self::Stunned,
        Self::AlreadyActive,
        Self::Cooldown,
        Self::Cost,
        Self::Tags,
        Self::Blocked,
        Self::Capacity,
        Self::Target,
        Self::Check,
    ];

    /// The name that rules and scenarios use for this reason, such as `"already_active"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidRequest => "invalid_request",
            Self::Stunned => "stunned",
            Self::AlreadyActive => "already_active",
            Self::Cooldown => "cooldown",
            Self::Cost => "cost",
            Self::Tags => "tags",
            Self::Blocked => "blocked",
            Self::Capacity => "capacity",
            Self::Target => "target",
            Self::Check => "check",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|reason| reason.name() == name)
    }

    pub(crate) fn because(self, cause: Cause) -> Refusal {
        Refusal { reason: self, cause, failure_tag: None }
    }
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Self {
        reason.because(Cause::Itself)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// The specific obstacle behind a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// There is no more detail than the [`Reason`].
    Itself,
    /// The ability can start after this many frames.
    Wait(Frames),
    /// There is too little of this attribute.
    Attribute(AttributeId),
    /// There is too little of this stat.
    Stat(TagId),
    /// A cost or a check that is written in Rust failed. This is its index in the ability's `costs`
    /// or `checks`.
    Custom(u8),
    /// This actor has this tag, which forbids the ability.
    Holds(ActorId, TagId),
    /// This actor lacks this tag, which the ability requires.
    Lacks(ActorId, TagId),
    /// The window with this tag is not open.
    Window(TagId),
    /// The ability has already been used in this chain of cancels.
    Chained,
    /// This running ability blocks it.
    Ability(AbilityId),
    /// There is no target.
    NoTarget,
    /// The target is too far away.
    OutOfRange,
    /// The target is on the wrong team.
    WrongTeam,
    /// The target is dead.
    Dead,
    /// A wall blocks the line of sight to the target.
    OutOfSight,
    /// This table has no room for the ability, or for what it would launch, spawn or apply.
    Full(Limit),
}

/// Why an effect was not applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectRefusal {
    /// The target is gone, or so is the ability or grant that the effect was tied to.
    InvalidRequest,
    /// This active effect makes the target immune.
    Immune(EffectId),
    /// The target's or the source's tags do not meet the effect's requirements.
    Requirements,
    /// An attribute that the effect writes has vetoed it.
    Vetoed,
    /// A check written in Rust returned false.
    Check,
    /// The roll against the effect's `chance` failed.
    Chance,
    /// The effect already has its most stacks, and its rules deny overflow.
    Overflow,
    /// There is no room, because one of the rules' `[limits]` has been reached.
    Capacity,
    /// Effects applied each other in too long a chain, and this one was past the limit.
    TooDeep,
}

impl EffectRefusal {
    /// The name that scenarios and traces use for this refusal, such as `"immune"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidRequest => "invalid_request",
            Self::Immune(_) => "immune",
            Self::Requirements => "requirements",
            Self::Vetoed => "vetoed",
            Self::Check => "check",
            Self::Chance => "chance",
            Self::Overflow => "overflow",
            Self::Capacity => "capacity",
            Self::TooDeep => "too_deep",
        }
    }
}

/// Why an ability or an ability set could not be granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GrantRefusal {
    /// The actor is gone, or so is the ability that the grant was tied to.
    InvalidRequest,
    /// The actor's tables have no room for the whole grant.
    Capacity,
}

/// A table that can fill up. The rules' `[limits]` set the size of all but `Values`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Limit {
    /// The actors in the match, which `limits.actors` caps.
    Actors,
    /// The abilities of one actor, which `limits.grants` caps.
    Grants,
    /// The projectiles and areas in the match, which `limits.projectiles` caps.
    Projectiles,
    /// The victims of one swing, which `limits.victims` caps.
    Victims,
    /// The requests of one kind on one frame, which `limits.requests` caps.
    Requests,
    /// The 16 numbers that one request or execution can carry.
    Values,
    /// The lasting effects on one actor, which `limits.effects` caps.
    Effects,
    /// The abilities running on one actor, which `limits.executions` caps.
    Executions,
    /// The outputs of one frame, which `limits.outputs` caps.
    Outputs,
}

impl Limit {
    pub(crate) const ALL: [Self; 9] = [
        Self::Actors,
        Self::Grants,
        Self::Projectiles,
        Self::Victims,
        Self::Requests,
        Self::Values,
        Self::Effects,
        Self::Executions,
        Self::Outputs,
    ];

    /// The table's key under `[limits]`, such as `"projectiles"`. No key sets `"values"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Actors => "actors",
            Self::Grants => "grants",
            Self::Projectiles => "projectiles",
            Self::Victims => "victims",
            Self::Requests => "requests",
            Self::Values => "values",
            Self::Effects => "effects",
            Self::Executions => "executions",
            Self::Outputs => "outputs",
        }
    }
}

impl From<Limit> for Refusal {
    fn from(limit: Limit) -> Self {
        Reason::Capacity.because(Cause::Full(limit))
    }
}
