//! Attributes and the tables of their starting values.

use serde::{Deserialize, Serialize};

use super::{ByName, Query, Value};
use crate::base::math::Num;

/// A number that an actor has, such as health. Its base value is permanent, and its current value
/// includes buffs and debuffs. In an attribute's formulas, a bare name such as `MaxHealth` is an
/// attribute of the same actor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Attribute {
    /// The starting value, evaluated once. The default is 0.
    pub base: Value,
    /// In place of `base`: a formula that keeps the base value up to date, such as
    /// `"10 * Strength"`.
    pub derived: Option<Value>,
    /// The lower bound of both the base and the current value.
    pub min: Option<Value>,
    /// The upper bound of both the base and the current value.
    pub max: Option<Value>,
    /// Only the strongest debuff on the attribute counts, so two slows do not add up.
    pub strongest_penalty_only: bool,
    /// Only an effect's `executions` and meta attributes may change the attribute. An effect's
    /// `modifiers` may not.
    pub hidden: bool,
    /// Conditions that protect the attribute, as for immunity to damage. While one holds, an
    /// instant effect that changes the attribute is refused, and a periodic one skips its tick.
    pub veto: Vec<Veto>,
    /// Makes this a meta attribute, such as `Damage`, which keeps no value of its own. Each amount
    /// that an effect writes to it is taken from these attributes in turn.
    pub drains: Vec<String>,
    /// Makes this a meta attribute, such as `Healing`, which keeps no value of its own. Each amount
    /// that an effect writes to it is added to these attributes in turn.
    pub fills: Vec<String>,
    /// For a meta attribute: a formula that replaces each amount before anything else sees it, as
    /// for armour. It reads the original as `amount`, and the effect's source as `source`.
    pub adjust: Option<Value>,
    /// For a meta attribute: a message sent to your engine with each amount, as for damage numbers.
    pub message: Option<String>,
    /// For a meta attribute: an event sent to the attribute's own actor with each whole amount,
    /// even if a shield absorbs it.
    pub event: Option<String>,
    /// For a meta attribute: an event sent to the effect's source, as for lifesteal. Its magnitude
    /// is what was really lost or gained: after shields, and without overkill.
    pub dealt: Option<String>,
    /// For a meta attribute: an event sent to the attribute's own actor, as for thorns. Its
    /// magnitude is the same as that of `dealt`.
    pub taken: Option<String>,
    /// The event sent to the actor when the value reaches `min`, or 0 if there is no `min`. It is
    /// not sent again until the value has risen.
    pub on_empty: Option<String>,
    /// The event sent to the actor when the value reaches `max`. It is not sent again until the
    /// value has fallen.
    pub on_full: Option<String>,
    /// Your own data, such as a name and an icon. It has no effect on play.
    pub data: super::Data,
}

/// A condition that protects an attribute from instant and periodic effects, as for immunity to
/// damage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Veto {
    /// The veto applies while the actor's tags match this query.
    pub target: Option<Query>,
    /// Effects with any of these tags ignore the veto.
    pub unless: Option<Query>,
}

/// Attributes' starting values for each actor level. A kind of actor names one in its `table`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Table {
    /// The path of a CSV file, relative to the rule file. It needs a `level` column, and a column
    /// for each attribute. Loading moves its contents into `values`.
    pub file: Option<String>,
    /// For each attribute, a list of points `[level, value]`. Values between the points are
    /// interpolated.
    pub values: ByName<Vec<[Num; 2]>>,
}
