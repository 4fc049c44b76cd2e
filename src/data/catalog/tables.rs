//! The catalog's tables, and its smaller definitions.

use std::marker::PhantomData;
use std::ops;
use std::sync::OnceLock;

use super::names::{CustomNames, Names};
use super::{
    Ability, AbilityGrant, Ai, Combat, Effect, Failure, Fingerprint, Flow, Formula, Interaction,
    Motion, Query, Reading, TagRange, Timeline,
};
use crate::base::ids::*;
use crate::base::math::Curve;
use crate::base::pad::Buttons;
use crate::data::rules::{Limits, Rules, Socd};
use crate::data::source::{Diagnostics, SourceFile};

/// A list that only its own kind of id can index.
///
/// Indexing does not check: ids are checked where they come in, from callers and from saves.
pub(crate) struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Index, T> Table<I, T> {
    pub fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, item)| (I::at(index), item))
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().collect(), PhantomData)
    }
}

impl<I: Index, T> ops::Index<I> for Table<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Index, T> ops::IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

pub(crate) struct Tables {
    pub rules: Rules,
    pub fingerprint: Fingerprint,
    /// The TOML that the rules came from, in which warnings are placed.
    pub sources: Vec<SourceFile>,
    pub warnings: OnceLock<Option<Diagnostics>>,
    pub names: Names,
    pub custom: CustomNames,
    pub settings: Settings,
    pub limits: Limits,
    pub tags: Table<TagId, Tag>,
    pub attributes: Table<AttributeId, Attribute>,
    /// Each set's attributes, in the order in which their starting values can be worked out.
    pub default_attributes: Vec<AttributeId>,
    /// `None` only in rules that fail to bake.
    pub curves: Table<CurveId, Option<Curve>>,
    pub captures: Vec<Reading>,
    /// Each different `immune_to_sources`. A spec notes which of them its source matched.
    pub source_immunities: Vec<Query>,
    pub effects: Table<EffectId, Effect>,
    pub abilities: Table<AbilityId, Ability>,
    /// The tags that `shorten_cooldown` finds each cooldown by.
    pub cooldowns: Table<CooldownId, Vec<TagId>>,
    pub timelines: Table<TimelineId, Timeline>,
    pub motions: Table<MotionId, Motion>,
    pub ability_sets: Table<AbilitySetId, AbilitySet>,
    pub failures: Vec<Failure>,
    pub kinds: Table<KindId, Kind>,
    pub combat: Combat,
    pub flow: Flow,
}

impl Tables {
    /// A tag with its descendants; empty if it is not from this catalog.
    #[inline]
    pub fn subtree(&self, tag: TagId) -> TagRange {
        TagRange { first: tag, len: self.tags.get(tag).map_or(0, |it| it.subtree_len) }
    }
}

pub(crate) struct Settings {
    pub tick_rate: u16,
    pub players: ops::RangeInclusive<u8>,
    pub player_kinds: Vec<KindId>,
    pub game_kind: Option<KindId>,
    pub input_buffer: u32,
    pub input_blocked: Query,
    pub confirm: Buttons,
    pub cancel: Buttons,
    pub stick_threshold: u8,
    pub socd: Socd,
    /// Whether any ability may be used only once in a chain of cancels.
    pub counts_chains: bool,
    pub dead: Query,
}

#[derive(Default)]
pub(crate) struct Tag {
    pub subtree_len: u16,
    /// This tag and its ancestors, where some ability is triggered by them.
    pub triggers: Vec<TagId>,
    /// Whether some effect's ongoing or removal requirement reads it.
    pub gates_effects: bool,
    pub dependants: Dependants,
}

/// The attributes to recompute when something changes.
#[derive(Default)]
pub(crate) struct Dependants {
    pub same_actor: Vec<AttributeId>,
    /// On the actors that carry a live effect from this one.
    pub followers: Vec<AttributeId>,
}

#[derive(Default)]
pub(crate) struct Attribute {
    pub start: Formula,
    pub derived: Option<Formula>,
    pub min: Option<Formula>,
    pub max: Option<Formula>,
    pub strongest_penalty_only: bool,
    pub vetoes: Vec<Veto>,
    pub meta: Option<Meta>,
    pub on_empty: Option<TagId>,
    pub on_full: Option<TagId>,
    /// Higher than that of everything it follows.
    pub rank: u16,
    /// Higher than that of everything its starting value reads.
    pub start_rank: u16,
    pub dependants: Dependants,
}

pub(crate) struct Veto {
    pub target: Query,
    pub unless: Query,
}

pub(crate) struct Meta {
    pub into: Vec<AttributeId>,
    pub drains: bool,
    pub message: Option<TagId>,
    pub event: Option<TagId>,
}

pub(crate) struct AbilitySet {
    /// Those of all its attribute sets, in starting order.
    pub attributes: Vec<AttributeId>,
    pub abilities: Vec<AbilityGrant>,
    pub effects: Vec<EffectId>,
}

pub(crate) struct Kind {
    pub level: u16,
    /// Those of the default set and its own, in starting order.
    pub attributes: Vec<AttributeId>,
    pub starts: Vec<(AttributeId, Start)>,
    pub tags: Vec<TagId>,
    pub stats: Vec<(TagId, u32)>,
    pub ability_sets: Vec<AbilitySetId>,
    pub relationships: Option<RelationshipsId>,
    pub body: Option<BodyId>,
    pub pawn: Option<PawnId>,
    pub ai: Option<Ai>,
    pub interaction: Option<Interaction>,
}

impl Kind {
    pub fn is_embodied(&self) -> bool {
        self.body.is_some() || self.pawn.is_some()
    }
}

/// A starting value that replaces the attribute's own.
#[derive(Clone)]
pub(crate) enum Start {
    Formula(Formula),
    ByLevel(Curve),
}
