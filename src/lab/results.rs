//! What the lab reports.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::fingering::Fingering;
use super::scene::Start;
use crate::base::ids::Frames;
use crate::base::math::Num;

/// A combo that has been played with real pads, and measured.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Combo {
    /// The combo with its scene, as [`Lab::try_combo`](super::Lab::try_combo) reads it.
    pub notation: String,
    /// The notation's words for the scene, such as `corner CH`. Midscreen and standing has none.
    pub scene: String,
    /// The ability that hits first.
    pub starter: String,
    /// The distance between the two bodies at the start, in metres.
    #[serde(serialize_with = "as_number")]
    pub gap: Num,
    /// The number of hits. Against a guard, those that are blocked count.
    pub hits: u16,
    /// The health that the victim loses. It may be more than the victim has.
    #[serde(serialize_with = "as_number")]
    pub damage: Num,
    /// Whether that is all of the victim's health.
    pub kills: bool,
    /// What the attacker spends, by attribute or stat.
    #[serde(serialize_with = "as_numbers")]
    pub cost: BTreeMap<String, Num>,
    /// How many frames before the victim the attacker can act afterwards.
    pub advantage: Option<i32>,
    /// What the player holds, from the first frame of the first move's motion or charge.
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

/// What came of trying a notation.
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
    /// Whether every timing was tried. If there were too many, a window may be wider than it says,
    /// and a combo that drops may have a timing that works.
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
    /// The number of frames on which it can start and still combo, given the moves before it. The
    /// moves up to the first hit have none, and the one that drops has zero.
    pub window: Option<u32>,
    /// Whether it starts before the move before it has ended.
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
    /// The best combo from each starter in each scene, the most damaging first. One that is the
    /// same in several scenes is listed for the plainest.
    pub combos: Vec<Combo>,
    /// The best combo from each starter in each scene, with none left out, in order of scene.
    #[serde(skip)]
    pub best: Vec<Combo>,
    /// The loops from which the victim is never free. Each is measured over a few turns.
    pub infinites: Vec<Combo>,
    /// The loops that keep a victim who guards in blockstun.
    pub block_infinites: Vec<Combo>,
    /// Whether nothing within `bounds` was left unsearched. If not, an empty list proves nothing.
    pub complete: bool,
    /// Why the search is not complete.
    pub cut_short: Option<String>,
    /// What was searched, in words.
    pub bounds: Vec<String>,
    /// The number of different situations that followed a hit.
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
