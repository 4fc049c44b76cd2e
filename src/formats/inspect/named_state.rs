//! A state as a list of entries with named fields.

use std::fmt::{self, Write};

/// What is shown for an absent id, an empty set and the like.
pub(crate) const NONE: &str = "none";

/// The prefix of the entries that hold the game's own types.
pub(crate) const GAME_TYPE_PREFIX: &str = "own ";

/// A copy of a simulation's state in which every field has a name and a text value, for printing
/// and comparing. Reading one needs neither the rules nor the game's code.
///
/// Printing it shows the whole state, except for fields that are zero or absent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedState {
    pub(crate) entries: Vec<Entry>,
}

/// One record. No two have the same `subject` and `name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    /// The record's owner, such as `player 2`.
    pub subject: String,
    /// The record's name, such as `effect Burn #4`.
    pub name: String,
    pub facts: Vec<NamedField>,
}

/// One field of an entry, as text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NamedField {
    /// The field's name; empty for the entry's main value, such as an attribute's current value.
    pub field: String,
    pub value: String,
    /// Whether a diff mentions this field only when nothing else differs.
    pub minor: bool,
}

impl NamedField {
    /// The field that holds a value of one of the game's own types, in hexadecimal.
    pub const BYTES: &str = "(bytes)";

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::minor(Self::BYTES, bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
    }

    pub fn new(field: &str, value: impl ToString) -> Self {
        Self { field: field.to_owned(), value: value.to_string(), minor: false }
    }

    pub fn minor(field: &str, value: impl ToString) -> Self {
        Self { minor: true, ..Self::new(field, value) }
    }

    fn is_blank(&self) -> bool {
        let mut parts = self.value.trim_matches(['[', ']']).split(", ");
        !self.field.is_empty() && parts.all(|part| ["0", NONE].contains(&part))
    }
}

impl Entry {
    pub fn new(subject: &str, name: &str, facts: Vec<NamedField>) -> Self {
        Self { subject: subject.to_owned(), name: name.to_owned(), facts }
    }

    /// The entry's non-blank fields on one line.
    pub(super) fn summary(&self) -> String {
        let shown = self.facts.iter().filter(|fact| !fact.minor && !fact.is_blank());
        let parts = shown.map(|fact| format!("{} {}", fact.field, fact.value).trim().to_owned());
        parts.collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for NamedState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut subject = None;
        for entry in self.entries.iter().filter(|it| it.facts.iter().any(|fact| !fact.minor)) {
            if subject.replace(&entry.subject) != Some(&entry.subject) {
                writeln!(formatter, "{}", Printable(&entry.subject))?;
            }
            let parts = [entry.name.clone(), entry.summary()];
            if entry.name.starts_with(GAME_TYPE_PREFIX) && parts[1].is_empty() {
                continue;
            }
            let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            if !parts.is_empty() {
                writeln!(formatter, "  {}", Printable(&parts.join(": ")))?;
            }
        }
        Ok(())
    }
}

/// Displays text from a file with terminal control characters escaped.
pub(crate) struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '\'' | '"' | '\\' => formatter.write_char(character),
            _ => write!(formatter, "{}", character.escape_debug()),
        })
    }
}
