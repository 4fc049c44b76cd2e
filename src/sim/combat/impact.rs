//! Applies one frame's hits to a victim. Their order does not matter: the longest hitstop, the
//! longest stun and the strongest pushback win, and ties are averaged.

use super::Combat;
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Num, Vec3};
use crate::data::catalog::Grab;
use crate::data::rules::Outcome;
use crate::sim::scratch::Contact;
use crate::state::{Body, Flags, NEVER};

/// How a hit stuns. Of two that last as long, the later in this list counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StunKind {
    Hitstun,
    Crumple,
    Knockdown,
    Launch,
}

#[derive(Clone, Copy)]
struct Stun {
    /// The frames until the victim can act.
    frames: u32,
    kind: StunKind,
    knockdown: u16,
    velocity: Vec3,
}

fn mean(vectors: impl Iterator<Item = Vec3>) -> Vec3 {
    let (sum, count) = vectors.fold((Vec3::ZERO, 0), |(sum, count), it| (sum + it, count + 1));
    if count > 1 { sum / Num::from_int(count) } else { sum }
}

impl Combat<'_> {
    /// Applies all of this frame's contacts with one victim.
    pub(super) fn strike(&mut self, contacts: &[Contact]) {
        let (victim, hits) = (contacts[0].victim, &self.catalog.combat.hits);
        for contact in contacts {
            self.freeze(victim, contact.blow.hitstop);
            self.add_threat(victim, contact.context.source);
        }
        self.push_back(contacts);
        let mut landed = contacts.iter().filter(|it| it.defence.outcome == Outcome::Hit);
        let grab = landed.find_map(|it| Some((hits[it.hit].grab?, it)));
        if let Some((Grab { offset, turn, .. }, Contact { origin: (feet, facing), .. })) = grab {
            self.drag(victim, *feet + offset.rotated(*facing), *facing + turn);
        }
        self.stun_victim(contacts);
        if let Some((grab, contact)) = grab.filter(|it| it.0.holds) {
            self.take_hold(victim, contact.context.execution_handle(), grab);
        }
    }

    fn stun_victim(&mut self, contacts: &[Contact]) {
        let victim = contacts[0].victim;
        let with = |outcome| contacts.iter().filter(move |it| it.defence.outcome == outcome);
        if self.catalog.combat.times_guards && with(Outcome::Block).next().is_some() {
            self.edit_posture(victim, |it| it.has_blocked = 1);
        }
        let blockstun = with(Outcome::Block).map(|it| it.blow.stun).max().unwrap_or(0);
        let stuns = with(Outcome::Hit).filter_map(|it| Some((self.stun_of(it)?, it)));
        let Some((longest, contact)) = stuns
            .clone()
            .max_by_key(|(it, contact)| (it.frames, it.kind, it.knockdown, contact.hit))
        else {
            return self.stun(victim, Body::BLOCKSTUN, blockstun);
        };
        let equals = stuns.filter(|(it, _)| (it.frames, it.kind) == (longest.frames, longest.kind));
        let velocity = mean(equals.map(|it| it.0.velocity));

        // The victim may be crouching only because of the move that is about to be interrupted, so
        // keep the crouch as a flag.
        if self.catalog.combat.side_on && self.reader().is_crouching(victim) {
            self.set_flag(victim, Body::CROUCHING, true);
        }
        self.interrupt(victim);
        let kind = if blockstun > longest.frames { StunKind::Hitstun } else { longest.kind };
        if kind == StunKind::Launch {
            [Body::DOWN, Body::SPLATTED]
                .into_iter()
                .for_each(|flag| self.set_flag(victim, flag, false));
        }
        // A crumple's own frames come before those of its knockdown.
        let frames = if kind == StunKind::Crumple { contact.blow.stun } else { longest.frames };
        self.stun(victim, Body::HITSTUN, frames.max(blockstun).max(1));
        self.set_flag(victim, Body::CRUMPLING, kind == StunKind::Crumple);
        match kind {
            StunKind::Hitstun => {}
            StunKind::Crumple => self.edit_body(victim, |body| body.knockdown = longest.knockdown),
            StunKind::Knockdown => self.knock_down(victim, longest.knockdown),
            StunKind::Launch => {
                self.edit_body(victim, |body| {
                    (body.velocity, body.knockdown) = (velocity, longest.knockdown)
                });
                self.set_flag(victim, Body::LAUNCHED, true);
                self.bar(victim, NEVER);
            }
        }
        if self.catalog.combat.has_tumbles {
            self.start_tumble(contact, kind == StunKind::Launch);
        }
    }

    fn push_back(&mut self, contacts: &[Contact]) {
        let combat = &self.catalog.combat;
        let distance = |it: &Contact| it.blow.pushback;
        let most = contacts.iter().map(|it| distance(it).abs()).max();
        let Some(most) = most.filter(|it| *it != Num::ZERO) else { return };
        let strongest = contacts.iter().filter(|it| distance(it).abs() == most);
        let push = mean(strongest.clone().map(|it| it.away * distance(it)));
        // Corner pushback goes to the attacker only if exactly one attacker pushed.
        let pushers = strongest.filter(|it| {
            combat.side_on && !it.is_projectile && it.context.source != it.context.target
        });
        let pushers = pushers.map(|it| it.context.source);
        let pushed_by =
            pushers.reduce(|a, b| if a == b { a } else { ActorId::NONE }).unwrap_or(ActorId::NONE);
        self.start_push(contacts[0].victim, push, pushed_by);
    }

    /// Slides a body over the next frames, in place of any earlier push.
    pub(super) fn start_push(&mut self, slot: Slot, by: Vec3, pushed_by: ActorId) {
        let frames = self.catalog.combat.pushback_time;
        let push = by / frames.into();
        // A body that sticks to a wall stays put.
        if self.reader().body(slot).is_some_and(|it| it.flags.has(Body::SPLATTED)) {
            return;
        }
        self.edit_body(slot, |body| {
            (body.push, body.push_frames, body.pushed_by) = ([push.x, push.z], frames, pushed_by);
        });
    }

    /// How a hit that has landed would stun its victim, if it were the only one.
    fn stun_of(&self, contact: &Contact) -> Option<Stun> {
        let combat = &self.catalog.combat;
        let blow = Some(&contact.blow).filter(|it| it.stuns())?;
        let knockdown = blow.knockdown.unwrap_or(combat.knockdown);
        let hitstun =
            Stun { frames: blow.stun, kind: StunKind::Hitstun, knockdown, velocity: Vec3::ZERO };
        let Some(body) = self.reader().body(contact.victim) else { return Some(hitstun) };
        let velocity = match blow.launch {
            _ if blow.crumples => {
                let frames = blow.stun.saturating_add(knockdown.into());
                return Some(Stun { frames, kind: StunKind::Crumple, ..hitstun });
            }
            Some([away, up]) => Vec3 { y: up, ..contact.away * away },
            // A launched body is stunned until it lands, whatever a hitstun says.
            None if blow.knockdown.is_none() && body.flags.has(Body::LAUNCHED) => {
                return Some(Stun { frames: 0, ..hitstun });
            }
            None if blow.knockdown.is_none() => return Some(hitstun),
            None if body.flags.has(Body::AIRBORNE) => body.velocity,
            None => {
                return Some(Stun {
                    frames: knockdown.into(),
                    kind: StunKind::Knockdown,
                    ..hitstun
                });
            }
        };
        let gravity = blow.gravity.unwrap_or(combat.gravity);
        // After n frames a body has risen by n × (rise + gravity ÷ 2) − n² × gravity ÷ 2.
        let (rise, height) =
            (velocity.y + gravity * Num::HALF, self.reader().altitude(contact.victim, body));
        let flight = (rise + (rise * rise + gravity * (height + height)).sqrt()) / gravity;
        let frames =
            flight.snap().ceil().to_int().max(1).unsigned_abs().saturating_add(knockdown.into());
        Some(Stun { frames, kind: StunKind::Launch, knockdown, velocity })
    }

    /// Stuns the victim, in place of any stun from an earlier frame.
    fn stun(&mut self, victim: Slot, kind: Flags, frames: u32) {
        let flags = self.reader().body(victim).map(|it| it.flags).unwrap_or_default();
        if frames == 0 || flags.has(Body::LAUNCHED) || flags.has(Body::DOWN) {
            return;
        }
        self.bar(victim, frames);
        if kind == Body::HITSTUN || !flags.has(Body::HITSTUN) {
            self.set_flag(victim, kind, true);
            self.set_flag(victim, Body::BLOCKSTUN, kind == Body::BLOCKSTUN);
        }
    }
}
