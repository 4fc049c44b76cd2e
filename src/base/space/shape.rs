//! The shapes of hits, in their owner's own axes.

use super::Cylinder;
use crate::base::math::{Num, Vec3};

/// The most shapes that are interpolated between two frames of a hitbox track.
const MAX_SWEEP: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Cuboid {
        centre: Vec3,
        half: Vec3,
    },
    /// A sphere is a capsule whose two ends are the same point.
    Capsule {
        from: Vec3,
        to: Vec3,
        radius: Num,
    },
}

impl Shape {
    /// A sphere round the origin.
    pub const fn ball(radius: Num) -> Self {
        Self::Capsule { from: Vec3::ZERO, to: Vec3::ZERO, radius }
    }

    /// An upper bound on the shape's horizontal distance from the origin.
    pub fn reach(&self) -> Num {
        match *self {
            Self::Cuboid { centre, half } => centre.flat().length() + half.flat().length(),
            Self::Capsule { from, to, radius } => {
                from.flat().length().max(to.flat().length()) + radius
            }
        }
    }

    /// This sphere or capsule with another radius.
    pub fn with_radius(self, radius: Num) -> Self {
        match self {
            Self::Capsule { from, to, .. } => Self::Capsule { from, to, radius },
            cuboid => cuboid,
        }
    }

    /// Tests the shape against a body given in the same axes. Returns the contact point, which lies
    /// on the body's axis.
    pub fn touch(&self, body: Cylinder) -> Option<Vec3> {
        match *self {
            Self::Cuboid { centre, half } => {
                let outside = |apart: Num, half: Num| (apart.abs() - half).max(Num::ZERO);
                let (x, z) = (
                    outside(body.feet.x - centre.x, half.x),
                    outside(body.feet.z - centre.z, half.z),
                );
                (body.overlaps_heights(centre.y - half.y, centre.y + half.y)
                    && x * x + z * z < body.radius * body.radius)
                    .then(|| body.axis_at(centre.y))
            }
            Self::Capsule { from, to, radius } => {
                let nearest = nearest_to_axis(from, to, body);
                body.touches_sphere(nearest, radius).then(|| body.axis_at(nearest.y))
            }
        }
    }

    /// This shape, preceded by enough shapes interpolated from `before` that a thin target cannot
    /// slip between two frames.
    pub fn swept_from(self, before: Self) -> Vec<Self> {
        let (travel, thickness) = match (before, self) {
            (Self::Cuboid { centre: a, .. }, Self::Cuboid { centre: b, half }) => {
                (a.distance(b), half.x.min(half.z))
            }
            (Self::Capsule { from: a, to: b, .. }, Self::Capsule { from, to, radius }) => {
                (a.distance(from).max(b.distance(to)), radius)
            }
            _ => return vec![self],
        };
        let steps = (travel / (thickness + thickness)).ceil().to_int().clamp(1, MAX_SWEEP);
        (1..=steps).map(|step| before.lerp(self, Num::ratio(step, steps))).collect()
    }

    fn lerp(self, other: Self, t: Num) -> Self {
        match (self, other) {
            (Self::Cuboid { centre: a, half: b }, Self::Cuboid { centre, half }) => {
                Self::Cuboid { centre: a.lerp(centre, t), half: b.lerp(half, t) }
            }
            (Self::Capsule { from: a, to: b, radius: r }, Self::Capsule { from, to, radius }) => {
                Self::Capsule {
                    from: a.lerp(from, t),
                    to: b.lerp(to, t),
                    radius: r.lerp(radius, t),
                }
            }
            _ => other,
        }
    }
}

/// The point of a segment that is nearest to a body's axis.
fn nearest_to_axis(from: Vec3, to: Vec3, body: Cylinder) -> Vec3 {
    let along = to - from;
    if along == Vec3::ZERO {
        return from;
    }
    let project = |point: Vec3, onto: Vec3| {
        from.lerp(to, ((point - from).dot(onto) / onto.length_squared()).clamp(Num::ZERO, Num::ONE))
    };
    // Take the point nearest the infinite axis. If that is above or below the body, take the point
    // nearest that end of the body.
    let level = if along.flat().length_squared() > Num::ZERO {
        project(body.feet, along.flat())
    } else {
        from
    };
    let on_axis = body.axis_at(level.y);
    if on_axis.y == level.y { level } else { project(on_axis, along) }
}
