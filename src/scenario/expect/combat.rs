//! Checks for expectations about bodies, hits and the match's result.

use std::collections::BTreeMap;

use super::{CheckBuilder, Expect, Resolver, check_word, or_none, set};
use crate::api::{ActorView, Game, View, views};
use crate::base::ids::{ActorId, ItemId, TagId};
use crate::base::math::{Angle, Num, Vec3};
use crate::sim::outputs::{MatchResult, Output};
use crate::testing::snake_case;

const STUNS: &[&str] = &["none", "hit", "block", "launched", "down"];
const OUTCOMES: &[&str] = &["hit", "armor", "block", "deflect"];
const RESULTS: &[&str] = &["none", "won", "lost", "draw"];

fn point(at: Vec3) -> String {
    format!("[{}, {}, {}]", at.x.snap(), at.y.snap(), at.z.snap())
}

fn degrees(angle: Angle) -> String {
    angle.degrees().snap().to_string()
}

fn of_body<G: Game, T: ToString>(
    actor: ActorView<'_, G>,
    read: impl Fn(views::Body) -> T,
) -> String {
    actor.body().map_or("no body".to_owned(), |body| read(body).to_string())
}

/// Returns a function that gives an actor's name in the scenario.
fn actor_namer(resolver: &Resolver<'_>) -> impl Fn(ActorId) -> String + Send + Sync + use<> {
    let names: BTreeMap<_, _> =
        resolver.actors.iter().map(|(name, id)| (*id, name.clone())).collect();
    move |actor| names.get(&actor).map_or("unnamed", String::as_str).to_owned()
}

fn check_actor(resolver: &mut Resolver<'_>, name: &str) {
    if !["none", "unnamed"].contains(&name) && !resolver.actors.contains_key(name) {
        let known: Vec<_> = resolver.actors.keys().cloned().collect();
        resolver.unknown("actor", name, known.iter().map(String::as_str));
    }
}

fn word<'e>(
    resolver: &mut Resolver<'_>,
    key: &str,
    given: &'e Option<String>,
    words: &[&str],
) -> Option<&'e String> {
    given.as_ref().inspect(|word| resolver.at(key, |it| check_word(it, key, word, words)))
}

impl<G: Game> CheckBuilder<'_, G> {
    fn position(&mut self, resolver: &mut Resolver<'_>, expect: &Expect) {
        let (place, within) = (expect.position.map(Vec3::from), expect.within);
        if within.is_some_and(|it| place.is_none() || it < Num::ZERO) {
            resolver.at("within", |it| it.fault("`within` goes with `position`, and is 0 or more"));
        }
        let Some(place) = place else { return };
        let expected =
            within.map_or(point(place), |it| format!("within {it} m of {}", point(place)));
        resolver.at("position", |resolver| {
            self.state(resolver, "position", expected.clone(), move |it, _| {
                of_body(it, |body| match within {
                    Some(most) if body.position.distance(place) <= most => expected.clone(),
                    _ => point(body.position),
                })
            });
        });
    }

    pub(super) fn of_body(&mut self, resolver: &mut Resolver<'_>, expect: &Expect) {
        self.position(resolver, expect);
        let facing = expect.facing.map(Angle::from_degrees).map(degrees);
        self.value(resolver, "facing", facing, |it, _| of_body(it, |it| degrees(it.facing)));
        self.value(resolver, "airborne", expect.airborne, |it, _| of_body(it, |it| it.airborne));
        let stun = word(resolver, "stun", &expect.stun, STUNS);
        self.value(resolver, "stun", stun, |it, _| {
            of_body(it, |it| or_none(it.stun.map(snake_case)))
        });
        self.value(resolver, "combo", expect.combo, |it, _| {
            it.combos().map(|it| it.hits).max().unwrap_or(0).to_string()
        });

        resolver
            .optional_id::<TagId>("lock_part", &expect.lock_part.clone().filter(|it| it != "none"));
        self.value(resolver, "lock_part", expect.lock_part.as_ref(), |it, catalog| {
            of_body(it, |it| or_none(it.lock_part.map(|it| catalog.name(it))))
        });
        for (key, expected, is_lock) in
            [("lock", &expect.lock, true), ("focus", &expect.focus, false)]
        {
            let Some(expected) = expected else { continue };
            let name = actor_namer(resolver);
            resolver.at(key, |resolver| {
                check_actor(resolver, expected);
                self.state(resolver, key, expected, move |it, _| {
                    of_body(it, |body| {
                        or_none(if is_lock { body.lock } else { body.focus }.map(&name))
                    })
                });
            });
        }
    }

    pub(super) fn of_hits(&mut self, resolver: &mut Resolver<'_>, expect: &Expect) {
        if let Some(victims) = &expect.hits {
            resolver.each("hits", victims, |resolver, name| check_actor(resolver, name));
            let (actor, name) = (self.actor, actor_namer(resolver));
            let probe = move |view: View<'_, G>| {
                set(view.outputs().iter().filter_map(|output| match output {
                    Output::Hit(hit) if hit.attacker == actor => Some(name(hit.victim)),
                    _ => None,
                }))
            };
            resolver.at("hits", |it| self.add(it, "hits", set(victims), Box::new(probe)));
        }
        let parts = expect.parts.as_ref();
        resolver
            .each("parts", parts.map_or(&[], Vec::as_slice), |it, name| _ = it.id::<TagId>(name));
        self.raised(resolver, "parts", parts.map(set), |output, catalog| match output {
            Output::Hit(hit) => Some((hit.victim, catalog.name(hit.part?).to_owned())),
            _ => None,
        });
        self.value(resolver, "projectiles", expect.projectiles, |it, _| {
            View::<G>::new(it.reader)
                .projectiles()
                .filter(|flying| flying.owner == it.id())
                .count()
                .to_string()
        });
        let outcomes = expect.outcomes.as_ref();
        resolver.each("outcomes", outcomes.map_or(&[], Vec::as_slice), |resolver, name| {
            check_word(resolver, "outcome", name, OUTCOMES);
        });
        self.raised(resolver, "outcomes", outcomes.map(set), |output, _| match output {
            Output::Hit(hit) => Some((hit.victim, snake_case(hit.outcome))),
            _ => None,
        });
    }

    pub(super) fn of_match(&mut self, resolver: &mut Resolver<'_>, expect: &Expect) {
        self.value(resolver, "dead", expect.dead, |it, _| it.is_dead().to_string());
        resolver
            .optional_id::<ItemId>("equipped", &expect.equipped.clone().filter(|it| it != "none"));
        self.value(resolver, "equipped", expect.equipped.as_ref(), |it, catalog| {
            or_none(it.equipped().map(|it| catalog.name(it.item)))
        });
        let equipment = expect.equipment.as_ref();
        resolver.each("equipment", equipment.map_or(&[], Vec::as_slice), |it, name| {
            _ = it.id::<ItemId>(name)
        });
        self.value(resolver, "equipment", equipment.map(set), |it, catalog| {
            set(it.items().filter(|it| it.equipped).map(|it| catalog.name(it.item)))
        });
        self.value(resolver, "score", expect.score, |it, _| {
            let mut scores = View::<G>::new(it.reader).scores();
            or_none(scores.find(|score| Some(score.0) == it.team()).map(|score| score.1))
        });
        let result = word(resolver, "result", &expect.result, RESULTS);
        self.value(resolver, "result", result, |it, _| {
            or_none(View::<G>::new(it.reader).result().map(|result| match result {
                MatchResult::Won(team) if Some(team) == it.team() => "won",
                MatchResult::Won(_) => "lost",
                MatchResult::Draw => "draw",
            }))
        });
    }
}
