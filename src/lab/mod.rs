//! The combo lab, which tests combos for a fighting game. It tries a combo that you write in
//! notation, and searches for the best combos and for infinites. It plays the real simulation, with
//! your game's own code.
//!
//! ```
//! use rollgas::Catalog;
//! use rollgas::lab::{Lab, Matchup};
//!
//! let catalog = Catalog::load("games/duel")?;
//! let lab: Lab = Lab::new(&catalog, &Matchup::default())?;
//! let trial = lab.try_combo("2M xx 236L")?;
//! assert!(trial.connects && trial.combo.damage == 120.into());
//! # Ok::<(), rollgas::Diagnostics>(())
//! ```

mod bout;
mod can_hit;
mod drops;
mod explore;
mod fingering;
mod graph;
mod loops;
mod move_names;
mod moves;
mod notation;
mod perform;
mod reach;
mod results;
mod scene;
mod search;
mod situation;
mod stage;
mod step;
mod trial;
mod writing;

use std::fmt;
use std::ops::ControlFlow;

use self::bout::{Bout, Entry, Victim};
#[doc(hidden)] // For `rollgas-cli`; no part of the API.
pub use self::can_hit::can_hit;
use self::notation::Notation;
pub use self::results::{Combo, Dropped, Findings, Held, Trial, TrialStep};
pub use self::search::{SearchOptions, SearchProgress};
pub use self::stage::Matchup;
use self::stage::Stage;
use crate::api::{Game, Simulation};
use crate::base::pad::Pad;
use crate::data::catalog::Catalog;
use crate::data::source::Diagnostics;

/// A training mode with one attacker and one victim. It runs a private match that has no rounds, no
/// AI and no death.
pub struct Lab<G: Game = ()> {
    stage: Stage<G>,
}

impl<G: Game> Lab<G> {
    /// Creates a lab for the two fighters that `matchup` names.
    ///
    /// # Errors
    /// Fails if the rules have no such kind of actor or mode, or if a fighter never becomes able to
    /// act.
    pub fn new(catalog: &Catalog, matchup: &Matchup) -> Result<Self, Diagnostics> {
        let mut stage = Stage::new(catalog, matchup)?;
        stage.gaps = reach::gaps(&stage);
        Ok(Self { stage })
    }

    /// Tries a combo such as `"corner: j.H, 2M xx 236L"`, and finds its timing.
    ///
    /// # Errors
    /// Fails if the notation cannot be parsed. A combo that drops is not an error, and its
    /// [`Trial`] says why it dropped.
    pub fn try_combo(&self, notation: &str) -> Result<Trial, Diagnostics> {
        Ok(trial::try_combo(&self.stage, &Notation::parse(&self.stage, notation)?, notation))
    }

    /// Reads a notation without trying it.
    pub(crate) fn check_notation(&self, notation: &str) -> Result<(), Diagnostics> {
        Notation::parse(&self.stage, notation).map(drop)
    }

    /// Searches for the best combos and for infinites. `progress` is called from time to time, and
    /// can stop the search by returning `ControlFlow::Break`.
    pub fn search(
        &self,
        options: &SearchOptions,
        progress: impl FnMut(SearchProgress) -> ControlFlow<()>,
    ) -> Findings {
        search::search(&self.stage, options, progress)
    }

    /// Returns what you need to replay one of this lab's combos: a match at the combo's start, and
    /// both players' pads for each frame up to its last hit.
    ///
    /// The victim's pad only holds its pose, and does not try to escape.
    pub fn playback(&self, combo: &Combo) -> (Simulation<G>, Vec<[Pad; 2]>) {
        let mut bout = Bout::new(&self.stage);
        bout.begin(combo.start, &combo.fingering.lead_in);
        let (start, mut victim) = (bout.sim.clone(), Victim::Waits);
        let pads = combo.fingering.controls.iter().map(|&controls| {
            let played = bout.step(Entry::Real(controls), victim, |_| {});
            victim = if played.hits > 0 { Victim::Idles } else { victim };
            played.pads
        });
        (start, pads.collect())
    }
}

impl<G: Game> fmt::Debug for Lab<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Lab({} moves)", move_names::all(&self.stage).len())
    }
}
