//! The three messages of the Noise handshake, which give two peers fresh keys for a channel.
//!
//! The pattern is XXpsk0: neither knows the other's key beforehand, and the very first message
//! proves that its sender has the lobby's key.

use std::time::Duration;

use snow::{Builder, HandshakeState};

use super::channel::{Channel, ChannelId, PeerId};
use crate::netplay::identity::{Identity, LobbyKey, PublicKey, random};
use crate::netplay::transport::Address;

const PATTERN: &str = "Noise_XXpsk0_25519_ChaChaPoly_BLAKE2s";
/// Binds the keys to this protocol and its version.
const PROLOGUE: &[u8] = b"rollgas 2";

pub(super) const INITIATION: u8 = b'1';
pub(super) const RESPONSE: u8 = b'2';
pub(super) const COMPLETION: u8 = b'3';

/// An initiation is padded to be longer than its response, so that a forged sender address cannot
/// be used to amplify traffic.
const INITIATION_PAYLOAD: usize = 68;
const MAX_MESSAGE: usize = 128;

/// A peer's own side of every handshake.
pub(super) struct Credentials {
    pub identity: Identity,
    pub lobby_key: LobbyKey,
    pub id: PeerId,
}

/// A handshake that waits for the other side's next message.
pub(super) struct Handshake {
    state: HandshakeState,
    pub id: ChannelId,
    /// The initiator's id for the channel, in a handshake that we answered.
    their_id: ChannelId,
    pub address: Address,
    /// The initiation that we answered, kept so that repeats of it are recognised.
    pub initiation: Vec<u8>,
    /// Our latest message, to send again.
    pub datagram: Vec<u8>,
}

impl Credentials {
    fn begin(&self, is_initiator: bool) -> Option<HandshakeState> {
        let secret = self.identity.secret();
        let builder = Builder::new(PATTERN.parse().ok()?).prologue(PROLOGUE).ok()?;
        let builder = builder.local_private_key(&secret).ok()?.psk(0, &self.lobby_key.0).ok()?;
        if is_initiator { builder.build_initiator() } else { builder.build_responder() }.ok()
    }
}

fn write(state: &mut HandshakeState, head: &[&[u8]], payload: &[u8]) -> Option<Vec<u8>> {
    let mut message = [0; MAX_MESSAGE];
    let length = state.write_message(payload, &mut message).ok()?;
    Some([&head.concat(), &message[..length]].concat())
}

/// Reads a message whose payload has exactly `N` bytes. A bad one leaves the state as it was.
fn read<const N: usize>(state: &mut HandshakeState, message: &[u8]) -> Option<[u8; N]> {
    let mut payload = [0; MAX_MESSAGE];
    let length = state.read_message(message, &mut payload).ok()?;
    payload[..length].try_into().ok()
}

impl Handshake {
    pub fn initiate(credentials: &Credentials, address: Address) -> Option<Self> {
        let (mut state, id) = (credentials.begin(true)?, ChannelId(random().ok()?));
        let mut payload = [0; INITIATION_PAYLOAD];
        payload[..id.0.len()].copy_from_slice(&id.0);
        let datagram = write(&mut state, &[&[INITIATION]], &payload)?;
        Some(Self { state, id, their_id: id, address, initiation: Vec::new(), datagram })
    }

    pub fn respond(credentials: &Credentials, initiation: &[u8], address: Address) -> Option<Self> {
        let (mut state, id) = (credentials.begin(false)?, ChannelId(random().ok()?));
        let payload = read::<INITIATION_PAYLOAD>(&mut state, initiation)?;
        let their_id = ChannelId(*payload.first_chunk()?);
        let payload = [&id.0[..], &credentials.id.nonce].concat();
        let datagram = write(&mut state, &[&[RESPONSE], &their_id.0], &payload)?;
        Some(Self { state, id, their_id, address, initiation: initiation.to_vec(), datagram })
    }

    fn is_initiator(&self) -> bool {
        self.state.is_initiator()
    }

    /// Reads the other side's last message. Returns who that is, if the message is genuine.
    pub fn read_last(&mut self, credentials: &Credentials, message: &[u8]) -> Option<PeerId> {
        let nonce = if self.is_initiator() {
            let payload = read::<12>(&mut self.state, message)?;
            self.their_id = ChannelId(*payload.first_chunk()?);
            self.datagram =
                write(&mut self.state, &[&[COMPLETION], &self.their_id.0], &credentials.id.nonce)?;
            *payload.last_chunk()?
        } else {
            read(&mut self.state, message)?
        };
        Some(PeerId { key: PublicKey(self.state.get_remote_static()?.try_into().ok()?), nonce })
    }

    pub fn into_channel(self, now: Duration) -> Option<Channel> {
        let completion = self.is_initiator().then_some(self.datagram);
        let cipher = self.state.into_stateless_transport_mode().ok()?;
        Some(Channel::new(cipher, [self.id, self.their_id], completion, now))
    }
}
