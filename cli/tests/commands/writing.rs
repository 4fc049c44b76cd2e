//! The commands destroy nothing.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::TestDir;

const RUN: &str = "run game.toml --inputs log.csv --record";

fn test_dir() -> TestDir {
    let rules = "attributes.Power = {}\ntables.Knights.file = 'knights.csv'";
    let dir = TestDir::with(&[
        ("game.toml", rules),
        ("knights.csv", "level,Power\n1,5"),
        ("log.csv", "frame,player,move_x,move_y,buttons,notes\n9,0,0,0,,the end"),
        ("notes.md", "# Notes"),
    ]);
    dir.json(&format!("{RUN} a.replay"), 0);
    dir
}

impl TestDir {
    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn contents(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let files = fs::read_dir(self.0.path()).unwrap().map(|it| it.unwrap().path());
        let mut all: Vec<_> =
            files.map(|it| (it.clone(), fs::read(it).unwrap_or_default())).collect();
        all.sort();
        all
    }

    #[track_caller]
    fn refuses(&self, line: &str, words: &str) {
        let before = self.contents();
        self.fails(line, 2, words);
        assert_eq!(self.contents(), before, "{line}");
    }
}

#[test]
fn a_file_of_another_kind_is_replaced_only_when_asked() {
    let dir = test_dir();
    for (line, file) in [
        ("schema -o", "game.toml"),
        ("replay a.replay --export-rules", "game.toml"),
        ("replay a.replay --export-inputs", "knights.csv"),
        ("replay a.replay --export-inputs", "log.csv"),
        ("replay a.replay --export-save", "a.replay"),
        (RUN, "notes.md"),
    ] {
        dir.put("old", &dir.bytes(file));
        dir.refuses(&format!("{line} old"), "give `--force`");
        dir.json(&format!("{line} old --force"), 0);
        assert_ne!(dir.bytes("old"), dir.bytes(file));
        dir.json(&format!("{line} old"), 0);
    }
}

#[test]
fn a_file_that_is_read_is_never_replaced() {
    let dir = test_dir();
    fs::hard_link(dir.at("knights.csv"), dir.at("linked")).unwrap();
    for file in ["knights.csv", "./game.toml", "log.csv", "linked"] {
        dir.refuses(&format!("{RUN} {file} --force"), "is being read");
    }
    dir.refuses(
        "replay a.replay --game game.toml --export-inputs knights.csv --force",
        "is being read",
    );
}

#[test]
fn a_refused_command_writes_nothing() {
    let dir = test_dir();
    symlink("out", dir.at("link")).unwrap();
    for (more, words) in [
        ("--export-inputs ./out", "two outputs"),
        ("--export-inputs link", "two outputs"),
        ("--export-save absent/a.save", "absent/a.save"),
        ("--export-save /dev/full", "/dev/full"),
        ("--to 99", "holds frames 0 to 9"),
        ("--inspect nobody", "unknown actor"),
        ("--game duel", "other rules"),
    ] {
        dir.refuses(&format!("replay a.replay --export-rules out {more}"), words);
    }
}

#[test]
fn permissions_and_links_are_kept() {
    let dir = test_dir();
    let set_mode =
        |mode| fs::set_permissions(dir.at("a.replay"), Permissions::from_mode(mode)).unwrap();
    set_mode(0o600);
    symlink("a.replay", dir.at("soft")).unwrap();
    symlink("made.replay", dir.at("dangling")).unwrap();
    dir.json(&format!("{RUN} soft --seed 1"), 0);
    dir.json(&format!("{RUN} dangling --seed 1"), 0);
    assert!(dir.at("soft").is_symlink() && dir.at("dangling").is_symlink());
    assert_eq!(dir.bytes("a.replay"), dir.bytes("made.replay"));

    fs::hard_link(dir.at("a.replay"), dir.at("hard")).unwrap();
    dir.json(&format!("{RUN} hard --seed 2"), 0);
    assert_eq!(dir.json("replay a.replay", 0)["seed"], "2");
    assert_eq!(dir.at("a.replay").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    set_mode(0o400);
    dir.refuses(&format!("{RUN} a.replay --force"), "read-only");
}

#[test]
fn standard_output_is_added_to_and_holds_the_file_alone() {
    let dir = test_dir();
    let log = File::options().append(true).open(dir.at("notes.md")).unwrap();
    assert!(
        dir.command(&format!("{RUN} /dev/stdout")).stdout(log).output().unwrap().status.success()
    );
    assert_eq!(dir.bytes("notes.md"), [b"# Notes", &dir.bytes("a.replay")[..]].concat());
    assert_eq!(
        dir.command(&format!("{RUN} /dev/stdout")).output().unwrap().stdout,
        dir.bytes("a.replay")
    );
}

#[test]
fn a_failed_new_can_be_run_again() {
    let dir = TestDir::with(&[]);
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 0; exec \"$0\" new game",
        env!("CARGO_BIN_EXE_rollgas"),
    ]);
    assert_eq!(limited.current_dir(dir.0.path()).output().unwrap().status.code(), Some(2));
    dir.json("new game", 0);
    dir.fails("new game", 2, "not empty");
    // A crash between two files.
    fs::remove_file(dir.at("game/moves.toml")).unwrap();
    dir.json("new game", 0);
    fs::remove_file(dir.at("game/moves.toml")).unwrap();
    dir.put("game/game.toml", b"# Mine");
    dir.fails("new game", 2, "not empty");
}

#[test]
fn ctrl_c_leaves_a_whole_recording() {
    let dir = test_dir();
    assert!(Command::new("mkfifo").arg(dir.at("pipe")).status().unwrap().success());
    let mut command = dir.command("run game.toml --inputs pipe --record b.replay");
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    // Opening the pipe waits until the program is reading it, and so has set its handler.
    let mut pipe = File::create(dir.at("pipe")).unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    std::io::Write::write_all(&mut pipe, b"frame,player,move_x,move_y,buttons\n5000000,0,0,0,")
        .unwrap();
    drop(pipe);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert_eq!(dir.json("replay b.replay", 0)["damaged"], false);
}
