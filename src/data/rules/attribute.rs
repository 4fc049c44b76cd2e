//! Attributes and the tables of their starting values.

use serde::{Deserialize, Serialize};

use super::{ByName, Query, Value};
use crate::base::math::Num;

/// A number that an actor has. In an attribute's formulas, a bare name is the same actor's
/// attribute.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Attribute {
    /// The starting value, worked out once.
    pub base: Value,
    /// A formula that keeps the base value up to date, in place of a starting value.
    pub derived: Option<Value>,
    /// The lower bound of both the base and the current value.
    pub min: Option<Value>,
    /// The upper bound of both the base and the current value.
    pub max: Option<Value>,
    /// Of the held modifiers that lower the attribute, only the strongest counts.
    pub strongest_penalty_only: bool,
    /// Only `executions` and meta attributes may change the attribute.
    pub hidden: bool,
    /// Conditions under which an instant effect or a periodic run that writes the attribute does
    /// nothing.
    pub veto: Vec<Veto>,
    /// Makes this a meta attribute: an amount written to it is taken from these attributes, each in
    /// turn.
    pub drains: Vec<String>,
    /// Makes this a meta attribute: an amount written to it is added to these attributes, each in
    /// turn.
    pub fills: Vec<String>,
    /// Changes each amount that is written to a meta attribute, before anything else sees it. The
    /// formula reads it as `amount`, with the writer as `source`.
    pub adjust: Option<Value>,
    /// The message that a meta attribute sends with each amount.
    pub message: Option<String>,
    /// The event that a meta attribute sends to its actor with each amount.
    pub event: Option<String>,
    /// The event that a meta attribute sends to whoever wrote it. Its magnitude is what was really
    /// lost or gained: after shields, and without overkill.
    pub dealt: Option<String>,
    /// The event that a meta attribute sends to its own actor, with the same magnitude as `dealt`.
    pub taken: Option<String>,
    /// The event sent on reaching `min` (or zero), once until the value rises again.
    pub on_empty: Option<String>,
    /// The event sent on reaching `max`, once until the value falls again.
    pub on_full: Option<String>,
    /// The game's own data, such as a name and an icon. Play ignores it.
    pub data: super::Data,
}

/// A reason to leave an attribute alone, such as immunity to damage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Veto {
    /// The veto applies while the target matches this query.
    pub target: Option<Query>,
    /// Effects with any of these tags ignore the veto.
    pub unless: Option<Query>,
}

/// Starting values by level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Table {
    /// A CSV file beside the rule file, with a `level` column and one for each attribute.
    /// Loading moves its contents into `values`.
    pub file: Option<String>,
    /// For each attribute, points `[level, value]`.
    pub values: ByName<Vec<[Num; 2]>>,
}
