//! Timelines: what a move does on each of its frames.

use serde::{Deserialize, Serialize};

use super::{Action, BodyBox, Hit, RootMotion, Time, Turning, Value};

/// What a move does on each frame: its hitboxes, cancel windows, actions and root motion. An actor
/// plays one timeline at a time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Timeline {
    /// The playback speed, from 0.01 to 100. At 2 the timeline plays two of its frames on each
    /// frame of the actor's time. The default is 1.
    pub play_rate: Option<Value>,
    /// The timeline's sections. A simple move has one. A combo or a charged attack has several.
    pub sections: Vec<Section>,
}

/// One stretch of a timeline, such as one attack of a combo. Its frames count from 1, and a range
/// such as `[8, 11]` includes both ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Section {
    /// The name by which `then`, `combo`, `branches`, `jump` actions and views refer to the
    /// section.
    pub name: String,
    /// A timeline with one section, such as an imported one, that supplies each key that you leave
    /// out. Your boxes are added to that base's. An entry in your `hits` with no `frames` gives its
    /// keys to all the base's hits, or only to those in the entry's `group`.
    pub based_on: Option<String>,
    /// How long the section lasts at a play rate of 1.
    pub length: Time,
    /// The animation that a renderer should play. The default is the section's name.
    pub animation: Option<String>,
    /// What follows the last frame: `"end"` (the default), `"hold"` to stay on that frame,
    /// `"loop"`, or the name of another section.
    pub then: Option<String>,
    /// The section to play if the ability is retriggered during this one. The default is the next
    /// in the list, and the first after the last.
    pub combo: Option<String>,
    /// Lets other buttons continue the combo, as `{ Button = "Section" }`. Whenever the ability
    /// could be retriggered, pressing that button plays that section.
    pub branches: super::ByName<String>,
    /// Ranges of frames on which the owner has certain tags, such as a cancel window.
    pub windows: Vec<Window>,
    /// Actions to run, each on its own `frame`.
    pub actions: Vec<Action>,
    /// The section's hitboxes, each with its active `frames` and its shape.
    pub hits: Vec<Hit>,
    /// Where the body can be hit during the move. On any frame that an entry covers, these replace
    /// the body's own hurtboxes.
    pub hurtboxes: Vec<BodyBox>,
    /// The space that the body keeps other bodies out of. On any frame that an entry covers, these
    /// replace the body's own pushboxes.
    pub pushboxes: Vec<BodyBox>,
    /// Where a throw can catch the body. On any frame that an entry covers, these replace the
    /// body's own throw boxes.
    pub throwboxes: Vec<BodyBox>,
    /// The animation's bones, by name. Each lists its two ends on every frame, as offsets from the
    /// feet. A `capsule` can follow a bone.
    pub bones: super::ByName<Vec<[super::Triple; 2]>>,
    /// Movement that the move gives the body, such as a lunge.
    pub root_motion: Vec<RootMotion>,
    /// Sideways root motion is mirrored for a fighter who faces left, so that a sidestep goes into
    /// the screen from either side.
    pub mirrors: bool,
    /// Frames on which the move sets the body's turn rate, as for an attack that tracks its target.
    pub turning: Vec<Turning>,
}

/// A range of a section's frames on which the owner has certain tags, such as a cancel window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Window {
    /// The first and the last frame on which the window is open.
    pub frames: [u16; 2],
    /// The tags that the owner has while the window is open.
    pub tags: Vec<String>,
    /// The window opens only if the section's result so far is one of these. Use it for a move that
    /// can be cancelled only on hit. By default it always opens.
    pub on: Vec<Contact>,
}

/// The result of a move so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Contact {
    /// The move has touched nothing.
    Whiff,
    /// The move has hit someone.
    Hit,
    /// The move has been blocked.
    Block,
}
