//! Hostile projectiles that meet in flight destroy each other, unless something stops one sooner.

use super::Combat;
use crate::base::math::Num;
use crate::data::catalog::{self, Delivery};
use crate::state::Projectile;

impl<'a> Combat<'a> {
    fn clashing_flight(&self, projectile: &Projectile) -> Option<&'a catalog::Projectile> {
        match &self.catalog.combat.hits[projectile.hit].delivery {
            Delivery::Projectile(flight) if flight.clashes => Some(flight),
            _ => None,
        }
    }

    /// The part of this frame after which two projectiles would touch, if nothing stopped them first.
    fn meeting(&self, [a, b]: [&Projectile; 2]) -> Option<Num> {
        let hostile = a.context.source != b.context.source && (a.team == 0 || a.team != b.team);
        self.clashing_flight(a).filter(|_| hostile).and(self.clashing_flight(b))?;
        let reach: Num =
            [a, b].map(|it| it.radius(&self.catalog.combat.hits[it.hit])).into_iter().sum();
        let (apart, closing) = (b.position - a.position, a.velocity - b.velocity);
        let nearest = apart.dot(closing) / closing.length_squared();
        if (apart - closing * nearest.clamp(Num::ZERO, Num::ONE)).length() >= reach {
            return None;
        }
        let early = (reach * reach - (apart - closing * nearest).length_squared()).sqrt()
            / closing.length();
        let part = (nearest - early).clamp(Num::ZERO, Num::ONE);
        let [a, b] = [a, b].map(|it| it.position + it.velocity * part);
        self.reader().first_wall(a, b).is_none().then_some(part)
    }

    /// Whether a projectile is still in flight after a part of this frame.
    fn lasts(&mut self, index: usize, part: Num) -> bool {
        let projectile = self.state.projectiles[index];
        let Some(flight) = self.clashing_flight(&projectile) else { return false };
        let range = projectile.velocity.length() * part;
        self.scratch.combat.clashes[index].is_none_or(|clash| clash == part)
            && self
                .sweep(&projectile, flight, &self.attack_of(&projectile), range)
                .is_none_or(|stop| stop >= range)
    }

    /// Works out when each projectile clashes. The earliest clashes are settled first, so the
    /// order of launch does not matter.
    pub(super) fn find_clashes(&mut self) {
        let count = self.state.projectiles.len();
        self.scratch.combat.clashes.clear();
        self.scratch.combat.clashes.resize(count, None);
        // Each pass settles the meetings at one time, and finds the next time.
        let mut time = Some(Num::ZERO);
        while let Some(now) = time.take() {
            for second in 1..count {
                if self.clashing_flight(&self.state.projectiles[second]).is_none()
                    || !self.scratch.allows(32 * second)
                {
                    continue;
                }
                for first in 0..second {
                    let (pair, clashes) = ([first, second], &self.scratch.combat.clashes);
                    if pair.iter().any(|&it| clashes[it].is_some_and(|clash| clash < now)) {
                        continue;
                    }
                    let Some(part) = self.meeting(pair.map(|it| &self.state.projectiles[it]))
                    else {
                        continue;
                    };
                    if part > now {
                        time = Some(time.map_or(part, |next| part.min(next)));
                    } else if part == now && self.lasts(first, now) && self.lasts(second, now) {
                        pair.into_iter().for_each(|it| self.scratch.combat.clashes[it] = Some(now));
                    }
                }
            }
        }
    }
}
