//! An encrypted channel with one pair of session keys. It *seals* (encrypts) outgoing datagrams and
//! *opens* (decrypts) incoming ones, and detects duplicates.
//!
//! A datagram is `SEALED`, the receiver's id for the channel, a counter, and the ciphertext.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snow::StatelessTransportState;

use crate::netplay::identity::PublicKey;

pub(super) const SEALED: u8 = b'D';
const TAG_BYTES: usize = 16;
/// The bytes that sealing adds.
pub(super) const OVERHEAD: usize = 1 + size_of::<ChannelId>() + size_of::<u32>() + TAG_BYTES;

/// One peer in one match. A peer that restarts keeps its key, and has another nonce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::netplay) struct PeerId {
    pub key: PublicKey,
    pub nonce: [u8; 8],
}

/// One side's id for a channel. The keys are looked up by this id, and not by the sender's address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ChannelId(pub [u8; 4]);

pub(super) struct Channel {
    cipher: StatelessTransportState,
    pub id: ChannelId,
    their_id: ChannelId,
    /// The handshake's last message. It is sent again before each datagram, until the other side
    /// replies.
    pub completion: Option<Vec<u8>>,
    /// When the channel was made, or last opened a datagram.
    pub last_used: Duration,
    sent: u32,
    window: ReplayWindow,
}

pub(super) enum Opened {
    /// `is_newest` says that the other side has sent nothing later, as far as we know.
    Fresh {
        plaintext: Vec<u8>,
        is_newest: bool,
    },
    Repeated,
}

impl Channel {
    pub fn new(
        cipher: StatelessTransportState,
        [id, their_id]: [ChannelId; 2],
        completion: Option<Vec<u8>>,
        now: Duration,
    ) -> Self {
        Self {
            cipher,
            id,
            their_id,
            completion,
            last_used: now,
            sent: 0,
            window: ReplayWindow::default(),
        }
    }

    /// Returns `None` once the counter has run out, since a nonce must never be used twice.
    pub fn seal(&mut self, plaintext: &[u8]) -> Option<Vec<u8>> {
        self.sent = self.sent.checked_add(1)?;
        let mut datagram = [&[SEALED][..], &self.their_id.0, &self.sent.to_le_bytes()].concat();
        let head = datagram.len();
        datagram.resize(plaintext.len() + OVERHEAD, 0);
        self.cipher.write_message(self.sent.into(), plaintext, &mut datagram[head..]).ok()?;
        Some(datagram)
    }

    /// Opens what follows the channel's id in a datagram. Returns `None` unless it is genuine.
    pub fn open(&mut self, sealed: &[u8], now: Duration) -> Option<Opened> {
        let (counter, ciphertext) = sealed.split_first_chunk()?;
        let counter = u32::from_le_bytes(*counter);
        let mut plaintext = vec![0; ciphertext.len().checked_sub(TAG_BYTES)?];
        self.cipher.read_message(counter.into(), ciphertext, &mut plaintext).ok()?;
        if !self.window.admit(counter) {
            return Some(Opened::Repeated);
        }
        (self.completion, self.last_used) = (None, now);
        Some(Opened::Fresh { plaintext, is_newest: counter == self.window.newest })
    }
}

/// Records which counters have been seen, among the newest and the 127 before it. Older counters
/// are refused.
#[derive(Default)]
struct ReplayWindow {
    newest: u32,
    seen: u128,
}

impl ReplayWindow {
    fn admit(&mut self, counter: u32) -> bool {
        if counter > self.newest {
            self.seen = self.seen.checked_shl(counter - self.newest).unwrap_or(0);
            self.newest = counter;
        }
        let bit = 1_u128.checked_shl(self.newest - counter).unwrap_or(0) & !self.seen;
        self.seen |= bit;
        bit != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_is_admitted_once_and_only_within_the_window() {
        let mut window = ReplayWindow::default();
        let admitted = [5, 5, 3, 3, 200, 72, 73, 73, 200, u32::MAX, 200].map(|it| window.admit(it));
        assert_eq!(
            admitted,
            [true, false, true, false, true, false, true, false, false, true, false]
        );
    }
}
