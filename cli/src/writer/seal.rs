//! The checksum that shows whether anybody has edited imported rules.

use std::path::Path;

use rollgas::SourceFile;
use twox_hash::XxHash3_64;

/// Files in users' projects start with this, so it never changes.
const OPENING: &str = "# Written by `rollgas import`. Checksum: ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Seal {
    /// An import wrote the file, and nobody has edited it.
    Whole,
    Broken,
    Absent,
}

impl Seal {
    pub fn of(path: &Path) -> Self {
        let Ok(file) = SourceFile::load(path) else { return Self::Absent };
        match file.text().split_once('\n') {
            Some((first, rules)) if first == first_line(rules) => Self::Whole,
            _ if file.text().contains(OPENING) => Self::Broken,
            _ => Self::Absent,
        }
    }
}

/// Puts a comment with their checksum above `rules`.
pub(crate) fn sealed(rules: &str) -> String {
    format!("{}\n{rules}", first_line(rules))
}

/// Hashes the text as the library reads it, since Git changing the line endings is not an edit.
fn first_line(rules: &str) -> String {
    let checksum = XxHash3_64::oneshot(SourceFile::new("", rules).text().as_bytes());
    format!("{OPENING}{checksum:016x}")
}
