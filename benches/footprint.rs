//! What a whole process takes. The program runs itself for each case, and Linux gives the peaks.

use std::process::Command;

use rollgas::replay::{Recorder, Replay};
use rollgas::{Setup, Simulation};

use crate::sessions::{Ours, TwoPeers};
use crate::{matches, ours};

/// A match of many actors to whom nothing happens, and the frames that are played of it.
const IDLE_ACTORS: u16 = 10_000;
pub const IDLE_FRAMES: u32 = 17_000;

/// The most that a process has had, in KiB.
pub struct Peaks {
    pub address_space: u64,
    pub resident: u64,
}

/// A mode places the actors, so that a replay of the match starts from its set-up.
pub fn idle_match() -> Simulation {
    let rules = include_str!("workload.toml").to_owned()
        + r#"
        Seed = { ability_sets = ["Moves", "Split"] }
        [ability_sets.Split]
        abilities = [{ ability = "Split" }]
        [abilities.Split]
        policy = "on_spawn"
        on_activate = [{ spawn = "Seed" }, { spawn = "Seed" }]
        [modes.Field]
        actors = [{ kind = "Seed", position = [0, 0, 0] }]
        "#;
    matches::begin(ours::rules_from(&rules, IDLE_ACTORS), Setup::players(1).mode("Field"))
}

pub fn record(mut sim: Simulation) -> Vec<u8> {
    let mut recorder = Recorder::new(Vec::new(), &sim).expect("a vector has room");
    for _ in 0..IDLE_FRAMES {
        sim.step(&[]);
        recorder.record(&[], &sim).expect("a vector has room");
    }
    assert_eq!(sim.view().actors().count(), usize::from(IDLE_ACTORS));
    recorder.finish().expect("a vector has room")
}

pub fn verify(bytes: &[u8]) {
    let replay = Replay::from_bytes(bytes).expect("the replay is whole");
    let mut playback = replay.play::<()>().expect("the replay needs no code");
    while playback.step() {}
    assert_eq!(playback.deviation(), None);
}

/// Plays a case, and prints this process's status. `verify` takes the path of a replay.
pub fn play(case: &[&str]) -> Result<(), String> {
    match *case {
        ["play"] => {
            let mut sim = idle_match();
            (0..IDLE_FRAMES).for_each(|_| sim.step(&[]));
            std::hint::black_box(sim.checksum());
        }
        ["verify", path] => verify(&std::fs::read(path).map_err(|it| it.to_string())?),
        ["viking"] => {
            let sim = matches::begin(matches::built_in("viking"), Setup::players(4).mode("Keep"));
            Ours::new(sim).warm_up();
        }
        _ => return Err(format!("there is no case {case:?}")),
    }
    print!("{}", std::fs::read_to_string("/proc/self/status").map_err(|it| it.to_string())?);
    Ok(())
}

pub fn measure(case: &[&str]) -> Option<Peaks> {
    let output =
        Command::new(std::env::current_exe().ok()?).arg("peaks").args(case).output().ok()?;
    let status = String::from_utf8(output.stdout).ok()?;
    let field = |name| status.split_once(name)?.1.split_whitespace().next()?.parse().ok();
    Some(Peaks { address_space: field("VmPeak:")?, resident: field("VmHWM:")? })
}
