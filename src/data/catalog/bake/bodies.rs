//! Baking bodies, the hits and root motion of timeline sections, AIs and interactions.

use super::actions::ActionSite;
use super::baker::{Baker, MAX_DEFINITIONS};
use super::formulas::Scope;
use crate::base::ids::{BodyId, Index};
use crate::base::math::{Angle, Num, Vec3};
use crate::data::catalog::{Body, FrameRange, Interaction, SectionCombat};
use crate::data::rules;

/// Root motion is stored frame by frame, so a short text could otherwise fill the memory.
const MAX_ROOT_FRAMES: usize = 1_000_000;

static DEFAULT_BODY: std::sync::LazyLock<rules::Body> =
    std::sync::LazyLock::new(rules::Body::default);

impl<'r> Baker<'r> {
    pub(super) fn default_body(&mut self) {
        self.body(&DEFAULT_BODY);
    }

    pub(super) fn body(&mut self, body: &'r rules::Body) -> BodyId {
        let height = self.size_or("height", body.height, Num::ratio(18, 10));
        let slope = body.max_slope.unwrap_or(Num::from_int(45));
        let is_slope = (Num::ZERO..=Num::from_int(89)).contains(&slope);
        self.require(is_slope, "max_slope", "`max_slope` must be from 0 to 89 degrees");
        // Add a margin, so that rounding cannot make a ramp of exactly this angle too steep.
        let slope = Angle::from_degrees(slope + Num::ratio(1, 20));
        let baked = Body {
            step_height: self.length("step_height", body.step_height.unwrap_or(Num::ratio(4, 10))),
            max_slope: slope.sin() / slope.cos(),
            navmesh: None,
            radius: self.size_or("width", body.width, Num::ratio(8, 10)) * Num::HALF,
            height,
            crouch_height: body
                .crouch_height
                .map_or(height * Num::ratio(2, 3), |it| self.size("crouch_height", it)),
            weight: self.size_or("weight", body.weight, Num::ONE),
            ghost: body.ghost,
            speed: self.value_or("speed", &body.speed, Scope::Repeatable, Num::ZERO),
            back_speed: self.maybe_value("back_speed", &body.back_speed, Scope::Repeatable),
            turn_rate: self.maybe_value("turn_rate", &body.turn_rate, Scope::Repeatable),
            faces: body.faces,
            stick_follows_aim: body.stick_follows_aim,
            material: body.material.unwrap_or(Num::ONE),
            weak_spots: body.weak_spots.clone(),
            interacts: body.interacts,
            boxes: self.boxes([&body.hurtboxes, &body.pushboxes, &body.throwboxes], false),
        };
        if self.bodies.len() == MAX_DEFINITIONS {
            self.error(format!("there are more than {MAX_DEFINITIONS} bodies"));
        }
        self.bodies.push(baked);
        BodyId::at(self.bodies.len() - 1)
    }

    pub(super) fn section_combat(
        &mut self,
        timeline: &'r rules::Timeline,
        section: &'r rules::Section,
        length: u16,
    ) -> SectionCombat {
        self.section = Some((section, length));
        let hits = self.swings(timeline, section);
        let boxes = self.boxes([&section.hurtboxes, &section.pushboxes, &section.throwboxes], true);
        self.section = None;
        let thrown = section.actions.iter().filter(|it| it.hit.is_some()).filter_map(|it| it.frame);
        let attacks = hits
            .iter()
            .map(|it| it.0)
            .chain(thrown.map(|frame| FrameRange { first: frame, last: frame }));
        SectionCombat {
            active: attacks.reduce(|a, b| FrameRange {
                first: a.first.min(b.first),
                last: a.last.max(b.last),
            }),
            hits,
            boxes,
            mirrors: section.mirrors,
            root: self.root_motion(&section.root_motion, length),
            turning: self.list("turning", &section.turning, |b, turning| {
                let rate = b.length("rate", turning.rate);
                Some((
                    b.frame_range(turning.frames)?,
                    Angle::from_degrees(b.per_frame(rate).min(Num::from_int(180))),
                ))
            }),
        }
    }

    fn root_motion(&mut self, motions: &'r [rules::RootMotion], length: u16) -> Vec<Vec3> {
        let mut root = Vec::new();
        self.list("root_motion", motions, |b, motion| {
            let frames = b.frame_range(motion.frames)?;
            let count = usize::from(frames.last - frames.first) + 1;
            b.root_frames += count.max(usize::from(frames.last).saturating_sub(root.len()));
            if b.root_frames > MAX_ROOT_FRAMES {
                b.error(format!("there are more than {MAX_ROOT_FRAMES} frames of root motion"));
                return None;
            }
            let even = motion
                .by
                .map(|by| Some(vec![b.vector("by", by) / Num::from_count(count as u32); count]));
            let track = (!motion.track.is_empty())
                .then(|| Some(motion.track.iter().map(|it| b.vector("track", *it)).collect()));
            let steps: Vec<Vec3> = b.one_of("root motion", vec![("by", even), ("track", track)])?;
            b.require(
                steps.len() == count,
                "track",
                &format!(
                    "`track` needs a step for each of {count} frames, and has {}",
                    steps.len()
                ),
            );
            root.resize(root.len().max(usize::from(frames.last.min(length)) + 1), Vec3::ZERO);
            root.iter_mut()
                .skip(frames.first.into())
                .zip(steps)
                .for_each(|(total, step)| *total += step);
            Some(())
        });
        for frame in 1..root.len() {
            root[frame] = root[frame] + root[frame - 1];
        }
        root
    }

    pub(super) fn interaction(&mut self, it: &'r rules::Interaction) -> Interaction {
        Interaction {
            prompt: [&it.icon, &it.name, &it.description, &it.action].map(String::clone),
            on_touch: it.on_touch,
            available: self.requirement("available", &it.available),
            requires: self.requirement("requires", &it.requires),
            actions: self.actions("actions", &it.actions, ActionSite::Elsewhere),
        }
    }
}
