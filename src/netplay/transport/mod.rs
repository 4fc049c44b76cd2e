//! What carries a session's datagrams: UDP, a simulated link, or the user's own.

mod impaired;
mod port;
mod simulated;
mod tunnel;
mod udp;

use std::{fmt::Debug, io, time::Duration};

pub use impaired::Impaired;
pub(super) use port::{Address, AddressBook, Port};
pub use simulated::{Conditions, SimulatedNetwork, SimulatedTransport};
pub use tunnel::GgrsTransport;
pub use udp::Udp;

/// The largest datagram that a session sends, in bytes. It fits in one packet on any usual network.
pub const MAX_DATAGRAM: usize = 1200;

/// Carries datagrams between peers. Implement it to play over Steam sockets, WebRTC or a relay.
///
/// A transport need not be reliable: datagrams may be lost, damaged, duplicated or reordered. No
/// method may block.
pub trait Transport: 'static {
    /// The type that identifies a peer, such as a socket address or a Steam id.
    type Address: Clone + PartialEq + Debug;

    /// Sends one datagram of at most [`MAX_DATAGRAM`] bytes.
    ///
    /// # Errors
    /// Return an error only if the transport is permanently broken. If a datagram cannot be sent
    /// just now, drop it and return `Ok`.
    fn send(&mut self, to: &Self::Address, datagram: &[u8]) -> io::Result<()>;

    /// Copies the next waiting datagram into `buffer`, truncated if it does not fit. Returns its
    /// sender and length, or `None` if no datagram is waiting.
    ///
    /// # Errors
    /// Return an error only if the transport is permanently broken.
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(Self::Address, usize)>>;

    /// The current time, measured from any fixed moment. The session uses it for ping and timeouts.
    /// With `None`, the default, it uses the system's clock.
    fn now(&self) -> Option<Duration> {
        None
    }

    /// Encodes an address as up to 255 bytes, so that this peer can pass it on. That lets two peers
    /// connect when neither knows the other's address, as when both join at once. With `None`, the
    /// default, a third peer relays their inputs instead.
    fn address_to_bytes(&self, _address: &Self::Address) -> Option<Vec<u8>> {
        None
    }

    /// Decodes an address that [`address_to_bytes`](Self::address_to_bytes) encoded on another
    /// peer.
    fn address_from_bytes(&self, _bytes: &[u8]) -> Option<Self::Address> {
        None
    }
}
