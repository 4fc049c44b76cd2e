//! Chooses where an AI goes: chasing its enemy, circling it, going home, or wandering.

use super::Agent;
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Flat, Num, Vec3};
use crate::base::pad::Pad;
use crate::data::catalog::Ai;
use crate::sim::combat::Combat;
use crate::sim::gas::Call;
use crate::state::{Body, Context, Mind};

/// How many seconds an AI on a level keeps after an enemy that it does not see, unless its rules
/// say.
const MEMORY: u32 = 5;
/// How far one sidestep or one step back goes, in metres, and how far a wanderer goes at a time.
const MANOEUVRE: Num = Num::from_int(2);
const STROLL: Num = Num::from_int(12);
/// An AI that is circling goes on until it is this far outside its `approach`.
const LEEWAY: Num = Num::ONE;
/// An AI gives up going home `PATIENCE` seconds after the time that it needs to walk
/// `LONGEST_DETOUR` times its leash.
const PATIENCE: Num = Num::from_int(10);
const LONGEST_DETOUR: Num = Num::from_int(5);

impl Combat<'_> {
    /// Returns the offset to the enemy, if the AI sees one.
    pub(super) fn choose_goal(
        &mut self,
        agent: Agent<'_>,
        mind: &mut Mind,
        pad: &mut Pad,
    ) -> Option<Vec3> {
        let (reader, slot, now) = (self.reader(), agent.slot, self.state.now());
        let body = *reader.body(slot)?;
        let has_strayed =
            agent.ai.leash.is_some_and(|it| body.position.distance_squared(mind.home) > it * it);
        let must_stay = reader.taunter(slot).is_some() || reader.is_dead(slot);
        if !must_stay && (has_strayed || mind.flags.has(Mind::RETURNS)) {
            self.go_home(agent, &body, mind);
            return None;
        }
        let was_manoeuvring = mind.flags.has(Mind::MANOEUVRES);
        mind.flags = mind.flags.with(Mind::RETURNS, false).with(Mind::MANOEUVRES, false);
        mind.flags.set(Mind::IS_BLIND, false);
        if let Some((enemy, apart)) = self.look(agent, mind.enemy, pad) {
            (mind.enemy, mind.seen_at) = (enemy, now);
            mind.flags.set(Mind::HUNTS, true);
            if self.reader().is_unseen(agent, &body, apart) {
                mind.flags.set(Mind::IS_BLIND, true);
                self.go_to(slot, &body, mind, body.position + apart);
                return None;
            }
            self.engage(agent, &body, mind, apart, was_manoeuvring);
            return Some(apart);
        }
        let reader = self.reader();
        let usual = if reader.level().is_bare() {
            0
        } else {
            MEMORY * u32::from(self.catalog.settings.tick_rate)
        };
        let remembers = now.saturating_sub(mind.seen_at) <= agent.ai.memory.unwrap_or(usual);
        match reader.offset_to_enemy(slot, &body, mind.enemy, Num::MAX) {
            _ if reader.is_dead(slot) => {
                mind.enemy = ActorId::NONE;
                mind.stop();
            }
            Some(apart) if remembers => {
                mind.flags.set(Mind::HUNTS, true);
                self.go_to(slot, &body, mind, body.position + apart);
            }
            lost => {
                // There is no use in looking for an enemy that is dead or gone.
                if std::mem::replace(&mut mind.enemy, ActorId::NONE) != ActorId::NONE
                    && lost.is_none()
                {
                    mind.stop();
                }
                self.carry_on(agent, &body, mind);
            }
        }
        None
    }

    fn engage(
        &mut self,
        agent: Agent<'_>,
        body: &Body,
        mind: &mut Mind,
        apart: Vec3,
        was_manoeuvring: bool,
    ) {
        let (slot, tactics, (toward, distance)) =
            (agent.slot, agent.tactics, Flat::from(apart).split());
        if distance < tactics.retreat {
            let back = -Some(toward)
                .filter(|it| *it != Flat::ZERO)
                .unwrap_or(body.facing.direction().into());
            let far = (tactics.approach - distance).min(MANOEUVRE);
            let ways = [back, (back + back.left()).split().0, (back - back.left()).split().0];
            let mut steps =
                [far, far / 4.into()].into_iter().flat_map(|far| ways.map(|it| it * far));
            if steps.any(|it| self.try_manoeuvre(agent, body, mind, it)) {
                return;
            }
        }
        let near = tactics.approach + if was_manoeuvring { LEEWAY } else { Num::ZERO };
        if apart.length_squared() <= near * near && self.comes_up(slot, tactics.strafe) {
            if !was_manoeuvring {
                mind.flags.set(Mind::CIRCLES_LEFT, self.comes_up(slot, Num::HALF));
            }
            for _ in 0..2 {
                // The step ends on the circle of its `approach`, an eighth of a turn on at most.
                let aside =
                    if mind.flags.has(Mind::CIRCLES_LEFT) { toward.left() } else { -toward.left() };
                let from_enemy =
                    (aside * distance.min(MANOEUVRE) - apart.into()).split().0 * tactics.approach;
                if self.try_manoeuvre(agent, body, mind, Flat::from(apart) + from_enemy) {
                    return;
                }
                mind.flags.set(Mind::CIRCLES_LEFT, !mind.flags.has(Mind::CIRCLES_LEFT));
            }
        }
        match agent.is_near_enough(apart) {
            // It follows at once if its enemy steps away, and finds the way when it next decides.
            true => mind.go_straight(body.position + apart),
            false => self.go_to(slot, body, mind, body.position + apart),
        }
    }

    /// Takes a short step, if the way is clear.
    fn try_manoeuvre(&mut self, agent: Agent<'_>, body: &Body, mind: &mut Mind, by: Flat) -> bool {
        let goal = body.position + by.at_height(Num::ZERO);
        let is_clear = self.reader().can_walk_straight(agent.slot, body, &[goal.into()]);
        if is_clear {
            mind.go_straight(goal);
            mind.flags.set(Mind::MANOEUVRES, true);
        }
        is_clear
    }

    fn go_home(&mut self, Agent { slot, ai, .. }: Agent<'_>, body: &Body, mind: &mut Mind) {
        if !mind.flags.has(Mind::RETURNS) {
            mind.seen_at = self.state.now();
        }
        if !mind.flags.has(Mind::RETURNS)
            || (mind.is_under_way() && !self.is_held_up(slot, ai, body, mind))
        {
            mind.flags = mind.flags.with(Mind::RETURNS, true).with(Mind::MANOEUVRES, false);
            (mind.enemy, mind.string) = (ActorId::NONE, 0);
            self.set_lock(slot, ActorId::NONE, None);
            let home = mind.home;
            return self.go_to(slot, body, mind, home);
        }
        mind.flags = mind.flags.with(Mind::RETURNS, false).with(Mind::HUNTS, false);
        mind.stop();
        // With no way back, it makes its home where it has got to.
        if ai.leash.is_some_and(|it| body.position.distance(mind.home) > it) {
            mind.home = body.position;
        }
        self.set_facing(slot, mind.home_facing);
        self.edit_body(slot, |body| (body.threat, body.threat_lead) = (ActorId::NONE, 0));
        if let Some(event) = ai.home_event {
            let actor = self.state.id(slot);
            self.send_event(actor, event, &Context::between(actor, actor), Num::ZERO);
        }
    }

    /// Whether the way home has taken so long that something must be blocking it.
    fn is_held_up(&self, slot: Slot, ai: &Ai, body: &Body, mind: &Mind) -> bool {
        let (reader, actor) = (self.reader(), self.state.actor(slot));
        let speed =
            reader.speed(&reader.definition(body).speed, &Call::for_actor(actor.id, actor.level));
        let frames = Num::from_count(self.state.now().saturating_sub(mind.seen_at));
        let seconds = frames * self.catalog.combat.tick - PATIENCE;
        seconds > Num::ZERO && seconds * speed >= ai.leash.unwrap_or_default() * LONGEST_DETOUR
    }

    /// With no enemy, an AI finishes its walk. It then goes home, or roams.
    fn carry_on(&mut self, agent: Agent<'_>, body: &Body, mind: &mut Mind) {
        let (slot, ai, hunts) = (agent.slot, agent.ai, mind.flags.has(Mind::HUNTS));
        let is_stuck = body.position == body.previous && !hunts;
        if mind.is_under_way() && !is_stuck {
            let goal = mind.goal;
            return self.go_to(slot, body, mind, goal);
        }
        if hunts && ai.leash.is_some() {
            return self.go_home(agent, body, mind);
        }
        mind.flags.set(Mind::HUNTS, false);
        if ai.wanders {
            let (centre, most) = ai
                .leash
                .map_or((body.position, STROLL), |it| (mind.home, STROLL.min(it * Num::HALF)));
            let way = self.draw(slot, |_, random| {
                Angle::from_bits(random.next_u32() as u16).direction()
                    * random.range(most * Num::HALF, most)
            });
            self.go_to(slot, body, mind, centre + way);
        }
    }
}
