//! The rules as a tree, for hashing. Unlike a TOML value, it distinguishes a struct from a map, and
//! `Some(false)` from `false`. The hash needs both distinctions to leave out default values.

use serde::de::value::Error;
use serde::ser::{self, Error as _, Impossible, Serialize};

#[derive(PartialEq)]
pub(super) enum Node {
    Absent,
    Given(Box<Node>),
    Bool(bool),
    Integer(i64),
    Text(String),
    Variant {
        name: &'static str,
        is_first: bool,
    },
    List(Vec<Node>),
    /// A map's names and values, alternating.
    Map(Vec<Node>),
    /// A struct's keys in order of name, without those that are absent.
    Keys(Vec<(&'static str, Node)>),
}

impl Node {
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, Error> {
        value.serialize(Builder)
    }

    /// Whether the node is a default value: `None`, false, zero, empty, an enum's first variant, or
    /// a struct of those.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Absent => true,
            Self::Given(_) => false,
            Self::Bool(value) => !value,
            Self::Integer(number) => *number == 0,
            Self::Text(text) => text.is_empty(),
            Self::Variant { is_first, .. } => *is_first,
            Self::List(items) | Self::Map(items) => items.is_empty(),
            Self::Keys(keys) => keys.iter().all(|it| it.1.is_blank()),
        }
    }

    /// The keys that are not left at their default, each with its value and its own `default`.
    pub fn given<'a>(
        keys: &'a [(&'static str, Self)],
        default: Option<&'a Self>,
    ) -> impl Iterator<Item = (&'static str, &'a Self, Option<&'a Self>)> {
        let defaults = if let Some(Self::Keys(defaults)) = default { &defaults[..] } else { &[] };
        keys.iter().filter_map(move |(key, value)| {
            let default = defaults.iter().find(|it| it.0 == *key).map(|it| &it.1);
            let is_default = default.map_or_else(|| value.is_blank(), |it| value == it);
            (!is_default).then_some((*key, value, default))
        })
    }
}

struct Builder;
struct List(Vec<Node>);
struct Keys(Vec<(&'static str, Node)>);

macro_rules! integers {
    ($($method:ident($number:ty)),*) => {$(
        fn $method(self, number: $number) -> Result<Node, Error> {
            Ok(Node::Integer(number as i64))
        }
    )*};
}

macro_rules! unused {
    ($($method:ident($($argument:ty),*) -> $built:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$built, Error> {
            Err(Error::custom(concat!("a fingerprint has no ", stringify!($method))))
        }
    )*};
}

type Name = &'static str;
type Never = Impossible<Node, Error>;

#[expect(clippy::disallowed_types, reason = "floats are named only to refuse them")]
impl ser::Serializer for Builder {
    type Ok = Node;
    type Error = Error;
    type SerializeSeq = List;
    type SerializeTuple = List;
    type SerializeMap = List;
    type SerializeStruct = Keys;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    integers! {
        serialize_char(char),
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64),
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64)
    }

    unused! {
        serialize_f32(f32) -> Node;
        serialize_f64(f64) -> Node;
        serialize_bytes(&[u8]) -> Node;
        serialize_unit() -> Node;
        serialize_unit_struct(Name) -> Node;
        serialize_tuple_struct(Name, usize) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
    }

    fn serialize_bool(self, value: bool) -> Result<Node, Error> {
        Ok(Node::Bool(value))
    }

    fn serialize_str(self, text: &str) -> Result<Node, Error> {
        Ok(Node::Text(text.to_owned()))
    }

    /// A `Num` is written as its digits; zero is blank, like the integer.
    fn collect_str<T: std::fmt::Display + ?Sized>(self, value: &T) -> Result<Node, Error> {
        let text = value.to_string();
        Ok(if text == "0" { Node::Integer(0) } else { Node::Text(text) })
    }

    fn serialize_none(self) -> Result<Node, Error> {
        Ok(Node::Absent)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Node, Error> {
        Ok(Node::Given(Node::of(value)?.into()))
    }

    fn serialize_unit_variant(self, _: Name, index: u32, name: Name) -> Result<Node, Error> {
        Ok(Node::Variant { name, is_first: index == 0 })
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<Node, Error> {
        // A definition's `data` does not affect play, so it is not hashed.
        if name == "Data" { Ok(Node::Absent) } else { Node::of(value) }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        name: Name,
        value: &T,
    ) -> Result<Node, Error> {
        Node::of(&(name, value))
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<List, Error> {
        Ok(List(Vec::with_capacity(length.unwrap_or(0))))
    }

    fn serialize_tuple(self, length: usize) -> Result<List, Error> {
        self.serialize_seq(Some(length))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<List, Error> {
        Ok(List(Vec::new()))
    }

    fn serialize_struct(self, _: Name, _: usize) -> Result<Keys, Error> {
        Ok(Keys(Vec::new()))
    }
}

macro_rules! lists {
    ($($kind:ident => $node:ident: $($push:ident),*;)*) => {$(
        impl ser::$kind for List {
            type Ok = Node;
            type Error = Error;

            $(fn $push<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
                Node::of(item).map(|item| self.0.push(item))
            })*

            fn end(self) -> Result<Node, Error> {
                Ok(Node::$node(self.0))
            }
        }
    )*};
}

lists! {
    SerializeSeq => List: serialize_element;
    SerializeTuple => List: serialize_element;
    SerializeMap => Map: serialize_key, serialize_value;
}

impl ser::SerializeStruct for Keys {
    type Ok = Node;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        key: Name,
        value: &T,
    ) -> Result<(), Error> {
        self.0.extend(Some((key, Node::of(value)?)).filter(|it| it.1 != Node::Absent));
        Ok(())
    }

    fn end(mut self) -> Result<Node, Error> {
        self.0.sort_unstable_by_key(|it| it.0);
        self.0.shrink_to_fit();
        Ok(Node::Keys(self.0))
    }
}
