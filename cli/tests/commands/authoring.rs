//! Starting a game, and being warned of mistakes in it.

use crate::Desk;

#[test]
fn a_new_game_checks_cleanly_passes_its_scenario_and_plays_its_log() {
    let desk = Desk::with(&[("arena/.git/HEAD", "")]);
    desk.json("new arena", 0);
    assert_eq!(desk.json("check arena --strict", 0)["warnings"].as_array().unwrap().len(), 0);
    assert_eq!(desk.json("test arena", 0)["passed"], 1);
    let played = desk.json("run arena --inputs arena/inputs.csv --rollback 8", 0);
    // Two slashes, which both land, and a roll.
    assert_eq!([&played["activations"], &played["hits"]], [3, 2]);
}

#[test]
fn a_new_game_replaces_nothing() {
    let desk = Desk::with(&[("arena/game.toml", "mine")]);
    for (folder, cause) in [("arena", "it is not empty"), ("arena/game.toml", "cannot start")] {
        let outcome = desk.run(&format!("new {folder}"));
        assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
    assert_eq!(std::fs::read_to_string(desk.0.path().join("arena/game.toml")).unwrap(), "mine");
}

const DOUBTFUL: &str = r#"tags = ["State.Armed.Sword", "State.Flying", "Event.Alarm", "Window"]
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
"#;

#[test]
fn probable_mistakes_are_warned_of_with_their_lines() {
    let desk = Desk::with(&[("game.toml", DOUBTFUL)]);
    let report = desk.json("check game.toml", 0);
    let warnings = report["warnings"].as_array().unwrap().iter();
    let found: Vec<_> =
        warnings.map(|it| format!("{}: {}", it["line"], it["message"].as_str().unwrap())).collect();
    assert_eq!(
        found,
        [
            "4: nothing grants the ability set `Spare`",
            "6: nothing grants the required tag `State.Flying`",
            "7: nothing grants the ability `Lost`",
            "8: nothing sends the event `Event.Alarm`",
            "12: this window runs to frame 11, past its section's end at 10",
        ]
    );
    let strict = desk.run("check game.toml --strict");
    assert!(
        strict.code == 1 && strict.stderr.starts_with("warning: nothing grants"),
        "{}",
        strict.stderr
    );
}
