//! Enemies and bots.

use serde::{Deserialize, Serialize};

use super::{Query, Time, Value};
use crate::base::math::Num;

/// An AI that presses buttons on a pad, as a player does. Its memory is part of the state, and
/// rolls back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Ai {
    /// How far the AI sees enemies, in metres. The default is 15.
    pub sight: Option<Num>,
    /// The width of its cone of sight, in degrees. The default is 360.
    pub sight_arc: Option<Num>,
    /// It notices enemies within this many metres, even behind it or behind a wall.
    pub hearing: Num,
    /// How long it keeps after an enemy that it no longer sees. It then goes to where that enemy was
    /// by then. The default is 5 seconds, or none on a bare floor.
    pub memory: Option<Time>,
    /// When it is this many metres from where it started, or has lost its enemy, it walks back there.
    pub leash: Option<Num>,
    /// The event sent to it when its leash has brought it home.
    pub home_event: Option<String>,
    /// How often the AI makes a decision. The default is 15 frames.
    pub think: Option<Time>,
    /// The AI walks until its enemy is this near. The default is 1.5.
    pub approach: Option<Num>,
    /// It backs off from an enemy that is nearer than this.
    pub retreat: Num,
    /// The chance, at each decision, that it circles an enemy that it has come near enough to.
    pub strafe: Num,
    /// With no enemy in sight the AI roams.
    pub wanders: bool,
    /// The most that the AI's aim is off, in degrees.
    pub aim_error: Num,
    /// What the AI may do when it decides. The first that fits is done, unless they have weights.
    pub moves: Vec<AiMove>,
    /// Other ways to fight. The first whose `requires` matches replaces the keys that it gives.
    pub phases: Vec<AiPhase>,
}

/// How an AI fights while its actor has certain tags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AiPhase {
    /// The AI's actor must match this query.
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

/// One thing that an AI may do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AiMove {
    /// The button to press.
    pub button: String,
    /// How long to hold the button. The default is one frame.
    pub hold: Option<Time>,
    /// Buttons to press afterwards, each as soon as its ability can start. A stun ends the string.
    pub then: Vec<String>,
    /// The move needs an enemy at least this many metres away.
    pub beyond: Option<Num>,
    /// The move needs an enemy within this many metres.
    pub within: Option<Num>,
    /// The AI's own actor must match this query.
    pub requires: Option<Query>,
    /// The chance that the move comes up. A formula's target is the enemy. The default is 1.
    pub chance: Option<Value>,
    /// If no move without a weight is chosen, one of those that came up is drawn by these weights.
    pub weight: Option<Value>,
}
