//! Reading a replay or a report.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use bytemuck::pod_read_unaligned;

use super::checkpoint::Checkpoint;
use super::header::{self, Header};
use super::inputs::{self, PAD_BYTES};
use super::{Budget, COMMANDS, ENDING, Ending, HEADER, INPUTS, NAMED_STATE, RULES};
use crate::api::Game;
use crate::base::command::{Command, CommandLog};
use crate::base::ids::{Frame, Frames, Player};
use crate::data::catalog::{Catalog, CustomNames, Fingerprint};
use crate::data::source::SourceFile;
use crate::formats::container::{Fields, FileError, FileKind, Part, Parts, read_file};
use crate::formats::input_log::InputLog;
use crate::formats::inspect::NamedState;
use crate::formats::snapshot::{SNAPSHOT, StoredSnapshot};
use crate::sim::scratch::Meter;
use crate::state::LAST_FRAME;

/// How many times its own size a part can take in memory once it is read: first for named fields,
/// and then for anything else.
const NAMED_GROWTH: u64 = 12;
const PLAIN_GROWTH: u64 = 2;
/// The same for commands, the shortest of which still takes a node of a map.
const COMMAND_GROWTH: u64 = 48;
/// The work of carrying one entry of a named state over to the next.
const ENTRY_WORK: u64 = 32;

/// A replay or a desync report that has been read from a file. Reading one needs no game code.
///
/// If the file is damaged, this holds everything before the damage.
#[derive(Clone)]
pub struct Replay {
    kind: FileKind,
    pub(super) header: Header,
    rules: String,
    /// The starting state; `None` if the recording starts where the set-up does.
    pub(super) snapshot: Option<StoredSnapshot>,
    rows: Vec<u8>,
    commands: CommandLog,
    ending: Option<Ending>,
    /// In frame order. The first is at the start of the recording, and the last at its end.
    checkpoints: Vec<Checkpoint>,
    /// In a report: the named state of each frame, as a delta from the one before.
    deltas: Vec<Vec<u8>>,
    damage: Option<String>,
    budget: Budget,
    file_bytes: u64,
    /// The memory that the file's parts take once they have been read.
    footprint: u64,
}

impl Replay {
    /// The longest replay: 24 hours at 60 Hz.
    pub const MAX_FRAMES: Frames = InputLog::MAX_FRAMES;

    /// Reads a file.
    ///
    /// # Errors
    /// The file cannot be read; or as for [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::load_within(path, Budget::default())
    }

    /// As [`load`](Self::load), with another budget for reading and playing the file.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_within(path: impl AsRef<Path>, budget: Budget) -> Result<Self, FileError> {
        Self::from_bytes_within(&read_file(path.as_ref())?, budget)
    }

    /// Reads a replay or a desync report from bytes. A damaged file is read up to its last intact
    /// part, and [`damage`](Self::damage) says what was wrong.
    ///
    /// # Errors
    /// The file is not a replay or a report, is over a limit or the default [`Budget`], or is
    /// damaged before its first input.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        Self::from_bytes_within(bytes, Budget::default())
    }

    /// As [`from_bytes`](Self::from_bytes), with another budget for reading and playing the file.
    ///
    /// # Errors
    /// As for [`from_bytes`](Self::from_bytes).
    pub fn from_bytes_within(bytes: &[u8], budget: Budget) -> Result<Self, FileError> {
        let Parts { kind, intact, damage } = Parts::read(bytes)?;
        if !matches!(kind, FileKind::Replay | FileKind::Report) {
            return Err(FileError::Kind { found: kind, wanted: FileKind::Replay });
        }
        let [header @ Part { tag: HEADER, .. }, rules @ Part { tag: RULES, .. }, rest @ ..] =
            &intact[..]
        else {
            return Err(FileError::Damaged(damage.unwrap_or("it holds no rules".to_owned())));
        };
        FileError::check_limit("bytes of rules", rules.unpacked as u64, SourceFile::MAX_BYTES)?;
        let is_named = |part: &&Part<'_>| matches!(part.tag, SNAPSHOT | NAMED_STATE);
        let largest_state = intact.iter().filter(is_named).map(|it| it.unpacked as u64).max();
        let unpacked: u64 = intact.iter().map(|it| it.unpacked as u64).sum();
        let commands: u64 =
            intact.iter().filter(|it| it.tag == COMMANDS).map(|it| it.unpacked as u64).sum();
        let footprint = PLAIN_GROWTH * unpacked
            + NAMED_GROWTH * largest_state.unwrap_or(0)
            + COMMAND_GROWTH * commands;
        budget.check_memory(footprint)?;
        let (header, rules) = (Header::read(&header.unpack()?)?, rules.unpack()?);
        if header.start.next.0 > LAST_FRAME {
            return Err(FileError::damaged("it starts past the last frame"));
        }
        let mut replay = Self {
            kind,
            rules: String::from_utf8(rules).map_err(FileError::damaged)?,
            snapshot: None,
            rows: Vec::new(),
            commands: CommandLog::default(),
            ending: None,
            checkpoints: vec![header.start],
            deltas: Vec::new(),
            header,
            damage,
            budget,
            file_bytes: bytes.len() as u64,
            footprint,
        };
        for part in rest {
            match replay.read_part(part) {
                Err(FileError::Damaged(how)) => {
                    replay.damage = Some(how);
                    break;
                }
                other => other?,
            }
        }
        Ok(replay)
    }

    fn read_part(&mut self, part: &Part<'_>) -> Result<(), FileError> {
        match part.tag {
            INPUTS => return self.read_inputs(&part.unpack()?),
            COMMANDS => return self.read_commands(&part.unpack()?),
            ENDING => self.ending = Some(Ending::from_name(&part.unpack()?)),
            SNAPSHOT => self.snapshot = Some(StoredSnapshot::unpack(part)?),
            NAMED_STATE if self.deltas.len() == self.len() => self.deltas.push(part.unpack()?),
            _ => part.skip()?,
        }
        Ok(())
    }

    fn read_commands(&mut self, part: &[u8]) -> Result<(), FileError> {
        let mut fields = Fields(part);
        while !fields.0.is_empty() {
            let ((frame, player), command) = inputs::read_command(&mut fields)?;
            if frame < self.frames().end || player.0 >= self.players() {
                return Err(FileError::damaged(format_args!(
                    "a command of frame {frame} does not fit"
                )));
            }
            self.commands.insert(frame, player, command);
        }
        Ok(())
    }

    fn read_inputs(&mut self, part: &[u8]) -> Result<(), FileError> {
        let mut fields = Fields(part);
        let checkpoint = Checkpoint::read(&mut fields)?;
        let Range { start, end } = self.frames();
        let length = checkpoint.next.0.saturating_sub(start.0);
        FileError::check_limit("frames", length.into(), Self::MAX_FRAMES.0.into())?;
        let frames = checkpoint.next.0.saturating_sub(end.0);
        if frames == 0 || Some(fields.0.len() as u64) != self.width().checked_mul(frames.into()) {
            return Err(FileError::damaged(format_args!("the inputs from frame {end} do not fit")));
        }
        inputs::unpack(&mut self.rows, fields.0, frames as usize);
        self.checkpoints.push(checkpoint);
        Ok(())
    }

    /// Whether the file is a replay or a report.
    pub fn kind(&self) -> FileKind {
        self.kind
    }

    /// The frames whose inputs the replay holds.
    pub fn frames(&self) -> Range<Frame> {
        let start = self.header.start;
        start.next..self.checkpoints.last().unwrap_or(&start).next
    }

    /// Whether the recording starts from a saved state, and not from the start of a match. A forged
    /// file can hold any state, so such a recording is no proof of a result.
    pub fn starts_mid_match(&self) -> bool {
        self.snapshot.is_some()
    }

    /// How the match ended, or `None` if it was offline or its recorder was not given an ending.
    /// This is only what the peer that wrote the file claims.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// How many players there are.
    pub fn players(&self) -> u8 {
        self.header.layout.players
    }

    /// What is wrong with the file, if it was cut short or damaged.
    pub fn damage(&self) -> Option<&str> {
        self.damage.as_deref()
    }

    /// The [`SIMULATION_VERSION`](crate::SIMULATION_VERSION) that recorded the replay.
    pub fn simulation_version(&self) -> u32 {
        self.header.simulation_version
    }

    /// The [`Game::VERSION`] that recorded the replay.
    pub fn game_version(&self) -> u32 {
        self.header.layout.game_version
    }

    /// The fingerprint of the replay's rules. To check that they are the rules you expect, as a
    /// server should, use [`play_under`](Self::play_under).
    pub fn fingerprint(&self) -> Fingerprint {
        self.header.layout.rules
    }

    /// The replay's rules, as TOML.
    pub fn rules(&self) -> &str {
        &self.rules
    }

    /// Bakes the replay's rules.
    ///
    /// # Errors
    /// The rules name Rust code that `G` does not register.
    pub fn catalog<G: Game>(&self) -> Result<Catalog, FileError> {
        self.bake(&CustomNames::of::<G>())
    }

    pub(super) fn bake(&self, code: &CustomNames) -> Result<Catalog, FileError> {
        header::bake(&self.rules, code, self.budget.rules())
    }

    /// A meter for playing the file, whose limit on memory is that of one copy of the state. The
    /// state has spare room and a second buffer, and playback keeps snapshots of it.
    pub(super) fn meter(&self) -> Meter {
        Meter::new(self.budget.work(self.file_bytes), (self.budget.memory() - self.footprint) / 16)
    }

    /// The replay's pads and commands as an input log. The log numbers its frames from zero,
    /// wherever the replay starts. The game's own input is left out.
    pub fn input_log(&self) -> InputLog {
        let mut log = InputLog::new(self.players());
        for index in 0..self.len() {
            let inputs = self.inputs_at(index).map(|it| pod_read_unaligned(&it[..PAD_BYTES]));
            log.push(inputs);
            let frame = Frame(self.header.start.next.0 + index as u32);
            self.commands(frame).for_each(|(player, command)| log.set_command(player, command));
        }
        log
    }

    /// The state that a desync report recorded at the end of `frame`. Returns `None` if the report
    /// does not hold that frame, or if this is a replay.
    ///
    /// # Errors
    /// The state is damaged.
    pub fn recorded_state(&self, frame: Frame) -> Result<Option<NamedState>, FileError> {
        self.named_state(Frame(frame.0.saturating_add(1)))
    }

    /// Every state in a desync report, in order, each with the number of the frame that is played
    /// next. A replay has none. The iterator ends after an error, which means that a state is
    /// damaged or over the budget.
    pub fn recorded_states(&self) -> impl Iterator<Item = Result<(Frame, NamedState), FileError>> {
        let (meter, mut latest) = (self.meter(), Some(NamedState::default()));
        self.deltas.iter().zip(self.header.start.next.0..).map_while(move |(delta, next)| {
            let state = next_state(latest.take()?, delta, &meter);
            latest = state.as_ref().ok().cloned();
            Some(state.map(|it| (Frame(next), it)))
        })
    }

    /// The state that a report recorded at the start of frame `next`.
    pub(super) fn named_state(&self, next: Frame) -> Result<Option<NamedState>, FileError> {
        let deltas = self.index(next).and_then(|index| self.deltas.get(..=index));
        let meter = self.meter();
        let apply = |state, delta: &Vec<u8>| next_state(state, delta, &meter);
        let state = |deltas: &[Vec<u8>]| deltas.iter().try_fold(NamedState::default(), apply);
        deltas.map(state).transpose()
    }

    pub(super) fn checkpoint(&self, next: Frame) -> Option<Checkpoint> {
        let place = self.checkpoints.binary_search_by_key(&next, |it| it.next);
        place.ok().map(|place| self.checkpoints[place])
    }

    pub(super) fn commands(&self, frame: Frame) -> impl Iterator<Item = (Player, Command)> {
        self.commands.on(frame)
    }

    /// The bytes of every player's input on a frame.
    pub(super) fn row(&self, frame: Frame) -> Option<&[u8]> {
        self.index(frame).filter(|&index| index < self.len()).map(|index| self.row_at(index))
    }

    /// The bytes of each player's input on a frame.
    pub(super) fn inputs(&self, frame: Frame) -> impl Iterator<Item = &[u8]> {
        let index = self.index(frame).filter(|&index| index < self.len());
        index.into_iter().flat_map(|index| self.inputs_at(index))
    }

    fn inputs_at(&self, index: usize) -> impl Iterator<Item = &[u8]> {
        self.row_at(index).chunks_exact(PAD_BYTES.saturating_add(self.header.extra_size()))
    }

    fn row_at(&self, index: usize) -> &[u8] {
        let width = self.width() as usize;
        &self.rows[index * width..][..width]
    }

    fn index(&self, frame: Frame) -> Option<usize> {
        frame.0.checked_sub(self.header.start.next.0).map(|index| index as usize)
    }

    fn len(&self) -> usize {
        let Range { start, end } = self.frames();
        (end.0 - start.0) as usize
    }

    fn width(&self) -> u64 {
        u64::from(self.players()) * (PAD_BYTES as u64 + self.header.extra_size() as u64)
    }
}

fn next_state(state: NamedState, delta: &[u8], meter: &Meter) -> Result<NamedState, FileError> {
    if !meter.spend((ENTRY_WORK * state.entries.len() as u64) as usize) {
        return Err(FileError::OverBudget("work"));
    }
    state.after_delta(delta)
}

impl fmt::Debug for Replay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Range { start, end } = self.frames();
        write!(formatter, "Replay(frames {start}..{end}, rules {})", self.fingerprint())
    }
}
