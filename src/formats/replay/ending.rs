//! How an online match ended.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How an online match ended for one peer. Give rewards or change rankings only for `Agreed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// More than half of the occupied seats agree on the result.
    Agreed,
    /// This peer reached a result, but without such a majority. Other peers may have a different
    /// one.
    Disputed,
    /// The match was played to its end, and has no result.
    NoResult,
    /// The other players dropped this peer, and play on.
    Dropped,
    /// This peer lost contact with most of the seats.
    Isolated,
    /// This peer's state differs from that of at least half of the seats.
    Desynced,
    /// This spectator's host left.
    HostLeft,
}

impl Ending {
    const ALL: [Self; 7] = [
        Self::Agreed,
        Self::Disputed,
        Self::NoResult,
        Self::Dropped,
        Self::Isolated,
        Self::Desynced,
        Self::HostLeft,
    ];

    /// The ending's name in JSON and in files, such as `"no_result"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Agreed => "agreed",
            Self::Disputed => "disputed",
            Self::NoResult => "no_result",
            Self::Dropped => "dropped",
            Self::Isolated => "isolated",
            Self::Desynced => "desynced",
            Self::HostLeft => "host_left",
        }
    }

    /// An ending that only a later release knows reads as `Disputed`, so that its result is not final.
    pub(super) fn from_name(name: &[u8]) -> Self {
        Self::ALL.into_iter().find(|it| it.name().as_bytes() == name).unwrap_or(Self::Disputed)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Agreed => "a majority of the seats agreed on the result",
            Self::Disputed => "no majority of the seats agreed on the result",
            Self::NoResult => "the match has no result",
            Self::Dropped => "the other players dropped this peer",
            Self::Isolated => "this peer lost contact with most of the seats",
            Self::Desynced => "this peer's state differs from the others'",
            Self::HostLeft => "the spectator's host left",
        })
    }
}
