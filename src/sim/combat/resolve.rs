//! Resolves this frame's contacts in two passes: first each one's effects and actions, then its
//! stun and pushback on the victim. So being hit never undoes a hit that the victim lands on the
//! same frame.

use super::Combat;
use crate::base::ids::{EffectId, ExecutionHandle, Serial, Slot};
use crate::data::catalog::{Delivery, Hit};
use crate::data::rules::Outcome;
use crate::sim::outputs::{EndReason, Limit};
use crate::sim::scratch::Contact;
use crate::state::{Context, EffectRequest, Victim};

impl Combat<'_> {
    pub(super) fn resolve_hits(&mut self, contacts: &mut Vec<Contact>) {
        if contacts.is_empty() {
            return;
        }
        // Two blasts on one point are equally near, so the tie goes by each attacker's own
        // distance. The order of the requests decides only between two copies of the same hit.
        let reader = self.reader();
        let key = |it: &Contact| (it.victim, it.distance, it.swing.is_none(), it.hit);
        let apart = |it: &Contact| {
            Some(reader.position_of(it.context.source)?.distance(reader.body(it.victim)?.position))
        };
        contacts.sort_unstable_by(|a, b| {
            key(a).cmp(&key(b)).then_with(|| (apart(a), a.order).cmp(&(apart(b), b.order)))
        });
        self.resolve_clashes(contacts);
        for index in 0..contacts.len() {
            self.scale_contact(&mut contacts[index]);
            let Contact { context, defence, .. } = &contacts[index];
            // A hit that a lasting effect delivers names its ability but no execution, and costs
            // nothing.
            if defence.outcome.lands()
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
            // A hit of higher priority wins the trade only if it lands.
            let lands = |it: &Contact| it.defence.outcome.lands();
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

    /// Requests the hit's effect, and runs its actions and those of the victim's reaction.
    fn run_contact_actions(&mut self, contact: &Contact) {
        let (combat, context) = (&self.catalog.combat, &contact.context);
        let (hit, outcome) = (&combat.hits[contact.hit], contact.defence.outcome);
        let reaction = contact.defence.reaction.map(|index| &combat.reactions[index]);
        let (cases, lands) = (contact.defence.cases, outcome.lands());
        let effect = hit.value(cases, |it| if lands { &it.apply } else { &it.chip });
        if let Some(&effect) = effect.filter(|_| outcome != Outcome::Deflect) {
            self.apply_captured(effect, context);
        }
        if let Some(effect) = contact.defence.part_effect.filter(|_| lands) {
            self.apply_captured(effect, context);
        }
        if let Some(attacker) = self.state.slot(context.source) {
            self.apply_to_attacker(attacker, contact, hit);
        }
        for values in hit.layers(cases).filter(|_| outcome != Outcome::Deflect) {
            self.run_source_actions(if lands { &values.on_hit } else { &values.on_block }, context);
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
        }
        if contact.swing.is_some() || contact.blow.attacker_hitstop > 0 {
            self.freeze(attacker, contact.blow.attacker_hitstop);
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
}
