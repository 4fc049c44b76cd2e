//! Carries out GGRS's save, load and advance requests on a simulation.

use std::{fmt, ops::Range};

use ggrs::{GgrsRequest, InputStatus};

use super::{ConfirmedFrame, MAX_HISTORY, NetError, Stats, ring::FrameRing};
use crate::api::ledger::{Ledger, Notice};
use crate::api::{Game, History, Simulation, World};
use crate::base::ids::{Frame, Frames};
use crate::base::pad::{Input, Pad};
use crate::sim::outputs::MatchResult;
use crate::state::Snapshot;

type EndCondition<G> = Box<dyn Fn(&Simulation<G>) -> bool + Send + Sync>;
type Fault<G> = Box<dyn Fn(&mut World<'_, G>) + Send + Sync>;

/// Saves, restores and steps a simulation as GGRS asks, and keeps a [`Ledger`] of what it raises.
///
/// This is for a game that runs its own GGRS session. It has none of [`Netplay`](super::Netplay)'s
/// handshake or guards.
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
    pub(super) stats: Stats,
    /// Whether each run of a frame is compared with the one before. GGRS's sync test alone would
    /// miss a difference from the first run.
    pub(super) checks_reruns: bool,
    pub(super) ends_when: Option<EndCondition<G>>,
    pub(super) fault: Option<Fault<G>>,
}

impl<G: Game> Driver<G> {
    /// A driver for a session that starts from `sim`'s present state. `window` is GGRS's
    /// prediction window, or more to keep confirmed states for longer.
    ///
    /// # Errors
    /// `window` is above twice [`MAX_HISTORY`].
    pub fn new(sim: &Simulation<G>, ledger: Ledger, window: Frames) -> Result<Self, NetError> {
        Self::with_windows(sim, ledger, window, window, &sim.snapshot())
    }

    /// A driver that can roll back `prediction` frames, and keeps the states of `window`. Those
    /// start as copies of `start`, with as much memory as it has.
    pub(super) fn with_windows(
        sim: &Simulation<G>,
        ledger: Ledger,
        prediction: Frames,
        window: Frames,
        start: &Snapshot,
    ) -> Result<Self, NetError> {
        NetError::check_range("the window", window.0.into(), 0, 2 * u64::from(MAX_HISTORY.0))?;
        let players = usize::from(sim.setup().player_count());
        Ok(Self {
            // Room for the oldest state that can be loaded, the window, and this tick's new frame.
            ring: FrameRing::new(start, players, window.0 + 2),
            history: History::new(sim, Frames(prediction.0 + 2)),
            ledger,
            start_frame: sim.frame().0,
            ggrs_frame: 0,
            end: None,
            just_confirmed: 0..0,
            inputs: Vec::with_capacity(players),
            stats: Stats::default(),
            checks_reruns: false,
            ends_when: None,
            fault: None,
        })
    }

    /// Carries out the requests of one `advance_frame` call, and returns the ledger's notices. It
    /// allocates only when the state's tables have grown.
    ///
    /// `confirmed` is the newest frame whose inputs are final: a peer-to-peer session's
    /// `confirmed_frame()`, read before it is polled again; `i32::MAX` for a spectator; or for a
    /// sync test, `current_frame()` less the check distance, less one.
    ///
    /// # Errors
    /// `sim` is not where the driver left it, or the session has other players or a wider window.
    pub fn serve<C>(
        &mut self,
        sim: &mut Simulation<G>,
        requests: impl IntoIterator<Item = GgrsRequest<C>>,
        confirmed: ggrs::Frame,
    ) -> Result<&[Notice], NetError>
    where
        C: ggrs::Config<Input: Into<Input<G::Input>>>,
    {
        self.begin(sim)?;
        let before = self.ggrs_frame;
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
                    let inputs = inputs.into_iter().map(|(input, status)| match status {
                        InputStatus::Disconnected => Pad::disconnected().into(),
                        InputStatus::Confirmed | InputStatus::Predicted => input.into(),
                    });
                    self.step(sim, inputs)?;
                }
            }
        }
        self.stats.stalls += u64::from(self.ggrs_frame == before);
        Ok(self.confirm(u32::try_from(i64::from(confirmed) + 1).unwrap_or(0)))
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

    /// The first frame that is not final.
    pub fn unconfirmed(&self) -> Frame {
        self.absolute(self.just_confirmed.end)
    }

    /// How the match ended, once no rollback can change that.
    pub fn result(&self) -> Option<MatchResult> {
        self.ledger.result()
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

    pub(super) fn step(
        &mut self,
        sim: &mut Simulation<G>,
        inputs: impl ExactSizeIterator<Item = Input<G::Input>>,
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
        sim.step_with(&self.inputs, |world| self.fault.iter().for_each(|fault| fault(world)));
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

    /// Confirms the first `frames` frames, or as many of them as have been simulated.
    pub(super) fn confirm(&mut self, frames: u32) -> &[Notice] {
        self.just_confirmed.end = frames.min(self.steps()).max(self.just_confirmed.end);
        for frame in self.just_confirmed.clone() {
            let next = self.absolute(frame + 1);
            if let Some(slot) = self.ring.get_mut(frame + 1) {
                self.history.confirm(next, &mut slot.snapshot);
            }
        }
        match self.confirmed_end() {
            Some(_) => self.ledger.finish(),
            None => self.ledger.settle(self.unconfirmed()),
        }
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
