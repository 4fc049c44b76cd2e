//! Effects: changes to attributes and tags, at once or over time.

use std::fmt;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

use super::{Action, Query, Time, Value};

/// A change to an actor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Effect {
    /// A time, a formula or `"infinite"`. Without one the effect is instant.
    pub duration: Option<Time>,
    /// Runs the modifiers on the base value this often.
    pub period: Option<Time>,
    /// Whether the first run is on the frame it lands. The default is true.
    pub tick_on_apply: Option<bool>,
    /// The clock that its duration and period run on.
    pub clock: Clock,
    /// The changes to attributes.
    pub modifiers: Vec<Modifier>,
    /// Changes that run after the modifiers and may write hidden attributes.
    pub executions: Vec<Modifier>,
    /// What the effect is.
    pub tags: Vec<String>,
    /// What its target holds meanwhile.
    pub grants_tags: Vec<String>,
    /// What its target can do meanwhile.
    pub grants_abilities: Vec<AbilityGrant>,
    /// The target must match this for it to land.
    pub apply_requires: Option<Query>,
    /// The source must have matched this when the spec was made.
    pub source_requires: Option<Query>,
    /// While the target does not match this, the effect is inhibited.
    pub ongoing_requires: Option<Query>,
    /// Once the target matches this, the effect is removed, or refused.
    pub remove_when: Option<Query>,
    /// What its period does when it stops being inhibited.
    pub on_resume: Resume,
    /// The chance to land, from 0 to 1.
    pub chance: Option<Value>,
    /// Names of Rust checks that must pass for it to land.
    pub checks: Vec<String>,
    /// Effects whose own or granted tags match are removed when it lands.
    pub removes: Option<Query>,
    /// Effects whose own or granted tags match are refused meanwhile.
    pub immune_to: Option<Query>,
    /// Effects from sources that match are refused meanwhile.
    pub immune_to_sources: Option<Query>,
    /// How applications combine. Without it they are independent.
    pub stacking: Option<Stacking>,
    /// Cues raised when it is added, runs and is removed.
    pub cues: Vec<String>,
    /// Actions when it lands.
    pub on_apply: Vec<Action>,
    /// Actions on each periodic run.
    pub on_tick: Vec<Action>,
    /// Actions when its time runs out.
    pub on_expire: Vec<Action>,
    /// Actions when it is removed early.
    pub on_remove: Vec<Action>,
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
    /// The magnitude. It must be given.
    pub value: Option<Value>,
    /// `false` keeps following the attributes and tags in the formula. The default is true.
    pub snapshot: Option<bool>,
    /// It counts only if the source matched this when the spec was made.
    pub source_requires: Option<Query>,
    /// It counts only while the target matches this.
    pub target_requires: Option<Query>,
}

impl Modifier {
    /// A modifier that adds `value` to `attribute`.
    pub fn add(attribute: &str, value: impl Into<Value>) -> Self {
        Self { attribute: attribute.to_owned(), value: Some(value.into()), ..Self::default() }
    }
}

/// How a modifier's value meets the attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operation {
    /// Added to the base.
    #[default]
    Add,
    /// Held multipliers sum: 1.5 and 1.5 make 2.
    Multiply,
    /// Held divisors sum in the same way.
    Divide,
    /// A true product: 1.5 and 1.5 make 2.25.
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
    /// Never stops.
    #[default]
    World,
    /// Stops while the actor is frozen.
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
    pub limit: u16,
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
    /// All of it goes.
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
    /// Its level. The default is the level of the grant or effect.
    pub level: Option<u16>,
    /// What happens to it when the set is revoked or the effect leaves force.
    pub on_removal: Removal,
}

/// What happens to a granted ability when its giver goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Removal {
    /// It is cancelled and removed.
    #[default]
    Cancel,
    /// It cannot start again, and is removed once it ends.
    Finish,
    /// It stays for good.
    Keep,
}
