//! Settings for the whole game, and kinds of actor.

use serde::{Deserialize, Serialize};

use super::{Ai, Body, ByName, Interaction, OneOrMany, Socd, Time, Value};

/// The most bytes in `game.version`.
pub(crate) const MAX_VERSION_BYTES: usize = 32;

/// The `[game]` table: settings for the whole game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct GameSettings {
    /// A label for this version of the rules, in up to 32 bytes. Peers whose rules differ are told
    /// both labels.
    pub version: Option<String>,
    /// The number of frames in a second. The default is 60.
    pub tick_rate: Option<u16>,
    /// How many may play, as `[fewest, most]`. The default is `[0, 8]`.
    pub players: Option<[u8; 2]>,
    /// The kind of actor that each player is. With a list, the players take its kinds in turn.
    pub player: OneOrMany<String>,
    /// The kind of the game actor, which stands for the match itself.
    pub game_actor: Option<String>,
    /// The names of up to 32 buttons.
    pub buttons: Vec<String>,
    /// More names for buttons, as `{ Other = "Button" }`.
    pub aliases: ByName<String>,
    /// How early a press may come and still start its ability. The default is 0.
    pub input_buffer: Option<Time>,
    /// While an actor has this tag, its abilities get no input, and its buffered presses are
    /// dropped.
    pub input_blocked_tag: Option<String>,
    /// The button that confirms an ability that is waiting for it, such as an aimed spell.
    pub confirm_button: Option<String>,
    /// The button that backs out of an ability that is waiting for a confirm or a cancel.
    pub cancel_button: Option<String>,
    /// How far a stick must move to count as a direction, from 1 to 127. The default is 40.
    pub stick_threshold: Option<u8>,
    /// How opposite directions that are held together, such as left and right, are resolved.
    pub socd: Socd,
    /// The tag that marks an actor as dead, for targeting and hits.
    pub dead_tag: Option<String>,
    /// The mode to play when the match's set-up names none. A game with only one mode can leave
    /// this out.
    pub default_mode: Option<String>,
    /// The attributes that a HUD shows as bars, health first.
    pub bars: Vec<String>,
    /// The equipment slots that items can take up, each with how many of it an actor has, such as
    /// `{ Hand = 2 }`.
    pub equipment: ByName<u8>,
}

/// A kind of actor, such as a player character, an enemy or a pickup. It says what a new actor
/// starts with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct ActorKind {
    /// The actor's level. The default is 1.
    pub level: Option<u16>,
    /// The attribute sets that the actor has, besides the attributes under `[attributes]`.
    pub attribute_sets: Vec<String>,
    /// The name of a table in `[tables]`. It gives the attributes' starting values at the actor's
    /// level.
    pub table: Option<String>,
    /// Starting values for attributes, which replace those from `table`. A formula may read
    /// `level`, curves and `summoner`.
    pub attributes: ByName<Value>,
    /// Tags that the actor starts with. They are loose tags, so a `remove_tag` action can remove
    /// them.
    pub tags: Vec<String>,
    /// Stat tags (counters, such as ammunition) that the actor starts with, as `{ "Tag" = count }`.
    pub stats: ByName<u32>,
    /// Ability sets that the actor has permanently.
    pub ability_sets: Vec<String>,
    /// The name of the relationship table that the actor's abilities follow.
    pub relationships: Option<String>,
    /// The actor's body, which it has permanently.
    pub body: Option<Body>,
    /// The name of a pawn: a body that the actor can lose and get again, as when it dies and
    /// respawns. It replaces `body` and the mode's pawn.
    pub pawn: Option<String>,
    /// The AI that controls the actor when no player does.
    pub ai: Option<Ai>,
    /// A summon of this kind gets its summoner's input, so that one player controls both, as in a
    /// tag team.
    pub shares_pad: bool,
    /// Makes the actor something to use or to pick up.
    pub interaction: Option<Interaction>,
    /// Your own data, such as a name and an icon. It has no effect on play.
    pub data: super::Data,
}
