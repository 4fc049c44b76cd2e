//! The connection to each remote endpoint: handshake, packet checks, ping and time since the last
//! packet.

use std::{
    hash::{BuildHasher, RandomState},
    io,
    time::Duration,
};

use super::{
    indexed_transport::IndexedTransport,
    parameters::{HandshakeData, MatchParameters},
    wire::{self, HANDSHAKE, Hello, MATCH, PROTOCOL_VERSION, Packet, PacketBody},
};
use crate::netplay::{MAX_DATAGRAM, Mismatch, Term, Traffic};

const HELLO_INTERVAL: Duration = Duration::from_millis(50);
/// Limits the work of one poll, so that a flood of datagrams cannot stall the game.
const MAX_DATAGRAMS_PER_POLL: usize = 4096;
/// Goodbyes and refusals are never acknowledged, so each is sent this many times.
pub(super) const FINAL_PACKET_COPIES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ConnectionState {
    Pending,
    Accepted {
        nonce: [u8; 8],
    },
    Refused(Mismatch),
    /// Nothing more is sent or read.
    Closed,
}

pub(super) struct Endpoint {
    /// The players at this endpoint, one bit each. A spectator has none, and must start the
    /// handshake itself.
    pub seats: u8,
    pub state: ConnectionState,
    pub ping: Option<Duration>,
    last_received: Duration,
    /// The endpoint's newest `Packet::sent`, and when it arrived.
    newest_timestamp: Option<(u32, Duration)>,
}

pub(super) struct Connections {
    transport: Box<dyn IndexedTransport>,
    parameters: MatchParameters,
    seats: u8,
    nonce: [u8; 8],
    pub endpoints: Vec<Endpoint>,
    pub traffic: Traffic,
    /// Whether the handshake is over. After that, an accepted endpoint cannot be replaced.
    connected: bool,
    opened: Option<Duration>,
    now: Duration,
    next_hello: Duration,
}

impl Endpoint {
    fn new(seats: u8) -> Self {
        Self {
            seats,
            state: ConnectionState::Pending,
            ping: None,
            last_received: Duration::ZERO,
            newest_timestamp: None,
        }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, ConnectionState::Accepted { .. })
    }
}

fn fresh_nonce(previous: [u8; 8]) -> [u8; 8] {
    (RandomState::new().hash_one(previous) | 1).to_le_bytes()
}

fn key(sender: [u8; 8], receiver: [u8; 8]) -> u64 {
    u64::from_le_bytes(sender).rotate_left(1) ^ u64::from_le_bytes(receiver)
}

impl Connections {
    pub fn new(
        transport: Box<dyn IndexedTransport>,
        parameters: MatchParameters,
        seats: u8,
        endpoints: &[u8],
    ) -> Self {
        Self {
            transport,
            parameters,
            seats,
            nonce: fresh_nonce([0; 8]),
            endpoints: endpoints.iter().map(|&seats| Endpoint::new(seats)).collect(),
            traffic: Traffic::default(),
            connected: false,
            opened: None,
            now: Duration::ZERO,
            next_hello: Duration::ZERO,
        }
    }

    /// Begins a new handshake with the same endpoints.
    pub fn reopen(&mut self, parameters: MatchParameters) {
        self.endpoints.iter_mut().for_each(|endpoint| *endpoint = Endpoint::new(endpoint.seats));
        (self.parameters, self.nonce) = (parameters, fresh_nonce(self.nonce));
        (self.traffic, self.connected, self.opened) = (Traffic::default(), false, None);
    }

    pub fn is_connected(&self) -> bool {
        self.connected
    }

    /// The time since the first poll.
    pub fn age(&self) -> Duration {
        self.now.saturating_sub(self.opened.unwrap_or(self.now))
    }

    pub fn silence(&self, of: usize) -> Duration {
        self.now.saturating_sub(self.endpoints[of].last_received)
    }

    pub fn address(&self, of: usize) -> String {
        self.transport.address(of)
    }

    /// Advances the handshake, and returns the packets received from accepted endpoints.
    pub fn poll(&mut self) -> io::Result<Vec<(usize, PacketBody)>> {
        self.now = self.transport.now();
        self.opened.get_or_insert(self.now);
        let (mut bodies, mut buffer) = (Vec::new(), [0; MAX_DATAGRAM]);
        for _ in 0..MAX_DATAGRAMS_PER_POLL {
            let Some((from, length)) = self.transport.receive(&mut buffer)? else { break };
            let datagram = &buffer[..length];
            self.traffic.datagrams_received += 1;
            self.traffic.bytes_received += length as u64;
            let Some(from) = from else {
                self.traffic.rejected += 1;
                continue;
            };
            if let Some(hello) = wire::decode_datagram(HANDSHAKE, 0, datagram) {
                self.read_hello(from, &hello)?;
            } else if let ConnectionState::Accepted { nonce } = self.endpoints[from].state {
                match wire::decode_datagram(MATCH, key(nonce, self.nonce), datagram) {
                    Some(packet) => bodies.push((from, self.read_packet(from, packet))),
                    None => self.traffic.rejected += 1,
                }
            }
        }
        if !self.connected {
            self.advance_handshake()?;
        }
        Ok(bodies)
    }

    pub fn send(&mut self, to: usize, body: PacketBody) -> io::Result<()> {
        let endpoint = &self.endpoints[to];
        let ConnectionState::Accepted { nonce } = endpoint.state else { return Ok(()) };
        let held = |since| self.now.saturating_sub(since).as_millis() as u32;
        let echo = endpoint.newest_timestamp.map(|(sent, came)| sent.wrapping_add(held(came)));
        let packet = Packet { sent: self.age().as_millis() as u32, echo, body };
        self.transmit(to, &wire::encode_datagram(MATCH, key(self.nonce, nonce), &packet))
    }

    /// Sends a goodbye to `endpoint`, and ignores it from now on.
    pub fn close(&mut self, endpoint: usize) {
        for _ in 0..FINAL_PACKET_COPIES {
            // If sending fails, the other end times out instead.
            let _ = self.send(endpoint, PacketBody::Goodbye);
        }
        self.endpoints[endpoint].state = ConnectionState::Closed;
    }

    fn transmit(&mut self, to: usize, datagram: &[u8]) -> io::Result<()> {
        self.traffic.datagrams_sent += 1;
        self.traffic.bytes_sent += datagram.len() as u64;
        self.transport.send(to, datagram)
    }

    fn read_packet(&mut self, from: usize, packet: Packet) -> PacketBody {
        let age = self.age().as_millis() as u32;
        let endpoint = &mut self.endpoints[from];
        endpoint.last_received = self.now;
        if endpoint.newest_timestamp.is_none_or(|(newest, _)| packet.sent > newest) {
            endpoint.newest_timestamp = Some((packet.sent, self.now));
            if let Some(echo) = packet.echo {
                let sample = Duration::from_millis(age.saturating_sub(echo).into());
                endpoint.ping = Some(endpoint.ping.map_or(sample, |ping| (ping * 7 + sample) / 8));
            }
        }
        packet.body
    }

    /// Sends a hello to each player's peer that has not answered, and connects once all have.
    fn advance_handshake(&mut self) -> io::Result<()> {
        if self.endpoints.iter().all(|endpoint| endpoint.seats == 0 || endpoint.is_open()) {
            self.connected = true;
            self.endpoints.iter_mut().for_each(|endpoint| endpoint.last_received = self.now);
        } else if self.now >= self.next_hello {
            self.next_hello = self.now + HELLO_INTERVAL;
            for to in 0..self.endpoints.len() {
                let endpoint = &self.endpoints[to];
                if endpoint.seats != 0 && endpoint.state == ConnectionState::Pending {
                    self.send_hello(to, [0; 8], true)?;
                }
            }
        }
        Ok(())
    }

    fn handshake_data(&self, to: usize) -> HandshakeData {
        HandshakeData {
            parameters: self.parameters,
            sender_seats: self.seats,
            receiver_seats: self.endpoints[to].seats,
        }
    }

    fn send_hello(&mut self, to: usize, echo: [u8; 8], wants_answer: bool) -> io::Result<()> {
        let handshake_data = wire::encode(&self.handshake_data(to));
        let hello = Hello {
            nonce: self.nonce,
            echo,
            wants_answer,
            protocol: PROTOCOL_VERSION,
            handshake_data,
        };
        self.transmit(to, &wire::encode_datagram(HANDSHAKE, 0, &hello))
    }

    fn read_hello(&mut self, from: usize, hello: &Hello) -> io::Result<()> {
        let before = self.endpoints[from].state;
        let known = before == ConnectionState::Accepted { nonce: hello.nonce };
        // A new nonce means that the peer has restarted, so it cannot join the running match.
        if before == ConnectionState::Closed
            || (self.connected && self.endpoints[from].is_open() && !known)
        {
            return Ok(());
        }
        let answers_us = hello.echo == self.nonce;
        if answers_us && !known {
            let Some(state) = self.check_hello(from, hello) else {
                self.traffic.rejected += 1;
                return Ok(());
            };
            (self.endpoints[from].state, self.endpoints[from].last_received) = (state, self.now);
        }
        let after = self.endpoints[from].state;
        let just_refused = after != before && matches!(after, ConnectionState::Refused(_));
        let copies = if just_refused { FINAL_PACKET_COPIES } else { hello.wants_answer.into() };
        (0..copies).try_for_each(|_| self.send_hello(from, hello.nonce, !answers_us && !known))
    }

    fn check_hello(&self, from: usize, hello: &Hello) -> Option<ConnectionState> {
        let mismatch = if hello.protocol == PROTOCOL_VERSION {
            self.handshake_data(from).mismatch(&wire::decode(&hello.handshake_data)?)
        } else {
            let (ours, theirs) = (PROTOCOL_VERSION.into(), hello.protocol.into());
            Some(Mismatch { term: Term::Protocol, ours, theirs })
        };
        Some(
            mismatch
                .map_or(ConnectionState::Accepted { nonce: hello.nonce }, ConnectionState::Refused),
        )
    }
}
