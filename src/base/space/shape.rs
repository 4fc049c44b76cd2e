//! The shapes of hits, in their owner's own axes.

use super::Cylinder;
use crate::base::math::{Num, Vec3};

/// The most shapes that stand for the way from one frame of a track to the next.
const MAX_SWEEP: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Cuboid {
        centre: Vec3,
        half: Vec3,
    },
    /// A sphere is one whose ends are the same.
    Capsule {
        from: Vec3,
        to: Vec3,
        radius: Num,
    },
}

impl Shape {
    /// No point of it is farther than this from the origin, seen from above.
    pub fn reach(&self) -> Num {
        match *self {
            Self::Cuboid { centre, half } => centre.flat().length() + half.flat().length(),
            Self::Capsule { from, to, radius } => {
                from.flat().length().max(to.flat().length()) + radius
            }
        }
    }

    /// Where it touches a body that is given in the same axes: a point of the body's axis.
    pub fn touch(&self, body: Cylinder) -> Option<Vec3> {
        match *self {
            Self::Cuboid { centre, half } => {
                let outside = |apart: Num, half: Num| (apart.abs() - half).max(Num::ZERO);
                let (x, z) = (
                    outside(body.feet.x - centre.x, half.x),
                    outside(body.feet.z - centre.z, half.z),
                );
                (body.spans(centre.y - half.y, centre.y + half.y)
                    && x * x + z * z < body.radius * body.radius)
                    .then(|| body.axis_at(centre.y))
            }
            Self::Capsule { from, to, radius } => {
                let nearest = nearest_to_axis(from, to, body);
                body.touches_sphere(nearest, radius).then(|| body.axis_at(nearest.y))
            }
        }
    }

    /// This shape, and enough between it and `before` that nothing thin slips through.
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
    // Nearest to the endless axis; and if that is above or below the body, nearest to that end.
    let level = if along.flat().length_squared() > Num::ZERO {
        project(body.feet, along.flat())
    } else {
        from
    };
    let on_axis = body.axis_at(level.y);
    if on_axis.y == level.y { level } else { project(on_axis, along) }
}
