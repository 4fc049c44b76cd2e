//! Baking hits.

use std::collections::BTreeMap;

use super::actions::ActionSite;
use super::baker::{Baker, Choice, MAX_DEFINITIONS};
use super::formulas::Scope;
use crate::base::ids::{HitId, Index};
use crate::base::math::{Angle, Num};
use crate::base::space::Shape;
use crate::data::catalog::MAX_PIERCED;
use crate::data::catalog::{
    Delivery, FIRST_SPANNING_GROUP, Formula, FrameRange, Grab, Hit, Projectile, Ray,
};
use crate::data::rules::{self, Guard, Time, Value};

/// A constant length's value. A formula gives the placeholder 1, and is evaluated at run time.
fn nominal(length: &Value) -> Num {
    if let Value::Number(number) = length { *number } else { Num::ONE }
}

impl<'r> Baker<'r> {
    /// Bakes `[hits]`. Call it before baking timelines, so that named hits get the first ids.
    pub(super) fn named_hits(&mut self) {
        self.hits = self.entries("hits", &self.rules.hits, |b, _, hit| {
            for (key, given) in [
                ("frames", hit.frames.is_some()),
                ("group", hit.group.is_some()),
                ("track", !hit.track.is_empty()),
            ] {
                b.require(!given, key, &format!("only a hit in a timeline has `{key}`"));
            }
            let delivery = b.delivery(hit).unwrap_or(Delivery::Direct);
            Some(b.hit(hit, delivery, ActionSite::NamedHit))
        });
    }

    /// Numbers the groups that several of a timeline's sections name.
    pub(super) fn find_spanning_groups(&mut self, timeline: &'r rules::Timeline) {
        let mut first_sections = BTreeMap::new();
        self.spanning_groups.clear();
        for (index, section) in timeline.sections.iter().enumerate() {
            for name in section.hits.iter().filter_map(|it| it.group.as_deref()) {
                let next = FIRST_SPANNING_GROUP + self.spanning_groups.len() as u32;
                if *first_sections.entry(name).or_insert(index) != index {
                    self.spanning_groups.entry(name).or_insert(next);
                }
            }
        }
    }

    pub(super) fn swings(
        &mut self,
        timeline: &'r rules::Timeline,
        section: &'r rules::Section,
    ) -> Vec<(FrameRange, HitId)> {
        // A group has the number of its first hit, unless it spans sections.
        let (mut place, mut groups) = (0, BTreeMap::new());
        self.list("hits", &section.hits, |b, hit| {
            let group = hit.group.as_ref().map_or(place, |name| {
                let spanning = b.spanning_groups.get(name.as_str()).copied();
                spanning.unwrap_or_else(|| *groups.entry(name).or_insert(place))
            });
            place += 1;
            for (key, given) in [
                ("ray", hit.ray.is_some()),
                ("projectile", hit.projectile.is_some()),
                ("area", hit.area.is_some()),
            ] {
                b.require(
                    !given,
                    key,
                    &format!(
                        "put a hit with `{key}` under `[hits]`, and name it in a `hit` action"
                    ),
                );
            }
            b.require(hit.frames.is_some(), "frames", "a hit in a timeline needs `frames`");
            let frames = hit.frames.and_then(|frames| b.frame_range(frames));
            let shapes = b.swing_shapes(hit, frames).unwrap_or_default();
            let reach = shapes.iter().flatten().map(Shape::reach).max().unwrap_or_default();
            let mut baked = b.hit(hit, Delivery::Direct, ActionSite::Ability(Some(timeline)));
            baked.delivery = Delivery::Swing { frames: frames?, group, shapes, reach };
            if b.hits.len() == MAX_DEFINITIONS {
                b.error(format!("there are more than {MAX_DEFINITIONS} hits"));
            }
            b.hits.push(baked);
            Some((frames?, HitId::at(b.hits.len() - 1)))
        })
    }

    fn swing_shapes(
        &mut self,
        hit: &'r rules::Hit,
        frames: Option<FrameRange>,
    ) -> Option<Vec<Vec<Shape>>> {
        let shapes = self.shape_or_track(
            "a hit",
            (&hit.cuboid, &hit.sphere, &hit.capsule),
            &hit.track,
            frames,
        )?;
        Some(
            shapes
                .iter()
                .enumerate()
                .map(|(index, shape)| shape.swept_from(shapes[index.saturating_sub(1)]))
                .collect(),
        )
    }

    pub(super) fn shapes(
        &mut self,
        cuboid: &'r Option<rules::Cuboid>,
        sphere: &'r Option<rules::Sphere>,
        capsule: &'r Option<rules::Capsule>,
    ) -> Vec<Choice<Shape>> {
        vec![
            self.choice("box", cuboid, |b, it| {
                b.require(
                    it.size.iter().all(|part| *part > Num::ZERO),
                    "size",
                    "a box needs a `size` that is more than 0 on each axis",
                );
                Some(Shape::Cuboid {
                    centre: b.vector("offset", it.offset),
                    half: b.vector("size", it.size) * Num::HALF,
                })
            }),
            self.choice("sphere", sphere, |b, it| {
                let centre = b.vector("offset", it.offset);
                Some(Shape::Capsule {
                    from: centre,
                    to: centre,
                    radius: b.size("radius", nominal(&it.radius)),
                })
            }),
            self.choice("capsule", capsule, |b, it| {
                b.require(
                    it.bone.is_none(),
                    "bone",
                    "only a section's own hits and boxes follow a `bone`",
                );
                Some(Shape::Capsule {
                    from: b.vector("from", it.from),
                    to: b.vector("to", it.to),
                    radius: b.size("radius", nominal(&it.radius)),
                })
            }),
        ]
    }

    fn delivery(&mut self, hit: &'r rules::Hit) -> Option<Delivery> {
        let shapes = self.shapes(&hit.cuboid, &hit.sphere, &hit.capsule).into_iter();
        let mut choices: Vec<_> =
            shapes.map(|(key, shape)| (key, shape.map(|it| it.map(Delivery::Burst)))).collect();
        let has_shape = choices.iter().any(|it| it.1.is_some());
        self.require(
            has_shape || hit.area.is_none(),
            "area",
            "an area needs a `box`, a `sphere` or a `capsule`",
        );
        self.require(
            has_shape || !hit.through_walls,
            "through_walls",
            "`through_walls` needs a `box`, a `sphere` or a `capsule`",
        );
        choices.push(self.choice("ray", &hit.ray, |b, it| Some(Delivery::Ray(b.ray(it)))));
        choices.push(self.choice("projectile", &hit.projectile, |b, it| {
            b.projectile(it, hit).map(Delivery::Projectile)
        }));
        if choices.iter().all(|it| it.1.is_none()) {
            return Some(Delivery::Direct);
        }
        match (self.one_of("a hit", choices)?, &hit.area) {
            (Delivery::Burst(shape), Some(area)) => self.at("area", |b| {
                let (lifetime, period) = (
                    b.at("lifetime", |b| b.interval(&area.lifetime, Scope::Now)),
                    b.at("period", |b| b.interval(&area.period, Scope::Now)),
                );
                Some(Delivery::Area { shape, lifetime: lifetime?, period: period? })
            }),
            (delivery, _) => Some(delivery),
        }
    }

    fn ray(&mut self, ray: &'r rules::Ray) -> Ray {
        self.require(ray.pellets != Some(0), "pellets", "there must be at least one pellet");
        self.size("range", nominal(&ray.range));
        Ray {
            offset: self.vector("offset", ray.offset),
            range: self.at("range", |b| b.value(&ray.range, Scope::Now)).unwrap_or_default(),
            pellets: ray.pellets.unwrap_or(1),
            spread: self.value_or("spread", &ray.spread, Scope::Now, Num::ZERO),
            cue: self.maybe_id("cue", &ray.cue),
        }
    }

    fn projectile(
        &mut self,
        projectile: &'r rules::Projectile,
        hit: &rules::Hit,
    ) -> Option<Projectile> {
        self.at_most("pierce", projectile.pierce.into(), MAX_PIERCED - 1);
        if let Some(splash) = projectile.splash.as_ref().and_then(|name| self.rules.hits.get(name))
        {
            let has_shape =
                splash.cuboid.is_some() || splash.sphere.is_some() || splash.capsule.is_some();
            self.require(
                has_shape,
                "splash",
                "`splash` must name a hit with a `box`, a `sphere` or a `capsule`",
            );
        }
        let speed = self.at("speed", |b| b.value(&projectile.speed, Scope::Now));
        let lifetime = self.at("lifetime", |b| b.interval(&projectile.lifetime, Scope::Now));
        for (key, count) in [("hits", projectile.hits), ("durability", projectile.durability)] {
            self.require(count != Some(0), key, &format!("`{key}` must be at least 1"));
        }
        self.require(
            projectile.clashes || projectile.durability.is_none(),
            "durability",
            "`durability` needs `clashes`",
        );
        self.require(
            projectile.hits.is_some() || projectile.hit_interval.is_none(),
            "hit_interval",
            "`hit_interval` needs `hits`",
        );
        self.require(
            projectile.bounces.is_some() || projectile.bounce_range.is_none(),
            "bounce_range",
            "`bounce_range` needs `bounces`",
        );
        let half = projectile.size.map(|size| {
            self.require(
                size.iter().all(|it| *it > Num::ZERO),
                "size",
                "`size` must be more than 0 on each axis",
            );
            self.require(
                projectile.radius == Value::default(),
                "size",
                "give `radius` or `size`, not both",
            );
            self.vector("size", size) * Num::HALF
        });
        let hitstop =
            hit.hitstop.as_ref().filter(|it| matches!(it, Time::Frames(_) | Time::Seconds(_)));
        self.require(
            projectile.hits.is_none()
                || projectile.hit_interval.is_some()
                || hitstop.is_some() == hit.hitstop.is_some(),
            "hits",
            "`hits` needs `hit_interval` when `hitstop` is a formula",
        );
        let hitstop = hitstop
            .filter(|_| projectile.hits.is_some())
            .and_then(|it| self.frames(it)?.try_into().ok());
        let fault = "give `homes`, which never misses, or `turn_rate`, not both";
        self.require(!projectile.homes || projectile.turn_rate.is_none(), "turn_rate", fault);
        let turn_rate = projectile.turn_rate.map(|it| self.size("turn_rate", it));
        Some(Projectile {
            turn_rate: turn_rate.map(|it| Angle::from_degrees(self.per_frame(it).min(90.into()))),
            half,
            homes: projectile.homes,
            bounces: self.maybe_count("bounces", &projectile.bounces, Scope::Repeatable),
            bounce_range: self.value_or(
                "bounce_range",
                &projectile.bounce_range,
                Scope::Repeatable,
                5.into(),
            ),
            bounces_back: projectile.bounces_back,
            returns: projectile.returns,
            hits: projectile.hits.unwrap_or(1),
            hit_interval: self
                .time_u16("hit_interval", &projectile.hit_interval)
                .or(hitstop)
                .unwrap_or(0),
            durability: projectile.durability.unwrap_or(1),
            offset: self.vector("offset", projectile.offset),
            radius: self.length("radius", nominal(&projectile.radius)),
            gravity: self.acceleration("gravity", projectile.gravity),
            pierce: projectile.pierce,
            clashes: projectile.clashes,
            splash: self.maybe_id("splash", &projectile.splash),
            cue: self.maybe_id("cue", &projectile.cue),
            speed: speed?,
            lifetime: lifetime?,
        })
    }

    fn radius_formula(&mut self, hit: &'r rules::Hit) -> Option<Formula> {
        let (key, radius) = (hit.sphere.as_ref().map(|it| ("sphere", &it.radius)))
            .or(hit.capsule.as_ref().map(|it| ("capsule", &it.radius)))
            .or(hit.projectile.as_ref().map(|it| ("projectile", &it.radius)))?;
        let formula = self.at(key, |b| b.at("radius", |b| b.value(radius, Scope::Repeatable)));
        formula.filter(|_| matches!(radius, Value::Formula(_)))
    }

    fn hit(&mut self, hit: &'r rules::Hit, delivery: Delivery, site: ActionSite<'r>) -> Hit {
        self.refuse_based_on(&hit.based_on);
        let (values, cases) = (self.hit_values(hit, site), self.hit_cases(hit, site));
        let lives = hit.projectile.is_some() || hit.area.is_some();
        for (key, given) in
            [("owner_tag", hit.owner_tag.is_some()), ("on_end", !hit.on_end.is_empty())]
        {
            self.require(
                lives || !given,
                key,
                &format!("`{key}` needs a `projectile` or an `area`"),
            );
        }
        let grab = self.optional("grab", &hit.grab, |b, grab| {
            Some(Grab {
                offset: b.vector("offset", grab.offset),
                turn: if grab.faces_away { Angle::ZERO } else { Angle::HALF },
                holds: grab.holds,
            })
        });
        let is_shot = hit.ray.is_some() || hit.projectile.is_some();
        let fault = "`aims_at_lock` needs a `ray` or a `projectile`";
        self.require(is_shot || !hit.aims_at_lock, "aims_at_lock", fault);
        self.require(hit.nearest != Some(0), "nearest", "`nearest` must be at least 1");
        let only_applies = values.on_hit.is_empty()
            && values.on_block.is_empty()
            && hit.on_end.is_empty()
            && cases.is_empty()
            && hit.projectile.as_ref().is_none_or(|it| it.splash.is_none());
        let applied = [values.apply, values.chip].into_iter().flatten().filter(|_| only_applies);
        self.value_uses.note_setter(&self.path, &values.caller, applied.collect());
        Hit {
            delivery,
            radius: self.radius_formula(hit),
            tags: self.ids("tags", &hit.tags),
            team: hit.team,
            target_requires: self.requirement("target_requires", &hit.target_requires),
            arc: self.arc("arc", hit.arc),
            from: self.approach(&hit.from),
            nearest: hit.nearest.unwrap_or(if grab.is_some() { 1 } else { u16::MAX }),
            through_walls: hit.through_walls,
            guard: if hit.throw { Guard::None } else { hit.guard },
            priority: hit.priority,
            throw: hit.throw,
            grab,
            aims_at_lock: hit.aims_at_lock,
            part_effects: Vec::new(),
            falloff: self.maybe_id("falloff", &hit.falloff),
            values,
            cases,
            hits_downed: hit.hits_downed,
            starter_skip: hit.starter_skip,
            owner_tag: self.maybe_id("owner_tag", &hit.owner_tag),
            on_end: self.actions("on_end", &hit.on_end, ActionSite::NamedHit),
            juggle_cost: hit.juggle_cost.unwrap_or(1),
            starter_penalty: self.length("starter_penalty", hit.starter_penalty).snap(),
            min_scaling: self.length("min_scaling", hit.min_scaling).snap(),
            source_readings: Vec::new(),
        }
    }
}
