//! [`Netplay`], which runs one peer's side of a session.

mod desync_report;
mod tick;

use std::fmt;

use twox_hash::XxHash3_64;

use super::{
    ConfirmedFrame, Driver, Event, MAX_INPUT_SIZE, MAX_PLAYERS, MAX_PREDICTION, NetError,
    PeerStats, Session, Stats, Traffic, Transport,
    config::{input_bytes, input_size},
    ggrs_session::GgrsSession,
    link::{self, Link, MatchParameters},
    session::Settings,
};
use crate::api::ledger::Ledger;
use crate::api::{Game, SIMULATION_VERSION, Simulation, World};
use crate::base::ids::{Frame, Frames, Player};
use crate::base::pad::{Input, Pad};
use crate::data::catalog::describe;
use crate::sim::outputs::MatchResult;

/// The most frames that a spectator plays in a tick.
const SPECTATOR_TOP_SPEED: u32 = 8;
const LEDGER_CAPACITY: usize = 8192;

/// One peer's side of a session: rollback, lockstep, spectating or a sync test.
///
/// Call [`advance`](Self::advance) once a tick. Dropping it tells the other peers.
///
/// It stays on the thread that made it, since a browser's [`Transport`] cannot leave its own.
pub struct Netplay<G: Game = ()> {
    driver: Driver<G>,
    /// A spectator has no GGRS session, and a sync test no link.
    ggrs_session: Option<GgrsSession<G>>,
    link: Option<Link>,
    local: Vec<Player>,
    settings: Settings,
    differs_from_host: bool,
    finished: bool,
}

fn match_parameters<G: Game>(sim: &Simulation<G>) -> MatchParameters {
    MatchParameters {
        simulation_version: SIMULATION_VERSION,
        game_version: G::VERSION,
        input_size: input_size::<G::Input>() as u32,
        rules: sim.catalog().fingerprint().0,
        limits: XxHash3_64::oneshot(describe(&sim.catalog().0.limits).as_bytes()),
        players: sim.setup().player_count(),
        seed: sim.setup().seed_value(),
        setup: XxHash3_64::oneshot(&sim.setup().to_bytes()),
        starting_state: sim.checksum().0,
    }
}

impl<G: Game> Netplay<G> {
    /// A session that starts from `sim`'s present state, once every peer has agreed to it.
    ///
    /// # Errors
    /// The seats do not fit the set-up, or a setting is past its limit.
    pub fn new<T: Transport>(
        sim: &Simulation<G>,
        session: Session<T::Address>,
        transport: T,
    ) -> Result<Self, NetError> {
        let size = input_size::<G::Input>() as u64;
        NetError::check_range("the size of an input", size, 0, MAX_INPUT_SIZE as u64)?;
        let disconnected_input = input_bytes::<G::Input>(&Pad::disconnected().into()).collect();
        let settings = session.settings;
        let (config, addresses) =
            session.into_link_config(sim.setup().player_count().into(), disconnected_input)?;
        let local = link::players(config.seats).collect();
        Self::start(
            sim,
            Some(Link::new(link::indexed(transport, addresses), config, match_parameters(sim))),
            local,
            settings,
        )
    }

    /// A session with every player local, which rolls back `distance` frames on every tick and
    /// fails if a frame gives another result. It never mispredicts; the rollback checker does.
    ///
    /// # Errors
    /// `distance` is 0 or above [`MAX_PREDICTION`], or the set-up has no players or too many.
    pub fn sync_test(sim: &Simulation<G>, distance: Frames) -> Result<Self, NetError> {
        let players = sim.setup().player_count();
        NetError::check_range("the number of players", players.into(), 1, MAX_PLAYERS.into())?;
        NetError::check_range("the check distance", distance.0.into(), 1, MAX_PREDICTION.0.into())?;
        let settings = Settings { max_prediction: distance.0, history: 1, ..Settings::default() };
        Self::start(sim, None, (0..players).map(Player).collect(), settings)
    }

    fn start(
        sim: &Simulation<G>,
        link: Option<Link>,
        local: Vec<Player>,
        settings: Settings,
    ) -> Result<Self, NetError> {
        let ledger = Ledger::new(local.iter().copied(), LEDGER_CAPACITY);
        let (driver, ggrs_session) =
            Self::driver_and_session(sim, link.as_ref(), ledger, settings)?;
        Ok(Self {
            driver,
            ggrs_session,
            link,
            local,
            settings,
            differs_from_host: false,
            finished: false,
        })
    }

    fn driver_and_session(
        sim: &Simulation<G>,
        link: Option<&Link>,
        ledger: Ledger,
        settings: Settings,
    ) -> Result<(Driver<G>, Option<GgrsSession<G>>), NetError> {
        let prediction = settings.max_prediction.max(SPECTATOR_TOP_SPEED);
        let [prediction, window] = [prediction, prediction + settings.history].map(Frames);
        // Seconds of confirmed states are kept, so each takes only the memory that it needs.
        let mut driver =
            Driver::with_windows(sim, ledger, prediction, window, &sim.compact_snapshot())?;
        driver.checks_reruns = link.is_none();
        let ggrs_session = match link {
            Some(link) => {
                link.socket().map(|socket| GgrsSession::peer(link.config(), settings, socket))
            }
            None => {
                Some(GgrsSession::sync_test(sim.setup().player_count(), settings.max_prediction))
            }
        };
        Ok((driver, ggrs_session.transpose()?))
    }

    /// Ends the match with the first frame after which `over` holds. Give every peer the same
    /// condition, and let it read nothing but the simulation.
    ///
    /// The simulation rests on that frame until it is confirmed or undone, and
    /// [`Event::Finished`] follows only a confirmed end.
    #[must_use]
    pub fn until(mut self, over: impl Fn(&Simulation<G>) -> bool + Send + Sync + 'static) -> Self {
        self.driver.ends_when = Some(Box::new(over));
        self
    }

    /// Replaces the ledger, to change its [drift](Ledger::drift) or its capacity of 8,192
    /// unconfirmed cues. Call it before the first tick.
    #[must_use]
    pub fn with_ledger(mut self, ledger: Ledger) -> Self {
        self.driver.ledger = ledger;
        self
    }

    /// Runs `fault` in every step on this peer alone, to test how a game handles a desync.
    #[must_use]
    pub fn with_fault(mut self, fault: impl Fn(&mut World<'_, G>) + Send + Sync + 'static) -> Self {
        self.driver.fault = Some(Box::new(fault));
        self
    }

    /// Leaves this match and begins another from `sim`, with the same peers and settings. Each
    /// peer calls it in its own time, within the handshake's timeout.
    ///
    /// # Errors
    /// `sim` has another number of players.
    pub fn rematch(&mut self, sim: &Simulation<G>) -> Result<(), NetError> {
        let seats = self.link.as_ref().map_or(self.local.len(), |link| link.config().players());
        NetError::check_count(
            "seats for the set-up's players",
            seats,
            sim.setup().player_count().into(),
        )?;
        if let Some(link) = &mut self.link {
            link.restart(match_parameters(sim));
        }
        let (mut driver, ggrs_session) =
            Self::driver_and_session(sim, self.link.as_ref(), Ledger::new([], 0), self.settings)?;
        std::mem::swap(&mut driver.ledger, &mut self.driver.ledger);
        driver.ledger.clear();
        driver.ends_when = self.driver.ends_when.take();
        (self.driver, self.ggrs_session) = (driver, ggrs_session);
        (self.differs_from_host, self.finished) = (false, false);
        Ok(())
    }

    /// Plays one tick: reads the network, corrects any misprediction, steps if it can, and sends.
    /// `inputs` has one entry for each local player, in order.
    ///
    /// A tick steps no frame while connecting, stalled or letting a peer catch up. A button
    /// tapped on such a tick is pressed on the next frame.
    ///
    /// # Errors
    /// The handshake failed, the transport broke, a sync test found a fault, or `sim` or `inputs`
    /// are not this session's.
    pub fn advance(
        &mut self,
        sim: &mut Simulation<G>,
        inputs: &[Input<G::Input>],
    ) -> Result<Vec<Event>, NetError> {
        NetError::check_count("inputs for the local players", inputs.len(), self.local.len())?;
        self.tick(sim, Some(inputs))
    }

    /// Keeps the link alive without stepping, as during a pause. The other peers stall.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn wait(&mut self, sim: &mut Simulation<G>) -> Result<Vec<Event>, NetError> {
        self.tick(sim, None)
    }

    /// Disconnects a remote `player`'s peer from all peers. [`Event::Disconnected`] follows.
    pub fn disconnect(&mut self, player: Player) {
        if let Some(link) = self.link.as_mut().filter(|link| link.is_connected())
            && let Some(peer) = link.config().peer_of(player)
        {
            link.drop_endpoint(peer);
        }
    }

    /// The players at this peer, in order.
    pub fn local_players(&self) -> &[Player] {
        &self.local
    }

    /// Whether the match has reached its end; see [`until`](Self::until).
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// How the match ended, once no rollback can change that; see [`Event::Decided`].
    pub fn result(&self) -> Option<MatchResult> {
        self.driver.result()
    }

    /// The frames that the last tick confirmed, oldest first. Each frame of a match is listed
    /// exactly once, and is the same on every peer.
    pub fn just_confirmed(&self) -> impl Iterator<Item = ConfirmedFrame<'_, G::Input>> {
        self.driver.just_confirmed()
    }

    /// A confirmed frame within the session's [history](Session::history).
    pub fn confirmed_frame(&self, frame: Frame) -> Option<ConfirmedFrame<'_, G::Input>> {
        self.driver.confirmed_frame(frame)
    }

    /// The first frame that is not final.
    pub fn unconfirmed(&self) -> Frame {
        self.driver.unconfirmed()
    }

    /// The frame on which the next tick's input is played, input delay included.
    pub fn input_frame(&self) -> Frame {
        self.driver.absolute(self.driver.ggrs_frame() + self.settings.input_delay)
    }

    /// Rollbacks, stalls and pacing in this match.
    pub fn stats(&self) -> &Stats {
        self.driver.stats()
    }

    /// The state of the link to a remote player's peer, or from a spectator to its host. `None` for
    /// a local player.
    pub fn peer_stats(&self, player: Player) -> Option<PeerStats> {
        let link = self.link.as_ref()?;
        Some(link.peer_stats(link.config().peer_of(player)?))
    }

    /// The datagrams and bytes sent and received in this match.
    pub fn traffic(&self) -> Traffic {
        self.link.as_ref().map(Link::traffic).unwrap_or_default()
    }

    /// The ledger that tracks this session's cues and messages.
    pub fn ledger(&self) -> &Ledger {
        self.driver.ledger()
    }
}

impl<G: Game> fmt::Debug for Netplay<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Netplay");
        fields.field("local", &self.local).field("unconfirmed", &self.unconfirmed());
        fields.field("finished", &self.finished).finish_non_exhaustive()
    }
}
