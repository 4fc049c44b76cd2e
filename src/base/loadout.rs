//! What a character brings into a match, all by name.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::math::Num;

/// A saved character. Files hold it as JSON, so never rename a field.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Loadout {
    pub kind: Option<String>,
    pub level: u16,
    /// Base values.
    pub attributes: BTreeMap<String, Num>,
    pub stats: BTreeMap<String, u32>,
    /// The count of each loose tag, minus the count that the actor's kind starts with.
    pub tags: BTreeMap<String, i8>,
    pub items: Vec<String>,
    /// The equipped item that has no `slots`. `worn` lists the equipped items that have them.
    pub equipped: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worn: Vec<String>,
    /// The ability sets that were granted in play, each with its level.
    pub sets: Vec<(String, u16)>,
    pub abilities: Vec<LearnedAbility>,
    /// The bytes of the game's own `ActorState`.
    pub own: Vec<u8>,
}

/// An ability that was granted in play, and belongs to no set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LearnedAbility {
    pub name: String,
    pub input: Option<String>,
    pub level: u16,
}
