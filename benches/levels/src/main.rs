//! Checks and times the character controller and the AI on an imported level.
//! `.ci/slow/levels` runs it, and `docs/performance.md` gives the method.

#![expect(clippy::disallowed_types, reason = "Rapier counts in floats, and times are measured")]

mod goals;
mod judge;
mod stage;
mod timing;
mod walks;

use std::process::ExitCode;

use crate::stage::Stage;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [path, checks @ ..] = &arguments[..] else {
        eprintln!(
            "usage: rollgas-bench-levels LEVEL.toml [walks=FRAMES] [goals=COUNT] [timing=MOVES]"
        );
        return ExitCode::from(2);
    };
    let stage = Stage::load(path);
    let passes = |check: &String| match check.split_once('=').map(|it| (it.0, it.1.parse())) {
        Some(("walks", Ok(frames))) => walks::check(&stage, frames),
        Some(("goals", Ok(count))) => {
            goals::check(&stage, "Seeker", count) & goals::check(&stage, "Giant", count)
        }
        Some(("timing", Ok(moves))) => timing::print(&stage, moves),
        _ => panic!("`{check}` is no check"),
    };
    let failures = checks.iter().filter(|it| !passes(it)).count();
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
