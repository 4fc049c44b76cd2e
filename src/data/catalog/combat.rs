//! Combat, baked. Constant speeds are in metres a frame; formulas give metres a second.

use super::{Action, Formula, FrameRange, Query, Table};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::{Bounds, Shape};
use crate::data::rules::{Faces, Guard, MovePart, Outcome, Side, WeakSpot};

pub(crate) struct Combat {
    pub side_on: bool,
    /// The length of a frame in seconds.
    pub tick: Num,
    pub gravity: Num,
    pub arena: Bounds,
    pub walls: Vec<Bounds>,
    /// Whether bodies can crouch, and some wall is off the floor.
    pub has_low_ceilings: bool,
    pub immobile: Query,
    pub rooted: Query,
    pub guarding: Query,
    pub guard_arc: Sector,
    pub hold_back_to_guard: bool,
    pub invulnerable: Query,
    pub passing_through: Query,
    pub crouching: Query,
    /// The tag that mirrors each of a body's first six flags, in bit order.
    pub flag_tags: [Option<TagId>; 6],
    pub reactions: Vec<Reaction>,
    pub scaling: Vec<Num>,
    pub stun_decay: u32,
    pub stun_floor: u32,
    pub juggle_points: u16,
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
    /// Every hit: those under `[hits]`, then those in timelines.
    pub hits: Table<HitId, Hit>,
}

/// An arc of headings, relative to a facing: all within `half_width` of `middle`.
#[derive(Clone, Copy)]
pub(crate) struct Sector {
    pub middle: Angle,
    pub half_width: Angle,
}

impl Sector {
    pub const FULL: Self = Self { middle: Angle::ZERO, half_width: Angle::HALF };

    pub fn ahead(degrees: Num) -> Self {
        Self {
            middle: Angle::ZERO,
            half_width: Angle::from_degrees(
                degrees.clamp(Num::ZERO, Num::from_int(360)) * Num::HALF,
            ),
        }
    }

    /// Whether the direction `toward` lies in the arc of an actor with this facing. A zero or
    /// vertical direction lies in every arc.
    pub fn holds(self, facing: Angle, toward: Vec3) -> bool {
        self.half_width == Angle::HALF
            || toward.heading().is_none_or(|heading| {
                Angle::between(heading, facing + self.middle) <= self.half_width
            })
    }
}

pub(crate) struct Reaction {
    pub tag: Option<TagId>,
    pub victim: Query,
    pub attacker: Query,
    /// The bit in which a hit keeps the answer to `attacker` when its source goes.
    pub attacker_bit: Option<u8>,
    pub hit: Query,
    pub during: Vec<MovePart>,
    pub from: Sector,
    pub outcome: Outcome,
    pub factor: Num,
    pub extra_stun: u32,
    pub actions: Vec<Action>,
}

pub(crate) struct Body {
    pub radius: Num,
    pub height: Num,
    pub crouch_height: Num,
    pub weight: Num,
    pub ghost: bool,
    pub speed: Formula,
    pub turn_rate: Option<Formula>,
    pub faces: Faces,
    pub stick_follows_aim: bool,
    pub material: Num,
    pub weak_spots: Vec<WeakSpot>,
    pub interacts: bool,
}

pub(crate) struct Hit {
    pub delivery: Delivery,
    /// The radius of the sphere, the capsule or the projectile, if that is a formula.
    pub radius: Option<Formula>,
    pub tags: Vec<TagId>,
    pub team: Option<Side>,
    pub target_requires: Query,
    pub arc: Sector,
    pub from: Sector,
    pub nearest: u16,
    pub through_walls: bool,
    pub guard: Guard,
    pub priority: i16,
    pub throw: bool,
    /// For a grab: the victim's offset and facing, relative to the attacker.
    pub grab: Option<(Vec3, Angle)>,
    pub caller: Vec<(ValueKey, Formula)>,
    pub falloff: Option<CurveId>,
    pub landed: Impact,
    pub blocked: Impact,
    pub launch: Option<[Num; 2]>,
    pub knockdown: Option<u16>,
    pub juggle_cost: u16,
    pub starter_penalty: Num,
    pub min_scaling: Num,
    /// The readings of the source that the hit and all that it leads to need, which it keeps if the
    /// source goes.
    pub source_readings: Vec<ValueKey>,
}

/// What a hit does when it lands, or when it is blocked.
pub(crate) struct Impact {
    pub effect: Option<EffectId>,
    pub stop: u32,
    pub stun: u32,
    pub pushback: Num,
    pub actions: Vec<Action>,
}

/// How a hit finds its victims.
pub(crate) enum Delivery {
    /// The hit lands on the action's recipient, with no collision test.
    Direct,
    /// A melee hitbox in a timeline. `shapes` has one list for all its frames, or one list for each
    /// frame.
    Swing {
        frames: FrameRange,
        group: u32,
        shapes: Vec<Vec<Shape>>,
        reach: Num,
    },
    /// A shape that is tested once, such as an explosion.
    Burst(Shape),
    Ray(Ray),
    Projectile(Projectile),
    Area {
        shape: Shape,
        lifetime: Formula,
        period: Formula,
    },
}

impl Delivery {
    /// A swing's lists of shapes on the `touched` frames of its section; empty for other
    /// deliveries.
    pub fn shapes_on(&self, touched: FrameRange) -> &[Vec<Shape>] {
        match self {
            Self::Swing { frames, shapes, .. } if frames.overlaps(touched) && shapes.len() == 1 => {
                shapes
            }
            Self::Swing { frames, shapes, .. } if frames.overlaps(touched) => {
                let first = touched.first.saturating_sub(frames.first);
                &shapes[first.into()..=(touched.last.min(frames.last) - frames.first).into()]
            }
            _ => &[],
        }
    }
}

pub(crate) struct Ray {
    pub offset: Vec3,
    pub range: Formula,
    pub pellets: u8,
    pub spread: Formula,
    pub cue: Option<TagId>,
}

pub(crate) struct Projectile {
    pub offset: Vec3,
    pub radius: Num,
    pub speed: Formula,
    pub gravity: Num,
    pub lifetime: Formula,
    pub pierce: u8,
    pub clashes: bool,
    pub splash: Option<HitId>,
    pub cue: Option<TagId>,
}

/// The combat data of a timeline section: its hits, root motion and turning.
#[derive(Default)]
pub(crate) struct SectionCombat {
    pub hits: Vec<(FrameRange, HitId)>,
    /// The active frames: from the section's first hit or `hit` action to its last.
    pub active: Option<FrameRange>,
    /// The total root motion by the end of each frame, from frame 0 to the last frame that moves.
    pub root: Vec<Vec3>,
    pub turning: Vec<(FrameRange, Angle)>,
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

pub(crate) struct Ai {
    pub sight: Num,
    pub think: u32,
    pub approach: Num,
    pub wanders: bool,
    pub aim_error: Num,
    pub moves: Vec<AiMove>,
}

pub(crate) struct AiMove {
    pub button: ButtonId,
    pub hold: u16,
    pub within: Option<Num>,
    pub chance: Formula,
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
