//! What is under and over a body at one place.

use super::nearby::Nearby;
use super::{ROUNDING, SLACK, Terrain, Walker};
use crate::base::ids::TagId;
use crate::base::math::{Flat, Num};
use crate::base::space::Bounds;

/// How far past the top of a step's riser its tread is looked for.
const NOSING: Num = Num::ratio(1, 100);

#[derive(Clone, Copy)]
pub(super) struct Ground {
    /// The height at which the body would rest, and the slope that it would rest on.
    pub rest: Num,
    pub slope: Num,
    pub uphill: Flat,
    /// The highest point that is gentle enough to stand on, which may be a ridge between steep
    /// faces.
    firm: Num,
    /// The highest point of a face that is gentle enough to walk on, and that face's surface.
    pub floor: Num,
    pub surface: Option<TagId>,
    pub ceiling: Num,
    /// The horizontal move that gains one metre of headroom under a sloping ceiling.
    pub from_ceiling: Flat,
    /// Whether a solid intersects the body, and is not merely under or over it.
    pub is_blocked: bool,
}

impl Ground {
    #[inline]
    pub fn is_steep(&self) -> bool {
        self.rest > self.firm + ROUNDING
    }

    #[inline]
    pub fn headroom(&self) -> Num {
        self.ceiling - self.rest
    }
}

/// The heights that [`Nearby::ground`] looks at, from the lowest up.
#[derive(Clone, Copy)]
pub(super) struct Heights {
    pub bottom: Num,
    /// Solids at or below this height are under the body.
    pub knees: Num,
    /// Solids at or above this height are over the body.
    pub head: Num,
    pub top: Num,
}

impl Nearby<'_> {
    pub fn ground(&self, walker: &Walker, centre: Flat, heights: Heights) -> Ground {
        let Bounds { min, max } = self.terrain.geometry.arena;
        let mut ground = Ground {
            rest: min.y,
            slope: Num::ZERO,
            uphill: Flat::ZERO,
            firm: min.y,
            floor: min.y,
            surface: None,
            ceiling: max.y,
            from_ceiling: Flat::ZERO,
            is_blocked: false,
        };
        let (radius, mut is_floor_under) = (walker.radius - SLACK, false);
        let (knees, head) = (heights.knees + ROUNDING, heights.head - SLACK);
        self.search(&Bounds::column(centre, radius, heights.bottom, heights.top), &mut |solid| {
            // Of two floors at one height, the one under the body's centre gives the surface.
            if (solid.bounds.max.y, true) <= (ground.floor, is_floor_under) {
                return;
            }
            let Some(span) = solid.span(centre, radius) else { return };
            if span.high > knees {
                if span.low < head {
                    ground.is_blocked = true;
                } else if span.low < ground.ceiling {
                    let slope = solid.triangle.as_ref().map(|it| it.uphill / it.slope);
                    (ground.ceiling, ground.from_ceiling) = (span.low, slope.unwrap_or_default());
                }
                return;
            }
            if span.high > ground.rest {
                (ground.rest, ground.slope, ground.uphill) = (span.high, span.slope, span.uphill);
            }
            let is_floor = solid.slope() <= walker.max_slope;
            if is_floor || span.slope <= walker.max_slope {
                ground.firm = ground.firm.max(span.high);
            }
            if is_floor && (span.high, span.is_under) > (ground.floor, is_floor_under) {
                (ground.floor, is_floor_under) = (span.high, span.is_under);
                ground.surface = solid.surface;
            }
        });
        // Anything within rounding error of the floor does not lift the body off it.
        if ground.rest <= ground.floor + ROUNDING {
            ground.rest = if ground.rest <= min.y + ROUNDING { min.y } else { ground.floor };
        }
        ground
    }

    /// Whether a body can stand on this ground. A steep face will do if it is only the riser of a
    /// step, with a floor below it and a tread above.
    #[inline]
    pub fn bears(&self, walker: &Walker, centre: Flat, ground: &Ground) -> bool {
        !ground.is_steep() || self.is_riser(walker, centre, ground)
    }

    fn is_riser(&self, walker: &Walker, centre: Flat, ground: &Ground) -> bool {
        let (bottom, knees) = (ground.rest - ROUNDING, ground.floor + walker.step_height);
        let ahead = ((knees - ground.rest) / ground.slope + NOSING).min(walker.radius);
        let tread = centre + ground.uphill.split().0 * ahead;
        let heights = Heights { bottom, knees, head: knees, top: knees + ROUNDING };
        bottom <= knees && self.ground(walker, tread, heights).floor >= bottom
    }
}

impl Terrain<'_> {
    /// Whether a body can stand where it rests at height `y`.
    pub fn bears(self, walker: &Walker, centre: Flat, y: Num) -> bool {
        let (bottom, top) = (y - walker.step_height - ROUNDING, y + ROUNDING);
        let mut nearby = Nearby::empty(self, Bounds::column(centre, walker.radius, bottom, top));
        nearby.gather();
        let ground = nearby.ground(walker, centre, Heights { bottom, knees: y, head: top, top });
        ground.rest >= y - ROUNDING && nearby.bears(walker, centre, &ground)
    }
}
