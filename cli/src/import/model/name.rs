//! Names that come from a model.

use rollgas::SourceFile;

/// A name is written once for each use, so a long one would multiply.
const MAX_BYTES: usize = 128;

/// The name as rules read it, with accents joined to their letters, so that names which the
/// library takes for one are one here too.
pub(super) fn tidy(name: &str) -> String {
    let name = name.trim();
    SourceFile::new("", &name[..name.floor_char_boundary(MAX_BYTES)]).text().trim().to_owned()
}
