//! What a session asks of its link.

use super::connections::Timeouts;
use super::message::Wish;
use super::roster::{Missing, Owners, Seats};
use crate::netplay::identity::{Identity, LobbyKey};
use crate::netplay::transport::Address;

#[derive(Clone)]
pub(in crate::netplay) struct Plan {
    pub entry: Entry,
    /// The spectators that need not ask the game.
    pub spectators: Vec<Address>,
    pub identity: Identity,
    pub lobby_key: LobbyKey,
    pub timeouts: Timeouts,
    /// Whether the game can answer a peer that asks to come in.
    pub takes_requests: bool,
}

/// How this peer comes into the match.
#[derive(Clone)]
pub(in crate::netplay) enum Entry {
    /// It starts the match, with these other peers.
    Start { seats: Seats, peers: Vec<(Address, Seats)>, claims: Box<Claims> },
    /// It asks peers of a match that may be under way, in this order.
    Ask { wish: Wish, contacts: Vec<Address> },
}

/// Who has a claim on the seats of a match that is about to start.
#[derive(Clone, Default)]
pub(in crate::netplay) struct Claims {
    pub owners: Owners,
    /// In a rematch: those who may be playing one of their own.
    pub missing: Missing,
    pub is_rematch: bool,
}

impl Plan {
    /// The seats of this peer's own players.
    pub fn seats(&self) -> Seats {
        match self.entry {
            Entry::Start { seats, .. } | Entry::Ask { wish: Wish::Seats(seats), .. } => seats,
            Entry::Ask { .. } => Seats::default(),
        }
    }

    pub(super) fn addresses(&self) -> Vec<Address> {
        let peers = match &self.entry {
            Entry::Start { peers, .. } => peers.iter().map(|it| it.0).collect(),
            Entry::Ask { contacts, .. } => contacts.clone(),
        };
        [peers, self.spectators.clone()].concat()
    }
}
