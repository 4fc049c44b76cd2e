//! Comparing the checksums of confirmed frames, to find desyncs and to agree on results.

use std::collections::VecDeque;

use super::message::Checksums;
use super::record::ShortChecksum;

const MAX_PER_MESSAGE: usize = 96;
/// How many frames' checksums are kept for a peer that is slow to compare them.
const KEPT: usize = 4096;

/// This peer's checksums.
pub(super) struct OwnChecksums {
    first: u32,
    sums: VecDeque<ShortChecksum>,
}

impl OwnChecksums {
    pub fn starting_at(first: u32) -> Self {
        Self { first, sums: VecDeque::new() }
    }

    /// The first frame that is not confirmed.
    pub fn end(&self) -> u32 {
        self.first + self.sums.len() as u32
    }

    pub fn push(&mut self, checksum: ShortChecksum) {
        self.sums.push_back(checksum);
        if self.sums.len() > KEPT {
            self.sums.pop_front();
            self.first += 1;
        }
    }

    /// The checksums from `frame` on, or from the oldest that is kept.
    pub fn message(&self, frame: u32, cuts: u32) -> Checksums {
        let first = frame.clamp(self.first, self.end());
        let sums = self.sums.range((first - self.first) as usize..).take(MAX_PER_MESSAGE);
        Checksums { cuts, first, sums: sums.copied().collect() }
    }
}

/// How our checksums and one peer's compare.
#[derive(Default)]
pub(super) struct Comparison {
    /// The first frame that we have yet to compare. `their_compared` is the same for the peer.
    pub compared: u32,
    pub their_compared: u32,
    /// The frames before this are known to be the same on both.
    pub matched: u32,
    /// The first frame that was found to differ.
    pub desync: Option<u32>,
    pub count: u32,
    /// The peer's latest checksums, which may be of frames that we have yet to confirm.
    theirs: Checksums,
}

impl Comparison {
    pub fn starting_at(frame: u32) -> Self {
        Self { compared: frame, ..Self::default() }
    }

    pub fn read(&mut self, theirs: Checksums) {
        let reach = |it: &Checksums| (it.cuts, it.first.saturating_add(it.sums.len() as u32));
        if reach(&theirs) >= reach(&self.theirs) {
            self.theirs = theirs;
        }
    }

    /// Whether the peer knows of exactly `cuts` cuts.
    pub fn has_cuts(&self, cuts: u32) -> bool {
        self.theirs.cuts == cuts
    }

    /// Compares all that it can. Returns the frame of a desync, the first time that there is one.
    ///
    /// A peer that has yet to learn of a cut may have played input that the others never will, so
    /// only those that know of the same cuts compare.
    pub fn update(&mut self, own: &OwnChecksums, cuts: u32) -> Option<u32> {
        let (was_in_sync, Checksums { first, sums, .. }) = (self.desync.is_none(), &self.theirs);
        let start = self.compared.max(*first).max(own.first);
        let theirs =
            sums.iter().skip((start - first) as usize).take_while(|_| self.theirs.cuts == cuts);
        let ours = own.sums.iter().skip((start - own.first) as usize);
        for (frame, (theirs, ours)) in (start..u32::MAX).zip(theirs.zip(ours)) {
            self.desync = self.desync.or((theirs != ours).then_some(frame));
            (self.compared, self.count) = (frame + 1, self.count + 1);
            self.matched = if self.desync.is_none() { frame + 1 } else { self.matched };
        }
        self.desync.filter(|_| was_in_sync)
    }
}
