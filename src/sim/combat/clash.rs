//! Projectile clashes. Hostile projectiles that meet in flight reduce each other's durability,
//! unless a body or a wall stops one of them first.

use super::{Combat, CombatReader};
use crate::base::ids::{Index, Slot};
use crate::base::math::{Num, Vec3};
use crate::base::space::{Bounds, Shape, turned};
use crate::data::catalog::{self, Delivery};
use crate::sim::gas::Gas;
use crate::sim::scratch::{Clash, Meeting};
use crate::state::Projectile;

impl<'a> CombatReader<'a> {
    fn clashing_flight(self, projectile: &Projectile) -> Option<&'a catalog::Projectile> {
        match &self.catalog.combat.hits[projectile.hit].delivery {
            Delivery::Projectile(flight) if flight.clashes => Some(flight),
            _ => None,
        }
    }

    fn travel(self, projectile: &Projectile) -> Vec3 {
        if self.is_held(projectile) { Vec3::ZERO } else { projectile.velocity }
    }

    fn durability(self, projectile: &Projectile) -> u16 {
        let Some(flight) = self.clashing_flight(projectile) else { return 1 };
        // Hits and clashes use up the same durability.
        let hits = if flight.hits > 1 { projectile.hits } else { 0 };
        u16::from(flight.durability).saturating_sub(projectile.wear.saturating_add(hits)).max(1)
    }

    /// The part of this frame after which two projectiles would touch, if nothing stopped them
    /// first.
    fn meeting(self, [a, b]: [&Projectile; 2]) -> Option<Num> {
        let is_hostile = a.context.source != b.context.source && (a.team == 0 || a.team != b.team);
        let (apart, closing) = (b.position - a.position, self.travel(a) - self.travel(b));
        let part = match [a, b].map(|it| it.shape(&self.catalog.combat.hits[it.hit])) {
            _ if !is_hostile => return None,
            [Shape::Capsule { radius: ours, .. }, Shape::Capsule { radius, .. }] => {
                let (reach, nearest) =
                    (ours + radius, apart.dot(closing) / closing.length_squared());
                if (apart - closing * nearest.clamp(Num::ZERO, Num::ONE)).length() >= reach {
                    return None;
                }
                let early = (reach * reach - (apart - closing * nearest).length_squared()).sqrt()
                    / closing.length();
                (nearest - early).clamp(Num::ZERO, Num::ONE)
            }
            // Against a box, each counts as the box along the world's axes that holds it.
            [ours, theirs] => {
                let half =
                    turned(ours.bounding().1, a.facing) + turned(theirs.bounding().1, b.facing);
                Bounds { min: apart - half, max: apart + half }.ray(
                    Vec3::ZERO,
                    closing,
                    Num::ONE,
                )?
            }
        };
        let [a, b] = [a, b].map(|it| it.position + self.travel(it) * part);
        self.first_wall(a, b).is_none().then_some(part)
    }

    /// Lists the pairs that would meet. No projectile gets farther than `reach` from where it is.
    fn find_meetings(self, reach: Num, meetings: &mut Vec<Meeting>) {
        let flying = self.state.projectiles.iter().enumerate();
        for (first, ours) in flying.filter(|it| self.clashing_flight(it.1).is_some()) {
            let near = Bounds::around(ours.position, ours.position, reach + reach);
            self.scratch.combat.flying.search(
                &near,
                |it| it.index() > first,
                |second| {
                    if self.scratch.allows(32)
                        && let Some(part) =
                            self.meeting([ours, &self.state.projectiles[second.index()]])
                    {
                        meetings.push(Meeting { part, pair: [first as u16, second.0] });
                    }
                },
            );
        }
    }
}

impl Combat<'_> {
    /// Whether a projectile is still in flight after a part of this frame.
    fn lasts(&mut self, index: usize, part: Num) -> bool {
        let projectile = self.state.projectiles[index];
        let Delivery::Projectile(flight) = &self.catalog.combat.hits[projectile.hit].delivery
        else {
            return false;
        };
        let range = self.reader().travel(&projectile).length() * part;
        self.scratch.combat.clashes[index].ends.is_none()
            && self
                .sweep(&projectile, flight, &self.attack_of(&projectile), range)
                .is_none_or(|stop| stop >= range)
    }

    /// Works out when each projectile is destroyed by a clash. The earliest clashes are settled
    /// first, and those at one time together, so the order of launch does not matter.
    pub(super) fn find_clashes(&mut self) {
        self.scratch.combat.clashes.clear();
        let (reader, hits) = (self.reader(), &self.catalog.combat.hits);
        let clashing =
            self.state.projectiles.iter().filter(|it| reader.clashing_flight(it).is_some());
        if clashing.clone().nth(1).is_none() {
            return;
        }
        let reach = clashing.map(|it| it.velocity.length() + it.shape(&hits[it.hit]).reach()).max();
        let Gas { state, scratch, .. } = &mut self.gas;
        let places = state.projectiles.iter().enumerate();
        let places = places.filter(
            |(_, it)| matches!(&hits[it.hit].delivery, Delivery::Projectile(it) if it.clashes),
        );
        let flying = &mut scratch.combat.flying;
        flying.clear();
        places.for_each(|(index, it)| flying.put(Slot::at(index), it.position.into()));
        scratch.combat.clashes.resize(state.projectiles.len(), Clash::default());

        let mut meetings = std::mem::take(&mut scratch.combat.meetings);
        meetings.clear();
        self.reader().find_meetings(reach.unwrap_or_default(), &mut meetings);
        meetings.sort_unstable_by_key(|it| (it.part, it.pair));
        meetings.chunk_by(|a, b| a.part == b.part).for_each(|it| self.settle(it));
        self.scratch.combat.meetings = meetings;
    }

    /// Settles the meetings of one moment.
    fn settle(&mut self, meetings: &[Meeting]) {
        for &Meeting { part, pair } in meetings {
            let [a, b] = pair.map(usize::from);
            if self.lasts(a, part) && self.lasts(b, part) {
                for (ours, theirs) in [(a, b), (b, a)] {
                    let loss = self.reader().durability(&self.state.projectiles[theirs]);
                    let clash = &mut self.scratch.combat.clashes[ours];
                    clash.loss = clash.loss.saturating_add(loss);
                }
            }
        }
        for index in meetings.iter().flat_map(|it| it.pair).map(usize::from) {
            let loss = std::mem::take(&mut self.scratch.combat.clashes[index].loss);
            if loss >= self.reader().durability(&self.state.projectiles[index]) {
                self.scratch.combat.clashes[index].ends = Some(meetings[0].part);
            } else if loss > 0 {
                let mut worn = self.state.projectiles[index];
                worn.wear += loss;
                if let Delivery::Projectile(flight) = &self.catalog.combat.hits[worn.hit].delivery {
                    self.count_repeats(&mut worn, flight);
                }
                self.write().projectiles()[index] = worn;
            }
        }
    }
}
