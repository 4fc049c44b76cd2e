//! The macros that declare the state's tables and lists, and the description that each declaration
//! produces.
//!
//! Storage, rollback, checksums, validation, reports and files all work from the [`Schema`], so
//! none of them names a list, and none can miss one.

use bytemuck::{Pod, Zeroable};

use super::{FieldName, State, UserWords, Value, Visit};
use crate::base::ids::Slot;
use crate::data::catalog::Tables;
use crate::data::rules::Limits;

/// The unit that the state is stored in. A `u64` would align to 4 on 32-bit x86.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Word(pub u64);

/// A table or a list, with its type of row erased.
pub(crate) struct Schema {
    /// The name in files and reports. Stored files depend on it, so it never changes.
    pub name: &'static str,
    pub storage: Storage,
    pub cleared_by: ClearedBy,
    /// The limit's name for error messages, and the most rows that there may be between frames.
    pub limit: (&'static str, fn(&Sizes<'_>) -> usize),
    pub key: Key,
    /// Checks what the simulation assumes about a row, beyond the range of each field.
    pub check: fn(&[Word], Place<'_>) -> bool,
    pub row_words: usize,
    pub fields: fn(&mut [Word], &mut Visit<'_>),
    /// Whether a row does not use this field, so that its value is meaningless.
    pub ignores: fn(&[Word], &str) -> bool,
}

/// How a table's rows get into a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    /// As named records, which load under other rules too.
    Stored,
    /// As named records, but a load under other rules works them out again.
    Derived,
    /// As the game's own types, which only its code can name.
    Opaque,
}

/// The event that empties a table. A despawn empties all of an actor's lists in any case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ClearedBy {
    Nothing,
    Despawn,
    BodyRemoval,
    ModeChange,
}

/// The fields that tell a table's rows apart.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    /// Rows are in rising order of these fields, and no two have the same.
    Sorted(&'static [&'static str]),
    /// No two rows have the same.
    Unique(&'static [&'static str]),
    /// Reports name a row by these, but two rows may have the same.
    Shared(&'static [&'static str]),
}

impl Key {
    pub fn fields(self) -> &'static [&'static str] {
        let (Self::Sorted(fields) | Self::Unique(fields) | Self::Shared(fields)) = self;
        fields
    }
}

/// What the limit of a table is worked out from.
#[derive(Clone, Copy)]
pub(crate) struct Sizes<'a> {
    pub catalog: &'a Tables,
    pub limits: Limits,
    pub user: UserWords,
    /// The most modifiers in one effect, and the most waits in one ability.
    pub modifiers: usize,
    pub waits: usize,
}

impl<'a> Sizes<'a> {
    pub fn new(catalog: &'a Tables, limits: Limits, user: UserWords) -> Self {
        let modifiers = catalog.effects.values().map(|it| it.modifiers.len()).max().unwrap_or(0);
        let waits = catalog.abilities.values().map(|it| it.waits.len()).max().unwrap_or(0);
        Self { catalog, limits, user, modifiers, waits }
    }
}

/// Where a row that is being checked lies. The slot of a row that no actor has is the game's.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub state: &'a State,
    pub catalog: &'a Tables,
    pub slot: Slot,
}

impl Schema {
    /// Visits each field that a row has a use for. Changes to them are made to a copy.
    pub fn read_fields(&self, row: &[Word], mut visit: impl FnMut(FieldName, Value<'_>)) {
        (self.fields)(&mut row.to_vec(), &mut |field, value| {
            if !(self.ignores)(row, field.name) {
                visit(field, value);
            }
        });
    }

    /// The values of a row's key fields, in the order that the key lists them.
    pub fn key_of(&self, row: &[Word]) -> Vec<u32> {
        let mut key = vec![0; self.key.fields().len()];
        self.read_fields(row, |field, value| {
            if let Some(place) = self.key.fields().iter().position(|it| *it == field.name) {
                key[place] = value.key();
            }
        });
        key
    }
}

/// Declares records. Each field has a type, and after `=` its stored name or another
/// [`Naming`](super::field::Naming). A field of flags or choices then lists them, each with its
/// bits and its stored name.
macro_rules! records {
    ($(
        $(#[$attribute:meta])*
        struct $record:ident {$(
            $(#[$field_doc:meta])*
            $field:ident: $type:ty = $naming:expr $(=> {$(
                $(#[$label_doc:meta])* $label:ident = $bits:literal $label_name:literal,
            )*})?,
        )*}
    )*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        $(#[$attribute])*
        pub(crate) struct $record {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl $record {$($($(
            $(#[$label_doc])*
            pub const $label: $type = bytemuck::must_cast::<u16, _>($bits);
        )*)?)*}

        impl $crate::state::Record for $record {
            fn fields(&mut self, visit: &mut $crate::state::Visit<'_>) {
                $(
                    let labels = &[$($(($label_name, $bits)),*)?];
                    $crate::state::field::Naming::visit($naming, &mut self.$field, labels, visit);
                )*
            }
        }
    )*};
}

/// Makes the [`Schema`] of a table of `$row`.
macro_rules! schema {
    ($row:ty {
        name: $name:expr,
        storage: $storage:ident,
        cleared_by: $cleared_by:ident,
        limit: $limit:expr,
        key: $key:expr,
        check: $check:expr,
        $(ignores: $ignores:expr,)?
    }) => {{
        use $crate::state::schema::{Key::*, *};
        assert!(size_of::<$row>().is_multiple_of(8) && align_of::<$row>() == 8);
        fn row(words: &[Word]) -> &$row {
            &bytemuck::cast_slice(words)[0]
        }
        Schema {
            name: $name,
            storage: Storage::$storage,
            cleared_by: ClearedBy::$cleared_by,
            limit: $limit,
            key: $key,
            check: |words, place| ($check as fn(&$row, Place<'_>) -> bool)(row(words), place),
            row_words: size_of::<$row>() / 8,
            fields: |words, visit| {
                $crate::state::Record::fields(&mut bytemuck::cast_slice_mut::<_, $row>(words)[0], visit)
            },
            ignores: |_words, _field| {
                false $(|| ($ignores as fn(&$row, &str) -> bool)(row(_words), _field))?
            },
        }
    }};
}

/// Declares the lists that each actor has: the record, the layer that may write it, and its
/// [`Schema`].
macro_rules! lists {
    ($(
        $(#[$doc:meta])*
        struct $row:ident $fields:tt
        list of $owner:ident $schema:tt
    )*) => {
        $($crate::state::schema::records! { $(#[$doc])* #[repr(align(8))] struct $row $fields })*

        enum ListIndex { $($row),* }
        pub(super) const LIST_COUNT: usize = [$(ListIndex::$row),*].len();
        pub(crate) static LISTS: [$crate::state::Schema; LIST_COUNT] =
            [$($crate::state::schema::schema!($row $schema)),*];

        $(impl $crate::state::Row for $row {
            type Owner = $crate::state::owner::$owner;
            const LIST: usize = ListIndex::$row as usize;

            #[inline(always)]
            fn cast(words: &[Word]) -> &[Self] {
                bytemuck::must_cast_slice(words.as_chunks::<{ Self::WORDS }>().0)
            }

            #[inline(always)]
            fn cast_mut(words: &mut [Word]) -> &mut [Self] {
                bytemuck::must_cast_slice_mut(words.as_chunks_mut::<{ Self::WORDS }>().0)
            }
        })*

        /// The layer that may write each list.
        pub(super) const LIST_OWNERS: [&str; LIST_COUNT] =
            [$(<$crate::state::owner::$owner as $crate::state::owner::Owner>::NAME),*];
    };
}

/// Declares the tables and queues that belong to no actor: the container, the layer that may write
/// it, and its [`Schema`].
macro_rules! tables {
    ($(
        $(#[$doc:meta])*
        $table:ident: $container:ident<$row:ty> of $owner:ident $schema:tt
    )*) => {
        /// The tables that belong to no actor. They are read here, and written through a `Writer`.
        pub(crate) struct Globals {
            $($(#[$doc])* pub $table: $container<$row>,)*
        }

        #[expect(non_camel_case_types, reason = "each is named after its field")]
        enum TableIndex { $($table),* }
        pub(super) const TABLE_COUNT: usize = [$(TableIndex::$table),*].len();
        pub(crate) static TABLES: [$crate::state::Schema; TABLE_COUNT] =
            [$($crate::state::schema::schema!($row $schema)),*];

        /// The layer that may write each table.
        pub(super) const TABLE_OWNERS: [&str; TABLE_COUNT] =
            [$(<$crate::state::owner::$owner as $crate::state::owner::Owner>::NAME),*];

        impl Globals {
            /// Empty tables. `room` gives a table's limit, and how many rows to set aside now.
            pub(super) fn new(room: impl Fn(&$crate::state::Schema) -> [usize; 2]) -> Self {
                Self { $($table: Container::new(room(&TABLES[TableIndex::$table as usize])),)* }
            }

            /// The words of every table.
            #[inline(always)]
            pub(super) fn all(&self) -> [&[Word]; TABLE_COUNT] {
                [$(self.$table.words()),*]
            }

            #[inline]
            pub(super) fn words(&self, table: usize) -> &[Word] {
                $(if table == TableIndex::$table as usize { return self.$table.words() })*
                &[]
            }

            #[inline]
            pub(super) fn replace(&mut self, table: usize, words: &[Word]) {
                $(if table == TableIndex::$table as usize { self.$table.replace(words) })*
            }

            #[inline(always)]
            pub(super) fn replace_all<'w>(&mut self, mut words: impl FnMut(usize) -> &'w [Word]) {
                $(self.$table.replace(words(TableIndex::$table as usize));)*
            }

            /// How many words the tables can hold between frames without growing.
            #[inline]
            pub(super) fn room(&self) -> usize {
                0 $(+ self.$table.room())*
            }
        }

        $(impl<'a> $crate::state::Writer<'a, $crate::state::owner::$owner> {
            #[inline(always)]
            pub fn $table(self) -> &'a mut $container<$row> {
                &mut self.table_mut(TableIndex::$table as usize).$table
            }
        })*
    };
}

pub(super) use {lists, records, schema, tables};
