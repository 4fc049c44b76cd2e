//! Shapes as seen from the side, in whole millimetres.

use rollgas::math::{Num, Vec3};
use rollgas::views::Shape;

/// A place ahead of the attacker's feet, and above the floor.
pub(super) type Point = [i64; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outline {
    Rectangle(Bounds),
    Capsule { from: Point, to: Point, radius: i64 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bounds {
    pub low: Point,
    pub high: Point,
}

pub(super) fn millimetres(metres: Num) -> i64 {
    (metres * Num::from(1000)).round().to_int().into()
}

impl Outline {
    /// `None` for a kind of shape that this program does not know.
    pub fn of(shape: Shape, feet: Vec3) -> Option<Self> {
        let point = |x: Num, y: Num| [millimetres(x - feet.x), millimetres(y)];
        let upright = |x: Num, half: Num, bottom: Num, height: Num| {
            let (low, high) = (point(x - half, bottom), point(x + half, bottom + height));
            Self::Rectangle(Bounds { low, high })
        };
        Some(match shape {
            Shape::Cuboid { centre, size, facing, .. } => {
                let length = size.x * facing.cos().abs() + size.z * facing.sin().abs();
                upright(centre.x, length * Num::HALF, centre.y - size.y * Num::HALF, size.y)
            }
            Shape::Cylinder { feet, radius, height, .. } => upright(feet.x, radius, feet.y, height),
            Shape::Capsule { from, to, radius, .. } => Self::Capsule {
                from: point(from.x, from.y),
                to: point(to.x, to.y),
                radius: millimetres(radius),
            },
            _ => return None,
        })
    }

    pub fn bounds(self) -> Bounds {
        match self {
            Self::Rectangle(bounds) => bounds,
            Self::Capsule { from, to, radius } => {
                Bounds::at(from).with(Bounds::at(to)).grown(radius)
            }
        }
    }
}

impl Bounds {
    pub fn at(point: Point) -> Self {
        Self { low: point, high: point }
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|it| self.low[it].min(other.low[it])),
            high: [0, 1].map(|it| self.high[it].max(other.high[it])),
        }
    }

    pub fn grown(self, by: i64) -> Self {
        Self { low: self.low.map(|it| it - by), high: self.high.map(|it| it + by) }
    }

    pub fn size(self) -> [i64; 2] {
        [0, 1].map(|it| self.high[it] - self.low[it])
    }

    pub fn meets(self, other: Self) -> bool {
        (0..2).all(|it| self.low[it] < other.high[it] && other.low[it] < self.high[it])
    }
}
