//! Works out a *blow*, which is what one contact does to its victim: the hit's stun, hitstop,
//! pushback and launch, after reactions and combo scaling.

use super::{Combat, CombatReader};
use crate::base::ids::{HitId, Index, ValueKey};
use crate::base::math::Num;
use crate::data::catalog::{Formula, HitValues};
use crate::data::rules::Outcome;
use crate::sim::gas::Call;
use crate::sim::outputs::{self, Limit, Output};
use crate::sim::scratch::{Blow, Contact};
use crate::state::{Body, Context};

impl CombatReader<'_> {
    #[inline]
    fn blow(self, contact: &Contact) -> Blow {
        let (hit, cases) = (&self.catalog.combat.hits[contact.hit], contact.defence.cases);
        let (outcome, call) = (contact.defence.outcome, Call::of(&contact.context));
        let given = |key: fn(&HitValues) -> &Option<Formula>| hit.value(cases, key);
        let frames = |it: &Formula| self.whole(it, &call, 0);
        let is_stopped = matches!(outcome, Outcome::Block | Outcome::Deflect);
        let hitstop = given(|it| &it.blockstop)
            .filter(|_| is_stopped)
            .or(given(|it| &it.hitstop))
            .map_or(0, frames);
        let own = if contact.swing.is_some() { hitstop } else { 0 };
        let mut blow = Blow {
            hitstop,
            attacker_hitstop: given(|it| &it.attacker_hitstop).map_or(own, frames),
            ..Blow::default()
        };
        let mut pushback = given(|it| &it.pushback);
        match outcome {
            Outcome::Armor | Outcome::Deflect | Outcome::Miss => return blow,
            Outcome::Block => {
                blow.stun = given(|it| &it.blockstun).map_or(0, frames);
                pushback = given(|it| &it.block_pushback).or(pushback);
            }
            Outcome::Hit => {
                let speed = |it| self.per_frame(self.signed_length(it, &call));
                let is_upright = |it: &Body| {
                    ![Body::AIRBORNE, Body::LAUNCHED, Body::DOWN]
                        .iter()
                        .any(|&flag| it.flags.has(flag))
                };
                let crumple = given(|it| &it.crumple)
                    .filter(|_| self.body(contact.victim).is_some_and(is_upright));
                blow.crumples = crumple.is_some();
                blow.stun = crumple.or(given(|it| &it.hitstun)).map_or(0, frames);
                let launch = hit.value(cases, |it| &it.launch).filter(|_| !blow.crumples);
                blow.launch = launch.map(|it| it.each_ref().map(speed));
                let gravity = given(|it| &it.gravity).map(|it| self.per_frame(speed(it)));
                blow.gravity = gravity.filter(|it| *it > Num::ZERO);
                blow.knockdown = given(|it| &it.knockdown).map(|it| self.count(it, &call, 0));
            }
        }
        blow.pushback = pushback.map_or(Num::ZERO, |it| self.signed_length(it, &call));
        blow
    }
}

impl Combat<'_> {
    /// Works out a contact's blow and its `hit.` values, adds it to its combo, and reports it.
    pub(super) fn scale_contact(&mut self, contact: &mut Contact) {
        let (combat, defence) = (&self.catalog.combat, contact.defence);
        let (hit, outcome) = (&combat.hits[contact.hit], defence.outcome);
        let reaction = defence.reaction.map(|index| &combat.reactions[index]);
        let falloff = hit.falloff.and_then(|curve| self.catalog.curves[curve].as_ref());
        let values = [
            (ValueKey::DISTANCE, contact.distance),
            (ValueKey::FALLOFF, falloff.map_or(Num::ONE, |curve| curve.at(contact.distance))),
            (ValueKey::MATERIAL, contact.material),
            (ValueKey::TEAM, defence.team),
            (
                ValueKey::FACTOR,
                reaction.map_or(defence.part_factor, |it| it.factor * defence.part_factor),
            ),
        ];
        self.set_hit_values(&mut contact.context, values);
        for (key, formula) in hit.layers(defence.cases).skip(1).flat_map(|it| &it.caller) {
            let value = self.evaluate(formula, &Call::of(&contact.context));
            let fitted = contact.context.values.set(*key, value);
            self.expect_room(fitted, contact.context.source, Limit::Values);
        }
        let (scaling, earlier_moves, combo) = match outcome {
            Outcome::Hit => self.extend_combo(contact, hit),
            _ => (Num::ONE, 0, 0),
        };
        self.set_hit_values(&mut contact.context, [(ValueKey::SCALING, scaling)]);
        contact.blow = self.reader().blow(contact);
        let (context, blow) = (&contact.context, &mut contact.blow);
        blow.stun = match outcome {
            _ if blow.stun == 0 => 0,
            Outcome::Hit => {
                let decayed = blow
                    .stun
                    .saturating_sub(combat.stun_decay.saturating_mul(earlier_moves.into()));
                decayed
                    .max(combat.stun_floor.min(blow.stun))
                    .saturating_add(reaction.map_or(0, |it| it.extra_stun))
            }
            _ => blow.stun.saturating_sub(reaction.map_or(0, |it| it.less_blockstun)),
        };
        blow.pushback = reaction.map_or(blow.pushback, |it| blow.pushback * it.pushback_factor);
        let is_named = contact.hit.index() < self.catalog.names.count::<HitId>();
        self.emit(Output::Hit(outputs::Hit {
            attacker: context.source,
            victim: context.target,
            ability: context.ability.get(),
            hit: is_named.then_some(contact.hit),
            outcome,
            reaction: reaction.and_then(|it| it.tag),
            part: defence.part,
            point: context.values.point().unwrap_or_default(),
            combo,
        }));
    }

    /// Sets the values that differ from what the context would give anyway.
    #[inline]
    fn set_hit_values<const N: usize>(
        &mut self,
        context: &mut Context,
        values: [(ValueKey, Num); N],
    ) {
        let fitted = values.into_iter().all(|(key, value)| {
            value == context.values.get(key).unwrap_or(key.fallback())
                || context.values.set(key, value.snap())
        });
        self.expect_room(fitted, context.source, Limit::Values);
    }
}
