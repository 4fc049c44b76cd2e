//! Vectors in three dimensions.

use std::fmt;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::num::assign_forms;
use super::{Angle, Num};

/// A position, offset or velocity, with y up. Serde sees it as `[x, y, z]`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[serde(from = "[Num; 3]", into = "[Num; 3]")]
#[repr(C)]
#[expect(clippy::exhaustive_structs, reason = "space has three axes")]
pub struct Vec3 {
    /// The component along heading 0°. In an actor's local space, it is forward.
    pub x: Num,
    /// The vertical component. Positive is up.
    pub y: Num,
    /// The component along heading 90°. In an actor's local space, it is sideways.
    pub z: Num,
}

impl Vec3 {
    /// The origin.
    pub const ZERO: Self = Self::new(Num::ZERO, Num::ZERO, Num::ZERO);

    /// A vector from its parts.
    #[inline]
    pub const fn new(x: Num, y: Num, z: Num) -> Self {
        Self { x, y, z }
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> Num {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The cross product: x crossed with y is z.
    #[inline]
    #[must_use]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The length squared: cheaper than the length, but saturating for lengths past 46,340.
    #[inline]
    pub fn length_squared(self) -> Num {
        self.dot(self)
    }

    /// The length, rounded down, however long or short the vector is.
    #[inline]
    pub fn length(self) -> Num {
        let square = |part: Num| u128::from(part.to_bits().unsigned_abs()).pow(2);
        Num::saturate((square(self.x) + square(self.y) + square(self.z)).isqrt() as i128)
    }

    /// The distance to another point.
    #[inline]
    pub fn distance(self, other: Self) -> Num {
        (self - other).length()
    }

    /// The distance squared; see [`length_squared`](Self::length_squared).
    #[inline]
    pub fn distance_squared(self, other: Self) -> Num {
        (self - other).length_squared()
    }

    /// The unit vector that points the same way. The zero vector gives zero.
    #[inline]
    #[must_use]
    pub fn normalize_or_zero(self) -> Self {
        // Rescale first: a tiny length would be too coarse to divide by, and a huge one would
        // saturate.
        let largest = self.x.abs().max(self.y.abs()).max(self.z.abs());
        let spare_bits = largest.to_bits().leading_zeros();
        let scaled = self
            .map(|part| Num::from_bits(((i128::from(part.to_bits()) << spare_bits) / 4) as i64));
        scaled / scaled.length()
    }

    /// This vector with y set to 0.
    #[inline]
    #[must_use]
    pub const fn flat(self) -> Self {
        Self::new(self.x, Num::ZERO, self.z)
    }

    /// Interpolates linearly from this point at `t = 0` to `to` at `t = 1`. `t` is not clamped.
    #[inline]
    #[must_use]
    pub const fn lerp(self, to: Self, t: Num) -> Self {
        Self::new(self.x.lerp(to.x, t), self.y.lerp(to.y, t), self.z.lerp(to.z, t))
    }

    /// Converts from the local space of an actor with this facing (forward, up, sideways) to world
    /// space. It only rotates.
    #[inline]
    #[must_use]
    pub fn rotated(self, facing: Angle) -> Self {
        let (sin, cos) = (facing.sin(), facing.cos());
        Self::new(self.x * cos - self.z * sin, self.y, self.x * sin + self.z * cos)
    }

    /// Converts from world space to the local space of an actor with this facing (forward, up,
    /// sideways). It only rotates.
    #[inline]
    #[must_use]
    pub fn unrotated(self, facing: Angle) -> Self {
        self.rotated(-facing)
    }

    /// The vector's heading seen from above; `None` if the vector is vertical or zero.
    #[inline]
    pub fn heading(self) -> Option<Angle> {
        (self.flat() != Self::ZERO).then(|| Angle::atan2(self.z, self.x))
    }

    #[inline]
    fn map(self, change: impl Fn(Num) -> Num) -> Self {
        Self::new(change(self.x), change(self.y), change(self.z))
    }
}

impl From<[Num; 3]> for Vec3 {
    #[inline]
    fn from([x, y, z]: [Num; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [Num; 3] {
    #[inline]
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        [x, y, z]
    }
}

impl Add for Vec3 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Neg for Vec3 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self.map(Num::neg)
    }
}

impl Mul<Num> for Vec3 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: Num) -> Self {
        self.map(|part| part * factor)
    }
}

impl Div<Num> for Vec3 {
    type Output = Self;
    #[inline]
    fn div(self, divisor: Num) -> Self {
        self.map(|part| part / divisor)
    }
}

assign_forms!(Vec3: AddAssign::add_assign(Vec3) is +, SubAssign::sub_assign(Vec3) is -);
assign_forms!(Vec3: MulAssign::mul_assign(Num) is *, DivAssign::div_assign(Num) is /);

/// Prints `[x, y, z]`, with any width and precision applied to each part.
impl fmt::Display for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (lead, part) in [("[", self.x), (", ", self.y), (", ", self.z)] {
            f.write_str(lead)?;
            fmt::Display::fmt(&part, f)?;
        }
        f.write_str("]")
    }
}

impl Angle {
    /// The horizontal unit vector that points along this heading.
    #[inline]
    pub fn direction(self) -> Vec3 {
        Vec3::new(self.cos(), Num::ZERO, self.sin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn v(x: i32, y: i32, z: i32) -> Vec3 {
        Vec3::new(x.into(), y.into(), z.into())
    }

    #[test]
    fn products_and_lengths_match_worked_examples() {
        assert_eq!(v(1, 2, 3).dot(v(4, -5, 6)), Num::from(12));
        assert_eq!(v(1, 2, 3).cross(v(4, 5, 6)), v(-3, 6, -3));
        assert_eq!(v(3, 4, 7).distance(v(1, 1, 1)), Num::from(7));
        assert_eq!(v(3_000_000, 0, -4_000_000).length(), Num::from(5_000_000));
        assert_eq!(v(0, 2, 4).lerp(v(2, 2, 0), Num::HALF), v(1, 2, 2));
    }

    #[test]
    fn vectors_of_any_size_normalize() {
        let third_root = Num::ratio(5774, 10_000);
        for bits in [1, -1, 1 << 32, i64::MAX, i64::MIN] {
            let part = Num::from_bits(bits);
            let unit = Vec3::new(part, part, part).normalize_or_zero();
            assert_eq!(unit.x.snap(), third_root * part.signum());
        }
        assert_eq!(v(0, -9, 0).normalize_or_zero(), v(0, -1, 0));
        assert_eq!(Vec3::ZERO.normalize_or_zero(), Vec3::ZERO);
    }

    #[test]
    fn rotation_carries_forward_onto_the_facing() {
        assert_eq!(v(1, 2, 3).rotated(Angle::QUARTER), v(-3, 2, 1));
        assert_eq!(v(-3, 2, 1).unrotated(Angle::QUARTER), v(1, 2, 3));
        assert_eq!([v(0, 1, 5).heading(), v(0, 1, 0).heading()], [Some(Angle::QUARTER), None]);
    }

    #[test]
    fn text_and_serde_forms_are_lists() {
        assert_eq!(format!("{:.1}", v(1, -2, 3)), "[1.0, -2.0, 3.0]");
        let list = toml::Value::try_from(v(1, -2, 3)).unwrap();
        assert_eq!(list, toml::Value::from(vec!["1", "-2", "3"]));
        assert_eq!(list.try_into::<Vec3>().unwrap(), v(1, -2, 3));
    }
}
