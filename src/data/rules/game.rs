//! Settings for the whole game, and kinds of actor.

use serde::{Deserialize, Serialize};

use super::{Ai, Body, ByName, Interaction, OneOrMany, Socd, Time, Value};

/// The most bytes in `game.version`.
pub(crate) const MAX_VERSION_BYTES: usize = 32;

/// The `[game]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct GameSettings {
    /// The version of the rules, for people, in up to 32 bytes. Peers whose rules differ are told both.
    pub version: Option<String>,
    /// Frames in a second. The default is 60.
    pub tick_rate: Option<u16>,
    /// The fewest and the most players. The default is 0 to 8.
    pub players: Option<[u8; 2]>,
    /// The kind of actor that each player is; a list is dealt out in turn.
    pub player: OneOrMany<String>,
    /// The kind of the game actor.
    pub game_actor: Option<String>,
    /// The names of up to 32 buttons.
    pub buttons: Vec<String>,
    /// Other names for buttons.
    pub aliases: ByName<String>,
    /// How early a press may come and still count.
    pub input_buffer: Option<Time>,
    /// An actor with this tag takes no ability input, and its buffered presses are dropped.
    pub input_blocked_tag: Option<String>,
    /// The button that confirms.
    pub confirm_button: Option<String>,
    /// The button that backs out.
    pub cancel_button: Option<String>,
    /// How far a stick must move to count as a direction, from 1 to 127. The default is 40.
    pub stick_threshold: Option<u8>,
    /// What opposite directions held together mean.
    pub socd: Socd,
    /// The tag of the dead, for targeting and hits.
    pub dead_tag: Option<String>,
    /// The mode of a match whose set-up names none. A game with one mode needs no default.
    pub default_mode: Option<String>,
    /// The attributes that a HUD shows as bars, health first.
    pub bars: Vec<String>,
    /// The equipment slots that items can take up, and how many of each an actor has.
    pub equipment: ByName<u8>,
}

/// What an actor starts with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct ActorKind {
    /// The actor's level. The default is 1.
    pub level: Option<u16>,
    /// Attribute sets, besides the default one.
    pub attribute_sets: Vec<String>,
    /// A table of starting values, read at the actor's level.
    pub table: Option<String>,
    /// Starting values that replace the table's. They may read `level`, curves and `summoner`.
    pub attributes: ByName<Value>,
    /// Loose tags that the actor starts with.
    pub tags: Vec<String>,
    /// Stat tags that the actor starts with, and their counts.
    pub stats: ByName<u32>,
    /// Ability sets that the actor has permanently.
    pub ability_sets: Vec<String>,
    /// The relationship table that the actor's abilities follow.
    pub relationships: Option<String>,
    /// A permanent body.
    pub body: Option<Body>,
    /// A pawn: a body that the actor can lose and get again. It replaces `body` and the mode's
    /// pawn.
    pub pawn: Option<String>,
    /// The AI that controls the actor when no player does.
    pub ai: Option<Ai>,
    /// A summon of this kind holds its summoner's pad, so that one player controls both.
    pub shares_pad: bool,
    /// Makes the actor something to use or to pick up.
    pub interaction: Option<Interaction>,
    /// The game's own data, such as a name and an icon. Play ignores it.
    pub data: super::Data,
}
