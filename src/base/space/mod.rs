//! Geometry: shapes, upright bodies, walls, and the grid that finds neighbours.

mod grid;
mod overlap;
mod shape;
mod solid;
mod stride;

pub(crate) use self::{
    grid::Grid,
    overlap::{Placed, turned},
    shape::Shape,
    solid::{Bounds, Cylinder},
};
pub use stride::{Footing, Stride};
