//! Resolving the paths that are written in a file, such as a rule file's path to a sheet.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::{SourceFile, join_accents};

/// The folder that a file is in.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The path that `written` stands for in `file`. Either kind of slash will do.
pub(crate) fn beside(file: &SourceFile, written: &str) -> PathBuf {
    Path::new(file.name()).with_file_name("").join(written.replace('\\', "/"))
}

/// A path without its `.` and `..` steps, and with its accents joined, to compare with another.
pub(crate) fn simplified(path: &Path) -> PathBuf {
    let mut simple = PathBuf::new();
    for step in path.components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir if simple.file_name().is_some() => _ = simple.pop(),
            _ => simple.push(&*join_accents(&step.as_os_str().to_string_lossy())),
        }
    }
    simple
}

/// Finds the spelling that a path has on disk. Text is normalised to composed accents (NFC), but
/// macOS may store file names with them decomposed.
pub(crate) fn as_on_disk(path: &Path) -> PathBuf {
    let mut found = PathBuf::new();
    for step in path.components() {
        let wanted = step.as_os_str().to_string_lossy();
        let alike = || {
            let names = fs::read_dir(found.join(".")).ok()?.flatten().map(|it| it.file_name());
            names.filter(|it| join_accents(&it.to_string_lossy()) == join_accents(&wanted)).min()
        };
        let name = (!wanted.is_ascii() && !found.join(step).exists()).then(alike).flatten();
        found.push(name.as_deref().unwrap_or(step.as_os_str()));
    }
    found
}
