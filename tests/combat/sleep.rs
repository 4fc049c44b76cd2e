//! Each thing that must wake a body does, and each that must keep it awake does.

use std::error::Error;

use rollgas::math::{Angle, Num, Vec3};
use rollgas::*;

use crate::{at, simulation};

const RULES: &str = r#"
    tags = ["State.Hidden", "State.Dead", "Door.Bridge", "Mark.Rang", "Event.Ring"]
    game = { buttons = ["Swing"], dead_tag = "State.Dead" }
    combat.hidden_tag = "State.Hidden"
    attributes.Health.base = 10

    [effects]
    Burn = { duration = 30, period = 10, tick_on_apply = false, modifiers = [{ attribute = "Health", value = -1 }] }
    Fear = { duration = "infinite", forces_walk = "away" }
    Warmth = { duration = "infinite", grants_tags = ["Mark.Rang"] }
    Hearth = { duration = "infinite", aura = { radius = 3, apply = "Warmth", team = "others" } }

    [abilities]
    Listen = { policy = "on_spawn", duration = "infinite", waits = [{ event = "Event.Ring", actions = [{ add_tag = "Mark.Rang" }] }] }
    Count = { policy = "on_spawn", duration = "infinite", waits = [{ delay = 30, actions = [{ add_tag = "Mark.Rang" }] }] }

    [ability_sets]
    Listener.abilities = [{ ability = "Listen" }]
    Clock.abilities = [{ ability = "Count" }]
    Hearth.effects = ["Hearth"]

    [actors]
    Crate.body.speed = 6
    Guard = { body.speed = 6, ai = { sight = 5, think = 4, approach = 1 } }
    Listener = { body = {}, ability_sets = ["Listener"] }
    Clock = { body = {}, ability_sets = ["Clock"] }
    Hearth = { body = {}, ability_sets = ["Hearth"] }

    [levels]
    Bridge.walls = [{ min = [-2, 1, -2], max = [2, 2, 2], open_tag = "Door.Bridge" }, { min = [-20, -1, -20], max = [20, 0, 20] }]
    Step.walls = [{ min = [-2, 1, -2], max = [2, 2, 2] }, { min = [-20, -1, -20], max = [20, 0, 20] }]
    Plain.walls = [{ min = [-20, -1, -20], max = [20, 0, 20] }]

    [modes]
    Plain.level = "Plain"
    Step.level = "Step"
    Bridge.level = "Bridge"
"#;
const FRAMES: u32 = 60;
/// The frame on which the script acts.
const ACT: u32 = 20;

/// A match as it ended, and how many bodies slept just before the script acted and at the end.
struct Played {
    sim: Simulation,
    sleepers: [usize; 2],
}

impl Played {
    fn actor(&self, index: usize) -> ActorView<'_> {
        self.sim.view().actors().nth(index).unwrap()
    }

    fn place(&self, index: usize) -> Vec3 {
        self.actor(index).body().unwrap().position
    }

    fn has_rung(&self, index: usize) -> bool {
        self.actor(index).has(self.sim.catalog().id("Mark.Rang").unwrap())
    }
}

/// Plays a scene in three ways that must agree on every frame: plainly, with nobody ever asleep,
/// and with rollbacks both of frames that are played again and of frames that never happen.
#[track_caller]
fn play<const N: usize>(
    mode: &str,
    cast: [(&str, u8, Vec3); N],
    script: impl Fn(&mut World<'_>, [ActorId; N]),
) -> Played {
    let catalog = Catalog::parse(RULES).unwrap_or_else(|faults| panic!("{faults}"));
    let mut sim = Simulation::new(catalog, Setup::players(0).mode(mode)).unwrap();
    let mut actors = [ActorId::NONE; N];
    sim.step_with(&[], |world| {
        actors = cast.map(|(kind, team, place)| {
            let spawn = Spawn::kind(id(world, kind)).team(Team(team));
            world.spawn(spawn.at(place, Angle::ZERO)).unwrap()
        });
    });
    let step = |sim: &mut Simulation, on: u32| {
        sim.step_with(&[], |world| {
            if world.frame().0 == on {
                script(world, actors);
            }
        });
    };
    let (mut awake, mut rolled, mut before) = (sim.clone(), sim.clone(), 0);
    let mut history = History::new(&rolled, Frames(24));
    for frame in 1..FRAMES {
        before = if frame == ACT { sim.sleeping_bodies() } else { before };
        step(&mut sim, ACT);
        awake.restore(&awake.snapshot()).unwrap();
        step(&mut awake, ACT);
        let first = frame.saturating_sub(frame % 3 * 6).max(1);
        for (from, to, on) in [(frame, frame + 6, frame + 2), (first, frame + 1, ACT)] {
            history.restore(&mut rolled, Frame(from)).unwrap();
            for _ in from..to {
                step(&mut rolled, on);
                history.save(&mut rolled);
            }
        }
        assert_eq!([sim.checksum(), rolled.checksum()], [awake.checksum(); 2], "frame {frame}");
    }
    Played { sleepers: [before, sim.sleeping_bodies()], sim }
}

fn id<I: Named>(world: &World<'_>, name: &str) -> I {
    world.catalog().id(name).unwrap()
}

fn on_x(x: impl Into<Num>) -> Vec3 {
    at(x, 0, 0)
}

#[test]
fn a_body_wakes_when_it_is_pushed_and_so_does_the_one_that_it_is_pushed_into() {
    let cast = [("Crate", 0, on_x(1)), ("Crate", 0, on_x(Num::ratio(9, 5))), ("Crate", 0, on_x(9))];
    let played = play("Plain", cast, |world, [.., last]| {
        world.place(last, on_x(Num::ratio(3, 5)), Angle::ZERO);
    });
    assert_eq!(played.sleepers, [3, 3]);
    // Three bodies of 0.8 m end in a row round their middle, which is at 17/15 m.
    assert_eq!(played.place(1).x.snap(), Num::ratio(29, 15).snap());
}

#[test]
fn an_ai_sleeps_until_an_enemy_comes_in_range_and_not_for_a_friend() {
    for (team, wakes) in [(0, true), (1, false)] {
        let cast = [("Guard", 1, on_x(0)), ("Crate", team, on_x(9))];
        let played = play("Plain", cast, |world, [_, it]| world.place(it, on_x(5), Angle::ZERO));
        assert_eq!(played.sleepers, [2, if wakes { 1 } else { 2 }]);
        assert_eq!(played.place(0).x > 3.into(), wakes);
    }
}

#[test]
fn an_ai_wakes_when_one_who_is_near_turns_into_an_enemy_or_is_spawned() {
    let cast = [("Guard", 1, on_x(0)), ("Guard", 2, on_x(-15)), ("Crate", 1, on_x(4))];
    let turned = play("Plain", cast, |world, [.., it]| world.set_team(it, None));
    let spawned = play("Plain", cast, |world, _| {
        world.spawn(Spawn::kind(id(world, "Crate")).at(on_x(3), Angle::ZERO));
    });
    for played in [turned, spawned] {
        assert!(played.sleepers[0] == 3 && played.place(0).x > Num::ONE);
    }
}

#[test]
fn a_sleeper_that_is_despawned_or_killed_or_frozen_leaves_nothing_behind() {
    let cast = [("Guard", 1, on_x(0)), ("Guard", 1, on_x(1)), ("Guard", 1, on_x(-1))];
    let played = play("Plain", cast, |world, [gone, dead, frozen]| {
        world.despawn(gone);
        world.add_tag(dead, id(world, "State.Dead"));
        world.freeze(frozen, Frames(10));
        world.spawn(Spawn::kind(id(world, "Crate")).at(at(-1, 0, 4), Angle::ZERO));
    });
    assert_eq!((played.sleepers, played.place(0)), ([3, 2], on_x(1)));
    assert!(played.place(1).z > 2.into());
}

#[test]
fn effects_tick_and_waits_fire_on_time() {
    let cast = [("Crate", 0, on_x(0)), ("Listener", 0, on_x(2)), ("Clock", 0, on_x(4))];
    let played = play("Plain", cast, |world, [burnt, listener, _]| {
        world.apply(burnt, id(world, "Burn"));
        world.send_event(listener, id(world, "Event.Ring"), &Payload::default());
    });
    assert_eq!(played.sleepers, [2, 3]);
    assert_eq!(played.actor(0).attribute(played.sim.catalog().id("Health").unwrap()), 7.into());
    assert!(played.has_rung(1) && played.has_rung(2));
}

#[test]
fn an_aura_reaches_a_sleeper_and_leaves_it() {
    let cast = [("Hearth", 0, on_x(0)), ("Crate", 0, on_x(2)), ("Crate", 0, on_x(9))];
    let played = play("Plain", cast, |world, [it, ..]| world.place(it, on_x(7), Angle::ZERO));
    assert_eq!((played.sleepers, played.has_rung(1), played.has_rung(2)), ([1, 1], false, true));
}

#[test]
fn a_body_on_a_door_falls_when_that_opens() {
    let cast = [("Crate", 0, at(0, 2, 0)), ("Crate", 0, on_x(9))];
    let played = play("Bridge", cast, |world, _| {
        world.add_tag(world.view().game_actor().id(), id(world, "Door.Bridge"));
    });
    assert_eq!((played.sleepers[0], played.place(0)), (1, Vec3::ZERO));
}

#[test]
fn a_body_falls_when_the_level_under_it_changes() {
    let played = play("Step", [("Crate", 0, at(0, 2, 0))], |world, _| {
        world.load_mode(Some(id(world, "Plain")));
    });
    assert_eq!((played.sleepers, played.place(0)), ([1, 1], Vec3::ZERO));
}

#[test]
fn a_body_that_fears_someone_with_no_body_stays_awake() {
    let mut sim = simulation(RULES, 0);
    let mut actors = [ActorId::NONE; 2];
    sim.step_with(&[], |world| {
        let kind = Spawn::kind(id(world, "Crate"));
        actors =
            [kind.at(Vec3::ZERO, Angle::ZERO), Spawn::default()].map(|it| world.spawn(it).unwrap());
        world.apply_with(actors[0], id(world, "Fear"), &Payload::source(actors[1]));
    });
    (0..5).for_each(|_| sim.step(&[]));
    sim.step_with(&[], |world| world.place(actors[1], on_x(3), Angle::ZERO));
    assert_eq!(
        sim.view().actor(actors[0]).unwrap().body().unwrap().position.x.snap(),
        Num::ratio(-1, 10).snap()
    );
}

/// A game whose floor starts to rise on frame 10.
struct Lift;

impl Game for Lift {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn move_body(&self, view: View<'_, Self>, _: ActorId, stride: &Stride) -> Option<Footing> {
        let risen = Vec3 { y: Num::ONE, ..stride.position };
        (view.frame().0 >= 10).then(|| Footing::new(risen, stride.facing, true))
    }
}

#[test]
fn nobody_sleeps_in_a_game_with_its_own_controller() {
    let catalog = Catalog::parse("actors.Crate.body = {}").unwrap();
    let kind: KindId = catalog.id("Crate").unwrap();
    let mut sim = Simulation::<Lift>::with_game(catalog, Setup::players(0)).unwrap();
    sim.step_with(&[], |world| _ = world.spawn(Spawn::kind(kind).at(Vec3::ZERO, Angle::ZERO)));
    (0..10).for_each(|_| sim.step(&[]));
    assert_eq!(sim.view().actors().next().unwrap().body().unwrap().position.y, Num::ONE);
}
