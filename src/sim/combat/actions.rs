//! Carries out the actions that affect bodies and hits, such as `hit`, `launch` and `teleport`.

use super::Combat;
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Stride;
use crate::data::catalog::{CombatVerb, Delivery, Formula, MAX_LENGTH};
use crate::data::rules::{AimAt, Destination, Toward};
use crate::sim::gas::{ActionArgs, Call};
use crate::state::{Body, Context, HitRequest, SignalRequest};

impl Combat<'_> {
    /// Carries out a combat action. One that needs a body does nothing to an actor without one.
    pub fn act_in_combat(&mut self, args: &ActionArgs<'_>, verb: &CombatVerb) {
        let (slot, context, amount) = (args.slot, args.context, args.amount.unwrap_or_default());
        let (actor, reader) = (self.state.id(slot), self.reader());
        match (verb, reader.body(slot).copied()) {
            (&CombatVerb::Hit { hit, at_point }, _) => {
                let mut request = HitRequest::new(HitRequest::DELIVER, hit, context, actor);
                if matches!(self.catalog.combat.hits[hit].delivery, Delivery::Direct) {
                    (request.context.target, request.origin) = (actor, context.source);
                } else if at_point {
                    request.origin = ActorId::NONE;
                }
                self.request_hit(&request);
            }
            (CombatVerb::ClearProjectiles, _) => self.clear_projectiles(slot),
            (CombatVerb::Recover(frames), _) => {
                let frames = self.evaluate_frames(frames, &Call::of(context));
                self.recover_in(slot, frames);
            }
            (_, None) => {}
            (CombatVerb::Launch(parts), Some(body)) => {
                let velocity =
                    Vec3::from(parts.each_ref().map(|it| self.evaluate_length(it, context)));
                let velocity = velocity / self.catalog.settings.tick_rate.into();
                self.edit_body(slot, |it| it.velocity = velocity.rotated(body.facing));
            }
            (CombatVerb::Push(distance), Some(body)) => {
                let apart =
                    reader.position_of(context.source).map(|it| (body.position - it).flat());
                let away = apart
                    .filter(|it| *it != Vec3::ZERO)
                    .map_or(-body.facing.direction(), Vec3::normalize_or_zero);
                let distance = self.evaluate_length(distance, context);
                // Pushes that start together add up, so their order does not matter.
                let frames = self.catalog.combat.pushback_time;
                let unstarted = if body.push_frames == frames { frames } else { 0 };
                let other = Vec3::new(body.push[0], Num::ZERO, body.push[1]) * unstarted.into();
                self.start_push(slot, other + away * distance, ActorId::NONE);
            }
            (&CombatVerb::Teleport(to, offset), Some(body)) => {
                self.teleport(args, &body, to, offset)
            }
            (CombatVerb::Face(toward), Some(body)) => {
                let heading = match toward {
                    Toward::Stick => reader.stick(slot, &body).heading(),
                    Toward::Target => reader.heading_to(
                        &body,
                        context.target.some().filter(|it| *it != actor).unwrap_or(body.lock),
                    ),
                    Toward::Enemy => reader
                        .nearest_enemy(slot, body.position, Num::MAX, |_, _| true)
                        .and_then(|it| reader.heading_to(&body, reader.state.id(it))),
                    Toward::Instigator => reader.heading_to(&body, context.instigator),
                };
                self.set_facing(slot, heading.unwrap_or(body.facing));
            }
            (CombatVerb::LockOn, Some(body)) => {
                let locks = args.amount.map_or(body.lock == ActorId::NONE, |it| it != Num::ZERO);
                let lock = if locks { reader.best_lock(slot, &body) } else { ActorId::NONE };
                let lock = reader.taunter(slot).unwrap_or(lock);
                self.set_lock(slot, lock, None);
            }
            (&CombatVerb::SwitchLock(side), Some(body)) => self.switch_lock(slot, &body, side),
            (CombatVerb::AimAt(at), Some(body)) => {
                let ahead = body.facing.direction();
                let mut data = SignalRequest {
                    point: Vec3::ZERO,
                    actor,
                    target: ActorId::NONE,
                    op: SignalRequest::TARGET_ACTOR,
                    spare: [0; 3],
                };
                match at {
                    AimAt::Lock => data.target = body.lock,
                    AimAt::Focus => data.target = body.focus,
                    AimAt::Ground => {
                        let (ahead, amount) = (ahead * amount.signum(), amount.abs());
                        data.point = reader.ground_ahead(slot, &body, ahead, amount);
                        data.op = SignalRequest::TARGET_POINT;
                    }
                }
                // The aim is queued, since the wait that it wakes could otherwise aim again for
                // ever.
                self.request_signal(data);
            }
            (CombatVerb::Interact, Some(_)) => self.set_flag(slot, Body::REACHING, true),
        }
    }

    fn evaluate_length(&mut self, formula: &Formula, context: &Context) -> Num {
        self.evaluate(formula, &Call::of(context)).clamp((-MAX_LENGTH).into(), MAX_LENGTH.into())
    }

    /// Puts a body at an `offset` from a place. The offset turns with the actor that stands there,
    /// or at a point with the body itself. With no such place nothing happens.
    fn teleport(&mut self, args: &ActionArgs<'_>, body: &Body, to: Destination, offset: Vec3) {
        let (slot, context, reader) = (args.slot, args.context, self.reader());
        let of = |actor| reader.body(reader.state.slot(actor)?).map(|it| (it.position, it.facing));
        let place = match to {
            Destination::Point => {
                context.values.point().map(|it| (it, body.facing)).or(of(context.target))
            }
            Destination::Target => of(context.target),
            Destination::Source | Destination::Swap => of(context.source),
        };
        let Some((feet, facing)) = place else { return };
        let offset = offset.rotated(facing);
        let ground = reader.height_beyond(slot, body, feet, offset.into());
        let mut goal = Vec3 { y: ground, ..feet } + offset;
        let way = goal - body.position;
        if let Some(most) = args.amount.map(|it| it.max(Num::ZERO)).filter(|it| *it < way.length())
        {
            let by = way.normalize_or_zero() * most;
            let rise = reader.height_beyond(slot, body, body.position, by.into()) - body.position.y;
            goal = body.position
                + Vec3 { y: if rise == Num::ZERO { by.y } else { by.y.max(rise) }, ..by };
        }
        self.place(slot, goal, body.facing);
        if let Some(source) =
            self.state.slot(context.source).filter(|it| to == Destination::Swap && *it != slot)
        {
            self.place(source, body.position, facing);
        }
    }

    /// Moves a body at once toward a place, as far as walls allow.
    pub(super) fn drag(&mut self, slot: Slot, to: Vec3, facing: Angle) {
        let reader = self.reader();
        if let Some(body) = reader.body(slot) {
            let stride =
                Stride { pushback: to - body.position, ..Stride::at(body.position, facing) };
            self.place(slot, reader.footing(slot, body, &stride, false).position, facing);
        }
    }
}
