//! `combo` and `combos`.

use serde_json::json;

use super::*;

/// The jab is +5 with a startup of 4, so it links into itself until it has pushed its victim away.
fn game(pushback: &str) -> String {
    format!(
        "tags = ['Busy']
        game = {{ players = [2, 2], player = ['Boxer', 'Twin'], buttons = ['Light'] }}
        combat = {{ side_on = true, immobile_tag = 'Busy' }}
        attributes.Health.base = 30
        effects.Hurt.modifiers = [{{ attribute = 'Health', value = -10 }}]
        ability_sets.Moves.abilities = [{{ ability = 'Jab', input = 'Light' }}]
        actors.Boxer = {{ ability_sets = ['Moves'], body = {{ width = 0.8, speed = 0 }} }}
        actors.Twin = {{ ability_sets = ['Moves'], body = {{ width = 0.8, speed = 0 }} }}
        abilities.Jab = {{ timeline = 'Jab', owned_tags = ['Busy'] }}
        [[timelines.Jab.sections]]
        name = 'Jab'
        length = 10
        [[timelines.Jab.sections.hits]]
        frames = [4, 4]
        box = {{ offset = [0.25, 1, 0], size = [0.5, 1, 1] }}
        apply = 'Hurt'
        hitstun = 12
        pushback = {pushback}"
    )
}

fn folder() -> TestDir {
    TestDir::with(&[
        ("old/game.toml", &game("0.04")),
        ("new/game.toml", &game("0.06")),
        ("loop.toml", &game("0")),
    ])
}

#[test]
fn a_combo_that_drops_exits_1_and_says_why() {
    let dir = folder();
    let report = dir.json("combo old Jab,5L", 0);
    assert_eq!(
        [&report["connects"], &report["hits"], &report["damage"]],
        [&json!(true), &json!(2), &json!(20)]
    );
    assert_eq!(
        (&report["steps"][1]["move"], &report["steps"][1]["window"]),
        (&json!("Jab"), &json!(2))
    );
    let dropped = dir.run("combo new Jab,Jab,Jab");
    assert_eq!(dropped.code, 1);
    assert!(
        dropped.stdout.contains("Drops at move 3, after 2 hits: Jab is out of range."),
        "{}",
        dropped.stdout
    );
    dir.fails("combo old Jab --actor Boxr", 2, "Boxer");
}

#[test]
fn only_the_infinite_flag_fails_on_an_infinite() {
    let dir = folder();
    assert_eq!(
        dir.json("combos loop.toml --infinite", 1)["infinites"][0]["notation"],
        "Jab, (Jab) xN"
    );
    assert_eq!(dir.run("combos loop.toml").code, 0);
    let report = dir.json("combos old --infinite", 0);
    assert_eq!([&report["complete"], &report["infinites"]], [&json!(true), &json!([])]);
    assert_eq!(
        [&report["combos"][0]["hits"], &report["combos"][0]["kills"]],
        [&json!(3), &json!(true)]
    );
}

#[test]
fn a_search_that_is_cut_short_never_says_none() {
    let held = game("1")
        .replace("hitstun = 12", "hitstun = 700")
        .replace("['Busy'] }", "['Busy'], cooldown = 700 }");
    let outcome = TestDir::with(&[("game.toml", &held)]).run("combos . --infinite");
    assert!(
        outcome.code == 1
            && outcome.stdout.contains("NOT complete")
            && !outcome.stdout.contains("none")
    );
}

#[test]
fn exported_scenarios_pass_until_a_patch_breaks_them_and_replace_only_exports() {
    let dir = folder();
    for line in [
        "combos loop.toml --export found",
        "combos old --export old/staples",
        "combos old --export old/staples",
    ] {
        assert!(!dir.json(line, 0)["exported"].as_array().unwrap().is_empty());
    }
    assert_eq!(dir.json("test found old/staples", 0)["failed"], 0);
    fs::write(dir.0.path().join("old/game.toml"), game("0.06")).unwrap();
    dir.fails("test old/staples", 1, "Jab is out of range");

    fs::write(dir.0.path().join("found/boxer-infinite-jab.toml"), "# My notes").unwrap();
    dir.fails("combos loop.toml --export found", 2, "--force");
}

#[test]
fn a_patch_is_shown_for_each_character() {
    let report = folder().json("combos new --against-rules old", 0);
    let standing =
        report["changes"].as_array().unwrap().iter().filter(|it| it["after"]["scene"] == "");
    let found: Vec<_> = standing
        .map(|it| json!([it["actor"], it["before"]["hits"], it["after"]["hits"]]))
        .collect();
    assert_eq!(found, [json!(["Boxer", 3, 2]), json!(["Twin", 3, 2])]);
}
