//! AIs, baked.

use std::ops::Range;

use super::{Formula, Query, Sector};
use crate::base::ids::{ButtonId, TagId};
use crate::base::math::Num;

pub(crate) struct Ai {
    pub sight: Num,
    pub sight_arc: Sector,
    pub hearing: Num,
    pub memory: Option<u32>,
    pub leash: Option<Num>,
    pub home_event: Option<TagId>,
    pub wanders: bool,
    pub aim_error: Num,
    pub usual: Tactics,
    pub phases: Vec<(Query, Tactics)>,
    /// The moves of all its tactics.
    pub moves: Vec<AiMove>,
    /// Whether the AI needs stored state even in a game with no level or walls.
    pub needs_mind: bool,
}

impl Ai {
    /// The farthest that it notices an enemy.
    #[inline]
    pub fn range(&self) -> Num {
        self.sight.max(self.hearing)
    }
}

/// How an AI fights in one phase.
#[derive(Clone)]
pub(crate) struct Tactics {
    pub think: u32,
    pub approach: Num,
    pub retreat: Num,
    pub strafe: Num,
    /// Which of the AI's moves it chooses from.
    pub moves: Range<usize>,
}

pub(crate) struct AiMove {
    pub button: ButtonId,
    pub hold: u16,
    pub then: Vec<ButtonId>,
    pub beyond: Option<Num>,
    pub within: Option<Num>,
    pub requires: Query,
    pub chance: Formula,
    pub weight: Option<Formula>,
}
