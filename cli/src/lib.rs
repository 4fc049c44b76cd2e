//! The commands of the `rollgas` program.

mod files;

pub use self::files::{load_game, write_file};
