//! Key files, which hold a secret of 32 bytes as 64 hexadecimal digits.

use std::fs::{self, File, OpenOptions};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use rollgas::SourceFile;
use rollgas::netplay::Identity;

use crate::Error;

/// A wrong path may name a huge file or a device, so no more than this is read.
const MAX_BYTES: u64 = 256;

/// Reads a key. An error never quotes the file, which may hold some other secret.
pub(crate) fn read(path: &Path) -> Result<[u8; 32], Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes))
        .map_err(|cause| format!("cannot read the key `{}`: {cause}", path.display()))?;
    let why = || format!("`{}` is not a key, which is 64 hexadecimal digits", path.display());
    let file = SourceFile::from_bytes("", &bytes).ok();
    Ok(file.and_then(|it| parse(it.text().trim().as_bytes())).ok_or_else(why)?)
}

fn parse(text: &[u8]) -> Option<[u8; 32]> {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|it| it as u8);
    let pairs = text.chunks(2).map(|it| Some(digit(it[0])? << 4 | digit(*it.get(1)?)?));
    pairs.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The identity in a key file. If there is no such file, this makes one that only its owner can read.
pub(crate) fn identity(path: &Path) -> Result<Identity, Error> {
    let failed = |cause| format!("cannot write the key `{}`: {cause}", path.display());
    let identity = Identity::generate()?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = match options.write(true).create_new(true).open(path) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
            return read(path).map(Identity::from_secret);
        }
        opened => opened.map_err(failed)?,
    };
    let digits: String = identity.secret().iter().map(|byte| format!("{byte:02x}")).collect();
    if let Err(cause) = file.write_all((digits + "\n").as_bytes()).and_then(|()| file.sync_all()) {
        // Half a key would be refused on every later run.
        _ = fs::remove_file(path);
        return Err(failed(cause).into());
    }
    Ok(identity)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_reads_the_same_as_windows_saves_it() {
        let marked = format!("\u{feff}{}\r\n", "0aF1".repeat(16));
        let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        for bytes in [utf16, marked.into_bytes()] {
            fs::write(&file, bytes).unwrap();
            assert_eq!(read(file.path()).unwrap()[..], [0x0a, 0xf1].repeat(16));
        }
    }
}
