//! Focus and interaction. If several actors use the same object on one frame, the one with the best
//! score for distance and angle gets it.

use super::BODIES;
use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::Num;
use crate::base::space::Cylinder;
use crate::data::catalog::Interaction;
use crate::sim::outputs::{InteractionRefusal, Output};
use crate::sim::phase::Phase;
use crate::sim::scratch::Claim;
use crate::state::{Actor, Body, Context};

impl<'a> CombatReader<'a> {
    pub fn interaction(self, slot: Slot) -> Option<&'a Interaction> {
        self.catalog.kinds[self.state.actor(slot).kind.get()?].interaction.as_ref()
    }

    /// Whether a wall is between a user and a thing. One that is set into a wall, such as a lever,
    /// is hidden only by a wall that it does not reach through.
    fn is_walled_off(self, user: (Slot, &Body), (thing, body): (Slot, &Body)) -> bool {
        let (eye, shape) = (self.cylinder(user.0, user.1).centre(), self.cylinder(thing, body));
        let axis = Cylinder { radius: Num::ZERO, ..shape };
        if !self.doors(None).terrain().is_blocked(axis) {
            return self.is_hidden_from(user, thing);
        }
        let toward = (eye - shape.feet).flat();
        let side = shape.centre() + toward.normalize_or_zero() * shape.radius.min(toward.length());
        self.wall_between(eye, side)
    }

    /// The best interactable in front of a body, and the nearest one that it touches, each with its
    /// score.
    fn candidates(self, user: Slot, body: &Body) -> [Option<Claim>; 2] {
        let (combat, radius) = (&self.catalog.combat, self.definition(body).radius);
        let mut best = [None::<Claim>; 2];
        self.search_along(
            body.position,
            body.position,
            combat.reach.max(radius),
            |thing, theirs| {
                let Some(rules) = self.interaction(thing).filter(|_| thing != user) else { return };
                if !rules.available.matches(self.state.tags(thing))
                    || !rules.requires.matches(self.state.tags(user))
                {
                    return;
                }
                let apart = theirs.position - body.position;
                let distance = apart.length();
                let score = if rules.on_touch {
                    let shape = self.cylinder(thing, theirs);
                    let level = self
                        .cylinder(user, body)
                        .overlaps_heights(shape.feet.y, shape.feet.y + shape.height);
                    (level && apart.flat().length() < radius + shape.radius).then_some(-distance)
                } else {
                    // What is underfoot counts as straight ahead.
                    let dot = apart.heading().map_or(Num::ONE, |_| {
                        self.look_direction(user, body)
                            .direction()
                            .dot(apart.flat().normalize_or_zero())
                    });
                    (distance <= combat.reach && dot > combat.min_dot)
                        .then(|| dot * Num::HALF.lerp(Num::ONE, Num::ONE - distance / combat.reach))
                };
                let best = &mut best[usize::from(rules.on_touch)];
                if let Some(score) = score
                    .filter(|&score| best.is_none_or(|it| (score, it.thing) > (it.score, thing)))
                    && !self.is_walled_off((user, body), (thing, theirs))
                {
                    *best = Some(Claim { thing, score, user });
                }
            },
        );
        best
    }
}

impl Combat<'_> {
    pub(super) fn interact(&mut self) {
        self.for_each_awake([BODIES], |this, slot| {
            let reader = this.reader();
            if reader.body(slot).is_some_and(|body| {
                reader.definition(body).interacts || body.flags.has(Body::REACHING)
            }) {
                this.update_focus(slot);
            }
        });
        let mut claims = std::mem::take(&mut self.scratch.combat.claims);
        claims.sort_unstable_by_key(|it| (it.thing, -it.score, it.user));
        for rivals in claims.chunk_by(|a, b| a.thing == b.thing) {
            let Some(rules) = self.reader().interaction(rivals[0].thing).map(|it| it.on_touch)
            else {
                continue;
            };
            let thing = self.state.id(rivals[0].thing);
            self.use_thing(rivals[0].thing, self.state.id(rivals[0].user));
            for late in rivals[1..].iter().filter(|_| !rules) {
                let actor = self.state.id(late.user);
                self.emit(Output::Interaction {
                    actor,
                    result: Err(InteractionRefusal::Taken(thing)),
                });
            }
        }
        claims.clear();
        self.scratch.combat.claims = claims;
    }

    fn update_focus(&mut self, slot: Slot) {
        let reader = self.reader();
        let Some(&body) = reader.body(slot) else { return };
        let able = reader.definition(&body).interacts
            && reader.state.actor(slot).flags.has(Actor::READY)
            && !reader.is_dead(slot);
        let [ahead, touched] = if able { reader.candidates(slot, &body) } else { [None; 2] };
        let (actor, focus) =
            (self.state.id(slot), ahead.map_or(ActorId::NONE, |it| self.state.id(it.thing)));
        if focus != body.focus {
            for (target, gained) in
                [(body.focus, false), (focus, true)].into_iter().filter(|it| it.0 != ActorId::NONE)
            {
                self.emit(Output::Focus { actor, target, gained });
            }
            self.edit_body(slot, |body| body.focus = focus);
            self.set_flag(slot, Body::HAS_FOCUS, ahead.is_some());
        }
        self.scratch.combat.claims.extend(touched);
        if body.flags.has(Body::REACHING) {
            self.set_flag(slot, Body::REACHING, false);
            match ahead {
                Some(claim) => self.scratch.combat.claims.push(claim),
                None => self.emit(Output::Interaction {
                    actor,
                    result: Err(InteractionRefusal::NothingThere),
                }),
            }
        }
    }

    fn use_thing(&mut self, thing: Slot, user: ActorId) {
        let actor = self.state.actor(thing);
        let Some(rules) =
            actor.kind.get().and_then(|kind| self.catalog.kinds[kind].interaction.as_ref())
        else {
            return;
        };
        let context =
            Context { level: actor.level, instigator: user, ..Context::between(actor.id, user) };
        self.emit(Output::Interaction { actor: user, result: Ok(context.source) });
        self.run_actions(thing, &rules.actions, &context);
    }
}
