//! `rollgas new`

use std::path::PathBuf;
use std::{fmt, fs};

use rollgas::Diagnostics;
use serde::Serialize;

use crate::{Report, printable, program_name, write_file};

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
    let refuse = |why: &dyn fmt::Display| {
        Diagnostics::single(format!("cannot start a game in `{folder}`: {why}"))
    };
    // A fresh repository holds only hidden files, and loading a game skips those.
    let mut entries = fs::read_dir(args.folder.join(".")).into_iter().flatten().flatten();
    if entries.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        return Err(refuse(&"it is not empty"));
    }
    fs::create_dir_all(args.folder.join("scenarios")).map_err(|error| refuse(&error))?;
    FILES.iter().try_for_each(|(name, text)| write_file(args.folder.join(name), text))?;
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
