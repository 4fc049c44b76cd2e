//! Debugging tools for a simulation's state: print it, or list the differences between two states.
//!
//! ```
//! use rollgas::inspect::NamedState;
//! use rollgas::{Catalog, Setup, Simulation};
//!
//! let state = |stamina: &str| -> Result<_, Box<dyn std::error::Error>> {
//!     let catalog = Catalog::parse(&format!("attributes.Stamina.base = {stamina}"))?;
//!     Ok(NamedState::of(&Simulation::new(catalog, Setup::players(1))?))
//! };
//! let differences = state("41")?.diff(&state("40.5")?);
//! let lines: Vec<_> = differences.iter().map(ToString::to_string).collect();
//! assert!(lines.contains(&"player 0, Stamina: 41 against 40.5".to_owned()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod delta;
mod describe;
mod diff;
mod named_state;
mod own_types;
mod table_use;

pub use self::{diff::Difference, named_state::NamedState, table_use::TableUse};
pub(crate) use self::{
    named_state::{Entry, GAME_TYPE_PREFIX, NONE, NamedField, Printable},
    own_types::leaves,
};
