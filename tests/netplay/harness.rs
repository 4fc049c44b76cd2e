//! A test match: several peers on a simulated network, each checked by an [`Audit`].

use std::time::Duration;

use rollgas::{
    Command, Frame, Frames, Input, MatchResult, Player, Setup, Simulation,
    ledger::{Change, Notice},
    netplay::{Conditions, Event, NetError, Netplay, Seat, Session, SimulatedNetwork},
};

use crate::{
    audit::Audit,
    game::{Script, tag_of},
};

pub const MS: Duration = Duration::from_millis(1);
pub const TICK: Duration = Duration::from_nanos(16_666_667);

pub fn bad_link() -> Conditions {
    Conditions::default().latency(80 * MS).jitter(20 * MS).loss_percent(10).duplicate_percent(5)
}

/// A link on which a datagram takes exactly `ticks` ticks.
pub fn lag(ticks: u32) -> Conditions {
    Conditions::default().latency(TICK * ticks)
}

pub fn cut() -> Conditions {
    Conditions::default().loss_percent(100)
}

/// The session of the peer at `address`, where player n sits at `places[n]`.
pub fn seated(places: &[u8], address: u8) -> Session<u8> {
    Session::players(places.iter().map(|&at| match at {
        EMPTY => Seat::Empty,
        _ if at == address => Seat::Local,
        _ => Seat::Remote(at),
    }))
}

/// The place of a seat that starts empty.
pub const EMPTY: u8 = u8::MAX;

pub struct Peer {
    pub address: u8,
    /// Whether its game lets in all who ask.
    pub admits: bool,
    pub is_founder: bool,
    /// The commands that a test has given it, each with the frame that it was on.
    pub given: Vec<(Frame, Command)>,
    /// Whether its game has paused, and only keeps the link alive.
    pub is_waiting: bool,
    /// Whether its process is frozen, so that it neither sends nor receives.
    pub is_paused: bool,
    pub sim: Simulation,
    pub netplay: Netplay,
    /// The peer's checker, or `None` for a peer that is meant to desync.
    pub audit: Option<Audit>,
    pub delay: u32,
    pub events: Vec<Event>,
    pub notices: Vec<Notice>,
}

impl Peer {
    pub fn new(sim: &Simulation, netplay: Netplay, delay: u32) -> Self {
        let audit = Some(Audit::new(sim, netplay.local_players()));
        let (address, admits, is_founder, given, is_waiting, is_paused, events, notices) =
            Default::default();
        Self {
            address,
            admits,
            is_founder,
            given,
            is_waiting,
            is_paused,
            sim: sim.clone(),
            netplay,
            audit,
            delay,
            events,
            notices,
        }
    }

    pub fn tick(&mut self, script: &Script) -> Result<(), NetError> {
        let frame = self.sim.frame().0 + self.delay;
        let local = self.netplay.local_players().iter();
        let inputs: Vec<Input> = local.map(|player| script(frame, player.0).into()).collect();
        let first = self.notices.len();
        let events = match self.is_waiting {
            true => self.netplay.wait(&mut self.sim),
            false => self.netplay.advance(&mut self.sim, &inputs),
        };
        for event in events? {
            match event {
                Event::Notice(notice) => self.notices.push(notice),
                other => self.events.push(other),
            }
            match event {
                Event::JoinRequested { key, .. } if self.admits => self.netplay.admit(key),
                Event::Connected if self.has_come_in() => {
                    self.audit = Some(Audit::new(&self.sim, self.netplay.local_players()));
                }
                _ => {}
            }
        }
        if let Some(audit) = &mut self.audit {
            audit.tick(self.netplay.just_confirmed(), &self.notices[first..]);
            if self.netplay.is_finished() {
                audit.finish();
            }
        }
        Ok(())
    }

    /// Whether nothing has been played yet on this tick, as when a running match has just come.
    fn has_come_in(&self) -> bool {
        let has_played = self.netplay.just_confirmed().next().is_some();
        self.audit.is_some() && !has_played && self.sim.frame() == self.netplay.unconfirmed()
    }

    pub fn audit(&self) -> &Audit {
        self.audit.as_ref().unwrap()
    }

    /// Each player who left, with the first frame without their input.
    pub fn disconnects(&self) -> Vec<(u8, u32)> {
        let departure = |event: &Event| match *event {
            Event::Disconnected { player, frame, .. } => Some((player.0, frame.0)),
            _ => None,
        };
        self.events.iter().filter_map(departure).collect()
    }

    /// Each player who joined, with the first frame of their input.
    pub fn joins(&self) -> Vec<(u8, u32)> {
        let arrival = |event: &Event| match *event {
            Event::Joined { player, frame, .. } => Some((player.0, frame.0)),
            _ => None,
        };
        self.events.iter().filter_map(arrival).collect()
    }

    /// Whether this peer has joined, and has seen its own first frame confirmed.
    pub fn has_joined(&self) -> bool {
        self.joins().iter().any(|it| self.netplay.local_players().contains(&Player(it.0)))
    }

    /// The results that it has announced as final.
    pub fn decided(&self) -> Vec<(Frame, MatchResult)> {
        let result = |event: &Event| match *event {
            Event::Decided { result, frame, .. } => Some((frame, result)),
            _ => None,
        };
        self.events.iter().filter_map(result).collect()
    }

    pub fn confirmed(&self) -> &[(Vec<Input>, rollgas::Checksum)] {
        &self.audit.as_ref().unwrap().confirmed
    }

    /// The frame and change of each notice about `tag`.
    pub fn notices_about(&self, tag: &str) -> Vec<(u32, Change)> {
        let about = self.notices.iter().filter(|notice| tag_of(&self.sim, &notice.output) == tag);
        about.map(|notice| (notice.frame.0, notice.change)).collect()
    }
}

pub struct TestMatch {
    pub network: SimulatedNetwork,
    pub peers: Vec<Peer>,
    pub script: Script,
    start: Simulation,
    frames: u32,
}

impl TestMatch {
    /// A match of `frames` frames with no peers yet.
    pub fn empty(sim: &Simulation, script: Script, frames: u32, network: SimulatedNetwork) -> Self {
        Self { network, peers: Vec::new(), script, start: sim.clone(), frames }
    }

    /// A peer for each player, with default settings.
    pub fn new(sim: &Simulation, script: Script, frames: u32, link: Conditions) -> Self {
        Self::configured(sim, script, frames, link, 0, |session, _| session)
    }

    pub fn configured(
        sim: &Simulation,
        script: Script,
        frames: u32,
        link: Conditions,
        delay: u32,
        configure: impl Fn(Session<u8>, u8) -> Session<u8>,
    ) -> Self {
        let mut test = Self::empty(sim, script, frames, SimulatedNetwork::new(link, 1));
        let places: Vec<_> = (0..sim.setup().player_count()).collect();
        places.iter().for_each(|&at| test.join(at, configure(seated(&places, at), at), delay));
        test
    }

    /// Adds a peer that has the match's first state.
    pub fn join(&mut self, address: u8, session: Session<u8>, delay: u32) {
        self.add(&self.start.clone(), address, session, delay).is_founder = true;
    }

    /// Adds a peer that has nothing but the rules.
    pub fn arrive(&mut self, address: u8, session: Session<u8>) -> &mut Peer {
        let fewest = self.start.catalog().rules().game.players.map_or(1, |it| it[0]);
        let stranger =
            Simulation::new(self.start.catalog().clone(), Setup::players(fewest).seed(99));
        self.add(&stranger.unwrap(), address, session, 0)
    }

    fn add(
        &mut self,
        sim: &Simulation,
        address: u8,
        session: Session<u8>,
        delay: u32,
    ) -> &mut Peer {
        let end = self.end();
        let session = session.input_delay(Frames(delay));
        let netplay = Netplay::new(sim, session, self.network.transport(address)).unwrap();
        let peer = Peer::new(sim, netplay.until(move |sim| sim.frame() >= end), delay);
        self.peers.push(Peer { address, admits: true, ..peer });
        self.peers.last_mut().unwrap()
    }

    /// Has one peer begin a rematch from the first state.
    pub fn rematch(&mut self, index: usize) {
        let peer = &mut self.peers[index];
        peer.netplay.rematch(&self.start).unwrap();
        peer.audit = Some(Audit::new(&self.start, peer.netplay.local_players()));
        (peer.sim, peer.events, peer.notices) = (self.start.clone(), Vec::new(), Vec::new());
    }

    /// The frame after the match's last.
    pub fn end(&self) -> Frame {
        Frame(self.start.frame().0 + self.frames)
    }

    /// Removes a peer as a crash would: its goodbye never arrives.
    pub fn crash(&mut self, index: usize) -> Peer {
        let address = self.peers[index].address;
        self.network.change_address(address, EMPTY);
        self.peers.iter().for_each(|to| self.network.set_route(EMPTY, to.address, cut()));
        self.peers.remove(index)
    }

    /// Sets the link from each of `from` to each of `to`.
    pub fn set_routes(&self, from: &[u8], to: &[u8], link: Conditions) {
        from.iter()
            .for_each(|&from| to.iter().for_each(|&to| self.network.set_route(from, to, link)));
    }

    /// Sets the links between two groups of addresses, both ways.
    pub fn set_links(&self, some: &[u8], others: &[u8], link: Conditions) {
        self.set_routes(some, others, link);
        self.set_routes(others, some, link);
    }

    /// Applies `change` to one peer's `Netplay`.
    pub fn alter(&mut self, index: usize, change: impl FnOnce(Netplay) -> Netplay) {
        let peer = self.peers.remove(index);
        self.peers.insert(index, Peer { netplay: change(peer.netplay), ..peer });
    }

    pub fn tick(&mut self) {
        assert!(self.try_tick().inspect(|error| eprintln!("{error}")).is_none());
    }

    /// Ticks every peer. One that fails is removed, and its error returned.
    pub fn try_tick(&mut self) -> Option<NetError> {
        let mut error = None;
        self.peers.retain_mut(|peer| {
            peer.is_paused || peer.tick(&self.script).map_err(|it| error = Some(it)).is_ok()
        });
        self.network.advance(TICK);
        error
    }

    pub fn run_for(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// Ticks until a peer fails.
    pub fn run_to_error(&mut self) -> NetError {
        (0..4000).find_map(|_| self.try_tick()).expect("no peer failed")
    }

    /// Ticks until `done`, and says how many ticks that took.
    pub fn run_until(&mut self, done: impl Fn(&Self) -> bool) -> u32 {
        let limit = 2000 + 60 * self.frames;
        let ticks = (0..limit).find(|_| {
            done(self) || {
                self.tick();
                false
            }
        });
        let frames: Vec<_> = self.peers.iter().map(|peer| peer.sim.frame()).collect();
        ticks.unwrap_or_else(|| panic!("the match hangs at {frames:?}"))
    }

    pub fn run_to(&mut self, frame: u32) {
        self.run_until(|test| test.peers[0].sim.frame().0 >= frame);
    }

    pub fn finish(&mut self) -> u32 {
        self.run_until(|test| test.peers.iter().all(|peer| peer.netplay.is_finished()))
    }

    /// Finishes, and checks that every peer confirmed the same match and saw no desync.
    pub fn finish_in_sync(&mut self) -> u32 {
        let ticks = self.finish();
        for peer in &self.peers {
            let longest = self.peers.iter().min_by_key(|it| it.audit().first).unwrap();
            assert!(
                longest.confirmed().ends_with(peer.confirmed())
                    && longest.audit().commands.ends_with(&peer.audit().commands),
                "two peers confirmed different matches"
            );
            assert_eq!(peer.sim.frame(), longest.sim.frame());
            assert_eq!(peer.confirmed().last().unwrap().1, peer.sim.checksum());
            assert!(!peer.events.iter().any(|event| matches!(event, Event::Desync { .. })));
            assert_eq!(peer.netplay.ledger().overflowed(), 0);
        }
        ticks
    }
}
