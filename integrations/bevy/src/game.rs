//! The simulation, with the driver that rolls it back.

use std::any::Any;
use std::fmt;
use std::hash::Hash;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;
use bevy_ggrs::Session;
use bevy_ggrs::ggrs::{self, Config, GameStateCell, GgrsRequest, InputStatus};
use rollgas::ledger::{Ledger, Notice};
use rollgas::netplay::{
    self, Driver, Event, GgrsConfig, GgrsInput, MAX_HISTORY, NetError, Transport,
};
use rollgas::{Command, Frame, Frames, Game, Input, Player, Simulation};

use crate::socket::WeakSocket;

const LEDGER_CAPACITY: usize = 8192;

/// The resource that holds the running match. It dereferences to its [`Simulation`], which only the
/// session changes.
///
/// Inserting one starts it, and replaces any other match. Removing it tells the other peers that
/// this one has left.
#[derive(Resource)]
pub struct Match<G: Game = ()> {
    sim: Simulation<G>,
    driver: Driver<G>,
    pub(crate) stage: Stage,
    local: Vec<Player>,
    socket: Option<Arc<dyn Any + Send + Sync>>,
    /// Whether it has remote players but no guard, and so no handshake, encryption or packet
    /// checks.
    is_unguarded: bool,
    /// The highest frame count that the session has reached.
    newest: ggrs::Frame,
    notices: Vec<Notice>,
    error: Option<NetError>,
}

pub(crate) enum Stage {
    /// The plugin has yet to start it.
    New(SessionSource),
    Playing,
    Stopped,
}

pub(crate) enum SessionSource {
    /// The game inserts its own session.
    Game,
    /// The plugin makes one, with every player local.
    Offline,
    /// A `Session<C>`, for a `C` that only the plugin can name.
    Online(Box<dyn Any + Send + Sync>),
}

impl<G: Game> Match<G> {
    /// Creates a match against other peers, with the same handshake, encryption and packet checks
    /// as a [`Netplay`](netplay::Netplay). The plugins' configuration must be `GgrsConfig<G,
    /// T::Address>`.
    ///
    /// # Errors
    /// The seats do not fit the set-up, a seat is empty, or a setting is past its limit.
    pub fn online<T>(
        sim: Simulation<G>,
        session: netplay::Session<T::Address>,
        transport: T,
    ) -> Result<Self, NetError>
    where
        T: Transport<Address: Eq + Hash + Send + Sync> + Send + Sync,
    {
        let refused = |error: ggrs::GgrsError| NetError::Ggrs(error.to_string());
        let rate = sim.catalog().ticks_per_second().0 as usize;
        let builder = session.ggrs_builder::<GgrsConfig<G, T::Address>>()?;
        let socket = Arc::new(Mutex::new(None));
        let p2p = builder
            .with_fps(rate)
            .and_then(|it| it.start_p2p_session(WeakSocket::new(&socket)))
            .map_err(refused)?;
        let local = players(p2p.local_player_handles());
        let ledger = Ledger::new(local.iter().copied(), LEDGER_CAPACITY);
        let window = Frames(p2p.max_prediction() as u32);
        let (driver, guarded) = Driver::over(&sim, ledger, window, session, transport)?;
        *socket.lock().unwrap_or_else(PoisonError::into_inner) = Some(guarded);
        let source = SessionSource::Online(Box::new(Session::P2P(p2p)));
        Ok(Self { socket: Some(socket), ..Self::with_driver(sim, driver, local, source) })
    }

    /// Makes a match with every player local, and no network.
    pub fn offline(sim: Simulation<G>) -> Self {
        let everyone = (0..sim.setup().player_count().into()).collect();
        Self::without_guard(sim, everyone, 0, SessionSource::Offline)
    }

    /// Creates a match for a GGRS session of your own, such as a sync test. The session must not
    /// have advanced yet. Insert and remove the match and the session together. The session's
    /// player handles are the set-up's player numbers.
    ///
    /// A peer-to-peer session made this way has no handshake, encryption or packet checks. Use
    /// [`online`](Self::online) to get them.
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
        let is_unguarded = local.len() < players;
        if is_unguarded {
            warn!("this match has no handshake, encryption or packet checks; use `Match::online`");
        }
        Ok(Self { is_unguarded, ..Self::without_guard(sim, local, window, SessionSource::Game) })
    }

    fn without_guard(
        sim: Simulation<G>,
        local: Vec<usize>,
        window: usize,
        source: SessionSource,
    ) -> Self {
        let local = players(local);
        let ledger = Ledger::new(local.iter().copied(), LEDGER_CAPACITY);
        let window = Frames(window.min(MAX_HISTORY.0 as usize) as u32);
        let driver = Driver::new(&sim, ledger, window).expect("the window is within the limit");
        Self::with_driver(sim, driver, local, source)
    }

    fn with_driver(
        sim: Simulation<G>,
        driver: Driver<G>,
        local: Vec<Player>,
        source: SessionSource,
    ) -> Self {
        let (socket, is_unguarded, newest, notices, error) = Default::default();
        let stage = Stage::New(source);
        Self { sim, driver, stage, local, socket, is_unguarded, newest, notices, error }
    }

    /// The first frame that can still be rolled back.
    pub fn unconfirmed(&self) -> Frame {
        self.driver.unconfirmed()
    }

    /// The driver, which has the final result, the latest confirmed frames and the rollbacks so far.
    pub fn driver(&self) -> &Driver<G> {
        &self.driver
    }

    /// Sends a local player's command with their next input.
    ///
    /// # Errors
    /// The rules refuse the command, the player is not local, or the session is unguarded and so
    /// cannot carry it to the other peers.
    pub fn command(&mut self, player: Player, command: Command) -> Result {
        if self.is_unguarded {
            return Err("a command reaches other peers only in a `Match::online`".into());
        }
        if !self.local.contains(&player) {
            return Err(format!("player {player} is not at this peer").into());
        }
        Ok(self.sim.command(player, command)?)
    }

    /// Stops the match, tells the other peers that this one has left, and frees the transport's
    /// port at once. The match can still be read and drawn.
    pub fn leave(&mut self) {
        (self.stage, self.socket) = (Stage::Stopped, None);
    }

    /// Whether the match has been left or abandoned, or has failed.
    pub fn is_stopped(&self) -> bool {
        matches!(self.stage, Stage::Stopped)
    }

    pub(crate) fn fail(&mut self, error: NetError) {
        self.error.get_or_insert(error);
        self.leave();
    }

    /// Plays the frame that brings the session's count to `frame`.
    pub(crate) fn step(
        &mut self,
        inputs: impl Iterator<Item = (Input<G::Input>, InputStatus)>,
        frame: ggrs::Frame,
        confirmed: ggrs::Frame,
    ) {
        let inputs = inputs.map(|(input, status)| match status {
            // A driver with no guard would refuse a prediction.
            InputStatus::Predicted if self.is_unguarded => {
                (GgrsInput(input), InputStatus::Confirmed)
            }
            _ => (GgrsInput(input), status),
        });
        let inputs = inputs.collect();
        self.serve(GgrsRequest::AdvanceFrame { inputs });
        // A new frame is a tick's last request. One update may have more ticks than the driver
        // keeps frames, so each is settled as it ends.
        if frame > self.newest && self.is_playing() {
            self.newest = frame;
            self.settle(confirmed);
        }
    }

    pub(crate) fn load(&mut self, frame: ggrs::Frame) {
        self.serve(GgrsRequest::LoadGameState { cell: GameStateCell::default(), frame });
    }

    /// What has happened since the last call.
    pub(crate) fn report(
        &mut self,
        confirmed: ggrs::Frame,
    ) -> (impl Iterator<Item = Notice>, Vec<Event>, Option<NetError>) {
        let mut events = Vec::new();
        if self.is_playing() {
            self.settle(confirmed);
            match self.driver.events() {
                Ok(news) => events = news,
                Err(error) => self.fail(error),
            }
        }
        if events.iter().any(|it| matches!(it, Event::Abandoned { .. })) {
            self.leave();
        }
        let error = self.error.take();
        (self.notices.drain(..), events, error)
    }

    fn is_playing(&self) -> bool {
        matches!(self.stage, Stage::Playing)
    }

    fn serve(&mut self, request: GgrsRequest<GgrsConfig<G>>) {
        if self.is_playing()
            && let Err(error) = self.driver.serve_part(&mut self.sim, [request])
        {
            self.fail(error);
        }
    }

    fn settle(&mut self, confirmed: ggrs::Frame) {
        match self.driver.settle(&mut self.sim, confirmed) {
            Ok(notices) => self.notices.extend(notices),
            Err(error) => self.fail(error),
        }
    }
}

fn players(handles: Vec<usize>) -> Vec<Player> {
    handles.into_iter().map(|it| Player(it as u8)).collect()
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
