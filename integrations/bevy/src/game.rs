//! The simulation, with the history and the ledger that a session needs.

use std::fmt;
use std::ops::Deref;

use bevy::prelude::*;
use bevy_ggrs::Session;
use bevy_ggrs::ggrs::{self, Config};
use rollgas::ledger::{Ledger, Notice};
use rollgas::{Frame, Frames, Game, History, Input, Player, Simulation};

const LEDGER_CAPACITY: usize = 8192;

/// The match that a session plays. It reads as its [`Simulation`], which only the session changes.
///
/// Insert it and remove it together with the session.
#[derive(Resource)]
pub struct Match<G: Game = ()> {
    sim: Simulation<G>,
    /// The simulation's frame at the session's frame 0.
    origin: Frame,
    unconfirmed: Frame,
    history: History,
    inputs: Vec<Input<G::Input>>,
    ledger: Ledger,
}

impl<G: Game> Match<G> {
    /// Makes a match for a session that has not yet advanced. The session's player handles are the
    /// set-up's player numbers.
    ///
    /// # Errors
    /// The session and the set-up have different numbers of players.
    pub fn new<C: Config>(
        sim: Simulation<G>,
        session: &Session<C>,
    ) -> Result<Self, PlayerCountError> {
        let (players, window, local) = match session {
            Session::SyncTest(it) => {
                (it.num_players(), it.max_prediction(), (0..it.num_players()).collect())
            }
            Session::P2P(it) => (it.num_players(), it.max_prediction(), it.local_player_handles()),
            Session::Spectator(it) => (it.num_players(), 0, Vec::new()),
        };
        let setup = sim.setup().player_count();
        if players != usize::from(setup) {
            return Err(PlayerCountError { session: players, setup });
        }
        Ok(Self {
            origin: sim.frame(),
            unconfirmed: sim.frame(),
            // A session can go back over its prediction window, and the frame on either side.
            history: History::new(&sim, Frames(window as u32 + 2)),
            inputs: Vec::with_capacity(players),
            ledger: Ledger::new(local.into_iter().map(|it| Player(it as u8)), LEDGER_CAPACITY),
            sim,
        })
    }

    /// The first frame that is not final. Announce a result only once this has passed its frame.
    pub fn unconfirmed(&self) -> Frame {
        self.unconfirmed
    }

    pub(crate) fn step(&mut self, inputs: impl Iterator<Item = Input<G::Input>>) {
        self.inputs.clear();
        self.inputs.extend(inputs);
        self.sim.step(&self.inputs);
        self.history.save(&mut self.sim);
        self.ledger.record(&self.sim);
    }

    pub(crate) fn load(&mut self, frame: ggrs::Frame) -> Result {
        let target = self.absolute(frame);
        if !self.history.frames().contains(&target) {
            let why = "insert the match together with its session";
            return Err(format!("rollgas has no snapshot of frame {frame}; {why}").into());
        }
        Ok(self.history.restore(&mut self.sim, target)?)
    }

    pub(crate) fn settle(&mut self, confirmed: ggrs::Frame) -> &[Notice] {
        self.unconfirmed = self.absolute(confirmed.saturating_add(1)).min(self.sim.frame());
        self.ledger.settle(self.unconfirmed)
    }

    fn absolute(&self, frame: ggrs::Frame) -> Frame {
        Frame(self.origin.0.saturating_add(frame.try_into().unwrap_or(0)))
    }
}

impl<G: Game> Deref for Match<G> {
    type Target = Simulation<G>;

    fn deref(&self) -> &Simulation<G> {
        &self.sim
    }
}

/// A session and a set-up have different numbers of players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayerCountError {
    /// The number of players in the GGRS session.
    pub session: usize,
    /// The number of players in the simulation's set-up.
    pub setup: u8,
}

impl fmt::Display for PlayerCountError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the session has {} players, and the set-up {}", self.session, self.setup)
    }
}

impl std::error::Error for PlayerCountError {}
