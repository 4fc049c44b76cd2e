//! From records to a state, which is yet to be validated.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slotted;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::{ACTOR, HEADER, MATCH, Own, SLOT, subject, text_of};
use crate::base::ids::{Index as _, Slot};
use crate::formats::container::FileError;
use crate::formats::field_text::{FieldError, Resolver, VALUE_OF, number};
use crate::formats::inspect::{Entry, NamedField, Printable};
use crate::state::{
    self, ActiveCooldown, Actor, Fault, FaultKind, LISTS, Layout, Row, RowKey, Schema, Sizes, Stat,
    State, Storage, TagCount, Unit, UserWord, Value, Word, owner,
};

/// A file's records, by subject and table.
pub(in crate::formats) type Index<'a> = BTreeMap<(&'a str, &'a str), Vec<&'a Entry>>;

pub(in crate::formats) fn index(entries: &[Entry]) -> Index<'_> {
    let mut index = Index::new();
    entries.iter().for_each(|it| index.entry((&it.subject, &it.name)).or_default().push(it));
    index
}

/// Gives the bytes of one of the game's own values, from its subject and its stored fields.
pub(in crate::formats) type ReadOwn<'a> =
    dyn FnMut(Own, &str, &[NamedField]) -> Result<Vec<u8>, FileError> + 'a;

/// Reads a state. If `is_exact`, it is read just as it was written. If not, derived fields and
/// tables are left empty, and rows that name something which is gone are left out.
pub(in crate::formats) fn read_state(
    index: &Index<'_>,
    layout: &Layout,
    resolver: &mut Resolver<'_>,
    is_exact: bool,
    own: &mut ReadOwn<'_>,
) -> Result<State, FileError> {
    let (catalog, user) = (resolver.catalog, layout.user_words());
    let (state, sizes) = (State::new(catalog, user), Sizes::new(catalog, catalog.limits, user));
    let mut reader = Reader { index, resolver, is_exact, own, sizes, state };
    if !index.contains_key(&(MATCH, HEADER)) {
        return Err(FileError::damaged("it has no header"));
    }
    reader.resolver.subject = MATCH.to_owned();
    Unit::tables().try_for_each(|unit| reader.unit(unit))?;
    let words = reader.own(Own::State, user.global)?;
    reader.state.write::<owner::Game>().game_state().copy_from_slice(&words);
    for (&(subject, _), entries) in index.iter().filter(|((_, table), _)| *table == ACTOR) {
        subject.clone_into(&mut reader.resolver.subject);
        reader.actor(&entries[0].facts)?;
    }
    Ok(reader.state)
}

struct Reader<'r, 'a> {
    index: &'r Index<'r>,
    resolver: &'r mut Resolver<'a>,
    is_exact: bool,
    own: &'r mut ReadOwn<'r>,
    sizes: Sizes<'a>,
    state: State,
}

impl<'r> Reader<'r, '_> {
    fn entries(&self, table: &str) -> Vec<&'r Entry> {
        self.index.get(&(&self.resolver.subject[..], table)).cloned().unwrap_or_default()
    }

    fn actor(&mut self, facts: &[NamedField]) -> Result<(), FileError> {
        let Some(record) = self.row(&state::ACTOR, facts)? else { return Ok(()) };
        let actor: Actor = cast_slice(&record)[0];
        let slot = match text_of(facts, SLOT) {
            "" => Slot(actor.id.slot),
            text => Slot(number(text).map_err(|_| self.malformed(ACTOR, SLOT))?),
        };
        // An actor whose kind is gone is left out, unless the match needs it.
        let user = self.state.user_words();
        if slot.0 > u16::from(user.players)
            && actor.kind.get().is_none()
            && !text_of(facts, "kind").is_empty()
        {
            return Ok(());
        }
        let most = self.sizes.limits.actors.into();
        if slot.index() > most {
            return Err(too_many("the match", slot.index(), "actors", most));
        }
        if actor.is_free() || !self.state.words(Unit::record(slot)).is_empty() {
            return Err(FileError::damaged("two actors share a slot"));
        }
        self.state.replace(Unit::record(slot), &record);
        Unit::lists(slot).try_for_each(|unit| self.unit(unit))?;
        for word in self.own(Own::ActorState, user.per_actor)? {
            self.state.push(slot, word);
        }
        if let Some(player) = actor.player().filter(|it| it.0 < user.players) {
            let words =
                [self.own(Own::PlayerSetup, user.setup)?, self.own(Own::Input, user.input)?]
                    .concat();
            self.state.write::<owner::Game>().seats()[user.setup_at(player)..][..words.len()]
                .copy_from_slice(&words);
        }
        Ok(())
    }

    fn own(&mut self, which: Own, words: usize) -> Result<Vec<UserWord>, FileError> {
        let facts = self.entries(which.record()).first().map_or(&[][..], |it| &it.facts);
        let bytes = (self.own)(which, &self.resolver.subject, facts)?;
        let mut words = vec![UserWord::zeroed(); words];
        cast_slice_mut(&mut words)
            .iter_mut()
            .zip(bytes)
            .for_each(|(to, from): (&mut u8, u8)| *to = from);
        Ok(words)
    }

    fn unit(&mut self, unit: Unit) -> Result<(), FileError> {
        let schema = unit.schema();
        if schema.storage == Storage::Opaque
            || (schema.storage == Storage::Derived && !self.is_exact)
        {
            return Ok(());
        }
        let mut rows = Vec::new();
        for entry in self.entries(schema.name) {
            for facts in self.stored_parts(schema, &entry.facts) {
                rows.extend(self.row(schema, &facts)?);
            }
        }
        if !self.is_exact {
            rows = self.merged(schema, rows);
        }
        match (schema.limit.1)(&self.sizes) {
            most if rows.len() > most => {
                Err(too_many(&self.resolver.subject, rows.len(), schema.limit.0, most))
            }
            _ => {
                self.state.replace(unit, &rows.concat());
                Ok(())
            }
        }
    }

    /// The rows to read from a record when derived data will be rebuilt. A tag that is only granted
    /// gives no row. A shared cooldown gives one for each ability, since the abilities may no
    /// longer share it.
    fn stored_parts(&self, schema: &Schema, facts: &[NamedField]) -> Vec<Vec<NamedField>> {
        if !self.is_exact && is::<TagCount>(schema) && number(text_of(facts, "loose")) == Ok(0) {
            return Vec::new();
        }
        if self.is_exact || !is::<ActiveCooldown>(schema) {
            return vec![facts.to_vec()];
        }
        let with_sharer = |name| [&[NamedField::new("ability", name)], facts].concat();
        text_of(facts, "ability").split('|').map(with_sharer).collect()
    }

    /// Reads one row; `None` if it names something that is gone. A field that the record lacks is
    /// zero, so that a later release can add fields.
    fn row(
        &mut self,
        schema: &Schema,
        facts: &[NamedField],
    ) -> Result<Option<Vec<Word>>, FileError> {
        let (mut row, mut faults) = (vec![Word(0); schema.row_words], Vec::new());
        (schema.fields)(&mut row, &mut |field, value| {
            let read = match value {
                _ if field.is_derived && !self.is_exact => Ok(()),
                Value::Values(values) => facts.iter().try_for_each(|fact| {
                    match fact.field.strip_prefix(VALUE_OF).map(|key| self.resolver.key(key)) {
                        Some(Ok(key)) if !values.set(key, number(&fact.value)?) => {
                            Err(FieldError::Malformed)
                        }
                        _ => Ok(()),
                    }
                }),
                other => self.resolver.read(other, text_of(facts, field.name)),
            };
            faults.extend(read.err().map(|error| (error, field.name)));
        });
        faults.retain(|(_, field)| !(schema.ignores)(&row, field));
        let is_fatal = |error| error == FieldError::Malformed || self.is_exact;
        match faults.iter().find(|it| is_fatal(it.0)) {
            Some((_, field)) => Err(self.malformed(schema.name, field)),
            None => Ok(faults.is_empty().then_some(row)),
        }
    }

    fn malformed(&self, table: &str, field: &str) -> FileError {
        let subject = Printable(&self.resolver.subject);
        FileError::damaged(format_args!("{subject}, {table}: `{field}` cannot be read"))
    }

    /// Puts rows in the order that their table needs, and joins those that renames have given one key.
    fn merged(&mut self, schema: &Schema, rows: Vec<Vec<Word>>) -> Vec<Vec<Word>> {
        if let RowKey::Shared(_) = schema.key {
            return rows;
        }
        let (mut kept, mut places) = (Vec::new(), BTreeMap::new());
        for row in rows {
            match places.entry(schema.key_of(&row)) {
                Slotted::Vacant(place) => {
                    place.insert(kept.len());
                    kept.push(row);
                }
                Slotted::Occupied(place) => self.merge(schema, &mut kept[*place.get()], &row),
            }
        }
        if let RowKey::Sorted(_) = schema.key {
            kept.sort_by_cached_key(|row| schema.key_of(row));
        }
        kept
    }

    /// Merges two rows that have one key. Counts add up, and a cooldown takes the later end.
    /// Otherwise the first row is kept.
    fn merge(&mut self, schema: &Schema, kept: &mut [Word], other: &[Word]) {
        fn pair<'w, T: Pod>(kept: &'w mut [Word], other: &[Word]) -> (&'w mut T, T) {
            (&mut cast_slice_mut(kept)[0], cast_slice(other)[0])
        }
        if is::<Stat>(schema) {
            let (kept, other) = pair::<Stat>(kept, other);
            kept.count = kept.count.saturating_add(other.count);
        } else if is::<TagCount>(schema) {
            let (kept, other) = pair::<TagCount>(kept, other);
            kept.loose = kept.loose.saturating_add(other.loose);
        } else if is::<ActiveCooldown>(schema) {
            let (kept, other) = pair::<ActiveCooldown>(kept, other);
            *kept = if other.recharged > kept.recharged { other } else { *kept };
        } else {
            schema.read_fields(other, |field, value| {
                let name = crate::formats::field_text::write(&value, self.resolver.catalog);
                if schema.key.fields().first() == Some(&field.name) && !name.is_empty() {
                    self.resolver.dropped.push((self.resolver.subject.clone(), schema.name, name));
                }
            });
        }
    }
}

fn is<T: Row>(schema: &Schema) -> bool {
    std::ptr::eq(schema, &LISTS[T::LIST])
}

fn too_many(who: &str, count: usize, what: &str, most: usize) -> FileError {
    let who = if who == MATCH { "the match" } else { who };
    FileError::Request(format!(
        "{} needs room for {count} {what} in the save, but the rules allow only {most}",
        Printable(who)
    ))
}

/// The error for a state that failed validation.
pub(in crate::formats) fn describe_fault(state: &State, Fault { unit, kind }: Fault) -> FileError {
    let (schema, actor) = (unit.schema(), state.actors.get(unit.slot().index()));
    let who = match (unit, actor) {
        (Unit::OfActor(..), Some(actor)) => subject(actor.id, actor.player()),
        _ => MATCH.to_owned(),
    };
    let how = match kind {
        FaultKind::TooMany { count, most } => return too_many(&who, count, schema.limit.0, most),
        FaultKind::Range(field) => format!("`{field}` is out of range"),
        FaultKind::Key => "the records are out of order, or one is there twice".to_owned(),
        FaultKind::Inconsistent => {
            "it does not agree with the rules or with the other records".to_owned()
        }
    };
    FileError::damaged(format_args!("{who}, {}: {how}", schema.name))
}
