//! One match of a soak: played by bots, and checked as it goes.

use std::collections::{BTreeSet, VecDeque};

use rollgas::math::RandomStream;
use rollgas::testing::Laws;
use rollgas::{AbilityId, Checksum, Frame, Frames, Game, History, Output, Pad, Player, Simulation};

use super::bot::SoakBot;
use super::seat::SoakSeat;
use crate::Tally;
use crate::frame_input::FrameInput;

/// The most frames that one rollback undoes.
const DEPTH: u32 = 8;
/// One frame in this many is followed by a rollback.
const ROLLBACK_ODDS: u32 = 12;
/// One frame in this many is also played by a new simulation.
const RESTORE_ODDS: u32 = 300;
/// A decided match goes on this long, so that its end phase is played.
const SECONDS_AFTER_RESULT: u32 = 10;

/// A broken law, by name, and what was found.
pub(super) type Fault = (&'static str, String);

pub(super) struct SoakMatch<G: Game> {
    pub sim: Simulation<G>,
    /// Each frame's inputs, from the first.
    pub inputs: Vec<FrameInput<G>>,
    bots: Vec<(SoakBot, SoakSeat)>,
    laws: Laws,
    history: History,
    /// The checksum and outputs of the latest frames.
    recent: VecDeque<(Checksum, Vec<Output>)>,
    random: RandomStream,
    frames_decided: u32,
}

impl<G: Game> SoakMatch<G> {
    pub fn new(sim: Simulation<G>) -> Self {
        let (seed, players) = (sim.setup().seed_value(), sim.setup().player_count());
        Self {
            inputs: Vec::new(),
            bots: (0..players)
                .map(Player)
                .map(|it| (SoakBot::new(seed, it), SoakSeat::new(seed, it)))
                .collect(),
            laws: Laws::new(&sim),
            history: History::new(&sim, Frames(DEPTH)),
            recent: VecDeque::new(),
            random: RandomStream::new(seed, u64::MAX, 0),
            frames_decided: 0,
            sim,
        }
    }

    pub fn is_over(&self) -> bool {
        self.frames_decided >= SECONDS_AFTER_RESULT * self.sim.catalog().ticks_per_second().0
    }

    /// Plays and checks one frame, and notes the abilities that it `started`.
    pub fn step(
        &mut self,
        tally: &mut Tally,
        started: &mut BTreeSet<AbilityId>,
    ) -> Result<(), Fault> {
        let inputs = self.choose_inputs();
        let before = (self.random.below(RESTORE_ODDS) == 0).then(|| self.sim.snapshot());
        inputs.play(&mut self.sim);
        self.inputs.push(inputs);
        self.frames_decided += u32::from(self.sim.view().result().is_some());
        tally.count(&self.sim);
        started.extend(self.sim.outputs().iter().filter_map(|it| match it {
            Output::Activation { ability, result: Ok(_), .. } => Some(*ability),
            _ => None,
        }));
        self.laws.check(&self.sim).map_err(|it| (it.law.name(), it.found))?;

        if self.recent.len() == DEPTH as usize {
            self.recent.pop_front();
        }
        self.recent.push_back((self.history.save(&mut self.sim), self.sim.outputs().to_vec()));
        if let Some(before) = before {
            let mut fresh =
                Simulation::<G>::with_game(self.sim.catalog().clone(), self.sim.setup().clone());
            if let Ok(fresh) = &mut fresh
                && fresh.restore(&before).is_ok()
            {
                self.inputs[before.frame().0 as usize].play(fresh);
                self.compare(fresh, 0, "in a new simulation")?;
            }
        }
        if self.random.below(ROLLBACK_ODDS) == 0 { self.roll_back() } else { Ok(()) }
    }

    fn choose_inputs(&mut self) -> FrameInput<G> {
        let (mut inputs, mut commands) = (Vec::new(), Vec::new());
        for (bot, seat) in &mut self.bots {
            if seat.is_empty(&self.sim) {
                inputs.push(Pad::disconnected().into());
            } else {
                inputs.push(bot.pad(self.sim.view()).into());
                commands.extend(seat.command(&self.sim));
            }
        }
        FrameInput { inputs, commands }
    }

    /// Compares a frame that has been played again with its first playing, `back` frames ago.
    fn compare(&self, again: &Simulation<G>, back: usize, when: &str) -> Result<(), Fault> {
        let (checksum, outputs) = &self.recent[self.recent.len() - 1 - back];
        match (*checksum, &outputs[..]) == (again.checksum(), again.outputs()) {
            true => Ok(()),
            false => Err((
                "rollback",
                format!("frame {} came out differently {when}", again.frame().0 - 1),
            )),
        }
    }

    /// Simulates a misprediction: goes back a few frames, plays them with the wrong inputs, and
    /// then rolls back and plays them with the right ones.
    fn roll_back(&mut self) -> Result<(), Fault> {
        let depth = 1 + self.random.below(self.recent.len() as u32) as usize;
        let past = Frame(self.sim.frame().0 - depth as u32);
        for is_right in [false, true] {
            self.history.restore(&mut self.sim, past).map_err(|it| ("rollback", it.to_string()))?;
            for back in (0..depth).rev() {
                let any = self.random.below(self.inputs.len() as u32);
                let frame = if is_right { self.sim.frame().0 } else { any };
                self.inputs[frame as usize].play(&mut self.sim);
                self.history.save(&mut self.sim);
                if is_right {
                    self.compare(&self.sim, back, "after a rollback")?;
                }
            }
        }
        Ok(())
    }
}
