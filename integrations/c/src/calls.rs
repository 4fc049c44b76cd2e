//! The records that game code is called with.

use std::ffi::c_void;

use rollgas::bytemuck::{Pod, Zeroable};
use rollgas::math::Angle;
use rollgas::{Call, Catalog, Footing, Stride};

use crate::values::*;

/// The context that is passed to your action, check, cost or calculation. It is valid only during
/// that callback.
#[repr(C)]
pub struct RollgasCall {
    /// The action's or the cost's `amount`.
    pub amount: RollgasNum,
    /// The magnitude of the event that triggered the ability.
    pub event_magnitude: RollgasNum,
    /// The handle of this run of `ability`, which may already have ended.
    pub execution: RollgasHandle,
    /// Where the hit landed, or where the ability is aimed.
    pub point: RollgasVec3,
    /// The ability's owner, or the effect's source.
    pub source: RollgasActorId,
    /// For an action, the actor that it is done to. Otherwise the effect's or the ability's target,
    /// or the ability's owner if it has no target.
    pub target: RollgasActorId,
    /// The actor that sent the event that triggered the ability.
    pub instigator: RollgasActorId,
    /// The actor that delivered the effect, such as a turret.
    pub causer: RollgasActorId,
    pub ability: RollgasId,
    pub level: u32,
    pub has_point: bool,
    pub reserved: [u8; 7],
    /// For the library's own use.
    pub internal: *const c_void,
}

impl From<&Call<'_>> for RollgasCall {
    fn from(call: &Call<'_>) -> Self {
        Self {
            amount: call.amount().to_bits(),
            event_magnitude: call.event_magnitude().to_bits(),
            execution: call.execution().map_or(0, handle),
            point: call.point().unwrap_or_default().into(),
            source: call.source().to_bits(),
            target: call.target().to_bits(),
            instigator: maybe_actor(call.instigator()),
            causer: maybe_actor(call.causer()),
            ability: maybe_id(call.ability()),
            level: call.level().into(),
            has_point: call.point().is_some(),
            reserved: [0; 7],
            internal: std::ptr::from_ref(call).cast(),
        }
    }
}

/// How far a body wants to move on one frame. The whole move is the sum of the four parts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "rollgas::bytemuck")]
#[repr(C)]
pub struct RollgasStride {
    /// The position of the body's feet before the move.
    pub position: RollgasVec3,
    /// Movement from the stick.
    pub walk: RollgasVec3,
    pub root_motion: RollgasVec3,
    /// Pushback from hits and from overlapping bodies.
    pub pushback: RollgasVec3,
    /// Movement from jumps, launches and gravity.
    pub flight: RollgasVec3,
    /// The body's facing, after this frame's turn.
    pub facing: RollgasAngle,
    /// 1 in hitstop, when every movement is zero.
    pub frozen: u8,
    pub reserved: [u8; 5],
}

impl From<&Stride> for RollgasStride {
    fn from(stride: &Stride) -> Self {
        Self {
            position: stride.position.into(),
            walk: stride.walk.into(),
            root_motion: stride.root_motion.into(),
            pushback: stride.pushback.into(),
            flight: stride.flight.into(),
            facing: stride.facing.to_bits(),
            frozen: stride.frozen.into(),
            reserved: [0; 5],
        }
    }
}

impl From<RollgasStride> for Stride {
    fn from(given: RollgasStride) -> Self {
        let mut stride = Self::at(given.position.into(), Angle::from_bits(given.facing));
        (stride.walk, stride.root_motion) = (given.walk.into(), given.root_motion.into());
        (stride.pushback, stride.flight) = (given.pushback.into(), given.flight.into());
        stride.frozen = given.frozen != 0;
        stride
    }
}

/// Where a body ends up after one frame's move. This record will never gain fields.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RollgasFooting {
    /// The position of the body's feet.
    pub position: RollgasVec3,
    /// The tag of what the body stands on, or 0.
    pub surface: RollgasId,
    pub facing: RollgasAngle,
    /// 1 if the body stands on something. If not, it starts to fall.
    pub grounded: u8,
    pub reserved: u8,
}

impl From<Footing> for RollgasFooting {
    fn from(footing: Footing) -> Self {
        Self {
            position: footing.position.into(),
            surface: maybe_id(footing.surface),
            facing: footing.facing.to_bits(),
            grounded: footing.grounded.into(),
            reserved: 0,
        }
    }
}

impl RollgasFooting {
    /// A `surface` that is not a tag in the rules is treated as none.
    pub(crate) fn read(self, catalog: &Catalog) -> Footing {
        let mut footing =
            Footing::new(self.position.into(), Angle::from_bits(self.facing), self.grounded != 0);
        footing.surface = maybe_known(catalog, self.surface).unwrap_or_default();
        footing
    }
}
