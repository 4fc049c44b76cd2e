//! Spawns the actors that a mode places, and resets groups of them to how they began.

use super::{Flow, Spawn};
use crate::base::ids::{Slot, TagId};
use crate::data::catalog::{Mode, PlacedActor};
use crate::sim::phase::Phase;
use crate::state::{Life, Reset, Roster};

impl Flow<'_> {
    /// Spawns the actor at one place in a mode's list.
    pub(super) fn place_actor(&mut self, mode: &Mode, index: usize) {
        let PlacedActor { kind, place, group, .. } = mode.actors[index];
        let spawn =
            Spawn { team: place.team, ..Spawn::kind(kind).at(place.position, place.facing) };
        if let Some(slot) = self.spawn_actor(&spawn) {
            let life = self.life_mut(slot);
            life.flags.set(Life::OF_MODE, true);
            life.placement = group.map_or(0, |_| index as u16 + 1);
        }
    }

    pub(super) fn request_reset(&mut self, group: TagId) {
        if self.loaded_mode().is_some() && self.state.resets.iter().all(|it| it.group != group) {
            self.write().resets().push(Reset { group, spare: [0; 3] });
        }
    }

    /// Despawns what an actor has summoned, which would otherwise pile up with each reset.
    fn dismiss_summons(&mut self, summoner: Slot) {
        let (summoner, slots) = (self.state.id(summoner), self.state.actors.len());
        for slot in
            (0..slots as u16).map(Slot).take(if self.scratch.allows(slots) { slots } else { 0 })
        {
            let actor = self.state.actor(slot);
            if actor.summoner == summoner
                && self.state.slot(actor.id) == Some(slot)
                && actor.player().is_none()
                && !self.reader().is_dead(slot)
                && !self.is_about_to_die(slot)
            {
                self.despawn(slot);
            }
        }
    }

    /// Replaces each actor of the groups that were asked for with a new one. One that is dying is
    /// left to finish, so that its death counts.
    #[cold]
    pub(super) fn reset_groups(&mut self) {
        // A new actor may ask for a reset, which waits for the next frame.
        let asked = self.state.resets.len();
        let is_due = |flow: &Self, actor: &PlacedActor| {
            let holds = |reset: &Reset| {
                actor.group.is_some_and(|it| flow.catalog.subtree(reset.group).contains(it))
            };
            flow.scratch.allows(asked) && flow.state.resets[..asked].iter().any(holds)
        };
        if let Some(mode) = self.loaded_mode() {
            let placed = |life: &Life| {
                usize::from(life.placement).checked_sub(1).filter(|&it| it < mode.actors.len())
            };
            self.for_each_on([Roster::of::<Life>()], |flow, slot| {
                let is_alive = !flow.reader().is_dead(slot) && !flow.is_about_to_die(slot);
                if is_alive
                    && placed(&flow.life(slot)).is_some_and(|it| is_due(flow, &mode.actors[it]))
                {
                    flow.life_mut(slot).flags.set(Life::RESETTING, true);
                }
            });
            self.for_each_on([Roster::of::<Life>()], |flow, slot| {
                let life = flow.life(slot);
                if let Some(index) = placed(&life).filter(|_| life.flags.has(Life::RESETTING)) {
                    flow.dismiss_summons(slot);
                    flow.despawn(slot);
                    if mode.actors[index].stays_dead {
                        flow.place_actor(mode, index);
                    }
                }
            });
            self.despawn_orphans();
            for (index, actor) in mode.actors.iter().enumerate() {
                if !actor.stays_dead && is_due(self, actor) {
                    self.place_actor(mode, index);
                }
            }
        }
        self.write().resets().drain(..asked);
    }
}
