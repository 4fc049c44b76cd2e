//! Bodies, what moves them, and the things that they can pick up or use.

use serde::{Deserialize, Serialize};

use super::{Action, Capsule, Cuboid, OneOrMany, Query, Shape, Sphere, Triple, Value};
use crate::base::math::Num;

/// An actor's physical presence, which walks, is pushed and is hit. It is an upright cylinder,
/// unless you give it hurtboxes and pushboxes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Body {
    /// The cylinder's diameter in metres. The default is 0.8.
    pub width: Option<Num>,
    /// The cylinder's height in metres. The default is 1.8.
    pub height: Option<Num>,
    /// The height in metres while crouching. The default is two thirds of `height`.
    pub crouch_height: Option<Num>,
    /// The highest step that the body walks up, in metres. The default is 0.4.
    pub step_height: Option<Num>,
    /// The steepest ground that the body walks up, in degrees. The default is 45.
    pub max_slope: Option<Num>,
    /// When two bodies overlap, the heavier is pushed less. The default is 1.
    pub weight: Option<Num>,
    /// The body neither pushes nor is pushed, and hits pass through it.
    pub ghost: bool,
    /// The walking speed at full stick, in metres a second. The default is 0.
    pub speed: Option<Value>,
    /// The speed when walking backward, in metres a second. The default is `speed`.
    pub back_speed: Option<Value>,
    /// The turning speed in degrees a second. Without this key the body turns at once.
    pub turn_rate: Option<Value>,
    /// What the body turns toward when it is not locked on to an enemy.
    pub faces: Faces,
    /// Makes the stick relative to the camera: up moves the body the way that the pad aims, instead
    /// of along +z. Lock-on and interaction then use that aim too, instead of the body's facing.
    pub stick_follows_aim: bool,
    /// The number that damage formulas read as `hit.material` when this body is hit. The default
    /// is 1.
    pub material: Option<Num>,
    /// Bands of height, such as the head, that multiply `hit.material` for rays and projectiles.
    pub weak_spots: Vec<WeakSpot>,
    /// Lets the body use things that have an `interaction`, and pick up those that it touches.
    pub interacts: bool,
    /// Where the body can be hit, for each stance. A stance with no entry uses the body's cylinder.
    pub hurtboxes: Vec<BodyBox>,
    /// The space that the body keeps other bodies out of, for each stance. The default is its
    /// cylinder.
    pub pushboxes: Vec<BodyBox>,
    /// Where a throw can catch the body, for each stance. The default is its hurtboxes.
    pub throwboxes: Vec<BodyBox>,
}

/// A hurtbox, a pushbox or a throw box. An entry with no shape removes all the boxes of its kind,
/// as for invulnerable frames. If such an entry has `immune_to`, the boxes stay, and all of them
/// get that immunity.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct BodyBox {
    /// In a timeline: the first and the last frame on which the entry applies. The default is the
    /// whole section.
    pub frames: Option<[u16; 2]>,
    /// The stances in which the entry applies. The default is all of them.
    pub stance: OneOrMany<Stance>,
    /// A box, which turns with the body.
    #[serde(rename = "box")]
    pub cuboid: Option<Cuboid>,
    /// A sphere.
    pub sphere: Option<Sphere>,
    /// A capsule.
    pub capsule: Option<Capsule>,
    /// In a timeline: a shape for each of the `frames`.
    pub track: Vec<Shape>,
    /// Adds this box to those that the body would have anyway, as for an outstretched limb. Without
    /// this key it replaces them.
    pub adds: bool,
    /// Tags that say which part of the body this is, such as `Part.Arm`. A hit on it reports the
    /// first tag as its `part`.
    pub tags: Vec<String>,
    /// Hits whose `tags` match pass through this box.
    pub immune_to: Option<Query>,
    /// Multiplies `hit.factor`, which damage formulas read, for hits on this box. The default is 1.
    pub factor: Option<Num>,
    /// The entry applies only while the actor's tags match this query. Use it for a part that can
    /// break off.
    pub requires: Option<Query>,
    /// An extra effect that is applied when a hit lands on this box, with the same values as the
    /// hit's own effect. Use it to give a part its own health.
    pub apply: Option<String>,
    /// Enemies can lock on to this part. It needs `tags`.
    pub lockable: bool,
}

/// A body's posture, which decides which of its boxes apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// On its feet.
    Standing,
    /// Crouching.
    Crouching,
    /// In the air, by a jump or a launch.
    Airborne,
    /// Knocked down.
    Downed,
}

/// What a body turns toward when it is not locked on to an enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Faces {
    /// The direction in which the body walks. This is the default.
    #[default]
    Movement,
    /// The direction in which the player's pad aims. The body's shots follow the aim's pitch too.
    Aim,
}

/// A horizontal band of a body, such as the head, that takes more or less damage from rays and
/// projectiles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct WeakSpot {
    /// The band's bottom and top, in metres above the feet.
    pub heights: [Num; 2],
    /// Multiplies `hit.material`, which damage formulas read, for a shot in this band.
    pub factor: Num,
}

/// Movement that a move gives its actor's body, such as a lunge. Give `by` or `track`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct RootMotion {
    /// The first and the last frame of the movement.
    pub frames: [u16; 2],
    /// The whole movement in metres, as `[forward, up, sideways]`. It is spread evenly over the
    /// frames.
    pub by: Option<Triple>,
    /// A separate movement for each frame, as `[forward, up, sideways]` in metres.
    pub track: Vec<Triple>,
}

/// Frames on which a move sets the body's turn rate, as for an attack that tracks its target. The
/// body turns even if it is immobile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Turning {
    /// The first and the last frame on which the rate applies.
    pub frames: [u16; 2],
    /// The turn rate in degrees a second.
    pub rate: Num,
}

/// Makes a kind of actor something to use or to pick up, such as a lever or a key. Only one actor
/// can use it on any one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Interaction {
    /// The icon to show in the prompt.
    pub icon: String,
    /// The name to show in the prompt.
    pub name: String,
    /// The description to show in the prompt.
    pub description: String,
    /// The verb to show in the prompt, such as "Open".
    pub action: String,
    /// The thing is used by walking into it, as a pickup is, and shows no prompt.
    pub on_touch: bool,
    /// The thing can be used only while its own tags match this query.
    pub available: Option<Query>,
    /// The user's tags must match this query.
    pub requires: Option<Query>,
    /// Actions that the thing runs when it is used, with the user as their target.
    pub actions: Vec<Action>,
}
