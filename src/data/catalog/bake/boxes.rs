//! Baking hurtboxes, pushboxes and throw boxes.

use super::baker::Baker;
use crate::base::math::Num;
use crate::base::space::Shape;
use crate::data::catalog::{BoxKind, Boxes, FrameRange, Part};
use crate::data::rules::{self, Value};

const KINDS: [(BoxKind, &str); 3] =
    [(BoxKind::Hurt, "hurtboxes"), (BoxKind::Push, "pushboxes"), (BoxKind::Throw, "throwboxes")];

/// How many derived entries one frame of a bone is counted as. A hit sweeps the bone's capsule in
/// several steps for each frame.
const MAX_BONE_WORK: usize = 64;

type ShapeKeys<'r> =
    (&'r Option<rules::Cuboid>, &'r Option<rules::Sphere>, &'r Option<rules::Capsule>);

impl<'r> Baker<'r> {
    /// Bakes the hurtboxes, pushboxes and throw boxes of a body, or of a section.
    pub(super) fn boxes(&mut self, lists: [&'r [rules::BodyBox]; 3], in_section: bool) -> Boxes {
        Boxes(KINDS.map(|(kind, key)| {
            self.list(key, lists[kind as usize], |baker, it| baker.part(it, kind, in_section))
        }))
    }

    fn part(&mut self, entry: &'r rules::BodyBox, kind: BoxKind, in_section: bool) -> Option<Part> {
        let has_frames = entry.frames.is_some();
        self.require(in_section || !has_frames, "frames", "only a box in a timeline has `frames`");
        self.require(has_frames || entry.track.is_empty(), "track", "`track` needs `frames`");
        let of_hits = [
            ("tags", !entry.tags.is_empty()),
            ("immune_to", entry.immune_to.is_some()),
            ("factor", entry.factor.is_some()),
            ("apply", entry.apply.is_some()),
        ];
        for (key, _) in of_hits.iter().filter(|it| it.1 && kind == BoxKind::Push) {
            self.require(false, key, &format!("nothing hits a pushbox, so it takes no `{key}`"));
        }
        let frames = self.frame_range(entry.frames.unwrap_or([1, u16::MAX]));
        self.refuse_radius_formula(&entry.sphere, &entry.capsule);
        let is_shaped = entry.cuboid.is_some()
            || entry.sphere.is_some()
            || entry.capsule.is_some()
            || !entry.track.is_empty();
        let shapes = if is_shaped {
            self.shape_or_track(
                "a box",
                (&entry.cuboid, &entry.sphere, &entry.capsule),
                &entry.track,
                frames,
            )
        } else {
            Some(Vec::new())
        };
        let reach = shapes.iter().flatten().map(Shape::reach).max().unwrap_or_default();
        let farthest =
            if kind == BoxKind::Push { &mut self.pushbox_reach } else { &mut self.hurtbox_reach };
        *farthest = (*farthest).max(Some(reach));
        let stances = entry.stance.0.iter().map(|&it| 1 << it as u8).reduce(|a, b| a | b);
        for (key, given) in [
            ("adds", entry.adds),
            ("tags", !entry.tags.is_empty()),
            ("factor", entry.factor.is_some()),
            ("apply", entry.apply.is_some()),
        ] {
            self.require(is_shaped || !given, key, &format!("`{key}` needs a shape"));
        }
        let can_lock = kind == BoxKind::Hurt && !entry.tags.is_empty();
        self.require(
            can_lock || !entry.lockable,
            "lockable",
            "only a hurtbox with `tags` can be `lockable`",
        );
        self.has_lockable_parts |= entry.lockable;
        let apply = self.maybe_id("apply", &entry.apply);
        self.part_effects.extend(apply);
        Some(Part {
            requires: self.requirement("requires", &entry.requires),
            apply,
            lockable: entry.lockable,
            adds: entry.adds || (!is_shaped && entry.immune_to.is_some()),
            stances: stances.unwrap_or(u8::MAX),
            tags: self.ids("tags", &entry.tags),
            immune_to: self.selection("immune_to", &entry.immune_to),
            factor: self.length("factor", entry.factor.unwrap_or(Num::ONE)).snap(),
            frames: frames?,
            shapes: shapes?,
        })
    }

    /// Bakes a single fixed shape, or one shape for each frame from a `track` or a `bone`.
    pub(super) fn shape_or_track(
        &mut self,
        what: &str,
        (cuboid, sphere, capsule): ShapeKeys<'r>,
        track: &'r [rules::Shape],
        frames: Option<FrameRange>,
    ) -> Option<Vec<Shape>> {
        let follows_bone = capsule.as_ref().is_some_and(|it| it.bone.is_some());
        let fixed = self.shapes(cuboid, sphere, if follows_bone { &None } else { capsule });
        let mut choices: Vec<_> = fixed
            .into_iter()
            .map(|(key, shape)| (key, shape.map(|it| it.map(|shape| vec![shape]))))
            .collect();
        if follows_bone {
            choices.push(self.choice("capsule", capsule, |b, it| b.bone_track(it, frames?)));
        }
        let shapes = self.list("track", track, |b, it| {
            b.refuse_radius_formula(&it.sphere, &it.capsule);
            let choices = b.shapes(&it.cuboid, &it.sphere, &it.capsule);
            b.one_of("a shape", choices)
        });
        if let Some(count) =
            frames.map(|it| usize::from(it.last - it.first) + 1).filter(|_| !track.is_empty())
        {
            let message = format!(
                "`track` needs a shape for each of {count} frames, and has {}",
                track.len()
            );
            self.require(track.len() == count, "track", &message);
        }
        choices.push(("track", (!track.is_empty()).then_some(Some(shapes))));
        self.one_of(what, choices)
    }

    /// Bakes a capsule that follows one of the section's bones, with one shape for each of
    /// `frames`.
    fn bone_track(
        &mut self,
        capsule: &'r rules::Capsule,
        frames: FrameRange,
    ) -> Option<Vec<Shape>> {
        self.require(self.section.is_some(), "bone", "only a capsule in a timeline has a `bone`");
        let has_ends = (capsule.from, capsule.to) != Default::default();
        self.require(!has_ends, "bone", "give `bone`, or `from` and `to`, not both");
        let Value::Number(radius) = capsule.radius else {
            self.require(false, "radius", "with a `bone`, the `radius` must be a plain number");
            return None;
        };
        let (radius, (section, length), name) =
            (self.size("radius", radius), self.section?, capsule.bone.as_ref()?);
        let Some(bone) = section.bones.get(name) else {
            self.at("bone", |b| b.unknown("bone", name, section.bones.keys().map(String::as_str)));
            return None;
        };
        // A section that is longer than its animation holds the last pose.
        let frames =
            usize::from(frames.first)..=usize::from(frames.last.min(length).max(frames.first));
        self.require(!bone.is_empty(), "bone", "the bone has no frames").then_some(())?;
        self.derive(MAX_BONE_WORK * frames.clone().count()).then_some(())?;
        let shape = |frame: usize| {
            let [from, to] = bone[frame.min(bone.len()) - 1].map(|it| self.vector("bone", it));
            Shape::Capsule { from, to, radius }
        };
        Some(frames.map(shape).collect())
    }

    fn refuse_radius_formula(
        &mut self,
        sphere: &Option<rules::Sphere>,
        capsule: &Option<rules::Capsule>,
    ) {
        let radius = sphere.as_ref().map(|it| &it.radius).or(capsule.as_ref().map(|it| &it.radius));
        if matches!(radius, Some(Value::Formula(_))) {
            self.error("a `radius` here must be a plain number, not a formula");
        }
    }
}
