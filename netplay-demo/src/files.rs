//! The files that a peer writes: its replay, its characters, and a report on each desync.

use std::fs;
use std::path::{Path, PathBuf};

use rollgas::netplay::{ConfirmedFrame, Ending};
use rollgas::replay::Recorder;
use rollgas::{Catalog, Diagnostics, FileError, FileKind, Game, Input, Simulation};
use rollgas_cli::writer::{
    Claim, Content, Draft, Keep, Writer, unused_name, write_files, write_new_file,
};

use crate::characters::Characters;
use crate::node::Node;
use crate::{Error, PeerOptions, PlayOptions};

const REPLAY: Content = Content::Stored(FileKind::Replay);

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
    /// Until a recording has a frame, dropping it leaves no file, so a match that is refused leaves
    /// none.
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
    fn record_confirmed(&mut self, frame: ConfirmedFrame<'_, G::Input>) {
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
}

/// The replay and the characters of one peer over UDP.
pub(crate) struct PeerFiles<G: Game> {
    recording: Option<Recording<G>>,
    /// The replay of a peer that came late. It is written at the end, when the session has been
    /// sent the earlier frames.
    late_replay: Option<Claim>,
    pub characters: Characters,
}

impl<G: Game> PeerFiles<G> {
    /// Checks every path before the match.
    pub fn open(options: &PeerOptions, start: &Simulation<G>) -> Result<Self, Error> {
        let keys = options.key_file.iter().chain(&options.lobby_key);
        let mut writer = writer_for(&options.play, start.catalog()).reading(keys);
        let characters = Characters::open(options, start, &mut writer)?;
        let mut writer = writer.reading(&options.characters);
        let (recording, late_replay) = match &options.play.record {
            Some(path) if options.comes_late() => (None, Some(writer.claim(path, REPLAY)?)),
            Some(path) => (Some(Recording::create(path, start, writer)?), None),
            None => (None, None),
        };
        Ok(Self { recording, late_replay, characters })
    }

    /// Takes in the newly confirmed frames. Call it after each tick.
    pub fn follow(&mut self, node: &Node<G>) {
        if let Some(recording) = &mut self.recording {
            node.netplay.just_confirmed().for_each(|frame| recording.record_confirmed(frame));
        }
        self.characters.follow(node);
    }

    /// Why the recording has stopped, if it has.
    #[cfg(feature = "window")]
    pub fn record_error(&self) -> Option<String> {
        let recording = self.recording.as_ref()?;
        recording.recorder.as_ref().err().map(|cause| failure(&recording.path, cause))
    }

    /// Writes what is left. Returns the replay's error, and the characters'.
    pub fn finish(self, node: &Node<G>) -> [Option<String>; 2] {
        let recorded = match (self.recording, self.late_replay) {
            (Some(recording), _) => recording.finish(node.netplay.ending()),
            (_, Some(claim)) if node.is_connected() => (node.netplay.replay(&node.sim))
                .map_err(|cause| failure(claim.path(), &cause))
                .and_then(|bytes| write_files([(claim, bytes)]).map_err(messages)),
            _ => Ok(()),
        };
        [recorded.err(), self.characters.save(node).err()]
    }
}

pub(crate) fn messages(faults: Diagnostics) -> String {
    faults.iter().map(|it| it.message()).collect()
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
