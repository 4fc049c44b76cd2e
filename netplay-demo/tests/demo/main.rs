//! The program, as a user runs it.

mod commands;
mod late_peers;
mod matches;
mod peers;
mod safety;
mod seats;

use std::path::Path;
use std::process::{Command, Output};

use rollgas::replay::Replay;
use rollgas::{Catalog, Frame, InputLog, Setup, Simulation};
use serde_json::Value;

const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/demo/rules.toml");
/// In 120 frames player 0 fires on 10, 20 … 110, and player 1 on 25, 35 and 45.
const LOG: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/demo/log.csv");
const SHOTS: u64 = 11 + 3;

/// Rules with a command, `Deposit`, that take characters. The match is a draw on frame 199.
const COOP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/demo/coop.toml");

/// The words `RULES`, `COOP` and `LOG` stand for those files.
fn demo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_netplay-demo"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("CI", "1");
    command.args(arguments.split_whitespace().map(|word| match word {
        "RULES" => RULES,
        "COOP" => COOP,
        "LOG" => LOG,
        word => word,
    }));
    command
}

#[track_caller]
fn json(output: &Output, status: i32) -> Value {
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(output: &Output, message: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains(message), "{message}: {output:?}");
}

/// The checksum of `LOG`, from the library alone.
fn offline(seed: u64) -> String {
    let catalog = Catalog::load(RULES).unwrap();
    let log = InputLog::load(LOG, &catalog).unwrap();
    let mut sim = Simulation::new(catalog, Setup::players(2).seed(seed)).unwrap();
    (0..120).for_each(|frame| sim.step(&log.inputs(Frame(frame)).collect::<Vec<_>>()));
    sim.checksum().to_string()
}

/// A replay that has been played through, and has matched every checksum in its file.
struct Verified {
    replay: Replay,
    end: Simulation,
    /// Each frame on which a seat changed, its player, and whether it was taken.
    seats: Vec<(u32, u8, bool)>,
    /// Each command's frame, player and text.
    commands: Vec<(u32, u8, String)>,
}

fn verify(path: impl AsRef<Path>) -> Verified {
    let replay = Replay::load(path).unwrap();
    let mut playback = replay.play::<()>().unwrap();
    let mut taken = vec![true; playback.simulation().setup().player_count().into()];
    let (mut seats, mut commands) = (Vec::new(), Vec::new());
    while playback.step() {
        let frame = playback.simulation().frame().0 - 1;
        for ((input, was_taken), player) in playback.inputs().iter().zip(&mut taken).zip(0..) {
            if *was_taken == input.pad.is_disconnected() {
                *was_taken = !*was_taken;
                seats.push((frame, player, *was_taken));
            }
        }
        let given = playback.simulation().commands().iter();
        commands.extend(given.map(|(player, it)| (frame, player.0, it.to_string())));
    }
    assert!(playback.deviation().is_none() && replay.damage().is_none());
    assert_eq!(replay.frames().start, Frame(0));
    let end = playback.simulation().clone();
    Verified { replay, end, seats, commands }
}

#[test]
fn with_no_command_and_no_display_bots_play_the_game_that_is_named() {
    let output = demo("--game RULES").output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(RULES.as_bytes()), "{output:?}");
    assert_refused(&demo("--game RULES match").output().unwrap(), "after the command");
}
