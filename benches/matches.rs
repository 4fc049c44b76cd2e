//! The busy matches of whole games that the benchmarks play.

use rollgas::math::{Angle, Num, Vec3};
use rollgas::rules::{Region, Rules};
use rollgas::{
    ActorId, Catalog, Frame, Frames, InputLog, KindId, Named, Output, Pad, Setup, Simulation,
    Spawn, Team, World,
};
use rollgas_cli::{bot_match, load_game};

use crate::ours::{RollgasPeer, rules_from};

/// A state, and the input that is played from it.
pub struct Match {
    pub start: Simulation,
    pub log: InputLog,
}

impl Match {
    fn of_bots(start: Simulation, frames: u32) -> Self {
        Self { log: bot_match(&start, Some(Frames(frames))), start }.checked()
    }

    /// Asserts that enough hits land. A match without hits would be fast, and would measure
    /// nothing.
    fn checked(self) -> Self {
        let (mut sim, mut hits) = (self.start.clone(), 0);
        for inputs in self.inputs() {
            sim.step(&inputs);
            hits += sim.outputs().iter().filter(|it| matches!(it, Output::Hit(_))).count();
        }
        assert!(hits >= self.log.frames().0 as usize / 200, "only {hits} hits land");
        self
    }

    pub fn inputs(&self) -> Vec<Vec<rollgas::Input>> {
        (0..self.log.frames().0).map(|frame| self.log.inputs(Frame(frame)).collect()).collect()
    }

    pub fn peer(&self) -> RollgasPeer<()> {
        RollgasPeer::new(self.start.clone(), self.inputs())
    }
}

/// A minute of `duel` between bots.
pub fn duel() -> Match {
    Match::of_bots(begin(built_in("duel"), Setup::players(2)), 3600)
}

/// Ten seconds of a `viking` raid with 4 bots and 50 enemies, on a bare floor of 20 m. Nobody can die.
pub fn viking() -> Match {
    viking_with(|_| {})
}

pub fn viking_with(edit: impl FnOnce(&mut Rules)) -> Match {
    let mut rules = built_in("viking");
    (rules.combat.level, rules.combat.arena) = (None, Some(ring(10)));
    edit(&mut rules);
    let mut sim = begin(rules, Setup::players(4).mode("Raid"));
    sim.step_with(&[], |world| {
        add_enemies(world, "Draugr", 50, |index| [4 + index % 5, index / 5 - 5])
    });
    (0..240).for_each(|_| sim.step(&[]));
    Match::of_bots(sim, 600)
}

/// The same on the keep. The bots are in its yard, and the enemies that are added stand round them.
pub fn keep() -> Match {
    keep_with(|_| {})
}

pub fn keep_with(edit: impl FnOnce(&mut Rules)) -> Match {
    let mut rules = built_in("viking");
    edit(&mut rules);
    let mut sim = begin(rules, Setup::players(4).mode("Keep"));
    sim.step_with(&[], |world| {
        let players: Vec<_> = world.view().players().map(|it| it.id()).collect();
        for (index, player) in (0..).zip(players) {
            world.place(
                player,
                Vec3::new((-1 + index % 2).into(), Num::ZERO, (index / 2 - 11).into()),
                Angle::ZERO,
            );
        }
        add_enemies(world, "KeepDraugr", 50, |index| [2 + index % 6, index / 6 - 15]);
    });
    (0..240).for_each(|_| sim.step(&[]));
    let fighting =
        sim.view().actors().filter(|it| it.body().is_some_and(|it| it.lock.is_some())).count();
    assert!(fighting >= 40, "only {fighting} enemies have found the players");
    Match::of_bots(sim, 600)
}

/// Ten seconds of a `viking` raid with 4 bots and 12 enemies, in a clearing among more enemies who
/// stand 3 m apart and have seen nobody.
pub fn among_sleepers(sleepers: u16) -> Match {
    const CLEARING: i32 = 30;
    let mut rules = built_in("viking");
    (rules.combat.level, rules.combat.arena) = (None, Some(ring(200)));
    rules.limits.actors += sleepers;
    let mut sim = begin(rules, Setup::players(4).mode("Raid"));
    sim.step_with(&[], |world| {
        add_enemies(world, "Draugr", 12, |index| [4 + index % 3, index / 3 - 2]);
        let lattice = (-50..=50).flat_map(|x| (-50..=50).map(move |z| [3 * x, 3 * z]));
        let mut places: Vec<_> = lattice.map(|[x, z]| (x * x + z * z, x, z)).collect();
        places.sort_unstable();
        let spawn = Spawn::kind(id(world, "Draugr")).team(Team(1));
        let outside = places.into_iter().filter(|it| it.0 > CLEARING * CLEARING);
        for (_, x, z) in outside.take(sleepers.into()) {
            world.spawn(spawn.at(on_floor(x, z), Angle::HALF)).expect("there is room");
        }
    });
    (0..240).for_each(|_| sim.step(&[]));
    Match::of_bots(sim, 600)
}

/// So many bodies on one spot in a room of 6 m, a frame after they have come.
pub fn pile(bodies: u16) -> Simulation {
    let mut rules = horde_rules(bodies);
    rules.combat.arena = Some(ring(3));
    let mut sim = begin(rules, Setup::players(0));
    sim.step_with(&[], |world| {
        let spawn = Spawn::kind(id(world, "Bystander")).at(Vec3::ZERO, Angle::ZERO);
        (0..bodies).for_each(|_| _ = world.spawn(spawn).expect("there is room"));
    });
    sim
}

fn on_floor(x: i32, z: i32) -> Vec3 {
    Vec3::new(x.into(), Num::ZERO, z.into())
}

/// Makes the enemies up to a `count`, each at its x and z, and makes everyone immortal.
fn add_enemies(world: &mut World<'_>, kind: &str, count: i32, place: impl Fn(i32) -> [i32; 2]) {
    let enemies = world.view().actors().filter(|it| it.team() == Some(Team(1))).count() as i32;
    let spawn = Spawn::kind(id(world, kind)).team(Team(1));
    for [x, z] in (enemies..count).map(place) {
        world.spawn(spawn.at(on_floor(x, z), Angle::HALF)).expect("there is room");
    }
    world.for_each_actor(make_immortal);
}

/// Ten seconds of `deathmatch` in which 8 players in a ring strafe and fire rifles that never run dry.
pub fn gunfight() -> Match {
    let mut sim = begin(built_in("deathmatch"), Setup::players(8).mode("FreeForAll"));
    // Past the warm-up and the spawn protection.
    (0..480).for_each(|_| sim.step(&[]));
    sim.step_with(&[], |world| {
        let players: Vec<_> = world.view().players().map(|it| it.id()).collect();
        for (index, player) in (0..).zip(players) {
            let outward = Angle::from_degrees((45 * index).into());
            let centre = Vec3::new(5.into(), Num::ZERO, Num::ZERO);
            world.place(player, centre + outward.direction() * Num::from(3), outward + Angle::HALF);
            world.add_stat(player, id(world, "Magazine.Rifle"), 1_000_000);
            make_immortal(world, player);
        }
    });
    let fire = Pad::default().holding(sim.catalog().id("Fire").expect("the game has the button"));
    let mut log = InputLog::new(8);
    for frame in 0..600 {
        let strafing = fire.stick(if frame / 20 % 2 == 0 { 60 } else { -60 }, 0);
        log.push((0..8).map(|index| {
            let mut pad = strafing;
            pad.aim_yaw = Angle::from_degrees((45 * index).into()) + Angle::HALF;
            pad
        }));
    }
    Match { start: sim, log }.checked()
}

/// Two teams on a chessboard of 2 m squares, two seconds into their fight. They start in pairs,
/// since with four foes equally near, all would chase the lowest and few would meet.
pub fn horde(actors: u16) -> RollgasPeer<()> {
    let mut sim = grid_of("Brawler", actors);
    let mut hits = 0;
    for _ in 0..120 {
        sim.step(&[]);
        hits += sim.outputs().iter().filter(|it| matches!(it, Output::Hit(_))).count();
    }
    assert!(hits >= usize::from(actors) * 3 / 4, "only {hits} hits land");
    RollgasPeer::new(sim, Vec::new())
}

/// Bodies that stand where a horde starts, and do nothing.
pub fn bystanders(actors: u16) -> RollgasPeer<()> {
    RollgasPeer::new(grid_of("Bystander", actors), Vec::new())
}

fn horde_rules(actors: u16) -> Rules {
    rules_from(include_str!("horde.toml"), actors)
}

fn grid_of(kind: &str, actors: u16) -> Simulation {
    let mut sim = begin(horde_rules(actors), Setup::players(0));
    sim.step_with(&[], |world| {
        let (kind, side): (KindId, _) = (id(world, kind), i32::from(actors.isqrt() / 2 * 2));
        for (x, z) in (0..actors.into()).map(|index: i32| (index % side, index / side)) {
            let place = Vec3::new(Num::ratio(4 * x - x % 2, 2), Num::ZERO, (2 * z).into());
            let team = Team(((x + z) % 2) as u8);
            world
                .spawn(Spawn::kind(kind).team(team).at(place, Angle::ZERO))
                .expect("there is room");
        }
    });
    sim
}

pub fn built_in(game: &str) -> Rules {
    load_game::<()>(game).expect("it is built in").rules().clone()
}

pub fn begin(rules: Rules, setup: Setup) -> Simulation {
    let catalog = Catalog::bake(rules).expect("the rules are sound");
    Simulation::new(catalog, setup.seed(1)).expect("the set-up suits the rules")
}

fn ring(reach: i32) -> Region {
    let mut ring = Region::default();
    (ring.min, ring.max) = ([-reach, 0, -reach].map(Num::from), [reach, 10, reach].map(Num::from));
    ring
}

fn id<I: Named>(world: &World<'_>, name: &str) -> I {
    world.catalog().id(name).expect("the game has it")
}

fn make_immortal(world: &mut World<'_>, actor: ActorId) {
    for name in ["MaxHealth", "Health"] {
        world.set_base(actor, id(world, name), 1_000_000.into());
    }
}
