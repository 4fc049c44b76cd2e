//! The structs that the methods of [`View`](crate::View) and [`ActorView`](crate::ActorView)
//! return.
//!
//! A `remaining` time counts the steps that the thing will still survive, starting with the next
//! one. An effect that lasts 10 frames shows 9 after the step that applied it, and 0 just before
//! the step that removes it.

mod combat;
mod flow;
mod level;
mod preview;

pub use self::{combat::*, flow::*, level::*, preview::*};
use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
use crate::data::rules::{Group, Operation};

/// One attribute of one actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute {
    /// The attribute's id.
    pub attribute: AttributeId,
    /// The base value, which instant and periodic effects change.
    pub base: Num,
    /// The base value with the modifiers of lasting effects applied.
    pub current: Num,
}

/// One buff or debuff on an attribute: a modifier that applies for as long as its effect lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modifier {
    /// The effect that holds the modifier.
    pub effect: EffectId,
    /// That effect's handle.
    pub handle: EffectHandle,
    /// How the modifier changes the attribute.
    pub op: Operation,
    /// The magnitude of one stack.
    pub value: Num,
    /// The effect's stacks, each of which applies the modifier once.
    pub stacks: u16,
    /// Whether the modifier applies now. It does if its effect is not inhibited and its condition
    /// is met.
    pub counts: bool,
}

/// One tag that an actor holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tag {
    /// The tag's id.
    pub tag: TagId,
    /// How many sources give the tag.
    pub count: u32,
    /// How many of those sources are loose tags, which no effect or ability grants.
    pub loose: u16,
}

/// One thing that gives an actor a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TagSource {
    /// The `grants_tags` of an effect that is not inhibited.
    Effect(EffectId),
    /// The `owned_tags` of a running ability.
    Ability(AbilityId),
    /// An open window of this timeline.
    Window(TimelineId),
    /// The state of the actor's body, through a key of `[combat]` such as `airborne_tag`.
    Body,
    /// A loose tag: from the actor's kind, an `add_tag` or a death.
    Loose,
    /// The `owner_tag` of a projectile or an area.
    Projectile(HitId),
}

/// One lasting effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// The handle by which to remove the effect.
    pub handle: EffectHandle,
    /// The effect's id.
    pub effect: EffectId,
    /// The actor that last applied the effect.
    pub source: ActorId,
    /// The actor that delivered the effect, such as a turret.
    pub causer: Option<ActorId>,
    /// The ability that applied the effect.
    pub ability: Option<AbilityId>,
    /// The effect's level.
    pub level: u16,
    /// The effect's number of stacks.
    pub stacks: u16,
    /// Whether the effect is working. This is false while it is inhibited, because its
    /// `ongoing_requires` is not met.
    pub in_force: bool,
    /// How much more the effect can absorb, if it is a shield.
    pub shield: Option<Num>,
    /// The current radius of the effect's aura in metres, if it has one.
    pub aura_radius: Option<Num>,
    /// The effect's whole duration, or `None` if that is infinite.
    pub duration: Option<Frames>,
    /// The time left, or `None` if the duration is infinite.
    pub remaining: Option<Frames>,
}

/// One ability that an actor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ability {
    /// The ability's id.
    pub ability: AbilityId,
    /// The level that the ability would start at now.
    pub level: u16,
    /// The button that the ability is bound to.
    pub input: Option<ButtonId>,
    /// The actor that granted the ability.
    pub source: ActorId,
}

/// One running ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Execution {
    /// The handle by which to commit, end or cancel the execution.
    pub handle: ExecutionHandle,
    /// The ability that is running.
    pub ability: AbilityId,
    /// The ability's level.
    pub level: u16,
    /// The actor that the ability is aimed at.
    pub target: Option<ActorId>,
    /// The point that the ability is aimed at.
    pub point: Option<Vec3>,
    /// The sender of the event that triggered the ability.
    pub instigator: Option<ActorId>,
    /// The frame on which the ability started.
    pub started: Frame,
    /// What is left of the ability's `duration`.
    pub remaining: Option<Frames>,
    /// Whether the ability has paid its costs and started its cooldown.
    pub committed: bool,
    /// Whether the ability can be cancelled now.
    pub cancellable: bool,
    /// The activation group that the ability is in now.
    pub group: Group,
}

/// One thing that a running ability is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wait {
    /// The execution that is waiting.
    pub execution: ExecutionHandle,
    /// The wait's index in the ability's list of waits. `commit = "on_confirm"` adds one wait at
    /// the start of that list, and one at the end.
    pub index: u16,
    /// How long the execution has waited.
    pub elapsed: Frames,
    /// The time left, if the wait is a `delay`. Otherwise `None`.
    pub remaining: Option<Frames>,
}

/// An ability's cooldown, for a HUD. Its times assume that the current `cooldown_rate` stays the
/// same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cooldown {
    /// The number of uses that are ready.
    pub charges: u8,
    /// The time until the next charge is ready, or zero when all are ready.
    pub remaining: Frames,
    /// The whole time that the next charge takes, or zero when all are ready.
    pub length: Frames,
}

/// What a renderer needs to pose an actor at any display rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Animation<'a> {
    /// The execution that plays the timeline. A new handle means that the animation has started
    /// again.
    pub execution: ExecutionHandle,
    /// The ability that plays the timeline.
    pub ability: AbilityId,
    /// The timeline that is playing.
    pub timeline: TimelineId,
    /// The section's name.
    pub section: &'a str,
    /// The name of the clip to play, which is the section's `animation` in the rules.
    pub animation: &'a str,
    /// The current frame of the section, counted from 1.
    pub frame: u16,
    /// The section's length.
    pub length: Frames,
    /// How many frames of the section had been played a step ago.
    pub previous: Num,
    /// How many frames of the section have been played now. Blend from `previous` to this.
    pub position: Num,
    /// The playback speed, where 1 is normal. Hitstop does not change it.
    pub rate: Num,
}

/// A looping cue that should be playing now. Use it to rebuild the presentation, such as after
/// joining a match late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LastingCue {
    /// The tag that names the cue.
    pub tag: TagId,
    /// The actor that caused the cue.
    pub source: ActorId,
    /// The ability that the cue comes from.
    pub ability: Option<AbilityId>,
}
