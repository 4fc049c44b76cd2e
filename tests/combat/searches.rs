use rollgas::math::{Angle, Num, RandomStream, Vec3};
use rollgas::rules::Side;
use rollgas::views::Found;
use rollgas::*;

use crate::{at, simulation};

const RULES: &str = r#"
    tags = ["Trait.Undead"]
    limits.actors = 300
    combat.walls = [{ min = [-1, 0, 8], max = [1, 3, 9] }]
    hits.Blast = { sphere = { offset = [0, 1, 0], radius = 6 }, team = "any" }
"#;

fn nearest(view: View<'_, ()>, search: &Search<'_>, most: usize) -> Vec<ActorId> {
    view.nearest(search, &mut vec![Found::default(); most]).iter().map(|it| it.actor).collect()
}

#[test]
fn a_search_goes_by_radius_arc_side_and_tags_and_a_ray_stops_at_the_first_thing() {
    let mut sim = simulation(RULES, 0);
    let (catalog, mut actors) = (sim.catalog().clone(), [ActorId::NONE; 5]);
    let places = [(0, 0, 0), (5, 0, 1), (0, -3, 1), (3, 0, 0), (0, 12, 1)];
    sim.step_with(&[], |world| {
        actors = places.map(|(x, z, team)| {
            world.spawn(Spawn::default().team(Team(team)).at(at(x, 0, z), Angle::ZERO)).unwrap()
        });
        world.add_tag(actors[1], catalog.id("Trait.Undead").unwrap());
    });
    let ([me, undead, south, friend, _hidden], view) = (actors, sim.view());
    let around = Search::around(Vec3::ZERO, 5.into());
    let is_undead = catalog.query("Trait.Undead").unwrap();

    assert_eq!(nearest(view, &around, 9), [me, south, friend, undead]);
    assert_eq!(nearest(view, &around, 2), [me, south]);
    assert_eq!(nearest(view, &around, 0), []);
    assert_eq!(nearest(view, &around.side(Side::Enemies, me), 9), [south, undead]);
    let ahead = around.side(Side::Others, me).arc(Angle::ZERO, 90.into());
    assert_eq!(nearest(view, &ahead, 9), [friend, undead]);
    assert_eq!(nearest(view, &around.matching(&is_undead), 1), [undead]);

    let cast = |side, range: i32, direction| {
        let search = Search::around(at(0, 1, 0), range.into()).side(side, me);
        view.raycast(&search, direction).map(|it| (it.actor, it.distance.snap()))
    };
    let tenths = |count| Num::ratio(count, 10).snap();
    assert_eq!(cast(Side::Others, 20, at(7, 0, 0)), Some((Some(friend), tenths(26))));
    assert_eq!(cast(Side::Enemies, 20, at(1, 0, 0)), Some((Some(undead), tenths(46))));
    assert_eq!(cast(Side::Enemies, 4, at(1, 0, 0)), None);
    assert_eq!(cast(Side::Enemies, 20, at(0, 0, 1)), Some((None, tenths(80))));
}

#[test]
fn the_broad_phase_finds_what_measuring_everyone_finds() {
    let (mut sim, mut random) = (simulation(RULES, 0), RandomStream::new(7, 0, 0));
    let mut anywhere =
        || at(random.range((-30).into(), 30.into()), 0, random.range((-30).into(), 30.into()));
    sim.step_with(&[], |world| {
        for _ in 0..300 {
            world.spawn(Spawn::default().at(anywhere(), Angle::ZERO)).unwrap();
        }
    });
    let (blast, mut total) = (sim.catalog().id("Blast").unwrap(), 0);
    for _ in 0..20 {
        let centre = anywhere();
        sim.step_with(&[], |world| world.deliver(blast, &Payload::default().point(centre)));
        let bodies = sim
            .view()
            .actors()
            .filter_map(|it| Some((it.body()?.position.distance(centre), it.id())));
        let mut all: Vec<_> = bodies.collect();
        all.sort();
        let within = |range: Num| all.iter().filter(move |it| it.0 < range).map(|it| it.1);

        let found = nearest(sim.view(), &Search::around(centre, 6.into()), 300);
        assert_eq!(found, within(6.into()).collect::<Vec<_>>());

        // A hit reaches to a body's edge, and is reported in order of id.
        let mut touched: Vec<_> = within(Num::ratio(64, 10)).collect();
        touched.sort();
        let victims = sim.outputs().iter().filter_map(|it| match it {
            Output::Hit(hit) => Some(hit.victim),
            _ => None,
        });
        assert_eq!(victims.collect::<Vec<_>>(), touched);
        total += touched.len();
    }
    assert!(total > 100, "only {total} hits");
}
