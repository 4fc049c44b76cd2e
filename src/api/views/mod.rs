//! The records that a [`View`](crate::View) and an [`ActorView`](crate::ActorView) list.
//!
//! A time that is left counts the steps that it will outlast, from the one about to be played.

mod combat;
mod flow;

pub use self::{combat::*, flow::*};
use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
use crate::data::rules::{Group, Operation};

/// One attribute of one actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute {
    /// Which.
    pub attribute: AttributeId,
    /// What instant and periodic effects change.
    pub base: Num,
    /// The base with every held modifier.
    pub current: Num,
}

/// One held modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Modifier {
    /// The effect that holds it.
    pub effect: EffectId,
    /// That effect's handle.
    pub handle: EffectHandle,
    /// How it meets the attribute.
    pub op: Operation,
    /// The magnitude of one stack.
    pub value: Num,
    /// How many copies of it there are.
    pub stacks: u16,
    /// Whether its effect is in force and its condition holds.
    pub counts: bool,
}

/// One tag that an actor holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tag {
    /// Which.
    pub tag: TagId,
    /// How many things give it.
    pub count: u32,
    /// How many of those are loose.
    pub loose: u16,
}

/// One thing that gives an actor a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TagSource {
    /// The `grants_tags` of an effect that is in force.
    Effect(EffectId),
    /// The `owned_tags` of a running ability.
    Ability(AbilityId),
    /// An open window of this timeline.
    Window(TimelineId),
    /// Its body's state, through a key of `[combat]` such as `airborne_tag`.
    Body,
    /// Its kind, an `add_tag` or a death.
    Loose,
}

/// One lasting effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// What removes it.
    pub handle: EffectHandle,
    /// Which.
    pub effect: EffectId,
    /// Who applied it last.
    pub source: ActorId,
    /// What delivered it.
    pub causer: Option<ActorId>,
    /// The ability that applied it.
    pub ability: Option<AbilityId>,
    /// Its level.
    pub level: u16,
    /// Its stacks.
    pub stacks: u16,
    /// False while it is inhibited.
    pub in_force: bool,
    /// Its whole duration; `None` if it is infinite.
    pub duration: Option<Frames>,
    /// The time left.
    pub remaining: Option<Frames>,
}

/// One ability that an actor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ability {
    /// Which.
    pub ability: AbilityId,
    /// Its level.
    pub level: u16,
    /// Its button.
    pub input: Option<ButtonId>,
    /// Who gave it.
    pub source: ActorId,
}

/// One running ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Execution {
    /// What commits, ends or cancels it.
    pub handle: ExecutionHandle,
    /// Which.
    pub ability: AbilityId,
    /// Its level.
    pub level: u16,
    /// Its target.
    pub target: Option<ActorId>,
    /// The point that it is aimed at.
    pub point: Option<Vec3>,
    /// The sender of the event behind it.
    pub instigator: Option<ActorId>,
    /// When it started.
    pub started: Frame,
    /// What is left of its `duration`.
    pub remaining: Option<Frames>,
    /// Whether it has paid.
    pub committed: bool,
    /// Whether it can be cancelled.
    pub cancellable: bool,
    /// Its group now.
    pub group: Group,
}

/// One thing that a running ability is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wait {
    /// Who waits.
    pub execution: ExecutionHandle,
    /// Its position among the ability's waits, to which `on_confirm` adds a first and a last.
    pub index: u16,
    /// How long it has waited.
    pub elapsed: Frames,
    /// What is left of a delay.
    pub remaining: Option<Frames>,
}

/// An ability's cooldown, for a HUD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cooldown {
    /// The uses that are ready.
    pub charges: u8,
    /// The time until one more is; zero when all are.
    pub remaining: Frames,
    /// The whole time that the returning one takes; zero when all are ready.
    pub length: Frames,
}

/// What a renderer needs to pose an actor at any display rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Animation<'a> {
    /// The execution that plays it; a new one means a new start.
    pub execution: ExecutionHandle,
    /// Its ability.
    pub ability: AbilityId,
    /// Its timeline.
    pub timeline: TimelineId,
    /// The section's name.
    pub section: &'a str,
    /// The section's `animation`.
    pub animation: &'a str,
    /// The frame of the section, from 1.
    pub frame: u16,
    /// The section's length.
    pub length: Frames,
    /// How many frames of the section had been played a step ago.
    pub previous: Num,
    /// How many have been now. Blend from `previous` to this.
    pub position: Num,
    /// The play rate, which a freeze does not change.
    pub rate: Num,
}

/// A cue that lasts, for a presentation that has joined late or lost track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LastingCue {
    /// Which cue.
    pub tag: TagId,
    /// Who caused it.
    pub source: ActorId,
    /// The ability that it comes from.
    pub ability: Option<AbilityId>,
}
