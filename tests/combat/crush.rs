//! Bodies that are piled up on one spot.

use rollgas::math::{Angle, Num, Vec3};
use rollgas::testing::Laws;
use rollgas::*;

use crate::{at, simulation};

const RULES: &str = "
    actors.Rat.body.width = 0.8
    actors.Giant.body = { width = 6, weight = 1000 }
";

fn pile(rules: &str, kinds: &[(&str, usize)]) -> Simulation {
    let mut sim = simulation(&format!("{RULES}{rules}"), 0);
    sim.step_with(&[], |world| {
        for &(kind, count) in kinds {
            let spawn = Spawn::kind(world.catalog().id(kind).unwrap()).at(Vec3::ZERO, Angle::ZERO);
            (0..count).for_each(|_| _ = world.spawn(spawn).unwrap());
        }
    });
    sim
}

fn places(sim: &Simulation) -> Vec<Vec3> {
    sim.view().actors().map(|it| it.body().unwrap().position).collect()
}

#[test]
fn each_of_26_bodies_on_one_spot_steps_out_by_its_radius_and_25_are_pushed_in_pairs() {
    let radius = Num::ratio(2, 5).snap();
    assert!(places(&pile("", &[("Rat", 26)])).iter().all(|it| it.length().snap() == radius));
    // The first steps back by half of its overlap with each of the 24 others.
    assert_eq!(places(&pile("", &[("Rat", 25)]))[0].x.snap(), Num::ratio(-48, 5).snap());
}

#[test]
fn a_pile_of_200_spreads_out_near_where_it_was_and_the_same_under_rollback() {
    let mut sim = pile("", &[("Rat", 200)]);
    let mut restored = sim.clone();
    for _ in 0..180 {
        sim.step(&[]);
        restored.restore(&restored.snapshot()).unwrap();
        restored.step(&[]);
        assert_eq!(sim.checksum(), restored.checksum());
    }
    let places = places(&sim);
    for (index, place) in places.iter().enumerate() {
        // Packed tightly, they would fill a circle of 6 m.
        assert!(place.length() < 12.into(), "{place}");
        assert!(
            places[..index].iter().all(|it| it.distance(*place) > Num::ratio(7, 10)),
            "{place}"
        );
    }
}

#[test]
fn a_giant_is_not_crushed_by_rats_and_a_pile_stays_inside_the_walls() {
    let mut sim = pile("", &[("Giant", 1), ("Rat", 40)]);
    // Each rat overlaps it by 3.4 m, and moves it by a 1,001st of that.
    assert_eq!(places(&sim)[0].x.snap(), (Num::from(-136) / 1001.into()).snap());

    sim = pile("combat.arena = { min = [-1, 0, -1], max = [1, 3, 1] }", &[("Rat", 60)]);
    let mut laws = Laws::new(&sim);
    for _ in 0..20 {
        sim.step(&[]);
        laws.check(&sim).unwrap();
    }
    assert!(places(&sim).iter().any(|it| it.distance(at(0, 0, 0)) > Num::HALF));
}

#[test]
fn a_side_on_pile_stays_on_its_line() {
    let places = places(&pile("combat.side_on = true", &[("Rat", 40)]));
    assert!(places.iter().all(|it| it.z == Num::ZERO) && places.iter().any(|it| it.x != Num::ZERO));
}
