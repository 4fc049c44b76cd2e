//! The level, for drawing it.

use crate::base::ids::TagId;
use crate::base::math::Vec3;

/// One solid piece of the level, or one of the `walls`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solid {
    /// The corners, in no particular order, if the solid is a triangle. With `None`, the solid is
    /// the box from `min` to `max`.
    pub triangle: Option<[Vec3; 3]>,
    /// The lowest corner of the solid's bounding box.
    pub min: Vec3,
    /// The highest corner of the solid's bounding box.
    pub max: Vec3,
    /// The tag that a body has while it stands on this solid.
    pub surface: Option<TagId>,
    /// For a door, the tag that opens it.
    pub open_tag: Option<TagId>,
    /// Whether the solid is a door that is open for every body.
    pub is_open: bool,
}

/// A trigger box, which gives a tag to the bodies inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Volume {
    /// The tag that a body holds while it is inside.
    pub tag: TagId,
    /// The volume's shape and position.
    pub shape: super::Shape,
}

/// One polygon of a navmesh. Seen from above it is a rectangle, and a body's centre can be anywhere
/// inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavPolygon {
    /// The corners, in order around the polygon.
    pub corners: [Vec3; 4],
    /// The `open_tag` of a door that stands on the polygon. Otherwise, that of a door whose top is
    /// the polygon, such as a drawbridge.
    pub door: Option<TagId>,
    /// The connected region that the polygon belongs to. Two polygons have the same number if a
    /// body can walk between them when no door blocks it.
    pub island: u32,
}
