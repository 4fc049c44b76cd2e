//! Why a session cannot start or go on.

use std::{error::Error, fmt, io, time::Duration};

use serde::{Deserialize, Serialize};

use super::mismatch::Mismatch;
use crate::base::ids::{Frame, Player};

/// Why a session cannot start or continue. A desync or a disconnect is an [`Event`](super::Event)
/// instead, since play continues after those.
#[derive(Debug)]
#[non_exhaustive]
pub enum NetError {
    /// A setting is outside its allowed range.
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
    /// The number of seats, or of inputs for a frame, is wrong.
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
    /// The handshake found that another peer is set up for a different match, such as one with
    /// other rules or another seed.
    #[non_exhaustive]
    Refused {
        /// The peer's address.
        peer: String,
        /// The first difference that the handshake found.
        mismatch: Mismatch,
    },
    /// This peer asked to join or to watch a match, and was turned away.
    #[non_exhaustive]
    NotAdmitted {
        /// The address of the peer that was asked.
        peer: String,
        /// The reason for the refusal.
        refusal: JoinRefusal,
    },
    /// This peer tried to join or to watch, but cannot use the match state that it was sent. The
    /// text says why.
    BadState(String),
    /// A command was queued for a player who is not local to this peer. The command has been
    /// discarded, and the session can continue.
    #[non_exhaustive]
    NotLocal {
        /// The player that the command was for.
        player: Player,
    },
    /// A [`Driver`](super::Driver) from `Driver::new` is serving a GGRS session that has remote
    /// players. Create it with `Driver::guarded` instead.
    Unguarded,
    /// Some peers did not answer before the handshake timed out. Check their addresses and their
    /// lobby keys, since peers with different keys never answer each other.
    #[non_exhaustive]
    NoAnswer {
        /// The addresses of the silent peers.
        peers: Vec<String>,
        /// The handshake timeout that ran out.
        waited: Duration,
    },
    /// Something other than the session stepped, restored or replaced the simulation.
    #[non_exhaustive]
    WrongSimulation {
        /// The frame at which the session left the simulation.
        expected: Frame,
        /// The frame that the simulation is at now.
        found: Frame,
    },
    /// GGRS rolled back further than the driver keeps states. Give the driver a `window` that is at
    /// least as large as GGRS's prediction window.
    #[non_exhaustive]
    NoSnapshot {
        /// The frame that GGRS asked to load.
        frame: Frame,
    },
    /// In a sync test, a frame was played twice from the same state and inputs, and gave different
    /// states.
    #[non_exhaustive]
    NotDeterministic {
        /// The frame whose two runs differ.
        frame: Frame,
    },
    /// GGRS refused a call, or cannot be used as it is set up. The text says why.
    Ggrs(String),
    /// The transport reported an error that it cannot recover from.
    Transport(io::Error),
}

/// Why a peer was not let into a running match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JoinRefusal {
    /// The game at the other peer called `Netplay::refuse`.
    Declined,
    /// The handshake timeout passed before this peer was admitted, or before the join finished.
    TimedOut,
    /// The match has no such seat.
    NoSuchSeat,
    /// Someone else has the seat.
    SeatTaken,
    /// The seat is kept for another key: that of the player who left it, or one that was reserved.
    SeatKept,
    /// The match has ended.
    MatchOver,
    /// The host cannot send the match from its start. Use `Session::watching_live` instead.
    TooLate,
    /// The match's state is too large to send. The limit is 64 MiB.
    TooLarge,
}

impl fmt::Display for JoinRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Declined => "its game declined the request",
            Self::TimedOut => "timed out waiting to be admitted, or for the join to finish",
            Self::NoSuchSeat => "the match has no such seat",
            Self::SeatTaken => "the seat is taken",
            Self::SeatKept => "the seat is kept for another player",
            Self::MatchOver => "the match is over",
            Self::TooLate => "it cannot send the match from its start; watch live instead",
            Self::TooLarge => "the match's state is too large to send",
        })
    }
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
            Self::NotAdmitted { peer, refusal } => write!(f, "{peer} did not let this peer in: {refusal}"),
            Self::BadState(why) => write!(f, "cannot join from the state that was sent: {why}"),
            Self::NotLocal { player } => {
                write!(f, "a command was given for player {player}, who is not at this peer")
            }
            Self::Unguarded => f.write_str(
                "this GGRS session has remote players; make its driver and socket with `Driver::guarded`",
            ),
            Self::NoAnswer { peers, waited } => {
                write!(f, "no answer from {} within {waited:?}", peers.join(", "))
            }
            Self::WrongSimulation { expected, found } => write!(
                f,
                "the simulation has changed since the session left it at frame {expected} (it is \
                 at frame {found}); only the session may step or restore it"
            ),
            Self::NoSnapshot { frame } => write!(
                f,
                "cannot roll back to frame {frame}, whose state is no longer kept; make the \
                 driver's window at least as large as GGRS's prediction window"
            ),
            Self::NotDeterministic { frame } => write!(
                f,
                "frame {frame} gave two results from the same state and inputs; something outside \
                 the state affects it, such as a clock or a value that is not rolled back"
            ),
            Self::Ggrs(message) => write!(f, "the GGRS session cannot be used: {message}"),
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
