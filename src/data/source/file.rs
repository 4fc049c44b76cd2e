//! Finding users' files and turning their bytes into text.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Diagnostic, Diagnostics, SourceFile};

const HOW_TO_SAVE: &str = "save the file as plain text, in UTF-8 (\"CSV UTF-8\" in a spreadsheet) \
    or in UTF-16 with a byte-order mark";

impl SourceFile {
    /// The largest file that is read: 64 MiB.
    pub const MAX_BYTES: u64 = 64 << 20;

    /// Reads a file, as [`from_bytes`](Self::from_bytes) does.
    ///
    /// # Errors
    /// The file cannot be read, is too large, or is not UTF-8 or UTF-16 text.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        check_size(&name, file.metadata().map_or(0, |metadata| metadata.len()))?;
        let mut bytes = Vec::new();
        // A pipe or a device does not know its size beforehand.
        let mut bounded = file.take(Self::MAX_BYTES + 1);
        bounded.read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
        Self::from_bytes(name, &bytes)
    }

    /// Decodes UTF-8, or UTF-16 that starts with a byte-order mark.
    ///
    /// # Errors
    /// There are more than [`MAX_BYTES`](Self::MAX_BYTES), or they are not text in those encodings.
    /// The error gives the line and column of the first bad byte.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostics> {
        let name = name.into();
        check_size(&name, bytes.len() as u64)?;
        let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
        // Bad bytes decode to U+FFFD. A zero byte is valid UTF-8, but no text file holds one.
        let is_bad = |it| it == '\0' || had_errors && it == char::REPLACEMENT_CHARACTER;
        let Some(bad) = text.find(is_bad) else { return Ok(Self::new(name, text)) };
        let file = Self::new(name, &text[..text.ceil_char_boundary(bad + 1)]);
        let end = file.text().len();
        let error = Diagnostic::new(
            "the file is not valid UTF-8 or UTF-16 text at this point",
            Some(HOW_TO_SAVE),
        );
        Err(error.at(&file, end - 1..end).into())
    }
}

fn check_size(name: &str, size: u64) -> Result<(), Diagnostics> {
    if size <= SourceFile::MAX_BYTES {
        return Ok(());
    }
    let limit = SourceFile::MAX_BYTES >> 20;
    let message = format!("the file has at least {size} bytes, and the limit is {limit} MiB");
    Err(Diagnostic::new(&message, None).in_file(name).into())
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostics {
    Diagnostics::single(format!("cannot read `{}`: {error}", path.display()))
}

/// The files and folders that Cargo and its tools keep beside a manifest.
const CARGO_FILES: [&str; 10] = [
    "Cargo.toml",
    "target",
    "clippy.toml",
    "Cross.toml",
    "deny.toml",
    "Makefile.toml",
    "rust-toolchain.toml",
    "rustfmt.toml",
    "taplo.toml",
    "Trunk.toml",
];

/// Checks the text of `Cargo.toml`, since a game may keep rules about cargo in a file of that name.
fn is_cargo_project(folder: &Path) -> bool {
    let opens_manifest =
        |line: &str| ["[package", "[workspace"].iter().any(|it| line.trim_start().starts_with(it));
    let manifest = folder.join("Cargo.toml");
    manifest.is_file()
        && SourceFile::load(manifest).is_ok_and(|it| it.text().lines().any(opens_manifest))
}

/// Whether a file or folder is hidden, or belongs to Cargo.
fn is_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || CARGO_FILES.iter().any(|it| name == *it) && path.parent().is_some_and(is_cargo_project)
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

/// The file at `path`, or every `.toml` file under that folder that is not skipped, sorted by path.
pub(crate) fn toml_files(path: &Path) -> Result<Vec<PathBuf>, Diagnostics> {
    if !fs::metadata(path).map_err(|error| unreadable(path, &error))?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_wanted = |it: &Path| it == path || !is_skipped(it) && (it.is_dir() || is_toml(it));
    // Links can lead to one file or folder twice.
    let mut seen = BTreeSet::new();
    let mut is_new = |it: &Path| it.canonicalize().map_or(true, |real| seen.insert(real));
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|it| is_wanted(it.path()) && is_new(it.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            // A loop of links is harmless, and so is a broken link such as an editor's lock file.
            Err(error) => {
                let at = error.path().unwrap_or(path);
                if let Some(cause) = error.io_error().filter(|_| is_wanted(at)) {
                    return Err(unreadable(at, cause));
                }
            }
        }
    }
    if files.is_empty() {
        return Err(Diagnostics::single(format!("`{}` holds no .toml files", path.display())));
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(bytes: &[u8]) -> Diagnostic {
        SourceFile::from_bytes("a", bytes).unwrap_err().iter().next().unwrap().clone()
    }

    fn utf16(text: &str) -> [Vec<u8>; 2] {
        [u16::to_le_bytes, u16::to_be_bytes]
            .map(|order| text.encode_utf16().flat_map(order).collect())
    }

    #[test]
    fn every_way_of_saving_a_text_reads_the_same() {
        let clean = "a = 'é火🔥\u{fffd}'\nb = 2\n";
        for (ending, tail) in [("\n", ""), ("\r\n", "\u{1a}"), ("\r", "\u{1a}\r\n")] {
            let text = format!("{}{tail}", clean.replace('\n', ending));
            let text = if ending == "\r" { text.replace('é', "e\u{301}") } else { text };
            let marked = format!("\u{feff}{text}");
            for bytes in utf16(&marked).into_iter().chain([marked.into(), text.into()]) {
                assert_eq!(SourceFile::from_bytes("a", &bytes).unwrap().text(), clean);
            }
        }
    }

    #[test]
    fn other_bytes_are_refused_with_the_place_and_the_fix() {
        let [little, big] = utf16("a = 1\n");
        for (what, bytes, line, column) in [
            ("Windows-1252", &b"a = 1\r\n# caf\xE9\r\n"[..], 2, 6),
            ("UTF-16LE without its mark", &little, 1, 2),
            ("UTF-16BE without its mark", &big, 1, 1),
            ("UTF-16 cut short", b"\xFF\xFEa\0b", 1, 2),
            ("UTF-32", b"\xFF\xFE\0\0a\0\0\0", 1, 1),
            ("a workbook", b"PK\x03\x04\x14\0", 1, 6),
        ] {
            let error = refusal(bytes);
            assert_eq!((error.line(), error.column()), (Some(line), Some(column)), "{what}");
            assert_eq!(error.help(), Some(HOW_TO_SAVE), "{what}");
        }
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(SourceFile::MAX_BYTES * 2).unwrap();
        let error = SourceFile::load(file.path()).unwrap_err().to_string();
        assert!(error.contains("134217728 bytes") && error.contains("64 MiB"), "{error}");
    }

    #[test]
    fn a_folder_gives_its_visible_toml_files_once_and_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        assert!(toml_files(root).unwrap_err().to_string().contains("no .toml files"));
        for name in ["z.toml", "b/c.TOML", "a.toml", ".git/x.toml", "._a.toml", "notes.txt"] {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), "").unwrap();
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(root, root.join("b/loop")).unwrap();
        let expected = ["a.toml", "b/c.TOML", "z.toml"].map(|name| root.join(name));
        assert_eq!(toml_files(root).unwrap(), expected);
        assert_eq!(toml_files(&root.join("notes.txt")).unwrap(), [root.join("notes.txt")]);
        assert!(toml_files(&root.join("absent")).unwrap_err().to_string().contains("absent"));
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_and_only_a_broken_one_to_rules_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let (game, shared) = (folder.path().join(".game"), folder.path().join("shared"));
        [&game, &shared].into_iter().for_each(|it| fs::create_dir(it).unwrap());
        fs::write(shared.join("a.toml"), "").unwrap();
        let link = |name, to| std::os::unix::fs::symlink(to, game.join(name)).unwrap();
        link("a.txt", "../shared/a.toml");
        link("b", "../shared");
        link("c", "../shared");
        link("d.toml", "../shared/a.toml");
        link(".#lock.toml", "absent");
        link("notes", "absent");
        assert_eq!(toml_files(&game).unwrap(), [game.join("b/a.toml")]);
        link("lost.toml", "absent");
        assert!(toml_files(&game).unwrap_err().to_string().contains("lost.toml"));
    }
}
