//! Players leaving and joining a match, and the commands that they send from menus.

use serde::{Deserialize, Serialize};

use super::{Action, ByName, Query};

/// The `[seats]` table: what happens as players leave and join. A seat is one player's place in the
/// match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Seats {
    /// What a player's actor does while the seat is empty.
    pub empty: EmptySeat,
    /// Actions that a player's actor runs when a player takes its empty seat.
    pub on_join: Vec<Action>,
    /// Actions that a player's actor runs when its player leaves. They also run on the first frame
    /// if the seat starts empty.
    pub on_leave: Vec<Action>,
    /// Lets players bring characters that they saved in other matches. A player can forge a
    /// character's values, so leave this off in a competitive game.
    pub characters: bool,
}

/// What a player's actor does while nobody plays it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EmptySeat {
    /// The actor stays where it is, and holds no button. This is the default.
    #[default]
    Idle,
    /// The `ai` of the actor's kind plays it.
    Ai,
    /// The actor loses its body, and respawns when a player takes the seat.
    Absent,
}

/// A player's choice that is not a button press, such as buying an item from a menu. It is sent as
/// part of the player's input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct PlayerCommand {
    /// The whole numbers that are sent with the command, each with its allowed range as
    /// `[lowest, highest]`. The actions read them as `caller.Name`.
    pub values: ByName<[i32; 2]>,
    /// The command is refused unless the player's actor matches this query.
    pub requires: Option<Query>,
    /// The actions that the player's actor runs.
    pub actions: Vec<Action>,
    /// Your own data, such as a name and an icon. It has no effect on play.
    pub data: super::Data,
}
