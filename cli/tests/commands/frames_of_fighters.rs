//! `rollgas frames` on fighters with boxes: range, invulnerability, knockdowns and drawings.

use std::fs;

use serde_json::{Value, json};

use crate::TestDir;

/// A fighter's hurtbox ends 0.3 m ahead of its feet, and its pushbox 0.2 m. `Fist` ends at 1 m.
const FIGHTER: &str = r#"
tags = ["Invulnerable", "Loose", "Ducking", "Parrying", "Hit.Fire"]
game.player = "Fighter"
templates.hits.Fist = { box = { offset = [0.7, 1, 0], size = [0.6, 0.2, 1] }, hitstun = 20 }

[combat]
side_on = true
max_distance = 3
invulnerable_tag = "Invulnerable"
recovery_tag = "Loose"
reactions = [
  { victim = "Ducking", hit = "Hit.Fire", outcome = "miss" },
  { victim = "Parrying", outcome = "deflect", actions = [{ apply = "Safe" }] },
]

[effects.Safe]
duration = 9
grants_tags = ["Invulnerable"]

[actors.Fighter]
ability_sets = ["Moves"]
body.hurtboxes = [{ box = { offset = [0.1, 0.9, 0], size = [0.4, 1.8, 0.4] } }]
body.pushboxes = [{ box = { offset = [0, 0.9, 0], size = [0.4, 1.8, 0.4] } }]
"#;

const JAB: &str = r#"
ability_sets.Moves.abilities = []
abilities.Jab.timeline = "Jab"

[[timelines.Jab.sections]]
length = 10
hits = [{ based_on = "Fist", frames = [4, 5] }]
"#;

fn game(moves: &str) -> TestDir {
    TestDir::with(&[("game/fighter.toml", FIGHTER), ("game/moves.toml", moves)])
}

/// These columns of each move, under its name.
fn measured(moves: &str, columns: &[&str]) -> Value {
    let report = game(moves).json("frames game", 0);
    let row = |it: &Value| {
        let cells = columns.iter().map(|&column| it[column].clone());
        (it["move"].as_str().unwrap().to_owned(), Value::from_iter(cells))
    };
    report["moves"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn range_ends_at_the_dummys_hurtbox() {
    let moves = r#"
ability_sets.Moves.abilities = []
hits.Ray.ray = { offset = [0, 1, 0], range = 7.25 }
hits.Curse = {}

[abilities]
Jab.timeline = "Jab"
Elbow.timeline = "Elbow"
Lunge.timeline = "Lunge"
Fork.timeline = "Fork"
Ray.on_activate = [{ hit = "Ray" }]
Curse = { target.required = true, on_activate = [{ hit = "Curse", to = "target" }] }

[timelines]
Jab.sections = [{ length = 2, hits = [{ based_on = "Fist", frames = [2, 2] }] }]
Elbow.sections = [{ length = 2, hits = [{ frames = [2, 2], box = { offset = [0.1, 1, 0], size = [0.2, 1, 1] } }] }]
Lunge.sections = [{ length = 6, root_motion = [{ frames = [1, 5], by = [5, 0, 0] }], hits = [{ based_on = "Fist", frames = [6, 6] }] }]
Fork.sections = [{ length = 2, hits = [{ based_on = "Fist", frames = [1, 1] }, { based_on = "Fist", frames = [2, 2], box.offset = [8.7, 1, 0] }] }]
"#;
    let expected = json!({
        "Jab": [1.3],
        // It would miss from where the two cylinders touch, 0.8 m apart.
        "Elbow": [0.5],
        // These three reach past `max_distance`.
        "Lunge": [6.3],
        "Fork": [9.3],
        "Ray": [7.55],
        "Curse": [null],
    });
    assert_eq!(measured(moves, &["range"]), expected);
}

#[test]
fn frames_are_invulnerable_by_tag_by_boxes_and_by_reaction() {
    let moves = r#"
ability_sets.Moves.abilities = []
abilities.Weave.timeline = "Weave"
hits = { Fire = { sphere.radius = 1, tags = ["Hit.Fire"] }, Grab = { sphere.radius = 1, throw = true } }

[[timelines.Weave.sections]]
length = 16
windows = [
  { frames = [1, 3], tags = ["Invulnerable"] },
  { frames = [6, 7], tags = ["Ducking"] },
  { frames = [11, 12], tags = ["Parrying"] },
]
hurtboxes = [{ frames = [4, 5] }, { frames = [10, 10] }, { frames = [15, 16], sphere.radius = 1, immune_to = "Hit.Fire" }]
throwboxes = [{ frames = [7, 9] }, { frames = [10, 10], sphere.radius = 1 }]
"#;
    // The parry is no invulnerability, and a probe that it meets must not leave `Safe` behind.
    let runs = "all 1-5; Hit.Fire 6-7; throws 7-9; strikes 10; Hit.Fire 15-16";
    let csv = game(moves).run("frames game --csv").stdout;
    assert!(csv.ends_with(&format!(",,\"{runs}\",,\n")), "{csv}");
    let first = &measured(moves, &["invulnerable"])["Weave"][0][0];
    assert_eq!(first, &json!({ "to": "all", "frames": [1, 5] }));
}

#[test]
fn a_knockdown_is_timed_against_a_dummy_that_stays_down_and_one_that_rises() {
    let moves = r#"
ability_sets.Moves.abilities = [{ ability = "Burst" }, { ability = "Linger" }, { ability = "Rise" }]

[abilities]
Burst = { ignores_stun = true, on_commit = [{ recover = true }] }
Linger = { ignores_stun = true, requires = "Loose", on_commit = [{ recover_in = 60 }] }
Rise = { ignores_stun = true, requires = "Loose", duration = 6, on_commit = [{ recover = true }] }
Jab.timeline = "Jab"
Soft.timeline = "Soft"
Hard.timeline = "Hard"

[timelines]
Jab.sections = [{ length = 20, hits = [{ based_on = "Fist", frames = [8, 8] }] }]
Soft.sections = [{ length = 20, hits = [{ based_on = "Fist", frames = [8, 8], knockdown = 40, untechable = 10 }] }]
Hard.sections = [{ length = 20, hits = [{ based_on = "Fist", frames = [8, 8], knockdown = 40 }] }]
"#;
    // The attacker has 13 frames to go, counting the one of contact.
    let expected =
        json!({ "Jab": [null, null], "Soft": [40 - 13, 10 + 6 - 13], "Hard": [40 - 13, null] });
    assert_eq!(measured(moves, &["on_knockdown", "on_quick_rise"]), expected);
}

#[test]
fn a_supers_freeze_is_no_part_of_its_frames() {
    let moves = r#"
ability_sets.Moves.abilities = []
hits.Ray = { ray = { offset = [0, 1, 0], range = 1 }, hitstun = 20 }
effects.Others = { duration = 30, time_rate = 0, spares_source = true }
effects.All = { duration = 30, time_rate = 0 }
abilities.Spared = { timeline = "Spared", on_commit = [{ apply = "Others", to = "game" }] }
abilities.Stopped = { timeline = "Stopped", on_commit = [{ apply = "All", to = "game" }] }

[timelines]
Spared.sections = [{ length = 50, windows = [{ frames = [1, 34], tags = ["Invulnerable"] }], hits = [{ based_on = "Fist", frames = [35, 35] }] }]
Stopped.sections = [{ length = 20, windows = [{ frames = [1, 4], tags = ["Invulnerable"] }], actions = [{ frame = 5, hit = "Ray" }] }]
"#;
    let invulnerable = json!([{ "to": "all", "frames": [1, 4] }]);
    let both = json!([5, 20, 20 - 16, 1.3, invulnerable, ["freezes for 30 frames"]]);
    let columns = ["startup", "total", "on_hit", "range", "invulnerable", "notes"];
    assert_eq!(measured(moves, &columns), json!({ "Spared": both, "Stopped": both }));
}

#[test]
fn a_patch_shows_the_range_invulnerability_and_knockdown_that_it_changed() {
    let patched = JAB.replace("[4, 5] }]", "[4, 5], box.size = [1, 1, 1], knockdown = 27 }]");
    let dir = TestDir::with(&[
        ("old/fighter.toml", FIGHTER),
        ("old/moves.toml", JAB),
        ("new/fighter.toml", FIGHTER),
        ("new/moves.toml", &(patched + "hurtboxes = [{ frames = [1, 2] }]")),
    ]);
    let csv = dir.run("frames new --against old --csv").stdout;
    for line in ["range,1.3,1.5", "invulnerable,,\"all 1-2\"", "on_knockdown,,20"] {
        assert!(csv.contains(&format!("\"Jab\",{line}\n")), "no {line} in {csv}");
    }
    assert!(dir.run("frames new --against old").stdout.contains("1.3 -> 1.5"));
}

fn drawn(dir: &TestDir, file: &str) -> String {
    dir.json(&format!("frames game --output {file}"), 0);
    fs::read_to_string(dir.0.path().join(file)).unwrap()
}

#[test]
fn a_drawing_has_a_cell_for_each_run_of_frames() {
    let dir = game(JAB);
    for (file, root) in [("a.svg", "<svg "), ("a.HTML", "<!DOCTYPE html>")] {
        let drawing = drawn(&dir, file);
        assert!(drawing.lines().nth(1).unwrap().starts_with(root), "{drawing}");
        let cells: Vec<_> = drawing.split("<svg x=").skip(1).collect();
        assert_eq!(cells.len(), 3);
        // In millimetres, with y down.
        let fist = r#"class="hitbox" x="400" y="-1100" width="600" height="200""#;
        let body = r#"class="hurtbox" x="-100" y="-1800" width="400" height="1800""#;
        for (cell, frames) in cells.iter().zip(["1-3", "4-5", "6-10"]) {
            assert!(cell.contains(&format!(">{frames}</text>")) && cell.contains(body), "{cell}");
            assert_eq!(cell.contains(fist), frames == "4-5", "{cell}");
        }
    }
}

#[test]
fn names_stay_text_in_a_drawing() {
    let dir = game(&JAB.replace("abilities.Jab", r#"abilities."<b>&amp;\uFFFF""#));
    for file in ["a.svg", "a.html"] {
        let drawing = drawn(&dir, file);
        assert!(drawing.contains("&lt;b&gt;&amp;amp;"), "{drawing}");
        assert!(!drawing.contains("<b>") && !drawing.contains('\u{ffff}'), "{drawing}");
    }
}

#[test]
fn a_drawing_replaces_only_a_drawing() {
    let dir = game(JAB);
    fs::write(dir.0.path().join("logo.svg"), "<svg/>").unwrap();
    dir.fails("frames game -o logo.svg", 2, "something other than a drawing");
    dir.fails("frames game -o a.png", 2, ".svg for a picture, or .html for a page");
    dir.json("frames game -o logo.svg --force", 0);
    assert!(drawn(&dir, "logo.svg").contains("Jab"));
}
