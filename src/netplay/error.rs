//! Why a session cannot start or go on.

use std::{error::Error, fmt, io, time::Duration};

use super::Mismatch;
use crate::base::ids::Frame;

/// Why a session cannot start or continue. A desync or a disconnect is an [`Event`](super::Event)
/// instead, since play continues after those.
#[derive(Debug)]
#[non_exhaustive]
pub enum NetError {
    /// A setting is past its limit.
    #[non_exhaustive]
    OutOfRange {
        /// The name of the setting.
        what: &'static str,
        /// The value that was given.
        value: u64,
        /// The smallest value allowed.
        min: u64,
        /// The largest value allowed.
        max: u64,
    },
    /// The session's seats, or the inputs for a frame, are too many or too few.
    #[non_exhaustive]
    WrongCount {
        /// What was counted.
        what: &'static str,
        /// How many were given.
        given: usize,
        /// How many are needed.
        needed: usize,
    },
    /// A spectator has the address of a player or of another spectator.
    #[non_exhaustive]
    AddressInUse {
        /// The address that is listed twice.
        address: String,
    },
    /// A peer would play a different match.
    #[non_exhaustive]
    Refused {
        /// The peer's address.
        peer: String,
        /// The first difference that the handshake found.
        mismatch: Mismatch,
    },
    /// The handshake timed out.
    #[non_exhaustive]
    NoAnswer {
        /// The addresses of the silent peers.
        peers: Vec<String>,
        /// The handshake timeout that ran out.
        waited: Duration,
    },
    /// The simulation was stepped, restored or replaced behind the driver's back.
    #[non_exhaustive]
    WrongSimulation {
        /// The frame where the driver left it.
        expected: Frame,
        /// The frame that the simulation is at now.
        found: Frame,
    },
    /// GGRS asked for a state that the ring no longer holds: its prediction window is wider than
    /// the driver's.
    #[non_exhaustive]
    NoSnapshot {
        /// The frame that GGRS asked to load.
        frame: Frame,
    },
    /// In a sync test, a frame gave two results from the same state and inputs.
    #[non_exhaustive]
    NotDeterministic {
        /// The frame whose two runs differ.
        frame: Frame,
    },
    /// GGRS refused a call; this is its message.
    Ggrs(String),
    /// The transport is broken.
    Transport(io::Error),
}

impl NetError {
    pub(super) fn check_range(
        what: &'static str,
        value: u64,
        min: u64,
        max: u64,
    ) -> Result<(), Self> {
        (min..=max).contains(&value).then_some(()).ok_or(Self::OutOfRange { what, value, min, max })
    }

    pub(super) fn check_count(what: &'static str, given: usize, needed: usize) -> Result<(), Self> {
        (given == needed).then_some(()).ok_or(Self::WrongCount { what, given, needed })
    }

    pub(super) fn ggrs(error: ggrs::GgrsError) -> Self {
        Self::Ggrs(error.to_string())
    }
}

impl fmt::Display for NetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange { what, value, min, max } => {
                write!(f, "{what} is {value}, but must be from {min} to {max}")
            }
            Self::WrongCount { what, given, needed } => {
                write!(f, "{what}: {given} given, {needed} needed")
            }
            Self::AddressInUse { address } => {
                write!(f, "the spectator's address {address} is already in the session")
            }
            Self::Refused { peer, mismatch } => write!(f, "cannot play with {peer}: {mismatch}"),
            Self::NoAnswer { peers, waited } => {
                write!(f, "no answer from {} within {waited:?}", peers.join(", "))
            }
            Self::WrongSimulation { expected, found } => write!(
                f,
                "the simulation is not the one that the session left at frame {expected} (it is at \
                 frame {found}); only the session may step or restore it"
            ),
            Self::NoSnapshot { frame } => write!(
                f,
                "frame {frame} has left the snapshot ring; give the driver GGRS's prediction window"
            ),
            Self::NotDeterministic { frame } => write!(
                f,
                "frame {frame} gave two results from the same state and inputs; something outside \
                 the state affects it"
            ),
            Self::Ggrs(message) => write!(f, "GGRS refused: {message}"),
            Self::Transport(cause) => write!(f, "the transport failed: {cause}"),
        }
    }
}

impl Error for NetError {}

impl From<io::Error> for NetError {
    fn from(cause: io::Error) -> Self {
        Self::Transport(cause)
    }
}
