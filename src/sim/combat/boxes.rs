//! A body's hurtboxes, throw boxes and pushboxes on this frame. They come from the playing section,
//! or else from the body's definition for its stance, or else they are its cylinder.

use super::CombatReader;
use super::defence::Attack;
use super::level::CLEARANCE;
use crate::base::ids::Slot;
use crate::base::math::{Num, Vec3};
use crate::base::space::{Bounds, Cylinder, Placed, Shape};
use crate::data::catalog::{BoxKind, Boxes, Part};
use crate::data::rules::Stance;
use crate::state::{Body, Playback, TagCount};

/// The most places along one frame's flight at which a box is tested.
const MAX_BOX_STEPS: i32 = 64;

/// Where a hit meets a body, and on which of its boxes. It is on none if the body has only its
/// cylinder.
#[derive(Clone, Copy)]
pub(super) struct Touch<'a> {
    pub point: Vec3,
    pub part: Option<&'a Part>,
}

/// The entries of one kind that count for a body now.
#[derive(Clone, Copy)]
pub(crate) struct BoxSet<'a> {
    lists: [&'a [Part]; 2],
    frame: u16,
    stance: Stance,
    /// The tags of the body's actor.
    tags: &'a [TagCount],
    /// Whether no entry replaces the default: the cylinder, or for throw boxes the hurtboxes.
    pub has_default: bool,
}

impl<'a> BoxSet<'a> {
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = &'a Part> {
        self.lists
            .into_iter()
            .flatten()
            .filter(move |it| it.covers(self.frame, self.stance) && it.requires.matches(self.tags))
    }

    /// Each box, in the body's own axes.
    #[inline]
    pub fn shapes(self) -> impl Iterator<Item = (&'a Part, Shape)> {
        self.entries().filter_map(move |it| Some((it, it.shape_on(self.frame)?)))
    }
}

fn factor(part: Option<&Part>) -> Num {
    part.map_or(Num::ONE, |it| it.factor)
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

    /// A body's boxes of one kind on this frame.
    #[inline]
    pub fn boxes(self, slot: Slot, body: &Body, kind: BoxKind) -> BoxSet<'a> {
        let stance = self.stance(slot, body);
        let playback = self.state.first::<Playback>(slot).filter(|it| it.position > 0);
        let (section, frame) = playback
            .map_or((&[][..], 1), |it| (self.catalog.section(it).moves.boxes.of(kind), it.frame()));
        let tags = self.state.tags(slot);
        let replaces = |parts: &[Part]| {
            parts.iter().any(|it| !it.adds && it.covers(frame, stance) && it.requires.matches(tags))
        };
        let own = self.definition(body).boxes.of(kind);
        let (lists, has_default) = match replaces(section) {
            true => ([&[][..], section], false),
            false => ([own, section], !replaces(own)),
        };
        let boxes = BoxSet { lists, frame, stance, tags, has_default };
        match boxes.entries().any(|it| !it.adds && it.shapes.is_empty()) {
            true => BoxSet { lists: [&[]; 2], ..boxes },
            false => boxes,
        }
    }

    /// Whether a hit can touch a body's cylinder, and the boxes that it can touch.
    #[inline]
    fn targets(
        self,
        attack: &Attack<'_>,
        slot: Slot,
        body: &Body,
    ) -> (bool, impl Iterator<Item = (&'a Part, Shape)>) {
        let is_immune = |it: &Part| it.immune_to.matches(&attack.hit.tags[..]);
        let throwboxes = attack.hit.throw.then(|| self.boxes(slot, body, BoxKind::Throw));
        let hurtboxes = throwboxes
            .is_none_or(|it| it.has_default)
            .then(|| self.boxes(slot, body, BoxKind::Hurt));
        let sets = [hurtboxes, throwboxes].into_iter().flatten();
        let is_open =
            !sets.clone().flat_map(BoxSet::entries).any(|it| it.shapes.is_empty() && is_immune(it));
        let shapes = sets.flat_map(BoxSet::shapes).filter(move |it| is_open && !is_immune(it.0));
        (is_open && hurtboxes.is_some_and(|it| it.has_default), shapes)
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

    /// Whether a body may be within `reach` of a point, seen from above. A search allows for the
    /// longest limb in the game, so one boss would otherwise make every swing test a whole crowd.
    #[inline]
    pub(super) fn is_in_reach(self, from: Vec3, reach: Num, (slot, body): (Slot, &Body)) -> bool {
        let (definition, apart) = (self.definition(body), (body.position - from).flat());
        let reach = reach + definition.radius + CLEARANCE;
        let has_any = |boxes: &Boxes| {
            !boxes.of(BoxKind::Hurt).is_empty() || !boxes.of(BoxKind::Throw).is_empty()
        };
        (apart.x.abs().max(apart.z.abs()) <= reach && apart.length_squared() <= reach * reach)
            || has_any(&definition.boxes)
            || (self.state.first::<Playback>(slot))
                .is_some_and(|it| has_any(&self.catalog.section(it).moves.boxes))
    }

    /// Where any of an attack's `shapes` touches a body. Of several boxes the one with the highest
    /// factor counts, and then the first. The cylinder comes last, or it would hide a boss's limbs.
    #[inline]
    pub(super) fn touch<'s>(
        self,
        attack: &Attack<'_>,
        shapes: impl Iterator<Item = &'s Shape> + Clone,
        (slot, body): (Slot, &Body),
    ) -> Option<Touch<'a>> {
        let feet = (body.position - attack.origin).unrotated(attack.facing);
        let on_cylinder = || {
            let seen = Cylinder { feet, ..self.cylinder(slot, body) };
            let point = shapes.clone().find_map(|it| it.touch(seen))?;
            Some(Touch {
                point: Vec3 { y: attack.origin.y + point.y, ..body.position },
                part: None,
            })
        };
        if self.catalog.combat.hurtbox_reach.is_none() {
            return on_cylinder();
        }
        let (has_cylinder, boxes) = self.targets(attack, slot, body);
        let on_boxes = boxes.filter_map(|(part, shape)| {
            let placed = Placed { shape, feet, facing: body.facing - attack.facing };
            self.scratch.allows(64).then_some(())?;
            let point = shapes.clone().find_map(|it| it.overlap(placed))?;
            Some(Touch { point: attack.origin + point.rotated(attack.facing), part: Some(part) })
        });
        on_boxes.chain(has_cylinder.then(on_cylinder).flatten()).min_by_key(|it| -factor(it.part))
    }

    /// How far a shot flies along `direction` before it touches a body. A ray is a sphere of no
    /// radius.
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
        let on_cylinder = || {
            Some((
                self.cylinder(slot, body).inflated(radius).ray(attack.origin, direction, range)?,
                None,
            ))
        };
        let (distance, part) = if self.catalog.combat.hurtbox_reach.is_none() {
            on_cylinder()?
        } else {
            let (has_cylinder, boxes) = self.targets(attack, slot, body);
            let on_boxes = boxes.filter_map(|(part, shape)| {
                let placed = Placed { shape, feet: body.position, facing: body.facing };
                self.scratch.allows(128).then_some(())?;
                Some((placed.sweep(attack.origin, direction, range, radius)?, Some(part)))
            });
            let all = on_boxes.chain(has_cylinder.then(on_cylinder).flatten());
            all.min_by_key(|&(distance, part)| (distance.snap(), -factor(part)))?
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
        let boxes = self.boxes(slot, body, BoxKind::Hurt);
        let cylinder =
            boxes.has_default.then(|| self.cylinder(slot, body).ray(from, direction, range));
        let placed = boxes.shapes().map(|(_, shape)| Placed {
            shape,
            feet: body.position,
            facing: body.facing,
        });
        placed
            .filter_map(|it| it.sweep(from, direction, range, Num::ZERO))
            .chain(cylinder.flatten())
            .min()
    }

    /// The upright cylinder that a body pushes others with. Its diameter is the front-to-back
    /// length of all its pushboxes together. It is `None` if the body has no pushbox now.
    #[inline(always)]
    pub fn pushbox(self, slot: Slot, body: &Body) -> Option<Cylinder> {
        match self.catalog.combat.pushbox_reach {
            None => Some(self.cylinder(slot, body)),
            Some(_) => self.round_pushboxes(slot, body),
        }
    }

    fn round_pushboxes(self, slot: Slot, body: &Body) -> Option<Cylinder> {
        let own = self.cylinder(slot, body);
        let boxes = self.boxes(slot, body, BoxKind::Push);
        if boxes.has_default && boxes.entries().next().is_none() {
            return Some(own);
        }
        let half = Vec3::new(own.radius, own.height * Num::HALF, own.radius);
        let default = boxes.has_default.then_some((Vec3 { y: half.y, ..Vec3::ZERO }, half));
        let bounds = boxes.shapes().map(|it| it.1.bounding()).chain(default);
        let corners = bounds.map(|(centre, half)| (centre - half, centre + half));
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
