//! Turning a file's units of length into metres.

use rollgas::Diagnostics;
use rollgas::math::Num;

/// A `Num` prints with at most ten places, and halving it takes one more.
const PLACES: usize = 11;
const METRE: i128 = 10_i128.pow(PLACES as u32);
/// The longest length in rules.
const MAX_METRES: i128 = 10_000;
/// This makes a sprite of 90 pixels as tall as the default body.
const DEFAULT: Num = Num::ratio(1, 50);

/// The metres in one unit. It is held in decimal, so that 45 pixels of 0.02 are written as 0.9.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    /// The metres in half a unit, times `METRE`.
    half: i128,
}

impl Scale {
    pub fn new(metres: Option<Num>) -> Result<Self, Diagnostics> {
        let text = metres.unwrap_or(DEFAULT).to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        match format!("{whole}{fraction:0<PLACES$}").parse::<i128>() {
            Ok(unit) if unit > 0 => Ok(Self { half: unit / 2 }),
            _ => Err(Diagnostics::single(format!("`--scale` must be above 0, and is {text}"))),
        }
    }

    /// The metres in one unit, as a numerator and a denominator.
    pub fn ratio(self) -> [i128; 2] {
        [2 * self.half, METRE]
    }

    /// Turns half units into metres, as text. A box's centre may lie between two pixels.
    pub fn halves(self, count: i64) -> Result<String, String> {
        let length = self.half * i128::from(count);
        let (sign, size) = (if length < 0 { "-" } else { "" }, length.abs());
        if size > MAX_METRES * METRE {
            return Err(format!("a box reaches past {MAX_METRES} m; give a smaller `--scale`"));
        }
        let text = format!("{sign}{}.{:0PLACES$}", size / METRE, size % METRE);
        Ok(text.trim_end_matches('0').trim_end_matches('.').to_owned())
    }
}
