//! Runs cases by seed, and names each one that panics or hangs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{env, io::Write, thread};

use crate::dice::Dice;

/// A case takes a fraction of a second.
const HANG: Duration = Duration::from_secs(180);
const MOST_FAILURES: usize = 20;

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} is no number")))
}

/// Prints a case's input, when that one case is being repeated.
pub fn show(input: &str) {
    if setting("FUZZ_ONLY").is_some() {
        eprintln!("{input}");
    }
}

/// Runs `case` with `count` seeds. It says whether its input loaded, and enough must have for the
/// run to mean something.
pub fn fuzz(count: u64, mut case: impl FnMut(&mut Dice) -> bool) {
    let name = thread::current().name().unwrap_or_default().to_owned();
    let first = setting("FUZZ_SEED").unwrap_or(0);
    let seeds = match setting("FUZZ_ONLY") {
        Some(seed) => seed..seed + 1,
        None => first..first + count * setting("FUZZ_SCALE").unwrap_or(1),
    };
    let (begin, begun) = channel();
    let watched = name.clone();
    thread::spawn(move || {
        let mut seed = 0;
        loop {
            match begun.recv_timeout(HANG) {
                Ok(next) => seed = next,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    _ = writeln!(std::io::stderr(), "{watched} hangs with FUZZ_ONLY={seed}");
                    std::process::abort();
                }
            }
        }
    });

    let (total, mut loaded, mut failed) = (seeds.end - seeds.start, 0, Vec::new());
    for seed in seeds {
        begin.send(seed).unwrap();
        match catch_unwind(AssertUnwindSafe(|| case(&mut Dice::new(seed)))) {
            Ok(did_load) => loaded += u64::from(did_load),
            Err(_) => {
                eprintln!("that was FUZZ_ONLY={seed}");
                failed.push(seed);
            }
        }
        if failed.len() == MOST_FAILURES {
            break;
        }
    }
    assert!(failed.is_empty(), "repeat one with FUZZ_ONLY: {failed:?}");
    eprintln!("{name}: {total} cases, of which {loaded} loaded");
    assert!(total == 1 || (total / 20..total).contains(&loaded), "{loaded} of {total} loaded");
}
