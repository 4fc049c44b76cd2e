//! The laws hold, and caps refuse what does not fit without losing what a game cannot do without.

use std::collections::BTreeSet;

use rollgas::testing::Laws;
use rollgas::*;
use toml::{Table, Value};

use crate::dice::Dice;
use crate::play::{
    assert_same, bake, facts, for_seeds, give_commands, has_run_away, pads, start, step,
};
use crate::rules::generate;

const FRAMES: u32 = 400;

fn with_limits(mut rules: Table, limits: &str) -> Table {
    rules.insert("limits".into(), limits.parse::<Table>().unwrap().into());
    rules
}

/// The most actors that one of the modes starts with. A lower limit does not bake.
fn actors_at_start(rules: &Table) -> usize {
    let of_mode = |mode: &Value| {
        let bots = mode.get("bots").and_then(|it| it["fill"].as_integer()).unwrap_or(0);
        mode["actors"].as_array().unwrap().len() + bots as usize
    };
    rules["modes"].as_table().unwrap().values().map(of_mode).max().unwrap()
}

/// Plays a game with the laws checked, and calls `observe` after each frame.
fn play(rules: &Table, seed: u64, mut observe: impl FnMut(&Simulation)) {
    let mut sim = start(bake(rules), seed);
    let mut laws = Laws::new(&sim);
    while sim.frame().0 < FRAMES && !has_run_away(&sim) {
        step(&mut sim, str::to_owned);
        laws.check(&sim).unwrap();
        observe(&sim);
    }
}

#[test]
fn the_laws_hold_and_nothing_is_refused_for_room() {
    // In the last three games, a body is put into a slope under a low ceiling.
    for_seeds((0..16).chain([27, 231, 365]), |seed| {
        play(&generate(seed), seed, |sim| {
            let refused: Vec<_> = sim.refusals().collect();
            assert!(refused.is_empty() || has_run_away(sim), "frame {}: {refused:?}", sim.frame());
        });
    });
}

#[test]
fn raising_the_limits_changes_nothing_until_a_refusal_is_counted() {
    let (mut filled, mut frames_compared) = (BTreeSet::new(), 0);
    // In game 142 an AI has a move that only a full table refuses.
    for_seeds((0..28).chain([142]), |seed| {
        let dice = &mut Dice::new(seed);
        let caps = [
            ("actors", 6),
            ("effects", 2),
            ("executions", 2),
            ("grants", 7),
            ("projectiles", 1),
            ("victims", 1),
            ("requests", 4),
        ];
        let (table, least) = caps[seed as usize % caps.len()];
        let needed = if table == "actors" { actors_at_start(&generate(seed)) } else { 0 };
        let cap = (least + dice.below(2)).max(needed);
        let capped = with_limits(generate(seed), &format!("{table} = {cap}"));
        let [mut tight, mut roomy] = [capped, generate(seed)].map(|it| start(bake(&it), seed));
        while tight.refusals().next().is_none() && tight.frame().0 < FRAMES && !has_run_away(&roomy)
        {
            assert_same(facts(&roomy), facts(&tight), || {
                format!("{table}, before frame {}", tight.frame())
            });
            let inputs = pads(&roomy, str::to_owned);
            for sim in [&mut tight, &mut roomy] {
                give_commands(sim, str::to_owned);
                sim.step(&inputs);
            }
            frames_compared += 1;
        }
        assert!(
            tight.refusals().all(|it| it.0.name() == table) || has_run_away(&roomy),
            "only `{table}` is capped"
        );
        filled.extend(tight.refusals().map(|it| it.0));
    });
    assert!(filled.len() >= 6 && frames_compared > 1000, "{filled:?} in {frames_compared} frames");
}

#[test]
fn with_the_smallest_limits_everyone_who_should_die_still_dies() {
    // The grants are the fewest that a pawn and its item fit in.
    const SMALLEST: &str =
        "effects = 2\nexecutions = 1\ngrants = 9\nprojectiles = 1\nvictims = 1\nrequests = 1";
    let mut deaths = 0;
    for_seeds(0..16, |seed| {
        let mut doomed = Vec::new();
        play(&with_limits(generate(seed), SMALLEST), seed, |sim| {
            let (view, health) = (sim.view(), sim.catalog().id("Health").unwrap());
            let is_mortal = |it: &ActorView<'_>| {
                it.abilities().any(|it| sim.catalog().name(it.ability) == "Death")
            };
            let is_doomed = |it: &ActorView<'_>| {
                is_mortal(it)
                    && it.body().is_some()
                    && !it.is_dead()
                    && it.attribute(health) == 0.into()
            };
            let now: Vec<_> = view.actors().filter(is_doomed).map(|it| it.id()).collect();
            assert!(!now.iter().any(|it| doomed.contains(it)), "frame {}", sim.frame());
            doomed = now;
            let is_death =
                |it: &&Output| matches!(it, Output::Death { stage: DeathStage::Started, .. });
            deaths += sim.outputs().iter().filter(is_death).count();
        });
    });
    assert!(deaths >= 16, "only {deaths} deaths");
}
