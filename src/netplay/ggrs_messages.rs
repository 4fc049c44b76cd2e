//! GGRS's private messages, which the link writes itself.
//!
//! GGRS never touches the network. It sees only messages that were made here, from inputs that have
//! been checked. An input payload is run-length coded records, one a frame: the row's length in two
//! bytes, then the row XORed with the one before.

use ggrs::Message;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::run_length::{pack, unpack};
use super::wire;

/// GGRS requires a constant, non-zero magic number from each peer.
const MAGIC: u16 = 1;
const LENGTH_PREFIX: usize = 2;

/// The layout of the body of a [`ggrs::Message`], up to the last kind that we use.
#[derive(Serialize, Deserialize)]
pub(super) enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input { statuses: Vec<(bool, i32)>, leaving: bool, start: i32, ack: i32, payload: Vec<u8> },
    InputAck(i32),
    QualityReport { advantage: i16, clock: u128 },
    QualityReply { clock: u128 },
}

/// Converts between two types with the same serde layout.
fn convert<T: DeserializeOwned>(value: &impl Serialize) -> Option<T> {
    wire::decode(&wire::encode(value))
}

impl Body {
    pub fn of(message: &Message) -> Option<Self> {
        convert(message).map(|(_, body): (u16, Self)| body)
    }

    pub fn into_message(self) -> Option<Message> {
        convert(&(MAGIC, self))
    }

    /// Inputs from frame `start` on, from a peer that has `received` frames of GGRS's own.
    pub fn input(players: u8, start: u32, received: u32, payload: Vec<u8>) -> Self {
        let statuses = vec![(false, ggrs::NULL_FRAME); players.into()];
        Self::Input {
            statuses,
            leaving: false,
            start: start as i32,
            ack: received as i32 - 1,
            payload,
        }
    }
}

/// One direction of the inputs between GGRS and one of its remote addresses.
pub(super) struct Rows {
    /// How many frames have passed.
    pub count: u32,
    previous: Vec<u8>,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { count: 0, previous: vec![0; width] }
    }

    /// The message that gives GGRS the next rows, and acknowledges `received` of its own.
    pub fn write(
        &mut self,
        rows: impl IntoIterator<Item = Vec<u8>>,
        players: u8,
        received: u32,
    ) -> Body {
        let (start, mut records) = (self.count, Vec::new());
        for row in rows {
            records.extend((row.len() as u16).to_le_bytes());
            records.extend(row.iter().zip(&self.previous).map(|(byte, old)| byte ^ old));
            (self.previous, self.count) = (row, self.count + 1);
        }
        Body::input(players, start, received, pack(&records))
    }

    /// The new rows in a payload that GGRS has sent. With input delay, the frames before its first
    /// are neutral and never sent.
    pub fn read(&mut self, start: u32, payload: &[u8]) -> Vec<Vec<u8>> {
        let mut rows = vec![self.previous.clone(); start.saturating_sub(self.count) as usize];
        let records = unpack(payload, usize::MAX).unwrap_or_default();
        let known = self.count.saturating_sub(start) as usize;
        for record in records.chunks_exact(LENGTH_PREFIX + self.previous.len()).skip(known) {
            self.previous
                .iter_mut()
                .zip(&record[LENGTH_PREFIX..])
                .for_each(|(byte, change)| *byte ^= change);
            rows.push(self.previous.clone());
        }
        self.count += rows.len() as u32;
        rows
    }
}
