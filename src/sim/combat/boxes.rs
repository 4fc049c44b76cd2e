//! A body's boxes on this frame: its section's, or else its own for its stance, or else its cylinder.

use super::CombatReader;
use super::defence::Attack;
use crate::base::ids::Slot;
use crate::base::math::{Num, Vec3};
use crate::base::space::{Bounds, Cylinder, Placed, Shape};
use crate::data::catalog::{BoxKind, Part};
use crate::data::rules::Stance;
use crate::state::{Body, Playback};

/// The most places along one frame's flight at which a box is tested.
const MAX_BOX_STEPS: i32 = 64;

/// Where a hit meets a body, and on which of its boxes. It is on none if the body has only its cylinder.
#[derive(Clone, Copy)]
pub(super) struct Touch<'a> {
    pub point: Vec3,
    pub part: Option<&'a Part>,
}

impl<'a> CombatReader<'a> {
    #[inline]
    pub fn stance(self, slot: Slot, body: &Body) -> Stance {
        if body.flags.has(Body::DOWN) {
            Stance::Downed
        } else if body.flags.has(Body::AIRBORNE) || body.flags.has(Body::LAUNCHED) {
            Stance::Airborne
        } else if self.is_crouching(slot) {
            Stance::Crouching
        } else {
            Stance::Standing
        }
    }

    /// A body's boxes of one kind, in its own axes; `None` if no entry covers it now.
    pub fn boxes(
        self,
        slot: Slot,
        body: &Body,
        kind: BoxKind,
    ) -> Option<impl Iterator<Item = (&'a Part, Shape)> + use<'a>> {
        let stance = self.stance(slot, body);
        let playback = self.state.first::<Playback>(slot).filter(|it| it.position > 0);
        let of_section =
            playback.map(|it| (self.catalog.section(it).moves.boxes.of(kind), it.frame()));
        let (parts, frame) =
            (of_section.into_iter().chain([(self.definition(body).boxes.of(kind), 1)]))
                .find(|(parts, frame)| parts.iter().any(|it| it.covers(*frame, stance)))?;
        let covering = parts.iter().filter(move |it| it.covers(frame, stance));
        Some(covering.filter_map(move |it| Some((it, it.shape_on(frame)?))))
    }

    /// The boxes that a hit can touch; `None` if that is the body's cylinder.
    #[inline]
    fn targets(
        self,
        attack: &Attack<'_>,
        slot: Slot,
        body: &Body,
    ) -> Option<impl Iterator<Item = (&'a Part, Shape)>> {
        self.catalog.combat.hurtbox_reach?;
        let throwboxes = attack.hit.throw.then(|| self.boxes(slot, body, BoxKind::Throw)).flatten();
        let boxes = throwboxes.or_else(|| self.boxes(slot, body, BoxKind::Hurt))?;
        Some(boxes.filter(|it| !it.0.immune_to.matches(&attack.hit.tags[..])))
    }

    /// Where the feet of any body are that could be hit within `reach` of the line from `a` to `b`.
    #[inline]
    pub fn feet_in_reach(self, a: Vec3, b: Vec3, reach: Num) -> Bounds {
        let combat = &self.catalog.combat;
        Bounds::around(
            a,
            b,
            reach + combat.max_body_radius.max(combat.hurtbox_reach.unwrap_or_default()),
        )
    }

    /// Where any of an attack's `shapes` touches a body. Of several boxes the one with the highest
    /// factor counts, and then the first.
    #[inline]
    pub(super) fn touch<'s>(
        self,
        attack: &Attack<'_>,
        mut shapes: impl Iterator<Item = &'s Shape> + Clone,
        (slot, body): (Slot, &Body),
    ) -> Option<Touch<'a>> {
        let feet = (body.position - attack.origin).unrotated(attack.facing);
        let Some(targets) = self.targets(attack, slot, body) else {
            let point =
                shapes.find_map(|it| it.touch(Cylinder { feet, ..self.cylinder(slot, body) }))?;
            return Some(Touch {
                point: Vec3 { y: attack.origin.y + point.y, ..body.position },
                part: None,
            });
        };
        let touched = targets.filter_map(|(part, shape)| {
            let placed = Placed { shape, feet, facing: body.facing - attack.facing };
            self.scratch.allows(64).then_some(())?;
            Some((part, shapes.clone().find_map(|it| it.overlap(placed))?))
        });
        let (part, point) = touched.min_by_key(|it| -it.0.factor)?;
        Some(Touch { point: attack.origin + point.rotated(attack.facing), part: Some(part) })
    }

    /// How far a shot flies along `direction` before it touches a body. A ray is a sphere of no radius.
    #[inline]
    pub(super) fn sweep_to(
        self,
        attack: &Attack<'_>,
        (direction, range): (Vec3, Num),
        shot: &Shape,
        (slot, body): (Slot, &Body),
    ) -> Option<(Num, Touch<'a>)> {
        let radius = match *shot {
            Shape::Capsule { radius, .. } => radius,
            Shape::Cuboid { half, .. } => {
                let steps = (range / half.x.min(half.y)).ceil().to_int().clamp(1, MAX_BOX_STEPS);
                return (0..=steps).map(|it| range * Num::ratio(it, steps)).find_map(|distance| {
                    let there = Attack { origin: attack.origin + direction * distance, ..*attack };
                    Some((distance, self.touch(&there, std::iter::once(shot), (slot, body))?))
                });
            }
        };
        let (distance, part) = match self.targets(attack, slot, body) {
            None => (
                self.cylinder(slot, body).inflated(radius).ray(attack.origin, direction, range)?,
                None,
            ),
            Some(targets) => targets
                .filter_map(|(part, shape)| {
                    let placed = Placed { shape, feet: body.position, facing: body.facing };
                    self.scratch.allows(128).then_some(())?;
                    Some((placed.sweep(attack.origin, direction, range, radius)?, Some(part)))
                })
                .min_by_key(|&(distance, part)| (distance.snap(), part.map(|it| -it.factor)))?,
        };
        Some((distance, Touch { point: attack.origin + direction * distance, part }))
    }

    /// How far along a ray a body's first hurtbox is.
    pub fn ray_to(
        self,
        slot: Slot,
        body: &Body,
        from: Vec3,
        direction: Vec3,
        range: Num,
    ) -> Option<Num> {
        let Some(boxes) = self.boxes(slot, body, BoxKind::Hurt) else {
            return self.cylinder(slot, body).ray(from, direction, range);
        };
        let placed =
            boxes.map(|(_, shape)| Placed { shape, feet: body.position, facing: body.facing });
        placed.filter_map(|it| it.sweep(from, direction, range, Num::ZERO)).min()
    }

    /// The room that a body takes up among others: an upright cylinder, as wide as its pushboxes are
    /// long together. `None` if it takes up none now.
    #[inline]
    pub fn pushbox(self, slot: Slot, body: &Body) -> Option<Cylinder> {
        let boxes =
            self.catalog.combat.pushbox_reach.and_then(|_| self.boxes(slot, body, BoxKind::Push));
        let Some(boxes) = boxes else { return Some(self.cylinder(slot, body)) };
        let corners =
            boxes.map(|it| it.1.bounding()).map(|(centre, half)| (centre - half, centre + half));
        let (low, high) = corners.reduce(|(a, b), (low, high)| {
            (Bounds::around(a, low, Num::ZERO).min, Bounds::around(b, high, Num::ZERO).max)
        })?;
        let feet = Vec3 { y: low.y, ..(low + high) * Num::HALF };
        Some(Cylinder {
            feet: body.position + feet.rotated(body.facing),
            radius: (high.x - low.x) * Num::HALF,
            height: high.y - low.y,
        })
    }
}
