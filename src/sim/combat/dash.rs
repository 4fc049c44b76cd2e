//! Stops a fast body from tunnelling through another between two frames.

use super::{Combat, CombatReader};
use crate::base::ids::Slot;
use crate::base::math::{Num, Vec3};
use crate::base::space::Cylinder;
use crate::state::Body;

/// How far into another body one may move on one frame, as a fraction of its own radius. It is less
/// than one, so that two bodies that run at each other are still on their own sides when they are
/// separated.
const DEPTH: Num = Num::ratio(7, 8);

impl Body {
    fn travel(&self) -> Vec3 {
        self.position - self.previous
    }
}

impl Combat<'_> {
    /// Takes back the part of each dash that went through a body. Pushing does the rest.
    pub(super) fn check_dashes(&mut self) {
        if self.scratch.combat.dashes.is_empty() {
            return;
        }
        let bodies = self.scratch.combat.dashes.iter().filter_map(|&slot| self.reader().body(slot));
        let longest = bodies
            .map(|it| it.travel().length())
            .fold(self.catalog.combat.max_body_radius, Num::max);
        while let Some(slot) = self.scratch.combat.dashes.pop() {
            if let Some(back) = self.reader().overshoot(slot, longest) {
                self.scratch.combat.shoves.push((slot, -back));
            }
        }
        self.apply_shoves();
    }
}

impl CombatReader<'_> {
    #[inline]
    pub(super) fn is_dash(self, body: &Body, stride: Vec3) -> bool {
        stride.x.abs() + stride.z.abs() > self.definition(body).radius * DEPTH
    }

    /// How far a body has gone past the first body in its way. No body has moved farther than
    /// `longest`.
    fn overshoot(self, slot: Slot, longest: Num) -> Option<Vec3> {
        let body = self.body(slot).filter(|body| self.is_solid(slot, body))?;
        let (radius, mut first) = (self.definition(body).radius, Num::ONE);
        self.search_along(body.previous, body.position, radius + longest, |other, theirs| {
            if other != slot && self.is_solid(other, theirs) {
                first = first.min(self.crossing((slot, body), (other, theirs)).unwrap_or(first));
            }
        });
        let travel = body.travel().flat();
        let excess = travel.length() * (Num::ONE - first) - radius * DEPTH;
        (excess > Num::ZERO).then(|| travel.normalize_or_zero() * excess)
    }

    /// If one body has passed through another, the fraction of the frame that went by before they
    /// touched.
    fn crossing(self, (slot, ours): (Slot, &Body), (other, theirs): (Slot, &Body)) -> Option<Num> {
        let closing = (ours.travel() - theirs.travel()).flat();
        let (way, length) = (closing.normalize_or_zero(), closing.length());
        let apart = (theirs.previous - ours.previous).flat();
        let abreast = apart.dot(way);
        if abreast <= Num::ZERO || abreast >= length {
            return None;
        }
        let then = |slot, body: &Body| {
            let (shape, feet) =
                (self.pushbox(slot, body)?, body.previous.lerp(body.position, abreast / length));
            Some(Cylinder { feet: feet + (shape.feet - body.position), ..shape })
        };
        let (ours, theirs) = (then(slot, ours)?, then(other, theirs)?);
        let both = Cylinder { feet: apart, radius: ours.radius + theirs.radius, ..theirs };
        let level = ours.overlaps_heights(theirs.feet.y, theirs.feet.y + theirs.height);
        both.ray(Vec3::ZERO, way, length).filter(|_| level).map(|distance| distance / length)
    }
}
