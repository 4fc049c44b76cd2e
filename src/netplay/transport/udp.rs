//! Datagrams over a UDP socket.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket},
};

use super::Transport;

/// Windows fails a read into too short a buffer with this code, where others cut the datagram.
const WINDOWS_MESSAGE_TOO_LONG: i32 = 10040;

/// A non-blocking UDP socket.
#[derive(Debug)]
pub struct Udp {
    socket: UdpSocket,
}

impl Udp {
    /// Binds `port` to talk to `peers`: on loopback alone when they are all there, otherwise on
    /// every interface of their address family.
    ///
    /// # Errors
    /// The port is taken, or `peers` mixes IPv4 and IPv6.
    pub fn bind(port: u16, peers: &[SocketAddr]) -> io::Result<Self> {
        let address = SocketAddr::new(interface_for(peers)?, port);
        let socket = UdpSocket::bind(address).map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot bind {address}: {cause}"))
        })?;
        Self::from_socket(socket)
    }

    /// Takes over a bound socket, such as one that has been through NAT traversal.
    ///
    /// # Errors
    /// The socket cannot be made non-blocking.
    pub fn from_socket(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { socket })
    }

    /// The address that the socket is bound to.
    ///
    /// # Errors
    /// The operating system cannot report the address.
    pub fn local_address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}

fn interface_for(peers: &[SocketAddr]) -> io::Result<IpAddr> {
    let v4 = peers.iter().find(|peer| peer.is_ipv4());
    let v6 = peers.iter().find(|peer| peer.is_ipv6());
    let loopback = peers.iter().all(|peer| peer.ip().is_loopback());
    match (v4, v6) {
        (Some(v4), Some(v6)) => Err(io::Error::new(
            ErrorKind::InvalidInput,
            format!("one socket cannot reach both {v4} (IPv4) and {v6} (IPv6)"),
        )),
        (_, None) if loopback => Ok(Ipv4Addr::LOCALHOST.into()),
        (_, None) => Ok(Ipv4Addr::UNSPECIFIED.into()),
        (None, Some(_)) if loopback => Ok(Ipv6Addr::LOCALHOST.into()),
        (None, Some(_)) => Ok(Ipv6Addr::UNSPECIFIED.into()),
    }
}

/// Whether the error is temporary: it affects one datagram, or is an outage that the session's
/// timeout will handle.
fn is_transient(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(
        error.kind(),
        WouldBlock
            | Interrupted
            | ConnectionRefused
            | ConnectionReset
            | HostUnreachable
            | NetworkUnreachable
            | NetworkDown
            | AddrNotAvailable
    ) || (cfg!(windows) && error.raw_os_error() == Some(WINDOWS_MESSAGE_TOO_LONG))
}

impl Transport for Udp {
    type Address = SocketAddr;

    fn send(&mut self, to: &SocketAddr, datagram: &[u8]) -> io::Result<()> {
        match self.socket.send_to(datagram, to) {
            Err(error) if !is_transient(&error) => Err(error),
            _ => Ok(()),
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(SocketAddr, usize)>> {
        // Windows reports each send to a closed port here, in between the real datagrams.
        for _ in 0..64 {
            match self.socket.recv_from(buffer) {
                Ok((length, from)) => return Ok(Some((from, length))),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) if is_transient(&error) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interface(peers: &[&str]) -> io::Result<String> {
        let peers: Vec<_> = peers.iter().map(|peer| peer.parse().unwrap()).collect();
        interface_for(&peers).map(|address| address.to_string())
    }

    #[test]
    fn only_a_distant_peer_opens_more_than_loopback() {
        assert_eq!(interface(&[]).unwrap(), "127.0.0.1");
        assert_eq!(interface(&["127.0.0.1:1", "127.0.0.1:2"]).unwrap(), "127.0.0.1");
        assert_eq!(interface(&["[::1]:1"]).unwrap(), "::1");
        assert_eq!(interface(&["127.0.0.1:1", "192.0.2.1:2"]).unwrap(), "0.0.0.0");
        assert!(interface(&["127.0.0.1:1", "[::1]:2"]).is_err());
    }
}
