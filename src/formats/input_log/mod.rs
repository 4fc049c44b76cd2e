//! Input logs: each player's input on each frame, and how that is stored as CSV.

mod read;
mod write;

use std::path::Path;

use bytemuck::Zeroable;

use crate::base::command::{Command, CommandLog};
use crate::base::ids::{Frame, Frames, Player};
use crate::base::pad::{Input, Pad};
use crate::data::catalog::Catalog;
use crate::data::source::{Diagnostics, SourceFile};

/// The names of [`Pad::keys`]' bits, from the lowest.
pub(crate) const KEYS: [&str; 4] = ["left", "right", "down", "up"];

/// The column of commands. Logs of fighting games often have notes under `command`.
const COMMAND_COLUMN: &str = "player_command";

/// A spreadsheet treats a cell that starts with one of these as a formula, unless an apostrophe
/// comes first.
const FORMULA_STARTS: [char; 5] = ['=', '+', '-', '@', '\''];

/// A log of every player's pad and commands on every frame of a match, which can be read from and
/// written to CSV. It stores a pad only when it changes.
///
/// ```
/// use rollgas::{Catalog, Frame, InputLog, Setup, Simulation, SourceFile};
///
/// let catalog = Catalog::parse("game.buttons = ['Jump']")?;
/// let csv = "frame,player,move_x,move_y,buttons\n0,0,127,0,\n9,0,0,0,Jump\n";
/// let log = InputLog::parse(&SourceFile::new("log.csv", csv), &catalog)?;
///
/// let mut sim = Simulation::new(catalog, Setup::players(log.players()))?;
/// let mut inputs = Vec::new();
/// for frame in (0..log.frames().0).map(Frame) {
///     for (player, command) in log.commands(frame) {
///         sim.command(player, command)?;
///     }
///     inputs.clear();
///     inputs.extend(log.inputs(frame));
///     sim.step(&inputs);
/// }
/// assert_eq!(sim.frame(), Frame(10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputLog {
    tracks: Vec<Track>,
    pub(crate) commands: CommandLog,
    frames: Frames,
}

/// One player's pad changes, in frame order. Before the first, the pad is neutral.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Track(Vec<(Frame, Pad)>);

impl Track {
    fn at(&self, frame: Frame) -> Pad {
        let passed = self.0.partition_point(|&(since, _)| since <= frame);
        self.0[..passed].last().map(|&(_, pad)| pad).unwrap_or_default()
    }

    /// Records the pad held from `frame` on. Frames must be given in rising order.
    fn hold(&mut self, frame: Frame, pad: Pad) {
        if self.0.last().map(|&(_, held)| held).unwrap_or_default() != pad {
            self.0.push((frame, pad));
        }
    }
}

impl InputLog {
    /// The most frames that a CSV log may have: 24 hours at 60 Hz.
    pub const MAX_FRAMES: Frames = Frames(24 * 60 * 60 * 60);
    /// The most players that a CSV log may have.
    pub const MAX_PLAYERS: u8 = 64;

    /// Creates an empty log. Add frames with [`push`](Self::push).
    ///
    /// If `players` is above [`MAX_PLAYERS`](Self::MAX_PLAYERS), no match can play the log, and its
    /// CSV cannot be read back.
    pub fn new(players: u8) -> Self {
        Self {
            tracks: vec![Track::default(); players.into()],
            commands: CommandLog::default(),
            frames: Frames(0),
        }
    }

    /// Reads a CSV file. Button names are looked up in `catalog`.
    ///
    /// # Errors
    /// The file cannot be read, or has mistakes. Each mistake is reported with its line.
    pub fn load(path: impl AsRef<Path>, catalog: &Catalog) -> Result<Self, Diagnostics> {
        Self::parse(&SourceFile::load(path)?, catalog)
    }

    /// Reads CSV text.
    ///
    /// # Errors
    /// The text has mistakes. Each is reported with its line.
    pub fn parse(file: &SourceFile, catalog: &Catalog) -> Result<Self, Diagnostics> {
        read::read(file, catalog)
    }

    /// The log as CSV, which [`parse`](Self::parse) reads back exactly.
    pub fn to_csv(&self, catalog: &Catalog) -> String {
        write::write(self, catalog)
    }

    /// Adds a frame, with a pad for each player. Missing pads are neutral.
    pub fn push(&mut self, pads: impl IntoIterator<Item = Pad>) {
        let mut pads = pads.into_iter().fuse();
        for track in &mut self.tracks {
            track.hold(Frame(self.frames.0), pads.next().unwrap_or_default());
        }
        self.frames.0 = self.frames.0.saturating_add(1);
    }

    /// Sets a player's command on the last frame that was pushed, replacing any that they had
    /// there. It does nothing if the log is empty or has no such player.
    pub fn set_command(&mut self, player: Player, command: Command) {
        if let Some(frame) = self.frames.0.checked_sub(1).filter(|_| player.0 < self.players()) {
            self.commands.insert(Frame(frame), player, command);
        }
    }

    /// The commands on a frame. Pass each to [`Simulation::command`](crate::Simulation::command)
    /// before you step that frame.
    pub fn commands(&self, frame: Frame) -> impl Iterator<Item = (Player, Command)> {
        self.commands.on(frame)
    }

    /// How many players there are.
    pub fn players(&self) -> u8 {
        self.tracks.len() as u8
    }

    /// The number of frames in the log.
    pub fn frames(&self) -> Frames {
        self.frames
    }

    /// A player's pad on a frame. Past the end of the log, the last pad stays held.
    pub fn pad(&self, frame: Frame, player: Player) -> Pad {
        self.tracks.get(usize::from(player.0)).map(|track| track.at(frame)).unwrap_or_default()
    }

    /// Each player's input on a frame. The game's own [`Input::extra`] is zero.
    pub fn inputs<X: Zeroable>(&self, frame: Frame) -> impl ExactSizeIterator<Item = Input<X>> {
        self.tracks.iter().map(move |track| track.at(frame).into())
    }
}
