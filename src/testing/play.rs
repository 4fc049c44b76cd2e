//! What happens on each frame of a test.

use std::fmt;

use crate::api::{Game, Simulation, World};
use crate::base::command::{Command, CommandLog};
use crate::base::ids::{Frame, Frames, Player};
use crate::base::pad::{Input, Pad};
use crate::formats::input_log::InputLog;

type Inputs<'a, X> = Box<dyn Fn(Frame, Player) -> Input<X> + 'a>;
type Script<'a, G> = Box<dyn Fn(&mut World<'_, G>) + 'a>;

/// The script of a test: a number of frames, the players' inputs, and requests to make on the way.
///
/// A frame may be played many times, so inputs and scripts must depend only on their arguments.
/// Frame numbers are the match's: on a simulation at frame 10, the first frame asked for is 10.
pub struct Play<'a, G: Game = ()> {
    pub(super) frames: Frames,
    inputs: Inputs<'a, G::Input>,
    pub(crate) commands: CommandLog,
    scripts: Vec<Script<'a, G>>,
}

impl<'a, G: Game> Play<'a, G> {
    /// Makes a play of `count` frames, with neutral inputs and no scripts.
    pub fn frames(count: u32) -> Self {
        let inputs = Box::new(|_, _| Pad::default().into());
        Self { frames: Frames(count), inputs, commands: CommandLog::default(), scripts: Vec::new() }
    }

    /// Makes a play that takes its length, pads and commands from an input log.
    pub fn log(log: &'a InputLog) -> Self {
        let play = Self::frames(log.frames().0).inputs(|frame, player| log.pad(frame, player));
        Self { commands: log.commands.clone(), ..play }
    }

    /// Sets the function that gives each player's input on each frame. It may return a whole
    /// [`Input`], or just a [`Pad`].
    #[must_use]
    pub fn inputs<I: Into<Input<G::Input>>>(self, of: impl Fn(Frame, Player) -> I + 'a) -> Self {
        Self { inputs: Box::new(move |frame, player| of(frame, player).into()), ..self }
    }

    /// Makes a player give a command on one frame. It replaces any earlier command for that player
    /// and frame.
    #[must_use]
    pub fn command(mut self, frame: u32, player: Player, command: Command) -> Self {
        self.commands.insert(Frame(frame), player, command);
        self
    }

    /// Adds a script that runs on every frame, as in [`Simulation::step_with`].
    #[must_use]
    pub fn script(mut self, script: impl Fn(&mut World<'_, G>) + 'a) -> Self {
        self.scripts.push(Box::new(script));
        self
    }

    /// Adds a script that runs on one frame.
    #[must_use]
    pub fn at(self, frame: u32, script: impl Fn(&mut World<'_, G>) + 'a) -> Self {
        self.script(move |world| {
            if world.frame() == Frame(frame) {
                script(world);
            }
        })
    }

    /// Plays every frame on `sim`, and calls `observe` after each.
    pub fn run(&self, sim: &mut Simulation<G>, mut observe: impl FnMut(&Simulation<G>)) {
        for _ in 0..self.frames.0 {
            self.step(sim);
            observe(sim);
        }
    }

    pub(super) fn step(&self, sim: &mut Simulation<G>) {
        sim.step_exactly(&self.next_inputs(sim), self.commands.on(sim.frame()), |world| {
            self.run_scripts(world)
        });
    }

    pub(super) fn next_inputs(&self, sim: &Simulation<G>) -> Vec<Input<G::Input>> {
        let players = (0..sim.setup().player_count()).map(Player);
        players.map(|player| (self.inputs)(sim.frame(), player)).collect()
    }

    pub(super) fn run_scripts(&self, world: &mut World<'_, G>) {
        self.scripts.iter().for_each(|script| script(world));
    }
}

impl<G: Game> fmt::Debug for Play<'_, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Play({} frames)", self.frames)
    }
}
