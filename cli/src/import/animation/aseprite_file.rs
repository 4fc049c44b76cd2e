//! The parts of an Aseprite file that an import uses.

use aseprite_loader::binary::chunks::slice::{SliceChunk, parse_slice_chunk};
use aseprite_loader::binary::chunks::tags::{Tag, parse_tags_chunk};
use aseprite_loader::binary::header::{Header, parse_header};

const FRAME_HEADER_BYTES: usize = 16;
const FRAME_MAGIC: [u8; 2] = 0xF1FA_u16.to_le_bytes();
const CHUNK_HEADER_BYTES: usize = 6;
const TAGS_CHUNK: u16 = 0x2018;
const SLICE_CHUNK: u16 = 0x2022;
/// The limit on tag and slice chunks, which take several times their size once they are read.
const MAX_USED_MIB: usize = 16;

pub(super) struct Sprite<'a> {
    pub header: Header,
    /// Each picture's milliseconds. There is at least one.
    pub durations: Vec<u16>,
    pub tags: Vec<Tag<'a>>,
    /// Each one's keys are in order of picture.
    pub slices: Vec<SliceChunk<'a>>,
}

impl<'a> Sprite<'a> {
    /// Steps over the chunks itself, because the crate's reader of whole files can panic on damaged
    /// palettes and user data, which an import has no use for.
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let (mut rest, header) = parse_header(bytes)
            .ok()
            .filter(|(_, header)| header.frames > 0)
            .ok_or("it does not start as an Aseprite file does")?;
        let mut sprite = Self { header, durations: vec![], tags: vec![], slices: vec![] };
        let mut used = 0;
        for number in 1..=header.frames {
            let start = bytes.len() - rest.len();
            let damaged = |what: &str| format!("frame {number}, from byte {start}: {what}");
            let (frame, mut chunks) = take_block::<FRAME_HEADER_BYTES>(&mut rest)
                .filter(|(frame, _)| frame[4..6] == FRAME_MAGIC)
                .ok_or_else(|| damaged("it is cut short or damaged"))?;
            sprite.durations.push(u16::from_le_bytes([frame[8], frame[9]]));
            while !chunks.is_empty() {
                let (chunk, data) = take_block::<CHUNK_HEADER_BYTES>(&mut chunks)
                    .ok_or_else(|| damaged("a chunk has the wrong size"))?;
                let kind = u16::from_le_bytes([chunk[4], chunk[5]]);
                if matches!(kind, TAGS_CHUNK | SLICE_CHUNK) {
                    used += data.len();
                    if used > MAX_USED_MIB << 20 {
                        return Err(format!(
                            "its tags and slices may take at most {MAX_USED_MIB} MiB"
                        ));
                    }
                    sprite.add_chunk(kind, data).map_err(damaged)?;
                }
            }
        }
        Ok(sprite)
    }

    fn add_chunk(&mut self, kind: u16, data: &'a [u8]) -> Result<(), &'static str> {
        if kind == TAGS_CHUNK {
            self.tags.extend(parse_tags_chunk(data).map_err(|_| "the tags are damaged")?.1.tags);
        } else {
            let (_, mut slice) = parse_slice_chunk(data).map_err(|_| "a slice is damaged")?;
            slice.slice_keys.sort_by_key(|key| key.frame_number);
            self.slices.push(slice);
        }
        Ok(())
    }
}

/// Takes a frame or a chunk, which starts with its whole size. Gives its header and its body.
fn take_block<'a, const HEADER: usize>(
    bytes: &mut &'a [u8],
) -> Option<(&'a [u8; HEADER], &'a [u8])> {
    let size = u32::from_le_bytes(*bytes.first_chunk()?);
    bytes.split_off(..size as usize)?.split_first_chunk()
}
