//! The range of heights that one solid occupies above or below a body.

use crate::base::math::{Flat, Num};

/// The heights that a solid takes up within a disc. A flat-bottomed body rests on `high`.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub low: Num,
    pub high: Num,
    /// How much `high` rises for each metre that the disc moves `uphill`. On a ridge or a peak that
    /// is less than the slope of the face.
    pub slope: Num,
    /// From the disc's centre toward the highest point, of any length.
    pub uphill: Flat,
    /// Whether the solid is under the disc's centre.
    pub is_under: bool,
}

impl Span {
    pub(super) fn level(low: Num, high: Num, is_under: bool) -> Self {
        Self { low, high, slope: Num::ZERO, uphill: Flat::ZERO, is_under }
    }

    /// Widens the span to a point. Of two points that are highest, the gentler counts.
    #[inline]
    pub(super) fn include(&mut self, y: Num, slope_and_uphill: impl FnOnce() -> (Num, Flat)) {
        self.low = self.low.min(y);
        if y >= self.high {
            let (slope, uphill) = slope_and_uphill();
            if y > self.high || slope < self.slope {
                (self.high, self.slope, self.uphill) = (y, slope, uphill);
            }
        }
    }
}
