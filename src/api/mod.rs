//! The public API of a match: `Simulation` runs it, `View` reads it, `World` changes it, and `Game`
//! adds a game's own code.
//!
//! Ids and handles are plain data, so a caller can pass invalid ones. This layer checks them, and
//! the layers below trust them.

mod actor_view;
mod catalog;
mod commands;
mod game;
mod game_code;
mod history;
mod host;
pub mod ledger;
mod phase_watch;
mod preview;
mod requests;
mod search;
mod setup;
mod simulation;
mod tag_sources;
mod user_state;
mod view;
mod view_combat;
mod view_flow;
mod view_level;
pub mod views;
mod world;
mod world_abilities;
mod world_effects;
mod world_match;

pub use self::{
    actor_view::ActorView,
    catalog::TagQuery,
    game::{Game, Plain, Registry},
    game_code::{GameCode, StateOwner},
    history::History,
    phase_watch::{PhaseChange, PhaseWatch},
    requests::{Grant, Payload, Running, Spec},
    search::Search,
    setup::{Setup, SetupError},
    simulation::{RestoreError, SIMULATION_VERSION, Simulation},
    view::View,
    world::World,
};
pub(crate) use self::{host::Hosted, simulation::Dormant};
pub use crate::sim::flow::Spawn;
