//! Bodies, shapes and projectiles, in the world's axes.

use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};

/// An upright cylinder. Draw it between `previous` and `position`, unless it was `teleported`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body {
    /// Where its feet are.
    pub position: Vec3,
    /// Where they were a step ago.
    pub previous: Vec3,
    /// The way that it faces.
    pub facing: Angle,
    /// The way that it faced a step ago.
    pub previous_facing: Angle,
    /// Its flight, in metres a frame; zero on the ground.
    pub velocity: Vec3,
    /// Half its width.
    pub radius: Num,
    /// Its height now, which crouching lowers.
    pub height: Num,
    /// It was put here on the last step.
    pub teleported: bool,
    /// It is off the ground.
    pub airborne: bool,
    /// It is crouching.
    pub crouching: bool,
    /// It neither pushes nor can be hit.
    pub ghost: bool,
    /// What a hit has done to it.
    pub stun: Option<Stun>,
    /// Whom it is locked on to.
    pub lock: Option<ActorId>,
    /// The thing that it would use.
    pub focus: Option<ActorId>,
}

/// Why a body cannot act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stun {
    /// Hitstun.
    Hit,
    /// Blockstun.
    Block,
    /// It is flying from a hit.
    Launched,
    /// It is knocked down.
    Down,
}

/// What one attacker has done to a body since it could last act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Combo {
    /// Whose combo it is.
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
    /// The thing.
    pub thing: ActorId,
    /// Its icon.
    pub icon: &'a str,
    /// Its name.
    pub name: &'a str,
    /// Its description.
    pub description: &'a str,
    /// The verb, such as "Open".
    pub action: &'a str,
}

/// Where a hit reaches.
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
}

/// A projectile or a lingering area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Projectile {
    /// Who launched it.
    pub owner: ActorId,
    /// With `owner`, tells it from every other.
    pub serial: u32,
    /// Its definition.
    pub hit: HitId,
    /// Where it is.
    pub position: Vec3,
    /// Where it was a step ago.
    pub previous: Vec3,
    /// What it covers.
    pub shape: Shape,
    /// How long it has been there.
    pub age: Frames,
}

/// A body that a search found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// Whose it is.
    pub actor: ActorId,
    /// From the middle of the search to its feet.
    pub distance: Num,
}

/// Where a ray stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RayHit {
    /// The body that stopped it; `None` for a wall.
    pub actor: Option<ActorId>,
    /// How far it went.
    pub distance: Num,
    /// Where it stopped.
    pub point: Vec3,
}
