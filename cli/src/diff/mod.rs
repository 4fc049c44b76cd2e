//! `rollgas diff`

mod patch_notes;

use std::fmt;
use std::path::{Path, PathBuf};

use rollgas::inspect::Difference;
use rollgas::replay::{Budget, Comparison, Deviation, Replay};
use rollgas::save::SaveGame;
use rollgas::{Catalog, Diagnostics, FileError, FileKind, Frame, Game};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::files::{RAISE_THE_BUDGET, file_error, load_game};
use crate::replay::deviation_so_far;
use crate::{Report, Status};

/// The arguments of [`diff`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct DiffArgs {
    /// The old rules (a file, a folder or a built-in game), or a replay, desync report or save game
    #[arg(value_name = "A")]
    pub first: PathBuf,
    /// The new rules, or the replay, desync report or save game to compare with A
    #[arg(value_name = "B")]
    pub second: PathBuf,
    /// Multiply the memory and work that each file may use by N. Use it only for files that you
    /// trust
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub budget: Option<u32>,
    /// Print the changes between two sets of rules as Markdown, for patch notes
    #[arg(long, conflicts_with = "json")]
    pub markdown: bool,
}

/// How two files differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiffReport {
    /// The differences. For two matches, these are the first frame on which they differ and every
    /// field that differs on it. For two sets of rules, they are every value that differs.
    pub comparison: Comparison,
    style: Style,
}

#[derive(Clone, Copy, Debug)]
enum Style {
    States,
    Rules,
    Markdown,
}

/// Compares two sets of rules, two recordings of one match, two save games, or a save and the same
/// moment of a replay.
///
/// # Errors
/// A file cannot be read, or the two have nothing in common to compare.
pub fn diff<G: Game>(args: &DiffArgs) -> Result<DiffReport, Diagnostics> {
    match [&args.first, &args.second].map(|path| is_rules(path)) {
        [true, true] => diff_rules::<G>(args),
        [false, false] if !args.markdown => diff_matches::<G>(args),
        [first_is_rules, _] => {
            let path = if first_is_rules { &args.second } else { &args.first };
            let what =
                if path.exists() { "is not a rules file or folder" } else { "does not exist" };
            let why = if args.markdown {
                "`--markdown` is for two sets of rules"
            } else {
                "rules can only be compared with other rules"
            };
            Err(Diagnostics::single(format!("`{}` {what}; {why}", path.display())))
        }
    }
}

fn is_rules(path: &Path) -> bool {
    let is_built_in = !path.is_file() && rollgas_games::names().any(|it| path == Path::new(it));
    is_built_in
        || path.is_dir()
        || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

fn diff_rules<G: Game>(args: &DiffArgs) -> Result<DiffReport, Diagnostics> {
    let load = |path: &Path| match path.to_str() {
        Some(game) => load_game::<G>(game),
        None => Catalog::load_for::<G>(path),
    };
    let comparison = Comparison::of_rules(load(&args.first)?.rules(), load(&args.second)?.rules());
    Ok(DiffReport { comparison, style: if args.markdown { Style::Markdown } else { Style::Rules } })
}

fn diff_matches<G: Game>(args: &DiffArgs) -> Result<DiffReport, Diagnostics> {
    let budget = Budget::times(args.budget.unwrap_or(1));
    let compared = match (open(&args.first, budget)?, open(&args.second, budget)?) {
        (Stored::Recording(a), Stored::Recording(b)) => a.compare::<G>(&b),
        (Stored::Save(a), Stored::Save(b)) => Ok(a.compare(&b)),
        (Stored::Save(a), Stored::Recording(b)) => {
            save_at::<G>(&b, a.frame()).map(|b| a.compare(&b))
        }
        (Stored::Recording(a), Stored::Save(b)) => {
            save_at::<G>(&a, b.frame()).map(|a| a.compare(&b))
        }
    };
    compared.map(|comparison| DiffReport { comparison, style: Style::States }).map_err(|error| {
        let [first, second] = [&args.first, &args.second].map(|path| path.display());
        let help =
            matches!(error, FileError::OverBudget(_)).then(|| format!("; {RAISE_THE_BUDGET}"));
        Diagnostics::single(format!(
            "cannot compare `{first}` with `{second}`: {error}{}",
            help.unwrap_or_default()
        ))
    })
}

enum Stored {
    Recording(Box<Replay>),
    Save(SaveGame),
}

fn open(path: &Path, budget: Budget) -> Result<Stored, Diagnostics> {
    let stored = match Replay::load_within(path, budget) {
        Err(FileError::Kind { found: FileKind::Save, .. }) => {
            SaveGame::load(path).map(Stored::Save)
        }
        Err(FileError::Kind { found: FileKind::Snapshot, .. }) => Err(FileError::Request(
            "a snapshot does not hold its rules; compare save games, replays or desync reports"
                .to_owned(),
        )),
        Err(FileError::Kind { found: FileKind::Character, .. }) => Err(FileError::Request(
            "this is a saved character; compare save games, replays or desync reports".to_owned(),
        )),
        other => other.map(|replay| Stored::Recording(Box::new(replay))),
    };
    stored.map_err(file_error(path))
}

fn save_at<G: Game>(replay: &Replay, next: Frame) -> Result<SaveGame, FileError> {
    let mut playback = replay.play::<G>()?;
    playback.seek(next);
    if let Some(Deviation::OverBudget { what, .. }) = playback.deviation() {
        return Err(FileError::OverBudget(what));
    }
    if playback.simulation().frame() != next {
        let why = format!("the save was made after {next} frames, outside the recording");
        return Err(FileError::Request(why));
    }
    let save = SaveGame::of(playback.simulation());
    match deviation_so_far(&mut playback)? {
        None => Ok(save),
        Some(place) => Err(FileError::Request(format!(
            "playback differs from the recording, {place}, so the recording cannot give the \
             state that the save should have"
        ))),
    }
}

impl Report for DiffReport {
    fn status(&self) -> Status {
        if self.comparison.is_same() { Status::Success } else { Status::Failed }
    }
}

impl Serialize for DiffReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = |it: &Difference| json!({ "subject": it.subject, "field": it.field, "first": it.first, "second": it.second });
        let list = |all: &[Difference]| all.iter().map(object).collect::<Vec<_>>();
        let Comparison { terms, frame, differences, is_incomplete, notes, .. } = &self.comparison;
        let mut report = serializer.serialize_struct("DiffReport", 6)?;
        report.serialize_field("same", &self.comparison.is_same())?;
        report.serialize_field("incomplete", is_incomplete)?;
        report.serialize_field("terms", &list(terms))?;
        report.serialize_field("frame", &frame.map(|frame| frame.0))?;
        report.serialize_field("differences", &list(differences))?;
        report.serialize_field("notes", notes)?;
        report.end()
    }
}

impl fmt::Display for DiffReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.style {
            Style::States => f.write_str(self.comparison.to_string().trim_end()),
            Style::Rules => patch_notes::write_text(f, &self.comparison.differences),
            Style::Markdown => patch_notes::write_markdown(f, &self.comparison.differences),
        }
    }
}
