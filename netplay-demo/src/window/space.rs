//! Points in three dimensions, and the axes along which a level is looked at.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use eframe::egui::{Vec2, vec2};
use rollgas::math::{Angle, Num, Vec3};
use rollgas::{Game, View};

/// A point or a direction, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

pub const fn xyz(x: f32, y: f32, z: f32) -> Point {
    Point { x, y, z }
}

pub const UP: Point = xyz(0.0, 1.0, 0.0);
/// The direction along the ground that points up the screen.
pub const AWAY: Point = xyz(FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2);

/// The sine and cosine of the angle by which the camera looks down.
const PITCH: [f32; 2] = [0.6, 0.8];

/// The isometric camera. It never turns, so what it sees of a level can be drawn once and kept.
pub const CAMERA: Axes = Axes {
    right: xyz(FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2),
    up: xyz(AWAY.x * PITCH[0], PITCH[1], AWAY.z * PITCH[0]),
    ahead: xyz(AWAY.x * PITCH[1], -PITCH[0], AWAY.z * PITCH[1]),
};

/// Three unit vectors at right angles.
#[derive(Clone, Copy)]
pub struct Axes {
    pub right: Point,
    pub up: Point,
    pub ahead: Point,
}

impl Axes {
    pub fn looking(ahead: Point) -> Self {
        let right = ahead.across();
        Self { right, up: ahead.cross(right), ahead }
    }

    /// A point of the world in these axes: right, up and depth.
    pub fn of(&self, at: Point) -> Point {
        xyz(at.dot(self.right), at.dot(self.up), at.dot(self.ahead))
    }

    pub fn world(&self, at: Point) -> Point {
        self.right * at.x + self.up * at.y + self.ahead * at.z
    }
}

/// Whether a match is drawn as a scene, and not from the side or from above.
pub fn is_isometric<G: Game>(view: View<'_, G>) -> bool {
    view.level().is_some() && !view.catalog().rules().combat.side_on
}

/// The x and z of the world that a stick means, when up on the stick is up the screen.
pub fn along_ground(stick: Vec2) -> Vec2 {
    let way = CAMERA.right * stick.x + AWAY * stick.y;
    vec2(way.x, way.z)
}

pub fn radians(angle: Angle) -> f32 {
    angle.degrees().to_f32().to_radians()
}

impl Point {
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn cross(self, other: Self) -> Self {
        xyz(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// This direction, a metre long. Zero stays zero.
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// A horizontal unit vector at right angles to this one.
    pub fn across(self) -> Self {
        if self.x.abs() + self.z.abs() < 1e-6 { xyz(1.0, 0.0, 0.0) } else { UP.cross(self).unit() }
    }

    pub fn lerp(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// Turned about the upright axis, from x toward z, as a facing turns.
    pub fn turned(self, radians: f32) -> Self {
        let (sin, cos) = radians.sin_cos();
        xyz(self.x * cos - self.z * sin, self.y, self.x * sin + self.z * cos)
    }

    /// Turned about the sideways axis, so that up goes toward forward.
    pub fn tipped(self, radians: f32) -> Self {
        let (sin, cos) = radians.sin_cos();
        xyz(self.x * cos + self.y * sin, self.y * cos - self.x * sin, self.z)
    }

    pub fn xy(self) -> Vec2 {
        vec2(self.x, self.y)
    }
}

impl From<Vec3> for Point {
    fn from(it: Vec3) -> Self {
        [it.x, it.y, it.z].into()
    }
}

impl From<[Num; 3]> for Point {
    fn from([x, y, z]: [Num; 3]) -> Self {
        xyz(x.to_f32(), y.to_f32(), z.to_f32())
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl AddAssign for Point {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

/// The corners of a box. Bits 0, 1 and 2 of a corner's index choose its x, y and z.
pub fn box_corners(min: Point, max: Point) -> [Point; 8] {
    std::array::from_fn(|index| {
        let pick = |bit: usize, low, high| if index & bit == 0 { low } else { high };
        xyz(pick(1, min.x, max.x), pick(2, min.y, max.y), pick(4, min.z, max.z))
    })
}

/// The sides of a box, by the indices of [`box_corners`].
pub const BOX_SIDES: [[usize; 4]; 6] =
    [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];

/// Points around a horizontal circle.
pub fn circle(centre: Point, radius: f32) -> [Point; 48] {
    std::array::from_fn(|step| {
        centre + xyz(radius, 0.0, 0.0).turned(step as f32 / 48.0 * std::f32::consts::TAU)
    })
}
