//! Tables grow when the rules set no `[limits]`, and their room shows nowhere.

use std::collections::BTreeSet;

use rollgas::save::SaveGame;
use rollgas::*;

const RULES: &str = r#"
    attributes.Armor = {}
    effects.Plate = { duration = "infinite", modifiers = [{ attribute = "Armor", value = 1 }] }
    hits.Shot.projectile = { radius = 0.1, speed = 1, lifetime = 500 }
    abilities.Fire = { instancing = "per_execution", duration = 500, on_activate = [{ hit = "Shot" }] }
    actors.Rat.body = {}
"#;

fn start(limits: &str) -> Simulation {
    Simulation::new(Catalog::parse(&format!("{RULES}{limits}")).unwrap(), Setup::players(1))
        .unwrap()
}

fn rat() -> Spawn<'static> {
    Spawn::kind(Catalog::parse(RULES).unwrap().id("Rat").unwrap())
}

/// Spawns 300 rats. Each of the first three gets 100 effects, and runs 100 abilities that each fire.
fn crowd(sim: &mut Simulation) {
    let (rat, mut rats) = (rat(), Vec::new());
    sim.step_with(&[], |world| {
        let (catalog, fire) = (world.catalog(), world.catalog().id("Fire").unwrap());
        for place in 0..300 {
            let at = math::Vec3::new(0.into(), 0.into(), (2 * place).into());
            rats.extend(world.spawn(rat.at(at, math::Angle::ZERO)));
        }
        for &rat in &rats[..3] {
            world.grant(rat, Grant::ability(fire));
            for _ in 0..100 {
                world.apply(rat, catalog.id("Plate").unwrap());
                world.activate(rat, fire);
            }
        }
    });
}

#[test]
fn nothing_is_refused_far_past_the_usual_sizes() {
    let mut sim = start("");
    crowd(&mut sim);
    let (view, armor) = (sim.view(), sim.catalog().id("Armor").unwrap());
    let rat = view.actors().nth(1).unwrap();
    assert_eq!((view.actors().count(), view.projectiles().count()), (301, 300));
    assert_eq!((rat.attribute(armor), rat.executions().count()), (100.into(), 100));
    assert_eq!(view.dropped_outputs(), 0);
}

#[test]
fn spare_room_shows_in_no_checksum_and_is_not_allocated_twice() {
    let (mut grown, mut small) = (start(""), start(""));
    let before = grown.snapshot();
    crowd(&mut grown);
    (0..5).for_each(|_| grown.step(&[]));
    let crowded = grown.snapshot();
    let allocated = allocation_counter::measure(|| {
        grown.restore(&before).unwrap();
        grown.restore(&crowded).unwrap();
        (0..5).for_each(|_| grown.step(&[]));
        grown.restore(&before).unwrap();
    });
    assert_eq!((allocated.count_total, grown.snapshot()), (0, small.snapshot()));

    // A snapshot restores into a simulation whose tables have never held so much.
    small.restore(&crowded).unwrap();
    let mut capped =
        start("[limits]\nactors = 400\neffects = 128\nexecutions = 128\nprojectiles = 512");
    crowd(&mut capped);
    (0..5).for_each(|_| capped.step(&[]));
    assert_eq!([small.checksum(), capped.checksum()], [crowded.checksum(); 2]);
}

#[test]
fn an_id_never_comes_to_mean_another_actor() {
    let (mut sim, rat, mut seen, mut alive) =
        (start(""), Spawn::default(), BTreeSet::new(), Vec::new());
    let mut history = History::new(&sim, Frames(2));
    for _ in 0..140 {
        sim.step_with(&[], |world| {
            alive.drain(..).for_each(|it| world.despawn(it));
            alive.extend((0..500).map(|_| world.spawn(rat).unwrap()));
        });
        history.save(&mut sim);
        assert!(alive.iter().all(|&it| seen.insert(it)));
    }
    let found = |sim: &Simulation| -> Vec<_> {
        seen.iter().filter_map(|&it| Some(sim.view().actor(it)?.id())).collect()
    };
    alive.sort();
    let (saved, _) = SaveGame::of(&sim).loader(sim.catalog().clone()).load().unwrap();
    let (patched, _) =
        SaveGame::of(&sim).loader(start("effects.Other = {}").catalog().clone()).load().unwrap();
    assert_eq!([&sim, &saved, &patched].map(found), [(); 3].map(|()| alive.clone()));

    history.restore(&mut sim, Frame(139)).unwrap();
    assert!(found(&sim).len() == 500 && alive.iter().all(|&it| sim.view().actor(it).is_none()));
}
