//! The view methods for bodies, attacks and projectiles.

use super::{ActorView, Game, View, views};
use crate::base::ids::Frames;
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::{Cylinder, Shape};
use crate::data::catalog::{BoxKind, Query};
use crate::data::rules::MovePart;
use crate::state::{Body, Combo, Hold, Playback};

fn placed(shape: Shape, origin: Vec3, facing: Angle) -> views::Shape {
    let place = |point: Vec3| origin + point.rotated(facing);
    match shape {
        Shape::Cuboid { centre, half } => {
            views::Shape::Cuboid { centre: place(centre), size: half + half, facing }
        }
        Shape::Capsule { from, to, radius } => {
            views::Shape::Capsule { from: place(from), to: place(to), radius }
        }
    }
}

impl<'a, G: Game> ActorView<'a, G> {
    /// The actor's body, if it has one.
    pub fn body(self) -> Option<views::Body> {
        let body = self.reader.body(self.slot)?;
        let cylinder = self.reader.cylinder(self.slot, body);
        let stuns = [
            (Body::DOWN, views::Stun::Down),
            (Body::LAUNCHED, views::Stun::Launched),
            (Body::HITSTUN, views::Stun::Hit),
            (Body::BLOCKSTUN, views::Stun::Block),
        ];
        Some(views::Body {
            position: body.position,
            previous: body.previous,
            facing: body.facing,
            previous_facing: body.previous_facing,
            velocity: body.velocity,
            radius: cylinder.radius,
            height: cylinder.height,
            teleported: body.flags.has(Body::TELEPORTED),
            airborne: body.flags.has(Body::AIRBORNE),
            crouching: self.reader.is_crouching(self.slot),
            ghost: self.reader.definition(body).ghost,
            benched: self.reader.is_benched(self.slot),
            axis: self.reader.axis(self.slot),
            stun: stuns.into_iter().find(|it| body.flags.has(it.0)).map(|it| it.1),
            lock: body.lock.some(),
            lock_part: self.reader.locked_part(self.slot, body).map(|it| it.0),
            lock_point: self.reader.lock_point(self.slot, body),
            held_by: self.rows::<Hold>().next().map(|it| it.by.actor),
            focus: body.focus.some(),
        })
    }

    /// Whether the actor's attack is in startup, active or in recovery. `None` if the playing
    /// section has no hits.
    pub fn move_part(self) -> Option<MovePart> {
        self.reader.move_part(self.slot)
    }

    /// The actor's hitboxes on this frame, in world space. They come from the timeline section that
    /// it is playing.
    pub fn hit_shapes(self) -> impl Iterator<Item = views::Shape> {
        let catalog = self.reader.catalog;
        let playing = self.rows::<Playback>().zip(self.rows::<Body>());
        playing.flat_map(move |(playback, body)| {
            let hits = catalog.section(playback).moves.hits.iter();
            let hits = hits.map(|it| &catalog.combat.hits[it.1]);
            let run = self.reader.state.execution(self.slot, playback.execution);
            let context = run.map(|it| self.reader.execution_context(self.slot, &it));
            hits.flat_map(move |hit| {
                hit.delivery.shapes_on(playback.touched()).iter().flatten().map(move |shape| {
                    let shape = context.map_or(*shape, |it| self.reader.sized(hit, shape, &it));
                    placed(shape, body.position, body.facing)
                })
            })
        })
    }

    /// The body's boxes on this frame, in world space: its hurtboxes, then its pushbox, then any
    /// throw boxes that it defines. A ghost or a benched body has none.
    pub fn boxes(self) -> impl Iterator<Item = views::BodyBox<'a>> {
        let (reader, slot) = (self.reader, self.slot);
        self.rows::<Body>().filter(move |it| !reader.is_intangible(slot, it)).flat_map(
            move |body| {
                let is_immune = move |kind| {
                    reader.boxes(slot, body, kind).entries().any(|it| it.shapes.is_empty())
                };
                let plain = move |kind, Cylinder { feet, radius, height }| {
                    let shape = views::Shape::Cylinder { feet, radius, height };
                    views::BodyBox {
                        kind,
                        shape,
                        tags: &[],
                        factor: Num::ONE,
                        has_immunity: is_immune(kind),
                    }
                };
                let written = move |kind| {
                    reader.boxes(slot, body, kind).shapes().map(move |(part, shape)| {
                        views::BodyBox {
                            kind,
                            shape: placed(shape, body.position, body.facing),
                            tags: &part.tags,
                            factor: part.factor,
                            has_immunity: part.immune_to != Query::Never || is_immune(kind),
                        }
                    })
                };
                let cylinder = reader
                    .boxes(slot, body, BoxKind::Hurt)
                    .has_default
                    .then(|| reader.cylinder(slot, body));
                (cylinder.map(|it| plain(BoxKind::Hurt, it)).into_iter())
                    .chain(written(BoxKind::Hurt))
                    .chain(reader.pushbox(slot, body).map(|it| plain(BoxKind::Push, it)))
                    .chain(written(BoxKind::Throw))
            },
        )
    }

    /// How fast the actor's clock runs: 1, or less in slow motion.
    pub fn time_rate(self) -> Num {
        self.reader.time_rate(self.slot)
    }

    /// The combos that the actor is being hit by, one for each attacker.
    pub fn combos(self) -> impl Iterator<Item = views::Combo> {
        self.rows().map(|&Combo { attacker, hits, moves, .. }| views::Combo {
            attacker,
            hits,
            moves,
        })
    }

    /// The prompt to show for the thing that the actor would interact with now, if there is one.
    pub fn prompt(self) -> Option<views::Prompt<'a>> {
        let thing = self.reader.body(self.slot)?.focus;
        let [icon, name, description, action] =
            &self.reader.interaction(self.reader.state.slot(thing)?)?.prompt;
        Some(views::Prompt { thing, icon, name, description, action })
    }
}

impl<G: Game> View<'_, G> {
    /// The projectiles and areas, oldest first.
    pub fn projectiles(self) -> impl Iterator<Item = views::Projectile> {
        self.reader.state.projectiles.iter().map(move |it| {
            let shape = it.shape(&self.reader.catalog.combat.hits[it.hit]);
            views::Projectile {
                owner: it.context.source,
                serial: it.serial.0,
                hit: it.hit,
                position: it.position,
                previous: it.previous,
                shape: placed(shape, it.position, it.facing),
                age: Frames(it.age),
            }
        })
    }
}
