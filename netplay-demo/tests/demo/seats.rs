//! `match --drop` and `--join`.

use rollgas::netplay::Ending;
use serde_json::json;

use crate::*;

/// Plays and records a match that must pass, and checks that the replay and all peers agree.
#[track_caller]
fn play(more: &str) -> (Value, Verified) {
    let folder = tempfile::tempdir().unwrap();
    let output = demo(&format!("match --json --record a {more}")).current_dir(&folder).output();
    let report = json(&output.unwrap(), 0);
    let verified = verify(folder.path().join("a"));
    let peers = report["peers"].as_array().unwrap().len();
    assert_eq!(
        report["checksums"],
        json!(vec![verified.end.checksum().to_string(); peers]),
        "{more}"
    );
    assert_eq!(report["ending"], json!(verified.replay.ending()));
    (report, verified)
}

fn names(report: &Value) -> Vec<&str> {
    report["peers"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

/// Whether each change of a seat took it, in order.
fn changes(verified: &Verified, seat: u8) -> Vec<bool> {
    verified.seats.iter().filter(|it| it.1 == seat).map(|it| it.2).collect()
}

#[test]
fn a_dropped_peer_is_gone_from_its_frame_and_the_majority_has_a_result() {
    let (report, verified) =
        play("--game COOP --players 3 --frames 210 --drop 0@50 --spectators 2");
    assert_eq!(verified.seats, [(50, 0, false)]);
    assert_eq!(names(&report), ["peer 1", "peer 2", "spectator 0", "spectator 1"]);
    let incident = json!({ "kind": "disconnect", "frame": 50, "player": 0, "asked_for": true });
    assert_eq!(report["peers"][0]["incidents"], json!([incident]));
    assert!(report["ending"] == "agreed" && report["result"]["frame"] == 199, "{report}");
}

#[test]
fn a_peer_that_is_left_alone_plays_on_and_its_result_is_disputed() {
    let line = "--game COOP --frames 210 --drop 1@50";
    let (report, verified) = play(line);
    assert_eq!(verified.replay.ending(), Some(Ending::Disputed));
    assert!(report["result"].is_null() && report["disputed_result"]["frame"] == 199, "{report}");
    let said = String::from_utf8(demo(&format!("match {line}")).output().unwrap().stdout).unwrap();
    assert!(
        said.contains("Ending: no majority") && said.contains("Result: disputed, on frame 199"),
        "{said}"
    );
}

#[test]
fn two_peers_join_empty_seats_on_one_frame() {
    let link = "--latency-ms 50 --jitter-ms 10 --loss 5";
    let line =
        format!("--game RULES --players 3 --frames 300 --seed 7 --join 1@40 --join 2@40 {link}");
    let (report, verified) = play(&line);
    assert_eq!(names(&report), ["peer 0", "peer 1", "peer 2"]);
    assert_eq!(verified.seats[..2], [(0, 1, false), (0, 2, false)]);
    for (join, player) in report["joins"].as_array().unwrap().iter().zip(1..) {
        let frame = verified.seats.iter().find(|it| it.1 == player && it.2).unwrap().0;
        assert!(frame > 40 && join["frame"] == frame && join["player"] == player, "{join}");
        // The handshake and the request each take a round trip.
        assert!((160..2000).contains(&join["took_ms"].as_u64().unwrap()), "{join}");
        let incident = json!({ "kind": "join", "frame": frame, "player": player });
        assert!(report["peers"][0]["incidents"].as_array().unwrap().contains(&incident));
    }
    assert_eq!(report, play(&line).0, "the same options give the same report");
}

#[test]
fn a_seat_is_dropped_and_joined_again_and_again() {
    for (players, seat) in [(2, 0), (2, 1), (4, 0)] {
        let script =
            format!("--drop {seat}@30 --join {seat}@60 --drop {seat}@200 --join {seat}@200");
        let (report, verified) = play(&format!(
            "--game RULES --players {players} --frames 360 --latency-ms 30 --loss 10 {script}"
        ));
        assert_eq!(changes(&verified, seat), [false, true, false, true], "{players} {script}");
        assert_eq!((verified.seats.len(), names(&report).len()), (4, players));
    }
}

#[test]
fn one_replay_holds_a_match_that_outlives_all_who_started_it() {
    for seed in 0..4 {
        let script = "--join 2@10 --drop 0@20 --drop 1@150 --join 0@170";
        let (report, verified) = play(&format!(
            "--game RULES --players 3 --frames 360 --latency-ms 30 --loss 25 --seed {seed} {script}"
        ));
        assert_eq!(names(&report), ["peer 0", "peer 2"]);
        let expected = [vec![false, true], vec![false], vec![false, true]];
        assert_eq!([0, 1, 2].map(|seat| changes(&verified, seat)), expected);
        assert_eq!(verified.end.frame(), Frame(360));
    }
}

#[test]
fn a_drop_in_the_last_frames_is_still_made() {
    for frame in [112, 119] {
        let (report, verified) =
            play(&format!("--game RULES --inputs LOG --latency-ms 50 --drop 0@{frame}"));
        assert_eq!(verified.seats, [(frame, 0, false)]);
        assert_eq!(names(&report), ["peer 1"]);
    }
}

#[test]
fn drops_keep_their_order_when_one_peer_runs_ahead() {
    let link = "--seed 126 --latency-ms 60 --loss 20";
    let (_, verified) =
        play(&format!("--game COOP --frames 330 {link} --drop 1@3 --join 1@6 --drop 0@7"));
    let order: Vec<_> = verified.seats.iter().map(|it| (it.1, it.2)).collect();
    assert_eq!(order, [(1, false), (1, true), (0, false)]);
}

#[test]
fn a_join_that_the_end_overtakes_harms_nobody_and_is_warned_of() {
    for frame in [75, 90, 119] {
        let (report, _) =
            play(&format!("--game RULES --inputs LOG --latency-ms 150 --join 1@{frame}"));
        assert!(
            names(&report) == ["peer 0"] && report["joins"][0]["took_ms"].is_null(),
            "{report}"
        );
        let warning = format!("the match ended before --join 1@{frame} could take effect");
        assert_eq!(report["warnings"], json!([warning]));
    }
}

#[test]
fn a_desync_still_fails_a_match_with_a_drop() {
    let folder = tempfile::tempdir().unwrap();
    let mut command =
        demo("match --game RULES --players 3 --frames 90 --drop 0@60 --inject-desync 5 --json");
    assert_ne!(json(&command.current_dir(&folder).output().unwrap(), 1)["desyncs"], 0);
}

#[test]
fn a_spectator_whose_first_datagram_is_lost_gets_in() {
    let (report, _) =
        play("--game duel --frames 100 --loss 5 --latency-ms 10 --spectators 1 --seed 5");
    assert_eq!(names(&report), ["peer 0", "peer 1", "spectator 0"]);
}

#[test]
fn changes_that_cannot_be_made_exit_2_and_are_named() {
    for (more, message) in [
        ("--drop 1", "such as 1@300"),
        ("--join one@5", "such as 1@300"),
        ("--drop 2@5", "--drop 2@5: the match has seats 0 to 1"),
        ("--join 1@120", "--join 1@120: the match has 120 frames"),
        ("--drop 1@9 --drop 1@5", "--drop 1@9: the seat is already empty, after --drop 1@5"),
        ("--join 1@5 --join 1@9", "--join 1@9: the seat is already taken, after --join 1@5"),
        ("--join 0@5 --join 1@5", "nobody would start the match"),
        ("--drop 0@5 --join 1@9", "--drop 0@5: nobody would be left"),
        ("--join 1@5 --drop 0@90 --spectators 1", "a spectator needs a host"),
    ] {
        let output = demo(&format!("match --game RULES --inputs LOG {more}")).output().unwrap();
        assert_refused(&output, message);
    }
}
