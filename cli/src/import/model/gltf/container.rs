//! Finding the JSON and the binary chunk in a file.

use std::borrow::Cow;
use std::ops::Range;

const HEADER_BYTES: usize = 12;

pub(super) struct Container<'a> {
    pub json: Cow<'a, str>,
    pub is_text: bool,
    /// Where the binary chunk lies in the file.
    pub binary: Option<Range<usize>>,
}

impl<'a> Container<'a> {
    /// The content decides the format, since tools mix up `.glb` and `.gltf`.
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        if !bytes.starts_with(b"glTF") {
            let json = encoding_rs::UTF_8.decode(bytes).0;
            return match json.trim_start().starts_with('{') {
                true => Ok(Self { json, is_text: true, binary: None }),
                false if json.starts_with("version https://git-lfs") => {
                    Err("it is a Git LFS pointer; run `git lfs pull`".into())
                }
                false => Err("it is neither a .glb file nor JSON".into()),
            };
        }
        if let Some(version) = word(bytes, 4).filter(|&it| it != 2) {
            return Err(format!("it is glTF {version}; export it as glTF 2"));
        }
        let json = chunk(bytes, HEADER_BYTES, b"JSON")?.ok_or("its first chunk is not JSON")?;
        let binary = chunk(bytes, json.end, b"BIN\0")?;
        Ok(Self { json: encoding_rs::UTF_8.decode(&bytes[json]).0, is_text: false, binary })
    }
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The body of the chunk that starts `at`, if there is one of this kind.
fn chunk(bytes: &[u8], at: usize, kind: &[u8]) -> Result<Option<Range<usize>>, String> {
    let start = at + 8;
    match word(bytes, at).filter(|_| bytes.get(at + 4..start) == Some(kind)) {
        Some(length) if length > bytes.len() - start => {
            Err(format!("it is cut short: the chunk at byte {at} should have {length} bytes"))
        }
        length => Ok(length.map(|length| start..start + length)),
    }
}
