//! A rollgas simulation that [`bevy_ggrs`] steps, saves, restores and checksums.
//!
//! Add [`RollgasPlugin`] beside `GgrsPlugin`, and insert a [`Match`]. Draw from the match in
//! `Update`, play sounds and visual effects from [`Shown`] messages, and follow the connection
//! with [`NetEvent`] and [`NetFailed`]. `sample/` is a whole game.

mod axes;
mod game;
mod plugin;
mod session;
mod socket;

pub use bevy_ggrs;

pub use self::axes::{position, rotation, transform};
pub use self::game::{Match, PlayerCountError};
pub use self::plugin::{NetEvent, NetFailed, RollgasPlugin, RollgasStep, Shown};
