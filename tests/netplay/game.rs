//! The test game, and scripts of input for any game.

use std::{error::Error, ops::Range, rc::Rc};

use rollgas::{
    ButtonId, Catalog, Command, Frame, Game, Input, Output, Pad, Player, Setup, Simulation, World,
    math::Num,
};

pub const RULES: &str = include_str!("rules.toml");

/// A player's pad on a frame.
pub type Script = Rc<dyn Fn(u32, u8) -> Pad>;

pub fn game(players: u8) -> Simulation {
    game_of(RULES, Setup::players(players).seed(7))
}

pub fn game_of(rules: &str, setup: Setup) -> Simulation {
    Simulation::new(Catalog::parse(rules).unwrap_or_else(|faults| panic!("{faults}")), setup)
        .unwrap()
}

/// A race in which a player who holds Fire scores every 10 frames.
pub fn race(players: u8, score_limit: u32) -> Simulation {
    let rules = format!(
        r#"
        game = {{ buttons = ["Fire"], player = "Runner" }}
        attributes.Stamina.base = 100
        actors.Runner.ability_sets = ["Moves"]
        ability_sets.Moves.abilities = [{{ ability = "Score", input = "Fire" }}]
        abilities.Score = {{ policy = "while_held", cooldown = 10, on_commit = [{{ add_score = true }}] }}
        modes.Race.score_limit = {score_limit}
        "#
    );
    game_of(&rules, Setup::players(players))
}

/// The test game's one command.
pub fn mark(number: i32) -> Command {
    Command::new("Mark", [("Number", number)]).unwrap()
}

/// Each entry is a player, a button and the frames on which it is down.
pub fn holding(sim: &Simulation, holds: &[(u8, &str, Range<u32>)]) -> Script {
    let button = |name| sim.catalog().id::<ButtonId>(name).unwrap();
    let holds: Vec<_> =
        holds.iter().map(|(who, name, when)| (*who, button(name), when.clone())).collect();
    Rc::new(move |frame, player| {
        let down = holds.iter().filter(|(who, _, when)| *who == player && when.contains(&frame));
        down.fold(Pad::default(), |pad, &(_, button, _)| pad.holding(button))
    })
}

/// SplitMix64's finaliser.
pub fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

/// Every player changes button every 5 frames and direction every 23.
pub fn mashing(sim: &Simulation, seed: u64) -> Script {
    let catalog = sim.catalog();
    let buttons: Vec<_> =
        catalog.ids::<ButtonId>().filter(|&id| catalog.name(id) != "Finish").collect();
    Rc::new(move |frame, player| {
        let draw = |span: u64| {
            let beat = (u64::from(frame) + 3 * u64::from(player)) / span;
            mix(mix(seed ^ (u64::from(player) << 56) ^ (span << 48)) ^ beat)
        };
        let [x, y, ..] = draw(23).to_le_bytes();
        let pad = Pad::default().stick(x as i8, y as i8);
        buttons
            .get((draw(5) % (buttons.len() as u64 + 2)) as usize)
            .map_or(pad, |&it| pad.holding(it))
    })
}

pub fn inputs(script: &Script, frame: u32, players: u8) -> Vec<Input> {
    (0..players).map(|player| script(frame, player).into()).collect()
}

/// `sim` after `frames` frames of `script`, with no network.
pub fn straight(sim: &Simulation, script: &Script, frames: u32) -> Simulation {
    let mut sim = sim.clone();
    for _ in 0..frames {
        sim.step(&inputs(script, sim.frame().0, sim.setup().player_count()));
    }
    sim
}

pub fn attribute(sim: &Simulation, player: u8, name: &str) -> Num {
    sim.view().player(Player(player)).unwrap().attribute(sim.catalog().id(name).unwrap())
}

pub fn anyone_is_dead(sim: &Simulation) -> bool {
    let dead = sim.catalog().id("State.Dead").unwrap();
    sim.view().actors().any(|actor| actor.has(dead))
}

pub fn tag_of<'a>(sim: &'a Simulation, output: &Output) -> &'a str {
    sim.catalog().name(match output {
        Output::Cue(cue) => cue.tag,
        Output::Message(message) => message.tag,
        other => panic!("{other:?} is not for the presentation"),
    })
}

/// Game code that adds two bytes to the input.
pub struct Custom<const VERSION: u32>;

impl<const VERSION: u32> Game for Custom<VERSION> {
    type State = ();
    type ActorState = ();
    type Input = u16;
    type PlayerSetup = ();
    const VERSION: u32 = VERSION;

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }
}

pub fn custom_game<G: Game>(setup: Setup<G::PlayerSetup>) -> Simulation<G> {
    Simulation::with_game(Catalog::parse(RULES).unwrap(), setup).unwrap()
}

/// Leaves player 1 with the wrong Stamina at the end of `frame`.
pub fn fault_on(frame: u32) -> impl Fn(&mut World<'_, ()>) + Send + Sync {
    move |world| {
        if world.frame() == Frame(frame) {
            let victim = world.view().player(Player(1)).unwrap().id();
            world.set_base(victim, world.catalog().id("Stamina").unwrap(), 41.into());
        }
    }
}
