//! Baking effects.

use super::actions::ActionSite;
use super::baker::Baker;
use super::edge::EdgeKind;
use super::formulas::Scope;
use crate::base::ids::{AbilityId, AttributeId, EffectId};
use crate::base::math::Num;
use crate::data::catalog::{
    AbilityGrant, Action, ActorRole, Attribute, Dependants, DurationPolicy, Effect, Formula,
    MAX_MODIFIERS, MAX_VALUES, Modifier, Quantity, Query, Stacking, StateRead, Table, Verb,
};
use crate::data::rules::{self, NetPolicy, Recipient, Resume};

const NO_INSTIGATOR: &str =
    "a lasting effect keeps no `instigator`; use `source` for the actor that applied it";

/// When an effect's modifiers act.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    Instant,
    Periodic,
    Held,
}

impl<'r> Baker<'r> {
    pub(super) fn effect(&mut self, effect: &'r rules::Effect) -> Effect {
        self.refuse_based_on(&effect.based_on);
        self.carried.clear();
        self.reads_last_stacks = false;
        let timing = match (&effect.duration, &effect.period) {
            (None, _) => Timing::Instant,
            (Some(_), Some(_)) => Timing::Periodic,
            (Some(_), None) => Timing::Held,
        };
        self.check_keys_for_timing(effect, timing);
        let mut modifiers = |key, list: &'r [rules::Modifier], privileged| {
            self.at_most(key, list.len(), MAX_MODIFIERS);
            self.list(key, list, |baker, modifier| baker.modifier(modifier, timing, privileged))
        };
        let (modifiers, executions) = (
            modifiers("modifiers", &effect.modifiers, false),
            modifiers("executions", &effect.executions, true),
        );
        let (tags, grants_tags) =
            (self.ids("tags", &effect.tags), self.ids("grants_tags", &effect.grants_tags));
        let duration = self
            .optional("duration", &effect.duration, |baker, it| Some(baker.span(it, Scope::Spec)));
        Effect {
            duration: duration.unwrap_or(DurationPolicy::Instant),
            period: self.optional("period", &effect.period, |baker, it| {
                baker.interval(it, Scope::Periodic)
            }),
            tick_on_apply: effect.tick_on_apply.unwrap_or(true),
            clock: effect.clock,
            modifiers,
            executions,
            identity: [&tags[..], &grants_tags[..]].concat(),
            tags,
            grants_tags,
            grants_abilities: self.list(
                "grants_abilities",
                &effect.grants_abilities,
                Self::ability_grant,
            ),
            apply_requires: self.requirement("apply_requires", &effect.apply_requires),
            source_requires: self.source_requirement(&effect.source_requires),
            ongoing_requires: self.requirement("ongoing_requires", &effect.ongoing_requires),
            // An empty list would always match and remove the effect at once, so treat it as
            // absent.
            remove_when: match self.requirement("remove_when", &effect.remove_when) {
                Query::Always => Query::Never,
                query => query,
            },
            on_resume: effect.on_resume,
            chance: self.maybe_value("chance", &effect.chance, Scope::Spec),
            checks: self.checks(&effect.checks),
            removes: self.selection("removes", &effect.removes),
            immune_to: self.selection("immune_to", &effect.immune_to),
            immune_to_sources: self.source_immunity(&effect.immune_to_sources),
            resists: self.later("resists", |baker| {
                baker.optional("resists", &effect.resists, Self::resistance)
            }),
            absorbs: self.optional("absorbs", &effect.absorbs, Self::absorption),
            aura: self.later("aura", |baker| baker.optional("aura", &effect.aura, Self::aura)),
            is_of_aura: false,
            forces_target: effect.forces_target,
            forces_walk: effect.forces_walk,
            time_rate: self.later("time_rate", |baker| baker.time_rate(effect)),
            spares_source: effect.spares_source,
            stacking: self
                .optional("stacking", &effect.stacking, |baker, it| Some(baker.stacking(it))),
            cues: self.ids("cues", &effect.cues),
            on_apply: self.actions("on_apply", &effect.on_apply, ActionSite::Elsewhere),
            on_tick: self.later_actions("on_tick", &effect.on_tick),
            on_event: self.list("on_event", &effect.on_event, Self::event_handler),
            on_expire: self.later_actions("on_expire", &effect.on_expire),
            on_remove: self.later_actions("on_remove", &effect.on_remove),
            reads_last_stacks: self.reads_last_stacks,
            dependants: Dependants::default(),
            is_plain: false,
            needs: self.carried.iter().copied().collect(),
            carries: std::mem::take(&mut self.carried).into_iter().collect(),
            source_readings: Vec::new(),
            may_loop: false,
            vetoed_by: Query::Never,
        }
    }

    /// Bakes a key that is evaluated after the effect has landed. The effect no longer knows its
    /// instigator by then, so reading that is an error.
    fn later<T>(&mut self, key: &str, bake: impl FnOnce(&mut Self) -> T) -> T {
        self.readings.clear();
        let baked = bake(self);
        let reads_instigator =
            self.readings.iter().flat_map(StateRead::roles).any(|it| it == ActorRole::Instigator);
        self.require(!reads_instigator, key, NO_INSTIGATOR);
        baked
    }

    fn later_actions(&mut self, key: &str, actions: &'r [rules::Action]) -> Vec<Action> {
        self.require(actions.iter().all(|it| it.to != Recipient::Instigator), key, NO_INSTIGATOR);
        self.later(key, |baker| baker.actions(key, actions, ActionSite::Elsewhere))
    }

    /// Reports keys that do nothing with this timing, such as `stacking` on an instant effect.
    fn check_keys_for_timing(&mut self, effect: &rules::Effect, timing: Timing) {
        let lasting = [
            ("period", effect.period.is_some()),
            ("grants_tags", !effect.grants_tags.is_empty()),
            ("grants_abilities", !effect.grants_abilities.is_empty()),
            ("ongoing_requires", effect.ongoing_requires.is_some()),
            ("immune_to", effect.immune_to.is_some()),
            ("immune_to_sources", effect.immune_to_sources.is_some()),
            ("resists", effect.resists.is_some()),
            ("absorbs", effect.absorbs.is_some()),
            ("aura", effect.aura.is_some()),
            ("forces_target", effect.forces_target),
            ("forces_walk", effect.forces_walk.is_some()),
            ("time_rate", effect.time_rate.is_some()),
            ("stacking", effect.stacking.is_some()),
            ("on_event", !effect.on_event.is_empty()),
            ("on_expire", !effect.on_expire.is_empty()),
            ("on_remove", !effect.on_remove.is_empty()),
        ];
        for (key, _) in lasting.iter().filter(|it| it.1 && timing == Timing::Instant) {
            self.require(
                false,
                key,
                &format!("`{key}` needs a `duration`; without one the effect is instant"),
            );
        }
        let periodic = [
            ("on_tick", !effect.on_tick.is_empty()),
            ("tick_on_apply", effect.tick_on_apply.is_some()),
            ("on_resume", effect.on_resume != Resume::Keep),
        ];
        for (key, _) in periodic.iter().filter(|it| it.1 && effect.period.is_none()) {
            self.require(false, key, &format!("`{key}` needs a `period`"));
        }
        if let Some(rules::Value::Number(chance)) = effect.chance {
            let message = format!("`chance` is {chance}; it must be from 0 to 1");
            self.require((Num::ZERO..=Num::ONE).contains(&chance), "chance", &message);
        }
        self.require(
            effect.executions.is_empty() || timing != Timing::Held,
            "executions",
            "only instant and periodic effects have `executions`",
        );
    }

    fn source_immunity(&mut self, query: &'r Option<rules::Query>) -> u32 {
        let query = self.selection("immune_to_sources", query);
        if query == Query::Never {
            return 0;
        }
        let known = &mut self.source_immunities;
        let index = known.iter().position(|it| *it == query).unwrap_or_else(|| {
            known.push(query);
            known.len() - 1
        });
        let bit = 1_u32.checked_shl(index as u32);
        self.require(
            bit.is_some(),
            "immune_to_sources",
            "the rules have more than 32 different `immune_to_sources` queries",
        );
        bit.unwrap_or(0)
    }

    fn source_requirement(&mut self, query: &'r Option<rules::Query>) -> Option<Formula> {
        self.optional("source_requires", query, |baker, query| {
            let query = baker.all_of(query);
            baker.source_condition(query)
        })
    }

    fn modifier(
        &mut self,
        modifier: &'r rules::Modifier,
        timing: Timing,
        privileged: bool,
    ) -> Option<Modifier> {
        let held = timing == Timing::Held;
        let attribute =
            self.at("attribute", |baker| baker.writable(&modifier.attribute, !held, privileged));
        if modifier.value.is_none() {
            self.error("a modifier needs a `value`");
        }
        let snapshot = modifier.snapshot.unwrap_or(true);
        let scope = match (timing, snapshot) {
            (Timing::Held, false) => Scope::Live,
            (_, false) => Scope::Now,
            (Timing::Periodic, true) => Scope::Periodic,
            (_, true) => Scope::Spec,
        };
        let source_requires = self.source_requirement(&modifier.source_requires);
        let target_requires = self.requirement("target_requires", &modifier.target_requires);
        let bake_value = |baker: &mut Self| baker.maybe_value("value", &modifier.value, scope);
        let value = match attribute {
            Some(attribute) if held => {
                self.record_dependencies(attribute, EdgeKind::Modifier, |baker| {
                    let what = Quantity::Matches(target_requires.clone());
                    baker.readings.push(StateRead { who: ActorRole::Target, what });
                });
                if snapshot {
                    bake_value(self)
                } else {
                    self.record_dependencies(attribute, EdgeKind::Modifier, bake_value)
                }
            }
            _ if timing == Timing::Periodic => self.later("value", bake_value),
            _ => bake_value(self),
        };
        Some(Modifier {
            attribute: attribute?,
            op: modifier.op,
            value: value?,
            live: scope == Scope::Live,
            follows_source: scope == Scope::Live
                && self.readings.iter().any(|it| it.who == ActorRole::Source),
            source_requires,
            target_requires,
        })
    }

    fn stacking(&mut self, stacking: &'r rules::Stacking) -> Stacking {
        let is_limited = stacking.limit != rules::Count::Whole(0);
        let limit = self.at("limit", |baker| baker.count(&stacking.limit, Scope::Spec));
        self.require(
            is_limited || (stacking.overflow.apply.is_empty() && !stacking.overflow.deny),
            "overflow",
            "`overflow` needs a `limit`",
        );
        Stacking {
            by: stacking.by,
            limit: limit.filter(|_| is_limited).unwrap_or(Formula::Constant(u16::MAX.into())),
            refresh: stacking.refresh_duration,
            reset_period: stacking.reset_period.unwrap_or(true),
            on_expiry: stacking.on_expiry,
            overflow_effects: self
                .at("overflow", |baker| baker.ids("apply", &stacking.overflow.apply)),
            deny_overflow: stacking.overflow.deny,
            clear_on_overflow: stacking.overflow.deny && stacking.overflow.clear,
        }
    }

    pub(super) fn ability_grant(&mut self, grant: &'r rules::AbilityGrant) -> Option<AbilityGrant> {
        let input = self.maybe_id("input", &grant.input);
        let ability: AbilityId = self.id_at("ability", &grant.ability)?;
        let definition = self.rules.abilities.get(&grant.ability)?;
        self.require(
            definition.phase.is_none(),
            "ability",
            "a phase belongs to the game actor, and cannot be granted",
        );
        self.require(
            input.is_none() || definition.net != NetPolicy::ServerInitiated,
            "input",
            "player input cannot start a `server_initiated` ability",
        );
        let level = self.maybe_count("level", &grant.level, Scope::Repeatable);
        Some(AbilityGrant { ability, input, level, on_removal: grant.on_removal })
    }

    /// Folds attribute vetoes into each effect, and makes each effect's spec carry the values read
    /// by the effects that it applies.
    pub(super) fn link_effects(
        &mut self,
        effects: &mut Table<EffectId, Effect>,
        attributes: &Table<AttributeId, Attribute>,
    ) {
        for effect in effects.values_mut().filter(|effect| !effect.holds_modifiers()) {
            let written = effect.modifiers.iter().chain(&effect.executions);
            let vetoes = written.flat_map(|modifier| &attributes[modifier.attribute].vetoes);
            // Each part of a query takes as much memory as several derived entries.
            let vetoes =
                vetoes.take_while(|it| self.derive(8 * (it.target.size() + it.unless.size())));
            let binding = vetoes.filter(|veto| !veto.unless.matches(&effect.tags[..]));
            effect.vetoed_by = Query::any(binding.map(|veto| veto.target.clone()));
        }

        let mut appliers = vec![Vec::new(); effects.len()];
        for (id, effect) in effects.iter() {
            let applied = effect.actions().filter_map(|action| match &action.verb {
                Verb::Apply(effect) => Some(effect),
                _ => None,
            });
            let overflow = effect.stacking.iter().flat_map(|it| &it.overflow_effects);
            let held = effect.aura.iter().map(|it| &it.effect);
            applied
                .chain(overflow)
                .chain(held)
                .for_each(|applied| appliers[usize::from(applied.0)].push(id));
        }
        let mut pending: Vec<EffectId> = effects.iter().map(|(id, _)| id).collect();
        while let Some(applied) = pending.pop() {
            let mut given = effects[applied].carries.clone();
            given.retain(|key| key.as_capture().is_none());
            for &applier in &appliers[usize::from(applied.0)] {
                for key in &given {
                    let carries = &mut effects[applier].carries;
                    if carries.len() <= MAX_VALUES && !carries.contains(key) {
                        carries.push(*key);
                        pending.push(applier);
                    }
                }
            }
        }
        for (id, _) in effects.iter().filter(|(_, effect)| effect.carries.len() > MAX_VALUES) {
            let name = self.names.name(id).to_owned();
            let message = format!(
                "`{name}` and the effects that it applies read more than {MAX_VALUES} caller and \
                 snapshot values"
            );
            self.at("effects", |baker| baker.require(false, &name, &message));
        }
    }
}
