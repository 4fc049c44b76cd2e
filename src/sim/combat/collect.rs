//! Finding this frame's contacts: swings, named hits and rays.

use super::meet::Blow;
use crate::base::ids::{ActorId, HitId, Slot, ValueKey};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::{Cylinder, Shape};
use crate::data::catalog::{Delivery, FrameRange, Ray};
use crate::data::rules::Faces;
use crate::sim::gas::{Call, Engine, Reader};
use crate::sim::outputs::{CueKind, Limit, Warning};
use crate::state::{Body, Contact, Context, HitRequest, Playback, Roster, Struck, Touch};

impl<'a> Engine<'a> {
    pub fn request_hit(&mut self, request: &HitRequest) {
        let fitted = self.state.hits.push(*request);
        self.expect_room(fitted, request.context.source, Limit::Requests);
    }

    pub(super) fn collect_hits(&mut self, contacts: &mut Vec<Contact>) {
        if self.scratch.fray.has_bodies {
            let swinging = [Roster::of::<Playback>(), Roster::of::<Struck>()];
            self.for_each_on(swinging, |engine, slot| engine.collect_swings(slot, contacts));
        }
        self.serve(|state| &mut state.hits, |engine, request| engine.deliver(request, contacts));
        self.fly_projectiles(contacts);
    }

    /// A blow from where `origin` stands, or from the context's point if that is nobody.
    pub(super) fn blow<'b>(&self, id: HitId, context: &'b Context, origin: ActorId) -> Blow<'b>
    where
        'a: 'b,
    {
        let reader = self.reader();
        let body_of = |actor| reader.state.slot(actor).and_then(|slot| reader.body(slot));
        Blow {
            id,
            hit: &self.catalog.combat.hits[id],
            context,
            carried: false,
            team: reader
                .state
                .slot(context.source)
                .and_then(|slot| reader.state.actor(slot).team()),
            origin: body_of(origin)
                .map(|it| it.position)
                .or(context.values.point())
                .unwrap_or_default(),
            lift: reader
                .state
                .slot(origin)
                .zip(body_of(origin))
                .map_or(Num::ZERO, |(slot, body)| reader.cylinder(slot, body).height * Num::HALF),
            facing: body_of(origin).or(body_of(context.source)).map_or(Angle::ZERO, |it| it.facing),
        }
    }

    fn collect_swings(&mut self, slot: Slot, contacts: &mut Vec<Contact>) {
        let Some(playback) = self.state.row::<Playback>(slot, 0) else {
            return self.state.clear::<Struck>(slot);
        };
        if !playback.flags.has(Playback::MOVED) || !self.state.has::<Body>(slot) {
            return;
        }
        let moves = &self.catalog.section(&playback).moves;
        for &(_, id) in moves.hits.iter().filter(|it| it.0.overlaps(playback.touched())) {
            self.collect_swing(slot, &playback, id, contacts);
        }
    }

    /// Each frame that was played is tried from where root motion had the body on it.
    fn collect_swing(
        &mut self,
        slot: Slot,
        playback: &Playback,
        id: HitId,
        contacts: &mut Vec<Contact>,
    ) {
        let (hit, moves) = (&self.catalog.combat.hits[id], &self.catalog.section(playback).moves);
        let Delivery::Swing { frames, group, reach, .. } = hit.delivery else { return };
        let Some(execution) = self.state.execution(slot, playback.execution) else { return };
        let Some(&body) = self.reader().body(slot) else { return };
        let context = self.reader().execution_context(slot, &execution);
        let (mut blow, earlier) = (self.blow(id, &context, context.source), contacts.len());
        // A grab does not let go of one victim to take another on its next frame.
        let held = |it: &&Struck| hit.grab.is_some() && it.group == group;
        let room = usize::from(hit.nearest)
            .saturating_sub(self.state.rows(slot).iter().filter(held).count());
        let mut left = playback.touched();
        (left.first, left.last) = (left.first.max(frames.first), left.last.min(frames.last));
        while left.first <= left.last {
            let last = if moves.root.is_empty() { left.last } else { left.first };
            if !moves.root.is_empty() {
                blow.origin = moves.feet_after(last, playback, &body);
            }
            let is_new = |reader: Reader<'_>, victim| {
                let struck = Struck { victim: reader.state.id(victim), group };
                // Another hit of the group may have touched it on this very frame.
                let mine = contacts
                    .iter()
                    .rev()
                    .take_while(|it| it.swing.is_some() && it.context.source == context.source);
                victim != slot
                    && !reader.state.rows(slot).contains(&struck)
                    && !mine.into_iter().any(|it| (it.victim, it.swing) == (victim, Some(group)))
            };
            let shapes = hit.delivery.shapes_on(FrameRange { last, ..left });
            self.find_touches(&blow, shapes.iter().flatten(), reach, is_new);
            let room = room.saturating_sub(contacts.len() - earlier);
            self.scratch.fray.touches.truncate(room);
            self.make_contacts(&blow, Some(group), contacts);
            left.first = last + 1;
        }
        // A grab brings its victim along.
        contacts[earlier..].iter_mut().for_each(|it| it.origin.0 = body.position);
    }

    /// Fills the scratch list with the bodies that some shapes touch.
    pub(super) fn find_touches<'s>(
        &mut self,
        blow: &Blow<'_>,
        shapes: impl Iterator<Item = &'s Shape> + Clone,
        reach: Num,
        wanted: impl Fn(Reader<'_>, Slot) -> bool,
    ) {
        self.gather(|reader, touches| {
            reader.search_along(blow.origin, blow.origin, reach, |victim, body| {
                if !wanted(reader, victim) {
                    return;
                }
                let seen = Cylinder {
                    feet: (body.position - blow.origin).unrotated(blow.facing),
                    ..reader.cylinder(victim, body)
                };
                let Some(point) = shapes.clone().find_map(|shape| shape.touch(seen)) else {
                    return;
                };
                let eye = Vec3 { y: blow.origin.y + blow.lift, ..blow.origin };
                if let Some(meeting) = reader.meet(blow, victim)
                    && (blow.hit.through_walls || !reader.shelters(eye, victim, body))
                {
                    let point = Vec3 { y: blow.origin.y + point.y, ..body.position };
                    touches.push(Touch {
                        distance: blow.origin.distance(body.position),
                        victim,
                        point,
                        meeting,
                        aimed: false,
                    });
                }
            });
        });
    }

    /// Fills the scratch list with the bodies in the way of a moving sphere.
    pub(super) fn find_in_path(
        &mut self,
        blow: &Blow<'_>,
        direction: Vec3,
        range: Num,
        radius: Num,
        skipped: &[ActorId],
    ) {
        self.gather(|reader, touches| {
            reader.search_along(
                blow.origin,
                blow.origin + direction * range,
                radius,
                |victim, body| {
                    let actor = reader.state.id(victim);
                    if actor == blow.context.source || skipped.contains(&actor) {
                        return;
                    }
                    let Some(distance) = reader.cylinder(victim, body).inflated(radius).ray(
                        blow.origin,
                        direction,
                        range,
                    ) else {
                        return;
                    };
                    // A shot comes from the way that it flies, even if it starts past the middle.
                    let from_behind = Blow { origin: body.position - direction, ..*blow };
                    if let Some(meeting) = reader.meet(&from_behind, victim) {
                        touches.push(Touch {
                            distance,
                            victim,
                            point: blow.origin + direction * distance,
                            meeting,
                            aimed: true,
                        });
                    }
                },
            );
        });
    }

    /// Replaces the scratch list of touches, and puts it in order: nearest first, then by id.
    fn gather(&mut self, find: impl FnOnce(Reader<'_>, &mut Vec<Touch>)) {
        let mut touches = std::mem::take(&mut self.scratch.fray.touches);
        touches.clear();
        find(self.reader(), &mut touches);
        touches.sort_unstable_by_key(|it| (it.distance, it.victim));
        self.scratch.fray.touches = touches;
    }

    /// Turns the scratch list into contacts, with what their effects read of the attacker now.
    pub(super) fn make_contacts(
        &mut self,
        blow: &Blow<'_>,
        swing: Option<u32>,
        contacts: &mut Vec<Contact>,
    ) {
        for index in 0..self.scratch.fray.touches.len().min(blow.hit.nearest.into()) {
            if contacts.len() >= self.catalog.limits.request_capacity() {
                return self.warn(blow.context.source, Warning::Full(Limit::Requests));
            }
            let Touch { distance, victim, point, meeting, aimed } =
                self.scratch.fray.touches[index];
            let body = self.reader().body(victim).copied();
            let mut context = Context { target: self.state.id(victim), ..self.charged(blow) };
            let fitted = context.values.set_point(point);
            self.expect_room(fitted, context.source, Limit::Values);
            let apart = body
                .filter(|_| !aimed)
                .map_or(Vec3::ZERO, |body| (body.position - blow.origin).flat());
            contacts.push(Contact {
                context,
                hit: blow.id,
                victim,
                meeting,
                swing,
                distance,
                material: body
                    .map_or(Num::ONE, |body| self.reader().material(&body, aimed.then_some(point))),
                away: if apart == Vec3::ZERO {
                    blow.facing.direction()
                } else {
                    apart.normalize_or_zero()
                },
                origin: (blow.origin, blow.facing),
                order: contacts.len() as u32,
                stun: 0,
            });
        }
    }

    /// The context with the hit's caller values, and the readings that its effects take of their
    /// source. Readings that it already has, as a projectile's does, are kept.
    pub(super) fn charged(&mut self, blow: &Blow<'_>) -> Context {
        let (hit, context) = (blow.hit, blow.context);
        let mut charged = *context;
        for (key, formula) in hit.caller.iter().filter(|_| !blow.carried) {
            let value = self.evaluate(formula, &Call::of(context));
            let fitted = charged.values.set(*key, value);
            self.expect_room(fitted, context.source, Limit::Values);
        }
        for effect in [hit.landed.effect, hit.blocked.effect].into_iter().flatten() {
            let spec = self.make_spec(effect, context);
            let mut readings = spec.context.values.iter().filter(|(key, _)| {
                key.as_capture().is_some() && context.values.get(*key).is_none()
            });
            let fitted = readings.all(|(key, value)| charged.values.set(key, value));
            self.expect_room(fitted, context.source, Limit::Values);
        }
        charged
    }

    fn deliver(&mut self, request: &HitRequest, contacts: &mut Vec<Contact>) {
        if request.ask != HitRequest::DELIVER {
            return self.take_handed_hit(request, contacts);
        }
        let blow = self.blow(request.hit, &request.context, request.origin);
        match &blow.hit.delivery {
            Delivery::Direct | Delivery::Swing { .. } => self.land_directly(&blow, None, contacts),
            Delivery::Burst(shape) => self.burst(&blow, shape, contacts),
            Delivery::Ray(ray) => self.shoot(&blow, ray, contacts),
            Delivery::Projectile(_) | Delivery::Area { .. } => self.launch(&blow),
        }
    }

    pub(super) fn land_directly(
        &mut self,
        blow: &Blow<'_>,
        swing: Option<u32>,
        contacts: &mut Vec<Contact>,
    ) {
        let Some(victim) = self.slot_or_warn(blow.context.target) else { return };
        self.gather(|reader, touches| {
            let given = blow.context.values.point();
            let point = given.or(reader.centre_of(blow.context.target)).unwrap_or(blow.origin);
            let feet = reader.position_of(blow.context.target).unwrap_or(point);
            let distance = blow
                .context
                .values
                .get(ValueKey::DISTANCE)
                .unwrap_or_else(|| blow.origin.distance(feet));
            touches.extend(reader.meet(blow, victim).map(|meeting| Touch {
                distance,
                victim,
                point,
                meeting,
                aimed: given.is_some(),
            }));
        });
        self.make_contacts(blow, swing, contacts);
    }

    pub(super) fn burst(&mut self, blow: &Blow<'_>, shape: &Shape, contacts: &mut Vec<Contact>) {
        self.find_touches(blow, std::iter::once(shape), shape.reach(), |_, _| true);
        self.make_contacts(blow, None, contacts);
    }

    /// Each shooter's own stream spreads its pellets evenly over a disc.
    fn shoot(&mut self, blow: &Blow<'_>, ray: &Ray, contacts: &mut Vec<Contact>) {
        let call = Call::of(blow.context);
        let (spread, pitch) =
            (self.evaluate(&ray.spread, &call), self.reader().pitch(blow.context.source));
        let shot = Blow { origin: self.reader().muzzle(blow, ray.offset), ..*blow };
        for _ in 0..ray.pellets {
            let [aside, up] = match spread > Num::ZERO {
                false => [Angle::ZERO; 2],
                true => self.draw(self.roller(&call), |_, random| {
                    let (stray, around) =
                        (spread * random.unit().sqrt(), Angle::from_bits(random.next_u32() as u16));
                    [around.cos(), around.sin()].map(|part| Angle::from_degrees(stray * part))
                }),
            };
            let direction = aim(blow.facing + aside, pitch + up);
            let range =
                self.reader().wall_along(shot.origin, direction, ray.range).unwrap_or(ray.range);
            self.find_in_path(&shot, direction, range, Num::ZERO, &[]);
            self.scratch.fray.touches.truncate(1);
            let end = self
                .scratch
                .fray
                .touches
                .first()
                .map_or(shot.origin + direction * range, |it| it.point);
            self.make_contacts(&shot, None, contacts);
            self.cue_at(ray.cue, blow.context, end);
        }
    }

    pub(super) fn cue_at(
        &mut self,
        cue: Option<crate::base::ids::TagId>,
        context: &Context,
        point: Vec3,
    ) {
        if let Some(cue) = cue {
            let mut context = Context {
                ability: context.ability,
                ..Context::between(context.source, context.source)
            };
            let fitted = context.values.set_point(point);
            self.expect_room(fitted, context.source, Limit::Values);
            self.raise_cue(cue, CueKind::Executed, context.source, &context, Num::ZERO);
        }
    }
}

pub(super) fn aim(yaw: Angle, pitch: Angle) -> Vec3 {
    Vec3 { y: pitch.sin(), ..yaw.direction() * pitch.cos() }
}

impl Reader<'_> {
    /// Where a shot starts: at its offset, or at a wall that the weapon would poke through.
    pub(super) fn muzzle(self, blow: &Blow<'_>, offset: Vec3) -> Vec3 {
        let muzzle = blow.origin + offset.rotated(blow.facing);
        let axis = Vec3 { y: muzzle.y, ..blow.origin };
        self.first_wall(axis, muzzle).unwrap_or(muzzle)
    }

    pub(super) fn pitch(self, actor: ActorId) -> Angle {
        let aims =
            |slot: &Slot| self.body(*slot).is_some_and(|body| self.build(body).faces == Faces::Aim);
        self.state
            .slot(actor)
            .filter(aims)
            .map_or(Angle::ZERO, |slot| self.state.actor(slot).pad.aim_pitch)
    }

    fn material(self, body: &Body, point: Option<Vec3>) -> Num {
        let build = self.build(body);
        let height = point.map(|point| (point.y - body.position.y).clamp(Num::ZERO, build.height));
        let spot = build.weak_spots.iter().find(|it| {
            height.is_some_and(|height| (it.heights[0]..=it.heights[1]).contains(&height))
        });
        spot.map_or(build.material, |spot| build.material * spot.factor)
    }
}
