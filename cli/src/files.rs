//! Finding a game, and writing a file safely.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use rollgas::{Catalog, Diagnostics, FileError, Game};

/// Bakes `game`: a built-in game's name, or else the path of a rules file or folder.
///
/// A built-in name always means that game; write `./duel` for a folder of the same name.
///
/// # Errors
/// There is no such game, or its rules have faults.
pub fn load_game<G: Game>(game: &str) -> Result<Catalog, Diagnostics> {
    if let Some(files) = rollgas_games::files(game) {
        return Catalog::parse_for::<G>(&files);
    }
    let is_bare_word = !game.contains(['/', '\\', '.']);
    if is_bare_word && !Path::new(game).exists() {
        let names: Vec<_> = rollgas_games::names().collect();
        return Err(Diagnostics::unknown("game or path", game, names));
    }
    Catalog::load_for::<G>(game)
}

/// Returns a function that turns a `FileError` into diagnostics that name `path`.
pub(crate) fn file_error(path: &Path) -> impl Fn(FileError) -> Diagnostics {
    move |error| {
        let about = |why: &str| Diagnostics::single(format!("`{}`: {why}", path.display()));
        let FileError::Rules(faults) = error else { return about(&error.to_string()) };
        let mut all = about("the rules in the file do not bake here");
        all.extend(faults);
        all
    }
}

/// Refuses to write a command's `output` over its own `input`: a file, or a game's folder.
///
/// # Errors
/// `output` is that file, or one of that folder's TOML or CSV files.
pub fn check_distinct(output: &Path, input: &Path) -> Result<(), Diagnostics> {
    let is_source = |file: &Path| {
        let ending = file.extension().unwrap_or_default();
        ["toml", "csv"].iter().any(|it| ending.eq_ignore_ascii_case(it))
    };
    let is_read = |file: &Path, input: &Path| {
        file.is_file() && (file == input || file.starts_with(input) && is_source(file))
    };
    match (output.canonicalize(), input.canonicalize()) {
        (Ok(one), Ok(other)) if is_read(&one, &other) => Err(Diagnostics::single(format!(
            "writing `{}` would replace a file that is being read",
            output.display()
        ))),
        _ => Ok(()),
    }
}

/// Writes a whole file or nothing: after a failure or a crash, an older file is still there.
///
/// A link is followed, and a device or a pipe is written to directly.
///
/// # Errors
/// The file cannot be written; the error names it and the cause.
pub fn write_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), Diagnostics> {
    let path = path.as_ref();
    replace(path, bytes.as_ref())
        .map_err(|error| Diagnostics::single(format!("cannot write `{}`: {error}", path.display())))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `create_new` gives the usual permissions. A temporary file's default would hide the result
    // from other users.
    let mut temporary =
        tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_replaces_the_file_and_leaves_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log.csv");
        write_file(&path, "a long first text").unwrap();
        write_file(&path, "second").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

        for bad in [folder.path(), &folder.path().join("absent/log.csv")] {
            let error = write_file(bad, "x").unwrap_err().to_string();
            assert!(error.contains(&format!("cannot write `{}`", bad.display())), "{error}");
        }
    }
}
