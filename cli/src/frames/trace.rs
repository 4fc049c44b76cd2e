//! Plays a move and records, for each of its frames, its boxes and what can hit it.

use rollgas::math::Vec3;
use rollgas::views::{BoxKind, Shape};
use rollgas::{ActorId, Game, View, World};

use super::Invulnerability;
use super::probes::Missed;
use super::trial::{Dummy, MAX_TRIAL_FRAMES, Matchup, Move, Tick};

/// How much of a move that never ends is recorded.
const ENDLESS_FRAMES: u32 = 120;

/// A move, frame by frame.
#[derive(Default)]
pub(super) struct Trace {
    pub poses: Vec<Pose>,
    pub invulnerable: Vec<Invulnerability>,
}

/// The attacker on one frame, in the world's axes. It starts at the origin, facing along x.
#[derive(Default)]
pub(super) struct Pose {
    pub feet: Vec3,
    pub boxes: Vec<(BoxKind, Shape)>,
    pub hitboxes: Vec<Shape>,
    pub projectiles: Vec<Shape>,
}

impl Pose {
    fn of<G: Game>(view: View<'_, G>, attacker: ActorId) -> Self {
        let Some(actor) = view.actor(attacker) else { return Self::default() };
        Self {
            feet: actor.body().map_or(Vec3::ZERO, |it| it.position),
            boxes: actor.boxes().map(|it| (it.kind, it.shape)).collect(),
            hitboxes: actor.hit_shapes().collect(),
            projectiles: view.projectiles().map(|it| it.shape).collect(),
        }
    }
}

impl<G: Game> Matchup<G> {
    /// Records a move of this `length`. Each frame is played with the probes, rolled back, and
    /// played without them, so that a probe which lands changes nothing.
    pub fn trace(&mut self, played: Move, dummy: Dummy, length: Option<u32>) -> Trace {
        self.set_up(dummy);
        let (attacker, victim) = (self.attacker, self.dummy);
        let (mut poses, mut misses) = (Vec::<Pose>::new(), Vec::<Missed>::new());
        let mut before = self.sim.snapshot();
        for frame in 0..MAX_TRIAL_FRAMES {
            if poses.len() as u32 == length.unwrap_or(ENDLESS_FRAMES) {
                break;
            }
            let play = |world: &mut World<'_, G>| {
                if frame == 0 {
                    played.start(world, attacker, dummy.gap.map(|_| victim));
                    return Tick::Played;
                }
                played.release_after(frame, world, attacker);
                Tick::of(world.view(), attacker, victim)
            };
            self.sim.save(&mut before);
            self.sim.step_with(&[], |world| {
                play(world);
                self.probes.deliver(world, attacker);
            });
            let missed = self.probes.missed(self.sim.catalog(), self.sim.outputs(), attacker);
            self.sim.restore(&before).expect("the snapshot is the simulation's own");

            let mut tick = Tick::Played;
            self.sim.step_with(&[], |world| tick = play(world));
            let pose = Pose::of(self.sim.view(), attacker);
            match (tick, poses.last_mut()) {
                (Tick::Played, _) => {
                    // With no body there was nothing to probe.
                    let has_body = self.sim.view().actor(attacker).and_then(|it| it.body());
                    misses.push(has_body.map_or(Missed::default(), |_| missed));
                    poses.push(pose);
                }
                // What hits during a freeze belongs to the frame that began it.
                (Tick::Freeze, Some(last)) => {
                    let new = pose.hitboxes.into_iter().filter(|it| !last.hitboxes.contains(it));
                    last.hitboxes.extend(new.collect::<Vec<_>>());
                }
                _ => {}
            }
        }
        Trace { poses, invulnerable: self.probes.runs(misses.into_iter()) }
    }
}
