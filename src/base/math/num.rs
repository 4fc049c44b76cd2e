//! The one number type, and its arithmetic.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

const FRACTION_BITS: u32 = 32;
const UNIT: u64 = 1 << FRACTION_BITS;
const FRACTION_MASK: u64 = UNIT - 1;
/// How many values [`Num::snap`] allows between one whole number and the next.
const SNAP_STEPS: u64 = 10_000;
/// The largest difference, in steps of 2⁻³², that is treated as rounding error.
const ROUNDING_ERROR: u64 = 256;

/// A fixed-point number with 32 whole and 32 fraction bits: about ±2.1 billion, in steps of 2⁻³².
///
/// Arithmetic saturates at [`MIN`](Self::MIN) and [`MAX`](Self::MAX). Products and quotients
/// truncate toward zero, so `-a * b == -(a * b)` and a match played facing left mirrors one played
/// facing right. Dividing by zero gives `MAX` or `MIN` by the sign of the dividend; `0 / 0` is 0.
///
/// ```
/// use rollgas::math::Num;
///
/// let share: Num = "0.29".parse()?;
/// assert_eq!((Num::from(100) * share).snap(), Num::from(29));
/// assert_eq!(Num::MAX + Num::ONE, Num::MAX);
/// # Ok::<(), rollgas::math::ParseNumError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Num(i64);

impl Num {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 1.
    pub const ONE: Self = Self(1 << FRACTION_BITS);
    /// 0.5.
    pub const HALF: Self = Self(1 << (FRACTION_BITS - 1));
    /// The largest number, one step below 2,147,483,648.
    pub const MAX: Self = Self(i64::MAX);
    /// The smallest number, `-MAX`.
    pub const MIN: Self = Self(-i64::MAX);

    /// A whole number. `i32::MIN` saturates to [`MIN`](Self::MIN).
    #[inline]
    pub const fn from_int(value: i32) -> Self {
        Self::saturate((value as i128) << FRACTION_BITS)
    }

    /// A count of things, saturating at [`MAX`](Self::MAX).
    #[inline]
    pub const fn from_count(count: u32) -> Self {
        Self::saturate((count as i128) << FRACTION_BITS)
    }

    /// The number nearest to `numerator / denominator`. A zero denominator acts as in division.
    #[inline]
    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        if denominator == 0 {
            return Self(numerator.signum() as i64 * i64::MAX);
        }
        let dividend = (numerator.unsigned_abs() as u64) << FRACTION_BITS;
        let divisor = denominator.unsigned_abs() as u64;
        Self::signed((dividend + divisor / 2) / divisor, (numerator < 0) != (denominator < 0))
    }

    /// The number `bits` × 2⁻³².
    #[inline]
    pub const fn from_bits(bits: i64) -> Self {
        Self(bits)
    }

    /// This number in steps of 2⁻³².
    #[inline]
    pub const fn to_bits(self) -> i64 {
        self.0
    }

    /// The whole part, rounding toward zero.
    #[inline]
    pub const fn to_int(self) -> i32 {
        (self.0 / Self::ONE.0) as i32
    }

    /// The absolute value.
    #[inline]
    #[must_use]
    pub const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// −1, 0 or 1, by sign.
    #[inline]
    #[must_use]
    pub const fn signum(self) -> Self {
        Self(self.0.signum() << FRACTION_BITS)
    }

    /// The whole number at or below this one.
    #[inline]
    #[must_use]
    pub const fn floor(self) -> Self {
        Self::at_least_min(self.0 & !(FRACTION_MASK as i64))
    }

    /// The whole number at or above this one.
    #[inline]
    #[must_use]
    pub const fn ceil(self) -> Self {
        Self::saturate((self.0 as i128 + FRACTION_MASK as i128) & !(FRACTION_MASK as i128))
    }

    /// The nearest whole number; halves go away from zero.
    #[inline]
    #[must_use]
    pub const fn round(self) -> Self {
        Self::signed((self.0.unsigned_abs() + UNIT / 2) & !FRACTION_MASK, self.0 < 0)
    }

    /// The nearest multiple of 0.0001, exactly as parsing that decimal gives it.
    ///
    /// This removes the rounding error of binary fractions, so that `1 - 5 * 0.2` is 0.
    #[inline]
    #[must_use]
    pub const fn snap(self) -> Self {
        if self.0 as u32 == 0 {
            return Self::at_least_min(self.0);
        }
        let magnitude = self.0.unsigned_abs();
        let steps = ((magnitude & FRACTION_MASK) * SNAP_STEPS + UNIT / 2) >> FRACTION_BITS;
        let fraction = ((steps << FRACTION_BITS) + SNAP_STEPS / 2) / SNAP_STEPS;
        Self::signed((magnitude & !FRACTION_MASK) + fraction, self.0 < 0)
    }

    #[inline]
    fn snap_within(self, error: u64) -> Self {
        let snapped = self.snap();
        if snapped.0.abs_diff(self.0) <= error { snapped } else { self }
    }

    /// This number [snapped](Self::snap), but only if it is within rounding error of that decimal.
    /// So, unlike snapping, this leaves a third or a very small number unchanged.
    #[inline]
    pub(crate) fn tidy(self) -> Self {
        self.snap_within((self.0.unsigned_abs() >> 16).min(ROUNDING_ERROR))
    }

    /// Like [`tidy`](Self::tidy), for a number from the game's code. It allows more error in a
    /// larger number, because the error of a product of `Num`s grows with its size.
    #[inline]
    pub(crate) fn tidy_product(self) -> Self {
        self.snap_within(self.0.unsigned_abs() >> 22).tidy()
    }

    /// The sum with the errors of earlier sums taken out, so that 7,200 steps of 1/7,200 make
    /// exactly 1. It is `None` if it does not fit.
    #[inline(always)]
    pub(crate) fn plus(self, step: Self) -> Option<Self> {
        let sum = Self(self.0.checked_add(step.0).filter(|&it| it != i64::MIN)?);
        Some(sum.snap_within((step.0.unsigned_abs() / 4).min(ROUNDING_ERROR)))
    }

    /// The difference, as [`plus`](Self::plus) gives it, but saturating.
    #[inline]
    pub(crate) fn minus(self, step: Self) -> Self {
        self.plus(-step).unwrap_or_else(|| self - step)
    }

    /// The whole-number amount that this rate gives on one `tick`. The fractions carry over to
    /// later ticks, so three ticks of 10 ÷ 3 add up to 10.
    #[inline]
    pub(crate) fn share_at(self, tick: u32) -> u32 {
        let rate = u128::from(self.snap().0.unsigned_abs());
        if rate as u64 & FRACTION_MASK == 0 {
            return (rate >> FRACTION_BITS) as u32;
        }
        let total = |ticks: u128| {
            (u128::from(self.0.unsigned_abs()) * ticks + u128::from(UNIT / 2)) >> FRACTION_BITS
        };
        (total(u128::from(tick) + 1) - total(tick.into())) as u32
    }

    /// The square root, rounded down; 0 for a negative number.
    #[inline]
    #[must_use]
    pub const fn sqrt(self) -> Self {
        if self.0 <= 0 {
            return Self::ZERO;
        }
        Self(((self.0 as u128) << FRACTION_BITS).isqrt() as i64)
    }

    /// This number to a whole power. Anything to the power 0 is 1.
    #[inline]
    #[must_use]
    pub fn powi(self, mut exponent: u32) -> Self {
        let (mut power, mut square) = (Self::ONE, self);
        while exponent != 0 {
            if exponent & 1 == 1 {
                power *= square;
            }
            square *= square;
            exponent >>= 1;
        }
        power
    }

    /// Interpolates linearly from this number at `t = 0` to `to` at `t = 1`. `t` is not clamped.
    #[inline]
    #[must_use]
    pub const fn lerp(self, to: Self, t: Self) -> Self {
        let rise = to.0 as i128 - self.0 as i128;
        Self::saturate(self.0 as i128 + rise * t.0 as i128 / UNIT as i128)
    }

    /// Clamps this number to `low..=high`. If `low` is above `high`, the result is `low`.
    #[inline]
    #[must_use]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        self.min(high).max(low)
    }

    /// The nearest `f32`, for drawing. Never feed it back into a simulation.
    #[inline]
    #[expect(clippy::disallowed_types, clippy::float_arithmetic, reason = "for renderers")]
    pub fn to_f32(self) -> f32 {
        self.0 as f32 / UNIT as f32
    }

    /// The nearest `f64`, for drawing. Never feed it back into a simulation.
    #[inline]
    #[expect(clippy::disallowed_types, clippy::float_arithmetic, reason = "for renderers")]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / UNIT as f64
    }

    #[inline]
    pub(super) const fn saturate(bits: i128) -> Self {
        let narrow = bits as i64;
        if narrow as i128 == bits { Self::at_least_min(narrow) } else { Self::limit(bits < 0) }
    }

    /// The value that an overflow saturates to. Marked cold, so that the usual path costs only an
    /// untaken branch.
    #[cold]
    #[inline]
    const fn limit(negative: bool) -> Self {
        if negative { Self::MIN } else { Self::MAX }
    }

    #[inline]
    const fn signed(magnitude: u64, negative: bool) -> Self {
        let bits = if magnitude > i64::MAX as u64 { i64::MAX } else { magnitude as i64 };
        Self(if negative { -bits } else { bits })
    }

    #[inline]
    const fn at_least_min(bits: i64) -> Self {
        if bits == i64::MIN { Self::limit(true) } else { Self(bits) }
    }
}

impl From<i32> for Num {
    #[inline]
    fn from(value: i32) -> Self {
        Self::from_int(value)
    }
}

impl From<u16> for Num {
    #[inline]
    fn from(value: u16) -> Self {
        Self::from_int(value.into())
    }
}

impl From<bool> for Num {
    #[inline]
    fn from(value: bool) -> Self {
        Self::from_int(value.into())
    }
}

impl Add for Num {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        self.0.checked_add(other.0).map_or_else(|| Self::limit(other.0 < 0), Self::at_least_min)
    }
}

impl Sub for Num {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self.0.checked_sub(other.0).map_or_else(|| Self::limit(other.0 > 0), Self::at_least_min)
    }
}

impl Mul for Num {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        // A shift would round down, and so treat left and right differently.
        Self::saturate(i128::from(self.0) * i128::from(other.0) / i128::from(UNIT))
    }
}

impl Div for Num {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        if other.0 == 0 {
            return Self(self.0.signum() * i64::MAX);
        }
        // Below 1 the shifted dividend still fits in a word, which saves a long division.
        let (dividend, divisor) = (self.0.unsigned_abs(), other.0.unsigned_abs());
        let quotient = match dividend < UNIT {
            true => (dividend << FRACTION_BITS) / divisor,
            false => u64::try_from((u128::from(dividend) << FRACTION_BITS) / u128::from(divisor))
                .unwrap_or(u64::MAX),
        };
        Self::signed(quotient, (self.0 < 0) != (other.0 < 0))
    }
}

impl Neg for Num {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Sum for Num {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(numbers: I) -> Self {
        numbers.fold(Self::ZERO, Add::add)
    }
}

/// Implements `a += b` and the other assignment operators from the plain ones.
macro_rules! assign_forms {
    ($type:ty: $($trait:ident::$method:ident($other:ty) is $operator:tt),+) => {$(
        impl $trait<$other> for $type {
            #[inline]
            fn $method(&mut self, other: $other) {
                *self = *self $operator other;
            }
        }
    )+};
}
pub(super) use assign_forms;

assign_forms!(Num: AddAssign::add_assign(Num) is +, SubAssign::sub_assign(Num) is -);
assign_forms!(Num: MulAssign::mul_assign(Num) is *, DivAssign::div_assign(Num) is /);

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn n(text: &str) -> Num {
        text.parse().unwrap()
    }

    #[test]
    fn arithmetic_saturates_and_division_by_zero_follows_the_sign() {
        assert_eq!(Num::MIN - Num::ONE, Num::MIN);
        assert_eq!(n("100000") * n("-100000"), Num::MIN);
        assert_eq!(n("100000") / n("0.00001"), Num::MAX);
        assert_eq!([n("3"), n("-3"), n("0")].map(|x| x / n("0")), [Num::MAX, Num::MIN, n("0")]);
        assert_eq!(Num::ratio(-3, 0), Num::MIN);
        assert_eq!(Num::from_count(u32::MAX), Num::MAX);
        assert_eq!([Num::MAX, Num::ONE].into_iter().sum::<Num>(), Num::MAX);
    }

    #[test]
    fn no_operation_leaves_the_range_even_from_the_lowest_bit_pattern() {
        let edges = [i64::MIN, -i64::MAX, -1, 0, 1, i64::MAX].map(Num::from_bits);
        for a in edges {
            for b in edges {
                let binary = [a + b, a - b, a * b, a / b, a.lerp(b, a), a.lerp(b, b)];
                let unary = [-a, a.abs(), a.floor(), a.ceil(), a.round(), a.snap(), a.sqrt()];
                assert!(binary.iter().chain(&unary).all(|&result| result >= Num::MIN));
            }
        }
    }

    #[test]
    fn rounding_goes_the_stated_way() {
        let all = |x: Num| [x.floor(), x.ceil(), x.round(), x.signum(), x].map(Num::to_int);
        assert_eq!(all(n("2.5")), [2, 3, 3, 1, 2]);
        assert_eq!(all(n("-2.5")), [-3, -2, -3, -1, -2]);
        assert_eq!(all(n("-0.4")), [-1, 0, 0, -1, 0]);
        assert_eq!(all(n("7")), [7, 7, 7, 1, 7]);
    }

    #[test]
    fn snapping_and_ratios_give_exactly_the_parsed_decimal() {
        for step in 0..10_000 {
            let decimal = n(&format!("-3.{step:04}"));
            assert_eq!(Num::ratio(30_000 + step, -10_000), decimal);
            for dust in ["-0.00004", "0", "0.00004"] {
                assert_eq!((decimal + n(dust)).snap(), decimal);
            }
        }
        assert_eq!((n("1") - n("5") * n("0.2")).snap(), Num::ZERO);
    }

    #[test]
    fn roots_powers_and_bounds_match_worked_examples() {
        assert_eq!([n("6.25").sqrt(), n("-4").sqrt()], [n("2.5"), n("0")]);
        assert_eq!([n("-1.5").powi(3), n("0").powi(0)], [n("-3.375"), n("1")]);
        assert_eq!(n("-2").powi(u32::MAX), Num::MIN);
        assert_eq!(Num::MIN.lerp(Num::MAX, Num::HALF), Num::ZERO);
        assert_eq!(n("9").clamp(n("1"), n("4")), n("4"));
        assert_eq!(n("9").clamp(n("4"), n("1")), n("4"));
    }

    proptest! {
        #[test]
        fn results_mirror_about_zero(a in -i64::MAX..i64::MAX, b in 1..i64::MAX, shift in 0..48u32) {
            let (a, b) = (Num(a >> shift), Num(1 | (b >> shift)));
            prop_assert_eq!(-a * b, -(a * b));
            prop_assert_eq!(-a / b, -(a / b));
            prop_assert_eq!((-a).snap(), -a.snap());
            prop_assert_eq!(a.snap().snap(), a.snap());
        }
    }
}
