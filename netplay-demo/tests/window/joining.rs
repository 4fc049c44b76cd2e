//! The window as a peer that joins a match over UDP.

use std::net::UdpSocket;
use std::{fs, thread};

use netplay_demo::{PeerOptions, play_peer};

use super::*;

#[test]
fn a_window_that_joins_keeps_the_commands_in_its_history_and_its_recording() {
    let folder = tempfile::tempdir().unwrap();
    let [log, ours, theirs] =
        ["log.csv", "a", "b"].map(|it| folder.path().join(it).display().to_string());
    let rows = "0,0,0,0,,Deposit Sum=3\n0,1,0,0,,\n290,0,0,0,,Deposit Sum=4\n299,0,0,0,,\n";
    fs::write(&log, format!("frame,player,move_x,move_y,buttons,player_command\n{rows}")).unwrap();
    let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let [host, guest] = sockets.map(|it| it.local_addr().unwrap().port());
    let options = |line: String, files: &[&str]| {
        let words = ["peer", "--game", COOP, "--frames", "300"].into_iter();
        PeerOptions::parse_from(words.chain(line.split(' ')).chain(files.iter().copied()))
    };
    let guest = options(
        format!("--local-port {guest} --join 1 --via 127.0.0.1:{host}"),
        &["--record", &ours],
    );
    let mut screen = Screen::of(Window::for_peer(&guest).unwrap());
    let host = options(
        format!("--local-port {host} --players localhost empty --admit --seed 9"),
        &["--inputs", &log, "--record", &theirs],
    );
    let host = thread::spawn(move || play_peer::<()>(&host, |_| {}).unwrap());
    let mut told_of_join = false;
    while !host.is_finished() {
        screen.0.step();
        told_of_join |= screen.shows("player 1 joined on frame");
        thread::sleep(std::time::Duration::from_millis(10));
    }
    let report = host.join().unwrap();
    screen.0.run_steps(2);
    assert!(report.passed() && told_of_join, "{report}");

    // The Replay view plays the window's own history again.
    screen.click("Replay");
    screen.scrub_to(1.0);
    assert_eq!(
        (screen.gold(0), screen.sim().checksum().to_string()),
        (3 + 4, report.peer.checksum)
    );
    assert!(fs::read(ours).unwrap() == fs::read(theirs).unwrap());
}
