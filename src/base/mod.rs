//! Values that every other layer uses: fixed-point numbers, ids, the pad and geometry.

pub(crate) mod command;
pub(crate) mod ids;
pub(crate) mod level;
pub(crate) mod loadout;
pub mod math;
pub(crate) mod navmesh;
pub(crate) mod pad;
pub(crate) mod refusal;
pub(crate) mod space;
