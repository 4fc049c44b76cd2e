//! Locks, threat, and the AI that holds a pad for the next frame.

use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::pad::{Buttons, Pad};
use crate::base::space::Bounds;
use crate::data::catalog::{Ai, Tables};
use crate::data::rules::EmptySeat;
use crate::sim::gas::Call;
use crate::state::{Actor, Body, Context, State};

/// An actor's AI. A player's actor has none, unless the rules let it play an empty seat.
#[inline]
fn ai_of<'a>(catalog: &'a Tables, state: &State, slot: Slot) -> Option<&'a Ai> {
    let actor = state.actor(slot);
    let stands_in = || actor.flags.has(Actor::VACANT) && catalog.seats.empty == EmptySeat::Ai;
    catalog.kinds[actor.kind.get().filter(|_| actor.player().is_none() || stands_in())?].ai.as_ref()
}

impl<'a> CombatReader<'a> {
    #[inline]
    pub(super) fn ai(self, slot: Slot) -> Option<&'a Ai> {
        ai_of(self.catalog, self.state, slot)
    }

    /// The offset to an enemy, if it is alive and within `range`.
    fn offset_to_enemy(self, slot: Slot, body: &Body, enemy: ActorId, range: Num) -> Option<Vec3> {
        let enemy = self.state.slot(enemy)?;
        let apart = self.body(enemy).filter(|theirs| self.is_enemy(slot, enemy, theirs))?.position
            - body.position;
        (apart.length_squared() <= range * range).then_some(apart)
    }

    /// The enemy in sight to lock on to: the nearest to the centre of the aim, then the nearest, then the
    /// lowest slot.
    pub(super) fn best_lock(self, slot: Slot, body: &Body) -> ActorId {
        let (combat, aim) = (&self.catalog.combat, self.look_direction(slot, body));
        let mut best = None;
        self.search(
            &Bounds::around(body.position, body.position, combat.lock_range),
            |other, _| {
                let apart =
                    self.offset_to_enemy(slot, body, self.state.id(other), combat.lock_range);
                if let Some(apart) = apart.filter(|it| combat.lock_arc.holds(aim, *it))
                    && !self.is_hidden_from((slot, body), other)
                {
                    let found = (
                        apart.heading().map_or(Angle::ZERO, |it| Angle::between(it, aim)),
                        apart.length_squared(),
                        other,
                    );
                    best = Some(best.map_or(found, |best| found.min(best)));
                }
            },
        );
        best.map_or(ActorId::NONE, |(_, _, other)| self.state.id(other))
    }

    fn choose_enemy(self, slot: Slot, body: &Body, ai: &Ai) -> ActorId {
        let eye = Vec3 { y: self.definition(body).height * Num::HALF, ..Vec3::ZERO };
        let sees = |position: Vec3| !self.wall_between(body.position + eye, position + eye);
        if self
            .offset_to_enemy(slot, body, body.threat, ai.sight)
            .is_some_and(|apart| sees(body.position + apart))
        {
            return body.threat;
        }
        self.nearest_enemy(slot, body.position, ai.sight, |theirs| sees(theirs.position))
            .map_or(ActorId::NONE, |enemy| self.state.id(enemy))
    }

    /// The pad with its stick pointing along a heading.
    fn with_stick_toward(self, pad: Pad, body: &Body, heading: Angle) -> Pad {
        let heading = if self.definition(body).stick_follows_aim {
            heading - pad.aim_yaw + Angle::QUARTER
        } else {
            heading
        };
        let [x, y] = [heading.cos(), heading.sin()]
            .map(|part| (part * Num::from_int(127)).round().to_int() as i8);
        pad.stick(x, y)
    }
}

impl Combat<'_> {
    /// Tracks which attacker an AI should turn on. A hit by the leader adds to its lead; a hit by
    /// another wears the lead down, and then takes it. A leader that is dead, gone or out of sight
    /// has no lead.
    pub(super) fn add_threat(&mut self, victim: Slot, attacker: ActorId) {
        let reader = self.reader();
        if let Some((ai, body)) = reader.ai(victim).zip(reader.body(victim)) {
            let leads = reader.offset_to_enemy(victim, body, body.threat, ai.sight).is_some();
            self.edit_body(victim, |body| match if leads { body.threat_lead } else { 0 } {
                lead if body.threat == attacker => body.threat_lead = lead.saturating_add(1),
                0 => (body.threat, body.threat_lead) = (attacker, 1),
                lead => body.threat_lead = lead - 1,
            });
        }
    }

    pub(super) fn update_lock_and_ai(&mut self, slot: Slot) {
        let (catalog, reader) = (self.catalog, self.reader());
        let Some(body) = reader.body(slot) else { return };
        let ai = ai_of(catalog, reader.state, slot);
        if let Some(taunter) = reader.taunter(slot) {
            return self.heed_taunt(slot, taunter, ai);
        }
        let apart = reader.offset_to_enemy(
            slot,
            body,
            body.lock,
            ai.map_or(catalog.combat.lock_range, |it| it.sight),
        );
        // An AI looks again when it next decides.
        let is_hidden = |enemy| ai.is_none() && reader.is_hidden_from((slot, body), enemy);
        if body.lock != ActorId::NONE
            && (apart.is_none()
                || body.flags.has(Body::TAUNTED)
                || reader.state.slot(body.lock).is_some_and(is_hidden))
        {
            self.edit_body(slot, |body| {
                body.lock = ActorId::NONE;
                body.flags.set(Body::TAUNTED, false);
            });
        }
        if let Some(ai) = ai {
            self.update_ai_pad(slot, ai, apart, false);
        }
    }

    /// A taunt holds a lock at any range and through walls. An AI turns on a new taunter at once.
    #[cold]
    fn heed_taunt(&mut self, slot: Slot, taunter: ActorId, ai: Option<&Ai>) {
        let Some(&body) = self.reader().body(slot) else { return };
        if body.lock != taunter {
            self.edit_body(slot, |body| {
                body.lock = taunter;
                // An AI fights on until it next decides.
                body.flags.set(Body::TAUNTED, ai.is_none());
            });
        }
        if let Some(ai) = ai {
            let apart = self.reader().position_of(taunter).map(|it| it - body.position);
            self.update_ai_pad(slot, ai, apart, body.lock != taunter);
        }
    }

    #[inline(always)]
    fn update_ai_pad(&mut self, slot: Slot, ai: &Ai, mut apart: Option<Vec3>, is_urgent: bool) {
        let mut pad = self.state.actor(slot).pad;
        let hold = self.reader().body(slot).map_or(0, |body| body.hold);
        if hold > 0 {
            self.edit_body(slot, |body| body.hold = hold - 1);
        }
        let holding = hold > 1;
        // A button must be seen up before it can be pressed again.
        let may_press = pad.buttons.is_empty();
        if !holding {
            pad.buttons = Buttons::default();
        }
        // Actors decide on different frames, so that a crowd's thinking is spread out.
        if is_urgent || (self.state.now() + u32::from(slot.0)).is_multiple_of(ai.think) {
            apart = self.decide(slot, ai, &mut pad, may_press);
        }
        if apart.is_some_and(|apart| apart.length_squared() <= ai.approach * ai.approach) {
            pad = pad.stick(0, 0);
        }
        self.set_pad(slot, pad);
    }

    fn decide(&mut self, slot: Slot, ai: &Ai, pad: &mut Pad, may_press: bool) -> Option<Vec3> {
        let reader = self.reader();
        let body = *reader.body(slot)?;
        let (enemy, apart) = match reader.taunter(slot) {
            _ if reader.is_dead(slot) => (ActorId::NONE, None),
            Some(taunter) => (taunter, reader.position_of(taunter).map(|it| it - body.position)),
            None => {
                let enemy = reader.choose_enemy(slot, &body, ai);
                (enemy, reader.offset_to_enemy(slot, &body, enemy, ai.sight))
            }
        };
        self.edit_body(slot, |body| body.lock = enemy);
        if let Some(heading) = apart.and_then(Vec3::heading) {
            let error = if ai.aim_error == Num::ZERO {
                Num::ZERO
            } else {
                self.draw(slot, |_, random| random.range(-ai.aim_error, ai.aim_error))
            };
            pad.aim_yaw = heading + Angle::from_degrees(error);
            *pad = self.reader().with_stick_toward(*pad, &body, heading);
        } else if !ai.wanders {
            *pad = pad.stick(0, 0);
        } else if let Some(heading) = self.draw(slot, |_, random| {
            let stuck = body.position == body.previous;
            (stuck || random.below(8) == 0).then(|| Angle::from_bits(random.next_u32() as u16))
        }) {
            pad.aim_yaw = heading;
            *pad = self.reader().with_stick_toward(*pad, &body, heading);
        }
        let context = Context::between(self.state.id(slot), enemy);
        let in_range =
            |within: Num| apart.is_some_and(|apart| apart.length_squared() <= within * within);
        // If every move that comes up would be refused, the first is pressed, for the buffer to keep.
        let mut chosen = None;
        for choice in ai.moves.iter().filter(|it| may_press && it.within.is_none_or(in_range)) {
            let chance = self.evaluate(&choice.chance, &Call::of(&context));
            if chance >= Num::ONE
                || (chance > Num::ZERO && self.draw(slot, |_, random| random.chance(chance)))
            {
                if ai.moves.len() == 1
                    || !self.reader().would_refuse(slot, choice.button, choice.hold)
                {
                    chosen = Some(choice);
                    break;
                }
                chosen = chosen.or(Some(choice));
            }
        }
        if let Some(choice) = chosen {
            *pad = pad.holding(choice.button);
            self.edit_body(slot, |body| body.hold = choice.hold);
        }
        apart
    }
}
