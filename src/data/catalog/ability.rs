//! Abilities, baked.

use std::sync::Arc;

use super::{Action, DurationPolicy, Formula, Query, TagRange};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::pad::Buttons;
use crate::base::refusal::Reason;
use crate::data::rules::{Clock, Group, NetPolicy, Policy, Side, Signal};

/// The most costs that one ability may have.
pub(crate) const MAX_COSTS: usize = 8;
/// The most waits that one ability may have.
pub(crate) const MAX_WAITS: usize = 32;
/// The most steps in a motion.
pub(crate) const MAX_STEPS: usize = 12;

pub(crate) struct Ability {
    pub tags: Vec<TagId>,
    pub owned_tags: Vec<TagId>,
    pub tag_rules: TagRules,
    /// The `ability` queries of relationships that this ability's tags match.
    pub subjects: Arc<[SubjectId]>,
    pub source_requires: Query,
    pub target_requires: Query,
    /// Set for the death ability. No running ability blocks it, and no request, revoke or action of
    /// its own ends it.
    pub unstoppable: bool,
    pub cancel_window: Option<CancelWindow>,
    pub targeting: Option<Targeting>,
    pub condition: Option<Formula>,
    pub checks: Vec<u16>,
    pub level: Option<Formula>,
    pub costs: Vec<Cost>,
    pub cooldown: Option<Cooldown>,
    pub commits_on_activate: bool,
    pub channel: Option<Formula>,
    /// `None` if the ability lasts as long as its timeline.
    pub duration: Option<DurationPolicy>,
    pub timeline: Option<TimelineId>,
    pub group: Group,
    pub cancellable: bool,
    pub runs_once_at_a_time: bool,
    pub retrigger: bool,
    pub policy: Policy,
    pub command: Option<Command>,
    pub triggers: Vec<Trigger>,
    pub effect_requires: Query,
    pub ignores_stun: Option<bool>,
    pub net: NetPolicy,
    pub phase: Option<TagId>,
    pub cues: Vec<TagId>,
    pub waits: Vec<Wait>,
    pub on_activate: Vec<Action>,
    pub on_commit: Vec<Action>,
    pub on_channel: Vec<Action>,
    pub on_pulse: Vec<Action>,
    pub on_cancel: Vec<Action>,
    pub on_end: Vec<Action>,
    pub failures: Vec<Failure>,
}

impl Ability {
    #[inline]
    pub fn has_price(&self) -> bool {
        !self.costs.is_empty() || self.cooldown.is_some()
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        [&self.on_activate, &self.on_commit, &self.on_channel, &self.on_pulse]
            .into_iter()
            .chain([&self.on_cancel, &self.on_end])
            .chain(self.waits.iter().map(|wait| &wait.actions))
            .flatten()
    }

    /// Whether the ability is a channel that ends when a hit stuns its owner. By default, a passive
    /// that pays an upkeep through `channel` does not.
    pub fn is_breakable_channel(&self) -> bool {
        self.channel.is_some() && !self.ignores_stun.unwrap_or(self.policy == Policy::OnSpawn)
    }
}

/// Identifies one distinct `ability` query (a *subject*) in the relationship tables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SubjectId(pub u32);

pub(crate) struct TagRules {
    /// The authored `requires` and `blocked_by`, combined into one query.
    pub requires: Query,
    pub cancels: Query,
    pub blocks: Query,
}

pub(crate) struct Targeting {
    pub required: bool,
    pub point: bool,
    pub range: Option<Formula>,
    pub team: Side,
    pub alive: bool,
    pub line_of_sight: bool,
    pub auto: bool,
    pub least: Option<Formula>,
}

pub(crate) struct CancelWindow {
    pub during: TagRange,
    pub needs: TagRange,
    pub once: bool,
}

pub(crate) struct Cost {
    pub resource: CostResource,
    pub amount: Formula,
    pub failure_tag: Option<TagId>,
    pub on_hit: bool,
    pub overdraw: bool,
}

/// What a cost is paid from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CostResource {
    Attribute(AttributeId),
    Stat(TagId),
    Custom(u16),
}

pub(crate) struct Cooldown {
    pub id: CooldownId,
    pub length: CooldownLength,
    pub charges: Formula,
    pub rate: Option<Formula>,
    pub clock: Clock,
}

pub(crate) enum CooldownLength {
    Frames(Formula),
    /// A fire rate, as frames between shots. The fraction of a frame carries over from shot to
    /// shot.
    Interval(Num),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trigger {
    Event(TagRange),
    TagAdded(TagId),
    TagRemoved(TagId),
}

pub(crate) struct Wait {
    pub name: Option<u16>,
    pub until: WaitCondition,
    pub button: Option<ButtonId>,
    pub repeat: bool,
    /// Marks the confirm and cancel waits that `commit = "on_confirm"` adds. Committing removes
    /// them.
    pub until_commit: bool,
    pub actions: Vec<Action>,
}

/// What a wait is waiting for.
pub(crate) enum WaitCondition {
    Delay(Formula),
    Event(TagRange),
    Tags(Query),
    Attribute { attribute: AttributeId, at_least: Formula, at_most: Formula },
    Signal(Signal),
}

pub(crate) struct Command {
    pub priority: i16,
    pub motion: Option<MotionId>,
    pub direction: Directions,
    pub with: Buttons,
    /// How many frames apart the buttons of a chord may be pressed; zero if there is no such
    /// window.
    pub window: u32,
    pub negative_edge: bool,
}

impl Command {
    pub fn needs_stick(&self) -> bool {
        self.motion.is_some() || self.direction != Directions::ANY
    }
}

/// A set of numpad directions: bit `n` stands for direction `n`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Directions(pub u16);

impl Directions {
    pub const ANY: Self = Self(u16::MAX);

    pub fn contains(self, direction: u8) -> bool {
        self.0.checked_shr(direction.into()).is_some_and(|bits| bits & 1 == 1)
    }

    /// Swaps a numpad direction's left and right, for an actor that faces left.
    #[inline]
    pub fn mirror_if(direction: u8, is_mirrored: bool) -> u8 {
        match (is_mirrored, direction) {
            (true, 1 | 4 | 7) => direction + 2,
            (true, 3 | 6 | 9) => direction - 2,
            _ => direction,
        }
    }
}

pub(crate) struct Motion {
    /// Alternative sequences of steps. Any one of them completes the motion.
    pub ways: Vec<Vec<Directions>>,
    pub window: u32,
    pub strict: bool,
    pub charge: u32,
}

pub(crate) struct Failure {
    pub cause: FailureCause,
    pub text: Option<String>,
    pub cue: Option<TagId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FailureCause {
    Reason(Reason),
    Tag(TagId),
}
