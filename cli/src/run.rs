//! `rollgas run`

use std::fmt;
use std::path::PathBuf;

use rollgas::replay::Recorder;
use rollgas::{
    Checksum, Diagnostics, FileKind, Frame, Frames, Game, History, InputLog, Setup, Simulation,
};
use serde::Serialize;

use crate::frame_input::FrameInput;
use crate::writer::{Content, Writer, write_files};
use crate::{LineupArgs, Report, Status, Summary, Tally, is_interrupted, load_game};

/// The arguments of [`run`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct RunArgs {
    /// A rules file or folder, or the name of a built-in game
    pub game: String,
    /// The input log to play, a CSV file
    #[arg(long, value_name = "LOG")]
    pub inputs: PathBuf,
    /// The seed of the match's random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The mode to play [default: the game's default mode]
    #[arg(long)]
    pub mode: Option<String>,
    /// The players' kinds and teams.
    #[command(flatten)]
    pub lineup: LineupArgs,
    /// Test rollback: after every frame, go back N frames, play them again and compare checksums
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=1000))]
    pub rollback: u16,
    /// Write a replay of the match to this file
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Let --record overwrite a file that is not a replay
    #[arg(long)]
    pub force: bool,
}

/// The result of playing an input log.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RunReport {
    /// The match's totals and result.
    #[serde(flatten)]
    pub summary: Summary,
    /// The number of frames that `--rollback` resimulated.
    pub resimulated: u64,
    /// The first frame that came out differently when played again. The run stops there.
    pub desync: Option<u32>,
    /// Whether Ctrl-C ended the match early. The recording is complete up to that point.
    pub interrupted: bool,
}

/// Plays an input log from start to end.
///
/// # Errors
/// The rules or the log have errors, or the log cannot be played with these rules.
pub fn run<G: Game>(args: &RunArgs) -> Result<RunReport, Diagnostics> {
    let catalog = load_game::<G>(&args.game)?;
    let mut writer = Writer::new(args.force).reading([&args.inputs]).reading_game(Some(&catalog));
    let claim = args.record.as_ref().map(|it| writer.claim(it, Content::Stored(FileKind::Replay)));
    let claim = claim.transpose()?;
    let log = InputLog::load(&args.inputs, &catalog)?;
    let setup = Setup::players(log.players()).seed(args.seed);
    let setup = args.mode.iter().fold(setup, |setup, mode| setup.mode(mode));
    let setup = args.lineup.apply(setup, &catalog)?;
    let mut sim = Simulation::<G>::with_game(catalog, setup).map_err(|error| {
        Diagnostics::single(format!("cannot play `{}`: {error}", args.inputs.display()))
    })?;

    let step = |sim: &mut Simulation<G>| {
        let given = FrameInput::of(&log, sim.frame());
        given.play(sim);
        given.inputs
    };
    let unrecorded = |error| Diagnostics::single(format!("cannot record the match: {error}"));
    let recorder = args.record.as_ref().map(|_| Recorder::new(Vec::new(), &sim));
    let mut recorder = recorder.transpose().map_err(unrecorded)?;
    let mut history = Rollbacks::new(&sim, args.rollback);
    let (mut tally, mut resimulated, mut desync) = (Tally::new(&sim), 0, None);
    while tally.frames < log.frames().0 && desync.is_none() && !is_interrupted() {
        let inputs = step(&mut sim);
        if let Some(recorder) = &mut recorder {
            recorder.record(&inputs, &sim).map_err(unrecorded)?;
        }
        tally.count(&sim);
        if let Some(history) = &mut history {
            desync = history.roll_back(&mut sim, |sim| {
                step(sim);
                resimulated += 1;
            });
        }
    }
    if let Some((claim, recorder)) = claim.zip(recorder) {
        write_files([(claim, recorder.finish().map_err(unrecorded)?)])?;
    }
    let (desync, interrupted) = (desync.map(|frame| frame.0), is_interrupted());
    Ok(RunReport { summary: Summary::new(&sim, tally), resimulated, desync, interrupted })
}

/// Rolls back after every frame, which is the worst case for an online session.
struct Rollbacks {
    history: History,
    /// The checksum of the state at the start of each of the latest frames, in a ring.
    checksums: Vec<Checksum>,
}

impl Rollbacks {
    fn new<G: Game>(sim: &Simulation<G>, depth: u16) -> Option<Self> {
        (depth > 0).then(|| Self {
            history: History::new(sim, Frames(depth.into())),
            checksums: vec![sim.checksum(); usize::from(depth) + 1],
        })
    }

    fn checksum(&mut self, frame: Frame) -> &mut Checksum {
        let length = self.checksums.len();
        &mut self.checksums[frame.0 as usize % length]
    }

    /// Plays the latest frames again, and gives the first that differs.
    fn roll_back<G: Game>(
        &mut self,
        sim: &mut Simulation<G>,
        mut step: impl FnMut(&mut Simulation<G>),
    ) -> Option<Frame> {
        let present = sim.frame();
        *self.checksum(present) = self.history.save(sim);
        let past = *self.history.frames().start();
        self.history.restore(sim, past).expect("the history holds its oldest frame");
        (past.0..present.0).map(Frame).find(|_| {
            step(sim);
            self.history.save(sim) != *self.checksum(sim.frame())
        })
    }
}

impl Report for RunReport {
    fn status(&self) -> Status {
        match self {
            Self { desync: Some(_), .. } => Status::Failed,
            Self { interrupted: true, .. } => Status::Interrupted,
            _ => Status::Success,
        }
    }
}

impl fmt::Display for RunReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(frame) = self.desync {
            writeln!(f, "DESYNC: frame {frame} came out differently when played again")?;
        }
        if self.interrupted {
            writeln!(f, "INTERRUPTED before the end of the log")?;
        }
        writeln!(f, "players      {}", self.summary.players)?;
        writeln!(f, "frames       {}", self.summary.frames)?;
        if self.resimulated > 0 {
            writeln!(f, "resimulated  {}", self.resimulated)?;
        }
        self.summary.write_outcome(f)
    }
}
