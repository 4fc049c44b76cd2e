//! Arcs of headings.

use crate::base::math::{Angle, Num, Vec3};

/// An arc of headings, relative to a facing: all within `half_width` of `middle`.
#[derive(Clone, Copy)]
pub(crate) struct Sector {
    pub middle: Angle,
    pub half_width: Angle,
}

impl Sector {
    pub const FULL: Self = Self { middle: Angle::ZERO, half_width: Angle::HALF };

    pub fn ahead(degrees: Num) -> Self {
        Self {
            middle: Angle::ZERO,
            half_width: Angle::from_degrees(
                degrees.clamp(Num::ZERO, Num::from_int(360)) * Num::HALF,
            ),
        }
    }

    /// Whether the direction `toward` lies in the arc of an actor with this facing. A zero or
    /// vertical direction lies in every arc.
    pub fn holds(self, facing: Angle, toward: Vec3) -> bool {
        self.half_width == Angle::HALF
            || toward.heading().is_none_or(|heading| {
                Angle::between(heading, facing + self.middle) <= self.half_width
            })
    }
}
