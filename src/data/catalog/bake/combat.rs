//! Baking the `[combat]` table.

use super::actions::ActionSite;
use super::baker::Baker;
use crate::base::math::{Angle, Num};
use crate::data::catalog::{Combat, Hit, Reaction, Sector, Table};
use crate::data::rules::{self, Outcome};

impl<'r> Baker<'r> {
    /// Bakes `[combat]`. Call it last: it takes the bodies and hits that the other tables
    /// collected.
    pub(super) fn combat(&mut self) -> Combat {
        let combat = &self.rules.combat;
        let bodies: Table<_, _> = std::mem::take(&mut self.bodies).into_iter().collect();
        let mut hits: Table<_, Hit> = std::mem::take(&mut self.hits).into_iter().collect();
        if self.derive(hits.len() * self.part_effects.len()) {
            // A hurtbox's `apply` runs only for hits that apply an effect themselves.
            let harmful =
                hits.values_mut().filter(|it| it.all_layers().any(|it| it.apply.is_some()));
            harmful.for_each(|it| it.part_effects = self.part_effects.iter().copied().collect());
        }
        let (floor, levels) = self.levels();
        self.at("combat", |b| {
            let needs = [
                ("hold_back_to_guard", combat.hold_back_to_guard, "side_on", combat.side_on),
                ("free_axis", combat.free_axis, "side_on", combat.side_on),
                ("max_distance", combat.max_distance.is_some(), "side_on", combat.side_on),
                (
                    "proximity_guard",
                    combat.proximity_guard.is_some(),
                    "hold_back_to_guard",
                    combat.hold_back_to_guard,
                ),
            ];
            for (key, given, other, has_other) in needs {
                b.require(!given || has_other, key, &format!("`{key}` needs `{other}`"));
            }
            let layers = || hits.values().flat_map(Hit::all_layers);
            let has_tumbles = layers().any(|it| it.tumbles());
            let uses_walls = layers().any(|it| it.wall_bounce.is_some() || it.wall_splat.is_some());
            let reach = &combat.interaction;
            let (radius, focus_tag) = b.at("interaction", |b| {
                let is_dot = reach.min_dot.is_none_or(|it| -Num::ONE <= it && it < Num::ONE);
                b.require(
                    is_dot,
                    "min_dot",
                    "`min_dot` is a cosine, so it must be at least -1 and less than 1",
                );
                (
                    b.size_or("radius", reach.radius, Num::from_int(2)),
                    b.maybe_id("focus_tag", &reach.focus_tag),
                )
            });
            let (lock_range, lock_arc) = b.at("lock_on", |b| {
                (
                    b.size_or("range", combat.lock_on.range, Num::from_int(15)),
                    b.arc("arc", combat.lock_on.arc),
                )
            });
            let crouch_tag = b.maybe_id("crouch_tag", &combat.crouch_tag);
            Combat {
                side_on: combat.side_on,
                free_axis: combat.free_axis,
                max_distance: combat.max_distance.map(|it| b.size("max_distance", it)),
                air_guard: combat.air_guard,
                proximity_guard: combat.proximity_guard.map(|it| b.size("proximity_guard", it)),
                times_guards: combat.reactions.iter().any(|it| it.guard_within.is_some()),
                benched: b.holders("benched_tag", &combat.benched_tag),
                hidden: b.holders("hidden_tag", &combat.hidden_tag),
                weightless: b.holders("weightless_tag", &combat.weightless_tag),
                landing_event: b.maybe_id("landing_event", &combat.landing_event),
                wall_event: b.maybe_id("wall_event", &combat.wall_event),
                feels_walls: combat.wall_event.is_some() || uses_walls,
                has_tumbles,
                ground_bounces: combat.ground_bounces.unwrap_or(1),
                wall_bounces: combat.wall_bounces.unwrap_or(1),
                team_combos: combat.team_combos,
                hurtbox_reach: b.hurtbox_reach,
                pushbox_reach: b.pushbox_reach,
                tick: b.per_frame(Num::ONE),
                gravity: b.acceleration("gravity", combat.gravity.unwrap_or(Num::from_int(30))),
                default_level: b.maybe_id("level", &combat.level),
                tracks_falls: combat.landing_event.is_some()
                    || levels.values().any(|it| it.has_void),
                fall_out_event: b.maybe_id("fall_out_event", &combat.fall_out_event),
                floor,
                levels,
                has_holds: hits.values().any(|it| it.grab.is_some_and(|it| it.holds)),
                has_lockable_parts: b.has_lockable_parts,
                immobile: b.holders("immobile_tag", &combat.immobile_tag),
                rooted: b.holders("root_tag", &combat.root_tag),
                guarding: b.holders("guard_tag", &combat.guard_tag),
                guard_arc: b.arc("guard_arc", combat.guard_arc.or(Some(Num::from_int(180)))),
                hold_back_to_guard: combat.hold_back_to_guard,
                invulnerable: b.holders("invulnerable_tag", &combat.invulnerable_tag),
                passing_through: b.holders("pass_through_tag", &combat.pass_through_tag),
                crouching: crouch_tag.map_or(crate::data::catalog::Query::Never, |tag| {
                    crate::data::catalog::Query::Has(b.range(tag))
                }),
                flag_tags: [
                    b.maybe_id("airborne_tag", &combat.airborne_tag),
                    crouch_tag,
                    b.maybe_id("hitstun_tag", &combat.hitstun_tag),
                    b.maybe_id("blockstun_tag", &combat.blockstun_tag),
                    b.maybe_id("knockdown_tag", &combat.knockdown_tag),
                    focus_tag,
                    None,
                    None,
                    None,
                    None,
                    b.maybe_id("recovery_tag", &combat.recovery_tag),
                    b.maybe_id("crumple_tag", &combat.crumple_tag),
                    b.maybe_id("wall_splat_tag", &combat.wall_splat_tag),
                    b.maybe_id("proximity_guard_tag", &combat.proximity_guard_tag),
                ],
                reactions: b.list("reactions", &combat.reactions, |b, it| Some(b.reaction(it))),
                scaling: combat.scaling.iter().map(|&it| b.length("scaling", it).snap()).collect(),
                stun_decay: b.frames_or("stun_decay", &combat.stun_decay, 0),
                stun_floor: b.frames_or("stun_floor", &combat.stun_floor, 1).max(1),
                juggle_points: combat.juggle_points.unwrap_or(15),
                knockdown: b.time_u16("knockdown", &combat.knockdown).unwrap_or(30),
                pushback_time: b
                    .time_u16("pushback_time", &combat.pushback_time)
                    .unwrap_or(8)
                    .max(1),
                throw_protection: b.frames_or("throw_protection", &combat.throw_protection, 0),
                on_throw_clash: b.actions(
                    "on_throw_clash",
                    &combat.on_throw_clash,
                    ActionSite::Elsewhere,
                ),
                friendly_fire: b.length("friendly_fire", combat.friendly_fire),
                lock_range,
                lock_arc,
                reach: radius,
                min_dot: reach.min_dot.unwrap_or(Num::HALF),
                max_body_radius: bodies.values().map(|it| it.radius).max().unwrap_or_default(),
                bodies,
                hits,
            }
        })
    }

    fn reaction(&mut self, reaction: &'r rules::Reaction) -> Reaction {
        self.require(
            !reaction.reflects || reaction.outcome == Outcome::Deflect,
            "reflects",
            "`reflects` needs `outcome = \"deflect\"`",
        );
        Reaction {
            part: self.requirement("part", &reaction.part),
            guard_within: self.optional("guard_within", &reaction.guard_within, Self::period),
            reflects: reaction.reflects,
            less_blockstun: self.frames_or("less_blockstun", &reaction.less_blockstun, 0),
            pushback_factor: self
                .signed("pushback_factor", reaction.pushback_factor.unwrap_or(Num::ONE)),
            tag: self.maybe_id("tag", &reaction.tag),
            victim: self.requirement("victim", &reaction.victim),
            attacker_bit: None,
            attacker: self.requirement("attacker", &reaction.attacker),
            hit: self.requirement("hit", &reaction.hit),
            during: reaction.during.clone(),
            from: self.approach(&reaction.from),
            outcome: reaction.outcome,
            factor: reaction.factor.unwrap_or(Num::ONE).snap(),
            extra_stun: self.frames_or("extra_stun", &reaction.extra_stun, 0),
            actions: self.actions("actions", &reaction.actions, ActionSite::Elsewhere),
        }
    }

    pub(super) fn approach(&mut self, approach: &'r Option<rules::Approach>) -> Sector {
        let arc = self.optional("from", approach, |b, approach| {
            let choices = vec![
                ("front", approach.front.map(|it| Some(b.arc("front", Some(it))))),
                (
                    "behind",
                    approach.behind.map(|it| {
                        Some(Sector { middle: Angle::HALF, ..b.arc("behind", Some(it)) })
                    }),
                ),
            ];
            b.one_of("`from`", choices)
        });
        arc.unwrap_or(Sector::FULL)
    }

    pub(super) fn arc(&mut self, key: &str, degrees: Option<Num>) -> Sector {
        degrees.map_or(Sector::FULL, |degrees| {
            let fits = (Num::ZERO..=Num::from_int(360)).contains(&degrees);
            self.require(
                fits,
                key,
                &format!("`{key}` is {degrees}; an arc is from 0 to 360 degrees"),
            );
            Sector::ahead(degrees)
        })
    }
}
