//! Warnings about enemies that cannot attack, walk or die, or that start with no floor under them.

use super::{Linter, UNLESS_GAME_CODE, every_action};
use crate::base::ids::{AbilitySetId, KindId};
use crate::base::level::Terrain;
use crate::base::math::{Num, Vec3};
use crate::base::pad::Buttons;
use crate::data::catalog::{
    AbilityGrant, Ai, Formula, Kind, Level, Placement, Table, Tables, Trigger, Verb,
};
use crate::data::source::{KeyPath, MAX_DIAGNOSTICS, Problem};

/// What some abilities answer to.
#[derive(Clone, Copy, Default)]
struct Answers {
    buttons: Buttons,
    /// Whether an event that triggers the death ability triggers one of them.
    death: bool,
}

impl Answers {
    fn of(tables: &Tables, grant: &AbilityGrant) -> Self {
        let ability = &tables.abilities[grant.ability];
        let sections = ability.timeline.iter().flat_map(|&it| &tables.timelines[it].sections);
        let follow_ups = sections.flat_map(|it| &it.branches).map(|it| it.0);
        let singles = ability.waits.iter().filter_map(|it| it.button).chain(follow_ups);
        let chord = ability.command.as_ref().map(|it| it.with).unwrap_or_default();
        let deaths = tables.flow.death.iter().flat_map(|it| &tables.abilities[it.ability].triggers);
        let is_death = |trigger: &Trigger| {
            deaths.clone().any(|death| match (death, trigger) {
                (Trigger::Event(a), Trigger::Event(b)) => {
                    a.contains(b.first) || b.contains(a.first)
                }
                _ => death == trigger,
            })
        };
        Self {
            buttons: singles.chain(grant.input).map(Buttons::from).fold(chord, Buttons::union),
            death: ability.triggers.iter().any(is_death),
        }
    }

    fn all(answers: impl Iterator<Item = Self>) -> Self {
        answers.fold(Self::default(), |all, it| Self {
            buttons: all.buttons.union(it.buttons),
            death: all.death || it.death,
        })
    }

    /// What any actor may come to have, from a mode, a pawn, an item, an effect or an action.
    fn of_anyone(tables: &Tables, sets: &Table<AbilitySetId, Self>) -> Self {
        let flow = &tables.flow;
        let granted = every_action(tables)
            .filter_map(|it| if let Verb::Grant(set) = it.verb { Some(set) } else { None });
        let held = (flow.modes.values().flat_map(|it| &it.ability_sets))
            .chain(flow.pawns.values().flat_map(|it| &it.ability_sets))
            .chain(flow.items.values().flat_map(|it| &it.ability_sets));
        let of_effects = tables.effects.values().flat_map(|it| &it.grants_abilities);
        let of_sets = granted.chain(held.copied()).map(|it| sets[it]);
        let prompts =
            Self { buttons: tables.settings.confirm.union(tables.settings.cancel), death: false };
        Self::all(of_sets.chain(of_effects.map(|it| Self::of(tables, it))).chain([prompts]))
    }
}

impl Linter<'_> {
    pub(super) fn check_ais(&mut self) {
        let tables = self.tables;
        let sets: Table<AbilitySetId, Answers> = (tables.ability_sets.values())
            .map(|set| Answers::all(set.abilities.iter().map(|it| Answers::of(tables, it))))
            .collect();
        let anyone = Answers::of_anyone(tables, &sets);
        let can_die =
            (tables.flow.death.iter()).any(|it| !tables.abilities[it.ability].triggers.is_empty());
        let modes_give_pawns = tables.flow.modes.values().any(|it| it.pawn.is_some());
        for (id, kind) in tables.kinds.iter() {
            let Some(ai) = &kind.ai else { continue };
            let own = Answers::all(kind.ability_sets.iter().map(|&it| sets[it]).chain([anyone]));
            self.check_buttons(id, ai, own.buttons);
            if kind.pawn.is_none() && !modes_give_pawns {
                self.check_speed(id, kind);
            }
            let can_be_hit = kind.body.is_some_and(|it| !tables.combat.bodies[it].ghost)
                && !tables.combat.invulnerable.matches(&kind.tags[..]);
            if can_die && can_be_hit && !own.death {
                self.found.push(Problem {
                    path: self.path("actors", id, &["ability_sets"]),
                    message: "this enemy cannot die, since it lacks the death ability".to_owned(),
                    help: Some(format!(
                        "give it a set that has that ability, or the `invulnerable_tag` if it is \
                         not meant to die; {UNLESS_GAME_CODE}"
                    )),
                });
            }
        }
    }

    fn check_buttons(&mut self, id: KindId, ai: &Ai, bound: Buttons) {
        let mut pressed = ai.moves.iter().flat_map(|it| it.then.iter().chain([&it.button]));
        if let Some(&button) = pressed.find(|&&it| !bound.contains(it)) {
            let button = self.tables.names.name(button);
            self.found.push(Problem {
                path: self.path("actors", id, &["ai"]),
                message: format!("this AI presses `{button}`, but has no ability on that button"),
                help: Some(format!("bind one with `input` in its ability set; {UNLESS_GAME_CODE}")),
            });
        }
    }

    /// An AI that names no `approach` may be a turret, which is meant to stand still.
    fn check_speed(&mut self, id: KindId, kind: &Kind) {
        let tables = self.tables;
        let written = tables.rules.actors.get(tables.names.name(id));
        let approaches = written.and_then(|it| it.ai.as_ref()?.approach).is_some();
        let speed = kind.body.map(|it| &tables.combat.bodies[it].speed);
        if approaches && speed.is_none_or(|it| matches!(it, Formula::Constant(Num::ZERO))) {
            self.found.push(Problem {
                path: self.path("actors", id, &["ai", "approach"]),
                message: "this AI cannot approach, since it has no speed".to_owned(),
                help: Some("give the actor a `body` with a `speed`".to_owned()),
            });
        }
    }

    pub(super) fn check_floors(&mut self) {
        let tables = self.tables;
        for (id, level) in tables.combat.levels.iter() {
            let path = self.path("levels", id, &["spawn_points"]);
            self.check_floor(level, level.spawn_points.iter(), path);
        }
        for (id, mode) in tables.flow.modes.iter() {
            let level = tables.level_of(Some(id));
            let (actors, points) = (["actors"], ["spawn_points"]);
            let places = mode.actors.iter().filter(|it| tables.kinds[it.kind].ai.is_some());
            self.check_floor(level, places.map(|it| &it.place), self.path("modes", id, &actors));
            self.check_floor(level, mode.spawn_points.iter(), self.path("modes", id, &points));
        }
    }

    fn check_floor<'p>(
        &mut self,
        level: &Level,
        mut places: impl Iterator<Item = &'p Placement>,
        path: KeyPath,
    ) {
        if !level.has_void || self.found.len() > MAX_DIAGNOSTICS {
            return;
        }
        let terrain = Terrain { geometry: &level.geometry, surroundings: &() };
        let up = Vec3 { y: Num::ONE, ..Vec3::ZERO };
        // A marker may be sunk a little into its floor, so the ray starts above it.
        let has_floor = |at: Vec3| {
            let from = at + up;
            terrain.ray(from, -up, from.y - level.geometry.arena.min.y, |_| true).is_some()
        };
        if let Some(Vec3 { x, y, z }) =
            places.find(|it| !has_floor(it.position)).map(|it| it.position)
        {
            let [x, y, z] = [x, y, z].map(Num::snap);
            self.found.push(Problem {
                path,
                message: format!("there is no floor under [{x}, {y}, {z}]"),
                help: Some("a body that starts there falls out of the level".to_owned()),
            });
        }
    }
}
