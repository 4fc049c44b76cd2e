//! The actions that concern bodies and hits.

use super::Combat;
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Stride;
use crate::data::catalog::{CombatVerb, Delivery};
use crate::data::rules::{AimAt, Toward};
use crate::sim::gas::ActionArgs;
use crate::state::{Body, HitRequest, SignalRequest};

impl Combat<'_> {
    /// Carries out a combat action. One that needs a body does nothing to an actor without one.
    pub fn act_in_combat(&mut self, args: &ActionArgs<'_>, verb: CombatVerb) {
        let (slot, context, amount) = (args.slot, args.context, args.amount.unwrap_or_default());
        let (actor, reader) = (self.state.id(slot), self.reader());
        match (verb, reader.body(slot).copied()) {
            (CombatVerb::Hit { hit, at_point }, _) => {
                let mut request = HitRequest::new(HitRequest::DELIVER, hit, context, actor);
                if matches!(self.catalog.combat.hits[hit].delivery, Delivery::Direct) {
                    (request.context.target, request.origin) = (actor, context.source);
                } else if at_point {
                    request.origin = ActorId::NONE;
                }
                self.request_hit(&request);
            }
            (_, None) => {}
            (CombatVerb::Launch(velocity), Some(body)) => {
                self.edit_body(slot, |it| it.velocity = velocity.rotated(body.facing));
            }
            (CombatVerb::Face(toward), Some(body)) => {
                let heading = match toward {
                    Toward::Stick => reader.stick(slot, &body).heading(),
                    Toward::Target => reader.heading_to(
                        &body,
                        context.target.some().filter(|it| *it != actor).unwrap_or(body.lock),
                    ),
                    Toward::Instigator => reader.heading_to(&body, context.instigator),
                };
                self.set_facing(slot, heading.unwrap_or(body.facing));
            }
            (CombatVerb::LockOn, Some(body)) => {
                let locks = args.amount.map_or(body.lock == ActorId::NONE, |it| it != Num::ZERO);
                let lock = if locks { reader.best_lock(slot, &body) } else { ActorId::NONE };
                let lock = reader.taunter(slot).unwrap_or(lock);
                self.edit_body(slot, |body| body.lock = lock);
            }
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
                        let range = reader
                            .wall_along(reader.cylinder(slot, &body).centre(), ahead, amount)
                            .unwrap_or(amount);
                        (data.point, data.op) =
                            (body.position + ahead * range, SignalRequest::TARGET_POINT);
                    }
                }
                // The aim is queued, since the wait that it wakes could otherwise aim again for
                // ever.
                self.request_signal(data);
            }
            (CombatVerb::Interact, Some(_)) => self.set_flag(slot, Body::REACHING, true),
        }
    }

    /// Moves a body at once toward a place, as far as walls allow.
    pub(super) fn drag(&mut self, slot: Slot, to: Vec3, facing: Angle) {
        let reader = self.reader();
        if let Some(body) = reader.body(slot) {
            let stride =
                Stride { pushback: to - body.position, ..Stride::at(body.position, facing) };
            self.place(slot, reader.footing(slot, body, &stride).position, facing);
        }
    }
}
