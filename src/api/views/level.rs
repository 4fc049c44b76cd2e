//! The level, for drawing it.

use crate::base::ids::TagId;
use crate::base::math::Vec3;

/// One solid piece of the level, or one of the `walls`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solid {
    /// The corners of a triangle, in no particular order. Without them the solid is its whole box.
    pub triangle: Option<[Vec3; 3]>,
    /// The lowest x, y and z of its box.
    pub min: Vec3,
    /// The highest x, y and z of its box.
    pub max: Vec3,
    /// The tag that a body holds while it stands on it.
    pub surface: Option<TagId>,
    /// For a door, the tag that opens it.
    pub open_tag: Option<TagId>,
    /// Whether it is a door that is open to all.
    pub is_open: bool,
}

/// A box that notices bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Volume {
    /// The tag that a body holds while it is inside.
    pub tag: TagId,
    /// Where it is.
    pub shape: super::Shape,
}

/// A piece of a navmesh: a rectangle from above, anywhere in which a body's centre can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavPolygon {
    /// Its corners in turn.
    pub corners: [Vec3; 4],
    /// The `open_tag` of a door that stands on it, or else of the door that it is the top of.
    pub door: Option<TagId>,
    /// Two polygons have the same number if there is a way between them while no door is in the way.
    pub island: u32,
}
