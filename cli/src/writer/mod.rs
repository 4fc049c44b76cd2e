//! Writes files safely. Both programs write all their files through this module.
//!
//! A command first claims each path, which fails if the path must not be replaced. It then writes
//! drafts beside those paths, and moves them into place once all are complete.

mod content;
mod draft;
mod folder;
mod place;
mod seal;

use std::io::Write;
use std::path::{Path, PathBuf};

use rollgas::{Catalog, Diagnostics};

pub use self::content::Content;
pub(crate) use self::content::{COMBO_MARK, DRAWING_MARK, EXPORTED_RULES};
pub use self::draft::{Draft, Keep, took_standard_output};
pub use self::folder::{check_folder, write_folder};
use self::place::Place;
pub(crate) use self::seal::sealed;

/// The paths that one command reads and writes.
#[derive(Debug)]
pub struct Writer {
    force: bool,
    read: Vec<Place>,
    claimed: Vec<Place>,
}

/// A path that may be written.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The path as the user gave it.
    path: PathBuf,
    place: Place,
}

impl Writer {
    /// With `force`, a file of another kind may be replaced. One that the command reads never may.
    pub fn new(force: bool) -> Self {
        Self { force, read: Vec::new(), claimed: Vec::new() }
    }

    /// Notes files that the command reads.
    #[must_use]
    pub fn reading(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.read.extend(paths.into_iter().filter_map(|it| Place::of(it.as_ref()).ok()));
        self
    }

    /// Notes the rule files and tables of a game.
    #[must_use]
    pub fn reading_game(self, game: Option<&Catalog>) -> Self {
        self.reading(game.into_iter().flat_map(Catalog::file_names))
    }

    /// Checks that `path` can and may take this content, and writes nothing.
    ///
    /// # Errors
    /// The path is being read, has been claimed, holds something else, or cannot be written.
    pub fn claim(&mut self, path: &Path, content: Content) -> Result<Claim, Diagnostics> {
        let place = Place::of(path).map_err(|why| cannot_write(path, why))?;
        let refuse = |why: &str| Err(cannot_write(path, why));
        if place.is_file() && self.read.iter().any(|it| it.is(&place)) {
            return refuse("that would replace a file that is being read");
        }
        if self.claimed.iter().any(|it| it.is(&place)) {
            return refuse("it is given for two outputs");
        }
        place.check_writable().map_err(|why| cannot_write(path, why))?;
        if place.would_replace()
            && !self.force
            && let Some(why) = content.objection(path)
        {
            return refuse(&why);
        }
        self.claimed.push(place.clone());
        Ok(Claim { path: path.to_owned(), place })
    }
}

impl Claim {
    /// The path as the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Writes whole files. If one cannot be written, none is replaced.
///
/// # Errors
/// Names the file, and the cause.
pub fn write_files(
    files: impl IntoIterator<Item = (Claim, impl AsRef<[u8]>)>,
) -> Result<(), Diagnostics> {
    let mut files: Vec<_> = files.into_iter().collect();
    // What goes to a stream cannot be taken back, so it goes last.
    files.sort_by_key(|it| it.0.place.is_stream);
    let mut drafts = Vec::new();
    for (claim, bytes) in files {
        let mut draft = claim.draft()?;
        draft.write_all(bytes.as_ref()).map_err(|why| cannot_write(&claim.path, why))?;
        drafts.push(draft);
    }
    drafts.into_iter().try_for_each(Draft::finish)
}

/// Writes a file where there is none.
///
/// # Errors
/// The path is taken, or cannot be written.
pub fn write_new_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostics> {
    match Place::of(path).map_err(|why| cannot_write(path, why))? {
        place if place.old.is_some() => Err(cannot_write(path, "that file already exists")),
        place => write_files([(Claim { path: path.to_owned(), place }, bytes)]),
    }
}

/// The first unused name among `STEM.ENDING`, `STEM.2.ENDING` and so on.
pub fn unused_name(stem: &Path, ending: &str) -> PathBuf {
    let numbered = (2_u32..).map(|copy| format!("{copy}.{ending}"));
    let mut names =
        [ending.to_owned()].into_iter().chain(numbered).map(|it| stem.with_added_extension(it));
    names.find(|it| it.symlink_metadata().is_err()).unwrap_or_default()
}

pub(crate) fn cannot_write(path: &Path, why: impl std::fmt::Display) -> Diagnostics {
    Diagnostics::single(format!("cannot write `{}`: {why}", path.display()))
}
