//! Positions and headings in Bevy's axes, which are right-handed where those of rollgas are not.

use bevy::prelude::*;
use rollgas::math::{self, Angle, Axes};
use rollgas::views::Body;

/// A position or a velocity of the simulation, in Bevy's axes: `(x, y, -z)`.
pub fn position(point: math::Vec3) -> Vec3 {
    let point = Axes::RightHanded.position(point);
    Vec3::new(point.x.to_f32(), point.y.to_f32(), point.z.to_f32())
}

/// The rotation that gives this heading to a model that faces +x.
pub fn rotation(heading: Angle) -> Quat {
    Quat::from_rotation_y(Axes::RightHanded.yaw(heading).degrees().to_f32().to_radians())
}

/// Where to draw a body, for a model that faces +x and has its feet at its origin.
pub fn transform(body: &Body) -> Transform {
    Transform::from_translation(position(body.position)).with_rotation(rotation(body.facing))
}
