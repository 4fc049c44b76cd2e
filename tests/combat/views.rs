//! What a renderer reads.

use rollgas::math::{Angle, Num};
use rollgas::views::Shape;
use rollgas::*;

use crate::{at, players, simulation};

#[test]
fn the_animation_the_blade_and_the_bolt_follow_the_simulation_and_its_restores() {
    let rules = r#"
        game.player = "Hero"
        actors.Hero.ability_sets = ["Moves"]
        ability_sets.Moves.abilities = [{ ability = "Cut" }]
        abilities.Cut.timeline = "Cut"
        hits.Bolt.projectile = { offset = [0, 1, 0], speed = 60, lifetime = 9 }

        [timelines.Cut]
        play_rate = 0.5

        [[timelines.Cut.sections]]
        length = 4
        animation = "cut_high"
        actions = [{ frame = 1, hit = "Bolt" }]
        hits = [{ frames = [2, 2], capsule = { from = [1, 1, 0], to = [2, 1, 0], radius = 0.5 } }]
    "#;
    let mut sim = simulation(rules, 1);
    let ([hero], cut) = (players(sim.view()), sim.catalog().id("Cut").unwrap());
    let seen = |sim: &Simulation| {
        let actor = sim.view().actor(hero).unwrap();
        let animation = actor.animation().unwrap();
        assert_eq!(animation.animation, "cut_high");
        let tips = actor.hit_shapes().map(|shape| match shape {
            Shape::Capsule { to, .. } => to,
            other => panic!("{other:?}"),
        });
        let bolt = sim.view().projectiles().next().unwrap().position.z.snap();
        (animation.position, tips.collect::<Vec<_>>(), bolt)
    };
    sim.step_with(&[], |world| {
        world.place(hero, at(5, 0, 0), Angle::QUARTER);
        world.activate(hero, cut);
    });
    let first = sim.snapshot();
    (0..2).for_each(|_| sim.step(&[]));
    assert_eq!(seen(&sim), (Num::ratio(3, 2), vec![at(5, 1, 2)], 3.into()));
    sim.restore(&first).unwrap();
    assert_eq!(seen(&sim), (Num::HALF, vec![], Num::ONE));
}
