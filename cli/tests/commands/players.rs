//! Players' commands, seats, characters and endings, in each command that meets them.

use rollgas::replay::{Ending, Recorder};
use rollgas::save::{Character, Renames};
use rollgas::{Catalog, Pad, Player, Setup, Simulation};
use serde_json::{Value, json};

use crate::TestDir;

const RULES: &str = r#"
    game = { player = "Hero" }
    seats = { empty = "absent", characters = true, on_leave = [{ activate = "Farewell" }], on_join = [{ activate = "Hello" }] }
    abilities = { Cheer = {}, Farewell = {}, Hello = {} }
    ability_sets.Manners.abilities = [{ ability = "Cheer" }, { ability = "Farewell" }, { ability = "Hello" }]
    actors = { Hero.ability_sets = ["Manners"], Mage.ability_sets = ["Manners"] }
    modes.Race.score_limit = 10
    commands.Score = { values.Points = [1, 9], actions = [{ add_score = true, amount = "caller.Points" }, { activate = "Cheer" }] }
"#;

const LOG: &str = "frame,player,move_x,move_y,buttons,disconnected,player_command\n\
    0,0,0,0,,,Score Points=3\n0,1,0,0,,1,\n4,1,0,0,,,Score Points=9\n7,1,0,0,,,Score Points=2\n\
    9,0,0,0,,1,\n";

#[test]
fn a_logs_commands_are_played_timed_recorded_and_exported() {
    let other = LOG.replace("Points=2", "Points=1");
    let dir = TestDir::with(&[("rules.toml", RULES), ("log.csv", LOG), ("other.csv", &other)]);
    let run = dir.json("run rules.toml --inputs log.csv --rollback 4 --record a.replay", 0);
    assert_eq!(run["scores"], json!([{ "team": 0, "points": 3 }, { "team": 1, "points": 11 }]));
    assert_eq!(dir.json("bench rules.toml --inputs log.csv", 0)["checksum"], run["checksum"]);

    dir.json("run rules.toml --inputs other.csv --record b.replay", 0);
    let diff = dir.json("diff a.replay b.replay", 1);
    assert_eq!(
        (&diff["frame"], &diff["differences"][0]["second"]),
        (&json!(7), &json!("Score Points=1"))
    );

    let replay = dir.json("replay a.replay --export-inputs other.csv", 0);
    assert_eq!(String::from_utf8(dir.bytes("other.csv")).unwrap(), LOG);
    assert_eq!(
        [&replay["winner"], &replay["decided_on"], &replay["ending"]],
        [&json!(1), &json!(7), &Value::Null]
    );
    let text = dir.run("replay a.replay --trace --inspect player1").stdout;
    for words in ["player1 chooses Score", "team 0, left on frame 9", "team 1, joined on frame 4"] {
        assert!(text.contains(words), "{words}: {text}");
    }
    let pages = dir.json("replay a.replay --inspect player1", 0)["inspector"].to_string();
    assert!(pages.contains("starts Cheer"), "{pages}");
}

/// A match that player 1 wins on frame 2, having brought a mage on frame 0. Also gives that mage's file.
fn online(ending: Ending) -> [Vec<u8>; 2] {
    let start = |setup| Simulation::new(Catalog::parse(RULES).unwrap(), setup).unwrap();
    let mage = Character::of(&start(Setup::players(1).kind(Player(0), "Mage")), Player(0)).unwrap();
    let mut sim = start(Setup::players(2));
    let mut recorder = Recorder::new(Vec::new(), &sim).unwrap();
    let score = || "Score Points=5".parse().unwrap();
    for command in [mage.under::<()>(sim.catalog(), &Renames::new()).unwrap().0, score(), score()] {
        let inputs = [Pad::disconnected().into(), Pad::default().into()];
        sim.command(Player(1), command).unwrap();
        sim.step(&inputs);
        recorder.record(&inputs, &sim).unwrap();
    }
    [recorder.finish_as(ending).unwrap(), mage.to_bytes().unwrap()]
}

#[test]
fn only_an_agreed_result_is_shown_as_final() {
    let dir = TestDir::with(&[]);
    dir.put("agreed.replay", &online(Ending::Agreed)[0]);
    dir.put("isolated.replay", &online(Ending::Isolated)[0]);
    let [agreed, isolated] =
        ["agreed", "isolated"].map(|it| dir.json(&format!("replay {it}.replay"), 0));
    let verdict = |it: &Value| {
        json!([
            it["ending"],
            it["winner"],
            it["decided_on"],
            it["result"],
            it["unconfirmed_result"]
        ])
    };
    let result = agreed["result"].as_str().unwrap();
    assert_eq!(verdict(&agreed), json!(["agreed", 1, 2, result, null]));
    assert_eq!(verdict(&isolated), json!(["isolated", null, null, null, result]));
    assert_eq!(
        (&agreed["seats"][1]["kind"], &agreed["seats"][1]["characters"]),
        (&json!("Mage"), &json!([0]))
    );

    let text = dir.run("replay isolated.replay").stdout;
    assert!(text.contains("ending       isolated") && text.contains("never joined"), "{text}");
    assert!(
        text.contains(&format!("not final    {result}")) && !text.contains("\nresult"),
        "{text}"
    );
    let both = dir.run("replay .").stdout;
    assert!(both.matches(result).count() == 1 && both.contains("lost contact"), "{both}");
    let notes = dir.json("diff agreed.replay isolated.replay", 0)["notes"].to_string();
    assert!(notes.contains("agreed, and the second's is isolated"), "{notes}");
}

#[test]
fn a_character_is_neither_replaced_nor_taken_for_a_match() {
    let dir = TestDir::with(&[("rules.toml", RULES), ("log.csv", LOG)]);
    let [replay, mage] = online(Ending::Agreed);
    dir.put("a.replay", &replay);
    dir.put("mage", &mage);
    dir.fails("replay a.replay --export-save mage", 2, "--force");
    dir.fails("replay mage", 2, "character");
    dir.fails("diff mage a.replay", 2, "this is a saved character");
    assert_eq!((dir.bytes("mage"), &dir.json("replay .", 0)["passed"]), (mage, &json!(1)));
}

#[test]
fn the_soaks_bots_give_commands_and_come_and_go() {
    let dir = TestDir::with(&[("rules.toml", RULES)]);
    let report = dir.json("soak rules.toml --frames 6000", 0);
    assert_eq!([&report["violations"], &report["unused"]], [&json!([]); 2]);
}
