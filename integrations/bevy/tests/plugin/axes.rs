//! Where bodies are drawn, in a scene that is not symmetric.

use bevy::prelude::*;
use rollgas::{Pad, Player, Simulation};
use rollgas_bevy::transform;

use crate::harness::{RULES, simulation};

fn drawn(sim: &Simulation, player: u8) -> Transform {
    transform(&sim.view().player(Player(player)).unwrap().body().unwrap())
}

#[test]
fn a_fighter_is_drawn_where_it_stands_and_walks_the_way_of_the_stick_on_screen() {
    let mut sim = simulation(RULES, 0);
    let start = drawn(&sim, 0).translation;
    assert_eq!(start, Vec3::new(-3.0, 0.0, 2.0));
    assert_eq!(drawn(&sim, 1).translation, Vec3::new(2.0, 0.0, -1.0));

    // Three parts right and four up, for half a second at 4 metres a second.
    (0..30).for_each(|_| sim.step(&[Pad::default().stick(90, 120).into(), Pad::default().into()]));
    let camera = Transform::default();
    let heading = camera.right() * 0.6 + camera.forward() * 0.8;
    let now = drawn(&sim, 0);
    assert!((now.translation - start).abs_diff_eq(heading * 2.0, 0.01), "{now:?}");
    assert!((now.rotation * Vec3::X).abs_diff_eq(heading, 0.01), "{now:?}");
}
