//! Giving an actor what the patched rules now grant it, and taking back what they no longer do.

use std::collections::BTreeMap;

use super::rule_grants::{self, GrantedAbility, RuleGrant, RuleGrants};
use crate::base::ids::*;
use crate::data::catalog::AbilityGrant;
use crate::sim::outputs::{EffectChange, EndReason, PawnStage};
use crate::sim::step::Engine;
use crate::state::*;

/// Takes an actor from what its `saved` rules granted to what is `due` under today's.
pub(super) fn update(engine: &mut Engine<'_>, slot: Slot, saved: &RuleGrants, due: &RuleGrants) {
    let mut grants = Grants { engine: engine.reborrow(), slot };
    grants.apply_grant_changes(due.without(saved), &saved.without(due));
    grants.update_held_sets();
    grants.drop_broken_ties();
}

struct Grants<'p> {
    engine: Engine<'p>,
    slot: Slot,
}

impl Grants<'_> {
    /// Grants what the patch added, then removes what it withdrew. In that order, something that
    /// only moved between sets is never lost.
    fn apply_grant_changes(&mut self, added: RuleGrants, withdrawn: &RuleGrants) {
        let Self { engine, slot } = self;
        let (catalog, slot, actor) = (engine.catalog, *slot, *engine.state.actor(*slot));
        for &RuleGrant { thing, .. } in &added.attributes {
            engine.add_attributes(slot, &[thing], &[]);
        }
        for &RuleGrant { thing, .. } in &withdrawn.attributes {
            engine.remove_attributes(slot, &[thing]);
        }
        for &RuleGrant { thing, .. } in &added.tags {
            engine.add_loose_tag(slot, thing);
        }
        for &RuleGrant { thing, .. } in &withdrawn.tags {
            engine.remove_loose_tag(slot, thing);
        }
        for &(tag, count) in actor.kind.get().iter().flat_map(|&kind| &catalog.kinds[kind].stats) {
            if added.stats.iter().any(|it| it.thing == tag) && engine.state.stat(slot, tag) == 0 {
                engine.set_stat(slot, tag, count);
            }
        }
        self.apply_ability_changes(added.abilities, &withdrawn.abilities);
        self.apply_effect_changes(&added.effects, &withdrawn.effects);
    }

    fn apply_ability_changes(
        &mut self,
        mut added: Vec<RuleGrant<GrantedAbility>>,
        withdrawn: &[RuleGrant<GrantedAbility>],
    ) {
        let Self { engine, slot } = self;
        let (catalog, slot, actor) = (engine.catalog, *slot, *engine.state.actor(*slot));
        let definitions: Vec<(_, AbilityGrant)> =
            rule_grants::abilities(catalog, &engine.state, slot).collect();
        for &RuleGrant { giver, thing: GrantedAbility { ability, input, .. } } in withdrawn {
            let is_it = |it: &Grant| (it.giver, it.ability, it.input) == (giver, ability, input);
            let Some(grant) = engine.state.find(slot, is_it) else { continue };
            // An ability whose grant changed only its button or level keeps running.
            let replacement =
                added.iter().position(|it| (it.giver, it.thing.ability) == (giver, ability));
            if let Some(GrantedAbility { input, level, .. }) =
                replacement.map(|it| added.remove(it).thing)
            {
                let level = if level > 0 { level } else { grant.level };
                engine.store_grant(slot, Grant { input, level, ..grant });
            } else if !grant.flags.has(Grant::KEEP_ON_REMOVAL) {
                let serial = grant.serial;
                engine.end_where(slot, EndReason::Revoked, |it| it.grant == serial);
                engine.state_mut().remove(slot, |it: &Grant| it.serial == serial);
            }
        }
        for rule_grant in added {
            let Some((_, definition)) = definitions.iter().find(|it| it.0 == rule_grant) else {
                continue;
            };
            let effect = engine.state.effect(slot, rule_grant.giver);
            let (source, level) =
                effect.map_or((actor.id, actor.level), |it| (it.source, it.level));
            engine.give_ability(slot, definition, rule_grant.giver, source, level);
        }
        for grant in engine.state.rows::<Grant>(slot).to_vec() {
            engine.listen_for(slot, grant.ability);
        }
    }

    fn apply_effect_changes(
        &mut self,
        added: &[RuleGrant<EffectId>],
        withdrawn: &[RuleGrant<EffectId>],
    ) {
        let Self { engine, slot } = self;
        let (slot, Actor { id, level, .. }) = (*slot, *engine.state.actor(*slot));
        for &RuleGrant { giver, thing } in withdrawn {
            let is_it = |it: &ActiveEffect| (it.effect, it.tie) == (thing, giver);
            if let Some(row) = engine.state.find(slot, is_it) {
                engine.drop_effect(slot, row.serial, EffectChange::Removed);
            }
        }
        for &RuleGrant { giver, thing } in added {
            let spec = engine.make_spec(thing, &Context { level, ..Context::between(id, id) });
            engine.apply_effect(&EffectRequest { serial: giver, ..spec });
        }
    }

    /// Updates the ability sets that the actor has from its mode, pawn and equipped item.
    fn update_held_sets(&mut self) {
        let Self { engine, slot } = self;
        let (flow, slot) = (&engine.catalog.flow, *slot);
        let life = engine.state.row::<Life>(slot, 0);
        let seated = life.is_some_and(|it| it.flags.has(Life::SEATED));
        let mode = engine.state.matches.first().and_then(|it| it.mode.get()).filter(|_| seated);
        let pawn = life.filter(|it| it.stage >= PawnStage::DataInitialized as u16);
        let rows = engine.state.rows::<Holding>(slot);
        let equipped =
            rows.iter().filter(|it| it.flags.has(Holding::EQUIPPED)).filter_map(|it| it.item.get());
        // The receipts of an item that is gone, or whose `slots` have changed, no longer grant
        // anything.
        let mut of_items: BTreeMap<_, Vec<_>> =
            rows.iter().map(|it| (it.giver.get(), Vec::new())).collect();
        for item in equipped {
            let giver = Some(item).filter(|&it| flow.items[it].has_named_slots);
            of_items.entry(giver).or_default().extend(&flow.items[item].ability_sets);
        }
        // An empty hand can be deliberate only if the rules have an action that unequips.
        let lost_its_item = !engine.catalog.uses.unequips
            || rows.iter().any(|it| it.flags.has(Holding::FROM_ITEM) && it.giver.get().is_none());
        let of_mode = mode.map(|it| flow.modes[it].ability_sets.clone());
        let of_pawn =
            pawn.and_then(|it| it.pawn.get()).map(|it| flow.pawns[it].ability_sets.clone());
        let due = [(Holding::FROM_MODE, of_mode), (Holding::FROM_PAWN, of_pawn)];
        let due = due.into_iter().map(|(from, sets)| (from, None, sets.unwrap_or_default()));
        for (from, giver, mut due) in
            due.chain(of_items.into_iter().map(|(giver, sets)| (Holding::FROM_ITEM, giver, sets)))
        {
            let is_its = |it: &&Holding| it.flags.has(from) && it.giver.get() == giver;
            for holding in engine.state.rows::<Holding>(slot).to_vec().iter().filter(is_its) {
                let receipt = engine.state.find(slot, |it: &SetGrant| it.serial == holding.receipt);
                let set = receipt.and_then(|it| it.set.get());
                if let Some(place) = due.iter().position(|&it| Some(it) == set) {
                    due.remove(place);
                    continue;
                }
                engine.state_mut().remove(slot, |it: &Holding| it == holding);
                receipt.iter().for_each(|receipt| engine.revoke(slot, receipt));
            }
            engine.hold_sets(slot, &due, from, giver);
        }
        // If the item in hand is gone, the first remaining item takes its place.
        let is_plain =
            |item: Option<ItemId>| item.is_some_and(|it| !flow.items[it].has_named_slots);
        if lost_its_item && engine.state.find(slot, |it: &Holding| is_plain(it.chosen())).is_none()
        {
            let first = engine.state_mut().find_mut(slot, |it: &Holding| is_plain(it.item.get()));
            first.into_iter().for_each(|it| it.flags.set(Holding::WANTED, true));
        }
    }

    /// Removes the effects and grants that were tied to an execution that was left out.
    fn drop_broken_ties(&mut self) {
        let (engine, slot) = (&mut self.engine, self.slot);
        for row in engine.state.rows::<ActiveEffect>(slot).to_vec() {
            let tie = ExecutionHandle { actor: row.source, serial: row.tie };
            if row.flags.has(ActiveEffect::TIED_TO_SOURCE) && !engine.state.is_running(tie) {
                engine.drop_effect(slot, row.serial, EffectChange::Removed);
            }
        }
        for row in engine.state.rows::<SetGrant>(slot).to_vec() {
            let is_loose =
                row.tie != ExecutionHandle::default() && !engine.state.is_running(row.tie);
            if is_loose && engine.state.find(slot, |it: &SetGrant| *it == row).is_some() {
                engine.revoke(slot, &row);
            }
        }
    }
}
