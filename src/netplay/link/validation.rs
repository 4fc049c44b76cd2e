//! Checks a peer's inputs before GGRS hears of them.
//!
//! GGRS 0.13 panics on a payload that is cut short, allocates whatever length one claims, and
//! asserts when inputs skip a frame or overfill its queue.

use super::{frame_queue::FrameQueue, wire::EncodedFrames};
use crate::netplay::{MAX_INPUT_DELAY, MAX_PREDICTION};

/// How many frames an honest peer's input can be ahead of the newest input that it has from us.
const MAX_FRAMES_AHEAD: u32 = MAX_PREDICTION.0 + MAX_INPUT_DELAY.0 + 1;
/// The most frames that one peer can have and another lack. GGRS's queues hold 128.
pub(super) const MAX_UNACKNOWLEDGED: u32 = 2 * MAX_FRAMES_AHEAD + 2;
const _: () = assert!(MAX_UNACKNOWLEDGED < 128);

/// Appends the new frames in `encoded` to a peer's `inputs`. `sent` is how many frames of our own
/// input we have sent. Returns `None` and changes nothing if the data is malformed or impossibly
/// far ahead.
pub(super) fn accept_inputs(
    encoded: &EncodedFrames,
    sent: u32,
    inputs: &mut FrameQueue,
) -> Option<()> {
    let room = sent.saturating_add(MAX_FRAMES_AHEAD).checked_sub(encoded.start)?;
    inputs.merge(encoded, room.min(MAX_UNACKNOWLEDGED))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One-byte rows in which frame n is n + 1.
    fn counting(frames: u8) -> FrameQueue {
        let mut rows = FrameQueue::new(1);
        (1..=frames).for_each(|value| rows.push(&[value]));
        rows
    }

    #[test]
    fn a_span_that_starts_far_back_adds_only_its_new_frames() {
        let mut rows = counting(30);
        assert_eq!(accept_inputs(&counting(33).encode(2, 99, 999).0, 21, &mut rows), Some(()));
        assert_eq!(rows.copy(28, 99), [29, 30, 31, 32, 33]);
    }

    #[test]
    fn nothing_that_would_break_ggrs_gets_through() {
        let encoded = |start, rows: &[u8]| EncodedFrames { start, rows: rows.into() };
        for (fault, encoded) in [
            ("cut short", encoded(5, &[0x80])),
            ("claims a terabyte", encoded(5, &[0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F])),
            ("skips a frame", counting(7).encode(6, 1, 999).0),
            ("starts at the end of time", encoded(u32::MAX, &[2, 7])),
            ("too far ahead", counting(55).encode(5, 50, 999).0),
        ] {
            let mut rows = counting(5);
            accept_inputs(&encoded, 5, &mut rows);
            assert_eq!(rows.end(), 5, "{fault}");
        }
        let mut rows = counting(5);
        accept_inputs(&counting(54).encode(5, 49, 999).0, 5, &mut rows);
        assert_eq!(rows.end(), 54);
    }
}
