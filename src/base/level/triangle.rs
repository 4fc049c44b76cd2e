//! A triangle against a disc, a slab and a ray.

use super::ROUNDING;
use super::outline::Outline;
use super::span::Span;
use crate::base::math::{Flat, Num, Vec3};

/// A triangle that is steeper than this is upright: from above it is a line.
const UPRIGHT: Num = Num::from_int(1 << 20);
/// A disc must reach this far, half a millimetre, over an edge to rest on it. Otherwise a seam in
/// a steep face would be a foothold.
const FOOTHOLD: Num = Num::from_bits(1 << 21);
/// A ray that starts this near to a triangle's plane starts on it.
const ON_PLANE: Num = Num::from_bits(1 << 14);
/// The most that a ray stops short of a triangle.
const MOST_SHORT: Num = Num::from_bits(1 << 22);

/// An edge as seen from above, from its corner to the next.
#[derive(Clone, Copy)]
struct Edge {
    direction: Flat,
    length: Num,
    /// The rise for each metre along it.
    gradient: Num,
}

pub(super) struct Triangle {
    /// From above, the inside is to the left of each edge.
    pub corners: [Vec3; 3],
    edges: [Edge; 3],
    /// A unit vector that does not point down.
    normal: Vec3,
    pub slope: Num,
    pub uphill: Flat,
}

fn cross(a: [i128; 3], b: [i128; 3]) -> [i128; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// A vector in steps of 2^`shift` bits, rounded toward zero so that mirror images agree.
#[inline]
fn whole(vector: Vec3, shift: u32) -> [i128; 3] {
    [vector.x, vector.y, vector.z].map(|it| (it.to_bits() / (1 << shift)).into())
}

impl Triangle {
    pub fn new([a, b, c]: [Vec3; 3]) -> Option<Self> {
        let area = cross(whole(b - a, 0), whole(c - a, 0));
        let largest = area.iter().map(|it| it.unsigned_abs()).max().filter(|it| *it > 0)?;
        let (scale, is_down) = (1 << (largest.ilog2().saturating_sub(60)), area[1] < 0);
        let normal = Vec3::from(area.map(|it| Num::from_bits((it / scale) as i64)));
        let normal = if is_down { -normal } else { normal }.normalize_or_zero();
        let corners = if is_down { [a, b, c] } else { [a, c, b] };
        let edges = [0, 1, 2].map(|index| {
            let along = corners[(index + 1) % 3] - corners[index];
            let (direction, length) = Flat::from(along).split();
            Edge { direction, length, gradient: along.y / length }
        });
        let (uphill, lean) = (-Flat::from(normal)).split();
        Some(Self { corners, edges, normal, slope: (lean / normal.y).min(UPRIGHT), uphill })
    }

    /// How far inside an edge's line a point is.
    #[inline(always)]
    fn depth(&self, edge: usize, point: Flat) -> Num {
        self.edges[edge].direction.cross(point - self.corners[edge].into())
    }

    #[inline]
    pub fn covers(&self, point: Flat) -> bool {
        // Nothing is rounded, so one of two triangles covers each point of the edge that they
        // share.
        let wide = |a: Num, b: Num| i128::from(a.to_bits().wrapping_sub(b.to_bits()));
        let is_inside = |from: &Vec3, to: &Vec3| {
            wide(to.x, from.x) * wide(point.z, from.z) >= wide(to.z, from.z) * wide(point.x, from.x)
        };
        let [a, b, c] = &self.corners;
        self.slope < UPRIGHT && is_inside(a, b) && is_inside(b, c) && is_inside(c, a)
    }

    /// The highest and lowest points within a disc lie on the disc's rim, or on an edge.
    #[inline]
    pub fn span(&self, centre: Flat, radius: Num, [bottom, top]: [Num; 2]) -> Option<Span> {
        let depths = [self.depth(0, centre), self.depth(1, centre), self.depth(2, centre)];
        let has_face = self.slope < UPRIGHT;
        let least = depths[0].min(depths[1]).min(depths[2]);
        if least <= -radius {
            return None;
        }
        let is_under = has_face && least >= Num::ZERO;
        if bottom == top {
            let touches =
                is_under || (0..3).any(|it| self.is_near_edge(it, depths[it], centre, radius));
            return touches.then(|| Span::level(top, top, is_under));
        }
        let mut span = Span::level(Num::MAX, Num::MIN, is_under);
        if has_face {
            let middle = self.uphill.dot(centre - self.corners[0].into());
            for reach in [-radius, radius] {
                let is_inside = |it: usize| {
                    depths[it] + self.edges[it].direction.cross(self.uphill) * reach >= Num::ZERO
                };
                if least >= radius || (0..3).all(is_inside) {
                    let y = (self.corners[0].y + (middle + reach) * self.slope).clamp(bottom, top);
                    span.include(y, || (self.slope, self.uphill));
                }
            }
        }
        for index in (0..3).filter(|&it| depths[it].abs() < radius) {
            self.include_edge(&mut span, index, depths[index], centre, radius);
        }
        (span.low <= span.high).then_some(span)
    }

    #[inline]
    fn is_near_edge(&self, index: usize, depth: Num, centre: Flat, radius: Num) -> bool {
        let Edge { direction, length, .. } = self.edges[index];
        depth.abs() < radius && {
            let along = direction.dot(centre - self.corners[index].into());
            let past = (-along).max(along - length);
            past <= Num::ZERO || past * past + depth * depth < radius * radius
        }
    }

    /// Adds the two ends of the part of an edge that is within a disc.
    fn include_edge(&self, span: &mut Span, index: usize, depth: Num, centre: Flat, radius: Num) {
        let Edge { direction, length, gradient } = self.edges[index];
        if length == Num::ZERO || !self.is_near_edge(index, depth, centre, radius) {
            return;
        }
        let (from, to) = (self.corners[index], self.corners[(index + 1) % 3]);
        let start = Flat::from(from) - centre;
        let middle = -direction.dot(start);
        // Every point of a level edge is as high, so the nearest will do.
        let half = match gradient {
            Num::ZERO => Num::ZERO,
            _ => (radius * radius - depth * depth).sqrt(),
        };
        for end in [middle - half, middle + half] {
            let along = end.clamp(Num::ZERO, length);
            let y = if along == length { to.y } else { from.y + gradient * along };
            span.include(y.clamp(from.y.min(to.y), from.y.max(to.y)), || {
                let (point, firm) = (start + direction * along, radius - FOOTHOLD);
                let slope = match along == end && gradient != Num::ZERO {
                    true if depth.abs() < firm => gradient.abs() * radius / half,
                    false if point.dot(point) < firm * firm => Num::ZERO,
                    _ => self.slope,
                };
                (slope, point)
            });
        }
    }

    #[inline]
    pub fn outline(&self, origin: Flat, reach: Num, [low, high]: [Num; 2]) -> Outline {
        let half = (high - low) * Num::HALF;
        let apart = self.normal.dot(origin.at_height(low + half) - self.corners[0]).abs();
        let lean = Flat::from(self.normal).rough_length().min(Num::ONE);
        if apart > reach * lean + half * self.normal.y + ROUNDING {
            return Outline::EMPTY;
        }
        let mut outline = Outline::EMPTY;
        for index in 0..3 {
            let (from, to) = (self.corners[index], self.corners[(index + 1) % 3]);
            let start = Flat::from(from) - origin;
            if (low..=high).contains(&from.y) {
                outline.push(start);
            }
            for y in if from.y < to.y { [low, high] } else { [high, low] } {
                if from.y.min(to.y) < y && y < from.y.max(to.y) {
                    outline.push(start + Flat::from(to - from) * ((y - from.y) / (to.y - from.y)));
                }
            }
        }
        if self.slope == UPRIGHT { outline.flattened(self.uphill.left()) } else { outline }
    }

    /// A ray stops just short, so that whatever starts from there is still on the near side.
    pub fn ray(&self, from: Vec3, direction: Vec3, range: Num) -> Option<Num> {
        let (gap, closing) = (self.normal.dot(self.corners[0] - from), self.normal.dot(direction));
        if gap.abs() <= ON_PLANE
            || gap.signum() != closing.signum()
            || gap.abs() > range * closing.abs() + ROUNDING
        {
            return None;
        }
        // Two triangles get the same whole number for the edge that they share, so no ray slips
        // between them.
        let (corners, way) = (self.corners.map(|it| whole(it - from, 16)), whole(direction, 8));
        let sides = [0, 1, 2].map(|index| {
            let [x, y, z] = cross(corners[index], corners[(index + 1) % 3]);
            (x * way[0] + y * way[1] + z * way[2]).signum()
        });
        if sides.contains(&1) == sides.contains(&-1) {
            return None;
        }
        let short = (ROUNDING / closing.abs()).min(MOST_SHORT);
        Some((gap / closing - short).min(range).max(Num::from_bits(1)))
    }
}
