//! The network protocol between a transport and GGRS. It handles inputs as bytes, and knows nothing
//! of the game.
//!
//! Frames here count from the start of the session.

mod connections;
mod frame_queue;
mod ggrs_socket;
mod indexed_transport;
mod mesh;
mod pacing;
mod parameters;
mod spectators;
mod validation;
mod wire;

use std::time::Duration;

use self::{
    connections::{ConnectionState, Connections},
    mesh::Mesh,
    spectators::{SpectatorClient, SpectatorHost},
    wire::PacketBody,
};
pub(super) use self::{
    ggrs_socket::GgrsSocket,
    indexed_transport::{IndexedTransport, indexed},
    parameters::MatchParameters,
    wire::ShortChecksum,
};
use super::{Mismatch, NetError, PeerStats, Traffic};
use crate::base::ids::Player;

/// An event that the link reports to the session. `endpoint` indexes [`LinkConfig::peers`].
#[derive(Clone, Copy, Debug)]
pub(super) enum LinkEvent {
    Connected,
    Interrupted { endpoint: usize },
    Resumed { endpoint: usize },
    Disconnected { endpoint: usize, frame: u32 },
    Desync { endpoint: usize, frame: u32 },
    SpectatorJoined(usize),
    SpectatorLeft(usize),
    SpectatorRefused(usize, Mismatch),
}

/// Which players are at which peer, and the link's settings. A set of seats is a mask with one bit
/// per player.
pub(super) struct LinkConfig {
    /// The local players' seats. Zero for a spectator, whose only peer is its host.
    pub seats: u8,
    /// Each remote peer's seats.
    pub peers: Vec<u8>,
    pub spectators: usize,
    /// The input of a player who has left.
    pub disconnected_input: Vec<u8>,
    pub timeouts: Timeouts,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Timeouts {
    pub handshake: Duration,
    pub interrupted: Duration,
    pub disconnected: Duration,
}

enum Role {
    Player(Mesh, SpectatorHost),
    Spectator(SpectatorClient),
}

pub(super) struct Link {
    connections: Connections,
    config: LinkConfig,
    role: Role,
    interrupted: [bool; 8],
}

/// The players in a set of seats.
pub(super) fn players(seats: u8) -> impl Iterator<Item = Player> {
    (0..8).filter(move |seat| seats >> seat & 1 == 1).map(Player)
}

impl LinkConfig {
    pub fn players(&self) -> usize {
        self.peers.iter().fold(self.seats, |all, seats| all | seats).count_ones() as usize
    }

    pub fn peer_of(&self, player: Player) -> Option<usize> {
        self.peers.iter().position(|&seats| players(seats).any(|seated| seated == player))
    }
}

impl Role {
    fn new(config: &LinkConfig, parameters: &MatchParameters) -> Self {
        let (players, input_size) = (parameters.players.into(), config.disconnected_input.len());
        if config.seats == 0 {
            return Self::Spectator(SpectatorClient::new(players, input_size));
        }
        let spectators = config.peers.len()..config.peers.len() + config.spectators;
        let mesh =
            Mesh::new(config.seats, config.peers.iter().copied(), &config.disconnected_input);
        Self::Player(mesh, SpectatorHost::new(spectators, players, input_size))
    }
}

impl Link {
    /// Creates a link. `transport` must list the addresses of `config`'s peers, then of its
    /// spectators.
    pub fn new(
        transport: Box<dyn IndexedTransport>,
        config: LinkConfig,
        parameters: MatchParameters,
    ) -> Self {
        let endpoints = [config.peers.clone(), vec![0; config.spectators]].concat();
        let connections = Connections::new(transport, parameters, config.seats, &endpoints);
        Self { connections, role: Role::new(&config, &parameters), config, interrupted: [false; 8] }
    }

    pub fn restart(&mut self, parameters: MatchParameters) {
        self.close_all();
        self.connections.reopen(parameters);
        (self.role, self.interrupted) = (Role::new(&self.config, &parameters), [false; 8]);
    }

    pub fn config(&self) -> &LinkConfig {
        &self.config
    }

    pub fn is_connected(&self) -> bool {
        self.connections.is_connected()
    }

    pub fn is_open(&self, endpoint: usize) -> bool {
        self.connections.endpoints[endpoint].is_open()
    }

    pub fn traffic(&self) -> Traffic {
        self.connections.traffic
    }

    pub fn peer_stats(&self, endpoint: usize) -> PeerStats {
        let (frames_ahead, frames_compared) = match &self.role {
            Role::Player(mesh, _) => (mesh.frames_ahead_of(endpoint), mesh.compared_with(endpoint)),
            Role::Spectator(client) => {
                (-(client.waiting() as i32), client.received() - client.waiting())
            }
        };
        let (ping, connected) = (self.connections.endpoints[endpoint].ping, self.is_open(endpoint));
        PeerStats { ping, frames_ahead, frames_compared, connected }
    }

    /// The socket for a player's GGRS session.
    pub fn socket(&self) -> Option<GgrsSocket> {
        match &self.role {
            Role::Player(mesh, _) => Some(mesh.socket()),
            Role::Spectator(_) => None,
        }
    }

    /// Reads the waiting datagrams, and hands their inputs to GGRS. `frame` is GGRS's current
    /// frame.
    pub fn receive(&mut self, frame: u32, events: &mut Vec<LinkEvent>) -> Result<(), NetError> {
        let was_connected = self.is_connected();
        let bodies = self.connections.poll()?;
        if !self.is_connected() {
            return self.handshake_failure().map_or(Ok(()), Err);
        }
        if !was_connected {
            events.push(LinkEvent::Connected);
        }
        // Goodbyes are read last, because one may have overtaken the peer's final inputs.
        let (goodbyes, others): (Vec<_>, Vec<_>) =
            bodies.into_iter().partition(|(_, body)| matches!(body, PacketBody::Goodbye));
        for (from, body) in others.into_iter().chain(goodbyes) {
            if self.is_open(from) {
                self.read(from, body, events);
            }
        }
        self.check_timeouts(events);
        if let Role::Player(mesh, _) = &mut self.role {
            mesh.deliver(frame, events);
        }
        Ok(())
    }

    /// Sends this tick's datagrams.
    pub fn send(&mut self, frame: u32, events: &mut Vec<LinkEvent>) -> Result<(), NetError> {
        match &mut self.role {
            Role::Player(mesh, host) => {
                mesh.send(&mut self.connections, frame)?;
                host.send(&mut self.connections, events)?;
            }
            Role::Spectator(client) => {
                self.connections.send(0, PacketBody::SpectatorAck { frames: client.received() })?
            }
        }
        Ok(())
    }

    /// Queues the next confirmed frame's inputs and checksum for the peers and spectators.
    pub fn confirm(&mut self, inputs: &[u8], checksum: ShortChecksum) {
        if let Role::Player(mesh, host) = &mut self.role {
            mesh.confirm(checksum);
            host.confirm(inputs, checksum);
        }
    }

    /// Whether all confirmed frames have been compared with every peer and delivered to every
    /// spectator.
    pub fn is_acknowledged(&self) -> bool {
        match &self.role {
            Role::Player(mesh, host) => {
                mesh.is_acknowledged() && host.is_acknowledged(&self.connections)
            }
            Role::Spectator(_) => true,
        }
    }

    pub fn should_skip(&mut self, tick: Duration) -> bool {
        match &mut self.role {
            Role::Player(mesh, _) => mesh.should_skip(&self.connections, tick),
            Role::Spectator(_) => false,
        }
    }

    /// How many frames a spectator has yet to play.
    pub fn frames_waiting(&self) -> u32 {
        match &self.role {
            Role::Player(..) => 0,
            Role::Spectator(client) => client.waiting(),
        }
    }

    /// Takes a spectator's next frame: the inputs, and the host's checksum after them.
    pub fn take_frame(&mut self) -> Option<(Vec<u8>, ShortChecksum)> {
        match &mut self.role {
            Role::Player(..) => None,
            Role::Spectator(client) => client.take(),
        }
    }

    pub fn drop_endpoint(&mut self, endpoint: usize) {
        match &mut self.role {
            Role::Player(mesh, _) if endpoint < self.config.peers.len() => {
                mesh.drop_peer(&mut self.connections, endpoint);
            }
            _ => self.connections.close(endpoint),
        }
    }

    fn close_all(&mut self) {
        (0..self.connections.endpoints.len()).for_each(|endpoint| self.connections.close(endpoint));
    }

    fn read(&mut self, from: usize, body: PacketBody, events: &mut Vec<LinkEvent>) {
        let from_player = from < self.config.peers.len();
        match (&mut self.role, body) {
            (_, PacketBody::Goodbye) => self.drop_endpoint(from),
            (Role::Player(mesh, _), PacketBody::PlayerUpdate(update)) if from_player => {
                mesh.read(&mut self.connections, from, &update, events);
            }
            (Role::Player(_, host), PacketBody::SpectatorAck { frames }) if !from_player => {
                host.read(from, frames)
            }
            (Role::Spectator(client), PacketBody::SpectatorFrames(encoded)) => {
                self.connections.traffic.rejected += u64::from(client.read(&encoded).is_none());
            }
            _ => self.connections.traffic.rejected += 1,
        }
    }

    fn check_timeouts(&mut self, events: &mut Vec<LinkEvent>) {
        for endpoint in 0..self.connections.endpoints.len() {
            if !self.is_open(endpoint) {
                continue;
            }
            let silence = self.connections.silence(endpoint);
            let interrupted = silence >= self.config.timeouts.interrupted;
            if endpoint < self.config.peers.len() && self.interrupted[endpoint] != interrupted {
                self.interrupted[endpoint] = interrupted;
                events.push(if interrupted {
                    LinkEvent::Interrupted { endpoint }
                } else {
                    LinkEvent::Resumed { endpoint }
                });
            }
            if silence >= self.config.timeouts.disconnected {
                self.drop_endpoint(endpoint);
            }
        }
    }

    fn handshake_failure(&self) -> Option<NetError> {
        let peers = self.connections.endpoints[..self.config.peers.len()].iter().enumerate();
        let refusal = peers.clone().find_map(|(at, endpoint)| match endpoint.state {
            ConnectionState::Refused(mismatch) => {
                Some(NetError::Refused { peer: self.connections.address(at), mismatch })
            }
            _ => None,
        });
        let waited = self.config.timeouts.handshake;
        refusal.or_else(|| {
            let silent = peers
                .filter(|(_, endpoint)| !endpoint.is_open())
                .map(|(at, _)| self.connections.address(at));
            (self.connections.age() >= waited)
                .then(|| NetError::NoAnswer { peers: silent.collect(), waited })
        })
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.close_all();
    }
}
