//! The ways in which a match starts.

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;

use godot::prelude::*;
use rollgas::Simulation;
use rollgas::netplay::{Netplay, Seat, Session};
use rollgas::replay::Replay;

use crate::convert::{Fallible, player};
use crate::network::{self, RollgasNetwork};
use crate::pad::RollgasPad;
use crate::replay::Replayer;
use crate::rules::RollgasRules;
use crate::setup::RollgasSetup;
use crate::stage::{Recording, SharedStage, Stage};

/// A match that has started.
pub struct Running {
    pub stage: SharedStage,
    pub source: Source,
}

/// Where the frames come from.
pub enum Source {
    Live(Box<Live>),
    Replay(Box<Replayer>),
}

pub struct Live {
    pub netplay: Netplay,
    /// One for each local player.
    pub pads: Vec<Gd<RollgasPad>>,
    /// An offline match has none.
    pub port: Option<u16>,
}

pub struct Plan {
    pub rules: Gd<RollgasRules>,
    pub setup: Gd<RollgasSetup>,
}

impl Plan {
    pub fn offline(&self) -> Fallible<Running> {
        let sim = self.simulation(0)?;
        let netplay = Netplay::offline(&sim)?;
        self.run(sim, netplay, None)
    }

    pub fn seated(&self, network: &RollgasNetwork, seats: &[GString]) -> Fallible<Running> {
        let (sim, players) = (self.simulation(0)?, self.setup.bind().players());
        if seats.len() as i64 != players {
            let count = seats.len();
            return Err(
                format!("there are {count} seats for the set-up's {players} players").into()
            );
        }
        let seats = seats.iter().map(network::seat).collect::<Fallible<Vec<_>>>()?;
        let remote = |seat: &Seat<_>| if let Seat::Remote(at) = seat { Some(*at) } else { None };
        let others: Vec<_> = seats.iter().filter_map(remote).collect();
        self.online(network, sim, Session::players(seats), &others)
    }

    pub fn joining(&self, network: &RollgasNetwork, via: &GString, seat: i64) -> Fallible<Running> {
        let (via, player) = (network::address(via)?, player(seat)?);
        let sim = self.simulation(player.0.saturating_add(1))?;
        self.online(network, sim, Session::joining([player], [via]), &[via])
    }

    pub fn watching(
        &self,
        network: &RollgasNetwork,
        host: &GString,
        live: bool,
    ) -> Fallible<Running> {
        let host = network::address(host)?;
        let session = if live { Session::watching_live(host) } else { Session::watching(host) };
        self.online(network, self.simulation(0)?, session, &[host])
    }

    fn simulation(&self, seats: u8) -> Fallible<Simulation> {
        self.setup.bind().simulation(self.rules.bind().catalog()?, seats)
    }

    fn online(
        &self,
        network: &RollgasNetwork,
        sim: Simulation,
        session: Session<SocketAddr>,
        others: &[SocketAddr],
    ) -> Fallible<Running> {
        let (netplay, port) = network.open(&sim, session, others)?;
        self.run(sim, netplay, Some(port))
    }

    fn run(&self, sim: Simulation, netplay: Netplay, port: Option<u16>) -> Fallible<Running> {
        let netplay = netplay.until(self.setup.bind().end_condition()?);
        let pads = netplay.local_players().iter().map(|_| RollgasPad::new(sim.catalog())).collect();
        Ok(Running {
            stage: Rc::new(RefCell::new(Stage::Live(Box::new(sim)))),
            source: Source::Live(Box::new(Live { netplay, pads, port })),
        })
    }
}

pub fn replaying(bytes: &[u8]) -> Fallible<Running> {
    let recording = Recording::try_new(Replay::from_bytes(bytes)?, |it| it.play())?;
    let source = Source::Replay(Box::new(Replayer::new(&recording)));
    Ok(Running { stage: Rc::new(RefCell::new(Stage::Recorded(recording))), source })
}
