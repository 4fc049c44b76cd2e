//! Online play with rollback, built on GGRS.
//!
//! Describe the match with a [`Session`], give it to [`Netplay::new`] with a [`Transport`] such as
//! [`Udp`], and call [`Netplay::advance`] once a tick. [`Netplay`] handles rollback or lockstep,
//! joining a running match, and spectators. A game that already has a GGRS loop uses a [`Driver`]
//! instead.
//!
//! A *peer* is one copy of the game, and a *seat* is one player's place in the match. A *tick* is
//! one turn of your game loop, which usually plays one frame. A frame is *confirmed* once every
//! player's real input for it has arrived, so that it will never be rolled back.

mod config;
mod driver;
mod error;
mod event;
mod ggrs_messages;
mod ggrs_session;
mod guard;
mod identity;
mod limits;
mod link;
mod local_input;
mod mismatch;
mod parameters;
mod peer;
mod ring;
mod run_length;
mod secure;
mod session;
mod stats;
mod sticks;
mod transport;
mod wire;

pub use ggrs;

pub use self::{
    config::{GgrsConfig, GgrsInput, RepeatPad},
    driver::Driver,
    error::{JoinRefusal, NetError},
    event::Event,
    guard::{GuardedSocket, GuardedTransport},
    identity::{Identity, PublicKey},
    limits::{
        MAX_HISTORY, MAX_INPUT_DELAY, MAX_INPUT_SIZE, MAX_OWN_INPUT_SIZE, MAX_PLAYERS,
        MAX_PREDICTION, MAX_SPECTATOR_LAG,
    },
    mismatch::{Mismatch, Term},
    peer::Netplay,
    ring::ConfirmedFrame,
    session::{Seat, Session},
    stats::{PeerStats, Stats, Traffic},
    sticks::Sticks,
    transport::{
        Conditions, GgrsTransport, Impaired, MAX_DATAGRAM, SimulatedNetwork, SimulatedTransport,
        Transport, Udp,
    },
};
pub use crate::formats::replay::Ending;
