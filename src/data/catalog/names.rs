//! From names to ids and back.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use crate::base::ids::*;

/// An id that has a name in the rules, such as a tag's or an ability's. A catalog converts between
/// the two.
#[expect(private_bounds, reason = "only this crate's ids are listed in a catalog")]
pub trait Named: NameKind {}

pub(crate) trait NameKind: Index {
    const KIND: &'static str;
    const LIST: NameList;
}

macro_rules! named {
    ($($id:ident $kind:literal,)*) => {
        /// A kind of named definition, for code that knows the kind only at run time.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[expect(clippy::enum_variant_names, reason = "each is named after its id")]
        pub(crate) enum NameList { $($id),* }

        impl NameList {
            pub const ALL: [Self; LISTS] = [$(Self::$id),*];

            /// The kind in words, such as `ability set`.
            pub fn kind(self) -> &'static str {
                [$($kind),*][self as usize]
            }
        }

        const LISTS: usize = [$($kind),*].len();
        $(
            impl Named for $id {}
            impl NameKind for $id {
                const KIND: &'static str = $kind;
                const LIST: NameList = NameList::$id;
            }
        )*
    };
}

named! {
    TagId "tag",
    AttributeId "attribute",
    AttributeSetId "attribute set",
    EffectId "effect",
    AbilityId "ability",
    AbilitySetId "ability set",
    TimelineId "timeline",
    KindId "kind of actor",
    ButtonId "button",
    CallerId "caller value",
    CurveId "curve",
    HitId "hit",
    ModeId "mode",
    PawnId "pawn",
    ItemId "item",
    CommandId "command",
    MotionId "motion",
    TableId "table",
    RelationshipsId "relationship table",
    LevelId "level",
}

#[derive(Default)]
struct Interned {
    names: Vec<String>,
    /// Maps each name and alias to its index.
    indices: BTreeMap<String, usize>,
}

pub(crate) struct Names([Interned; LISTS]);

impl Default for Names {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Interned::default()))
    }
}

impl Names {
    /// Returns the id of `name`, assigning the next free id if the name is new.
    pub fn intern<I: Named>(&mut self, name: &str) -> I {
        self.find(name).unwrap_or_else(|| {
            let id = I::at(self.count::<I>());
            self.0[I::LIST as usize].names.push(name.to_owned());
            self.alias(name, id);
            id
        })
    }

    pub fn alias<I: Named>(&mut self, name: &str, id: I) {
        self.0[I::LIST as usize].indices.insert(name.to_owned(), id.index());
    }

    pub fn find<I: Named>(&self, name: &str) -> Option<I> {
        self.index_of(I::LIST, name).map(I::at)
    }

    pub fn index_of(&self, list: NameList, name: &str) -> Option<usize> {
        self.0[list as usize].indices.get(name).copied()
    }

    /// The names of one kind, in order of id.
    pub fn all(&self, list: NameList) -> &[String] {
        &self.0[list as usize].names
    }

    pub fn name<I: Named>(&self, id: I) -> &str {
        self.0[I::LIST as usize].names.get(id.index()).map_or("?", String::as_str)
    }

    pub fn count<I: Named>(&self) -> usize {
        self.0[I::LIST as usize].names.len()
    }

    /// Every name and alias of one kind.
    pub fn known<I: Named>(&self) -> impl Iterator<Item = &str> {
        self.0[I::LIST as usize].indices.keys().map(String::as_str)
    }
}

/// The names of the Rust functions that rules may use. Rules refer to one by its position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CustomNames {
    pub actions: Vec<String>,
    pub checks: Vec<String>,
    pub costs: Vec<String>,
    pub calculations: Vec<String>,
    /// How many values each calculation takes.
    pub value_counts: Vec<usize>,
    pub binding: Binding,
}

/// The game code that a binding for another language registered. Only `api` knows its type.
#[derive(Debug, Default)]
pub(crate) struct Binding(pub Option<AssertUnwindSafe<Arc<dyn Any + Send + Sync>>>);

impl Clone for Binding {
    fn clone(&self) -> Self {
        Self(self.0.as_ref().map(|code| AssertUnwindSafe(Arc::clone(code))))
    }
}

/// Functions are compared by their names alone.
impl PartialEq for Binding {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Binding {}

impl CustomNames {
    /// Describes each function by kind and name, such as `action Heal`.
    pub fn list(&self) -> Vec<String> {
        let calculations = self.calculations.iter().zip(&self.value_counts);
        let calculations =
            calculations.map(|(name, &count)| format!("{name} of {}", describe_value_count(count)));
        let kinds = [
            ("action", &self.actions),
            ("check", &self.checks),
            ("cost", &self.costs),
            ("calculation", &calculations.collect()),
        ];
        let of_kind = |&(kind, names): &(&str, &Vec<String>)| {
            names.iter().map(|name| format!("{kind} {name}")).collect::<Vec<_>>()
        };
        kinds.iter().flat_map(of_kind).collect()
    }
}

/// Formats a calculation's argument count, such as "2 values".
pub(super) fn describe_value_count(count: usize) -> String {
    match count {
        0 => "no values".to_owned(),
        1 => "1 value".to_owned(),
        _ => format!("{count} values"),
    }
}

/// The error for looking up a name that the rules do not have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownName {
    /// What was looked for, such as `"effect"`.
    pub kind: &'static str,
    /// The name as given.
    pub name: String,
    /// A suggestion of the nearest valid name.
    pub help: Option<String>,
}

impl fmt::Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "unknown {} `{}`", self.kind, self.name.escape_debug())?;
        self.help.iter().try_for_each(|help| write!(formatter, "; {help}"))
    }
}

impl std::error::Error for UnknownName {}
