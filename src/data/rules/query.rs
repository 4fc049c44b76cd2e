//! Tag queries, as authored.

use std::fmt;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};

/// A tag, a list of them, or a table of conditions. Holding `A.B` matches `A`, not the reverse.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Query {
    /// This tag or one below it.
    Tag(String),
    /// All of these in a requirement; any of them in a list of what to block, cancel or remove.
    List(Vec<Query>),
    /// `{ all, any, none, exact }`
    Conditions(Box<Conditions>),
}

/// A query as a table. Every condition that is given must hold. With none, nothing matches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Conditions {
    /// Each of these queries must match.
    pub all: Option<Query>,
    /// At least one of these queries must match.
    pub any: Option<Query>,
    /// None of these queries may match.
    pub none: Option<Query>,
    /// Each of these exact tags must be held. Their children do not count.
    pub exact: Option<Vec<String>>,
}

impl From<&str> for Query {
    fn from(tag: &str) -> Self {
        Self::Tag(tag.to_owned())
    }
}

impl<const N: usize> From<[&str; N]> for Query {
    fn from(tags: [&str; N]) -> Self {
        Self::List(tags.map(Self::from).into())
    }
}

impl From<Conditions> for Query {
    fn from(conditions: Conditions) -> Self {
        Self::Conditions(Box::new(conditions))
    }
}

impl<'de> Deserialize<'de> for Query {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(QueryVisitor)
    }
}

struct QueryVisitor;

impl<'de> Visitor<'de> for QueryVisitor {
    type Value = Query;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of tags, or a table with `all`, `any`, `none` or `exact`")
    }

    fn visit_str<E: de::Error>(self, tag: &str) -> Result<Query, E> {
        Ok(tag.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Query, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Query::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, entries: A) -> Result<Query, A::Error> {
        Conditions::deserialize(de::value::MapAccessDeserializer::new(entries)).map(Query::from)
    }
}
