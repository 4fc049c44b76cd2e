//! What a frame did. Outputs are not part of the state, and each step replaces them.

mod combat;
mod flow;

pub use combat::{Hit, InteractionRefusal};
pub use flow::{DeathStage, LoadState, MatchResult, PawnStage};

use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
pub use crate::base::refusal::Limit;
use crate::base::refusal::{EffectRefusal, GrantRefusal, Refusal};

/// One thing that happened during a step. `Simulation::outputs` lists them in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the variants' docs cover their fields")]
pub enum Output {
    /// An ability started, or was refused. Each activation request gets exactly one of these.
    #[non_exhaustive]
    Activation { actor: ActorId, ability: AbilityId, result: Result<ExecutionHandle, Refusal> },
    /// An ability committed, or failed to, some time after it started. A channel that cannot pay
    /// its costs again also reports that here.
    #[non_exhaustive]
    Commit { actor: ActorId, ability: AbilityId, result: Result<(), Refusal> },
    /// A running ability was offered a target that is not valid.
    #[non_exhaustive]
    TargetRefused { actor: ActorId, ability: AbilityId, refusal: Refusal },
    /// An ability ended. Each execution gets exactly one of these.
    #[non_exhaustive]
    Ended { execution: ExecutionHandle, ability: AbilityId, reason: EndReason },
    /// A section of a timeline has played its first frame.
    #[non_exhaustive]
    Section { actor: ActorId, ability: AbilityId, timeline: TimelineId, section: u16 },
    /// An effect was applied, or was refused. Each request to apply one gets exactly one of these.
    /// An instant effect has no handle, so it gives `Ok(None)`.
    #[non_exhaustive]
    Effect {
        target: ActorId,
        source: ActorId,
        effect: EffectId,
        result: Result<Option<EffectHandle>, EffectRefusal>,
    },
    /// A lasting effect has changed or ended.
    #[non_exhaustive]
    EffectChanged { handle: EffectHandle, effect: EffectId, change: EffectChange },
    /// An attribute's current value has changed.
    #[non_exhaustive]
    Attribute { actor: ActorId, attribute: AttributeId, old: Num, new: Num, instigator: ActorId },
    /// An actor has gained or lost exactly this tag: its count rose from zero, or fell to zero.
    #[non_exhaustive]
    Tag { actor: ActorId, tag: TagId, gained: bool },
    /// A stat tag's count has changed.
    #[non_exhaustive]
    Stat { actor: ActorId, tag: TagId, old: u32, new: u32 },
    /// An event has reached an actor.
    #[non_exhaustive]
    Event { actor: ActorId, tag: TagId, instigator: ActorId, magnitude: Num },
    /// A sound or a visual effect to play.
    Cue(Cue),
    /// A message for a HUD or a kill feed.
    Message(Message),
    /// An ability or an ability set was granted, or was refused. Each request to grant one gets
    /// exactly one of these.
    #[non_exhaustive]
    Granted { receipt: Receipt, set: Option<AbilitySetId>, result: Result<(), GrantRefusal> },
    /// A grant has been revoked.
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
    /// `target` has become the thing that an actor would interact with, or has stopped being it.
    #[non_exhaustive]
    Focus { actor: ActorId, target: ActorId, gained: bool },
    /// An actor tried to interact, or picked something up by touching it. Each attempt gets exactly
    /// one of these. `Ok` holds the actor that was used.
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
    /// A player joined or left.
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
    /// An operation could not be done in full, and has no other output to report that in.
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
    /// Another ability cancelled it, through its `cancels` tags, its activation group, a cancel
    /// window or a change of phase.
    Replaced,
    /// The ability was activated again, and the new execution replaced this one.
    Retriggered,
    /// A hit, or another ability's timeline, cut the timeline short.
    Interrupted,
    /// The ability could not commit, or could not pay for its channel.
    CommitFailed,
    /// The ability was revoked from its owner.
    Revoked,
    /// The ability's owner, or the owner's body, left the match.
    Despawned,
}

impl EndReason {
    /// Whether the execution was cut short. This is true for every reason except `Completed`.
    pub fn is_cancel(self) -> bool {
        self != Self::Completed
    }
}

/// What happened to a lasting effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffectChange {
    /// The effect's `ongoing_requires` is no longer met, so the effect does nothing for now.
    Inhibited,
    /// The effect's `ongoing_requires` is met again.
    Resumed,
    /// The effect now has this many stacks.
    Stacks(u16),
    /// The effect's duration ran out.
    Expired,
    /// The effect was removed before it expired.
    Removed,
}

/// Tells your engine to play a sound, a visual effect or an animation. Cues never affect the state.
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

/// A report for your presentation code, such as damage dealt or an elimination.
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

/// Why an operation could not be done in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// An effect read a `caller.Name` value that was not set, and used zero.
    MissingCallerValue(CallerId),
    /// A request named an actor or a handle that is gone, or an id from other rules.
    InvalidRequest,
    /// A request was dropped or delayed, because this table was full. See [`Limit`] for the key of
    /// `[limits]` to raise.
    Full(Limit),
    /// A value came out infinite, or too large for a [`Num`], and was not applied.
    InfiniteValue,
}
