//! What peers must agree on before they play.

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::config::input_size;
use super::mismatch::{Mismatch, RulesVersion, Term};
use crate::api::{Game, SIMULATION_VERSION, Simulation};
use crate::data::catalog::describe;

/// What the handshake compares. Every peer must have the same game: versions, input size, rules and
/// limits. Peers that start the match must also have the same players, seed, set-up and starting
/// state. A newcomer is sent those instead.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Parameters {
    simulation_version: u32,
    game_version: u32,
    pub input_size: u32,
    rules: u64,
    version: RulesVersion,
    limits: u64,
    pub players: u8,
    seed: u64,
    setup: u64,
    starting_state: u64,
}

impl Parameters {
    pub fn of<G: Game>(sim: &Simulation<G>) -> Self {
        let catalog = sim.catalog();
        Self {
            simulation_version: SIMULATION_VERSION,
            game_version: sim.layout.game_version,
            input_size: input_size::<G::Input>() as u32,
            rules: catalog.fingerprint().0,
            version: RulesVersion::new(catalog.rules().game.version.as_deref().unwrap_or_default()),
            limits: XxHash3_64::oneshot(describe(&catalog.0.limits).as_bytes()),
            players: sim.setup().player_count(),
            seed: sim.setup().seed_value(),
            setup: XxHash3_64::oneshot(&sim.setup().to_bytes()),
            starting_state: sim.checksum().0,
        }
    }

    /// The first difference in the game. Causes come before their effects: other rules also give
    /// another starting state, and the rules are what the user must fix.
    pub fn game_mismatch(&self, other: &Self) -> Option<Mismatch> {
        self.first_difference(other, |it| {
            [
                (Term::SimulationVersion, it.simulation_version.into()),
                (Term::GameVersion, it.game_version.into()),
                (Term::InputSize, it.input_size.into()),
                (Term::Rules, it.rules),
                (Term::Limits, it.limits),
            ]
        })
    }

    /// The first difference in the game, or else in the match.
    pub fn mismatch(&self, other: &Self) -> Option<Mismatch> {
        self.game_mismatch(other).or_else(|| {
            self.first_difference(other, |it| {
                [
                    (Term::Players, it.players.into()),
                    (Term::Seed, it.seed),
                    (Term::Setup, it.setup),
                    (Term::StartingState, it.starting_state),
                ]
            })
        })
    }

    fn first_difference<const N: usize>(
        &self,
        other: &Self,
        terms: impl Fn(&Self) -> [(Term, u64); N],
    ) -> Option<Mismatch> {
        let ((term, ours), (_, theirs)) =
            terms(self).into_iter().zip(terms(other)).find(|(a, b)| a != b)?;
        Some(Mismatch { term, ours, theirs, versions: [self.version, other.version] })
    }
}
