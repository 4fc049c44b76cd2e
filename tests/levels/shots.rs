//! Rays, projectiles, blasts and sight meet triangles.

use rollgas::*;

use crate::model::{Model, Point, at, mm};
use crate::yard::Yard;

const ARMS: &str = r#"
    [hits]
    Beam.ray = { offset = [0, 1, 0], range = 20 }
    Rocket.projectile = { offset = [0, 1, 0], radius = 0.1, speed = 6, lifetime = "2s", splash = "Blast" }
    Blast = { sphere.radius = 2, team = "others" }
"#;

fn victims(yard: &mut Yard, shooter: ActorId, hit: &str) -> Vec<ActorId> {
    let (hit, mut victims) = (yard.sim.catalog().id(hit).unwrap(), Vec::new());
    yard.step(|world| world.deliver(hit, &Payload::source(shooter)));
    for _ in 0..130 {
        victims.extend(
            yard.sim
                .outputs()
                .iter()
                .filter_map(|it| if let Output::Hit(hit) = it { Some(hit.victim) } else { None }),
        );
        yard.wait(1);
    }
    victims
}

#[test]
fn a_wall_with_no_thickness_stops_a_ray_a_projectile_and_its_blast() {
    // The rocket ends a frame just on the first wall, and just short of the second.
    for x in [3000, 3001, 3050] {
        let mut yard =
            Yard::with_rules(&Model::floor().sheet([x, -9000], [x, 9000], [0, 4000]).rules(), ARMS);
        let shooter = yard.spawn_for(1, "Hero", [0, 0, 0]);
        let [before, _behind] = [[2400, 0, 1000], [3600, 0, 0]].map(|it| yard.spawn("Hero", it));
        assert_eq!(victims(&mut yard, shooter, "Beam"), []);
        assert_eq!(victims(&mut yard, shooter, "Rocket"), [before]);
    }
}

#[test]
fn no_ray_slips_between_two_triangles() {
    let yard = Yard::new(&Model::default().ramp([2000, -3200], [8400, 3200], 3200).cut(3));
    let cast = |from: Point, to: Point| {
        yard.sim.view().raycast(&Search::around(at(from), 30.into()), at(to) - at(from))
    };
    // Each of these is a vertex, or the middle of an edge.
    for target in
        (1..16).flat_map(|x| (1..16).map(move |z| [2000 + 400 * x, 400 * x - 3200, 400 * z - 3200]))
    {
        for from in [[0, 333, 77], [target[0], 9000, target[2]], [9000, -1234, 0]] {
            assert!(
                cast(from, target).is_some_and(|it| it.point.distance(at(target)) < mm(1)),
                "{from:?} to {target:?}"
            );
        }
    }
    assert_eq!(cast([0, 0, 0], [0, 1000, 0]), None);
}
