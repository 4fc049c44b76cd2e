//! `rollgas soak`, and the refusals that `run` reports.

use std::sync::atomic::{AtomicI32, Ordering};

use rollgas::replay::Replay;
use rollgas::{Catalog, Game, World};
use rollgas_cli::{Report, SoakArgs, Status, soak};
use serde_json::json;

use crate::TestDir;

/// One projectile fits, and it outlasts the match.
const RULES: &str = r#"
    limits.projectiles = 1
    game = { buttons = ["Fire"], player = "Mage", players = [1, 1] }
    attributes.Luck = {}
    hits.Orb.projectile = { radius = 0.1, speed = 0, lifetime = "600s" }
    abilities = { Orb = { cooldown = 1, on_commit = [{ hit = "Orb" }] }, Secret = {} }
    ability_sets.Spells.abilities = [{ ability = "Orb", input = "Fire" }, { ability = "Secret" }]
    actors.Mage = { body = {}, ability_sets = ["Spells"] }
"#;

#[test]
fn it_names_the_tables_that_filled_and_the_abilities_that_never_started() {
    let dir = TestDir::with(&[("game.toml", RULES)]);
    let report = dir.json("soak game.toml --frames 1500", 0);
    assert_eq!((&report["frames"], &report["violations"]), (&json!(1500), &json!([])));
    assert_eq!(report["unused"], json!(["Secret"]));
    assert_eq!(report["refusals"].as_object().unwrap().keys().collect::<Vec<_>>(), ["projectiles"]);
    assert_eq!(report, dir.json("soak game.toml --frames 1500", 0), "a seed repeats");

    let plain = dir.run("soak game.toml --frames 1500");
    assert!(plain.stdout.contains("raise `limits.projectiles`"), "{}", plain.stdout);
    assert!(plain.stderr.contains("750 of 1500 frames"), "{}", plain.stderr);
    for wrong in ["--players 2", "--mode Nowhere", "--frames 0"] {
        assert_eq!(dir.run(&format!("soak game.toml {wrong}")).code, 2, "{wrong}");
    }
}

#[test]
fn run_counts_each_refusal_once_however_often_it_rolls_back() {
    let log = "frame,player,move_x,move_y,buttons\n0,0,0,0,Fire\n2,0,0,0,\n4,0,0,0,Fire\n6,0,0,0,\n\
        8,0,0,0,Fire\n10,0,0,0,\n";
    let dir = TestDir::with(&[("game.toml", RULES), ("log.csv", log)]);
    let report = dir.json("run game.toml --inputs log.csv --rollback 3", 0);
    assert_eq!(
        (&report["activations"], &report["refusals"]),
        (&json!(1), &json!({ "projectiles": 2 }))
    );
}

/// A game that keeps a count outside the state, which no rollback undoes.
struct Forgetful(AtomicI32);

impl Game for Forgetful {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self(AtomicI32::new(0)))
    }

    fn before(&self, world: &mut World<'_, Self>) {
        let (mage, luck) =
            (world.view().players().next().unwrap().id(), world.catalog().id("Luck").unwrap());
        world.set_base(mage, luck, self.0.fetch_add(1, Ordering::Relaxed).into());
    }
}

#[test]
fn a_violation_fails_the_soak_and_leaves_a_replay_that_ends_on_its_frame() {
    let dir = TestDir::with(&[("game.toml", RULES)]);
    let mut args = SoakArgs::default();
    args.game = dir.0.path().join("game.toml").display().to_string();
    (args.frames, args.seed, args.replays) = (300, 7, dir.0.path().join("found"));
    let report = soak::<Forgetful>(&args, |_, _| ()).unwrap();
    let first = &report.violations[0];
    assert_eq!((report.status(), first.law, first.seed), (Status::Failed, "rollback", 7));
    let replay = Replay::from_bytes(&std::fs::read(&first.replay).unwrap()).unwrap();
    assert_eq!(replay.frames().end.0, first.frame + 1);
}
