//! Sampling clips, and writing them as timelines of one section.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rollgas::Diagnostics;
use toml_writer::ToTomlKey;

use super::clip::{Clip, duration};
use super::rig::{Anchor, Rig};
use crate::import::model::decimal::{Decimal, Point, metres_in_a_unit};
use crate::import::model::geometry::{Transform, Vector};
use crate::import::model::gltf::{Animation, Model};
use crate::import::model::name::tidy;
use crate::import::progress::Progress;
use crate::import::report::Omissions;
use crate::import::rules_text::RulesText;
use crate::import::scale::Scale;
use crate::import::source::fault_in;

/// The longest section in rules.
const MAX_LENGTH: usize = 60_000;
/// The most frames of the root and of each bone, in all clips. A bone's frame takes 37 of the
/// 4,000,000 tokens that a game may have, and 9 of the 1,000,000 values that `based_on` may copy.
const MAX_SAMPLES: usize = 80_000;
/// A key's time is an `f32`, so a whole number of frames can come out this much over.
const FRAME_ERROR: f64 = 0.01;
/// A root that rests higher than this many metres is the hips, so its rise and fall stays in
/// the bones and is not root motion.
const GROUND: f64 = 0.05;

/// What to take from a file.
pub(in crate::import) struct ClipOptions<'a> {
    /// Empty for all of them.
    pub clips: &'a [String],
    pub bones: &'a [String],
    pub root: Option<&'a str>,
    pub tick_rate: u16,
}

pub(in crate::import) fn clips(
    path: &Path,
    scale: Scale,
    options: &ClipOptions,
    omissions: &mut Omissions,
    progress: &Progress,
) -> Result<RulesText, Diagnostics> {
    let model = Model::load(path)?;
    if model.document.animations.is_empty() {
        return Err(fault_in(path, "it has no animation clips"));
    }
    let in_clip = |name: &str, why| fault_in(path, format!("clip `{name}`: {why}"));
    let sampler = Sampler::new(&model, path, scale, options)?;
    let mut timed = Vec::new();
    for (name, animation) in chosen(&model.document.animations, options.clips)? {
        let seconds = duration(&model, animation).map_err(|why| in_clip(&name, why))?;
        let timing = Timing::new(seconds, options.tick_rate);
        if timing.end < seconds {
            let why = format!("a section may last at most {MAX_LENGTH} frames");
            omissions.note(None, format!("the end of `{name}`"), why);
        }
        timed.push((name, animation, timing));
    }
    let frames = timed.iter().fold(0_usize, |sum, it| sum.saturating_add(it.2.length));
    check_size(frames, sampler.bones.len()).map_err(|why| fault_in(path, why))?;

    progress.count(frames, "frames");
    let (mut rules, mut keys_read) = (RulesText::new("timelines", ""), 0);
    let nodes = sampler.nodes();
    for (name, animation, timing) in timed {
        let section = Clip::read(&model, animation, &nodes, &mut keys_read)
            .and_then(|clip| sampler.section(&clip, timing))
            .map_err(|why| in_clip(&name, why))?;
        rules.define(&name, &format!("\n[[timelines.{}.sections]]\n{section}", name.to_toml_key()));
        progress.advance(timing.length);
    }
    Ok(rules)
}

fn check_size(frames: usize, bones: usize) -> Result<(), String> {
    match frames.saturating_mul(1 + bones) {
        ..=MAX_SAMPLES => Ok(()),
        samples => Err(format!(
            "{frames} frames for the root and for each bone make {samples} samples, and the limit \
             is {MAX_SAMPLES}; choose clips with `--clip`, or follow fewer bones"
        )),
    }
}

/// The wanted clips, each with a name of its own.
fn chosen<'a>(
    animations: &'a [Animation],
    wanted: &[String],
) -> Result<Vec<(String, &'a Animation)>, Diagnostics> {
    let given = |it: &Animation| tidy(it.name.as_deref().unwrap_or_default());
    let mut taken: BTreeSet<_> = animations.iter().map(given).collect();
    let (mut seen, mut named) = (BTreeSet::new(), Vec::new());
    for (number, animation) in (1..).zip(animations) {
        let mut name = given(animation);
        if name.is_empty() || !seen.insert(name.clone()) {
            name = format!("{}_{number}", if name.is_empty() { "Clip" } else { &name });
            while !taken.insert(name.clone()) {
                name.push('_');
            }
        }
        named.push((name, animation));
    }
    let wanted: BTreeSet<_> = wanted.iter().map(|it| tidy(it)).collect();
    if let Some(name) = wanted.iter().find(|&name| named.iter().all(|it| it.0 != *name)) {
        return Err(Diagnostics::unknown("clip", name, named.iter().map(|it| it.0.as_str())));
    }
    named.retain(|it| wanted.is_empty() || wanted.contains(&it.0));
    Ok(named)
}

/// The frames of a clip.
#[derive(Clone, Copy)]
struct Timing {
    length: usize,
    tick_rate: f64,
    /// The time of the last frame.
    end: f64,
}

impl Timing {
    fn new(seconds: f64, tick_rate: u16) -> Self {
        let tick_rate = f64::from(tick_rate);
        match (seconds * tick_rate - FRAME_ERROR).ceil() as usize {
            length @ ..=MAX_LENGTH => Self { length: length.max(1), tick_rate, end: seconds },
            _ => Self { length: MAX_LENGTH, tick_rate, end: MAX_LENGTH as f64 / tick_rate },
        }
    }

    /// The time at which a frame ends. It is rounded as keys are, so that it meets a key of `STEP`.
    fn time(self, frame: usize) -> f64 {
        match frame == self.length {
            true => self.end,
            false => f64::from((frame as f64 / self.tick_rate) as f32),
        }
    }
}

/// The parts of a model that its timelines follow.
struct Sampler<'a> {
    model: &'a Model,
    /// From the model's space to forward, up and sideways, in metres.
    to_actor: Transform,
    root: Option<usize>,
    root_lifts: bool,
    bones: BTreeMap<String, [Anchor; 2]>,
}

impl<'a> Sampler<'a> {
    fn new(
        model: &'a Model,
        path: &Path,
        scale: Scale,
        options: &ClipOptions,
    ) -> Result<Self, Diagnostics> {
        let (rig, unit) = (Rig::of(model), metres_in_a_unit(scale));
        // A model faces +z with +x on its left, and an actor's sideways is its left.
        let to_actor = Transform::linear([[0.0, 0.0, unit], [0.0, unit, 0.0], [unit, 0.0, 0.0]]);
        let root = options.root.map(|name| rig.find("node", name)).transpose()?;
        let root = root.or_else(|| rig.default_root());
        let height = |node| Clip::rest(model).pose(node, 0.0).origin.0[1] * unit;
        let root_lifts = root.is_some_and(|it| height(it).abs() <= GROUND);
        let mut bones = BTreeMap::new();
        for name in options.bones {
            let node = rig.find("bone", name)?;
            let fault = |why| fault_in(path, format!("{}: {why}", model.place(node)));
            bones.insert(model.name(node), rig.ends(node).map_err(fault)?);
        }
        Ok(Self { model, to_actor, root, root_lifts, bones })
    }

    /// Every node whose movement matters.
    fn nodes(&self) -> BTreeSet<usize> {
        let followed = self.bones.values().flatten().map(|it| it.node).chain(self.root);
        followed.flat_map(|it| self.model.hierarchy.lineage(it)).collect()
    }

    fn place(&self, clip: &Clip, anchor: Anchor, time: f64) -> Vector {
        self.to_actor.point(clip.pose(anchor.node, time).point(anchor.point))
    }

    /// How far root motion has carried the body by the end of each frame.
    fn travel(&self, clip: &Clip, timing: Timing) -> Vec<Vector> {
        let Some(node) = self.root else { return vec![Vector::ZERO; timing.length] };
        let place = |time| self.place(clip, Anchor { node, point: Vector::ZERO }, time);
        let start = place(0.0);
        let travel = (1..=timing.length).map(|frame| {
            let [forward, up, sideways] = (place(timing.time(frame)) - start).0;
            Vector([forward, if self.root_lifts { up } else { 0.0 }, sideways])
        });
        travel.collect()
    }

    fn section(&self, clip: &Clip, timing: Timing) -> Result<String, String> {
        let travel = self.travel(clip, timing);
        let mut text = format!("length = {}\n{}", timing.length, root_motion(&travel)?);
        for (name, ends) in &self.bones {
            text += &format!("bones.{} = [\n", name.to_toml_key());
            for (frame, &travel) in (1..).zip(&travel) {
                let [from, to] = ends.map(|end| {
                    Point::nearest(self.place(clip, end, timing.time(frame)) - travel)
                        .map_err(|why| format!("frame {frame} of bone `{name}`: {why}"))
                });
                text += &format!("  [{}, {}],\n", from?, to?);
            }
            text += "]\n";
        }
        Ok(text)
    }
}

/// Steps are differences of rounded places, so their errors do not add up.
fn root_motion(travel: &[Vector]) -> Result<String, String> {
    let (mut steps, mut last, mut moves) = (String::new(), Point::default(), false);
    for (frame, &place) in (1..).zip(travel) {
        let place =
            Point::nearest(place).map_err(|why| format!("frame {frame} of the root: {why}"))?;
        steps += &format!("  {},\n", Point(place.since(last).map(Decimal)));
        (moves, last) = (moves || place != last, place);
    }
    Ok(match moves {
        true => {
            format!("root_motion = [{{ frames = [1, {}], track = [\n{steps}] }}]\n", travel.len())
        }
        false => String::new(),
    })
}
