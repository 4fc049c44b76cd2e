//! `rollgas bench`

mod measure;

use std::fmt;
use std::path::PathBuf;

use rollgas::{Checksum, Diagnostics, Frames, Game, InputLog, Setup, Simulation};
use serde::Serialize;

pub use self::measure::bench_match;
use crate::report::as_text;
use crate::{LineupArgs, Report, bot_match, load_game};

/// The arguments of [`bench()`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct BenchArgs {
    /// A rules file or folder, or the name of a built-in game
    pub game: String,
    /// The input log to play, a CSV file. Without one, bots play for a minute
    #[arg(long, value_name = "LOG")]
    pub inputs: Option<PathBuf>,
    /// How many bots play [default: 2, or the nearest number that the game allows]
    #[arg(long, value_name = "N", conflicts_with = "inputs")]
    pub players: Option<u8>,
    /// The seed of the match's random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The mode to play [default: the game's default mode]
    #[arg(long)]
    pub mode: Option<String>,
    /// The players' kinds and teams.
    #[command(flatten)]
    pub lineup: LineupArgs,
}

/// The CPU time and memory that a match uses. Times are in nanoseconds. Each is the mean over the
/// match's frames, unless it is the worst.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BenchReport {
    /// How many players there were.
    pub players: u8,
    /// How many frames were timed.
    pub frames: u32,
    /// The checksum of the state after the last frame.
    #[serde(serialize_with = "as_text")]
    pub checksum: Checksum,
    /// The time of one step.
    pub step_ns: u64,
    /// The time of a rollback frame: one restore and eight steps, each with a save and its
    /// checksum.
    pub rollback_frame_ns: u64,
    /// The time of the slowest rollback frame.
    pub worst_rollback_frame_ns: u64,
    /// The frame on which the slowest rollback frame ended.
    pub worst_frame: u32,
    /// The time of one save and its checksum.
    pub save_checksum_ns: u64,
    /// The time to copy and hash a whole snapshot, for comparison. A save may be faster, because it
    /// handles only what its step wrote.
    pub copy_hash_ns: u64,
    /// The size of the largest snapshot, in bytes.
    pub snapshot_bytes: usize,
    /// The time of each phase of a step, in order.
    pub phases: Vec<PhaseTime>,
    /// The peak use of each table that `[limits]` bounds.
    pub tables: Vec<TablePeak>,
}

/// The time of one phase of a step.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PhaseTime {
    /// The phase's name.
    pub name: &'static str,
    /// The phase's mean time, in nanoseconds.
    pub ns: u64,
}

/// The peak use of one table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TablePeak {
    /// The table's key in `[limits]`.
    pub name: &'static str,
    /// The most rows that the table held at the end of any phase.
    pub peak: usize,
    /// The most rows that the table may hold.
    pub limit: usize,
}

/// Times a match, which is played from an input log or by bots.
///
/// # Errors
/// The rules or the log have errors, or the log cannot be played with these rules.
pub fn bench<G: Game>(args: &BenchArgs) -> Result<BenchReport, Diagnostics> {
    let catalog = load_game::<G>(&args.game)?;
    let log = args.inputs.as_ref().map(|path| InputLog::load(path, &catalog)).transpose()?;
    let usual = catalog.rules().game.players.map_or(2, |[fewest, most]| most.min(2).max(fewest));
    let players = log.as_ref().map(InputLog::players).or(args.players).unwrap_or(usual);
    let setup = Setup::players(players).seed(args.seed);
    let setup = args.mode.iter().fold(setup, |setup, mode| setup.mode(mode));
    let setup = args.lineup.apply(setup, &catalog)?;
    let minute = Frames(60 * catalog.ticks_per_second().0);
    let start = Simulation::<G>::with_game(catalog, setup)
        .map_err(|error| Diagnostics::single(format!("cannot play `{}`: {error}", args.game)))?;
    bench_match(&start, &log.unwrap_or_else(|| bot_match(&start, Some(minute))))
}

impl Report for BenchReport {}

struct Micros(u64);

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>7}.{:02} µs", self.0 / 1000, self.0 % 1000 / 10)
    }
}

impl fmt::Display for BenchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if cfg!(debug_assertions) {
            writeln!(f, "This is a debug build. Build with --release for realistic times.\n")?;
        }
        writeln!(f, "players            {:>10}", self.players)?;
        writeln!(f, "frames             {:>10}", self.frames)?;
        writeln!(f, "largest snapshot   {:>10} bytes", self.snapshot_bytes)?;
        writeln!(f, "rollback frame     {}", Micros(self.rollback_frame_ns))?;
        let worst = Micros(self.worst_rollback_frame_ns);
        writeln!(f, "  the worst        {worst}, on frame {}", self.worst_frame)?;
        writeln!(f, "save and checksum  {}", Micros(self.save_checksum_ns))?;
        writeln!(f, "  copy and xxh3    {}", Micros(self.copy_hash_ns))?;
        writeln!(f, "step               {}", Micros(self.step_ns))?;
        for phase in &self.phases {
            writeln!(f, "  {:<17}{}", phase.name, Micros(phase.ns))?;
        }
        write!(f, "tables, at their fullest")?;
        self.tables
            .iter()
            .try_for_each(|it| write!(f, "\n  {:<17}{:>10} of {}", it.name, it.peak, it.limit))
    }
}
