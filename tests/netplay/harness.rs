//! A test match: several peers on a simulated network, each checked by an [`Audit`].

use std::time::Duration;

use rollgas::{
    Frames, Input, Simulation,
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
    Session::players(
        places.iter().map(|&at| if at == address { Seat::Local } else { Seat::Remote(at) }),
    )
}

pub struct Peer {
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
        Self { sim: sim.clone(), netplay, audit, delay, events: Vec::new(), notices: Vec::new() }
    }

    pub fn tick(&mut self, script: &Script) -> Result<(), NetError> {
        let frame = self.sim.frame().0 + self.delay;
        let local = self.netplay.local_players().iter();
        let inputs: Vec<Input> = local.map(|player| script(frame, player.0).into()).collect();
        let first = self.notices.len();
        for event in self.netplay.advance(&mut self.sim, &inputs)? {
            match event {
                Event::Notice(notice) => self.notices.push(notice),
                other => self.events.push(other),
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

    pub fn join(&mut self, address: u8, session: Session<u8>, delay: u32) {
        let end = self.start.frame().0 + self.frames;
        let session = session.input_delay(Frames(delay));
        let netplay = Netplay::new(&self.start, session, self.network.transport(address)).unwrap();
        self.peers.push(Peer::new(
            &self.start,
            netplay.until(move |sim| sim.frame().0 >= end),
            delay,
        ));
    }

    /// Applies `change` to one peer's `Netplay`.
    pub fn alter(&mut self, index: usize, change: impl FnOnce(Netplay) -> Netplay) {
        let peer = self.peers.remove(index);
        self.peers.insert(index, Peer { netplay: change(peer.netplay), ..peer });
    }

    pub fn tick(&mut self) {
        self.peers.iter_mut().for_each(|peer| peer.tick(&self.script).unwrap());
        self.network.advance(TICK);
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
            assert!(
                peer.confirmed() == self.peers[0].confirmed(),
                "two peers confirmed different matches"
            );
            assert_eq!(peer.confirmed().last().unwrap().1, peer.sim.checksum());
            assert!(!peer.events.iter().any(|event| matches!(event, Event::Desync { .. })));
            assert_eq!(peer.netplay.ledger().overflowed(), 0);
        }
        ticks
    }
}
