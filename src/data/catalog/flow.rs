//! Match flow, baked.

use super::{Query, Table};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};

pub(crate) struct Flow {
    pub modes: Table<ModeId, Mode>,
    pub default_mode: Option<ModeId>,
    pub pawns: Table<PawnId, Pawn>,
    pub items: Table<ItemId, Item>,
    pub death: Option<Death>,
    pub bars: Vec<AttributeId>,
}

pub(crate) struct Mode {
    pub load_time: u32,
    pub pawn: Option<PawnId>,
    pub ability_sets: Vec<AbilitySetId>,
    pub phases: Vec<AbilityId>,
    pub end_phase: Option<AbilityId>,
    pub actors: Vec<(KindId, Placement)>,
    pub teams: Option<u8>,
    pub friendly_fire: Option<Num>,
    pub bots: Option<(Vec<KindId>, u8)>,
    pub spawn_points: Vec<Placement>,
    pub fixed_spawns: bool,
    pub respawn_time: Option<u32>,
    pub spawn_effects: Vec<EffectId>,
    pub scoring: Query,
    pub kill_score: i32,
    pub score_limit: Option<i32>,
    pub time_limit: Option<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub position: Vec3,
    pub facing: Angle,
    pub team: Option<Team>,
}

pub(crate) struct Pawn {
    pub body: BodyId,
    pub ability_sets: Vec<AbilitySetId>,
    pub items: Vec<ItemId>,
}

pub(crate) struct Death {
    pub ability: AbilityId,
    pub survives: Query,
    pub dying_time: u32,
    pub message: Option<TagId>,
}

pub(crate) struct Item {
    pub ability_sets: Vec<AbilitySetId>,
    pub stats: Vec<(TagId, u32)>,
    pub magazine: Option<TagId>,
    pub reserve: Option<TagId>,
    pub reload: Option<AbilityId>,
}
