//! The summary of a match that `run` and `replay` both print.

use std::fmt;

use rollgas::{Checksum, Game, MatchResult, Output, Simulation};
use serde::Serialize;

use crate::report::as_text;

/// How a match went. The counts take each frame once, however often it was played.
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
    /// Each team's score.
    pub scores: Vec<TeamScore>,
    /// How the match ended, if it has, in words.
    pub result: Option<String>,
    /// The team that won; none in a draw, or before the end.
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
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// The frames that were played.
    pub frames: u32,
    /// The abilities that started.
    pub activations: u64,
    /// The hits that made contact.
    pub hits: u64,
}

impl Tally {
    /// Counts one frame, given its outputs.
    pub fn count(&mut self, outputs: &[Output]) {
        self.frames += 1;
        for output in outputs {
            self.activations +=
                u64::from(matches!(output, Output::Activation { result: Ok(_), .. }));
            self.hits += u64::from(matches!(output, Output::Hit(_)));
        }
    }
}

impl Summary {
    pub(crate) fn new<G: Game>(sim: &Simulation<G>, tally: Tally) -> Self {
        let (view, Tally { frames, activations, hits }) = (sim.view(), tally);
        Self {
            players: sim.setup().player_count(),
            frames,
            checksum: sim.checksum(),
            activations,
            hits,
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
        for TeamScore { team, points } in &self.scores {
            writeln!(f, "team {team:<8}{points}")?;
        }
        self.result.iter().try_for_each(|result| writeln!(f, "result       {result}"))?;
        write!(f, "checksum     {}", self.checksum)
    }
}
