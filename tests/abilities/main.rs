//! Abilities, from the grant to the end, and a game's own Rust.

mod monkey;
mod properties;
