//! What the handshake reports when two peers would play different matches.

use std::fmt;

/// Something that two peers must have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// A hash of the caps under `[limits]`, not all of which the fingerprint covers.
    Limits,
}

/// The first term on which a peer differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The term that differs.
    pub term: Term,
    /// The term's value at this peer.
    pub ours: u64,
    /// The term's value at the other peer.
    pub theirs: u64,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
        };
        write!(f, "the {name} is {} here and {} there", show(self.ours), show(self.theirs))
    }
}
