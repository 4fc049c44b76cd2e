//! `rollgas soak`

mod bot;
mod play;
mod seat;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use rollgas::replay::Recorder;
use rollgas::{
    AbilityId, Catalog, Diagnostics, FileError, Game, ModeId, Player, Setup, SetupError, Simulation,
};
use serde::Serialize;

use self::play::SoakMatch;
use crate::frame_input::FrameInput;
use crate::summary::write_refusals;
use crate::writer::{unused_name, write_new_file};
use crate::{Report, Status, Tally, load_game, printable};

/// A match with no result is given up after this long.
const MAX_MATCH_SECONDS: u32 = 300;
/// A short soak is split into this many matches for each mode, unless that would make them shorter
/// than `MIN_MATCH_FRAMES`.
const MATCHES_PER_MODE: u32 = 3;
const MIN_MATCH_FRAMES: u32 = 1200;
/// The soak stops after this many, since more would most likely be the same bug again.
const MAX_VIOLATIONS: usize = 10;

/// The arguments of [`soak`].
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct SoakArgs {
    /// A rules file or folder, or the name of a built-in game
    pub game: String,
    /// How many frames to play in total, over all matches
    #[arg(long, value_name = "N", default_value_t = Self::default().frames)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    pub frames: u32,
    /// The seed of the first match. Each later match adds 1
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Play only this mode [default: each mode in turn]
    #[arg(long)]
    pub mode: Option<String>,
    /// Play every match with this many players [default: 2, 3 and 4 in turn]
    #[arg(long, value_name = "N")]
    pub players: Option<u8>,
    /// The folder in which to save a replay of each match that fails a check
    #[arg(long, value_name = "DIR", default_value_os_t = Self::default().replays)]
    pub replays: PathBuf,
}

impl Default for SoakArgs {
    fn default() -> Self {
        let (game, replays) = (String::new(), "soak-replays".into());
        Self { game, frames: 100_000, seed: 0, mode: None, players: None, replays }
    }
}

/// What a soak found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SoakReport {
    /// How many frames were played, not counting those played again.
    pub frames: u32,
    /// How many matches were played.
    pub matches: u32,
    /// The checks that failed. Each failure ended its match.
    pub violations: Vec<SoakViolation>,
    /// For each table of `[limits]` that filled up, how many requests it refused or postponed.
    pub refusals: BTreeMap<&'static str, u64>,
    /// The abilities that never started.
    pub unused: Vec<String>,
}

/// A failed check: a match broke a law (an invariant of every game), or a frame came out
/// differently when it was played again.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SoakViolation {
    /// The law's name, or `rollback` for a frame that came out differently when played again.
    pub law: &'static str,
    /// The frame of the match on which it was found.
    pub frame: u32,
    /// The seed of the match.
    pub seed: u64,
    /// A description of what went wrong.
    pub found: String,
    /// The path of a replay of the match, which ends on that frame.
    pub replay: String,
}

/// Has seeded bots play a game, and checks the laws on every frame. `progress` is called with the
/// number of frames played, and the total.
///
/// # Errors
/// The rules have errors, no match can be set up with these arguments, or a replay cannot be
/// written.
pub fn soak<G: Game>(
    args: &SoakArgs,
    mut progress: impl FnMut(usize, usize),
) -> Result<SoakReport, Diagnostics> {
    let catalog = load_game::<G>(&args.game)?;
    // The default folder is not checked. The working folder may be read-only, which does not matter
    // if the soak finds nothing.
    if args.replays != SoakArgs::default().replays {
        crate::writer::check_folder(&args.replays)?;
    }
    let modes = if args.mode.is_some() { 1 } else { catalog.ids::<ModeId>().len().max(1) as u32 };
    let longest = (args.frames / (MATCHES_PER_MODE * modes))
        .min(MAX_MATCH_SECONDS * catalog.ticks_per_second().0)
        .max(MIN_MATCH_FRAMES);

    let (mut tally, mut started, mut violations, mut matches) =
        (Tally::default(), BTreeSet::new(), Vec::new(), 0);
    while tally.frames < args.frames && violations.len() < MAX_VIOLATIONS {
        let seed = args.seed.wrapping_add(u64::from(matches));
        let start = set_up::<G>(&catalog, args, seed).map_err(|error| {
            Diagnostics::single(format!("cannot play `{}`: {error}", args.game))
        })?;
        tally.count_refusals(&start);
        let mut game = SoakMatch::new(start.clone());
        matches += 1;
        while tally.frames < args.frames && game.sim.frame().0 < longest && !game.is_over() {
            let played = game.step(&mut tally, &mut started);
            progress(tally.frames as usize, args.frames as usize);
            if let Err((law, found)) = played {
                let replay = write_replay(args, law, start, &game.inputs)?;
                violations.push(SoakViolation {
                    law,
                    frame: game.inputs.len() as u32 - 1,
                    seed,
                    found,
                    replay,
                });
                break;
            }
        }
    }
    let unused = catalog.ids::<AbilityId>().filter(|it| !started.contains(it));
    let unused = unused.map(|it| catalog.name(it).to_owned()).collect();
    Ok(SoakReport { frames: tally.frames, matches, violations, refusals: tally.refusals, unused })
}

/// The match for a seed, which also chooses its mode, its number of players and their kinds.
fn set_up<G: Game>(
    catalog: &Catalog,
    args: &SoakArgs,
    seed: u64,
) -> Result<Simulation<G>, SetupError> {
    let modes: Vec<_> = catalog.ids::<ModeId>().map(|it| catalog.name(it)).collect();
    let turns = modes.len().max(1) as u64;
    let (mode, lap) =
        (args.mode.as_deref().or(modes.get((seed % turns) as usize).copied()), seed / turns);
    let start = |players: u8| {
        let mut setup =
            mode.iter().fold(Setup::players(players).seed(seed), |it, mode| it.mode(mode));
        let kinds = &catalog.rules().game.player.0;
        for (player, kind) in
            (0..players).zip(kinds.iter().cycle().skip((lap % kinds.len().max(1) as u64) as usize))
        {
            setup = setup.kind(Player(player), kind);
        }
        Simulation::with_game(catalog.clone(), setup)
    };
    match start(args.players.unwrap_or(2 + (lap % 3) as u8)) {
        Err(SetupError::Players { given, fewest, most, .. }) if args.players.is_none() => {
            start(given.min(most).max(fewest))
        }
        started => started,
    }
}

fn write_replay<G: Game>(
    args: &SoakArgs,
    law: &str,
    mut sim: Simulation<G>,
    inputs: &[FrameInput<G>],
) -> Result<String, Diagnostics> {
    let path =
        unused_name(&args.replays.join(format!("{law}-{}", sim.setup().seed_value())), "replay");
    let mut record = || -> Result<_, FileError> {
        let mut recorder = Recorder::new(Vec::new(), &sim)?;
        for given in inputs {
            given.play(&mut sim);
            recorder.record(&given.inputs, &sim)?;
        }
        recorder.finish()
    };
    let failed =
        |why: String| Diagnostics::single(format!("cannot write `{}`: {why}", path.display()));
    let bytes = record().map_err(|it| failed(it.to_string()))?;
    std::fs::create_dir_all(&args.replays).map_err(|it| failed(it.to_string()))?;
    write_new_file(&path, &bytes).map(|()| path.display().to_string())
}

impl Report for SoakReport {
    fn status(&self) -> Status {
        if self.violations.is_empty() { Status::Success } else { Status::Failed }
    }
}

impl fmt::Display for SoakReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for SoakViolation { law, frame, seed, found, replay } in &self.violations {
            writeln!(
                f,
                "VIOLATION of the law of {law}, on frame {frame} with seed {seed}: {}",
                printable(found)
            )?;
            writeln!(f, "  replay: {}", printable(replay))?;
        }
        writeln!(f, "frames       {}", self.frames)?;
        writeln!(f, "matches      {}", self.matches)?;
        write_refusals(f, &self.refusals)?;
        if !self.unused.is_empty() {
            writeln!(f, "unused       {}", printable(&self.unused.join(", ")))?;
        }
        write!(f, "violations   {}", self.violations.len())
    }
}
