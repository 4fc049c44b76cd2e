//! The commands of the `rollgas` program.
//!
//! Each is a function, generic over a game's own code. A studio whose rules call Rust gets the
//! whole program from a `main` of one line:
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
    /// Print one JSON object on standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Start a game in a new folder
    New(NewArgs),
    /// Print the JSON Schema of rule files, for editors
    Schema(SchemaArgs),
    /// Turn a file from another tool into rules
    Import(ImportArgs),
    /// Bake a game's rules, and report every fault in them
    Check(CheckArgs),
    /// Run scenarios, each plainly and under forced rollback
    Test(TestArgs),
    /// Let bots play, and check the laws and rollback on every frame
    Soak(SoakArgs),
    /// Measure each move's frame data by playing it
    Frames(FramesArgs),
    /// Try a combo: whether it connects, its damage, and how many frames each link allows
    Combo(ComboArgs),
    /// Search for the best combos, and for infinites
    Combos(CombosArgs),
    /// Play an input log offline
    Run(RunArgs),
    /// Play replays, and verify them
    Replay(ReplayArgs),
    /// List what changed between two sets of rules, or where two reports, replays or saves first differ
    Diff(DiffArgs),
    /// Time a match: its steps, rollbacks and saves
    Bench(BenchArgs),
}

/// Runs the command on the process's command line, with `G`'s code.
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
