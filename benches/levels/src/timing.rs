//! Our controller and Rapier's, on the same moves from the same places.

use std::error::Error;
use std::hint::black_box;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::*;
use rollgas::math::Vec3;
use rollgas::{ActorId, Catalog, Footing, Game, Player, Setup, Simulation, Stride, View};

use crate::stage::{HEIGHT, RADIUS, Stage};
use crate::walks::Walks;

const ROUNDS: usize = 7;

/// Every move that was made, with whether the body was in the air.
static MOVES: Mutex<Vec<(Stride, bool)>> = Mutex::new(Vec::new());

struct Recorder;

impl Game for Recorder {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn move_body(&self, view: View<'_, Self>, actor: ActorId, stride: &Stride) -> Option<Footing> {
        let is_airborne = view.actor(actor)?.body()?.airborne;
        MOVES
            .lock()
            .unwrap()
            .extend((stride.total() != Default::default()).then_some((*stride, is_airborne)));
        None
    }
}

fn float(point: Vec3) -> Vector {
    Vector::new(point.x.to_f32(), point.y.to_f32(), point.z.to_f32())
}

fn world(stage: &Stage) -> PhysicsWorld {
    let ((vertices, triangles), mut world) = (stage.mesh(), PhysicsWorld::new());
    let vertices =
        vertices.into_iter().map(|it| Vector::from_array(it.map(|it| it as f32))).collect();
    world.insert_collider(ColliderBuilder::trimesh(vertices, triangles).unwrap(), None);
    world.step();
    world
}

fn time(mut run: impl FnMut()) -> Duration {
    let start = Instant::now();
    run();
    start.elapsed()
}

/// Returns true: a time is a figure, and fails nothing.
pub fn print(stage: &Stage, count: u32) -> bool {
    let mut sim =
        Simulation::<Recorder>::with_game(stage.catalog.clone(), Setup::players(1)).unwrap();
    let (mut walks, mut states) = (Walks::new(stage, 1), [None, None]);
    while MOVES.lock().unwrap().len() < count as usize || states.iter().any(Option::is_none) {
        walks.step(&mut sim);
        let is_airborne = sim.view().player(Player(0)).and_then(|it| it.body()).unwrap().airborne;
        states[usize::from(is_airborne)].get_or_insert_with(|| sim.clone());
    }
    let (moves, states) = (std::mem::take(&mut *MOVES.lock().unwrap()), states.map(Option::unwrap));
    let actors = states.each_ref().map(|it| it.view().player(Player(0)).unwrap());

    let (world, step, gap) = (world(stage), CharacterLength::Absolute(0.4), 0.01);
    let controller = KinematicCharacterController {
        offset: CharacterLength::Absolute(gap),
        autostep: Some(CharacterAutostep {
            max_height: step,
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        }),
        snap_to_ground: Some(step),
        ..Default::default()
    };
    let (radius, half) = (RADIUS as f32, HEIGHT as f32 / 2.0);
    // A capsule is the usual shape for Rapier, and its fastest. It keeps its gap inside our cylinder.
    let (capsule, queries) = (Capsule::new_y(half - radius, radius - gap), world.query_pipeline());
    let mut best = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        let ours = time(|| {
            moves.iter().for_each(|(stride, is_airborne)| {
                _ = black_box(actors[usize::from(*is_airborne)].slide(stride))
            })
        });
        let theirs = time(|| {
            for (stride, _) in &moves {
                let pose = Pose::from_translation(float(stride.position) + Vector::Y * half);
                black_box(controller.move_shape(
                    1.0 / 60.0,
                    &queries,
                    &capsule,
                    &pose,
                    float(stride.total()),
                    |_| {},
                ));
            }
        });
        best = [best[0].min(ours), best[1].min(theirs)];
    }
    let [ours, theirs] = best.map(|it| it.as_secs_f64() * 1e6 / moves.len() as f64);
    println!(
        "a move takes {ours:.2} µs, and {theirs:.2} µs in Rapier: {:.1} times as fast",
        theirs / ours
    );
    true
}
