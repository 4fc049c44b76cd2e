//! Baking modes, pawns, items and death.

use super::baker::Baker;
use crate::base::ids::{AbilityId, Team};
use crate::base::math::{Angle, Num};
use crate::data::catalog::{
    Ability, Death, DurationPolicy, Flow, Mode, Pawn, PlacedActor, Placement, Query, Table,
};
use crate::data::rules::{self, Group, NetPolicy, Triple};

/// The most players and bots in a mode.
const MAX_SEATS: usize = 64;

impl<'r> Baker<'r> {
    pub(super) fn flow(&mut self, abilities: &mut Table<AbilityId, Ability>) -> Flow {
        let rules = self.rules;
        let (named_default, bars) = self.at("game", |b| {
            (b.maybe_id("default_mode", &rules.game.default_mode), b.ids("bars", &rules.game.bars))
        });
        let only = rules
            .modes
            .keys()
            .next()
            .filter(|_| rules.modes.len() == 1)
            .and_then(|name| self.names.find(name));
        self.at("items", |b| {
            let fault =
                "an item cannot be called `next`, because `equip = \"next\"` equips the next item";
            b.require(!rules.items.contains_key("next"), "next", fault);
        });
        self.check_equipment();
        Flow {
            modes: self.named("modes", &rules.modes, Self::mode),
            default_mode: named_default.or(only),
            pawns: self.named("pawns", &rules.pawns, |b, pawn| Pawn {
                body: b.at("body", |b| b.body(&pawn.body)),
                ability_sets: b.ids("ability_sets", &pawn.ability_sets),
                items: b.ids("items", &pawn.items),
            }),
            items: self.named("items", &rules.items, Self::item),
            death: self.optional("death", &rules.death, |b, death| b.death(death, abilities)),
            bars,
        }
    }

    fn mode(&mut self, mode: &'r rules::Mode) -> Mode {
        self.require(
            mode.teams != Some(0),
            "teams",
            "there must be at least one team; leave `teams` out to give each player their own team",
        );
        self.require(
            mode.score_limit.is_none_or(|it| it > 0),
            "score_limit",
            "`score_limit` must be more than 0",
        );
        self.require(
            mode.respawn_time.is_none() || self.rules.death.is_some(),
            "respawn_time",
            "`respawn_time` needs a `[death]` table",
        );
        let actors = self.list("actors", &mode.actors, |b, it| b.placed_actors(mode, it));
        let actors: Vec<_> = actors.into_iter().flatten().collect();
        let seats = mode.bots.as_ref().map_or(0, |bots| usize::from(bots.fill));
        let (needed, room) = (seats + actors.len(), self.rules.limits.or_ceilings().actors);
        self.require(
            needed <= usize::from(room),
            if mode.actors.is_empty() { "bots" } else { "actors" },
            &format!("the mode needs {needed} actors, but `limits.actors` is {room}"),
        );
        let has_point =
            |team| mode.spawn_points.iter().any(|it| it.team.is_none_or(|it| it == team));
        if let Some(team) = (0..mode.teams.unwrap_or(0)).find(|&team| !has_point(team)) {
            let fault = format!("team {team} has no spawn point");
            self.require(mode.spawn_points.is_empty(), "spawn_points", &fault);
        }
        Mode {
            load_time: self.frames_or("load_time", &mode.load_time, 0),
            pawn: self.maybe_id("pawn", &mode.pawn),
            ability_sets: self.ids("ability_sets", &mode.ability_sets),
            phases: self.list("phases", &mode.phases, |b, name| b.phase(name)),
            end_phase: self.optional("end_phase", &mode.end_phase, |b, name| b.phase(name)),
            actors,
            level: self.maybe_id("level", &mode.level),
            teams: mode.teams,
            friendly_fire: mode.friendly_fire.map(|it| self.length("friendly_fire", it)),
            bots: self.optional("bots", &mode.bots, |b, bots| {
                b.at_most("fill", bots.fill.into(), MAX_SEATS);
                b.require(
                    !bots.kind.0.is_empty(),
                    "kind",
                    "the name of the kind of actor is missing",
                );
                Some((b.ids("kind", &bots.kind.0), bots.fill))
            }),
            spawn_points: self.list("spawn_points", &mode.spawn_points, |b, it| {
                Some(b.placement(it.position, it.facing, it.team))
            }),
            fixed_spawns: mode.fixed_spawns,
            respawn_time: self.optional("respawn_time", &mode.respawn_time, Self::frames),
            spawn_effects: self.ids("spawn_effects", &mode.spawn_effects),
            scoring: self.requirement("scoring", &mode.scoring),
            kill_score: mode.kill_score.unwrap_or(1),
            score_limit: mode.score_limit,
            time_limit: self.optional("time_limit", &mode.time_limit, Self::period),
        }
    }

    fn placed_actors(
        &mut self,
        mode: &rules::Mode,
        actor: &'r rules::Placement,
    ) -> Option<Vec<PlacedActor>> {
        let own = self.placement(actor.position, actor.facing, actor.team);
        let places = self.optional("at", &actor.at, |b, name| {
            if (actor.position, actor.facing) != Default::default() {
                b.error("give `at`, or `position` and `facing`, not both");
            }
            let known = b.level_of(mode).map_or(&[][..], |it| &it.spawn_points);
            // Each entry goes through all of the level's points.
            let places = b.derive(16 * known.len()).then(|| b.level_points(mode, name))?;
            if places.is_empty() {
                b.unknown(
                    "spawn point in the mode's level",
                    name,
                    known.iter().map(|it| it.name.as_str()),
                );
            }
            Some(places)
        });
        self.require(
            actor.group.is_some() || !actor.stays_dead,
            "stays_dead",
            "`stays_dead` needs a `group`",
        );
        let (group, stays_dead) = (self.maybe_id("group", &actor.group), actor.stays_dead);
        let kind = self.id_at("kind", &actor.kind)?;
        let places =
            places.unwrap_or(vec![own]).into_iter().map(|it| Placement { team: own.team, ..it });
        Some(places.map(|place| PlacedActor { kind, place, group, stays_dead }).collect())
    }

    fn phase(&mut self, name: &str) -> Option<AbilityId> {
        if self.rules.abilities.get(name).is_some_and(|it| it.phase.is_none()) {
            self.error(format!("`{name}` is not a phase: it has no `phase` tag"));
        }
        self.id(name)
    }

    pub(super) fn placement(
        &mut self,
        position: Triple,
        facing: Num,
        team: Option<u8>,
    ) -> Placement {
        self.require(team != Some(u8::MAX), "team", "teams are numbered from 0 to 254");
        Placement {
            position: self.vector("position", position),
            facing: Angle::from_degrees(facing),
            team: team.map(Team),
        }
    }

    /// Bakes `[death]`, and overrides the death ability's settings so that nothing can refuse or
    /// cancel it.
    fn death(
        &mut self,
        death: &'r rules::Death,
        abilities: &mut Table<AbilityId, Ability>,
    ) -> Option<Death> {
        let survives = self.selection("survives", &death.survives);
        let (dying_time, message) = (
            self.frames_or("dying_time", &death.dying_time, 0),
            self.maybe_id("message", &death.message),
        );
        let dead_tag = self.rules.game.dead_tag.as_ref();
        self.require(dead_tag.is_some(), "ability", "death needs a `dead_tag` under `[game]`");
        let id = self.id_at("ability", &death.ability)?;
        let ability = &mut abilities[id];
        let may_be_refused = ability.tag_rules.requires != Query::Always
            || ability.source_requires != Query::Always
            || ability.target_requires != Query::Always
            || ability.cooldown.is_some()
            || ability.cancel_window.is_some()
            || ability.targeting.is_some()
            || !(ability.costs.is_empty() && ability.checks.is_empty());
        self.require(
            !may_be_refused,
            "ability",
            "death cannot be refused, so its ability cannot have tag requirements, `costs`, \
             `checks`, a cooldown, a `target` or a `cancel_window`",
        );
        self.require(
            ability.net != NetPolicy::LocalOnly && ability.phase.is_none(),
            "ability",
            "the death ability cannot be `local_only`, or have a `phase`",
        );
        ability
            .owned_tags
            .extend(dead_tag.and_then(|name| self.names.find::<crate::base::ids::TagId>(name)));
        ability.tag_rules.blocks = survives.clone().not();
        ability.tag_rules.cancels = survives.clone().not();
        (ability.unstoppable, ability.commits_on_activate) = (true, true);
        ability.subjects = Default::default();
        ability.duration = Some(DurationPolicy::Infinite);
        (ability.cancellable, ability.retrigger, ability.runs_once_at_a_time) =
            (false, false, true);
        (ability.group, ability.ignores_stun) = (Group::Independent, Some(true));
        Some(Death { ability: id, survives, dying_time, message })
    }
}
