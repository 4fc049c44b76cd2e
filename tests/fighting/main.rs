//! The rules of fighting games, and the `duel` sample.

mod lab;
mod mirror;
mod tag;

use rollgas::scenario::{self, Scenario};
use rollgas::{Catalog, Diagnostics};

fn run_all(folder: &str) {
    let run = |file| Scenario::<()>::load(file)?.run();
    let files = scenario::find(folder).unwrap();
    let failures = files.iter().map(run).filter_map(Result::err);
    let report: Vec<_> = failures.map(|faults: Diagnostics| faults.to_string()).collect();
    assert!(report.is_empty(), "{}", report.join("\n"));
}

#[test]
fn each_rule_holds() {
    run_all("tests/scenarios/fighting");
}

#[test]
fn duel_plays_as_its_scenarios_say() {
    run_all("games/duel");
}

#[test]
fn peers_that_settle_opposite_keys_differently_have_different_rules() {
    let with = |rule| Catalog::parse(&format!("game.socd = '{rule}'")).unwrap().fingerprint();
    assert_ne!(with("last"), with("first"));
}
