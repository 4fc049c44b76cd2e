//! `rollgas frames`

use serde_json::{Value, json};

use crate::TestDir;

/// No kinds, modes or players: a two-step combo with a branch, and a thrown knife.
const RULES: &str = r#"
tags = ["Guarding", "Crouching", "Enraged"]
game.buttons = ["Kick"]
combat = { guard_tag = "Guarding", crouch_tag = "Crouching" }
attributes = { Health = { base = 100, min = 0, max = 100 }, Mana = { min = 0 } }
effects.Cut.modifiers = [{ attribute = "Health", value = -12.5 }]
effects.Doom.modifiers = [{ attribute = "Health", value = -250 }]

[abilities]
Combo = { timeline = "Combo", retrigger = true }
Knife = { timeline = "Knife", costs = [{ attribute = "Mana", amount = 5 }], requires = "Enraged" }
Smite = { duration = 10, target = { required = true }, on_activate = [{ apply = "Doom", to = "target" }] }
Pose = { timeline = "Pose" }
Think = { duration = 5 }

[hits.Knife]
projectile = { offset = [0.5, 1, 0], radius = 0.1, speed = 10, lifetime = 60 }
apply = "Cut"
guard = "none"
hitstun = 12

[timelines]
Knife.sections = [{ length = 20, actions = [{ frame = 9, hit = "Knife" }] }]
Pose.sections = [{ length = 5, then = "loop" }]

[[timelines.Combo.sections]]
name = "One"
length = 18
branches = { Kick = "Low" }
hits = [{ frames = [5, 8], box = { offset = [1, 1, 0], size = [1, 1, 1] }, apply = "Cut", hitstop = 11, hitstun = 20, blockstun = 15 }]

[[timelines.Combo.sections]]
name = "Far"
length = 30
combo = "One"
hits = [{ frames = [10, 11], box = { offset = [3, 1, 0], size = [1, 1, 1] }, guard = "overhead", apply = "Cut", chip = "Cut", hitstun = 20, blockstun = 10 }]

[[timelines.Combo.sections]]
name = "Low"
length = 20
hits = [{ frames = [8, 8], box = { offset = [1, 0, 0], size = [1, 1, 1] }, guard = "low", apply = "Cut", knockdown = 40, blockstun = 10 }]
"#;

fn find<'a>(report: &'a Value, actor: &str, name: &str) -> &'a Value {
    let mut moves = report["moves"].as_array().unwrap().iter();
    moves.find(|it| it["actor"] == actor && it["move"] == name).unwrap()
}

/// Advantage is stun - active - recovery. Range is the hit's reach, and the dummy's radius of 0.4.
#[test]
fn each_move_and_each_step_of_a_combo_is_measured() {
    let outcome = TestDir::with(&[("game.toml", RULES)]).run("frames game.toml --csv");
    let expected = r#"actor,move,startup,active,recovery,total,on_hit,on_block,damage,chip,guard,notes,range,invulnerable,on_knockdown,on_quick_rise
,"Combo",5,4,10,18,6,1,12.5,0,any,,1.9,,,
,"Combo/Far",10,2,19,30,-1,-11,12.5,12.5,overhead,,3.9,,,
,"Combo/Low",8,1,12,20,27,-3,12.5,0,low,"knocks down",1.9,,27,
,"Knife",9,1,11,20,0,,12.5,,none,"needs Enraged",11,,,
,"Pose",,,,,,,,,,"still running after 1800 frames",,,,
,"Smite",1,1,9,10,-9,,250,,none,,,,,
"#;
    assert_eq!((outcome.code, outcome.stdout.as_str()), (0, expected), "{}", outcome.stderr);
}

#[test]
fn a_patch_shows_only_what_it_changed() {
    let patched = RULES.replace("[5, 8]", "[6, 8]").replace("Smite =", "Bolt =");
    let dir = TestDir::with(&[("old.toml", RULES), ("new.toml", &patched)]);
    let table = dir.run("frames new.toml --against old.toml").stdout;
    let words = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    assert_eq!(
        words.skip(1).collect::<Vec<_>>(),
        [
            "Bolt 1 1 9 10 -9 250 none added",
            "Combo 5 -> 6 4 -> 3 10 18 +6 -> +7 +1 -> +2 12.5 0 any 1.9",
            "Smite 1 1 9 10 -9 250 none removed",
            "the rules differ in 3 values; `rollgas diff OLD NEW` lists every change",
        ]
    );
    let csv = dir.run("frames new.toml --against old.toml --csv").stdout;
    assert!(csv.contains("\n,\"Combo\",on_hit,6,7\n") && !csv.contains("Knife"), "{csv}");
    let change = &dir.json("frames new.toml --against old.toml", 0)["changes"][1];
    assert_eq!((&change["before"]["startup"], &change["after"]["startup"]), (&json!(5), &json!(6)));
    assert_eq!(dir.run("frames old.toml --against old.toml").stdout, "no move has changed\n");
}

/// Abilities with no timeline. `Harm` does `caller.Damage`.
const SPELLS: &str = r#"
game = { buttons = ["Cast"], player = "Mage" }
attributes = { Health = { base = 100, min = 0 }, Mana = { base = 100, min = 0 } }
actors.Mage = { ability_sets = ["Spells"], body = {} }
ability_sets.Spells.abilities = [{ ability = "Beam", input = "Cast" }, { ability = "Bow", input = "Cast" }]

[effects]
Harm.modifiers = [{ attribute = "Health", value = "-caller.Damage" }]
Poison = { duration = 100, period = 30, modifiers = [{ attribute = "Health", value = -3 }] }
Fuse = { duration = 40, on_expire = [{ hit = "Nova" }] }

[hits]
Ray = { ray = { offset = [0, 1, 0], range = 20 }, apply = "Harm", caller.Damage = 4 }
Nova = { sphere.radius = 3, apply = "Harm", caller.Damage = 21 }
Far = { sphere = { offset = [18, 1, 0], radius = 1 }, apply = "Harm", caller.Damage = 22 }
Sky = { sphere = { offset = [0, 30, 0], radius = 1 }, apply = "Harm", caller.Damage = 1 }
Pool = { sphere.radius = 3, area = { lifetime = 70, period = 20 }, apply = "Harm", caller.Damage = 6 }
Dart = { projectile = { offset = [0, 1, 0], radius = 0.1, speed = 30, lifetime = 60 }, apply = "Harm", caller.Damage = 23 }

[abilities]
Beam = { duration = "infinite", channel = 45, on_channel = [{ hit = "Ray" }], waits = [{ on = "release", actions = [{ end = true }] }] }
Bomb.on_activate = [{ apply = "Fuse" }]
Curse.on_activate = [{ apply = "Poison", to = "target" }]
Dart = { cooldown = 60, on_activate = [{ hit = "Dart" }] }
Flare.on_activate = [{ hit = "Sky" }]
Mortar.on_activate = [{ hit = "Far" }]
Pool.on_activate = [{ hit = "Pool" }]
Storm = { duration = 100, channel = 30, on_channel = [{ hit = "Nova" }] }
Trap = { duration = 30, waits = [{ on = "confirm", actions = [{ hit = "Nova" }] }] }

[abilities.Bow]
duration = "infinite"
waits = [{ on = "release", actions = [{ apply = "Harm", to = "target", caller.Damage = "if(held < 60, 10, 70)" }, { end = true }] }]
"#;

#[test]
fn every_ability_that_can_hit_is_measured() {
    let report = TestDir::with(&[("game.toml", SPELLS)]).json("frames game.toml", 0);
    let moves = report["moves"].as_array().unwrap();
    let rows: Vec<_> =
        moves.iter().map(|it| json!([it["move"], it["damage"], it["notes"]])).collect();
    let held = ["held for 300 frames"];
    let expected = [
        // Six periods of 45 frames fit in 300.
        json!(["Beam", 6 * 4, held]),
        json!(["Bow", 10, []]),
        json!(["Bow/held", 70, held]),
        json!(["Bomb", 21, []]),
        // A period runs at once, and then after 30, 60 and 90 frames.
        json!(["Curse", 4 * 3, []]),
        json!(["Dart", 23, []]),
        json!(["Flare", null, ["never touched the dummy"]]),
        json!(["Mortar", 22, []]),
        // An area hits at once, and then after 20, 40 and 60 frames.
        json!(["Pool", 4 * 6, []]),
        json!(["Storm", 3 * 21, []]),
        json!(["Trap", 21, []]),
    ];
    assert_eq!(rows, expected);
    // It starts on frame 1, and pulses on frames 31, 61 and 91.
    let storm = &moves[9];
    assert_eq!([&storm["startup"], &storm["active"], &storm["total"]], [31, 61, 100]);
}

#[test]
fn a_patch_that_frame_data_cannot_show_is_not_called_unchanged() {
    let dir = TestDir::with(&[
        ("old.toml", SPELLS),
        ("beam.toml", &SPELLS.replace("Damage = 4 ", "Damage = 5 ")),
        ("cooldown.toml", &SPELLS.replace("cooldown = 60", "cooldown = 50")),
    ]);
    let csv = dir.run("frames beam.toml --against old.toml --csv").stdout;
    assert_eq!(csv, "actor,move,figure,before,after\n\"Mage\",\"Beam\",damage,24,30\n");
    assert_eq!(
        dir.run("frames cooldown.toml --against old.toml").stdout,
        "the rules differ in 1 value, which frame data does not show; `rollgas diff OLD NEW` lists \
         every change\n"
    );
    let report = dir.json("frames cooldown.toml --against old.toml", 0);
    assert_eq!((&report["changes"], &report["rule_changes"]), (&json!([]), &json!(1)));
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let names = ["=1+1", "236", "1E3", "Mar 1", "5LP", r#"a,\"b\""#];
    let abilities = names.map(|name| format!("abilities.\"{name}\".timeline = 'Wait'\n")).concat();
    let rules = abilities + "timelines.Wait.sections = [{ length = 1 }]";
    let csv = TestDir::with(&[("game.toml", &rules)]).run("frames game.toml --csv").stdout;
    for cell in ["'=1+1", "'236", "'1E3", "'Mar 1", "5LP", r#"a,""b"""#] {
        assert!(csv.contains(&format!("\n,\"{cell}\",")), "no {cell} in {csv}");
    }
}

#[test]
fn the_sample_games_are_measured() {
    let dir = TestDir::with(&[]);
    let duel = dir.json("frames duel", 0);
    let expected = json!({
        "actor": "Ember", "move": "Jab", "startup": 4, "active": 3, "recovery": 7, "total": 13,
        "on_hit": 5, "on_block": -1, "damage": 30, "chip": 0, "guard": "any", "notes": [],
    });
    for (column, value) in expected.as_object().unwrap() {
        assert_eq!(&find(&duel, "Ember", "Jab")[column], value, "{column}");
    }
    assert_eq!(find(&duel, "Granite", "Piledriver")["damage"], 200);
    let air = find(&duel, "Ember", "AirJab");
    assert!(air["startup"] == 4 && air["on_hit"].is_null() && air["on_block"].is_null(), "{air}");
    assert_eq!(air["notes"], json!(["needs State.Airborne", "advantage depends on the jump"]));
    // The move's first frame has a backstab, which never hits a dummy that faces the attacker.
    assert_eq!(find(&dir.json("frames viking", 0), "Viking", "Light")["startup"], 10);
    assert_eq!(find(&dir.json("frames deathmatch", 0), "Soldier", "FireRifle")["damage"], 12);
}

#[test]
fn a_game_without_moves_says_so_and_a_bad_mode_is_refused() {
    let dir = TestDir::with(&[("game.toml", "attributes.Health.base = 1")]);
    assert!(dir.run("frames game.toml").stdout.starts_with("no moves"));
    let error = &dir.json("frames duel --mode Versos", 2)["errors"][0];
    assert_eq!(error["help"], "did you mean `Versus`?");
}

#[test]
fn an_ability_whose_condition_the_dummy_fails_is_listed_as_refused() {
    let rules = r#"
        attributes.Health.base = 500
        effects.Harm.modifiers = [{ attribute = "Health", value = -10 }]
        abilities.Execute = { target.required = true, if = "target.Health < 100", on_commit = [{ apply = "Harm", to = "target" }] }
    "#;
    let report = TestDir::with(&[("game.toml", rules)]).json("frames game.toml", 0);
    assert_eq!(report["moves"][0]["move"], "Execute");
    assert!(report["moves"][0]["notes"].to_string().contains("refused"), "{report}");
}
