//! `rollgas diff` on two sets of rules.

use serde_json::json;

use crate::*;

const OLD: &str = r#"
    game.buttons = ["Fire"]
    attributes = { Health.base = 100, Mana.base = 50 }
    effects.Old = {}
    abilities.Bolt = { cooldown = "2s" }
    [effects.Burn]
    modifiers = [{ attribute = "Health", value = -5 }, { attribute = "Mana", value = "-target.Mana * 0.1" }]
"#;

#[track_caller]
fn changes(old: &str, new: &str) -> Vec<String> {
    let outcome =
        TestDir::with(&[("old.toml", old), ("new.toml", new)]).run("diff old.toml new.toml");
    assert_eq!(outcome.code, 1, "{}", outcome.stderr);
    outcome.stdout.lines().map(str::to_owned).collect()
}

#[test]
fn every_changed_value_is_listed_under_its_definition() {
    let new = OLD.replace("100", "120").replace("2s", "1.5s").replace("0.1", "0.2");
    let new =
        new.replace("effects.Old", "effects.New").replace(r#"["Fire"]"#, r#"["Fire", "Roll"]"#);
    let expected = [
        "abilities.Bolt",
        "  cooldown: 2s -> 1.5s",
        "attributes.Health",
        "  base: 100 -> 120",
        "effects.Burn",
        "  modifiers.Mana.value: -target.Mana * 0.1 -> -target.Mana * 0.2",
        "effects.New",
        "  added",
        "effects.Old",
        "  removed",
        "game",
        "  buttons: [Fire] -> [Fire, Roll]",
        "6 changes",
    ];
    assert_eq!(changes(OLD, &new), expected);
}

#[test]
fn an_entry_that_is_added_or_removed_does_not_change_those_after_it() {
    let new = OLD.replace(r#"{ attribute = "Health", value = -5 }, "#, "").replace("0.1", "0.2");
    let removed = changes(OLD, &new);
    assert!(
        removed[1].starts_with("  modifiers.Health: { attribute = Health")
            && removed[1].ends_with(" -> none")
    );
    assert_eq!(
        removed[2..],
        ["  modifiers.Mana.value: -target.Mana * 0.1 -> -target.Mana * 0.2", "2 changes"]
    );
    let added = changes(&new, OLD);
    assert!(added[1].starts_with("  modifiers.Health: none -> { attribute = Health"));
    assert_eq!(
        added[2..],
        ["  modifiers.Mana.value: -target.Mana * 0.2 -> -target.Mana * 0.1", "2 changes"]
    );
}

#[test]
fn an_item_goes_by_its_name_unless_that_is_shared_or_changed() {
    let old = r#"
        tags = ["Stat.Ammo"]
        attributes = { Mana = {}, Rage = {} }
        abilities.Shot.costs = [{ attribute = "Mana", amount = 1 }, { stat = "Stat.Ammo", amount = 5 }]
        effects.Drain.modifiers = [{ attribute = "Rage", value = 2 }, { attribute = "Rage", value = 5 }]
    "#;
    let new = old.replace('5', "6").replace(r#""Mana""#, r#""Rage""#);
    let expected = [
        "abilities.Shot",
        "  costs[0].attribute: Mana -> Rage",
        r#"  costs."Stat.Ammo".amount: 5 -> 6"#,
        "effects.Drain",
        "  modifiers[1].value: 5 -> 6",
        "3 changes",
    ];
    assert_eq!(changes(old, &new), expected);
}

#[test]
fn a_cell_of_a_sheet_is_a_change_and_moving_a_value_there_is_none() {
    let rules = "sheets = [{ file = 'a.csv', fills = 'abilities' }]\n[abilities.Bolt]";
    let folder = TestDir::with(&[
        ("first.toml", "abilities.Bolt.cooldown = '2s'"),
        ("old/game.toml", rules),
        ("old/a.csv", "name,cooldown\nBolt,2s\n"),
        ("new/game.toml", rules),
        ("new/a.csv", "name,cooldown\nBolt,3s\n"),
    ]);
    assert_eq!(folder.run("diff first.toml old").code, 0);
    let outcome = folder.run("diff old new");
    assert_eq!(
        (outcome.code, &*outcome.stdout),
        (1, "abilities.Bolt\n  cooldown: 2s -> 3s\n1 change\n")
    );
}

#[test]
fn layout_comments_and_spelt_out_defaults_are_no_change() {
    let (head, burn) = OLD.split_once("[effects.Burn]").unwrap();
    let burn = format!("# Moved here.\n[effects.Burn]\ncues = []{}", burn.replace("-5", "-5.0"));
    let folder =
        TestDir::with(&[("old.toml", OLD), ("new/game.toml", head), ("new/burn.toml", &burn)]);
    for line in ["diff old.toml new", "diff duel duel"] {
        let outcome = folder.run(line);
        assert_eq!(
            (outcome.code, outcome.stdout.trim()),
            (0, "the rules are the same"),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn a_cell_of_a_table_is_a_change_in_json_too() {
    let rules = "attributes.Health.base = 1\ntables.Growth.file = 'growth.csv'";
    let folder = TestDir::with(&[
        ("old/game.toml", rules),
        ("old/growth.csv", "level,Health\n1,100\n9,500\n"),
        ("new/game.toml", rules),
        ("new/growth.csv", "level,Health\n1,100\n9,550\n"),
    ]);
    let report: Value = serde_json::from_str(&folder.run("diff old new --json").stdout).unwrap();
    let change = json!({ "subject": "tables.Growth", "field": "values.Health[1]", "first": "[9, 500]", "second": "[9, 550]" });
    assert_eq!((&report["same"], &report["differences"]), (&json!(false), &json!([change])));
}

#[test]
fn markdown_keeps_the_rules_text_as_text() {
    let new = OLD
        .replace("0.1", "0.2")
        .replace("game.buttons", "game.version = '<b>_2_</b>'\ngame.buttons");
    let outcome =
        TestDir::with(&[("a.toml", OLD), ("b.toml", &new)]).run("diff a.toml b.toml --markdown");
    let expected = r"### effects.Burn

- modifiers.Mana.value: -target.Mana \* 0.1 → -target.Mana \* 0.2

### game

- version: none → \<b\>\_2\_\</b\>
";
    assert_eq!(outcome.stdout, expected);
}

#[test]
fn rules_that_cannot_be_compared_get_no_verdict() {
    let folder =
        TestDir::with(&[("a.toml", OLD), ("b.toml", "effects.Burn.perod = 1"), ("c.replay", "")]);
    folder.fails("diff a.toml b.toml", 2, "perod");
    folder.fails("diff a.toml c.replay", 2, "`c.replay` is not a rules file or folder");
    folder.fails("diff nwe a.toml", 2, "`nwe` does not exist");
    folder.fails("diff c.replay c.replay --markdown", 2, "`--markdown` is for two sets of rules");
}
