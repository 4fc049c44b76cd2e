//! The packet format: a channel byte, a four-byte check, and a body encoded with postcard.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use twox_hash::XxHash3_64;

use crate::netplay::MAX_DATAGRAM;

/// Raise this when the meaning or layout of any packet changes.
pub(super) const PROTOCOL_VERSION: u32 = 2;

/// The channel of [`Hello`]. Its check has no key, since none is agreed yet.
pub(super) const HANDSHAKE: u8 = b'H';
/// The channel of [`Packet`]. Its check is keyed by both ends' nonces, which shuts out the
/// packets of any other match.
pub(super) const MATCH: u8 = b'M';

/// The low bytes of a state's checksum.
pub(in crate::netplay) type ShortChecksum = [u8; 4];

/// The handshake packet. Its layout must never change, so that any two versions can read each
/// other's `protocol` and refuse by name.
///
/// Protocol 1 used bincode. Its bytes are the same as postcard's as long as `protocol` and the
/// length of `handshake_data` are below 128.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Hello {
    pub nonce: [u8; 8],
    /// The receiver's nonce, echoed to prove that this answers the current handshake.
    pub echo: [u8; 8],
    pub wants_answer: bool,
    pub protocol: u32,
    /// An encoded `HandshakeData`.
    pub handshake_data: Vec<u8>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Packet {
    /// The sender's clock in milliseconds.
    pub sent: u32,
    /// The newest `sent` received from the other end, plus the time since it arrived. The other end
    /// computes its ping from this.
    pub echo: Option<u32>,
    pub body: PacketBody,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum PacketBody {
    /// Sent between players' peers, once a tick.
    PlayerUpdate(PlayerUpdate),
    /// Sent to a spectator: every player's input and the checksum, for each of several frames.
    SpectatorFrames(EncodedFrames),
    /// Sent by a spectator: how many frames it has received.
    SpectatorAck {
        frames: u32,
    },
    Goodbye,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PlayerUpdate {
    /// The sender's input, from the first frame that the receiver has not acknowledged.
    pub inputs: EncodedFrames,
    /// How many frames of the receiver's input the sender has.
    pub acknowledged: u32,
    /// The sender's current frame.
    pub frame: u32,
    /// How far `frame` is past the newest frame that the receiver has reported.
    pub advantage: i32,
    /// How many of the receiver's checksums the sender has compared.
    pub compared: u32,
    pub first_checksum: u32,
    pub checksums: Vec<ShortChecksum>,
    pub disconnects: Vec<DisconnectReport>,
}

/// The compressed rows of consecutive frames, beginning with frame `start`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct EncodedFrames {
    pub start: u32,
    pub rows: Vec<u8>,
}

/// What the sender knows about a peer that it has dropped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct DisconnectReport {
    /// The dropped peer's players, one bit each.
    pub players: u8,
    /// How many frames of the dropped peer's input the sender has.
    pub frames: u32,
    /// The dropped peer's inputs that the receiver does not have yet.
    pub inputs: EncodedFrames,
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap_or_default()
}

/// Returns `None` unless `bytes` hold exactly one `T`.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    rest.is_empty().then_some(value)
}

fn check(key: u64, body: &[u8]) -> [u8; 4] {
    (XxHash3_64::oneshot_with_seed(key, body) as u32).to_le_bytes()
}

pub(super) fn encode_datagram(channel: u8, key: u64, value: &impl Serialize) -> Vec<u8> {
    let body = encode(value);
    let datagram = [&[channel][..], &check(key, &body), &body].concat();
    debug_assert!(datagram.len() <= MAX_DATAGRAM);
    datagram
}

pub(super) fn decode_datagram<T: DeserializeOwned>(
    channel: u8,
    key: u64,
    datagram: &[u8],
) -> Option<T> {
    let (claimed, body) = datagram.strip_prefix(&[channel])?.split_first_chunk()?;
    (*claimed == check(key, body)).then(|| decode(body))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trailing_bytes_and_false_lengths_are_rejected() {
        assert_eq!(decode::<Vec<u8>>(&[1, 7]), Some(vec![7]));
        assert_eq!(decode::<Vec<u8>>(&[1, 7, 0]), None);
        assert_eq!(decode::<Vec<u8>>(&[0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F, 7]), None);
    }

    #[test]
    fn a_datagram_opens_only_whole_on_its_channel_and_with_its_key() {
        let datagram = encode_datagram(MATCH, 7, &PacketBody::SpectatorAck { frames: 300 });
        let opens = |channel, key, bytes: &[u8]| {
            decode_datagram::<PacketBody>(channel, key, bytes).is_some()
        };
        assert!(opens(MATCH, 7, &datagram));
        assert!(!opens(MATCH, 8, &datagram));
        assert!(!opens(HANDSHAKE, 7, &datagram));
        for at in 0..datagram.len() {
            let mut damaged = datagram.clone();
            damaged[at] ^= 1;
            assert!(!opens(MATCH, 7, &damaged));
            assert!(!opens(MATCH, 7, &datagram[..at]));
        }
    }
}
