//! What a frame did. Outputs are no part of the state, and each step replaces them.

mod combat;
mod flow;

pub use combat::{Hit, InteractionRefusal};
pub use flow::{DeathStage, LoadState, MatchResult, PawnStage};

use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
pub use crate::base::refusal::Limit;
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
    /// An actor has left the match.
    #[non_exhaustive]
    Despawned { actor: ActorId },
    /// A hit has touched an actor.
    Hit(Hit),
    /// A thing has come into an actor's focus, or left it.
    #[non_exhaustive]
    Focus { actor: ActorId, target: ActorId, gained: bool },
    /// The one result of an attempt to interact, or of a pickup by touch. `Ok` holds the actor that
    /// was used.
    #[non_exhaustive]
    Interaction { actor: ActorId, result: Result<ActorId, InteractionRefusal> },
    /// A mode has begun to load, has loaded or has been unloaded.
    #[non_exhaustive]
    Mode { mode: ModeId, state: LoadState },
    /// An actor has reached the next [`PawnStage`].
    #[non_exhaustive]
    Pawn { actor: ActorId, stage: PawnStage },
    /// A death has started or finished.
    #[non_exhaustive]
    Death { actor: ActorId, killer: Option<ActorId>, stage: DeathStage },
    /// An actor has equipped an item.
    #[non_exhaustive]
    Equipped { actor: ActorId, item: ItemId },
    /// An item has been taken off, by an action or to make room for another.
    #[non_exhaustive]
    Unequipped { actor: ActorId, item: ItemId },
    /// A player's seat was taken or left.
    #[non_exhaustive]
    Seat { actor: ActorId, is_taken: bool },
    /// A player's command was carried out or refused. `command` is `None` for a character, and for
    /// a name that the rules do not have.
    #[non_exhaustive]
    Command { actor: ActorId, command: Option<CommandId>, is_accepted: bool },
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
    /// The ability's duration or timeline ran out, or it was asked to end.
    Completed,
    /// A request or an action cancelled the ability.
    Cancelled,
    /// Another ability cancelled it, by its tags, its group, its window or its phase.
    Replaced,
    /// The ability was activated again, and the new execution replaced this one.
    Retriggered,
    /// A hit, or another ability's timeline, cut the timeline short.
    Interrupted,
    /// The ability could not commit, or could not pay for its channel.
    CommitFailed,
    /// The ability was taken away.
    Revoked,
    /// The ability's owner, or the owner's body, left the match.
    Despawned,
}

impl EndReason {
    /// Whether the execution was cut short. Every reason but `Completed` counts.
    pub fn is_cancel(self) -> bool {
        self != Self::Completed
    }
}

/// What happened to a lasting effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectChange {
    /// The effect's ongoing requirement has failed, so it does nothing for now.
    Inhibited,
    /// The effect's ongoing requirement holds again.
    Resumed,
    /// The effect now has this many stacks.
    Stacks(u16),
    /// The effect's duration ran out.
    Expired,
    /// The effect was removed before it expired.
    Removed,
}

/// A sound, a spark or an animation. Cues never affect the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cue {
    /// The tag that names the cue.
    pub tag: TagId,
    /// Whether the cue is played once, starts or stops.
    pub kind: CueKind,
    /// The actor that caused the cue.
    pub source: ActorId,
    /// The actor that the cue plays on.
    pub target: ActorId,
    /// The ability that caused this. Its net policy says when to show it.
    pub ability: Option<AbilityId>,
    /// The cue's strength, such as the damage dealt.
    pub magnitude: Num,
    /// Where the cue plays, if that is not simply on its target.
    pub point: Option<Vec3>,
}

/// Whether a cue is played once, starts or stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum CueKind {
    /// Play the cue once.
    Executed,
    /// Start the cue. It lasts as long as its effect or ability.
    Added,
    /// Stop the cue.
    Removed,
}

/// A fact for the presentation, such as damage dealt or an elimination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// The tag that names the message.
    pub tag: TagId,
    /// The actor that caused what is reported.
    pub source: ActorId,
    /// The actor that it happened to.
    pub target: ActorId,
    /// The ability that caused this. Its net policy says when to show it.
    pub ability: Option<AbilityId>,
    /// The effect that sent the message. [`Catalog::effect_tags`](crate::Catalog::effect_tags)
    /// gives its tags.
    pub effect: Option<EffectId>,
    /// The amount reported, such as the damage dealt.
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
    /// A request was dropped or put off, because this key of `[limits]` is too low.
    Full(Limit),
    /// A value came out infinite, or too large for a [`Num`], and was not applied.
    InfiniteValue,
}
