//! The envelope that every stored format shares: a signature, then compressed, checksummed parts.
//!
//! Each part's checksum is seeded with the previous one, so a part that is dropped or moved is
//! detected.

mod error;
mod fields;
mod read;
mod write;

pub use self::error::{FileError, FileKind};
pub(crate) use self::{
    fields::{Fields, Put},
    read::{Part, Parts, read_file},
    write::PartWriter,
};

/// As in PNG, the bytes around the name reveal a file that was copied in text mode.
const SIGNATURE: [u8; 8] = *b"\x89RGS\r\n\x1a\n";
/// The version of the files' layout. It is independent of `SIMULATION_VERSION`.
const FORMAT_VERSION: u16 = 2;
/// The length of a file's opening: the signature, the kind and the format version.
const OPENING_BYTES: usize = SIGNATURE.len() + 3;

/// The most bytes in a file, both as stored and unpacked.
pub(crate) const MAX_BYTES: u64 = 512 << 20;

/// Below 64 KiB, LZ4 packs to the same bytes on 32-bit and 64-bit platforms.
const BLOCK_BYTES: usize = 65_000;

/// The part that closes a file.
const END: u8 = b'E';
