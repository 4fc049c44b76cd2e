//! `rollgas bench`. No time is asserted on: only that each is there.

use serde_json::json;

use super::TestDir;

const RULES: &str = r#"
game = { buttons = ["Cast"], player = "Mage" }
limits = { effects = 5 }
effects.Ward = { duration = 100 }
abilities.Cast = { on_activate = [{ apply = "Ward" }] }
ability_sets.Spells.abilities = [{ ability = "Cast", input = "Cast" }]
actors.Mage.ability_sets = ["Spells"]
"#;

const HEADER: &str = "frame,player,move_x,move_y,buttons\n";

#[test]
fn it_times_the_match_that_run_plays_and_finds_each_tables_peak() {
    let rows = "0,0,0,0,Cast\n0,1,0,0,Cast\n1,0,0,0,\n2,0,0,0,Cast\n3,0,0,0,\n4,0,0,0,Cast\n";
    let dir =
        TestDir::with(&[("g.toml", RULES), ("log.csv", &format!("{HEADER}{rows}119,0,0,0,"))]);
    let report = dir.json("bench g.toml --inputs log.csv", 0);
    assert_eq!(report["checksum"], dir.json("run g.toml --inputs log.csv", 0)["checksum"]);
    assert_eq!(report["frames"], 120);
    for key in ["step_ns", "rollback_frame_ns", "save_checksum_ns", "copy_hash_ns"] {
        assert!(report[key].is_u64(), "{key}");
    }
    assert!(report["snapshot_bytes"].as_u64() > Some(0));
    assert_eq!(report["phases"][1]["name"], "input");
    // Player 0's three wards overlap, and have all gone by the end. Both press on frame 0.
    let tables = report["tables"].as_array().unwrap();
    assert!(tables.contains(&json!({ "name": "effects", "peak": 3, "limit": 5 })));
    assert!(tables.contains(&json!({ "name": "requests", "peak": 2, "limit": 65_536 })));
}

#[test]
fn without_a_log_bots_play_for_a_minute() {
    let dir = TestDir::with(&[("g.toml", &RULES.replace("game = {", "game = { tick_rate = 2,"))]);
    let report = dir.json("bench g.toml --players 3", 0);
    assert_eq!((&report["players"], &report["frames"]), (&json!(3), &json!(120)));
}

#[test]
fn a_log_shorter_than_a_rollback_frame_is_refused() {
    let dir = TestDir::with(&[("g.toml", RULES), ("log.csv", &format!("{HEADER}6,0,0,0,"))]);
    let outcome = dir.run("bench g.toml --inputs log.csv");
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("the log has 7 frames"), "{}", outcome.stderr);
}
