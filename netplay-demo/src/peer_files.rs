//! The replay and the characters that one peer over UDP writes.

use rollgas::{Game, Simulation};
use rollgas_cli::writer::{Claim, write_files};

use crate::characters::Characters;
use crate::files::{REPLAY, Recording, failure, messages, writer_for};
use crate::node::Node;
use crate::{Error, PeerOptions};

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
        self.recording.as_ref()?.error()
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
