//! Walking, turning, root motion, pushback and falling.

use super::BODIES;
use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::{Footing, Stride};
use crate::data::catalog::SectionCombat;
use crate::data::rules::{Faces, ForcedWalk};
use crate::sim::gas::Call;
use crate::sim::phase::Phase;
use crate::state::{Body, Playback};

/// A turn of fewer steps of an `Angle` than this in a frame is slow.
const SLOW_TURN: Num = Num::from_int(64);

impl SectionCombat {
    /// How far the root has moved by a position in the section.
    fn root_at(&self, position: u32) -> Vec3 {
        let (frame, part) = ((position / Playback::UNIT) as usize, position % Playback::UNIT);
        let at = |frame| self.root_after(frame);
        match part {
            0 => at(frame),
            _ => at(frame).lerp(at(frame + 1), Num::ratio(part as i32, Playback::UNIT as i32)),
        }
    }

    /// Where a body's feet were as one of the frames that it has just played ended.
    pub(super) fn feet_after(&self, frame: u16, playback: &Playback, body: &Body) -> Vec3 {
        if frame >= playback.frame() {
            return body.position;
        }
        let by = |position| {
            (self.root_at(position) - self.root_at(playback.before)).rotated(body.facing)
        };
        let (feet, whole) =
            (body.previous + by(u32::from(frame) * Playback::UNIT), by(playback.position));
        // If a wall or a body stopped the move, the feet were never farther on than they are now.
        let way = whole.normalize_or_zero();
        let lost = (body.previous + whole - body.position).dot(way);
        feet - way * (feet - body.position).dot(way).min(lost).max(Num::ZERO)
    }
}

impl CombatReader<'_> {
    /// Where the stick points in the world, at most a metre long.
    pub(super) fn stick(self, slot: Slot, body: &Body) -> Vec3 {
        if let Some(way) = self.forced_way(slot, body) {
            return way;
        }
        let pad = self.state.actor(slot).pad;
        if self.catalog.combat.side_on {
            return Vec3 { x: i32::from(self.axis_sign(pad.move_x)).into(), ..Vec3::ZERO };
        }
        if (pad.move_x, pad.move_y) == (0, 0) {
            return Vec3::ZERO;
        }
        let [x, y] = pad.axes();
        let stick = match self.definition(body).stick_follows_aim {
            true => Vec3::new(y, Num::ZERO, -x).rotated(pad.aim_yaw),
            false => Vec3::new(x, Num::ZERO, y),
        };
        if stick.length_squared() > Num::ONE { stick.normalize_or_zero() } else { stick }
    }

    /// The direction in which a fear or a charm makes a body walk.
    #[inline]
    fn forced_way(self, slot: Slot, body: &Body) -> Option<Vec3> {
        let (source, way) = self.forced_walk(slot)?;
        let theirs = self.body(self.state.slot(source)?)?;
        let mut apart = (theirs.previous - body.position).flat();
        apart.z = if self.catalog.combat.side_on { Num::ZERO } else { apart.z };
        let touching = self.definition(body).radius + self.definition(theirs).radius;
        Some(match way {
            ForcedWalk::Toward if apart.length() <= touching => Vec3::ZERO,
            ForcedWalk::Toward => apart.normalize_or_zero(),
            ForcedWalk::Away if apart == Vec3::ZERO => -body.facing.direction(),
            ForcedWalk::Away => -apart.normalize_or_zero(),
        })
    }

    /// The heading from a body to another actor. The other's position is from the start of the
    /// frame, so that it does not matter who moves first.
    pub(super) fn heading_to(self, body: &Body, other: ActorId) -> Option<Angle> {
        (self.body(self.state.slot(other)?)?.previous - body.position).heading()
    }

    fn wanted_facing(self, slot: Slot, body: &Body, stick: Vec3) -> Option<Angle> {
        let actor = self.state.actor(slot);
        if let Some(way) = self.forced_way(slot, body) {
            return way.heading();
        }
        match self.definition(body).faces {
            // An AI's aim is meant to be less than perfect.
            Faces::Aim if self.ai(slot).is_some() => Some(actor.pad.aim_yaw),
            Faces::Aim => self.heading_to(body, body.lock).or(Some(actor.pad.aim_yaw)),
            Faces::Movement => self.heading_to(body, body.lock).or_else(|| stick.heading()),
        }
    }

    fn stride(self, slot: Slot, body: &Body) -> Stride {
        let (actor, combat, definition) =
            (self.state.actor(slot), &self.catalog.combat, self.definition(body));
        let mut stride = Stride::at(body.position, body.facing);
        stride.frozen = actor.clock.is_frozen(self.state.now());
        if stride.frozen {
            return stride;
        }
        let playback =
            self.state.first::<Playback>(slot).filter(|it| it.flags.has(Playback::MOVED));
        let moves = playback.map(|playback| (playback, &self.catalog.section(playback).moves));
        let tracking = moves.and_then(|(playback, moves)| {
            moves.turning.iter().find(|it| it.0.overlaps(playback.touched()))
        });
        let mobile = self.is_mobile(slot);
        if mobile || tracking.is_some() {
            let (stick, call) = (self.stick(slot, body), Call::for_actor(actor.id, actor.level));
            if let Some(wanted) = (!combat.side_on)
                .then(|| self.wanted_facing(slot, body, stick))
                .flatten()
                .filter(|it| *it != body.facing)
            {
                let own_rate = |rate| {
                    let degrees =
                        (self.evaluate(rate, &call) * combat.tick).clamp(Num::ZERO, 180.into());
                    let steps = degrees * Num::ratio(65_536, 360);
                    // Rounding each frame's turn would be a large part of a slow one.
                    match steps < SLOW_TURN {
                        true => {
                            Angle::from_bits(steps.share_at(self.state.local_time(slot)) as u16)
                        }
                        false => Angle::from_degrees(degrees),
                    }
                };
                let rate =
                    tracking.map(|it| it.1).or_else(|| definition.turn_rate.as_ref().map(own_rate));
                stride.facing = body.facing.turn_toward(wanted, rate.unwrap_or(Angle::HALF));
            }
            let planted = combat.side_on
                && (body.flags.has(Body::AIRBORNE)
                    || (self.is_crouching(slot) && !self.lacks_headroom(slot)));
            if mobile
                && !planted
                && stick != Vec3::ZERO
                && !combat.rooted.matches(self.state.tags(slot))
            {
                stride.walk = stick * (self.speed(&definition.speed, &call) * combat.tick);
            }
        }
        if let Some((playback, moves)) = moves.filter(|(_, moves)| !moves.root.is_empty()) {
            stride.root_motion = (moves.root_at(playback.position)
                - moves.root_at(playback.before))
            .rotated(stride.facing);
        }
        if body.push_frames > 0 {
            stride.pushback = Vec3::new(body.push[0], Num::ZERO, body.push[1]);
        }
        // An animation that lifts the body carries it.
        if stride.root_motion.y == Num::ZERO {
            stride.flight = body.velocity;
        }
        stride
    }

    /// Where a stride ends, according to the game's own character controller or else to ours.
    #[inline(always)]
    pub(super) fn footing(self, slot: Slot, body: &Body, stride: &Stride) -> Footing {
        self.host.move_body(self.0, self.state.id(slot), stride).unwrap_or_else(|| {
            let total = stride.total();
            if total == Vec3::ZERO && body.position.y == self.catalog.combat.arena.min.y {
                return Footing::new(body.position, stride.facing, true);
            }
            let combat = &self.catalog.combat;
            let walls =
                if self.scratch.allows(4 * combat.walls.len()) { &combat.walls[..] } else { &[] };
            let (position, grounded) = self.cylinder(slot, body).slide(total, &combat.arena, walls);
            Footing::new(position, stride.facing, grounded)
        })
    }
}

impl Combat<'_> {
    pub fn move_bodies(&mut self) {
        if !self.state.any_with::<Body>() {
            return;
        }
        self.for_each_on([BODIES], Self::move_body);
        self.apply_shoves();
        self.check_dashes();
        self.separate_bodies();
    }

    fn move_body(&mut self, slot: Slot) {
        let (reader, combat) = (self.reader(), &self.catalog.combat);
        let Some(body) = reader.body(slot) else { return };
        let stride = reader.stride(slot, body);
        let footing = reader.footing(slot, body, &stride);
        let attacker = reader.state.slot(body.pushed_by).filter(|_| stride.pushback != Vec3::ZERO);
        let was_airborne = body.flags.has(Body::AIRBORNE);
        let has_moved = body.position != footing.position;
        let has_momentum =
            body.velocity != Vec3::ZERO || body.push_frames > 0 || body.flags.has(Body::LAUNCHED);
        if reader.is_dash(body, stride.total()) {
            self.scratch.combat.dashes.push(slot);
        }
        if has_moved {
            self.edit_body(slot, |body| body.position = footing.position);
        }
        self.set_facing(slot, footing.facing);
        if stride.frozen {
            return;
        }
        if let Some(attacker) = attacker {
            // The part of the push that the corner took goes to the one who pushed.
            let (push, refused) =
                (stride.pushback.x, stride.position.x + stride.total().x - footing.position.x);
            let recoil = -refused.clamp(push.min(Num::ZERO), push.max(Num::ZERO));
            self.scratch.combat.shoves.push((attacker, Vec3 { x: recoil, ..Vec3::ZERO }));
        }
        let grounded = footing.grounded && stride.flight.y <= Num::ZERO;
        let mut lands = None;
        if has_momentum || !grounded {
            let meets_ceiling = footing.position.y < stride.position.y + stride.total().y;
            let rise = if meets_ceiling { stride.flight.y.min(Num::ZERO) } else { stride.flight.y };
            self.edit_body(slot, |body| {
                body.push_frames = body.push_frames.saturating_sub(1);
                body.velocity = match grounded {
                    true => Vec3::ZERO,
                    false => Vec3 { y: rise - combat.gravity, ..body.velocity },
                };
                lands = (grounded && body.flags.has(Body::LAUNCHED)).then_some(body.knockdown);
            });
        }
        self.set_flag(slot, Body::AIRBORNE, !grounded);
        if let Some(frames) = lands {
            self.knock_down(slot, frames);
        }
        if was_airborne && grounded {
            self.renew_stick(slot);
        }
        if combat.side_on {
            self.crouch_if_free(slot);
        }
    }

    pub(super) fn knock_down(&mut self, slot: Slot, frames: u16) {
        self.set_flag(slot, Body::DOWN, true);
        [Body::LAUNCHED, Body::HITSTUN]
            .into_iter()
            .for_each(|flag| self.set_flag(slot, flag, false));
        self.bar(slot, frames.into());
    }
}
