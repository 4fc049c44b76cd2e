//! [`Netplay`], which runs one peer's side of a session.

mod desync_report;
mod replay;
mod seats;
mod tick;

use std::fmt;
use std::ops::RangeInclusive;

use super::config::input_size;
use super::driver::Driver;
use super::error::NetError;
use super::event::Event;
use super::ggrs_session::{Rollback, SyncTest};
use super::limits::{MAX_PLAYERS, MAX_PREDICTION};
use super::link::{Link, Plan};
use super::local_input::LocalInput;
use super::ring::ConfirmedFrame;
use super::session::{Seat, Session, Settings, check_delays};
use super::stats::{PeerStats, Stats, Traffic};
use super::transport::{AddressBook, Conditions, Port, SimulatedNetwork, Transport};
use crate::api::ledger::Ledger;
use crate::api::{Game, History, Simulation, World};
use crate::base::ids::{Frame, Frames, Player};
use crate::base::pad::Input;
use crate::formats::replay::Ending;
use crate::sim::outputs::MatchResult;

/// The most frames that a spectator or a newcomer plays in a tick, to catch up.
const TOP_SPEED: u32 = 8;
const LEDGER_CAPACITY: usize = 8192;

/// One peer's side of a session: rollback, lockstep, spectating or a sync test.
///
/// Call [`advance`](Self::advance) once a tick, and handle the events that it returns. To quit the
/// match, drop this value, which tells the other peers.
///
/// It is not `Send`, because a [`Transport`] in a browser cannot move between threads.
pub struct Netplay<G: Game = ()> {
    driver: Driver<G>,
    mode: Mode<G>,
    local: Vec<Player>,
    settings: Settings,
}

enum Mode<G: Game> {
    Online(Box<Online<G>>),
    SyncTest { session: SyncTest<G>, is_finished: bool },
}

struct Online<G: Game> {
    link: Link,
    port: Box<dyn Port>,
    /// `None` on a spectator, which plays only confirmed frames.
    rollback: Option<Rollback<G>>,
    input: LocalInput<G::Input>,
}

impl<G: Game> Online<G> {
    fn new(
        plan: Plan,
        port: Box<dyn Port>,
        sim: &Simulation<G>,
        settings: &Settings,
    ) -> Result<Self, NetError> {
        let input = LocalInput::new(
            plan.seats().count() as usize,
            settings.sticks,
            settings.input_delay.clone(),
        );
        let mut online = Self { link: Link::new(plan, sim)?, port, rollback: None, input };
        online.start_rollback(settings).map(|()| online)
    }

    fn start_rollback(&mut self, settings: &Settings) -> Result<(), NetError> {
        let has_players = self.link.plan().seats().count() > 0;
        self.rollback = has_players
            .then(|| Rollback::new(self.link.players(), settings.max_prediction))
            .transpose()?;
        Ok(())
    }
}

impl<G: Game> Drop for Online<G> {
    fn drop(&mut self) {
        self.link.close(false, &mut *self.port);
    }
}

fn driver_for<G: Game>(
    sim: &Simulation<G>,
    ledger: Ledger,
    settings: &Settings,
    is_online: bool,
) -> Result<Driver<G>, NetError> {
    let prediction = settings.max_prediction + TOP_SPEED;
    let windows = [prediction, prediction + settings.history].map(Frames);
    // Several seconds of confirmed states are kept, so they are compact, with no spare capacity.
    let mut driver =
        Driver::with_memory(sim, ledger, windows, History::compact, &sim.compact_snapshot())?;
    (driver.is_online, driver.checks_reruns) = (is_online, !is_online);
    Ok(driver)
}

impl<G: Game> Netplay<G> {
    /// Creates a session. The match starts from `sim`'s current state, once every peer has
    /// completed the handshake. A session that joins a running match starts once it has been
    /// admitted.
    ///
    /// # Errors
    /// The number of seats is not the number of players in `sim`'s set-up, or a setting is out of
    /// range.
    pub fn new<T: Transport>(
        sim: &Simulation<G>,
        session: Session<T::Address>,
        transport: T,
    ) -> Result<Self, NetError> {
        let settings = session.settings.clone();
        let (plan, addresses) =
            session.into_plan(sim.setup().player_count(), input_size::<G::Input>())?;
        Rollback::<G>::check_round_trip()?;
        let local = plan.seats().players().collect();
        let online =
            Online::new(plan, Box::new(AddressBook::new(transport, addresses)), sim, &settings)?;
        Self::start(sim, Mode::Online(Box::new(online)), local, settings)
    }

    /// Creates a session with only local players and no network. Offline play then has the same
    /// events, notices and replay as online play.
    ///
    /// # Errors
    /// The set-up has no players or too many.
    pub fn offline(sim: &Simulation<G>) -> Result<Self, NetError> {
        let seats = (0..sim.setup().player_count()).map(|_| Seat::Local);
        let nowhere = SimulatedNetwork::new(Conditions::default(), 0).transport(0);
        Self::new(sim, Session::players(seats).history(Frames(1)), nowhere)
    }

    /// Creates a session that tests determinism, with only local players. On every tick it rolls
    /// back `distance` frames and plays them again, and [`advance`](Self::advance) fails if a frame
    /// gives a different state.
    ///
    /// It always plays the same inputs again. To test wrong predictions too, use `check_rollback`.
    ///
    /// # Errors
    /// `distance` is 0 or above [`MAX_PREDICTION`], or the set-up has no players or too many.
    pub fn sync_test(sim: &Simulation<G>, distance: Frames) -> Result<Self, NetError> {
        let players = sim.setup().player_count();
        NetError::check_range("the number of players", players.into(), 1, MAX_PLAYERS.into())?;
        NetError::check_range("the check distance", distance.0.into(), 1, MAX_PREDICTION.0.into())?;
        let settings = Settings { max_prediction: distance.0, history: 1, ..Settings::default() };
        let mode =
            Mode::SyncTest { session: SyncTest::new(players, distance.0)?, is_finished: false };
        Self::start(sim, mode, (0..players).map(Player).collect(), settings)
    }

    fn start(
        sim: &Simulation<G>,
        mode: Mode<G>,
        local: Vec<Player>,
        settings: Settings,
    ) -> Result<Self, NetError> {
        let ledger = Ledger::new(local.iter().copied(), LEDGER_CAPACITY);
        let driver = driver_for(sim, ledger, &settings, matches!(mode, Mode::Online(_)))?;
        Ok(Self { driver, mode, local, settings })
    }

    /// Replaces the driver with one that starts from `sim`, and returns the old one. The ledger,
    /// once cleared, and the end condition carry over.
    fn restart_driver(&mut self, sim: &Simulation<G>) -> Result<Driver<G>, NetError> {
        let mut driver =
            driver_for(sim, Ledger::new([], 0), &self.settings, self.driver.is_online)?;
        std::mem::swap(&mut driver.ledger, &mut self.driver.ledger);
        driver.ledger.clear();
        driver.ends_when = self.driver.ends_when.take();
        Ok(std::mem::replace(&mut self.driver, driver))
    }

    fn online(&self) -> Option<&Online<G>> {
        if let Mode::Online(online) = &self.mode { Some(online) } else { None }
    }

    fn link(&self) -> Option<&Link> {
        self.online().map(|it| &it.link)
    }

    fn with_link(&mut self, act: impl FnOnce(&mut Link)) {
        if let Mode::Online(online) = &mut self.mode {
            act(&mut online.link);
        }
    }

    /// Sets when the match ends: after the first frame for which `over` returns true. Give every
    /// peer the same condition, and let it read nothing but the simulation.
    ///
    /// The simulation then waits on that frame. If the frame is confirmed, [`Event::Finished`]
    /// follows. If a rollback undoes the end, play goes on.
    #[must_use]
    pub fn until(mut self, over: impl Fn(&Simulation<G>) -> bool + Send + Sync + 'static) -> Self {
        self.driver.ends_when = Some(Box::new(over));
        self
    }

    /// Replaces the ledger, which tracks cues across rollbacks. Use this to change its
    /// [drift](Ledger::drift), or its default capacity of 8,192 unconfirmed cues. Call it before
    /// the first tick.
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

    /// Changes each packet that this peer sends before it is encrypted, as a dishonest peer could.
    #[doc(hidden)] // For the fuzzers; no part of the API.
    #[must_use]
    pub fn with_forgery(mut self, forge: impl FnMut(&mut Vec<u8>) + Send + 'static) -> Self {
        self.with_link(|link| link.set_forgery(Box::new(forge)));
        self
    }

    /// Leaves this match and starts a new one from `sim`, with the same settings and the peers that
    /// are still connected. Every peer must call it. They need not do so at the same moment, but
    /// must within the handshake timeout.
    ///
    /// # Errors
    /// `sim` has a different number of players from this match.
    pub fn rematch(&mut self, sim: &Simulation<G>) -> Result<(), NetError> {
        let (seats, players) = (
            self.link().map_or(self.local.len(), |it| it.players().into()),
            sim.setup().player_count(),
        );
        NetError::check_count("seats for the set-up's players", seats, players.into())?;
        match &mut self.mode {
            Mode::Online(online) => {
                // A goodbye may be waiting. Whatever else is wrong ends with this match.
                _ = online.link.receive(&mut *online.port);
                let link = Link::new(online.link.plan_rematch(), sim)?;
                std::mem::replace(&mut online.link, link).close(true, &mut *online.port);
                online.input =
                    LocalInput::new(self.local.len(), self.settings.sticks, online.input.range());
                online.start_rollback(&self.settings)?;
            }
            Mode::SyncTest { session, is_finished } => {
                (*session, *is_finished) =
                    (SyncTest::new(players, self.settings.max_prediction)?, false);
            }
        }
        self.restart_driver(sim).map(drop)
    }

    /// Runs one tick: receives packets, rolls back if a prediction was wrong, plays the next frame
    /// if it can, and sends packets. `inputs` has one entry for each local player, in order.
    ///
    /// A tick plays no frame while the session is connecting, waiting for remote input, or letting
    /// a slower peer catch up. A button that is tapped on such a tick is not lost, but is pressed
    /// on the next frame.
    ///
    /// # Errors
    /// - The handshake or the join failed, or the transport broke.
    /// - A sync test found a frame that is not deterministic.
    /// - `sim` is not as the session left it, or `inputs` has the wrong length.
    /// - A command was queued for a player who is not local.
    pub fn advance(
        &mut self,
        sim: &mut Simulation<G>,
        inputs: &[Input<G::Input>],
    ) -> Result<Vec<Event>, NetError> {
        NetError::check_count("inputs for the local players", inputs.len(), self.local.len())?;
        self.tick(sim, Some(inputs))
    }

    /// Keeps the connection alive without playing a frame. Call it in place of
    /// [`advance`](Self::advance) while the game is paused. The other peers stall meanwhile.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn wait(&mut self, sim: &mut Simulation<G>) -> Result<Vec<Event>, NetError> {
        self.tick(sim, None)
    }

    /// Changes the input delay during a match. The delay moves towards the new value by one frame
    /// each tick. It shrinks only while no button changes, so that no press is lost or doubled.
    ///
    /// # Errors
    /// `delay` is above [`MAX_INPUT_DELAY`](super::MAX_INPUT_DELAY).
    pub fn set_input_delay(&mut self, delay: Frames) -> Result<(), NetError> {
        self.set_input_delay_by_ping(delay..=delay)
    }

    /// Makes the input delay automatic from now on. It follows half of the longest ping to another
    /// peer, and stays within `delays`.
    ///
    /// # Errors
    /// The range is empty, or goes above [`MAX_INPUT_DELAY`](super::MAX_INPUT_DELAY).
    pub fn set_input_delay_by_ping(
        &mut self,
        delays: RangeInclusive<Frames>,
    ) -> Result<(), NetError> {
        let delays = delays.start().0..=delays.end().0;
        check_delays(&delays)?;
        if let Mode::Online(online) = &mut self.mode {
            online.input.set_range(delays);
        }
        Ok(())
    }

    /// The current input delay.
    pub fn input_delay(&self) -> Frames {
        Frames(self.online().map_or(0, |it| it.input.delay))
    }

    /// The players at this peer, in order.
    pub fn local_players(&self) -> &[Player] {
        &self.local
    }

    /// Whether the match is over at this peer; see [`Event::Finished`].
    pub fn is_finished(&self) -> bool {
        match &self.mode {
            Mode::Online(online) => online.link.is_finished(),
            Mode::SyncTest { is_finished, .. } => *is_finished,
        }
    }

    /// The match's result, once a majority of the seats agree on it; see [`Event::Decided`].
    pub fn result(&self) -> Option<MatchResult> {
        self.link().map_or(self.driver.result(), Link::result)
    }

    /// How the match ended for this peer, or `None` if it has not ended yet.
    ///
    /// If the match has a result, the ending says whether a majority agreed on the latest one. If
    /// it has none, the ending says why the match finished.
    pub fn ending(&self) -> Option<Ending> {
        let offline = || {
            self.result().map(|_| Ending::Agreed).or(self.is_finished().then_some(Ending::NoResult))
        };
        self.link().map_or_else(offline, Link::ending)
    }

    /// The frames that the last tick confirmed, oldest first. Each frame of a match is listed
    /// exactly once, and is the same on every peer.
    pub fn just_confirmed(&self) -> impl Iterator<Item = ConfirmedFrame<'_, G::Input>> {
        self.driver.just_confirmed()
    }

    /// A confirmed frame, or `None` if `frame` is unconfirmed or older than the session's
    /// [history](Session::history).
    pub fn confirmed_frame(&self, frame: Frame) -> Option<ConfirmedFrame<'_, G::Input>> {
        self.driver.confirmed_frame(frame)
    }

    /// The first frame that is not confirmed. No earlier frame will be rolled back.
    pub fn unconfirmed(&self) -> Frame {
        self.driver.unconfirmed()
    }

    /// The frame on which the next tick's input will be played, allowing for the input delay.
    pub fn input_frame(&self) -> Frame {
        self.driver.absolute(self.driver.ggrs_frame() + self.input_delay().0)
    }

    /// Rollbacks, stalls and pacing in this match.
    pub fn stats(&self) -> &Stats {
        self.driver.stats()
    }

    /// The ping and other figures for a remote player's peer. On a spectator, they are for its
    /// host.
    ///
    /// Returns `None` for a local player, for a seat that has always been empty, and until the
    /// session is connected.
    pub fn peer_stats(&self, player: Player) -> Option<PeerStats> {
        self.link()?.peer_stats(player)
    }

    /// The datagrams and bytes sent and received in this match.
    pub fn traffic(&self) -> Traffic {
        self.link().map(Link::traffic).unwrap_or_default()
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
        fields.field("finished", &self.is_finished()).finish_non_exhaustive()
    }
}
