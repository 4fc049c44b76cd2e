//! The fingerprint: a hash that identifies a whole rule set.
//!
//! A key that is left at its default is not hashed, so a release that adds an optional key keeps
//! the fingerprints of existing rules. Within a definition the default must be one that
//! [`Node::is_blank`] knows: make any other key an `Option`.

mod text;
mod tree;

use std::fmt;

use serde::Serialize;
use serde::de::value::Error;
use twox_hash::XxHash3_64;

pub(crate) use self::text::{describe, to_toml};
use self::tree::Node;

/// A hash of the rules. Peers, snapshots and replays compare it to check that their rules are the
/// same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    pub(super) fn of<Rules: Serialize + Default>(rules: &Rules) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        encode(&Node::of(rules)?, Some(&Node::of(&Rules::default())?), &mut bytes);
        Ok(Self(XxHash3_64::oneshot(&bytes)))
    }
}

/// Appends a node's bytes for hashing. The encoding is our own, so that no other crate's formatting
/// or map order can change it.
fn encode(node: &Node, default: Option<&Node>, bytes: &mut Vec<u8>) {
    match node {
        Node::Absent => encode_head(b'n', 0, bytes),
        Node::Given(inner) => encode(inner, None, bytes),
        Node::Bool(value) => encode_head(b'i', (*value).into(), bytes),
        Node::Integer(number) => encode_head(b'i', *number, bytes),
        Node::Text(text) => encode_text(text, bytes),
        Node::Variant { name, .. } => encode_text(name, bytes),
        Node::List(items) | Node::Map(items) => {
            encode_head(b'a', items.len() as i64, bytes);
            items.iter().for_each(|item| encode(item, None, bytes));
        }
        Node::Keys(keys) => {
            for (key, value, default) in Node::given(keys, default) {
                encode_head(b'k', 0, bytes);
                encode_text(key, bytes);
                encode(value, default, bytes);
            }
            encode_head(b'e', 0, bytes);
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::rules::{ByName, Clock, Limits, Overflow, Time, Value};

    #[derive(Default, Serialize)]
    struct Old {
        power: u16,
    }

    #[derive(Default, Serialize)]
    struct New {
        flag: bool,
        list: Vec<u8>,
        named: ByName<u8>,
        optional: Option<bool>,
        choice: Clock,
        nested: Overflow,
        time: Time,
        value: Value,
        power: u16,
    }

    #[derive(Default, Serialize)]
    struct Later {
        limits: Limits,
        effects: ByName<New>,
    }

    fn later(edit: impl FnOnce(&mut New, &mut Limits)) -> Fingerprint {
        let (mut effect, mut limits) = (New { power: 3, ..New::default() }, Limits::default());
        edit(&mut effect, &mut limits);
        Fingerprint::of(&Later { limits, effects: [("Cut".into(), effect)].into() }).unwrap()
    }

    #[test]
    fn keys_that_a_later_release_adds_count_only_once_they_are_used() {
        #[derive(Default, Serialize)]
        struct Earlier {
            effects: ByName<Old>,
        }
        let earlier = Earlier { effects: [("Cut".into(), Old { power: 3 })].into() };
        assert_eq!(later(|_, _| {}), Fingerprint::of(&earlier).unwrap());

        let all = [
            later(|_, _| {}),
            later(|it, _| it.flag = true),
            later(|it, _| it.list.push(0)),
            later(|it, _| it.named = [(String::new(), 0)].into()),
            later(|it, _| it.optional = Some(false)),
            later(|it, _| it.choice = Clock::Actor),
            later(|it, _| it.nested.deny = true),
            later(|it, _| it.time = 1.into()),
            later(|it, _| it.value = 1.into()),
            later(|it, _| it.power = 0),
            later(|_, limits| limits.actors = 0),
        ];
        for (index, fingerprint) in all.iter().enumerate() {
            assert!(!all[..index].contains(fingerprint), "edit {index} went unnoticed");
        }
    }
}
