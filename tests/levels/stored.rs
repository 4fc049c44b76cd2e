//! A level is part of the rules: of their fingerprint, their replays and their differences.

use rollgas::replay::{Comparison, Recorder, Replay};
use rollgas::*;

use crate::model::Model;

const CAST: &str = "pawns.Hero.body.speed = 6\nactors.Foe = { body.speed = 6, ai = {} }\nlimits.actors = 4
                    modes.Hunt = { pawn = 'Hero', actors = [{ kind = 'Foe', position = [-2, 0, 3], team = 5 }] }\n";

fn stairs(rise: i32) -> String {
    CAST.to_owned()
        + &Model::default().slab([-6000; 2], [9000; 2], 0).stairs(20, [300, rise], 0).rules()
}

#[test]
fn the_fingerprint_counts_the_numbers_and_not_their_layout() {
    let fingerprint = |text: &str| Catalog::parse(text).unwrap().fingerprint();
    let spread = stairs(200)
        .replace("vertices = '", "vertices = '''\r\n\t")
        .replace("'\nmeshes", "  \r\n'''\nmeshes");
    assert_eq!(fingerprint(&stairs(200)), fingerprint(&spread));
    assert_ne!(fingerprint(&stairs(200)), fingerprint(&stairs(201)));
}

#[test]
fn a_replay_plays_with_nothing_but_its_file_and_no_step_allocates() {
    let mut sim =
        Simulation::new(Catalog::parse(&stairs(200)).unwrap(), Setup::players(1)).unwrap();
    let (mut recorder, inputs) =
        (Recorder::new(Vec::new(), &sim).unwrap(), [Pad::default().stick(60, 0).into()]);
    for _ in 0..100 {
        assert_eq!(allocation_counter::measure(|| sim.step(&inputs)).count_total, 0);
        recorder.record(&inputs, &sim).unwrap();
    }
    assert!(
        sim.view().actors().all(|it| it.body().unwrap().position.y > 0.into()),
        "both are on the stairs"
    );
    let replay = Replay::from_bytes(&recorder.finish().unwrap()).unwrap();
    let mut playback = replay.play::<()>().unwrap();
    playback.seek(sim.frame());
    assert_eq!(playback.simulation().checksum(), sim.checksum());
}

#[test]
fn a_changed_mesh_is_one_short_difference() {
    let [old, new] = [200, 201].map(|it| Catalog::parse(&stairs(it)).unwrap());
    let differences = Comparison::of_rules(old.rules(), new.rules()).differences;
    let [line] = &differences.iter().map(|it| it.to_string()).collect::<Vec<_>>()[..] else {
        panic!("{differences:?}")
    };
    // There are 82 triangles, each with vertices of its own.
    assert!(line.starts_with("levels.Test, vertices: 738 numbers (") && line.len() < 100, "{line}");
}
