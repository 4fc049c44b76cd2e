//! Tools for testing a game. [`check_rollback`] checks that rollbacks do not change a match,
//! [`Laws`] checks the simulation's invariants, and [`Trace`] logs a match as readable text.
//!
//! The rollback checker and traces take a [`Play`], which gives each frame's inputs and requests.
//! Unlike the simulation, these tools allocate freely.

mod difference;
mod laws;
mod narrator;
mod play;
mod rollback;
mod trace;

pub use self::laws::{Law, Laws, Violation};
pub use self::narrator::{Kind, Narrator};
pub use self::play::Play;
pub use self::rollback::{Divergence, check_rollback};
pub use self::trace::Trace;
pub(crate) use self::{narrator::snake_case, rollback::independent_copy};
