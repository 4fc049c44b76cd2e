//! Tests of the `match` command.

use std::error::Error;
use std::fs;

use clap::Parser;
use netplay_demo::{MatchOptions, play_match};
use rollgas::replay::Replay;
use rollgas::{Catalog, Game, World};
use serde_json::json;

use crate::*;

const BAD_LINK: &str = "--latency-ms 80 --jitter-ms 20 --loss 5";

fn logged(more: &str) -> Output {
    demo(&format!("match --game RULES --inputs LOG {more}")).output().unwrap()
}

#[test]
fn a_log_gives_its_offline_checksum_on_every_peer_whatever_the_link() {
    for (more, peers, rolls_back) in [
        ("", 2, true),
        ("--lockstep", 2, false),
        ("--input-delay 3 --duplicates 2.5%", 2, true),
        ("--spectators 3", 5, true),
    ] {
        let report = json(&logged(&format!("--seed 3 --json {BAD_LINK} {more}")), 0);
        assert_eq!(report["checksums"], json!(vec![offline(3); peers]), "{more}");
        assert_eq!(
            [&report["frames"], &report["activations"], &report["desyncs"]],
            [120, SHOTS, 0]
        );
        assert_eq!(report["rollbacks"] != 0, rolls_back, "{more}");
        assert_eq!(report["peers"][peers - 1]["cues"]["Cue.Shot"]["confirmed"], SHOTS);
    }
}

#[test]
fn a_seed_is_text_in_json_so_that_no_reader_rounds_it() {
    let report = json(&logged("--seed 18446744073709551615 --json"), 0);
    assert_eq!(report["seed"], "18446744073709551615");
}

#[test]
fn the_manual_lists_every_key_of_the_report() {
    let manual = include_str!("../../../docs/netcode.md");
    let report = json(&logged("--json"), 0);
    let peer = &report["peers"][0];
    for (row, object) in [
        (&["| Both", "| `match`"][..], &report),
        (&["| A peer"], peer),
        (&["| A peer"], &peer["cues"]["Cue.Shot"]),
    ] {
        let rows = manual.lines().filter(|line| row.iter().any(|it| line.starts_with(it)));
        let listed: String = rows.collect();
        for key in object.as_object().unwrap().keys() {
            assert!(listed.contains(&format!("`{key}`")), "{key}");
        }
    }
}

#[test]
fn bots_play_one_match_for_a_seed_on_any_link() {
    let play = |more: &str| {
        let arguments = format!("match --game RULES --players 3 --frames 150 --json {more}");
        json(&demo(&arguments).output().unwrap(), 0)
    };
    let report = play(BAD_LINK);
    assert!(report["activations"].as_u64() > Some(5) && report["checksums"][2].is_string());
    assert_eq!(report, play(BAD_LINK));
    assert_eq!(report["checksums"], play("--input-delay 16")["checksums"]);
    assert_ne!(report["checksums"], play("--seed 1")["checksums"]);
}

#[test]
fn bots_play_the_chosen_mode_until_a_second_after_its_result() {
    let folder = tempfile::tempdir().unwrap();
    let modes = r#"
        tags = ["Phase.Gift"]
        abilities.Gift = { phase = "Phase.Gift", duration = 99, on_activate = [{ score_best = "target.Luck" }] }
        attributes.Luck = {}
        actors = { Plain = {}, Lucky.attributes.Luck = 1 }
        game.player = ["Plain", "Lucky"]
        modes = { Level.time_limit = 30, Rigged = { time_limit = 20, phases = ["Gift"] } }"#;
    fs::write(folder.path().join("modes.toml"), modes).unwrap();
    for (mode, frames, result) in
        [("Level", 90, "a draw on frame 29"), ("Rigged", 80, "player 1 wins on frame 19")]
    {
        let mut command = demo(&format!("match --game modes.toml --mode {mode} {BAD_LINK}"));
        let said =
            String::from_utf8(command.current_dir(&folder).output().unwrap().stdout).unwrap();
        let lines = [format!("Played: {frames} frames"), format!("Result: {result}")];
        assert!(lines.iter().all(|line| said.contains(line)), "{said}");
    }
}

#[test]
fn an_injected_desync_exits_1_and_leaves_two_reports_that_name_it() {
    let folder = tempfile::tempdir().unwrap();
    for more in ["", "--lockstep"] {
        let mut command = demo(&format!(
            "match --game RULES --inputs LOG --json --inject-desync 5 {BAD_LINK} {more}"
        ));
        let report = json(&command.current_dir(&folder).output().unwrap(), 1);
        assert_eq!(report["desyncs"], 2);
        let [ours, theirs] = [0, 1].map(|peer| {
            let incident = &report["peers"][peer]["incidents"][0];
            assert_eq!([&incident["frame"], &incident["player"]], [5, 1 - peer]);
            Replay::from_bytes(
                &fs::read(folder.path().join(incident["report"].as_str().unwrap())).unwrap(),
            )
            .unwrap()
        });
        let said = ours.compare::<()>(&theirs).unwrap().to_string();
        assert!(said.contains("frame 5, player 1, Heat: 10 against 9.5"), "{said}");
        assert_eq!(report["differences"], json!(said.lines().collect::<Vec<_>>()));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4, "no report replaces an older one");
}

#[test]
fn an_injected_desync_shows_in_every_sample_game() {
    let folder = tempfile::tempdir().unwrap();
    for game in ["deathmatch", "duel", "heroes", "viking"] {
        let mut command = demo(&format!("match --game {game} --frames 9 --inject-desync 5 --json"));
        let report = json(&command.current_dir(&folder).output().unwrap(), 1);
        let first = report["differences"][0].as_str().unwrap();
        assert!(first.starts_with("frame 5, player 1, "), "{game}: {first}");
    }
}

#[test]
fn a_desync_whose_report_cannot_be_written_is_still_told() {
    // The name is too long for a folder, which shows only when that is made.
    let output = logged(&format!("--inject-desync 5 --reports {}", "x".repeat(300)));
    let said = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(said.contains("peer 0 differs from player 1 on frame 5\n  It has no report"), "{said}");
}

#[test]
fn input_that_the_delay_cannot_play_is_warned_of() {
    let warns =
        |delay| String::from_utf8(logged(delay).stderr).unwrap().contains("input on frame 10");
    assert!(!warns("--input-delay 10") && warns("--input-delay 11"));
}

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    for (more, message) in [
        ("--players 3", "the log has 2 players, but the command gives 3"),
        ("--inject-desync 120", "the match has 120 frames"),
        ("--loss 100", "from 0 to 95"),
        ("--input-delay 17", "17 is not in 0..=16"),
        ("--mode Hunt", "Hunt"),
        ("--reports /dev/null/reports", "cannot write `/dev/null/reports`"),
        ("--record absent/match.replay", "cannot write `absent/match.replay`"),
    ] {
        assert_refused(&logged(more), message);
    }
    assert_refused(&demo("match --game RULES --inputs absent.csv").output().unwrap(), "absent.csv");
    let report = json(&demo("match --game absent --json").output().unwrap(), 2);
    assert!(report["errors"][0]["message"].as_str().unwrap().contains("absent"));
}

#[test]
fn errors_name_the_game_that_was_loaded() {
    for (line, message) in [
        ("match --inputs LOG", "in the game `viking`, the log cannot be used"),
        ("match --inputs LOG", "unknown button `Fire`"),
        ("match --mode Hunt", "in the game `viking`, "),
    ] {
        assert_refused(&demo(line).output().unwrap(), message);
    }
}

#[test]
fn tables_that_add_the_peers_up_say_so() {
    let output = demo("match --game RULES --inputs LOG --latency-ms 50").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    for title in ["Predicted and undone", "Rollbacks by depth in frames"] {
        assert!(text.contains(&format!("{title}, summed over 2 peers")), "{text}");
    }
}

#[test]
fn recording_over_the_log_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(LOG, folder.path().join("log.csv")).unwrap();
    let mut command = demo("match --game RULES --inputs log.csv --record ./log.csv");
    assert_refused(&command.current_dir(&folder).output().unwrap(), "would replace");
    assert_eq!(fs::read(folder.path().join("log.csv")).unwrap(), fs::read(LOG).unwrap());
}

/// Counts frames in a state of its own.
struct Counting;

impl Game for Counting {
    type State = u32;
    type ActorState = ();
    type Input = u8;
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn after(&self, world: &mut World<'_, Self>) {
        *world.state_mut() += 1;
    }
}

#[test]
fn the_command_runs_a_games_own_code() {
    let options =
        MatchOptions::parse_from(["match", "--game", RULES, "--inputs", LOG, "--latency-ms=50"]);
    let report = play_match::<Counting>(&options).unwrap();
    assert!(report.passed() && report.rollbacks > 0);
    assert_ne!(report.checksums[0], offline(0));
}
