//! The records of combat.

use bytemuck::{Pod, Zeroable};

use super::{Context, Flags, Op};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::data::catalog::MAX_PIERCED;

/// An actor has at most one. Velocities are in metres a frame.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Body {
    pub position: Vec3,
    /// Where it was when the frame began.
    pub previous: Vec3,
    /// Zero on the ground.
    pub velocity: Vec3,
    /// Along x and z, for each of `push_frames`.
    pub push: [Num; 2],
    /// Who slides back in its place if it is cornered.
    pub pushed_by: ActorId,
    pub lock: ActorId,
    pub focus: ActorId,
    /// The enemy that has hit it most of late, and by how many hits that one leads.
    pub threat: ActorId,
    pub threat_lead: u16,
    pub push_frames: u16,
    /// How long it will lie once it lands.
    pub knockdown: u16,
    /// For how many more frames its AI holds a button.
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
    /// It is flying from a hit, and stunned until it lands.
    pub const LAUNCHED: Flags = Flags(64);
    /// It was put where it is on this frame.
    pub const TELEPORTED: Flags = Flags(128);
    /// A hit has stunned it on this frame.
    pub const STRUCK: Flags = Flags(256);
    /// It has reached for its focus on this frame.
    pub const REACHING: Flags = Flags(512);

    pub const STUNNED: Flags = Flags(Self::HITSTUN.0 | Self::BLOCKSTUN.0 | Self::DOWN.0);
}

/// A victim that the playing section has already touched.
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
    /// The starter's penalty.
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
    /// With what its effects read of the source, as it was at launch.
    pub context: Context,
    pub position: Vec3,
    pub previous: Vec3,
    pub velocity: Vec3,
    pub pierced: [ActorId; MAX_PIERCED],
    /// From its owner's own count.
    pub serial: Serial,
    /// The frames that it has been there for.
    pub age: u32,
    pub hit: HitId,
    pub facing: Angle,
    /// Its owner's at launch: one more than the team, or zero.
    pub team: u8,
    /// It is removed when this frame's hits are resolved; never set between frames.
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
    /// Where it is delivered from; nobody for the context's point.
    pub origin: ActorId,
}

impl HitRequest {
    /// As its definition says.
    pub const DELIVER: Op = Op(0);
    /// It has touched the context's target.
    pub const LAND: Op = Op(1);
    /// The same, as a swing of the context's execution.
    pub const SWING: Op = Op(2);
}
