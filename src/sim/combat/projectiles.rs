//! Projectiles and lingering areas. They run on the world's clock, and outlive their owners.

use bytemuck::Zeroable;

use super::Combat;
use super::collect::aim;
use super::defence::Attack;
use crate::base::ids::{ActorId, Serial, Team};
use crate::base::math::{Num, Vec3};
use crate::data::catalog::{self, Delivery};
use crate::sim::gas::Call;
use crate::sim::outputs::{Limit, Warning};
use crate::sim::scratch::Contact;
use crate::state::{ClearedBy, Projectile};

impl Projectile {
    pub fn team(&self) -> Option<Team> {
        self.team.checked_sub(1).map(Team)
    }
}

impl<'a> Combat<'a> {
    pub(super) fn launch(&mut self, attack: &Attack<'_>) {
        let owner = attack.context.source;
        if self.state.projectiles.len() >= usize::from(self.catalog.limits.projectiles) {
            return self.warn(owner, Warning::Full(Limit::Projectiles));
        }
        let (position, velocity) = match &attack.hit.delivery {
            Delivery::Projectile(flight) => {
                let speed = self.evaluate(&flight.speed, &Call::of(attack.context))
                    * self.catalog.combat.tick;
                (
                    self.reader().muzzle(attack, flight.offset),
                    aim(attack.facing, self.reader().pitch(owner)) * speed,
                )
            }
            _ => (attack.origin, Vec3::ZERO),
        };
        let projectile = Projectile {
            context: self.capture_source(attack),
            position,
            previous: position,
            velocity,
            serial: self.state.slot(owner).map_or(Serial::NONE, |slot| self.next_serial(slot)),
            hit: attack.id,
            facing: attack.facing,
            team: attack.team.map_or(0, |team| team.0.wrapping_add(1)),
            ..Projectile::zeroed()
        };
        self.write().projectiles().push(projectile);
    }

    /// Drops what the mode that is being unloaded has left in flight.
    pub fn clear_for_next_mode(&mut self) {
        self.write().clear_tables(ClearedBy::ModeChange);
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
            let attack = Attack {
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
                    self.fly(&mut projectile, flight, &attack, contacts);
                    flight.lifetime
                }
                Delivery::Area { shape, lifetime, period } => {
                    if projectile.age % period == 0 {
                        self.burst(&attack, shape, contacts);
                    }
                    *lifetime
                }
                _ => 0,
            };
            projectile.age = projectile.age.saturating_add(1);
            projectile.spent |= u8::from(projectile.age >= lifetime);
            if let (Delivery::Projectile(flight), 1) = (&hit.delivery, projectile.spent) {
                self.stop(flight, &Attack { origin: projectile.position, ..attack }, contacts);
            }
            self.write().projectiles()[index] = projectile;
            index += 1;
        }
        self.write().projectiles().retain(|it| it.spent == 0);
    }

    fn fly(
        &mut self,
        projectile: &mut Projectile,
        flight: &catalog::Projectile,
        attack: &Attack<'_>,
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
            attack,
            direction,
            wall.unwrap_or(speed),
            flight.radius,
            &projectile.pierced,
        );
        let pierced = projectile.pierced.iter().filter(|it| **it != ActorId::NONE).count();
        let room = (usize::from(flight.pierce) + 1).saturating_sub(pierced);
        self.scratch.combat.overlaps.truncate(room.min(attack.hit.nearest.into()));
        let stopped_by =
            self.scratch.combat.overlaps.get(room.saturating_sub(1)).map(|it| it.point);
        for (place, overlap) in
            projectile.pierced.iter_mut().skip(pierced).zip(&mut self.gas.scratch.combat.overlaps)
        {
            *place = self.gas.state.id(overlap.victim);
            // Falloff depends on the whole distance flown, not on this frame's part of it.
            overlap.distance += speed * Num::from_count(projectile.age);
        }
        self.make_contacts(attack, None, contacts);
        let stop = stopped_by.or(wall.map(|wall| projectile.position + direction * wall));
        projectile.spent = stop.is_some().into();
        projectile.position = stop.unwrap_or(projectile.position + projectile.velocity);
        projectile.velocity.y -= flight.gravity;
    }

    fn stop(
        &mut self,
        flight: &catalog::Projectile,
        attack: &Attack<'_>,
        contacts: &mut Vec<Contact>,
    ) {
        self.cue_at(flight.cue, attack.context, attack.origin);
        let Some(id) = flight.splash else { return };
        let splash = Attack { id, hit: &self.catalog.combat.hits[id], carried: false, ..*attack };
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

    /// Destroys each pair of hostile projectiles that would meet on this frame.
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
                        .for_each(|index| self.write().projectiles()[index].spent = 1);
                }
            }
        }
    }
}
