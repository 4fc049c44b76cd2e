//! Rounding floats to the decimals that rules hold.

use std::fmt;

use super::geometry::Vector;
use crate::import::scale::Scale;

const ONE: i32 = 10_000;
/// The longest length in rules.
const MAX_METRES: f64 = 10_000.0;

/// A number with four decimal places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Decimal(pub i32);

impl Decimal {
    pub fn nearest(value: f64) -> Self {
        Self((value * f64::from(ONE)).round() as i32)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.abs());
        let (mut fraction, mut places) = (size % ONE, 4);
        if fraction == 0 {
            return write!(f, "{sign}{}", size / ONE);
        }
        while fraction % 10 == 0 {
            (fraction, places) = (fraction / 10, places - 1);
        }
        write!(f, "{sign}{}.{fraction:0places$}", size / ONE)
    }
}

/// Three lengths that rules can hold. It prints as a TOML list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point(pub [Decimal; 3]);

impl Point {
    pub fn nearest(metres: Vector) -> Result<Self, String> {
        // NaN is in no range.
        match metres.0.into_iter().find(|it| !(-MAX_METRES..=MAX_METRES).contains(it)) {
            None => Ok(Self(metres.0.map(Decimal::nearest))),
            Some(length) if length.is_finite() => Err(format!(
                "a coordinate comes to {:?} m, and the limit is {MAX_METRES} m; \
                 if the file's unit is not a metre, give `--scale`",
                length.abs() as f32
            )),
            Some(_) => Err("a coordinate is infinite or not a number".into()),
        }
    }

    /// The way from `start`, in units of the last place.
    pub fn since(self, start: Self) -> [i32; 3] {
        [0, 1, 2].map(|axis| self.0[axis].0 - start.0[axis].0)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0;
        write!(f, "[{x}, {y}, {z}]")
    }
}

pub(super) fn metres_in_a_unit(scale: Scale) -> f64 {
    let [numerator, denominator] = scale.ratio();
    numerator as f64 / denominator as f64
}
