//! The summary of a match that `run` and `replay` both print.

use std::collections::BTreeMap;
use std::fmt;

use rollgas::{Checksum, Game, MatchResult, Output, Simulation};
use serde::Serialize;

use crate::report::as_text;

/// A summary of a match. Each frame counts once, however often rollbacks played it again.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many players there were.
    pub players: u8,
    /// How many frames were played.
    pub frames: u32,
    /// The checksum of the state after the last frame.
    #[serde(serialize_with = "as_text")]
    pub checksum: Checksum,
    /// How many abilities started.
    pub activations: u64,
    /// How many hits touched someone, blocked ones included.
    pub hits: u64,
    /// For each table of `[limits]` that filled up, how many requests it refused or postponed.
    pub refusals: BTreeMap<&'static str, u64>,
    /// Each team's score.
    pub scores: Vec<TeamScore>,
    /// The match's result as a sentence. `None` until the match is decided.
    pub result: Option<String>,
    /// The team that won. `None` in a draw, and until the match is decided.
    pub winner: Option<u8>,
}

/// One team's score.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct TeamScore {
    /// The team's number.
    pub team: u8,
    /// The team's points.
    pub points: i32,
}

/// Running counts of a match.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// The frames that were played.
    pub frames: u32,
    /// The abilities that started.
    pub activations: u64,
    /// The hits that made contact.
    pub hits: u64,
    /// The requests that each full table refused or put off.
    pub refusals: BTreeMap<&'static str, u64>,
}

impl Tally {
    /// Starts a tally, with any requests that were refused while the match was set up.
    pub fn new<G: Game>(start: &Simulation<G>) -> Self {
        let mut tally = Self::default();
        tally.count_refusals(start);
        tally
    }

    pub(crate) fn count_refusals<G: Game>(&mut self, sim: &Simulation<G>) {
        for (table, count) in sim.refusals() {
            *self.refusals.entry(table.name()).or_default() += u64::from(count);
        }
    }

    /// Counts the frame that `sim` has just played.
    pub fn count<G: Game>(&mut self, sim: &Simulation<G>) {
        self.frames += 1;
        self.count_refusals(sim);
        for output in sim.outputs() {
            self.activations +=
                u64::from(matches!(output, Output::Activation { result: Ok(_), .. }));
            self.hits += u64::from(matches!(output, Output::Hit(_)));
        }
    }
}

impl Summary {
    pub(crate) fn new<G: Game>(sim: &Simulation<G>, tally: Tally) -> Self {
        let (view, Tally { frames, activations, hits, refusals }) = (sim.view(), tally);
        Self {
            players: sim.setup().player_count(),
            frames,
            checksum: sim.checksum(),
            activations,
            hits,
            refusals,
            scores: view
                .scores()
                .map(|(team, points)| TeamScore { team: team.0, points })
                .collect(),
            result: view.result().map(|result| result.to_string()),
            winner: match view.result() {
                Some(MatchResult::Won(team)) => Some(team.0),
                _ => None,
            },
        }
    }

    /// Writes the lines that end both commands' reports, with no line break after the last.
    pub(crate) fn write_outcome(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "activations  {}", self.activations)?;
        writeln!(f, "hits         {}", self.hits)?;
        write_refusals(f, &self.refusals)?;
        for TeamScore { team, points } in &self.scores {
            writeln!(f, "team {team:<8}{points}")?;
        }
        self.result.iter().try_for_each(|result| writeln!(f, "result       {result}"))?;
        write!(f, "checksum     {}", self.checksum)
    }
}

/// Writes a line for each table that filled.
///
/// # Errors
/// The formatter fails.
pub fn write_refusals(f: &mut fmt::Formatter<'_>, refusals: &BTreeMap<&str, u64>) -> fmt::Result {
    refusals.iter().try_for_each(|(&table, count)| match table {
        "values" => writeln!(f, "refused      {count} that carried more than 16 numbers"),
        _ => writeln!(f, "refused      {count} over the limit: raise `limits.{table}`"),
    })
}
