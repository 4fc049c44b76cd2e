//! Modes, pawns, phases, death, teams, weapons, seats and commands.

mod commands;
mod death;
mod deathmatch;
mod errors;
mod heroes;
mod kinds;
mod modes;
#[cfg(feature = "netplay")]
mod online;
mod pawns;
mod phases;
mod seats;
mod teams;
mod weapons;

use rollgas::scenario::Scenario;
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

const RULES: &str = include_str!("rules.toml");

/// A mode in which players 0 and 1 face each other. A test may go on with more of its keys.
const DUEL: &str = r#"
    [modes.Duel]
    pawn = "Trooper"
    fixed_spawns = true
    spawn_points = [{ position = [0, 0, 0] }, { position = [10, 0, 0], facing = 180 }]
"#;

/// Runs a scenario on the shared rules, plainly and under forced rollback.
#[track_caller]
fn scenario(parts: &[&str]) {
    let file = SourceFile::new("scenario.toml", RULES.to_owned() + &parts.join("\n"));
    if let Err(faults) = Scenario::<()>::parse(&file).and_then(|it| it.run()) {
        panic!("{faults}");
    }
}

#[track_caller]
fn catalog(parts: &[&str]) -> Catalog {
    Catalog::parse(&(RULES.to_owned() + &parts.join("\n"))).unwrap_or_else(|it| panic!("{it}"))
}

#[track_caller]
fn simulation(parts: &[&str], setup: Setup) -> Simulation {
    Simulation::new(catalog(parts), setup).unwrap()
}

/// Plays under the rollback checker, and gives each output with its frame.
#[track_caller]
fn play(sim: &mut Simulation, play: &Play<'_>) -> Vec<(u32, Output)> {
    check_rollback(&mut sim.clone(), play).unwrap_or_else(|divergence| panic!("{divergence}"));
    let mut outputs = Vec::new();
    play.run(sim, |sim| outputs.extend(sim.outputs().iter().map(|&it| (sim.frame().0 - 1, it))));
    outputs
}

fn player(sim: &Simulation, index: u8) -> ActorView<'_, ()> {
    sim.view().player(Player(index)).unwrap()
}

#[track_caller]
fn id<T: Named>(sim: &Simulation, name: &str) -> T {
    sim.catalog().id(name).unwrap()
}
