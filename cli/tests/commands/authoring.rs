//! Starting a game, and being warned of mistakes in it.

use std::fs;

use walkdir::WalkDir;

use crate::TestDir;

#[test]
fn a_new_game_checks_cleanly_passes_its_scenario_and_plays_its_log() {
    let dir = TestDir::with(&[("arena/.git/HEAD", "")]);
    dir.json("new arena", 0);
    assert_eq!(dir.json("check arena --strict", 0)["warnings"].as_array().unwrap().len(), 0);
    assert_eq!(dir.json("test arena", 0)["passed"], 1);
    let played = dir.json("run arena --inputs arena/inputs.csv --rollback 8", 0);
    // Two slashes, which both land, and a roll.
    assert_eq!([&played["activations"], &played["hits"]], [3, 2]);
}

#[test]
fn each_genres_starter_is_whole_and_passes_check_test_and_soak() {
    for starter in ["fighter", "souls-like"] {
        let dir = TestDir::with(&[]);
        let report = dir.json(&format!("new . --starter {starter}"), 0);
        assert_eq!(report["starter"], starter);
        let source = WalkDir::new(format!("starters/{starter}")).into_iter().flatten();
        let files = source.filter(|it| it.file_type().is_file()).count();
        assert_eq!(report["files"].as_array().unwrap().len(), files, "`new` leaves a file out");
        dir.json("check . --strict", 0);
        dir.json("test .", 0);
        dir.json("soak . --frames 200", 0);
    }
}

#[test]
fn an_unknown_starter_is_refused_with_the_known_ones() {
    TestDir::with(&[]).fails("new . --starter racer", 2, "basic, fighter, souls-like");
}

#[test]
fn a_new_game_replaces_nothing() {
    let dir = TestDir::with(&[("arena/game.toml", "mine")]);
    for (folder, cause) in [("arena", "it is not empty"), ("arena/game.toml", "it is a file")] {
        let outcome = dir.run(&format!("new {folder}"));
        assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
    assert_eq!(std::fs::read_to_string(dir.0.path().join("arena/game.toml")).unwrap(), "mine");
}

const RULES_WITH_WARNINGS: &str = r#"tags = ["State.Armed.Sword", "State.Flying", "Event.Alarm", "Window"]
actors.Hero = { ability_sets = ["Moves"], tags = ["State.Armed.Sword"] }
ability_sets.Moves.abilities = [{ ability = "Cut" }, { ability = "Dive" }, { ability = "Wake" }]
ability_sets.Spare.abilities = [{ ability = "Cut" }]
abilities.Cut = { requires = { any = ["State.Flying", "State.Armed"] }, timeline = "Cut" }
abilities.Dive.requires = ["State.Armed", "State.Flying"]
abilities.Lost.blocked_by = ["State.Flying"]
abilities.Wake.triggers = [{ event = "Event.Alarm" }]
[[timelines.Cut.sections]]
length = 10
windows = [{ frames = [1, 10], tags = ["Window"] },
           { frames = [9, 11], tags = ["Window"] }]
name = "First"
branches = { Heavy = "First" }
hits = [{ frames = [1, 1], sphere.radius = 1, guard = "low" }]
[timelines.Still]
play_rate = 0
sections = [{ length = 1 }]
[hits.Trip]
guard = "low"
[game]
buttons = ["Heavy"]
[combat]
arena = { min = [-5, 0, -5], max = [5, 9, 5] }
[modes.Brawl]
bots = { kind = "Hero", fill = 2 }
spawn_points = [{ position = [5, 0, -5] },
                { position = [0, 0, 6] }]
"#;

#[test]
fn probable_mistakes_are_warned_of_with_their_lines() {
    let dir = TestDir::with(&[("game.toml", RULES_WITH_WARNINGS)]);
    let report = dir.json("check game.toml", 0);
    let warnings = report["warnings"].as_array().unwrap().iter();
    let found: Vec<_> =
        warnings.map(|it| format!("{}: {}", it["line"], it["message"].as_str().unwrap())).collect();
    assert_eq!(
        found,
        [
            "4: nothing grants the ability set `Spare`",
            "5: this timeline's `branches` can never be taken",
            "6: nothing grants the required tag `State.Flying`",
            "7: nothing grants the ability `Lost`",
            "8: nothing sends the event `Event.Alarm`",
            "12: this window runs to frame 11, past its section's end at 10",
            "15: nobody can crouch to block this low hit",
            "17: a play rate of 0 is not from 0.01 to 100",
            "19: nobody can crouch to block this low hit",
            "26: nothing plays the bots of kind `Hero`",
            "28: this spawn point is outside the arena",
        ]
    );
    let strict = dir.run("check game.toml --strict");
    assert!(
        strict.code == 1 && strict.stderr.starts_with("warning: nothing grants"),
        "{}",
        strict.stderr
    );
}

#[test]
fn the_schema_is_the_same_printed_or_written() {
    let dir = TestDir::with(&[]);
    let printed: serde_json::Value = serde_json::from_str(&dir.run("schema").stdout).unwrap();
    assert_eq!(
        printed["definitions"]["Hit"]["properties"]["box"]["anyOf"][0]["$ref"],
        "#/definitions/Cuboid"
    );
    assert_eq!(dir.json("schema", 0), printed);
    dir.json("schema --output rules.json", 0);
    let written = std::fs::read(dir.0.path().join("rules.json")).unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&written).unwrap(), printed);
}

#[test]
fn a_game_may_share_its_folder_with_a_rust_project() {
    let dir = TestDir::with(&[]);
    dir.json("new .", 0);
    let alone = dir.json("check .", 0);
    fs::create_dir_all(dir.0.path().join("target/package")).unwrap();
    let write = |name, text| fs::write(dir.0.path().join(name), text).unwrap();
    write("Cargo.toml", "[package]\nname = 'ember'\n");
    write("rustfmt.toml", "max_width = 80\n");
    write("taplo.toml", "include = []\n");
    write("target/package/broken.toml", "[[");
    assert_eq!(dir.json("check .", 0), alone);
    assert_eq!(dir.json("test .", 0)["passed"], 1);

    // With no manifest, these are names like any other.
    let dir =
        TestDir::with(&[("Cargo.toml", "tags = ['Ore']"), ("target/a.toml", "tags = ['Aim']")]);
    assert_eq!(dir.json("check .", 0)["tags"], 2);
}

#[test]
#[cfg(unix)]
fn new_suggests_the_program_that_was_run() {
    use std::os::unix::process::CommandExt;

    let dir = TestDir::with(&[]);
    let stock = dir.run("new one").stdout;
    assert!(stock.contains("  rollgas test .") && stock.contains("  netplay-demo --game ."));
    let own = dir.command("new two").arg0("bin/ember").output().unwrap().stdout;
    let own = String::from_utf8(own).unwrap();
    assert!(own.contains("  ember test .") && own.contains("  ember run ."), "{own}");
    assert!(!own.contains("rollgas") && !own.contains("netplay-demo"), "{own}");
}
