//! Bodies, shapes and projectiles, in the world's axes.

use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
pub use crate::data::catalog::BoxKind;

/// An upright cylinder. Draw it between `previous` and `position`, unless it was `teleported`.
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
    /// Half the body's width.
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
    /// Whether the body holds the rules' `benched_tag`, and so should not be drawn.
    pub benched: bool,
    /// The heading that is to the right on a side-on fighter's screen. Only a `free_axis` turns it.
    pub axis: Angle,
    /// The stun that a hit has left the body in.
    pub stun: Option<Stun>,
    /// The actor that this one is locked on to.
    pub lock: Option<ActorId>,
    /// The part of that actor that it is locked on to.
    pub lock_part: Option<TagId>,
    /// The middle of that part, or else of that actor's body: where to draw the reticle.
    pub lock_point: Option<Vec3>,
    /// The actor whose grab holds this body.
    pub held_by: Option<ActorId>,
    /// The interactable that this actor would use now.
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

/// What one attacker has done to a body since it could last act.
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

/// What to show for the thing in focus.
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

/// Where a hit reaches, or one of a body's boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the variants' docs cover their fields")]
pub enum Shape {
    /// A box turned to `facing`; its `size` is forward, up and sideways.
    #[non_exhaustive]
    Cuboid { centre: Vec3, size: Vec3, facing: Angle },
    /// All within `radius` of a line. A sphere's ends are the same.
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
    /// Where it is.
    pub shape: Shape,
    /// Its `tags`.
    pub tags: &'a [TagId],
    /// Its damage factor.
    pub factor: Num,
    /// Whether some hits pass through it.
    pub has_immunity: bool,
}

/// A projectile or a lingering area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Projectile {
    /// The actor that launched the projectile.
    pub owner: ActorId,
    /// A number that, together with `owner`, tells this projectile from every other.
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
    /// The distance from the centre of the search to the actor's feet.
    pub distance: Num,
}

/// Where a ray stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RayHit {
    /// The actor that stopped the ray, or `None` for a wall.
    pub actor: Option<ActorId>,
    /// How far the ray went.
    pub distance: Num,
    /// Where the ray stopped.
    pub point: Vec3,
}
