//! Timelines: what a move does on each of its frames.

use serde::{Deserialize, Serialize};

use super::{Action, BodyBox, Hit, RootMotion, Time, Turning, Value};

/// A move. An actor plays one timeline at a time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Timeline {
    /// Frames played for each frame of the actor's time, from 0.01 to 100. The default is 1.
    pub play_rate: Option<Value>,
    /// The timeline's sections. Several sections make a combo.
    pub sections: Vec<Section>,
}

/// One stretch of a timeline. Its frames count from 1, and ranges include both ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Section {
    /// The name that `jump` actions and views use for the section.
    pub name: String,
    /// A timeline of one section, such as an imported one, that gives the keys which are left out
    /// here. An entry of `hits` that has no `frames` then gives its keys to that section's hits: to
    /// those of its `group`, or to all. Boxes that are written here come on top of that section's.
    pub based_on: Option<String>,
    /// How long the section lasts at a play rate of 1.
    pub length: Time,
    /// The animation that a renderer should play. The default is the section's name.
    pub animation: Option<String>,
    /// What follows the section's last frame: `"end"` (the default), `"hold"`, `"loop"` or a
    /// section.
    pub then: Option<String>,
    /// The section that a retrigger plays. The default is the next, wrapping round.
    pub combo: Option<String>,
    /// Maps a button to the section that pressing it plays, when the ability could be retriggered.
    pub branches: super::ByName<String>,
    /// Tags that the owner holds on some frames.
    pub windows: Vec<Window>,
    /// Actions, each with its `frame`.
    pub actions: Vec<Action>,
    /// Hits, each with its active `frames` and its shape.
    pub hits: Vec<Hit>,
    /// Where the body can be hit. On a frame that any entry covers, these replace the body's own.
    pub hurtboxes: Vec<BodyBox>,
    /// The room that the body takes up among others, on the frames that these cover.
    pub pushboxes: Vec<BodyBox>,
    /// Where the body can be thrown, on the frames that these cover.
    pub throwboxes: Vec<BodyBox>,
    /// Where each of the animation's bones is on each frame: its two ends, from the feet. A `capsule`
    /// can follow one.
    pub bones: super::ByName<Vec<[super::Triple; 2]>>,
    /// Movement that belongs to the animation.
    pub root_motion: Vec<RootMotion>,
    /// Sideways root motion is mirrored for a fighter who faces left, so that a sidestep goes into
    /// the screen from either side.
    pub mirrors: bool,
    /// Frames on which the move sets the body's turn rate.
    pub turning: Vec<Turning>,
}

/// Tags that the owner holds on some frames of a section.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Window {
    /// The first and the last frame.
    pub frames: [u16; 2],
    /// The tags that the owner holds while the window is open.
    pub tags: Vec<String>,
    /// The window opens only if the section has so far had one of these outcomes.
    pub on: Vec<Contact>,
}

/// What a move has touched so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Contact {
    /// The move has touched nothing.
    Whiff,
    /// The move landed.
    Hit,
    /// The move was blocked.
    Block,
}
