//! Points and directions seen from above.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{Num, Vec3};

/// A [`Vec3`] without its height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Flat {
    pub x: Num,
    pub z: Num,
}

impl Flat {
    pub const ZERO: Self = Self { x: Num::ZERO, z: Num::ZERO };

    #[inline]
    pub fn at_height(self, y: Num) -> Vec3 {
        Vec3::new(self.x, y, self.z)
    }

    #[inline]
    pub fn dot(self, other: Self) -> Num {
        self.x * other.x + self.z * other.z
    }

    /// The dot product of `other` with [`left`](Self::left).
    #[inline]
    pub fn cross(self, other: Self) -> Num {
        self.x * other.z - self.z * other.x
    }

    /// This direction after a quarter turn from +x toward +z.
    #[inline]
    pub fn left(self) -> Self {
        Self { x: -self.z, z: self.x }
    }

    #[inline]
    pub fn length(self) -> Num {
        match self.x == Num::ZERO || self.z == Num::ZERO {
            true => self.rough_length(),
            false => self.at_height(Num::ZERO).length(),
        }
    }

    /// An upper bound on the length, which is much cheaper to compute.
    #[inline]
    pub fn rough_length(self) -> Num {
        self.x.abs() + self.z.abs()
    }

    /// The unit vector and the length. The zero vector gives zero for both.
    #[inline]
    pub fn split(self) -> (Self, Num) {
        let length = self.length();
        (self / length, length)
    }
}

impl From<Vec3> for Flat {
    #[inline]
    fn from(point: Vec3) -> Self {
        Self { x: point.x, z: point.z }
    }
}

impl Add for Flat {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, z: self.z + other.z }
    }
}

impl Sub for Flat {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, z: self.z - other.z }
    }
}

impl Neg for Flat {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self { x: -self.x, z: -self.z }
    }
}

impl Mul<Num> for Flat {
    type Output = Self;
    #[inline]
    fn mul(self, factor: Num) -> Self {
        Self { x: self.x * factor, z: self.z * factor }
    }
}

impl Div<Num> for Flat {
    type Output = Self;
    #[inline]
    fn div(self, divisor: Num) -> Self {
        Self { x: self.x / divisor, z: self.z / divisor }
    }
}
