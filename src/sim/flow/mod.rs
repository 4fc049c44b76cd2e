//! Match flow: modes, pawns, death, items and scores.
//!
//! An action only notes what is wanted, and the change is made here, between the ability
//! system's phases, so that no rule can pull a body from under the code that runs it.

mod death;
mod items;
mod modes;
mod pawns;
mod score;
mod spawn;

use bytemuck::Zeroable;

pub use self::spawn::Spawn;
use crate::base::ids::Slot;
use crate::base::math::Num;
use crate::data::catalog::FlowVerb;
use crate::sim::gas::{Deed, Engine};
use crate::state::{Holding, Life, Roster};

impl Engine<'_> {
    /// Before requests are served: modes change and load, and the next phase is asked for.
    #[inline]
    pub fn begin_flow(&mut self) {
        if !self.state.matches.is_empty() {
            self.load_mode();
            self.start_next_phase();
        }
    }

    #[inline]
    pub fn run_flow(&mut self) {
        let flow = &self.catalog.flow;
        if flow.death.is_some() || flow.modes.len() + flow.pawns.len() + flow.items.len() > 0 {
            self.advance_match();
        }
    }

    /// Deaths come first, so that all of a frame's kills count before the match is judged.
    fn advance_match(&mut self) {
        self.watch_deaths();
        self.for_each_on([Roster::of::<Life>(), Roster::of::<Holding>()], |engine, slot| {
            if engine.state.has::<Life>(slot) {
                engine.respawn_if_due(slot);
                engine.advance_pawn(slot);
            }
            if engine.state.has::<Holding>(slot) {
                engine.change_item(slot);
            }
        });
        self.judge_match();
    }

    pub fn act_in_flow(&mut self, deed: &Deed<'_>, verb: &FlowVerb) {
        let Deed { slot, context, amount, tie } = *deed;
        let points = amount.unwrap_or(Num::ONE).round().to_int();
        match verb {
            FlowVerb::Spawn { kind, level, offset, at_point } => {
                let (body, team) =
                    (self.reader().body(slot).copied(), self.state.actor(slot).team());
                let facing = body.map(|it| it.facing).unwrap_or_default();
                let origin = context
                    .values
                    .point()
                    .filter(|_| *at_point)
                    .or(body.map(|it| it.position))
                    .unwrap_or_default();
                let mut spawn = Spawn { team, tie, level: *level, ..Spawn::kind(*kind) };
                if self.catalog.kinds[*kind].has_body_or_pawn() {
                    spawn = spawn.at(origin + offset.rotated(facing), facing);
                }
                self.spawn_actor(&spawn);
            }
            FlowVerb::Give(item) => self.give_item(slot, *item),
            FlowVerb::Equip(item) => self.want_item(slot, *item),
            FlowVerb::AddScore => self.add_score(self.state.actor(slot).team(), points),
            FlowVerb::ScoreBest(measure) => {
                self.add_score(self.reader().best_team(measure), points)
            }
            FlowVerb::Respawn => self.life_mut(slot).flags.set(Life::RESPAWNING, true),
            FlowVerb::Revive => self.life_mut(slot).flags.set(Life::REVIVING, true),
            FlowVerb::LoadMode(mode) => self.request_mode(Some(*mode)),
        }
    }

    /// The actor's record, which is made if it has none.
    pub fn life_mut(&mut self, slot: Slot) -> &mut Life {
        if !self.state.has::<Life>(slot) {
            self.state.push(slot, Life::zeroed());
        }
        &mut self.state.rows_mut(slot)[0]
    }

    fn life(&self, slot: Slot) -> Life {
        self.state.row(slot, 0).unwrap_or(Life::zeroed())
    }
}
