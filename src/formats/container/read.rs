//! Reading a file's parts, up to the first that is damaged.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use twox_hash::XxHash3_64;

use super::{
    BLOCK_BYTES, END, FORMAT_VERSION, Fields, FileError, FileKind, MAX_BYTES, OPENING_BYTES,
    SIGNATURE,
};

/// Reads a whole file, but stops after the opening if the file is foreign or too large.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, FileError> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    (&mut file).take(OPENING_BYTES as u64).read_to_end(&mut bytes)?;
    opening(&bytes)?;
    FileError::check_limit("bytes", file.metadata()?.len(), MAX_BYTES)?;
    // A pipe does not know its size beforehand.
    file.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl FileKind {
    /// Identifies a file from its first bytes.
    ///
    /// # Errors
    /// The bytes are not a rollgas file, or are in a later format.
    pub fn of(bytes: &[u8]) -> Result<Self, FileError> {
        opening(bytes)
    }
}

fn opening(bytes: &[u8]) -> Result<FileKind, FileError> {
    let cut = |_| FileError::damaged(format_args!("it has only {} bytes", bytes.len()));
    let Some(rest) = bytes.strip_prefix(&SIGNATURE) else {
        return Err(match bytes {
            [] => FileError::damaged("it is empty"),
            _ if SIGNATURE.starts_with(bytes) => cut(FileError::Foreign),
            [0x89, b'R', b'G', b'S', ..] => FileError::damaged("it was copied as if it were text"),
            _ => FileError::Foreign,
        });
    };
    let mut fields = Fields(rest);
    let (letter, version) = (fields.take().map_err(cut)?, fields.take::<u16>().map_err(cut)?);
    if version > FORMAT_VERSION {
        let what =
            format!("it is in format {version}, and this build reads up to {FORMAT_VERSION}");
        return Err(FileError::Newer(what));
    }
    FileKind::from_letter(letter).ok_or_else(|| unknown("kind", letter))
}

fn unknown(what: &str, letter: u8) -> FileError {
    FileError::Newer(format!("its {what} `{}` is unknown here", letter.escape_ascii()))
}

pub(crate) struct Part<'a> {
    pub tag: u8,
    /// Whether the part is laid out as release 1 wrote it.
    pub is_format_1: bool,
    pub unpacked: usize,
    blocks: &'a [u8],
}

impl Part<'_> {
    /// Decompresses the part. Memory grows a block at a time, so a false length allocates nothing
    /// extra.
    pub fn unpack(&self) -> Result<Vec<u8>, FileError> {
        let (mut blocks, mut content) = (Fields(self.blocks), Vec::new());
        while content.len() < self.unpacked {
            let start = content.len();
            content.resize(self.unpacked.min(start + BLOCK_BYTES), 0);
            let filled = lz4_flex::block::decompress_into(blocks.counted()?, &mut content[start..]);
            if filled.ok() != Some(content.len() - start) {
                return Err(FileError::damaged("a part does not unpack"));
            }
        }
        Ok(content)
    }

    /// Skips a part that the reader does not know. Fails unless its tag marks it as optional.
    pub fn skip(&self) -> Result<(), FileError> {
        if self.tag.is_ascii_lowercase() { Ok(()) } else { Err(unknown("part", self.tag)) }
    }
}

/// A file's intact parts.
pub(crate) struct Parts<'a> {
    pub kind: FileKind,
    /// The parts before any damage.
    pub intact: Vec<Part<'a>>,
    /// Why reading stopped before a proper end, if it did.
    pub damage: Option<String>,
}

impl<'a> Parts<'a> {
    /// Splits a file into parts, and checks their checksums and sizes without unpacking them.
    pub fn read(bytes: &'a [u8]) -> Result<Self, FileError> {
        let kind = opening(bytes)?;
        FileError::check_limit("bytes", bytes.len() as u64, MAX_BYTES)?;
        let (opening, rest) = bytes.split_at(OPENING_BYTES);
        let is_format_1 = opening.ends_with(&1_u16.to_le_bytes());
        let (mut checksum, mut rest) = (XxHash3_64::oneshot(opening), Fields(rest));
        let (mut intact, mut unpacked) = (Vec::new(), 0);
        let damage = loop {
            let start = bytes.len() - rest.0.len();
            let Ok((part, stored_checksum)) = next_part(&mut rest, is_format_1) else {
                break Some(match start == bytes.len() {
                    true => format!("it stops at byte {start}, before its end mark"),
                    false => format!("it stops inside the part at byte {start}"),
                });
            };
            let end = bytes.len() - rest.0.len();
            checksum = XxHash3_64::oneshot_with_seed(checksum, &bytes[start..end - 8]);
            if checksum != stored_checksum {
                break Some(format!("the part at byte {start} fails its checksum"));
            }
            if part.tag == END {
                break (end < bytes.len()).then(|| format!("it runs on past its end, byte {end}"));
            }
            unpacked += part.unpacked as u64;
            FileError::check_limit("unpacked bytes", unpacked, MAX_BYTES)?;
            intact.push(part);
        };
        Ok(Self { kind, intact, damage })
    }

    /// Finds the one required part of a snapshot or save game. The file must be undamaged.
    pub fn only(bytes: &'a [u8], wanted: FileKind, tag: u8) -> Result<Part<'a>, FileError> {
        let parts = Self::read(bytes)?;
        if parts.kind != wanted {
            return Err(FileError::Kind { found: parts.kind, wanted });
        }
        if let Some(damage) = parts.damage {
            return Err(FileError::Damaged(damage));
        }
        parts.intact.iter().filter(|part| part.tag != tag).try_for_each(Part::skip)?;
        let part = parts.intact.into_iter().find(|part| part.tag == tag);
        part.ok_or_else(|| FileError::damaged("it holds no state"))
    }
}

fn next_part<'a>(rest: &mut Fields<'a>, is_format_1: bool) -> Result<(Part<'a>, u64), FileError> {
    let (tag, unpacked) = (rest.take()?, rest.take::<u32>()? as usize);
    Ok((Part { tag, is_format_1, unpacked, blocks: rest.counted()? }, rest.take()?))
}
