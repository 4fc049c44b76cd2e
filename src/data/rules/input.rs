//! Commands: what a fighting game asks for beyond one button.

use serde::{Deserialize, Serialize};

use super::{OneOrMany, Time};

/// What the player must enter with an ability's button.
///
/// Abilities with a command compete: one press starts only the first that can start, by
/// priority and then in the order granted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Command {
    /// Commands with a higher priority are tried first.
    pub priority: i16,
    /// The name of a motion that comes before the press.
    pub motion: Option<String>,
    /// The stick must be in one of these directions, in numpad notation.
    pub direction: OneOrMany<u8>,
    /// Other buttons that must be down; pressing any of them last counts too.
    pub with: Vec<String>,
    /// Makes a chord: all the buttons must go down within this time. A press of one of them waits
    /// that long before it starts anything else.
    pub window: Option<Time>,
    /// Letting the button go counts as a press.
    pub negative_edge: bool,
}

/// Directions in numpad notation: 2 is down, 6 is the way the actor faces, 5 is neutral.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Motion {
    /// The motion's steps. Each is a direction, or a list of directions that are all accepted.
    pub steps: Vec<OneOrMany<u8>>,
    /// The most time from leaving one step to entering the next, and from entering the last to
    /// the press. The default is 11 frames.
    pub window: Option<Time>,
    /// No other direction may come between, and no step may last longer than `window`.
    pub strict: bool,
    /// The first step must be held this long.
    pub charge: Option<Time>,
    /// Other lists of steps that count too, such as a shortcut.
    pub alternatives: Vec<Vec<OneOrMany<u8>>>,
    /// The steps go round a circle, which may start at any of them and go either way.
    pub circle: bool,
}

/// What opposite directions held together on a keyboard or a leverless pad mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Socd {
    /// The two directions cancel out.
    #[default]
    Neutral,
    /// The one pressed last wins.
    Last,
    /// The one pressed first wins.
    First,
    /// Forward beats back, and up beats down.
    ForwardUp,
}
