//! Enemies find their way, at the places where other pathfinders have failed.

use rollgas::math::{Angle, Num};
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::model::{Model, at, mm};
use crate::yard::{SEEKER, Yard};

/// A wall across x = 0, with gaps between these values of z.
fn wall_with_gaps(gaps: &[[i32; 2]]) -> Model {
    let edges: Vec<_> = [-15_000].into_iter().chain(gaps.concat()).chain([15_000]).collect();
    edges
        .chunks(2)
        .fold(Model::floor(), |model, it| model.block([-200, 0, it[0]], [200, 4000, it[1]]))
}

/// Where on z an actor crosses x = 0 on its way to a goal.
fn crossing(yard: &mut Yard, seeker: ActorId) -> Option<Num> {
    (0..900).find_map(|_| {
        yard.wait(1);
        Some(yard.body(seeker).position).filter(|it| it.x > Num::ZERO).map(|it| it.z)
    })
}

#[test]
fn a_goal_on_a_bridge_overhead_is_reached_by_the_stairs_or_not_at_all() {
    let bridge = Model::floor().slab([4500, -2000], [11_000, 2000], 3000);
    for has_stairs in [true, false] {
        let model = bridge.clone().stairs(if has_stairs { 15 } else { 0 }, [300, 200], 0);
        let mut yard = Yard::with_rules(&model.rules(), SEEKER);
        let (goal, seeker) = (yard.goal([8000, 3000, 0]), yard.spawn("Seeker", [8000, 0, 0]));
        assert_eq!(yard.reaches(seeker, goal, 400), has_stairs);
        assert!(
            yard.landings.is_empty() && (has_stairs || yard.body(seeker).position.y == Num::ZERO)
        );
    }
}

#[test]
fn each_body_takes_the_nearest_gap_that_it_fits() {
    let kinds = "actors.Rat = { body = { speed = 6, width = 0.3, height = 0.4 }, ai.hearing = 99 }
                 actors.Ogre = { body = { speed = 6, width = 2, height = 3 }, ai.hearing = 99 }";
    let gaps = [[-250, 250], [2000, 3100], [6000, 8600]];
    let mut yard = Yard::with_rules(&wall_with_gaps(&gaps).rules(), &(SEEKER.to_owned() + kinds));
    yard.goal([5000, 0, 0]);
    for (kind, [low, high]) in ["Rat", "Seeker", "Ogre"].into_iter().zip(gaps) {
        let seeker = yard.spawn(kind, [-5000, 0, 0]);
        assert!(
            crossing(&mut yard, seeker).is_some_and(|it| mm(low) < it && it < mm(high)),
            "{kind}"
        );
        yard.step(|world| world.despawn(seeker));
    }
}

#[test]
fn a_shut_door_is_walked_round_and_an_open_one_through() {
    let door = "walls = [{ min = [-0.1, 0, -1], max = [0.1, 4, 1], open_tag = 'Door.Gate' }]";
    for is_open in [false, true] {
        let mut yard = Yard::with_rules(
            &(wall_with_gaps(&[[-1000, 1000], [6000, 8000]]).rules() + door),
            SEEKER,
        );
        let gate = yard.sim.catalog().id("Door.Gate").unwrap();
        if is_open {
            yard.step(|world| world.add_tag(ActorId::GAME, gate));
        }
        yard.goal([5000, 0, 0]);
        let seeker = yard.spawn("Seeker", [-5000, 0, 0]);
        assert_eq!(crossing(&mut yard, seeker).map(|it| it < Num::ONE), Some(is_open));
    }
}

#[test]
fn a_goal_right_behind_a_pillar_is_reached_at_any_speed_however_often_the_ai_thinks() {
    let pillar = Model::default()
        .slab([-6000; 2], [6000; 2], 0)
        .block([-1000, 0, -1000], [1000, 4000, 1000]);
    for (speed, think, frames) in [("0.6", 15, 800), ("6", 1, 90), ("60", 15, 30), ("60", 1, 15)] {
        let kind = format!(
            "actors.Runner = {{ body.speed = {speed}, ai = {{ hearing = 99, approach = 1, think = {think} }} }}"
        );
        let mut yard = Yard::with_rules(&pillar.rules(), &kind);
        let (goal, runner) = (yard.goal([2500, 0, 0]), yard.spawn("Runner", [-2500, 0, 0]));
        assert!(
            yard.reaches(runner, goal, frames),
            "at {speed} m/s, it got to {}",
            yard.body(runner).position
        );
    }
}

#[test]
fn an_idle_body_by_a_wall_is_passed_and_not_pushed() {
    let mut yard = Yard::with_rules(
        &Model::floor().sheet([-9000, -500], [9000, -500], [0, 3000]).rules(),
        SEEKER,
    );
    let (goal, idle) = (yard.goal([6000, 0, 0]), yard.spawn("Hero", [0, 0, 100]));
    let seeker = yard.spawn("Seeker", [-6000, 0, 0]);
    assert!(yard.reaches(seeker, goal, 160));
    assert!(yard.body(idle).position.distance(at([0, 0, 100])) < mm(100));
}

/// Each walker heeds only the one who has hit it, whom it remembers for ever.
const ERRANDS: &str = r#"
    actors.Walker = { body.speed = 4, ai = { sight = 0.01, memory = "1000s" } }
    hits.Call.team = "any"
"#;

/// Sends walkers from each side of x = 0 to the other.
fn cross(model: &Model, places: &[[i32; 2]], frames: usize) {
    let mut yard = Yard::with_rules(&model.rules(), ERRANDS);
    let goals = [10_000, -10_000].map(|x| yard.goal([x, 0, 0]));
    let walkers: Vec<_> = places.iter().map(|&[x, z]| yard.spawn("Walker", [x, 0, z])).collect();
    walkers
        .iter()
        .zip(places)
        .for_each(|(&it, place)| yard.hit(goals[usize::from(place[0] > 0)], "Call", it));
    yard.wait(frames);
    for (&walker, [x, _]) in walkers.iter().zip(places) {
        let feet = yard.body(walker).position;
        assert!(
            feet.x * Num::from(-x.signum()) > 6.into() && feet.y == Num::ZERO,
            "one from {x} is at {feet}"
        );
    }
    assert!(
        yard.landings.is_empty() && yard.sim.view().actors().all(|it| !it.body().unwrap().airborne)
    );
}

#[test]
fn two_that_meet_head_on_in_a_passage_both_get_through() {
    let sides = [[-15_000, -550], [550, 15_000]];
    let passage = sides
        .into_iter()
        .fold(Model::floor(), |model, [from, to]| model.block([-1500, 0, from], [1500, 4000, to]));
    cross(&passage, &[[-4000, 0], [4000, 0]], 420);
}

#[test]
fn two_crowds_cross_a_narrow_rampart_and_nobody_falls() {
    let towers = Model::default().slab([-14_000, -4000], [-5000, 4000], 0).slab(
        [5000, -4000],
        [14_000, 4000],
        0,
    );
    let places: Vec<_> = (0..12)
        .map(|it| [(6000 + it / 6 * 1000) * (it % 2 * 2 - 1), (it / 2 % 3 - 1) * 1000])
        .collect();
    cross(&towers.slab([-5000, -1100], [5000, 1100], 0), &places, 900);
}

#[test]
fn an_enemy_stops_at_a_ledge_and_a_push_still_throws_it_off() {
    let cliff = Model::floor().block([-9000, 0, -9000], [0, 3000, 9000]);
    let mut yard = Yard::with_rules(
        &cliff.rules(),
        &format!("{SEEKER}hits.Pull = {{ team = 'any', pushback = -3 }}"),
    );
    let (goal, seeker) = (yard.goal([3000, 0, 0]), yard.spawn("Seeker", [-5000, 3000, 0]));
    assert!(!yard.reaches(seeker, goal, 200));
    assert!(
        (mm(-700)..=Num::ZERO).contains(&yard.body(seeker).position.x),
        "it is as near as it can get"
    );
    yard.hit(goal, "Pull", seeker);
    assert!(yard.reaches(seeker, goal, 100));
}

/// Walls across the field, with a gap at each end in turn, and pillars that cut it into many polygons.
fn maze(rows: i32, pillars: i32) -> String {
    let mut walls = Vec::new();
    for row in 0..rows {
        let (x, gap) = (4 * row + 3, 3 * (row % 2));
        walls.push(format!("{{ min = [{x}, 0, {gap}], max = [{x}.2, 3, {}] }}", 2 * pillars + gap));
        let pillar =
            |z: i32| format!("{{ min = [{}.1, 0, {z}], max = [{}.2, 3, {z}.1] }}", x + 2, x + 2);
        walls.extend((1..pillars).map(|it| pillar(2 * it + 1)));
    }
    let arena = format!("{{ min = [0, 0, 0], max = [{}, 9, {}] }}", 4 * rows + 4, 2 * pillars + 3);
    format!("[combat]\narena = {arena}\nwalls = [{}]", walls.join(", "))
}

#[test]
fn a_search_that_runs_out_of_budget_is_no_failure() {
    let fast =
        "actors.Runner = { body.speed = 60, ai = { hearing = 999, approach = 1, think = 100 } }";
    let mut yard = Yard::with_rules(&maze(45, 45), fast);
    let (goal, runner) = (yard.goal([183_000, 0, 1000]), yard.spawn("Runner", [1000, 0, 1000]));
    let polygons = yard.actor(runner).navmesh().count();
    assert!(polygons > 5000, "one search looks at 4,096 polygons, of {polygons}");
    assert!(yard.reaches(runner, goal, 8000), "it got to {}", yard.body(runner).position);
}

#[test]
fn a_crowd_shares_the_budget_and_finds_the_same_paths_after_any_rollback() {
    let mut yard = Yard::with_rules(
        &maze(4, 8),
        "actors.Runner = { body.speed = 6, ai = { hearing = 99, think = 1 } }",
    );
    let spawn = |name| Spawn::kind(yard.sim.catalog().id(name).unwrap());
    let (post, runner, mut runners) = (spawn("Post"), spawn("Runner").team(Team(0)), Vec::new());
    yard.step(|world| {
        world.spawn(post.at(at([19_000, 0, 1000]), Angle::ZERO));
        runners.extend(
            (1..13).filter_map(|it| world.spawn(runner.at(at([1000, 0, 1000 * it]), Angle::ZERO))),
        );
    });
    let with_paths =
        |yard: &Yard| runners.iter().filter(|&&it| yard.actor(it).path().count() > 0).count();
    assert!((1..12).contains(&with_paths(&yard)), "some have to wait");
    check_rollback(&mut yard.sim.clone(), &Play::frames(16)).unwrap();
    yard.wait(12);
    assert_eq!(with_paths(&yard), 12);
}

#[test]
fn a_vast_floor_and_walls_that_are_far_apart_get_a_small_navmesh() {
    let plain = Model::default()
        .slab([-150_000; 2], [150_000; 2], 0)
        .block([-1000, 0, -3000], [1000, 3000, 3000]);
    let far = "combat.walls = [{ min = [-1, 0, -3], max = [1, 3, 3] }, { min = [9000, 0, 9000], max = [9001, 3, 9001] }]";
    for level in [&plain.rules(), far] {
        let mut yard = Yard::with_rules(level, SEEKER);
        let (goal, seeker) = (yard.goal([3000, 0, 0]), yard.spawn("Seeker", [-30_000, 0, 0]));
        assert!(yard.reaches(seeker, goal, 400) && yard.actor(seeker).navmesh().count() < 3000);
    }
}
