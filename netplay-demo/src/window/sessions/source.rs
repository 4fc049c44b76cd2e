//! The chosen game, and the files that it comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rollgas::{Catalog, Diagnostic, Diagnostics, Game, Setup, Simulation};
use walkdir::{DirEntry, WalkDir};

use crate::Error;
use crate::prepared_match::{game_error, usual_players};

/// The most folder entries checked for changes, so that a huge folder cannot freeze the window.
const MAX_ENTRIES: usize = 4096;

type Stamp = (u64, Option<SystemTime>);
type FileStamps = BTreeMap<PathBuf, Stamp>;

pub struct GameSource {
    /// A built-in game's name, or a path.
    pub game: String,
    pub mode: Option<String>,
    pub seed: u64,
    pub catalog: Catalog,
    /// The sheets and tables that the rules name, wherever they lie and however their names end.
    named_files: BTreeSet<PathBuf>,
    file_stamps: FileStamps,
}

impl GameSource {
    pub fn load<G: Game>(game: &str, mode: Option<String>, seed: u64) -> Result<Self, Error> {
        // Stamped before they are read, so that a save in between is seen as a change.
        let file_stamps = file_stamps(game);
        let catalog = rollgas_cli::load_game::<G>(game)?;
        let (game, named_files) = (game.to_owned(), BTreeSet::new());
        let mut source =
            Self { game, mode, seed, catalog: catalog.clone(), named_files, file_stamps };
        source.watch(catalog.file_names());
        Ok(source)
    }

    /// Loads the game again. If the rules have errors, the files with those errors are watched from
    /// now on, since a new sheet is not among the files that the old rules name.
    pub fn reloaded<G: Game>(&mut self) -> Result<Self, Error> {
        let fresh = Self::load::<G>(&self.game, self.mode.clone(), self.seed);
        let faults = fresh.as_ref().err().and_then(|it| it.downcast_ref::<Diagnostics>());
        self.watch(faults.into_iter().flatten().filter_map(Diagnostic::file));
        fresh
    }

    fn watch<'a>(&mut self, files: impl Iterator<Item = &'a str>) {
        if self.is_built_in() {
            return;
        }
        for path in files.map(PathBuf::from) {
            if !self.file_stamps.contains_key(&path) {
                self.file_stamps.extend(stamp_of(path.clone()));
            }
            self.named_files.insert(path);
        }
    }

    /// Starts a match with two players, or the nearest count that the game allows.
    pub fn start<G: Game>(&self, default_mode: Option<&str>) -> Result<Simulation<G>, Error> {
        self.start_with(usual_players(&self.catalog, &[]), default_mode)
    }

    /// Starts a match with `players`. If the user chose no mode, it plays `default_mode` when the
    /// game has it.
    pub fn start_with<G: Game>(
        &self,
        players: u8,
        default_mode: Option<&str>,
    ) -> Result<Simulation<G>, Error> {
        let default_mode = default_mode.filter(|it| self.catalog.rules().modes.contains_key(*it));
        let mode = self.mode.as_deref().or(default_mode);
        let setup = mode.into_iter().fold(Setup::players(players).seed(self.seed), Setup::mode);
        Ok(Simulation::with_game(self.catalog.clone(), setup)
            .map_err(|why| game_error(&self.game, why))?)
    }

    pub fn is_built_in(&self) -> bool {
        is_built_in(&self.game)
    }

    /// Whether a file has been saved, added or removed since the last call.
    pub fn has_changed(&mut self) -> bool {
        let mut now = file_stamps(&self.game);
        now.extend(self.named_files.iter().cloned().filter_map(stamp_of));
        std::mem::replace(&mut self.file_stamps, now) != self.file_stamps
    }

    /// Writes a built-in game's files to a folder here, unless that folder has them already.
    pub fn copy_out(&self) -> Result<String, Error> {
        let folder = format!("./{}-rules", self.game);
        let files = rollgas_games::files(&self.game).unwrap_or_default();
        let files: Vec<_> = files
            .iter()
            .map(|it| (it.name().rsplit('/').next().unwrap_or_default(), it.text()))
            .collect();
        if !files.iter().any(|it| Path::new(&folder).join(it.0).exists()) {
            rollgas_cli::writer::write_folder(Path::new(&folder), &files)?;
        }
        Ok(folder)
    }
}

fn is_built_in(game: &str) -> bool {
    rollgas_games::names().any(|name| name == game)
}

/// The path, size and modification time of each watched file. For a folder those are its TOML and
/// CSV files. For a single file they are that file and the CSV files beside it.
fn file_stamps(game: &str) -> FileStamps {
    if is_built_in(game) {
        return FileStamps::new();
    }
    let root = Path::new(game);
    let has_extension =
        |path: &Path, wanted| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
    let paths: Vec<_> = if root.is_dir() {
        let is_rules = |path: &PathBuf| has_extension(path, "toml") || has_extension(path, "csv");
        entries(WalkDir::new(root)).filter(is_rules).collect()
    } else {
        let folder = Path::new(".").join(root.parent().unwrap_or(root));
        let beside = entries(WalkDir::new(folder).max_depth(1));
        beside.filter(|path| has_extension(path, "csv")).chain([root.to_owned()]).collect()
    };
    paths.into_iter().filter_map(stamp_of).collect()
}

fn stamp_of(path: PathBuf) -> Option<(PathBuf, Stamp)> {
    let file = fs::metadata(&path).ok()?;
    Some((path, (file.len(), file.modified().ok())))
}

/// The paths that `walk` finds, without hidden entries and Cargo's build folder. A build would look
/// like an edit, and use up [`MAX_ENTRIES`].
fn entries(walk: WalkDir) -> impl Iterator<Item = PathBuf> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name();
        name.as_encoded_bytes().starts_with(b".")
            || name == "target" && entry.path().with_file_name("Cargo.toml").is_file()
    };
    let walk = walk.follow_links(true).into_iter();
    let kept = walk.filter_entry(move |entry| entry.depth() == 0 || !is_skipped(entry));
    kept.take(MAX_ENTRIES).flatten().map(DirEntry::into_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_watched_to_any_depth_and_a_file_with_the_tables_beside_it() {
        // The folder's own name starts with a dot, which must not hide it.
        let folder = tempfile::Builder::new().prefix(".rules").tempdir().unwrap();
        fs::create_dir(folder.path().join("moves")).unwrap();
        for name in ["a.toml", "b.csv", ".c.toml", "d.txt", "moves/e.toml", "moves/f.CSV"] {
            fs::write(folder.path().join(name), "").unwrap();
        }
        let watched = |path: &Path| -> Vec<_> {
            let files = file_stamps(path.to_str().unwrap()).into_iter();
            files.map(|file| file.0.file_name().unwrap().to_owned()).collect()
        };
        assert_eq!(watched(folder.path()), ["a.toml", "b.csv", "e.toml", "f.CSV"]);
        assert_eq!(watched(&folder.path().join("a.toml")), ["a.toml", "b.csv"]);
    }

    #[test]
    fn a_sheet_is_followed_into_a_subfolder_even_while_it_has_a_fault() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
        let rules = |sheet| {
            format!("sheets = [{{ file = '{sheet}', fills = 'abilities' }}]\n[abilities.Bolt]")
        };
        let cooldown =
            |source: &GameSource| source.catalog.rules().abilities["Bolt"].cooldown.clone();
        fs::create_dir(folder.path().join("data")).unwrap();
        write("game.toml", &rules("data/a.tsv"));
        write("data/a.tsv", "name\tcooldown\nBolt\t2");
        let game = folder.path().join("game.toml");
        let mut source = GameSource::load::<()>(game.to_str().unwrap(), None, 0).unwrap();
        assert!(!source.has_changed());

        write("data/a.tsv", "name\tcooldown\nBolt\t10");
        assert!(source.has_changed());
        source = source.reloaded::<()>().unwrap();
        assert_eq!(cooldown(&source), Some(10.into()));

        write("game.toml", &rules("data/next.csv"));
        write("data/next.csv", "name,cooldown\nBolt,many");
        assert!(source.has_changed() && source.reloaded::<()>().is_err() && !source.has_changed());
        write("data/next.csv", "name,cooldown\nBolt,3");
        assert!(source.has_changed());
        assert_eq!(cooldown(&source.reloaded::<()>().unwrap()), Some(3.into()));
    }

    #[test]
    fn a_build_beside_the_rules_is_not_watched() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name| fs::write(folder.path().join(name), "").unwrap();
        let look = || file_stamps(folder.path().to_str().unwrap());
        fs::create_dir(folder.path().join("target")).unwrap();
        write("Cargo.toml");
        let before = look();
        write("target/built.toml");
        assert_eq!(look(), before);
        write("moves.toml");
        assert_ne!(look(), before);
    }
}
