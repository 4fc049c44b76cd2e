//! The AI. It plays its actor as a player would, by setting the pad for the next frame.
//!
//! Every few frames it decides: `senses` picks its enemy, `goals` where to go, and `moves` what to
//! press. On every frame `walking` follows the path that `paths` has found. An AI on a bare floor
//! with nothing to remember has no `Mind`, and walks straight at the enemy that it sees.

mod goals;
mod moves;
mod paths;
mod senses;
mod walking;

use bytemuck::Zeroable;

use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num, RandomStream, Vec3};
use crate::base::pad::{Buttons, Pad};
use crate::data::catalog::{Ai, Tables, Tactics};
use crate::data::rules::EmptySeat;
use crate::state::{Actor, Body, Mind, State};

/// An actor's AI. A player's actor has none, unless the rules let it play an empty seat.
#[inline]
pub(super) fn ai_of<'a>(catalog: &'a Tables, state: &State, slot: Slot) -> Option<&'a Ai> {
    let actor = state.actor(slot);
    let stands_in = || actor.flags.has(Actor::VACANT) && catalog.seats.empty == EmptySeat::Ai;
    catalog.kinds[actor.kind.get().filter(|_| actor.player().is_none() || stands_in())?].ai.as_ref()
}

/// One AI on one frame.
#[derive(Clone, Copy)]
struct Agent<'a> {
    slot: Slot,
    ai: &'a Ai,
    tactics: &'a Tactics,
}

impl<'a> CombatReader<'a> {
    #[inline]
    pub fn ai(self, slot: Slot) -> Option<&'a Ai> {
        ai_of(self.catalog, self.state, slot)
    }

    /// How an AI fights in its present phase.
    #[inline]
    pub(super) fn tactics(self, slot: Slot, ai: &Ai) -> &Tactics {
        ai.phases.iter().find(|it| self.state.matches(slot, &it.0)).map_or(&ai.usual, |it| &it.1)
    }

    /// The pad with its stick pointing along `way`, which is a metre long at full tilt.
    fn with_stick_toward(self, pad: Pad, body: &Body, way: Vec3) -> Pad {
        let way = match self.definition(body).stick_follows_aim {
            true => way.rotated(Angle::QUARTER - pad.aim_yaw),
            false => way,
        };
        let [x, y] = [way.x, way.z].map(|part| (part * Num::from_int(127)).round().to_int() as i8);
        pad.stick(x, y)
    }
}

impl Combat<'_> {
    /// `apart` is the offset to the enemy that the AI is locked on to.
    #[inline(always)]
    pub(super) fn update_ai_pad(
        &mut self,
        slot: Slot,
        ai: &Ai,
        mut apart: Option<Vec3>,
        is_urgent: bool,
    ) {
        let agent = Agent { slot, ai, tactics: self.reader().tactics(slot, ai) };
        let Some(body) = self.reader().body(slot) else { return };
        let (mut pad, hold) = (self.state.actor(slot).pad, body.hold);
        let needs_mind = ai.needs_mind || self.reader().navmesh(body).is_some();
        if hold > 0 {
            self.edit_body(slot, |body| body.hold = hold - 1);
        }
        // A button must be seen up before it can be pressed again.
        let may_press = pad.buttons.is_empty();
        if hold <= 1 {
            pad.buttons = Buttons::default();
        }
        // Actors decide on different frames, so that a crowd's thinking is spread out.
        let decides =
            is_urgent || (self.state.now() + u32::from(slot.0)).is_multiple_of(agent.tactics.think);
        if needs_mind {
            return self.update_mind(agent, pad, apart, [decides, may_press]);
        }
        if decides {
            apart = self.decide_on_sight(agent, &mut pad, may_press);
        }
        if apart.is_some_and(|it| agent.is_near_enough(it)) {
            pad = pad.stick(0, 0);
        }
        self.set_pad(slot, pad);
    }

    fn decide_on_sight(
        &mut self,
        agent: Agent<'_>,
        pad: &mut Pad,
        may_press: bool,
    ) -> Option<Vec3> {
        let (slot, body) = (agent.slot, *self.reader().body(agent.slot)?);
        let (enemy, apart) = self.look(agent, ActorId::NONE, pad).unzip();
        let heading = apart.and_then(Vec3::heading);
        let turns =
            |random: &mut RandomStream| body.position == body.previous || random.below(8) == 0;
        if let Some(heading) = heading {
            *pad = self.reader().with_stick_toward(*pad, &body, heading.direction());
        } else if !agent.ai.wanders {
            *pad = pad.stick(0, 0);
        } else if let Some(heading) = self.draw(slot, |_, random| {
            turns(random).then(|| Angle::from_bits(random.next_u32() as u16))
        }) {
            pad.aim_yaw = heading;
            *pad = self.reader().with_stick_toward(*pad, &body, heading.direction());
        }
        if may_press {
            self.press_move(agent, enemy.unwrap_or(ActorId::NONE), apart, pad);
        }
        apart
    }

    #[inline(never)]
    fn update_mind(
        &mut self,
        agent: Agent<'_>,
        mut pad: Pad,
        mut apart: Option<Vec3>,
        [decides, may_press]: [bool; 2],
    ) {
        let slot = agent.slot;
        let Some(&body) = self.reader().body(slot) else { return };
        if !self.state.has::<Mind>(slot) {
            self.write().push(
                slot,
                Mind { home: body.position, home_facing: body.facing, ..Mind::zeroed() },
            );
        }
        let mut mind = self.state.rows::<Mind>(slot)[0];
        if decides {
            apart = self.choose_goal(agent, &mut mind, &mut pad);
        } else if mind.flags.has(Mind::IS_BLIND) {
            apart = None;
        }
        if mind.string != 0 {
            self.continue_string(agent, &mut mind, &mut pad, may_press);
        } else if decides && may_press {
            let chosen = self.press_move(agent, mind.enemy, apart, &mut pad);
            self.start_string(agent, &mut mind, chosen);
        }
        self.walk(agent, &body, &mut mind, &mut pad, apart);
        // An AI that stands still is left unwritten, so that a session need not save it.
        if self
            .state
            .first::<Mind>(slot)
            .is_some_and(|it| bytemuck::bytes_of(it) != bytemuck::bytes_of(&mind))
        {
            self.write().rows_mut(slot)[0] = mind;
        }
        self.set_pad(slot, pad);
    }
}

impl Agent<'_> {
    #[inline]
    fn is_near_enough(self, apart: Vec3) -> bool {
        apart.length_squared() <= self.tactics.approach * self.tactics.approach
    }
}
