//! An AI reaches the goals that its navmesh connects.

use rollgas::math::{Angle, Num, RandomStream};

use crate::stage::{Stage, random_place};

/// Three minutes at 5 m/s is far more than any way through these levels.
const PATIENCE: u32 = 3 * 60 * 60;
/// A goal is reached at this distance between the feet, which is just over either kind's `approach`.
const NEAR: Num = Num::ratio(3, 2);

pub fn check(stage: &Stage, kind: &str, count: u32) -> bool {
    let (navmesh, mut random) = (stage.navmesh(kind), RandomStream::new(2, 0, 0));
    let (mut reached, mut frames) = (0, 0);
    for _ in 0..count {
        let (start, goal) =
            std::iter::repeat_with(|| [(); 2].map(|()| random_place(&navmesh, &mut random)))
                .find(|[start, goal]| start.1 == goal.1 && start.0.distance(goal.0) > 5.into())
                .map(|[start, goal]| (start.0, goal.0))
                .expect("the iterator is endless");
        let (mut sim, mut ids) = (stage.start(0), Vec::new());
        sim.step_with(&[], |world| {
            let spawns = [(kind, start), ("Goal", goal)]
                .map(|(kind, at)| stage.spawn(kind).at(at, Angle::ZERO));
            ids.extend(spawns.map(|it| world.spawn(it).expect("there is room")));
        });
        let mut places = [start, goal];
        let arrival = (0..PATIENCE).find(|_| {
            sim.step(&[]);
            places = [0, 1]
                .map(|it| sim.view().actor(ids[it]).and_then(|it| it.body()).unwrap().position);
            places[0].distance(places[1]) <= NEAR
        });
        match arrival {
            Some(frame) => (reached, frames) = (reached + 1, frames + frame),
            None => {
                let path: Vec<_> =
                    sim.view().actor(ids[0]).unwrap().path().map(|it| format!("{it:.2}")).collect();
                println!(
                    "from {start:.2} to {:.2}, it ended at {:.2} on its way to {path:?}",
                    places[1], places[0]
                );
            }
        }
    }
    let (polygons, mean) = (navmesh.len(), frames / reached.max(1));
    println!(
        "{kind}, on {polygons} polygons: {reached} of {count} goals reached, in {mean} frames on average"
    );
    reached * 100 >= count * 99
}
