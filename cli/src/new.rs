//! `rollgas new`

use std::fmt;
use std::path::PathBuf;

use rollgas::Diagnostics;
use serde::Serialize;

use crate::writer::write_folder;
use crate::{Report, printable, program_name};

const FILES: [(&str, &str); 4] = [
    ("game.toml", include_str!("../starter/game.toml")),
    ("moves.toml", include_str!("../starter/moves.toml")),
    ("scenarios/combo.toml", include_str!("../starter/scenarios/combo.toml")),
    ("inputs.csv", include_str!("../starter/inputs.csv")),
];

/// The arguments of [`new`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct NewArgs {
    /// The folder to make; one that exists must be empty
    pub folder: PathBuf,
}

/// The files that [`new`] wrote.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NewReport {
    /// The game's folder.
    pub folder: String,
    /// The files' paths, relative to the folder.
    pub files: Vec<String>,
}

/// Starts a game: two fighters with a combo and a roll, a scenario that passes and an input log.
///
/// # Errors
/// The folder already holds something, or cannot be written.
pub fn new(args: &NewArgs) -> Result<NewReport, Diagnostics> {
    let folder = args.folder.display().to_string();
    write_folder(&args.folder, &FILES)?;
    Ok(NewReport { folder, files: FILES.map(|(name, _)| name.to_owned()).into() })
}

impl Report for NewReport {}

impl fmt::Display for NewReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {} in {}. There, try:", self.files.join(", "), printable(&self.folder))?;
        let program = program_name();
        writeln!(f, "  {program} test .")?;
        writeln!(f, "  {program} frames .")?;
        writeln!(f, "  {program} run . --inputs inputs.csv --rollback 8")?;
        f.write_str(match program.as_str() {
            "rollgas" => "  netplay-demo --game .",
            _ => "To play it, give `--game .` to your program that calls `netplay_demo::main`.",
        })
    }
}
