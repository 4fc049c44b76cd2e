//! What peers must agree on before frame 0.

use serde::{Deserialize, Serialize};

use crate::netplay::{Mismatch, Term};

/// The properties of a match that every peer must share.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::netplay) struct MatchParameters {
    pub simulation_version: u32,
    pub game_version: u32,
    pub input_size: u32,
    pub rules: u64,
    pub limits: u64,
    pub players: u8,
    pub seed: u64,
    pub setup: u64,
    pub starting_state: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct HandshakeData {
    pub parameters: MatchParameters,
    pub sender_seats: u8,
    pub receiver_seats: u8,
}

impl HandshakeData {
    /// Finds the first difference. Causes are checked before their effects: different rules also
    /// give a different starting state, and the rules are what the user must fix.
    pub fn mismatch(&self, other: &Self) -> Option<Mismatch> {
        let (a, b) = (&self.parameters, &other.parameters);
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
            (Term::Limits, (a.limits, b.limits)),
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
