//! Reading the file to import, and naming a place in it.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rollgas::{Diagnostics, SourceFile};

pub(super) const MAX_TEXT_MIB: u64 = 16;
const NOT_TEXT: &str = "this is not UTF-8 or UTF-16 text; save the file as plain text, in UTF-8 \
                        or in UTF-16 with a byte-order mark";

/// Reads a whole file, unless it is larger than `max_mib`.
pub(super) fn read_bytes(path: &Path, max_mib: u64) -> Result<Vec<u8>, Diagnostics> {
    let unreadable =
        |why: io::Error| Diagnostics::single(format!("cannot read `{}`: {why}", path.display()));
    let (file, limit) = (File::open(path).map_err(unreadable)?, max_mib << 20);
    let mut bytes = Vec::new();
    let size = match file.metadata().map_err(unreadable)?.len() {
        size if size > limit => size,
        size => {
            bytes.try_reserve_exact(size as usize).map_err(|why| unreadable(why.into()))?;
            // A pipe does not know its size beforehand.
            file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64
        }
    };
    if size > limit {
        let why = format!("the file has at least {size} bytes, and the limit is {max_mib} MiB");
        return Err(fault_in(path, why));
    }
    Ok(bytes)
}

/// An error about a file as a whole.
pub(super) fn fault_in(path: &Path, cause: impl Display) -> Diagnostics {
    Diagnostics::single(format!("`{}`: {cause}", path.display()))
}

/// A text file. Bytes in a legacy encoding are let through, since they are usually in comments.
pub(super) struct Text(SourceFile);

impl Text {
    pub fn load(path: &Path) -> Result<Self, Diagnostics> {
        Self::load_up_to(path, MAX_TEXT_MIB)
    }

    pub fn load_up_to(path: &Path, max_mib: u64) -> Result<Self, Diagnostics> {
        let decoded = encoding_rs::UTF_8.decode(&read_bytes(path, max_mib)?).0.into_owned();
        let text = Self(SourceFile::new(path.display().to_string(), decoded));
        let binary_line = text.lines().find(|(_, line)| line.contains('\0')).map(|it| it.0);
        match binary_line {
            Some(line) => Err(text.fault_at(line, NOT_TEXT)),
            None => Ok(text),
        }
    }

    pub fn as_str(&self) -> &str {
        self.0.text()
    }

    /// Each line, trimmed, with its number. Files that were joined have byte-order marks inside.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.as_str().lines().map(|it| it.trim_start_matches('\u{feff}').trim()))
    }

    /// Refuses a name that lost characters in decoding.
    pub fn check_name(&self, line: usize, name: &str) -> Result<(), Diagnostics> {
        match name.contains(char::REPLACEMENT_CHARACTER) {
            true => Err(self.fault_at(line, format!("`{name}`: {NOT_TEXT}"))),
            false => Ok(()),
        }
    }

    pub fn fault(&self, cause: impl Display) -> Diagnostics {
        fault_in(Path::new(self.0.name()), cause)
    }

    pub fn fault_at(&self, line: usize, cause: impl Display) -> Diagnostics {
        Diagnostics::at_line(&self.0, line, cause.to_string(), None)
    }
}
