//! Projectiles and lingering areas. They outlive their owners, and hitstop does not stop them.

use bytemuck::Zeroable;

use super::collect::aim;
use super::defence::Attack;
use super::steering::RETURN_LIFETIMES;
use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, Serial, Slot, Team, ValueKey};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Shape;
use crate::data::catalog::{self, Delivery, Formula, Hit, Reaction};
use crate::sim::gas::Call;
use crate::sim::outputs::{Limit, Warning};
use crate::sim::scratch::{Contact, Overlap};
use crate::state::{ClearedBy, Context, Flags, HitRequest, Projectile};

impl Projectile {
    pub fn team(&self) -> Option<Team> {
        self.team.checked_sub(1).map(Team)
    }

    /// The shape of the projectile or the area, in its own axes.
    pub fn shape(&self, hit: &Hit) -> Shape {
        let shape = match &hit.delivery {
            Delivery::Area { shape, .. } => *shape,
            Delivery::Projectile(flight) => match flight.half {
                Some(half) => Shape::Cuboid { centre: Vec3::ZERO, half },
                None => Shape::ball(flight.radius),
            },
            _ => Shape::ball(Num::ZERO),
        };
        if hit.radius.is_some() { shape.with_radius(self.radius) } else { shape }
    }

    fn pierced_count(&self) -> usize {
        self.pierced.iter().filter(|it| **it != ActorId::NONE).count()
    }
}

fn is_reflected(reactions: &[Reaction], overlap: &Overlap) -> bool {
    overlap.defence.reaction.is_some_and(|it| reactions[it].reflects)
}

impl CombatReader<'_> {
    /// Whether a projectile stays where it is on this frame: between its hits, or in slow motion.
    #[inline]
    pub(super) fn is_held(self, projectile: &Projectile) -> bool {
        projectile.waits > 0 || self.is_paused(projectile.context.source)
    }
}

impl<'a> Combat<'a> {
    pub(super) fn launch(&mut self, attack: &Attack<'_>) {
        let owner = attack.context.source;
        if self.state.projectiles.len() >= usize::from(self.catalog.limits.projectiles) {
            return self.warn(owner, Warning::Full(Limit::Projectiles));
        }
        if let Some(projectile) = self.projectile_of(attack) {
            self.write().projectiles().push(projectile);
            self.switch_owner_tag(&projectile, true);
        }
    }

    /// Gives a projectile's owner its `owner_tag`, or takes that back.
    #[inline]
    pub(super) fn switch_owner_tag(&mut self, projectile: &Projectile, on: bool) {
        let owner = projectile.context.source;
        let Some(tag) = self.catalog.combat.hits[projectile.hit].owner_tag else { return };
        let Some(slot) = self.state.slot(owner) else { return };
        match on {
            true => self.add_tags(slot, &[tag]),
            false => self.remove_tags(slot, &[tag]),
        }
        self.recompute(owner);
    }

    /// Removes an actor's projectiles and areas, or for the game actor all. They run no `on_end`.
    pub(super) fn clear_projectiles(&mut self, slot: Slot) {
        let owner = self.state.id(slot);
        let is_cleared = |it: &Projectile| owner == ActorId::GAME || it.context.source == owner;
        for index in 0..self.state.projectiles.len() {
            if let Some(projectile) = self.state.projectiles.get(index).copied().filter(is_cleared)
            {
                self.switch_owner_tag(&projectile, false);
            }
        }
        self.write().projectiles().retain(|it| !is_cleared(it));
        let hits = &self.catalog.combat.hits;
        let is_about_to_fly = |it: &HitRequest| {
            (owner == ActorId::GAME || it.context.source == owner)
                && matches!(hits[it.hit].delivery, Delivery::Projectile(_) | Delivery::Area { .. })
        };
        while self.write().hits().take(is_about_to_fly).is_some() {}
    }

    fn projectile_of(&mut self, attack: &Attack<'_>) -> Option<Projectile> {
        let owner = attack.context.source;
        let has_aim = ![ActorId::NONE, owner].contains(&attack.context.target);
        let (mut facing, mut flags) =
            (attack.facing, Flags::default().with(Projectile::SPLASHED, attack.is_projectile));
        let mut target = attack.context.target;
        let (position, velocity) = match &attack.hit.delivery {
            Delivery::Projectile(flight) => {
                let speed = self.evaluate(&flight.speed, &Call::of(attack.context)).max(Num::ZERO)
                    * self.catalog.combat.tick;
                let reader = self.reader();
                let muzzle = reader.muzzle(attack, flight.offset);
                let (yaw, pitch) = reader.shot_aim(attack, muzzle);
                facing = yaw;
                if flight.turn_rate.is_some() && !has_aim {
                    target = reader.lock_of(owner).map_or(target, |it| it.1.lock);
                }
                flags.set(Projectile::HOMING, flight.homes && has_aim);
                flags.set(
                    Projectile::SEEKING,
                    flight.turn_rate.is_some() && ![ActorId::NONE, owner].contains(&target),
                );
                (muzzle, aim(facing, pitch) * speed)
            }
            _ => (attack.origin, Vec3::ZERO),
        };
        let call = Call::of(attack.context);
        let mut frames = |time: &Formula| match time.constant() {
            Some(_) => 0,
            None => self.evaluate_interval(time, &call),
        };
        let (lifetime, period) = match &attack.hit.delivery {
            Delivery::Projectile(flight) => (frames(&flight.lifetime), 0),
            Delivery::Area { lifetime, period, .. } => (frames(lifetime), frames(period)),
            _ => (0, 0),
        };
        Some(Projectile {
            radius: attack
                .hit
                .radius
                .as_ref()
                .map_or(Num::ZERO, |it| self.reader().length(it, &call)),
            lifetime,
            period,
            context: Context { target, ..self.capture_source(attack)? },
            position,
            previous: position,
            velocity,
            serial: self.state.slot(owner).map_or(Serial::NONE, |slot| self.next_serial(slot)),
            hit: attack.id,
            facing,
            team: attack.team.map_or(0, |team| team.0.wrapping_add(1)),
            flags,
            ..Projectile::zeroed()
        })
    }

    /// Drops what the mode that is being unloaded has left in flight, or has asked for.
    pub fn clear_for_next_mode(&mut self) {
        self.clear_projectiles(Slot::GAME);
        self.write().clear_tables(ClearedBy::ModeChange);
    }

    pub(super) fn fly_projectiles(&mut self, contacts: &mut Vec<Contact>) {
        if self.state.projectiles.is_empty() {
            return;
        }
        self.steer_projectiles();
        self.find_clashes();
        // A splash can leave an area, which takes its projectile's row and acts on this frame too.
        let mut index = 0;
        while let Some(start) = self.state.projectiles.get(index).copied() {
            let (mut projectile, attack) = (start, self.attack_of(&start));
            let (hit, clash) =
                (attack.hit, self.scratch.combat.clashes.get(index).and_then(|it| it.ends));
            let is_held = self.reader().is_held(&start);
            let lifetime = match &hit.delivery {
                _ if is_held => {
                    projectile.previous = projectile.position;
                    projectile.waits -= u16::from(!self.reader().is_paused(start.context.source));
                    projectile.spent = clash.is_some().into();
                    u32::MAX
                }
                Delivery::Projectile(flight) => {
                    self.fly(&mut projectile, flight, &attack, clash, contacts);
                    let legs = if projectile.flags.has(Projectile::RETURNING) {
                        RETURN_LIFETIMES
                    } else {
                        1
                    };
                    flight.lifetime.whole().unwrap_or(projectile.lifetime).saturating_mul(legs)
                }
                Delivery::Area { lifetime, period, .. } => {
                    if projectile.age.is_multiple_of(period.whole().unwrap_or(projectile.period)) {
                        self.burst(&attack, &projectile.shape(hit), contacts);
                    }
                    lifetime.whole().unwrap_or(projectile.lifetime)
                }
                _ => 0,
            };
            projectile.age = projectile.age.saturating_add((!is_held).into());
            projectile.spent |= u8::from(projectile.age >= lifetime);
            if projectile.spent != 0
                && clash.is_none()
                && !projectile.flags.has(Projectile::RETURNING)
                && matches!(&hit.delivery, Delivery::Projectile(flight) if flight.returns)
            {
                projectile.turn_back();
            }
            if let (Delivery::Projectile(flight), 1) = (&hit.delivery, projectile.spent)
                && let Some(area) =
                    self.stop(flight, &Attack { origin: projectile.position, ..attack }, contacts)
            {
                self.write().projectiles()[index] = area;
                self.switch_owner_tag(&area, true);
                self.scratch
                    .combat
                    .clashes
                    .get_mut(index)
                    .into_iter()
                    .for_each(|it| it.ends = None);
                self.end_flight(&projectile);
                continue;
            }
            self.write().projectiles()[index] = projectile;
            if projectile.spent != 0 {
                self.end_flight(&projectile);
            }
            index += 1;
        }
        self.write().projectiles().retain(|it| it.spent == 0);
    }

    #[inline]
    fn end_flight(&mut self, projectile: &Projectile) {
        self.switch_owner_tag(projectile, false);
        if !self.catalog.combat.hits[projectile.hit].on_end.is_empty() {
            let mut context = projectile.context;
            let fitted = context.values.set_point(projectile.position);
            self.expect_room(fitted, context.source, Limit::Values);
            self.scratch.combat.ended.push((projectile.hit, context));
        }
    }

    /// Runs the `on_end` actions of this frame's projectiles, which had to wait until all had
    /// flown.
    #[inline]
    pub(super) fn run_end_actions(&mut self) {
        for index in 0..self.scratch.combat.ended.len() {
            let (hit, context) = self.scratch.combat.ended[index];
            let actions = &self.catalog.combat.hits[hit].on_end;
            self.run_source_actions(actions, &context);
        }
        self.scratch.combat.ended.clear();
    }

    pub(super) fn attack_of<'b>(&self, projectile: &'b Projectile) -> Attack<'b>
    where
        'a: 'b,
    {
        let hit = &self.catalog.combat.hits[projectile.hit];
        Attack {
            id: projectile.hit,
            hit,
            context: &projectile.context,
            carried: true,
            team: projectile.team(),
            origin: projectile.position,
            facing: projectile.facing,
            pitch: Angle::ZERO,
            lift: Num::ZERO,
            is_projectile: matches!(hit.delivery, Delivery::Projectile(_))
                || projectile.flags.has(Projectile::SPLASHED),
        }
    }

    /// Fills the scratch list of overlaps with the bodies that a projectile touches within `range`.
    /// Returns how far it gets, if a body or a wall stops it.
    pub(super) fn sweep(
        &mut self,
        projectile: &Projectile,
        flight: &catalog::Projectile,
        attack: &Attack<'_>,
        range: Num,
    ) -> Option<Num> {
        let direction = projectile.velocity.normalize_or_zero();
        let wall = match projectile.flags.has(Projectile::RETURNING) {
            // Only its owner stops it, and no wall.
            true => self
                .reader()
                .centre_of(projectile.context.source)
                .map(|it| it.distance(projectile.position))
                .filter(|it| it.snap() <= range.snap()),
            false => self.reader().wall_along(projectile.position, direction, range),
        };
        let only = projectile.flags.has(Projectile::HOMING).then_some(projectile.context.target);
        self.find_in_path(
            attack,
            direction,
            wall.unwrap_or(range),
            &projectile.shape(attack.hit),
            |actor| only.map_or(!projectile.pierced.contains(&actor), |it| it == actor),
        );
        let room = if only.is_some() {
            1
        } else {
            (usize::from(flight.pierce) + 1).saturating_sub(projectile.pierced_count())
        };
        let reactions = &self.catalog.combat.reactions;
        let overlaps = &mut self.gas.scratch.combat.overlaps;
        // A reflector stops even a projectile that pierces.
        let room = overlaps
            .iter()
            .position(|it| is_reflected(reactions, it))
            .map_or(room, |it| room.min(it + 1));
        overlaps.truncate(room.min(attack.hit.nearest.into()));
        overlaps.get(room.saturating_sub(1)).map(|it| it.distance).or(wall)
    }

    /// Moves a projectile for one frame, or for the part of it before a `clash`.
    fn fly(
        &mut self,
        projectile: &mut Projectile,
        flight: &catalog::Projectile,
        attack: &Attack<'_>,
        clash: Option<Num>,
        contacts: &mut Vec<Contact>,
    ) {
        projectile.previous = projectile.position;
        let speed = projectile.velocity.length();
        let clash = clash.map(|part| speed * part);
        let stop = self.sweep(projectile, flight, attack, clash.unwrap_or(speed)).or(clash);
        if projectile.flags.has(Projectile::HOMING)
            && projectile.pierced_count() == projectile.pierced.len()
            && stop.is_some()
        {
            // A long chain forgets its first victims.
            projectile.pierced[0] = ActorId::NONE;
            projectile.pierced.rotate_left(1);
        }
        let (pierced, last) =
            (projectile.pierced_count(), self.scratch.combat.overlaps.last().copied());
        for (place, overlap) in
            projectile.pierced.iter_mut().skip(pierced).zip(&mut self.gas.scratch.combat.overlaps)
        {
            *place = self.gas.state.id(overlap.victim);
            // Falloff depends on the whole distance flown, not on this frame's part of it.
            overlap.distance += speed * Num::from_count(projectile.age);
        }
        self.make_contacts(attack, None, contacts);
        projectile.spent = stop.is_some().into();
        projectile.position +=
            stop.map_or(projectile.velocity, |it| projectile.velocity.normalize_or_zero() * it);
        projectile.velocity.y -= flight.gravity;
        let Some(stopper) = last.filter(|it| Some(it.distance) == stop && clash != stop) else {
            return;
        };
        projectile.hits = projectile.hits.saturating_add(1);
        if is_reflected(&self.catalog.combat.reactions, &stopper) {
            projectile.hits -= 1;
            self.reflect(projectile, stopper.victim);
        } else if projectile.hits.saturating_add(projectile.wear) < u16::from(flight.hits) {
            let victim = self.state.id(stopper.victim);
            projectile
                .pierced
                .iter_mut()
                .filter(|it| **it == victim)
                .for_each(|it| *it = ActorId::NONE);
            (projectile.spent, projectile.waits) = (0, flight.hit_interval);
            self.count_repeats(projectile, flight);
        } else if flight.bounces.is_some() {
            self.bounce(projectile, flight, attack, stopper.victim);
        }
    }

    /// Tells formulas how many of its hits a projectile has used up, on victims and in clashes.
    pub(super) fn count_repeats(
        &mut self,
        projectile: &mut Projectile,
        flight: &catalog::Projectile,
    ) {
        let used = projectile
            .hits
            .saturating_add(projectile.wear)
            .min(flight.hits.saturating_sub(1).into());
        let fitted =
            used == 0 || projectile.context.values.set(ValueKey::REPEATS, i32::from(used).into());
        self.expect_room(fitted, projectile.context.source, Limit::Values);
    }

    /// Delivers a projectile's splash as it stops. If the splash is an area, this returns it.
    fn stop(
        &mut self,
        flight: &catalog::Projectile,
        attack: &Attack<'_>,
        contacts: &mut Vec<Contact>,
    ) -> Option<Projectile> {
        self.cue_at(flight.cue, attack.context, attack.origin);
        let id = flight.splash?;
        let splash = Attack { id, hit: &self.catalog.combat.hits[id], carried: false, ..*attack };
        match &splash.hit.delivery {
            Delivery::Burst(shape) => self.burst(
                &splash,
                &self.reader().sized(splash.hit, shape, splash.context),
                contacts,
            ),
            Delivery::Area { .. } => return self.projectile_of(&splash),
            _ => {}
        }
        None
    }
}
