//! What can be wrong with a stored file.

use std::{fmt, io};

use crate::api::{RestoreError, SetupError};
use crate::data::source::Diagnostics;

/// The kinds of file that rollgas writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A match's rules, set-up and inputs.
    Replay,
    /// A desync report, which is a short replay that also holds the state after each frame.
    Report,
    /// An exact copy of a state, which loads only under the same rules.
    Snapshot,
    /// A save game, which stores a state by name and so still loads after the rules change.
    Save,
    /// One player's actor, to bring into another match.
    Character,
}

impl FileKind {
    pub(super) fn letter(self) -> u8 {
        match self {
            Self::Replay => b'R',
            Self::Report => b'D',
            Self::Snapshot => b'S',
            Self::Save => b'G',
            Self::Character => b'C',
        }
    }

    pub(super) fn from_letter(letter: u8) -> Option<Self> {
        let kinds = [Self::Replay, Self::Report, Self::Snapshot, Self::Save, Self::Character];
        kinds.into_iter().find(|kind| kind.letter() == letter)
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Replay => "replay",
            Self::Report => "desync report",
            Self::Snapshot => "snapshot",
            Self::Save => "save game",
            Self::Character => "character",
        })
    }
}

/// Why a replay, a report, a snapshot or a save could not be read, written or used.
#[derive(Debug)]
#[non_exhaustive]
pub enum FileError {
    /// Reading or writing failed.
    Io(io::Error),
    /// The bytes do not start with the rollgas signature.
    Foreign,
    /// The file is a rollgas file of another kind.
    #[non_exhaustive]
    Kind {
        /// The file's kind.
        found: FileKind,
        /// The kind that was asked for.
        wanted: FileKind,
    },
    /// The file was written by a later release, and has something that this one cannot read. The
    /// text says what.
    Newer(String),
    /// The file is cut short, or its bytes have changed. The text says where and how.
    Damaged(String),
    /// The file is over a size limit.
    #[non_exhaustive]
    TooLarge {
        /// What is counted, such as `"frames"`.
        what: &'static str,
        /// How many there were when counting stopped.
        found: u64,
        /// The limit.
        limit: u64,
    },
    /// The file holds a snapshot from a later [`SIMULATION_VERSION`](crate::SIMULATION_VERSION).
    #[non_exhaustive]
    SimulationVersion {
        /// The version that wrote the file.
        found: u32,
    },
    /// The file was written by game code whose types differ from those of this
    /// [`Game`](crate::Game). The text says how.
    Game(String),
    /// The state was saved with different rules, different game code or a different number of
    /// players.
    Restore(RestoreError),
    /// The rules in the file do not bake in this build.
    Rules(Diagnostics),
    /// The file's set-up is not valid under the rules.
    Setup(SetupError),
    /// Reading or playing the recording needs more than its [`Budget`](crate::replay::Budget)
    /// allows. The text is `"memory"` or `"work"`.
    OverBudget(&'static str),
    /// The call cannot be carried out for another reason, which the text gives.
    Request(String),
}

impl FileError {
    pub(crate) fn damaged(how: impl fmt::Display) -> Self {
        Self::Damaged(how.to_string())
    }

    pub(crate) fn check_limit(what: &'static str, found: u64, limit: u64) -> Result<(), Self> {
        if found > limit { Err(Self::TooLarge { what, found, limit }) } else { Ok(()) }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Foreign => {
                f.write_str("this is not a rollgas replay, report, snapshot, save or character")
            }
            Self::Kind { found, wanted } => write!(f, "this is a {found}, not a {wanted}"),
            Self::Newer(what) => {
                write!(f, "reading this file needs a later release of rollgas: {what}")
            }
            Self::Damaged(how) => write!(f, "the file is damaged: {how}"),
            Self::TooLarge { what, found, limit } => {
                write!(f, "a file may hold at most {limit} {what}, and this one reaches {found}")
            }
            Self::SimulationVersion { found } => write!(
                f,
                "this holds a snapshot of simulation version {found}, and this build is version \
                 {}; update rollgas to read it",
                crate::api::SIMULATION_VERSION
            ),
            Self::Game(how) => write!(f, "this comes from other game code: {how}"),
            Self::Restore(error) => error.fmt(f),
            Self::Rules(errors) => write!(f, "the rules in the file do not bake here\n{errors}"),
            Self::Setup(error) => error.fmt(f),
            Self::OverBudget(what) => {
                write!(f, "playing it takes more {what} than the budget allows")
            }
            Self::Request(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for FileError {}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<RestoreError> for FileError {
    fn from(error: RestoreError) -> Self {
        Self::Restore(error)
    }
}

impl From<SetupError> for FileError {
    fn from(error: SetupError) -> Self {
        Self::Setup(error)
    }
}
