//! The commands of the `rollgas` program.
//!
//! Each command is a function that is generic over your `Game`. It returns a report, and prints
//! nothing. If your rules call your own Rust, this `main` builds the whole program with that code:
//!
//! ```no_run
//! # type MyGame = ();
//! fn main() -> std::process::ExitCode {
//!     rollgas_cli::main::<MyGame>()
//! }
//! ```

#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::missing_errors_doc)]

mod bench;
mod bots;
mod check;
mod combos;
mod diff;
mod files;
mod frame_input;
mod frames;
mod import;
pub mod inspector;
mod interrupt;
mod lineup;
mod new;
mod replay;
mod report;
mod run;
mod schema;
mod soak;
mod summary;
mod test;
#[doc(hidden)] // For `netplay-demo`; no part of the API.
pub mod writer;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use rollgas::Game;

pub use self::bench::{BenchArgs, BenchReport, PhaseTime, TablePeak, bench};
pub use self::check::{CheckArgs, CheckReport, check};
pub use self::combos::{
    ComboArgs, ComboChange, ComboReport, CombosArgs, CombosReport, MatchupArgs, combo, combos,
};
pub use self::diff::{DiffArgs, DiffReport, diff};
pub use self::frames::{FramesArgs, FramesReport, Invulnerability, MoveChange, MoveData, frames};
pub use self::import::{ImportArgs, ImportReport, LeftOut, import};
pub use self::lineup::LineupArgs;
pub use self::new::{NewArgs, NewReport, Starter, new};
pub use self::replay::{
    Absence, BatchReport, Playthrough, RecordedStates, ReplayArgs, ReplayEntry, ReplayReport,
    SeatReport, replay,
};
use self::report::finish;
pub use self::report::{Report, Status};
pub use self::run::{RunArgs, RunReport, run};
pub use self::schema::{SchemaArgs, SchemaReport, schema};
pub use self::soak::{SoakArgs, SoakReport, SoakViolation, soak};
pub use self::summary::{Summary, TeamScore};
pub use self::test::{ScenarioReport, TestArgs, TestReport, test};

// For `netplay-demo` and the benchmarks; no part of the API.
#[doc(hidden)]
pub use self::{
    bench::bench_match,
    bots::{Bot, bot_match, bot_match_with},
    files::load_game,
    frame_input::give_commands,
    interrupt::{catch_interrupts, is_interrupted},
    report::{as_text, print_json, print_text, printable, program_name},
    summary::{Tally, write_refusals},
};

/// Checks, tests and plays a game's rules.
#[derive(Parser)]
#[command(name = "rollgas", version)]
#[command(after_help = "Exit status: 0 success, 1 a check failed, 2 bad input.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the report as one JSON object on standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Create a small starter game in a new folder
    New(NewArgs),
    /// Print the JSON Schema of rule files, for editors
    Schema(SchemaArgs),
    /// Convert a level, an animation, or an Unreal table or tag list into rules
    Import(ImportArgs),
    /// Check a game's rules, and report every error and warning
    Check(CheckArgs),
    /// Run scenario tests, each without rollback and with forced rollbacks
    Test(TestArgs),
    /// Stress-test a game: bots play, and every frame is checked for broken invariants and desyncs
    Soak(SoakArgs),
    /// Measure each move's frame data by playing it
    Frames(FramesArgs),
    /// Try a combo, and show whether it connects, its damage and each link's timing window
    Combo(ComboArgs),
    /// Search for the best combos, and for infinites
    Combos(CombosArgs),
    /// Play an input log offline
    Run(RunArgs),
    /// Play replays, and verify them
    Replay(ReplayArgs),
    /// List the changes between two sets of rules, or find where two replays, desync reports or
    /// saves first differ
    Diff(DiffArgs),
    /// Measure the CPU time of a match's steps, rollbacks and saves
    Bench(BenchArgs),
}

/// Runs the whole `rollgas` program with `G` as the game's code: parses the command line, runs the
/// command, prints its report and returns the exit status.
pub fn main<G: Game>() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    if matches!(&command, Command::Run(args) if args.record.is_some()) {
        catch_interrupts();
    }
    match command {
        Command::New(args) => finish(new(&args), json),
        Command::Schema(args) => finish(schema(&args), json),
        Command::Import(args) => finish(import(&args), json),
        Command::Check(args) => finish(check::<G>(&args), json),
        Command::Test(args) => finish(test::<G>(&args), json),
        Command::Soak(args) => finish(soak::<G>(&args, report::progress("frames")), json),
        Command::Frames(args) => finish(frames::<G>(&args), json),
        Command::Combo(args) => finish(combo::<G>(&args), json),
        Command::Combos(args) => {
            finish(combos::<G>(&args, report::growing_progress("situations")), json)
        }
        Command::Bench(args) => finish(bench::<G>(&args), json),
        Command::Run(args) => finish(run::<G>(&args), json),
        Command::Replay(args) => finish(replay::<G>(&args, report::progress("replays")), json),
        Command::Diff(args) => finish(diff::<G>(&args), json),
    }
}
