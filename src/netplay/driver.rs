//! Carries out GGRS's save, load and advance requests on a simulation.

use std::{fmt, hash::Hash, ops::Range};

use ggrs::{GgrsRequest, InputStatus, NonBlockingSocket};

use super::config::{input_bytes, input_size, unmarked};
use super::error::NetError;
use super::event::Event;
use super::ggrs_session::Rollback;
use super::guard::{GuardedSocket, GuardedTransport, SharedGuard};
use super::limits::MAX_HISTORY;
use super::link::{Link, Record};
use super::ring::{ConfirmedFrame, FrameRing};
use super::session::Session;
use super::stats::Stats;
use super::transport::{GgrsTransport, Transport};
use crate::api::ledger::{Ledger, Notice};
use crate::api::{Game, History, Simulation, World};
use crate::base::command::CommandLog;
use crate::base::ids::{Frame, Frames, Player};
use crate::base::pad::{Input, Pad};
use crate::sim::outputs::MatchResult;
use crate::state::Snapshot;

type EndCondition<G> = Box<dyn Fn(&Simulation<G>) -> bool + Send + Sync>;
type Fault<G> = Box<dyn Fn(&mut World<'_, G>) + Send + Sync>;

/// Connects a simulation to a GGRS session that your game runs itself. It carries out GGRS's save,
/// load and advance requests, and tracks cues and messages in a [`Ledger`].
///
/// Create it with [`guarded`](Self::guarded) if the session has remote players, or else with
/// [`new`](Self::new). Then pass each tick's requests to [`serve`](Self::serve).
pub struct Driver<G: Game = ()> {
    ring: FrameRing<G>,
    /// The frames from the last confirmed one on.
    history: History,
    pub(super) ledger: Ledger,
    /// The simulation's frame at GGRS's frame 0. The other frame numbers here count from it.
    start_frame: u32,
    /// GGRS's current frame. It keeps counting after the match ends, while the simulation waits.
    ggrs_frame: u32,
    /// The frame after the match's last. A rollback can clear it.
    end: Option<u32>,
    just_confirmed: Range<u32>,
    inputs: Vec<Input<G::Input>>,
    /// The commands of the frames that can still be played again.
    pub(super) commands: CommandLog,
    /// The first frame that has never been played.
    unplayed: u32,
    /// Whether inputs and commands arrive through a link. If not, every player must be local.
    pub(super) is_online: bool,
    /// The link of a game's own GGRS session.
    guard: Option<SharedGuard>,
    pub(super) stats: Stats,
    /// Whether a re-simulated frame is compared with its previous run. GGRS's sync test alone would
    /// miss a difference between a frame's first run and its later ones.
    pub(super) checks_reruns: bool,
    pub(super) ends_when: Option<EndCondition<G>>,
    pub(super) fault: Option<Fault<G>>,
}

impl<G: Game> Driver<G> {
    /// Creates a driver for a session with no remote players, such as a sync test. It starts from
    /// `sim`'s current state.
    ///
    /// Set `window` to GGRS's prediction window. A larger value keeps confirmed states for longer.
    ///
    /// # Errors
    /// `window` is above twice [`MAX_HISTORY`].
    pub fn new(sim: &Simulation<G>, ledger: Ledger, window: Frames) -> Result<Self, NetError> {
        Self::with_memory(sim, ledger, [window; 2], History::new, &sim.snapshot())
    }

    /// Creates a driver for a peer-to-peer session that uses [`GgrsConfig`](super::GgrsConfig).
    /// Also returns the socket that you must start that session with. It wraps your `socket` in a
    /// *guard*, which adds [`Netplay`](super::Netplay)'s handshake, encryption, packet checks and
    /// handling of disconnects.
    ///
    /// `session` gives the timeouts, the keys, and the same seats that you give to GGRS. GGRS still
    /// controls the input delay, the prediction window and the pacing. Nobody can join once the
    /// match has started.
    ///
    /// # Errors
    /// The seats do not match the players in `sim`'s set-up, or a setting is out of range.
    pub fn guarded<S, A>(
        sim: &Simulation<G>,
        ledger: Ledger,
        window: Frames,
        session: Session<A>,
        socket: S,
    ) -> Result<(Self, GuardedSocket<S, A>), NetError>
    where
        S: NonBlockingSocket<A> + 'static,
        A: Clone + Eq + Hash + fmt::Debug + Send + Sync + 'static,
    {
        let (driver, socket) =
            Self::over(sim, ledger, window, session, GgrsTransport::new(socket))?;
        Ok((driver, GuardedSocket(socket)))
    }

    /// As [`guarded`](Self::guarded), over a [`Transport`] in place of a GGRS socket.
    ///
    /// # Errors
    /// As for [`guarded`](Self::guarded).
    pub fn over<T: Transport>(
        sim: &Simulation<G>,
        ledger: Ledger,
        window: Frames,
        session: Session<T::Address>,
        transport: T,
    ) -> Result<(Self, GuardedTransport<T>), NetError> {
        Rollback::<G>::check_round_trip()?;
        let (plan, addresses) =
            session.into_plan(sim.setup().player_count(), input_size::<G::Input>())?;
        let (socket, guard) = GuardedTransport::new(sim, plan, addresses, transport)?;
        Ok((
            Self { is_online: true, guard: Some(guard), ..Self::new(sim, ledger, window)? },
            socket,
        ))
    }

    /// Creates a driver that can roll back `prediction` frames, and keeps `window` frames of
    /// confirmed states. Each of those starts as a copy of `start`, with the same capacity.
    pub(super) fn with_memory(
        sim: &Simulation<G>,
        ledger: Ledger,
        [prediction, window]: [Frames; 2],
        history: fn(&Simulation<G>, Frames) -> History,
        start: &Snapshot,
    ) -> Result<Self, NetError> {
        NetError::check_range("the window", window.0.into(), 0, 2 * u64::from(MAX_HISTORY.0))?;
        let players = usize::from(sim.setup().player_count());
        Ok(Self {
            // Room for the oldest state that can be loaded, the window, and this tick's new frame.
            ring: FrameRing::new(start, players, window.0 + 2),
            history: history(sim, Frames(prediction.0 + 2)),
            ledger,
            start_frame: sim.frame().0,
            ggrs_frame: 0,
            end: None,
            just_confirmed: 0..0,
            inputs: Vec::with_capacity(players),
            commands: CommandLog::default(),
            unplayed: 0,
            is_online: false,
            guard: None,
            stats: Stats::default(),
            checks_reruns: false,
            ends_when: None,
            fault: None,
        })
    }

    /// Carries out the requests that one call of GGRS's `advance_frame` returned, and returns the
    /// ledger's notices. It allocates only when the state's tables have grown, or for a guard's
    /// packets.
    ///
    /// `confirmed` is the newest frame whose inputs are final. What to pass depends on the GGRS
    /// session:
    ///
    /// - Peer-to-peer: its `confirmed_frame()`, read before you poll the session again.
    /// - Spectator: `i32::MAX`.
    /// - Sync test: `current_frame() - check_distance - 1`.
    ///
    /// # Errors
    /// - The handshake failed.
    /// - `sim` is not as the driver left it.
    /// - The GGRS session has a different number of players, or a larger prediction window.
    /// - The GGRS session has remote players, and the driver has no guard.
    pub fn serve<C>(
        &mut self,
        sim: &mut Simulation<G>,
        requests: impl IntoIterator<Item = GgrsRequest<C>>,
        confirmed: ggrs::Frame,
    ) -> Result<&[Notice], NetError>
    where
        C: ggrs::Config<Input: Into<Input<G::Input>>>,
    {
        let mut requests = requests.into_iter().peekable();
        // Only a peer-to-peer session stalls.
        if !self.is_online && requests.peek().is_none() && confirmed != ggrs::Frame::MAX {
            return self.begin(sim).and(Err(NetError::Unguarded));
        }
        let before = self.ggrs_frame;
        self.serve_part(sim, requests)?;
        self.stats.stalls += u64::from(self.ggrs_frame == before && !self.is_abandoned());
        self.settle(sim, confirmed)
    }

    /// The first half of [`serve`](Self::serve), for a framework that hands over a tick's requests
    /// one at a time, as bevy_ggrs does. Call [`settle`](Self::settle) after the tick's last
    /// request.
    ///
    /// # Errors
    /// As for `serve`.
    pub fn serve_part<C>(
        &mut self,
        sim: &mut Simulation<G>,
        requests: impl IntoIterator<Item = GgrsRequest<C>>,
    ) -> Result<(), NetError>
    where
        C: ggrs::Config<Input: Into<Input<G::Input>>>,
    {
        self.begin(sim)?;
        if let Some(guard) = &self.guard {
            guard.lock().exchange_commands(sim, &mut self.commands)?;
        }
        let plays = !self.is_abandoned();
        let is_due = |it: &GgrsRequest<C>| plays || matches!(it, GgrsRequest::SaveGameState { .. });
        self.carry_out(sim, requests.into_iter().filter(is_due))
    }

    /// The second half of [`serve`](Self::serve). It confirms frames up to `confirmed`, and returns
    /// the ledger's notices.
    ///
    /// # Errors
    /// `sim` is not where the driver left it.
    pub fn settle(
        &mut self,
        sim: &mut Simulation<G>,
        confirmed: ggrs::Frame,
    ) -> Result<&[Notice], NetError> {
        self.begin(sim)?;
        if self.is_abandoned() {
            return self.abandon(sim);
        }
        self.confirm(confirmed);
        if let Some(mut guard) = self.guard.as_ref().map(SharedGuard::lock) {
            self.report(&mut guard.link);
            guard.follow(self.absolute(self.ggrs_frame).0);
        }
        Ok(self.ledger.notices())
    }

    fn is_abandoned(&self) -> bool {
        self.guard.as_ref().is_some_and(|it| it.lock().link.is_abandoned())
    }

    /// Returns a guarded session's events since the last call. They can be any [`Event`] except
    /// `Notice`, since [`serve`](Self::serve) returns the notices.
    ///
    /// # Errors
    /// The handshake failed.
    pub fn events(&mut self) -> Result<Vec<Event>, NetError> {
        self.guard.as_ref().map_or(Ok(Vec::new()), |it| it.lock().take_events())
    }

    pub(super) fn carry_out<C>(
        &mut self,
        sim: &mut Simulation<G>,
        requests: impl IntoIterator<Item = GgrsRequest<C>>,
    ) -> Result<(), NetError>
    where
        C: ggrs::Config<Input: Into<Input<G::Input>>>,
    {
        for request in requests {
            match request {
                // `step` has already saved the state, so GGRS gets only its checksum.
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(
                        frame,
                        None,
                        self.ring.get(frame as u32).map(|it| it.checksum.0.into()),
                    );
                }
                GgrsRequest::LoadGameState { frame, .. } => self.load(sim, frame as u32)?,
                GgrsRequest::AdvanceFrame { inputs } => {
                    let statuses = inputs.iter().take(u64::BITS as usize).map(|it| it.1);
                    let guessed = statuses
                        .rfold(0, |all, it| all << 1 | u64::from(it == InputStatus::Predicted));
                    if guessed != 0 && !self.is_online {
                        return Err(NetError::Unguarded);
                    }
                    let inputs = inputs.into_iter().map(|(input, status)| match status {
                        InputStatus::Disconnected => Pad::disconnected().into(),
                        InputStatus::Confirmed | InputStatus::Predicted => unmarked(input.into()),
                    });
                    self.step(sim, inputs, |player| {
                        guessed.checked_shr(player.0.into()).is_some_and(|it| it & 1 == 1)
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Passes this tick's confirmed frames to the link, with any result or end of the match in
    /// them.
    pub(super) fn report(&self, link: &mut Link) {
        for frame in self.just_confirmed() {
            let row = frame.inputs.iter().flat_map(input_bytes).collect();
            link.confirm(Record::new(row, frame.commands.iter().cloned()), frame.checksum);
        }
        if let Some((frame, result)) = self.ledger.decided_on().zip(self.ledger.result()) {
            link.confirm_result(frame, result);
        }
        if self.confirmed_end().is_some() {
            link.end();
        }
        self.state_before(self.unconfirmed()).into_iter().for_each(|it| link.offer_state(it));
    }

    /// The frames that the last [`serve`](Self::serve) confirmed, oldest first. Each frame of a
    /// session is listed exactly once.
    pub fn just_confirmed(&self) -> impl Iterator<Item = ConfirmedFrame<'_, G::Input>> {
        self.just_confirmed.clone().filter_map(|frame| self.confirmed_frame(self.absolute(frame)))
    }

    /// A confirmed frame, or `None` if it is unconfirmed or older than the driver's window.
    pub fn confirmed_frame(&self, frame: Frame) -> Option<ConfirmedFrame<'_, G::Input>> {
        let steps =
            frame.0.checked_sub(self.start_frame).filter(|&it| it < self.just_confirmed.end)? + 1;
        self.ring.get(steps)?.as_frame(frame)
    }

    /// The first frame that is not confirmed. No earlier frame will be rolled back.
    pub fn unconfirmed(&self) -> Frame {
        self.absolute(self.just_confirmed.end)
    }

    /// The match's result, once no rollback can change it. With remote players, a majority of the
    /// seats must also agree on it.
    pub fn result(&self) -> Option<MatchResult> {
        self.guard.as_ref().map_or(self.ledger.result(), |it| it.lock().link.result())
    }

    /// Rollbacks and stalls so far.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The ledger that tracks this session's cues and messages.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The state that `frame` starts from, once it is confirmed and while the ring holds it.
    pub(super) fn state_before(&self, frame: Frame) -> Option<&Snapshot> {
        self.ring.get(frame.0.checked_sub(self.start_frame)?)?.state_before(frame)
    }

    pub(super) fn ggrs_frame(&self) -> u32 {
        self.ggrs_frame
    }

    pub(super) fn absolute(&self, frame: u32) -> Frame {
        Frame(self.start_frame.saturating_add(frame))
    }

    /// The frame after the match's last, once that is confirmed.
    pub(super) fn confirmed_end(&self) -> Option<u32> {
        self.end.filter(|&end| end == self.just_confirmed.end)
    }

    /// Starts a tick, and checks that nobody else has stepped or restored `sim`.
    pub(super) fn begin(&mut self, sim: &Simulation<G>) -> Result<(), NetError> {
        self.just_confirmed.start = self.just_confirmed.end;
        let expected = self.absolute(self.steps());
        if sim.frame() != expected {
            return Err(NetError::WrongSimulation { expected, found: sim.frame() });
        }
        if self.ggrs_frame == 0 {
            self.check_end(sim);
        }
        Ok(())
    }

    /// Plays one frame. A player whose input is predicted (`is_guessed`) gives no command on it.
    pub(super) fn step(
        &mut self,
        sim: &mut Simulation<G>,
        inputs: impl ExactSizeIterator<Item = Input<G::Input>>,
        is_guessed: impl Fn(Player) -> bool,
    ) -> Result<(), NetError> {
        NetError::check_count(
            "inputs for the set-up's players",
            inputs.len(),
            sim.setup().player_count().into(),
        )?;
        self.ggrs_frame += 1;
        if self.end.is_some() {
            return Ok(());
        }
        self.inputs.clear();
        self.inputs.extend(inputs);
        let frame = sim.frame();
        if !self.is_online && self.ggrs_frame > self.unplayed {
            self.unplayed = self.ggrs_frame;
            for player in (0..sim.setup().player_count()).map(Player) {
                sim.next_command(player)
                    .into_iter()
                    .for_each(|it| self.commands.insert(frame, player, it));
            }
        }
        let commands = self.commands.on(frame).filter(|it| !is_guessed(it.0));
        sim.step_exactly(&self.inputs, commands, |world| {
            self.fault.iter().for_each(|fault| fault(world))
        });
        self.ledger.record(sim);
        let checksum = self.history.save(sim);
        if self.checks_reruns
            && self.ring.get(self.ggrs_frame).is_some_and(|it| it.checksum != checksum)
        {
            return Err(NetError::NotDeterministic { frame: self.absolute(self.ggrs_frame - 1) });
        }
        self.ring.save(self.ggrs_frame, checksum, &self.inputs);
        self.check_end(sim);
        Ok(())
    }

    /// Confirms the frames up to and including `newest`, or as many of them as have been simulated.
    pub(super) fn confirm(&mut self, newest: ggrs::Frame) -> &[Notice] {
        let (frames, first) =
            (u32::try_from(i64::from(newest) + 1).unwrap_or(0), self.just_confirmed.end);
        self.just_confirmed.end = frames.min(self.steps()).max(first);
        for step in first..self.just_confirmed.end {
            let (frame, next) = (self.absolute(step), self.absolute(step + 1));
            if let Some(slot) = self.ring.get_mut(step + 1) {
                self.history.confirm(next, &mut slot.snapshot);
                slot.snapshot.commands.clear();
                slot.snapshot.commands.extend(self.commands.on(frame));
            }
        }
        // With sparse saving, GGRS plays confirmed frames again, as far back as the ring goes.
        let oldest = self.unconfirmed().0.saturating_sub(self.ring.len());
        while self
            .commands
            .0
            .first_entry()
            .filter(|it| it.key().0.0 < oldest)
            .map(|it| it.remove())
            .is_some()
        {}
        match self.confirmed_end() {
            Some(_) => self.ledger.finish(),
            None => self.ledger.settle(self.unconfirmed()),
        }
    }

    /// Rolls back every unconfirmed frame, when the session cannot continue.
    pub(super) fn abandon(&mut self, sim: &mut Simulation<G>) -> Result<&[Notice], NetError> {
        self.load(sim, self.just_confirmed.end)?;
        Ok(self.ledger.cancel_unconfirmed())
    }

    fn steps(&self) -> u32 {
        self.end.unwrap_or(self.ggrs_frame)
    }

    fn check_end(&mut self, sim: &Simulation<G>) {
        self.end = self.ends_when.as_ref().is_some_and(|ends| ends(sim)).then_some(self.ggrs_frame);
    }

    fn load(&mut self, sim: &mut Simulation<G>, frame: u32) -> Result<(), NetError> {
        if frame < self.steps() {
            let (expected, found) = (self.absolute(self.steps()), sim.frame());
            let target = self.absolute(frame);
            let restored = match self.history.frames().contains(&target) {
                true => self.history.restore(sim, target),
                // With sparse saving, GGRS goes back to a frame that is confirmed already.
                false => {
                    let state = self.ring.get(frame).and_then(|it| it.state_before(target));
                    self.history
                        .start_over(sim, state.ok_or(NetError::NoSnapshot { frame: target })?)
                }
            };
            restored.map_err(|_| NetError::WrongSimulation { expected, found })?;
            self.stats.count_rollback(self.steps() - frame);
            self.end = None;
        }
        self.ggrs_frame = frame;
        Ok(())
    }
}

impl<G: Game> fmt::Debug for Driver<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Driver(unconfirmed from frame {})", self.unconfirmed())
    }
}
