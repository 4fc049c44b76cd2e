//! A replay that is being watched.

use std::collections::BTreeMap;
use std::path::Path;

use rollgas::replay::{Deviation, Replay};
use rollgas::{FileError, Game};

use super::MatchHistory;
use crate::Error;

pub struct Viewer<G: Game> {
    pub history: MatchHistory<G>,
    /// Whether the replay plays as it was recorded. `None` for a match that came from no file.
    pub verification: Option<Result<&'static str, String>>,
}

impl<G: Game> Viewer<G> {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::verified(&path.to_string_lossy(), Replay::load(path))
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::verified(name, Replay::from_bytes(bytes))
    }

    /// Plays the file through once, to verify it.
    fn verified(name: &str, replay: Result<Replay, FileError>) -> Result<Self, Error> {
        let failed = |cause: FileError| format!("cannot play `{name}`: {cause}");
        let replay = replay.map_err(failed)?;
        let mut playback = replay.play::<G>().map_err(failed)?;
        let (start, mut rows) = (playback.simulation().clone(), Vec::new());
        let mut commands = BTreeMap::new();
        while playback.step() {
            let given = playback.simulation().commands();
            commands.extend((!given.is_empty()).then(|| (rows.len(), given.to_vec())));
            rows.push(playback.inputs().to_vec());
        }
        let verification = match (playback.deviation(), replay.damage()) {
            (Some(Deviation::OverBudget { what, .. }), _) => {
                return Err(failed(FileError::OverBudget(what)).into());
            }
            (Some(place), _) => Err(format!("Playback differs from the recording, {place}")),
            (_, Some(how)) => Err(format!("Only the intact part of the file plays: {how}")),
            _ if replay.starts_mid_match() => Ok("Verified, from a saved state"),
            _ => Ok("Verified"),
        };
        let mut history = MatchHistory::new(start, rows);
        (history.commands, history.ending) = (commands, replay.ending());
        Ok(Self { history, verification: Some(verification) })
    }

    pub fn of_last_match(last: &MatchHistory<G>) -> Self {
        let mut history = MatchHistory::new(last.start().clone(), last.rows().to_vec());
        (history.commands, history.ending) = (last.commands.clone(), last.ending);
        Self { history, verification: None }
    }
}
