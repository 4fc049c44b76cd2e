//! The catalog's tables, and its smaller definitions.

use std::ops;
use std::sync::{Arc, OnceLock};

use super::names::{CustomNames, Names};
use super::{
    Ability, AbilityGrant, Ai, Combat, Cooldown, Dependants, Effect, Failure, Fingerprint, Flow,
    Formula, Interaction, Level, Motion, Query, Seats, StateRead, SubjectId, Table, TagRange,
    TagRules, Timeline, Trigger, ValueUses,
};
use crate::base::ids::*;
use crate::base::math::{Curve, Num};
use crate::base::pad::Buttons;
use crate::data::rules::{Limits, Rules, Socd};
use crate::data::source::{Diagnostics, SourceFile};

pub(crate) struct Tables {
    pub rules: Rules,
    pub fingerprint: Fingerprint,
    /// The TOML files that the rules came from, kept so that warnings can show their lines.
    pub sources: Vec<SourceFile>,
    /// The names of the CSV files that the rules' tables came from.
    pub table_files: Vec<String>,
    pub value_uses: ValueUses,
    /// The length of the longest list or query that one unit of a step's work may scan.
    pub longest_scan: usize,
    pub warnings: OnceLock<Option<Diagnostics>>,
    pub names: Names,
    pub custom: CustomNames,
    pub settings: Settings,
    /// The cap of every table: the rules' own, or else the ceiling.
    pub limits: Limits,
    /// How much of each table to set aside at the start; `None` if the rules have no `[limits]`.
    pub reserved: Option<Limits>,
    pub tags: Table<TagId, Tag>,
    pub attributes: Table<AttributeId, Attribute>,
    /// The attributes that every actor has, in the order in which their starting values are
    /// computed.
    pub default_attributes: Arc<[AttributeId]>,
    /// A curve is `None` only in rules that fail to bake.
    pub curves: Table<CurveId, Option<Curve>>,
    /// The state that specs capture, indexed by `ValueKey::as_capture`.
    pub captures: Vec<StateRead>,
    /// Each distinct `immune_to_sources` query. A spec has a bit for each that its source matched.
    pub source_immunities: Vec<Query>,
    pub effects: Table<EffectId, Effect>,
    /// The length of the longest chain of effects that apply or remove each other, without cycles.
    pub longest_chain: usize,
    /// The buttons that some grant in the rules binds to an ability.
    pub bound_buttons: Buttons,
    pub abilities: Table<AbilityId, Ability>,
    /// For each cooldown, the tags that a `shorten_cooldown` query is matched against.
    pub cooldowns: Table<CooldownId, Vec<TagId>>,
    pub uses: Features,
    pub timelines: Table<TimelineId, Timeline>,
    pub motions: Table<MotionId, Motion>,
    pub ability_sets: Table<AbilitySetId, AbilitySet>,
    pub failures: Vec<Failure>,
    /// Each relationship table's rules, sorted by subject.
    pub relationships: Table<RelationshipsId, Vec<(SubjectId, TagRules)>>,
    /// Each table's starting values by level, in order of attribute.
    pub start_tables: Table<TableId, Vec<(AttributeId, Curve)>>,
    pub kinds: Table<KindId, Kind>,
    pub combat: Combat,
    pub flow: Flow,
    pub seats: Seats,
}

impl Tables {
    #[inline]
    pub fn level_of(&self, mode: Option<ModeId>) -> &Level {
        let named = mode.and_then(|it| self.flow.modes[it].level).or(self.combat.default_level);
        named.map_or(&self.combat.floor, |it| &self.combat.levels[it])
    }

    /// Builds the navmeshes of a mode's level, and of any that the rules can change to, so that no
    /// step has to.
    pub fn prepare_navmeshes(&self, mode: Option<ModeId>) {
        for mode in self.uses.loadable_modes.iter().copied().map(Some).chain([mode]) {
            for size in self.combat.bodies.values().filter_map(|it| it.navmesh.as_ref()) {
                self.level_of(mode).navmesh(size, &());
            }
        }
    }

    /// Whether an event triggers the death ability.
    #[inline]
    pub fn is_lethal(&self, event: TagId) -> bool {
        let mut triggers =
            self.flow.death.iter().flat_map(|it| &self.abilities[it.ability].triggers);
        triggers.any(|it| matches!(it, Trigger::Event(range) if range.contains(event)))
    }

    #[inline]
    pub fn is_death(&self, ability: AbilityId) -> bool {
        self.flow.death.as_ref().is_some_and(|it| it.ability == ability)
    }

    /// An ability's own tag rules, and then those that a relationship table adds.
    #[inline]
    pub fn tag_rules<'a>(
        &'a self,
        ability: &'a Ability,
        table: Option<RelationshipsId>,
    ) -> impl Iterator<Item = &'a TagRules> {
        let table = table.map_or(&[][..], |it| &self.relationships[it]);
        let find = move |subject| {
            table.binary_search_by_key(subject, |it| it.0).ok().map(|it| &table[it].1)
        };
        std::iter::once(&ability.tag_rules).chain(ability.subjects.iter().filter_map(find))
    }

    /// The abilities that share a cooldown.
    pub fn sharers(&self, cooldown: CooldownId) -> impl Iterator<Item = AbilityId> {
        let abilities = self.abilities.iter();
        abilities.filter_map(move |(id, it)| (it.cooldown.as_ref()?.id == cooldown).then_some(id))
    }

    /// A cooldown that has a rate, with the first ability that gives it one.
    pub fn hastened(&self, cooldown: CooldownId) -> Option<(AbilityId, &Cooldown, &Formula)> {
        let ability = (*self.uses.hastened.get(cooldown)?)?;
        let cooldown = self.abilities[ability].cooldown.as_ref()?;
        Some((ability, cooldown, cooldown.rate.as_ref()?))
    }

    /// The range of a tag and its descendants; empty if the tag is not from this catalog.
    #[inline]
    pub fn subtree(&self, tag: TagId) -> TagRange {
        TagRange { first: tag, len: self.tags.get(tag).map_or(0, |it| it.subtree_len) }
    }
}

/// Which costly features the rules use. A step skips the work for the others.
pub(crate) struct Features {
    pub auras: bool,
    pub shields: bool,
    pub effect_events: bool,
    pub resistances: bool,
    pub taunts: bool,
    pub forced_walks: bool,
    pub time_rates: bool,
    pub shared_pads: bool,
    /// Whether some command has a `window`, or `negative_edge`.
    pub chords: bool,
    pub negative_edges: bool,
    pub cooldown_rates: bool,
    pub unequips: bool,
    /// The modes that some action changes to.
    pub loadable_modes: Vec<ModeId>,
    /// For each cooldown that has a rate, an ability that shares it.
    pub hastened: Table<CooldownId, Option<AbilityId>>,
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
    pub dead: Query,
}

#[derive(Default)]
pub(crate) struct Tag {
    pub subtree_len: u16,
    /// Those of this tag and its ancestors that trigger some ability.
    pub triggers: Vec<TagId>,
    /// Whether some effect's `ongoing_requires` or `remove_when` reads this tag.
    pub gates_effects: bool,
    /// Whether the tag counts as the `during` of a cancel window that has `once`.
    pub spans_cancel_chains: bool,
    pub dependants: Dependants,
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
    /// The order of recomputing: higher than the rank of every attribute that this one depends on.
    pub rank: u16,
    /// The order of initialising: higher than that of every attribute that the starting value
    /// reads.
    pub start_rank: u16,
    pub dependants: Dependants,
    /// The lower and upper bound, for a fast path. Set only if both are plain, and a change of the
    /// base affects nothing but the attribute's own current value and events.
    pub plain_bounds: Option<[PlainBound; 2]>,
}

/// A bound that is a constant or one attribute, so that no formula has to be evaluated.
#[derive(Clone, Copy)]
pub(crate) enum PlainBound {
    Number(Num),
    Attribute(AttributeId),
}

pub(crate) struct Veto {
    pub target: Query,
    pub unless: Query,
}

pub(crate) struct Meta {
    pub into: Vec<AttributeId>,
    pub drains: bool,
    pub adjust: Option<Formula>,
    pub message: Option<TagId>,
    pub event: Option<TagId>,
    pub dealt: Option<TagId>,
    pub taken: Option<TagId>,
    /// Whether some effect absorbs this attribute.
    pub has_shields: bool,
}

pub(crate) struct AbilitySet {
    /// The members of all its attribute sets, in the order in which they are initialised.
    pub attributes: Vec<AttributeId>,
    pub abilities: Vec<AbilityGrant>,
    pub effects: Vec<EffectId>,
}

pub(crate) struct Kind {
    pub level: u16,
    /// The default attributes and those of the kind's sets, in the order in which they are
    /// initialised.
    pub attributes: Arc<[AttributeId]>,
    /// Starting values that replace the table's and the attributes' own.
    pub starts: Vec<(AttributeId, Formula)>,
    pub table: Option<TableId>,
    pub tags: Vec<TagId>,
    pub stats: Vec<(TagId, u32)>,
    pub ability_sets: Vec<AbilitySetId>,
    pub relationships: Option<RelationshipsId>,
    pub body: Option<BodyId>,
    pub pawn: Option<PawnId>,
    pub ai: Option<Ai>,
    pub shares_pad: bool,
    pub interaction: Option<Interaction>,
}

impl Kind {
    pub fn has_body_or_pawn(&self) -> bool {
        self.body.is_some() || self.pawn.is_some()
    }
}
