//! The character controller, at the places where other controllers have failed.

use rollgas::math::{Angle, Num, Vec3};
use rollgas::views::Body;

use crate::model::{Model, at, mm, rise};
use crate::yard::{Yard, assert_near};

const EAST: [i8; 2] = [127, 0];
const WEST: [i8; 2] = [-127, 0];

fn stays_grounded(path: &[Body]) -> bool {
    path.iter().all(|it| !it.airborne)
}

fn highest(path: &[Body]) -> Num {
    path.iter().map(|it| it.position.y).max().unwrap()
}

#[test]
fn a_wall_and_a_floor_that_are_cut_in_pieces_give_the_same_path() {
    // The wall goes 3 along z for each 4 along x.
    let whole = Model::default().slab([-16_000; 2], [16_000; 2], 0).sheet(
        [-6400, -3800],
        [12_800, 10_600],
        [0, 3200],
    );
    let [first, second] = [whole.clone(), whole.cut(4)].map(|model| {
        let mut yard = Yard::new(&model);
        let hero = yard.spawn("Hero", [0, 0, 500]);
        yard.walk(hero, [0, 127], 100)
    });
    first.iter().zip(&second).for_each(|(a, b)| assert_near(a.position, b.position));
    // It starts touching the wall, and 0.6 of its 10 m is along it.
    assert_near(second[99].position, at([4800, 0, 4100]));
    assert!(stays_grounded(&second));
}

#[test]
fn a_jump_along_a_wall_of_many_triangles_lands_once_on_the_floor() {
    for lean in [0, 32, 320] {
        let wall = Model::default().quad([
            [-8000, 0, 400],
            [8000, 0, 400],
            [8000, 3200, 400 + lean],
            [-8000, 3200, 400 + lean],
        ]);
        let mut yard = Yard::new(&Model::floor().with(wall.cut(5)));
        let hero = yard.spawn("Hero", [0, 0, 0]);
        yard.activate(hero, "Jump");
        let path = yard.walk(hero, [90, 90], 60);
        assert_eq!(
            (yard.landings, path[59].position.y),
            (vec![mm(650)], Num::ZERO),
            "with a lean of {lean}"
        );
    }
}

#[test]
fn only_a_ledge_within_the_step_height_is_climbed_and_none_adds_speed() {
    for (height, is_climbed) in [(1, true), (390, true), (400, true), (410, false)] {
        let mut yard = Yard::new(&Model::floor().block([1000, 0, -9000], [9000, height, 9000]));
        let hero = yard.spawn("Hero", [0, 0, 0]);
        let path = yard.walk(hero, [40, 120], 40);
        assert_eq!(path[39].position.y, if is_climbed { mm(height) } else { Num::ZERO });
        assert!(path.iter().all(|it| (it.position - it.previous).flat().length() <= mm(100)));
        assert!(stays_grounded(&path));
    }
}

#[test]
fn a_body_with_no_step_height_is_stopped_by_a_lip_and_still_walks_up_a_slope() {
    let model = Model::floor()
        .ramp([1000, 0], [9000, 4000], 2000)
        .block([-9000, 0, -2000], [-1000, 20, 2000]);
    for (stick, end) in [(EAST, [5000, 2200, 0]), (WEST, [-600, 0, 0])] {
        let mut yard =
            Yard::with_rules(&model.rules(), "actors.Cart.body = { speed = 6, step_height = 0 }");
        let cart = yard.spawn("Cart", [0, 0, 0]);
        assert!(stays_grounded(&yard.walk(cart, stick, 50)));
        yard.assert_at(cart, end);
    }
}

#[test]
fn stairs_are_walked_up_and_down_on_the_ground_even_if_their_risers_lean() {
    for (lean, stick, frames) in [(0, 127, 50), (80, 127, 50), (80, 13, 490), (150, 40, 160)] {
        let model =
            Model::floor().stairs(10, [300, 200], lean).slab([3000, -2000], [9000, 2000], 2000);
        let mut yard = Yard::new(&model);
        let hero = yard.spawn("Hero", [-1000, 0, 0]);
        let walked = Num::ratio(stick.into(), 127) * mm(100) * Num::from_count(frames as u32);
        assert!(stays_grounded(&yard.walk(hero, [stick, 0], frames)), "up, with a lean of {lean}");
        assert_near(yard.body(hero).position, Vec3::new(walked - Num::ONE, 2.into(), Num::ZERO));
        assert!(
            stays_grounded(&yard.walk(hero, [-stick, 0], frames)),
            "down, with a lean of {lean}"
        );
        yard.assert_at(hero, [-1000, 0, 0]);
    }
}

#[test]
fn a_slope_is_walked_only_up_to_the_limit_and_jumping_climbs_no_steeper_one() {
    for (degrees, cuts) in [(10, 0), (30, 0), (45, 0), (45, 4), (47, 0), (47, 4), (60, 4), (85, 0)]
    {
        let slope = Model::default().ramp([1000, 0], [9000, rise(degrees, 8000)], 4000).cut(cuts);
        let mut yard = Yard::new(&Model::floor().with(slope));
        let hero = yard.spawn("Hero", [0, 0, 0]);
        let path = yard.walk(hero, EAST, 30);
        assert!(stays_grounded(&path), "{degrees}°");
        if degrees <= 45 {
            // The front of the body is 2.4 m up the slope.
            yard.assert_at(hero, [3000, rise(degrees, 2400), 0]);
            yard.activate(hero, "Jump");
            let flight = yard.walk(hero, EAST, 30);
            // Running into the slope lifts it as walking would, and no more.
            let ground = |it: &Body| (it.position.x - mm(600)) * mm(rise(degrees, 1000));
            assert!(flight.iter().all(|it| it.position.y <= ground(it) + mm(660)), "{degrees}°");
            assert!(stays_grounded(&yard.walk(hero, WEST, 70)), "down {degrees}°");
        } else {
            yard.assert_at(hero, [600, 0, 0]);
            for _ in 0..3 {
                yard.activate(hero, "Jump");
                let flight = yard.walk(hero, EAST, 50);
                assert!(highest(&flight) <= mm(651) && !flight[49].airborne, "{degrees}°");
                yard.assert_at(hero, [600, 0, 0]);
            }
        }
    }
}

#[test]
fn a_body_that_is_dropped_on_a_steep_face_slides_to_its_foot() {
    let mut yard =
        Yard::new(&Model::floor().with(Model::default().ramp([0, 0], [4000, 8000], 4000).cut(4)));
    let hero = yard.spawn("Hero", [2000, 6000, 0]);
    yard.wait(90);
    assert_eq!((yard.body(hero).position.y, &yard.landings[..]), (Num::ZERO, &[6.into()][..]));
    assert!((mm(-420)..=mm(-399)).contains(&yard.body(hero).position.x));
}

#[test]
fn a_body_that_pushes_into_a_corner_comes_to_rest_and_can_leave() {
    for degrees in [10, 30, 60, 90, 120, 170] {
        let half = Angle::from_degrees(Num::ratio(degrees, 2));
        let [back, aside] =
            [half.cos(), half.sin()].map(|it| (it * 20_000.into()).round().to_int());
        let wall = |model: Model, z| model.sheet([6000, 0], [6000 - back, z], [0, 3000]);
        let mut yard = Yard::new(&[aside, -aside].into_iter().fold(Model::floor(), wall));
        let hero = yard.spawn("Hero", [0, 0, 50]);
        let path = yard.walk(hero, EAST, 200);
        assert!(path[150..].iter().all(|it| it.position == path[199].position), "{degrees}°");
        assert_near(
            path[199].position,
            Vec3::new(Num::from(6) - mm(400) / half.sin(), Num::ZERO, Num::ZERO),
        );
        assert_near(yard.walk(hero, WEST, 10)[9].position, path[199].position - at([1000, 0, 0]));
    }
}

#[test]
fn a_body_that_is_wedged_in_a_steep_pit_stands_still_and_can_jump() {
    let pit = Model::default().ramp([-3000, 6000], [0, 0], 9000).ramp([0, 0], [3000, 6000], 9000);
    let mut yard = Yard::new(&pit);
    let hero = yard.spawn("Hero", [700, 5000, 0]);
    yard.wait(60);
    let rest = yard.body(hero).position;
    // Its rim touches both sides at twice its radius above the bottom.
    assert!(rest.distance(at([0, 800, 0])) < mm(5), "{rest}");
    assert!(yard.walk(hero, [0, 0], 600).iter().all(|it| it.position == rest && !it.airborne));
    assert!(stays_grounded(&yard.walk(hero, [0, 127], 10)));
    yard.activate(hero, "Jump");
    yard.wait(60);
    assert_eq!(yard.landings.len(), 2);
    assert!((yard.landings[1] - mm(650)).abs() < mm(5), "the wait added nothing to the next fall");
}

#[test]
fn no_launch_and_no_boss_takes_a_body_through_a_thin_wall() {
    let mut yard = Yard::new(&Model::floor().sheet([5000, -15_000], [5000, 15_000], [0, 9000]));
    let [hero, boss] = [("Hero", 0), ("Boss", -3000)].map(|(kind, x)| yard.spawn(kind, [x, 0, 0]));
    yard.activate(hero, "Hurl");
    yard.assert_at(hero, [4600, 0, 0]);
    for _ in 0..150 {
        yard.walk(boss, EAST, 1);
        assert!(yard.body(hero).position.x <= mm(4601));
    }
    assert!(yard.body(boss).position.x > mm(3000), "the boss got there");
}

#[test]
fn a_ceiling_ends_a_jump_and_bars_a_step_that_leaves_no_headroom() {
    let model =
        Model::floor().slab([-9000; 2], [9000; 2], 2000).block([2000, 0, -9000], [9000, 300, 9000]);
    let mut yard = Yard::new(&model);
    let hero = yard.spawn("Hero", [0, 0, 0]);
    yard.activate(hero, "Jump");
    assert_eq!(highest(&yard.walk(hero, [0, 0], 30)).snap(), mm(200));
    yard.walk(hero, EAST, 40);
    yard.assert_at(hero, [1600, 0, 0]);
}

#[test]
fn a_body_that_slides_along_under_a_sloping_ceiling_never_works_its_way_into_it() {
    let ceiling =
        [[-9000, 3000, -9000], [9000, 1000, -9000], [9000, 1000, 9000], [-9000, 3000, 9000]];
    let floor = [[-9000, 0, -9000], [9000, 0, -9000], [9000, 2, 9000], [-9000, 2, 9000]];
    let mut yard = Yard::new(&Model::default().quad(ceiling).quad(floor));
    let hero = yard.spawn("Hero", [0, 0, -8000]);
    // The ceiling is 1.8 m high at x = 1.8, and the stick takes the body 14 m along z.
    let path = yard.walk(hero, [110, 60], 300);
    assert!(path.iter().all(|it| it.position.x <= mm(1401)));
    assert!(path[299].position.z > 6.into(), "it stuck at {}", path[299].position);
}

#[test]
fn root_motion_follows_the_ground_up_and_down() {
    let hill =
        Model::floor().ramp([1000, 0], [5000, 2000], 4000).ramp([5000, 2000], [9000, 0], 4000);
    let mut yard = Yard::new(&hill);
    let hero = yard.spawn("Hero", [0, 0, 0]);
    for end in [[4000, 1700, 0], [8000, 700, 0]] {
        yard.activate(hero, "Lunge");
        assert!(stays_grounded(&yard.walk(hero, [0, 0], 12)));
        yard.assert_at(hero, end);
    }
}

#[test]
fn a_body_that_lands_on_a_large_one_slides_off_it() {
    let mut yard = Yard::new(&Model::floor());
    let [_, hero] =
        [("Boss", [0, 0, 0]), ("Hero", [100, 5000, 0])].map(|it| yard.spawn(it.0, it.1));
    let path = yard.walk(hero, [0, 0], 90);
    // It slides at 5 m/s, and stays on top until the two no longer overlap.
    assert!(path.iter().all(|it| (it.position - it.previous).flat().length() <= Num::ratio(5, 60)));
    assert!(path.iter().all(|it| it.position.y >= mm(2999) || it.position.x > mm(1550)));
    assert_eq!(path[89].position.y, Num::ZERO);
}

#[test]
fn degenerate_doubled_and_inside_out_triangles_change_nothing() {
    let clean = Model::floor().stairs(5, [300, 200], 0).block([1500, 0, -2000], [3000, 1000, 2000]);
    let mut messy = clean.clone().with(Model(clean.0.iter().map(|&[a, b, c]| [c, b, a]).collect()));
    messy.0.extend([[[0, 500, 0]; 3], [[-500, 900, -900], [-500, 900, 0], [-500, 900, 900]]]);
    let [first, second] = [clean, messy].map(|model| {
        let mut yard = Yard::new(&model);
        let hero = yard.spawn("Hero", [-2000, 0, 0]);
        yard.walk(hero, [120, 20], 90)
    });
    first.iter().zip(&second).for_each(|(a, b)| assert_near(a.position, b.position));
    assert_eq!(highest(&first), Num::ONE);
}

#[test]
fn a_body_that_is_put_in_the_mesh_moves_to_the_nearest_room() {
    let model = Model::floor().ramp([2000, 0], [6000, 2000], 2000).sheet(
        [-2000, -9000],
        [-2000, 9000],
        [0, 9000],
    );
    for (place, room) in [
        ([0, -300, 0], [0, 0, 0]),
        ([4000, 1000, 0], [4000, 1200, 0]),
        ([-1900, 0, 0], [-1600, 0, 0]),
    ] {
        let mut yard = Yard::new(&model);
        let hero = yard.spawn("Hero", place);
        yard.assert_at(hero, room);
    }
}
