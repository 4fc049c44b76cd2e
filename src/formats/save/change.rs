//! What loading under other rules did.

use std::fmt;

use crate::formats::inspect::Printable;

/// One way in which a loaded match differs from the one that was saved.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Change {
    /// Whom it concerns: an actor, such as `player 0`, or `match`.
    pub subject: String,
    /// What happened.
    pub fate: Fate,
    /// What sort of thing, such as `"effect"`.
    pub kind: &'static str,
    /// Its name, after any rename.
    pub name: String,
}

/// What became of something in a save game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fate {
    /// The rules have no such name, so it was left out.
    Missing,
    /// It still exists, but the rules no longer give it to this actor or let it last.
    Removed,
    /// The actor's kind, pawn, item or sets now give it.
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
