//! Separates bodies that are piled too deep to be pushed apart pair by pair.
//!
//! The number of pairs grows with the square of a pile's size, and the sum of their pushes would
//! throw its bodies across the level. So each *crushed* body instead takes one step in a direction
//! of its own, until the pile has thinned out.

use super::CombatReader;
use crate::base::ids::Slot;
use crate::base::math::{Angle, Vec3};
use crate::sim::scratch::Pushes;
use crate::state::Body;

/// The golden angle, in 65,536ths of a turn. Its multiples are spread evenly round the circle.
const GOLDEN_ANGLE: u32 = 25_033;
/// A crushed body keeps its direction for this many frames. Then it turns, in case of a wall.
const PERSISTENCE: u32 = 8;

impl CombatReader<'_> {
    /// Whether a body counts toward crushing another. A giant is not crushed by rats.
    #[inline(always)]
    pub(super) fn weighs_on(self, body: &Body, other: &Body) -> bool {
        let (ours, theirs) = (self.definition(body), self.definition(other));
        ours.weight >= theirs.weight && ours.radius >= theirs.radius
    }

    /// Works out the frame's pushes afresh, now that some body is known to be crushed.
    #[cold]
    pub(super) fn ease_crush(self, pushes: &mut Pushes) {
        pushes.drain(|_, _| {});
        let mut crushed = std::mem::take(&mut pushes.crushed);
        crushed.clear();
        crushed.resize(self.state.actors.len(), false);
        for slot in self.state.with::<Body>() {
            if let Some(body) = self.body(slot).filter(|it| self.is_crushed(slot, it)) {
                crushed[usize::from(slot.0)] = true;
                pushes.add(slot, self.step_out_of_pile(slot, body), false);
            }
        }
        let is_crushed = |slot: Slot| crushed[usize::from(slot.0)];
        for slot in self.state.with::<Body>().filter(|&it| !is_crushed(it)) {
            self.add_pushes(slot, |other| other > slot || is_crushed(other), pushes);
        }
        pushes.crushed = crushed;
    }

    fn is_crushed(self, slot: Slot, body: &Body) -> bool {
        let near = self.within_push(body);
        let presses = |other: Slot| {
            self.scratch.allows(64)
                && self.body(other).is_some_and(|theirs| {
                    near.contains_xz(theirs.position)
                        && self.weighs_on(theirs, body)
                        && self.push_between((slot, body), (other, theirs)).is_some()
                })
        };
        if !self.is_solid(slot, body) {
            return false;
        }
        // In a deep pile, enough are found among the first few in the body's own cell.
        let beside = self.state.grid().beside(slot).take_while(|_| self.scratch.allows(0));
        beside.filter(|&it| presses(it)).nth(Pushes::MOST_OVERLAPS.into()).is_some() || {
            let mut count = 0;
            self.search_where(
                &near,
                |it| it != slot,
                |other, _| {
                    count += u8::from(count <= Pushes::MOST_OVERLAPS && presses(other));
                },
            );
            count > Pushes::MOST_OVERLAPS
        }
    }

    fn step_out_of_pile(self, slot: Slot, body: &Body) -> Vec3 {
        let turns = u32::from(slot.0) + self.state.now() / PERSISTENCE;
        let way = Angle::from_bits(turns.wrapping_mul(GOLDEN_ANGLE) as u16).direction();
        let way = if self.catalog.combat.side_on { self.right(slot) * way.x } else { way };
        way * self.definition(body).radius
    }
}
