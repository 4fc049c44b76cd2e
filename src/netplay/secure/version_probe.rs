//! The one datagram that every release can read, so that two releases can report a version mismatch
//! instead of timing out.
//!
//! It is release 1's handshake, and its layout never changes. It carries nothing but the version.

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use crate::netplay::wire;

/// Raise this, and the handshake's prologue, when the meaning or layout of any packet changes.
pub(super) const PROTOCOL_VERSION: u32 = 2;
pub(super) const PROBE: u8 = b'H';

/// Release 1 used bincode, whose bytes are postcard's as long as the numbers are below 128.
#[derive(Serialize, Deserialize)]
pub(super) struct Probe {
    pub nonce: [u8; 8],
    /// The receiver's nonce, which proves that this answers a probe of its own.
    pub echo: [u8; 8],
    pub wants_answer: bool,
    pub protocol: u32,
    /// Release 1's terms.
    rest: Vec<u8>,
}

fn check(body: &[u8]) -> [u8; 4] {
    (XxHash3_64::oneshot(body) as u32).to_le_bytes()
}

impl Probe {
    pub fn datagram(nonce: [u8; 8], echo: [u8; 8], wants_answer: bool) -> Vec<u8> {
        let body = wire::encode(&Self {
            nonce,
            echo,
            wants_answer,
            protocol: PROTOCOL_VERSION,
            rest: Vec::new(),
        });
        [&[PROBE][..], &check(&body), &body].concat()
    }

    /// Reads what follows a datagram's first byte.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (claimed, body) = bytes.split_first_chunk()?;
        (*claimed == check(body)).then(|| wire::decode(body))?
    }
}
