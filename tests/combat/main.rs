//! Timelines, hits, interaction and the souls-like rules, and the game that is made of them.

mod crush;
mod errors;
mod full_tables;
mod interaction;
mod keep;
mod own_physics;
mod searches;
mod sleep;
mod traces;
mod views;
mod viking;

use rollgas::math::{Num, Vec3};
use rollgas::scenario::{self, Scenario};
use rollgas::*;

/// Runs each scenario in a folder, plainly and under forced rollback.
#[track_caller]
fn run_folder(folder: &str) {
    let run = |file| Scenario::<()>::load(file)?.run();
    let faults = scenario::find(folder).unwrap().into_iter().filter_map(|file| run(file).err());
    let faults: Vec<_> = faults.map(|it| it.to_string()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[track_caller]
fn run_scenario<G: Game>(text: &str) {
    let parsed = Scenario::<G>::parse(&SourceFile::new("scenario.toml", text));
    parsed.and_then(|it| it.run()).unwrap_or_else(|faults| panic!("{faults}"));
}

#[track_caller]
fn simulation(rules: &str, players: u8) -> Simulation {
    let catalog = Catalog::parse(rules).unwrap_or_else(|faults| panic!("{faults}"));
    Simulation::new(catalog, Setup::players(players)).unwrap()
}

fn players<const N: usize, G: Game>(view: View<'_, G>) -> [ActorId; N] {
    std::array::from_fn(|seat| view.player(Player(seat as u8)).unwrap().id())
}

fn at(x: impl Into<Num>, y: impl Into<Num>, z: impl Into<Num>) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into())
}

#[track_caller]
fn snapshot(name: &str, text: impl std::fmt::Display) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

#[test]
fn timelines() {
    run_folder("tests/scenarios/timelines");
}

#[test]
fn delivery() {
    run_folder("tests/scenarios/delivery");
}

#[test]
fn interaction() {
    run_folder("tests/scenarios/interaction");
}

#[test]
fn souls_like_rules() {
    run_folder("tests/scenarios/souls");
}
