//! The simulation: what one step does to the state.

pub(crate) mod combat;
pub(crate) mod flow;
pub(crate) mod gas;
pub(crate) mod outputs;
pub(crate) mod step;
