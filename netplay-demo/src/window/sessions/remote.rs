//! This window's side of a match over UDP.

use std::path::PathBuf;

use rollgas::{Frames, Game};

use super::local::Bots;
use super::{GameSource, HeldPads, MatchHistory, Peer};
use crate::files::Recording;
use crate::prepared_match::{PreparedMatch, refuse_overwriting_a_source};
use crate::{Error, PeerOptions, udp};

pub struct Remote<G: Game> {
    pub peer: Peer<G>,
    pub confirmed: MatchHistory<G>,
    /// Bots for any local players beyond the two that share the keyboard.
    bots: Bots,
    /// The replay's path, until the peers connect and the file is created. A refused match thus
    /// leaves an older file alone.
    record_to: Option<PathBuf>,
    recording: Option<Recording<G>>,
}

impl<G: Game> Remote<G> {
    pub fn open(source: &GameSource, options: &PeerOptions) -> Result<Self, Error> {
        refuse_overwriting_a_source(&options.play)?;
        let listed = u8::try_from(options.players.len()).unwrap_or(u8::MAX);
        let players = if listed > 0 { listed } else { options.seats.unwrap_or(2) };
        let mut prepared = PreparedMatch::endless(source.start_with(players, None)?);
        prepared.frames = options.play.frames.map_or(prepared.frames, Frames);
        Ok(Self {
            peer: Peer::new(udp::open(options, &prepared)?),
            bots: Bots::new(&prepared.start),
            confirmed: MatchHistory::new(prepared.start, Vec::new()),
            record_to: options.play.record.clone(),
            recording: None,
        })
    }

    pub fn tick(&mut self, held: &HeldPads) -> Result<(), Error> {
        self.peer.tick(|sim, player| self.bots.pad_or_bot(sim, held, player))?;
        if let Some(path) = self.record_to.take_if(|_| self.peer.connected) {
            self.recording = Some(Recording::create(&path, self.confirmed.start())?);
        }
        self.confirmed.follow(self.peer.netplay());
        self.recording.as_mut().map_or(Ok(()), |it| it.follow(self.peer.netplay()))
    }
}

impl<G: Game> Drop for Remote<G> {
    fn drop(&mut self) {
        // The window may already be closed, so the error goes to stderr.
        if let Some(Err(error)) = self.recording.take().map(Recording::finish) {
            eprintln!("error: {error}");
        }
    }
}
