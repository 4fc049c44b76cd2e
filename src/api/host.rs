//! The `Host` implementation, which routes the ability system's calls to combat, match flow and the
//! game's code.

use std::sync::Arc;

use super::{Game, GameCode, View, World};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Num, Vec3};
use crate::base::space::{Footing, Stride};
use crate::data::catalog::{Catalog, CombatVerb, FlowVerb, MAX_ARGUMENTS};
use crate::sim::combat::CombatReader;
use crate::sim::gas::{ActionArgs, Call, Gas, Host, Reader};
use crate::sim::step::Engine;
use crate::state::Keys;

/// The part of a simulation that never changes.
pub(crate) struct Hosted<G: Game> {
    pub catalog: Catalog,
    pub code: Arc<GameCode<G>>,
    pub keys: Keys,
}

impl<G: Game> Hosted<G> {
    /// Builds the full `Engine` around a `Gas` context, so that the ability system can call the
    /// layers above it.
    #[inline(always)]
    pub fn engine<'a>(&self, gas: &'a mut Gas<'_>) -> Engine<'a> {
        Engine::new(gas.reborrow(), self.keys)
    }
}

impl<G: Game> Host for Hosted<G> {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn action(&self, gas: &mut Gas<'_>, action: u16, call: &Call<'_>) {
        self.code.registry.actions[usize::from(action)](
            &self.code.game,
            &mut World::new(&mut self.engine(gas)),
            call,
        );
    }

    fn check(&self, reader: Reader<'_>, check: u16, call: &Call<'_>) -> bool {
        self.code.registry.checks[usize::from(check)](
            &self.code.game,
            View::new(CombatReader(reader)),
            call,
        )
    }

    fn can_pay(&self, reader: Reader<'_>, cost: u16, call: &Call<'_>) -> bool {
        self.code.registry.costs[usize::from(cost)].0(
            &self.code.game,
            View::new(CombatReader(reader)),
            call,
        )
    }

    fn pay(&self, gas: &mut Gas<'_>, cost: u16, call: &Call<'_>) {
        self.code.registry.costs[usize::from(cost)].1(
            &self.code.game,
            &mut World::new(&mut self.engine(gas)),
            call,
        );
    }

    fn calculate(
        &self,
        reader: Reader<'_>,
        calculation: u16,
        call: &Call<'_>,
        arguments: &[Num; MAX_ARGUMENTS],
    ) -> Num {
        self.code.registry.calculations[usize::from(calculation)](
            &self.code.game,
            View::new(CombatReader(reader)),
            call,
            arguments,
        )
    }

    fn position(&self, reader: Reader<'_>, actor: ActorId) -> Option<Vec3> {
        self.code
            .game
            .position(View::new(CombatReader(reader)), actor)
            .or_else(|| CombatReader(reader).position_of(actor))
    }

    fn sees(&self, reader: Reader<'_>, actor: ActorId, target: ActorId, point: Vec3) -> bool {
        let eye = |actor| {
            self.code
                .game
                .position(View::new(CombatReader(reader)), actor)
                .or(CombatReader(reader).centre_of(actor))
        };
        eye(actor).is_some_and(|from| {
            !CombatReader(reader).wall_between(from, eye(target).unwrap_or(point))
        })
    }

    fn each_near(
        &self,
        reader: Reader<'_>,
        slot: Slot,
        radius: Num,
        visit: &mut dyn FnMut(Slot, Num),
    ) {
        CombatReader(reader).each_near(slot, radius, visit);
    }

    fn move_body(&self, reader: Reader<'_>, actor: ActorId, stride: &Stride) -> Option<Footing> {
        self.code.game.move_body(View::new(CombatReader(reader)), actor, stride)
    }

    fn act_in_combat(&self, gas: &mut Gas<'_>, args: &ActionArgs<'_>, verb: &CombatVerb) {
        self.engine(gas).act_in_combat(args, verb);
    }

    fn act_in_flow(&self, gas: &mut Gas<'_>, args: &ActionArgs<'_>, verb: &FlowVerb) {
        self.engine(gas).act_in_flow(args, verb);
    }

    fn reset_victims(&self, gas: &mut Gas<'_>, slot: Slot, goes_on: bool) {
        self.engine(gas).reset_victims(slot, goes_on);
    }

    fn fix_pending_hits(&self, gas: &mut Gas<'_>, slot: Slot) {
        self.engine(gas).fix_pending_hits(slot);
    }

    fn change_item(&self, gas: &mut Gas<'_>, slot: Slot) {
        gas.begin_change();
        self.engine(gas).change_item(slot);
        gas.end_change();
    }

    fn despawning(&self, gas: &mut Gas<'_>, slot: Slot) {
        let mut engine = self.engine(gas);
        engine.finish_death(slot);
        engine.leave_hits_behind(slot);
    }

    fn own_wall(&self, reader: Reader<'_>, from: Vec3, to: Vec3) -> Option<Num> {
        self.code.game.wall_distance(View::new(CombatReader(reader)), from, to)
    }
}
