//! Datagrams over a UDP socket.

use std::{
    io::{self, ErrorKind},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket},
};

use super::Transport;

/// The most addresses whose other spellings are remembered.
const MAX_ALIASES: usize = 256;

/// A non-blocking UDP socket.
///
/// It never fails once it is open. An error from the system, such as a full buffer, a firewall's
/// refusal or a route that is down, is a lost datagram, and the session's timeouts do the rest.
#[derive(Debug)]
pub struct Udp {
    socket: UdpSocket,
    local: SocketAddr,
    aliases: Vec<Alias>,
}

/// An address whose peer may answer from another: one that is IPv4-mapped, or a loopback address
/// such as 127.0.1.1, which Debian gives to its own host name.
#[derive(Debug)]
struct Alias {
    written: SocketAddr,
    heard_from: Option<SocketAddr>,
}

fn canonical(address: SocketAddr) -> SocketAddr {
    match address.ip().to_canonical() {
        IpAddr::V4(ip) => SocketAddr::new(ip.into(), address.port()),
        IpAddr::V6(_) => address,
    }
}

impl Udp {
    /// Binds `port` to talk to `peers`: on loopback alone when they are all there, otherwise on
    /// every interface of their address family.
    ///
    /// # Errors
    /// The port is taken, or `peers` mixes IPv4 and IPv6.
    pub fn bind(port: u16, peers: &[SocketAddr]) -> io::Result<Self> {
        Self::listen(SocketAddr::new(interface_for(peers)?, port))
    }

    /// Binds exactly this address. A host that waits for unknown peers gives `0.0.0.0` and a port.
    ///
    /// # Errors
    /// The port is taken, or the address is not this machine's.
    pub fn listen(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address).map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot bind {address}: {cause}"))
        })?;
        Self::from_socket(socket)
    }

    /// Opens a socket from a player's settings. It binds `port` on the `listen` address if there is
    /// one, and otherwise as [`bind`](Self::bind) does.
    ///
    /// # Errors
    /// One of `peers` is this socket's own address, or as for [`bind`](Self::bind) and
    /// [`listen`](Self::listen).
    pub fn open(listen: Option<IpAddr>, port: u16, peers: &[SocketAddr]) -> io::Result<Self> {
        let is_here = |ip: IpAddr| match listen.filter(|it| !it.is_unspecified()) {
            Some(listen) => ip == listen.to_canonical(),
            None => ip.is_loopback(),
        };
        match (peers.iter().find(|it| it.port() == port && is_here(canonical(**it).ip())), listen) {
            (Some(own), _) => Err(invalid(format!(
                "{own} is this peer's own address; list only the other peers by address"
            ))),
            (None, Some(ip)) => Self::listen(SocketAddr::new(ip, port)),
            (None, None) => Self::bind(port, peers),
        }
    }

    /// Looks up a peer's `host:port`, as a player types it. A name that has both kinds of address
    /// gives its IPv4 one. Looking up a name can block.
    ///
    /// # Errors
    /// The text has no port, the name is unknown, or no peer can be there, as on port 0.
    pub fn resolve(text: &str) -> io::Result<SocketAddr> {
        let wrong = |why: &str| {
            invalid(format!("`{text}` is not an address such as 127.0.0.1:7001: {why}"))
        };
        let found = text.trim().to_socket_addrs().map_err(|why| wrong(&why.to_string()))?;
        match found.min_by_key(SocketAddr::is_ipv6) {
            Some(it) if it.port() != 0 && !it.ip().is_unspecified() => Ok(it),
            _ => Err(wrong("no peer can be reached there")),
        }
    }

    /// Takes over a bound socket, such as one that has been through NAT traversal.
    ///
    /// # Errors
    /// The socket cannot be made non-blocking.
    pub fn from_socket(socket: UdpSocket) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { local: socket.local_addr()?, socket, aliases: Vec::new() })
    }

    /// The address that the socket is bound to.
    ///
    /// # Errors
    /// The operating system cannot report the address.
    pub fn local_address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Where the peer that is written as `address` may be: there, or on a socket for 127.0.0.1.
    fn places_of(&self, address: SocketAddr) -> impl Iterator<Item = SocketAddr> + use<> {
        let (plain, usual) =
            (canonical(address), SocketAddr::new(Ipv4Addr::LOCALHOST.into(), address.port()));
        let is_other_loopback = plain.is_ipv4() && plain.ip().is_loopback() && plain != usual;
        [plain]
            .into_iter()
            .chain((is_other_loopback && usual.port() != self.local.port()).then_some(usual))
    }

    fn send_to(&self, to: SocketAddr, datagram: &[u8]) {
        let to = match to.ip() {
            IpAddr::V4(ip) if self.local.is_ipv6() => {
                SocketAddr::new(ip.to_ipv6_mapped().into(), to.port())
            }
            _ => to,
        };
        _ = self.socket.send_to(datagram, to);
    }

    /// A datagram's sender, as the session has written it.
    fn as_written(&mut self, from: SocketAddr) -> SocketAddr {
        let is_it = |it: &Alias| match it.heard_from {
            Some(heard_from) => heard_from == from,
            None => self.places_of(it.written).any(|place| place == from),
        };
        let Some(index) = self.aliases.iter().position(is_it) else { return from };
        self.aliases[index].heard_from = Some(from);
        self.aliases[index].written
    }
}

fn invalid(why: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, why)
}

fn interface_for(peers: &[SocketAddr]) -> io::Result<IpAddr> {
    let peers = peers.iter().copied().map(canonical);
    let v4 = peers.clone().find(SocketAddr::is_ipv4);
    let v6 = peers.clone().find(SocketAddr::is_ipv6);
    let loopback = peers.clone().all(|peer| peer.ip().is_loopback());
    match (v4, v6) {
        (Some(v4), Some(v6)) => {
            Err(invalid(format!("one socket cannot reach both {v4} (IPv4) and {v6} (IPv6)")))
        }
        (_, None) if loopback => Ok(Ipv4Addr::LOCALHOST.into()),
        (_, None) => Ok(Ipv4Addr::UNSPECIFIED.into()),
        (None, Some(_)) if loopback => Ok(Ipv6Addr::LOCALHOST.into()),
        (None, Some(_)) => Ok(Ipv6Addr::UNSPECIFIED.into()),
    }
}

impl Transport for Udp {
    type Address = SocketAddr;

    fn send(&mut self, &to: &SocketAddr, datagram: &[u8]) -> io::Result<()> {
        let alias = self.aliases.iter().find(|it| it.written == to).map(|it| it.heard_from);
        match alias.flatten() {
            Some(place) => self.send_to(place, datagram),
            None => self.places_of(to).for_each(|place| self.send_to(place, datagram)),
        }
        if alias.is_none() && !self.places_of(to).eq([to]) && self.aliases.len() < MAX_ALIASES {
            self.aliases.push(Alias { written: to, heard_from: None });
        }
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(SocketAddr, usize)>> {
        // Windows reports each failed send here, in between the real datagrams.
        for _ in 0..64 {
            match self.socket.recv_from(buffer) {
                Ok((length, from)) => return Ok(Some((self.as_written(canonical(from)), length))),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        Ok(None)
    }

    fn address_to_bytes(&self, address: &SocketAddr) -> Option<Vec<u8>> {
        Some(canonical(*address).to_string().into_bytes())
    }

    /// Another machine's loopback address means nothing here, and must not reach this one's services.
    fn address_from_bytes(&self, bytes: &[u8]) -> Option<SocketAddr> {
        let address = canonical(str::from_utf8(bytes).ok()?.parse().ok()?);
        let ip = address.ip();
        (ip.is_loopback() == self.local.ip().is_loopback()
            && !ip.is_unspecified()
            && !ip.is_multicast())
        .then_some(address)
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
        assert_eq!(interface(&["127.0.1.1:1", "[::ffff:127.0.0.1]:2"]).unwrap(), "127.0.0.1");
        assert_eq!(interface(&["[::1]:1"]).unwrap(), "::1");
        assert_eq!(interface(&["127.0.0.1:1", "192.0.2.1:2"]).unwrap(), "0.0.0.0");
        assert!(interface(&["127.0.0.1:1", "[::1]:2"]).is_err());
    }

    #[test]
    fn a_typed_address_must_be_one_where_a_peer_can_be() {
        assert_eq!(Udp::resolve(" 127.0.0.1:7001 ").unwrap().to_string(), "127.0.0.1:7001");
        for wrong in ["127.0.0.1", "127.0.0.1:0", "0.0.0.0:7001", "[::]:7001"] {
            assert!(Udp::resolve(wrong).unwrap_err().to_string().contains(wrong));
        }
    }

    #[test]
    fn a_peer_cannot_list_itself() {
        let here = Some(Ipv4Addr::LOCALHOST.into());
        for (listen, peer) in
            [(None, "127.0.1.1:7"), (None, "[::ffff:127.0.0.1]:7"), (here, "127.0.0.1:7")]
        {
            let error = Udp::open(listen, 7, &[peer.parse().unwrap()]).unwrap_err();
            assert!(error.to_string().contains("own address"), "{error}");
        }
    }
}
