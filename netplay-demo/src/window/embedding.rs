//! What a web page needs of the window. A page has no files or sockets, so it brings the bytes of
//! a replay and a transport of its own.

use rollgas::netplay::{self, Netplay, Transport};
use rollgas::{Game, Setup};

use super::app::Opponent;
use super::sessions::{GameSource, Remote, Session, Viewer};
use super::{Tab, Window};
use crate::Error;

impl<G: Game> Window<G> {
    /// The chosen game, and its mode if that is not the default.
    pub fn game(&self) -> (&str, Option<&str>) {
        (&self.source.game, self.source.mode.as_deref())
    }

    /// Opens a replay from its bytes. `name` is for errors.
    ///
    /// # Errors
    /// The bytes are not a replay that can be played.
    pub fn open_replay_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.watch(Viewer::from_bytes(name, bytes)?);
        Ok(())
    }

    /// Whether the open replay plays as it was recorded, if it came from a file.
    pub fn verification(&self) -> Option<Result<&str, &str>> {
        let Session::Viewer(viewer) = &self.session else { return None };
        Some(viewer.verification.as_ref()?.as_deref().map_err(String::as_str))
    }

    /// The match so far as a replay; over a network, its confirmed frames.
    ///
    /// # Errors
    /// There is no match.
    pub fn replay(&self) -> Result<Vec<u8>, Error> {
        self.session.history().ok_or("there is no match to save")?.to_replay()
    }

    /// Starts a match of `game` against other peers, in the Play view.
    ///
    /// # Errors
    /// The game, the set-up or the session cannot be used.
    pub fn play_online<T: Transport>(
        &mut self,
        game: &str,
        setup: &Setup,
        session: netplay::Session<T::Address>,
        transport: T,
    ) -> Result<(), Error> {
        let mode = setup.mode_name().map(str::to_owned);
        let source = GameSource::load::<G>(game, mode, setup.seed_value())?;
        let start = source.start_with(setup.player_count(), None)?;
        self.session = Session::Remote(Box::new(Remote::over(start, session, transport)?));
        (self.source, self.tab, self.opponent) = (source, Tab::Play, Opponent::Peer);
        (self.paused, self.speed, self.notice) = (false, 1.0, None);
        Ok(())
    }

    /// The session with other peers, until it fails or the user leaves it.
    pub fn netplay(&self) -> Option<&Netplay<G>> {
        let Session::Remote(remote) = &self.session else { return None };
        Some(remote.peer.netplay())
    }

    /// Leaves any match, and starts one against a bot.
    pub fn play_a_bot(&mut self) {
        self.opponent = Opponent::Bot;
        self.switch_to(Tab::Play);
    }

    /// Advances an online match by `seconds` without drawing. Call it instead of
    /// [`advance`](Self::advance) while the page is hidden. An offline match does not advance.
    pub fn advance_unseen(&mut self, seconds: f64) {
        self.clock = None;
        if self.netplay().is_some() {
            self.play_for(seconds);
        }
    }
}
