//! What every peer of a match must agree on.

use godot::prelude::*;
use rollgas::{Catalog, Frame, Player, Setup, Simulation, Team};

use crate::convert::{Fallible, narrowed};

/// Who plays, in which mode, and until when. Peers that start a match together need the same one.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct RollgasSetup {
    /// The number of seats, including those that are empty at the start.
    #[export(range = (1.0, 8.0))]
    #[init(val = 2)]
    players: i64,
    /// The seed of every random stream.
    #[export]
    seed: i64,
    /// The mode. Empty means the rules' default.
    #[export]
    mode: GString,
    /// Each player's kind of actor. An empty or missing name means the rules' default.
    #[export]
    kinds: PackedStringArray,
    /// Each player's team. A missing entry or -1 leaves the choice to the mode.
    #[export]
    teams: PackedInt32Array,
    /// Whether the match finishes as soon as its mode has a result.
    #[export]
    #[init(val = true)]
    ends_on_result: bool,
    /// The frame on which the match finishes at the latest. 0 means no limit.
    #[export]
    end_frame: i64,
}

impl RollgasSetup {
    /// The match at its start, with no fewer than `seats` players.
    pub fn simulation(&self, catalog: Catalog, seats: u8) -> Fallible<Simulation> {
        let players = narrowed::<u8>("`players`", self.players)?.max(seats);
        for (what, count) in [("kinds", self.kinds.len()), ("teams", self.teams.len())] {
            if count > usize::from(players) {
                return Err(format!("`{what}` has {count} entries for {players} players").into());
            }
        }
        let mut setup = Setup::players(players).seed(self.seed.cast_unsigned());
        if !self.mode.is_empty() {
            setup = setup.mode(&self.mode.to_string());
        }
        for (kind, player) in self.kinds.as_slice().iter().zip(0..players) {
            if !kind.is_empty() {
                setup = setup.kind(Player(player), &kind.to_string());
            }
        }
        for (&team, player) in self.teams.as_slice().iter().zip(0..players) {
            if team != -1 {
                setup = setup.team(Player(player), Team(narrowed("a team", team.into())?));
            }
        }
        Ok(Simulation::new(catalog, setup)?)
    }

    pub fn players(&self) -> i64 {
        self.players
    }

    pub fn end_condition(&self) -> Fallible<impl Fn(&Simulation) -> bool + use<>> {
        let (last, on_result) =
            (Frame(narrowed("`end_frame`", self.end_frame)?), self.ends_on_result);
        Ok(move |sim: &Simulation| {
            last.0 > 0 && sim.frame() >= last || on_result && sim.view().result().is_some()
        })
    }
}
