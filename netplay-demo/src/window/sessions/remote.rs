//! This window's side of a match over UDP.

use rollgas::{Frames, Game};

use super::local::Bots;
use super::{GameSource, HeldPads, MatchHistory, Peer};
use crate::files::Recording;
use crate::prepared_match::PreparedMatch;
use crate::{Error, PeerOptions, udp};

pub struct Remote<G: Game> {
    pub peer: Peer<G>,
    pub confirmed: MatchHistory<G>,
    /// Bots for any local players beyond the two that share the keyboard.
    bots: Bots,
    recording: Option<Recording<G>>,
}

impl<G: Game> Remote<G> {
    pub fn open(source: &GameSource, options: &PeerOptions) -> Result<Self, Error> {
        let listed = u8::try_from(options.players.len()).unwrap_or(u8::MAX);
        let players = if listed > 0 { listed } else { options.seats.unwrap_or(2) };
        let mut prepared = PreparedMatch::endless(source.start_with(players, None)?);
        prepared.frames = options.play.frames.map_or(prepared.frames, Frames);
        Ok(Self {
            recording: Recording::create(&options.play, &prepared.start)?,
            peer: Peer::new(udp::open(options, &prepared)?),
            bots: Bots::new(&prepared.start),
            confirmed: MatchHistory::new(prepared.start, Vec::new()),
        })
    }

    pub fn tick(&mut self, held: &HeldPads) -> Result<(), Error> {
        self.peer.tick(|sim, player| self.bots.pad_or_bot(sim, held, player))?;
        self.confirmed.follow(self.peer.netplay());
        self.recording.iter_mut().for_each(|it| it.follow(self.peer.netplay()));
        Ok(())
    }

    /// Why the recording has stopped, if it has.
    pub fn record_error(&self) -> Option<String> {
        self.recording.as_ref()?.error()
    }
}

impl<G: Game> Drop for Remote<G> {
    fn drop(&mut self) {
        // The window may already be closed, so the error goes to stderr.
        if let Some(Err(error)) = self.recording.take().map(Recording::finish) {
            eprintln!("error: {}", rollgas_cli::printable(&error));
        }
    }
}
