//! Moves bodies: walking, turning, root motion, pushback and falling.

use super::BODIES;
use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::{Footing, Stride};
use crate::data::catalog::{Formula, SectionCombat};
use crate::data::rules::{Faces, ForcedWalk};
use crate::sim::gas::Call;
use crate::sim::phase::Phase;
use crate::state::{Actor, Body, Playback};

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
    /// A speed in metres a second, as one in metres a frame.
    #[inline]
    pub(super) fn per_frame(self, speed: Num) -> Num {
        speed / self.catalog.settings.tick_rate.into()
    }

    /// Where the stick points in the world, at most a metre long.
    pub(super) fn stick(self, slot: Slot, body: &Body) -> Vec3 {
        if let Some(way) = self.forced_way(slot, body) {
            return way;
        }
        let pad = self.state.actor(slot).pad;
        if self.catalog.combat.side_on {
            return self.right(slot) * i32::from(self.axis_sign(pad.move_x)).into();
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
    #[inline(always)]
    fn forced_way(self, slot: Slot, body: &Body) -> Option<Vec3> {
        let (source, way) = self.forced_walk(slot)?;
        self.way_from(source, way, slot, body)
    }

    #[cold]
    fn way_from(self, source: ActorId, way: ForcedWalk, slot: Slot, body: &Body) -> Option<Vec3> {
        let theirs = self.body(self.state.slot(source)?)?;
        let mut apart = (theirs.previous - body.position).flat();
        if self.catalog.combat.side_on {
            apart = self.right(slot) * apart.dot(self.right(slot));
        }
        let touching = self.definition(body).radius + self.definition(theirs).radius;
        Some(match way {
            ForcedWalk::Toward if apart.length() <= touching => Vec3::ZERO,
            ForcedWalk::Toward => apart.normalize_or_zero(),
            ForcedWalk::Away if apart == Vec3::ZERO => -body.facing.direction(),
            ForcedWalk::Away => -apart.normalize_or_zero(),
        })
    }

    /// A charm's last step, cut short where the two bodies touch.
    #[cold]
    fn short_of_charmer(self, slot: Slot, body: &Body, walk: Vec3) -> Option<Vec3> {
        let (source, _) = self.forced_walk(slot).filter(|it| it.1 == ForcedWalk::Toward)?;
        let theirs = self.body(self.state.slot(source)?)?;
        let gap = (theirs.previous - body.position).flat().length()
            - self.definition(body).radius
            - self.definition(theirs).radius;
        (gap < walk.length()).then(|| walk.normalize_or_zero() * gap)
    }

    /// The heading from a body to another actor. The other's position is from the start of the
    /// frame, so that it does not matter who moves first.
    pub(super) fn heading_to(self, body: &Body, other: ActorId) -> Option<Angle> {
        (self.body(self.state.slot(other)?)?.previous - body.position).heading()
    }

    fn wanted_facing(
        self,
        slot: Slot,
        body: &Body,
        stick: Vec3,
        is_tracking: bool,
    ) -> Option<Angle> {
        let (actor, combat) = (self.state.actor(slot), &self.catalog.combat);
        if combat.side_on {
            // A fighter turns at once in neutral, and otherwise only as a 3D fighter's move tracks.
            return (combat.free_axis && is_tracking).then(|| self.heading_to(body, body.lock))?;
        }
        if let Some(way) = self.forced_way(slot, body) {
            return way.heading();
        }
        match self.definition(body).faces {
            // An AI's aim is meant to be less than perfect.
            Faces::Aim if self.ai(slot).is_some() => Some(actor.pad.aim_yaw),
            Faces::Aim => self.heading_to_lock(slot, body).or(Some(actor.pad.aim_yaw)),
            Faces::Movement if !is_tracking && stick != Vec3::ZERO && self.is_on_detour(slot) => {
                stick.heading()
            }
            Faces::Movement => self.heading_to_lock(slot, body).or_else(|| stick.heading()),
        }
    }

    fn stride(self, slot: Slot, body: &Body) -> Stride {
        let (actor, combat, definition) =
            (self.state.actor(slot), &self.catalog.combat, self.definition(body));
        let mut stride = Stride::at(body.position, body.facing);
        stride.frozen = actor.clock.is_frozen(self.state.now());
        if stride.frozen || body.flags.has(Body::SPLATTED) || self.is_carried(slot) {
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
            if let Some(wanted) = self
                .wanted_facing(slot, body, stick, tracking.is_some())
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
                    || body.flags.has(Body::PROXIMITY_GUARD)
                    || (self.is_crouching(slot) && !self.lacks_headroom(slot)));
            if mobile
                && !planted
                && stick != Vec3::ZERO
                && !self.state.matches(slot, &combat.rooted)
            {
                let backs = |_: &&Formula| stick.dot(stride.facing.direction()).snap() < Num::ZERO;
                let speed =
                    definition.back_speed.as_ref().filter(backs).unwrap_or(&definition.speed);
                stride.walk = stick * (self.speed(speed, &call) * combat.tick);
                if self.catalog.uses.forced_walks {
                    stride.walk =
                        self.short_of_charmer(slot, body, stride.walk).unwrap_or(stride.walk);
                }
            }
        }
        if let Some((playback, moves)) = moves.filter(|(_, moves)| !moves.root.is_empty()) {
            let mut by = moves.root_at(playback.position) - moves.root_at(playback.before);
            if moves.mirrors && actor.flags.has(Actor::FACES_LEFT) {
                by.z = -by.z;
            }
            stride.root_motion = by.rotated(stride.facing);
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
    pub(super) fn footing(
        self,
        slot: Slot,
        body: &Body,
        stride: &Stride,
        is_wilful: bool,
    ) -> Footing {
        let own = self.host.move_body(self.0, self.state.id(slot), stride);
        own.unwrap_or_else(|| self.slide(slot, body, stride, is_wilful))
    }
}

impl Combat<'_> {
    #[inline]
    pub fn move_bodies(&mut self) {
        if self.state.any_with::<Body>() {
            self.move_and_separate();
        }
    }

    fn move_and_separate(&mut self) {
        let combat = &self.catalog.combat;
        if combat.feels_walls {
            let slots = self.state.actors.len();
            self.scratch.combat.refused.resize(slots, Vec3::ZERO);
        }
        self.update_guards();
        self.clear_doorways();
        self.for_each_awake([BODIES], Self::move_body);
        self.apply_shoves();
        self.check_dashes();
        combat.max_distance.into_iter().for_each(|it| self.keep_together(it));
        if combat.feels_walls {
            self.for_each_awake([BODIES], Self::feel_wall);
        }
        self.separate_bodies();
        if combat.has_holds {
            self.carry_victims();
        }
        if !self.reader().level().volumes.is_empty() {
            self.update_volumes();
        }
    }

    fn move_body(&mut self, slot: Slot) {
        let (reader, combat) = (self.reader(), &self.catalog.combat);
        let Some(body) = reader.body(slot) else { return };
        let stride = reader.stride(slot, body);
        let is_wilful =
            (stride.pushback, stride.flight, stride.root_motion.y) == Default::default();
        let footing = reader.footing(slot, body, &stride, is_wilful);
        let attacker = reader.state.slot(body.pushed_by).filter(|_| stride.pushback != Vec3::ZERO);
        let (was_airborne, is_stuck) = (
            body.flags.has(Body::AIRBORNE),
            body.flags.has(Body::SPLATTED) || reader.is_carried(slot),
        );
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
        if stride.frozen || is_stuck {
            return;
        }
        if combat.feels_walls {
            self.note_refused(slot, stride.position + stride.total() - footing.position);
        }
        if let Some(attacker) = attacker {
            // The part of the push that the corner took goes to the one who pushed.
            let right = self.reader().right(slot);
            let (push, refused) = (
                stride.pushback.dot(right),
                (stride.position + stride.total() - footing.position).dot(right),
            );
            let recoil = -refused.clamp(push.min(Num::ZERO), push.max(Num::ZERO));
            self.scratch.combat.shoves.push((attacker, right * recoil));
        }
        let mut grounded = footing.grounded && stride.flight.y <= Num::ZERO;
        if has_momentum || !grounded {
            grounded = self.fly_on(slot, &stride, &footing, grounded);
        } else {
            self.set_flag(slot, Body::AIRBORNE, false);
        }
        if was_airborne && grounded {
            self.renew_stick(slot);
        }
        self.set_surface(slot, footing.surface.filter(|_| grounded));
        match grounded {
            _ if !combat.tracks_falls => {}
            true => self.end_fall(slot, stride.position, was_airborne),
            false => self.track_fall(slot, stride.position),
        }
        if combat.side_on {
            self.crouch_if_free(slot);
        }
    }

    /// Sets a body's velocity for the next frame, and lands it. Returns whether it is on the
    /// ground.
    #[inline]
    fn fly_on(
        &mut self,
        slot: Slot,
        stride: &Stride,
        footing: &Footing,
        touches_down: bool,
    ) -> bool {
        let Some(&body) = self.reader().body(slot) else { return touches_down };
        let is_felled = touches_down && body.flags.has(Body::LAUNCHED);
        let meets_ceiling = footing.position.y < stride.position.y + stride.total().y;
        let rise = if touches_down {
            is_felled.then(|| self.take_ground_bounce(slot)).flatten()
        } else {
            let rise = if meets_ceiling { stride.flight.y.min(Num::ZERO) } else { stride.flight.y };
            Some(rise - self.reader().gravity_on(slot, &body))
        };
        self.edit_body(slot, |body| {
            body.push_frames = body.push_frames.saturating_sub(1);
            body.velocity = rise.map_or(Vec3::ZERO, |y| Vec3 { y, ..body.velocity });
        });
        self.set_flag(slot, Body::AIRBORNE, rise.is_some());
        if is_felled && rise.is_none() {
            self.knock_down(slot, body.knockdown);
        }
        rise.is_none()
    }
}
