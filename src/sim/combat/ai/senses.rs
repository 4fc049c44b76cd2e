//! Which enemies an AI sees and hears, and which one it attacks.

use super::Agent;
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::pad::Pad;
use crate::data::catalog::Ai;
use crate::sim::combat::{Combat, CombatReader};
use crate::state::{Body, Mind};

fn hears(ai: &Ai, apart: Vec3) -> bool {
    ai.hearing > Num::ZERO && apart.length_squared() <= ai.hearing * ai.hearing
}

impl CombatReader<'_> {
    fn is_out_of_sight(self, body: &Body, apart: Vec3) -> bool {
        let eye =
            body.position + Vec3 { y: self.definition(body).height * Num::HALF, ..Vec3::ZERO };
        self.wall_between(eye, eye + apart)
    }

    /// Whether the enemy that an AI has noticed is behind a wall, and so no use to swing at.
    pub(super) fn is_unseen(
        self,
        Agent { slot, ai, .. }: Agent<'_>,
        body: &Body,
        apart: Vec3,
    ) -> bool {
        (hears(ai, apart) || self.taunter(slot).is_some()) && self.is_out_of_sight(body, apart)
    }

    /// Picks the enemy with the most threat if the AI notices it, or else the nearest that it
    /// notices. The cone of sight does not apply to the enemy that it already `knows`.
    fn choose_enemy(
        self,
        Agent { slot, ai, .. }: Agent<'_>,
        body: &Body,
        knows: ActorId,
    ) -> Option<ActorId> {
        let notices = |enemy: ActorId, apart: Vec3| {
            hears(ai, apart)
                || ((enemy == knows || ai.sight_arc.holds(body.facing, apart))
                    && !self.is_out_of_sight(body, apart))
        };
        if self
            .offset_to_enemy(slot, body, body.threat, ai.range())
            .is_some_and(|it| notices(body.threat, it))
        {
            return Some(body.threat);
        }
        let is_noticed =
            |other, theirs: &Body| notices(self.state.id(other), theirs.position - body.position);
        self.nearest_enemy(slot, body.position, ai.range(), is_noticed).map(|it| self.state.id(it))
    }
}

impl Combat<'_> {
    /// Locks an AI on to the enemy that it should fight, and aims at it. Returns that and the
    /// offset to it.
    pub(super) fn look(
        &mut self,
        agent: Agent<'_>,
        knows: ActorId,
        pad: &mut Pad,
    ) -> Option<(ActorId, Vec3)> {
        let (reader, slot) = (self.reader(), agent.slot);
        let body = reader.body(slot)?;
        let enemy = match reader.is_dead(slot) {
            true => None,
            false => reader.taunter(slot).or_else(|| reader.choose_enemy(agent, body, knows)),
        };
        let apart = enemy.and_then(|it| reader.position_of(it)).map(|it| it - body.position);
        if body.lock != enemy.unwrap_or(ActorId::NONE) {
            self.set_lock(slot, enemy.unwrap_or(ActorId::NONE), None);
        }
        if let Some(heading) = apart.and_then(Vec3::heading) {
            let error = match agent.ai.aim_error {
                Num::ZERO => Num::ZERO,
                most => self.draw(slot, |_, random| random.range(-most, most)),
            };
            pad.aim_yaw = heading + Angle::from_degrees(error);
        }
        enemy.zip(apart)
    }

    /// Tracks which attacker an AI should turn on. A hit by the leader adds to its lead; a hit by
    /// another wears the lead down, and then takes it. A leader that is dead, gone or out of sight
    /// has no lead.
    pub(in crate::sim::combat) fn add_threat(&mut self, victim: Slot, attacker: ActorId) {
        let (reader, now) = (self.reader(), self.state.now());
        let Some((ai, body)) = reader.ai(victim).zip(reader.body(victim)) else { return };
        let leads = reader.offset_to_enemy(victim, body, body.threat, ai.range()).is_some();
        let is_news = self.state.first::<Mind>(victim).is_some_and(|it| {
            [ActorId::NONE, attacker].contains(&it.enemy) && !it.flags.has(Mind::RETURNS)
        }) && reader.offset_to_enemy(victim, body, attacker, Num::MAX).is_some();
        self.edit_body(victim, |body| match if leads { body.threat_lead } else { 0 } {
            lead if body.threat == attacker => body.threat_lead = lead.saturating_add(1),
            0 => (body.threat, body.threat_lead) = (attacker, 1),
            lead => body.threat_lead = lead - 1,
        });
        // A blow gives its attacker away, even from behind or from afar.
        if is_news {
            let mind = &mut self.write().rows_mut::<Mind>(victim)[0];
            (mind.enemy, mind.seen_at) = (attacker, now);
        }
    }
}
