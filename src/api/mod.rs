//! The doors to a match: what a game's own code implements, reads and asks for.
//!
//! Ids and handles are plain data that anyone can make up, so they are checked here, once.

mod actor_view;
mod catalog;
mod game;
mod host;
mod requests;
mod setup;
mod user_state;
mod view;
pub mod views;
mod world;
mod world_abilities;
mod world_effects;

pub use self::{
    actor_view::ActorView,
    catalog::TagQuery,
    game::{Game, Plain, Registry},
    requests::{Grant, Payload, Running, Spawn, Spec},
    setup::{Setup, SetupError},
    view::View,
    world::World,
};
pub(crate) use self::{host::Hosted, user_state::user_words};
