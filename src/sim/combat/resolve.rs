//! Resolving this frame's contacts: first what each does for its attacker, then what each does
//! to its victim, so that being hit never undoes a hit of the same frame.

use bytemuck::Zeroable;

use super::Combat;
use crate::base::ids::{EffectId, ExecutionHandle, HitId, Index, Serial, Slot, ValueKey};
use crate::base::math::Num;
use crate::data::catalog::{Delivery, Hit, Impact};
use crate::data::rules::Outcome;
use crate::sim::outputs::{self, EndReason, Limit, Output};
use crate::sim::scratch::Contact;
use crate::state::{Body, Combo, Context, EarlierMove, EffectRequest, Row, State, Victim};

impl Hit {
    pub(super) fn impact(&self, outcome: Outcome) -> &Impact {
        if matches!(outcome, Outcome::Hit | Outcome::Armor) { &self.landed } else { &self.blocked }
    }

    pub(super) fn stuns(&self) -> bool {
        self.landed.stun > 0 || self.launch.is_some() || self.knockdown.is_some()
    }
}

impl Combat<'_> {
    pub(super) fn resolve_hits(&mut self, contacts: &mut Vec<Contact>) {
        if contacts.is_empty() {
            return;
        }
        // The order of asking decides only between two of one hit.
        contacts.sort_unstable_by_key(|it| {
            (it.victim, it.distance, it.swing.is_none(), it.hit, it.order)
        });
        self.resolve_clashes(contacts);
        for index in 0..contacts.len() {
            self.scale_contact(&mut contacts[index]);
            let Contact { context, defence, .. } = &contacts[index];
            // A hit that a lasting effect delivers names its ability but no execution, and costs
            // nothing.
            if matches!(defence.outcome, Outcome::Hit | Outcome::Armor)
                && context.execution != Serial::NONE
                && self.pay_for_hit(context)
            {
                self.mark_shots_paid(context.execution_handle(), contacts);
            }
            self.run_contact_actions(&contacts[index]);
        }
        for on_one in contacts.chunk_by(|a, b| a.victim == b.victim) {
            self.strike(on_one);
            self.forget_finished_moves(on_one[0].victim);
        }
        // A grab can put its victim too near, as against a corner.
        let combat = &self.catalog.combat;
        if combat.side_on && contacts.iter().any(|it| combat.hits[it.hit].grab.is_some()) {
            self.separate_bodies();
        }
    }

    /// Marks an execution's other contacts and projectiles as paid for, so that none pays the
    /// `on_hit` costs again, even after the execution has ended.
    fn mark_shots_paid(&mut self, payer: ExecutionHandle, contacts: &mut [Contact]) {
        let flying = self.write().projectiles().iter_mut().map(|it| &mut it.context);
        let shots = contacts.iter_mut().map(|it| &mut it.context).chain(flying);
        let unmarked = shots.filter(|it| it.execution_handle() == payer);
        let fitted = unmarked.fold(true, |fitted, context| fitted & context.mark_paid());
        self.expect_room(fitted, payer.actor, Limit::Values);
    }

    /// Drops the losers of trades and of contested grabs, and breaks throws that meet.
    fn resolve_clashes(&mut self, contacts: &mut Vec<Contact>) {
        let (hits, on_clash) = (&self.catalog.combat.hits, &self.catalog.combat.on_throw_clash);
        let rank = |contact: &Contact| (!hits[contact.hit].throw, hits[contact.hit].priority);
        // A hit with no shape, such as a throw's damage, follows from an exchange already won.
        let trades =
            |it: &Contact| it.swing.is_some() || !matches!(hits[it.hit].delivery, Delivery::Direct);
        for index in 0..contacts.len() {
            let ours = &contacts[index];
            let attacker = self.state.slot(ours.context.source);
            let Some(attacker) = attacker.filter(|&it| it != ours.victim && trades(ours)) else {
                continue;
            };
            let mut theirs = contacts[contacts.partition_point(|it| it.victim < attacker)..]
                .iter()
                .take_while(|it| it.victim == attacker)
                .filter(|it| trades(it) && it.context.source == ours.context.target);
            // A higher hit wins only by landing.
            let lands = |it: &Contact| matches!(it.defence.outcome, Outcome::Hit | Outcome::Armor);
            contacts[index].traded = if theirs.clone().any(|it| rank(it) > rank(ours) && lands(it))
            {
                Some(Outcome::Miss)
            } else {
                (hits[ours.hit].throw && theirs.any(|it| rank(it) == rank(ours)))
                    .then_some(Outcome::Deflect)
            };
        }
        for contact in contacts.iter_mut() {
            let Some(outcome) = contact.traded else { continue };
            (contact.defence.outcome, contact.defence.reaction) = (outcome, None);
            if outcome == Outcome::Deflect {
                self.run_source_actions(on_clash, &contact.context);
            }
        }
        let mut grabbed = None;
        contacts.retain(|it| {
            let grabs = hits[it.hit].grab.is_some() && it.defence.outcome == Outcome::Hit;
            it.defence.outcome != Outcome::Miss
                && !(grabs && grabbed.replace(it.victim) == Some(it.victim))
        });
    }

    fn scale_contact(&mut self, contact: &mut Contact) {
        let combat = &self.catalog.combat;
        let (hit, outcome) = (&combat.hits[contact.hit], contact.defence.outcome);
        let reaction = contact.defence.reaction.map(|index| &combat.reactions[index]);
        let (scaling, earlier_moves, combo) = match outcome {
            Outcome::Hit => self.extend_combo(contact, hit),
            _ => (Num::ONE, 0, 0),
        };
        let decayed =
            hit.landed.stun.saturating_sub(combat.stun_decay.saturating_mul(earlier_moves.into()));
        contact.stun = match outcome {
            Outcome::Hit if hit.landed.stun > 0 => {
                decayed.max(combat.stun_floor.min(hit.landed.stun))
                    + reaction.map_or(0, |it| it.extra_stun)
            }
            Outcome::Block => hit.blocked.stun,
            _ => 0,
        };
        let falloff = hit.falloff.and_then(|curve| self.catalog.curves[curve].as_ref());
        let values = [
            (ValueKey::DISTANCE, contact.distance),
            (ValueKey::FALLOFF, falloff.map_or(Num::ONE, |curve| curve.at(contact.distance))),
            (ValueKey::MATERIAL, contact.material),
            (ValueKey::TEAM, contact.defence.team),
            (ValueKey::SCALING, scaling),
            (ValueKey::FACTOR, reaction.map_or(Num::ONE, |it| it.factor)),
        ];
        let context = &mut contact.context;
        let fitted = values.into_iter().all(|(key, value)| {
            value == context.values.get(key).unwrap_or(key.fallback())
                || context.values.set(key, value.snap())
        });
        self.expect_room(fitted, context.source, Limit::Values);
        let is_named = contact.hit.index() < self.catalog.names.count::<HitId>();
        self.emit(Output::Hit(outputs::Hit {
            attacker: context.source,
            victim: context.target,
            ability: context.ability.get(),
            hit: is_named.then_some(contact.hit),
            outcome,
            reaction: reaction.and_then(|it| it.tag),
            point: context.values.point().unwrap_or_default(),
            combo,
        }));
    }

    /// Requests the hit's effect, and runs its actions and those of the victim's reaction.
    fn run_contact_actions(&mut self, contact: &Contact) {
        let (combat, context) = (&self.catalog.combat, &contact.context);
        let (hit, outcome) = (&combat.hits[contact.hit], contact.defence.outcome);
        let reaction = contact.defence.reaction.map(|index| &combat.reactions[index]);
        let impact = hit.impact(outcome);
        if let Some(effect) = impact.effect.filter(|_| outcome != Outcome::Deflect) {
            self.apply_captured(effect, context);
        }
        if let Some(attacker) = self.state.slot(context.source) {
            self.apply_to_attacker(attacker, contact, hit);
        }
        if outcome != Outcome::Deflect {
            self.run_source_actions(&impact.actions, context);
        }
        if let Some(reaction) = reaction {
            self.run_actions(contact.victim, &reaction.actions, &contact.context);
        }
    }

    fn apply_to_attacker(&mut self, attacker: Slot, contact: &Contact, hit: &Hit) {
        let (context, outcome) = (&contact.context, contact.defence.outcome);
        if let Some(group) = contact.swing {
            let fits =
                self.state.count::<Victim>(attacker) < usize::from(self.catalog.limits.victims);
            if fits {
                self.write().push(attacker, Victim { victim: context.target, group });
            } else {
                // Rather than hit the same victims again, the swing stops.
                self.cancel_where(attacker, EndReason::Interrupted, |_, it| {
                    it.serial == context.execution
                });
            }
            self.expect_room(fits, context.source, Limit::Victims);
            self.freeze(attacker, hit.impact(outcome).stop);
        }
        if outcome == Outcome::Deflect {
            return;
        }
        self.note_contact(attacker, context.execution, outcome == Outcome::Block);
        if hit.grab.is_some() && outcome == Outcome::Hit {
            self.retarget(attacker, context.execution, context.target);
        }
    }

    /// Applies an effect with the source as it was when the hit was collected or launched.
    fn apply_captured(&mut self, effect: EffectId, context: &Context) {
        let mut spec = self.make_spec(effect, context);
        let earlier = self.catalog.effects[effect]
            .carries
            .iter()
            .filter_map(|&key| Some((key, context.values.get(key)?)));
        if !earlier.into_iter().all(|(key, value)| spec.context.values.set(key, value)) {
            spec.flags.set(EffectRequest::OVERFULL, true);
        }
        self.request_effect(&spec);
    }

    /// Adds a hit to the combo. Returns its damage scaling, the number of earlier moves, and the
    /// hits so far.
    fn extend_combo(&mut self, contact: &Contact, hit: &Hit) -> (Num, u16, u16) {
        let (victim, attacker, table) =
            (contact.victim, contact.context.source, &self.catalog.combat.scaling);
        let Some(body) = self.reader().body(victim) else { return (Num::ONE, 0, 1) };
        let (launched, running) =
            (body.flags.has(Body::LAUNCHED), self.reader().combo(victim, attacker));
        let mut combo =
            running.unwrap_or(Combo { attacker, penalty: hit.starter_penalty, ..Combo::zeroed() });
        if !self.reader().has_counted(victim, &combo, contact.context.execution) {
            if combo.last_move != Serial::NONE && self.has_room_on::<EarlierMove>(victim) {
                self.write().push(victim, EarlierMove { attacker, execution: combo.last_move });
            }
            (combo.last_move, combo.moves) =
                (contact.context.execution, combo.moves.saturating_add(1));
            combo.juggle_spent =
                combo.juggle_spent.saturating_add(if launched { hit.juggle_cost } else { 0 });
        }
        combo.hits = combo.hits.saturating_add(1);
        self.write().remove(victim, |it: &Combo| it.attacker == attacker);
        if (running.is_some() || hit.stuns()) && self.has_room_on::<Combo>(victim) {
            self.write().push(victim, combo);
        }
        let earlier = combo.moves.saturating_sub(1);
        let listed = table.get(usize::from(earlier)).or(table.last()).copied().unwrap_or(Num::ONE);
        let lowest = table.iter().copied().min().unwrap_or_default();
        let scaling = if earlier == 0 { listed } else { (listed - combo.penalty).max(lowest) };
        (scaling.max(hit.min_scaling), earlier, combo.hits)
    }

    /// Whether one of a victim's lists that `limits.victims` caps has room for another row.
    fn has_room_on<T: Row>(&mut self, victim: Slot) -> bool {
        let fits = self.state.count::<T>(victim) < usize::from(self.catalog.limits.victims);
        let actor = self.state.id(victim);
        self.expect_room(fits, actor, Limit::Victims);
        fits
    }

    /// Forgets the earlier moves of a combo that cannot hit again.
    fn forget_finished_moves(&mut self, victim: Slot) {
        let is_finished = |state: &State, it: &EarlierMove| {
            let handle = ExecutionHandle { actor: it.attacker, serial: it.execution };
            let flying = state.projectiles.iter().map(|it| &it.context);
            let mut pending = flying.chain(state.hits.all().iter().map(|it| &it.context));
            !state.is_running(handle) && !pending.any(|it| it.execution_handle() == handle)
        };
        while let Some(finished) = self.state.find(victim, |it| is_finished(&self.state, it)) {
            self.write().remove(victim, |it: &EarlierMove| *it == finished);
        }
    }
}
