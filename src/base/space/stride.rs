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

/// A fall that ends on the floor in the rules' decimals must not take a frame longer for rounding.
#[inline]
fn land(height: Num, floor: Num) -> Num {
    const ROUNDING: Num = Num::from_bits(1 << 12);
    if height <= floor + ROUNDING { floor } else { height }
}

impl Cylinder {
    /// Whether the cylinder, as a square column, is partly inside a wall.
    pub(crate) fn is_in(self, wall: &Bounds) -> bool {
        let over = |at: Num, low: Num, high: Num| low - self.radius < at && at < high + self.radius;
        over(self.feet.x, wall.min.x, wall.max.x)
            && over(self.feet.z, wall.min.z, wall.max.z)
            && self.overlaps_heights(wall.min.y, wall.max.y)
    }

    /// The nearest place for the feet at which the cylinder is inside the arena.
    pub(crate) fn inside(self, arena: &Bounds) -> Vec3 {
        self.slide(Vec3::ZERO, arena, &[]).0
    }

    /// A place near the feet at which the cylinder is inside the arena and out of every wall, if a
    /// few steps find one.
    pub(crate) fn nearest_room(mut self, arena: &Bounds, walls: &[Bounds]) -> Vec3 {
        self.feet = self.inside(arena);
        for step in 0..8 {
            let Some(wall) = walls.iter().find(|it| self.is_in(it)) else { break };
            let (from, radius) = (self.feet, self.radius);
            let ways_out = [
                Vec3 { x: wall.min.x - radius, ..from },
                Vec3 { x: wall.max.x + radius, ..from },
                Vec3 { z: wall.min.z - radius, ..from },
                Vec3 { z: wall.max.z + radius, ..from },
                Vec3 { y: wall.max.y, ..from },
                Vec3 { y: wall.min.y - self.height, ..from },
            ];
            let in_arena = ways_out
                .into_iter()
                .map(|feet| Self { feet, ..self })
                .filter(|it| it.inside(arena) == it.feet);
            // The shortest steps get out of a corner. In a gap too narrow they would go to and fro.
            let is_stuck = |it: &Self| step >= 3 && walls.iter().any(|wall| it.is_in(wall));
            self = in_arena.min_by_key(|it| (is_stuck(it), it.feet.distance(from))).unwrap_or(self);
        }
        self.feet
    }

    /// Moves the cylinder along x and z, the longer way first, and then y. Against walls it collides
    /// as a square column. Returns the new position of the feet, and whether they rest on the floor
    /// or on top of a wall.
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
        let free = [
            inside(from.x + by.x, arena.min.x, arena.max.x),
            inside(from.z + by.z, arena.min.z, arena.max.z),
        ];
        // Most strides come near no wall.
        let [west, east] = [from.x.min(free[0]) - radius, from.x.max(free[0]) + radius];
        let [south, north] = [from.z.min(free[1]) - radius, from.z.max(free[1]) + radius];
        let is_near = |it: &Bounds| {
            it.min.x <= east && west <= it.max.x && it.min.z <= north && south <= it.max.z
        };
        if !walls.iter().any(is_near) {
            let y = land((from.y + by.y).min(arena.max.y - self.height), arena.min.y);
            return (Vec3::new(free[0], y, free[1]), y == arena.min.y);
        }
        let level = walls.iter().filter(|wall| self.overlaps_heights(wall.min.y, wall.max.y));
        let along_x = |z| {
            let in_the_way = level.clone().filter(|wall| over(z, wall.min.z, wall.max.z));
            in_the_way.fold(free[0], |to, wall| stop(from.x, to, wall.min.x, wall.max.x))
        };
        let along_z = |x| {
            let in_the_way = level.clone().filter(|wall| over(x, wall.min.x, wall.max.x));
            in_the_way.fold(free[1], |to, wall| stop(from.z, to, wall.min.z, wall.max.z))
        };
        // Always taking x first would round a corner one way in a scene, and another if it is turned.
        let (x, z) = if by.x.abs() >= by.z.abs() {
            let x = along_x(from.z);
            (x, along_z(x))
        } else {
            let z = along_z(from.x);
            (along_x(z), z)
        };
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
        let y = land((from.y + by.y).min(ceiling - self.height), floor);
        (Vec3::new(x, y, z), y == floor)
    }
}
