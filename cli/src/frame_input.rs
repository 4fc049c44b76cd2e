//! The inputs and commands of one frame.

use rollgas::{Command, Frame, Game, Input, InputLog, Player, Simulation};

/// One frame's inputs and commands, which can be played any number of times.
pub(crate) struct FrameInput<G: Game> {
    pub inputs: Vec<Input<G::Input>>,
    pub commands: Vec<(Player, Command)>,
}

impl<G: Game> FrameInput<G> {
    pub fn of(log: &InputLog, frame: Frame) -> Self {
        Self { inputs: log.inputs(frame).collect(), commands: log.commands(frame).collect() }
    }

    pub fn play(&self, sim: &mut Simulation<G>) {
        give_commands(sim, &self.commands);
        sim.step(&self.inputs);
    }
}

/// Queues one frame's commands for the next step.
pub fn give_commands<G: Game>(sim: &mut Simulation<G>, commands: &[(Player, Command)]) {
    for (player, command) in commands {
        // The error can be ignored: a step would also refuse this command, and change nothing.
        _ = sim.command(*player, command.clone());
    }
}
