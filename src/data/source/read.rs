//! A serde deserializer that finds every type error and unknown key in one run.
//!
//! Serde stops at the first error. So the value at fault is recorded and discarded, and the read
//! starts again without it.

use std::collections::btree_map;
use std::iter::Enumerate;
use std::slice;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

use super::diagnostics::MAX_DIAGNOSTICS;
use super::read_error::{ReadError, one_of};
use super::tree::{LocatedProblem, Node, ReadStatus, Table, Value};
use super::{CsvTable, KeyPath, Problem, nearest};

/// Deserializes the tree, discarding each bad value. If nothing can be read, discards the root and
/// returns the default.
pub(super) fn read<T: DeserializeOwned + Default>(
    root: &mut Node,
    found: &mut Vec<LocatedProblem>,
) -> T {
    let mut log = ErrorLog { path: KeyPath::default(), found };
    // Each failure discards a value, so the loop ends. The cap on errors keeps it from going
    // quadratic.
    while root.is_kept() {
        match T::deserialize(Reader { node: root, log: &mut log }) {
            Ok(value) => return value,
            Err(error) => log.discard(root, &error),
        }
        if log.found.len() > MAX_DIAGNOSTICS {
            root.status = ReadStatus::Discarded;
        }
    }
    T::default()
}

struct ErrorLog<'f> {
    path: KeyPath,
    found: &'f mut Vec<LocatedProblem>,
}

impl ErrorLog<'_> {
    /// Discards the value at the current path, and records why.
    fn discard(&mut self, node: &mut Node, error: &ReadError) {
        let (status, location) = match error {
            ReadError::Recorded => return,
            ReadError::UnknownKey(key, valid) => {
                let meant = nearest(key, valid.iter().copied());
                (meant.map_or(ReadStatus::Discarded, ReadStatus::Misspelt), &node.key_location)
            }
            _ => (ReadStatus::Discarded, &node.location),
        };
        // A value that fails because one of its parts was discarded is not reported again.
        if !node.has_discarded_child() {
            let (message, mut help) = error.explain(&node.value);
            if node.is_heading && matches!(error, ReadError::UnknownKey(..)) {
                help = help.map(|it| it + " A column of notes starts with `#`");
            }
            let problem = Problem { path: self.path.clone(), message, help };
            self.found.push(LocatedProblem { problem, location: location.clone(), first: None });
        }
        node.status = status;
    }

    /// Reads the child whose step was just pushed, and pops that step.
    fn read_child<'de, S: DeserializeSeed<'de>>(
        &mut self,
        node: &mut Node,
        seed: S,
    ) -> Result<S::Value, ReadError> {
        let result = seed.deserialize(Reader { node, log: self });
        if let Err(error) = &result {
            self.discard(node, error);
        }
        self.path.pop();
        result.map_err(|_| ReadError::Recorded)
    }

    fn refuse_key(&mut self, key: &str, node: &mut Node, error: &ReadError) {
        self.path.push_key(key);
        self.discard(node, error);
        self.path.pop();
    }
}

struct Reader<'a, 'f> {
    node: &'a mut Node,
    log: &'a mut ErrorLog<'f>,
}

/// Defines methods that accept one kind of value, and say which kind they expected if given
/// another.
macro_rules! only {
    ($($method:ident: $kind:ident, $description:literal;)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
            match self.node.value {
                Value::$kind(_) => self.deserialize_any(visitor),
                _ => Err(ReadError::expected($description)),
            }
        }
    )+};
}

macro_rules! integers {
    ($($method:ident: $type:ty),+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
            let (min, max) = (<$type>::MIN, <$type>::MAX);
            match self.node.value {
                Value::Integer(n) if <$type>::try_from(n).is_ok() => self.deserialize_any(visitor),
                Value::Integer(_) => {
                    Err(ReadError::Expected(format!("a whole number from {min} to {max}")))
                }
                _ => Err(ReadError::expected("a whole number")),
            }
        }
    )+};
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let Self { node, log } = self;
        match &mut node.value {
            Value::Text(text) | Value::Decimal(text) => visitor.visit_str(text),
            Value::Integer(value) => match (i64::try_from(*value), u64::try_from(*value)) {
                (Ok(value), _) => visitor.visit_i64(value),
                (_, Ok(value)) => visitor.visit_u64(value),
                _ => Err(ReadError::Custom(format!("{value} is out of range"))),
            },
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::List(items) => {
                let mut items = Items { rest: items.iter_mut().enumerate(), log };
                let value = visitor.visit_seq(&mut items)?;
                match items.rest.find(|(_, item)| item.is_kept()) {
                    Some((taken, _)) => Err(ReadError::Expected(format!("a list of {taken}"))),
                    None => Ok(value),
                }
            }
            Value::Table(table) => {
                visitor.visit_map(Entries { rest: table.iter_mut(), current: None, log })
            }
            Value::Other(what) => {
                Err(de::Error::invalid_type(de::Unexpected::Other(what), &visitor))
            }
        }
    }

    only! {
        deserialize_bool: Bool, "true or false";
        deserialize_str: Text, "text in quotes";
        deserialize_string: Text, "text in quotes";
        deserialize_seq: List, "a list in square brackets";
        deserialize_map: Table, "a table";
    }

    integers!(deserialize_i8: i8, deserialize_i16: i16, deserialize_i32: i32, deserialize_i64: i64);
    integers!(deserialize_u8: u8, deserialize_u16: u16, deserialize_u32: u32, deserialize_u64: u64);

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        match &self.node.value {
            Value::List(items) if items.len() == length => self.deserialize_any(visitor),
            _ => Err(ReadError::Expected(format!("a list of {length}"))),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        if let Value::Table(table) = &mut self.node.value {
            respell_headings(table, fields);
            for (key, node) in table {
                if node.is_kept() && !fields.contains(&key.as_str()) {
                    self.log.refuse_key(key, node, &de::Error::unknown_field(key, fields));
                }
            }
        }
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        match &self.node.value {
            Value::Text(name) => visitor.visit_enum(StrDeserializer::new(name)),
            _ => Err(ReadError::Expected(one_of(variants))),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        f32 f64 char bytes byte_buf unit unit_struct tuple_struct identifier
    }
}

/// Spells each key that a sheet gave as its field is spelt: `Block Pushback` is `block_pushback`.
fn respell_headings(table: &mut Table, fields: &[&str]) {
    let loose = table.iter().filter(|(key, it)| it.is_heading && !fields.contains(&key.as_str()));
    let meant = |key: &String| fields.iter().find(|it| CsvTable::is_alike(it, key));
    let renames: Vec<_> = loose.filter_map(|(key, _)| Some((key.clone(), meant(key)?))).collect();
    for (written, &field) in renames {
        let node = table.remove(&written);
        table.extend(node.map(|it| (field.to_owned(), it)));
    }
}

struct Items<'a, 'f> {
    rest: Enumerate<slice::IterMut<'a, Node>>,
    log: &'a mut ErrorLog<'f>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = ReadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ReadError> {
        let Some((index, node)) = self.rest.find(|(_, node)| node.is_kept()) else {
            return Ok(None);
        };
        self.log.path.push_index(index);
        self.log.read_child(node, seed).map(Some)
    }

    // Without this hint, a `Vec` of one item reserves room for four, and definitions are large.
    fn size_hint(&self) -> Option<usize> {
        Some(self.rest.len())
    }
}

struct Entries<'a, 'f> {
    rest: btree_map::IterMut<'a, String, Box<Node>>,
    current: Option<(&'a String, &'a mut Box<Node>)>,
    log: &'a mut ErrorLog<'f>,
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = ReadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, ReadError> {
        self.current = self.rest.find(|(_, node)| node.is_kept());
        let Some((key, node)) = &mut self.current else { return Ok(None) };
        seed.deserialize(StrDeserializer::new(key)).map(Some).map_err(|error| {
            self.log.refuse_key(key, node, &error);
            ReadError::Recorded
        })
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, ReadError> {
        let (key, node) = self.current.take().ok_or_else(|| ReadError::expected("another key"))?;
        self.log.path.push_key(key);
        self.log.read_child(node, seed)
    }
}
