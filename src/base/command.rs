//! Players' commands, and the text form in which logs, replays and peers hold them.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::ids::{Frame, Player};
use crate::base::loadout::Loadout;

/// A player's choice that is not a button press, such as buying an item.
///
/// It is either one of the rules' `[commands]` with its values, or a saved
/// [character](crate::save::Character). Queue it with
/// [`Simulation::command`](crate::Simulation::command).
///
/// ```
/// use rollgas::Command;
///
/// let command = Command::new("Buy", [("Slot", 2)])?;
/// assert_eq!(command.to_string(), "Buy Slot=2");
/// assert_eq!("Buy Slot=2".parse(), Ok(command));
/// # Ok::<(), rollgas::CommandError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Command(Arc<Choice>);

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Named { name: String, values: BTreeMap<String, i32> },
    Character(Box<Loadout>),
}

impl Command {
    /// The most values that one command can have.
    pub const MAX_VALUES: usize = 8;
    /// The most bytes in the name of a command or of one of its values.
    pub const MAX_NAME_BYTES: usize = 64;
    /// The most bytes in a command's text form, which a character can reach. That much still fits
    /// in a spreadsheet cell.
    pub const MAX_BYTES: usize = 32_000;

    /// Creates a command from its name, and a name and a whole number for each of its values.
    ///
    /// # Errors
    /// Fails if a value is given twice, or if there are more than [`MAX_VALUES`](Self::MAX_VALUES).
    /// It also fails unless each name is one word that starts with a letter, and fits in
    /// [`MAX_NAME_BYTES`](Self::MAX_NAME_BYTES).
    pub fn new<'a>(
        name: &str,
        given: impl IntoIterator<Item = (&'a str, i32)>,
    ) -> Result<Self, CommandError> {
        let mut values = BTreeMap::new();
        for (key, value) in given {
            if values.insert(Self::check_name(key)?.to_owned(), value).is_some() {
                return Err(CommandError(format!("the value `{key}` is given twice")));
            }
            if values.len() > Self::MAX_VALUES {
                return Err(CommandError(format!(
                    "a command has at most {} values",
                    Self::MAX_VALUES
                )));
            }
        }
        Ok(Self(Arc::new(Choice::Named { name: Self::check_name(name)?.to_owned(), values })))
    }

    /// The command's name in the rules; `None` for a character.
    pub fn name(&self) -> Option<&str> {
        match self.choice() {
            Choice::Named { name, .. } => Some(name),
            Choice::Character(_) => None,
        }
    }

    pub(crate) fn character(loadout: Loadout) -> Result<Self, CommandError> {
        let command = Self(Arc::new(Choice::Character(Box::new(loadout))));
        Self::check_length(&command.to_string()).map(|()| command)
    }

    pub(crate) fn choice(&self) -> &Choice {
        &self.0
    }

    /// Checks that a name is one word that starts with a letter. That keeps the text form
    /// unambiguous, and stops a spreadsheet from reading it as a formula.
    pub(crate) fn check_name(name: &str) -> Result<&str, CommandError> {
        let is_word = name.starts_with(unicode_ident::is_xid_start)
            && name.chars().all(|it| it == '.' || unicode_ident::is_xid_continue(it));
        match is_word && name.len() <= Self::MAX_NAME_BYTES {
            true => Ok(name),
            false => Err(CommandError(format!(
                "`{}` is not a name; a name is one word of up to {} bytes that starts with a letter",
                name.escape_debug(),
                Self::MAX_NAME_BYTES
            ))),
        }
    }

    fn check_length(text: &str) -> Result<(), CommandError> {
        match text.len() {
            ..=Self::MAX_BYTES => Ok(()),
            bytes => Err(CommandError(format!(
                "the command is {bytes} bytes long, and the limit is {}",
                Self::MAX_BYTES
            ))),
        }
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.choice() {
            Choice::Named { name, values } => {
                f.write_str(name)?;
                values.iter().try_for_each(|(key, value)| write!(f, " {key}={value}"))
            }
            Choice::Character(loadout) => {
                f.write_str(&serde_json::to_string(loadout).map_err(|_| fmt::Error)?)
            }
        }
    }
}

impl FromStr for Command {
    type Err = CommandError;

    fn from_str(text: &str) -> Result<Self, CommandError> {
        Self::check_length(text)?;
        if text.starts_with('{') {
            let unreadable = |cause: serde_json::Error| {
                CommandError(format!(
                    "this is not a character: {}",
                    cause.to_string().escape_debug()
                ))
            };
            return Self::character(serde_json::from_str(text).map_err(unreadable)?);
        }
        let mut words = text.split_whitespace();
        let name = words.next().unwrap_or_default();
        let values = words.map(|word| {
            let pair = word.split_once('=').and_then(|(key, it)| Some((key, it.parse().ok()?)));
            pair.ok_or_else(|| {
                let word = word.escape_debug();
                CommandError(format!("`{word}` is not a name and a whole number, such as `Slot=2`"))
            })
        });
        Self::new(name, values.collect::<Result<Vec<_>, _>>()?)
    }
}

impl TryFrom<String> for Command {
    type Error = CommandError;

    fn try_from(text: String) -> Result<Self, CommandError> {
        text.parse()
    }
}

impl From<Command> for String {
    fn from(command: Command) -> Self {
        command.to_string()
    }
}

/// Why a command could not be created or queued.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandError(pub(crate) String);

impl fmt::Display for CommandError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CommandError {}

/// The commands of a run of frames. A player has at most one on a frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CommandLog(pub BTreeMap<(Frame, Player), Command>);

impl CommandLog {
    pub fn insert(&mut self, frame: Frame, player: Player, command: Command) {
        self.0.insert((frame, player), command);
    }

    /// One frame's commands, in order of player.
    pub fn on(&self, frame: Frame) -> impl Iterator<Item = (Player, Command)> {
        let of_frame = self.0.range((frame, Player(0))..=(frame, Player(u8::MAX)));
        of_frame.map(|(&(_, player), command)| (player, command.clone()))
    }
}
