//! Sending one peer more than fits in a datagram: a state, the past, or a spectator's frames.

use serde::{Deserialize, Serialize};

use super::connections::Connections;
use super::message::{Message, Piece, Receipt};
use super::roster::Roster;
use super::stream::{ByteStream, Sender};
use crate::netplay::secure::PeerId;

/// The most bytes in a state, in the past of a match, or waiting at a spectator.
pub(super) const MAX_TRANSFER: usize = 64 << 20;

/// All that a newcomer needs besides the rules.
#[derive(Serialize, Deserialize)]
pub(in crate::netplay) struct Welcome {
    pub setup: Vec<u8>,
    /// A snapshot's file.
    pub state: Vec<u8>,
    pub(super) roster: Roster,
    /// Whether a majority agreed on the latest result, if there has been one.
    pub(super) was_agreed: Option<bool>,
}

pub(super) struct Upload {
    pub to: PeerId,
    transfer: u32,
    stream: ByteStream,
    sender: Sender,
}

impl Upload {
    pub fn new(to: PeerId, net: &mut Connections) -> Self {
        net.transfers += 1;
        Self {
            to,
            transfer: net.transfers,
            stream: ByteStream::default(),
            sender: Sender::default(),
        }
    }

    pub fn append(&mut self, bytes: &[u8]) {
        self.stream.append(bytes);
    }

    /// Appends bytes that the receiver takes all at once.
    pub fn append_whole(&mut self, bytes: &[u8]) {
        self.append(&(bytes.len() as u32).to_le_bytes());
        self.append(bytes);
    }

    pub fn read(&mut self, receipt: &Receipt) {
        if receipt.transfer == self.transfer {
            self.sender.acknowledge(receipt.offset.min(self.stream.end()));
            self.stream.forget_before(self.sender.acknowledged);
        }
    }

    /// How many bytes the receiver has yet to acknowledge.
    pub fn backlog(&self) -> u64 {
        self.stream.end() - self.sender.acknowledged
    }

    /// Posts up to `burst` chunks; to a peer that has fallen silent, only one.
    pub fn send(&mut self, burst: u64, message: fn(Piece) -> Message, net: &mut Connections) {
        let is_heard = net.silence(self.to, Default::default()) < net.timeouts.interrupted;
        for chunk in self.sender.chunks(&self.stream, if is_heard { burst } else { 1 }) {
            net.post(self.to, &message(Piece { transfer: self.transfer, chunk }));
        }
    }
}

pub(super) struct Download {
    pub from: PeerId,
    transfer: u32,
    stream: ByteStream,
    taken: u64,
}

impl Download {
    pub fn new(from: PeerId) -> Self {
        Self { from, transfer: 0, stream: ByteStream::default(), taken: 0 }
    }

    /// Returns whether the download has grown. A sender may start over until something is taken.
    pub fn read(&mut self, Piece { transfer, chunk }: Piece) -> bool {
        if transfer > self.transfer && self.taken == 0 {
            *self = Self { transfer, ..Self::new(self.from) };
        }
        let limit = self.taken + (MAX_TRANSFER + size_of::<u32>()) as u64;
        transfer == self.transfer && self.stream.insert(chunk, limit)
    }

    pub fn waiting(&self) -> &[u8] {
        self.stream.since(self.taken)
    }

    pub fn take(&mut self, count: usize) {
        self.taken += count as u64;
        self.stream.forget_before(self.taken);
    }

    /// Takes what [`Upload::append_whole`] was given, once it is all here.
    pub fn take_whole(&mut self) -> Option<Vec<u8>> {
        let (length, rest) = self.waiting().split_first_chunk()?;
        let bytes = rest.get(..u32::from_le_bytes(*length) as usize)?.to_vec();
        self.take(size_of::<u32>() + bytes.len());
        Some(bytes)
    }

    pub fn receipt(&self) -> Receipt {
        Receipt { transfer: self.transfer, offset: self.stream.end(), frame: 0, verdicts: 0 }
    }
}
