//! Baking abilities and their sets.

use std::collections::BTreeMap;

use super::actions::ActionSite;
use super::attributes::in_starting_order;
use super::baker::Baker;
use super::formulas::Scope;
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::refusal::Reason;
use crate::data::catalog::{
    Ability, AbilitySet, AbilityVerb, Attribute, CancelWindow, Cooldown, CooldownLength, Cost,
    CostResource, DurationPolicy, Failure, FailureCause, Formula, MAX_COSTS, Query, Table,
    TagRules, Targeting, Timeline, Verb,
};
use crate::data::rules::{self, ByName, Commit, Group, Instancing, NetPolicy, Time};

/// The cooldowns baked so far.
#[derive(Default)]
struct Cooldowns {
    tags: Vec<Vec<TagId>>,
    shared: BTreeMap<TagId, (CooldownId, rules::Clock)>,
    /// The charges and the rate of each shared cooldown.
    terms: BTreeMap<CooldownId, (Formula, Option<Formula>)>,
}

impl<'r> Baker<'r> {
    pub(super) fn abilities(
        &mut self,
        timelines: &Table<TimelineId, Timeline>,
    ) -> (Table<AbilityId, Ability>, Table<CooldownId, Vec<TagId>>) {
        let rules = self.rules;
        let mut cooldowns = Cooldowns::default();
        let mut abilities = self.named("abilities", &rules.abilities, |baker, definition| {
            let ability = baker.ability(definition, &mut cooldowns);
            baker.check_ability(definition);
            baker.check_wait_names(&ability);
            baker.check_delays(&ability);
            if ability.net == NetPolicy::LocalOnly {
                baker.check_only_cues(definition, &ability, timelines);
            }
            ability
        });
        // An ability that has a `cooldown_tag` but no cooldown of its own takes the shared
        // cooldown's charges and rate.
        for cooldown in abilities.values_mut().filter_map(|it| it.cooldown.as_mut()) {
            if let Some(terms) = cooldowns.terms.get(&cooldown.id) {
                (cooldown.charges, cooldown.rate) = terms.clone();
            }
        }
        (abilities, cooldowns.tags.into_iter().collect())
    }

    fn ability(&mut self, ability: &'r rules::Ability, cooldowns: &mut Cooldowns) -> Ability {
        let site = ActionSite::Ability(
            ability.timeline.as_ref().and_then(|it| self.rules.timelines.get(it)),
        );
        let tags = self.ids("tags", &ability.tags);
        let phase = self.maybe_id("phase", &ability.phase);
        let mut owned_tags = self.ids("owned_tags", &ability.owned_tags);
        owned_tags.extend(phase);
        let duration = self
            .optional("duration", &ability.duration, |baker, it| Some(baker.span(it, Scope::Now)));
        self.at_most("costs", ability.costs.len(), MAX_COSTS);
        Ability {
            owned_tags,
            tag_rules: TagRules {
                requires: self.requires_and_blocked_by(
                    ["requires", "blocked_by"],
                    &ability.requires,
                    &ability.blocked_by,
                ),
                cancels: self.selection("cancels", &ability.cancels),
                blocks: self.selection("blocks", &ability.blocks),
            },
            subjects: Default::default(),
            source_requires: self.requires_and_blocked_by(
                ["source_requires", "source_blocked_by"],
                &ability.source_requires,
                &ability.source_blocked_by,
            ),
            target_requires: self.requires_and_blocked_by(
                ["target_requires", "target_blocked_by"],
                &ability.target_requires,
                &ability.target_blocked_by,
            ),
            unstoppable: false,
            cancel_window: self.optional(
                "cancel_window",
                &ability.cancel_window,
                |baker, window| {
                    let during = baker.at("during", |baker| baker.subtree(&window.during));
                    let needs = baker.at("needs", |baker| baker.subtree(&window.needs));
                    Some(CancelWindow { during: during?, needs: needs?, once: window.once })
                },
            ),
            targeting: self
                .optional("target", &ability.target, |baker, it| Some(baker.targeting(it))),
            condition: self.maybe_value("if", &ability.condition, Scope::Repeatable),
            checks: self.checks(&ability.checks),
            level: self.maybe_count("level", &ability.level, Scope::Repeatable),
            costs: self.list("costs", &ability.costs, Self::cost),
            cooldown: self.cooldown(ability, &tags, cooldowns),
            tags,
            commits_on_activate: ability.commit == Commit::OnActivate,
            channel: self.optional("channel", &ability.channel, |baker, it| {
                baker.interval(it, Scope::Repeatable)
            }),
            duration: duration.or(ability.timeline.is_none().then_some(DurationPolicy::Instant)),
            timeline: self.maybe_id("timeline", &ability.timeline),
            group: ability.group,
            cancellable: ability.cancellable.unwrap_or(true),
            runs_once_at_a_time: ability.instancing == Instancing::PerActor,
            retrigger: ability.retrigger,
            policy: ability.policy,
            command: self
                .optional("command", &ability.command, |baker, it| Some(baker.command(it))),
            triggers: self.list("triggers", &ability.triggers, Self::trigger),
            effect_requires: self.requirement("effect_requires", &ability.effect_requires),
            ignores_stun: ability.ignores_stun,
            net: match ability.net {
                NetPolicy::LocalPredicted if phase.is_some() => NetPolicy::ServerInitiated,
                net => net,
            },
            phase,
            cues: self.ids("cues", &ability.cues),
            waits: self.waits(ability, site),
            on_activate: self.actions("on_activate", &ability.on_activate, site),
            on_commit: self.actions("on_commit", &ability.on_commit, site),
            on_channel: self.actions("on_channel", &ability.on_channel, site),
            on_pulse: self.actions("on_pulse", &ability.on_pulse, site),
            on_cancel: self.actions("on_cancel", &ability.on_cancel, ActionSite::Elsewhere),
            on_end: self.actions("on_end", &ability.on_end, ActionSite::Elsewhere),
            failures: self.failures(&ability.failures),
        }
    }

    /// Bakes a query that matches actors who meet `requires` and hold none of `blocked_by`.
    pub(super) fn requires_and_blocked_by(
        &mut self,
        keys: [&str; 2],
        requires: &'r Option<rules::Query>,
        blocked_by: &'r Option<rules::Query>,
    ) -> Query {
        Query::all([self.requirement(keys[0], requires), self.selection(keys[1], blocked_by).not()])
    }

    fn check_ability(&mut self, ability: &rules::Ability) {
        self.refuse_based_on(&ability.based_on);
        let lasts = ability.duration.is_some() || ability.timeline.is_some();
        let needs_to_last = [
            ("waits", !ability.waits.is_empty()),
            ("channel", ability.channel.is_some()),
            ("commit", ability.commit == Commit::OnConfirm),
        ];
        let ties = [("on_activate", &ability.on_activate), ("on_commit", &ability.on_commit)]
            .map(|(key, actions)| (key, actions.iter().any(|it| it.tied)));
        for (key, _) in needs_to_last.iter().chain(&ties).filter(|it| it.1) {
            self.require(
                lasts,
                key,
                "the ability ends on the frame it starts: give it a `duration` or a `timeline`",
            );
        }
        let remembers = ability.timeline.is_some() || needs_to_last.iter().any(|it| it.1);
        self.require(
            ability.instancing != Instancing::None || !remembers,
            "instancing",
            "an ability with `instancing = \"none\"` cannot have a timeline, a wait, a channel or \
             `commit = \"on_confirm\"`",
        );
        self.require(
            ability.instancing == Instancing::PerActor || !ability.retrigger,
            "retrigger",
            "`retrigger` needs `instancing = \"per_actor\"`",
        );
        self.require(
            ability.group != Group::Replaceable || ability.cancellable != Some(false),
            "cancellable",
            "an ability with `group = \"replaceable\"` must be cancellable",
        );
        for (key, actions) in [("on_channel", &ability.on_channel), ("on_pulse", &ability.on_pulse)]
        {
            let has_use = actions.is_empty() || ability.channel.is_some();
            self.require(has_use, key, &format!("`{key}` needs a `channel`"));
        }
        self.require(
            ability.effect_requires.is_none()
                || ability.triggers.iter().any(|it| it.event.is_some()),
            "effect_requires",
            "`effect_requires` needs an `event` among the `triggers`",
        );
    }

    fn targeting(&mut self, target: &'r rules::Targeting) -> Targeting {
        if target.alive && self.rules.game.dead_tag.is_none() {
            self.error("`alive` needs a `dead_tag` under `[game]`");
        }
        let range = self.maybe_value("range", &target.range, Scope::Repeatable);
        if range.as_ref().and_then(Formula::constant).is_some_and(|it| it < Num::ZERO) {
            self.error("`range` cannot be negative");
        }
        let rules::Targeting { required, point, team, alive, line_of_sight, auto, .. } = *target;
        self.require(auto || target.least.is_none(), "least", "`least` needs `auto`");
        let least = self.maybe_value("least", &target.least, Scope::Repeatable);
        Targeting { least, required, point, range, team, alive, line_of_sight, auto }
    }

    fn check_only_cues(
        &mut self,
        definition: &rules::Ability,
        ability: &Ability,
        timelines: &Table<TimelineId, Timeline>,
    ) {
        let sections = || ability.timeline.iter().flat_map(|id| &timelines[*id].sections);
        let timeline_actions = sections().flat_map(|it| &it.actions).map(|it| &it.1);
        let acts = ability.actions().chain(timeline_actions).any(|action| {
            !matches!(action.verb, Verb::Cue(_) | Verb::Ability(_))
                || matches!(action.verb, Verb::Ability(AbilityVerb::Group(_)))
        });
        let changes = [
            ("actions other than cues", acts),
            ("`costs`", !ability.costs.is_empty()),
            ("`owned_tags` or `phase`", !ability.owned_tags.is_empty()),
            ("`cancels`", definition.cancels.is_some() || definition.cancel_window.is_some()),
            ("`blocks`", definition.blocks.is_some()),
            ("`group`", ability.group != Group::Independent),
            ("`cooldown_tag`", definition.cooldown_tag.is_some()),
            ("a `timeline`, which would interrupt another", ability.timeline.is_some()),
        ];
        for (what, _) in changes.iter().filter(|it| it.1) {
            self.require(
                false,
                "net",
                &format!("a `local_only` ability may only raise cues, and this one has {what}"),
            );
        }
    }

    fn cost(&mut self, cost: &'r rules::Cost) -> Option<Cost> {
        let choices = vec![
            self.choice("attribute", &cost.attribute, |b, name| {
                let attribute = b.writable(name, true, false)?;
                if b.is_meta(attribute) {
                    b.error(format!(
                        "`{name}` is a meta attribute, so it has no value to pay a cost from"
                    ));
                }
                Some(CostResource::Attribute(attribute))
            }),
            self.choice("stat", &cost.stat, |b, name| b.id(name).map(CostResource::Stat)),
            self.choice("custom", &cost.custom, |b, name| {
                b.registered("cost", &b.custom.costs, name).map(CostResource::Custom)
            }),
        ];
        let resource = self.one_of("a cost", choices);
        Some(Cost {
            amount: self.value_or("amount", &cost.amount, Scope::Repeatable, Num::ONE),
            failure_tag: self.maybe_id("failure_tag", &cost.failure_tag),
            resource: resource?,
            on_hit: cost.on_hit,
            overdraw: cost.overdraw,
        })
    }

    fn cooldown(
        &mut self,
        ability: &'r rules::Ability,
        tags: &[TagId],
        cooldowns: &mut Cooldowns,
    ) -> Option<Cooldown> {
        let shared = self.maybe_id("cooldown_tag", &ability.cooldown_tag);
        let one = Formula::Constant(Num::ONE);
        let charges = self.maybe_count("charges", &ability.charges, Scope::Repeatable);
        let charges = charges.unwrap_or(one.clone());
        self.require(charges.whole() != Some(0), "charges", "there must be at least one charge");
        self.at_most("charges", charges.whole().unwrap_or(0) as usize, u8::MAX.into());
        let rate = self.maybe_value("cooldown_rate", &ability.cooldown_rate, Scope::Repeatable);
        self.require(
            rate.as_ref().and_then(Formula::constant).is_none_or(|it| it > Num::ZERO),
            "cooldown_rate",
            "`cooldown_rate` must be more than 0",
        );
        for (key, given) in
            [("charges", ability.charges.is_some()), ("cooldown_rate", rate.is_some())]
        {
            let has_use = !given || ability.cooldown.is_some();
            self.require(has_use, key, &format!("`{key}` needs a `cooldown`"));
        }
        let length = self.optional("cooldown", &ability.cooldown, |baker, time| match time {
            Time::PerMinute(rate) => {
                if charges != one {
                    baker.error("a `cooldown` that is a fire rate cannot have `charges`");
                }
                Some(CooldownLength::Interval(Num::from_int(60) * baker.tick_rate().into() / *rate))
            }
            time => baker.timer(time, Scope::Now).map(CooldownLength::Frames),
        });
        // An ability with a `cooldown_tag` but no `cooldown` waits for the shared cooldown without
        // adding to it.
        let length = length.or(shared.map(|_| CooldownLength::Interval(Num::ZERO)))?;
        let own = (CooldownId::at(cooldowns.tags.len()), ability.cooldown_clock);
        let (id, clock) = shared.map_or(own, |tag| *cooldowns.shared.entry(tag).or_insert(own));
        self.require(
            clock == own.1,
            "cooldown_clock",
            "abilities that share a cooldown must have the same `cooldown_clock`",
        );
        if shared.is_some() && ability.cooldown.is_some() {
            let terms = (charges.clone(), rate.clone());
            self.require(
                *cooldowns.terms.entry(id).or_insert(terms.clone()) == terms,
                "cooldown_tag",
                "abilities that share a cooldown must have the same `charges` and `cooldown_rate`",
            );
        }
        if id == own.0 {
            cooldowns.tags.push(shared.into_iter().collect());
        }
        cooldowns.tags[id.index()].extend(tags);
        Some(Cooldown { id, length, charges, rate, clock })
    }

    pub(super) fn failures(&mut self, failures: &'r ByName<rules::Failure>) -> Vec<Failure> {
        self.entries("failures", failures, |baker, name, failure| {
            let cue = baker.maybe_id("cue", &failure.cue);
            let reason = Reason::from_name(name).map(FailureCause::Reason);
            let cause = reason.or_else(|| baker.names.find(name).map(FailureCause::Tag));
            if cause.is_none() {
                let tags = baker.rules.tags.iter().map(String::as_str);
                baker.unknown("reason or tag", name, tags.chain(Reason::ALL.map(Reason::name)));
            }
            Some(Failure { cause: cause?, text: failure.text.clone(), cue })
        })
    }

    pub(super) fn ability_set(
        &mut self,
        set: &'r rules::AbilitySet,
        attributes: &Table<AttributeId, Attribute>,
    ) -> AbilitySet {
        self.ids::<AttributeSetId>("attribute_sets", &set.attribute_sets);
        AbilitySet {
            attributes: in_starting_order(self.members_of_sets(&set.attribute_sets), attributes),
            abilities: self.list("abilities", &set.abilities, Self::ability_grant),
            effects: self.ids("effects", &set.effects),
        }
    }
}
