//! `peer`, in processes that talk over loopback.

use std::fs;
use std::net::UdpSocket;
use std::process::{Child, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rollgas::replay::Replay;

use crate::*;

/// Ports that are free. The lock keeps the other tests from picking them too.
pub fn ports<const N: usize>() -> (MutexGuard<'static, ()>, [u16; N]) {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let sockets = [(); N].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    (turn, sockets.map(|socket| socket.local_addr().unwrap().port()))
}

pub fn start(port: u16, more: &str) -> Child {
    let mut command = demo(&format!("peer --local-port {port} --json {more}"));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn pair(first: &str, second: &str) -> [Output; 2] {
    let (_turn, [a, b]) = ports();
    let first = start(a, &format!("--headless --players localhost 127.0.0.1:{b} {first}"));
    let second = start(b, &format!("--headless --players 127.0.0.1:{a} localhost {second}"));
    [first, second].map(|child| child.wait_with_output().unwrap())
}

#[test]
fn two_peers_give_the_offline_checksum_and_the_same_replay_as_a_simulated_match() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["a", "b", "c"].map(|name| folder.path().join(name));
    let [a, b, c] = files
        .each_ref()
        .map(|file| format!("--game RULES --inputs LOG --record {}", file.display()));
    for output in pair(&a, &format!("{b} --input-delay 2")) {
        let report = json(&output, 0);
        assert_eq!(report["checksum"], offline(0));
        assert!(report["frames"] == 120 && report["rollbacks"].is_u64());
    }
    json(&demo(&format!("match {c} --latency-ms 80 --json")).output().unwrap(), 0);

    let [a, b, c] = files.map(|file| fs::read(file).unwrap());
    assert!(a == b && b == c);
    let replay = Replay::from_bytes(&a).unwrap();
    let mut playback = replay.play::<()>().unwrap();
    while playback.step() {}
    assert_eq!(playback.simulation().checksum().to_string(), offline(0));
}

#[test]
fn a_spectator_watches_a_match_at_its_tick_rate() {
    let (_turn, [host, guest]) = ports();
    let game = "--game RULES --inputs LOG";
    let guest_child = start(guest, &format!("{game} --watch 127.0.0.1:{host}"));
    let seats = format!("--players localhost localhost --spectators 127.0.0.1:{guest}");
    for child in [start(host, &format!("{game} {seats}")), guest_child] {
        assert_eq!(json(&child.wait_with_output().unwrap(), 0)["checksum"], offline(0));
    }
}

#[test]
fn other_rules_or_another_seed_are_refused_by_name_on_both_peers() {
    let folder = tempfile::tempdir().unwrap();
    let patched = folder.path().join("patched.toml");
    fs::write(&patched, fs::read_to_string(RULES).unwrap().replace("1, 9", "1, 8")).unwrap();
    for (theirs, message) in [
        (format!("--game {}", patched.display()), "the rules fingerprint is"),
        ("--game RULES --seed 1".to_owned(), "the seed is"),
    ] {
        let outputs = pair("--game RULES --inputs LOG", &format!("{theirs} --inputs LOG"));
        outputs.iter().for_each(|output| assert_refused(output, message));
    }
}

#[test]
fn a_peer_that_is_left_alone_plays_to_the_end_and_exits_1() {
    let [stays, _] = pair("--game RULES --inputs LOG", "--game RULES --inputs LOG --frames 30");
    let report = json(&stays, 1);
    assert!(report["frames"] == 120 && report["incidents"][0]["kind"] == "disconnect", "{report}");
}

#[test]
fn peers_agree_over_a_link_that_each_makes_bad() {
    let bad = "--game RULES --inputs LOG --latency-ms 30 --jitter-ms 5 --loss 20 --duplicates 5";
    for output in pair(bad, bad) {
        let report = json(&output, 0);
        assert_eq!(report["checksum"], offline(0));
        assert_eq!(report["link"], "30 ms outward, 5 ms jitter, 20% loss, 5% duplicates");
        // Neither way can take less than the latency less the jitter.
        assert!(report["ping_ms"].as_u64().unwrap() >= 50, "{report}");
    }
}

#[test]
fn peers_that_all_have_bots_play_what_match_plays() {
    let game = "--game duel --seed 3 --stick-steps 1";
    let simulated = json(&demo(&format!("match {game} --json")).output().unwrap(), 0);
    assert!(simulated["result"].is_object(), "{simulated}");
    for output in pair(game, game) {
        assert_eq!(json(&output, 0)["checksum"], simulated["straight_checksum"]);
    }
}

/// Rules in which the first hit wins, but none can land for 320 seconds. That is longer than the
/// bots' precomputed match.
const LATE_DUEL: &str = r#"
    game = { tick_rate = 5, player = "Fighter", buttons = ["Jab"] }
    tags = ["State.Waiting"]
    effects.Wait = { duration = "320s", grants_tags = ["State.Waiting"] }
    actors.Fighter = { body = { speed = 2, faces = "aim" }, ability_sets = ["Moves"] }
    ability_sets.Moves.abilities = [{ ability = "Jab", input = "Jab" }]
    abilities.Jab = { timeline = "Jab", blocked_by = "State.Waiting" }
    modes.Duel = { score_limit = 1, spawn_effects = ["Wait"] }

    [[timelines.Jab.sections]]
    length = 2
    hits = [{ frames = [1, 1], sphere = { offset = [0, 1, 0], radius = 2 }, on_hit = [{ add_score = true }] }]
"#;

#[test]
fn a_bot_hunts_down_whoever_it_really_plays_until_the_match_is_decided() {
    let folder = tempfile::tempdir().unwrap();
    let [rules, log] = ["rules.toml", "log.csv"].map(|name| folder.path().join(name));
    fs::write(&rules, LATE_DUEL).unwrap();
    // Player 1 walks 40 metres away, and waits there.
    fs::write(
        &log,
        "frame,player,move_x,move_y,buttons\n0,0,0,0,\n0,1,127,0,\n100,1,0,0,\n1999,1,0,0,\n",
    )
    .unwrap();
    let game = format!("--game {}", rules.display());
    let [bot, _] = pair(&game, &format!("{game} --inputs {}", log.display()));
    let report = json(&bot, 0);
    assert_eq!(report["result"]["winners"][0], "player 0", "{report}");
    let decided = report["result"]["frame"].as_u64().unwrap();
    assert!(decided >= 1600 && report["frames"] == decided + 1, "{report}");
}

#[test]
fn a_bot_that_is_left_alone_stops_and_exits_1() {
    let [stays, _] = pair("--game RULES --frames 600", "--game RULES --inputs LOG --frames 30");
    let report = json(&stays, 1);
    assert!(report["incidents"][0]["kind"] == "disconnect", "{report}");
    assert_eq!(report["checksum"], report["straight_checksum"]);
    // The peer may have been up to a prediction window ahead.
    assert!((30..50).contains(&report["frames"].as_u64().unwrap()), "{report}");
}

#[test]
fn seats_that_cannot_work_exit_2() {
    let (_turn, [port, silent]) = ports();
    let run = |more: &str| {
        start(port, &format!("--game RULES --inputs LOG {more}")).wait_with_output().unwrap()
    };
    for (more, message) in [
        (format!("--players localhost 127.0.0.1:{port}"), "this peer's own address"),
        (format!("--players 127.0.0.1:{silent} 127.0.0.1:{silent}"), "no player is at this peer"),
        (format!("--players localhost 127.0.0.1:{silent} --wait 0"), "no answer from 127.0.0.1"),
        ("--players localhost 127.0.0.1".to_owned(), "such as 127.0.0.1:7001"),
        ("--players localhost".to_owned(), "the log has 2 players, but the command gives 1"),
    ] {
        assert_refused(&run(&more), message);
    }
    let _taken = UdpSocket::bind(("127.0.0.1", port)).unwrap();
    assert_refused(&run("--players localhost localhost"), "cannot bind");
}
