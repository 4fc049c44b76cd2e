//! All that peers say to each other inside their encrypted channels.
//!
//! Each message stands alone, and is repeated on every tick for as long as it holds. So any may be
//! lost, and they may come in any order.

use serde::{Deserialize, Serialize};

use super::record::ShortChecksum;
use super::roster::{MemberId, Seats};
use super::stream::Chunk;
use crate::netplay::error::JoinRefusal;
use crate::netplay::mismatch::Mismatch;
use crate::netplay::parameters::Parameters;
use crate::netplay::secure::PeerId;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Message {
    /// Between the peers that start a match.
    Greeting(Greeting),
    /// From a peer that would join or watch, and back.
    Request(Request),
    Answer(Answer),

    /// Between players' peers.
    Status(Status),
    Inputs {
        member: MemberId,
        chunk: Chunk,
    },
    Checksums(Checksums),
    Ballot(Ballot),
    Cut(Cut),
    /// A member has left. With no farewell, it means that the member's key has asked to rejoin.
    Gone {
        member: MemberId,
        farewell: Option<Farewell>,
    },
    /// The sender's game has admitted a peer that has yet to take its seats.
    Guest {
        peer: PeerId,
        seats: Seats,
    },
    /// The address of a member that the receiver cannot hear.
    Introduction {
        member: MemberId,
        address: Vec<u8>,
    },
    /// The sender plays on without the receiver.
    Removed,

    /// From a newcomer, for the frames before it came.
    WantsPast,
    PastPiece(Piece),
    /// Part of a state, or of a spectator's frames.
    Piece(Piece),
    Receipt(Receipt),
    /// To a spectator: the host's verdicts, from the one numbered `first`.
    Verdicts {
        first: u32,
        verdicts: Vec<Verdict>,
    },

    Goodbye(Option<Farewell>),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Greeting {
    pub parameters: Parameters,
    pub sender_seats: Seats,
    pub receiver_seats: Seats,
    pub empty_seats: Seats,
    /// Whether the sender has begun, and so needs no answer.
    pub is_playing: bool,
}

/// What a peer asks of a match that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::netplay) enum Wish {
    Seats(Seats),
    WatchFromStart,
    WatchFromPresent,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub parameters: Parameters,
    pub wish: Wish,
    pub wants_state: bool,
    /// Set once the sender has caught up: how many extra frames it needs to send a character.
    pub ready: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Answer {
    Waiting,
    Admitted,
    Refused(JoinRefusal),
    Mismatch(Mismatch),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Status {
    /// The frame that the sender is predicting, and the first for which it lacks some input.
    pub frame: u32,
    pub complete: u32,
    /// How far `frame` is past the newest frame that the receiver has reported.
    pub advantage: i32,
    /// The streams that the sender wants from the receiver, each with how much it has.
    pub wants: Vec<(MemberId, u64)>,
    /// The first frame whose checksum the sender has yet to compare.
    pub compared: u32,
    pub past: Past,
    /// Given once the sender's match has ended.
    pub farewell: Option<Farewell>,
}

/// Whether a peer holds the match from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Past {
    Held,
    Wanted,
    Lost,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Farewell {
    /// The first frame that it has not confirmed, and the first for which it sent no input.
    pub confirmed: u32,
    pub sent: u32,
    /// The frame of the latest result that it has confirmed, and so may have agreed on.
    pub result: Option<u32>,
    pub wants_rematch: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Checksums {
    /// The sender's count of cuts.
    pub cuts: u32,
    pub first: u32,
    pub sums: Vec<ShortChecksum>,
}

/// Where each member stands on ending a suspect's stream at a frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ballot {
    pub frame: u32,
    pub suspect: MemberId,
    pub stances: Vec<(MemberId, Stance)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stance {
    /// It lacks the frame's input, and will not play it while the ballot is open.
    Suspects,
    /// It has promised never to play that input, unless the ballot fails. This is final.
    Votes,
    /// It has the input, and will never vote. This is final too.
    Refuses,
}

/// The decision that a member's seats are empty from a frame on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Cut {
    pub frame: u32,
    pub member: MemberId,
    /// Whether a majority of the members voted for it, so that it binds those who did not.
    pub is_binding: bool,
    /// Whether the member may be playing on elsewhere, on a side that is no less valid than ours.
    pub is_contested: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Piece {
    pub transfer: u32,
    pub chunk: Chunk,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Receipt {
    pub transfer: u32,
    pub offset: u64,
    /// From a spectator: the frame that it plays next, and how many verdicts it has.
    pub frame: u32,
    pub verdicts: u32,
}

/// Whether a majority agrees on the result that was reached on a frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Verdict {
    pub frame: u32,
    pub is_agreed: bool,
}
