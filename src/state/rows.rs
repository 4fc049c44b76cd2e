//! The records that each actor keeps lists of.

use bytemuck::{Pod, Zeroable, must_cast_slice, must_cast_slice_mut};

use super::grants::GrantRun;
use super::{Binding, Body, Combo, Flags, Holding, Life, Row, VALUE_SLOTS, Victim, owner};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::pad::Buttons;
use crate::data::catalog::{FrameRange, HoldsTags, Tables, TagRange};
use crate::data::rules::Group;

macro_rules! lists {
    ($($row:ident: $owner:ident),* $(,)?) => {
        enum ListOf { $($row),* }
        $(
            impl Row for $row {
                type Owner = owner::$owner;
                const LIST: usize = ListOf::$row as usize;

                #[inline(always)]
                fn cast(words: &[u64]) -> &[Self] {
                    must_cast_slice(words.as_chunks::<{ Self::WORDS }>().0)
                }

                #[inline(always)]
                fn cast_mut(words: &mut [u64]) -> &mut [Self] {
                    must_cast_slice_mut(words.as_chunks_mut::<{ Self::WORDS }>().0)
                }
            }
            const _: () = assert!(size_of::<$row>() % 8 == 0 && align_of::<$row>() == 8);
        )*
        pub(super) const LISTS: usize = [$($row::WORDS),*].len();
        pub(super) const ROW_WORDS: [usize; LISTS] = [$($row::WORDS),*];
    };
}

// Each list and the layer that may write it, in the order that they lie in an actor's block. The
// more often a list's length changes, the later it comes, so that fewer words have to move.
lists! {
    AttributeValue: Gas,
    UserWord: Game,
    Body: Combat,
    Life: Flow,
    Binding: Gas,
    SetGrant: Gas,
    Holding: Flow,
    StickMove: Gas,
    GrantRun: Gas,
    Stat: Gas,
    ActiveCooldown: Gas,
    Follower: Gas,
    ActiveEffect: Gas,
    HeldModifier: Gas,
    Combo: Combat,
    Victim: Combat,
    KeptValue: Gas,
    ActiveWait: Gas,
    Playback: Gas,
    Press: Gas,
    TagCount: Gas,
    Execution: Gas,
}

/// The most stick moves that an actor remembers.
pub(crate) const STICK_HISTORY: usize = 24;

/// The words that one actor can add to the heap: its own lists when every one is full, and its
/// entries among the followers of others.
pub(super) fn most_words_per_actor(catalog: &Tables, user_words: usize) -> usize {
    let limits = catalog.limits;
    // An effect or an execution can start before the one that it replaces has gone.
    let effects = usize::from(limits.effects) + 1;
    let (executions, grants) = (usize::from(limits.executions) + 1, usize::from(limits.grants));
    let modifiers = catalog.effects.values().map(|it| it.modifiers.len()).max().unwrap_or(0);
    let waits = catalog.abilities.values().map(|it| it.waits.len()).max().unwrap_or(0);
    executions * (Execution::WORDS + waits * ActiveWait::WORDS)
        + effects * (ActiveEffect::WORDS + modifiers * HeldModifier::WORDS + Follower::WORDS)
        + (effects + executions) * VALUE_SLOTS * KeptValue::WORDS
        + grants * (Binding::WORDS + SetGrant::WORDS + ActiveCooldown::WORDS)
        // A run is split in three before what is empty goes.
        + (grants + 2) * GrantRun::WORDS
        + catalog.attributes.len() * AttributeValue::WORDS
        + catalog.tags.len() * (TagCount::WORDS + Stat::WORDS)
        + Playback::WORDS
        + Buttons::MAX * Press::WORDS
        + STICK_HISTORY * StickMove::WORDS
        + Body::WORDS
        + usize::from(limits.victims) * (Victim::WORDS + Combo::WORDS)
        + Life::WORDS
        + (grants + catalog.flow.items.len()) * Holding::WORDS
        + user_words
}

/// One attribute of an actor. The list is sorted by attribute.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct AttributeValue {
    pub base: Num,
    pub current: Num,
    pub attribute: AttributeId,
    pub flags: Flags,
    /// How many times the attribute's set has been granted. The row goes when this reaches zero.
    pub grants: u32,
}

impl AttributeValue {
    /// The attribute is waiting to be recomputed. This is never set between requests.
    pub const MARKED: Flags = Flags(1);
    pub const EMPTY: Flags = Flags(2);
    pub const FULL: Flags = Flags(4);
}

/// How many times an actor holds a tag. The list is sorted by tag. Parent tags are not listed: a
/// query finds their descendants by range.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct TagCount {
    pub tag: TagId,
    /// The part of `count` that was added as a loose tag, not granted by an effect or an ability.
    pub loose: u16,
    pub count: u32,
}

impl HoldsTags for [TagCount] {
    #[inline]
    fn find_in(&self, range: TagRange) -> Option<TagId> {
        self.iter().map(|row| row.tag).find(|&tag| range.contains(tag))
    }
}

/// A stat tag's count, such as rounds of ammunition. The list is sorted by tag.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Stat {
    pub tag: TagId,
    pub spare: u16,
    pub count: u32,
}

/// A lasting effect on an actor. The list is in order of application, and the times are on the
/// effect's clock.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct ActiveEffect {
    pub serial: Serial,
    pub source: ActorId,
    pub causer: ActorId,
    /// What the effect is removed with: a receipt, or with `TIED_TO_SOURCE` an execution of its
    /// source.
    pub tie: Serial,
    pub ends: u32,
    pub duration: u32,
    pub next_run: u32,
    pub effect: EffectId,
    pub ability: Maybe<AbilityId>,
    pub level: u16,
    pub stacks: u16,
    pub flags: Flags,
    pub spare: u16,
}

impl ActiveEffect {
    pub const IN_FORCE: Flags = Flags(1);
    pub const TIED_TO_SOURCE: Flags = Flags(2);

    pub fn is_in_force(&self) -> bool {
        self.flags.has(Self::IN_FORCE)
    }
}

/// The magnitude of one modifier of a held effect, in order of latest application.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct HeldModifier {
    pub value: Num,
    pub effect: Serial,
    pub attribute: AttributeId,
    /// The modifier's index in the effect's definition.
    pub index: u16,
}

/// A number that an effect or an execution carries.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct KeptValue {
    pub value: Num,
    pub keeper: Serial,
    pub key: ValueKey,
    pub spare: u16,
}

/// Another actor that holds effects whose magnitudes track this actor's attributes or tags.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Follower {
    pub actor: ActorId,
    pub effects: u32,
}

/// The grant behind a receipt: an ability set, or a single ability if `set` is empty.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct SetGrant {
    pub serial: Serial,
    /// The execution whose end revokes the grant.
    pub tie: ExecutionHandle,
    pub set: Maybe<AbilitySetId>,
    pub spare: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct ActiveCooldown {
    /// The time at which every charge is back. The fraction carries a rate of fire's remainder.
    pub recharged: Num,
    /// The frames that one charge takes.
    pub length: u32,
    pub cooldown: CooldownId,
    pub flags: Flags,
}

impl ActiveCooldown {
    pub const ON_ACTOR_CLOCK: Flags = Flags(1);
}

/// A running ability. The list is in order of activation, and the deadlines are on the actor's
/// clock.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Execution {
    pub serial: Serial,
    pub grant: Serial,
    pub target: ActorId,
    pub instigator: ActorId,
    /// The frame of the match on which it started.
    pub started: u32,
    pub ends: u32,
    pub next_payment: u32,
    pub ability: AbilityId,
    pub level: u16,
    pub flags: Flags,
    pub spare: [u16; 3],
}

impl Execution {
    pub const COMMITTED: Flags = Flags(1);
    pub const CANCELLABLE: Flags = Flags(2);
    pub const PAID_FOR_HIT: Flags = Flags(4);
    /// An effect or a grant may be tied to the execution.
    pub const HAS_TIES: Flags = Flags(8);
    pub(super) const REPLACEABLE: Flags = Flags(16);
    pub(super) const BLOCKING: Flags = Flags(32);
    /// Some of what is tied to the execution may be on other actors.
    pub const TIES_OTHERS: Flags = Flags(64);

    /// The earlier of the execution's end and its next channel payment.
    pub fn due(&self) -> u32 {
        self.ends.min(self.next_payment)
    }

    pub fn group(&self) -> Group {
        match (self.flags.has(Self::BLOCKING), self.flags.has(Self::REPLACEABLE)) {
            (true, _) => Group::Blocking,
            (_, true) => Group::Replaceable,
            _ => Group::Independent,
        }
    }

    pub fn set_group(&mut self, group: Group) {
        self.flags.set(Self::BLOCKING, group == Group::Blocking);
        self.flags.set(Self::REPLACEABLE, group == Group::Replaceable);
    }

    pub fn is_cancellable(&self) -> bool {
        self.flags.has(Self::CANCELLABLE)
    }
}

/// A wait that an execution has started. The times are on the actor's clock.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct ActiveWait {
    pub execution: Serial,
    pub since: u32,
    pub deadline: u32,
    /// The wait's index in the ability's definition.
    pub index: u16,
    pub flags: Flags,
}

impl ActiveWait {
    /// The wait is about to fire. This is never set between phases.
    pub const DUE: Flags = Flags(1);
    /// The wait has fired, and its condition must turn false before it can fire again.
    pub const SPENT: Flags = Flags(2);
}

/// The timeline that an actor is playing; there is at most one.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Playback {
    pub execution: Serial,
    /// How much of the section had been played before the latest frame, and has been now,
    /// in `UNIT`s of a frame.
    pub before: u32,
    pub position: u32,
    /// One bit for each window that is open.
    pub windows: u32,
    pub timeline: TimelineId,
    pub section: u16,
    /// The index of the section to play next, plus one. Zero means that no jump is pending.
    pub jump: u16,
    pub flags: Flags,
}

impl Playback {
    /// Play rates snap to this many parts, so positions are exact.
    pub const UNIT: u32 = 10_000;

    /// The timeline has advanced on this frame, so its actions and hitboxes are live.
    pub const MOVED: Flags = Flags(1);
    pub const FINISHED: Flags = Flags(2);
    pub const HIT: Flags = Flags(4);
    pub const BLOCKED: Flags = Flags(8);

    /// The current frame of the section, counted from 1.
    pub fn frame(&self) -> u16 {
        self.position.div_ceil(Self::UNIT).max(1) as u16
    }

    /// The section's frames that the latest advance covered, wholly or in part.
    pub fn touched(&self) -> FrameRange {
        let first = (self.before / Self::UNIT + 1) as u16;
        FrameRange { first: first.min(self.frame()), last: self.frame() }
    }

    /// The section's frames that the latest advance was the first to reach. The range may be empty.
    pub fn entered(&self) -> FrameRange {
        FrameRange { first: (self.before.div_ceil(Self::UNIT) + 1) as u16, last: self.frame() }
    }
}

/// A buffered press.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Press {
    /// When the button went down, on the actor's clock.
    pub time: u32,
    pub buttons: Buttons,
}

/// One entry of an actor's stick history. The list is oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct StickMove {
    /// When the stick entered this direction. It is on the actor's clock, so that a motion outlasts
    /// hitstop.
    pub since: u32,
    /// How long the direction was held. It is on the world's clock, so that a charge builds during
    /// hitstop.
    pub held_for: u32,
    /// The direction in numpad notation, as if the actor faced right.
    pub direction: u32,
    /// The buttons that went down while the stick was in this direction.
    pub pressed: Buttons,
}

/// Part of the game's own state for one actor.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct UserWord(pub u64);
