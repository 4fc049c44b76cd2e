//! One piece of a level: a triangle, or a box along the world's axes.

use super::outline::Outline;
use super::span::Span;
use super::triangle::Triangle;
use crate::base::ids::TagId;
use crate::base::math::{Flat, Num, Vec3};
use crate::base::space::Bounds;

pub(crate) struct Solid {
    pub bounds: Bounds,
    pub surface: Option<TagId>,
    /// For a door, the tag that opens it.
    pub open_tag: Option<TagId>,
    /// Without a triangle the solid fills its bounds.
    pub(super) triangle: Option<Triangle>,
}

impl Solid {
    pub fn cuboid(bounds: Bounds) -> Self {
        Self { bounds, surface: None, open_tag: None, triangle: None }
    }

    /// `None` if the corners are in one line.
    pub fn triangle([a, b, c]: [Vec3; 3]) -> Option<Self> {
        let bounds = Bounds::around(a, b, Num::ZERO).union(Bounds::around(c, c, Num::ZERO));
        Some(Self { triangle: Some(Triangle::new([a, b, c])?), ..Self::cuboid(bounds) })
    }

    pub fn tagged(self, surface: Option<TagId>, open_tag: Option<TagId>) -> Self {
        Self { surface, open_tag, ..self }
    }

    pub fn corners(&self) -> Option<[Vec3; 3]> {
        self.triangle.as_ref().map(|it| it.corners)
    }

    /// The rise for each metre across the solid's top.
    #[inline]
    pub fn slope(&self) -> Num {
        self.triangle.as_ref().map_or(Num::ZERO, |it| it.slope)
    }

    /// `None` if the solid is nowhere above or below the disc.
    #[inline]
    pub fn span(&self, centre: Flat, radius: Num) -> Option<Span> {
        let Bounds { min, max } = self.bounds;
        let outside = |at: Num, low: Num, high: Num| (low - at).max(at - high).max(Num::ZERO);
        let apart = Flat { x: outside(centre.x, min.x, max.x), z: outside(centre.z, min.z, max.z) };
        if apart.x >= radius || apart.z >= radius {
            return None;
        }
        match &self.triangle {
            Some(triangle) => triangle.span(centre, radius, [min.y, max.y]),
            None => (apart.rough_length() < radius || apart.dot(apart) < radius * radius)
                .then(|| Span::level(min.y, max.y, apart == Flat::ZERO)),
        }
    }

    /// Whether a point is above or below the solid.
    #[inline]
    pub fn covers(&self, point: Flat) -> bool {
        self.bounds.contains_xz(point.at_height(Num::ZERO))
            && self.triangle.as_ref().is_none_or(|it| it.covers(point))
    }

    /// The part of the solid between two heights, as seen from above `origin`. It may be left empty
    /// if it is farther from there than `reach`.
    #[inline]
    pub(super) fn outline(&self, origin: Flat, reach: Num, [low, high]: [Num; 2]) -> Outline {
        let Bounds { min, max } = self.bounds;
        if max.y <= low || min.y >= high {
            return Outline::EMPTY;
        }
        match &self.triangle {
            Some(triangle) => triangle.outline(origin, reach, [low, high]),
            None => [(min.x, min.z), (max.x, min.z), (max.x, max.z), (min.x, max.z)]
                .into_iter()
                .map(|(x, z)| Flat { x, z } - origin)
                .collect(),
        }
    }

    #[inline]
    pub(super) fn ray(&self, from: Vec3, direction: Vec3, range: Num) -> Option<Num> {
        match &self.triangle {
            Some(triangle) => triangle.ray(from, direction, range),
            None => self.bounds.ray(from, direction, range),
        }
    }
}
