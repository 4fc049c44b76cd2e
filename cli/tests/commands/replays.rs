//! `run --record`, `replay` and `diff`.

use std::fs;

use rollgas::replay::Report;
use rollgas::{Catalog, Pad, Player, Setup, Simulation};
use serde_json::json;

use crate::TestDir;
use crate::forge::Forgery;

/// Ten frames a second, so a replay has a part and a checksum after every tenth.
const RULES: &str = r#"game = { tick_rate = 10, buttons = ["Roll"], player = "Hero" }
attributes.Stamina = { base = 100 }
abilities.Roll = { costs = [{ attribute = "Stamina", amount = 30 }] }
ability_sets.Moves.abilities = [{ ability = "Roll", input = "Roll" }]
actors.Hero.ability_sets = ["Moves"]
"#;

const LOG: &str = "frame,player,move_x,move_y,buttons\n\
    0,0,0,0,\n0,1,0,0,\n3,0,0,0,Roll\n4,0,0,0,\n17,1,0,0,Roll\n34,0,5,0,Roll\n";

/// `a.replay` is of the log, and `b.replay` of one in which player 1 rolls a frame later.
fn test_dir() -> TestDir {
    let dir = TestDir::with(&[
        ("rules.toml", RULES),
        ("cheap.toml", &RULES.replace("30", "29")),
        ("log.csv", LOG),
        ("late.csv", &LOG.replace("17,", "18,")),
    ]);
    dir.json("run rules.toml --inputs log.csv --seed 9 --record a.replay", 0);
    dir.json("run rules.toml --inputs late.csv --seed 9 --record b.replay", 0);
    dir
}

impl TestDir {
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn put(&self, name: &str, bytes: &[u8]) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

#[test]
fn a_replay_plays_with_nothing_but_its_file() {
    let dir = test_dir();
    let run =
        dir.json("run rules.toml --inputs log.csv --seed 9 --rollback 4 --record c.replay", 0);
    assert_eq!(dir.bytes("c.replay"), dir.bytes("a.replay"));
    let bare = TestDir::with(&[]);
    bare.put("a.replay", &dir.bytes("a.replay"));
    let replay = bare.json("replay a.replay", 0);
    assert_eq!([&replay["frames"], &replay["activations"], &replay["hits"]], [35, 3, 0]);
    assert_eq!([&replay["damaged"], &replay["verified"]], [false, true]);
    assert_eq!(replay["checksum"], run["checksum"]);

    bare.json("replay a.replay --export-inputs log.csv --export-rules rules.toml", 0);
    assert_eq!(bare.bytes("log.csv"), LOG.as_bytes());
    assert_eq!(
        bare.json("run rules.toml --inputs log.csv --seed 9", 0)["checksum"],
        run["checksum"]
    );
}

#[test]
fn a_replay_tells_the_mode_that_its_log_needs() {
    let rules = RULES.replace("tick_rate", "default_mode = 'Calm', tick_rate")
        + "[modes.Calm]\n[modes.Wild]\n";
    let dir = TestDir::with(&[("rules.toml", &rules), ("log.csv", LOG)]);
    dir.json("run rules.toml --inputs log.csv --mode Wild --record a.replay", 0);
    dir.json("run rules.toml --inputs log.csv --mode Calm --record b.replay", 0);
    assert_eq!(dir.json("replay a.replay", 0)["mode"], "Wild");
    assert!(dir.run("replay a.replay").stdout.contains("mode         Wild"));
    let found = dir.run("diff a.replay b.replay").stdout;
    assert!(found.starts_with("match, set-up mode: Wild against Calm\n"), "{found}");
}

#[test]
fn a_report_shows_the_state_that_its_peer_had() {
    let mut sim = Simulation::new(Catalog::parse(RULES).unwrap(), Setup::players(1)).unwrap();
    let hero = sim.view().player(Player(0)).unwrap().id();
    let (stamina, inputs) = (sim.catalog().id("Stamina").unwrap(), [Pad::default().into()]);
    let mut report = Report::new(&sim, &sim.snapshot()).unwrap();
    sim.step_with(&inputs, |world| world.set_base(hero, stamina, 41.into()));
    report.push(&inputs, &sim.snapshot()).unwrap();
    let dir = TestDir::with(&[]);
    dir.put("a.report", &report.finish().unwrap());

    let played = dir.json("replay a.report --state --export-save a.save", 1);
    assert!(played["state"].as_str().unwrap().contains("Stamina: 41"), "{played}");
    // The exported save holds the replayed state, which differs from the state that the peer
    // recorded.
    let outcome = dir.run("diff a.save a.report");
    assert!(outcome.code == 2 && outcome.stderr.contains("recording, on frame 0"));
}

#[test]
fn it_seeks_and_shows_the_state_or_a_filtered_trace() {
    let dir = test_dir();
    let spent = |to: u32| {
        let report = dir.json(&format!("replay a.replay --to {to} --state"), 0);
        assert_eq!(report["frames"], to + 1);
        report["state"].as_str().unwrap().matches("Stamina: 70").count()
    };
    assert_eq!([2, 3, 16, 17].map(spent), [0, 1, 1, 2]);

    let trace = |flags: &str| dir.json(&format!("replay a.replay {flags}"), 0)["trace"].clone();
    assert_eq!(
        trace("--actor player0 --kind attribute --from 4"),
        "frame 34\n    player0 Stamina 70 -> 40\n"
    );
    assert_eq!(trace("--prefix Stam --from 3 --to 3"), "frame 3\n    player0 Stamina 100 -> 70\n");

    for (flags, fault) in [
        ("--to 35", "`a.replay`: `--to 35`: the file holds frames 0 to 34"),
        ("--from 9 --to 8", "comes after"),
        ("--actor player2", "unknown actor `player2`"),
        ("b.replay --state", "needs a single file"),
        ("--export-inputs ./a.replay", "would replace"),
        ("--game cheap.toml --export-rules cheap.toml", "would replace"),
        ("--export-inputs both --export-save both", "`both`: it is given for two outputs"),
    ] {
        let outcome = dir.run(&format!("replay a.replay {flags}"));
        assert!(outcome.code == 2 && outcome.stderr.contains(fault), "{flags}: {}", outcome.stderr);
    }
}

#[test]
fn a_cut_file_plays_to_its_last_whole_part_and_says_so() {
    let dir = test_dir();
    let whole = dir.bytes("a.replay");
    // The end mark takes 17 bytes.
    dir.put("cut.replay", &whole[..whole.len() - 18]);
    let cut = dir.json("replay cut.replay", 1);
    assert_eq!([&cut["frames"], &cut["damaged"]], [&json!(30), &json!(true)]);
    assert_eq!(cut["checksum"], dir.json("replay a.replay --to 29", 0)["checksum"]);
    assert!(dir.run("replay cut.replay").stdout.contains("only its intact part"));

    dir.put("stub.replay", &whole[..40]);
    for file in ["stub.replay", "log.csv", "absent"] {
        let outcome = dir.run(&format!("replay {file}"));
        assert!(outcome.code == 2 && outcome.stderr.contains(file), "{}", outcome.stderr);
    }
}

#[test]
fn an_older_version_opens_and_says_if_its_results_now_differ() {
    let dir = test_dir();
    let mut old = Forgery::open(&dir.bytes("a.replay"));
    old.part(b'H')[..4].fill(0);
    dir.put("old.replay", &old.seal());
    let outcome = dir.run("replay old.replay");
    assert!(outcome.code == 0 && outcome.stdout.contains("simulation version 0"));

    // Pretend that the older version charged a different cost for the roll on frame 3.
    let rules = String::from_utf8(old.part(b'R').clone()).unwrap();
    *old.part(b'R') = rules.replace("30", "29").into_bytes();
    dir.put("old.replay", &old.seal());
    for flags in ["", " --to 5"] {
        let outcome = dir.run(&format!("replay old.replay{flags}"));
        assert!(outcome.stdout.contains("its results now differ, within frames 0 to 9"));
        assert_eq!(outcome.code, 1);
    }
}

#[test]
fn a_folder_is_verified_file_by_file_with_progress() {
    let dir = test_dir();
    let good = dir.bytes("a.replay");
    dir.put("all/1.replay", &good);
    dir.put("all/deeper/2.bin", &good);
    dir.put("all/notes.txt", b"not a replay");
    let outcome = dir.run("replay all b.replay --game rules.toml");
    assert!(outcome.stdout.ends_with("3 passed, 0 failed\n"), "{}", outcome.stdout);
    assert!(outcome.code == 0 && outcome.stderr.contains("3 of 3"), "{}", outcome.stderr);
    assert_eq!(dir.json("replay all --game cheap.toml", 2)["failed"], 2);

    dir.put("all/0.replay", &good[..good.len() - 1]);
    assert_eq!(dir.json("replay all", 1)["replays"][0]["damaged"], true);
    dir.put("all/3\u{1b}[2J.replay", b"");
    let report = dir.json("replay all --jobs 3", 2);
    let statuses = [0, 1, 2, 3].map(|place| &report["replays"][place]["status"]);
    assert_eq!(statuses, ["failed", "success", "bad_input", "success"]);
    let outcome = dir.run("replay all");
    assert!(!(outcome.stdout + &outcome.stderr).contains('\u{1b}'));
}

#[test]
fn a_folder_search_skips_hidden_entries_and_links_to_folders() {
    let dir = test_dir();
    let good = dir.bytes("a.replay");
    for name in ["1.replay", ".2.replay", ".old/3.replay"] {
        dir.put(&format!(".all/{name}"), &good);
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(".", dir.0.path().join(".all/loop")).unwrap();
    assert_eq!(dir.json("replay .all", 0)["passed"], 1);
}

#[test]
fn diff_names_the_first_frame_actor_and_field() {
    let dir = test_dir();
    assert_eq!(dir.json("diff a.replay a.replay", 0)["same"], true);
    let outcome = dir.run("diff a.replay b.replay");
    assert!(outcome.stdout.contains("frame 17, player 1, Stamina: 70 against 100"));
    assert_eq!(dir.json("diff a.replay b.replay", 1)["frame"], 17);
    assert!(dir.run("diff a.replay log.csv").stderr.contains("`log.csv`"));
}

#[test]
fn diff_takes_saves_too() {
    let dir = test_dir();
    dir.json("replay a.replay --to 17 --export-save a.save", 0);
    dir.json("replay b.replay --to 17 --export-save b.save", 0);
    for pair in ["a.save b.save", "a.save b.replay", "a.replay b.save"] {
        let outcome = dir.run(&format!("diff {pair}"));
        assert!(outcome.stdout.contains("frame 17, player 1, Stamina: 70 against 100"), "{pair}");
        assert_eq!(outcome.code, 1);
    }
    dir.json("diff a.replay a.save", 0);
    assert!(dir.run("replay a.save").stderr.contains("this is a save game, not a replay"));
}

#[test]
fn a_failed_run_leaves_the_old_replay_and_the_log_alone() {
    let dir = test_dir();
    let before = dir.bytes("a.replay");
    dir.json("run rules.toml --inputs absent.csv --record a.replay", 2);
    dir.json("run rules.toml --inputs log.csv --record log.csv", 2);
    dir.json("run rules.toml --inputs log.csv --record rules.toml", 2);
    assert_eq!((dir.bytes("a.replay"), dir.bytes("log.csv")), (before, LOG.into()));
}

#[test]
fn a_replay_may_go_into_a_games_folder_but_not_over_its_rules() {
    let dir = TestDir::with(&[("game/rules.toml", RULES), ("log.csv", LOG)]);
    dir.json("run ./game --inputs log.csv --record game/rules.toml", 2);
    assert_eq!(dir.bytes("game/rules.toml"), RULES.as_bytes());
    for _ in 0..2 {
        dir.json("run ./game --inputs log.csv --record game/a.replay", 0);
    }
}
