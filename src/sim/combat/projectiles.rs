//! Projectiles and lingering areas. They run on the world's clock, and outlive their owners.

use bytemuck::Zeroable;

use super::collect::aim;
use super::meet::Blow;
use crate::base::ids::{ActorId, Serial, Team};
use crate::base::math::{Num, Vec3};
use crate::data::catalog::{self, Delivery};
use crate::sim::gas::{Call, Engine};
use crate::sim::outputs::{Limit, Warning};
use crate::state::{Contact, Projectile};

impl Projectile {
    pub fn team(&self) -> Option<Team> {
        self.team.checked_sub(1).map(Team)
    }
}

impl<'a> Engine<'a> {
    pub(super) fn launch(&mut self, blow: &Blow<'_>) {
        let owner = blow.context.source;
        if self.state.projectiles.len() >= usize::from(self.catalog.limits.projectiles) {
            return self.warn(owner, Warning::Full(Limit::Projectiles));
        }
        let (position, velocity) = match &blow.hit.delivery {
            Delivery::Projectile(flight) => {
                let speed = self.evaluate(&flight.speed, &Call::of(blow.context))
                    * self.catalog.combat.tick;
                (
                    self.reader().muzzle(blow, flight.offset),
                    aim(blow.facing, self.reader().pitch(owner)) * speed,
                )
            }
            _ => (blow.origin, Vec3::ZERO),
        };
        let projectile = Projectile {
            context: self.charged(blow),
            position,
            previous: position,
            velocity,
            serial: self
                .state
                .slot(owner)
                .map_or(Serial::NONE, |slot| self.state.actor_mut(slot).next_serial()),
            hit: blow.id,
            facing: blow.facing,
            team: blow.team.map_or(0, |team| team.0.wrapping_add(1)),
            ..Projectile::zeroed()
        };
        self.state.projectiles.push(projectile);
    }

    pub(super) fn fly_projectiles(&mut self, contacts: &mut Vec<Contact>) {
        if self.state.projectiles.is_empty() {
            return;
        }
        self.clash_projectiles();
        // A splash can leave an area, which then acts on this frame too.
        let mut index = 0;
        while let Some(mut projectile) = self.state.projectiles.get(index).copied() {
            let (context, hit) = (projectile.context, &self.catalog.combat.hits[projectile.hit]);
            let blow = Blow {
                id: projectile.hit,
                hit,
                context: &context,
                carried: true,
                team: projectile.team(),
                origin: projectile.position,
                facing: projectile.facing,
                lift: Num::ZERO,
            };
            let lifetime = match &hit.delivery {
                Delivery::Projectile(flight) => {
                    self.fly(&mut projectile, flight, &blow, contacts);
                    flight.lifetime
                }
                Delivery::Area { shape, lifetime, period } => {
                    if projectile.age % period == 0 {
                        self.burst(&blow, shape, contacts);
                    }
                    *lifetime
                }
                _ => 0,
            };
            projectile.age = projectile.age.saturating_add(1);
            projectile.spent |= u8::from(projectile.age >= lifetime);
            if let (Delivery::Projectile(flight), 1) = (&hit.delivery, projectile.spent) {
                self.stop(flight, &Blow { origin: projectile.position, ..blow }, contacts);
            }
            self.state.projectiles[index] = projectile;
            index += 1;
        }
        self.state.projectiles.retain(|it| it.spent == 0);
    }

    fn fly(
        &mut self,
        projectile: &mut Projectile,
        flight: &catalog::Projectile,
        blow: &Blow<'_>,
        contacts: &mut Vec<Contact>,
    ) {
        projectile.previous = projectile.position;
        if projectile.spent != 0 {
            return;
        }
        let (speed, direction) =
            (projectile.velocity.length(), projectile.velocity.normalize_or_zero());
        let wall = self.reader().wall_along(projectile.position, direction, speed);
        self.find_in_path(
            blow,
            direction,
            wall.unwrap_or(speed),
            flight.radius,
            &projectile.pierced,
        );
        let pierced = projectile.pierced.iter().filter(|it| **it != ActorId::NONE).count();
        let room = (usize::from(flight.pierce) + 1).saturating_sub(pierced);
        self.scratch.fray.touches.truncate(room.min(blow.hit.nearest.into()));
        let stopped_by = self.scratch.fray.touches.get(room.saturating_sub(1)).map(|it| it.point);
        for (place, touch) in
            projectile.pierced.iter_mut().skip(pierced).zip(&mut self.scratch.fray.touches)
        {
            *place = self.state.id(touch.victim);
            // Falloff goes by the whole way that it has come.
            touch.distance += speed * Num::from_count(projectile.age);
        }
        self.make_contacts(blow, None, contacts);
        let stop = stopped_by.or(wall.map(|wall| projectile.position + direction * wall));
        projectile.spent = stop.is_some().into();
        projectile.position = stop.unwrap_or(projectile.position + projectile.velocity);
        projectile.velocity.y -= flight.gravity;
    }

    fn stop(&mut self, flight: &catalog::Projectile, blow: &Blow<'_>, contacts: &mut Vec<Contact>) {
        self.cue_at(flight.cue, blow.context, blow.origin);
        let Some(id) = flight.splash else { return };
        let splash = Blow { id, hit: &self.catalog.combat.hits[id], carried: false, ..*blow };
        match &splash.hit.delivery {
            Delivery::Burst(shape) => self.burst(&splash, shape, contacts),
            _ => self.launch(&splash),
        }
    }

    fn clash_radius(&self, projectile: &Projectile) -> Option<Num> {
        match &self.catalog.combat.hits[projectile.hit].delivery {
            Delivery::Projectile(flight) if flight.clashes => Some(flight.radius),
            _ => None,
        }
    }

    /// Spends the enemies' projectiles that would meet on this frame.
    fn clash_projectiles(&mut self) {
        for second in 1..self.state.projectiles.len() {
            let Some(radius) = self.clash_radius(&self.state.projectiles[second]) else { continue };
            for first in 0..second {
                let (a, b) = (&self.state.projectiles[first], &self.state.projectiles[second]);
                let hostile =
                    a.context.source != b.context.source && (a.team == 0 || a.team != b.team);
                let Some(reach) = self.clash_radius(a).filter(|_| hostile).map(|it| it + radius)
                else {
                    continue;
                };
                let (apart, closing) = (b.position - a.position, a.velocity - b.velocity);
                let when =
                    (apart.dot(closing) / closing.length_squared()).clamp(Num::ZERO, Num::ONE);
                if (apart - closing * when).length() < reach {
                    [first, second]
                        .into_iter()
                        .for_each(|index| self.state.projectiles[index].spent = 1);
                }
            }
        }
    }
}
