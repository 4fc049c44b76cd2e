//! Geometry: shapes, upright bodies, and the broad phases that find neighbours.

mod grid;
mod overlap;
mod shape;
mod solid;
mod stride;
mod tree;

pub(crate) use self::{
    grid::Grid,
    overlap::{Placed, turned},
    shape::Shape,
    solid::{Bounds, Cylinder},
    tree::Tree,
};
pub use stride::{Footing, Stride};
