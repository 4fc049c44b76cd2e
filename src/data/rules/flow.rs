//! Modes, pawns, death and items.

use serde::{Deserialize, Serialize};

use super::{Body, ByName, OneOrMany, Query, Time, Triple};
use crate::base::math::Num;

/// A game mode, such as free-for-all or team deathmatch. Unreal's Lyra sample calls it an
/// experience.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Mode {
    /// How long the mode stays loading, so that clients can load its assets. Players have no body
    /// and take no input meanwhile.
    pub load_time: Option<Time>,
    /// Replaces `combat.level` in this mode.
    pub level: Option<String>,
    /// The pawn of each player and bot whose kind names none.
    pub pawn: Option<String>,
    /// Ability sets granted to each player and bot while the mode is loaded.
    pub ability_sets: Vec<String>,
    /// The match's phases, such as warm-up and a round, as the names of abilities that have a
    /// `phase`. Whenever none is running, the next one starts. The first follows the last.
    pub phases: Vec<String>,
    /// The phase ability that starts once the match is decided.
    pub end_phase: Option<String>,
    /// Other actors to place on the stage, such as pickups and monsters.
    pub actors: Vec<Placement>,

    /// The number of teams that players and bots are shared among. Without this key, each has a
    /// team of its own.
    pub teams: Option<u8>,
    /// Replaces `combat.friendly_fire` in this mode.
    pub friendly_fire: Option<Num>,
    /// Bots to add when there are too few players.
    pub bots: Option<Bots>,

    /// Where players and bots start. The default is the level's spawn points that have no name.
    pub spawn_points: Vec<SpawnPoint>,
    /// Players and bots take the spawn points in seat order, and not at random.
    pub fixed_spawns: bool,
    /// The time from a death to the respawn. Without this key the dead stay dead until an action
    /// brings them back.
    pub respawn_time: Option<Time>,
    /// Effects applied to an actor each time that it spawns, such as full health and brief
    /// invincibility.
    pub spawn_effects: Vec<String>,

    /// Kills and the time limit count only while the game actor's tags match this query. By default
    /// they always count.
    pub scoring: Option<Query>,
    /// The points for killing an enemy player or bot. The default is 1.
    pub kill_score: Option<i32>,
    /// The score that wins. Teams that reach it on the same frame draw.
    pub score_limit: Option<i32>,
    /// After this much time, the highest score wins. The clock runs only while `scoring` matches.
    pub time_limit: Option<Time>,
    /// Your own data, such as a name and an icon. It has no effect on play.
    pub data: super::Data,
}

/// The bots that a mode adds when there are too few players.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Bots {
    /// The bots' kind of actor, which needs an `ai`. With a list, each bot takes the kind that is
    /// least used among the players and bots.
    #[serde(serialize_with = "one_or_many")]
    pub kind: OneOrMany<String>,
    /// Bots are added until there are this many players and bots in all.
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
    /// The position of the actor's feet, as `[x, y, z]` in metres.
    pub position: Triple,
    /// The actor's facing in degrees. 0 looks along +x, and 90 along +z.
    pub facing: Num,
    /// In place of `position` and `facing`: puts one such actor on each of the level's spawn points
    /// that has this name.
    pub at: Option<String>,
    /// The actor's team.
    pub team: Option<u8>,
    /// A tag that a `reset_group` action can name, to reset the actor to how it was at the start.
    pub group: Option<String>,
    /// Once the actor has died, no reset brings it back. Use it for a boss.
    pub stays_dead: bool,
}

/// A place where players and bots can spawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct SpawnPoint {
    /// The position of the body's feet, as `[x, y, z]` in metres.
    pub position: Triple,
    /// The body's facing in degrees. 0 looks along +x, and 90 along +z.
    pub facing: Num,
    /// Only this team uses the spawn point.
    pub team: Option<u8>,
}

/// A body that an actor can lose and get again, as when it dies and respawns, with the abilities
/// and items that come with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Pawn {
    /// The body's size, speed and boxes.
    pub body: Body,
    /// Ability sets granted for as long as the body lasts.
    pub ability_sets: Vec<String>,
    /// The items that the pawn starts with. Each is equipped if its slots are still free.
    pub items: Vec<String>,
}

/// The `[death]` table: how actors die. A death is an ability that cannot be cancelled or refused.
/// It gives its owner `game.dead_tag`, and lasts until the respawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Death {
    /// The name of the death ability. Give it a trigger for the health attribute's `on_empty`
    /// event.
    pub ability: String,
    /// Abilities whose `tags` match are neither cancelled nor blocked by death.
    pub survives: Option<Query>,
    /// The time from the start of a death until it is finished. A player or a bot then loses its
    /// body if the mode has a `respawn_time`, and any other actor is despawned. The default is 0.
    pub dying_time: Option<Time>,
    /// A message sent to your engine as a death starts. It names the killer and the victim.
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
    /// The `game.equipment` slots that the item takes up, such as both hands. An actor equips only
    /// one item with no slots at a time.
    pub slots: OneOrMany<String>,
    /// The owner keeps the item and its stats through death, and equips it again on the new body.
    pub kept: bool,
    /// Stat tags, such as ammunition, that are raised to these counts when the item is given.
    pub stats: ByName<u32>,
    /// For the HUD: the stat tag that counts the rounds in the magazine.
    pub magazine: Option<String>,
    /// For the HUD: the stat tag that counts the spare rounds.
    pub reserve: Option<String>,
    /// For the HUD: the ability that reloads the item.
    pub reload: Option<String>,
    /// Your own data, such as a name and an icon. It has no effect on play.
    pub data: super::Data,
}

/// Serializes a list of one name as a plain string. Existing fingerprints depend on this form.
fn one_or_many<S: serde::Serializer>(
    names: &OneOrMany<String>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match &names.0[..] {
        [name] => name.serialize(serializer),
        names => names.serialize(serializer),
    }
}
