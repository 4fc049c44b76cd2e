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

/// The longest datagram a session sends, in bytes. It fits one packet on any usual path.
pub const MAX_DATAGRAM: usize = 1200;

/// Carries datagrams between peers: Steam sockets, WebRTC, a relay.
///
/// Datagrams may be lost, damaged, repeated and reordered. No method may block.
pub trait Transport: 'static {
    /// The type that identifies a peer, such as a socket address or a Steam id.
    type Address: Clone + PartialEq + Debug;

    /// Sends one datagram of at most [`MAX_DATAGRAM`] bytes.
    ///
    /// # Errors
    /// Only when the transport is broken for good. Drop a datagram that cannot go out just now.
    fn send(&mut self, to: &Self::Address, datagram: &[u8]) -> io::Result<()>;

    /// Copies the next waiting datagram into `buffer`, cut to fit, and gives its sender and length.
    ///
    /// # Errors
    /// Only when the transport is broken for good.
    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(Self::Address, usize)>>;

    /// The time since any fixed moment, for ping and timeouts. `None` selects the system's clock.
    fn now(&self) -> Option<Duration> {
        None
    }

    /// An address as up to 255 bytes, for introducing two peers that have not met, such as two who
    /// join at once. With `None`, the default, their inputs go by way of a third.
    fn address_to_bytes(&self, _address: &Self::Address) -> Option<Vec<u8>> {
        None
    }

    /// Reads what [`address_to_bytes`](Self::address_to_bytes) gave at another peer.
    fn address_from_bytes(&self, _bytes: &[u8]) -> Option<Self::Address> {
        None
    }
}
