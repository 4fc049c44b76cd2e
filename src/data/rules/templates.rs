//! Templates: keys that many definitions share, written once.

use serde::{Deserialize, Serialize};

use super::{Ability, ByName, Effect, Hit};

/// Partial definitions that others name in `based_on`. Loading copies their keys into those.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Templates {
    /// Templates for hits, named or in timelines.
    pub hits: ByName<Hit>,
    /// Templates for abilities.
    pub abilities: ByName<Ability>,
    /// Templates for effects.
    pub effects: ByName<Effect>,
}
