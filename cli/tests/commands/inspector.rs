//! `replay --inspect`.

use crate::TestDir;

const RULES: &str = r#"tags = ["State.Swift", "State.Casting"]
game = { buttons = ["Cast"], player = "Mage" }
limits.effects = 4
attributes.Speed = { base = 6 }
actors.Mage.ability_sets = ["Spells"]
ability_sets.Spells.abilities = [{ ability = "Haste", input = "Cast" }]
abilities.Unused = {}

[abilities.Haste]
duration = 15
cooldown = 40
owned_tags = ["State.Casting"]
on_activate = [{ apply = "Swift" }]
waits = [{ delay = 12, actions = [{ end = true }] }]

[effects.Swift]
duration = 30
grants_tags = ["State.Swift"]
modifiers = [{ attribute = "Speed", op = "multiply", value = 1.5 }]
"#;

/// Casts on frame 2, and tries again on frame 5.
fn test_dir() -> TestDir {
    let log = "frame,player,move_x,move_y,buttons\n2,0,0,0,Cast\n3,0,0,0,\n5,0,0,0,Cast\n50,0,0,0,";
    let dir = TestDir::with(&[("rules.toml", RULES), ("log.csv", log)]);
    dir.json("run rules.toml --inputs log.csv --record a.replay", 0);
    dir
}

#[test]
fn it_prints_the_dashboard_and_an_actor() {
    let printed = test_dir().run("replay a.replay --to 9 --inspect player0").stdout;
    let lines: Vec<_> =
        printed.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    // Frame 10 is next, and all was started on frame 2.
    for line in [
        "abilities 2",
        "player0 Mage, 1 effect, 1 running, 1 wait",
        "effects 1 of 4",
        "Speed 9",
        "base 6",
        "multiply 1.5 from Swift",
        "State.Casting ability Haste",
        "State.Swift effect Swift",
        "Swift 22 frames left",
        "Haste 7 frames left",
        "Haste for a delay, 4 frames left",
        "Haste 32 frames left",
        "2 starts Haste",
        "5 cannot start Haste: already_active (Haste is running)",
    ] {
        assert!(lines.iter().any(|it| it == line), "no `{line}` in\n{printed}");
    }
    assert!(lines.iter().any(|it| it.starts_with("warning") && it.contains("Unused")), "{printed}");
}

#[test]
fn a_queue_shows_the_most_that_it_has_held() {
    let dir = test_dir();
    for (to, held) in [(1, "0 of"), (9, "1 of")] {
        let printed = dir.run(&format!("replay a.replay --to {to} --inspect")).stdout;
        let (_, queues) = printed.split_once("Queues, at their fullest").unwrap();
        // One press asks for one activation, which asks for one effect.
        for name in ["activations", "effects"] {
            let line = queues.lines().find(|it| it.trim_start().starts_with(name)).unwrap();
            assert!(line.contains(held), "{printed}");
        }
    }
}

#[test]
fn looking_changes_no_checksum_and_an_unknown_actor_is_refused() {
    let dir = test_dir();
    let looked = dir.json("replay a.replay --inspect game,player0", 0);
    assert_eq!(looked["checksum"], dir.json("replay a.replay", 0)["checksum"]);
    assert_eq!(looked["inspector"][2]["title"], "player0, Mage");
    assert_eq!(dir.json("replay a.replay --inspect", 0)["inspector"].as_array().unwrap().len(), 1);
    let refused = dir.run("replay a.replay --inspect player7");
    assert!(refused.code == 2 && refused.stderr.contains("player0"), "{}", refused.stderr);
}
