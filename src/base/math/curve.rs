//! Piecewise linear curves.

use std::fmt;

use super::Num;

/// A function given by points: linear between them, and flat outside them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Curve {
    /// At least one, in strictly rising order of x.
    points: Vec<[Num; 2]>,
}

impl Curve {
    /// A curve through `[x, y]` points, given in any order.
    ///
    /// # Errors
    /// Fails if there are no points, or if two have the same x.
    pub fn new(mut points: Vec<[Num; 2]>) -> Result<Self, CurveError> {
        if points.is_empty() {
            return Err(CurveError::Empty);
        }
        points.sort_unstable();
        match points.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
            Some(pair) => Err(CurveError::RepeatedX(pair[0][0])),
            None => Ok(Self { points }),
        }
    }

    /// The `[x, y]` points, in rising order of x.
    pub fn points(&self) -> &[[Num; 2]] {
        &self.points
    }

    /// The curve's value at `x`.
    #[inline]
    pub fn at(&self, x: Num) -> Num {
        let (before, after) = self.points.split_at(self.points.partition_point(|p| p[0] <= x));
        match (before.last(), after.first()) {
            (Some(&[x0, y0]), Some(&[x1, y1])) => {
                // A single 128-bit division keeps the result exact whenever it can be.
                let gap = |a: Num, b: Num| u128::from(a.to_bits().abs_diff(b.to_bits()));
                let change = (gap(y0, y1) * gap(x0, x) / gap(x0, x1)) as i128;
                Num::saturate(i128::from(y0.to_bits()) + if y1 < y0 { -change } else { change })
            }
            (below, above) => below.or(above).map_or(Num::ZERO, |&[_, y]| y),
        }
    }
}

/// Why some points do not make a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CurveError {
    /// There are no points.
    Empty,
    /// Two points have this x.
    RepeatedX(Num),
}

impl fmt::Display for CurveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("a curve needs at least one point"),
            Self::RepeatedX(x) => write!(f, "the curve has two points at x = {x}"),
        }
    }
}

impl std::error::Error for CurveError {}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(points: &[[i32; 2]]) -> Result<Curve, CurveError> {
        Curve::new(points.iter().map(|point| point.map(Num::from)).collect())
    }

    #[test]
    fn a_curve_is_linear_between_points_and_flat_outside() {
        let curve = curve(&[[4, 40], [1, 10], [6, 0]]).unwrap();
        let values = [-9, 1, 2, 4, 5, 6, 99].map(|x| curve.at(x.into()));
        assert_eq!(values, [10, 10, 20, 40, 20, 0, 0].map(Num::from));
    }

    #[test]
    fn a_curve_may_span_the_whole_range() {
        let curve = Curve::new(vec![[Num::MIN, Num::MAX], [Num::MAX, Num::MIN]]).unwrap();
        assert_eq!(curve.at(7.into()), Num::from(-7));
    }

    #[test]
    fn no_points_and_repeated_points_are_refused() {
        assert_eq!(curve(&[]), Err(CurveError::Empty));
        assert_eq!(curve(&[[2, 1], [0, 0], [2, 5]]), Err(CurveError::RepeatedX(2.into())));
    }
}
