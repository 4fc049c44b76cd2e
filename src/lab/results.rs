//! What the lab reports.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::fingering::Fingering;
use super::scene::Start;
use crate::base::ids::Frames;
use crate::base::math::Num;

/// A combo and its measurements. The lab has played it with real pad inputs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Combo {
    /// The combo with its scene, as [`Lab::try_combo`](super::Lab::try_combo) reads it.
    pub notation: String,
    /// The victim's starting situation as the notation writes it, such as `corner CH`. It is empty
    /// for a standing victim at midscreen.
    pub scene: String,
    /// The ability that hits first.
    pub starter: String,
    /// The distance between the two bodies at the start, in metres.
    #[serde(serialize_with = "as_number")]
    pub gap: Num,
    /// The number of hits. If the victim is guarding, blocked hits count.
    pub hits: u16,
    /// The health that the victim loses. It may be more than the victim has.
    #[serde(serialize_with = "as_number")]
    pub damage: Num,
    /// Whether the damage is enough to take all of the victim's health.
    pub kills: bool,
    /// What the attacker spends, by attribute or stat.
    #[serde(serialize_with = "as_numbers")]
    pub cost: BTreeMap<String, Num>,
    /// The frame advantage after the combo: how many frames earlier than the victim the attacker
    /// can act.
    pub advantage: Option<i32>,
    /// The inputs that perform the combo, starting with the first move's motion or charge.
    pub inputs: Vec<Held>,
    #[serde(skip)]
    pub(super) start: Start,
    #[serde(skip)]
    pub(super) fingering: Fingering,
}

/// A run of frames with the same input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Held {
    /// How long the input is held.
    pub frames: Frames,
    /// The stick, as a numpad direction with 6 forward.
    pub direction: u8,
    /// The names of the buttons that are down.
    pub buttons: Vec<String>,
}

/// The result of trying a written combo.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// Whether every move hits before the victim can act.
    pub connects: bool,
    /// The combo at its most damaging timing. If it drops, this is the part before the drop.
    #[serde(flatten)]
    pub combo: Combo,
    /// The moves as they were written.
    pub steps: Vec<TrialStep>,
    /// Where and why the combo drops.
    pub drop: Option<Dropped>,
    /// Whether every timing was tried. If there were too many to try, a step's `window` may be
    /// wider than reported, and a combo that drops may still have a timing that works.
    pub is_exhaustive: bool,
}

/// One move of a [`Trial`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TrialStep {
    /// The ability's name.
    #[serde(rename = "move")]
    pub name: String,
    /// The frame on which the move starts, counted from the first move's. `None` after a drop.
    pub frame: Option<u32>,
    /// The timing window: the number of frames on which the move can start and still combo, given
    /// the moves before it. It is `None` for the moves up to the first hit, and zero for the move
    /// that drops.
    pub window: Option<u32>,
    /// Whether the move cancels the previous one, by starting before that has ended.
    pub is_cancel: bool,
}

/// Where and why a combo drops.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dropped {
    /// The index of the step that does not combo.
    pub step: usize,
    /// The reason in words, such as "is 2 frames too slow".
    pub reason: String,
    /// By how many frames the step's hit is late, if that is the reason.
    pub late_by: Option<Frames>,
}

/// What a search found.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// The best combo from each starter in each scene, the most damaging first. A combo that is the
    /// same in several scenes is listed once, for the simplest of them.
    pub combos: Vec<Combo>,
    /// The best combo from each starter in each scene, in order of scene. Unlike `combos`, this
    /// keeps the duplicates.
    #[serde(skip)]
    pub best: Vec<Combo>,
    /// The infinites: loops that the victim can never escape. Each is measured over a few
    /// repetitions.
    pub infinites: Vec<Combo>,
    /// The block infinites: loops that keep a guarding victim in blockstun.
    pub block_infinites: Vec<Combo>,
    /// Whether the search covered everything within `bounds`. If it did not, an empty list does not
    /// prove that there are no infinites.
    pub complete: bool,
    /// Why the search is not complete.
    pub cut_short: Option<String>,
    /// The limits of the search, as text for a reader.
    pub bounds: Vec<String>,
    /// The number of distinct states that the search reached after a hit.
    pub situations: usize,
    /// The number of frames that were played.
    pub frames: u64,
}

/// `Num`'s own `Serialize` writes text.
fn number(number: Num) -> Option<serde_json::Number> {
    number.snap().to_string().parse().ok()
}

fn as_number<S: Serializer>(value: &Num, serializer: S) -> Result<S::Ok, S::Error> {
    number(*value).serialize(serializer)
}

fn as_numbers<S: Serializer>(
    values: &BTreeMap<String, Num>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|(name, value)| (name, number(*value))))
}
