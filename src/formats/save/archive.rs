//! Two-way serialization of records: one list of fields both writes a save game and reads it.

use std::collections::BTreeMap;

use bytemuck::Zeroable;

use super::field_text::{FieldError, FieldText, NameResolver};
use crate::base::ids::ValueKey;
use crate::base::math::Num;
use crate::data::catalog::Tables;
use crate::formats::container::FileError;
use crate::formats::inspect::{Entry, NamedField};
use crate::state::{Flags, Op, Values};

/// A record that a save game stores.
pub(super) trait Saved: Zeroable + Copy {
    fn serialize(&mut self, archive: &mut FieldArchive<'_, '_>);
}

/// Writes or reads the fields of one record, like Unreal's `FArchive`.
pub(super) enum FieldArchive<'p, 'a> {
    Saving {
        catalog: &'p Tables,
        facts: &'p mut Vec<NamedField>,
    },
    Loading {
        resolver: &'p mut NameResolver<'a>,
        facts: &'p [NamedField],
        fault: &'p mut Option<(FieldError, String)>,
    },
}

impl FieldArchive<'_, '_> {
    pub fn field<T: FieldText>(&mut self, name: &str, value: &mut T) {
        self.serialize(name, value, T::write, T::read);
    }

    pub fn flags(&mut self, flags: &mut Flags, labels: &[(&str, Flags)]) {
        let write = |flags: &Flags, _: &Tables| {
            let set: Vec<_> = labels.iter().filter(|it| flags.has(it.1)).map(|it| it.0).collect();
            set.join("|")
        };
        self.serialize("flags", flags, write, |text, _| {
            let set = labels.iter().filter(|it| text.split('|').any(|label| label == it.0));
            Ok(set.fold(Flags::default(), |flags, it| flags.with(it.1, true)))
        });
    }

    pub fn choice(&mut self, name: &str, choice: &mut Op, labels: &[(&str, Op)]) {
        let write = |choice: &Op, _: &Tables| {
            labels.iter().find(|it| it.1 == *choice).unwrap_or(&labels[0]).0.to_owned()
        };
        self.serialize(name, choice, write, |text, _| {
            labels.iter().find(|it| it.0 == text).map(|it| it.1).ok_or(FieldError::Malformed)
        });
    }

    /// Writes or reads each value as a field of its own. A value that no formula reads any more is
    /// dropped.
    pub fn values(&mut self, values: &mut Values) {
        const PREFIX: &str = "value of ";
        match self {
            Self::Saving { catalog, facts } => facts.extend(values.iter().map(|(key, number)| {
                NamedField::new(&format!("{PREFIX}{}", key.write(catalog)), number.write(catalog))
            })),
            Self::Loading { resolver, facts, fault } => {
                for fact in *facts {
                    let key =
                        fact.field.strip_prefix(PREFIX).map(|it| ValueKey::read(it, resolver));
                    if let Some(Ok(key)) = key
                        && !Num::read(&fact.value, resolver).is_ok_and(|it| values.set(key, it))
                    {
                        **fault = Some((FieldError::Malformed, fact.field.clone()));
                    }
                }
            }
        }
    }

    fn serialize<T>(
        &mut self,
        name: &str,
        value: &mut T,
        write: impl Fn(&T, &Tables) -> String,
        read: impl Fn(&str, &mut NameResolver<'_>) -> Result<T, FieldError>,
    ) {
        match self {
            Self::Saving { catalog, facts } => {
                facts.push(NamedField::new(name, write(value, catalog)))
            }
            Self::Loading { resolver, facts, fault } => {
                match read(text_of(facts, name), resolver) {
                    Ok(read) => *value = read,
                    Err(why) => _ = fault.get_or_insert((why, name.to_owned())),
                }
            }
        }
    }
}

/// The value of the named field; empty if there is no such field.
pub(super) fn text_of<'f>(facts: &'f [NamedField], field: &str) -> &'f str {
    facts.iter().find(|fact| fact.field == field).map_or("", |fact| &fact.value)
}

/// Writes or reads the tables of one subject: an actor, or the match.
pub(super) trait TableArchive {
    fn table<T: Saved>(&mut self, name: &'static str, rows: &mut Vec<T>);
}

pub(super) struct Writer<'a> {
    pub catalog: &'a Tables,
    pub subject: String,
    pub entries: Vec<Entry>,
}

impl Writer<'_> {
    pub fn add(&mut self, name: &str, facts: Vec<NamedField>) {
        self.entries.push(Entry::new(&self.subject, name, facts));
    }

    pub fn record(&mut self, name: &str, mut record: impl Saved) {
        let mut facts = Vec::new();
        record.serialize(&mut FieldArchive::Saving { catalog: self.catalog, facts: &mut facts });
        self.add(name, facts);
    }
}

impl TableArchive for Writer<'_> {
    fn table<T: Saved>(&mut self, name: &'static str, rows: &mut Vec<T>) {
        rows.iter().for_each(|&row| self.record(name, row));
    }
}

/// A save game's entries, by subject and table.
pub(super) type Index<'a> = BTreeMap<(&'a str, &'a str), Vec<&'a Entry>>;

pub(super) struct Reader<'r, 'a> {
    pub index: &'r Index<'r>,
    pub resolver: &'r mut NameResolver<'a>,
    pub result: Result<(), FileError>,
}

impl Reader<'_, '_> {
    /// Reads one record. Returns `None` if it is damaged, or names something that no longer exists.
    pub fn record<T: Saved>(&mut self, entry: &Entry) -> Option<T> {
        let (mut record, mut fault) = (T::zeroed(), None);
        record.serialize(&mut FieldArchive::Loading {
            resolver: self.resolver,
            facts: &entry.facts,
            fault: &mut fault,
        });
        if let Some((FieldError::Malformed, field)) = &fault {
            let Entry { subject, name, .. } = entry;
            let how = format!("{subject}, {name}: `{field}` cannot be read");
            self.result = Err(FileError::damaged(crate::formats::inspect::Printable(&how)));
        }
        fault.is_none().then_some(record)
    }
}

impl TableArchive for Reader<'_, '_> {
    fn table<T: Saved>(&mut self, name: &'static str, rows: &mut Vec<T>) {
        let subject = self.resolver.subject.clone();
        let entries = self.index.get(&(&subject[..], name)).cloned().unwrap_or_default();
        rows.extend(entries.into_iter().filter_map(|entry| self.record::<T>(entry)));
    }
}
