//! A state as a list of named facts.

use std::fmt::{self, Write};

use crate::state::NONE;

/// How the entries for the game's own types begin.
pub(crate) const OWN: &str = "own ";

/// Every field of a state, by name. It needs neither the rules nor the game's code to be read.
///
/// Printing it gives the whole state, but for the fields that are zero or absent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedState {
    pub(crate) entries: Vec<Entry>,
}

/// One record. No two have the same `subject` and `name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    /// Whose it is, such as `player 2`.
    pub subject: String,
    /// What it is, such as `effect Burn #4`.
    pub name: String,
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fact {
    /// Empty for the value that the entry's own name stands for.
    pub field: String,
    pub value: String,
    /// It is mentioned only when nothing else differs.
    pub quiet: bool,
}

impl Fact {
    pub fn new(field: &str, value: impl ToString) -> Self {
        Self { field: field.to_owned(), value: value.to_string(), quiet: false }
    }

    pub fn quiet(field: &str, value: impl ToString) -> Self {
        Self { quiet: true, ..Self::new(field, value) }
    }

    fn is_blank(&self) -> bool {
        let mut parts = self.value.trim_matches(['[', ']']).split(", ");
        !self.field.is_empty() && parts.all(|part| ["0", NONE].contains(&part))
    }
}

impl Entry {
    pub fn new(subject: &str, name: &str, facts: Vec<Fact>) -> Self {
        Self { subject: subject.to_owned(), name: name.to_owned(), facts }
    }

    /// Its facts in one line.
    pub(super) fn summary(&self) -> String {
        let shown = self.facts.iter().filter(|fact| !fact.quiet && !fact.is_blank());
        let parts = shown.map(|fact| format!("{} {}", fact.field, fact.value).trim().to_owned());
        parts.collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for NamedState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut subject = None;
        for entry in self.entries.iter().filter(|it| it.facts.iter().any(|fact| !fact.quiet)) {
            if subject.replace(&entry.subject) != Some(&entry.subject) {
                writeln!(formatter, "{}", Printable(&entry.subject))?;
            }
            let parts = [entry.name.clone(), entry.summary()];
            if entry.name.starts_with(OWN) && parts[1].is_empty() {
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

/// Text from a file, with whatever a terminal would act on escaped.
pub(crate) struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '\'' | '"' | '\\' => formatter.write_char(character),
            _ => write!(formatter, "{}", character.escape_debug()),
        })
    }
}
