//! Showing the states that a desync report holds, when this program cannot play it.

use std::fmt::{self, Write};

use rollgas::inspect::{Difference, NamedState};
use rollgas::replay::Replay;
use rollgas::{FileError, FileKind, Fingerprint};
use serde::Serialize;

use super::ReplayArgs;
use super::one::{end_frame, trace_name};
use crate::printable;
use crate::report::as_text;

/// The states that a peer recorded in a desync report. The report was not played, so nothing is
/// verified.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RecordedStates {
    /// Always false.
    pub verified: bool,
    /// Why this program cannot play the report.
    pub not_played: String,
    /// How many players there are.
    pub players: u8,
    /// The fingerprint of the rules, as recorded.
    #[serde(serialize_with = "as_text")]
    pub fingerprint: Fingerprint,
    /// The frame that the report starts on.
    pub first_frame: u32,
    /// How many frames of the match had been played when `state` was recorded.
    pub frames: u32,
    /// Whether the file is cut short or damaged.
    pub damaged: bool,
    /// A description of where the file is cut short or damaged.
    pub damage: Option<String>,
    /// The fields that changed on each frame, if a trace was requested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// The last state.
    pub state: String,
}

impl RecordedStates {
    /// Reads the states of a report that failed to start with `error`. `None` if the file itself is
    /// at fault, or if the arguments ask for something that only playing gives.
    pub(super) fn in_place_of_play(
        replay: &Replay,
        error: &FileError,
        args: &ReplayArgs,
    ) -> Option<Result<Self, FileError>> {
        let why = match error {
            FileError::Rules(faults) => faults.iter().next()?.message().to_owned(),
            FileError::Damaged(_) | FileError::OverBudget(_) => return None,
            _ => error.to_string(),
        };
        let needs_play = args.game.is_some()
            || args.inspect.is_some()
            || !args.kind.is_empty()
            || args.exports().next().is_some();
        (replay.kind() == FileKind::Report && !needs_play).then(|| Self::read(replay, why, args))
    }

    fn read(replay: &Replay, not_played: String, args: &ReplayArgs) -> Result<Self, FileError> {
        let end = end_frame(replay, args)?;
        let mut trace = args.traces().then(String::new);
        let mut last: Option<(u32, NamedState)> = None;
        for recorded in replay.recorded_states() {
            let (next, state) = recorded?;
            if let (Some(trace), Some((frame, before))) = (&mut trace, &last)
                && Some(*frame) >= args.from
            {
                write_changes(trace, *frame, &before.diff(&state), args);
            }
            last = Some((next.0, state));
            if next == end {
                break;
            }
        }
        let lost = || FileError::Damaged(replay.damage().unwrap_or("it holds no state").to_owned());
        let (frames, state) = last.ok_or_else(lost)?;
        Ok(Self {
            verified: false,
            not_played,
            players: replay.players(),
            fingerprint: replay.fingerprint(),
            first_frame: replay.frames().start.0,
            frames,
            damaged: replay.damage().is_some(),
            damage: replay.damage().map(str::to_owned),
            trace,
            state: state.to_string(),
        })
    }
}

fn write_changes(trace: &mut String, frame: u32, changes: &[Difference], args: &ReplayArgs) {
    let is_wanted = |change: &&Difference| {
        let is_actor = |name: &String| trace_name(name) == trace_name(&change.subject);
        let is_named = |prefix: &String| change.field.split(' ').any(|it| it.starts_with(prefix));
        (args.actor.is_empty() || args.actor.iter().any(is_actor))
            && (args.prefix.is_empty() || args.prefix.iter().any(is_named))
    };
    for (index, change) in changes.iter().filter(is_wanted).enumerate() {
        let Difference { subject, field, first, second, .. } = change;
        if index == 0 {
            _ = writeln!(trace, "frame {frame}");
        }
        _ = writeln!(
            trace,
            "    {}",
            printable(&format!("{subject}, {field}: {first} -> {second}"))
        );
    }
}

impl fmt::Display for RecordedStates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.trace.iter().chain([&self.state]).try_for_each(|it| writeln!(f, "{it}"))?;
        writeln!(f, "players      {}", self.players)?;
        writeln!(f, "fingerprint  {}", self.fingerprint)?;
        writeln!(f, "first frame  {}", self.first_frame)?;
        writeln!(f, "frames       {}", self.frames)?;
        self.damage.iter().try_for_each(|how| writeln!(f, "damage       {}", printable(how)))?;
        write!(
            f,
            "not verified: this is what the peer recorded, since this program cannot play it: {}",
            printable(&self.not_played)
        )
    }
}
