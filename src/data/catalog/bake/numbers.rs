//! Checking lengths, speeds and frame ranges, and converting them to per-frame units.

use super::baker::Baker;
use crate::base::math::{Num, Vec3};
use crate::data::catalog::{FrameRange, MAX_LENGTH};
use crate::data::rules::{Time, Triple};

impl<'r> Baker<'r> {
    /// Checks a length or speed that may be negative.
    pub(super) fn signed(&mut self, key: &str, number: Num) -> Num {
        self.require(
            number.abs() <= MAX_LENGTH.into(),
            key,
            &format!("`{key}` has {number}; the limit is {MAX_LENGTH}, positive or negative"),
        );
        number
    }

    pub(super) fn length(&mut self, key: &str, length: Num) -> Num {
        self.require(
            length >= Num::ZERO,
            key,
            &format!("`{key}` is {length}; it cannot be negative"),
        );
        self.signed(key, length)
    }

    pub(super) fn size(&mut self, key: &str, size: Num) -> Num {
        self.require(size > Num::ZERO, key, &format!("`{key}` must be given, and be more than 0"));
        self.signed(key, size)
    }

    pub(super) fn size_or(&mut self, key: &str, size: Option<Num>, default: Num) -> Num {
        self.size(key, size.unwrap_or(default))
    }

    pub(super) fn vector(&mut self, key: &str, triple: Triple) -> Vec3 {
        let [x, y, z] = triple.map(|part| self.signed(key, part));
        Vec3::new(x, y, z)
    }

    pub(super) fn per_frame(&self, per_second: Num) -> Num {
        per_second / self.tick_rate().into()
    }

    pub(super) fn acceleration(&mut self, key: &str, per_second_squared: Num) -> Num {
        let checked = self.length(key, per_second_squared);
        self.per_frame(self.per_frame(checked))
    }

    /// Bakes a time that the state stores in a `u16`.
    pub(super) fn time_u16(&mut self, key: &str, time: &'r Option<Time>) -> Option<u16> {
        let frames = self.optional(key, time, Self::frames)?;
        self.at_most(key, frames as usize, u16::MAX.into());
        frames.try_into().ok()
    }

    pub(super) fn frame_range(&mut self, [first, last]: [u16; 2]) -> Option<FrameRange> {
        let in_order = 1 <= first && first <= last;
        self.require(
            in_order,
            "frames",
            "`frames` must be `[first, last]`, in that order and counted from 1",
        )
        .then_some(FrameRange { first, last })
    }
}
