//! Gives actors their bodies and takes them away, along with their pawns' abilities and items.

use super::{Flow, load_state};
use crate::base::ids::{EffectId, PawnId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Bounds;
use crate::data::catalog::{DurationPolicy, Mode};
use crate::sim::outputs::{Limit, LoadState, Output, PawnStage, Warning};
use crate::state::{ActiveEffect, Body, Context, DeferredEffect, Holding, Life};

/// A spawn point counts as occupied while a solid body is within this distance.
const SPAWN_CLEARANCE: Num = Num::from_int(2);

impl Flow<'_> {
    /// Gives an actor its pawn. A body that is already in play keeps its old pawn until it
    /// respawns.
    pub fn set_pawn(&mut self, slot: Slot, pawn: PawnId) {
        let life = self.life_mut(slot);
        life.pawn = Some(pawn).into();
        if life.stage < PawnStage::DataInitialized as u16 {
            self.set_ready(slot, false);
        }
    }

    /// Takes an actor through each `PawnStage` whose condition holds, so the order in which its
    /// body, pawn and mode arrive cannot matter.
    pub fn advance_pawn(&mut self, slot: Slot) {
        self.advance_pawn_with(slot, |_| {});
    }

    /// As `advance_pawn`, with `adjust` run between the pawn's grants and the mode's
    /// `spawn_effects`.
    #[inline(always)]
    pub(super) fn advance_pawn_with(&mut self, slot: Slot, mut adjust: impl FnMut(&mut Self)) {
        while let Some(&stage) = PawnStage::ALL.get(usize::from(self.life(slot).stage)) {
            let life = self.life(slot);
            let can_take = match stage {
                PawnStage::Spawned => self.state.has::<Body>(slot),
                PawnStage::DataAvailable => {
                    life.pawn.get().is_some() || life.flags.has(Life::SEATED)
                }
                PawnStage::DataInitialized => load_state(&self.state) != LoadState::Loading,
                PawnStage::GameplayReady => true,
            };
            if !can_take {
                return;
            }
            self.life_mut(slot).stage = stage as u16;
            if life.pawn.get().is_some()
                || life.flags.has(Life::SEATED)
                || !life.flags.has(Life::OF_MODE)
            {
                let actor = self.state.id(slot);
                self.emit(Output::Pawn { actor, stage });
            }
            match stage {
                PawnStage::DataInitialized => {
                    self.initialize_pawn(slot, &life);
                    adjust(self);
                    self.apply_spawn_effects(slot, &life);
                }
                PawnStage::GameplayReady => self.set_ready(slot, true),
                PawnStage::Spawned | PawnStage::DataAvailable => {}
            }
        }
    }

    fn initialize_pawn(&mut self, slot: Slot, life: &Life) {
        if let Some(pawn) = life.pawn.get().map(|pawn| &self.catalog.flow.pawns[pawn]) {
            self.set_body_definition(slot, pawn.body);
            self.hold_sets(slot, &pawn.ability_sets, Holding::FROM_PAWN, None);
            pawn.items.iter().for_each(|&item| self.give_item(slot, item));
            self.change_item(slot);
        }
    }

    fn apply_spawn_effects(&mut self, slot: Slot, life: &Life) {
        for &effect in self
            .loaded_mode()
            .filter(|_| life.flags.has(Life::SEATED))
            .iter()
            .flat_map(|it| &it.spawn_effects)
        {
            let (owed, room) =
                (DeferredEffect { effect, spare: [0; 3] }, self.catalog.limits.effects);
            match self.room_for_spawn_effect(slot, effect) {
                Ok(()) => self.apply_spawn_effect(slot, effect),
                Err(limit) => {
                    self.write().remove(slot, |it: &DeferredEffect| *it == owed);
                    if self.state.count::<DeferredEffect>(slot) < usize::from(room) {
                        self.write().push(slot, owed);
                    }
                    let actor = self.state.id(slot);
                    self.warn(actor, Warning::Full(limit));
                }
            }
        }
    }

    fn room_for_spawn_effect(&self, slot: Slot, id: EffectId) -> Result<(), Limit> {
        let effect = &self.catalog.effects[id];
        let stacks = effect.stacking.is_some()
            && self.state.find(slot, |it: &ActiveEffect| it.effect == id).is_some();
        if stacks || effect.duration == DurationPolicy::Instant {
            Ok(())
        } else {
            self.reader().room_for(slot, effect)
        }
    }

    fn apply_spawn_effect(&mut self, slot: Slot, effect: EffectId) {
        let (actor, level) = (self.state.id(slot), self.state.actor(slot).level);
        let spec = self.make_spec(effect, &Context { level, ..Context::between(actor, actor) });
        self.apply_effect(&spec);
    }

    /// Applies the spawn effects that had no room when they were due, if they have now.
    #[inline]
    pub(super) fn apply_deferred_effects(&mut self, slot: Slot) {
        while let Some(owed) = self
            .state
            .find(slot, |it: &DeferredEffect| self.room_for_spawn_effect(slot, it.effect).is_ok())
        {
            self.write().remove(slot, |it: &DeferredEffect| *it == owed);
            self.apply_spawn_effect(slot, owed.effect);
        }
    }

    /// Takes away a body and all that came with it. The actor takes no input until it has another.
    pub fn take_body(&mut self, slot: Slot) {
        let life = self.life(slot);
        if life.pawn.get().is_some() || life.flags.has(Life::SEATED) {
            self.set_ready(slot, false);
        }
        self.begin_change();
        self.release_sets(slot, Holding::FROM_ITEM);
        self.release_sets(slot, Holding::FROM_PAWN);
        self.drop_items(slot, true);
        self.write().clear::<DeferredEffect>(slot);
        self.remove_body(slot);
        self.end_change();
        self.write().rows_mut::<Life>(slot).iter_mut().for_each(|life| life.stage = 0);
    }

    /// Gives an actor a new body at a spawn point; with none in the mode, where the old one was. An
    /// absent player only loses the old one.
    pub(super) fn respawn(&mut self, slot: Slot) {
        let old = self.reader().body(slot).map(|it| (it.position, it.facing));
        self.stop_acting(slot, crate::sim::outputs::EndReason::Despawned);
        self.take_body(slot);
        self.drop_pending_death(slot);
        self.end_death(slot);
        self.forget_old_body(slot);
        if self.is_absent(slot) {
            return;
        }
        let point = self.loaded_mode().and_then(|mode| self.choose_spawn_point(slot, mode));
        let (position, facing) = point.or(old).unwrap_or_default();
        self.place(slot, position, facing);
    }

    /// Chooses among the team's spawn points: the first free one, starting from one that the
    /// actor's own random stream picks.
    fn choose_spawn_point(&mut self, slot: Slot, mode: &Mode) -> Option<(Vec3, Angle)> {
        let team = self.state.actor(slot).team();
        let level = self.state.level(self.catalog);
        let all =
            if mode.spawn_points.is_empty() { &level.spawn_points } else { &mode.spawn_points };
        let points = all
            .iter()
            .filter(|it| it.team.is_none() || it.team == team)
            .map(|it| (it.position, it.facing));
        let count = points.clone().count();
        if mode.fixed_spawns || count < 2 {
            // Points that a team has to itself are dealt among its own members.
            let are_shared = all.iter().all(|it| it.team.is_none());
            let seat = self.life(slot).seat;
            let is_ahead = |other: &Slot| {
                let life = self.life(*other);
                let is_rival = are_shared || self.state.actor(*other).team() == team;
                is_rival && life.flags.has(Life::SEATED) && life.seat < seat
            };
            return points.cycle().nth(self.state.slots().filter(is_ahead).count());
        }
        let first = self.draw(slot, |_, random| random.below(count as u32));
        let mut in_turn = points.cycle().skip(first as usize).take(count);
        let (reader, drawn) = (self.reader(), in_turn.clone().next());
        let is_free = |(position, _): &(Vec3, Angle)| {
            let mut free = true;
            reader.search(&Bounds::around(*position, *position, SPAWN_CLEARANCE), |_, body| {
                free &= reader.definition(body).ghost
                    || (body.position.y - position.y).abs() > SPAWN_CLEARANCE
            });
            free
        };
        in_turn.find(is_free).or(drawn)
    }
}
