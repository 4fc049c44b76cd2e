//! The report of what changed when a save was loaded under other rules.

use std::fmt;

use crate::formats::inspect::{NONE, Printable};

/// One way in which a loaded match differs from the one that was saved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Change {
    /// The actor concerned, such as `player 0`, or `match`.
    pub subject: String,
    /// What happened.
    pub fate: Fate,
    /// The kind of thing that it happened to, such as `"effect"`.
    pub kind: &'static str,
    /// The thing's name, after any rename.
    pub name: String,
    /// For [`Fate::Changed`]: the field that changed, such as `base`. It is empty if the thing's
    /// main value changed.
    pub field: String,
    /// For [`Fate::Changed`]: the value in the save. A deadline is given as a frame number.
    pub from: String,
    /// For [`Fate::Changed`]: the value after the load.
    pub to: String,
}

impl Change {
    pub(super) fn new(subject: &str, fate: Fate, kind: &'static str, name: &str) -> Self {
        let [subject, name, field, from, to] = [subject, name, "", "", ""].map(str::to_owned);
        Self { subject, fate, kind, name, field, from, to }
    }

    pub(super) fn of_field(self, field: &str, from: &str, to: &str) -> Self {
        let [from, to] = [from, to].map(|it| if it.is_empty() { NONE } else { it }.to_owned());
        Self { field: field.trim().to_owned(), from, to, ..self }
    }
}

/// What happened to something in a save game when it was loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fate {
    /// The rules no longer have this name, so the thing was left out.
    Missing,
    /// The name still exists, but the rules no longer give the thing to this actor, or no longer
    /// let it last.
    Removed,
    /// The rules now give the thing to this actor. Or an earlier load left it out, and the rules
    /// now have a place for it again.
    Added,
    /// The ability was running, and its timeline or waits have changed, so it starts over.
    Restarted,
    /// One of the thing's values differs from the saved one.
    Changed,
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, kind, name, field, from, to, .. } = self;
        let fate = match self.fate {
            Fate::Missing => "no longer exists".to_owned(),
            Fate::Removed => "was taken away".to_owned(),
            Fate::Added => "was added".to_owned(),
            Fate::Restarted => "starts over".to_owned(),
            Fate::Changed => format!("{field} went from {from} to {to}"),
        };
        let name = if name.is_empty() { String::new() } else { format!(" `{name}`") };
        Printable(&format!("{subject}: {kind}{name} {}", fate.trim_start())).fmt(formatter)
    }
}
