//! Playing one replay.

use std::fmt;
use std::path::Path;

use rollgas::inspect::NamedState;
use rollgas::replay::{Budget, Deviation, Ending, Playback, Replay};
use rollgas::testing::Trace;
use rollgas::{ActorId, Catalog, Diagnostics, FileError, Fingerprint, Frame, Game, Simulation};
use serde::Serialize;

use super::exports::Exports;
use super::seats::{SeatReport, Seats};
use super::{KINDS, RecordedStates, ReplayArgs, ReplayReport};
use crate::files::file_error;
use crate::frame_input::give_commands;
use crate::inspector::{Inspector, Page};
use crate::report::as_text;
use crate::{Status, Summary, Tally, printable};

/// The result of playing and verifying one replay.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Playthrough {
    /// Whether the file is undamaged and every frame played matches the recording.
    pub verified: bool,
    /// The match, as far as it was played.
    #[serde(flatten)]
    pub summary: Summary,
    /// The seed of the match.
    #[serde(serialize_with = "as_text")]
    pub seed: u64,
    /// The mode that the match started in, if the game has modes.
    pub mode: Option<String>,
    /// Each player's kind and team, and when it left.
    pub seats: Vec<SeatReport>,
    /// The frame on which the match was decided.
    pub decided_on: Option<u32>,
    /// How an online match ended, according to the peer that recorded it.
    pub ending: Option<Ending>,
    /// The result that the recorded frames give, in words, if the ending is not `Agreed`. Such a
    /// result is not final, so `result`, `winner` and `decided_on` are then `None`.
    pub unconfirmed_result: Option<String>,
    /// Whether the replay starts from a saved state. Its author could have forged that state.
    pub mid_match: bool,
    /// The fingerprint of the replay's rules, as this version bakes them.
    #[serde(serialize_with = "as_text")]
    pub fingerprint: Fingerprint,
    /// The frame that the replay starts on.
    pub first_frame: u32,
    /// Whether the file is cut short or damaged. If so, only the intact part was played.
    pub damaged: bool,
    /// A description of where the file is cut short or damaged.
    pub damage: Option<String>,
    /// A description of where playback first differs from the recording.
    pub deviation: Option<String>,
    /// The simulation version that recorded the replay.
    pub simulation_version: u32,
    /// The version of the game's code that recorded the replay.
    pub game_version: u32,
    /// Whether both versions match this program's. If not, the replay was verified by its results
    /// and not by its state checksums.
    pub same_version: bool,
    /// The trace, if one was requested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// The last state, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// The inspector's pages, if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inspector: Vec<Page>,
}

pub(super) fn play<G: Game>(
    path: &Path,
    args: &ReplayArgs,
    allowed: Option<&Catalog>,
) -> Result<Playthrough, Diagnostics> {
    let (exports, replay) = (Exports::claim(path, args, allowed)?, load(path, args)?);
    play_through(path, &replay, start::<G>(&replay, args, allowed), args, exports)
}

/// As [`play`], but shows the states of a desync report that `G` cannot play.
pub(super) fn play_or_show<G: Game>(
    path: &Path,
    args: &ReplayArgs,
    allowed: Option<&Catalog>,
) -> Result<ReplayReport, Diagnostics> {
    let (exports, replay) = (Exports::claim(path, args, allowed)?, load(path, args)?);
    let started = start::<G>(&replay, args, allowed);
    let error = started.as_ref().err();
    match error.and_then(|error| RecordedStates::in_place_of_play(&replay, error, args)) {
        Some(states) => states.map(ReplayReport::Recorded).map_err(file_error(path)),
        None => play_through(path, &replay, started, args, exports)
            .map(|played| ReplayReport::One(Box::new(played))),
    }
}

fn load(path: &Path, args: &ReplayArgs) -> Result<Replay, Diagnostics> {
    Replay::load_within(path, Budget::times(args.budget.unwrap_or(1))).map_err(file_error(path))
}

fn start<'a, G: Game>(
    replay: &'a Replay,
    args: &ReplayArgs,
    allowed: Option<&Catalog>,
) -> Result<Playback<'a, G>, FileError> {
    match allowed {
        None => replay.play(),
        Some(rules) if args.mid_match => replay.play_mid_match_under(rules),
        Some(rules) => replay.play_under(rules),
    }
}

fn play_through<G: Game>(
    path: &Path,
    replay: &Replay,
    started: Result<Playback<'_, G>, FileError>,
    args: &ReplayArgs,
    exports: Exports,
) -> Result<Playthrough, Diagnostics> {
    let mut playback = match started {
        Err(error @ FileError::Rules(_)) if args.game.is_none() => {
            let mut faults = file_error(path)(error);
            if let Some(rules) = exports.rescue_rules(replay)? {
                faults.extend(Diagnostics::single(format!(
                    "only the rules were exported, to `{}`",
                    rules.display()
                )));
            }
            return Err(faults);
        }
        started => started.map_err(file_error(path))?,
    };
    let (start, end) = (replay.frames().start, end_frame(replay, args).map_err(file_error(path))?);
    let mut trace =
        args.traces().then(|| filtered_trace(playback.simulation(), args)).transpose()?;

    // The inspector observes each phase of a step, so it steps its own copy of the simulation.
    let copy = args.inspect.as_ref().map(|_| playback.simulation().clone());
    let mut inspector = copy.map(|copy| (Inspector::new(&copy), copy));
    let (mut tally, mut seats) =
        (Tally::new(playback.simulation()), Seats::new(playback.simulation()));
    while playback.simulation().frame() < end && playback.step() {
        let sim = playback.simulation();
        tally.count(sim);
        seats.follow(sim);
        if let Some((inspector, copy)) = &mut inspector {
            give_commands(copy, sim.commands());
            inspector.step(copy, playback.inputs());
        }
        if let Some(trace) = trace.as_mut().filter(|_| Some(sim.frame().0) > args.from) {
            trace.record(sim);
        }
    }

    let sim = &playback.simulation().clone();
    let deviation = deviation_so_far(&mut playback).map_err(file_error(path))?;
    let pages = inspector.zip(args.inspect.as_ref()).map(|((it, _), names)| pages(&it, sim, names));
    let state = args.state.then(|| last_state(replay, sim));
    let mut played = Playthrough {
        verified: false,
        summary: Summary::new(sim, tally),
        seed: sim.setup().seed_value(),
        mode: seats.mode,
        seats: seats.all,
        decided_on: seats.decided_on,
        ending: replay.ending(),
        unconfirmed_result: None,
        mid_match: replay.starts_mid_match(),
        fingerprint: sim.catalog().fingerprint(),
        first_frame: start.0,
        damaged: replay.damage().is_some(),
        damage: replay.damage().map(str::to_owned),
        deviation,
        simulation_version: replay.simulation_version(),
        game_version: replay.game_version(),
        same_version: playback.is_same_version(),
        trace: trace.map(|trace| trace.to_string()),
        state: state.transpose().map_err(file_error(path))?,
        inspector: pages.transpose()?.unwrap_or_default(),
    };
    if played.ending.is_some_and(|it| it != Ending::Agreed) {
        played.unconfirmed_result = played.summary.result.take();
        (played.summary.winner, played.decided_on) = (None, None);
    }
    exports.write(replay, sim)?;
    played.verified = played.failure().is_none();
    Ok(played)
}

/// The last state as text. For a desync report this is the state that the peer recorded, which may
/// differ from the one that its inputs give.
fn last_state<G: Game>(replay: &Replay, sim: &Simulation<G>) -> Result<String, FileError> {
    let last = sim.frame().0.checked_sub(1).map(Frame);
    let recorded = last.map_or(Ok(None), |last| replay.recorded_state(last))?;
    Ok(recorded.unwrap_or_else(|| NamedState::of(sim)).to_string())
}

fn pages<G: Game>(
    inspector: &Inspector,
    sim: &Simulation<G>,
    names: &[String],
) -> Result<Vec<Page>, Diagnostics> {
    let actors = [ActorId::GAME].into_iter().chain(sim.view().actors().map(|it| it.id()));
    let known: Vec<_> = actors.map(|actor| (inspector.name(actor), actor)).collect();
    let page = |name: &String| {
        let name = trace_name(name);
        (known.iter().find(|it| it.0 == name).and_then(|it| inspector.actor(sim, it.1)))
            .ok_or_else(|| Diagnostics::unknown("actor", &name, known.iter().map(|it| &*it.0)))
    };
    [Ok(inspector.dashboard(sim))].into_iter().chain(names.iter().map(page)).collect()
}

/// Converts an actor's name from a state dump's form, `player 0`, to a trace's, `player0`.
pub(super) fn trace_name(name: &str) -> String {
    name.replace(' ', "").to_lowercase()
}

/// Plays on to the next recorded checksum, which is what verifies the latest frames. Returns where
/// playback first differed from the recording, if it did.
pub(crate) fn deviation_so_far<G: Game>(
    playback: &mut Playback<'_, G>,
) -> Result<Option<String>, FileError> {
    while !playback.is_checked() && playback.step() {}
    match playback.deviation() {
        Some(Deviation::OverBudget { what, .. }) => Err(FileError::OverBudget(what)),
        deviation => Ok(deviation.map(|it| it.to_string())),
    }
}

/// The first frame that is not to be played.
pub(super) fn end_frame(replay: &Replay, args: &ReplayArgs) -> Result<Frame, FileError> {
    let held = replay.frames();
    for (flag, frame) in [("--from", args.from), ("--to", args.to)] {
        let Some(frame) = frame.filter(|&frame| !held.contains(&Frame(frame))) else { continue };
        let holds = match held.is_empty() {
            true => "no frames".to_owned(),
            false => format!("frames {} to {}", held.start, held.end.0 - 1),
        };
        let why = replay.damage().map(|how| format!("; {how}")).unwrap_or_default();
        return Err(FileError::Request(format!("`{flag} {frame}`: the file holds {holds}{why}")));
    }
    match (args.from, args.to) {
        (Some(from), Some(to)) if from > to => {
            Err(FileError::Request(format!("`--from {from}` comes after `--to {to}`")))
        }
        (_, to) => Ok(to.map_or(held.end, |to| Frame(to + 1))),
    }
}

fn filtered_trace<G: Game>(sim: &Simulation<G>, args: &ReplayArgs) -> Result<Trace, Diagnostics> {
    let mut trace = args.prefix.iter().fold(Trace::new(sim), |trace, it| trace.prefix(it));
    let players = (0..sim.setup().player_count()).map(|player| format!("player{player}"));
    let known: Vec<_> = players.chain(["game", "actor1"].map(str::to_owned)).collect();
    for name in &args.actor {
        let name = trace_name(name);
        let is_spawned = name.strip_prefix("actor").is_some_and(|it| it.parse::<u16>().is_ok());
        if !is_spawned && !known.contains(&name) {
            return Err(Diagnostics::unknown("actor", &name, known.iter().map(String::as_str)));
        }
        trace = trace.actor(&name);
    }
    for name in &args.kind {
        let Some(&(_, kind)) = KINDS.iter().find(|(known, _)| known == name) else {
            return Err(Diagnostics::unknown("kind", name, KINDS.map(|(known, _)| known)));
        };
        trace = trace.kinds([kind]);
    }
    Ok(trace)
}

impl Playthrough {
    pub(super) fn status(&self) -> Status {
        if self.verified { Status::Success } else { Status::Failed }
    }

    /// Every reason why the replay is not verified, or `None` if it is.
    pub(super) fn failure(&self) -> Option<String> {
        let deviation = self.deviation.as_ref().map(|place| match self.same_version {
            true => format!("playback differs from the recording, {place}"),
            false => format!("its results now differ, {place}"),
        });
        let damage = self.damage.as_ref().map(|how| {
            format!("the file is damaged, so only its intact part was played: {}", printable(how))
        });
        [deviation, damage].into_iter().flatten().reduce(|all, next| all + "; " + &next)
    }
}

impl fmt::Display for Playthrough {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        [&self.trace, &self.state].into_iter().flatten().try_for_each(|it| writeln!(f, "{it}"))?;
        self.inspector.iter().try_for_each(|page| writeln!(f, "{page}"))?;
        writeln!(f, "players      {}", self.summary.players)?;
        self.seats.iter().try_for_each(|seat| writeln!(f, "player {:<6}{seat}", seat.player))?;
        writeln!(f, "seed         {}", self.seed)?;
        self.mode.iter().try_for_each(|mode| writeln!(f, "mode         {}", printable(mode)))?;
        writeln!(f, "fingerprint  {}", self.fingerprint)?;
        if self.first_frame > 0 {
            writeln!(f, "first frame  {}", self.first_frame)?;
        }
        writeln!(f, "frames       {}", self.summary.frames)?;
        self.decided_on.iter().try_for_each(|frame| writeln!(f, "decided on   frame {frame}"))?;
        self.ending.iter().try_for_each(|it| writeln!(f, "ending       {}: {it}", it.name()))?;
        self.unconfirmed_result.iter().try_for_each(|it| writeln!(f, "not final    {it}"))?;
        self.summary.write_outcome(f)?;
        writeln!(f)?;
        if !self.same_version {
            writeln!(
                f,
                "note: simulation version {} and game version {} recorded this, so its results \
                 are compared, not its bytes",
                self.simulation_version, self.game_version
            )?;
        }
        match self.failure() {
            Some(why) => write!(f, "FAILED: {why}"),
            None if self.mid_match => {
                write!(f, "verified, from a saved state that is taken on trust")
            }
            None => write!(f, "verified"),
        }
    }
}
