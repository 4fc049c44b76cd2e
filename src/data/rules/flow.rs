//! Modes, pawns, death and items.

use serde::{Deserialize, Serialize};

use super::{Body, ByName, OneOrMany, Query, Time, Triple};
use crate::base::math::Num;

/// A game mode, like an experience in Unreal's Lyra sample.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Mode {
    /// How long the mode stays loading, for clients to load its assets.
    pub load_time: Option<Time>,
    /// Replaces `combat.level` in this mode.
    pub level: Option<String>,
    /// The pawn of each player and bot whose kind names none.
    pub pawn: Option<String>,
    /// Ability sets granted to each player and bot while the mode is loaded.
    pub ability_sets: Vec<String>,
    /// The mode's phase abilities. Whenever no phase is running the next starts, wrapping round.
    pub phases: Vec<String>,
    /// The phase ability that starts once the match is decided.
    pub end_phase: Option<String>,
    /// Actors that the mode puts on the stage.
    pub actors: Vec<Placement>,

    /// Players and bots are dealt into this many teams. Without it each has a team of its own.
    pub teams: Option<u8>,
    /// Replaces `combat.friendly_fire` in this mode.
    pub friendly_fire: Option<Num>,
    /// Bots that fill the empty places.
    pub bots: Option<Bots>,

    /// Where players and bots start. The default is the level's spawn points that have no name.
    pub spawn_points: Vec<SpawnPoint>,
    /// Players and bots take the spawn points in seat order, and not at random.
    pub fixed_spawns: bool,
    /// The time from a death to the respawn. Without this key the dead stay dead until an action
    /// brings them back.
    pub respawn_time: Option<Time>,
    /// Effects applied at each spawn, such as a reset and brief invincibility.
    pub spawn_effects: Vec<String>,

    /// Kills and the time limit count only while the game actor matches this.
    pub scoring: Option<Query>,
    /// What killing an enemy player or bot scores. The default is 1.
    pub kill_score: Option<i32>,
    /// The score that wins. Teams that reach it on one frame draw.
    pub score_limit: Option<i32>,
    /// After this much scoring time the highest score wins.
    pub time_limit: Option<Time>,
    /// The game's own data, such as a name and an icon. Play ignores it.
    pub data: super::Data,
}

/// Bots that fill a mode's empty places.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Bots {
    /// The bots' kind of actor, which needs an `ai`. From a list, each bot takes the kind that the
    /// fewest players and bots have.
    #[serde(serialize_with = "one_or_many")]
    pub kind: OneOrMany<String>,
    /// How many players and bots there are in all.
    pub fill: u8,
}

/// An actor that a mode places on the stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Placement {
    /// The actor's kind.
    pub kind: String,
    /// Where the actor's feet are.
    pub position: Triple,
    /// The actor's facing, in degrees.
    pub facing: Num,
    /// Puts one such actor at each of the level's spawn points of this name, in place of `position`
    /// and `facing`.
    pub at: Option<String>,
    /// The actor's team.
    pub team: Option<u8>,
    /// A tag by which a `reset_group` action puts the actor back as it began.
    pub group: Option<String>,
    /// Once the actor has died, as a boss does, no reset brings it back.
    pub stays_dead: bool,
}

/// A place to start from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct SpawnPoint {
    /// Where the feet go.
    pub position: Triple,
    /// The facing to spawn with, in degrees.
    pub facing: Num,
    /// Only this team uses the spawn point.
    pub team: Option<u8>,
}

/// A body that an actor can lose and get again, with the abilities and items that come with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Pawn {
    /// The body itself.
    pub body: Body,
    /// Ability sets granted for as long as the body lasts.
    pub ability_sets: Vec<String>,
    /// The items that the pawn starts with. Each is equipped if there is still room for it.
    pub items: Vec<String>,
}

/// The `[death]` table. Its ability owns the game's `dead_tag`, cannot be cancelled or refused,
/// and lasts until the respawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Death {
    /// The death ability, which an attribute's `on_empty` event triggers.
    pub ability: String,
    /// Abilities whose tags match are neither cancelled nor blocked by death.
    pub survives: Option<Query>,
    /// The time from the start of a death until the body is removed. An actor that is neither a
    /// player nor a bot is removed with it.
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
    /// Ability sets granted while the item is equipped.
    pub ability_sets: Vec<String>,
    /// The `game.equipment` slots that the item takes up, such as both hands. Of the items that name
    /// none, one is equipped at a time.
    pub slots: OneOrMany<String>,
    /// The item and its stats outlast its owner's death, and it is equipped again on the new body.
    pub kept: bool,
    /// Stat tags that are raised to these counts when the item is given.
    pub stats: ByName<u32>,
    /// For the HUD: the stat tag that counts the rounds in the magazine.
    pub magazine: Option<String>,
    /// For the HUD: the stat tag of the spare rounds.
    pub reserve: Option<String>,
    /// For the HUD: the ability that reloads the item.
    pub reload: Option<String>,
    /// The game's own data, such as a name and an icon. Play ignores it.
    pub data: super::Data,
}

/// Writes a single name without its list, which the fingerprint depends on.
fn one_or_many<S: serde::Serializer>(
    names: &OneOrMany<String>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match &names.0[..] {
        [name] => name.serialize(serializer),
        names => names.serialize(serializer),
    }
}
