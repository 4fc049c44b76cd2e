//! The Play view's form for connecting to a peer over UDP.

use clap::Parser;
use rollgas::Game;

use super::sessions::{GameSource, Remote};
use crate::{Error, PeerOptions, Place};

/// The fields that the user fills in to reach a peer.
pub struct PeerForm {
    pub port: String,
    pub address: String,
    pub is_first: bool,
}

impl Default for PeerForm {
    fn default() -> Self {
        Self { port: "7000".to_owned(), address: "127.0.0.1:7001".to_owned(), is_first: true }
    }
}

impl PeerForm {
    pub fn of(options: &PeerOptions) -> Self {
        let other = options.players.iter().find_map(Place::address);
        let other = other.or(options.via.first().copied()).map(|it| it.to_string());
        Self {
            port: options.local_port.to_string(),
            address: other.unwrap_or_default(),
            is_first: options.players.first() == Some(&Place::Here),
        }
    }

    pub fn connect<G: Game>(&self, source: &GameSource) -> Result<Remote<G>, Error> {
        let (port, address) = (self.port.trim(), self.address.trim());
        let other: Place = address.parse().map_err(|why| format!("the peer `{address}`: {why}"))?;
        let mut options =
            PeerOptions::try_parse_from(["peer", "--local-port", port, "--players", "localhost"])
                .map_err(|_| format!("the port `{port}`: give a number from 1 to 65535"))?;
        options.players.insert(self.is_first.into(), other);
        Remote::open(source, &options)
    }
}
