//! Tests between two shapes, and of a moving sphere against a shape.
//!
//! Each shape is a core plus a radius: a box with radius zero, or a line segment with a radius. The
//! distance to a core is convex along any line, so one binary search handles every pair that
//! includes a capsule.

use super::{Bounds, Shape};
use crate::base::math::{Angle, Num, Vec3};

/// Shapes that overlap by no more than this only touch. It makes edges that meet exactly in the
/// rules' decimals miss, whichever way their binary fractions were rounded.
const GRAZE: Num = Num::from_bits(1 << 8);
/// The halvings in a search along a line.
const HALVINGS: usize = 22;

/// A shape that belongs to another body, as the owner of a hit sees it.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub shape: Shape,
    /// The other body's feet and facing, in the owner's axes.
    pub feet: Vec3,
    pub facing: Angle,
}

impl Placed {
    fn to_own(self, point: Vec3) -> Vec3 {
        (point - self.feet).unrotated(self.facing)
    }

    fn to_outer(self, point: Vec3) -> Vec3 {
        point.rotated(self.facing) + self.feet
    }

    /// How far along a unit `direction` a sphere first touches the shape; zero if it starts there.
    pub fn sweep(self, from: Vec3, direction: Vec3, range: Num, radius: Num) -> Option<Num> {
        let (from, direction) = (self.to_own(from), direction.unrotated(self.facing));
        if let (Shape::Cuboid { centre, half }, Num::ZERO) = (self.shape, radius) {
            return Bounds { min: centre - half, max: centre + half }.ray(from, direction, range);
        }
        let reach = self.shape.radius() + radius;
        let touches = |along: Num| {
            let point = from + direction * along;
            point.distance(self.shape.nearest(point)) < reach - GRAZE
        };
        let closest = self.shape.closest_along(from, direction, range);
        touches(closest).then(|| first_where(closest, touches))
    }
}

/// The least distance in `0..=range` at which `holds` is true. It must stay true from there on.
fn first_where(range: Num, holds: impl Fn(Num) -> bool) -> Num {
    if range == Num::ZERO || holds(Num::ZERO) {
        return Num::ZERO;
    }
    let (mut low, mut high) = (Num::ZERO, range);
    for _ in 0..HALVINGS {
        let middle = (low + high) * Num::HALF;
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}

impl Shape {
    fn radius(&self) -> Num {
        if let Self::Capsule { radius, .. } = *self { radius } else { Num::ZERO }
    }

    /// The point of the shape's core that is nearest to another.
    fn nearest(&self, point: Vec3) -> Vec3 {
        match *self {
            Self::Cuboid { centre, half } => {
                let (low, high) = (centre - half, centre + half);
                Vec3::new(
                    point.x.clamp(low.x, high.x),
                    point.y.clamp(low.y, high.y),
                    point.z.clamp(low.z, high.z),
                )
            }
            Self::Capsule { from, to, .. } => {
                let way = (to - from).normalize_or_zero();
                from + way * (point - from).dot(way).clamp(Num::ZERO, from.distance(to))
            }
        }
    }

    /// How far along a line it comes nearest to the shape's core.
    fn closest_along(&self, from: Vec3, direction: Vec3, range: Num) -> Num {
        first_where(range, |along| {
            let point = from + direction * along;
            (point - self.nearest(point)).dot(direction) >= Num::ZERO
        })
    }

    /// Where this shape meets a capsule in the same axes.
    fn meets_capsule(&self, from: Vec3, to: Vec3, radius: Num) -> Option<Vec3> {
        let way = (to - from).normalize_or_zero();
        let theirs = from + way * self.closest_along(from, way, from.distance(to));
        let (ours, reach) = (self.nearest(theirs), self.radius() + radius);
        (ours.distance(theirs) < reach - GRAZE).then(|| ours.lerp(theirs, self.radius() / reach))
    }

    /// Where this shape overlaps another body's, if it does.
    pub fn overlap(&self, other: Placed) -> Option<Vec3> {
        match (*self, other.shape) {
            (_, Self::Capsule { from, to, radius }) => {
                self.meets_capsule(other.to_outer(from), other.to_outer(to), radius)
            }
            (Self::Capsule { from, to, radius }, theirs) => {
                let met = theirs.meets_capsule(other.to_own(from), other.to_own(to), radius);
                met.map(|it| other.to_outer(it))
            }
            (Self::Cuboid { centre, half }, Self::Cuboid { centre: middle, half: size }) => {
                // Separating axis test: two upright boxes are apart exactly when a side of one
                // separates them.
                let ours = (other.to_own(centre), turned(half, other.facing));
                let theirs = (other.to_outer(middle), turned(size, other.facing));
                common_centre(ours, (middle, size)).and(common_centre((centre, half), theirs))
            }
        }
    }

    /// The centre, and half the size, of the smallest box along the axes that holds the shape.
    pub fn bounding(&self) -> (Vec3, Vec3) {
        match *self {
            Self::Cuboid { centre, half } => (centre, half),
            Self::Capsule { from, to, radius } => {
                let Bounds { min, max } = Bounds::around(from, to, radius);
                ((min + max) * Num::HALF, (max - min) * Num::HALF)
            }
        }
    }
}

/// Half the size of the box along the axes that holds a turned one.
pub(crate) fn turned(half: Vec3, by: Angle) -> Vec3 {
    let (sin, cos) = (by.sin().abs(), by.cos().abs());
    Vec3::new(half.x * cos + half.z * sin, half.y, half.x * sin + half.z * cos)
}

/// The middle of what two boxes along the same axes share. Each is a centre and half a size.
fn common_centre((a, a_half): (Vec3, Vec3), (b, b_half): (Vec3, Vec3)) -> Option<Vec3> {
    let middle = |a: Num, a_half: Num, b: Num, b_half: Num| {
        let (low, high) = ((a - a_half).max(b - b_half), (a + a_half).min(b + b_half));
        (high - low > GRAZE).then(|| (low + high) * Num::HALF)
    };
    Some(Vec3::new(
        middle(a.x, a_half.x, b.x, b_half.x)?,
        middle(a.y, a_half.y, b.y, b_half.y)?,
        middle(a.z, a_half.z, b.z, b_half.z)?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(x: &str, y: &str, z: &str) -> Vec3 {
        Vec3::new(x.parse().unwrap(), y.parse().unwrap(), z.parse().unwrap())
    }

    const UNIT: Shape =
        Shape::Cuboid { centre: Vec3::ZERO, half: Vec3::new(Num::ONE, Num::ONE, Num::ONE) };

    fn placed(shape: Shape, feet: Vec3, degrees: i32) -> Placed {
        Placed { shape, feet, facing: Angle::from_degrees(degrees.into()) }
    }

    #[test]
    fn boxes_meet_in_the_middle_of_what_they_share_and_edges_that_only_touch_miss() {
        assert_eq!(
            UNIT.overlap(placed(UNIT, at("1.5", "1", "0"), 180)),
            Some(at("0.75", "0.5", "0"))
        );
        assert_eq!(UNIT.overlap(placed(UNIT, at("2", "0", "0"), 180)), None);
    }

    #[test]
    fn a_turned_box_reaches_with_its_corner_and_not_with_its_bounds() {
        // Its corner is 1.414 from its middle, and along the diagonal its side is 1 from it.
        assert!(UNIT.overlap(placed(UNIT, at("2.4", "0", "0"), 45)).is_some());
        assert!(UNIT.overlap(placed(UNIT, at("2.42", "0", "0"), 45)).is_none());
        assert!(UNIT.overlap(placed(UNIT, at("1.7", "0", "1.7"), 45)).is_some());
        assert!(UNIT.overlap(placed(UNIT, at("1.72", "0", "1.72"), 45)).is_none());
    }

    #[test]
    fn crossed_capsules_meet_within_their_radii() {
        let rod =
            Shape::Capsule { from: at("-3", "0", "0"), to: at("3", "0", "0"), radius: Num::HALF };
        assert!(rod.overlap(placed(rod, at("2", "0.99", "1"), 90)).is_some());
        assert!(rod.overlap(placed(rod, at("2", "1.01", "1"), 90)).is_none());
        assert!(rod.overlap(placed(UNIT, at("0", "1.49", "0"), 30)).is_some());
        assert!(rod.overlap(placed(UNIT, at("0", "1.51", "0"), 30)).is_none());
    }

    #[test]
    fn a_sphere_must_reach_round_a_corner() {
        // It passes 3 over the top, so with a radius of 5 it touches 4 short of the edge.
        let sweep = |y| {
            placed(UNIT, Vec3::ZERO, 0).sweep(
                at("-9", y, "0"),
                at("1", "0", "0"),
                20.into(),
                5.into(),
            )
        };
        assert_eq!(sweep("4").map(Num::snap), Some(4.into()));
        assert_eq!(sweep("6.01"), None);
    }
}
