//! Abilities, from the grant to the end, and a game's own Rust.

mod cooldowns;
mod costs;
mod edges;
mod exclusion;
mod full_tables;
mod input;
mod inspecting;
mod lifecycle;
mod monkey;
mod own_code;
mod preview;
mod properties;
mod refusals;
mod runaway;
mod sets;
mod targets;
mod waits;

use rollgas::scenario::Scenario;
use rollgas::*;

/// Runs a scenario plainly and under forced rollback.
#[track_caller]
fn scenario(text: &str) {
    scenario_for::<()>(text);
}

#[track_caller]
fn scenario_for<G: Game>(text: &str) {
    let parsed = Scenario::<G>::parse(&SourceFile::new("scenario.toml", text));
    if let Err(faults) = parsed.and_then(|it| it.run()) {
        panic!("{faults}");
    }
}

#[track_caller]
fn simulation<G: Game>(rules: &str, players: u8) -> Simulation<G> {
    match Catalog::parse_for::<G>(&[SourceFile::new("rules.toml", rules)]) {
        Ok(catalog) => Simulation::with_game(catalog, Setup::players(players)).unwrap(),
        Err(faults) => panic!("{faults}"),
    }
}

fn player<G: Game>(sim: &Simulation<G>, index: u8) -> ActorView<'_, G> {
    sim.view().player(Player(index)).unwrap()
}

#[test]
fn the_tutorial_bakes_after_each_step_and_its_scenario_passes() {
    let mut file = String::new();
    for block in include_str!("../../docs/first-ability.md").split("```toml").skip(1) {
        file += block.trim_start_matches(",fragment").split("```").next().unwrap();
        Catalog::parse(&file).unwrap();
    }
    scenario(&file);
}

#[test]
fn well_known_kits_play_as_their_scenarios_say() {
    for file in rollgas::scenario::find("tests/scenarios/kits").unwrap() {
        if let Err(faults) = Scenario::<()>::load(&file).and_then(|it| it.run()) {
            panic!("{faults}");
        }
    }
}
