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

#[test]
fn a_body_tells_where_it_was_and_whether_it_was_put_there_or_is_frozen() {
    let rules = r#"
        game.player = "Hero"
        actors.Hero.ability_sets = ["Moves"]
        ability_sets.Moves.abilities = [{ ability = "Lunge" }]
        abilities.Lunge.timeline = "Lunge"

        [[timelines.Lunge.sections]]
        length = 9
        root_motion = [{ frames = [1, 4], by = [4, 0, 0] }]
    "#;
    let mut sim = simulation(rules, 1);
    let ([hero], lunge) = (players(sim.view()), sim.catalog().id("Lunge").unwrap());
    let seen = |sim: &Simulation| {
        let actor = sim.view().actor(hero).unwrap();
        let (body, animation) = (actor.body().unwrap(), actor.animation().unwrap());
        let played = animation.position - animation.previous;
        let [from, to, played] = [body.previous.x, body.position.x, played].map(Num::to_int);
        (from, to, played, body.teleported, actor.is_frozen())
    };
    sim.step_with(&[], |world| {
        world.place(hero, at(5, 0, 0), Angle::ZERO);
        world.activate(hero, lunge);
    });
    assert_eq!(seen(&sim), (5, 6, 1, true, false));
    sim.step(&[]);
    assert_eq!(seen(&sim), (6, 7, 1, false, false));
    sim.step_with(&[], |world| world.freeze(hero, Frames(3)));
    sim.step(&[]);
    assert_eq!(seen(&sim), (8, 8, 0, false, true));
}
