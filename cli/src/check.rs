//! `rollgas check`

use std::fmt;

use rollgas::{Diagnostics, Fingerprint, Game, Setup, Simulation};
use serde::Serialize;

use crate::report::{as_errors, as_text};
use crate::{Report, Status, load_game, printable};

/// The arguments of [`check`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct CheckArgs {
    /// A rules file or folder, or the name of a built-in game
    pub game: String,
    /// The mode in which to set up a trial match [default: the game's default mode]
    #[arg(long)]
    pub mode: Option<String>,
    /// Exit with status 1 if there are warnings
    #[arg(long)]
    pub strict: bool,
}

/// A summary of rules that baked without errors.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// The game's name or path, as given.
    pub game: String,
    /// A hash of the baked rules. Peers must agree on it.
    #[serde(serialize_with = "as_text")]
    pub fingerprint: Fingerprint,
    /// The number of tags, including parent tags.
    pub tags: usize,
    /// The number of attributes.
    pub attributes: usize,
    /// The number of effects.
    pub effects: usize,
    /// The number of abilities.
    pub abilities: usize,
    /// The number of timelines.
    pub timelines: usize,
    /// Warnings about rules that are valid but probably mistaken.
    #[serde(serialize_with = "as_errors")]
    pub warnings: Option<Diagnostics>,
    #[serde(skip)]
    strict: bool,
}

/// Bakes a game's rules, and checks that the smallest match they allow can be set up.
///
/// # Errors
/// Returns every error in the rules, or the reason why no match can start from them.
pub fn check<G: Game>(args: &CheckArgs) -> Result<CheckReport, Diagnostics> {
    let catalog = load_game::<G>(&args.game)?;
    let fewest = catalog.rules().game.players.map_or(0, |[fewest, _]| fewest);
    let setup = Setup::players(fewest);
    let setup = args.mode.iter().fold(setup, |setup, mode| setup.mode(mode));
    Simulation::<G>::with_game(catalog.clone(), setup)
        .map_err(|error| Diagnostics::single(error.to_string()))?;
    Ok(CheckReport {
        game: args.game.clone(),
        fingerprint: catalog.fingerprint(),
        tags: catalog.ids::<rollgas::TagId>().len(),
        attributes: catalog.ids::<rollgas::AttributeId>().len(),
        effects: catalog.ids::<rollgas::EffectId>().len(),
        abilities: catalog.ids::<rollgas::AbilityId>().len(),
        timelines: catalog.ids::<rollgas::TimelineId>().len(),
        warnings: catalog.warnings().cloned(),
        strict: args.strict,
    })
}

impl Report for CheckReport {
    fn status(&self) -> Status {
        if self.strict && self.warnings.is_some() { Status::Failed } else { Status::Success }
    }

    fn faults(&self) -> Vec<&Diagnostics> {
        self.warnings.iter().collect()
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.warnings.is_some() { "ok, with warnings" } else { "ok" };
        writeln!(f, "{}: {verdict}", printable(&self.game))?;
        writeln!(f, "tags         {}", self.tags)?;
        writeln!(f, "attributes   {}", self.attributes)?;
        writeln!(f, "effects      {}", self.effects)?;
        writeln!(f, "abilities    {}", self.abilities)?;
        writeln!(f, "timelines    {}", self.timelines)?;
        write!(f, "fingerprint  {}", self.fingerprint)
    }
}
