//! Whether a body fits where it has been put, and the nearest place where it does.

use super::{ROUNDING, SLACK, Solid, Span, Terrain};
use crate::base::math::{Flat, Num, Vec3};
use crate::base::space::{Bounds, Cylinder};

/// How many of the shortest ways out are taken, which gets a body out of a corner. In a gap that
/// is too narrow they would go to and fro, so later ways must end in the clear, or go up.
const SHORT_WAYS: usize = 4;
const MOST_WAYS: usize = 64;

impl<'a> Terrain<'a> {
    /// The highest of the `wanted` solids that a cylinder is partly inside.
    fn overlap(self, shape: Cylinder, wanted: fn(&Solid) -> bool) -> Option<(&'a Solid, Span)> {
        let (centre, radius) = (shape.feet.into(), (shape.radius - SLACK).max(ROUNDING));
        let (bottom, top) = (shape.feet.y + ROUNDING, shape.feet.y + shape.height - ROUNDING);
        let mut highest = None::<(&Solid, Span)>;
        self.search(&Bounds::column(centre, radius, bottom, top.max(bottom)), |solid| {
            if let Some(span) = solid.span(centre, radius).filter(|_| wanted(solid))
                && span.high > highest.map_or(bottom, |it| it.1.high)
                && span.low < top
            {
                highest = Some((solid, span));
            }
        });
        highest
    }

    pub fn is_blocked(self, shape: Cylinder) -> bool {
        !self.geometry.solids.is_empty() && self.overlap(shape, |_| true).is_some()
    }

    /// Whether a door has shut on a cylinder.
    #[inline]
    pub fn is_in_door(self, shape: Cylinder) -> bool {
        self.overlap(shape, |it| it.open_tag.is_some()).is_some()
    }

    /// A place near a cylinder's feet at which it is inside the arena and out of every solid, if
    /// there is one.
    pub fn nearest_room(self, mut shape: Cylinder) -> Vec3 {
        shape.feet = self.geometry.inside_arena(shape);
        let start = shape;
        for way in 0..if self.geometry.solids.is_empty() { 0 } else { MOST_WAYS } {
            let Some((solid, span)) = self.overlap(shape, |_| true) else { return shape.feet };
            let in_arena = (ways_out(solid, &span, shape).into_iter().flatten())
                .map(|feet| Cylinder { feet, ..shape })
                .filter(|it| self.geometry.inside_arena(*it) == it.feet);
            let cost = |it: &Cylinder| {
                let is_stuck = way >= SHORT_WAYS && self.is_blocked(*it);
                (is_stuck, is_stuck && it.feet.y <= shape.feet.y, it.feet.distance(shape.feet))
            };
            let Some(next) = in_arena.min_by_key(cost) else { break };
            shape = next;
        }
        start.feet
    }
}

/// The places at which a cylinder would be just clear of one solid.
fn ways_out(solid: &Solid, span: &Span, shape: Cylinder) -> [Option<Vec3>; 6] {
    let (Cylinder { feet, radius, height }, Bounds { min, max }) = (shape, solid.bounds);
    let (over, under) = (Vec3 { y: span.high, ..feet }, Vec3 { y: span.low - height, ..feet });
    if solid.triangle.is_none() {
        let [west, east] = [min.x - radius, max.x + radius].map(|x| Vec3 { x, ..feet });
        let [south, north] = [min.z - radius, max.z + radius].map(|z| Vec3 { z, ..feet });
        return [west, east, south, north, over, under].map(Some);
    }
    let outline = solid.outline(feet.into(), radius, [feet.y + ROUNDING, feet.y + height]);
    let nearest_on = |(from, to): (Flat, Flat)| {
        let (along, length) = (to - from).split();
        let point = from + along * along.dot(-from).clamp(Num::ZERO, length);
        let (toward, apart) = point.split();
        (apart, if apart > SLACK { toward } else { along.left() })
    };
    let nearest = outline.sides().map(nearest_on).min().filter(|_| !outline.holds_origin());
    let [aside, beyond] = [-radius, radius].map(|side| {
        nearest.map(|(apart, toward)| feet + (toward * (apart + side)).at_height(Num::ZERO))
    });
    // Only a ceiling pushes a body down. A floor that is drawn through its waist lifts it.
    let is_overhead = span.low > feet.y + height * Num::ratio(3, 4);
    let is_in_door = solid.open_tag.is_some();
    [aside, beyond.filter(|_| is_in_door), Some(over), is_overhead.then_some(under), None, None]
}
