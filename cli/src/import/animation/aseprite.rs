//! Aseprite's tags as timelines, with boxes from its slices.

use std::collections::BTreeSet;
use std::path::Path;

use aseprite_loader::binary::chunks::slice::{SliceChunk, SliceKey};
use aseprite_loader::binary::chunks::tags::{AnimationDirection, Tag};
use rollgas::{Diagnostics, SourceFile};

use super::aseprite_file::Sprite;
use super::pose::{Boxes, Pose, Rect, Then};
use super::timelines::Timelines;
use crate::import::report::Omissions;
use crate::import::rules_text::RulesText;
use crate::import::scale::Scale;
use crate::import::source::{fault_in, read_bytes};

const MAX_MIB: u64 = 256;
const DEFAULT_TICK_RATE: u16 = 60;

/// Imports each tag as a timeline. A file with no tags is one timeline, named after the file.
pub(in crate::import) fn aseprite(
    path: &Path,
    scale: Scale,
    tick_rate: Option<u16>,
    omissions: &mut Omissions,
) -> Result<RulesText, Diagnostics> {
    let bytes = read_bytes(path, MAX_MIB)?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let tick_rate = tick_rate.unwrap_or(DEFAULT_TICK_RATE);
    Sprite::read(&bytes)
        .and_then(|sprite| convert(&sprite, &stem, tick_rate, Timelines::new(scale, omissions)))
        .map_err(|why| fault_in(path, why))
}

fn convert(
    sprite: &Sprite<'_>,
    stem: &str,
    tick_rate: u16,
    mut timelines: Timelines<'_>,
) -> Result<RulesText, String> {
    let (wide, tall) = (sprite.header.pixel_width, sprite.header.pixel_height);
    if wide != tall && wide.min(tall) > 0 {
        let what = format!("the pixel ratio of {wide}:{tall}");
        timelines.omissions.note(None, what, "the import treats pixels as square");
    }
    let count = sprite.durations.len();
    timelines.charge(count.saturating_mul(sprite.slices.len()))?;
    let slices = Slices::of(sprite, timelines.omissions);
    let pictures: Vec<_> = (0..count).map(|picture| slices.pose(picture)).collect();
    let poses = |order| timed(order, &pictures, &sprite.durations, tick_rate);

    if sprite.tags.is_empty() {
        timelines.add(
            stem,
            None,
            timed(0..count, &pictures, &sprite.durations, tick_rate),
            Then::End,
        )?;
    }
    let mut names = BTreeSet::new();
    for tag in &sprite.tags {
        // Rules join accents to their letters, which can make two names one.
        let name = SourceFile::new("", tag.name).text().to_owned();
        if usize::from(*tag.frames.end()) >= count {
            return Err(format!("tag `{name}` runs past the last of the {count} frames"));
        }
        if names.insert(name.clone()) {
            let added = timelines.add(&name, None, poses(play_order(tag)), Then::End);
            added.map_err(|why| format!("tag `{name}`: {why}"))?;
        } else {
            let what = format!("tag `{name}` from frame {}", tag.frames.start() + 1);
            timelines.omissions.note(None, what, "an earlier tag has that name");
        }
    }
    Ok(timelines.rules)
}

/// The pictures of a tag, in the order that they show.
fn play_order(tag: &Tag<'_>) -> impl Iterator<Item = usize> + use<> {
    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    let (first, last) = (usize::from(*tag.frames.start()), usize::from(*tag.frames.end()));
    let bounces = matches!(tag.animation_direction, PingPong | PingPongReverse) && first < last;
    let starts_backward = matches!(tag.animation_direction, Reverse | PingPongReverse);
    let passes = match tag.animation_repeat {
        0 => 1 + u16::from(bounces),
        count => count,
    };
    (0..passes).flat_map(move |pass| {
        let is_backward = starts_backward != (bounces && pass % 2 == 1);
        // The picture at a turn shows once.
        let steps = usize::from(bounces && pass > 0)..=last - first;
        steps.map(move |step| if is_backward { last - step } else { first + step })
    })
}

/// Gives each picture its frames. Rounding the time so far keeps the errors from adding up.
fn timed(
    order: impl Iterator<Item = usize>,
    pictures: &[Pose],
    durations: &[u16],
    tick_rate: u16,
) -> impl Iterator<Item = Pose> {
    let (mut milliseconds, mut shown) = (0, 0);
    order.map(move |picture| {
        milliseconds += u64::from(durations[picture]);
        let due = (milliseconds * u64::from(tick_rate) + 500) / 1000;
        let frames = due.saturating_sub(shown).max(1);
        shown += frames;
        Pose { frames: frames as u32, ..pictures[picture].clone() }
    })
}

/// A sprite's slices, sorted by what their names make them.
#[derive(Default)]
struct Slices<'a> {
    hits: Vec<&'a SliceChunk<'a>>,
    hurtboxes: Vec<&'a SliceChunk<'a>>,
    pushboxes: Vec<&'a SliceChunk<'a>>,
    origin: Option<&'a SliceChunk<'a>>,
    /// The middle of the canvas's bottom edge, in half pixels.
    default_feet: [i64; 2],
}

impl<'a> Slices<'a> {
    fn of(sprite: &'a Sprite<'a>, omissions: &mut Omissions) -> Self {
        let default_feet = [sprite.header.width.into(), 2 * i64::from(sprite.header.height)];
        let mut slices = Self { default_feet, ..Self::default() };
        for slice in &sprite.slices {
            let name = slice.name.trim().to_ascii_lowercase();
            let is_unnamed =
                name.trim_end_matches(|it: char| it.is_ascii_digit()).trim() == "slice";
            if name.starts_with("hit") {
                slices.hits.push(slice);
            } else if name.starts_with("hurt") || is_unnamed {
                slices.hurtboxes.push(slice);
            } else if name.starts_with("push") {
                slices.pushboxes.push(slice);
            } else if name == "origin" && slices.origin.is_none() {
                slices.origin = Some(slice);
            } else {
                let why = "its name does not start with `hit`, `hurt` or `push`";
                omissions.note(None, format!("slice `{}`", slice.name), why);
            }
        }
        slices
    }

    /// The boxes of one picture, for a single frame.
    fn pose(&self, picture: usize) -> Pose {
        let origin = self.origin.and_then(|slice| key_at(slice, picture));
        let [x, y] = origin.map_or(self.default_feet, feet);
        let rect = |key| {
            let [left, top, right, bottom] = corners(key);
            Rect::from_corners([left - x, top - y, right - x, bottom - y])
        };
        let boxes = |slices: &[&'a SliceChunk<'a>]| -> Boxes {
            slices.iter().filter_map(|slice| key_at(slice, picture)).filter_map(rect).collect()
        };
        Pose {
            frames: 1,
            hits: boxes(&self.hits),
            hurtboxes: (!self.hurtboxes.is_empty()).then(|| boxes(&self.hurtboxes)),
            pushboxes: boxes(&self.pushboxes),
        }
    }
}

/// A slice's keyframe lasts until its next one. A keyframe with no size hides the slice.
fn key_at<'a>(slice: &'a SliceChunk<'_>, picture: usize) -> Option<&'a SliceKey> {
    let begun = slice.slice_keys.partition_point(|key| key.frame_number as usize <= picture);
    slice.slice_keys[..begun].last().filter(|key| key.width > 0 && key.height > 0)
}

/// In half pixels on the canvas.
fn corners(key: &SliceKey) -> [i64; 4] {
    let (x, y) = (i64::from(key.x), i64::from(key.y));
    [x, y, x + i64::from(key.width), y + i64::from(key.height)].map(|it| 2 * it)
}

/// The `origin` slice's pivot, or else the middle of its bottom edge.
fn feet(key: &SliceKey) -> [i64; 2] {
    let [left, top, right, bottom] = corners(key);
    match key.pivot {
        Some(pivot) => [left + 2 * i64::from(pivot.x), top + 2 * i64::from(pivot.y)],
        None => [(left + right) / 2, bottom],
    }
}
