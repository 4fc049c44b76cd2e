//! Effects, baked.

use super::{Action, DurationPolicy, Formula, Query, TagRange};
use crate::base::ids::{AbilityId, AttributeId, ButtonId, EffectId, TagId, ValueKey};
use crate::data::rules::{
    Clock, Expiry, ForcedWalk, Operation, Refresh, Removal, Resume, Side, StackBy,
};

/// The most modifiers, and the most executions, in one effect.
pub(crate) const MAX_MODIFIERS: usize = 32;

pub(crate) struct Effect {
    pub duration: DurationPolicy,
    pub period: Option<Formula>,
    pub tick_on_apply: bool,
    pub clock: Clock,
    pub modifiers: Vec<Modifier>,
    pub executions: Vec<Modifier>,
    pub tags: Vec<TagId>,
    pub grants_tags: Vec<TagId>,
    /// The effect's own and granted tags, which removal and immunity queries are matched against.
    pub identity: Vec<TagId>,
    pub grants_abilities: Vec<AbilityGrant>,
    pub apply_requires: Query,
    pub source_requires: Option<Formula>,
    pub ongoing_requires: Query,
    pub remove_when: Query,
    pub on_resume: Resume,
    pub chance: Option<Formula>,
    pub checks: Vec<u16>,
    pub removes: Query,
    pub immune_to: Query,
    /// A mask with the bit of this effect's query in the catalog's `source_immunities`; zero if it
    /// has none.
    pub immune_to_sources: u32,
    pub resists: Option<Resistance>,
    pub absorbs: Option<Absorption>,
    pub aura: Option<Aura>,
    /// Whether some aura holds this effect.
    pub is_of_aura: bool,
    pub forces_target: bool,
    pub forces_walk: Option<ForcedWalk>,
    pub time_rate: Option<Formula>,
    pub spares_source: bool,
    pub stacking: Option<Stacking>,
    /// Whether `on_expire` or `on_remove` reads the effect's own stacks, which have gone by then.
    pub reads_last_stacks: bool,
    /// The attributes that depend on the effect's stack count.
    pub dependants: Dependants,
    pub cues: Vec<TagId>,
    pub on_apply: Vec<Action>,
    pub on_tick: Vec<Action>,
    pub on_event: Vec<EventHandler>,
    pub on_expire: Vec<Action>,
    pub on_remove: Vec<Action>,
    /// The values that a spec of this effect stores, for its own formulas and for the effects that
    /// it applies.
    pub carries: Vec<ValueKey>,
    /// The subset of `carries` that this effect's own formulas read.
    pub needs: Vec<ValueKey>,
    /// The source's values that the effect's actions read. They are saved on the effect if the
    /// source leaves the match.
    pub source_readings: Vec<ValueKey>,
    /// Whether applying the effect can start a cycle of effects that apply or remove each other.
    pub may_loop: bool,
    /// While the target matches this query, an instant or periodic execution does nothing.
    pub vetoed_by: Query,
    /// Whether the effect has only constant, unconditional modifiers, and no executions or cues.
    /// Such an effect takes a fast path.
    pub is_plain: bool,
}

impl Effect {
    /// Whether the effect still acts on its source's behalf after it has been requested.
    pub fn acts_for_source(&self) -> bool {
        !self.holds_modifiers()
            || self.actions().next().is_some()
            || self.later_formulas().next().is_some()
    }

    /// Whether the effect's modifiers change current values while it lasts, rather than base
    /// values.
    pub fn holds_modifiers(&self) -> bool {
        self.duration != DurationPolicy::Instant && self.period.is_none()
    }

    /// Whether anything reads the effect's values after it has landed.
    pub fn reads_values_later(&self) -> bool {
        self.period.is_some()
            || self.later_formulas().next().is_some()
            || self.modifiers.iter().any(|it| it.live)
            || !(self.on_expire.is_empty() && self.on_remove.is_empty() && self.on_event.is_empty())
    }

    /// The formulas that keep reading the current state while the effect lasts: its aura's radius,
    /// its resistance's factor, its time rate and its shield's share.
    pub fn later_formulas(&self) -> impl Iterator<Item = &Formula> {
        self.aura
            .iter()
            .map(|it| &it.radius)
            .chain(self.resists.iter().map(|it| &it.factor))
            .chain(&self.time_rate)
            .chain(self.absorbs.iter().flat_map(|it| &it.share))
    }

    /// Whether the effect is a shield whose pool is an attribute.
    pub fn pays(&self) -> bool {
        self.absorbs.as_ref().is_some_and(|it| it.pays.is_some())
    }

    /// Whether the target's tags can inhibit or remove the effect.
    pub fn is_gated(&self) -> bool {
        self.ongoing_requires != Query::Always || self.remove_when != Query::Never
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let of_events = self.on_event.iter().map(|it| &it.actions);
        [&self.on_apply, &self.on_tick, &self.on_expire, &self.on_remove]
            .into_iter()
            .chain(of_events)
            .flatten()
    }
}

/// The attributes to recompute when a tag, an attribute or an effect's stacks change.
#[derive(Default)]
pub(crate) struct Dependants {
    pub same_actor: Vec<AttributeId>,
    /// Attributes on other actors that hold a live modifier whose source is this actor.
    pub followers: Vec<AttributeId>,
}

impl Dependants {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.same_actor.is_empty() && self.followers.is_empty()
    }
}

pub(crate) struct EventHandler {
    pub event: TagRange,
    pub effect_requires: Query,
    pub actions: Vec<Action>,
}

pub(crate) struct Resistance {
    pub effects: Query,
    pub factor: Formula,
}

pub(crate) struct Absorption {
    pub attribute: AttributeId,
    pub amount: Formula,
    pub share: Option<Formula>,
    pub pays: Option<AttributeId>,
    pub from: Query,
    pub event: Option<TagId>,
}

pub(crate) struct Aura {
    pub radius: Formula,
    pub team: Side,
    pub effect: EffectId,
}

pub(crate) struct Modifier {
    pub attribute: AttributeId,
    pub op: Operation,
    pub value: Formula,
    pub live: bool,
    /// Whether the modifier is live and reads the source, so that it changes when the source does.
    pub follows_source: bool,
    pub source_requires: Option<Formula>,
    pub target_requires: Query,
}

pub(crate) struct Stacking {
    pub by: StackBy,
    pub limit: Formula,
    pub refresh: Refresh,
    pub reset_period: bool,
    pub on_expiry: Expiry,
    pub overflow_effects: Vec<EffectId>,
    pub deny_overflow: bool,
    pub clear_on_overflow: bool,
}

impl Stacking {
    /// The most stacks that there can ever be.
    pub fn most(&self) -> u16 {
        self.limit.whole().map_or(u16::MAX, |it| it as u16)
    }
}

#[derive(Clone)]
pub(crate) struct AbilityGrant {
    pub ability: AbilityId,
    pub input: Option<ButtonId>,
    pub level: Option<Formula>,
    pub on_removal: Removal,
}
