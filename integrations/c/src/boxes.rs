//! Shapes: where a body can be hit, pushed and thrown, and where its attack reaches.

use rollgas::math::{Num, Vec3};
use rollgas::views::{self, BoxKind, Shape};

use crate::actors::find;
use crate::host::RollgasSim;
use crate::memory::put_list;
use crate::status::{RollgasStatus, guard};
use crate::values::*;

/// The type of a shape, which decides the fields that it uses.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum RollgasShapeType {
    /// A value that this version of the header does not define.
    #[default]
    Other = 0,
    /// A box centred on `position` and turned to `facing`. Its `size` is forward, up and sideways.
    Box = 1,
    /// Everything within `radius` of the line from `position` to `end`. For a sphere, those two
    /// points are the same.
    Capsule = 2,
    /// An upright cylinder of `radius`. It stands on `position`, and its top is at `end`.
    Cylinder = 3,
}

/// A shape in world space. The fields that its type does not use are zero. Other records contain
/// this one, so it will never gain fields.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RollgasShape {
    pub r#type: RollgasShapeType,
    pub facing: RollgasAngle,
    pub reserved: u16,
    pub position: RollgasVec3,
    pub end: RollgasVec3,
    pub size: RollgasVec3,
    pub radius: RollgasNum,
}

impl From<Shape> for RollgasShape {
    fn from(shape: Shape) -> Self {
        let round = |r#type, from: Vec3, to: Vec3, radius: Num| Self {
            r#type,
            position: from.into(),
            end: to.into(),
            radius: radius.to_bits(),
            ..Self::default()
        };
        match shape {
            Shape::Cuboid { centre, size, facing, .. } => Self {
                r#type: RollgasShapeType::Box,
                facing: facing.to_bits(),
                position: centre.into(),
                size: size.into(),
                ..Self::default()
            },
            Shape::Capsule { from, to, radius, .. } => {
                round(RollgasShapeType::Capsule, from, to, radius)
            }
            Shape::Cylinder { feet, radius, height, .. } => {
                round(RollgasShapeType::Cylinder, feet, Vec3 { y: feet.y + height, ..feet }, radius)
            }
            _ => Self::default(),
        }
    }
}

/// What one of a body's boxes is for.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum RollgasBoxKind {
    /// A value that this version of the header does not define.
    Other = 0,
    /// A hurtbox: where the body can be hit.
    Hurt = 1,
    /// A pushbox: the room that the body takes up among other bodies.
    Push = 2,
    /// A throw box: where the body can be grabbed by a throw.
    Throw = 3,
}

/// A hurtbox, a pushbox or a throw box.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasBox {
    pub shape: RollgasShape,
    /// The damage multiplier for hits that touch this box.
    pub factor: RollgasNum,
    pub kind: RollgasBoxKind,
    /// The first of the box's tags, which a hit on it reports.
    pub part: RollgasId,
    /// Whether some hits pass through the box.
    pub has_immunity: bool,
    pub reserved: [u8; 7],
}

impl From<views::BodyBox<'_>> for RollgasBox {
    fn from(it: views::BodyBox<'_>) -> Self {
        Self {
            shape: it.shape.into(),
            factor: it.factor.to_bits(),
            kind: match it.kind {
                BoxKind::Hurt => RollgasBoxKind::Hurt,
                BoxKind::Push => RollgasBoxKind::Push,
                BoxKind::Throw => RollgasBoxKind::Throw,
                _ => RollgasBoxKind::Other,
            },
            part: maybe_id(it.tags.first().copied()),
            has_immunity: it.has_immunity,
            reserved: [0; 7],
        }
    }
}

/// Lists a body's boxes on this frame: its hurtboxes, then its pushbox, then any throw boxes of its
/// own. A ghost or a benched body has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_boxes(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasBox,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.boxes().map(RollgasBox::from);
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Lists the hitboxes that are active on this frame in the timeline section that an actor is
/// playing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_hitboxes(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasShape,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.hit_shapes().map(RollgasShape::from);
        unsafe { put_list((out, size, capacity, count), records) }
    })
}
