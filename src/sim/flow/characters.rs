//! Rebuilds an actor under the same id, when it changes kind or a player brings a saved character.

use super::{Flow, load_state};
use crate::base::ids::{ItemId, KindId, Slot, TagId};
use crate::base::loadout::Loadout;
use crate::sim::outputs::{EndReason, LoadState, Warning};
use crate::sim::phase::Phase;
use crate::state::{ChangeRequest, Execution, Holding, Life};

/// The work of putting one of a loadout's entries in place.
const ENTRY_WORK: usize = 64;

impl Flow<'_> {
    pub(super) fn request_kind(&mut self, slot: Slot, kind: KindId) {
        if slot == Slot::GAME {
            let actor = self.state.id(slot);
            return self.warn(actor, Warning::InvalidRequest);
        }
        // Match flow visits the actors that have a `Life`.
        self.life_mut(slot);
        self.set_next_kind(slot, kind);
    }

    /// Makes the change of kind that was asked for, unless that would cut a death short.
    #[inline]
    pub(super) fn change_kind_if_due(&mut self, slot: Slot) {
        let Some(kind) = self.state.actor(slot).next_kind.get() else { return };
        let is_dying = self.is_about_to_die(slot)
            || self.state.find(slot, |it: &Execution| self.catalog.is_death(it.ability)).is_some();
        if !is_dying {
            self.renew(slot, Some(kind), None);
        }
    }

    pub(super) fn bring_character(&mut self, slot: Slot, loadout: &Loadout) {
        let kind = loadout.kind.as_ref().and_then(|it| self.catalog.names.find(it));
        self.renew(slot, kind.or(self.state.actor(slot).kind.get()), Some(loadout));
    }

    /// Replaces all but an actor's id, team, place and score, in one change.
    #[cold]
    fn renew(&mut self, slot: Slot, kind: Option<KindId>, loadout: Option<&Loadout>) {
        let place = self.reader().body(slot).map(|it| (it.position, it.facing));
        self.begin_change();
        self.discard(slot);
        self.start_over(slot, kind, loadout.map(|it| it.level.max(1)));
        let mode = self.loaded_mode().filter(|_| self.life(slot).flags.has(Life::SEATED));
        let own_pawn = kind.and_then(|it| self.catalog.kinds[it].pawn);
        self.life_mut(slot).pawn = own_pawn.or(mode.and_then(|it| it.pawn)).into();
        mode.iter().for_each(|it| self.hold_sets(slot, &it.ability_sets, Holding::FROM_MODE, None));
        loadout.iter().for_each(|it| self.unpack(slot, it));

        let is_waiting = self.is_absent(slot) || load_state(&self.state) == LoadState::Loading;
        if self.is_embodied(slot) && !is_waiting {
            match place {
                Some((position, facing)) => self.place(slot, position, facing),
                None => self.respawn(slot),
            }
            // A pawn's sets and items bring attributes and stats, and `spawn_effects` come last.
            self.advance_pawn_with(slot, |flow| {
                loadout.iter().for_each(|it| flow.refill(slot, it))
            });
        }
        if !is_waiting {
            self.set_ready_without_pawn(slot);
        }
        self.end_change();
    }

    fn discard(&mut self, slot: Slot) {
        self.stop_acting(slot, EndReason::Despawned);
        self.take_body(slot);
        self.drop_items(slot, false);
        self.drop_pending_death(slot);
        self.end_death(slot);
        self.forget_old_body(slot);
        self.release_sets(slot, Holding::FROM_MODE);
        self.strip(slot);
    }

    /// Gives what a character has besides its kind. Names that the rules lack are passed over.
    fn unpack(&mut self, slot: Slot, loadout: &Loadout) {
        let (catalog, actor) = (self.catalog, self.state.id(slot));
        let names = &catalog.names;
        for (name, &more) in &loadout.tags {
            let Some(tag) = names.find::<TagId>(name) else { continue };
            (0..more).for_each(|_| self.add_loose_tag(slot, tag));
            (more..0).for_each(|_| self.remove_loose_tag(slot, tag));
        }
        let request = ChangeRequest::new(ChangeRequest::GRANT, actor);
        let sets = loadout.sets.iter().filter_map(|(name, level)| {
            Some(ChangeRequest { set: Some(names.find(name)?).into(), level: *level, ..request })
        });
        let abilities = loadout.abilities.iter().filter_map(|it| {
            let ability = names.find(&it.name).filter(|&it| catalog.abilities[it].phase.is_none());
            let input = it.input.as_ref().and_then(|it| names.find(it)).into();
            Some(ChangeRequest {
                ability: Some(ability?).into(),
                input,
                level: it.level,
                ..request
            })
        });
        for request in sets.chain(abilities) {
            if self.may_work_on(slot) {
                let receipt = self.next_serial(slot);
                self.serve_grant(&ChangeRequest { receipt, ..request });
            }
        }
        for item in loadout.items.iter().filter_map(|it| names.find::<ItemId>(it)) {
            self.give_item(slot, item);
        }
        for holding in self.write().rows_mut::<Holding>(slot) {
            let Some(item) = holding.item.get() else { continue };
            holding.flags.set(Holding::BROUGHT, true);
            if catalog.flow.items[item].has_named_slots {
                holding.flags.set(Holding::WANTED, false);
            }
        }
        let equipped =
            loadout.equipped.iter().chain(&loadout.worn).filter(|it| loadout.items.contains(it));
        for item in equipped.filter_map(|it| names.find(it)) {
            self.request_equip(slot, Some(item));
        }
        self.change_item(slot);
        self.refill(slot, loadout);
    }

    /// Sets a character's stats and base values.
    fn refill(&mut self, slot: Slot, loadout: &Loadout) {
        let names = &self.catalog.names;
        let entries = loadout.stats.len() + loadout.attributes.len() + loadout.items.len();
        self.scratch.allows(ENTRY_WORK * (entries + loadout.tags.len() + loadout.abilities.len()));
        for (name, &count) in &loadout.stats {
            names.find(name).into_iter().for_each(|tag| self.set_stat(slot, tag, count));
        }
        for (name, &base) in &loadout.attributes {
            names.find(name).into_iter().for_each(|it| self.load_base(slot, it, base));
        }
        let actor = self.state.id(slot);
        self.recompute(actor);
    }
}
