//! rollgas netplay over WebRTC, natively and in browsers.
//!
//! Peers that open a [`Room`] of one name on one signalling server find each other. The room gives
//! each a [`Session`](rollgas::netplay::Session), and is then that session's transport.

mod error;
mod options;
mod room;
mod seating;
mod socket;

pub use matchbox_socket::PeerId;

pub use self::{error::RoomError, options::RoomOptions, room::Room};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/webrtc.md")]
struct Manual;
