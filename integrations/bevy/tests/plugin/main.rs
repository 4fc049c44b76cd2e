//! The plugin in apps with no window.

mod axes;
mod harness;
mod online;
mod own_sessions;
mod sample;
mod swaps;
