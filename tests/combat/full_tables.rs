use rollgas::math::Angle;
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::{at, players, simulation};

const RULES: &str = r#"
    game.player = "Hero"
    actors.Hero.ability_sets = ["Moves"]
    ability_sets.Moves.abilities = [{ ability = "Whirl" }]
    abilities.Whirl.timeline = "Whirl"
    timelines.Whirl.sections = [{ length = 9, hits = [{ frames = [1, 9], sphere.radius = 9 }] }]
    hits.Bolt.projectile = { offset = [-1, 1, 0], speed = 1, lifetime = 3 }
    hits.Blast.sphere.radius = 9
    hits.Echo = { sphere.radius = 9, on_hit = [{ hit = "Echo" }] }
"#;

/// With six players in a row, plays `frames` frames without allocating. Gives each frame's hits,
/// projectiles and full tables.
fn play(
    limits: &str,
    frames: u32,
    script: impl Fn(&mut World<'_, ()>, ActorId),
) -> Vec<(usize, usize, Option<Limit>)> {
    let mut sim = simulation(&format!("{RULES}\nlimits = {{ {limits} }}"), 6);
    let heroes: [_; 6] = players(sim.view());
    sim.step_with(&[], |world| {
        (0..).zip(heroes).for_each(|(x, it)| world.place(it, at(x, 0, 0), Angle::ZERO));
    });
    let script = |world: &mut World<'_, ()>| script(world, heroes[0]);
    check_rollback(&mut sim.clone(), &Play::frames(frames).script(script)).unwrap();
    let frame = |_| {
        let step = || sim.step_with(&[], |world| allocation_counter::opt_out(|| script(world)));
        assert_eq!(allocation_counter::measure(step).count_total, 0);
        let hits = sim.outputs().iter().filter(|it| matches!(it, Output::Hit(_))).count();
        let full = sim.outputs().iter().find_map(|it| match it {
            Output::Warning { warning: Warning::Full(limit), .. } => Some(*limit),
            _ => None,
        });
        (hits, sim.view().projectiles().count(), full)
    };
    (0..frames).map(frame).collect()
}

fn deliver(world: &mut World<'_, ()>, hero: ActorId, hit: &str) {
    world.deliver(world.catalog().id(hit).unwrap(), &Payload::source(hero));
}

#[test]
fn a_projectile_past_the_limit_is_refused_until_there_is_room() {
    let frames = play("projectiles = 2", 4, |world, hero| deliver(world, hero, "Bolt"));
    assert_eq!(
        frames,
        [(0, 1, None), (0, 2, None), (0, 1, Some(Limit::Projectiles)), (0, 1, None)]
    );
}

#[test]
fn a_swing_with_too_many_victims_stops_and_hits_nobody_twice() {
    let frames = play("victims = 2", 3, |world, hero| {
        if world.frame() == Frame(1) {
            world.activate(hero, world.catalog().id("Whirl").unwrap());
        }
    });
    assert_eq!(frames, [(5, 0, Some(Limit::Victims)), (0, 0, None), (0, 0, None)]);
}

#[test]
fn a_blast_whose_victims_pass_the_limit_is_refused_whole() {
    let frames =
        play("requests = 12", 1, |world, hero| (0..3).for_each(|_| deliver(world, hero, "Blast")));
    // Each blast has five victims, so two fit.
    assert_eq!(frames, [(10, 0, Some(Limit::Requests))]);
}

#[test]
fn hits_that_breed_hits_take_a_frame_each_and_stay_within_the_limit() {
    let frames = play("requests = 40", 4, |world, hero| {
        if world.frame() == Frame(1) {
            deliver(world, hero, "Echo");
        }
    });
    let full = (40, 0, Some(Limit::Requests));
    assert_eq!(frames, [(5, 0, None), (25, 0, None), full, full]);
}
