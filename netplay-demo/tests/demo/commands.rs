//! An input log's commands, in `match` and in `peer`.

use std::fs;

use crate::peers::pair;
use crate::*;

const COMMANDS: [(u32, u8, &str); 5] = [
    (4, 0, "Deposit Sum=1"),
    (30, 0, "Deposit Sum=2"),
    (30, 1, "Deposit Sum=3"),
    (31, 1, "Deposit Sum=4"),
    (179, 1, "Deposit Sum=5"),
];

/// Writes `COMMANDS` as a log of 180 frames, and returns the flags that play it.
fn logged(folder: &Path) -> String {
    let rows = COMMANDS.map(|(frame, player, text)| format!("{frame},{player},0,0,,{text}\n"));
    let path = folder.join("log.csv");
    let header = "frame,player,move_x,move_y,buttons,player_command\n";
    fs::write(&path, header.to_owned() + &rows.concat()).unwrap();
    format!("--game COOP --inputs {}", path.display())
}

fn played(folder: &Path, more: &str) -> (Value, Vec<(u32, u8, String)>) {
    let line = format!("match {} --json --record a {more}", logged(folder));
    let report = json(&demo(&line).current_dir(folder).output().unwrap(), 0);
    (report, verify(folder.join("a")).commands)
}

fn owned<'a>(commands: impl IntoIterator<Item = (u32, u8, &'a str)>) -> Vec<(u32, u8, String)> {
    commands.into_iter().map(|(frame, player, text)| (frame, player, text.to_owned())).collect()
}

#[test]
fn commands_land_on_the_logs_frames_whatever_the_link() {
    let folder = tempfile::tempdir().unwrap();
    for more in ["", "--lockstep", "--input-delay 4", "--spectators 1 --max-prediction 2"] {
        let (report, commands) =
            played(folder.path(), &format!("--latency-ms 80 --loss 20 {more}"));
        assert_eq!(commands, owned(COMMANDS), "{more}");
        assert_eq!(report["warnings"], serde_json::json!([]));
    }
}

#[test]
fn a_command_that_the_delay_makes_late_is_warned_of_and_still_played() {
    let folder = tempfile::tempdir().unwrap();
    let (report, commands) = played(folder.path(), "--input-delay 5");
    assert!(report["warnings"][0].as_str().unwrap().contains("input on frame 4"));
    assert_eq!(commands[0], (5, 0, "Deposit Sum=1".to_owned()));
}

#[test]
fn a_newcomer_gives_only_the_commands_from_its_own_time() {
    let folder = tempfile::tempdir().unwrap();
    let (_, commands) = played(folder.path(), "--join 1@40 --latency-ms 20");
    assert_eq!(commands, owned(COMMANDS.into_iter().filter(|it| it.1 == 0 || it.0 > 40)));
}

#[test]
fn commands_land_on_the_logs_frames_over_udp() {
    let folder = tempfile::tempdir().unwrap();
    let (game, file) = (logged(folder.path()), folder.path().join("a"));
    for output in
        pair(&format!("{game} --record {}", file.display()), &format!("{game} --input-delay 3"))
    {
        json(&output, 0);
    }
    assert_eq!(verify(file).commands, owned(COMMANDS));
}
