//! The report of what changed when a save was loaded under other rules.

use std::fmt;

use crate::formats::inspect::Printable;

/// One way in which a loaded match differs from the one that was saved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Change {
    /// The actor concerned, such as `player 0`, or `match`.
    pub subject: String,
    /// What happened to the thing.
    pub fate: Fate,
    /// The kind of thing, such as `"effect"`.
    pub kind: &'static str,
    /// The thing's name, after any rename.
    pub name: String,
}

/// What became of something in a save game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fate {
    /// The rules no longer have this name, so the thing was left out.
    Missing,
    /// The name still exists, but the rules no longer give the thing to this actor or let it last.
    Removed,
    /// The actor's kind, pawn, item or ability sets now give the thing.
    Added,
    /// The ability was running, and its timeline or waits have changed, so it starts over.
    Restarted,
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, kind, name, .. } = self;
        let fate = match self.fate {
            Fate::Missing => "no longer exists",
            Fate::Removed => "was taken away",
            Fate::Added => "was added",
            Fate::Restarted => "starts over",
        };
        Printable(&format!("{subject}: {kind} `{name}` {fate}")).fmt(formatter)
    }
}
