//! What match flow reports.

use std::fmt;

use crate::base::ids::Team;

/// How far a mode has loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadState {
    /// There is no mode.
    Unloaded,
    /// The mode's `load_time` is running, and no player has a body yet.
    Loading,
    /// The mode is being played.
    Loaded,
}

/// The stages that an actor goes through, from getting a body to taking input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PawnStage {
    /// The actor has a body.
    Spawned = 1,
    /// The actor has its pawn too.
    DataAvailable,
    /// No mode is loading, and the actor has been given the pawn's abilities and items.
    DataInitialized,
    /// The actor takes input.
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
    /// The death ability has started.
    Started,
    /// The death's `dying_time` is over, or has been cut short.
    Finished,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatchResult {
    /// This team won.
    Won(Team),
    /// The leading teams were tied.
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
