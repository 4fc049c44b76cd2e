//! Values, times and vectors, and the ways in which they can be written.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};

use crate::base::math::Num;

/// A vector in metres, or in metres a second. It is `[x, y, z]` in the world, and
/// `[forward, up, sideways]` when it is relative to an actor.
pub type Triple = [Num; 3];

/// A number, or a formula that gives one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A constant.
    Number(Num),
    /// Text such as `"source.Power * 2"`.
    Formula(String),
}

impl Default for Value {
    fn default() -> Self {
        Self::Number(Num::ZERO)
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<Num> for Value {
    fn from(number: Num) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Formula(text.to_owned()), Self::Number)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Formula(text) => text.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Scalar {
            expecting: "a number, or a formula in quotes",
            whole: |number| i32::try_from(number).ok().map(Self::from),
            text: |text| Some(text.into()),
        })
    }
}

/// A whole number, or a formula whose result is rounded to one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Count {
    /// A constant.
    Whole(u16),
    /// Text such as `"1 + has(source, Talent.Twin)"`.
    Formula(String),
}

impl Default for Count {
    fn default() -> Self {
        Self::Whole(0)
    }
}

impl From<u16> for Count {
    fn from(count: u16) -> Self {
        Self::Whole(count)
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Whole(count) => count.serialize(serializer),
            Self::Formula(text) => text.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Scalar {
            expecting: "a whole number from 0 to 65535, or a formula in quotes",
            whole: |count| count.try_into().ok().map(Self::Whole),
            text: |text| match text.parse::<Num>() {
                Ok(_) => text.parse().ok().map(Self::Whole),
                Err(_) => Some(Self::Formula(text.to_owned())),
            },
        })
    }
}

/// Your own data on a definition, such as a name, a description and an icon. It has no effect on
/// play or on the rules' fingerprint. Numbers and booleans are stored as text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[expect(clippy::exhaustive_structs, reason = "only a wrapper")]
pub struct Data(pub BTreeMap<String, String>);

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(untagged, expecting = "expected text, a number, true or false")]
        enum Datum {
            Text(String),
            Whole(i64),
            Flag(bool),
        }

        let text = |datum| match datum {
            Datum::Text(text) => text,
            Datum::Whole(number) => number.to_string(),
            Datum::Flag(flag) => flag.to_string(),
        };
        let data = BTreeMap::<String, Datum>::deserialize(deserializer)?;
        Ok(Self(data.into_iter().map(|(key, datum)| (key, text(datum))).collect()))
    }
}

/// A length of time. Not every key accepts every form: see the key's own description.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Time {
    /// A number of frames, such as `30`.
    Frames(u32),
    /// `"0.5s"` or `"250ms"`, rounded to the nearest frame.
    Seconds(Num),
    /// A fire rate, such as `"700/min"`. Fractions of a frame carry over from shot to shot.
    PerMinute(Num),
    /// `"infinite"`: no end.
    Infinite,
    /// A formula that gives frames.
    Formula(String),
}

impl Time {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let number_before = |unit| text.strip_suffix(unit)?.trim().parse::<Num>().ok();
        let unless_negative = |number: Num| (number >= Num::ZERO).then_some(number);
        if text == "infinite" {
            Some(Self::Infinite)
        } else if let Some(frames) = number_before("") {
            let whole = u32::try_from(frames.to_int()).ok();
            whole.filter(|_| frames == frames.floor()).map(Self::Frames)
        } else if let Some(milliseconds) = number_before("ms") {
            unless_negative(milliseconds / Num::from_int(1000)).map(Self::Seconds)
        } else if let Some(seconds) = number_before("s") {
            unless_negative(seconds).map(Self::Seconds)
        } else if let Some(rate) = number_before("/min") {
            (rate > Num::ZERO).then_some(Self::PerMinute(rate))
        } else {
            Some(Self::Formula(text.to_owned()))
        }
    }
}

impl Default for Time {
    fn default() -> Self {
        Self::Frames(0)
    }
}

impl From<u32> for Time {
    fn from(frames: u32) -> Self {
        Self::Frames(frames)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Frames(frames) => frames.serialize(serializer),
            Self::Seconds(seconds) => serializer.collect_str(&format_args!("{seconds}s")),
            Self::PerMinute(rate) => serializer.collect_str(&format_args!("{rate}/min")),
            Self::Infinite => "infinite".serialize(serializer),
            Self::Formula(text) => text.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Scalar {
            expecting: "a whole number of frames, or a time such as \"0.5s\" or \"250ms\"",
            whole: |frames| u32::try_from(frames).ok().map(Self::Frames),
            text: Self::parse,
        })
    }
}

/// Reads a value that is written as a whole number or as text.
struct Scalar<T> {
    expecting: &'static str,
    whole: fn(i64) -> Option<T>,
    text: fn(&str) -> Option<T>,
}

impl<T> Visitor<'_> for Scalar<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.expecting)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        (self.whole)(number).ok_or_else(|| E::invalid_value(de::Unexpected::Signed(number), &self))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_i64(number.try_into().unwrap_or(i64::MAX))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        (self.text)(text).ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}

/// One item or a list of them: `"Light"` reads as `["Light"]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[expect(clippy::exhaustive_structs, reason = "only a wrapper")]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl From<&str> for OneOrMany<String> {
    fn from(name: &str) -> Self {
        Self(vec![name.to_owned()])
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Items<T>(std::marker::PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
            type Value = Vec<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("one item or a list")
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Vec<T>, E> {
                T::deserialize(de::value::I64Deserializer::new(number)).map(|item| vec![item])
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
                T::deserialize(de::value::StrDeserializer::new(text)).map(|item| vec![item])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(items))
            }
        }

        deserializer.deserialize_any(Items(std::marker::PhantomData)).map(Self)
    }
}
