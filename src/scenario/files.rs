//! Loading the files that a scenario names, and locating errors in the scenario's own file.

use std::path::{Path, PathBuf};

use crate::api::Game;
use crate::data::catalog::{Catalog, CustomNames};
use crate::data::rules::{self, TableSource};
use crate::data::source::{Diagnostics, Document, KeyPath, Problem, SourceFile, paths};

/// The path that `name` stands for in `file`, or why there is nothing to read there.
pub(super) fn beside(file: &SourceFile, name: &str) -> Result<PathBuf, String> {
    if name.is_empty() {
        return Err("the path is empty".to_owned());
    }
    let path = paths::as_on_disk(&paths::beside(file, name));
    match path.metadata() {
        Ok(_) => Ok(path),
        Err(error) => Err(format!("cannot read `{}`: {error}", path.display())),
    }
}

/// Bakes the rules at `path` together with those in the scenario's `own` file.
pub(super) fn bake<G: Game>(
    path: Option<&Path>,
    own: Option<&SourceFile>,
) -> Result<Catalog, Diagnostics> {
    let mut files = path.map_or(Ok(Vec::new()), |path| rules::rule_files(path, own))?;
    files.extend(own.cloned());
    Catalog::from_document(
        Document::parse(&files)?,
        &CustomNames::of::<G>(),
        TableSource::Disk(path),
    )
}

pub(super) fn key_path(keys: &[&str]) -> KeyPath {
    let mut path = KeyPath::default();
    keys.iter().for_each(|key| path.push_key(key));
    path
}

pub(super) fn problem_at(table: &KeyPath, key: &str, message: String) -> Problem {
    let mut path = table.clone();
    path.push_key(key);
    Problem { path, message, help: None }
}

/// The error for one problem, together with any wrong keys or types in the `[scenario]` table.
pub(super) fn refuse(document: &Document, problem: Problem) -> Diagnostics {
    let message = problem.message.clone();
    document.report(vec![problem]).err().unwrap_or_else(|| Diagnostics::single(message))
}
