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
    pub level: Option<LevelId>,
    pub pawn: Option<PawnId>,
    pub ability_sets: Vec<AbilitySetId>,
    pub phases: Vec<AbilityId>,
    pub end_phase: Option<AbilityId>,
    pub actors: Vec<PlacedActor>,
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

pub(crate) struct PlacedActor {
    pub kind: KindId,
    pub place: Placement,
    pub group: Option<TagId>,
    pub stays_dead: bool,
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
    /// The equipment slots that it takes up. The items that name none share a slot of their own.
    pub slots: Vec<EquipmentSlot>,
    pub has_named_slots: bool,
    pub kept: bool,
    pub stats: Vec<(TagId, u32)>,
    pub magazine: Option<TagId>,
    pub reserve: Option<TagId>,
    pub reload: Option<AbilityId>,
}

/// How much of one kind of equipment slot an item takes up.
#[derive(Clone, Copy)]
pub(crate) struct EquipmentSlot {
    /// The slot's place in `game.equipment`, or `None` for the slot of the items that name none.
    pub kind: Option<usize>,
    pub takes: usize,
    /// How many of them an actor has.
    pub room: usize,
}
