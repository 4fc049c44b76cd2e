//! The stock program, given a desync report from a game that has its own Rust.

use std::error::Error;

use rollgas::replay::{Recorder, Report};
use rollgas::{Catalog, Game, Input, Player, Registry, Setup, Simulation, SourceFile, World};
use serde_json::json;

use crate::TestDir;

const PLAIN_RULES: &str = "attributes.Stamina.base = 100";
const RUST_RULES: &str = r#"
    attributes.Stamina.base = 100
    abilities.Cheer = { checks = ["Calm"], on_activate = [{ custom = "Cheer" }] }
"#;

/// Its state is 1,000 for each frame played. It has its own input of type `I`.
struct Arena<I>(std::marker::PhantomData<I>);

impl<I: rollgas::Plain> Game for Arena<I> {
    type State = u32;
    type ActorState = ();
    type Input = I;
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(std::marker::PhantomData))
    }

    fn register(registry: &mut Registry<Self>) {
        registry.action("Cheer", |_, _, _| {}).check("Calm", |_, _, _| true);
    }

    fn after(&self, world: &mut World<'_, Self>) {
        *world.state_mut() += 1000;
    }
}

/// `a.report` holds frames 2 to 4, and `a.replay` none. Frame 3 sets the player's stamina to 41.
fn files<I: rollgas::Plain>(rules: &str) -> TestDir {
    let catalog = Catalog::parse_for::<Arena<I>>(&[SourceFile::new("a.toml", rules)]).unwrap();
    let mut sim = Simulation::<Arena<I>>::with_game(catalog, Setup::players(1)).unwrap();
    let hero = sim.view().player(Player(0)).unwrap().id();
    let (stamina, inputs) =
        (sim.catalog().id("Stamina").unwrap(), [Input::from(rollgas::Pad::default())]);
    let dir = TestDir::with(&[]);
    dir.put("a.replay", &Recorder::new(Vec::new(), &sim).unwrap().finish().unwrap());
    for _ in 0..2 {
        sim.step(&inputs);
    }
    let mut report = Report::new(&sim, &sim.snapshot()).unwrap();
    for stamina_now in [100, 41, 41] {
        sim.step_with(&inputs, |world| world.set_base(hero, stamina, stamina_now.into()));
        report.push(&inputs, &sim.snapshot()).unwrap();
    }
    dir.put("a.report", &report.finish().unwrap());
    dir
}

#[test]
fn each_state_is_shown_whatever_rust_the_game_has() {
    for dir in [files::<()>(RUST_RULES), files::<()>(PLAIN_RULES), files::<u32>(PLAIN_RULES)] {
        for (flags, frames, stamina) in [(" --to 2", 3, 100), (" --to 3", 4, 41), ("", 5, 41)] {
            let shown = dir.json(&format!("replay a.report --state{flags}"), 1);
            let state = shown["state"].as_str().unwrap();
            assert!(state.contains(&format!("Stamina: {stamina}")), "{state}");
            assert!(state.contains(&format!("own state: {}", frames * 1000)), "{state}");
            assert_eq!((&shown["verified"], &shown["frames"]), (&json!(false), &json!(frames)));
        }
    }
}

#[test]
fn the_trace_is_what_changed_between_the_recorded_states() {
    let dir = files::<()>(RUST_RULES);
    let trace = |flags| dir.json(&format!("replay a.report {flags}"), 1)["trace"].clone();
    let lost = "frame 3\n    player 0, Stamina: 100 -> 41\n";
    assert!(trace("--actor player0 --prefix Stam").as_str().unwrap().starts_with(lost));
    assert_eq!(trace("--actor player0 --prefix Stam --from 4"), "");
    let text = dir.run("replay a.report --from 3 --to 3 --state").stdout;
    assert!(text.contains("own state: 3000 -> 4000") && !text.contains("2000"), "{text}");
    assert!(text.contains("not verified") && text.contains("no Rust code registers it"), "{text}");
}

#[test]
fn what_needs_the_match_played_is_still_refused() {
    let dir = files::<()>(RUST_RULES);
    for line in ["a.replay --state", "a.report --inspect", "a.report --export-save a.save"] {
        dir.fails(&format!("replay {line}"), 2, "`Calm`");
    }
    dir.fails("replay a.report --to 5", 2, "the file holds frames 2 to 4");
}
