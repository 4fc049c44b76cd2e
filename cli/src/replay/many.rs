//! Verifying many replays at once.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{fmt, fs, thread};

use rollgas::{Catalog, Diagnostics, FileKind, Game};
use serde::Serialize;
use walkdir::WalkDir;

use super::{Playthrough, ReplayArgs, one};
use crate::report::as_errors;
use crate::{Status, Summary, printable};

/// The results of verifying several replays.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BatchReport {
    /// The number of replays that were verified.
    pub passed: usize,
    /// The number of replays that failed verification or could not be played.
    pub failed: usize,
    /// Each replay's result, in the order given. A folder's files are sorted by name.
    pub replays: Vec<ReplayEntry>,
}

/// The result for one replay of a batch.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReplayEntry {
    /// The replay's path.
    pub file: String,
    /// The exit status that this file alone would have given.
    pub status: Status,
    /// The replay's result, if it could be played.
    #[serde(flatten)]
    pub played: Option<Playthrough>,
    /// The errors that kept the replay from being played.
    #[serde(serialize_with = "as_errors")]
    pub errors: Option<Diagnostics>,
}

pub(super) fn play<G: Game>(
    args: &ReplayArgs,
    allowed: Option<&Catalog>,
    mut progress: impl FnMut(usize, usize),
) -> Result<BatchReport, Diagnostics> {
    let files = &replay_files(&args.paths)?;
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let workers = args.jobs.map_or_else(cores, usize::from).clamp(1, files.len().max(1));
    let (next, mut done) = (&AtomicUsize::new(0), Vec::new());
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for sender in vec![sender; workers] {
            let claim =
                || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&it| it < files.len());
            scope.spawn(move || {
                std::iter::from_fn(claim).try_for_each(|it| {
                    sender.send((it, entry::<G>(&files[it], args, allowed))).ok()
                })
            });
        }
        for result in results {
            done.push(result);
            progress(done.len(), files.len());
        }
    });
    done.sort_unstable_by_key(|(place, _)| *place);
    let replays: Vec<_> = done.into_iter().map(|(_, entry)| entry).collect();
    let passed = replays.iter().filter(|it| it.status == Status::Success).count();
    Ok(BatchReport { passed, failed: replays.len() - passed, replays })
}

fn entry<G: Game>(path: &Path, args: &ReplayArgs, allowed: Option<&Catalog>) -> ReplayEntry {
    let (status, played, errors) = match one::play::<G>(path, args, allowed) {
        Ok(played) => (played.status(), Some(played), None),
        Err(errors) => (Status::BadInput, None, Some(errors)),
    };
    ReplayEntry { file: path.display().to_string(), status, played, errors }
}

fn replay_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostics> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let failed = |why: String| Diagnostics::single(format!("`{}`: {why}", path.display()));
        search(path, &mut files).map_err(|error| {
            // The walk's own message names the entry, but not the cause.
            let cause = error.io_error().map(|it| format!(": {it}")).unwrap_or_default();
            failed(format!("{error}{cause}"))
        })?;
        if files.len() == before {
            return Err(failed("the folder holds no replay".to_owned()));
        }
    }
    Ok(files)
}

/// Adds the replays under `folder` to `found`, sorted by name. Skips hidden entries, and does not
/// follow links to folders, which can form a cycle.
fn search(folder: &Path, found: &mut Vec<PathBuf>) -> Result<(), walkdir::Error> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
        let path = entry?.into_path();
        if path.is_file() && looks_like_replay(&path) {
            found.push(path);
        }
    }
    Ok(())
}

/// Recognises a replay by its header or its extension, so that a corrupt one is reported and not
/// skipped.
fn looks_like_replay(path: &Path) -> bool {
    let mut header = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut header));
    match FileKind::of(&header) {
        Ok(kind) => matches!(kind, FileKind::Replay | FileKind::Report),
        Err(_) if read.is_err() => true,
        Err(_) if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("replay")) => true,
        Err(error) => !header.is_empty() && !matches!(error, rollgas::FileError::Foreign),
    }
}

impl BatchReport {
    pub(super) fn status(&self) -> Status {
        self.replays.iter().map(|it| it.status).max().unwrap_or(Status::Success)
    }
}

impl fmt::Display for BatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ReplayEntry { file, played, .. } in &self.replays {
            let file = printable(file);
            let Some(played) = played else {
                writeln!(f, "ERROR   {file}")?;
                continue;
            };
            let Summary { frames, checksum, result, .. } = &played.summary;
            let result = result.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
            match played.failure() {
                Some(why) => writeln!(f, "FAILED  {file}: {why}")?,
                None => {
                    let decided =
                        played.decided_on.map(|it| format!(" on frame {it}")).unwrap_or_default();
                    let ending = played.ending.map(|it| format!(", {it}")).unwrap_or_default();
                    let start = if played.mid_match { ", from a saved state" } else { "" };
                    let mode = played.mode.iter().map(|it| format!("; {}", printable(it)));
                    let seats =
                        played.seats.iter().map(|it| format!("; player {}: {it}", it.player));
                    let lineup: String = mode.chain(seats).collect();
                    writeln!(
                        f,
                        "ok      {file}: {frames} frames, {checksum}{result}{decided}{ending}{start}{lineup}"
                    )?;
                }
            }
        }
        write!(f, "{} passed, {} failed", self.passed, self.failed)
    }
}
