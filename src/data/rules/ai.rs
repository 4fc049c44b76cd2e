//! Enemies and bots.

use serde::{Deserialize, Serialize};

use super::{Query, Time, Value};
use crate::base::math::Num;

/// An AI for an enemy or a bot. It plays by pressing buttons on a virtual pad, so it uses abilities
/// as a player does. Its memory is part of the state, and rolls back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Ai {
    /// How far the AI sees enemies, in metres. The default is 15.
    pub sight: Option<Num>,
    /// The width of the AI's cone of sight, in degrees. The default is 360.
    pub sight_arc: Option<Num>,
    /// The AI notices enemies within this many metres, even behind its back or behind a wall.
    pub hearing: Num,
    /// How long the AI keeps chasing an enemy that it cannot see. It then walks to where the enemy
    /// was at that moment, and gives up. The default is 5 seconds, or 0 in a game with no level and
    /// no walls.
    pub memory: Option<Time>,
    /// How far the AI goes from its starting place, in metres, before it walks home. With this key
    /// it also walks home after losing its enemy.
    pub leash: Option<Num>,
    /// The event sent to the AI's actor when its `leash` has brought it home, such as to heal it.
    pub home_event: Option<String>,
    /// The time between the AI's decisions. The default is 15 frames.
    pub think: Option<Time>,
    /// The AI walks toward its enemy until it is within this many metres. The default is 1.5.
    pub approach: Option<Num>,
    /// The AI backs away from an enemy that is nearer than this many metres.
    pub retreat: Num,
    /// The chance, from 0 to 1 at each decision, that the AI circles an enemy that it has reached.
    pub strafe: Num,
    /// The AI roams when it has no enemy.
    pub wanders: bool,
    /// The most degrees by which the AI's aim is off.
    pub aim_error: Num,
    /// The moves that the AI chooses from at each decision. It takes the first possible move that
    /// has no `weight`. If there is none, it draws one by weight.
    pub moves: Vec<AiMove>,
    /// Boss phases: other ways to fight while the actor has certain tags. The first phase whose
    /// `requires` matches applies.
    pub phases: Vec<AiPhase>,
}

/// A boss phase: how an AI fights while its actor has certain tags. A key that you leave out keeps
/// the AI's usual value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AiPhase {
    /// The phase applies while the tags of the AI's actor match this query.
    pub requires: Option<Query>,
    /// Replaces the AI's `think`.
    pub think: Option<Time>,
    /// Replaces the AI's `approach`.
    pub approach: Option<Num>,
    /// Replaces the AI's `retreat`.
    pub retreat: Option<Num>,
    /// Replaces the AI's `strafe`.
    pub strafe: Option<Num>,
    /// Replaces the AI's `moves`.
    pub moves: Option<Vec<AiMove>>,
}

/// One move that an AI can choose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AiMove {
    /// The button to press.
    pub button: String,
    /// How long to hold the button. The default is one frame.
    pub hold: Option<Time>,
    /// More buttons to press afterwards, as a string of attacks. Each is pressed as soon as its
    /// ability can start. A stun ends the string.
    pub then: Vec<String>,
    /// The move needs an enemy at least this many metres away.
    pub beyond: Option<Num>,
    /// The move needs an enemy within this many metres.
    pub within: Option<Num>,
    /// The tags of the AI's own actor must match this query.
    pub requires: Option<Query>,
    /// The chance, from 0 to 1, that the move is considered at a decision. In a formula, `target`
    /// is the enemy. The default is 1.
    pub chance: Option<Value>,
    /// The move's share in a random draw among the possible moves that have a weight. The draw
    /// happens only if no move without a weight was chosen.
    pub weight: Option<Value>,
}
