//! Lists a game's moves, plays trials of each, and works out its frame data from them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rollgas::math::Num;
use rollgas::rules::{Guard, Outcome, Query, Rules, Signal, Timeline};
use rollgas::{AbilityId, Catalog, Diagnostics, Game};

use super::MoveData;
use super::range::range;
use super::stage::{EntrySections, Fighter, TrainingStage, entry_sections};
use super::trace::Trace;
use super::trial::{Dummy, MAX_TRIAL_FRAMES, Matchup, Move, Trial};

/// The gaps between the bodies that are tried, in quarters of a metre.
const GAPS: [i32; 12] = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48];
/// The gaps, in metres, that are tried for a move that has touched nothing at any of those.
const FAR_GAPS: RangeInclusive<i32> = 5..=40;
/// How long a button is held, for a move that waits for its release.
const HELD_SECONDS: u32 = 5;

/// A move's figures, and the frames that a drawing shows.
pub(super) struct Measured {
    pub data: MoveData,
    pub trace: Trace,
}

pub(super) fn all<G: Game>(
    game: &Catalog,
    mode: Option<&str>,
) -> Result<Vec<Measured>, Diagnostics> {
    let rules = game.rules();
    let entries = &entry_sections(rules);
    let steps = entries.values().map(Vec::len).max().unwrap_or(1);
    // Keyed so that rows sort by fighter, then ability, then combo step.
    let mut moves = BTreeMap::new();
    for step in 0..steps {
        let stage = TrainingStage::new::<G>(game, mode, entries, step)?;
        let mut add = |place, actor: Option<&String>, matchup: &mut Matchup<G>, ability| {
            let Some(name) = name(rules, entries, stage.catalog.name(ability), step) else {
                return;
            };
            for (suffix, Measured { data, trace }) in
                tapped_and_held(&stage.catalog, matchup, ability)
            {
                let (actor, name) = (actor.cloned(), format!("{name}{suffix}"));
                let data = MoveData { actor, name, ..data };
                moves.insert((place, step, suffix), Measured { data, trace });
            }
        };
        let mut unowned: BTreeSet<AbilityId> = stage.catalog.ids().collect();
        let kinds = rules.actors.keys().filter(|it| Some(*it) != rules.game.game_actor.as_ref());
        for (fighter, kind) in kinds.enumerate() {
            let mut matchup = stage.matchup(Fighter::Kind(kind))?;
            let (abilities, mut seen) = (matchup.abilities_of(matchup.attacker), BTreeSet::new());
            for (place, &ability) in abilities.iter().enumerate() {
                unowned.remove(&ability);
                if seen.insert(ability) {
                    add((fighter, place), Some(kind), &mut matchup, ability);
                }
            }
        }
        for (place, ability) in stage.catalog.ids().enumerate().filter(|it| unowned.contains(&it.1))
        {
            if name(rules, entries, stage.catalog.name(ability), step).is_some() {
                let mut matchup = stage.matchup(Fighter::WithAbility(ability))?;
                add((usize::MAX, place), None, &mut matchup, ability);
            }
        }
    }
    Ok(moves.into_values().collect())
}

/// The move's name in the table. `None` if the ability has no such combo step, or is not a move.
fn name(rules: &Rules, entries: &EntrySections<'_>, ability: &str, step: usize) -> Option<String> {
    let definition = &rules.abilities[ability];
    if definition.phase.is_some() || rules.death.as_ref().is_some_and(|it| it.ability == ability) {
        return None;
    }
    if step == 0 {
        return Some(ability.to_owned());
    }
    Some(match *entries[definition.timeline.as_ref()?].get(step)? {
        (index, "") => format!("{ability}/{}", index + 1),
        (_, section) => format!("{ability}/{section}"),
    })
}

/// An ability's rows, each with the suffix for its name. A move that hits only while its button is
/// held has one row. A move that changes when held has two.
fn tapped_and_held<G: Game>(
    catalog: &Catalog,
    matchup: &mut Matchup<G>,
    ability: AbilityId,
) -> Vec<(&'static str, Measured)> {
    let tapped = measure(catalog, matchup, Move { ability, held: 0 });
    let waits = &catalog.rules().abilities[catalog.name(ability)].waits;
    let frames = (HELD_SECONDS * catalog.ticks_per_second().0).min(MAX_TRIAL_FRAMES / 2);
    let held = (waits.iter().any(|it| it.on == Some(Signal::Release)))
        .then(|| measure(catalog, matchup, Move { ability, held: frames }))
        .flatten()
        .filter(|it| {
            it.data.damage.is_some() && Some(&it.data) != tapped.as_ref().map(|it| &it.data)
        });
    let Some(mut held) = held else { return Vec::from_iter(tapped.map(|it| ("", it))) };
    held.data.notes.push(format!("held for {frames} frames"));
    match tapped.filter(|it| it.data.damage.is_some()) {
        Some(tapped) => vec![("", tapped), ("/held", held)],
        None => vec![("", held)],
    }
}

/// Measures one move. `None` if the ability neither plays a timeline nor attacks.
fn measure<G: Game>(catalog: &Catalog, matchup: &mut Matchup<G>, played: Move) -> Option<Measured> {
    let ability = played.ability;
    let whiff = matchup.play(played, Dummy::default());
    let can_hit =
        whiff.active.is_some() || rollgas::lab::can_hit(catalog.rules(), catalog.name(ability));
    let (mut dummy, mut hit) = match can_hit {
        true => best_hit(matchup, played, whiff.active.map(|it| it.0)),
        false => (dummy_at(0, false), matchup.play(played, dummy_at(0, false))),
    };
    if hit.kills {
        dummy.extra_health = true;
        hit = matchup.play(played, dummy);
    }
    // A move that needs a target cannot whiff, so it is timed from the hit.
    let timed = if whiff.refusal.is_none() { &whiff } else { &hit };
    let definition = &catalog.rules().abilities[catalog.name(ability)];
    let timeline = definition.timeline.as_ref().map(|name| &catalog.rules().timelines[name]);
    let active = match (timed.active, hit.contact) {
        (Some((first, last)), Some((contact, _)))
            if (first..=last).contains(&contact) && timeline.is_some_and(has_conditional_hit) =>
        {
            Some((contact, last))
        }
        (active, contact) => {
            active.or(contact.map(|(frame, _)| (frame, frame.max(hit.last_contact))))
        }
    };
    // What an ability does is unknown if the dummy fails its `if`, so it is listed as refused.
    let is_untried = hit.refusal.is_some() && definition.condition.is_some();
    if active.is_none() && timeline.is_none() && !can_hit && !is_untried {
        return None;
    }
    let timed_against = if whiff.refusal.is_none() { Dummy::default() } else { dummy };
    let trace = match timed.refusal {
        None => matchup.trace(played, timed_against, timed.length),
        Some(_) => Trace::default(),
    };
    let mut data = MoveData {
        startup: active.map(|(first, _)| first),
        active: active.map(|(first, last)| last - first + 1),
        recovery: active.zip(timed.length).map(|((_, last), length)| length.saturating_sub(last)),
        total: timed.length,
        on_hit: hit.advantage,
        damage: hit.contact.map(|_| hit.damage),
        range: hit.contact.and_then(|_| range(matchup, played, dummy, &trace)),
        invulnerable: trace.invulnerable.clone(),
        on_knockdown: hit.advantage.filter(|_| hit.knocks_down),
        on_quick_rise: hit
            .knocks_down
            .then(|| quick_rise(catalog, matchup, played, dummy))
            .flatten()
            .map(|it| hit.advantage.map_or(it, |lying| it.min(lying))),
        ..MoveData::default()
    };
    if hit.contact.is_some() && catalog.rules().combat.guard_tag.is_some() {
        let (guard, block) = best_block(matchup, played, dummy);
        (data.guard, data.on_block) = (Some(guard), block.as_ref().and_then(|it| it.advantage));
        data.chip = block.map(|it| it.damage);
    }
    // The stage adds the airborne tag without a jump. In a real jump, the height decides when the
    // attacker lands, so advantage cannot be measured here.
    let airborne = catalog.rules().combat.airborne_tag.as_ref().and_then(|it| catalog.id(it).ok());
    let jumps = hit.contact.is_some() && airborne.is_some_and(|tag| timed.needs.contains(&tag));
    if jumps {
        (data.on_hit, data.on_block) = (None, None);
        (data.on_knockdown, data.on_quick_rise) = (None, None);
    }
    let refusal = timed.refusal.map(|it| format!("refused: {}", catalog.explain(ability, &it)));
    let endless = refusal.is_none() && timed.length.is_none();
    let notes = [
        (!definition.triggers.is_empty(), "triggered".to_owned()),
        (jumps, "advantage depends on the jump".to_owned()),
        (hit.knocks_down, "knocks down".to_owned()),
        (timed.freeze > 0, format!("freezes for {} frames", timed.freeze)),
        (dummy.turned_away, "from behind".to_owned()),
        (
            (can_hit || active.is_some()) && hit.contact.is_none(),
            "never touched the dummy".to_owned(),
        ),
        (endless, format!("still running after {MAX_TRIAL_FRAMES} frames")),
    ];
    data.notes.extend(timed.needs.iter().map(|&tag| format!("needs {}", catalog.name(tag))));
    data.notes.extend(notes.into_iter().filter(|it| it.0).map(|it| it.1).chain(refusal));
    Some(Measured { data, trace })
}

/// The attacker's advantage if the dummy gets up as early as it can. Only abilities that require
/// the recovery tag count as getting up, so a burst does not.
fn quick_rise<G: Game>(
    catalog: &Catalog,
    matchup: &mut Matchup<G>,
    played: Move,
    dummy: Dummy,
) -> Option<i64> {
    let rules = catalog.rules();
    let tag = rules.combat.recovery_tag.as_ref()?;
    let is_rise = |&ability: &AbilityId| {
        rules.abilities[catalog.name(ability)].requires.as_ref().is_some_and(|it| asks_for(it, tag))
    };
    let rises = matchup.abilities_of(matchup.dummy).into_iter().filter(is_rise);
    let trials = rises.map(|it| matchup.play(played, Dummy { rises_with: Some(it), ..dummy }));
    trials.filter(|it| it.rose).filter_map(|it| it.advantage).min()
}

/// Whether a query asks for this tag to be present.
fn asks_for(query: &Query, tag: &String) -> bool {
    match query {
        Query::Tag(name) => name == tag,
        Query::List(queries) => queries.iter().any(|it| asks_for(it, tag)),
        Query::Conditions(it) => {
            it.all.iter().chain(&it.any).any(|it| asks_for(it, tag))
                || it.exact.as_ref().is_some_and(|it| it.contains(tag))
        }
        _ => false,
    }
}

/// Whether the timeline has a hit that affects only some victims, such as a backstab. Such a hit
/// does not count towards startup.
fn has_conditional_hit(timeline: &Timeline) -> bool {
    let mut hits = timeline.sections.iter().flat_map(|section| &section.hits);
    hits.any(|hit| hit.target_requires.is_some() || hit.from.is_some())
}

/// A dummy that stands `quarters` quarters of a metre away.
fn dummy_at(quarters: i32, turned_away: bool) -> Dummy {
    Dummy { gap: Some(Num::ratio(quarters, 4)), turned_away, ..Dummy::default() }
}

/// Finds the nearest dummy position that gives the earliest contact, as published frame data
/// assumes.
fn best_hit<G: Game>(
    matchup: &mut Matchup<G>,
    played: Move,
    startup: Option<u32>,
) -> (Dummy, Trial) {
    let when = |trial: &Trial| trial.contact.map_or(u32::MAX, |it| it.0);
    let mut best = (dummy_at(0, false), matchup.play(played, dummy_at(0, false)));
    // Each position comes with a frame. The search stops there if it has found contact by that
    // frame.
    let front = GAPS[1..].iter().map(|&gap| (dummy_at(gap, false), startup));
    let behind = GAPS.map(|gap| (dummy_at(gap, true), None));
    let far = FAR_GAPS.map(|metres| (dummy_at(4 * metres, false), None));
    for (dummy, soon_enough) in front.chain(behind).chain(far) {
        if when(&best.1) <= soon_enough.unwrap_or(MAX_TRIAL_FRAMES) {
            break;
        }
        let trial = matchup.play(played, dummy);
        if when(&trial) < when(&best.1) {
            best = (dummy, trial);
        }
    }
    best
}

/// Finds which guard blocks a move, and returns it with the trial in which it blocked.
fn best_block<G: Game>(
    matchup: &mut Matchup<G>,
    played: Move,
    dummy: Dummy,
) -> (Guard, Option<Trial>) {
    let [standing, crouching] = [false, true]
        .map(|crouches| matchup.play(played, Dummy { guards: true, crouches, ..dummy }));
    let outcome = |trial: &Trial| trial.contact.map(|it| it.1);
    match (outcome(&standing), outcome(&crouching)) {
        (Some(Outcome::Block), Some(Outcome::Block) | None) => (Guard::Any, Some(standing)),
        (Some(Outcome::Block), _) => (Guard::Overhead, Some(standing)),
        (_, Some(Outcome::Block)) => (Guard::Low, Some(crouching)),
        _ => (Guard::None, None),
    }
}
