//! Effects: changes to attributes and tags, at once or over time.

use std::fmt;

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

use super::{Action, Count, Query, Side, Time, Value};

/// A change to an actor's attributes or tags, such as damage, a buff or a poison. Its source is the
/// actor that applied it, and its target is the actor that it is on. It lands when its application
/// succeeds. It is in force while it lasts, unless `ongoing_requires` has switched it off.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Effect {
    /// The name of a template in `templates.effects`. It supplies each key that you leave out.
    pub based_on: Option<String>,
    /// How long the effect lasts: a time, a formula or `"infinite"`. Without this key the effect is
    /// instant.
    pub duration: Option<Time>,
    /// Makes the effect periodic, like a poison: the time from one tick to the next. Each tick
    /// applies the modifiers to the attributes' base values.
    pub period: Option<Time>,
    /// Whether a periodic effect ticks on the frame that it lands. The default is true.
    pub tick_on_apply: Option<bool>,
    /// The clock that the duration and the period run on. With `"actor"`, they pause during the
    /// target's hitstop.
    pub clock: Clock,
    /// The changes to the target's attributes. Those of an instant or periodic effect are
    /// permanent. Those of any other effect last while it is in force.
    pub modifiers: Vec<Modifier>,
    /// For an instant or periodic effect: more modifiers, which run after `modifiers` and see their
    /// results. They may change `hidden` attributes.
    pub executions: Vec<Modifier>,
    /// Tags that describe the effect. Queries such as `removes` and `immune_to` match these.
    pub tags: Vec<String>,
    /// Tags that the target has while the effect is in force.
    pub grants_tags: Vec<String>,
    /// Abilities that the target has while the effect is in force.
    pub grants_abilities: Vec<AbilityGrant>,
    /// The effect lands only if the target's tags match this query.
    pub apply_requires: Option<Query>,
    /// The effect lands only if the source's tags matched this query when the effect was requested.
    pub source_requires: Option<Query>,
    /// While the target's tags do not match this query, the effect is inhibited: it is switched
    /// off, but its time keeps running.
    pub ongoing_requires: Option<Query>,
    /// The effect is removed once the target's tags match this query. It cannot land while they
    /// match.
    pub remove_when: Option<Query>,
    /// When a periodic effect next ticks, after `ongoing_requires` switches it back on.
    pub on_resume: Resume,
    /// The chance that the effect lands, from 0 to 1.
    pub chance: Option<Value>,
    /// The names of checks in your Rust code. All must pass for the effect to land.
    pub checks: Vec<String>,
    /// When this effect lands, it removes the target's other effects whose `tags` or `grants_tags`
    /// match.
    pub removes: Option<Query>,
    /// While this effect is in force, its target is immune to effects whose `tags` or `grants_tags`
    /// match.
    pub immune_to: Option<Query>,
    /// While this effect is in force, its target is immune to effects from actors whose tags match.
    pub immune_to_sources: Option<Query>,
    /// While this effect is in force, it shortens other effects that land on its target, as
    /// tenacity does.
    pub resists: Option<Resistance>,
    /// Makes the effect a shield, which absorbs damage. The effect is removed when the shield is
    /// used up.
    pub absorbs: Option<Absorption>,
    /// Makes the effect an aura: while it is in force, actors near its target get a second effect.
    pub aura: Option<Aura>,
    /// A taunt: while this effect is in force, its target locks on to the effect's source, and
    /// cannot aim at another enemy.
    pub forces_target: bool,
    /// A fear or a charm: while this effect is in force, its target walks away from or toward the
    /// source, whatever the stick says.
    pub forces_walk: Option<ForcedWalk>,
    /// Slows the target and its projectiles while this effect is in force, from 0 (frozen) to 1
    /// (full speed). On the game actor, it slows everyone.
    pub time_rate: Option<Value>,
    /// With a `time_rate` on the game actor: the effect's source is not slowed, as in a super's
    /// freeze.
    pub spares_source: bool,
    /// Makes repeated applications join one stack. Without this key, each is a separate copy with
    /// its own timer.
    pub stacking: Option<Stacking>,
    /// Cues (sounds or visual effects) that are raised when the effect is added, each time that it
    /// runs, and when it is removed.
    pub cues: Vec<String>,
    /// Actions to run when the effect lands, and when a stack is added.
    pub on_apply: Vec<Action>,
    /// Actions to run after each tick of a periodic effect.
    pub on_tick: Vec<Action>,
    /// Actions to run when the target gets an event while the effect is in force.
    pub on_event: Vec<EventHandler>,
    /// Actions to run when the effect's time runs out.
    pub on_expire: Vec<Action>,
    /// Actions to run when the effect is removed early.
    pub on_remove: Vec<Action>,
    /// Your own data, such as a name and an icon. It has no effect on play.
    pub data: super::Data,
}

/// What a lasting effect does when its target gets an event. The actions can read
/// `event.magnitude`. Their `instigator` is the other actor in the event: the sender, or the victim
/// of a `dealt` event.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct EventHandler {
    /// The tag of the event to react to. A child of this tag matches too.
    pub event: String,
    /// The event must be caused by an effect whose `tags` match, such as fire damage.
    pub effect_requires: Option<Query>,
    /// The actions that the effect's target runs.
    pub actions: Vec<Action>,
}

/// Shortens other effects as they land, as for tenacity or diminishing returns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Resistance {
    /// Selects the effects to shorten, by their `tags` or `grants_tags`.
    pub effects: Option<Query>,
    /// Multiplies their duration, once for each stack of the resisting effect. At 0 the target is
    /// immune to them.
    pub factor: Option<Value>,
}

/// A shield: a pool of points that absorbs what effects write to a meta attribute, such as
/// `Damage`. If an actor has several shields, the one that ends first is spent first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Absorption {
    /// The meta attribute to absorb, such as `Damage`.
    pub attribute: String,
    /// The size of the pool. With `pays`, it is how much each point of that attribute absorbs.
    pub amount: Option<Value>,
    /// The fraction of each amount that the shield absorbs, from 0 to 1. The default is 1.
    pub share: Option<Value>,
    /// An attribute to use as the pool, as in a mana shield. Each point of it absorbs `amount`.
    /// Such a shield never breaks.
    pub pays: Option<String>,
    /// The shield absorbs only from effects whose `tags` match, such as one kind of damage.
    pub from: Option<Query>,
    /// The event sent to the shielded actor when the shield breaks, with the attacker as
    /// `instigator`.
    pub event: Option<String>,
}

/// Puts an effect on everyone in range, and removes it when they leave. The actor that carries the
/// aura is its bearer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Aura {
    /// The range in metres, from feet to feet. If it is a formula, the range changes with it.
    pub radius: Option<Value>,
    /// Whom the aura reaches, by their team. The default is the bearer and its allies.
    pub team: Option<Side>,
    /// The effect that actors in range get, with the bearer as its source. It needs a `duration`.
    pub apply: String,
}

/// The direction in which an effect makes its target walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ForcedWalk {
    /// Away from the effect's source, as in a fear.
    Away,
    /// Toward the effect's source until their bodies touch, as in a charm.
    Toward,
}

/// One change to one attribute.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Modifier {
    /// The name of the attribute to change.
    pub attribute: String,
    /// How `value` changes the attribute. The default is `"add"`.
    pub op: Operation,
    /// The size of the change. This key is required.
    pub value: Option<Value>,
    /// With `true`, the default, the formula in `value` reads the actors once. With `false` the
    /// modifier is live: it follows the attributes and tags that the formula reads.
    pub snapshot: Option<bool>,
    /// The modifier counts only if the source's tags matched this query when the effect was
    /// requested.
    pub source_requires: Option<Query>,
    /// The modifier counts only while the target's tags match this query.
    pub target_requires: Option<Query>,
}

impl Modifier {
    /// A modifier that adds `value` to `attribute`.
    pub fn add(attribute: &str, value: impl Into<Value>) -> Self {
        Self { attribute: attribute.to_owned(), value: Some(value.into()), ..Self::default() }
    }
}

/// How a modifier's value changes the attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operation {
    /// Adds the value to the base, before any multiplier. This is the default.
    #[default]
    Add,
    /// Multiplies by the value. In buffs and debuffs, several multipliers add their bonuses: 1.5
    /// and 1.5 make 2.
    Multiply,
    /// Divides by the value. In buffs and debuffs, several divisors add their bonuses, as
    /// multipliers do.
    Divide,
    /// Multiplies by the value, and several of these multiply each other: 1.5 and 1.5 make 2.25.
    Compound,
    /// Adds the value after all the multipliers and divisors.
    AddFinal,
    /// Replaces the result with the value. Of several overrides, the one that was applied last
    /// wins.
    Override,
}

/// Which clock a timer runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Clock {
    /// The match's clock, which never stops. This is the default.
    #[default]
    World,
    /// The actor's own clock, which stops during hitstop.
    Actor,
}

/// When a periodic effect next ticks, after `ongoing_requires` switches it back on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resume {
    /// It ticks when it would have anyway. This is the default.
    #[default]
    Keep,
    /// It ticks one period later.
    Restart,
    /// It ticks at once, and again one period later.
    RunAndRestart,
}

/// How repeated applications of an effect combine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Stacking {
    /// Whether all sources add to one stack, or each has its own.
    pub by: StackBy,
    /// The greatest number of stacks. The default, 0, means no limit.
    pub limit: Count,
    /// What a new application does to the time left. `true` (the default) restarts it, `false`
    /// leaves it alone, and `"extend"` adds the duration to it.
    pub refresh_duration: Refresh,
    /// Whether a new application restarts the period. The default is true.
    pub reset_period: Option<bool>,
    /// What happens to the stacks when the time runs out.
    pub on_expiry: Expiry,
    /// What happens when the effect is applied while the stack is at its `limit`.
    pub overflow: Overflow,
}

/// Whether applications from different sources join the same stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StackBy {
    /// All sources share one stack on the target. This is the default.
    #[default]
    Target,
    /// Each source has its own stack on the target.
    Source,
}

/// What a new application of a stacking effect does to the time left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refresh {
    /// `true`: the time restarts. This is the default.
    #[default]
    Restart,
    /// `false`: the time keeps running.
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

/// What happens to a stacking effect when its time runs out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Expiry {
    /// Every stack is removed. This is the default.
    #[default]
    Clear,
    /// One stack is removed, and the time restarts.
    RemoveOne,
    /// No stack is removed, and the time restarts.
    Refresh,
}

/// What happens when a stacking effect is applied while it is already at its `limit`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Overflow {
    /// Other effects to apply to the target, such as a freeze after too many chills.
    pub apply: Vec<String>,
    /// The application is refused, so it does not refresh the duration or the period.
    pub deny: bool,
    /// With `deny`: every stack is removed too.
    pub clear: bool,
}

/// An ability that an ability set or an effect grants.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AbilityGrant {
    /// The ability's name.
    pub ability: String,
    /// The button that starts the ability.
    pub input: Option<String>,
    /// The ability's level. The default is the level of the set or the effect that grants it. A
    /// formula is evaluated once, as the ability is granted.
    pub level: Option<Count>,
    /// What happens to the ability when the set is revoked, or the effect is removed or inhibited.
    pub on_removal: Removal,
}

/// What happens to a granted ability when the set or effect that granted it is removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Removal {
    /// The ability is cancelled and removed. This is the default.
    #[default]
    Cancel,
    /// The ability cannot start again, and is removed once it ends.
    Finish,
    /// The actor keeps the ability permanently.
    Keep,
}
