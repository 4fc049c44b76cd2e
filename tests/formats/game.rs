//! A small game with all four types of its own.

use std::error::Error;

use rollgas::bytemuck::{Pod, Zeroable, cast};
use rollgas::replay::Recorder;
use rollgas::*;
use serde::{Deserialize, Serialize};

pub const RULES: &str = include_str!("rules.toml");

/// Each player's input is coins, which their set-up multiplies.
pub struct Market<const VERSION: u32 = 1>;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Bank {
    pub takings: [u32; 2],
    pub pet: ActorId,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Purse {
    pub coins: u32,
}

impl<const VERSION: u32> Game for Market<VERSION> {
    type State = Bank;
    type ActorState = Purse;
    type Input = u8;
    type PlayerSetup = u16;

    const VERSION: u32 = VERSION;

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn before(&self, world: &mut World<'_, Self>) {
        for player in [Player(0), Player(1)] {
            let view = world.view();
            let rate = u32::from(*view.player_setup(player).unwrap());
            let coins = u32::from(view.input(player).unwrap().extra) * rate;
            let actor = view.player(player).unwrap().id();
            world.actor_state_mut(actor).unwrap().coins += coins;
            // Version 2 keeps other books, which no player sees. Version 3 changes the match.
            world.state_mut().takings[usize::from(player.0)] += coins * VERSION;
            if VERSION == 3 && world.frame() == Frame(23) {
                world.apply(actor, world.catalog().id::<EffectId>("Tire").unwrap());
            }
        }
    }
}

pub fn market<const VERSION: u32>(rules: &str) -> Simulation<Market<VERSION>> {
    let setup = Setup::players(2).seed(u64::MAX).extra(Player(0), 2).extra(Player(1), 3);
    Simulation::with_game(Catalog::parse(rules).unwrap(), setup).unwrap()
}

pub fn start() -> Simulation<Market> {
    market(RULES)
}

/// Player 0 rolls on frames 5, 30, 55 and so on. Player 1 lights a torch on 12, and pays a coin
/// on every frame.
pub fn inputs(frame: Frame) -> [Input<u8>; 2] {
    let pad = |button: u32, down: bool| {
        let mut pad = Pad::default().stick((frame.0 / 7 % 100) as i8, -128);
        pad.buttons = cast(u32::from(down) << button);
        pad
    };
    [
        Input { pad: pad(0, frame.0 % 25 == 5), extra: 0 },
        Input { pad: pad(1, frame.0 == 12), extra: 1 },
    ]
}

/// Plays and records, with a `fault` that the replay knows nothing of.
pub fn record_with(frames: u32, fault: impl Fn(&mut World<'_, Market>)) -> Vec<u8> {
    let mut sim = start();
    let mut recorder = Recorder::new(Vec::new(), &sim).unwrap();
    for frame in (0..frames).map(Frame) {
        sim.step_with(&inputs(frame), &fault);
        recorder.record(&inputs(frame), &sim).unwrap();
    }
    recorder.finish().unwrap()
}

pub fn record(frames: u32) -> Vec<u8> {
    record_with(frames, |_| {})
}

pub fn played(frames: u32) -> Simulation<Market> {
    let mut sim = start();
    (0..frames).for_each(|frame| sim.step(&inputs(Frame(frame))));
    sim
}

pub fn player<G: Game>(sim: &Simulation<G>, player: u8) -> ActorView<'_, G> {
    sim.view().player(Player(player)).unwrap()
}

/// An attribute's current value, as text.
pub fn value<G: Game>(sim: &Simulation<G>, seat: u8, attribute: &str) -> String {
    player(sim, seat).attribute(sim.catalog().id(attribute).unwrap()).to_string()
}
