//! The native half of the Godot addon: rules, sessions, and views of a match.
//!
//! Nothing here is a node or emits a signal. The scripts in `addons/rollgas` do that after a call
//! has returned, so a signal's handler may call anything without finding an object borrowed.

mod actor;
mod convert;
mod cue;
mod events;
mod files;
mod network;
mod pad;
mod replay;
mod rules;
mod session;
mod setup;
mod stage;
mod start;
mod view;
mod wireframe;

use godot::prelude::*;

struct Rollgas;

#[gdextension(entry_symbol = rollgas_init)]
unsafe impl ExtensionLibrary for Rollgas {}
