//! A match on a model, played with the laws checked on every frame.

use rollgas::math::{Angle, Num, Vec3};
use rollgas::testing::Laws;
use rollgas::*;

use crate::model::{Model, Point, at, mm};

/// A hero walks 0.1 m a frame. A jump of 6 m/s rises by 0.1 m on its first frame, and by 1/120 m less
/// on each after that, so by 0.65 m in all.
const CAST: &str = r#"
    tags = ["Event.Land", "Door.Gate", "State.Crouched"]
    combat = { landing_event = "Event.Land", crouch_tag = "State.Crouched" }

    [abilities]
    Jump.on_activate = [{ launch = [0, 6, 0] }]
    Hurl.on_activate = [{ launch = [10000, 0, 0] }]
    Lunge.timeline = "Lunge"

    [timelines]
    Lunge.sections = [{ length = 10, root_motion = [{ frames = [1, 10], by = [4, 0, 0] }] }]

    [ability_sets]
    Moves.abilities = [{ ability = "Jump" }, { ability = "Hurl" }, { ability = "Lunge" }]

    [actors]
    Hero = { body.speed = 6, ability_sets = ["Moves"] }
    Boss = { body = { speed = 6, width = 2.4, height = 3, weight = 50 }, ability_sets = ["Moves"] }
    Post.body.weight = 10000
"#;

/// Only a game that has an AI pays for a navmesh.
pub const SEEKER: &str =
    "actors.Seeker = { body.speed = 6, ai = { hearing = 1000, approach = 1 } }\n";

pub struct Yard {
    pub sim: Simulation,
    laws: Laws,
    /// The height of each landing so far.
    pub landings: Vec<Num>,
}

impl Yard {
    pub fn new(model: &Model) -> Self {
        Self::with_rules(&model.rules(), "")
    }

    pub fn with_rules(level: &str, more: &str) -> Self {
        let files = [("cast.toml", CAST), ("level.toml", level), ("more.toml", more)];
        let catalog =
            Catalog::parse_for::<()>(&files.map(|(name, text)| SourceFile::new(name, text)));
        let sim = Simulation::new(catalog.unwrap_or_else(|it| panic!("{it}")), Setup::players(0))
            .unwrap();
        Self { laws: Laws::new(&sim), sim, landings: Vec::new() }
    }

    pub fn step(&mut self, script: impl FnOnce(&mut World<'_>)) {
        self.sim.step_with(&[], script);
        self.laws.check(&self.sim).unwrap();
        self.landings.extend(self.sim.outputs().iter().filter_map(|it| match it {
            Output::Event { magnitude, .. } => Some(*magnitude),
            _ => None,
        }));
    }

    pub fn spawn(&mut self, kind: &str, place: Point) -> ActorId {
        self.spawn_for(0, kind, place)
    }

    /// A heavy body that does nothing, on the other team.
    pub fn goal(&mut self, place: Point) -> ActorId {
        self.spawn_for(1, "Post", place)
    }

    pub fn spawn_for(&mut self, team: u8, kind: &str, place: Point) -> ActorId {
        let (spawn, mut actor) = (Spawn::kind(self.sim.catalog().id(kind).unwrap()), None);
        self.step(|world| actor = world.spawn(spawn.team(Team(team)).at(at(place), Angle::ZERO)));
        actor.unwrap()
    }

    pub fn actor(&self, actor: ActorId) -> ActorView<'_> {
        self.sim.view().actor(actor).unwrap()
    }

    pub fn body(&self, actor: ActorId) -> views::Body {
        self.actor(actor).body().unwrap()
    }

    /// Holds the stick for some frames, and returns the body after each.
    pub fn walk(&mut self, actor: ActorId, [x, z]: [i8; 2], frames: usize) -> Vec<views::Body> {
        let step = |_| {
            self.step(|world| world.set_pad(actor, Pad::default().stick(x, z)));
            self.body(actor)
        };
        (0..frames).map(step).collect()
    }

    pub fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.step(|_| {}));
    }

    pub fn activate(&mut self, actor: ActorId, ability: &str) {
        let ability = self.sim.catalog().id(ability).unwrap();
        self.step(|world| world.activate(actor, ability));
    }

    pub fn hit(&mut self, attacker: ActorId, hit: &str, victim: ActorId) {
        let hit = self.sim.catalog().id(hit).unwrap();
        self.step(|world| world.hit(victim, hit, &Payload::source(attacker)));
    }

    /// Plays until an actor is within 1.1 m of another, and says whether it got there in time.
    pub fn reaches(&mut self, seeker: ActorId, goal: ActorId, frames: usize) -> bool {
        (0..frames).any(|_| {
            self.wait(1);
            self.body(seeker).position.distance(self.body(goal).position) <= mm(1100)
        })
    }

    /// Asserts that an actor's feet are within a millimetre of a place.
    #[track_caller]
    pub fn assert_at(&self, actor: ActorId, place: Point) {
        assert_near(self.body(actor).position, at(place));
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) <= mm(1), "{found:.4} is not {expected:.4}");
}
