//! One move of a written combo.

use super::moves::{MoveId, Moves};
use crate::base::ids::AbilityId;

#[derive(Clone, Default)]
pub(super) struct Step {
    /// The moves that the written input could mean. The simulation decides which of them starts.
    pub moves: Vec<MoveId>,
    pub is_cancel: bool,
    pub is_held: bool,
    pub whiffs: bool,
    pub is_in_air: bool,
    /// A jump that the notation implies, and that is left out if the attacker is in the air anyway.
    pub is_implied: bool,
    /// Whether the attacker may walk forward, and back, before it.
    pub walks: [bool; 2],
}

impl Step {
    /// The index of the step that move `id` performs, when the combo has reached step `next`. An
    /// implied jump may be skipped.
    pub fn next_with(steps: &[Self], next: u16, id: MoveId) -> Option<u16> {
        let may_skip = steps[usize::from(next)].is_implied;
        (next..=next + u16::from(may_skip)).find(|&it| steps[usize::from(it)].moves.contains(&id))
    }

    pub fn has_ability(&self, moves: &Moves, ability: AbilityId) -> bool {
        self.moves.iter().any(|&it| moves[it].ability == ability)
    }
}
