//! The lab against a search that knows nothing of moves, and tries every input on every frame.

use std::collections::BTreeMap;

use rollgas::math::{Angle, Num, RandomStream, Vec3};
use rollgas::{ButtonId, Output, Pad, Player, Setup, Simulation};

use super::*;

/// Two attacks with random frames, pushback and cancel windows. Decay ends every combo.
fn generated(seed: u64) -> String {
    let mut random = RandomStream::new(seed, 0, 0);
    let parts = ["Left", "Right"].map(|name| {
        let startup = 1 + random.below(4);
        let length = startup + 1 + random.below(4);
        let hit = format!(
            "hitstun = {}, hitstop = {}, pushback = 0.{:02}",
            3 + random.below(7),
            random.below(3),
            5 * random.below(4)
        );
        let window = format!(
            "windows = [{{ frames = [{}, {length}], on = ['hit'], tags = ['Cancel'] }}]",
            startup + 1
        );
        (name, startup, length, hit, if random.below(3) == 0 { window } else { String::new() })
    });
    let attacks = parts.each_ref().map(|(name, startup, length, hit, section)| Attack {
        name,
        startup: *startup,
        length: *length,
        hit,
        section,
        ability: "",
    });
    rules(&attacks, 3 * random.below(3), "stun_decay = 2\nstun_floor = 0\npushback_time = 2")
}

/// The most hits in a combo on a victim who stands still, from touching it.
fn most_hits(rules: &str) -> u16 {
    let catalog = Catalog::parse(rules).unwrap();
    let [light, medium]: [ButtonId; 2] = ["Light", "Medium"].map(|it| catalog.id(it).unwrap());
    let mut sim = Simulation::new(catalog, Setup::players(2)).unwrap();
    sim.step_with(&[], |world| {
        for (seat, x) in [(0, Num::ratio(-4, 5)), (1, Num::ZERO)] {
            let actor = world.view().player(Player(seat)).unwrap().id();
            world.place(actor, Vec3 { x, ..Vec3::ZERO }, Angle::ZERO);
        }
    });
    let sticks = [-127, 0, 127].map(|x| Pad::default().stick(x, 0));
    let pads = sticks
        .map(|it| [it, it.holding(light), it.holding(medium), it.holding(light).holding(medium)]);
    // Each state comes with its hits, and the frame and ability of the last.
    let (mut states, mut most) = (vec![(sim.snapshot(), (0, 0, None))], 0);
    while !states.is_empty() {
        let mut next = BTreeMap::new();
        for ((snapshot, before), &pad) in
            states.iter().flat_map(|it| pads.as_flattened().iter().map(move |pad| (it, pad)))
        {
            sim.restore(snapshot).unwrap();
            sim.step(&[pad.into()]);
            let hit = sim
                .outputs()
                .iter()
                .find_map(|it| if let Output::Hit(hit) = it { Some(hit) } else { None });
            let last = hit.map_or(*before, |it| (it.combo, sim.frame().0, it.ability));
            let [attacker, victim] = [0, 1].map(|it| sim.view().player(Player(it)).unwrap());
            if hit.is_some_and(|it| it.combo != before.0 + 1) {
                continue;
            }
            most = most.max(last.0);
            let is_alive = if last.0 == 0 {
                attacker.animation().is_some() && sim.frame().0 < 6
            } else {
                victim.body().unwrap().stun.is_some()
            };
            if is_alive {
                let places = [attacker, victim].map(|it| it.body().unwrap().position.x.snap());
                let playing = attacker.animation().map(|it| (it.ability, it.frame));
                let held = [light, medium].map(|it| pad.buttons.contains(it));
                next.entry((last, places, playing, held)).or_insert_with(|| (sim.snapshot(), last));
            }
        }
        states = next.into_values().collect();
    }
    most
}

#[test]
fn the_lab_finds_as_long_a_combo_as_trying_every_input_does() {
    let games = std::env::var("COMBO_GAMES").map_or(3, |it| it.parse().unwrap());
    let mut lengths = Vec::new();
    for seed in 0..games {
        let rules = generated(seed);
        let (expected, lab) = (most_hits(&rules), lab(&rules));
        for thorough in [false, true] {
            let found = search_with(&lab, |it| it.thorough = thorough);
            let best = found.best.iter().filter(|it| it.scene.is_empty()).map(|it| it.hits).max();
            assert_eq!(
                (best, found.complete),
                (Some(expected), true),
                "seed {seed}, thorough: {thorough}\n{rules}"
            );
        }
        lengths.push(expected);
    }
    assert!(lengths.iter().any(|&it| it >= 3), "{lengths:?}");
}
