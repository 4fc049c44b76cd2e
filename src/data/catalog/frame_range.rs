//! A range of frames within a timeline section.

/// Frames of a section, counted from 1, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FrameRange {
    pub first: u16,
    pub last: u16,
}

impl FrameRange {
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    #[inline]
    pub fn contains(self, frame: u16) -> bool {
        (self.first..=self.last).contains(&frame)
    }
}
