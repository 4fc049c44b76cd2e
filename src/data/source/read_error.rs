//! Serde's errors, reworded for a designer.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::did_you_mean;
use super::tree::Value;

#[derive(Debug)]
pub(super) enum ReadError {
    /// The value has the wrong type or range. Holds a description of what was expected.
    Expected(String),
    UnknownKey(String, &'static [&'static str]),
    UnknownChoice(String, &'static [&'static str]),
    Custom(String),
    /// The error was already recorded against a nested value, and only has to unwind.
    Recorded,
}

impl ReadError {
    pub fn expected(what: &str) -> Self {
        Self::Expected(what.to_owned())
    }

    /// Serde calls a small number `u8` or `u16` when it is read as one value or a list of them.
    fn from_serde(expected: &dyn Expected) -> Self {
        Self::Expected(match expected.to_string().as_str() {
            "u8" => format!("a whole number from 0 to {}", u8::MAX),
            "u16" => format!("a whole number from 0 to {}", u16::MAX),
            other => other.to_owned(),
        })
    }

    /// The message and the help, for an error raised at `value`.
    pub fn explain(&self, value: &Value) -> (String, Option<String>) {
        match self {
            Self::Expected(_) => (format!("{self}, found {value}"), None),
            Self::UnknownKey(name, valid) | Self::UnknownChoice(name, valid) => {
                (self.to_string(), did_you_mean(name, valid.iter().copied()))
            }
            Self::Custom(_) | Self::Recorded => (self.to_string(), None),
        }
    }
}

pub(super) fn one_of(choices: &[&str]) -> String {
    let quoted: Vec<_> = choices.iter().map(|choice| format!("{choice:?}")).collect();
    format!("one of {}", quoted.join(", "))
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expected(what) => write!(f, "expected {what}"),
            Self::UnknownKey(key, _) => write!(f, "unknown key `{key}`"),
            Self::UnknownChoice(name, valid) => write!(f, "{name:?} is not {}", one_of(valid)),
            Self::Custom(message) => f.write_str(message),
            Self::Recorded => f.write_str("a value in here is wrong"),
        }
    }
}

impl std::error::Error for ReadError {}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Custom(message.to_string())
    }

    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::from_serde(expected)
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::from_serde(expected)
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Self::from_serde(expected)
    }

    fn unknown_variant(name: &str, valid: &'static [&'static str]) -> Self {
        Self::UnknownChoice(name.to_owned(), valid)
    }

    fn unknown_field(name: &str, valid: &'static [&'static str]) -> Self {
        Self::UnknownKey(name.to_owned(), valid)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::Custom(format!("`{key}` is missing"))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::Custom(format!("`{key}` is given twice, under different names"))
    }
}
