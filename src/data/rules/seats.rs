//! Players who come and go, and what they choose from menus.

use serde::{Deserialize, Serialize};

use super::{Action, ByName, Query};

/// The `[seats]` table: what happens as players leave and join.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Seats {
    /// What a player's actor does while the seat is empty.
    pub empty: EmptySeat,
    /// Run by a player's actor when the seat is taken.
    pub on_join: Vec<Action>,
    /// Run by a player's actor when the seat is left, and on the first frame if it starts empty.
    pub on_leave: Vec<Action>,
    /// Players may bring their own characters, whose values are taken on trust.
    pub characters: bool,
}

/// What a player's actor does while nobody plays it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EmptySeat {
    /// It stays where it is, and holds nothing.
    #[default]
    Idle,
    /// Its kind's `ai` plays it.
    Ai,
    /// It loses its body, and gets a new one when a player comes.
    Absent,
}

/// Something that a player can choose from a menu.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct PlayerCommand {
    /// The whole numbers that come with the command, each as `[lowest, highest]`. Its actions read
    /// them as `caller.Name`.
    pub values: ByName<[i32; 2]>,
    /// The command is refused unless the player's actor matches this.
    pub requires: Option<Query>,
    /// Run by the player's actor.
    pub actions: Vec<Action>,
    /// The game's own data, such as a name and an icon. Play ignores it.
    pub data: super::Data,
}
