//! The envelope, written a second time from the manual, to make files that no writer would.

use twox_hash::XxHash3_64;

const OPENING: usize = 11;
const BLOCK: usize = 65_000;

#[derive(Clone)]
pub struct Forgery {
    pub opening: Vec<u8>,
    pub parts: Vec<(u8, Vec<u8>)>,
}

fn take_u32(bytes: &mut &[u8]) -> usize {
    u32::from_le_bytes(bytes.split_off(..4).unwrap().try_into().unwrap()) as usize
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

impl Forgery {
    pub fn open(file: &[u8]) -> Self {
        let (opening, mut rest) = file.split_at(OPENING);
        let mut parts = Vec::new();
        while let Some(&tag) = rest.split_off_first() {
            let (unpacked, stored) = (take_u32(&mut rest), take_u32(&mut rest));
            let (mut blocks, mut content) = (rest.split_off(..stored).unwrap(), Vec::new());
            while content.len() < unpacked {
                let length = take_u32(&mut blocks);
                let block = blocks.split_off(..length).unwrap();
                content.extend(lz4_flex::block::decompress(block, BLOCK).unwrap());
            }
            rest = &rest[8..];
            parts.push((tag, content));
        }
        Self { opening: opening.to_vec(), parts }
    }

    /// The first part with this tag.
    pub fn part(&mut self, tag: u8) -> &mut Vec<u8> {
        &mut self.parts.iter_mut().find(|part| part.0 == tag).unwrap().1
    }

    pub fn seal(&self) -> Vec<u8> {
        self.seal_claiming(|content| content.len() as u32)
    }

    /// As `seal`, with each part's unpacked length as `claim` gives it.
    pub fn seal_claiming(&self, claim: impl Fn(&[u8]) -> u32) -> Vec<u8> {
        let (mut file, mut checksum) = (self.opening.clone(), XxHash3_64::oneshot(&self.opening));
        for (tag, content) in &self.parts {
            let blocks = content.chunks(BLOCK).map(lz4_flex::block::compress);
            let blocks: Vec<u8> = blocks.flat_map(|block| counted(&block)).collect();
            let part = [&[*tag][..], &claim(content).to_le_bytes(), &counted(&blocks)].concat();
            checksum = XxHash3_64::oneshot_with_seed(checksum, &part);
            file.extend(part.into_iter().chain(checksum.to_le_bytes()));
        }
        file
    }
}
