//! Tools for testing a game: a rollback checker, the laws that every frame keeps, and traces that
//! a person can read.
//!
//! The checker and traces take a [`Play`], which says what happens on each frame. Unlike the simulation, they
//! allocate freely.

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
