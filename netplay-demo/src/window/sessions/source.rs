//! The chosen game, and the files that it comes from.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rollgas::{Catalog, Game, Setup, Simulation};

use crate::Error;
use crate::script::unplayable;

/// The most entries of a folder that are looked at, which also ends a loop of links.
const MAX_ENTRIES: usize = 4096;

type Stamp = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub struct Source {
    /// A built-in game's name, or a path.
    pub game: String,
    pub mode: Option<String>,
    pub seed: u64,
    pub catalog: Catalog,
    stamp: Stamp,
}

impl Source {
    pub fn load<G: Game>(game: &str, mode: Option<String>, seed: u64) -> Result<Self, Error> {
        let stamp = stamp(game);
        let catalog = rollgas_cli::load_game::<G>(game)?;
        Ok(Self { game: game.to_owned(), mode, seed, catalog, stamp })
    }

    /// A match of two, or of as near to that as the game takes.
    pub fn start<G: Game>(&self, usual_mode: Option<&str>) -> Result<Simulation<G>, Error> {
        let range = self.catalog.rules().game.players;
        self.start_with(range.map_or(2, |[fewest, most]| most.min(2).max(fewest)), usual_mode)
    }

    /// With no mode chosen it plays `usual_mode`, if the game has that.
    pub fn start_with<G: Game>(
        &self,
        players: u8,
        usual_mode: Option<&str>,
    ) -> Result<Simulation<G>, Error> {
        let usual_mode = usual_mode.filter(|it| self.catalog.rules().modes.contains_key(*it));
        let mode = self.mode.as_deref().or(usual_mode);
        let setup = mode.into_iter().fold(Setup::players(players).seed(self.seed), Setup::mode);
        Ok(Simulation::with_game(self.catalog.clone(), setup)
            .map_err(|why| unplayable(&self.game, why))?)
    }

    pub fn is_built_in(&self) -> bool {
        is_built_in(&self.game)
    }

    /// Whether a file has been saved, added or removed since the last call.
    pub fn has_changed(&mut self) -> bool {
        let now = stamp(&self.game);
        std::mem::replace(&mut self.stamp, now) != self.stamp
    }

    /// Writes a built-in game's files to a folder here, unless that folder is there already.
    pub fn copy_out(&self) -> Result<String, Error> {
        let folder = format!("./{}-rules", self.game);
        if !Path::new(&folder).exists() {
            fs::create_dir(&folder).map_err(|cause| format!("cannot make `{folder}`: {cause}"))?;
            for file in rollgas_games::files(&self.game).unwrap_or_default() {
                let name = Path::new(file.name()).file_name().unwrap_or_default();
                rollgas_cli::write_file(Path::new(&folder).join(name), file.text())?;
            }
        }
        Ok(folder)
    }
}

fn is_built_in(game: &str) -> bool {
    rollgas_games::names().any(|name| name == game)
}

/// A folder's TOML and CSV files; or a file, and the CSV files beside it.
fn stamp(game: &str) -> Stamp {
    let root = Path::new(game);
    let list = |folder: &Path| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let shown = entries.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
        // A build would use up all the entries, and look like an edit.
        let build = folder.join("Cargo.toml").is_file().then(|| folder.join("target"));
        shown.map(|it| it.path()).filter(move |it| Some(it) != build.as_ref()).take(MAX_ENTRIES)
    };
    let ends =
        |path: &Path, ending| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    let mut paths = vec![root.to_owned()];
    if is_built_in(game) {
        paths.clear();
    } else if root.is_dir() {
        for next in 0..MAX_ENTRIES {
            let Some(path) = paths.get(next).filter(|_| paths.len() < MAX_ENTRIES) else { break };
            paths.extend(list(path).collect::<Vec<_>>());
        }
        paths.retain(|path| ends(path, "toml") || ends(path, "csv"));
    } else {
        let folder = Path::new(".").join(root.parent().unwrap_or(root));
        paths.extend(list(&folder).filter(|path| ends(path, "csv")));
    }
    paths.sort();
    let stamp = |path: PathBuf| {
        let file = fs::metadata(&path).ok()?;
        Some((path, file.len(), file.modified().ok()))
    };
    paths.into_iter().filter_map(stamp).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_beside_the_rules_is_not_watched() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name| fs::write(folder.path().join(name), "").unwrap();
        let look = || stamp(folder.path().to_str().unwrap());
        fs::create_dir(folder.path().join("target")).unwrap();
        write("Cargo.toml");
        let before = look();
        write("target/built.toml");
        assert_eq!(look(), before);
        write("moves.toml");
        assert_ne!(look(), before);
    }
}
