//! Angles and integer trigonometry.

use std::fmt;
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::Num;
use super::num::assign_forms;

/// One step of an [`Angle`] in degrees, as the bits of a [`Num`].
const STEP_IN_DEGREES: i64 = 360 << 16;

/// A heading or a turn about the y axis, in 65,536ths of a circle. Arithmetic wraps.
///
/// 0° looks along +x, 90° along +z and 180° along −x. The trigonometry is exact on those axes, and
/// mirroring an angle about either axis changes only the signs of its sine and cosine.
#[derive(
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Pod,
    Zeroable,
    serde::Serialize,
    serde::Deserialize,
)]
#[repr(transparent)]
pub struct Angle(u16);

impl Angle {
    /// 0°.
    pub const ZERO: Self = Self(0);
    /// 90°.
    pub const QUARTER: Self = Self(1 << 14);
    /// 180°.
    pub const HALF: Self = Self(1 << 15);

    /// The angle of `bits` 65,536ths of a circle.
    #[inline]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// This angle in 65,536ths of a circle.
    #[inline]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The angle nearest to `degrees`, which may be negative or above 360.
    #[inline]
    pub const fn from_degrees(degrees: Num) -> Self {
        let steps = degrees.to_bits().div_euclid(STEP_IN_DEGREES);
        let rest = degrees.to_bits().rem_euclid(STEP_IN_DEGREES);
        // Ties go to the even step, which is the same choice in every mirror image.
        let round_up = rest + (steps & 1) > STEP_IN_DEGREES / 2;
        Self((steps + round_up as i64) as u16)
    }

    /// This angle in degrees, from 0 up to, but not including, 360.
    #[inline]
    pub const fn degrees(self) -> Num {
        Num::from_bits(self.0 as i64 * STEP_IN_DEGREES)
    }

    /// This angle in degrees, above −180 and up to 180.
    #[inline]
    pub fn signed_degrees(self) -> Num {
        if self > Self::HALF { -(-self).degrees() } else { self.degrees() }
    }

    /// The sine, to within one step of a [`Num`].
    #[inline]
    pub fn sin(self) -> Num {
        let in_half = self.0 % Self::HALF.0;
        let sine = first_quadrant_sine(in_half.min(Self::HALF.0 - in_half));
        if self < Self::HALF { sine } else { -sine }
    }

    /// The cosine, to within one step of a [`Num`].
    #[inline]
    pub fn cos(self) -> Num {
        (self + Self::QUARTER).sin()
    }

    /// The angle whose sine and cosine are in the ratio of `y` to `x`; 0° when both are zero.
    #[inline]
    pub fn atan2(y: Num, x: Num) -> Self {
        let (rise, run) = (y.to_bits().unsigned_abs(), x.to_bits().unsigned_abs());
        let acute = if rise <= run {
            first_octant_arctangent(rise, run)
        } else {
            Self::QUARTER - first_octant_arctangent(run, rise)
        };
        let upper = if x < Num::ZERO { Self::HALF - acute } else { acute };
        if y < Num::ZERO { -upper } else { upper }
    }

    /// The size of the shorter turn from one heading to another: 0° to 180°.
    #[inline]
    pub fn between(a: Self, b: Self) -> Self {
        (a - b).min(b - a)
    }

    /// Turns the shorter way toward `target`, by at most `max_step`.
    ///
    /// A turn of exactly 180° passes through +z, so that facing left and facing right mirror each
    /// other.
    #[inline]
    #[must_use]
    pub fn turn_toward(self, target: Self, max_step: Self) -> Self {
        if Self::between(self, target) <= max_step {
            return target;
        }
        let turn = target - self;
        let faces_right = self + Self::QUARTER < Self::HALF;
        if turn < Self::HALF || (turn == Self::HALF && faces_right) {
            self + max_step
        } else {
            self - max_step
        }
    }
}

/// Taylor's series to the 15th power, with 61 fraction bits.
#[inline]
fn first_quadrant_sine(steps: u16) -> Num {
    const BITS: u32 = 61;
    const PI: u64 = 0x6487_ED51_10B4_611A;
    let times = |a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> BITS) as u64;

    let radians = (PI >> 15) * u64::from(steps);
    let square = times(radians, radians);
    let mut series = 1 << BITS;
    for divisor in [14 * 15, 12 * 13, 10 * 11, 8 * 9, 6 * 7, 4 * 5, 2 * 3] {
        series = (1 << BITS) - times(square / divisor, series);
    }
    Num::from_bits(((times(radians, series) + (1 << (BITS - 33))) >> (BITS - 32)) as i64)
}

/// Gregory's series to the 15th power, with 32 fraction bits, for `rise <= run`.
#[inline]
fn first_octant_arctangent(rise: u64, run: u64) -> Angle {
    const ONE: u64 = 1 << 32;
    /// 65,536 / 2π, with 16 fraction bits.
    const STEPS_PER_RADIAN: u64 = 683_565_276;
    if rise == 0 {
        return Angle::ZERO;
    }
    // The series is slow near 45°, so steep slopes are measured back from there.
    let (rise, run) = (u128::from(rise), u128::from(run));
    let steep = rise * 12 > run * 5;
    let (rise, run) = if steep { (run - rise, run + rise) } else { (rise, run) };

    let slope = ((rise << 32) / run) as u64;
    let square = (slope * slope) >> 32;
    let mut series = 0;
    for power in [15, 13, 11, 9, 7, 5, 3, 1] {
        series = ONE / power - ((square * series) >> 32);
    }
    let radians = (slope * series) >> 32;
    let steps = ((radians * STEPS_PER_RADIAN + (1 << 47)) >> 48) as u16;
    Angle(if steep { Angle::QUARTER.0 / 2 - steps } else { steps })
}

impl Add for Angle {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

assign_forms!(Angle: AddAssign::add_assign(Angle) is +, SubAssign::sub_assign(Angle) is -);

impl fmt::Debug for Angle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}°", self.degrees().snap())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::Vec3;

    fn degrees(whole: i32) -> Angle {
        Angle::from_degrees(whole.into())
    }

    #[test]
    fn the_axes_are_exact() {
        for (angle, x, z) in [(0, 1, 0), (90, 0, 1), (180, -1, 0), (-90, 0, -1), (450, 0, 1)] {
            assert_eq!(degrees(angle).direction(), Vec3::new(x.into(), Num::ZERO, z.into()));
            assert_eq!(Angle::atan2(z.into(), x.into()), degrees(angle));
        }
        assert_eq!(degrees(-90).degrees(), Num::from(270));
        assert_eq!([270, 180].map(|a| degrees(a).signed_degrees().to_int()), [-90, 180]);
        let lowest = Num::from_bits(i64::MIN);
        assert_eq!(Angle::atan2(lowest, lowest), degrees(225));
    }

    #[test]
    fn every_angle_mirrors_exactly_and_survives_a_round_trip() {
        for angle in (0..=u16::MAX).map(Angle) {
            let (sin, cos) = (angle.sin(), angle.cos());
            assert_eq!((-angle).sin(), -sin);
            assert_eq!((Angle::HALF - angle).cos(), -cos);
            assert_eq!(Angle::atan2(sin, cos), angle);
            assert_eq!(Angle::from_degrees(angle.signed_degrees()), angle);
        }
    }

    #[test]
    #[allow(clippy::float_arithmetic, reason = "floats are the reference")]
    fn trigonometry_agrees_with_floats() {
        let step = std::f64::consts::TAU / 65536.0;
        for bits in 0..=u16::MAX {
            let exact = (Num::from(bits).to_f64() * step).sin();
            assert!((Angle(bits).sin().to_f64() - exact).abs() < Num::from_bits(1).to_f64());
        }
        for (y, x) in (0..200).flat_map(|y| (-99..99).map(move |x| (Num::from(y), Num::from(x)))) {
            let found = Num::from(Angle::atan2(y, x).0).to_f64();
            assert!((found - y.to_f64().atan2(x.to_f64()) / step).abs() < 0.501);
        }
    }

    #[test]
    fn turning_takes_the_shorter_way_and_stops_at_the_target() {
        let turn = |from, to| degrees(from).turn_toward(degrees(to), degrees(45));
        assert_eq!(Angle::between(degrees(315), degrees(45)), degrees(90));
        assert_eq!([turn(315, 90), turn(0, 270), turn(0, 10)], [0, 315, 10].map(degrees));
        assert_eq!([turn(0, 180), turn(180, 0)], [45, 135].map(degrees));
    }
}
