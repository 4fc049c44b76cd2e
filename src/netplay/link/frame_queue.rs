//! A queue with one row of bytes per frame, and its compression for the wire.
//!
//! The run-length coding is that of GGRS's input payloads. GGRS's own decoder trusts its input.

use std::collections::VecDeque;

use super::wire::EncodedFrames;

/// Rows of equal width for consecutive frames. The oldest can be dropped.
#[derive(Debug)]
pub(super) struct FrameQueue {
    width: usize,
    first: u32,
    bytes: VecDeque<u8>,
}

impl FrameQueue {
    pub fn new(width: usize) -> Self {
        Self { width, first: 0, bytes: VecDeque::new() }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The frame after the newest row.
    pub fn end(&self) -> u32 {
        self.first + (self.bytes.len() / self.width) as u32
    }

    pub fn push(&mut self, row: &[u8]) {
        debug_assert_eq!(row.len(), self.width);
        self.bytes.extend(row);
    }

    pub fn forget_before(&mut self, frame: u32) {
        let frame = frame.clamp(self.first, self.end());
        self.bytes.drain(..(frame - self.first) as usize * self.width);
        self.first = frame;
    }

    /// Copies up to `count` rows from frame `start`. The result is empty if the queue lacks that
    /// frame.
    pub fn copy(&self, start: u32, count: u32) -> Vec<u8> {
        if !(self.first..self.end()).contains(&start) {
            return Vec::new();
        }
        let from = (start - self.first) as usize * self.width;
        self.bytes.range(from..).take(count as usize * self.width).copied().collect()
    }

    /// The row before `frame`, or zeros if `frame` is 0.
    pub fn before(&self, frame: u32) -> Vec<u8> {
        frame.checked_sub(1).map_or_else(|| vec![0; self.width], |last| self.copy(last, 1))
    }

    /// Compresses up to `count` rows from `start`, or fewer to fit `budget` bytes. Also returns how
    /// many it took.
    pub fn encode(&self, start: u32, count: u32, budget: usize) -> (EncodedFrames, u32) {
        let mut rows = self.copy(start, count);
        for at in (self.width..rows.len()).rev() {
            rows[at] ^= rows[at - self.width];
        }
        let (rows, count) = pack_within(&rows, self.width, budget);
        (EncodedFrames { start, rows }, count)
    }

    /// Appends the new rows in `encoded`. Rows after a gap are ignored, since a later packet
    /// repeats them. Returns `None` if the rows are malformed or more than `limit`.
    pub fn merge(&mut self, encoded: &EncodedFrames, limit: u32) -> Option<()> {
        let mut rows = unpack(&encoded.rows, limit as usize * self.width)?;
        if !rows.len().is_multiple_of(self.width) {
            return None;
        }
        for at in self.width..rows.len() {
            rows[at] ^= rows[at - self.width];
        }
        if let Some(known) = self.end().checked_sub(encoded.start) {
            rows.chunks(self.width).skip(known as usize).for_each(|row| self.push(row));
        }
        Some(())
    }
}

/// Packs the leading records that fit `budget`, one at least, and says how many.
fn pack_within(records: &[u8], width: usize, budget: usize) -> (Vec<u8>, u32) {
    let mut count = records.len() / width;
    loop {
        let packed = pack(&records[..count * width]);
        if packed.len() <= budget || count <= 1 {
            return (packed, count as u32);
        }
        count = (count * budget / packed.len()).clamp(1, count - 1);
    }
}

/// Run-length encodes `bytes`. Each run has a varint header: `length << 2 | 1` for zeros, `length
/// << 2 | 3` for 0xFF bytes, and `length << 1` for literal bytes, which follow.
pub(super) fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::with_capacity(bytes.len() / 2);
    for run in bytes.chunk_by(|a, b| (*a == 0) == (*b == 0)) {
        let zeros = run[0] == 0;
        let mut header = if zeros { run.len() << 2 | 1 } else { run.len() << 1 };
        while header > 0x7F {
            packed.push(header as u8 | 0x80);
            header >>= 7;
        }
        packed.push(header as u8);
        if !zeros {
            packed.extend(run);
        }
    }
    packed
}

/// Reverses [`pack`]. Returns `None` if `packed` is truncated or holds more than `limit` bytes.
pub(super) fn unpack(mut packed: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while !packed.is_empty() {
        let digits = packed.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
        let header = packed.split_off(..digits)?;
        let header = header.iter().rfold(0, |high, byte| high << 7 | usize::from(byte & 0x7F));
        let repeats = header & 1 == 1;
        let length = if repeats { header >> 2 } else { header >> 1 };
        if bytes.len() + length > limit {
            return None;
        }
        if repeats {
            bytes.resize(bytes.len() + length, if header & 2 == 0 { 0 } else { 0xFF });
        } else {
            bytes.extend(packed.split_off(..length)?);
        }
    }
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn runs_read_as_their_headers_say() {
        assert_eq!(unpack(&[0b1101, 0b100, 7, 8, 0b1011], 7), Some(vec![0, 0, 0, 7, 8, 255, 255]));
        assert_eq!(unpack(&[0b1101], 2), None);
        assert_eq!(unpack(&[0x80], 100), None);
        assert_eq!(unpack(&[0b100, 7], 100), None);
    }

    #[test]
    fn rows_merge_once_and_never_across_a_gap() {
        let (mut sent, mut received) = (FrameQueue::new(2), FrameQueue::new(2));
        (0..6).for_each(|frame| sent.push(&[frame, 9]));
        for (start, end) in [(3, 0), (0, 3), (1, 4), (0, 4), (5, 4), (3, 6)] {
            received.merge(&sent.encode(start, 3, 100).0, 3).unwrap();
            assert_eq!(received.end(), end);
        }
        assert_eq!(received.copy(0, 6), sent.copy(0, 6));
    }

    proptest! {
        #[test]
        fn packing_round_trips(bytes in prop::collection::vec(prop_oneof![Just(0), any::<u8>()], 0..400)) {
            prop_assert_eq!(unpack(&pack(&bytes), bytes.len()), Some(bytes));
        }

        #[test]
        fn any_bytes_unpack_within_the_limit_or_not_at_all(bytes: Vec<u8>) {
            prop_assert!(unpack(&bytes, 300).is_none_or(|bytes| bytes.len() <= 300));
        }
    }
}
