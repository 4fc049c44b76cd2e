//! What a designer tunes in an enemy: its senses, its distance and its moves.

use std::collections::BTreeMap;

use rollgas::math::{Angle, Num};
use rollgas::*;

use crate::model::{Model, at, mm};
use crate::yard::Yard;

const MOVES: &str = r#"
    tags = ["State.Busy", "State.Enraged"]
    game.buttons = ["A", "B", "C"]
    hits.Jab = { team = "any", hitstun = 5 }
    timelines.Swing.sections = [{ length = 20 }]
    ability_sets.All.abilities = [{ ability = "A", input = "A" }, { ability = "B", input = "B" }, { ability = "C", input = "C" }]
"#;
const AT_ONCE: &str = "abilities = { A = {}, B = {}, C = {} }";
const SWINGS: &str = "templates.abilities.Swing = { timeline = 'Swing', owned_tags = ['State.Busy'], blocked_by = 'State.Busy' }
                      abilities = { A.based_on = 'Swing', B.based_on = 'Swing', C.based_on = 'Swing' }";

/// A foe at the origin, and a hero `distance` millimetres ahead of it.
fn duel(model: &Model, abilities: &str, ai: &str, distance: i32) -> (Yard, [ActorId; 2]) {
    let level = format!(
        "{abilities}\nactors.Foe = {{ body.speed = 3, ability_sets = ['All'], ai = {{ {ai} }} }}\n{}",
        model.rules()
    );
    let mut yard = Yard::with_rules(&level, MOVES);
    let actors = [yard.goal([distance, 0, 0]), yard.spawn("Foe", [0, 0, 0])];
    (yard, actors)
}

fn small_floor() -> Model {
    Model::default().slab([-8000; 2], [8000; 2], 0)
}

/// The names of the abilities that start in some frames, with a `!` for each that is refused.
fn presses(yard: &mut Yard, frames: usize) -> String {
    let mut names = String::new();
    for _ in 0..frames {
        yard.wait(1);
        for output in yard.sim.outputs() {
            if let Output::Activation { ability, result, .. } = output {
                names += if result.is_ok() { yard.sim.catalog().name(*ability) } else { "!" };
            }
        }
    }
    names
}

#[test]
fn a_move_needs_its_range_and_its_tags() {
    let ai = "approach = 99, moves = [{ button = 'C', requires = 'State.Enraged' }, { button = 'A', within = 2 }, { button = 'B', beyond = 4, within = 6 }]";
    for (distance, expected) in [(2000, "AA"), (3000, ""), (4000, "BB"), (7000, "")] {
        assert_eq!(presses(&mut duel(&small_floor(), AT_ONCE, ai, distance).0, 30), expected);
    }
}

#[test]
fn weights_share_out_the_moves_that_can_be_used() {
    let ai = "think = 2, moves = [{ button = 'A', weight = 3 }, { button = 'B', weight = 1 }, { button = 'C', weight = 100 }]";
    let abilities = "abilities = { A = {}, B = {}, C.requires = 'State.Enraged' }";
    let all = presses(&mut duel(&small_floor(), abilities, ai, 1000).0, 800);
    // Of 400 draws at 3 to 1, three standard deviations are 26.
    assert_eq!((all.len(), all.replace(['A', 'B'], "")), (400, String::new()));
    assert!((274..=326).contains(&all.matches('A').count()), "{all}");
}

#[test]
fn a_string_is_played_in_order_and_a_stun_ends_it() {
    let ai = "think = 100, moves = [{ button = 'A', then = ['B', 'B', 'C'] }]";
    let (mut yard, [hero, foe]) = duel(&small_floor(), SWINGS, ai, 1000);
    assert_eq!(presses(&mut yard, 190), "ABBC");
    assert_eq!(presses(&mut yard, 35), "AB");
    yard.hit(hero, "Jab", foe);
    assert_eq!(presses(&mut yard, 60), "");
}

#[test]
fn a_phase_replaces_the_moves_and_the_distance() {
    let ai = "approach = 5, moves = [{ button = 'A' }], phases = [{ requires = 'State.Enraged', approach = 2, moves = [{ button = 'B' }] }]";
    let (mut yard, [_, foe]) = duel(&small_floor(), AT_ONCE, ai, 5000);
    assert_eq!((presses(&mut yard, 30), yard.body(foe).position.x), ("AA".into(), Num::ZERO));
    let enraged = yard.sim.catalog().id("State.Enraged").unwrap();
    yard.step(|world| world.add_tag(foe, enraged));
    assert_eq!(presses(&mut yard, 90), "BBBBBB");
    assert!((mm(2990)..mm(3060)).contains(&yard.body(foe).position.x));
}

#[test]
fn it_backs_off_facing_its_enemy_and_not_over_a_ledge() {
    for (edge, least, most) in [(-8000, -4100, -2000), (-2500, -2500, -1500)] {
        let floor = Model::default().slab([edge, -1000], [8000, 1000], 0);
        let (mut yard, [_, foe]) = duel(&floor, AT_ONCE, "approach = 5, retreat = 4.5", 1000);
        yard.wait(200);
        let body = yard.body(foe);
        assert!(
            (mm(least)..=mm(most)).contains(&body.position.x) && !body.airborne,
            "{}",
            body.position
        );
        assert!(Angle::between(body.facing, Angle::ZERO) < Angle::from_degrees(15.into()));
    }
}

#[test]
fn it_circles_at_about_its_approach() {
    let (mut yard, [hero, foe]) = duel(&small_floor(), AT_ONCE, "approach = 3, strafe = 1", 3000);
    let mut farthest = Num::ZERO;
    for _ in 0..240 {
        yard.wait(1);
        let feet = yard.body(foe).position;
        assert!((mm(2600)..mm(3200)).contains(&feet.distance(yard.body(hero).position)), "{feet}");
        farthest = farthest.max(feet.x);
    }
    // Half the circle is 9.4 m, which takes 190 frames.
    assert!(farthest > mm(5500));
}

#[test]
fn it_follows_a_hidden_enemy_for_as_long_as_it_remembers() {
    let screen = small_floor().block([-3000, 0, 2000], [3000, 3000, 2200]);
    for (memory, follows) in [("", true), (", memory = 0", false)] {
        let (mut yard, [hero, foe]) =
            duel(&screen, AT_ONCE, &format!("approach = 1{memory}"), 1000);
        yard.wait(20);
        yard.step(|world| world.place(hero, at([0, 0, 3500]), Angle::ZERO));
        assert_eq!(yard.reaches(foe, hero, 400), follows, "with `{memory}`");
    }
}

#[test]
fn a_blow_from_behind_gives_its_attacker_away() {
    let (mut yard, [hero, foe]) =
        duel(&small_floor(), AT_ONCE, "sight_arc = 90, approach = 1", -5000);
    assert!(!yard.reaches(foe, hero, 120));
    yard.hit(hero, "Jab", foe);
    assert!(yard.reaches(foe, hero, 120));
}

#[test]
fn the_bots_of_deathmatch_do_not_stick_at_walls() {
    let catalog = Catalog::load("games/deathmatch").unwrap();
    let mut sim = Simulation::new(catalog, Setup::players(2).mode("FreeForAll")).unwrap();
    let (mut stuck, mut longest, mut walking) = (BTreeMap::new(), 0, 0);
    for _ in 0..1500 {
        sim.step(&[]);
        for bot in sim.view().actors().filter(|it| it.path().count() > 0 && !it.is_dead()) {
            let (body, pad) = (bot.body().unwrap(), bot.pad());
            let is_stuck =
                (pad.move_x, pad.move_y) != (0, 0) && body.position.distance(body.previous) < mm(5);
            let frames = stuck.entry(bot.id()).or_insert(0);
            *frames = if is_stuck && body.stun.is_none() { *frames + 1 } else { 0 };
            (longest, walking) = (longest.max(*frames), walking + 1);
        }
    }
    assert!(longest < 15 && walking > 1500, "stuck for {longest} frames, of {walking}");
}
