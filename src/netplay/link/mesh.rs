//! The exchange between players' peers on each tick: inputs, checksums, frame advantage and
//! disconnects.
//!
//! GGRS is never told of a disconnect, because its handling can panic and can undo confirmed
//! frames. Instead, the remaining peers share the leaver's inputs until all have the same ones. For
//! later frames, each gives GGRS the disconnected input as if the leaver had sent it.

use std::{io, time::Duration};

use super::{
    LinkEvent,
    connections::Connections,
    frame_queue::FrameQueue,
    ggrs_socket::GgrsSocket,
    pacing::FrameAdvantage,
    validation::{self, MAX_UNACKNOWLEDGED},
    wire::{DisconnectReport, PacketBody, PlayerUpdate, ShortChecksum},
};

/// The most bytes of one peer's inputs in a datagram.
const MAX_INPUT_BYTES: usize = 480;
const MAX_CHECKSUMS_PER_PACKET: u32 = 96;
/// How many frames of checksums are kept for a peer that is slow to compare them.
const KEPT_CHECKSUMS: u32 = 4096;

#[derive(Clone, Copy, PartialEq)]
enum PeerStatus {
    Connected,
    /// Dropped here, but other peers may still have more of its input.
    Disconnecting,
    /// Disconnected from this frame on, as all remaining peers have agreed.
    Disconnected(u32),
}

/// A remote peer with players. It has the same index as its endpoint in [`Connections`].
struct Peer {
    seats: u8,
    status: PeerStatus,
    inputs: FrameQueue,
    /// How many frames of `inputs` have been handed to GGRS.
    delivered: u32,
    /// How many frames of our input the peer has.
    acknowledged: u32,
    advantage: FrameAdvantage,
    /// How many of the peer's checksums we have compared.
    compared: u32,
    /// How many of our checksums the peer has compared.
    compared_ours: u32,
    desync: Option<u32>,
    /// For each seat that this peer has dropped, how many frames of that seat's input it has.
    reported: [Option<u32>; 8],
}

pub(super) struct Mesh {
    peers: Vec<Peer>,
    players: usize,
    /// The input of one disconnected player.
    disconnected_input: Vec<u8>,
    socket: GgrsSocket,
    /// Our own players' input, as GGRS has sent it.
    ours: FrameQueue,
    checksums: FrameQueue,
    ticks_since_skip: u32,
}

impl Peer {
    fn first_seat(&self) -> usize {
        self.seats.trailing_zeros() as usize
    }

    /// How many frames of the peer's real input we have.
    fn frames(&self) -> u32 {
        match self.status {
            PeerStatus::Disconnected(frame) => frame,
            PeerStatus::Connected | PeerStatus::Disconnecting => self.inputs.end(),
        }
    }
}

impl Mesh {
    pub fn new(seats: u8, peers: impl Iterator<Item = u8>, disconnected_input: &[u8]) -> Self {
        let peer = |seats: u8| Peer {
            seats,
            status: PeerStatus::Connected,
            inputs: FrameQueue::new(seats.count_ones() as usize * disconnected_input.len()),
            delivered: 0,
            acknowledged: 0,
            advantage: FrameAdvantage::default(),
            compared: 0,
            compared_ours: 0,
            desync: None,
            reported: [None; 8],
        };
        let peers: Vec<_> = peers.map(peer).collect();
        Self {
            players: peers.iter().fold(seats, |all, peer| all | peer.seats).count_ones() as usize,
            peers,
            disconnected_input: disconnected_input.to_vec(),
            socket: GgrsSocket::default(),
            ours: FrameQueue::new(seats.count_ones() as usize * disconnected_input.len()),
            checksums: FrameQueue::new(size_of::<ShortChecksum>()),
            ticks_since_skip: 0,
        }
    }

    pub fn socket(&self) -> GgrsSocket {
        self.socket.clone()
    }

    pub fn frames_ahead_of(&self, peer: usize) -> i32 {
        self.peers[peer].advantage.frames()
    }

    pub fn compared_with(&self, peer: usize) -> u32 {
        self.peers[peer].compared
    }

    fn connected_peers(&self) -> impl Iterator<Item = &Peer> {
        self.peers.iter().filter(|peer| peer.status == PeerStatus::Connected)
    }

    /// Whether every peer has compared all our checksums and we theirs, up to the first mismatch.
    pub fn is_acknowledged(&self) -> bool {
        self.connected_peers().all(|peer| {
            let needed = peer.desync.map_or(self.checksums.end(), |frame| frame + 1);
            peer.compared.min(peer.compared_ours) >= needed
        })
    }

    pub fn confirm(&mut self, checksum: ShortChecksum) {
        self.checksums.push(&checksum);
        self.checksums.forget_before(self.checksums.end().saturating_sub(KEPT_CHECKSUMS));
    }

    pub fn drop_peer(&mut self, connections: &mut Connections, index: usize) {
        if self.peers[index].status == PeerStatus::Connected {
            self.peers[index].status = PeerStatus::Disconnecting;
            connections.close(index);
        }
    }

    pub fn read(
        &mut self,
        connections: &mut Connections,
        from: usize,
        update: &PlayerUpdate,
        events: &mut Vec<LinkEvent>,
    ) {
        let peer = &mut self.peers[from];
        let sent = self.ours.end();
        if update.acknowledged > sent
            || validation::accept_inputs(&update.inputs, sent, &mut peer.inputs).is_none()
        {
            connections.traffic.rejected += 1;
            return;
        }
        peer.acknowledged = peer.acknowledged.max(update.acknowledged);
        peer.advantage.record_report(update.frame, update.advantage);
        peer.compared_ours = peer.compared_ours.max(update.compared).min(self.checksums.end());
        // Checksums of frames that we have yet to confirm come again in the next packet.
        let known = peer.compared.checked_sub(update.first_checksum);
        let ours = self.checksums.copy(peer.compared, MAX_CHECKSUMS_PER_PACKET);
        let theirs = update.checksums.iter().skip(known.map_or(usize::MAX, |known| known as usize));
        for (theirs, ours) in theirs.zip(ours.chunks(size_of::<ShortChecksum>())) {
            if theirs != ours && peer.desync.is_none() {
                peer.desync = Some(peer.compared);
                events.push(LinkEvent::Desync { endpoint: from, frame: peer.compared });
            }
            peer.compared += 1;
        }
        for report in &update.disconnects {
            self.read_disconnect(connections, from, report);
        }
    }

    fn read_disconnect(
        &mut self,
        connections: &mut Connections,
        from: usize,
        report: &DisconnectReport,
    ) {
        let leaver = self.peers.iter().position(|peer| peer.seats == report.players);
        let Some(index) = leaver.filter(|&index| index != from) else { return };
        self.drop_peer(connections, index);
        let leaver = &mut self.peers[index];
        if leaver.status == PeerStatus::Disconnecting
            && validation::accept_inputs(&report.inputs, self.ours.end(), &mut leaver.inputs)
                .is_none()
        {
            connections.traffic.rejected += 1;
        }
        let seat = leaver.first_seat();
        let reported = &mut self.peers[from].reported[seat];
        *reported = (*reported).max(Some(report.frames));
    }

    /// Hands GGRS the received inputs, and fills in disconnected players' inputs up to `frame`.
    pub fn deliver(&mut self, frame: u32, events: &mut Vec<LinkEvent>) {
        self.agree_on_disconnects(events);
        for (index, peer) in self.peers.iter_mut().enumerate() {
            if let PeerStatus::Disconnected(_) = peer.status {
                let row = self.disconnected_input.repeat(peer.seats.count_ones() as usize);
                (peer.inputs.end()..=frame).for_each(|_| peer.inputs.push(&row));
            }
            self.socket.deliver(index, self.players, &peer.inputs, peer.delivered, self.ours.end());
            peer.delivered = peer.inputs.end();
            peer.inputs.forget_before(peer.delivered.saturating_sub(MAX_UNACKNOWLEDGED));
            peer.advantage.sample(frame);
        }
    }

    /// Finalises all pending disconnects together. That happens once every connected peer has
    /// dropped every leaver and has as much of its input as we do. No more of that input can then
    /// arrive, even relayed by a second leaver.
    fn agree_on_disconnects(&mut self, events: &mut Vec<LinkEvent>) {
        let mut leavers = self.peers.iter().filter(|peer| peer.status != PeerStatus::Connected);
        let agreed = leavers.all(|leaver| {
            self.connected_peers()
                .all(|peer| peer.reported[leaver.first_seat()] == Some(leaver.frames()))
        });
        for (endpoint, peer) in self.peers.iter_mut().enumerate() {
            if agreed && peer.status == PeerStatus::Disconnecting {
                peer.status = PeerStatus::Disconnected(peer.inputs.end());
                events.push(LinkEvent::Disconnected { endpoint, frame: peer.inputs.end() });
            }
        }
    }

    /// Whether to skip this tick, to let a slower peer catch up.
    pub fn should_skip(&mut self, connections: &Connections, tick: Duration) -> bool {
        let spacings =
            self.peers.iter().zip(&connections.endpoints).filter_map(|(peer, endpoint)| {
                let round_trip = endpoint.ping?.as_micros() / tick.as_micros().max(1);
                endpoint.is_open().then(|| peer.advantage.spacing(round_trip as u32))?
            });
        let skip = spacings.min().is_some_and(|spacing| self.ticks_since_skip >= spacing);
        self.ticks_since_skip = if skip { 1 } else { self.ticks_since_skip.saturating_add(1) };
        skip
    }

    /// Sends each peer one datagram, with all that it has yet to acknowledge.
    pub fn send(&mut self, connections: &mut Connections, frame: u32) -> io::Result<()> {
        self.socket.collect(&mut self.ours);
        // The newest row is kept, because GGRS encodes the next input as a difference from it.
        let newest = self.ours.end().saturating_sub(1);
        self.ours.forget_before(
            self.connected_peers().fold(newest, |oldest, peer| oldest.min(peer.acknowledged)),
        );
        for (to, peer) in self.peers.iter().enumerate() {
            if peer.status == PeerStatus::Connected {
                connections.send(to, PacketBody::PlayerUpdate(self.update_for(peer, frame)))?;
            }
        }
        Ok(())
    }

    fn update_for(&self, peer: &Peer, frame: u32) -> PlayerUpdate {
        let mut relaying = false;
        let leavers = self.peers.iter().filter(|leaver| leaver.status != PeerStatus::Connected);
        let disconnects = leavers.map(|leaver| {
            let frames = leaver.frames();
            let start = peer.reported[leaver.first_seat()].unwrap_or(frames).min(frames);
            let count = if relaying { 0 } else { frames - start };
            relaying |= count > 0;
            let inputs = leaver.inputs.encode(start, count, MAX_INPUT_BYTES).0;
            DisconnectReport { players: leaver.seats, frames, inputs }
        });
        let disconnects = disconnects.collect();
        let checksums = self
            .checksums
            .copy(peer.compared_ours, if relaying { 0 } else { MAX_CHECKSUMS_PER_PACKET });
        PlayerUpdate {
            inputs: self.ours.encode(peer.acknowledged, MAX_UNACKNOWLEDGED, MAX_INPUT_BYTES).0,
            acknowledged: peer.inputs.end(),
            frame,
            advantage: peer.advantage.seen_from(frame),
            compared: peer.compared,
            first_checksum: peer.compared_ours,
            checksums: checksums.as_chunks().0.to_vec(),
            disconnects,
        }
    }
}
