//! Warnings: rules that bake, but are probably not what their author meant.

mod enemies;
mod room;
mod values;

use std::collections::BTreeSet;

use super::{
    Action, DurationPolicy, Formula, Named, PLAY_RATES, Query, Tables, TagRange, Trigger, Verb,
    WaitCondition,
};
use crate::base::ids::*;
use crate::data::rules::{BodyBox, Guard, Policy};
use crate::data::source::{KeyPath, Problem};

const UNLESS_GAME_CODE: &str = "this is fine if the game's own code does it";

pub(super) fn find(tables: &Tables) -> Vec<Problem> {
    let mut linter = Linter { tables, granted: Granted::of(tables), found: Vec::new() };
    linter.check_grants();
    linter.check_abilities();
    linter.check_forgotten_keys();
    linter.check_effects();
    linter.check_timelines();
    linter.check_modes();
    linter.check_ais();
    linter.check_floors();
    linter.check_play_rates();
    linter.check_low_hits();
    linter.check_wasted_values();
    linter.check_caller_names();
    linter.check_hit_values();
    linter.check_missing_values();
    linter.check_room();
    linter.found
}

/// Every tag, event, ability and ability set that something in the rules grants or sends.
#[derive(Default)]
struct Granted {
    tags: BTreeSet<TagId>,
    events: BTreeSet<TagId>,
    abilities: BTreeSet<AbilityId>,
    sets: BTreeSet<AbilitySetId>,
}

impl Granted {
    fn of(tables: &Tables) -> Self {
        let mut granted = Self::default();
        let Self { tags, events, abilities, sets } = &mut granted;
        for action in every_action(tables) {
            match action.verb {
                Verb::AddTag(tag) => tags.insert(tag),
                Verb::Event(tag) => events.insert(tag),
                Verb::Grant(set) => sets.insert(set),
                _ => false,
            };
        }
        for (id, ability) in tables.abilities.iter() {
            tags.extend(ability.owned_tags.iter().chain(&ability.phase));
            abilities.extend(ability.phase.map(|_| id));
        }
        for effect in tables.effects.values() {
            tags.extend(&effect.grants_tags);
            events.extend(effect.absorbs.as_ref().and_then(|it| it.event));
            abilities.extend(effect.grants_abilities.iter().map(|it| it.ability));
        }
        for attribute in tables.attributes.values() {
            let meta = attribute.meta.iter().flat_map(|it| [it.event, it.dealt, it.taken]);
            events.extend(meta.chain([attribute.on_empty, attribute.on_full]).flatten());
        }
        for kind in tables.kinds.values() {
            tags.extend(&kind.tags);
            sets.extend(&kind.ability_sets);
        }
        let sections = tables.timelines.values().flat_map(|it| &it.sections);
        tags.extend(sections.flat_map(|it| &it.windows).flat_map(|it| &it.tags));
        tags.extend(tables.combat.flag_tags.iter().flatten());
        tags.extend(tables.combat.hits.values().flat_map(|it| it.owner_tag));
        for level in tables.combat.levels.values() {
            tags.extend(level.geometry.solids().iter().filter_map(|it| it.surface));
            tags.extend(level.volumes.iter().map(|it| it.tag));
            events.extend(
                level.volumes.iter().flat_map(|it| [it.enter_event, it.leave_event]).flatten(),
            );
        }
        let combat = &tables.combat;
        events.extend(
            [combat.landing_event, combat.wall_event, combat.fall_out_event].into_iter().flatten(),
        );
        events.extend(tables.kinds.values().filter_map(|it| it.ai.as_ref()?.home_event));
        abilities
            .extend(tables.ability_sets.values().flat_map(|it| &it.abilities).map(|it| it.ability));
        sets.extend(tables.flow.modes.values().flat_map(|it| &it.ability_sets));
        sets.extend(tables.flow.pawns.values().flat_map(|it| &it.ability_sets));
        sets.extend(tables.flow.items.values().flat_map(|it| &it.ability_sets));
        granted
    }

    /// Finds a tag that the query needs and that nothing grants.
    fn missing(&self, query: &Query) -> Option<TagId> {
        match query {
            Query::Has(range) => (!overlaps(&self.tags, *range)).then_some(range.first),
            Query::All(parts) => parts.iter().find_map(|it| self.missing(it)),
            Query::Any(parts) => parts.iter().map(|it| self.missing(it)).reduce(|a, b| b.and(a))?,
            Query::Always | Query::Never | Query::Not(_) => None,
        }
    }
}

fn overlaps(tags: &BTreeSet<TagId>, range: TagRange) -> bool {
    tags.range(range.first..).next().is_some_and(|&tag| range.contains(tag))
}

fn every_action(tables: &Tables) -> impl Iterator<Item = &Action> {
    let combat = &tables.combat;
    let sections = tables.timelines.values().flat_map(|it| &it.sections);
    let interactions = tables.kinds.values().filter_map(|it| it.interaction.as_ref());
    (tables.abilities.values().flat_map(|it| it.actions()))
        .chain(tables.effects.values().flat_map(|it| it.actions()))
        .chain(sections.flat_map(|it| &it.actions).map(|it| &it.1))
        .chain(combat.hits.values().flat_map(|it| it.actions()))
        .chain(combat.reactions.iter().flat_map(|it| &it.actions))
        .chain(&combat.on_throw_clash)
        .chain(tables.seats.actions())
        .chain(interactions.flat_map(|it| &it.actions))
}

struct Linter<'a> {
    tables: &'a Tables,
    granted: Granted,
    found: Vec<Problem>,
}

impl Linter<'_> {
    fn path(&self, table: &str, id: impl Named, keys: &[&str]) -> KeyPath {
        let mut path = KeyPath::default();
        [table, self.tables.names.name(id)].iter().chain(keys).for_each(|key| path.push_key(key));
        path
    }

    fn in_section(&self, timeline: TimelineId, place: usize, list: &str, index: usize) -> KeyPath {
        let mut path = self.path("timelines", timeline, &["sections"]);
        path.push_index(place);
        path.push_key(list);
        path.push_index(index);
        path
    }

    fn warn_nothing(&mut self, path: KeyPath, does: &str, id: impl Named) {
        let message = format!("nothing {does} `{}`", self.tables.names.name(id));
        self.found.push(Problem { path, message, help: Some(UNLESS_GAME_CODE.to_owned()) });
    }

    fn require(&mut self, table: &str, id: impl Named, key: &str, query: &Query) {
        if let Some(tag) = self.granted.missing(query) {
            self.warn_nothing(self.path(table, id, &[key]), "grants the required tag", tag);
        }
    }

    fn check_grants(&mut self) {
        for (id, _) in self.tables.abilities.iter() {
            if !self.granted.abilities.contains(&id) {
                self.warn_nothing(self.path("abilities", id, &[]), "grants the ability", id);
            }
        }
        for (id, _) in self.tables.ability_sets.iter() {
            if !self.granted.sets.contains(&id) {
                self.warn_nothing(self.path("ability_sets", id, &[]), "grants the ability set", id);
            }
        }
    }

    fn check_abilities(&mut self) {
        for (id, ability) in self.tables.abilities.iter() {
            self.require("abilities", id, "requires", &ability.tag_rules.requires);
            self.require("abilities", id, "source_requires", &ability.source_requires);
            self.require("abilities", id, "target_requires", &ability.target_requires);
            if let Some(window) = &ability.cancel_window {
                self.require("abilities", id, "cancel_window", &Query::Has(window.needs));
            }
            let sections =
                ability.timeline.map_or(&[][..], |it| &self.tables.timelines[it].sections);
            if ability.runs_once_at_a_time
                && !ability.retrigger
                && sections.iter().any(|it| !it.branches.is_empty())
            {
                self.found.push(Problem {
                    path: self.path("abilities", id, &["timeline"]),
                    message: "this timeline's `branches` can never be taken".to_owned(),
                    help: Some("give the ability `retrigger = true`".to_owned()),
                });
            }
            for trigger in &ability.triggers {
                match *trigger {
                    Trigger::Event(event) if !overlaps(&self.granted.events, event) => {
                        self.warn_nothing(
                            self.path("abilities", id, &["triggers"]),
                            "sends the event",
                            event.first,
                        );
                    }
                    Trigger::Event(_) => {}
                    Trigger::TagAdded(tag) | Trigger::TagRemoved(tag) => {
                        self.require(
                            "abilities",
                            id,
                            "triggers",
                            &Query::Has(self.tables.subtree(tag)),
                        );
                    }
                }
            }
        }
        if let Some(death) = &self.tables.flow.death
            && self.tables.abilities[death.ability].triggers.is_empty()
        {
            self.warn_nothing(
                self.path("abilities", death.ability, &[]),
                "triggers the death ability",
                death.ability,
            );
        }
    }

    /// Finds an ability that lacks the `timeline` or the `policy` that the rest of it implies.
    fn check_forgotten_keys(&mut self) {
        let tables = self.tables;
        let played: BTreeSet<_> = tables.abilities.values().filter_map(|it| it.timeline).collect();
        let grants = (tables.ability_sets.values().flat_map(|it| &it.abilities))
            .chain(tables.effects.values().flat_map(|it| &it.grants_abilities));
        let activated = every_action(tables)
            .filter_map(|it| if let Verb::Activate(id) = it.verb { Some(id) } else { None });
        let started: BTreeSet<_> =
            grants.filter(|it| it.input.is_some()).map(|it| it.ability).chain(activated).collect();
        for (id, ability) in tables.abilities.iter() {
            let (name, path) = (tables.names.name(id), self.path("abilities", id, &[]));
            let namesake = tables.names.find::<TimelineId>(name).filter(|it| !played.contains(it));
            let is_passive = matches!(ability.duration, Some(DurationPolicy::Infinite))
                && ability
                    .waits
                    .iter()
                    .any(|it| matches!(it.until, WaitCondition::Attribute { .. }));
            let can_start = started.contains(&id)
                || ability.policy == Policy::OnSpawn
                || ability.phase.is_some()
                || !ability.triggers.is_empty();
            let (message, help) = if ability.timeline.is_none() && namesake.is_some() {
                ("nothing plays the timeline", format!("give the ability `timeline = {name:?}`"))
            } else if is_passive && !can_start && self.granted.abilities.contains(&id) {
                let help = format!("a passive needs `policy = \"on_spawn\"`; {UNLESS_GAME_CODE}");
                ("nothing starts the ability", help)
            } else {
                continue;
            };
            self.found.push(Problem {
                path,
                message: format!("{message} `{name}`"),
                help: Some(help),
            });
        }
    }

    fn check_effects(&mut self) {
        for (id, effect) in self.tables.effects.iter() {
            self.require("effects", id, "apply_requires", &effect.apply_requires);
            self.require("effects", id, "ongoing_requires", &effect.ongoing_requires);
        }
    }

    fn check_play_rates(&mut self) {
        for (id, timeline) in self.tables.timelines.iter() {
            if let Some(Formula::Constant(rate)) = &timeline.play_rate
                && !(PLAY_RATES.start().snap()..=*PLAY_RATES.end()).contains(&rate.snap())
            {
                let (least, most) = PLAY_RATES.into_inner();
                self.found.push(Problem {
                    path: self.path("timelines", id, &["play_rate"]),
                    message: format!("a play rate of {rate} is not from {least} to {most}"),
                    help: Some("the nearer of those is used".to_owned()),
                });
            }
        }
    }

    fn check_low_hits(&mut self) {
        let rules = &self.tables.rules;
        if rules.combat.crouch_tag.is_some() {
            return;
        }
        let mut lows = Vec::new();
        for (name, _) in rules.hits.iter().filter(|it| it.1.guard == Guard::Low) {
            let mut path = KeyPath::default();
            ["hits", name].iter().for_each(|key| path.push_key(key));
            lows.push(path);
        }
        for ((id, _), written) in self.tables.timelines.iter().zip(rules.timelines.values()) {
            for (place, section) in written.sections.iter().enumerate() {
                for (index, _) in
                    section.hits.iter().enumerate().filter(|it| it.1.guard == Guard::Low)
                {
                    lows.push(self.in_section(id, place, "hits", index));
                }
            }
        }
        self.found.extend(lows.into_iter().map(|path| Problem {
            path,
            message: "nobody can crouch to block this low hit".to_owned(),
            help: Some("name a `crouch_tag` under `[combat]`".to_owned()),
        }));
    }

    fn check_modes(&mut self) {
        for (id, mode) in self.tables.flow.modes.iter() {
            self.require("modes", id, "scoring", &mode.scoring);
            if let Some(&kind) = mode
                .bots
                .iter()
                .flat_map(|it| &it.0)
                .find(|&&it| self.tables.kinds[it].ai.is_none())
            {
                self.warn_nothing(
                    self.path("modes", id, &["bots"]),
                    "plays the bots of kind",
                    kind,
                );
            }
            let arena = &self.tables.combat.floor.geometry.arena;
            let points = mode.spawn_points.iter().enumerate();
            for (index, _) in points.filter(|(_, point)| !arena.contains_xz(point.position)) {
                let mut path = self.path("modes", id, &["spawn_points"]);
                path.push_index(index);
                let message = "this spawn point is outside the arena".to_owned();
                self.found.push(Problem { path, message, help: None });
            }
        }
    }

    fn check_timelines(&mut self) {
        for ((id, baked), written) in
            self.tables.timelines.iter().zip(self.tables.rules.timelines.values())
        {
            for (place, (baked, section)) in
                baked.sections.iter().zip(&written.sections).enumerate()
            {
                let covered = |boxes: &[BodyBox]| {
                    boxes.iter().map(|it| it.frames.unwrap_or([1, 1])).collect()
                };
                let lists: [(_, _, Vec<_>); 7] = [
                    ("hurtboxes", "hurtbox", covered(&section.hurtboxes)),
                    ("pushboxes", "pushbox", covered(&section.pushboxes)),
                    ("throwboxes", "throw box", covered(&section.throwboxes)),
                    ("windows", "window", section.windows.iter().map(|it| it.frames).collect()),
                    ("hits", "hit", section.hits.iter().filter_map(|it| it.frames).collect()),
                    (
                        "root_motion",
                        "root motion",
                        section.root_motion.iter().map(|it| it.frames).collect(),
                    ),
                    ("turning", "turning", section.turning.iter().map(|it| it.frames).collect()),
                ];
                for (key, what, ranges) in lists {
                    for (index, [_, last]) in
                        ranges.into_iter().enumerate().filter(|it| it.1[1] > baked.length)
                    {
                        let path = self.in_section(id, place, key, index);
                        let message = format!(
                            "this {what} runs to frame {last}, past its section's end at {}",
                            baked.length
                        );
                        self.found.push(Problem { path, message, help: None });
                    }
                }
            }
        }
    }
}
