//! What the handshake reports when two peers would play different matches.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::data::rules::MAX_VERSION_BYTES;
use crate::formats::inspect::Printable;

/// One of the things that two peers must have in common to play together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Term {
    /// The version of rollgas's network protocol.
    Protocol,
    /// The library's [`SIMULATION_VERSION`](crate::SIMULATION_VERSION).
    SimulationVersion,
    /// The game code's [`Game::VERSION`](crate::Game::VERSION).
    GameVersion,
    /// The size of one player's input, in bytes.
    InputSize,
    /// The catalog's fingerprint.
    Rules,
    /// The number of players.
    Players,
    /// The set-up's seed.
    Seed,
    /// A hash of the rest of the set-up: the mode and each player's choices.
    Setup,
    /// The checksum of the state that the match starts from.
    StartingState,
    /// The players at the other peer, as a mask with one bit per player.
    TheirSeats,
    /// The players at this peer, as a mask with one bit per player.
    OurSeats,
    /// A hash of the values under `[limits]`. The fingerprint does not cover all of them.
    Limits,
    /// The seats that start empty, as a mask with one bit per player.
    EmptySeats,
}

/// The first difference that the handshake found between this peer and another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The term that differs.
    pub term: Term,
    /// The term's value at this peer.
    pub ours: u64,
    /// The term's value at the other peer.
    pub theirs: u64,
    pub(super) versions: [RulesVersion; 2],
}

/// The text of `game.version`, padded with zeros to a fixed size so that `Event` can be `Copy`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RulesVersion([u8; MAX_VERSION_BYTES]);

impl RulesVersion {
    pub fn new(text: &str) -> Self {
        Self(std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)))
    }

    fn text(&self) -> Option<&str> {
        Some(str::from_utf8(&self.0).ok()?.trim_end_matches('\0')).filter(|it| !it.is_empty())
    }
}

impl fmt::Debug for RulesVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

impl Mismatch {
    pub(super) fn new(term: Term, ours: u64, theirs: u64) -> Self {
        Self { term, ours, theirs, versions: Default::default() }
    }

    /// The same difference, as the other peer sees it.
    pub(super) fn reversed(self) -> Self {
        let [ours, theirs] = self.versions;
        Self { ours: self.theirs, theirs: self.ours, versions: [theirs, ours], ..self }
    }

    /// The `game.version` of the rules at this peer, if they give one.
    pub fn our_version(&self) -> Option<&str> {
        self.versions[0].text()
    }

    /// The `game.version` of the rules at the other peer, if they give one. The text comes from
    /// that peer, so do not trust it.
    pub fn their_version(&self) -> Option<&str> {
        self.versions[1].text()
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [ours, theirs] = [self.our_version(), self.their_version()].map(|version| {
            version
                .map_or("without a version".to_owned(), |it| format!("version {}", Printable(it)))
        });
        if self.term == Term::Rules && ours != theirs {
            return write!(f, "the rules are {ours} here and {theirs} there");
        }
        let number: fn(u64) -> String = |value| value.to_string();
        let hash: fn(u64) -> String = |value| format!("{value:016x}");
        let seats: fn(u64) -> String =
            |bits| format!("{:?}", (0..8).filter(|seat| bits >> seat & 1 == 1).collect::<Vec<_>>());
        let (name, show) = match self.term {
            Term::Protocol => ("network protocol version", number),
            Term::SimulationVersion => ("simulation version", number),
            Term::GameVersion => ("game version", number),
            Term::InputSize => ("input size", number),
            Term::Rules => ("rules fingerprint", hash),
            Term::Limits => ("hash of `[limits]`", hash),
            Term::Players => ("number of players", number),
            Term::Seed => ("seed", number),
            Term::Setup => ("set-up (mode or players' choices)", hash),
            Term::StartingState => ("starting state", hash),
            Term::TheirSeats => ("list of players at that peer", seats),
            Term::OurSeats => ("list of players at this peer", seats),
            Term::EmptySeats => ("list of empty seats", seats),
        };
        write!(f, "the {name} is {} here and {} there", show(self.ours), show(self.theirs))?;
        match self.term == Term::Rules && self.our_version().is_some() {
            true => write!(f, ", though both are {ours}"),
            false => Ok(()),
        }
    }
}
