//! The records of combat.

use bytemuck::{Pod, Zeroable};

use super::{Context, Flags, Op};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::data::catalog::MAX_PIERCED;

/// An actor's body; it has at most one. Velocities are in metres a frame.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Body {
    pub position: Vec3,
    /// The body's position when the frame began.
    pub previous: Vec3,
    /// The velocity of a jump, a launch or a fall. It is zero on the ground.
    pub velocity: Vec3,
    /// The pushback along x and z on each of the next `push_frames` frames.
    pub push: [Num; 2],
    /// The attacker that slides back instead, if this body is in a corner.
    pub pushed_by: ActorId,
    pub lock: ActorId,
    pub focus: ActorId,
    /// The enemy that has hit this body most of late. `threat_lead` is its lead in hits.
    pub threat: ActorId,
    pub threat_lead: u16,
    pub push_frames: u16,
    /// The frames that a launched body will stay down for once it lands.
    pub knockdown: u16,
    /// For how many more frames the AI holds its button.
    pub hold: u16,
    pub facing: Angle,
    pub previous_facing: Angle,
    pub definition: BodyId,
    pub flags: Flags,
}

impl Body {
    pub const AIRBORNE: Flags = Flags(1);
    pub const CROUCHING: Flags = Flags(2);
    pub const HITSTUN: Flags = Flags(4);
    pub const BLOCKSTUN: Flags = Flags(8);
    pub const DOWN: Flags = Flags(16);
    pub const HAS_FOCUS: Flags = Flags(32);
    /// The body has been launched by a hit, and is stunned until it lands.
    pub const LAUNCHED: Flags = Flags(64);
    /// The body was placed on this frame, so a renderer should not interpolate its move.
    pub const TELEPORTED: Flags = Flags(128);
    /// A hit has stunned the body on this frame.
    pub const STRUCK: Flags = Flags(256);
    /// The actor has asked, on this frame, to interact with its focus.
    pub const REACHING: Flags = Flags(512);

    pub const STUNNED: Flags = Flags(Self::HITSTUN.0 | Self::BLOCKSTUN.0 | Self::DOWN.0);
}

/// A victim that one hit group of the playing section has already hit, and will not hit again.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Victim {
    pub victim: ActorId,
    pub group: u32,
}

/// What one attacker has done to this actor since it could last act.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Combo {
    /// The extra damage scaling that the combo's first move imposed.
    pub penalty: Num,
    pub attacker: ActorId,
    pub last_move: Serial,
    pub moves: u16,
    pub hits: u16,
    pub juggle_spent: u16,
    pub spare: u16,
}

/// A projectile or an area, in order of launch.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Projectile {
    /// The context of the launch, with the source's attributes as they were captured then.
    pub context: Context,
    pub position: Vec3,
    pub previous: Vec3,
    pub velocity: Vec3,
    pub pierced: [ActorId; MAX_PIERCED],
    /// The projectile's serial, from its owner's counter.
    pub serial: Serial,
    /// The frames since the launch.
    pub age: u32,
    pub hit: HitId,
    pub facing: Angle,
    /// The owner's team at launch plus one, or zero for none.
    pub team: u8,
    /// Whether the projectile is removed once this frame's hits are collected. This is never set
    /// between frames.
    pub spent: u8,
    pub spare: u16,
}

/// A named hit, from the context's source.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct HitRequest {
    pub context: Context,
    pub hit: HitId,
    pub op: Op,
    /// The actor that the hit is delivered from. With none, it starts at the context's point.
    pub origin: ActorId,
}

impl HitRequest {
    /// Deliver the hit as its definition says.
    pub const DELIVER: Op = Op(0);
    /// The game's own physics found that the hit touched the context's target.
    pub const LAND: Op = Op(1);
    /// As `LAND`, but the hit counts as a swing of the context's execution.
    pub const SWING: Op = Op(2);
}
