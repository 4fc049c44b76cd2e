//! What peers must agree on before frame 0.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that two peers must have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// The layout of rollgas's packets.
    Protocol,
    /// `SIMULATION_VERSION`.
    SimulationVersion,
    /// `Game::VERSION`.
    GameVersion,
    /// The size of one player's input, in bytes.
    InputSize,
    /// The catalog's fingerprint.
    Rules,
    /// The number of players.
    Players,
    /// The set-up's seed.
    Seed,
    /// The rest of the set-up: the mode and each player's own.
    Setup,
    /// The checksum of the state that the match starts from.
    StartingState,
    /// Which players sit at the other peer, a bit each.
    TheirSeats,
    /// Which players sit at this peer, a bit each.
    OurSeats,
}

/// The first term on which a peer differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// What differs.
    pub term: Term,
    /// Its value here.
    pub ours: u64,
    /// Its value there.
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

/// The terms that are the same towards every peer.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::netplay) struct Terms {
    pub simulation_version: u32,
    pub game_version: u32,
    pub input_size: u32,
    pub rules: u64,
    pub players: u8,
    pub seed: u64,
    pub setup: u64,
    pub starting_state: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Offer {
    pub terms: Terms,
    pub sender_seats: u8,
    pub receiver_seats: u8,
}

impl Offer {
    /// Causes come before their effects: other rules give another starting state too.
    pub fn mismatch(&self, other: &Self) -> Option<Mismatch> {
        let (a, b) = (&self.terms, &other.terms);
        let watching = self.sender_seats == 0 && other.receiver_seats == 0;
        let watched = self.receiver_seats == 0 && other.sender_seats == 0;
        // A spectator need not know which players sit at its host.
        let seats = |ours: u8, theirs: u8| match watching || watched {
            true => (0, 0),
            false => (ours.into(), theirs.into()),
        };
        [
            (Term::SimulationVersion, (a.simulation_version.into(), b.simulation_version.into())),
            (Term::GameVersion, (a.game_version.into(), b.game_version.into())),
            (Term::InputSize, (a.input_size.into(), b.input_size.into())),
            (Term::Rules, (a.rules, b.rules)),
            (Term::Players, (a.players.into(), b.players.into())),
            (Term::Seed, (a.seed, b.seed)),
            (Term::Setup, (a.setup, b.setup)),
            (Term::StartingState, (a.starting_state, b.starting_state)),
            (Term::TheirSeats, seats(self.receiver_seats, other.sender_seats)),
            (Term::OurSeats, seats(self.sender_seats, other.receiver_seats)),
        ]
        .into_iter()
        .find(|(_, (ours, theirs))| ours != theirs)
        .map(|(term, (ours, theirs))| Mismatch { term, ours, theirs })
    }
}
