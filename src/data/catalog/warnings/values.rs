//! Warnings about values that are set but never passed on, or are read where nothing sets them.

use std::collections::BTreeSet;

use super::{Linter, UNLESS_GAME_CODE, every_action};
use crate::base::ids::{AbilityId, TimelineId, ValueKey};
use crate::data::catalog::value_uses::Setter;
use crate::data::catalog::{AbilityVerb, Action, CombatVerb, FlowVerb, Verb};
use crate::data::source::{KeyPath, MAX_DIAGNOSTICS, Problem, nearest};

impl Linter<'_> {
    /// Finds `caller` values on actions that ignore them. This is only a warning, because release 1
    /// accepted `caller` on any action.
    pub(super) fn check_wasted_values(&mut self) {
        let is_wasted = |it: &Action| {
            let passes_them_on = matches!(
                it.verb,
                Verb::Apply(_)
                    | Verb::Event(_)
                    | Verb::Activate(_)
                    | Verb::Grant(_)
                    | Verb::Custom(_)
                    | Verb::Combat(CombatVerb::Hit { .. })
                    | Verb::Flow(FlowVerb::Spawn { .. })
                    | Verb::Ability(AbilityVerb::Remember)
            );
            !it.caller.is_empty() && !passes_them_on
        };
        let tables = self.tables;
        let abilities = tables.abilities.iter().filter(|it| it.1.actions().any(is_wasted));
        let effects = tables.effects.iter().filter(|it| it.1.actions().any(is_wasted));
        let mut paths: Vec<_> = (abilities.map(|it| self.path("abilities", it.0, &[])))
            .chain(effects.map(|it| self.path("effects", it.0, &[])))
            .collect();
        for (id, timeline) in tables.timelines.iter() {
            let mut actions = timeline.sections.iter().flat_map(|it| &it.actions);
            paths.extend(
                actions.any(|it| is_wasted(&it.1)).then(|| self.path("timelines", id, &[])),
            );
        }
        if paths.is_empty() && every_action(tables).any(is_wasted) {
            paths.push(KeyPath::default());
        }
        self.found.extend(paths.into_iter().map(|path| {
            Problem {
                path,
                message: "an action has `caller` values that it does not pass on".to_owned(),
                help: Some(
                    "`caller` goes with `apply`, `event`, `activate`, `grant`, `hit`, `spawn` \
                     or `custom`"
                        .to_owned(),
                ),
            }
        }));
    }

    fn value_name(&self, key: ValueKey) -> String {
        let built_in = ValueKey::BUILT_IN.iter().find(|it| it.1 == key).map_or("?", |it| it.0);
        key.as_caller()
            .map_or(built_in.to_owned(), |it| format!("caller.{}", self.tables.names.name(it)))
    }

    /// Finds caller values that are set under one name and read under another, or never set.
    pub(super) fn check_caller_names(&mut self) {
        let (tables, uses) = (self.tables, &self.tables.value_uses);
        let mut reported = BTreeSet::new();
        for setter in &uses.setters {
            let read = || setter.effects.iter().flat_map(|&it| &tables.effects[it].carries);
            let unread = setter.keys.iter().find(|&key| !read().any(|it| it == key));
            let unset = read().find(|it| it.as_caller().is_some() && !setter.keys.contains(it));
            if let Some((&unread, &unset)) = unread.zip(unset) {
                reported.insert(unset);
                let [unread, unset] = [unread, unset].map(|it| self.value_name(it));
                let mut path = setter.path.clone();
                path.push_key("caller");
                let message = format!("this sets `{unread}`, but its effect reads `{unset}`");
                self.found.push(Problem {
                    path,
                    message,
                    help: Some("use one name for both".to_owned()),
                });
            }
        }

        let set: BTreeSet<_> = uses.setters.iter().flat_map(|it| &it.keys).collect();
        let unread = set.iter().filter(|it| !uses.reads.contains_key(it));
        let unread: Vec<_> = unread.map(|&&it| self.value_name(it)).collect();
        // An effect that only the game's code applies gets its values from that code.
        let of_hits = tables.combat.hits.values().flat_map(|it| it.effects()).map(Some);
        let of_action =
            |it: &Action| if let Verb::Apply(effect) = it.verb { Some(effect) } else { None };
        let applied: BTreeSet<_> =
            of_hits.chain(every_action(tables).map(of_action)).flatten().collect();
        let needed: BTreeSet<_> =
            applied.iter().flat_map(|&it| &tables.effects[it].needs).collect();
        let unset = uses.reads.iter().filter(|(key, _)| {
            key.as_caller().is_some()
                && !(set.contains(key) || reported.contains(key))
                && (needed.contains(key) || !unread.is_empty())
        });
        for (&key, places) in unset.take(MAX_DIAGNOSTICS + 1) {
            let name = self.value_name(key);
            let help = nearest(&name, unread.iter().map(String::as_str))
                .map_or(UNLESS_GAME_CODE.to_owned(), |it| {
                    format!("`{it}` is set, and nothing reads it")
                });
            let message = format!("nothing sets `{name}`");
            self.found.push(Problem { path: places[0].clone(), message, help: Some(help) });
        }
    }

    /// Finds a move's hit that leaves out a caller value which its effect needs and other hits set.
    pub(super) fn check_hit_values(&mut self) {
        let (tables, setters) = (self.tables, &self.tables.value_uses.setters);
        let is_of_move = |it: &&Setter| {
            let keys: Vec<_> = it.path.keys().collect();
            matches!(keys[..], ["timelines", _, "sections", "hits"])
        };
        let keys_of = |of_moves: bool| -> BTreeSet<_> {
            setters.iter().filter(|it| is_of_move(it) == of_moves).flat_map(|it| &it.keys).collect()
        };
        // A hit inherits the values of the action that started its ability.
        let (of_moves, of_others) = (keys_of(true), keys_of(false));
        for hit in setters.iter().filter(is_of_move) {
            let effects = || hit.effects.iter().map(|&it| &tables.effects[it]);
            let is_read = |key| effects().any(|it| it.carries.contains(key));
            let missing = effects().flat_map(|it| &it.needs).find(|key| {
                of_moves.contains(key) && !of_others.contains(key) && !hit.keys.contains(key)
            });
            // A value that nothing reads is a misspelling, which has its own warning.
            if let Some(&key) = missing.filter(|_| hit.keys.iter().all(is_read)) {
                let name = self.value_name(key);
                self.found.push(Problem {
                    path: hit.path.clone(),
                    message: format!("this hit does not set `{name}`, which its effect reads"),
                    help: Some(format!("add `{name} = …`, even if it is 0")),
                });
            }
        }
    }

    /// Finds formulas that read a value which is never there, such as a hit's in an AI's `chance`.
    pub(super) fn check_missing_values(&mut self) {
        let tables = self.tables;
        // An ability can read a hit's values only if one of that hit's actions activated it.
        let of_action =
            |it: &Action| if let Verb::Activate(ability) = it.verb { Some(ability) } else { None };
        let started: BTreeSet<AbilityId> = every_action(tables).filter_map(of_action).collect();
        let played: BTreeSet<TimelineId> =
            started.iter().filter_map(|&it| tables.abilities[it].timeline).collect();
        let is_missing =
            |key: ValueKey, path: &KeyPath| match path.keys().take(4).collect::<Vec<_>>()[..] {
                ["actors" | "pawns", ..] => true,
                _ if !key.is_of_hit() => false,
                ["timelines", _, "sections", "hits"] => false,
                ["timelines", name, ..] => {
                    tables.names.find(name).is_some_and(|it| !played.contains(&it))
                }
                ["abilities", name, ..] => {
                    tables.names.find(name).is_some_and(|it| !started.contains(&it))
                }
                _ => false,
            };
        for (&key, places) in &tables.value_uses.reads {
            for path in places.iter().filter(|it| is_missing(key, it)) {
                let message = format!(
                    "`{}` is never given here, so it is always {}",
                    self.value_name(key),
                    key.fallback()
                );
                let help =
                    key.is_of_hit().then(|| "read it in the effect that a hit applies".to_owned());
                self.found.push(Problem { path: path.clone(), message, help });
            }
        }
    }
}
