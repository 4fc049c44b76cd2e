//! What carries a session's datagrams: UDP, a simulated link, or the user's own.

mod simulated;
mod udp;

use std::{fmt::Debug, io, time::Duration};

pub use simulated::{Conditions, SimulatedNetwork, SimulatedTransport};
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

    /// The time since any fixed moment, for ping and timeouts. `None` selects the system's clock,
    /// which a browser does not have.
    fn now(&self) -> Option<Duration> {
        None
    }
}
