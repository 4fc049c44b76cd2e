//! Time sync: slows the peer that runs ahead, since that peer does all the predicting and rolling
//! back.

/// The advantage is measured in sixteenths of a frame, and averaged over about this many samples.
const SCALE: i32 = 16;
/// An advantage below a frame and a half is ignored, since jitter could explain it.
const THRESHOLD: i32 = SCALE * 3 / 2;
/// At most one tick in this many is skipped, so that slowing never looks like a freeze.
const MIN_SPACING: u32 = 4;

/// How many frames we are ahead of one peer. Each end sees the other's frame late by the same
/// latency, so the true advantage is half the difference between the two ends' measurements.
#[derive(Default)]
pub(super) struct FrameAdvantage {
    /// `None` until the peer has reported one.
    pub their_frame: Option<u32>,
    their_advantage: i32,
    /// The moving average, in units of 1 / `SCALE`² frames so that rounding does not stop it
    /// converging.
    average: i32,
}

impl FrameAdvantage {
    pub fn seen_from(&self, our_frame: u32) -> i32 {
        (i64::from(our_frame) - i64::from(self.their_frame.unwrap_or(our_frame))).clamp(-1000, 1000)
            as i32
    }

    pub fn record_report(&mut self, frame: u32, advantage: i32) {
        if Some(frame) >= self.their_frame {
            (self.their_frame, self.their_advantage) = (Some(frame), advantage.clamp(-1000, 1000));
        }
    }

    pub fn sample(&mut self, our_frame: u32) {
        let sample = (self.seen_from(our_frame) - self.their_advantage) * SCALE / 2;
        self.average += sample - self.average / SCALE;
    }

    pub fn frames(&self) -> i32 {
        self.average / (SCALE * SCALE)
    }

    /// The ticks to leave between skips, or `None` to skip none. Skips are spread over the time
    /// that their effect takes to be measured. Otherwise both peers would end up waiting for each
    /// other.
    pub fn spacing(&self, round_trip_ticks: u32) -> Option<u32> {
        let feedback = round_trip_ticks.saturating_add(2 * SCALE as u32);
        (self.average / SCALE >= THRESHOLD)
            .then(|| (feedback / self.frames() as u32).max(MIN_SPACING))
    }
}
