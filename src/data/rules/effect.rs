//! Effects: changes to attributes and tags, at once or over time.

use std::fmt;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

use super::{Action, Count, Query, Side, Time, Value};

/// A change to an actor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Effect {
    /// A template that gives the keys which are left out here.
    pub based_on: Option<String>,
    /// How long the effect lasts: a time, a formula or `"infinite"`. Without this key the effect is
    /// instant.
    pub duration: Option<Time>,
    /// Runs the modifiers on the base value this often.
    pub period: Option<Time>,
    /// Whether the first periodic run is on the frame that the effect lands. The default is true.
    pub tick_on_apply: Option<bool>,
    /// The clock that the effect's duration and period run on.
    pub clock: Clock,
    /// The changes to attributes.
    pub modifiers: Vec<Modifier>,
    /// Changes that run after the modifiers and may write hidden attributes.
    pub executions: Vec<Modifier>,
    /// Tags that describe the effect. Removal and immunity queries match these.
    pub tags: Vec<String>,
    /// Tags that the target holds while the effect is in force.
    pub grants_tags: Vec<String>,
    /// Abilities that the target has while the effect is in force.
    pub grants_abilities: Vec<AbilityGrant>,
    /// The target must match this query for the effect to land.
    pub apply_requires: Option<Query>,
    /// The source must have matched this query when the spec was made.
    pub source_requires: Option<Query>,
    /// While the target does not match this query, the effect is inhibited.
    pub ongoing_requires: Option<Query>,
    /// Once the target matches this query, the effect is removed, or refused.
    pub remove_when: Option<Query>,
    /// What the effect's period does when it stops being inhibited.
    pub on_resume: Resume,
    /// The chance to land, from 0 to 1.
    pub chance: Option<Value>,
    /// Names of Rust checks that must pass for the effect to land.
    pub checks: Vec<String>,
    /// Other effects whose own or granted tags match are removed when this one lands.
    pub removes: Option<Query>,
    /// While this effect is in force, effects whose own or granted tags match are refused.
    pub immune_to: Option<Query>,
    /// While this effect is in force, effects from sources that match are refused.
    pub immune_to_sources: Option<Query>,
    /// While this effect is in force, it shortens other effects as they land.
    pub resists: Option<Resistance>,
    /// Makes the effect a shield. It is removed once its pool is spent.
    pub absorbs: Option<Absorption>,
    /// While this effect is in force, the actors near its target hold another effect.
    pub aura: Option<Aura>,
    /// A taunt: while this effect is in force, its target locks on to its source and aims at nobody
    /// else.
    pub forces_target: bool,
    /// A fear or a charm: while this effect is in force, its target walks this way, whatever its
    /// stick says.
    pub forces_walk: Option<ForcedWalk>,
    /// While this effect is in force, its target's clock and projectiles run at this rate, from 0 to
    /// 1. On the game actor it slows the whole world.
    pub time_rate: Option<Value>,
    /// The world's `time_rate` leaves the effect's source alone, as a super's freeze does.
    pub spares_source: bool,
    /// How repeated applications combine. Without this key they are independent.
    pub stacking: Option<Stacking>,
    /// Cues raised when the effect is added, runs and is removed.
    pub cues: Vec<String>,
    /// Actions when the effect lands.
    pub on_apply: Vec<Action>,
    /// Actions on each periodic run.
    pub on_tick: Vec<Action>,
    /// Actions when an event is sent to the target while the effect is in force.
    pub on_event: Vec<EventHandler>,
    /// Actions when the effect's time runs out.
    pub on_expire: Vec<Action>,
    /// Actions when the effect is removed early.
    pub on_remove: Vec<Action>,
    /// The game's own data, such as a name and an icon. Play ignores it.
    pub data: super::Data,
}

/// What a lasting effect does on an event. Its actions read `event.magnitude`, and their
/// `instigator` is the other actor in the event: its sender, or the victim of a `dealt` event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct EventHandler {
    /// The event's tag, or one above it.
    pub event: String,
    /// The event must come from an effect whose tags match.
    pub effect_requires: Option<Query>,
    /// The actions, which the effect's target runs.
    pub actions: Vec<Action>,
}

/// Tenacity and diminishing returns: a factor on the duration of other effects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Resistance {
    /// Selects the effects, by their own or granted tags.
    pub effects: Option<Query>,
    /// What their duration is multiplied by, once for each stack. At 0 they are refused.
    pub factor: Option<Value>,
}

/// A shield: a pool that takes what is written to a meta attribute. Of several, the one that ends
/// first is spent first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Absorption {
    /// The meta attribute, such as `Damage`.
    pub attribute: String,
    /// The size of the pool.
    pub amount: Option<Value>,
    /// The part of each amount that the shield takes, from 0 to 1. The default is 1.
    pub share: Option<Value>,
    /// Makes an attribute the pool, as in a mana shield: each point of it takes `amount`. Such a
    /// shield never breaks.
    pub pays: Option<String>,
    /// The shield takes only from effects whose tags match, such as one kind of damage.
    pub from: Option<Query>,
    /// The event sent to the shield's bearer when it breaks, with the attacker as instigator.
    pub event: Option<String>,
}

/// An effect that is held on everyone in range, and taken back when they leave.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Aura {
    /// The range in metres, from feet to feet. A formula is followed as it changes.
    pub radius: Option<Value>,
    /// Whom the aura reaches, as its bearer sees them. The default is allies, the bearer included.
    pub team: Option<Side>,
    /// The lasting effect that they hold, with the bearer as its source.
    pub apply: String,
}

/// The way that a body is made to walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ForcedWalk {
    /// Away from the effect's source.
    Away,
    /// Toward the effect's source, until their bodies touch.
    Toward,
}

/// One change to one attribute.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Modifier {
    /// The attribute's name.
    pub attribute: String,
    /// How the value is applied.
    pub op: Operation,
    /// The magnitude. This key is required.
    pub value: Option<Value>,
    /// With `false` the magnitude is live: it changes with the attributes and tags that its formula
    /// reads. The default is true.
    pub snapshot: Option<bool>,
    /// The modifier counts only if the source matched this when the spec was made.
    pub source_requires: Option<Query>,
    /// The modifier counts only while the target matches this.
    pub target_requires: Option<Query>,
}

impl Modifier {
    /// A modifier that adds `value` to `attribute`.
    pub fn add(attribute: &str, value: impl Into<Value>) -> Self {
        Self { attribute: attribute.to_owned(), value: Some(value.into()), ..Self::default() }
    }
}

/// How a modifier's value is combined with the attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operation {
    /// Added to the base.
    #[default]
    Add,
    /// Multiplies. Held multipliers add their bonuses: 1.5 and 1.5 make 2.
    Multiply,
    /// Divides. Held divisors add their bonuses, as multipliers do.
    Divide,
    /// Multiplies as a true product: 1.5 and 1.5 make 2.25.
    Compound,
    /// Added after everything else.
    AddFinal,
    /// Replaces the result; the latest wins.
    Override,
}

/// Which clock a timer runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Clock {
    /// The match's clock, which never stops.
    #[default]
    World,
    /// The actor's own clock, which stops during hitstop.
    Actor,
}

/// What a periodic effect does when it comes back into force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resume {
    /// Runs when it would have run anyway.
    #[default]
    Keep,
    /// Runs one period from now.
    Restart,
    /// Runs now, and then each period.
    RunAndRestart,
}

/// How repeated applications of an effect combine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Stacking {
    /// Whether sources share a stack.
    pub by: StackBy,
    /// The most stacks; 0 means no limit.
    pub limit: Count,
    /// What a new stack does to the time left.
    pub refresh_duration: Refresh,
    /// Whether a new stack restarts the period. The default is true.
    pub reset_period: Option<bool>,
    /// What happens when the time runs out.
    pub on_expiry: Expiry,
    /// What an application at the limit does.
    pub overflow: Overflow,
}

/// Who shares a stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StackBy {
    /// One stack on the target.
    #[default]
    Target,
    /// One stack for each source.
    Source,
}

/// What a new stack does to the time left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refresh {
    /// `true`: the time starts again.
    #[default]
    Restart,
    /// `false`: the time runs on.
    Never,
    /// `"extend"`: the duration is added to what is left.
    Extend,
}

impl Serialize for Refresh {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Extend => serializer.serialize_str("extend"),
            other => serializer.serialize_bool(*other == Self::Restart),
        }
    }
}

impl<'de> Deserialize<'de> for Refresh {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Refresh;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("true, false or \"extend\"")
            }

            fn visit_bool<E: de::Error>(self, refresh: bool) -> Result<Refresh, E> {
                Ok(if refresh { Refresh::Restart } else { Refresh::Never })
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Refresh, E> {
                match text {
                    "extend" => Ok(Refresh::Extend),
                    _ => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
                }
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

/// What happens to a stack whose time runs out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Expiry {
    /// The whole stack is removed.
    #[default]
    Clear,
    /// One stack goes, and the time starts again.
    RemoveOne,
    /// The time starts again.
    Refresh,
}

/// What an application does to a stack that is already at its limit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Overflow {
    /// Effects that are applied to the target.
    pub apply: Vec<String>,
    /// The application is refused, so it refreshes nothing.
    pub deny: bool,
    /// With `deny`, the whole stack is removed too.
    pub clear: bool,
}

/// An ability that a set or an effect gives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AbilityGrant {
    /// The ability's name.
    pub ability: String,
    /// The button that starts it.
    pub input: Option<String>,
    /// The ability's level. The default is the level of the grant or effect. A formula is worked out
    /// once, as the ability is given.
    pub level: Option<Count>,
    /// What happens to the ability when the set is revoked or the effect leaves force.
    pub on_removal: Removal,
}

/// What happens to a granted ability when the set or effect that granted it is removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Removal {
    /// The ability is cancelled and removed.
    #[default]
    Cancel,
    /// The ability cannot start again, and is removed once it ends.
    Finish,
    /// The ability stays for good.
    Keep,
}
