//! Combat, baked. Constant speeds are in metres a frame; formulas give metres a second.

use super::{Action, Boxes, Formula, FrameRange, Hit, Level, NavmeshSize, Query, Sector, Table};
use crate::base::ids::*;
use crate::base::level::Walker;
use crate::base::math::{Angle, Num, Vec3};
use crate::data::rules::{Faces, MovePart, Outcome, WeakSpot};

pub(crate) struct Combat {
    pub side_on: bool,
    pub free_axis: bool,
    pub max_distance: Option<Num>,
    /// The length of a frame in seconds.
    pub tick: Num,
    pub gravity: Num,
    /// The ground, arena and walls that a match uses when it names no level.
    pub floor: Level,
    pub levels: Table<LevelId, Level>,
    pub default_level: Option<LevelId>,
    pub immobile: Query,
    pub rooted: Query,
    pub guarding: Query,
    pub guard_arc: Sector,
    pub hold_back_to_guard: bool,
    pub air_guard: bool,
    pub proximity_guard: Option<Num>,
    /// Whether some reaction has `guard_within`, and so needs the frame on which blocking began.
    pub times_guards: bool,
    pub benched: Query,
    pub hidden: Query,
    pub weightless: Query,
    pub invulnerable: Query,
    pub passing_through: Query,
    pub crouching: Query,
    /// The tag that mirrors each of a body's flags, in bit order.
    pub flag_tags: [Option<TagId>; 14],
    pub landing_event: Option<TagId>,
    pub fall_out_event: Option<TagId>,
    /// Whether anything depends on where a fall began.
    pub tracks_falls: bool,
    pub wall_event: Option<TagId>,
    /// Whether anything happens when a body meets a wall.
    pub feels_walls: bool,
    /// Whether some hit has an `untechable`, a `gravity`, a bounce or a splat.
    pub has_tumbles: bool,
    /// Whether some grab holds its victim, and whether some hurtbox can be locked on to.
    pub has_holds: bool,
    pub has_lockable_parts: bool,
    pub reactions: Vec<Reaction>,
    pub scaling: Vec<Num>,
    pub stun_decay: u32,
    pub stun_floor: u32,
    pub juggle_points: u16,
    pub ground_bounces: u16,
    pub wall_bounces: u16,
    pub team_combos: bool,
    pub knockdown: u16,
    pub pushback_time: u16,
    pub throw_protection: u32,
    pub on_throw_clash: Vec<Action>,
    pub friendly_fire: Num,
    pub lock_range: Num,
    pub lock_arc: Sector,
    pub reach: Num,
    pub min_dot: Num,
    /// Every body definition. The first is the default body.
    pub bodies: Table<BodyId, Body>,
    /// The greatest radius of any body.
    pub max_body_radius: Num,
    /// How far from its feet any hurtbox or throw box reaches, if the rules have one.
    pub hurtbox_reach: Option<Num>,
    /// The same for pushboxes.
    pub pushbox_reach: Option<Num>,
    /// Every hit: those under `[hits]`, then those in timelines.
    pub hits: Table<HitId, Hit>,
}

pub(crate) struct Reaction {
    pub tag: Option<TagId>,
    pub victim: Query,
    pub attacker: Query,
    /// The bit in which a pending hit stores whether its source matched `attacker`, if that source
    /// leaves the match.
    pub attacker_bit: Option<u8>,
    pub hit: Query,
    pub during: Vec<MovePart>,
    pub from: Sector,
    pub part: Query,
    pub guard_within: Option<u32>,
    pub outcome: Outcome,
    pub reflects: bool,
    pub factor: Num,
    pub extra_stun: u32,
    pub less_blockstun: u32,
    pub pushback_factor: Num,
    pub actions: Vec<Action>,
}

pub(crate) struct Body {
    pub radius: Num,
    pub height: Num,
    pub crouch_height: Num,
    pub step_height: Num,
    /// The steepest slope that the body can walk up, in metres of rise for each horizontal metre.
    pub max_slope: Num,
    /// Only a body that an AI may walk with has a navmesh.
    pub navmesh: Option<NavmeshSize>,
    pub weight: Num,
    pub ghost: bool,
    pub speed: Formula,
    pub back_speed: Option<Formula>,
    pub turn_rate: Option<Formula>,
    pub faces: Faces,
    pub stick_follows_aim: bool,
    pub material: Num,
    pub weak_spots: Vec<WeakSpot>,
    pub interacts: bool,
    pub boxes: Boxes,
}

impl Body {
    #[inline]
    pub fn walker(&self, height: Num) -> Walker {
        Walker {
            radius: self.radius,
            height,
            step_height: self.step_height,
            max_slope: self.max_slope,
        }
    }
}

/// The combat data of a timeline section: its hits, root motion and turning.
#[derive(Default)]
pub(crate) struct SectionCombat {
    pub hits: Vec<(FrameRange, HitId)>,
    /// The active frames: from the section's first hit or `hit` action to its last.
    pub active: Option<FrameRange>,
    /// The total root motion by the end of each frame, from frame 0 to the last frame that moves.
    pub root: Vec<Vec3>,
    pub mirrors: bool,
    pub turning: Vec<(FrameRange, Angle)>,
    pub boxes: Boxes,
}

impl SectionCombat {
    /// How far the root has moved by the end of a frame.
    #[inline]
    pub fn root_after(&self, frame: usize) -> Vec3 {
        self.root.get(frame).or(self.root.last()).copied().unwrap_or_default()
    }

    /// How far the root moves during some frames.
    pub fn root_over(&self, frames: FrameRange) -> Vec3 {
        self.root_after(frames.last.into()) - self.root_after((frames.first - 1).into())
    }
}

pub(crate) struct Interaction {
    pub prompt: [String; 4],
    pub on_touch: bool,
    pub available: Query,
    pub requires: Query,
    pub actions: Vec<Action>,
}

/// The largest length or speed in the rules. Its square stays far from overflowing.
pub(crate) const MAX_LENGTH: i32 = 10_000;

/// The most bodies that one projectile can touch.
pub(crate) const MAX_PIERCED: usize = 8;
