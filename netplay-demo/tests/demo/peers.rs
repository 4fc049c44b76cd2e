//! `peer`, in processes that talk over loopback.

use std::fs;
use std::net::UdpSocket;
use std::process::{Child, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rollgas::replay::Replay;

use crate::*;

/// Ports that are free. The lock keeps the other tests from picking them too.
fn ports<const N: usize>() -> (MutexGuard<'static, ()>, [u16; N]) {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let sockets = [(); N].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    (turn, sockets.map(|socket| socket.local_addr().unwrap().port()))
}

fn start(port: u16, more: &str) -> Child {
    let mut command = demo(&format!("peer --local-port {port} --json {more}"));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn pair(first: &str, second: &str) -> [Output; 2] {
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
fn seats_that_cannot_work_exit_2() {
    let (_turn, [port, silent]) = ports();
    let run = |more: &str| {
        start(port, &format!("--game RULES --inputs LOG {more}")).wait_with_output().unwrap()
    };
    for (more, message) in [
        (format!("--players localhost 127.0.0.1:{port}"), "this peer's own address"),
        (format!("--players 127.0.0.1:{silent} 127.0.0.1:{silent}"), "no player is at this peer"),
        (format!("--players localhost 127.0.0.1:{silent} --wait 0"), "no answer from 127.0.0.1"),
        ("--players localhost 127.0.0.1".to_owned(), "write it as 127.0.0.1:7001"),
        ("--players localhost".to_owned(), "the log has 2 players, but the command gives 1"),
    ] {
        assert_refused(&run(&more), message);
    }
    let _taken = UdpSocket::bind(("127.0.0.1", port)).unwrap();
    assert_refused(&run("--players localhost localhost"), "cannot bind");
}
