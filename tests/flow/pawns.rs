//! Players outlive their bodies, and a body's parts may arrive in any order.

use rollgas::math::{Angle, Vec3};

use crate::*;

#[test]
fn a_body_takes_away_what_it_brought_and_the_player_keeps_the_rest() {
    scenario(&[
        DUEL,
        r#"
        respawn_time = 20
        spawn_effects = ["Reset"]
        [scenario]
        players = 2
        steps = [
          { frame = 0, actor = "player0", set_base = { Coins = 3 } },
          { frame = 1, actor = "player0", apply = "Slay" },
        ]
        expect = [
          { frame = 0, actor = "player0", abilities = ["Wave", "Radio", "Fire", "Death"] },
          { frame = 7, actor = "player0", abilities = ["Wave", "Radio"], dead = true },
          { frame = 22, actor = "player0", abilities = ["Wave", "Radio", "Fire", "Death"], attributes = { Coins = 3, Health = 100 } },
        ]"#,
    ]);
}

#[test]
fn the_chain_ends_alike_in_either_order_and_no_input_acts_before() {
    let outcome = |[body_on, pawn_on]: [u32; 2]| {
        let mut sim = simulation(&[], Setup::players(1));
        let (actor, pawn, fire) = (player(&sim, 0).id(), id(&sim, "Trooper"), id(&sim, "Fire"));
        let (wave, none) = (id(&sim, "Wave"), Pad::default());
        let script = Play::frames(9)
            .at(0, |world| world.set_ready(actor, false))
            .at(body_on, |world| world.place(actor, Vec3::ZERO, Angle::ZERO))
            .at(pawn_on, |world| world.set_pawn(actor, pawn))
            .inputs(
                |frame, _| if frame.0 % 2 == 1 { none.holding(fire).holding(wave) } else { none },
            );
        let outputs = play(&mut sim, &script);
        let stages: Vec<_> = (outputs.iter())
            .filter_map(|it| if let Output::Pawn { stage, .. } = it.1 { Some(stage) } else { None })
            .collect();
        let first_act = outputs.iter().find(|it| matches!(it.1, Output::Activation { .. }));
        let abilities: Vec<_> = player(&sim, 0).abilities().map(|it| it.ability).collect();
        (stages, first_act.unwrap().0, abilities, player(&sim, 0).body())
    };
    let first = outcome([2, 6]);
    use PawnStage::*;
    assert_eq!(first.0, [Spawned, DataAvailable, DataInitialized, GameplayReady]);
    assert_eq!((first.1, first.2.len()), (7, 4));
    assert_eq!(outcome([6, 2]), first);
    assert_eq!(outcome([6, 6]), first);
}

#[test]
fn a_new_pawn_waits_for_the_next_body() {
    let scout = "[pawns.Scout]\nbody = { height = 1 }";
    let mut sim = simulation(&[DUEL, scout], Setup::players(1));
    let (actor, pawn) = (player(&sim, 0).id(), id(&sim, "Scout"));
    let script = Play::frames(2)
        .at(0, |world| world.set_pawn(actor, pawn))
        .at(2, |world| world.respawn(actor));
    for (height, abilities) in [("1.8", 4), ("1", 2)] {
        play(&mut sim, &script);
        let actor = player(&sim, 0);
        assert_eq!(actor.body().unwrap().height, height.parse().unwrap());
        assert_eq!(actor.abilities().count(), abilities);
    }
}

fn places(sim: &Simulation) -> Vec<i32> {
    sim.view().players().map(|it| it.body().unwrap().position.x.to_int()).collect()
}

const POINTS: &str = r#"
    [modes.Teams]
    pawn = "Trooper"
    teams = 2
    spawn_points = [
      { position = [-10, 0, 0], team = 0 }, { position = [-20, 0, 0], team = 0 },
      { position = [10, 0, 0], team = 1 }, { position = [20, 0, 0], team = 1 },
    ]"#;

#[test]
fn the_seed_picks_a_free_spawn_point_of_ones_own_team() {
    let start = |seed| places(&simulation(&[POINTS], Setup::players(4).seed(seed)));
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..32 {
        let places = start(seed);
        assert_eq!([places[0] + places[2], places[1] + places[3]], [-30, 30]);
        assert_eq!(places, start(seed));
        seen.insert(places);
    }
    assert_eq!(seen.len(), 4);
}

#[test]
fn fixed_spawns_give_team_mates_a_point_each() {
    let sim = simulation(&[POINTS, "fixed_spawns = true"], Setup::players(4));
    assert_eq!(places(&sim), [-10, 10, -20, 20]);
}
