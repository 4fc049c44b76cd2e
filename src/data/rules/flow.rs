//! Modes, pawns, death and items.

use serde::{Deserialize, Serialize};

use super::{Body, ByName, Query, Time, Triple};
use crate::base::math::Num;

/// One way to play the game: an experience.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Mode {
    /// How long it stays loading, for clients to load its assets.
    pub load_time: Option<Time>,
    /// The pawn of each player and bot whose kind names none.
    pub pawn: Option<String>,
    /// Granted to each player and bot while the mode is loaded.
    pub ability_sets: Vec<String>,
    /// Its phase abilities. Whenever no phase is running the next starts, wrapping round.
    pub phases: Vec<String>,
    /// The phase ability that starts once the match is decided.
    pub end_phase: Option<String>,
    /// Actors that it puts on the stage.
    pub actors: Vec<Placement>,

    /// Players and bots are dealt into this many teams. Without it each has a team of its own.
    pub teams: Option<u8>,
    /// In place of `combat.friendly_fire`.
    pub friendly_fire: Option<Num>,
    /// Bots that fill the empty places.
    pub bots: Option<Bots>,

    /// Where players and bots start.
    pub spawn_points: Vec<SpawnPoint>,
    /// They take the points in the order of their seats, and not at random.
    pub fixed_spawns: bool,
    /// From a death to the respawn. Without it the dead lie until an action brings them back.
    pub respawn_time: Option<Time>,
    /// Applied at each spawn: a reset, and invincibility.
    pub spawn_effects: Vec<String>,

    /// Kills and the time limit count only while the game actor matches this.
    pub scoring: Option<Query>,
    /// What killing an enemy player or bot scores. The default is 1.
    pub kill_score: Option<i32>,
    /// The score that wins. Teams that reach it on one frame draw.
    pub score_limit: Option<i32>,
    /// After this much scoring time the highest score wins.
    pub time_limit: Option<Time>,
}

/// Bots that fill a mode's empty places.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Bots {
    /// Their kind of actor, which has an `ai`.
    pub kind: String,
    /// How many players and bots there are in all.
    pub fill: u8,
}

/// An actor on the stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Placement {
    /// Its kind.
    pub kind: String,
    /// Where its feet are.
    pub position: Triple,
    /// In degrees.
    pub facing: Num,
    /// Its team.
    pub team: Option<u8>,
}

/// A place to start from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct SpawnPoint {
    /// Where the feet go.
    pub position: Triple,
    /// In degrees.
    pub facing: Num,
    /// Only this team uses it.
    pub team: Option<u8>,
}

/// What a body brings to its actor, and takes away again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Pawn {
    /// The body itself.
    pub body: Body,
    /// Granted for as long as the body lasts.
    pub ability_sets: Vec<String>,
    /// What it carries; the first is equipped.
    pub items: Vec<String>,
}

/// The `[death]` table. Its ability owns the game's `dead_tag`, cannot be cancelled or refused,
/// and lasts until the respawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Death {
    /// The ability, which an attribute's `on_empty` event triggers.
    pub ability: String,
    /// Abilities whose tags match are neither cancelled nor blocked by it.
    pub survives: Option<Query>,
    /// From started to finished, when the body goes. An actor that is no player or bot goes too.
    pub dying_time: Option<Time>,
    /// The message that names the killer.
    pub message: Option<String>,
}

/// Something to carry and equip, such as a weapon.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Item {
    /// Granted while it is equipped.
    pub ability_sets: Vec<String>,
    /// Stat tags that are raised to these counts when it is given.
    pub stats: ByName<u32>,
    /// For the HUD: the stat tag of the rounds in it.
    pub magazine: Option<String>,
    /// For the HUD: the stat tag of the spare rounds.
    pub reserve: Option<String>,
    /// For the HUD: the ability that reloads it.
    pub reload: Option<String>,
}
