//! The peers of a simulated match, as they come and go.

use std::time::Duration;

use rollgas::netplay::{
    Conditions, Event, Identity, JoinRefusal, NetError, Seat, Session, SimulatedNetwork,
};
use rollgas::{Frame, Game, Player, Setup, Simulation};

use crate::headless_input::HeadlessInput;
use crate::node::Node;
use crate::prepared_match::PreparedMatch;
use crate::schedule::{Schedule, SeatChange};
use crate::{Error, Incident, JoinReport, MatchOptions, NodeReport};

/// Unless a peer is to be dropped, silence only means packet loss. After this long without progress
/// the match is abandoned.
pub(crate) const SILENCE_TIMEOUT: Duration = Duration::from_secs(600);
/// How long the others wait for a dropped peer. They then play on, however few they are.
const PLAY_ON_AFTER: Duration = Duration::from_secs(15);

struct Peer<'a, G: Game> {
    node: Node<G>,
    input: HeadlessInput<'a>,
    address: u8,
    /// A spectator has none.
    seat: Option<u8>,
    /// A newcomer's request, until it has its seat.
    request: Option<Request>,
}

struct Request {
    /// The join's place in the report.
    index: usize,
    asked_at: Duration,
    contacts: Vec<u8>,
}

pub(crate) struct SimulatedPeers<'a, G: Game> {
    options: &'a MatchOptions,
    prepared: &'a PreparedMatch<G>,
    network: SimulatedNetwork,
    schedule: Schedule,
    /// The players' peers in order of seat, and then the spectators.
    peers: Vec<Peer<'a, G>>,
    next_address: u8,
    /// The seat of each peer that has been dropped.
    pub dropped: Vec<u8>,
    pub joins: Vec<JoinReport>,
}

impl<'a, G: Game> SimulatedPeers<'a, G> {
    /// Creates the peers that start the match. Player n has address n. Spectators take the next
    /// addresses, and are given in turn to the hosts that stay to the end.
    pub fn new(
        options: &'a MatchOptions,
        prepared: &'a PreparedMatch<G>,
        network: SimulatedNetwork,
    ) -> Result<Self, Error> {
        let (players, end) = (prepared.start.setup().player_count(), prepared.frames.0);
        if let Some(frame) = options.inject_desync.filter(|&frame| frame >= end) {
            let why =
                format!("cannot inject a desync on frame {frame}: the match has {end} frames");
            return Err(why.into());
        }
        let schedule = Schedule::new(options, players, end)?;
        let founders: Vec<_> = schedule.founders().collect();
        let hosts: Vec<_> = (0..players).filter(|&it| schedule.next(it).is_none()).collect();
        if hosts.is_empty() && options.spectators > 0 {
            return Err("a spectator needs a host whose seat has no --drop or --join".into());
        }
        let next_address = players.saturating_add(options.spectators);
        let spectators: Vec<_> = (players..next_address).zip(hosts.into_iter().cycle()).collect();
        let (peers, dropped, joins) = Default::default();
        let mut all =
            Self { options, prepared, network, schedule, peers, next_address, dropped, joins };
        for &own in &founders {
            let seat = |at| match founders.contains(&at) {
                true if at == own => Seat::Local,
                true => Seat::Remote(at),
                false => Seat::Empty,
            };
            let watchers = spectators.iter().filter(|it| it.1 == own).map(|it| it.0);
            let session =
                watchers.fold(Session::players((0..players).map(seat)), Session::spectator);
            let mut peer = all.create(own, Some(own), session, &prepared.start)?;
            if let Some(frame) = options.inject_desync.filter(|_| founders.last() == Some(&own)) {
                peer.node = peer.node.with_desync_on(Frame(frame));
            }
            all.peers.push(peer);
        }
        for (address, host) in spectators {
            all.peers.push(all.create(address, None, Session::watching(host), &prepared.start)?);
        }
        Ok(all)
    }

    fn create(
        &self,
        address: u8,
        seat: Option<u8>,
        session: Session<u8>,
        start: &Simulation<G>,
    ) -> Result<Peer<'a, G>, Error> {
        let (play, players) = (&self.options.play, self.prepared.start.setup().player_count());
        let name = match seat {
            Some(seat) => format!("peer {seat}"),
            None => format!("spectator {}", address - players),
        };
        // Each key is derived from its seat, so a peer that rejoins has the right key, and runs are
        // repeatable.
        let session = (play.configure(session))
            .identity(Identity::from_secret([seat.unwrap_or(address); 32]))
            .handshake_timeout(SILENCE_TIMEOUT);
        let session = match self.options.drops.is_empty() {
            true => session.disconnect_timeout(2 * SILENCE_TIMEOUT),
            false => session.play_on_after(PLAY_ON_AFTER),
        };
        let transport = self.network.transport(address);
        let node = Node::new(name, start, self.prepared.frames, play, session, transport)?;
        let input = HeadlessInput::new(self.prepared, play);
        Ok(Peer { node: node.admitting(true), input, address, seat, request: None })
    }

    /// The players' peers that have the match's state. A newcomer gets the state before it gets its
    /// seat.
    pub fn players(&self) -> impl Iterator<Item = &Node<G>> + Clone {
        self.peers
            .iter()
            .filter(|it| it.seat.is_some())
            .map(|it| &it.node)
            .filter(|it| it.is_connected())
    }

    fn seated(&self) -> impl Iterator<Item = &Peer<'a, G>> + Clone {
        self.peers.iter().filter(|it| it.seat.is_some() && it.request.is_none())
    }

    /// Whether the match is over for all but those who still ask for a seat.
    pub fn is_finished(&self) -> bool {
        self.peers.iter().all(|it| it.request.is_some() || it.node.netplay.is_finished())
    }

    /// Makes the changes that are due, and plays a tick on every peer. Returns whether any confirmed
    /// a frame.
    pub fn tick(&mut self) -> Result<bool, Error> {
        for seat in 0..self.prepared.start.setup().player_count() {
            match self.schedule.next(seat) {
                Some(change) if change.is_join => self.join_if_due(change)?,
                Some(change) => self.drop_if_due(change),
                None => {}
            }
        }
        let mut turned_away = Vec::new();
        for peer in &mut self.peers {
            let events = match peer.input.tick(&mut peer.node) {
                Err(error) if is_match_over(&error) => {
                    turned_away.push(peer.address);
                    continue;
                }
                events => events?,
            };
            for event in events {
                if let Event::Joined { player, frame, .. } = event
                    && let Some(request) = peer.request.take_if(|_| peer.seat == Some(player.0))
                {
                    let join = &mut self.joins[request.index];
                    join.frame = Some(frame.0);
                    join.took_ms = Some((self.network.now() - request.asked_at).as_millis() as u64);
                }
            }
        }
        self.peers.retain(|it| !turned_away.contains(&it.address));
        Ok(self.peers.iter().any(|it| it.node.netplay.just_confirmed().next().is_some()))
    }

    fn join_if_due(&mut self, change: SeatChange) -> Result<(), Error> {
        let SeatChange { frame, seat, .. } = change;
        let has_reached =
            |it: &Peer<'_, G>| it.node.is_connected() && it.node.sim.frame().0 >= frame;
        if !self.seated().any(has_reached) || self.peers.iter().any(|it| it.seat == Some(seat)) {
            return Ok(());
        }
        let contacts: Vec<_> = self.seated().map(|it| it.address).collect();
        // The newcomer knows the rules, and neither the seed nor the state.
        let (start, mode) = (&self.prepared.start, &self.options.play.mode);
        let setup = mode
            .as_deref()
            .into_iter()
            .fold(Setup::players(start.setup().player_count()), Setup::mode);
        let blank = Simulation::with_game(start.catalog().clone(), setup)?;
        let session = Session::joining([Player(seat)], contacts.clone());
        let mut peer = self.create(self.next_address, Some(seat), session, &blank)?;
        peer.node = peer.node.joining();
        peer.request =
            Some(Request { index: self.joins.len(), asked_at: self.network.now(), contacts });
        self.joins.push(JoinReport { player: seat, asked_on: frame, frame: None, took_ms: None });
        self.peers
            .insert(self.peers.partition_point(|it| it.seat.is_some_and(|it| it < seat)), peer);
        self.next_address += 1;
        self.schedule.mark_done(seat);
        Ok(())
    }

    fn drop_if_due(&mut self, SeatChange { frame, seat, .. }: SeatChange) {
        let Some(peer) = self.seated().find(|it| it.seat == Some(seat)) else { return };
        let address = peer.address;
        let is_over = peer.node.netplay.unconfirmed().0 >= self.prepared.frames.0;
        if peer.node.netplay.input_frame().0 < frame || is_over || !self.can_spare(address) {
            return;
        }
        // Make drops in frame order. If a peer that runs ahead left first, one that is due to drop
        // earlier could be the last one left.
        if self.schedule.remaining().any(|it| !it.is_join && it.frame < frame) {
            return;
        }
        // The routes are cut first, so that the goodbye of a session that is dropped reaches nobody.
        let cut = Conditions::default().loss_percent(100);
        (0..=u8::MAX).for_each(|to| self.network.set_route(address, to, cut));
        self.peers.retain(|it| it.address != address);
        self.dropped.push(seat);
        self.schedule.mark_done(seat);
    }

    /// Whether the match has begun and can go on without a peer, and each newcomer can ask another.
    fn can_spare(&self, address: u8) -> bool {
        let others = self.seated().map(|it| it.address).filter(|&it| it != address);
        let mut requests = self.peers.iter().filter_map(|it| it.request.as_ref());
        self.seated().all(|it| it.node.is_connected())
            && others.clone().next().is_some()
            && requests.all(|request| others.clone().any(|it| request.contacts.contains(&it)))
    }

    /// A warning for each drop or join that had not happened when the match ended.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let unseated = self.joins.iter().filter(|it| it.frame.is_none());
        let unseated =
            unseated.map(|it| SeatChange { frame: it.asked_on, is_join: true, seat: it.player });
        (unseated.chain(self.schedule.remaining()))
            .map(|change| format!("the match ended before {change} could take effect"))
    }

    /// The reports of the peers that are in the match.
    pub fn reports(&self) -> Vec<NodeReport> {
        let report = |peer: &Peer<'_, G>| {
            let (mut report, mut dropped) = (peer.node.report(), self.dropped.clone());
            for incident in &mut report.incidents {
                if let Incident::Disconnect { player, asked_for, .. } = incident
                    && let Some(place) = dropped.iter().position(|it| it == player)
                {
                    dropped.remove(place);
                    *asked_for = true;
                }
            }
            report
        };
        self.peers.iter().filter(|it| it.request.is_none()).map(report).collect()
    }
}

fn is_match_over(error: &Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(NetError::NotAdmitted { refusal: JoinRefusal::MatchOver, .. })
    )
}
