//! The demo drops nothing and destroys nothing.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use rollgas::replay::Replay;

use crate::{assert_refused, demo, json};

fn with_case(arguments: &str) -> Output {
    demo(arguments)
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/programs"))
        .output()
        .unwrap()
}

fn recording(folder: &Path, more: &str) -> Command {
    let mut command = demo(&format!("match --game RULES --json --record {more}"));
    command.current_dir(folder);
    command
}

#[test]
fn a_result_survives_full_outputs() {
    let output = with_case(
        "match --game result-with-full-outputs.toml --inputs result-with-full-outputs.csv --json",
    );
    assert_eq!(json(&output, 0)["result"]["team"], 0);
}

#[test]
fn every_cue_is_confirmed_however_many_are_pending() {
    let link = "--latency-ms 300 --loss 20 --max-prediction 32 --frames 40";
    let report = json(
        &with_case(&format!("match --game many-cues.toml --inputs many-cues.csv --json {link}")),
        0,
    );
    for peer in report["peers"].as_array().unwrap() {
        assert_eq!(peer["cues"]["Cue.Hit"]["confirmed"], 40 * 600);
    }
}

#[test]
fn direction_marks_are_escaped() {
    for (more, escape) in [("", r"\u{202e}abc"), ("--json", r"\u202eabc")] {
        let output = with_case(&format!("match --game direction-mark.toml --frames 9 {more}"));
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(text.contains(escape) && !text.contains('\u{202e}'), "{text}");
    }
}

#[test]
fn a_bad_place_to_record_is_refused_before_the_match() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.md"), "# Notes").unwrap();
    assert_refused(&recording(folder.path(), "notes.md").output().unwrap(), "give `--force`");
    // The other peer never comes, so only a check before the handshake can say this.
    let mut peer = demo(
        "peer --game RULES --local-port 1 --players localhost 127.0.0.1:2 --headless --record absent/a",
    );
    assert_refused(&peer.current_dir(folder.path()).output().unwrap(), "absent/a");
    assert_eq!(fs::read(folder.path().join("notes.md")).unwrap(), b"# Notes");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_recording_keeps_the_old_files_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["a.replay", "link"].map(|it| folder.path().join(it));
    json(&recording(folder.path(), "a.replay --inputs LOG --frames 9").output().unwrap(), 0);
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    symlink("a.replay", &link).unwrap();
    json(&recording(folder.path(), "link --inputs LOG").output().unwrap(), 0);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(link.is_symlink() && Replay::load(&file).unwrap().frames().end.0 == 120);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_recording_that_cannot_be_written_does_not_end_the_match() {
    let folder = tempfile::tempdir().unwrap();
    let log = "frame,player,move_x,move_y,buttons\n0,0,0,0,\n9999,1,0,0,";
    fs::write(folder.path().join("long.csv"), log).unwrap();
    // The opening fits in 2 KiB, and 10,000 frames do not.
    let script = format!(
        "trap '' XFSZ; ulimit -f 4; exec \"$0\" match --game {} --inputs long.csv --json --record a",
        crate::RULES
    );
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_netplay-demo")])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let report = json(&output, 2);
    assert!(report["frames"] == 10_000 && report["record_error"].is_string(), "{report}");
    assert!(Replay::load(folder.path().join("a")).unwrap().frames().end.0 > 0);
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_a_whole_recording_and_a_crash_leaves_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let [file, partial] = ["a.replay", "a.replay.partial"].map(|it| folder.path().join(it));
    let log = "frame,player,move_x,move_y,buttons\n0,0,0,0,\n5000000,1,0,0,";
    fs::write(folder.path().join("long.csv"), log).unwrap();
    let stop_with = |signal: &str, growing: &Path| {
        let mut command = recording(folder.path(), "a.replay --inputs long.csv");
        let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
        while !Replay::load(growing).is_ok_and(|it| !it.frames().is_empty()) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        child.wait_with_output().unwrap()
    };
    let report = json(&stop_with("INT", &file), 130);
    let (whole, replay) = (fs::read(&file).unwrap(), Replay::load(&file).unwrap());
    assert!(replay.damage().is_none() && report["frames"] == replay.frames().end.0, "{report}");
    stop_with("KILL", &partial);
    assert!(
        fs::read(&file).unwrap() == whole && Replay::load(&partial).unwrap().damage().is_some()
    );
}
