//! Numbers as decimal text: parsing, printing and serde.

use std::fmt;
use std::str::FromStr;

use fixed::types::I32F32;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Num;

/// Why a text is not a [`Num`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseNumError {
    /// This text is not a decimal number.
    Invalid(String),
    /// This number lies outside [`Num::MIN`] to [`Num::MAX`].
    OutOfRange(String),
}

impl fmt::Display for ParseNumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(text) => write!(f, "`{text}` is not a number"),
            Self::OutOfRange(text) => write!(
                f,
                "`{text}` is out of range: numbers lie between -2147483648 and 2147483648, exclusive"
            ),
        }
    }
}

impl std::error::Error for ParseNumError {}

/// Reads a decimal such as `-1.5`, `1_000` or `2.5e-3`, to the nearest step.
impl FromStr for Num {
    type Err = ParseNumError;

    fn from_str(text: &str) -> Result<Self, ParseNumError> {
        // `fixed` also takes `@` for an exponent, which nobody means.
        let well_formed = !text.contains('@') && !text.starts_with('_') && !text.ends_with('_');
        let digits = if text.contains('_') { &text.replace('_', "") } else { text };
        match I32F32::overflowing_from_str(digits).ok().filter(|_| well_formed) {
            Some((value, false)) if value != I32F32::MIN => Ok(Self::from_bits(value.to_bits())),
            Some(_) => Err(ParseNumError::OutOfRange(text.to_owned())),
            None => Err(ParseNumError::Invalid(text.to_owned())),
        }
    }
}

/// Prints a short decimal that parses back to the same bits, unless given a precision.
impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.precision().is_some() {
            return fmt::Display::fmt(&I32F32::from_bits(self.to_bits()), f);
        }
        f.pad_integral(self.to_bits() >= 0, "", &digits(self.to_bits().unsigned_abs()))
    }
}

/// The shortest decimal whose nearest step is `bits`.
///
/// Fingerprints hash this text, so it never changes, and no other crate has a part in it.
fn digits(bits: u64) -> String {
    // Ten places tell any two numbers apart.
    const MOST_PLACES: u32 = 10;
    // The nearest decimal with so many places, and how far off it is in half steps.
    let nearest = |places: u32| {
        let scale = 10_u128.pow(places);
        let exact = u128::from(bits) * scale;
        // A tie goes to the even digit.
        let scaled = (exact + (1 << 31) - 1 + (exact >> 32 & 1)) >> 32;
        (scaled, scale, 2 * exact.abs_diff(scaled << 32) / scale)
    };
    let places = match nearest(1) {
        // A number that just misses a tenth is given in full, so that it is not taken for one.
        (.., 1) => MOST_PLACES,
        _ => (0..MOST_PLACES).find(|&places| nearest(places).2 == 0).unwrap_or(MOST_PLACES),
    };
    let (scaled, scale, _) = nearest(places);
    match places as usize {
        0 => scaled.to_string(),
        places => format!("{}.{:0places$}", scaled / scale, scaled % scale),
    }
}

impl fmt::Debug for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Writes a decimal string, since many formats would round a number through a float.
impl Serialize for Num {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads an integer, a decimal string, or a float by way of its shortest decimal text.
impl<'de> Deserialize<'de> for Num {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(NumVisitor)
        } else {
            // Binary formats do not describe themselves, and hold what `serialize` wrote.
            deserializer.deserialize_str(NumVisitor)
        }
    }
}

struct NumVisitor;

impl de::Visitor<'_> for NumVisitor {
    type Value = Num;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Num, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Num, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Num, E> {
        self.visit_str(&value.to_string())
    }

    #[expect(clippy::disallowed_types, reason = "only its decimal text is used")]
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Num, E> {
        self.visit_str(&value.to_string())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_decimal_spelling_reads_the_same() {
        for text in ["1250.5", "+1_250.50", "1.2505e3", "12505E-1", "1.2505e+03"] {
            assert_eq!(text.parse(), Ok(Num::ratio(2501, 2)), "{text}");
        }
        assert_eq!("1e-2000000000".parse(), Ok(Num::ZERO));
    }

    #[test]
    fn what_is_not_a_number_in_range_is_refused() {
        for text in ["", "-", ".", "nan", "inf", "1.2.3", "1@2", "0x10", "_1", "1e"] {
            assert_eq!(text.parse::<Num>(), Err(ParseNumError::Invalid(text.into())));
        }
        for text in ["2147483648", "-2147483648", "1e10", "1e2000000000"] {
            assert_eq!(text.parse::<Num>(), Err(ParseNumError::OutOfRange(text.into())));
        }
    }

    #[test]
    fn snapped_values_print_as_their_short_decimal() {
        for step in 0..10_000 {
            let long = format!("-41.{step:04}");
            let short = long.trim_end_matches('0').trim_end_matches('.');
            assert_eq!(long.parse::<Num>().unwrap().to_string(), short);
        }
        assert_eq!(format!("{:>7.2}|{:<4?}|", Num::ratio(2, 3), Num::HALF), "   0.67|0.5 |");
    }

    #[test]
    fn the_neighbours_of_short_decimals_keep_their_bits() {
        for step in -12_000..12_000 {
            for dust in -3..=3 {
                let number = Num::from_bits(Num::ratio(step, 10_000).to_bits() + dust);
                assert_eq!(number.to_string().parse(), Ok(number));
            }
        }
        // 2,576,980,377 over 2 to the 32nd is 0.59999999986.
        let sum = Num::ratio(4, 10) + Num::ratio(2, 10);
        assert_eq!(format!("{sum}|{:>14}", -sum), "0.5999999999| -0.5999999999");
    }

    #[test]
    fn serde_reads_integers_floats_and_strings_and_writes_strings() {
        let read: Vec<Num> =
            Vec::deserialize(toml::de::ValueDeserializer::parse("[3, 0.1, '-2.5']").unwrap())
                .unwrap();
        assert_eq!(read, [Num::from(3), Num::ratio(1, 10), Num::ratio(-5, 2)]);
        assert_eq!(toml::Value::try_from(read[1]).unwrap().as_str(), Some("0.1"));
    }

    /// The text that release 1 printed, by way of `fixed` 1.31.
    fn release_1_text(number: Num) -> String {
        let text = I32F32::from_bits(number.to_bits()).to_string();
        if text.parse() == Ok(number) {
            return text;
        }
        let scaled =
            (u128::from(number.to_bits().unsigned_abs()) * 10_000_000_000 + (1 << 31)) >> 32;
        let sign = if number < Num::ZERO { "-" } else { "" };
        format!("{sign}{}.{:010}", scaled / 10_000_000_000, scaled % 10_000_000_000)
    }

    #[test]
    fn short_decimals_and_their_neighbours_print_as_in_release_1() {
        let decimals = (-20_000..20_000).map(|step| Num::ratio(step, 10_000).to_bits());
        let dyadic = (0..32).flat_map(|shift| (1..200).map(move |odd| odd << shift));
        for bits in decimals.chain(dyadic) {
            for number in (-2..=2).map(|dust| Num::from_bits(bits + dust)) {
                assert_eq!(number.to_string(), release_1_text(number));
            }
        }
    }

    proptest! {
        #[test]
        fn any_number_prints_as_in_release_1(bits in -i64::MAX.., shift in 0..63) {
            let number = Num::from_bits(bits >> shift);
            prop_assert_eq!(number.to_string(), release_1_text(number));
        }

        #[test]
        fn printed_text_parses_back_to_the_same_bits(bits in -i64::MAX.., shift in 0..63) {
            let number = Num::from_bits(bits >> shift);
            prop_assert_eq!(number.to_string().parse(), Ok(number));
        }
    }
}
