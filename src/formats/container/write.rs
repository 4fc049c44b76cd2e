//! Writing parts.

use std::io::Write;

use twox_hash::XxHash3_64;

use super::{BLOCK_BYTES, END, FORMAT_VERSION, FileError, FileKind, MAX_BYTES, Put, SIGNATURE};

pub(crate) struct PartWriter<W> {
    pub out: W,
    checksum: u64,
    stored: u64,
    unpacked: u64,
}

impl<W: Write> PartWriter<W> {
    pub fn new(mut out: W, kind: FileKind) -> Result<Self, FileError> {
        let mut opening = SIGNATURE.to_vec();
        opening.put(kind.letter()).put(FORMAT_VERSION);
        out.write_all(&opening)?;
        let checksum = XxHash3_64::oneshot(&opening);
        Ok(Self { out, checksum, stored: opening.len() as u64, unpacked: 0 })
    }

    /// Writes one part. A reader that does not know `tag` skips the part only if `tag` is a
    /// lower-case letter.
    pub fn part(&mut self, tag: u8, content: &[u8]) -> Result<(), FileError> {
        self.unpacked += content.len() as u64;
        FileError::check_limit("unpacked bytes", self.unpacked, MAX_BYTES)?;
        let mut blocks = Vec::new();
        for block in content.chunks(BLOCK_BYTES) {
            blocks.put_counted(lz4_flex::block::compress(block));
        }
        let mut part = vec![tag];
        part.put(content.len() as u32).put_counted(blocks);
        self.checksum = XxHash3_64::oneshot_with_seed(self.checksum, &part);
        part.put(self.checksum);
        self.stored += part.len() as u64;
        FileError::check_limit("bytes", self.stored, MAX_BYTES)?;
        Ok(self.out.write_all(&part)?)
    }

    pub fn finish(mut self) -> Result<W, FileError> {
        self.part(END, &[])?;
        self.out.flush()?;
        Ok(self.out)
    }
}
