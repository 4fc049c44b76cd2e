//! Combat's working memory: this frame's contacts and pushes, and the sleepers to wake.

use std::sync::atomic::AtomicBool;

use super::Pushes;
use crate::base::ids::{EffectId, HitId, LevelId, Slot, TagId, Team};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::navmesh::Pathfinder;
use crate::base::space::Grid;
use crate::data::catalog::{Cases, Tables};
use crate::data::rules::{Limits, Outcome};
use crate::state::{Context, HitGroup};

/// How a victim takes a hit: cleanly, blocked, parried and so on.
#[derive(Clone, Copy)]
pub(crate) struct Defence {
    pub outcome: Outcome,
    /// The index in `combat.reactions` of the reaction that decided the outcome.
    pub reaction: Option<usize>,
    /// The friendly-fire factor, which formulas read as `hit.team`.
    pub team: Num,
    /// The first tag and the damage factor of the hurtbox that was touched.
    pub part: Option<TagId>,
    pub part_factor: Num,
    pub part_effect: Option<EffectId>,
    pub cases: Cases,
}

/// What one contact does to its victim, with the hit's cases and formulas worked out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Blow {
    pub hitstop: u32,
    pub attacker_hitstop: u32,
    /// The hitstun or the blockstun.
    pub stun: u32,
    pub pushback: Num,
    /// Away and up, in metres a frame.
    pub launch: Option<[Num; 2]>,
    /// The gravity on that flight, in metres a frame squared.
    pub gravity: Option<Num>,
    pub knockdown: Option<u16>,
    pub crumples: bool,
}

impl Blow {
    pub fn stuns(&self) -> bool {
        self.stun > 0 || self.launch.is_some() || self.knockdown.is_some()
    }
}

/// Two projectiles that would meet after a `part` of this frame, if nothing stopped them sooner.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub part: Num,
    pub pair: [u16; 2],
}

/// What this frame's clashes do to one projectile.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clash {
    /// The part of the frame after which it is destroyed.
    pub ends: Option<Num>,
    /// The durability that it is losing in the meetings that are being settled.
    pub loss: u16,
}

/// A body that one shape or ray has reached.
#[derive(Clone, Copy)]
pub(crate) struct Overlap {
    pub distance: Num,
    pub victim: Slot,
    pub point: Vec3,
    pub defence: Defence,
    /// Whether `point` is exact, as a ray's is. Only then do weak spots count.
    pub aimed: bool,
}

/// A hit that has been collected and is yet to be resolved.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub context: Context,
    pub hit: HitId,
    pub victim: Slot,
    pub defence: Defence,
    /// The hit group, if the hit is a timeline's swing.
    pub swing: Option<HitGroup>,
    pub distance: Num,
    pub material: Num,
    /// The direction in which the victim is pushed.
    pub away: Vec3,
    pub origin: (Vec3, Angle),
    /// How many contacts were collected before this one. It breaks ties.
    pub order: u32,
    pub blow: Blow,
    /// Whether a projectile made the contact, itself or by its splash.
    pub is_projectile: bool,
    /// What a trade with the victim's own hit has made of this one.
    pub traded: Option<Outcome>,
}

/// One actor's attempt to use an interactable. The highest score wins it.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub thing: Slot,
    pub score: Num,
    pub user: Slot,
}

/// What is known of the bodies that are asleep, beyond which they are.
pub(crate) struct Sleep {
    /// The level that they fell asleep on. It is `None` before the first step.
    pub level: Option<Option<LevelId>>,
    /// Whether the game has been seen to have no character controller of its own.
    pub has_no_controller: AtomicBool,
    /// The AIs that fell asleep and would notice an enemy. Some may have woken since.
    pub watchers: Grid,
    pub watcher_count: usize,
    /// The team that all the watchers are on, if there is one.
    pub watching_team: Option<Team>,
    /// The farthest that any AI notices an enemy.
    pub longest_range: Num,
    /// The watchers that one body has come near.
    pub disturbed: Vec<Slot>,
}

impl Sleep {
    fn new(catalog: &Tables, actors: usize) -> Self {
        let ranges = catalog.kinds.values().filter_map(|it| Some(it.ai.as_ref()?.range()));
        let (watchers, longest_range) = ranges.max().map_or((0, Num::ZERO), |it| (actors, it));
        Self {
            level: None,
            has_no_controller: AtomicBool::new(false),
            watchers: Grid::with_cells(watchers, longest_range),
            watcher_count: 0,
            watching_team: None,
            longest_range,
            disturbed: Vec::with_capacity(watchers),
        }
    }
}

pub(crate) struct CombatScratch {
    pub sleep: Sleep,
    pub contacts: Vec<Contact>,
    pub overlaps: Vec<Overlap>,
    pub pushes: Pushes,
    /// Displacements that have been worked out and are yet to be applied.
    pub shoves: Vec<(Slot, Vec3)>,
    /// The bodies that have moved far enough on this frame to have passed through another.
    pub dashes: Vec<Slot>,
    pub claims: Vec<Claim>,
    /// For each slot, the part of this frame's move that a wall refused.
    pub refused: Vec<Vec3>,
    /// The projectiles that can clash, each under its index.
    pub flying: Grid,
    pub meetings: Vec<Meeting>,
    pub clashes: Vec<Clash>,
    /// The projectiles that have ended on this frame, and have `on_end` actions to run.
    pub ended: Vec<(HitId, Context)>,
    pub pathfinder: Pathfinder,
    /// The polygons that this frame's path searches have looked at.
    pub path_work: usize,
    /// The AIs that wait for a path search, each after the frame on which it asked.
    pub path_queue: Vec<(u32, Slot)>,
}

impl CombatScratch {
    pub fn new(catalog: &Tables, room: Option<Limits>) -> Self {
        let actors = room.map_or(0, |it| usize::from(it.actors) + 1);
        let projectiles = room.map_or(0, |it| it.projectiles.into());
        let combat = &catalog.combat;
        let finds_paths = actors > 0
            && combat.bodies.values().any(|it| it.navmesh.is_some())
            && (combat.levels.len() > 0 || !combat.floor.is_bare());
        Self {
            pathfinder: if finds_paths { Pathfinder::with_room() } else { Pathfinder::default() },
            path_work: 0,
            path_queue: Vec::with_capacity(if finds_paths { actors } else { 0 }),
            sleep: Sleep::new(catalog, actors),
            contacts: Vec::with_capacity(room.map_or(0, |it| it.request_capacity())),
            overlaps: Vec::with_capacity(actors),
            pushes: Pushes::with_capacity(actors),
            shoves: Vec::with_capacity(actors),
            dashes: Vec::with_capacity(actors),
            claims: Vec::with_capacity(2 * actors),
            clashes: Vec::with_capacity(projectiles),
            refused: Vec::with_capacity(actors),
            ended: Vec::with_capacity(2 * projectiles),
            flying: Grid::new(projectiles),
            meetings: Vec::with_capacity(projectiles * projectiles.min(64) / 2),
        }
    }
}
