//! Writing into folders.

use std::fs;
use std::path::Path;

use rollgas::Diagnostics;
use walkdir::WalkDir;

use super::{Claim, Place, cannot_write, write_files};

/// Writes files into a folder that is empty, or holds only what a failed call with the same files left.
///
/// # Errors
/// The folder holds something else, or cannot be written.
pub fn write_folder(folder: &Path, files: &[(&str, &str)]) -> Result<(), Diagnostics> {
    if folder.is_file() {
        return Err(cannot_write(folder, "it is a file"));
    }
    let is_written = |(name, text): &&(&str, &str)| {
        fs::read_to_string(folder.join(name)).is_ok_and(|it| it == *text)
    };
    let is_ours = |path: &Path| match path.is_dir() {
        true => files.iter().any(|it| folder.join(it.0).starts_with(path)),
        false => files.iter().filter(is_written).any(|it| folder.join(it.0) == path),
    };
    // A fresh repository holds only hidden files, and loading a game skips those.
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let mut there =
        walk.filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b".")).flatten();
    if files.iter().all(|it| is_written(&it)) || there.any(|it| !is_ours(it.path())) {
        return Err(cannot_write(folder, "it is not empty"));
    }
    let claim = |&(name, text): &(&str, &str)| {
        let path = folder.join(name);
        let place =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| Place::of(&path));
        Ok((Claim { place: place.map_err(|why| cannot_write(&path, why))?, path }, text.to_owned()))
    };
    write_files(files.iter().map(claim).collect::<Result<Vec<_>, Diagnostics>>()?)
}

/// Checks that a folder can take files, once it has been made, and leaves nothing behind.
///
/// # Errors
/// The folder, or the nearest above it that exists, is a file or cannot be written.
pub fn check_folder(folder: &Path) -> Result<(), Diagnostics> {
    let nearest = folder.ancestors().find(|it| it.exists()).unwrap_or(Path::new("."));
    let failed = |why: std::io::Error| cannot_write(folder, why.kind());
    tempfile::tempfile_in(nearest).map(drop).map_err(failed)
}
