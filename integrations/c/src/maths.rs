//! Fixed-point arithmetic for game code, which must not use floats, and conversions to each
//! engine's axes.

use rollgas::math::{Angle, Axes, Vec3};

use crate::memory::{put, required};
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::*;

/// Multiplies two numbers, rounding as the rules' formulas do. It saturates instead of overflowing.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_num_mul(a: RollgasNum, b: RollgasNum) -> RollgasNum {
    (num(a) * num(b)).to_bits()
}

/// Divides `a` by `b`. Dividing by 0 saturates.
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

/// The angle of the vector (x, y). To get a heading on the ground, call rollgas_angle_atan2(z, x).
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_angle_atan2(y: RollgasNum, x: RollgasNum) -> RollgasAngle {
    Angle::atan2(num(y), num(x)).to_bits()
}

/// An engine's axes: one of ROLLGAS_AXES_*.
pub type RollgasAxes = u32;

/// Unity: left-handed with y up, the same as rollgas.
pub const ROLLGAS_AXES_UNITY: RollgasAxes = 1;
/// Godot, Bevy and glTF: (x, y, -z).
pub const ROLLGAS_AXES_RIGHT_HANDED: RollgasAxes = 2;
/// Unreal: z up, in centimetres: (x, -z, y) * 100.
pub const ROLLGAS_AXES_UNREAL: RollgasAxes = 3;

fn read_axes(axes: RollgasAxes) -> Fallible<Axes> {
    match axes {
        ROLLGAS_AXES_UNITY => Ok(Axes::Unity),
        ROLLGAS_AXES_RIGHT_HANDED => Ok(Axes::RightHanded),
        ROLLGAS_AXES_UNREAL => Ok(Axes::Unreal),
        _ => Err(RollgasStatus::Argument
            .because(format_args!("`axes` is {axes}, which is not a ROLLGAS_AXES_*"))),
    }
}

/// Converts a position or a velocity from rollgas's axes and units to an engine's.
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

/// Converts a heading to a rotation about an engine's up axis, for a model that faces +x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_axes_yaw(
    axes: RollgasAxes,
    heading: RollgasAngle,
    out: *mut RollgasAngle,
) -> RollgasStatus {
    guard(|| unsafe { put(out, read_axes(axes)?.yaw(Angle::from_bits(heading)).to_bits()) })
}
