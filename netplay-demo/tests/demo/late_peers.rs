//! `peer`, in processes that join, come back, and bring keys and characters.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::process::{Child, ChildStderr, Stdio};

use rollgas::Player;
use rollgas::save::{Character, Renames};
use tempfile::TempDir;

use crate::peers::ports;
use crate::*;

/// A peer's process, which is killed if the test fails first.
struct Process {
    child: Option<Child>,
    events: BufReader<ChildStderr>,
}

fn command(folder: &TempDir, port: u16, more: &str) -> Command {
    let mut command = demo(&format!("peer --game COOP --local-port {port} --json {more}"));
    command.current_dir(folder);
    command
}

impl Process {
    fn start(folder: &TempDir, port: u16, more: &str) -> Self {
        let mut command = command(folder, port, more);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { events: BufReader::new(child.stderr.take().unwrap()), child: Some(child) }
    }

    #[track_caller]
    fn wait_for(&mut self, event: &str) {
        let mut said = String::new();
        while !said.contains(event) {
            assert_ne!(self.events.read_line(&mut said).unwrap(), 0, "no `{event}` in: {said}");
        }
    }

    #[track_caller]
    fn report(mut self, status: i32) -> Value {
        json(&self.child.take().unwrap().wait_with_output().unwrap(), status)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.iter_mut().for_each(|child| _ = child.kill().and_then(|()| child.wait()));
    }
}

fn kinds(report: &Value) -> Vec<&str> {
    report["incidents"].as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap()).collect()
}

fn gold(sim: &Simulation, player: u8) -> i32 {
    let attribute = sim.catalog().id("Gold").unwrap();
    sim.view().player(Player(player)).unwrap().attribute(attribute).to_int()
}

fn lone_hero(first: rollgas::Command) -> Simulation {
    let mut sim = Simulation::new(Catalog::load(COOP).unwrap(), Setup::players(1)).unwrap();
    sim.command(Player(0), first).unwrap();
    sim.step(&[]);
    sim
}

fn write_hero(path: impl AsRef<Path>, gold: u8) -> Vec<u8> {
    let sim = lone_hero(format!("Deposit Sum={gold}").parse().unwrap());
    let bytes = Character::of(&sim, Player(0)).unwrap().to_bytes().unwrap();
    fs::write(path, &bytes).map(|()| bytes).unwrap()
}

#[test]
fn a_peer_joins_late_and_another_watches_from_the_present() {
    let (folder, (_turn, [a, b, c])) = (tempfile::tempdir().unwrap(), ports());
    let mut host =
        Process::start(&folder, a, "--players localhost empty empty --admit --seed 4 --record a");
    host.wait_for("connected");
    let mut guest = Process::start(&folder, b, &format!("--join 2 --via 127.0.0.1:{a} --record b"));
    guest.wait_for("player 2 joined");
    let watcher = Process::start(&folder, c, &format!("--watch 127.0.0.1:{a} --live --record c"));
    let [host, guest, watcher] = [host, guest, watcher].map(|it| it.report(0));

    let whole = verify(folder.path().join("a"));
    let frame = host["incidents"][0]["frame"].as_u64().unwrap() as u32;
    assert_eq!(whole.seats, [(0, 1, false), (0, 2, false), (frame, 2, true)]);
    for report in [&host, &guest, &watcher] {
        assert_eq!(report["checksum"], whole.end.checksum().to_string());
        assert!(
            report["seed"] == "4" && report["players"] == 3 && report["frames"] == 200,
            "{report}"
        );
        assert_eq!(report["ending"], "agreed");
    }
    assert_eq!([kinds(&host), kinds(&guest)], [["join"]; 2]);
    assert!(
        fs::read(folder.path().join("a")).unwrap() == fs::read(folder.path().join("b")).unwrap()
    );
    assert!(Replay::load(folder.path().join("c")).unwrap().frames().start.0 > frame);
}

#[test]
fn a_killed_peer_comes_back_with_its_key_and_nobody_else_can() {
    let (folder, (_turn, [a, b, c])) = (tempfile::tempdir().unwrap(), ports());
    let host = format!("--players localhost 127.0.0.1:{b} --admit --frames 240 --record a");
    let mut host = Process::start(&folder, a, &host);
    let mut first =
        Process::start(&folder, b, &format!("--players 127.0.0.1:{a} localhost --key-file key"));
    first.wait_for("connected");
    host.wait_for("connected");
    drop(first);
    host.wait_for("waiting for player 1");
    let key = fs::read(folder.path().join("key")).unwrap();

    let join = format!("--join 1 --via 127.0.0.1:{a} --frames 240");
    assert_refused(&command(&folder, c, &join).output().unwrap(), "the seat is taken");
    let second = Process::start(&folder, c, &format!("{join} --key-file key"));
    host.wait_for("player 1 asks to come back");
    let (host, second) = (host.report(1), second.report(0));

    assert_eq!(kinds(&host), ["disconnect", "join"]);
    let whole = verify(folder.path().join("a"));
    for report in [host, second] {
        assert!(
            report["checksum"] == whole.end.checksum().to_string() && report["ending"] == "agreed",
            "{report}"
        );
    }
    assert_eq!(fs::read(folder.path().join("key")).unwrap(), key);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(
            folder.path().join("key").metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
}

#[test]
fn a_peer_plays_on_after_a_silence_and_claims_no_win() {
    let (folder, (_turn, [a, b])) = (tempfile::tempdir().unwrap(), ports());
    let stays = format!("--players localhost 127.0.0.1:{b} --play-on-after 1 --headless");
    let mut stays = Process::start(&folder, a, &stays);
    let killed = Process::start(&folder, b, &format!("--players 127.0.0.1:{a} localhost"));
    stays.wait_for("connected");
    drop(killed);
    let report = stays.report(1);
    assert!(report["ending"] == "disputed" && report["result"].is_null(), "{report}");
    assert!(
        report["disputed_result"]["frame"] == 199 && kinds(&report) == ["disconnect"],
        "{report}"
    );
}

#[test]
fn nobody_joins_without_admit_or_without_the_lobbys_key() {
    let (folder, (_turn, [a, b])) = (tempfile::tempdir().unwrap(), ports());
    fs::write(folder.path().join("lobby"), "5a".repeat(32) + "\n").unwrap();
    let hero = write_hero(folder.path().join("hero"), 40);
    let mut host =
        Process::start(&folder, a, "--players localhost empty --lobby-key lobby --frames 3600");
    host.wait_for("connected");
    let join =
        format!("--join 1 --via 127.0.0.1:{a} --character hero --save-character hero --record b");
    for (more, message) in
        [("--wait 1", "no answer from"), ("--lobby-key lobby", "its game declined")]
    {
        assert_refused(&command(&folder, b, &format!("{join} {more}")).output().unwrap(), message);
    }
    assert!(
        fs::read(folder.path().join("hero")).unwrap() == hero && !folder.path().join("b").exists()
    );
}

#[test]
fn a_character_is_brought_on_the_first_frame_and_taken_home_richer() {
    let (folder, (_turn, [a, b])) = (tempfile::tempdir().unwrap(), ports());
    write_hero(folder.path().join("host"), 9);
    write_hero(folder.path().join("guest"), 40);
    let log =
        "frame,player,move_x,move_y,buttons,player_command\n0,0,0,0,,\n199,1,0,0,,Deposit Sum=2\n";
    fs::write(folder.path().join("log.csv"), log).unwrap();
    let host = "--inputs log.csv --players localhost empty --admit --character host --record a";
    let mut host = Process::start(&folder, a, host);
    host.wait_for("connected");
    let guest = format!(
        "--inputs log.csv --join 1 --via 127.0.0.1:{a} --character guest --save-character guest"
    );
    Process::start(&folder, b, &guest).report(0);
    host.report(0);

    let whole = verify(folder.path().join("a"));
    let joined = whole.seats.last().unwrap().0;
    let frames: Vec<_> = whole.commands.iter().map(|it| (it.0, it.1)).collect();
    assert_eq!(frames, [(0, 0), (joined, 1), (199, 1)]);
    assert_eq!([0, 1].map(|player| gold(&whole.end, player)), [9, 40 + 2]);
    let home = Character::load(folder.path().join("guest")).unwrap();
    let (brought, _) = home.under::<()>(whole.end.catalog(), &Renames::default()).unwrap();
    assert_eq!(gold(&lone_hero(brought), 0), 40 + 2);
}

#[test]
fn files_and_flags_that_cannot_work_exit_2_and_change_nothing() {
    let (folder, (_turn, [port])) = (tempfile::tempdir().unwrap(), ports());
    let key = "0f".repeat(32);
    fs::write(folder.path().join("key"), &key).unwrap();
    fs::write(folder.path().join("notes"), "# Notes").unwrap();
    let run = |more: &str| command(&folder, port, &format!("--frames 9 {more}")).output().unwrap();
    for (more, message) in [
        ("--key-file notes", "`notes` is not a key"),
        ("--key-file absent/key", "cannot write the key"),
        ("--lobby-key absent", "cannot read the key"),
        ("--key-file key --record key --force", "would replace"),
        ("--key-file key --save-character key --force", "would replace"),
        ("--key-file new --save-character new", "would replace"),
        ("--save-character notes", "give `--force`"),
        ("--character notes", "cannot bring `notes`"),
        ("--character a b", "2 given, 1 needed"),
        ("--join 1", "cannot be used with"),
        ("--live", "cannot be used with"),
    ] {
        assert_refused(&run(&format!("--players localhost empty {more}")), message);
    }
    assert_refused(&run("--join 1"), "--via");
    assert_refused(&run("--players empty empty"), "no player is at this peer");
    assert_eq!(fs::read_to_string(folder.path().join("key")).unwrap(), key);
    assert_eq!(fs::read_to_string(folder.path().join("notes")).unwrap(), "# Notes");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3, "only the new key is added");
}

/// Only Linux has every address from 127.0.0.2 up without being set up for it.
#[cfg(target_os = "linux")]
#[test]
fn a_lone_host_listens_on_loopback_unless_it_is_told_where() {
    let (folder, (_turn, [port])) = (tempfile::tempdir().unwrap(), ports());
    for (more, taken, free) in
        [("", "127.0.0.1", "127.0.0.2"), ("--listen 127.0.0.2", "127.0.0.2", "127.0.0.1")]
    {
        let mut host = Process::start(
            &folder,
            port,
            &format!("--players localhost empty --admit --frames 3600 {more}"),
        );
        host.wait_for("connected");
        assert!(UdpSocket::bind((taken, port)).is_err() && UdpSocket::bind((free, port)).is_ok());
    }
}
