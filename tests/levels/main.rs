//! Levels, the character controller, and enemies that find their way.

mod controller;
mod errors;
mod model;
mod paths;
mod shots;
mod stored;
mod tactics;
mod yard;

use rollgas::scenario::{self, Scenario};

#[test]
fn scenarios() {
    let run = |file| Scenario::<()>::load(file)?.run();
    let files = scenario::find("tests/scenarios/worlds").unwrap();
    let faults: Vec<_> =
        files.into_iter().filter_map(|it| Some(run(it).err()?.to_string())).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
