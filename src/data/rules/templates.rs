//! Templates: keys that many definitions share, written once.

use serde::{Deserialize, Serialize};

use super::{Ability, ByName, Effect, Hit};

/// Values that many definitions share. A definition names a template in `based_on`, and gets each
/// of the template's keys that it does not set itself. The keys are copied as the rules load.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Templates {
    /// Templates for hits, both those in `[hits]` and those in timelines.
    pub hits: ByName<Hit>,
    /// Templates for abilities.
    pub abilities: ByName<Ability>,
    /// Templates for effects.
    pub effects: ByName<Effect>,
}
