//! Hits, baked.

use super::{Action, Formula, FrameRange, Query, Sector};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Shape;
use crate::data::rules::{Guard, Side, Situation};

/// Groups that span sections are numbered from here, across their timeline. The others have the
/// number of their first hit in the section.
pub(crate) const FIRST_SPANNING_GROUP: u32 = 1 << 15;
/// The most `when` cases of one hit: one bit each in a contact.
pub(crate) const MAX_CASES: usize = 16;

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
    pub hits_downed: bool,
    pub guard: Guard,
    pub priority: i16,
    pub throw: bool,
    pub grab: Option<Grab>,
    pub aims_at_lock: bool,
    pub falloff: Option<CurveId>,
    pub values: HitValues,
    pub cases: Vec<HitCase>,
    pub juggle_cost: u16,
    pub starter_penalty: Num,
    pub starter_skip: u16,
    pub min_scaling: Num,
    pub owner_tag: Option<TagId>,
    pub on_end: Vec<Action>,
    /// The effects that hurtboxes may apply when this hit lands on them.
    pub part_effects: Vec<EffectId>,
    /// The source's values that are read by this hit, and by the hits and effects that it causes.
    /// They are saved on the hit if the source leaves the match.
    pub source_readings: Vec<ValueKey>,
}

/// Where a grab puts its victim, relative to the attacker.
#[derive(Clone, Copy)]
pub(crate) struct Grab {
    pub offset: Vec3,
    pub turn: Angle,
    pub holds: bool,
}

/// What a hit does, or what one of its `when` cases overrides. Times are in frames, and speeds in
/// metres a second.
pub(crate) struct HitValues {
    pub apply: Option<EffectId>,
    pub chip: Option<EffectId>,
    pub caller: Vec<(ValueKey, Formula)>,
    pub hitstop: Option<Formula>,
    pub blockstop: Option<Formula>,
    pub attacker_hitstop: Option<Formula>,
    pub hitstun: Option<Formula>,
    pub blockstun: Option<Formula>,
    pub pushback: Option<Formula>,
    pub block_pushback: Option<Formula>,
    pub launch: Option<[Formula; 2]>,
    pub knockdown: Option<Formula>,
    pub untechable: Option<Formula>,
    pub gravity: Option<Formula>,
    pub ground_bounce: Option<Formula>,
    pub wall_bounce: Option<[Formula; 2]>,
    pub wall_splat: Option<Formula>,
    pub crumple: Option<Formula>,
    pub on_hit: Vec<Action>,
    pub on_block: Vec<Action>,
}

pub(crate) struct HitCase {
    pub against: Vec<Situation>,
    pub victim: Query,
    pub part: Query,
    pub condition: Option<Formula>,
    pub values: HitValues,
}

/// The cases of a hit that a victim matches, one bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Cases(pub u16);

impl Hit {
    /// The hit's own values, and then those of each of these cases.
    #[inline]
    pub fn layers(&self, cases: Cases) -> impl DoubleEndedIterator<Item = &HitValues> {
        let chosen = self.cases.iter().enumerate().filter(move |it| cases.0 >> it.0 & 1 == 1);
        std::iter::once(&self.values).chain(chosen.map(|it| &it.1.values))
    }

    /// The hit's own values, and those of all its cases.
    pub fn all_layers(&self) -> impl Iterator<Item = &HitValues> {
        self.layers(Cases(u16::MAX))
    }

    /// Looks up one value. The last of `cases` that sets it wins, and the hit's own is the
    /// fallback.
    #[inline(always)]
    pub fn value<T>(&self, cases: Cases, key: impl Fn(&HitValues) -> &Option<T>) -> Option<&T> {
        match cases {
            Cases(0) => key(&self.values).as_ref(),
            _ => self.layers(cases).rev().find_map(|it| key(it).as_ref()),
        }
    }

    /// Every effect that the hit may apply.
    pub fn effects(&self) -> impl Iterator<Item = EffectId> {
        self.all_layers()
            .flat_map(|it| [it.apply, it.chip])
            .flatten()
            .chain(self.part_effects.iter().copied())
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.all_layers().flat_map(|it| [&it.on_hit, &it.on_block]).flatten().chain(&self.on_end)
    }
}

impl HitValues {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let stops = [&self.hitstop, &self.blockstop, &self.attacker_hitstop];
        let stuns =
            [&self.hitstun, &self.blockstun, &self.knockdown, &self.crumple, &self.untechable];
        let moves = [
            &self.pushback,
            &self.block_pushback,
            &self.gravity,
            &self.ground_bounce,
            &self.wall_splat,
        ];
        let pairs = self.launch.iter().chain(&self.wall_bounce).flatten();
        let callers = self.caller.iter().map(|it| &it.1);
        stops.into_iter().chain(stuns).chain(moves).flatten().chain(pairs).chain(callers)
    }

    pub fn may_stun(&self) -> bool {
        [&self.hitstun, &self.crumple].into_iter().flatten().any(|it| it.whole() != Some(0))
            || self.launch.is_some()
            || self.knockdown.is_some()
    }

    /// Whether a victim of these values needs a `Tumble`.
    pub fn tumbles(&self) -> bool {
        [&self.untechable, &self.gravity, &self.ground_bounce, &self.wall_splat]
            .iter()
            .any(|it| it.is_some())
            || self.wall_bounce.is_some()
    }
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
    /// Half the size of a projectile that is a box.
    pub half: Option<Vec3>,
    pub pierce: u8,
    pub homes: bool,
    /// The most that it turns toward its target on one frame.
    pub turn_rate: Option<Angle>,
    pub bounces: Option<Formula>,
    pub bounces_back: bool,
    pub bounce_range: Formula,
    pub returns: bool,
    pub hits: u8,
    pub hit_interval: u16,
    pub clashes: bool,
    pub durability: u8,
    pub splash: Option<HitId>,
    pub cue: Option<TagId>,
}
