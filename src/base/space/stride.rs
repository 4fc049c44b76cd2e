//! One body's movement on one frame, and the built-in controller that carries it out.

use super::{Bounds, Cylinder};
use crate::base::math::{Angle, Num, Vec3};

/// The movement that a body wants to make on one frame, by cause, in metres along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stride {
    /// The position of the body's feet before the move.
    pub position: Vec3,
    /// The body's facing, after this frame's turn.
    pub facing: Angle,
    /// Movement from the stick.
    pub walk: Vec3,
    /// Root motion from the timeline section that the actor is playing.
    pub root_motion: Vec3,
    /// Pushback from hits and from overlapping bodies.
    pub pushback: Vec3,
    /// Movement from jumps, launches and gravity.
    pub flight: Vec3,
    /// Whether the body is in hitstop. If so, every movement above is zero.
    pub frozen: bool,
}

impl Stride {
    #[inline]
    pub(crate) fn at(position: Vec3, facing: Angle) -> Self {
        let still = Vec3::ZERO;
        Self {
            position,
            facing,
            walk: still,
            root_motion: still,
            pushback: still,
            flight: still,
            frozen: false,
        }
    }

    /// All of the movement together.
    #[inline]
    pub fn total(&self) -> Vec3 {
        self.walk + self.root_motion + self.pushback + self.flight
    }
}

/// Where a body ends up after a [`Stride`]: the result of a character controller's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footing {
    /// The position of the body's feet.
    pub position: Vec3,
    /// The body's facing.
    pub facing: Angle,
    /// Whether the body stands on something. If not, it starts to fall.
    pub grounded: bool,
}

impl Footing {
    /// A footing from its parts.
    pub fn new(position: Vec3, facing: Angle, grounded: bool) -> Self {
        Self { position, facing, grounded }
    }
}

impl Cylinder {
    /// Moves the cylinder along x, then z, then y, stopping at walls. Against walls it collides as
    /// a square column. Returns the new position of the feet, and whether they rest on the floor or
    /// on top of a wall.
    pub(crate) fn slide(self, by: Vec3, arena: &Bounds, walls: &[Bounds]) -> (Vec3, bool) {
        let (from, radius) = (self.feet, self.radius);
        let over = |at: Num, low: Num, high: Num| low - radius < at && at < high + radius;
        let stop = |from: Num, to: Num, low: Num, high: Num| match (
            from <= low - radius,
            from >= high + radius,
        ) {
            (true, _) => to.min(low - radius),
            (_, true) => to.max(high + radius),
            _ => to,
        };
        let inside = |at: Num, low: Num, high: Num| match high - low < radius + radius {
            true => (low + high) * Num::HALF,
            false => at.clamp(low + radius, high - radius),
        };
        let level = walls.iter().filter(|wall| self.overlaps_heights(wall.min.y, wall.max.y));
        let x = (level.clone().filter(|wall| over(from.z, wall.min.z, wall.max.z)))
            .fold(inside(from.x + by.x, arena.min.x, arena.max.x), |to, wall| {
                stop(from.x, to, wall.min.x, wall.max.x)
            });
        let z = (level.filter(|wall| over(x, wall.min.x, wall.max.x)))
            .fold(inside(from.z + by.z, arena.min.z, arena.max.z), |to, wall| {
                stop(from.z, to, wall.min.z, wall.max.z)
            });
        let (mut floor, mut ceiling) = (arena.min.y, arena.max.y);
        for wall in walls
            .iter()
            .filter(|wall| over(x, wall.min.x, wall.max.x) && over(z, wall.min.z, wall.max.z))
        {
            if wall.max.y <= from.y {
                floor = floor.max(wall.max.y);
            } else if wall.min.y >= from.y + self.height {
                ceiling = ceiling.min(wall.min.y);
            }
        }
        let y = (from.y + by.y).min(ceiling - self.height).max(floor);
        (Vec3::new(x, y, z), y == floor)
    }
}
