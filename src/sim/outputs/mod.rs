//! What a frame did. Outputs are no part of the state, and each step replaces them.

mod combat;
mod flow;

pub use combat::{Hit, InteractionRefusal};
pub use flow::{DeathStage, LoadState, MatchResult, PawnStage};

use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
use crate::base::refusal::{EffectRefusal, GrantRefusal, Refusal};

/// One thing that happened, in the order of happening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the variants' docs cover their fields")]
pub enum Output {
    /// The one result of an activation request.
    #[non_exhaustive]
    Activation { actor: ActorId, ability: AbilityId, result: Result<ExecutionHandle, Refusal> },
    /// A commit that came after the activation, or a channel's failure to pay again.
    #[non_exhaustive]
    Commit { actor: ActorId, ability: AbilityId, result: Result<(), Refusal> },
    /// A running ability was offered a target that is not valid.
    #[non_exhaustive]
    TargetRefused { actor: ActorId, ability: AbilityId, refusal: Refusal },
    /// The one end of an execution.
    #[non_exhaustive]
    Ended { execution: ExecutionHandle, ability: AbilityId, reason: EndReason },
    /// A section of a timeline has played its first frame.
    #[non_exhaustive]
    Section { actor: ActorId, ability: AbilityId, timeline: TimelineId, section: u16 },
    /// The one result of a request to apply an effect. An instant effect has no handle.
    #[non_exhaustive]
    Effect {
        target: ActorId,
        source: ActorId,
        effect: EffectId,
        result: Result<Option<EffectHandle>, EffectRefusal>,
    },
    /// A lasting effect has changed or gone.
    #[non_exhaustive]
    EffectChanged { handle: EffectHandle, effect: EffectId, change: EffectChange },
    /// An attribute's current value has changed.
    #[non_exhaustive]
    Attribute { actor: ActorId, attribute: AttributeId, old: Num, new: Num, instigator: ActorId },
    /// An actor's count of this very tag has left zero, or reached it.
    #[non_exhaustive]
    Tag { actor: ActorId, tag: TagId, gained: bool },
    /// A stat tag's count has changed.
    #[non_exhaustive]
    Stat { actor: ActorId, tag: TagId, old: u32, new: u32 },
    /// An event has reached an actor.
    #[non_exhaustive]
    Event { actor: ActorId, tag: TagId, instigator: ActorId, magnitude: Num },
    /// Something to see or hear.
    Cue(Cue),
    /// Something for a HUD or a feed.
    Message(Message),
    /// The one result of a request to grant a set or a single ability.
    #[non_exhaustive]
    Granted { receipt: Receipt, set: Option<AbilitySetId>, result: Result<(), GrantRefusal> },
    /// A grant has been taken back.
    #[non_exhaustive]
    Revoked { receipt: Receipt, set: Option<AbilitySetId> },
    /// An actor has joined the match.
    #[non_exhaustive]
    Spawned { actor: ActorId, kind: Option<KindId> },
    /// An actor has left it.
    #[non_exhaustive]
    Despawned { actor: ActorId },
    /// A hit has touched an actor.
    Hit(Hit),
    /// A thing has come into an actor's focus, or left it.
    #[non_exhaustive]
    Focus { actor: ActorId, target: ActorId, gained: bool },
    /// The one result of reaching for a thing, or a pickup by touch: the thing that was used.
    #[non_exhaustive]
    Interaction { actor: ActorId, result: Result<ActorId, InteractionRefusal> },
    /// A mode has begun to load, has loaded or has been unloaded.
    #[non_exhaustive]
    Mode { mode: ModeId, state: LoadState },
    /// An actor's pawn has taken a step of its chain.
    #[non_exhaustive]
    Pawn { actor: ActorId, stage: PawnStage },
    /// A death has started or finished.
    #[non_exhaustive]
    Death { actor: ActorId, killer: Option<ActorId>, stage: DeathStage },
    /// An actor has equipped an item.
    #[non_exhaustive]
    Equipped { actor: ActorId, item: ItemId },
    /// A team's score has changed.
    #[non_exhaustive]
    Score { team: Team, score: i32 },
    /// The match is decided. Online, announce it only once this frame is confirmed.
    Decided(MatchResult),
    /// Something was asked for that has no result of its own, and could not be done in full.
    #[non_exhaustive]
    Warning { actor: ActorId, warning: Warning },
}

/// Why an execution ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EndReason {
    /// Its time or its timeline ran out, or it was asked to end.
    Completed,
    /// A request or an action cancelled it.
    Cancelled,
    /// Another ability cancelled it, by its tags, its group, its window or its phase.
    Replaced,
    /// It was activated again.
    Retriggered,
    /// A hit or another timeline cut its timeline short.
    Interrupted,
    /// It could not commit, or pay for its channel.
    CommitFailed,
    /// The ability was taken away.
    Revoked,
    /// Its owner, or its owner's body, left the match.
    Despawned,
}

impl EndReason {
    /// Whether it did not complete.
    pub fn is_cancel(self) -> bool {
        self != Self::Completed
    }
}

/// What happened to a lasting effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectChange {
    /// Its ongoing requirement has failed.
    Inhibited,
    /// It is in force again.
    Resumed,
    /// Its stack now has this many.
    Stacks(u16),
    /// Its time ran out.
    Expired,
    /// It was taken off early.
    Removed,
}

/// A sound, a spark or an animation. Cues never affect the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cue {
    /// Which cue.
    pub tag: TagId,
    /// Whether it is played once, starts or stops.
    pub kind: CueKind,
    /// Who caused it.
    pub source: ActorId,
    /// Who it is on.
    pub target: ActorId,
    /// The ability that it comes from, whose net policy says when to show it.
    pub ability: Option<AbilityId>,
    /// How strong it is.
    pub magnitude: Num,
    /// Where it is, if that is not simply on its target.
    pub point: Option<Vec3>,
}

/// The part of its life that a cue is at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CueKind {
    /// Play it once.
    Executed,
    /// Start it; it lasts as long as its effect or ability.
    Added,
    /// Stop it.
    Removed,
}

/// A fact for the presentation, such as damage dealt or an elimination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Which message.
    pub tag: TagId,
    /// The instigator.
    pub source: ActorId,
    /// Who it was done to.
    pub target: ActorId,
    /// The ability that it comes from, whose net policy says when to show it.
    pub ability: Option<AbilityId>,
    /// The effect that it comes from; [`Catalog::effect_tags`](crate::Catalog::effect_tags)
    /// gives its tags.
    pub effect: Option<EffectId>,
    /// The amount.
    pub magnitude: Num,
    /// Where it happened, if that is known.
    pub point: Option<Vec3>,
}

/// Something that could not be done in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// An effect read a value that its caller did not set, and took it as zero.
    MissingCallerValue(CallerId),
    /// A request named an actor or a handle that is gone, or an id from other rules.
    InvalidRequest,
    /// A request was dropped, because this key of `[limits]` is too low.
    Full(Limit),
}

/// A table that can fill up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// `limits.actors`
    Actors,
    /// `limits.grants`
    Grants,
    /// `limits.projectiles`
    Projectiles,
    /// `limits.victims`
    Victims,
    /// `limits.requests`
    Requests,
    /// The 16 numbers that one request or execution can carry.
    Values,
}
