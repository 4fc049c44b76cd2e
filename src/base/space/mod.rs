//! Geometry: shapes, upright bodies, walls, and the grid that finds neighbours.

mod grid;
mod shape;
mod solid;
mod stride;

pub(crate) use self::{
    grid::Grid,
    shape::Shape,
    solid::{Bounds, Cylinder},
};
pub use stride::{Footing, Stride};
