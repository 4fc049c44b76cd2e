//! Rounding of analogue sticks, which makes inputs change, and so be mispredicted, less often.

use crate::base::pad::Pad;

const FULL: i32 = 127;

/// How coarsely the movement stick is rounded, for [`Session::sticks`](super::Session::sticks).
///
/// A thumb never holds perfectly still, so a stick that is not rounded causes a rollback on most of
/// the frames on which it is pushed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sticks {
    steps: u8,
}

impl Sticks {
    /// No rounding.
    pub const EXACT: Self = Self::steps(127);
    /// Each axis is centred or fully pushed; the threshold is half way.
    pub const EIGHT_WAY: Self = Self::steps(1);

    /// Rounds each axis to one of `steps` even steps from the centre to the edge. `steps` is
    /// clamped to the range 1 to 127.
    pub const fn steps(steps: u8) -> Self {
        Self {
            steps: if steps == 0 {
                1
            } else if steps > 127 {
                127
            } else {
                steps
            },
        }
    }

    /// Returns `pad` with each axis at its nearest step. Rounding is symmetric about the centre.
    #[must_use]
    pub fn round(self, pad: Pad) -> Pad {
        if self == Self::EXACT {
            return pad;
        }
        let steps = i32::from(self.steps);
        let round = |axis: i8| {
            let step = (i32::from(axis).abs().min(FULL) * steps + FULL / 2) / FULL;
            ((step * FULL + steps / 2) / steps) as i8 * axis.signum()
        };
        pad.stick(round(pad.move_x), round(pad.move_y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_goes_to_its_nearest_step_on_either_side() {
        for (steps, axis, rounded) in
            [(1, 63, 0), (1, 64, 127), (2, 31, 0), (2, 32, 64), (2, 95, 64), (2, 96, 127)]
        {
            let pad = Sticks::steps(steps).round(Pad::default().stick(axis, -axis));
            assert_eq!((pad.move_x, pad.move_y), (rounded, -rounded));
        }
        assert_eq!(Sticks::EIGHT_WAY.round(Pad::default().stick(-128, 0)).move_x, -127);
    }
}
