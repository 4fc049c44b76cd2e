//! Tag queries, as they are written in the rules.

use std::fmt;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};

/// A test of a set of tags, written as one tag, a list or a table of conditions.
///
/// An actor with the tag `A.B` matches the query `A`. An actor with only `A` does not match `A.B`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Query {
    /// Matches this tag, or any tag below it.
    Tag(String),
    /// In a key that states a requirement, all of these must match. In a key that selects what to
    /// block, cancel or remove, any one is enough.
    List(Vec<Query>),
    /// A table of conditions: `{ all, any, none, exact }`.
    Conditions(Box<Conditions>),
}

/// A tag query written as a table, such as `{ none = ["State.Stunned"] }`. Every key that you give
/// must hold. A table with no keys matches nothing.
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
    /// Each of these exact tags must be present. Their children do not count.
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
