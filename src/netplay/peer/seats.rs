//! Who may come into the match, and who must leave it.

use super::Netplay;
use crate::api::Game;
use crate::base::ids::Player;
use crate::netplay::identity::{Identity, PublicKey};

impl<G: Game> Netplay<G> {
    /// Lets the peer with this key join or watch. Call it in answer to a
    /// [request](crate::netplay::Event::JoinRequested), or beforehand to invite the peer. Even an
    /// admitted peer cannot have a seat that is taken, or that is kept for another key.
    pub fn admit(&mut self, key: PublicKey) {
        self.with_link(|link| link.admit(key));
    }

    /// Refuses the request of the peer with this key. It does nothing if that peer already has its
    /// seats.
    pub fn refuse(&mut self, key: PublicKey) {
        self.with_link(|link| link.refuse(key));
    }

    /// Frees the seat of a player who has left, so that this peer can admit someone else to it.
    /// Until then, the seat is kept for that player's key.
    pub fn release_seat(&mut self, player: Player) {
        self.with_link(|link| link.release_seat(player));
    }

    /// Votes to kick a remote `player`'s peer. The peer is removed once more than half of the seats
    /// have voted, and [`Event::Disconnected`](crate::netplay::Event::Disconnected) follows.
    ///
    /// With only two peers there is nobody else to vote, so they part as if the connection had been
    /// cut.
    pub fn disconnect(&mut self, player: Player) {
        self.with_link(|link| link.kick(player));
    }

    /// This peer's secret key, or `None` in a sync test. To rejoin in the same seats later, give it
    /// to [`Session::identity`](crate::netplay::Session::identity).
    pub fn identity(&self) -> Option<&Identity> {
        self.link().map(|it| &it.plan().identity)
    }

    /// The public key of the peer that has `player`'s seat, or that the seat is kept for.
    pub fn seat_owner(&self, player: Player) -> Option<PublicKey> {
        self.link()?.owner(player)
    }
}
