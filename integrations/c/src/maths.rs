//! Fixed-point arithmetic for game code, which may use no float, and the axes of each engine.

use rollgas::math::{Angle, Axes, Vec3};

use crate::memory::{put, required};
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::*;

/// A product, rounded as the rules' formulas round it. It saturates, and never overflows.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_num_mul(a: RollgasNum, b: RollgasNum) -> RollgasNum {
    (num(a) * num(b)).to_bits()
}

/// A quotient. Dividing by 0 saturates.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_num_div(a: RollgasNum, b: RollgasNum) -> RollgasNum {
    (num(a) / num(b)).to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_num_sqrt(value: RollgasNum) -> RollgasNum {
    num(value).sqrt().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_angle_sin(angle: RollgasAngle) -> RollgasNum {
    Angle::from_bits(angle).sin().to_bits()
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_angle_cos(angle: RollgasAngle) -> RollgasNum {
    Angle::from_bits(angle).cos().to_bits()
}

/// The angle of a vector. A heading is rollgas_angle_atan2(z, x).
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_angle_atan2(y: RollgasNum, x: RollgasNum) -> RollgasAngle {
    Angle::atan2(num(y), num(x)).to_bits()
}

/// An engine's axes: one of ROLLGAS_AXES_*.
pub type RollgasAxes = u32;

/// Left-handed with y up, as ours are.
pub const ROLLGAS_AXES_UNITY: RollgasAxes = 1;
/// Godot, Bevy and glTF: (x, y, -z).
pub const ROLLGAS_AXES_RIGHT_HANDED: RollgasAxes = 2;
/// With z up, in centimetres: (x, -z, y) * 100.
pub const ROLLGAS_AXES_UNREAL: RollgasAxes = 3;

fn read_axes(axes: RollgasAxes) -> Fallible<Axes> {
    match axes {
        ROLLGAS_AXES_UNITY => Ok(Axes::Unity),
        ROLLGAS_AXES_RIGHT_HANDED => Ok(Axes::RightHanded),
        ROLLGAS_AXES_UNREAL => Ok(Axes::Unreal),
        _ => Err(RollgasStatus::Argument
            .because(format_args!("`axes` is {axes}, which is no ROLLGAS_AXES_*"))),
    }
}

/// One of our positions or velocities, in an engine's axes and units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_axes_position(
    axes: RollgasAxes,
    position: Option<&RollgasVec3>,
    out: *mut RollgasVec3,
) -> RollgasStatus {
    guard(|| {
        let position = Vec3::from(*required(position, "position")?);
        unsafe { put(out, read_axes(axes)?.position(position).into()) }
    })
}

/// The turn about an engine's up axis that gives this heading to a model that faces +x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_axes_yaw(
    axes: RollgasAxes,
    heading: RollgasAngle,
    out: *mut RollgasAngle,
) -> RollgasStatus {
    guard(|| unsafe { put(out, read_axes(axes)?.yaw(Angle::from_bits(heading)).to_bits()) })
}
