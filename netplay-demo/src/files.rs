//! The files that a peer writes: its replay, and a report on each desync.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rollgas::netplay::{ConfirmedFrame, Netplay};
use rollgas::replay::Recorder;
use rollgas::{FileError, Game, Simulation};

use crate::Error;

/// A replay of a session's confirmed frames.
pub(crate) struct Recording<G: Game> {
    path: PathBuf,
    /// The temporary file that is written instead, if `path` holds an older file that must stay
    /// intact.
    draft: Option<PathBuf>,
    recorder: Recorder<File, G>,
}

impl<G: Game> Recording<G> {
    pub fn create(path: &Path, start: &Simulation<G>) -> Result<Self, Error> {
        let is_taken = fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0);
        // An existing draft is not overwritten: it may be the only record of a match that crashed.
        let draft = is_taken.then(|| unused_name(path, "partial"));
        let file = File::create(draft.as_deref().unwrap_or(path)).map_err(FileError::from);
        let recorder = file.and_then(|file| Recorder::new(file, start)).map_err(failed(path))?;
        Ok(Self { path: path.to_owned(), draft, recorder })
    }

    /// Records the newly confirmed frames. Call it after each tick.
    pub fn follow(&mut self, netplay: &Netplay<G>) -> Result<(), Error> {
        let record = |frame: ConfirmedFrame<'_, _>| {
            self.recorder.record_snapshot(frame.inputs, frame.snapshot)
        };
        netplay.just_confirmed().try_for_each(record).map_err(failed(&self.path))
    }

    pub fn finish(self) -> Result<(), Error> {
        let replace = |file: File| {
            self.draft.map_or(Ok(()), |draft| {
                file.sync_all().and_then(|()| fs::rename(draft, &self.path))
            })
        };
        self.recorder.finish().and_then(|file| Ok(replace(file)?)).map_err(failed(&self.path))
    }
}

fn failed(path: &Path) -> impl Fn(FileError) -> Error {
    move |cause| format!("cannot record to `{}`: {cause}", path.display()).into()
}

/// Writes a report into `folder` under a name that no file has, and gives its path.
pub(crate) fn write_report(folder: &Path, peer: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
    fs::create_dir_all(folder)
        .map_err(|cause| format!("cannot make `{}`: {cause}", folder.display()))?;
    let path = unused_name(&folder.join(format!("desync-{}", peer.replace(' ', "-"))), "report");
    rollgas_cli::write_file(&path, bytes)?;
    Ok(path)
}

/// The first unused name among `STEM.ENDING`, `STEM.2.ENDING` and so on.
fn unused_name(stem: &Path, ending: &str) -> PathBuf {
    let mut path = stem.with_added_extension(ending);
    for copy in 2.. {
        if !path.exists() {
            break;
        }
        path = stem.with_added_extension(format!("{copy}.{ending}"));
    }
    path
}

#[cfg(test)]
mod tests {
    use rollgas::replay::Replay;
    use rollgas::{Catalog, Setup};

    use super::*;

    #[test]
    fn an_older_replay_stays_until_the_new_one_is_whole_and_a_crashed_one_for_good() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("match.replay");
        fs::write(&path, "older").unwrap();
        let sim = Simulation::new(Catalog::parse("").unwrap(), Setup::players(2)).unwrap();
        drop(Recording::create(&path, &sim).unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"older");

        Recording::create(&path, &sim).unwrap().finish().unwrap();
        assert_eq!(Replay::load(&path).unwrap().damage(), None);
        assert!(Replay::load(path.with_added_extension("partial")).unwrap().damage().is_some());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
