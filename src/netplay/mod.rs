//! Playing a simulation over a network with GGRS.
//!
//! [`Netplay`] runs a whole session, by rollback or in lockstep, or as a spectator. A game that
//! already has a GGRS loop hands its requests to a [`Driver`] instead.

mod config;
mod driver;
mod error;
mod event;
mod ggrs_session;
mod link;
mod mismatch;
mod peer;
mod ring;
mod session;
mod stats;
mod sticks;
mod transport;

pub use ggrs;

pub use self::{
    config::{GgrsConfig, GgrsInput},
    driver::Driver,
    error::NetError,
    event::Event,
    mismatch::{Mismatch, Term},
    peer::Netplay,
    ring::ConfirmedFrame,
    session::{Seat, Session},
    stats::{PeerStats, Stats, Traffic},
    sticks::Sticks,
    transport::{Conditions, MAX_DATAGRAM, SimulatedNetwork, SimulatedTransport, Transport, Udp},
};
use crate::base::ids::Frames;

/// The most players in a session.
pub const MAX_PLAYERS: u8 = 8;
/// The largest value for [`Session::max_prediction`].
pub const MAX_PREDICTION: Frames = Frames(32);
/// The largest value for [`Session::input_delay`].
pub const MAX_INPUT_DELAY: Frames = Frames(16);
/// The most bytes in one player's input, the pad's included.
pub const MAX_INPUT_SIZE: usize = 64;
/// The most confirmed states that a session keeps.
pub const MAX_HISTORY: Frames = Frames(3600);
/// How far behind the players a spectator may be: ten minutes at 60 Hz.
pub const MAX_SPECTATOR_LAG: Frames = Frames(36_000);
