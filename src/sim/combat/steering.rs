//! Projectiles that change course: homing, bouncing, returning and being reflected.

use super::defence::Attack;
use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, Slot, ValueKey};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Bounds;
use crate::data::catalog::{self, Delivery};
use crate::sim::gas::Call;
use crate::sim::outputs::Limit;
use crate::state::{Context, Projectile};

/// A projectile that has not reached its owner after this many lifetimes gives up.
pub(super) const RETURN_LIFETIMES: u32 = 4;

impl Projectile {
    /// Starts another leg of the flight, with its whole lifetime.
    fn fly_again(&mut self) {
        (self.age, self.spent) = (0, 0);
    }

    pub(super) fn turn_back(&mut self) {
        self.flags = self
            .flags
            .with(Self::RETURNING, true)
            .with(Self::HOMING, false)
            .with(Self::SEEKING, false);
        self.pierced = [ActorId::NONE; _];
        self.fly_again();
    }
}

impl CombatReader<'_> {
    /// The nearest body that a projectile has not touched, and can hit and see from where it is.
    fn next_victim(
        self,
        projectile: &Projectile,
        attack: &Attack<'_>,
        from: Vec3,
        range: Num,
    ) -> Option<Slot> {
        let mut nearest = None;
        self.search(&Bounds::around(from, from, range + Num::ONE), |slot, body| {
            let (actor, found) = (self.state.id(slot), (from.distance(body.position).snap(), slot));
            if found.0 <= range
                && nearest.is_none_or(|it| found < it)
                && actor != projectile.context.source
                && !projectile.pierced.contains(&actor)
                && !self.is_hidden(slot)
                && self.defence(attack, slot, None).is_some()
                && !self.is_behind_cover(projectile.position, slot, body)
            {
                nearest = Some(found);
            }
        });
        nearest.map(|it| it.1)
    }
}

impl Combat<'_> {
    /// Steers homing, seeking and returning projectiles toward their target's middle. One whose
    /// target has gone flies straight.
    #[inline]
    pub(super) fn steer_projectiles(&mut self) {
        for index in 0..self.state.projectiles.len() {
            let projectile = &self.state.projectiles[index];
            let aim = match projectile.flags {
                flags if flags.has(Projectile::RETURNING) => projectile.context.source,
                flags if flags.has(Projectile::HOMING) => projectile.context.target,
                flags if flags.has(Projectile::SEEKING) => {
                    self.seek(index);
                    continue;
                }
                _ => continue,
            };
            let way = self.reader().centre_of(aim).map(|it| it - projectile.position);
            if let Some(way) = way.filter(|it| *it != Vec3::ZERO) {
                let projectile = &mut self.write().projectiles()[index];
                projectile.velocity =
                    way.normalize_or_zero() * projectile.velocity.length().tidy_product();
                projectile.facing = way.heading().unwrap_or(projectile.facing);
            }
        }
    }

    /// Turns a projectile toward its target by one frame's worth. It lets the dead and the hidden
    /// go.
    fn seek(&mut self, index: usize) {
        let (reader, projectile) = (self.reader(), &self.state.projectiles[index]);
        let Context { source, target, .. } = projectile.context;
        let Delivery::Projectile(catalog::Projectile { turn_rate: Some(rate), .. }) =
            self.catalog.combat.hits[projectile.hit].delivery
        else {
            return;
        };
        let is_wanted =
            self.state.slot(target).is_some_and(|it| !reader.is_dead(it) && !reader.is_hidden(it))
                && !projectile.pierced.contains(&target)
                && !reader.is_held(projectile);
        let locked = reader.lock_of(source).filter(|it| it.1.lock == target);
        let point = locked
            .and_then(|(slot, body)| reader.lock_point(slot, body))
            .or(reader.centre_of(target));
        let Some(point) = point.filter(|it| is_wanted && *it != projectile.position) else {
            return;
        };
        let (way, wanted) = (
            projectile.velocity.normalize_or_zero(),
            (point - projectile.position).normalize_or_zero(),
        );
        let aside = Some((wanted - way * way.dot(wanted)).normalize_or_zero())
            .filter(|it| *it != Vec3::ZERO);
        let aside = aside.unwrap_or((projectile.facing + Angle::QUARTER).direction());
        let turned = if way.dot(wanted) >= rate.cos() {
            wanted
        } else {
            way * rate.cos() + aside * rate.sin()
        };
        let projectile = &mut self.write().projectiles()[index];
        projectile.velocity =
            turned.normalize_or_zero() * projectile.velocity.length().tidy_product();
        projectile.facing = turned.heading().unwrap_or(projectile.facing);
    }

    /// Sends a projectile on from a victim to the next, if it has a bounce left and there is one.
    pub(super) fn bounce(
        &mut self,
        projectile: &mut Projectile,
        flight: &catalog::Projectile,
        attack: &Attack<'_>,
        victim: Slot,
    ) {
        let (reader, call) = (self.reader(), Call::of(attack.context));
        let done = attack.context.values.get(ValueKey::BOUNCES).unwrap_or_default();
        let has_more =
            flight.bounces.as_ref().is_some_and(|it| done < reader.count(it, &call, 0).into());
        let Some(from) = reader.body(victim).map(|it| it.position).filter(|_| has_more) else {
            return;
        };
        if flight.bounces_back {
            projectile.pierced = [ActorId::NONE; _];
            projectile.pierced[0] = self.state.id(victim);
        }
        let next = reader.next_victim(
            projectile,
            attack,
            from,
            reader.length(&flight.bounce_range, &call),
        );
        let Some(next) = next.map(|it| self.state.id(it)) else { return };
        let fitted = projectile.context.values.set(ValueKey::BOUNCES, done + Num::ONE);
        self.expect_room(fitted, projectile.context.source, Limit::Values);
        if fitted {
            projectile.context.target = next;
            projectile.flags.set(Projectile::HOMING, true);
            projectile.fly_again();
        }
    }

    /// Sends a projectile back. The actor that reflected it becomes its owner, and it keeps its
    /// damage.
    #[cold]
    pub(super) fn reflect(&mut self, projectile: &mut Projectile, by: Slot) {
        self.switch_owner_tag(projectile, false);
        let (old, actor) = (projectile.context, self.state.actor(by));
        let is_kept = |key| {
            !matches!(key, ValueKey::SOURCE_TEAM | ValueKey::SOURCE_REACTIONS | ValueKey::PAID)
        };
        projectile.context = Context {
            values: old.values.only(is_kept),
            level: old.level,
            ..Context::between(actor.id, old.source)
        };
        (projectile.team, projectile.pierced) = (actor.team_plus_one, [ActorId::NONE; _]);
        projectile.flags.set(Projectile::RETURNING, false);
        projectile.fly_again();
        projectile.velocity = Vec3 { y: projectile.velocity.y, ..-projectile.velocity };
        (projectile.facing, projectile.serial) =
            (projectile.facing + Angle::HALF, self.next_serial(by));
        self.switch_owner_tag(projectile, true);
    }
}
