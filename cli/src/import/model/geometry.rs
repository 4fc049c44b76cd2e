//! Vectors, transforms and bounds in floats.

use std::array;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Vector<const N: usize = 3>(pub [f64; N]);

/// As glTF stores one: x, y, z, w.
pub(super) type Quaternion = Vector<4>;

impl<const N: usize> Vector<N> {
    pub const ZERO: Self = Self([0.0; N]);

    pub fn dot(self, other: Self) -> f64 {
        self.0.into_iter().zip(other.0).map(|(a, b)| a * b).sum()
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Scaled to a length of 1, unless it has none.
    pub fn unit(self) -> Self {
        if self == Self::ZERO { self } else { self * self.length().recip() }
    }
}

impl<const N: usize> Add for Vector<N> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(array::from_fn(|axis| self.0[axis] + other.0[axis]))
    }
}

impl<const N: usize> Sub for Vector<N> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|axis| self.0[axis] - other.0[axis]))
    }
}

impl<const N: usize> Mul<f64> for Vector<N> {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|it| it * factor))
    }
}

/// A transform in the parts that glTF animates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parts {
    pub translation: Vector,
    pub rotation: Quaternion,
    pub scale: Vector,
}

impl Parts {
    pub const IDENTITY: Self = Self {
        translation: Vector::ZERO,
        rotation: Vector([0.0, 0.0, 0.0, 1.0]),
        scale: Vector([1.0; 3]),
    };
}

/// Where a space's axes and origin lie in another space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    pub axes: [Vector; 3],
    pub origin: Vector,
}

impl Transform {
    pub const IDENTITY: Self = Self::linear([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);

    pub const fn linear([x, y, z]: [[f64; 3]; 3]) -> Self {
        Self { axes: [Vector(x), Vector(y), Vector(z)], origin: Vector::ZERO }
    }

    /// A turn about y that takes +x to the heading, as a body's facing does.
    pub fn facing(degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self::linear([[cos, 0.0, sin], [0.0, 1.0, 0.0], [-sin, 0.0, cos]])
    }

    pub fn point(&self, point: Vector) -> Vector {
        self.origin + self.direction(point)
    }

    fn direction(&self, Vector([x, y, z]): Vector) -> Vector {
        self.axes[0] * x + self.axes[1] * y + self.axes[2] * z
    }
}

impl From<Parts> for Transform {
    fn from(parts: Parts) -> Self {
        let [x, y, z, w] = parts.rotation.unit().0;
        let turned = [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)],
            [2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)],
            [2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)],
        ];
        let axes = array::from_fn(|axis| Vector(turned[axis]) * parts.scale.0[axis]);
        Self { axes, origin: parts.translation }
    }
}

impl Mul for Transform {
    type Output = Self;
    fn mul(self, inner: Self) -> Self {
        Self { axes: inner.axes.map(|it| self.direction(it)), origin: self.point(inner.origin) }
    }
}

/// The least box along the axes that holds some points.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds(Option<[Vector; 2]>);

impl Bounds {
    pub fn add(&mut self, point: Vector) {
        let [low, high] = self.0.get_or_insert([point; 2]);
        for (axis, value) in point.0.into_iter().enumerate() {
            low.0[axis] = low.0[axis].min(value);
            high.0[axis] = high.0[axis].max(value);
        }
    }

    /// `None` while it holds no point.
    pub fn centre_and_size(self) -> Option<[Vector; 2]> {
        self.0.map(|[low, high]| [(low + high) * 0.5, high - low])
    }
}
