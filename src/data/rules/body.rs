//! Bodies, what moves them, and the things that they can pick up or use.

use serde::{Deserialize, Serialize};

use super::{Action, Query, Time, Triple, Value};
use crate::base::math::Num;

/// An upright cylinder that walks, is pushed and is hit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Body {
    /// The default is 0.8.
    pub width: Option<Num>,
    /// The default is 1.8.
    pub height: Option<Num>,
    /// The default is two thirds of its height.
    pub crouch_height: Option<Num>,
    /// Of two that overlap, the heavier moves less. The default is 1.
    pub weight: Option<Num>,
    /// It neither pushes nor is pushed, and hits pass through it.
    pub ghost: bool,
    /// Metres a second at full stick. The default is 0.
    pub speed: Option<Value>,
    /// Degrees a second. Without it, it turns at once.
    pub turn_rate: Option<Value>,
    /// What it turns toward when it has no lock.
    pub faces: Faces,
    /// Up on the stick is the way that the pad aims, as with a camera, and not +z. Lock-on
    /// and interaction then go by that aim too, and not by the facing.
    pub stick_follows_aim: bool,
    /// `hit.material`. The default is 1.
    pub material: Option<Num>,
    /// Parts that multiply `hit.material` for rays and projectiles.
    pub weak_spots: Vec<WeakSpot>,
    /// It looks for things to use, and picks up what it touches.
    pub interacts: bool,
}

/// What a body turns toward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Faces {
    /// The way that it walks.
    #[default]
    Movement,
    /// The pad's aim, whose pitch its shots follow too.
    Aim,
}

/// A band of a body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct WeakSpot {
    /// Its bottom and its top, from the feet.
    pub heights: [Num; 2],
    /// The multiplier.
    pub factor: Num,
}

/// Movement that belongs to an animation. Give `by` or `track`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct RootMotion {
    /// The first and the last frame.
    pub frames: [u16; 2],
    /// The whole movement, spread evenly.
    pub by: Option<Triple>,
    /// The movement on each frame.
    pub track: Vec<Triple>,
}

/// Frames on which a body turns at a rate of the move's, even if it is immobile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Turning {
    /// The first and the last frame.
    pub frames: [u16; 2],
    /// Degrees a second.
    pub rate: Num,
}

/// What a `face` action turns a body toward. With no such thing it stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Toward {
    /// The way that the stick points.
    Stick,
    /// The ability's target, or else its lock.
    Target,
    /// The sender of the event behind the ability.
    Instigator,
}

/// What an `aim_at` action gives its ability as a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AimAt {
    /// The actor that the owner is locked on to.
    Lock,
    /// The thing that it has in focus.
    Focus,
    /// The ground `amount` metres ahead, or at the first wall.
    Ground,
}

/// An AI that lives in the state and holds a pad, as a player does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Ai {
    /// How far it sees enemies, in metres. The default is 15.
    pub sight: Option<Num>,
    /// How often it decides. The default is 15 frames.
    pub think: Option<Time>,
    /// It walks until its enemy is this near. The default is 1.5.
    pub approach: Option<Num>,
    /// With no enemy in sight it roams.
    pub wanders: bool,
    /// The most that its aim is off, in degrees.
    pub aim_error: Num,
    /// What it may do when it decides. The first that fits is done.
    pub moves: Vec<AiMove>,
}

/// One thing that an AI may do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AiMove {
    /// The button to press.
    pub button: String,
    /// How long to hold it. The default is one frame.
    pub hold: Option<Time>,
    /// It needs an enemy this near.
    pub within: Option<Num>,
    /// The chance that it is done, with the enemy as target. The default is 1.
    pub chance: Option<Value>,
}

/// Makes a kind of actor something to use or to pick up. One actor gets it on any one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Interaction {
    /// The prompt's icon.
    pub icon: String,
    /// The prompt's name.
    pub name: String,
    /// The prompt's description.
    pub description: String,
    /// The prompt's verb, such as "Open".
    pub action: String,
    /// It is taken by walking into it, and shows no prompt.
    pub on_touch: bool,
    /// The thing must match this.
    pub available: Option<Query>,
    /// Its user must match this.
    pub requires: Option<Query>,
    /// The thing's actions, with its user as target.
    pub actions: Vec<Action>,
}
