//! A short name for a whole rule set.

use std::fmt;

use toml::Value;
use twox_hash::XxHash3_64;

use crate::rules::Rules;

/// A hash of the rules. Peers with the same fingerprint play the same game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    pub(super) fn of(rules: &Rules) -> Result<Self, toml::ser::Error> {
        let mut bytes = Vec::new();
        encode(&Value::try_from(rules)?, &mut bytes);
        Ok(Self(XxHash3_64::oneshot(&bytes)))
    }
}

/// An encoding of our own, so that no other crate's formatting or map order can change it.
fn encode(value: &Value, bytes: &mut Vec<u8>) {
    match value {
        Value::String(text) => encode_text(text, bytes),
        Value::Integer(number) => encode_head(b'i', *number, bytes),
        Value::Boolean(flag) => encode_head(b'b', (*flag).into(), bytes),
        Value::Array(items) => {
            encode_head(b'a', items.len() as i64, bytes);
            items.iter().for_each(|item| encode(item, bytes));
        }
        Value::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| *key);
            encode_head(b't', entries.len() as i64, bytes);
            for (key, value) in entries {
                encode_text(key, bytes);
                encode(value, bytes);
            }
        }
        other => encode_text(&other.to_string(), bytes),
    }
}

fn encode_text(text: &str, bytes: &mut Vec<u8>) {
    encode_head(b's', text.len() as i64, bytes);
    bytes.extend(text.as_bytes());
}

fn encode_head(kind: u8, number: i64, bytes: &mut Vec<u8>) {
    bytes.push(kind);
    bytes.extend(number.to_le_bytes());
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}
