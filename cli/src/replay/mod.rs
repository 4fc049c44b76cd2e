//! `rollgas replay`

mod exports;
mod many;
mod one;
mod recorded;
mod seats;

use std::fmt;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use rollgas::testing::Kind;
use rollgas::{Diagnostics, Game};
use serde::Serialize;

pub use self::many::{BatchReport, ReplayEntry};
pub use self::one::Playthrough;
pub(crate) use self::one::deviation_so_far;
pub use self::recorded::RecordedStates;
pub use self::seats::{Absence, SeatReport};
use crate::{Report, Status};

const KINDS: [(&str, Kind); 16] = [
    ("ability", Kind::Ability),
    ("section", Kind::Section),
    ("effect", Kind::Effect),
    ("attribute", Kind::Attribute),
    ("tag", Kind::Tag),
    ("stat", Kind::Stat),
    ("event", Kind::Event),
    ("cue", Kind::Cue),
    ("message", Kind::Message),
    ("grant", Kind::Grant),
    ("actor", Kind::Actor),
    ("hit", Kind::Hit),
    ("warning", Kind::Warning),
    ("interaction", Kind::Interaction),
    ("setup", Kind::Setup),
    ("match", Kind::Match),
];

/// The arguments of [`replay`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct ReplayArgs {
    /// Replays or desync reports, or folders of them
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// Stop at the end of this frame
    #[arg(long, value_name = "FRAME")]
    pub to: Option<u32>,
    /// Print the state after the last frame played, with the name of each field
    #[arg(long)]
    pub state: bool,
    /// Print the inspector's dashboard for the last state, and a page for each actor listed, such
    /// as `player0,game`
    #[arg(long, value_name = "ACTOR", num_args = 0..=1, value_delimiter = ',')]
    pub inspect: Option<Vec<String>>,
    /// Print what happens on each frame. --from, --actor, --kind and --prefix also turn this on
    #[arg(long)]
    pub trace: bool,
    /// Trace from this frame on
    #[arg(long, value_name = "FRAME")]
    pub from: Option<u32>,
    /// Trace only these actors, such as `player0,game`
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub actor: Vec<String>,
    /// Trace only these kinds of output
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(KINDS.map(|(name, _)| name)))]
    pub kind: Vec<String>,
    /// Trace only the abilities, effects, attributes and tags whose names start with this text
    #[arg(long, value_name = "TEXT")]
    pub prefix: Vec<String>,
    /// Write the replay's inputs to this file, as a CSV input log
    #[arg(long, value_name = "FILE")]
    pub export_inputs: Option<PathBuf>,
    /// Write the replay's rules to this file, as TOML
    #[arg(long, value_name = "FILE")]
    pub export_rules: Option<PathBuf>,
    /// Write the last state to this file, as a save game
    #[arg(long, value_name = "FILE")]
    pub export_save: Option<PathBuf>,
    /// Let an export overwrite a file that holds something else, such as rules that you wrote
    #[arg(long)]
    pub force: bool,
    /// Refuse a replay unless it is a whole match played under these rules: a file, a folder or a
    /// built-in game
    #[arg(long, value_name = "GAME")]
    pub game: Option<String>,
    /// With --game, also accept a replay that starts from a saved state. Its author could have
    /// forged that state
    #[arg(long, requires = "game")]
    pub mid_match: bool,
    /// Multiply the memory and work that each file may use by N. Use it only for files that you
    /// trust
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub budget: Option<u32>,
    /// How many files to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

impl ReplayArgs {
    fn traces(&self) -> bool {
        let filters = self.actor.len() + self.kind.len() + self.prefix.len();
        self.trace || self.from.is_some() || filters > 0
    }

    fn exports(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.export_inputs, &self.export_rules, &self.export_save].into_iter().flatten()
    }
}

/// What [`replay`] found.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum ReplayReport {
    /// The result for a single file.
    One(Box<Playthrough>),
    /// The results for a folder, or for several files.
    Many(BatchReport),
    /// The recorded states of a single desync report that this program cannot play, because it
    /// lacks the game's Rust code.
    Recorded(RecordedStates),
}

/// Plays replays, and checks each against the checksums that it holds.
///
/// Several files are played in parallel. After each, `progress` gets the number done and the total.
///
/// # Errors
/// Only one file was given, and it cannot be played; or the arguments do not suit the files. When
/// there are several files, one that cannot be played is listed in the report instead.
pub fn replay<G: Game>(
    args: &ReplayArgs,
    progress: impl FnMut(usize, usize),
) -> Result<ReplayReport, Diagnostics> {
    let allowed = args.game.as_deref().map(crate::load_game::<G>).transpose()?;
    match &args.paths[..] {
        [path] if !path.is_dir() => one::play_or_show::<G>(path, args, allowed.as_ref()),
        _ if args.state
            || args.inspect.is_some()
            || args.traces()
            || args.exports().next().is_some() =>
        {
            Err(Diagnostics::single(
                "showing a state or a trace, or exporting, needs a single file",
            ))
        }
        _ => many::play::<G>(args, allowed.as_ref(), progress).map(ReplayReport::Many),
    }
}

impl Report for ReplayReport {
    fn status(&self) -> Status {
        match self {
            Self::One(played) => played.status(),
            Self::Many(batch) => batch.status(),
            Self::Recorded(_) => Status::Failed,
        }
    }

    fn faults(&self) -> Vec<&Diagnostics> {
        match self {
            Self::One(_) | Self::Recorded(_) => Vec::new(),
            Self::Many(batch) => batch.replays.iter().flat_map(|it| &it.errors).collect(),
        }
    }
}

impl fmt::Display for ReplayReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(played) => played.fmt(f),
            Self::Many(batch) => batch.fmt(f),
            Self::Recorded(states) => states.fmt(f),
        }
    }
}
