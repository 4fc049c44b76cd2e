//! Collects this frame's *contacts*, which are hits that have touched a victim: from swings, named
//! hits and rays. `resolve.rs` then applies them.

use super::boxes::Touch;
use super::defence::Attack;
use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, HitId, Slot, ValueKey};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Shape;
use crate::data::catalog::{Delivery, FrameRange, Hit, MAX_LENGTH, Ray};
use crate::data::rules::Faces;
use crate::sim::gas::Call;
use crate::sim::outputs::{CueKind, Limit, Warning};
use crate::sim::phase::Phase;
use crate::sim::scratch::{Blow, Contact, Overlap};
use crate::state::{Body, Context, HitGroup, HitRequest, Playback, Roster, Victim};

impl<'a> Combat<'a> {
    pub(super) fn collect_hits(&mut self, contacts: &mut Vec<Contact>) {
        if self.state.any_with::<Body>() {
            let swinging = [Roster::of::<Playback>(), Roster::of::<Victim>()];
            self.for_each_on(swinging, |this, slot| this.collect_swings(slot, contacts));
        }
        self.serve(|this| this.write().hits(), |this, request| this.deliver(request, contacts));
        self.fly_projectiles(contacts);
    }

    /// An attack from where `origin` stands, or from the context's point if `origin` has no body.
    pub(super) fn attack<'b>(&self, id: HitId, context: &'b Context, origin: ActorId) -> Attack<'b>
    where
        'a: 'b,
    {
        let reader = self.reader();
        let body_of = |actor| reader.state.slot(actor).and_then(|slot| reader.body(slot));
        Attack {
            id,
            hit: &self.catalog.combat.hits[id],
            context,
            carried: false,
            team: reader.source_team(context),
            pitch: reader.pitch(context.source),
            is_projectile: false,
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
            return self.reset_victims(slot, false);
        };
        if !playback.flags.has(Playback::MOVED) || !self.state.has::<Body>(slot) {
            return;
        }
        let moves = &self.catalog.section(&playback).moves;
        for &(_, id) in moves.hits.iter().filter(|it| it.0.overlaps(playback.touched())) {
            self.collect_swing(slot, &playback, id, contacts);
        }
    }

    /// Collects one swing's contacts. Each timeline frame that was played is tested from where root
    /// motion had the body on that frame.
    fn collect_swing(
        &mut self,
        slot: Slot,
        playback: &Playback,
        id: HitId,
        contacts: &mut Vec<Contact>,
    ) {
        let (hit, moves) = (&self.catalog.combat.hits[id], &self.catalog.section(playback).moves);
        let Delivery::Swing { frames, group, reach, .. } = hit.delivery else { return };
        if self.reader().is_benched(slot) {
            return;
        }
        let group = HitGroup(group);
        let Some(execution) = self.state.execution(slot, playback.execution) else { return };
        let Some(&body) = self.reader().body(slot) else { return };
        let context = self.reader().execution_context(slot, &execution);
        let (mut attack, earlier) = (self.attack(id, &context, context.source), contacts.len());
        // A grab does not let go of one victim to take another on its next frame.
        let held = |it: &&Victim| hit.grab.is_some() && it.group == group;
        let room = usize::from(hit.nearest)
            .saturating_sub(self.state.rows(slot).iter().filter(held).count());
        let mut left = playback.touched();
        (left.first, left.last) = (left.first.max(frames.first), left.last.min(frames.last));
        while left.first <= left.last {
            let last = if moves.root.is_empty() { left.last } else { left.first };
            if !moves.root.is_empty() {
                attack.origin = moves.feet_after(last, playback, &body);
            }
            let is_new = |reader: CombatReader<'_>, victim| {
                let struck = Victim { victim: reader.state.id(victim), group };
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
            match shapes.iter().flatten().next().filter(|_| hit.radius.is_some()) {
                Some(shape) => {
                    let shape = self.reader().sized(hit, shape, &context);
                    self.find_overlaps(&attack, std::iter::once(&shape), shape.reach(), is_new);
                }
                None => self.find_overlaps(&attack, shapes.iter().flatten(), reach, is_new),
            }
            let room = room.saturating_sub(contacts.len() - earlier);
            self.scratch.combat.overlaps.truncate(room);
            self.make_contacts(&attack, Some(group), contacts);
            left.first = last + 1;
        }
        // A grab brings its victim along.
        contacts[earlier..].iter_mut().for_each(|it| it.origin.0 = body.position);
    }

    /// Fills the scratch list of overlaps with the bodies that any of `shapes` touches.
    pub(super) fn find_overlaps<'s>(
        &mut self,
        attack: &Attack<'_>,
        shapes: impl Iterator<Item = &'s Shape> + Clone,
        reach: Num,
        wanted: impl Fn(CombatReader<'_>, Slot) -> bool,
    ) {
        self.gather(|reader, overlaps| {
            reader.search(
                &reader.feet_in_reach(attack.origin, attack.origin, reach),
                |victim, body| {
                    if reader.is_in_reach(attack.origin, reach, (victim, body))
                        && wanted(reader, victim)
                        && let Some(Touch { point, part }) =
                            reader.touch(attack, shapes.clone(), (victim, body))
                        && let Some(defence) = reader.defence(attack, victim, part)
                    {
                        let eye = Vec3 { y: attack.origin.y + attack.lift, ..attack.origin };
                        if attack.hit.through_walls || !reader.is_behind_cover(eye, victim, body) {
                            let distance = attack.origin.distance(body.position);
                            overlaps.push(Overlap {
                                distance,
                                victim,
                                point,
                                defence,
                                aimed: false,
                            });
                        }
                    }
                },
            );
        });
    }

    /// Fills the scratch list of overlaps with the bodies in the path of a `shot`.
    pub(super) fn find_in_path(
        &mut self,
        attack: &Attack<'_>,
        direction: Vec3,
        range: Num,
        shot: &Shape,
        wanted: impl Fn(ActorId) -> bool,
    ) {
        self.gather(|reader, overlaps| {
            let (end, width) = (attack.origin + direction * range, shot.reach());
            reader.search(&reader.feet_in_reach(attack.origin, end, width), |victim, body| {
                let actor = reader.state.id(victim);
                if actor == attack.context.source || !wanted(actor) {
                    return;
                }
                let Some((distance, Touch { point, part })) =
                    reader.sweep_to(attack, (direction, range), shot, (victim, body))
                else {
                    return;
                };
                // A wide shot can reach through the wall that stops its middle.
                if width > Num::ZERO
                    && !attack.hit.through_walls
                    && reader.is_behind_cover(attack.origin + direction * distance, victim, body)
                {
                    return;
                }
                // A shot comes from the way that it flies, even if it starts past the middle.
                let from_behind = Attack { origin: body.position - direction, ..*attack };
                if let Some(defence) = reader.defence(&from_behind, victim, part) {
                    overlaps.push(Overlap { distance, victim, point, defence, aimed: true });
                }
            });
        });
    }

    /// Replaces the scratch list of overlaps, and sorts it: nearest first, then by slot.
    fn gather(&mut self, find: impl FnOnce(CombatReader<'_>, &mut Vec<Overlap>)) {
        let mut overlaps = std::mem::take(&mut self.scratch.combat.overlaps);
        overlaps.clear();
        find(self.reader(), &mut overlaps);
        overlaps.sort_unstable_by_key(|it| (it.distance, it.victim));
        self.scratch.combat.overlaps = overlaps;
    }

    /// Turns the overlaps into contacts, capturing what their effects read of the attacker.
    pub(super) fn make_contacts(
        &mut self,
        attack: &Attack<'_>,
        swing: Option<HitGroup>,
        contacts: &mut Vec<Contact>,
    ) {
        let count = self.scratch.combat.overlaps.len().min(attack.hit.nearest.into());
        if contacts.len() + count > self.catalog.limits.request_capacity() {
            return self.warn(attack.context.source, Warning::Full(Limit::Requests));
        }
        // A shot that grabs pulls its victim to the shooter, not to the point of impact.
        let is_shot = matches!(attack.hit.delivery, Delivery::Ray(_) | Delivery::Projectile(_));
        for index in 0..count {
            let Overlap { distance, victim, point, defence, aimed } =
                self.scratch.combat.overlaps[index];
            self.scratch.meter.iter().for_each(|it| it.hold(size_of_val(&contacts[..]) as u64));
            if !self.may_work_on(victim) || !self.scratch.allows(contacts.len() / 8) {
                return;
            }
            let body = self.reader().body(victim).copied();
            let Some(mut context) = self.capture_source(attack) else { return };
            context.target = self.state.id(victim);
            let shooter =
                || self.reader().position_of(context.source).or(body.map(|it| it.position));
            let feet = is_shot.then(shooter).flatten().unwrap_or(attack.origin);
            let fitted = context.values.set_point(point);
            self.expect_room(fitted, context.source, Limit::Values);
            let apart = body
                .filter(|_| !aimed)
                .map_or(Vec3::ZERO, |body| (body.position - attack.origin).flat());
            contacts.push(Contact {
                context,
                hit: attack.id,
                victim,
                defence,
                swing,
                distance,
                material: body
                    .map_or(Num::ONE, |body| self.reader().material(&body, aimed.then_some(point))),
                away: if apart == Vec3::ZERO {
                    attack.facing.direction()
                } else {
                    apart.normalize_or_zero()
                },
                origin: (feet, attack.facing),
                order: contacts.len() as u32,
                blow: Blow::default(),
                is_projectile: attack.is_projectile,
                traded: None,
            });
        }
    }

    /// The attack's context, with the hit's caller values and the source's attributes that its
    /// effects read. Values that were captured earlier, as at a projectile's launch, are kept.
    /// A hit with an infinite value has none, and is left out.
    pub(super) fn capture_source(&mut self, attack: &Attack<'_>) -> Option<Context> {
        let (hit, context) = (attack.hit, attack.context);
        let mut charged = *context;
        for (key, formula) in hit.values.caller.iter().filter(|_| !attack.carried) {
            let value = self.finite(formula, &Call::of(context))?;
            let fitted = charged.values.set(*key, value);
            self.expect_room(fitted, context.source, Limit::Values);
        }
        for effect in hit.effects() {
            let spec = self.make_spec(effect, context);
            let mut readings = spec.context.values.iter().filter(|(key, _)| {
                key.as_capture().is_some() && context.values.get(*key).is_none()
            });
            let fitted = readings.all(|(key, value)| charged.values.set(key, value));
            self.expect_room(fitted, context.source, Limit::Values);
        }
        Some(charged)
    }

    fn deliver(&mut self, request: &HitRequest, contacts: &mut Vec<Contact>) {
        if request.op != HitRequest::DELIVER {
            return self.collect_external_hit(request, contacts);
        }
        let Some(attack) = self.requested_attack(request, &request.context) else { return };
        match &attack.hit.delivery {
            Delivery::Direct | Delivery::Swing { .. } => {
                self.land_directly(&attack, None, contacts)
            }
            _ if self.state.slot(request.origin).is_some_and(|it| self.reader().is_benched(it)) => {
            }
            Delivery::Burst(shape) => self.burst(
                &attack,
                &self.reader().sized(attack.hit, shape, attack.context),
                contacts,
            ),
            Delivery::Ray(ray) => self.shoot(&attack, ray, contacts),
            Delivery::Projectile(_) | Delivery::Area { .. } => self.launch(&attack),
        }
    }

    pub(super) fn land_directly(
        &mut self,
        attack: &Attack<'_>,
        swing: Option<HitGroup>,
        contacts: &mut Vec<Contact>,
    ) {
        let Some(victim) = self.slot_or_warn(attack.context.target) else { return };
        self.gather(|reader, overlaps| {
            let given = attack.context.values.point();
            let point = given.or(reader.centre_of(attack.context.target)).unwrap_or(attack.origin);
            let feet = reader.position_of(attack.context.target).unwrap_or(point);
            let distance = attack
                .context
                .values
                .get(ValueKey::DISTANCE)
                .unwrap_or_else(|| attack.origin.distance(feet));
            overlaps.extend(reader.defence(attack, victim, None).map(|defence| Overlap {
                distance,
                victim,
                point,
                defence,
                aimed: given.is_some(),
            }));
        });
        self.make_contacts(attack, swing, contacts);
    }

    pub(super) fn burst(
        &mut self,
        attack: &Attack<'_>,
        shape: &Shape,
        contacts: &mut Vec<Contact>,
    ) {
        self.find_overlaps(attack, std::iter::once(shape), shape.reach(), |_, _| true);
        self.make_contacts(attack, None, contacts);
    }

    /// Fires a ray's pellets. The shooter's own random stream spreads them evenly over a disc.
    fn shoot(&mut self, attack: &Attack<'_>, ray: &Ray, contacts: &mut Vec<Contact>) {
        let call = Call::of(attack.context);
        let spread = self.evaluate(&ray.spread, &call);
        let reach = self.evaluate(&ray.range, &call).clamp(Num::ZERO, MAX_LENGTH.into());
        let shot = Attack { origin: self.reader().muzzle(attack, ray.offset), ..*attack };
        let (shooter, (yaw, pitch)) =
            (self.random_owner(&call), self.reader().shot_aim(attack, shot.origin));
        for _ in 0..ray.pellets {
            let [aside, up] = match spread > Num::ZERO {
                false => [Angle::ZERO; 2],
                true => self.draw(shooter, |_, random| {
                    let (stray, around) =
                        (spread * random.unit().sqrt(), Angle::from_bits(random.next_u32() as u16));
                    [around.cos(), around.sin()].map(|part| Angle::from_degrees(stray * part))
                }),
            };
            let direction = aim(yaw + aside, pitch + up);
            let range = self.reader().wall_along(shot.origin, direction, reach).unwrap_or(reach);
            self.find_in_path(&shot, direction, range, &Shape::ball(Num::ZERO), |_| true);
            self.scratch.combat.overlaps.truncate(1);
            let end = self
                .scratch
                .combat
                .overlaps
                .first()
                .map_or(shot.origin + direction * range, |it| it.point);
            self.make_contacts(&shot, None, contacts);
            self.cue_at(ray.cue, attack.context, end);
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

impl CombatReader<'_> {
    /// A hit's shape, with the radius that its formula gives now if it has one.
    pub fn sized(self, hit: &Hit, shape: &Shape, context: &Context) -> Shape {
        hit.radius
            .as_ref()
            .map_or(*shape, |it| shape.with_radius(self.length(it, &Call::of(context))))
    }

    /// Where a shot starts: at its offset, or at a wall that the weapon would poke through.
    pub(super) fn muzzle(self, attack: &Attack<'_>, offset: Vec3) -> Vec3 {
        let muzzle = attack.origin + offset.rotated(attack.facing);
        let [middle, axis] =
            [attack.origin.y + attack.lift, muzzle.y].map(|y| Vec3 { y, ..attack.origin });
        let ceiling =
            (axis.y > middle.y && attack.lift > Num::ZERO).then(|| self.first_wall(middle, axis));
        ceiling.flatten().or_else(|| self.first_wall(axis, muzzle)).unwrap_or(muzzle)
    }

    pub(super) fn pitch(self, actor: ActorId) -> Angle {
        let aims = |slot: &Slot| {
            self.body(*slot).is_some_and(|body| self.definition(body).faces == Faces::Aim)
        };
        self.state
            .slot(actor)
            .filter(aims)
            .map_or(Angle::ZERO, |slot| self.state.actor(slot).pad.aim_pitch)
    }

    fn material(self, body: &Body, point: Option<Vec3>) -> Num {
        let definition = self.definition(body);
        let height =
            point.map(|point| (point.y - body.position.y).clamp(Num::ZERO, definition.height));
        let spot = definition.weak_spots.iter().find(|it| {
            height.is_some_and(|height| (it.heights[0]..=it.heights[1]).contains(&height))
        });
        spot.map_or(definition.material, |spot| definition.material * spot.factor)
    }
}
