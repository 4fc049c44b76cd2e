//! Fighting-game input: motions, directions and chords that go with a button.

use serde::{Deserialize, Serialize};

use super::{OneOrMany, Time};

/// The motion, stick direction or extra buttons that a player must enter with an ability's button.
///
/// One press starts at most one ability that has a command. They are tried by `priority`, and then
/// in the order that they were granted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Command {
    /// Commands with a higher priority are tried first.
    pub priority: i16,
    /// The name of a motion that the player must enter before the press.
    pub motion: Option<String>,
    /// The stick must be in one of these directions. They are in numpad notation: 2 is down, 6 is
    /// forward and 5 is neutral.
    pub direction: OneOrMany<u8>,
    /// Other buttons that must be down too. It does not matter which button is pressed last.
    pub with: Vec<String>,
    /// Makes the buttons a chord: all must go down within this time. A lone press of one of them
    /// waits this long before it starts another move.
    pub window: Option<Time>,
    /// Releasing the button also counts as a press.
    pub negative_edge: bool,
}

/// A sequence of stick directions, such as a quarter circle. Directions are in numpad notation: 2
/// is down, 6 is the way that the actor faces, and 5 is neutral.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Motion {
    /// The directions to enter, in order, such as `[2, 3, 6]`. A step that is itself a list accepts
    /// any of its directions.
    pub steps: Vec<OneOrMany<u8>>,
    /// The longest gap allowed between leaving one step and entering the next, and between entering
    /// the last step and the press. The default is 11 frames.
    pub window: Option<Time>,
    /// No other direction may come between the steps, and no step may last longer than `window`.
    pub strict: bool,
    /// Makes this a charge motion: the first step must be held this long.
    pub charge: Option<Time>,
    /// Other lists of steps that also count as this motion, such as a shortcut.
    pub alternatives: Vec<Vec<OneOrMany<u8>>>,
    /// Makes this a full circle: the player may start at any of the steps, and go round either way.
    pub circle: bool,
}

/// How opposite directions that are held together are resolved (SOCD cleaning). A keyboard or a
/// leverless controller can hold left and right at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Socd {
    /// The two directions cancel out. This is the default.
    #[default]
    Neutral,
    /// The one pressed last wins.
    Last,
    /// The one pressed first wins.
    First,
    /// Forward beats back, and up beats down.
    ForwardUp,
}
