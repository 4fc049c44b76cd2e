//! Bytes that arrive whole and in order over a lossy link.
//!
//! There are no timers. A sender keeps cycling through the unacknowledged chunks, so a lost chunk
//! is sent again sooner than the receiver could ask for it.

use serde::{Deserialize, Serialize};

const CHUNK_BYTES: u64 = 1000;
/// How far a sender may be past what has been acknowledged.
const WINDOW: u64 = 64 * CHUNK_BYTES;
const MAX_EARLY_CHUNKS: usize = 192;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Chunk {
    offset: u64,
    bytes: Vec<u8>,
}

/// The part of a stream that is still kept.
#[derive(Default)]
pub(super) struct ByteStream {
    base: u64,
    bytes: Vec<u8>,
    /// Chunks that arrived out of order.
    early: Vec<Chunk>,
}

impl ByteStream {
    pub fn starting_at(base: u64) -> Self {
        Self { base, ..Self::default() }
    }

    pub fn end(&self) -> u64 {
        self.base + self.bytes.len() as u64
    }

    /// The bytes from `offset` on; none if it is no longer kept.
    pub fn since(&self, offset: u64) -> &[u8] {
        let start = offset.checked_sub(self.base).and_then(|it| usize::try_from(it).ok());
        start.and_then(|it| self.bytes.get(it..)).unwrap_or_default()
    }

    pub fn append(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    /// Takes in a chunk, unless the stream already reaches `limit`. Returns whether it has grown.
    pub fn insert(&mut self, chunk: Chunk, limit: u64) -> bool {
        let before = self.end();
        let is_known =
            |it: &Chunk| it.offset == chunk.offset && it.bytes.len() >= chunk.bytes.len();
        let has_room = chunk.offset <= before || self.early.len() < MAX_EARLY_CHUNKS;
        if before < limit
            && chunk.offset < before + WINDOW
            && has_room
            && !self.early.iter().any(is_known)
        {
            self.early.push(chunk);
        }
        while let Some(index) = self.early.iter().position(|it| it.offset <= self.end()) {
            let Chunk { offset, bytes } = self.early.swap_remove(index);
            let known = usize::try_from(self.end() - offset).ok();
            self.append(known.and_then(|it| bytes.get(it..)).unwrap_or_default());
        }
        self.end() > before
    }

    /// Discards the bytes before `offset`, once there are enough of them to be worth moving the
    /// rest.
    pub fn forget_before(&mut self, offset: u64) {
        let count = offset.clamp(self.base, self.end()) - self.base;
        if 2 * count >= self.bytes.len() as u64 {
            self.bytes.drain(..count as usize);
            self.base += count;
        }
    }

    pub fn truncate(&mut self, end: u64) {
        self.bytes.truncate(end.saturating_sub(self.base) as usize);
        self.early.clear();
    }
}

/// How far one receiver has got with one stream.
#[derive(Default)]
pub(super) struct Sender {
    pub acknowledged: u64,
    cursor: u64,
    turns: u8,
}

impl Sender {
    pub fn acknowledge(&mut self, offset: u64) {
        self.acknowledged = self.acknowledged.max(offset);
    }

    /// Up to `burst` chunks to send now, none of them twice.
    pub fn chunks(&mut self, stream: &ByteStream, burst: u64) -> Vec<Chunk> {
        let waiting = stream.since(self.acknowledged);
        let waiting = &waiting[..waiting.len().min(WINDOW as usize)];
        let count = (waiting.len() as u64).div_ceil(CHUNK_BYTES);
        let mut next = self.cursor.saturating_sub(self.acknowledged) / CHUNK_BYTES;
        next = if next < count && count > burst { next } else { 0 };
        let mut places: Vec<_> = (next..count.min(next + burst)).collect();
        self.cursor = self.acknowledged.saturating_add((next + places.len() as u64) * CHUNK_BYTES);
        // The first missing chunk holds up all the rest, so in a long cycle it is sent more often.
        self.turns = (self.turns + 1) % 4;
        places.extend((next > 0 && self.turns == 0).then_some(0));
        let chunk = |place: u64| Chunk {
            offset: self.acknowledged + place * CHUNK_BYTES,
            bytes: waiting
                .chunks(CHUNK_BYTES as usize)
                .nth(place as usize)
                .unwrap_or_default()
                .to_vec(),
        };
        places.into_iter().map(chunk).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]

        #[test]
        fn every_byte_arrives_in_order_whatever_is_lost(length in 0..150_000_usize, losses: u64, burst in 1..5_u64) {
            let bytes: Vec<_> = (0..length).map(|it| (it % 251) as u8).collect();
            let (mut sent, mut received, mut sender) = <(ByteStream, ByteStream, Sender)>::default();
            sent.append(&bytes);
            let mut turn = 0_u32;
            for _ in 0..20_000 {
                for chunk in sender.chunks(&sent, burst).into_iter().rev() {
                    turn += 1;
                    if (losses | 1).rotate_right(turn % 61) & 1 == 1 {
                        received.insert(chunk, u64::MAX);
                    }
                }
                sender.acknowledge(received.end());
            }
            prop_assert!(received.since(0) == bytes);
        }
    }

    #[test]
    fn a_receiver_holds_little_that_it_cannot_use() {
        let mut stream = ByteStream::default();
        for offset in (1..100_000).chain([u64::MAX]) {
            assert!(!stream.insert(Chunk { offset, bytes: vec![7] }, u64::MAX));
        }
        assert_eq!(stream.early.len(), MAX_EARLY_CHUNKS);
        assert!(stream.insert(Chunk { offset: 0, bytes: vec![7] }, 1));
        assert!(!stream.insert(Chunk { offset: stream.end(), bytes: vec![7] }, 1));
    }
}
