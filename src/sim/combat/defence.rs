//! Deciding whether a hit lands, is blocked, meets a reaction or passes through. Nothing here
//! changes the state.

use super::CombatReader;
use crate::base::ids::{ActorId, HitId, Serial, Slot, Team};
use crate::base::math::{Angle, Num, Vec3};
use crate::data::catalog::{Hit, Reaction, SectionEnd};
use crate::data::rules::{Guard, MovePart, Outcome, Side};
use crate::sim::scratch::Defence;
use crate::state::{Body, Combo, Context, EarlierMove, Playback};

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

    /// How `victim` takes the attack, or `None` if the attack passes through it.
    pub(super) fn defence(self, attack: &Attack<'_>, victim: Slot) -> Option<Defence> {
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
        let fits = |it: &Reaction| {
            !(hit.throw && it.outcome == Outcome::Block)
                && it.victim.matches(tags)
                && it.hit.matches(&hit.tags[..])
                && self.is_attacker_of(it, attack.context)
                && (it.during.is_empty()
                    || self.move_part(victim).is_some_and(|part| it.during.contains(&part)))
                && it.from.holds(facing, to_attacker)
        };
        let reaction = combat.reactions.iter().position(fits);
        let defence = Defence {
            outcome: reaction.map_or(Outcome::Hit, |it| combat.reactions[it].outcome),
            reaction,
            team,
        };
        match defence.outcome {
            Outcome::Miss => None,
            Outcome::Hit | Outcome::Armor if self.guards(attack, victim, to_attacker) => {
                Some(Defence { outcome: Outcome::Block, reaction: None, team })
            }
            _ => Some(defence),
        }
    }

    fn is_unhittable(self, attack: &Attack<'_>, victim: Slot, body: &Body) -> bool {
        let (combat, stun_ended) = (&self.catalog.combat, self.state.actor(victim).barred_until);
        let protected = || {
            stun_ended > 0
                && self.state.local_time(victim)
                    < stun_ended.saturating_add(combat.throw_protection)
        };
        let overdrawn = || {
            let combo = self.combo(victim, attack.context.source);
            let is_paid =
                combo.is_some_and(|it| self.has_counted(victim, &it, attack.context.execution));
            !is_paid
                && combo.map_or(0, |it| it.juggle_spent).saturating_add(attack.hit.juggle_cost)
                    > combat.juggle_points
        };
        self.definition(body).ghost
            || body.flags.has(Body::DOWN)
            || (attack.hit.throw
                && (body.flags.has(Body::AIRBORNE) || body.flags.has(Body::STUNNED) || protected()))
            || (body.flags.has(Body::LAUNCHED) && overdrawn())
    }

    pub(super) fn combo(self, victim: Slot, attacker: ActorId) -> Option<Combo> {
        self.state.find(victim, |it: &Combo| it.attacker == attacker)
    }

    /// Whether a hit of this execution belongs to a move that the combo has counted.
    pub(super) fn has_counted(self, victim: Slot, combo: &Combo, execution: Serial) -> bool {
        let earlier = EarlierMove { attacker: combo.attacker, execution };
        execution != Serial::NONE
            && (execution == combo.last_move || self.state.rows(victim).contains(&earlier))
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

    fn guards(self, attack: &Attack<'_>, victim: Slot, to_attacker: Vec3) -> bool {
        let (combat, body) = (&self.catalog.combat, self.body(victim));
        let right_height = match attack.hit.guard {
            Guard::Any => true,
            Guard::Low => self.is_crouching(victim),
            Guard::Overhead => !self.is_crouching(victim),
            Guard::None => false,
        };
        if !right_height
            || body.is_some_and(|it| it.flags.has(Body::AIRBORNE) || it.flags.has(Body::HITSTUN))
        {
            return false;
        }
        if combat.guarding.matches(self.state.tags(victim)) {
            return combat.guard_arc.holds(body.map_or(Angle::ZERO, |it| it.facing), to_attacker);
        }
        body.filter(|_| combat.hold_back_to_guard).is_some_and(|body| {
            // The guard is held away from where the attacker is now, whichever way the victim faces
            // or the hit comes. That is what makes a cross-up work.
            let attacker = self.position_of(attack.context.source);
            let to_attacker = attacker.map_or(to_attacker, |it| it - body.position);
            let ahead = if to_attacker.x == Num::ZERO { body.facing.cos() } else { to_attacker.x };
            let holds_away =
                Num::from(i32::from(self.axis_sign(self.state.actor(victim).pad.move_x)))
                    == -ahead.signum();
            body.flags.has(Body::BLOCKSTUN) || (holds_away && self.is_neutral(victim, body))
        })
    }
}
