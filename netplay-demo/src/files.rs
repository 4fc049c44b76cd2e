//! The files that a peer writes: its replay, and a report on each desync.

use std::fs;
use std::path::{Path, PathBuf};

use rollgas::netplay::{ConfirmedFrame, Netplay};
use rollgas::replay::Recorder;
use rollgas::{FileError, FileKind, Game, Simulation};
use rollgas_cli::writer::{Content, Draft, Keep, Writer, unused_name, write_new_file};

use crate::{Error, PlayOptions};

/// A replay of a session's confirmed frames. A failure to write it does not end the match.
pub(crate) struct Recording<G: Game> {
    path: PathBuf,
    recorder: Result<Recorder<Draft, G>, FileError>,
    keep: Keep,
}

impl<G: Game> Recording<G> {
    /// Starts the recording that the options ask for. Until it has a frame, dropping it leaves no
    /// file, so a match that is refused leaves none.
    pub fn create(options: &PlayOptions, start: &Simulation<G>) -> Result<Option<Self>, Error> {
        let Some(path) = &options.record else { return Ok(None) };
        let mut writer =
            Writer::new(options.force).reading(&options.inputs).reading_game(Some(start.catalog()));
        let draft = writer.claim(path, Content::Stored(FileKind::Replay))?.live_draft()?;
        let keep = draft.keeper();
        let recorder = Recorder::new(draft, start).map_err(|cause| failure(path, &cause))?;
        Ok(Some(Self { path: path.clone(), recorder: Ok(recorder), keep }))
    }

    /// Records the newly confirmed frames. Call it after each tick.
    pub fn follow(&mut self, netplay: &Netplay<G>) {
        let Ok(recorder) = &mut self.recorder else { return };
        let record = |frame: ConfirmedFrame<'_, _>| {
            self.keep.set();
            recorder.record_snapshot(frame.inputs, frame.snapshot)
        };
        if let Err(cause) = netplay.just_confirmed().try_for_each(record) {
            self.recorder = Err(cause);
        }
    }

    /// Why the recording has stopped, if it has.
    #[cfg(feature = "window")]
    pub fn error(&self) -> Option<String> {
        self.recorder.as_ref().err().map(|cause| failure(&self.path, cause))
    }

    pub fn finish(self) -> Result<(), String> {
        let draft = self
            .recorder
            .and_then(Recorder::finish)
            .map_err(|cause| failure(&self.path, &cause))?;
        match self.keep.is_set() {
            true => draft.finish().map_err(|faults| faults.iter().map(|it| it.message()).collect()),
            false => Ok(()),
        }
    }
}

fn failure(path: &Path, cause: &FileError) -> String {
    format!("cannot record to `{}`: {cause}", path.display())
}

/// Writes a report into `folder` under a name that no file has, and gives its path.
pub(crate) fn write_report(folder: &Path, peer: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
    fs::create_dir_all(folder)
        .map_err(|cause| format!("cannot make `{}`: {cause}", folder.display()))?;
    let path = unused_name(&folder.join(format!("desync-{}", peer.replace(' ', "-"))), "report");
    write_new_file(&path, bytes)?;
    Ok(path)
}
