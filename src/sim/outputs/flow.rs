//! What match flow reports.

use std::fmt;

use crate::base::ids::Team;

/// How far a mode has loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadState {
    /// There is no mode.
    Unloaded,
    /// Its `load_time` is running, and no player has a body yet.
    Loading,
    /// It is being played.
    Loaded,
}

/// The chain from a bare body to one that takes input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PawnStage {
    /// The actor has a body.
    Spawned = 1,
    /// It has its pawn too.
    DataAvailable,
    /// No mode is loading, and it has been given what the pawn brings.
    DataInitialized,
    /// It takes input.
    GameplayReady,
}

impl PawnStage {
    pub(crate) const ALL: [Self; 4] =
        [Self::Spawned, Self::DataAvailable, Self::DataInitialized, Self::GameplayReady];
}

/// How far a death has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeathStage {
    /// Its ability has started.
    Started,
    /// Its `dying_time` is over, or has been cut short.
    Finished,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchResult {
    /// This team won.
    Won(Team),
    /// The leaders were level.
    Draw,
}

impl fmt::Display for MatchResult {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Won(team) => write!(formatter, "team {team} wins"),
            Self::Draw => formatter.write_str("a draw"),
        }
    }
}
