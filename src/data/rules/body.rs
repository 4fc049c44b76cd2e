//! Bodies, what moves them, and the things that they can pick up or use.

use serde::{Deserialize, Serialize};

use super::{Action, Capsule, Cuboid, OneOrMany, Query, Shape, Sphere, Triple, Value};
use crate::base::math::Num;

/// An upright cylinder that walks, is pushed and is hit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Body {
    /// The cylinder's diameter in metres. The default is 0.8.
    pub width: Option<Num>,
    /// The cylinder's height in metres. The default is 1.8.
    pub height: Option<Num>,
    /// The height while crouching. The default is two thirds of `height`.
    pub crouch_height: Option<Num>,
    /// The highest edge that the body walks up, in metres. The default is 0.4.
    pub step_height: Option<Num>,
    /// The steepest ground that the body walks up, in degrees. The default is 45.
    pub max_slope: Option<Num>,
    /// When two bodies overlap, the heavier is pushed less. The default is 1.
    pub weight: Option<Num>,
    /// The body neither pushes nor is pushed, and hits pass through it.
    pub ghost: bool,
    /// The walking speed at full stick, in metres a second. The default is 0.
    pub speed: Option<Value>,
    /// The speed when it walks backward. The default is `speed`.
    pub back_speed: Option<Value>,
    /// The turning speed in degrees a second. Without this key the body turns at once.
    pub turn_rate: Option<Value>,
    /// What the body turns toward when it has no lock.
    pub faces: Faces,
    /// Makes the stick camera-relative: up is the way that the pad aims, and not +z. Lock-on and
    /// interaction then go by that aim too, and not by the facing.
    pub stick_follows_aim: bool,
    /// The value of `hit.material` for hits on this body. The default is 1.
    pub material: Option<Num>,
    /// Parts that multiply `hit.material` for rays and projectiles.
    pub weak_spots: Vec<WeakSpot>,
    /// The body looks for things to use, and picks up what it touches.
    pub interacts: bool,
    /// Where the body can be hit, by stance. In a stance that no entry covers, that is its cylinder.
    pub hurtboxes: Vec<BodyBox>,
    /// The room that the body takes up among others, by stance. The default is its cylinder.
    pub pushboxes: Vec<BodyBox>,
    /// Where the body can be thrown, by stance. The default is its hurtboxes.
    pub throwboxes: Vec<BodyBox>,
}

/// A hurtbox, a pushbox or a throw box. An entry with no shape takes all the others of its kind
/// away, or with `immune_to` makes them all immune.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct BodyBox {
    /// In a timeline: the first and the last frame. The default is the whole section.
    pub frames: Option<[u16; 2]>,
    /// The stances that the entry is for. The default is all of them.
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
    /// The box comes on top of those that the body would have anyway, as a limb does, and does not
    /// replace them.
    pub adds: bool,
    /// Tags that describe the part, such as `Part.Arm`. A hit reports the first.
    pub tags: Vec<String>,
    /// Hits whose tags match pass through this part.
    pub immune_to: Option<Query>,
    /// Multiplies `hit.factor` for hits on this part. The default is 1.
    pub factor: Option<Num>,
    /// The entry counts only while the body's actor matches this, as a part does until it breaks.
    pub requires: Option<Query>,
    /// An effect that a hit which lands on this part applies besides its own, with the same values.
    /// It is how a part takes damage of its own.
    pub apply: Option<String>,
    /// Enemies can lock on to this part. It needs `tags`.
    pub lockable: bool,
}

/// How a body is standing.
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

/// What a body turns toward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Faces {
    /// The direction in which the body walks.
    #[default]
    Movement,
    /// The pad's aim. The body's shots follow the aim's pitch too.
    Aim,
}

/// A horizontal band of a body, such as the head, that takes more or less from a shot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct WeakSpot {
    /// The band's bottom and top, in metres above the feet.
    pub heights: [Num; 2],
    /// The multiplier on `hit.material`.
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

/// Frames on which a move sets the body's turn rate. The body turns even if it is immobile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Turning {
    /// The first and the last frame.
    pub frames: [u16; 2],
    /// The turn rate in degrees a second.
    pub rate: Num,
}

/// Makes a kind of actor interactable: something to use or to pick up. Only one actor can use it on
/// any one frame.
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
    /// The actor is picked up by walking into it, and shows no prompt.
    pub on_touch: bool,
    /// The interactable actor must match this query.
    pub available: Option<Query>,
    /// The actor that uses it must match this query.
    pub requires: Option<Query>,
    /// Actions that the interactable actor runs, with its user as target.
    pub actions: Vec<Action>,
}
