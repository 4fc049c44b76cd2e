//! Lists a game's moves, plays trials of each, and works out its frame data from them.

use std::collections::{BTreeMap, BTreeSet};

use rollgas::math::Num;
use rollgas::rules::{Guard, Outcome, Rules, Timeline};
use rollgas::{AbilityId, Catalog, Diagnostics, Game};

use super::MoveData;
use super::stage::{EntrySections, Fighter, TrainingStage, entry_sections};
use super::trial::{Dummy, MAX_TRIAL_FRAMES, Matchup, Trial};

/// The gaps between the bodies that are tried, in quarters of a metre.
const GAPS: [i32; 12] = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48];

pub(super) fn all<G: Game>(
    game: &Catalog,
    mode: Option<&str>,
) -> Result<Vec<MoveData>, Diagnostics> {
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
            if let Some(data) = measure(&stage.catalog, matchup, ability) {
                moves.insert((place, step), MoveData { actor: actor.cloned(), name, ..data });
            }
        };
        let mut unowned: BTreeSet<AbilityId> = stage.catalog.ids().collect();
        let kinds = rules.actors.keys().filter(|it| Some(*it) != rules.game.game_actor.as_ref());
        for (fighter, kind) in kinds.enumerate() {
            let mut matchup = stage.matchup(Fighter::Kind(kind))?;
            let (abilities, mut seen) = (matchup.abilities(), BTreeSet::new());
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

/// Measures one move. `None` if the ability neither plays a timeline nor attacks.
fn measure<G: Game>(
    catalog: &Catalog,
    matchup: &mut Matchup<G>,
    ability: AbilityId,
) -> Option<MoveData> {
    let whiff = matchup.play(ability, Dummy::default());
    let (mut dummy, mut hit) = best_hit(matchup, ability, whiff.active.map(|it| it.0));
    if hit.kills {
        dummy.extra_health = true;
        hit = matchup.play(ability, dummy);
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
        (active, contact) => active.or(contact.map(|(frame, _)| (frame, frame))),
    };
    if active.is_none() && timeline.is_none() {
        return None;
    }
    let mut data = MoveData {
        startup: active.map(|(first, _)| first),
        active: active.map(|(first, last)| last - first + 1),
        recovery: active.zip(timed.length).map(|((_, last), length)| length.saturating_sub(last)),
        total: timed.length,
        on_hit: hit.advantage,
        damage: hit.contact.map(|_| hit.damage),
        ..MoveData::default()
    };
    if hit.contact.is_some() && catalog.rules().combat.guard_tag.is_some() {
        let (guard, block) = best_block(matchup, ability, dummy);
        (data.guard, data.on_block) = (Some(guard), block.as_ref().and_then(|it| it.advantage));
        data.chip = block.map(|it| it.damage);
    }
    // The stage adds the airborne tag without a jump. In a real jump, the height decides when the
    // attacker lands, so advantage cannot be measured here.
    let airborne = catalog.rules().combat.airborne_tag.as_ref().and_then(|it| catalog.id(it).ok());
    let jumps = hit.contact.is_some() && airborne.is_some_and(|tag| timed.needs.contains(&tag));
    if jumps {
        (data.on_hit, data.on_block) = (None, None);
    }
    let refusal = timed.refusal.map(|it| format!("refused: {}", catalog.explain(ability, &it)));
    let endless = refusal.is_none() && timed.length.is_none();
    let notes = [
        (!definition.triggers.is_empty(), "triggered".to_owned()),
        (jumps, "advantage depends on the jump".to_owned()),
        (hit.knocks_down, "knocks down".to_owned()),
        (dummy.turned_away, "from behind".to_owned()),
        (active.is_some() && hit.contact.is_none(), "never touched the dummy".to_owned()),
        (endless, format!("still running after {MAX_TRIAL_FRAMES} frames")),
    ];
    data.notes.extend(timed.needs.iter().map(|&tag| format!("needs {}", catalog.name(tag))));
    data.notes.extend(notes.into_iter().filter(|it| it.0).map(|it| it.1).chain(refusal));
    Some(data)
}

/// Whether the timeline has a hit that affects only some victims, such as a backstab. Such a hit
/// does not count towards startup.
fn has_conditional_hit(timeline: &Timeline) -> bool {
    let mut hits = timeline.sections.iter().flat_map(|section| &section.hits);
    hits.any(|hit| hit.target_requires.is_some() || hit.from.is_some())
}

/// Finds the nearest dummy position that gives the earliest contact, as published frame data
/// assumes.
fn best_hit<G: Game>(
    matchup: &mut Matchup<G>,
    ability: AbilityId,
    startup: Option<u32>,
) -> (Dummy, Trial) {
    let at = |quarters, turned_away| Dummy {
        gap: Some(Num::ratio(quarters, 4)),
        turned_away,
        ..Dummy::default()
    };
    let when = |trial: &Trial| trial.contact.map_or(u32::MAX, |it| it.0);
    let mut best = (at(0, false), matchup.play(ability, at(0, false)));
    let Some(startup) = startup else { return best };
    let front = GAPS[1..].iter().map(|&gap| at(gap, false));
    for dummy in front.chain(GAPS.map(|gap| at(gap, true))) {
        if when(&best.1) <= startup || (dummy.turned_away && best.1.contact.is_some()) {
            break;
        }
        let trial = matchup.play(ability, dummy);
        if when(&trial) < when(&best.1) {
            best = (dummy, trial);
        }
    }
    best
}

/// Finds which guard blocks a move, and returns it with the trial in which it blocked.
fn best_block<G: Game>(
    matchup: &mut Matchup<G>,
    ability: AbilityId,
    dummy: Dummy,
) -> (Guard, Option<Trial>) {
    let [standing, crouching] = [false, true]
        .map(|crouches| matchup.play(ability, Dummy { guards: true, crouches, ..dummy }));
    let outcome = |trial: &Trial| trial.contact.map(|it| it.1);
    match (outcome(&standing), outcome(&crouching)) {
        (Some(Outcome::Block), Some(Outcome::Block) | None) => (Guard::Any, Some(standing)),
        (Some(Outcome::Block), _) => (Guard::Overhead, Some(standing)),
        (_, Some(Outcome::Block)) => (Guard::Low, Some(crouching)),
        _ => (Guard::None, None),
    }
}
