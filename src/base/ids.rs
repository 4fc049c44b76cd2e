//! Typed indices into the catalog, handles to things in the state, and units.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// The position of a definition in its catalog table.
pub(crate) trait Index: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! indices {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[derive(Serialize, Deserialize)]
        #[repr(transparent)]
        $visibility struct $name(pub(crate) u16);

        impl Index for $name {
            #[inline]
            fn at(index: usize) -> Self {
                Self(index as u16)
            }

            #[inline]
            fn index(self) -> usize {
                self.0.into()
            }
        }
    )*};
}

indices! {
    /// The id of a tag. Tags are numbered so that each one's descendants come right after it.
    pub TagId;
    /// The id of an attribute.
    pub AttributeId;
    /// The id of an attribute set.
    pub AttributeSetId;
    /// The id of an effect's definition.
    pub EffectId;
    /// The id of an ability's definition.
    pub AbilityId;
    /// The id of an ability set.
    pub AbilitySetId;
    /// The id of a timeline.
    pub TimelineId;
    /// The id of a kind of actor, which is an entry of `[actors]`.
    pub KindId;
    /// The id of a button.
    pub ButtonId;
    /// The id of a caller value, which a formula reads as `caller.Name`.
    pub CallerId;
    /// The id of a curve.
    pub CurveId;
    /// The id of a named hit, which is an entry of `[hits]`.
    pub HitId;
    /// The id of a game mode.
    pub ModeId;
    /// The id of a pawn, which defines a body with its abilities and items.
    pub PawnId;
    /// The id of an item.
    pub ItemId;
    /// The id of a level, which is the map that a match is played on.
    pub LevelId;
    /// The id of a player's command, which is an entry of `[commands]`.
    pub CommandId;
    pub(crate) BodyId;
    pub(crate) MotionId;
    pub(crate) TableId;
    pub(crate) RelationshipsId;
    /// A cooldown: an ability's own, or one that several share.
    pub(crate) CooldownId;
    /// The key of a named value stored on a spec or an execution, such as `caller.Damage`.
    pub(crate) ValueKey;
    /// A position in the actor table. It is valid only until the next despawn.
    pub(crate) Slot;
}

impl Slot {
    pub const GAME: Self = Self(0);

    /// The slot of a player's actor. Players come right after the game actor, and never move.
    pub fn of(player: Player) -> Self {
        Self(u16::from(player.0) + 1)
    }
}

/// An optional index stored as plain data, in which all-zero bytes mean `None`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Maybe<T>(T);

impl<T: Index> Maybe<T> {
    #[inline]
    pub fn get(self) -> Option<T> {
        self.0.index().checked_sub(1).map(T::at)
    }

    /// Whether the index's bit is set in `bits`. With no index, returns `if_none`. It is
    /// branchless, because it runs for every grant on every frame.
    #[inline(always)]
    pub fn is_in(self, bits: u32, if_none: bool) -> bool {
        (u64::from(bits) << 1 | u64::from(if_none)).wrapping_shr(self.0.index() as u32) & 1 == 1
    }
}

impl<T: Index> Default for Maybe<T> {
    fn default() -> Self {
        None.into()
    }
}

impl<T: Index> From<Option<T>> for Maybe<T> {
    #[inline]
    fn from(id: Option<T>) -> Self {
        Self(T::at(id.map_or(0, |id| id.index() + 1)))
    }
}

impl<T: Index + fmt::Debug> fmt::Debug for Maybe<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}

/// Identifies one actor in a match. The default, which is all zeros, is [`NONE`](Self::NONE).
///
/// Ids are never reused within a match, so it is safe to keep one. Once its actor is despawned,
/// requests that use it are refused.
#[derive(
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[repr(C)]
pub struct ActorId {
    pub(crate) slot: u16,
    pub(crate) generation: u16,
}

impl ActorId {
    /// The null id, which refers to no actor.
    pub const NONE: Self = Self { slot: 0, generation: 0 };
    /// The game actor, which stands for the match itself. It always exists, and runs the match's
    /// phases.
    pub const GAME: Self = Self { slot: 0, generation: 1 };

    /// How many actors a match can ever have, the game's and the players' included.
    pub(crate) const MAX_SPAWNS: u32 = Self::EARLY_SPAWNS + (1 << 30);
    const EARLY_SPAWNS: u32 = u16::MAX as u32;
    const FIRST_LATE_SLOT: u16 = 1 << 15;

    /// The id of a match's `number`th actor, counted from 1; `None` once ids have run out.
    ///
    /// The first 65,535 actors are "early". Such an id is the pair (slot, number), in which the
    /// slot is always the lower. Later numbers do not fit in 16 bits, so "late" ids use the pairs
    /// in which the slot is not the lower. A table in the state maps those to their real slots.
    pub(crate) fn of_spawn(number: u32, slot: Slot) -> Option<Self> {
        let Some(late) = number.checked_sub(Self::EARLY_SPAWNS + 1) else {
            return Some(Self { slot: slot.0, generation: number as u16 });
        };
        let (slot, generation) = (Self::FIRST_LATE_SLOT | late as u16, (late >> 15) as u16 + 1);
        (number <= Self::MAX_SPAWNS).then_some(Self { slot, generation })
    }

    /// Whether this is a late id, whose `slot` field is not its actor's real slot.
    #[inline]
    pub(crate) fn is_late(self) -> bool {
        self.slot >= Self::FIRST_LATE_SLOT && (1..=Self::FIRST_LATE_SLOT).contains(&self.generation)
    }

    /// The number that [`of_spawn`](Self::of_spawn) made this id from; `None` for no actor.
    pub(crate) fn spawn_number(self) -> Option<u32> {
        let earlier = u32::from(self.generation.checked_sub(1)?);
        Some(match self.is_late() {
            true => Self::EARLY_SPAWNS + 1 + (earlier << 15 | u32::from(self.slot & 0x7FFF)),
            false => earlier + 1,
        })
    }

    /// The id as one number, which you can use as a key in your engine's own tables.
    pub const fn to_bits(self) -> u32 {
        (self.generation as u32) << 16 | self.slot as u32
    }

    /// Rebuilds an id from the number that [`to_bits`](Self::to_bits) returned.
    pub const fn from_bits(bits: u32) -> Self {
        Self { slot: bits as u16, generation: (bits >> 16) as u16 }
    }

    /// This id as an `Option`: `None` if it is [`NONE`](Self::NONE).
    #[inline]
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}", self.slot, self.generation)
    }
}

/// Identifies one grant, effect or execution on its actor. Each actor counts up from 1; zero means
/// none.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
pub(crate) struct Serial(pub u32);

impl Serial {
    pub const NONE: Self = Self(0);
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[derive(Serialize, Deserialize)]
        #[repr(C)]
        pub struct $name {
            pub(crate) actor: ActorId,
            pub(crate) serial: Serial,
        }

        impl $name {
            /// The actor that this handle belongs to.
            pub fn actor(self) -> ActorId {
                self.actor
            }
        }
    )*};
}

handles! {
    /// A handle to one active effect on one actor.
    EffectHandle;
    /// A handle to one activation of an ability.
    ExecutionHandle;
    /// A handle to one grant. Revoking it takes back exactly what that grant gave.
    Receipt;
}

/// A player's index in the match, counted from 0.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct Player(pub u8);

/// A team number, from 0 to [`Team::MAX`]. A set-up with a higher number is refused. During a
/// match, giving an actor a higher number leaves it with no team.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct Team(pub u8);

impl Team {
    /// The highest team number: 254.
    pub const MAX: Self = Self(u8::MAX - 1);
}

/// A frame number, counted from 0 at the start of the match.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct Frame(pub u32);

/// A duration in frames.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    Serialize,
    Deserialize,
)]
#[repr(transparent)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct Frames(pub u32);

macro_rules! display_as_number {
    ($($name:ident),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    )*};
}

display_as_number!(Player, Team, Frame, Frames);
