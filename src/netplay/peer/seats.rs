//! Who may come into the match, and who must leave it.

use super::Netplay;
use crate::api::Game;
use crate::base::ids::Player;
use crate::netplay::identity::{Identity, PublicKey};

impl<G: Game> Netplay<G> {
    /// Lets in the peer with this key: one that has [asked](crate::netplay::Event::JoinRequested),
    /// or the next that does. It still gets no seat that is taken, or kept for another.
    pub fn admit(&mut self, key: PublicKey) {
        self.with_link(|link| link.admit(key));
    }

    /// Turns away the peer with this key, unless it has its seats already.
    pub fn refuse(&mut self, key: PublicKey) {
        self.with_link(|link| link.refuse(key));
    }

    /// Stops keeping a seat for the key that left it, so that this peer can admit another to it.
    pub fn release_seat(&mut self, player: Player) {
        self.with_link(|link| link.release_seat(player));
    }

    /// Votes to throw a remote `player`'s peer out. It goes once more than half of the seats have
    /// voted, and [`Event::Disconnected`](crate::netplay::Event::Disconnected) follows.
    ///
    /// Between two peers there is nobody to ask, so they part as if the link had been cut.
    pub fn disconnect(&mut self, player: Player) {
        self.with_link(|link| link.kick(player));
    }

    /// This peer's key. Give it to [`Session::identity`](crate::netplay::Session::identity) to come
    /// back to these seats. A sync test has none.
    pub fn identity(&self) -> Option<&Identity> {
        self.link().map(|it| &it.plan().identity)
    }

    /// The key that has a seat, or that it is kept for.
    pub fn seat_owner(&self, player: Player) -> Option<PublicKey> {
        self.link()?.owner(player)
    }
}
