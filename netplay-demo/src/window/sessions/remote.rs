//! This window's side of a match over a network.

use rollgas::netplay::{Session, Transport};
use rollgas::{Frames, Game, InputLog, Simulation};

use super::local::Bots;
use super::{GameSource, HeldPads, MatchHistory, Peer};
use crate::node::Node;
use crate::peer_files::PeerFiles;
use crate::prepared_match::{PreparedMatch, usual_players};
use crate::{Error, MatchOptions, PeerOptions, udp};

pub struct Remote<G: Game> {
    pub peer: Peer<G>,
    pub confirmed: MatchHistory<G>,
    /// Bots for any local players beyond the two that share the keyboard.
    bots: Bots,
    comes_late: bool,
    /// `None` if it writes none, or once they have been finished.
    files: Option<PeerFiles<G>>,
}

impl<G: Game> Remote<G> {
    pub fn open(source: &GameSource, options: &PeerOptions) -> Result<Self, Error> {
        let players =
            options.player_count().unwrap_or(usual_players(&source.catalog, &options.join));
        let mut prepared = PreparedMatch::endless(source.start_with(players, None)?);
        prepared.frames = options.play.frames.map_or(prepared.frames, Frames);
        let (node, files) = udp::open(options, &prepared)?;
        files.characters.warnings.iter().for_each(|it| print("warning", it));
        Ok(Self {
            peer: Peer::new(node),
            bots: Bots::new(&prepared.start),
            confirmed: MatchHistory::new(prepared.start, Vec::new()),
            comes_late: options.comes_late(),
            files: Some(files),
        })
    }

    /// A match on the caller's transport, which ends with its result.
    pub fn over<T: Transport>(
        start: Simulation<G>,
        session: Session<T::Address>,
        transport: T,
    ) -> Result<Self, Error> {
        let (options, frames) = (MatchOptions::default().play, InputLog::MAX_FRAMES);
        let mut node = Node::new("peer".to_owned(), &start, frames, &options, session, transport)?;
        let is_over =
            move |sim: &Simulation<G>| sim.view().result().is_some() || sim.frame().0 >= frames.0;
        node.netplay = node.netplay.until(is_over);
        Ok(Self {
            peer: Peer::new(node),
            bots: Bots::new(&start),
            confirmed: MatchHistory::new(start, Vec::new()),
            comes_late: false,
            files: None,
        })
    }

    pub fn tick(&mut self, held: &HeldPads) -> Result<(), Error> {
        let was_connected = self.peer.connected;
        self.peer.tick(|sim, player| self.bots.pad_or_bot(sim, held, player))?;
        let node = &self.peer.node;
        // A peer that joins late has just received the real match, which replaces its placeholder.
        if self.comes_late && self.peer.connected && !was_connected {
            self.bots = Bots::new(&node.sim);
            self.confirmed = MatchHistory::new(node.state_without_queue()?, Vec::new());
        }
        self.confirmed.follow(&node.netplay);
        self.files.iter_mut().for_each(|it| it.follow(node));
        Ok(())
    }

    /// Why the recording has stopped, if it has.
    pub fn record_error(&self) -> Option<String> {
        self.files.as_ref()?.record_error()
    }
}

impl<G: Game> Drop for Remote<G> {
    fn drop(&mut self) {
        // The window may already be closed, so the errors go to stderr.
        let errors = self.files.take().map(|it| it.finish(&self.peer.node));
        errors.iter().flatten().flatten().for_each(|it| print("error", it));
    }
}

fn print(level: &str, message: &str) {
    eprintln!("{level}: {}", rollgas_cli::printable(message));
}
