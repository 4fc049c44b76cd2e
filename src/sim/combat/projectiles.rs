//! Projectiles and lingering areas. They run on the world's clock, and outlive their owners.

use bytemuck::Zeroable;

use super::Combat;
use super::collect::aim;
use super::defence::Attack;
use crate::base::ids::{ActorId, Serial, Team};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Shape;
use crate::data::catalog::{self, Delivery, Formula, Hit};
use crate::sim::gas::Call;
use crate::sim::outputs::{Limit, Warning};
use crate::sim::scratch::Contact;
use crate::state::{ClearedBy, Flags, Projectile};

impl Projectile {
    pub fn team(&self) -> Option<Team> {
        self.team.checked_sub(1).map(Team)
    }

    /// The shape of the projectile or the area, in its own axes.
    pub fn shape(&self, hit: &Hit) -> Shape {
        let shape = match &hit.delivery {
            Delivery::Area { shape, .. } => *shape,
            _ => Shape::Capsule { from: Vec3::ZERO, to: Vec3::ZERO, radius: self.radius(hit) },
        };
        if hit.radius.is_some() { shape.with_radius(self.radius) } else { shape }
    }

    pub(super) fn radius(&self, hit: &Hit) -> Num {
        match (&hit.radius, &hit.delivery) {
            (None, Delivery::Projectile(flight)) => flight.radius,
            _ => self.radius,
        }
    }

    fn pierced_count(&self) -> usize {
        self.pierced.iter().filter(|it| **it != ActorId::NONE).count()
    }
}

impl<'a> Combat<'a> {
    pub(super) fn launch(&mut self, attack: &Attack<'_>) {
        let owner = attack.context.source;
        if self.state.projectiles.len() >= usize::from(self.catalog.limits.projectiles) {
            return self.warn(owner, Warning::Full(Limit::Projectiles));
        }
        let projectile = self.projectile_of(attack);
        self.write().projectiles().extend(projectile);
    }

    fn projectile_of(&mut self, attack: &Attack<'_>) -> Option<Projectile> {
        let owner = attack.context.source;
        let (position, velocity) = match &attack.hit.delivery {
            Delivery::Projectile(flight) => {
                let speed = self.evaluate(&flight.speed, &Call::of(attack.context)).max(Num::ZERO)
                    * self.catalog.combat.tick;
                (
                    self.reader().muzzle(attack, flight.offset),
                    aim(attack.facing, attack.pitch) * speed,
                )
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
            context: self.capture_source(attack)?,
            position,
            previous: position,
            velocity,
            serial: self.state.slot(owner).map_or(Serial::NONE, |slot| self.next_serial(slot)),
            hit: attack.id,
            facing: attack.facing,
            team: attack.team.map_or(0, |team| team.0.wrapping_add(1)),
            flags: Flags::default().with(Projectile::SPLASHED, attack.is_projectile),
            ..Projectile::zeroed()
        })
    }

    /// Drops what the mode that is being unloaded has left in flight, or has asked for.
    pub fn clear_for_next_mode(&mut self) {
        self.write().clear_tables(ClearedBy::ModeChange);
    }

    pub(super) fn fly_projectiles(&mut self, contacts: &mut Vec<Contact>) {
        if self.state.projectiles.is_empty() {
            return;
        }
        self.find_clashes();
        // A splash can leave an area, which takes its projectile's row and acts on this frame too.
        let mut index = 0;
        while let Some(start) = self.state.projectiles.get(index).copied() {
            let (mut projectile, attack) = (start, self.attack_of(&start));
            let (hit, clash) =
                (attack.hit, self.scratch.combat.clashes.get(index).copied().flatten());
            let lifetime = match &hit.delivery {
                Delivery::Projectile(flight) => {
                    self.fly(&mut projectile, flight, &attack, clash, contacts);
                    flight.lifetime.whole().unwrap_or(projectile.lifetime)
                }
                Delivery::Area { lifetime, period, .. } => {
                    if projectile.age.is_multiple_of(period.whole().unwrap_or(projectile.period)) {
                        self.burst(&attack, &projectile.shape(hit), contacts);
                    }
                    lifetime.whole().unwrap_or(projectile.lifetime)
                }
                _ => 0,
            };
            projectile.age = projectile.age.saturating_add(1);
            projectile.spent |= u8::from(projectile.age >= lifetime);
            if let (Delivery::Projectile(flight), 1) = (&hit.delivery, projectile.spent)
                && let Some(area) =
                    self.stop(flight, &Attack { origin: projectile.position, ..attack }, contacts)
            {
                self.write().projectiles()[index] = area;
                continue;
            }
            self.write().projectiles()[index] = projectile;
            index += 1;
        }
        self.write().projectiles().retain(|it| it.spent == 0);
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
        let wall = self.reader().wall_along(projectile.position, direction, range);
        self.find_in_path(
            attack,
            direction,
            wall.unwrap_or(range),
            projectile.radius(attack.hit),
            &projectile.pierced,
        );
        let room = (usize::from(flight.pierce) + 1).saturating_sub(projectile.pierced_count());
        self.scratch.combat.overlaps.truncate(room.min(attack.hit.nearest.into()));
        self.scratch.combat.overlaps.get(room.saturating_sub(1)).map(|it| it.distance).or(wall)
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
        let pierced = projectile.pierced_count();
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
    }

    /// Bursts a projectile, and returns the area that it leaves.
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
