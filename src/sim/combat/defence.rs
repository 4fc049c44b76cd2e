//! Deciding whether a hit lands, is blocked, meets a reaction or passes through. Nothing here
//! changes the state.

use super::CombatReader;
use crate::base::ids::{HitId, Slot, TagId, Team};
use crate::base::math::{Angle, Num, Vec3};
use crate::data::catalog::{Cases, Formula, Hit, Part, Reaction, SectionEnd};
use crate::data::rules::{MovePart, Outcome, Side, Situation, Stance};
use crate::sim::gas::Call;
use crate::sim::scratch::Defence;
use crate::state::{Body, Context, Playback};

/// A hit that is being delivered, before it has found its victims.
#[derive(Clone, Copy)]
pub(super) struct Attack<'a> {
    pub id: HitId,
    pub hit: &'a Hit,
    pub context: &'a Context,
    /// Whether the context was captured at a projectile's launch, and keeps the values that it had
    /// then.
    pub carried: bool,
    pub team: Option<Team>,
    /// The point that the hit comes from. `facing` is the way that it goes.
    pub origin: Vec3,
    pub facing: Angle,
    pub pitch: Angle,
    /// Whether the attack is a projectile or its splash.
    pub is_projectile: bool,
    /// The height above `origin` from which the line of sight to a victim is tested.
    pub lift: Num,
}

impl CombatReader<'_> {
    pub(super) fn friendly_fire(self) -> Num {
        self.state
            .loaded_mode(self.catalog)
            .and_then(|mode| mode.friendly_fire)
            .unwrap_or(self.catalog.combat.friendly_fire)
    }

    /// How `victim` takes the attack on one of its boxes, or `None` if the attack passes through
    /// it.
    pub(super) fn defence(
        self,
        attack: &Attack<'_>,
        victim: Slot,
        part: Option<&Part>,
    ) -> Option<Defence> {
        let (hit, combat, tags) = (attack.hit, &self.catalog.combat, self.state.tags(victim));
        let (actor, body) = (self.state.actor(victim), self.body(victim));
        let is_owner = actor.id == attack.context.source;
        let allied = is_owner || (attack.team.is_some() && attack.team == actor.team());
        let team = match hit.team {
            None if allied => {
                Some(self.friendly_fire()).filter(|factor| !is_owner && *factor > Num::ZERO)?
            }
            Some(Side::Others) if is_owner => return None,
            Some(Side::Enemies) if allied => return None,
            Some(Side::Allies) if !allied => return None,
            _ => Num::ONE,
        };
        let to_attacker = body.map_or(Vec3::ZERO, |body| (attack.origin - body.position).flat());
        let facing = body.map_or(Angle::ZERO, |body| body.facing);
        if self.is_dead(victim)
            || combat.invulnerable.matches(tags)
            || !hit.target_requires.matches(tags)
            || !hit.arc.holds(attack.facing, -to_attacker)
            || !hit.from.holds(facing, to_attacker)
            || body.is_some_and(|body| self.is_unhittable(attack, victim, body))
        {
            return None;
        }
        let part_tags = part.map_or(&[][..], |it| &it.tags);
        let fits = |it: &Reaction| {
            !(hit.throw && it.outcome == Outcome::Block)
                && it.victim.matches(tags)
                && it.hit.matches(&hit.tags[..])
                && it.part.matches(part_tags)
                && self.is_attacker_of(it, attack.context)
                && (it.during.is_empty()
                    || self.move_part(victim).is_some_and(|part| it.during.contains(&part)))
                && it.from.holds(facing, to_attacker)
        };
        let outcome_of = |reaction: Option<usize>| {
            reaction.map_or(Outcome::Hit, |it| combat.reactions[it].outcome)
        };
        let lands = Outcome::lands;
        let mut reaction =
            combat.reactions.iter().position(|it| it.guard_within.is_none() && fits(it));
        let mut outcome = outcome_of(reaction);
        if lands(outcome) && self.guards(attack, victim, to_attacker) {
            let is_in_time =
                |it: &Reaction| it.guard_within.is_some_and(|it| self.is_guard_new(victim, it));
            reaction = combat.reactions.iter().position(|it| is_in_time(it) && fits(it));
            outcome = Some(outcome_of(reaction)).filter(|&it| !lands(it)).unwrap_or(Outcome::Block);
        }
        (outcome != Outcome::Miss).then(|| Defence {
            outcome,
            reaction,
            team,
            part: part_tags.first().copied(),
            part_factor: part.map_or(Num::ONE, |it| it.factor),
            part_effect: part.and_then(|it| it.apply).filter(|it| hit.part_effects.contains(it)),
            cases: self.cases(attack, victim, part_tags),
        })
    }

    /// Which of a hit's cases a victim matches.
    #[inline]
    fn cases(self, attack: &Attack<'_>, victim: Slot, part: &[TagId]) -> Cases {
        let is_in = |situation: &Situation| {
            let stance = self.body(victim).map_or(Stance::Standing, |it| self.stance(victim, it));
            match situation {
                Situation::Standing => stance == Stance::Standing,
                Situation::Crouching => stance == Stance::Crouching,
                Situation::Airborne => stance == Stance::Airborne,
                Situation::Downed => stance == Stance::Downed,
                Situation::CounterHit => {
                    matches!(self.move_part(victim), Some(MovePart::Startup | MovePart::Active))
                }
                Situation::Punished => self.move_part(victim) == Some(MovePart::Recovery),
            }
        };
        let is_true = |formula: &Formula| {
            let context = Context { target: self.state.id(victim), ..*attack.context };
            self.evaluate(formula, &Call::of(&context)) != Num::ZERO
        };
        Cases(attack.hit.cases.iter().enumerate().fold(0, |bits, (index, case)| {
            let holds = (case.against.is_empty() || case.against.iter().any(is_in))
                && case.victim.matches(self.state.tags(victim))
                && case.part.matches(part)
                && case.condition.as_ref().is_none_or(is_true);
            bits | u16::from(holds) << index
        }))
    }

    fn is_unhittable(self, attack: &Attack<'_>, victim: Slot, body: &Body) -> bool {
        let (combat, stun_ended) = (&self.catalog.combat, self.state.actor(victim).barred_until);
        let protected = || {
            stun_ended > 0
                && self.state.local_time(victim)
                    < stun_ended.saturating_add(combat.throw_protection)
        };
        let overdrawn = || {
            let combo = self.combo(victim, attack.context);
            let is_paid = combo.is_some_and(|it| self.has_counted(victim, &it, attack.context));
            !is_paid
                && combo.map_or(0, |it| it.juggle_spent).saturating_add(attack.hit.juggle_cost)
                    > combat.juggle_points
        };
        self.is_intangible(victim, body)
            || (body.flags.has(Body::DOWN) && (!attack.hit.hits_downed || overdrawn()))
            || (attack.hit.throw
                && !body.flags.has(Body::DOWN)
                && !body.flags.has(Body::CRUMPLING)
                && (body.flags.has(Body::AIRBORNE) || body.flags.has(Body::STUNNED) || protected()))
            || (body.flags.has(Body::LAUNCHED) && overdrawn())
    }

    /// How far through its own attack an actor is. A section with no hits of its own is startup
    /// if it leads to some, and recovery if it follows some.
    pub fn move_part(self, slot: Slot) -> Option<MovePart> {
        let playback = self.state.first::<Playback>(slot)?;
        let (section, touched) = (self.catalog.section(playback), playback.touched());
        if let Some(active) = section.moves.active {
            return Some(match active.overlaps(touched) {
                true => MovePart::Active,
                false if touched.last < active.first => MovePart::Startup,
                false => MovePart::Recovery,
            });
        }
        let sections = &self.catalog.timelines[playback.timeline].sections;
        let was_active = playback.flags.has(Playback::WAS_ACTIVE);
        // A held or looping section is left by a jump, which usually goes to the next.
        let next = |&index: &usize| match sections.get(index)?.then {
            SectionEnd::Play(next) if usize::from(next) != index => Some(next.into()),
            SectionEnd::Play(_) | SectionEnd::Hold if !was_active => Some(index + 1),
            _ => None,
        };
        let ahead = std::iter::successors(Some(playback.section.into()), next).take(sections.len());
        match ahead.filter_map(|it| sections.get(it)).any(|it| it.moves.active.is_some()) {
            true => Some(MovePart::Startup),
            false => was_active.then_some(MovePart::Recovery),
        }
    }
}
