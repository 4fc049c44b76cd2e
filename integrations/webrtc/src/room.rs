//! A room: first where peers wait for each other, then their session's transport.

use std::io;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use matchbox_socket::{Packet, PeerId, PeerState, WebRtcSocket};
use rollgas::netplay::{Seat, Session, Transport};
use web_time::Instant;

use crate::options::Visit;
use crate::seating::{Others, Seating, Status};
use crate::socket::{self, DATAGRAMS, STATUSES};
use crate::{RoomError, RoomOptions};

/// How long the signalling server has to answer.
const SERVER_TIMEOUT: Duration = Duration::from_secs(10);

/// A room on a signalling server, where peers find each other. [`poll`](Self::poll) it until it
/// returns a session, and then pass the room to `Netplay::new` as the transport. Dropping it leaves
/// the room.
pub struct Room {
    options: RoomOptions,
    /// `None` only while the room is dropped.
    socket: Option<WebRtcSocket>,
    ended: Receiver<String>,
    opened: Instant,
    seating: Option<Seating>,
    status: Status,
    others: Others,
    has_foreign_peer: bool,
    outcome: Result<Option<Session<PeerId>>, RoomError>,
}

impl Room {
    /// Starts to connect, and returns at once.
    ///
    /// # Errors
    /// An address, the name or the number of seats is not valid.
    pub fn open(options: RoomOptions) -> Result<Self, RoomError> {
        options.check()?;
        let (socket, ended) = socket::open(&options);
        Ok(Self {
            options,
            socket: Some(socket),
            ended,
            opened: Instant::now(),
            seating: None,
            status: Status::Aside,
            others: Others::new(),
            has_foreign_peer: false,
            outcome: Ok(None),
        })
    }

    /// Returns this peer's session once the room has filled or, for a peer that joins or watches,
    /// once it has found the match. Call it on each tick until then. It never blocks.
    ///
    /// # Errors
    /// The server cannot be reached or was lost, the room is full, or its peers expect another
    /// match. An error is final.
    pub fn poll(&mut self) -> Result<Option<Session<PeerId>>, RoomError> {
        self.exchange_statuses();
        if let Ok(None) = self.outcome {
            self.outcome = self.look_for_session();
            if self.outcome.is_err() {
                self.announce(Status::Aside);
            }
        }
        self.outcome.clone()
    }

    /// How many players are waiting, this one included. It is 0 until the server has answered.
    pub fn waiting(&self) -> usize {
        let statuses = self.others.values().chain([&self.status]);
        statuses.filter(|it| matches!(it, Status::Waiting { .. })).count()
    }

    /// A seed for the match, the same at every player, once `poll` has given a session. It comes
    /// from the random id that the server gave the first seat's peer.
    pub fn seed(&self) -> Option<u64> {
        let Status::Playing(seats) = &self.status else { return None };
        let (high, low) = seats.first()?.0.as_u64_pair();
        Some(high ^ low)
    }

    fn socket(&mut self) -> &mut WebRtcSocket {
        self.socket.as_mut().expect("the socket stays until the room is dropped")
    }

    fn look_for_session(&mut self) -> Result<Option<Session<PeerId>>, RoomError> {
        let (ended, id) = (self.ended.try_recv(), self.socket().id());
        let server = || self.options.server.clone();
        let unreachable = |cause| Err(RoomError::Unreachable { server: server(), cause });
        let me = match (id, ended) {
            (Some(me), Err(TryRecvError::Empty)) => me,
            (Some(_), _) => return Err(RoomError::ServerLost(server())),
            (None, Ok(cause)) => return unreachable(cause),
            (None, Err(TryRecvError::Disconnected)) => return unreachable("it hung up".to_owned()),
            _ if self.opened.elapsed() < SERVER_TIMEOUT => return Ok(None),
            _ => return unreachable(format!("no answer in {} s", SERVER_TIMEOUT.as_secs())),
        };
        if self.has_foreign_peer {
            return Err(RoomError::OtherProtocol(self.options.name.clone()));
        }
        match self.options.visit.clone() {
            Some(visit) => Ok(self.find_match(visit)),
            None => self.find_seats(me),
        }
    }

    fn find_seats(&mut self, me: PeerId) -> Result<Option<Session<PeerId>>, RoomError> {
        let seating = self.seating.get_or_insert_with(|| Seating::new(&self.options, me));
        let status = seating.update(&self.others)?;
        self.announce(status);
        let Status::Playing(seats) = &self.status else { return Ok(None) };
        let taken = seats.iter().map(|&it| if it == me { Seat::Local } else { Seat::Remote(it) });
        Ok(Some(Session::players(taken.chain((0..self.options.empty).map(|_| Seat::Empty)))))
    }

    fn find_match(&mut self, visit: Visit) -> Option<Session<PeerId>> {
        let playing = self.others.iter().filter_map(|(&peer, status)| match status {
            Status::Playing(seats) => Some((peer, seats)),
            _ => None,
        });
        // Another newcomer may not have been let in, so a peer that started the match comes first.
        let (host, seats) = playing.min_by_key(|(peer, seats)| !seats.contains(peer))?;
        let Visit::Join(players) = visit else { return Some(Session::watching_live(host)) };
        let rest = seats.iter().copied().filter(|&it| it != host);
        let session = Session::joining(players, [host].into_iter().chain(rest));
        self.announce(Status::Playing(seats.clone()));
        Some(session)
    }

    /// Greets each peer that has just connected, and notes what the others say.
    fn exchange_statuses(&mut self) {
        for (peer, bytes) in self.socket().channel_mut(STATUSES).receive() {
            match Status::from_bytes(&bytes) {
                Some(status) => _ = self.others.insert(peer, status),
                None => self.has_foreign_peer = true,
            }
        }
        for (peer, state) in self.socket().try_update_peers().unwrap_or_default() {
            if state == PeerState::Connected {
                self.tell(peer);
            }
        }
        // A peer's last words may come after the server has said that it left.
        for peer in self.socket.iter().flat_map(WebRtcSocket::disconnected_peers) {
            self.others.remove(peer);
        }
    }

    fn announce(&mut self, status: Status) {
        if status != self.status {
            self.status = status;
            let peers: Vec<_> = self.socket().connected_peers().collect();
            peers.into_iter().for_each(|peer| self.tell(peer));
        }
    }

    fn tell(&mut self, peer: PeerId) {
        let bytes = self.status.to_bytes();
        _ = self.socket().channel_mut(STATUSES).try_send(bytes.into(), peer);
    }
}

// No method fails: a socket that has ended is silent, and the session's timeouts deal with silence.
impl Transport for Room {
    type Address = PeerId;

    fn send(&mut self, to: &PeerId, datagram: &[u8]) -> io::Result<()> {
        _ = self.socket().channel_mut(DATAGRAMS).try_send(Packet::copy_from_slice(datagram), *to);
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(PeerId, usize)>> {
        let next = self.socket().channel_mut(DATAGRAMS).next().now_or_never().flatten();
        let Some((from, datagram)) = next else {
            // A session reads until nothing is left on each tick, so latecomers get their answer.
            self.exchange_statuses();
            return Ok(None);
        };
        let length = datagram.len().min(buffer.len());
        buffer[..length].copy_from_slice(&datagram[..length]);
        Ok(Some((from, length)))
    }

    fn address_to_bytes(&self, address: &PeerId) -> Option<Vec<u8>> {
        Some(address.0.as_bytes().to_vec())
    }

    fn address_from_bytes(&self, bytes: &[u8]) -> Option<PeerId> {
        uuid::Uuid::from_slice(bytes).ok().map(PeerId)
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        self.announce(Status::Aside);
        self.socket.take().into_iter().for_each(socket::close);
    }
}
