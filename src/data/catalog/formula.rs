//! Formulas, with their names resolved.

use super::Query;
use crate::base::ids::{AttributeId, CallerId, CurveId, EffectId, TagId, ValueKey};
use crate::base::math::Num;
use crate::data::source::Operator;

/// The most arguments that a Rust calculation takes.
pub(crate) const MAX_ARGUMENTS: usize = 8;
/// The most values that one spec or execution can store.
pub(crate) const MAX_VALUES: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Formula {
    Constant(Num),
    Level,
    /// A value read from the current state.
    Read(StateRead),
    /// A value stored on the spec or execution: set by the caller, or captured earlier.
    Carried(ValueKey),
    Binary(Operator, Box<[Formula; 2]>),
    Call(Function, Vec<Formula>),
}

impl Default for Formula {
    fn default() -> Self {
        Self::Constant(Num::ZERO)
    }
}

impl Formula {
    pub fn constant(&self) -> Option<Num> {
        if let Self::Constant(number) = *self { Some(number) } else { None }
    }

    /// The value of a constant time or count.
    pub fn whole(&self) -> Option<u32> {
        self.constant().map(|it| it.to_int().unsigned_abs())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Min,
    Max,
    Clamp,
    Floor,
    Ceil,
    Round,
    Abs,
    If,
    Random,
    Curve(CurveId),
    Custom(u16),
}

/// One quantity that a formula reads from one actor, such as `source.Power`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StateRead {
    pub who: ActorRole,
    pub what: Quantity,
}

impl StateRead {
    /// The actors that the reading depends on.
    pub fn roles(&self) -> impl Iterator<Item = ActorRole> {
        let other = match self.what {
            Quantity::Stacks(_, from) => from,
            Quantity::DistanceTo(other) => Some(other),
            _ => None,
        };
        std::iter::once(self.who).chain(other)
    }

    /// Whether the reading depends only on the source or its summoner, so that it can be captured
    /// in advance.
    pub fn is_of_source(&self) -> bool {
        self.roles().all(|it| matches!(it, ActorRole::Source | ActorRole::Summoner))
    }
}

/// Which actor a formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ActorRole {
    Source,
    Target,
    Game,
    Instigator,
    /// The actor that spawned the source, or else the source.
    Summoner,
    /// In an action's `if`: the actor that the action would be done to.
    Recipient,
}

impl ActorRole {
    pub const NAMES: [(&str, Self); 6] = [
        ("source", Self::Source),
        ("target", Self::Target),
        ("game", Self::Game),
        ("instigator", Self::Instigator),
        ("summoner", Self::Summoner),
        ("recipient", Self::Recipient),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Quantity {
    Current(AttributeId),
    Base(AttributeId),
    Bonus(AttributeId),
    Stat(TagId),
    Matches(Query),
    /// An effect's stacks: all of them, or those from one actor.
    Stacks(EffectId, Option<ActorRole>),
    /// The most frames that any copy of an effect has left.
    TimeLeft(EffectId),
    DistanceTo(ActorRole),
    /// The hits of the longest combo on the actor.
    ComboHits,
    /// The frames until the actor can act.
    StunLeft,
    /// The metres that the body has moved on this frame.
    Moved,
}

/// Keys from 1 and from `SHIELD` are built in, those from `CALLERS` are `caller.Name`, and those
/// from `CAPTURES` are captured state. Zero marks an empty entry.
impl ValueKey {
    pub const MAGNITUDE: Self = Self(1);
    pub const HELD: Self = Self(2);
    pub const DISTANCE: Self = Self(3);
    pub const FALLOFF: Self = Self(4);
    pub const MATERIAL: Self = Self(5);
    pub const TEAM: Self = Self(6);
    pub const SCALING: Self = Self(7);
    pub const FACTOR: Self = Self(8);
    /// A bit for each reaction whose `attacker` query the source matched as it left.
    pub const SOURCE_REACTIONS: Self = Self(9);
    /// In a death's event: the number of the killer's team, if it had one.
    pub const KILLER_TEAM: Self = Self(10);
    /// The number of the source's team, or -1 for none. If a context has this key, it holds saved
    /// copies of its source's values, and no longer reads them from the state.
    pub const SOURCE_TEAM: Self = Self(11);
    /// The serial of an execution that has paid its on-hit costs. Projectiles carry it, since they
    /// can outlive the execution.
    pub const PAID: Self = Self(12);
    /// The x, y and z of the point that an execution is aimed at. No formula reads these.
    pub const POINT: [Self; 3] = [Self(13), Self(14), Self(15)];
    const CALLERS: u16 = 16;
    /// What is left of a shield's pool.
    pub const SHIELD: Self = Self(0x7F00);
    /// The factor by which resistances changed an effect's duration as it landed.
    pub const RESISTED: Self = Self(0x7F01);
    /// In an effect's `on_expire` and `on_remove`: the stacks that it had.
    pub const LAST_STACKS: Self = Self(0x7F02);
    /// How many times a projectile has bounced.
    pub const BOUNCES: Self = Self(0x7F03);
    /// In a meta attribute's `adjust`: what is being written.
    pub const AMOUNT: Self = Self(0x7F04);
    /// How many of its `hits` a projectile has used up.
    pub const REPEATS: Self = Self(0x7F05);
    const CAPTURES: u16 = 0x8000;

    pub const BUILT_IN: [(&str, Self); 12] = [
        ("hit.repeats", Self::REPEATS),
        ("amount", Self::AMOUNT),
        ("hit.bounces", Self::BOUNCES),
        ("shield", Self::SHIELD),
        ("event.magnitude", Self::MAGNITUDE),
        ("held", Self::HELD),
        ("hit.distance", Self::DISTANCE),
        ("hit.falloff", Self::FALLOFF),
        ("hit.material", Self::MATERIAL),
        ("hit.team", Self::TEAM),
        ("hit.scaling", Self::SCALING),
        ("hit.factor", Self::FACTOR),
    ];

    pub fn caller(caller: CallerId) -> Self {
        Self(Self::CALLERS.saturating_add(caller.0))
    }

    pub fn capture(index: usize) -> Self {
        Self(Self::CAPTURES.saturating_add(index as u16))
    }

    pub fn as_caller(self) -> Option<CallerId> {
        (Self::CALLERS..Self::SHIELD.0).contains(&self.0).then(|| CallerId(self.0 - Self::CALLERS))
    }

    /// Whether code other than formulas may read this value, so that it must be passed on even if
    /// no formula does.
    pub fn is_read_by_code(self) -> bool {
        matches!(self, Self::MAGNITUDE | Self::PAID) || self.as_caller().is_some()
    }

    /// Whether the value is still valid when it is passed to a request with another source.
    pub fn is_handed_on(self) -> bool {
        !matches!(self, Self::SOURCE_TEAM | Self::SOURCE_REACTIONS | Self::LAST_STACKS)
            && self.as_capture().is_none()
    }

    /// Whether only a hit gives this value.
    pub fn is_of_hit(self) -> bool {
        (Self::DISTANCE..=Self::FACTOR).contains(&self)
            || matches!(self, Self::BOUNCES | Self::REPEATS)
    }

    pub fn as_capture(self) -> Option<usize> {
        self.0.checked_sub(Self::CAPTURES).map(usize::from)
    }

    /// The value that a formula reads when none was set: 1 for the hit's multipliers, and otherwise
    /// 0.
    pub fn fallback(self) -> Num {
        ((Self::FALLOFF..=Self::FACTOR).contains(&self) || self == Self::RESISTED).into()
    }
}

/// How long an effect or an ability lasts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DurationPolicy {
    Instant,
    Frames(Formula),
    Infinite,
}
