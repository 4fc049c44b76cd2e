//! Finding a game, and naming a file in an error.

use std::path::Path;

use rollgas::{Catalog, Diagnostics, FileError, Game};

pub(crate) const RAISE_THE_BUDGET: &str = "if you trust the file, raise the limit with `--budget`";

/// Bakes `game`: a built-in game's name, or else the path of a rules file or folder.
///
/// A built-in name always means that game; write `./duel` for a folder of the same name.
///
/// # Errors
/// There is no such game, or its rules have errors.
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
        let faults = match error {
            FileError::Rules(faults) => faults,
            FileError::OverBudget(_) => return about(&format!("{error}; {RAISE_THE_BUDGET}")),
            _ => return about(&error.to_string()),
        };
        let mut all = about("the rules in the file do not bake here");
        all.extend(faults);
        all
    }
}
