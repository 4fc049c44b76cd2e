//! The files that a peer writes: its replay, and a report on each desync.

use std::fs;
use std::path::{Path, PathBuf};

use rollgas::netplay::{ConfirmedFrame, Ending};
use rollgas::replay::Recorder;
use rollgas::{Catalog, Diagnostics, FileError, FileKind, Game, Input, Simulation};
use rollgas_cli::writer::{Content, Draft, Keep, Writer, unused_name, write_new_file};

use crate::{Error, PlayOptions};

pub(crate) const REPLAY: Content = Content::Stored(FileKind::Replay);

/// A writer that replaces none of the files that a match is played from.
pub(crate) fn writer_for(options: &PlayOptions, catalog: &Catalog) -> Writer {
    Writer::new(options.force).reading(&options.inputs).reading_game(Some(catalog))
}

/// A replay that is written as the match goes. A failure to write it does not end the match.
pub(crate) struct Recording<G: Game> {
    path: PathBuf,
    recorder: Result<Recorder<Draft, G>, FileError>,
    keep: Keep,
}

impl<G: Game> Recording<G> {
    /// Starts a recording. If it is dropped before its first frame, it leaves no file, so a refused
    /// match leaves none.
    pub fn create(path: &Path, start: &Simulation<G>, mut writer: Writer) -> Result<Self, Error> {
        let draft = writer.claim(path, REPLAY)?.live_draft()?;
        let keep = draft.keeper();
        let recorder = Recorder::new(draft, start).map_err(|cause| failure(path, &cause))?;
        Ok(Self { path: path.to_owned(), recorder: Ok(recorder), keep })
    }

    /// Records the frame that `sim` has just played.
    pub fn record(&mut self, inputs: &[Input<G::Input>], sim: &Simulation<G>) {
        self.write(|recorder| recorder.record(inputs, sim));
    }

    /// Records a frame with the state that a peer had after it, so that a desync shows in the file.
    pub fn record_confirmed(&mut self, frame: ConfirmedFrame<'_, G::Input>) {
        self.write(|recorder| recorder.record_snapshot(frame.inputs, frame.snapshot));
    }

    fn write(&mut self, add: impl FnOnce(&mut Recorder<Draft, G>) -> Result<(), FileError>) {
        self.keep.set();
        if let Ok(Err(cause)) = self.recorder.as_mut().map(add) {
            self.recorder = Err(cause);
        }
    }

    pub fn finish(self, ending: Option<Ending>) -> Result<(), String> {
        let draft = self.recorder.and_then(|recorder| match ending {
            Some(ending) => recorder.finish_as(ending),
            None => recorder.finish(),
        });
        let draft = draft.map_err(|cause| failure(&self.path, &cause))?;
        if self.keep.is_set() { draft.finish().map_err(messages) } else { Ok(()) }
    }

    /// Why the recording has stopped, if it has.
    #[cfg(feature = "window")]
    pub fn error(&self) -> Option<String> {
        self.recorder.as_ref().err().map(|cause| failure(&self.path, cause))
    }
}

pub(crate) fn messages(faults: Diagnostics) -> String {
    faults.iter().map(|it| it.message()).collect()
}

pub(crate) fn failure(path: &Path, cause: &FileError) -> String {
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
