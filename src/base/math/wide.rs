//! The wider number type that formulas are evaluated in, so that only the final result has to fit
//! in a [`Num`].

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Num;

/// A number with 63 significant bits and almost any size: `digits × 2^exponent`.
///
/// It is built from integers alone, and rounds the same way on both sides of zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wide {
    digits: i64,
    exponent: i32,
}

/// A number with this exponent is infinite.
const INFINITE: i32 = 1 << 20;
/// A `Num` that a decimal with eight places parses to is read as exactly that decimal.
const PLACES: u64 = 100_000_000;

impl Wide {
    pub const ZERO: Self = Self { digits: 0, exponent: -INFINITE };
    pub const ONE: Self = Self { digits: 1 << 62, exponent: -62 };

    #[inline]
    fn new(digits: i128, exponent: i32) -> Self {
        let magnitude = digits.unsigned_abs();
        let excess = 65 - magnitude.leading_zeros() as i32;
        let exponent = (exponent + excess).min(INFINITE);
        if digits == 0 || exponent <= -INFINITE {
            return Self::ZERO;
        }
        let kept = if excess > 0 { magnitude >> excess } else { magnitude << -excess } as i64;
        Self { digits: if digits < 0 { -kept } else { kept }, exponent }
    }

    fn infinite(sign: i64) -> Self {
        Self::new(sign.signum().into(), 2 * INFINITE)
    }

    fn is_infinite(self) -> bool {
        self.exponent == INFINITE
    }

    /// The nearest `Num`, with any error of rounding taken out; `None` if it does not fit.
    #[inline]
    pub fn narrow(self) -> Option<Num> {
        let dropped = u32::try_from(-32 - self.exponent).ok()?.min(64);
        let magnitude = (u128::from(self.digits.unsigned_abs()) + (1 << dropped >> 1)) >> dropped;
        Some(Num::from_bits(magnitude as i64 * self.digits.signum()).tidy())
    }

    /// As [`narrow`](Self::narrow), but what does not fit is `Num::MAX` or `Num::MIN`.
    #[inline]
    pub fn saturate(self) -> Num {
        self.narrow().unwrap_or(if self.digits < 0 { Num::MIN } else { Num::MAX })
    }

    /// A key that orders numbers as their `Num`s do, and those too large for one by size.
    pub fn order(self) -> (Num, i64, i64) {
        match self.narrow() {
            Some(number) => (number, 0, 0),
            None => {
                (self.saturate(), i64::from(self.exponent + 32) * self.digits.signum(), self.digits)
            }
        }
    }

    pub fn abs(self) -> Self {
        Self { digits: self.digits.abs(), ..self }
    }

    pub fn powi(self, mut exponent: u16) -> Self {
        let (mut power, mut square) = (Self::ONE, self);
        while exponent > 1 {
            if exponent & 1 == 1 {
                power = power * square;
            }
            (square, exponent) = (square * square, exponent >> 1);
        }
        if exponent == 1 { power * square } else { power }
    }
}

impl From<Num> for Wide {
    #[inline]
    fn from(number: Num) -> Self {
        let (bits, magnitude) = (number.to_bits(), number.to_bits().unsigned_abs());
        let fraction = magnitude & u64::from(u32::MAX);
        let decimal = (fraction * PLACES + (1 << 31)) >> 32;
        if fraction == 0 || ((decimal << 32) + PLACES / 2) / PLACES != fraction {
            return Self::new(bits.into(), -32);
        }
        let place = (1_i128 << 94) / i128::from(PLACES) + 1;
        let exact = (i128::from(magnitude >> 32) << 94) + i128::from(decimal) * place;
        Self::new(if bits < 0 { -exact } else { exact }, -94)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (large, small) =
            if self.exponent < other.exponent { (other, self) } else { (self, other) };
        match large.exponent - small.exponent {
            gap @ 0..=62 if !large.is_infinite() => Self::new(
                (i128::from(large.digits) << gap) + i128::from(small.digits),
                small.exponent,
            ),
            _ => large,
        }
    }
}

impl Neg for Wide {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { digits: -self.digits, ..self }
    }
}

impl Sub for Wide {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Self;

    /// Zero times anything is zero, so that a condition can guard a division.
    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.is_infinite() || other.is_infinite() {
            return Self::infinite(self.digits.signum() * other.digits.signum());
        }
        Self::new(
            i128::from(self.digits) * i128::from(other.digits),
            self.exponent + other.exponent,
        )
    }
}

impl Div for Wide {
    type Output = Self;

    /// Dividing by zero gives infinity, unless the dividend is zero too.
    #[inline]
    fn div(self, other: Self) -> Self {
        if self.is_infinite() || other.digits == 0 {
            return Self::infinite(if other.digits < 0 { -self.digits } else { self.digits });
        }
        if other.is_infinite() {
            return Self::ZERO;
        }
        let quotient = (i128::from(self.digits) << 63) / i128::from(other.digits);
        Self::new(quotient, self.exponent - other.exponent - 63)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn n(text: &str) -> Option<Num> {
        text.parse().ok()
    }

    fn w(text: &str) -> Wide {
        n(text).unwrap().into()
    }

    #[test]
    fn only_the_result_has_to_fit() {
        let billion = w("1000000000");
        assert_eq!((billion.powi(5) / billion.powi(4)).narrow(), n("1000000000"));
        assert_eq!((w("3") / billion / billion * billion * billion).narrow(), n("3"));
        assert_eq!((billion * billion + w("1") - billion * billion).narrow(), n("1"));
        assert_eq!((billion * w("3")).narrow(), None);
        assert!((billion * billion).order() > (billion * w("3")).order());
        assert!((-billion * billion).order() < (billion * w("-3")).order());
    }

    #[test]
    fn decimals_stay_exact() {
        assert_eq!((w("2000000000") * w("0.1")).narrow(), n("200000000"));
        assert_eq!((w("100000") * w("0.00001")).narrow(), n("1"));
        assert_eq!((w("1") - w("5") * w("0.2")).narrow(), n("0"));
    }

    #[test]
    fn what_is_infinite_stays_so_unless_it_divides_or_meets_zero() {
        let endless = w("-1") / Wide::ZERO;
        for still in [endless - endless, endless / endless, endless * w("0.0001"), endless + w("5")]
        {
            assert_eq!(still.narrow(), None);
        }
        for gone in [endless * Wide::ZERO, w("7") / endless, Wide::ZERO / Wide::ZERO] {
            assert_eq!(gone.narrow(), n("0"));
        }
        assert_eq!([endless, -endless].map(Wide::saturate), [Num::MIN, Num::MAX]);
    }

    proptest! {
        #[test]
        fn a_product_of_hundredths_is_exact(a in -4_000_000..4_000_000_i64, b in -99_999..99_999_i64) {
            let text = |value: i64, places: u32| {
                let (sign, unit) = (if value < 0 { "-" } else { "" }, 10_i64.pow(places));
                format!("{sign}{}.{:02$}", value.abs() / unit, value.abs() % unit, places as usize)
            };
            prop_assert_eq!((w(&text(a, 2)) * w(&text(b, 2))).narrow(), n(&text(a * b, 4)));
        }
    }
}
