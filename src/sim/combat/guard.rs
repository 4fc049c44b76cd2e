//! Blocking: whether a guard blocks a hit, the timing of instant blocks, and proximity guard.

use super::defence::Attack;
use super::{BODIES, Combat, CombatReader};
use crate::base::ids::Slot;
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Bounds;
use crate::data::catalog::Delivery;
use crate::data::rules::{Guard, MovePart};
use crate::sim::phase::Phase;
use crate::state::{Actor, Body, NEVER, Playback, Posture};

impl CombatReader<'_> {
    pub(super) fn guards(self, attack: &Attack<'_>, victim: Slot, to_attacker: Vec3) -> bool {
        let (combat, body) = (&self.catalog.combat, self.body(victim));
        let flags = body.map(|it| it.flags).unwrap_or_default();
        let is_right_guard = match attack.hit.guard {
            Guard::None => false,
            guard if flags.has(Body::AIRBORNE) => combat.air_guard && guard != Guard::Ground,
            Guard::Any | Guard::Ground => true,
            Guard::Low => self.is_crouching(victim),
            Guard::Overhead => !self.is_crouching(victim),
        };
        if !is_right_guard || flags.has(Body::HITSTUN) || flags.has(Body::DOWN) {
            return false;
        }
        if self.state.matches(victim, &combat.guarding) {
            return combat.guard_arc.holds(body.map_or(Angle::ZERO, |it| it.facing), to_attacker);
        }
        body.filter(|_| combat.hold_back_to_guard).is_some_and(|body| {
            // The guard is held away from where the attacker is now, whichever way the victim faces
            // or the hit comes. That is what makes a cross-up work.
            let is_assist = |it| self.is_hidden(it) || self.is_benched(it);
            let faced = || self.nearest_enemy(victim, body.position, Num::MAX, |_, _| true);
            // An assist is blocked away from the fighter who called it.
            let attacker = self.state.slot(attack.context.source);
            let attacker = attacker.map(|it| is_assist(it).then(faced).flatten().unwrap_or(it));
            let (attacker, right) =
                (attacker.and_then(|it| self.body(it)).map(|it| it.position), self.right(victim));
            let ahead = match attacker.map_or(to_attacker, |it| it - body.position).dot(right) {
                Num::ZERO => body.facing.direction().dot(right),
                ahead => ahead,
            };
            let held = self.axis_sign(self.state.actor(victim).pad.move_x);
            let holds_away = Num::from(i32::from(held)) == -ahead.signum();
            flags.has(Body::BLOCKSTUN) || (holds_away && self.is_free_to_guard(victim))
        })
    }

    /// Whether holding back would block. A freeze does not take a guard down.
    fn is_free_to_guard(self, slot: Slot) -> bool {
        !self.state.has::<Playback>(slot) && self.is_free(slot)
    }

    /// Whether the actor's guard went up within these frames, and has blocked nothing yet.
    /// Blockstop stops the actor's clock, so one press would otherwise be in time for every hit of
    /// a fireball.
    pub(super) fn is_guard_new(self, slot: Slot, within: u32) -> bool {
        let posture = self.state.first::<Posture>(slot).filter(|it| it.has_blocked == 0);
        let age = posture.and_then(|it| self.state.local_time(slot).checked_sub(it.guarding_since));
        age.is_some_and(|it| it < within)
    }

    fn holds_back(self, slot: Slot) -> bool {
        let actor = self.state.actor(slot);
        let back = if actor.flags.has(Actor::FACES_LEFT) { 1 } else { -1 };
        self.catalog.combat.hold_back_to_guard && self.axis_sign(actor.pad.move_x) == back
    }

    /// Whether an enemy's attack, or a hostile projectile that has not flown past, is within
    /// `range`.
    fn is_threatened(self, slot: Slot, body: &Body, range: Num) -> bool {
        let is_near = |at: Vec3| (at - body.position).flat().length().snap() <= range;
        let mut is_attacked = false;
        self.search(
            &Bounds::around(body.position, body.position, range + Num::ONE),
            |other, theirs| {
                is_attacked |= is_near(theirs.position)
                    && self.is_enemy(slot, other, theirs)
                    && matches!(self.move_part(other), Some(MovePart::Startup | MovePart::Active));
            },
        );
        let actor = self.state.actor(slot);
        is_attacked
            || self.state.projectiles.iter().any(|it| {
                let is_leaving = it.velocity.dot((body.position - it.position).flat()) < Num::ZERO;
                is_near(it.position)
                    && !is_leaving
                    && matches!(self.catalog.combat.hits[it.hit].delivery, Delivery::Projectile(_))
                    && it.context.source != actor.id
                    && (it.team().is_none() || it.team() != actor.team())
            })
    }
}

impl Combat<'_> {
    /// Follows guards going up and down. It runs before any body moves.
    #[inline]
    pub(super) fn update_guards(&mut self) {
        let combat = &self.catalog.combat;
        if combat.times_guards || combat.proximity_guard.is_some() {
            self.for_each_awake([BODIES], Self::update_guard);
        }
    }

    fn update_guard(&mut self, slot: Slot) {
        let (reader, combat) = (self.reader(), &self.catalog.combat);
        let Some(body) = reader.body(slot) else { return };
        let holds_back = reader.holds_back(slot);
        let is_up = holds_back || reader.state.matches(slot, &combat.guarding);
        let braces = holds_back
            && combat.proximity_guard.is_some_and(|range| {
                !body.flags.has(Body::AIRBORNE)
                    && reader.is_free_to_guard(slot)
                    && reader.is_threatened(slot, body, range)
            });
        let was_up =
            || reader.state.first::<Posture>(slot).is_some_and(|it| it.guarding_since != NEVER);
        if combat.times_guards && is_up != was_up() {
            let since = if is_up { self.state.local_time(slot) } else { NEVER };
            self.edit_posture(slot, |it| (it.guarding_since, it.has_blocked) = (since, 0));
        }
        self.set_flag(slot, Body::PROXIMITY_GUARD, braces);
    }
}
