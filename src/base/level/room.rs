//! Whether a body fits where it has been put, and the nearest place where it does.

use super::{ROUNDING, SLACK, Solid, Span, Terrain, Walker};
use crate::base::math::{Angle, Flat, Num, Vec3};
use crate::base::space::{Bounds, Cylinder};

/// How many pushes simply take the shortest way out, which is enough to leave a corner. In a gap
/// that is too narrow, those would bounce between its sides. So later pushes must end in free
/// space, or go up.
const SHORT_WAYS: usize = 4;
const MOST_WAYS: usize = 64;
/// How many half radii from a stuck body the search for room goes.
const RINGS: i32 = 24;
/// A walk that ends this near to its line has not been turned aside.
const ASTRAY: Num = Num::ratio(1, 100);

impl<'a> Terrain<'a> {
    /// The highest of the `wanted` solids that a cylinder is partly inside.
    pub(super) fn overlap(
        self,
        shape: Cylinder,
        wanted: fn(&Solid) -> bool,
    ) -> Option<(&'a Solid, Span)> {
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

    /// Whether a body that moves straight from one place to another passes through a solid that
    /// it does not start in. Doors do not count.
    pub(super) fn is_cut_off(self, shape: Cylinder, to: Vec3) -> bool {
        let (way, range) = ((to - shape.feet).normalize_or_zero(), shape.feet.distance(to));
        let is_wall = |solid: &Solid, distance| solid.open_tag.is_none() && distance > Num::ZERO;
        self.ray_among(shape.centre(), way, range, is_wall).is_some()
    }

    /// Walks a body `by` from `feet` over the ground, and returns the farthest place that it
    /// reaches on that line. `None` if something turns it off the line.
    pub fn over_ground(self, walker: &Walker, feet: Vec3, by: Flat) -> Option<Vec3> {
        let end = self.slide(walker, (feet, true), by.at_height(Num::ZERO), false).feet;
        (by.split().0.cross((end - feet).into()).abs() <= ASTRAY).then_some(end)
    }

    /// Whether a body that is let go here comes down on something, and not out of the level.
    pub fn is_over_ground(self, walker: &Walker, feet: Vec3) -> bool {
        let bottom = self.geometry.arena.min.y;
        let down = Vec3 { y: bottom - feet.y, ..Vec3::ZERO };
        self.slide(walker, (feet, false), down, false).feet.y > bottom
    }

    /// The middle of the floor that is nearest to a point, of those that are no door.
    pub fn nearest_floor(self, walker: &Walker, point: Vec3) -> Option<Vec3> {
        self.surroundings.allows(16 * self.geometry.solids.len()).then_some(())?;
        let is_floor = |it: &&Solid| it.open_tag.is_none() && it.slope() <= walker.max_slope;
        let middle = |it: &Solid| match it.corners() {
            Some([a, b, c]) => (a + b + c) / 3.into(),
            None => Vec3 { y: it.bounds.max.y, ..it.bounds.min.lerp(it.bounds.max, Num::HALF) },
        };
        self.geometry.solids.iter().filter(is_floor).map(middle).min_by_key(|it| it.distance(point))
    }

    /// A place near a cylinder's feet at which it is inside the arena and out of every solid, if
    /// there is one.
    pub fn nearest_room(self, mut shape: Cylinder) -> Vec3 {
        shape.feet = self.geometry.inside_arena(shape);
        shape.feet = self.out_of_door(shape).unwrap_or(shape.feet);
        let start = shape;
        if self.geometry.solids.is_empty() {
            return start.feet;
        }
        for way in 0..MOST_WAYS {
            let Some((solid, span)) = self.overlap(shape, |_| true) else { return shape.feet };
            let in_arena = (ways_out(solid, &span, shape).into_iter().flatten())
                .map(|feet| Cylinder { feet, ..shape })
                .filter(|it| self.geometry.inside_arena(*it) == it.feet);
            let cost = |it: &Cylinder| {
                let is_stuck = way >= SHORT_WAYS && self.is_blocked(*it);
                let is_lifted = it.feet.y > shape.feet.y;
                // A floor that cuts through a body lifts it, even though the body's centre crosses
                // that floor.
                let tunnels =
                    !(is_lifted && solid.triangle.is_some()) && self.is_cut_off(shape, it.feet);
                (is_stuck, is_stuck && !is_lifted, tunnels, it.feet.distance(shape.feet))
            };
            let Some(next) = in_arena.min_by_key(cost) else { break };
            shape = next;
        }
        self.room_beside(start).unwrap_or(start.feet)
    }

    /// Searches outward on the level, for a body that no single push frees. That happens in a slope
    /// under a ceiling, where the body cannot be lifted onto the slope.
    #[cold]
    fn room_beside(self, shape: Cylinder) -> Option<Vec3> {
        let ring = |step: i32| {
            let distance = shape.radius * Num::ratio(step, 2);
            let ways = (0..8).map(|eighth| Angle::from_bits(eighth << 13).direction());
            ways.map(move |way| Cylinder { feet: shape.feet + way * distance, ..shape })
        };
        let fits = |it: &Cylinder| {
            self.geometry.inside_arena(*it) == it.feet
                && !self.is_blocked(*it)
                && !self.is_cut_off(shape, it.feet)
        };
        (1..=RINGS).flat_map(ring).find(fits).map(|it| it.feet)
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
    let aside =
        nearest.map(|(apart, toward)| feet + (toward * (apart - radius)).at_height(Num::ZERO));
    // Only a ceiling pushes a body down. A floor that is drawn through its waist lifts it.
    let is_overhead = span.low > feet.y + height * Num::ratio(3, 4);
    [aside, Some(over), is_overhead.then_some(under), None, None, None]
}
