//! Tools for testing a game: a rollback checker, and traces that a person can read.
//!
//! Both take a [`Play`], which says what happens on each frame. Unlike the simulation, they
//! allocate freely.

mod difference;
mod narrator;
mod play;
mod rollback;
mod trace;

pub use self::narrator::{Kind, Narrator};
pub use self::play::Play;
pub use self::rollback::{Divergence, check_rollback};
pub use self::trace::Trace;
pub(crate) use self::{narrator::snake_case, rollback::independent_copy};
