//! Typed indices into the catalog, handles to things in the state, and units.

use std::fmt;

use bytemuck::{Pod, Zeroable};

/// The position of a definition in its catalog table.
pub(crate) trait Index: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! indices {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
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
    /// A tag. Tags are numbered so that each one's descendants follow it.
    pub TagId;
    /// An attribute.
    pub AttributeId;
    /// A set of attributes.
    pub AttributeSetId;
    /// An effect.
    pub EffectId;
    /// An ability.
    pub AbilityId;
    /// A set of abilities.
    pub AbilitySetId;
    /// A timeline.
    pub TimelineId;
    /// A kind of actor.
    pub KindId;
    /// A button.
    pub ButtonId;
    /// The name in a formula's `caller.Name`.
    pub CallerId;
    /// A curve.
    pub CurveId;
    /// A hit under `[hits]`.
    pub HitId;
    /// A mode.
    pub ModeId;
    /// A pawn.
    pub PawnId;
    /// An item.
    pub ItemId;
    pub(crate) BodyId;
    pub(crate) MotionId;
    pub(crate) TableId;
    pub(crate) RelationshipsId;
    /// A cooldown: an ability's own, or one that several share.
    pub(crate) CooldownId;
    /// A number that a spec or an execution carries.
    pub(crate) ValueKey;
    /// A position in the actor table. It is valid only until the next despawn.
    pub(crate) Slot;
}

impl Slot {
    pub const GAME: Self = Self(0);

    /// The players' actors follow the game's, and never move.
    pub fn of(player: Player) -> Self {
        Self(u16::from(player.0) + 1)
    }
}

/// An `Option` of an index that is plain data; all zero is `None`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Maybe<T>(T);

impl<T: Index> Maybe<T> {
    #[inline]
    pub fn get(self) -> Option<T> {
        self.0.index().checked_sub(1).map(T::at)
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

/// An actor. A despawned actor's id is refused; all zero, the default, is nobody.
///
/// An id can come round again only after 65,535 more spawns.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct ActorId {
    pub(crate) slot: u16,
    pub(crate) generation: u16,
}

impl ActorId {
    /// Nobody.
    pub const NONE: Self = Self { slot: 0, generation: 0 };
    /// The actor that stands for the match. It always exists, and runs the phases.
    pub const GAME: Self = Self { slot: 0, generation: 1 };

    /// The id as one number, for an engine's own tables.
    pub const fn to_bits(self) -> u32 {
        (self.generation as u32) << 16 | self.slot as u32
    }

    /// The id that [`to_bits`](Self::to_bits) gave.
    pub const fn from_bits(bits: u32) -> Self {
        Self { slot: bits as u16, generation: (bits >> 16) as u16 }
    }

    /// `None` for nobody.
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

/// An actor's own count of what it has been given or has started. Zero is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Serial(pub u32);

impl Serial {
    pub const NONE: Self = Self(0);
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            pub(crate) actor: ActorId,
            pub(crate) serial: Serial,
        }

        impl $name {
            /// The actor that it belongs to.
            pub fn actor(self) -> ActorId {
                self.actor
            }
        }
    )*};
}

handles! {
    /// One lasting effect on one actor.
    EffectHandle;
    /// One run of an ability.
    ExecutionHandle;
    /// Proof of one grant; revoking it takes back exactly what was given.
    Receipt;
}

/// A seat in the match, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct Player(pub u8);

/// A side, from 0 to [`Team::MAX`]. A set-up refuses a higher one; an actor put on it has no team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct Team(pub u8);

impl Team {
    /// The highest: 254.
    pub const MAX: Self = Self(u8::MAX - 1);
}

/// A moment of the match, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct Frame(pub u32);

/// A length of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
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
