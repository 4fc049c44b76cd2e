//! Bodies, shapes and projectiles, in world space.

use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
pub use crate::data::catalog::BoxKind;

/// An actor's body: its position, its facing and its upright cylinder. Lengths are in metres.
///
/// To draw it between steps, interpolate from `previous` to `position`, unless it was `teleported`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body {
    /// Where the body's feet are.
    pub position: Vec3,
    /// Where the feet were a step ago.
    pub previous: Vec3,
    /// The direction that the body faces.
    pub facing: Angle,
    /// The direction that the body faced a step ago.
    pub previous_facing: Angle,
    /// The velocity of a jump, a launch or a fall, in metres a frame. It is zero on the ground.
    pub velocity: Vec3,
    /// The cylinder's radius.
    pub radius: Num,
    /// The body's present height, which crouching lowers.
    pub height: Num,
    /// Whether the body was placed here on the last step, and so should not be interpolated.
    pub teleported: bool,
    /// Whether the body is off the ground.
    pub airborne: bool,
    /// Whether the body is crouching.
    pub crouching: bool,
    /// Whether the body neither pushes others nor can be hit.
    pub ghost: bool,
    /// Whether the body is off the stage, because it has the rules' `benched_tag`. Do not draw it.
    pub benched: bool,
    /// In a side-on game, the direction that is to the right on screen. It changes only with
    /// `free_axis`.
    pub axis: Angle,
    /// The stun that a hit has left the body in.
    pub stun: Option<Stun>,
    /// The actor that this one is locked on to.
    pub lock: Option<ActorId>,
    /// The part of the `lock` target that this body is locked on to.
    pub lock_part: Option<TagId>,
    /// Where to draw the lock-on reticle: the middle of `lock_part`, or else of the target's body.
    pub lock_point: Option<Vec3>,
    /// The actor whose grab holds this body.
    pub held_by: Option<ActorId>,
    /// The thing that this actor would interact with now.
    pub focus: Option<ActorId>,
}

/// Why a body cannot act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stun {
    /// The body is in hitstun.
    Hit,
    /// The body is in blockstun.
    Block,
    /// The body has been launched by a hit, and has not landed.
    Launched,
    /// The body is knocked down.
    Down,
}

/// A combo in progress: what one attacker has landed since the victim could last act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Combo {
    /// The actor that is doing the combo.
    pub attacker: ActorId,
    /// The hits so far.
    pub hits: u16,
    /// The moves so far; one move may hit several times.
    pub moves: u16,
}

/// The prompt for an interactable, such as a door or a chest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt<'a> {
    /// The interactable actor.
    pub thing: ActorId,
    /// The `icon` that the rules give the interactable.
    pub icon: &'a str,
    /// The `name` that the rules give the interactable.
    pub name: &'a str,
    /// The `description` that the rules give the interactable.
    pub description: &'a str,
    /// The verb, such as "Open".
    pub action: &'a str,
}

/// The shape of a hitbox, or of one of a body's boxes. It is in world space, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the variants' docs cover their fields")]
pub enum Shape {
    /// A box that is rotated to `facing`. Its `size` is its full length forward, up and sideways.
    #[non_exhaustive]
    Cuboid { centre: Vec3, size: Vec3, facing: Angle },
    /// Everything within `radius` of the line from `from` to `to`. For a sphere, they are the same
    /// point.
    #[non_exhaustive]
    Capsule { from: Vec3, to: Vec3, radius: Num },
    /// An upright cylinder that stands on `feet`.
    #[non_exhaustive]
    Cylinder { feet: Vec3, radius: Num, height: Num },
}

/// A hurtbox, a pushbox or a throw box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BodyBox<'a> {
    /// What the box is for.
    pub kind: BoxKind,
    /// The box's shape and position.
    pub shape: Shape,
    /// The `tags` that the rules give the box.
    pub tags: &'a [TagId],
    /// The box's damage multiplier.
    pub factor: Num,
    /// Whether the box is immune to some hits, which pass through it.
    pub has_immunity: bool,
}

/// A projectile or a lingering area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Projectile {
    /// The actor that launched the projectile.
    pub owner: ActorId,
    /// A number that identifies the projectile, together with `owner`.
    pub serial: u32,
    /// The hit that defines the projectile.
    pub hit: HitId,
    /// Where the projectile is.
    pub position: Vec3,
    /// Where the projectile was a step ago.
    pub previous: Vec3,
    /// The projectile's hitbox.
    pub shape: Shape,
    /// The time since the launch.
    pub age: Frames,
}

/// A body that a search found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The actor that was found.
    pub actor: ActorId,
    /// The distance in metres from the centre of the search to the actor's feet.
    pub distance: Num,
}

/// The result of a raycast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RayHit {
    /// The actor that stopped the ray, or `None` for a wall.
    pub actor: Option<ActorId>,
    /// How far the ray went, in metres.
    pub distance: Num,
    /// Where the ray stopped.
    pub point: Vec3,
}
