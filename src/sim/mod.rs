//! The simulation: what one step does to the state. Start reading at `step.rs`.
//!
//! Three contexts nest: [`Gas`](gas::Gas), the ability system, inside [`Combat`](combat::Combat),
//! inside [`Flow`](flow::Flow). Each reads all of the state, writes only its own tables, and calls
//! the methods of the contexts inside it. `Engine` wraps all three, and may write anything.

pub(crate) mod combat;
pub(crate) mod flow;
pub(crate) mod gas;
pub(crate) mod outputs;
mod phase;
pub(crate) mod preview;
pub(crate) mod scratch;
pub(crate) mod step;
