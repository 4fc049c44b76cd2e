//! Finding the first frame on which two recordings of a match differ.

use super::Ending;
use super::checkpoint::Checkpoint;
use super::{Deviation, Playback, Replay};
use crate::api::{Game, Setup};
use crate::base::ids::Frame;
use crate::formats::comparison::Comparison;
use crate::formats::container::{FileError, FileKind};
use crate::formats::inspect::{Difference, NONE, NamedState};

impl Replay {
    /// Compares two recordings, and finds the first frame on which they differ. Only the frames
    /// that both hold are compared.
    ///
    /// A desync report holds its own states. A replay does not, so it is played with `G`'s code. If
    /// it cannot be played, its inputs and checksums are still compared.
    ///
    /// # Errors
    /// The recordings have no frame in common, a replay goes over its budget, or a report's states
    /// are damaged.
    pub fn compare<G: Game>(&self, other: &Self) -> Result<Comparison, FileError> {
        let [a, b] = [self.frames(), other.frames()];
        let (start, end) = (a.start.max(b.start), a.end.min(b.end));
        if start > end {
            let [a, b] = [a, b].map(|it| format!("from frame {} to {}", it.start, it.end));
            let why = format!("they have no frame in common: one runs {a}, the other {b}");
            return Err(FileError::Request(why));
        }
        let mut result =
            Comparison { terms: header_differences::<G>([self, other]), ..Comparison::default() };
        let mut sides =
            [(self, "first"), (other, "second")].map(|(it, name)| Side::<G>::new(it, name));
        let (mut agreed, mut compared) = (None, None);
        for next in (start.0..=end.0).map(Frame) {
            sides.iter_mut().try_for_each(|side| side.seek(next))?;
            let recorded = sides.each_ref().map(|side| side.replay.checkpoint(next));
            let hashes = sides.each_ref().map(|side| side.hashes(next));
            compared = if hashes.iter().all(Option::is_some) { Some(next) } else { compared };
            result.differences = differences(&sides, hashes, next)?;
            if next > start {
                result
                    .differences
                    .splice(..0, command_differences([self, other], Frame(next.0 - 1)));
            }
            if let [Some(a), Some(b)] = recorded
                && result.differences.is_empty()
            {
                result.differences.extend(checkpoint_difference([self, other], [a, b]));
                if result.differences.is_empty() {
                    agreed = Some(next);
                } else if let Some(first) = agreed {
                    let window = Deviation::Within { first, last: Frame(next.0 - 1) };
                    result.notes.push(format!(
                        "the inputs are the same, but the recorded states differ {window}; \
                         to find the field, compare two desync reports"
                    ));
                }
            }
            if !result.differences.is_empty() {
                result.frame = next.0.checked_sub(1).map(Frame);
                if next == start {
                    let note =
                        "the first state that both hold already differs, so the cause is earlier";
                    result.notes.push(note.to_owned());
                }
                break;
            }
        }
        if result.differences.is_empty() && a != b {
            result
                .notes
                .push(format!("only the {} frames from {start} are in both", end.0 - start.0));
        }
        result.is_incomplete = self.damage().or(other.damage()).is_some();
        if result.differences.is_empty() && compared != Some(end) {
            let from = compared.unwrap_or(start);
            result.is_incomplete = true;
            result.notes.push(format!("from frame {from} on, only the inputs could be compared"));
        }
        if self.ending() != other.ending() {
            let [a, b] = [self, other].map(|it| it.ending().map_or(NONE, Ending::name));
            result.notes.push(format!("the first file's ending is {a}, and the second's is {b}"));
        }
        result.notes.extend(sides.iter().flat_map(Side::notes));
        Ok(result)
    }
}

fn header_differences<G: Game>(both: [&Replay; 2]) -> Vec<Difference> {
    let terms = [
        ("simulation version", both.map(|it| it.simulation_version().to_string())),
        ("game version", both.map(|it| it.game_version().to_string())),
        ("sizes of the game's types", both.map(|it| format!("{:?}", it.header.layout.game_sizes))),
        ("rules fingerprint", both.map(|it| it.fingerprint().to_string())),
        ("players", both.map(|it| it.players().to_string())),
    ];
    let terms = terms.into_iter().map(|(term, values)| Difference::new("match", term, values));
    let all = terms.chain(setup_differences::<G>(both.map(|it| &it.header.setup[..])));
    all.filter(|it| it.first != it.second).collect()
}

/// Compares two set-ups field by field, or as bytes if they were not made for the game `G`.
fn setup_differences<G: Game>(both: [&[u8]; 2]) -> Vec<Difference> {
    let [Ok(a), Ok(b)] = both.map(Setup::<G::PlayerSetup>::from_bytes) else {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        return vec![Difference::new("match", "set-up", both.map(hex))];
    };
    fn chosen(choice: Option<impl ToString>) -> String {
        choice.map_or("the default".to_owned(), |it| it.to_string())
    }
    let mut terms = vec![
        Difference::new("match", "set-up seed", [&a, &b].map(Setup::seed_value)),
        Difference::new("match", "set-up mode", [&a, &b].map(|it| chosen(it.mode_name()))),
    ];
    for (player, seats) in a.seats.iter().zip(&b.seats).map(<[_; 2]>::from).enumerate() {
        let choices = [
            ("set-up kind", seats.map(|it| chosen(it.kind.as_ref()))),
            ("set-up team", seats.map(|it| chosen(it.team))),
            ("own set-up", seats.map(|it| format!("{:?}", it.extra))),
        ];
        let player = format!("player {player}");
        terms.extend(choices.map(|(field, values)| Difference::new(&player, field, values)));
    }
    terms
}

fn checkpoint_difference(both: [&Replay; 2], found: [Checkpoint; 2]) -> Option<Difference> {
    let [a, b] = both.map(|it| (it.simulation_version(), it.game_version()));
    let (field, values) = match a == b {
        true => ("recorded checksum", found.map(|it| it.checksum.to_string())),
        false => ("hash of recorded results", found.map(|it| format!("{:016x}", it.results))),
    };
    (values[0] != values[1]).then(|| Difference::new("match", field, values))
}

fn command_differences(both: [&Replay; 2], frame: Frame) -> impl Iterator<Item = Difference> {
    (0..both[0].players()).filter_map(move |player| {
        let given = both.map(|it| Some(it.commands(frame).find(|it| it.0.0 == player)?.1));
        (given[0] != given[1]).then(|| {
            let texts = given.map(|it| it.map_or(NONE.to_owned(), String::from));
            Difference::new(&format!("player {player}"), "command", texts)
        })
    })
}

/// Compares the two states at the start of frame `next`. If those agree or are unknown, compares
/// the inputs of the frame before.
fn differences<G: Game>(
    sides: &[Side<'_, G>; 2],
    hashes: [Option<Checkpoint>; 2],
    next: Frame,
) -> Result<Vec<Difference>, FileError> {
    let [a, b] = sides;
    if let [Some(one), Some(other)] = hashes
        && match a.version() == b.version() {
            true => one.checksum != other.checksum,
            false => one.results != other.results,
        }
        && let (Some(one), Some(other)) = (a.state(next)?, b.state(next)?)
    {
        return Ok(if a.version().0 == b.version().0 {
            one.diff(&other)
        } else {
            one.diff_across_versions(&other)
        });
    }
    let Some(frame) = next.0.checked_sub(1).map(Frame) else { return Ok(Vec::new()) };
    let inputs = a.replay.inputs(frame).zip(b.replay.inputs(frame)).enumerate();
    let named = inputs.filter(|(_, (a, b))| a != b).map(|(player, (a, b))| {
        Difference::new(&format!("player {player}"), "input", [a, b].map(|it| format!("{it:02x?}")))
    });
    Ok(named.collect())
}

/// One of the two files, and where its states come from.
struct Side<'a, G: Game> {
    replay: &'a Replay,
    name: &'static str,
    playback: Result<Playback<'a, G>, FileError>,
}

impl<'a, G: Game> Side<'a, G> {
    fn new(replay: &'a Replay, name: &'static str) -> Self {
        Self { replay, name, playback: replay.play() }
    }

    fn is_report(&self) -> bool {
        self.replay.kind() == FileKind::Report
    }

    fn seek(&mut self, next: Frame) -> Result<(), FileError> {
        let is_report = self.is_report();
        let Ok(playback) = &mut self.playback else { return Ok(()) };
        playback.seek(next);
        // A report holds its own states, so it need not be played.
        match playback.deviation() {
            Some(Deviation::OverBudget { what, .. }) if !is_report => {
                Err(FileError::OverBudget(what))
            }
            _ => {
                playback.count_checkpoint();
                Ok(())
            }
        }
    }

    /// The playback, if its states can be taken for the recorded ones: the file is a replay, and
    /// has not deviated.
    fn trusted_playback(&self) -> Option<&Playback<'a, G>> {
        self.playback.as_ref().ok().filter(|it| !self.is_report() && it.deviation().is_none())
    }

    /// The simulation and game versions that this side's states come from.
    fn version(&self) -> (u32, u32) {
        match self.trusted_playback() {
            Some(_) => (crate::api::SIMULATION_VERSION, G::VERSION),
            None => (self.replay.simulation_version(), self.replay.game_version()),
        }
    }

    fn hashes(&self, next: Frame) -> Option<Checkpoint> {
        let played = self.trusted_playback().map(|it| Checkpoint::of(it.simulation()));
        played.or_else(|| self.replay.checkpoint(next))
    }

    fn state(&self, next: Frame) -> Result<Option<NamedState>, FileError> {
        match self.trusted_playback() {
            Some(playback) => Ok(Some(NamedState::of(playback.simulation()))),
            None => self.replay.named_state(next),
        }
    }

    fn notes(&self) -> Vec<String> {
        let name = self.name;
        let damage = self.replay.damage().map(|how| format!("the {name} file is damaged: {how}"));
        let played = match self.playback.as_ref().map(Playback::deviation) {
            Ok(None) => None,
            Ok(Some(deviation)) => Some(format!(
                "played here from its own inputs, the {name} file departs from what it recorded \
                 {deviation}"
            )),
            Err(_) if self.is_report() => None,
            Err(error) => {
                let why = error.to_string();
                let why = why.lines().next().unwrap_or_default();
                Some(format!("the {name} file cannot be played here, so no field is named: {why}"))
            }
        };
        damage.into_iter().chain(played).collect()
    }
}
