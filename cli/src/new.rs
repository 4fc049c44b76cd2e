//! `rollgas new`

use std::fmt;
use std::path::PathBuf;

use rollgas::Diagnostics;
use serde::Serialize;

use crate::writer::write_folder;
use crate::{Report, printable, program_name};

/// The name and text of each of these files in one of the crate's folders.
macro_rules! files {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../", $folder, "/", $name)))),+]
    };
}

/// A small game for [`new`] to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Starter {
    /// Two fighters in an arena, with a combo and a roll
    #[default]
    Basic,
    /// A 2D fighting game, with hurtboxes, a cancel, a motion input and rounds
    Fighter,
    /// A souls-like, with stamina, poise, lock-on and enemies on a level
    SoulsLike,
}

impl Starter {
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Basic => {
                files!("starter": "game.toml", "moves.toml", "scenarios/combo.toml", "inputs.csv")
            }
            Self::Fighter => files!(
                "starters/fighter": "game.toml", "moves.toml", "rounds.toml",
                "scenarios/blocking.toml", "scenarios/combos.toml", "scenarios/round.toml"
            ),
            Self::SoulsLike => files!(
                "starters/souls-like": "game.toml", "knight.toml", "enemies.toml", "yard.toml",
                "scenarios/roll.toml", "scenarios/stagger.toml"
            ),
        }
    }

    /// The arguments of a command that shows this game off.
    fn suggestion(self) -> &'static str {
        match self {
            Self::Basic => "run . --inputs inputs.csv --rollback 8",
            Self::Fighter => r#"combo . "5M xx 236L""#,
            Self::SoulsLike => "soak . --frames 3000",
        }
    }
}

/// The arguments of [`new`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct NewArgs {
    /// The folder to create. If it exists already, it must be empty
    pub folder: PathBuf,
    /// The kind of game to start from
    #[arg(long, value_enum, default_value_t)]
    pub starter: Starter,
}

/// The files that [`new`] wrote.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NewReport {
    /// The game's folder.
    pub folder: String,
    /// The game that was written.
    pub starter: Starter,
    /// The files' paths, relative to the folder.
    pub files: Vec<String>,
}

/// Creates a new game: writes a [`Starter`]'s rules, and scenarios that pass.
///
/// # Errors
/// The folder already holds something, or cannot be written.
pub fn new(args: &NewArgs) -> Result<NewReport, Diagnostics> {
    let folder = args.folder.display().to_string();
    let files = args.starter.files();
    write_folder(&args.folder, files)?;
    let files = files.iter().map(|&(name, _)| name.to_owned()).collect();
    Ok(NewReport { folder, starter: args.starter, files })
}

impl Report for NewReport {}

impl fmt::Display for NewReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {} in {}. There, try:", self.files.join(", "), printable(&self.folder))?;
        let program = program_name();
        writeln!(f, "  {program} test .")?;
        writeln!(f, "  {program} frames .")?;
        writeln!(f, "  {program} {}", self.starter.suggestion())?;
        f.write_str(match program.as_str() {
            "rollgas" => "  netplay-demo --game .",
            _ => "To play it, give `--game .` to your program that calls `netplay_demo::main`.",
        })
    }
}
