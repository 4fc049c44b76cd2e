//! Instruction counts, which a busy machine does not change. The program runs itself under
//! callgrind, which counts only inside [`counted`].

use std::process::Command;

use crate::peer::{DEPTH, Peer};
use crate::{matches, ours, scenery};

pub const CASES: [&str; 10] = [
    "workload-2",
    "workload-64",
    "workload-1024",
    "idle-1024",
    "duel",
    "viking",
    "keep",
    "gunfight",
    "horde-1000",
    "sleepers-5000",
];

/// How far a count may differ from its pinned value.
const TOLERANCE_PERCENT: u64 = 3;
const PINS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/instructions.txt");

/// Plays a case's rollback frames, and prints how many there were.
pub fn play(case: &str) -> Result<(), String> {
    let busy = |actors| Box::new(ours::busy(ours::rules(actors), actors));
    let (mut peer, warm_up, frames): (Box<dyn Peer>, _, _) = match case {
        "workload-2" => (busy(2), 600, 1600),
        "workload-64" => (busy(64), 600, 160),
        "workload-1024" => (busy(1024), 300, 20),
        "idle-1024" => (Box::new(ours::idle(1024)), DEPTH, 20),
        "duel" => (Box::new(matches::duel().peer()), DEPTH, 3600 - DEPTH),
        "viking" => (Box::new(matches::viking().peer()), DEPTH, 600 - DEPTH),
        "keep" => (Box::new(matches::keep().peer()), DEPTH, 150),
        "gunfight" => (Box::new(matches::gunfight().peer()), DEPTH, 600 - DEPTH),
        "horde-1000" => (Box::new(matches::horde(1000)), DEPTH, 20),
        "sleepers-5000" => (Box::new(matches::among_sleepers(5000).peer()), 2 * DEPTH, 100),
        // These are not pinned.
        "sleepers-500" => (Box::new(matches::among_sleepers(500).peer()), 2 * DEPTH, 100),
        "horde-10000" => (Box::new(matches::horde(10_000)), DEPTH, 20),
        "keep-finer" => (Box::new(matches::keep_with(scenery::finer_keep).peer()), DEPTH, 150),
        "no-walls" | "far-walls" => {
            let count = if case == "no-walls" { 0 } else { 4096 };
            (Box::new(matches::viking_with(|it| scenery::far_walls(it, count)).peer()), DEPTH, 150)
        }
        _ => return Err(format!("there is no case `{case}`; there are {CASES:?}")),
    };
    peer.play(warm_up);
    counted(&mut *peer, frames);
    println!("{frames} {:016x}", peer.save());
    Ok(())
}

#[inline(never)]
fn counted(peer: &mut dyn Peer, frames: u32) {
    (0..frames).for_each(|_| peer.rollback_frame());
}

/// Counts the mean instructions in one of a case's rollback frames.
pub fn count(case: &str) -> Result<u64, String> {
    let program = std::env::current_exe().map_err(|it| it.to_string())?;
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=rollgas_bench::counts::counted"])
        .arg(format!("--callgrind-out-file={}.{case}.callgrind", program.display()))
        .arg(&program)
        .args(["play", case])
        // Otherwise a long copy is one `rep movsb`, which callgrind counts once for each byte.
        .env("GLIBC_TUNABLES", "glibc.cpu.x86_rep_movsb_threshold=0x7fffffff")
        .output()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    let [said, log] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let number = |text: &str| text.split_whitespace().next()?.parse::<u64>().ok();
    let total = log.split_once("Collected :").and_then(|it| number(it.1)).filter(|&it| it > 0);
    let mean = total.zip(number(&said)).map(|(total, frames)| total / frames);
    mean.ok_or_else(|| format!("`{case}` was not counted:\n{log}"))
}

/// Writes the present counts as the pins.
pub fn pin() -> Result<(), String> {
    let lines = CASES.iter().map(|case| Ok(format!("{case} {}\n", count(case)?)));
    let text = lines.collect::<Result<String, String>>()?;
    print!("{text}");
    std::fs::write(PINS, text).map_err(|error| format!("cannot write {PINS}: {error}"))
}

/// Fails if any count differs too much from its pin, up or down. An improvement that is not pinned
/// could be lost unnoticed.
pub fn check() -> Result<(), String> {
    let pins = std::fs::read_to_string(PINS).map_err(|it| format!("cannot read {PINS}: {it}"))?;
    let mut moved = Vec::new();
    for case in CASES {
        let pin = pins.lines().find_map(|line| line.strip_prefix(case)?.strip_prefix(' '));
        let pin: u64 = pin.and_then(|it| it.parse().ok()).ok_or(format!("`{case}` has no pin"))?;
        let count = count(case)?;
        println!("{case:<14}{count:>10} instructions, pinned at {pin}");
        moved.extend((count.abs_diff(pin) * 100 > pin * TOLERANCE_PERCENT).then_some(case));
    }
    match moved.is_empty() {
        true => Ok(()),
        false => Err(format!(
            "{moved:?} moved by over {TOLERANCE_PERCENT}%. If that is meant, run \
             `.ci/checks/instructions pin`."
        )),
    }
}
