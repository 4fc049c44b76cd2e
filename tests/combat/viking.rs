use std::collections::BTreeSet;

use rollgas::math::{Angle, Num, RandomStream};
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::{at, run_folder};

pub fn start(setup: Setup) -> Simulation {
    Simulation::new(Catalog::load("games/viking").unwrap(), setup).unwrap()
}

/// Each player holds a random stick and one random button, and changes them six times a second.
fn mashing(catalog: &Catalog, seed: u64) -> impl Fn(Frame, Player) -> Pad + use<> {
    let buttons: Vec<ButtonId> = catalog.ids().collect();
    move |frame, player| {
        let stream = u64::from(frame.0 / 10) << 8 | u64::from(player.0);
        let mut random = RandomStream::new(seed, stream, 0);
        let [x, y, ..] = random.next_u32().to_le_bytes().map(|it| it as i8);
        let button = buttons.get(random.below(2 * buttons.len() as u32) as usize);
        button.into_iter().fold(Pad::default().stick(x, y), |pad, &button| pad.holding(button))
    }
}

#[test]
fn its_scenarios_pass() {
    run_folder("games/viking");
}

/// Plays a match, with a wrong guess before each frame, and checks that these abilities were used.
fn play_without_allocating(mode: &str, frames: u32, abilities: &str) -> Simulation {
    let mut sim = start(Setup::players(4).seed(2).mode(mode));
    let (right, wrong) = (mashing(sim.catalog(), 3), mashing(sim.catalog(), 2));
    let (mut saved, mut started) = (sim.snapshot(), BTreeSet::new());
    for frame in (0..frames).map(Frame) {
        let [right, wrong] =
            [&right, &wrong].map(|pad| [0, 1, 2, 3].map(|it| pad(frame, Player(it)).into()));
        let allocations = allocation_counter::measure(|| {
            sim.save(&mut saved);
            let before = sim.checksum();
            sim.step(&wrong);
            sim.restore(&saved).unwrap();
            assert_eq!(sim.checksum(), before);
            sim.step(&right);
        });
        assert_eq!(allocations.count_total, 0, "frame {frame}");
        for output in sim.outputs() {
            match output {
                Output::Activation { ability, result: Ok(_), .. } => _ = started.insert(*ability),
                Output::Warning { .. } => panic!("frame {frame}: {output:?}"),
                _ => {}
            }
        }
    }
    let catalog = sim.catalog();
    for name in abilities.split(' ') {
        assert!(started.contains(&catalog.id(name).unwrap()), "nobody used {name}");
    }
    sim
}

#[test]
fn a_brawl_never_allocates_and_comes_to_a_result() {
    let moves = "Light Medium Heavy Roll Block Parry Flask Interact Reel Death Sweep";
    assert!(play_without_allocating("Brawl", 7300, moves).view().result().is_some());
}

#[test]
fn a_raid_never_allocates() {
    play_without_allocating("Raid", 2400, "Sweep Slam Hurl Claw Death");
}

#[test]
fn a_raid_rolls_back() {
    let mut sim = start(Setup::players(3).seed(5).mode("Raid"));
    let play = Play::frames(900).inputs(mashing(sim.catalog(), 3));
    check_rollback(&mut sim, &play).unwrap();
    assert!(sim.view().kill_feed().count() > 0);
}

#[test]
fn fifty_draugr_fight_without_allocating_or_filling_a_table() {
    let mut sim = start(Setup::players(4));
    let draugr: KindId = sim.catalog().id("Draugr").unwrap();
    sim.step_with(&[], |world| {
        for n in 0..50 {
            let place = at(Num::ratio(n % 7 - 3, 2), 0, Num::ratio(n / 7 - 3, 2));
            world.spawn(Spawn::kind(draugr).team(Team(9)).at(place, Angle::ZERO)).unwrap();
        }
    });
    let mut hits = 0;
    for _ in 0..300 {
        assert_eq!(allocation_counter::measure(|| sim.step(&[])).count_total, 0);
        assert!(!sim.outputs().iter().any(|it| matches!(it, Output::Warning { .. })));
        hits += sim.outputs().iter().filter(|it| matches!(it, Output::Hit(_))).count();
    }
    // It takes 13 claws to fell a viking.
    assert!(hits >= 13 && sim.view().kill_feed().count() > 0, "{hits} hits");
}

#[test]
fn the_boss_follows_the_seed() {
    let moves = |seed| {
        let mut moves = Vec::new();
        Play::frames(900).run(&mut start(Setup::players(2).seed(seed).mode("Raid")), |sim| {
            moves.extend(sim.outputs().iter().filter_map(|it| match it {
                Output::Activation { ability, result: Ok(_), .. } => Some((sim.frame(), *ability)),
                _ => None,
            }));
        });
        moves
    };
    assert_eq!(moves(1), moves(1));
    assert_ne!(moves(1), moves(2));
}
