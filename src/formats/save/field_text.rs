//! Converts each field to and from the text that a save game holds. Stored files depend on every
//! spelling here.

use std::collections::BTreeSet;

use super::{Change, Fate, Renames};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::base::pad::Buttons;
use crate::data::catalog::{ActorRole, Named, Quantity, Query, Tables};
use crate::state::NEVER;

/// Why a field's text could not be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FieldError {
    /// The text names something that the rules no longer have.
    MissingName,
    Malformed,
}

/// Resolves saved names in the current rules, and collects the changes to report.
pub(super) struct NameResolver<'a> {
    pub catalog: &'a Tables,
    pub renames: &'a Renames,
    pub same_rules: bool,
    /// The actor whose records are being read or patched, or `match`.
    pub subject: String,
    pub changes: BTreeSet<Change>,
}

impl NameResolver<'_> {
    pub fn find<I: Named>(&mut self, name: &str) -> Result<I, FieldError> {
        let names = &self.catalog.names;
        let name = self.renames.follow::<I>(name, |name| names.find::<I>(name).is_some());
        names.find(&name).ok_or_else(|| {
            self.note_name(Fate::Missing, I::KIND, &name);
            FieldError::MissingName
        })
    }

    pub fn note<I: Named>(&mut self, fate: Fate, id: I) {
        self.note_name(fate, I::KIND, self.catalog.names.name(id));
    }

    pub fn note_name(&mut self, fate: Fate, kind: &'static str, name: &str) {
        let (subject, name) = (self.subject.clone(), name.to_owned());
        self.changes.insert(Change { subject, fate, kind, name });
    }

    /// Like `find`, but does not report a missing name, since losing it does not affect the match.
    fn find_quietly<I: Named>(&self, name: &str) -> Result<I, FieldError> {
        let find = |name: &str| self.catalog.names.find::<I>(name);
        find(&self.renames.follow::<I>(name, |name| find(name).is_some()))
            .ok_or(FieldError::MissingName)
    }
}

/// A value that a save game stores as text. A field that a file lacks is read from the empty text,
/// so a later release can add fields.
pub(super) trait FieldText: Sized {
    fn write(&self, catalog: &Tables) -> String;
    fn read(text: &str, resolver: &mut NameResolver<'_>) -> Result<Self, FieldError>;
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, FieldError> {
    if text.is_empty() { "0" } else { text }.parse().map_err(|_| FieldError::Malformed)
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl FieldText for $type {
            fn write(&self, _: &Tables) -> String {
                self.to_string()
            }

            fn read(text: &str, _: &mut NameResolver<'_>) -> Result<Self, FieldError> {
                number(text)
            }
        }
    )*};
}

numbers!(u8, u16, u64, i8, i32, Num);

impl FieldText for u32 {
    fn write(&self, _: &Tables) -> String {
        if *self == NEVER { "never".to_owned() } else { self.to_string() }
    }

    fn read(text: &str, _: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        if text == "never" { Ok(NEVER) } else { number(text) }
    }
}

impl FieldText for Serial {
    fn write(&self, _: &Tables) -> String {
        format!("#{}", self.0)
    }

    fn read(text: &str, _: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        number(text.trim_start_matches('#')).map(Self)
    }
}

impl FieldText for Angle {
    fn write(&self, _: &Tables) -> String {
        self.degrees().to_string()
    }

    fn read(text: &str, _: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        number(text).map(Self::from_degrees)
    }
}

impl<T: FieldText + Copy + Default, const N: usize> FieldText for [T; N] {
    fn write(&self, catalog: &Tables) -> String {
        self.each_ref().map(|it| it.write(catalog)).join(", ")
    }

    fn read(text: &str, resolver: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        let mut all = [T::default(); N];
        for (item, text) in all.iter_mut().zip(text.split(", ")) {
            *item = T::read(text, resolver)?;
        }
        Ok(all)
    }
}

impl FieldText for Vec3 {
    fn write(&self, catalog: &Tables) -> String {
        [self.x, self.y, self.z].write(catalog)
    }

    fn read(text: &str, resolver: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        FieldText::read(text, resolver).map(|[x, y, z]: [Num; 3]| Self::new(x, y, z))
    }
}

impl FieldText for Option<Team> {
    fn write(&self, _: &Tables) -> String {
        self.map(|team| team.to_string()).unwrap_or_default()
    }

    fn read(text: &str, _: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        (!text.is_empty()).then(|| number(text).map(Team)).transpose()
    }
}

impl<I: Named> FieldText for I {
    fn write(&self, catalog: &Tables) -> String {
        catalog.names.name(*self).to_owned()
    }

    fn read(text: &str, resolver: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        if text.is_empty() { Err(FieldError::Malformed) } else { resolver.find(text) }
    }
}

impl<I: Named> FieldText for Maybe<I> {
    fn write(&self, catalog: &Tables) -> String {
        self.get().map(|id| id.write(catalog)).unwrap_or_default()
    }

    fn read(text: &str, resolver: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        Ok(I::read(text, resolver).ok().into())
    }
}

impl FieldText for Buttons {
    fn write(&self, catalog: &Tables) -> String {
        let all = (0..catalog.names.count::<ButtonId>()).map(ButtonId::at);
        let held: Vec<_> =
            all.filter(|&it| self.contains(it)).map(|it| it.write(catalog)).collect();
        held.join("|")
    }

    fn read(text: &str, resolver: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        let mut buttons = Self::default();
        let known = text.split('|').flat_map(|name| resolver.find_quietly(name));
        known.for_each(|button| buttons.set(button, true));
        Ok(buttons)
    }
}

/// An actor keeps its slot and generation, so that ids stored in the game's own state stay valid.
impl FieldText for ActorId {
    fn write(&self, _: &Tables) -> String {
        self.some().map(|id| format!("{}v{}", id.slot, id.generation)).unwrap_or_default()
    }

    fn read(text: &str, _: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        let (slot, generation) = text.split_once('v').unwrap_or((text, ""));
        Ok(Self { slot: number(slot)?, generation: number(generation)? })
    }
}

/// A body definition is saved as the name of the pawn or kind of actor that defines it.
impl FieldText for BodyId {
    fn write(&self, catalog: &Tables) -> String {
        let pawn = catalog.flow.pawns.iter().find(|(_, pawn)| pawn.body == *self);
        let kind = catalog.kinds.iter().find(|(_, kind)| kind.body == Some(*self));
        match (pawn, kind) {
            _ if self.index() == 0 => String::new(),
            (Some((pawn, _)), _) => format!("pawn {}", pawn.write(catalog)),
            (_, kind) => kind.map(|it| format!("kind {}", it.0.write(catalog))).unwrap_or_default(),
        }
    }

    fn read(text: &str, resolver: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        let catalog = resolver.catalog;
        let found = match text.split_once(' ') {
            Some(("pawn", name)) => resolver.find(name).ok().map(|it| catalog.flow.pawns[it].body),
            Some(("kind", name)) => resolver.find(name).ok().and_then(|it| catalog.kinds[it].body),
            _ => None,
        };
        Ok(found.unwrap_or(Self(0)))
    }
}

const AXES: [&str; 3] = ["point.x", "point.y", "point.z"];
const WHO: [(&str, ActorRole); 3] =
    [("source", ActorRole::Source), ("target", ActorRole::Target), ("game", ActorRole::Game)];

/// A captured value is saved as a description of what it read, such as `source current Strength`.
impl FieldText for ValueKey {
    fn write(&self, catalog: &Tables) -> String {
        let mut fixed = Self::BUILT_IN.into_iter().chain(AXES.into_iter().zip(Self::POINT));
        if let Some((name, _)) = fixed.find(|(_, key)| key == self) {
            return name.to_owned();
        }
        if let Some(caller) = self.as_caller() {
            return format!("caller value {}", caller.write(catalog));
        }
        let index = self.as_capture().unwrap_or(usize::MAX);
        let Some(reading) = catalog.captures.get(index) else { return String::new() };
        let (what, name) = match &reading.what {
            Quantity::Current(id) => ("current", id.write(catalog)),
            Quantity::Base(id) => ("base", id.write(catalog)),
            Quantity::Bonus(id) => ("bonus", id.write(catalog)),
            Quantity::Stat(id) => ("stat", id.write(catalog)),
            Quantity::Matches(Query::Has(range)) if *range == catalog.subtree(range.first) => {
                ("has", range.first.write(catalog))
            }
            // A query has no name, so only the same rules can find it again.
            Quantity::Matches(_) => ("query", index.to_string()),
        };
        let who = WHO.iter().find(|it| it.1 == reading.who).map_or("", |it| it.0);
        format!("{who} {what} {name}")
    }

    fn read(text: &str, resolver: &mut NameResolver<'_>) -> Result<Self, FieldError> {
        let catalog = resolver.catalog;
        let mut fixed = Self::BUILT_IN.into_iter().chain(AXES.into_iter().zip(Self::POINT));
        let [who, what, name] = text.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            return fixed
                .find(|(name, _)| *name == text)
                .map(|it| it.1)
                .ok_or(FieldError::MissingName);
        };
        let what = match what {
            "value" => return resolver.find_quietly(name).map(Self::caller),
            "current" => Quantity::Current(resolver.find_quietly(name)?),
            "base" => Quantity::Base(resolver.find_quietly(name)?),
            "bonus" => Quantity::Bonus(resolver.find_quietly(name)?),
            "stat" => Quantity::Stat(resolver.find_quietly(name)?),
            "has" => Quantity::Matches(Query::Has(catalog.subtree(resolver.find_quietly(name)?))),
            "query" if resolver.same_rules => catalog
                .captures
                .get(number::<usize>(name)?)
                .ok_or(FieldError::MissingName)?
                .what
                .clone(),
            _ => return Err(FieldError::MissingName),
        };
        let mut captures = catalog.captures.iter();
        let place = captures.position(|it| WHO.contains(&(who, it.who)) && it.what == what);
        place.map(Self::capture).ok_or(FieldError::MissingName)
    }
}
