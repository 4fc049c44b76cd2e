//! What a scenario cannot see of `viking`'s keep: the actors that its mode places, and the AI's choices.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rollgas::math::{Angle, Num, Vec3};
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::{at, players};

/// One catalog serves every test, so its navmeshes are built once.
static VIKING: LazyLock<Catalog> = LazyLock::new(|| Catalog::load("games/viking").unwrap());

fn id<I: Named>(name: &str) -> I {
    VIKING.id(name).unwrap()
}

/// The keep, with the first viking at a place, and too healthy to die.
fn start(place: Vec3, facing: Angle) -> (Simulation, ActorId) {
    let mut sim = Simulation::new(VIKING.clone(), Setup::players(2).mode("Keep")).unwrap();
    let [viking] = players(sim.view());
    sim.step_with(&[], |world| {
        world.place(viking, place, facing);
        ["MaxHealth", "Health"]
            .into_iter()
            .for_each(|it| world.set_base(viking, id(it), 9000.into()));
    });
    (sim, viking)
}

fn all(sim: &Simulation, kind: &str) -> Vec<ActorId> {
    sim.view().actors().filter(|it| it.kind() == Some(id(kind))).map(|it| it.id()).collect()
}

fn body(sim: &Simulation, actor: ActorId) -> views::Body {
    sim.view().actor(actor).unwrap().body().unwrap()
}

fn draugr_at(sim: &Simulation, post: Vec3) -> ActorId {
    all(sim, "KeepDraugr").into_iter().find(|&it| body(sim, it).position == post).unwrap()
}

fn wait(sim: &mut Simulation, frames: u32) {
    (0..frames).for_each(|_| sim.step(&[]));
}

fn press(sim: &mut Simulation, button: &str) {
    sim.step(&[Pad::default().holding(id(button)).into()]);
    sim.step(&[]);
}

#[test]
fn the_bonfire_raises_the_draugr_and_heals_the_warden_but_does_not_raise_it() {
    let (mut sim, _) = start(at(-16, 0, -15), -Angle::QUARTER);
    let rest = |sim: &mut Simulation| {
        press(sim, "Interact");
        wait(sim, 24);
    };
    let hurt = |sim: &mut Simulation, actor: ActorId, health: i32| {
        sim.step_with(&[], |world| world.set_base(actor, id("Health"), health.into()));
    };
    let warden = all(&sim, "Warden")[0];
    hurt(&mut sim, warden, 1);
    rest(&mut sim);
    let (warden, draugr) = (all(&sim, "Warden")[0], all(&sim, "KeepDraugr")[0]);
    assert_eq!(sim.view().actor(warden).unwrap().attribute(id("Health")), 600.into());

    hurt(&mut sim, warden, 0);
    hurt(&mut sim, draugr, 0);
    // The dead lie for 90 frames.
    wait(&mut sim, 92);
    assert_eq!([all(&sim, "Warden").len(), all(&sim, "KeepDraugr").len()], [0, 6]);
    rest(&mut sim);
    assert_eq!([all(&sim, "Warden").len(), all(&sim, "KeepDraugr").len()], [0, 7]);
    assert!(sim.view().solids().filter(|it| it.open_tag.is_some()).all(|it| it.is_open));
}

#[test]
fn stairs_and_the_ramp_join_every_post_to_the_bonfire() {
    let (sim, _) = start(at(-16, 0, -15), Angle::ZERO);
    let walker = sim.view().actor(all(&sim, "KeepDraugr")[0]).unwrap();
    let island = |feet: Vec3| {
        let holds = |it: &views::NavPolygon| {
            let spans = |axis: fn(&Vec3) -> Num, margin: Num| {
                it.corners.iter().any(|it| axis(it) <= axis(&feet) + margin)
                    && it.corners.iter().any(|it| axis(it) >= axis(&feet) - margin)
            };
            spans(|it| it.x, Num::ZERO)
                && spans(|it| it.y, Num::HALF)
                && spans(|it| it.z, Num::ZERO)
        };
        walker.navmesh().find(holds).unwrap().island
    };
    let bodies = sim.view().actors().filter_map(|it| it.body());
    assert_eq!(bodies.map(|it| island(it.position)).collect::<BTreeSet<_>>().len(), 1);
}

#[test]
fn a_draugr_follows_a_viking_that_it_has_lost_sight_of() {
    let (mut sim, viking) = start(at(-4, 0, -11), Angle::ZERO);
    let (draugr, [_, friend]) = (draugr_at(&sim, at(-2, 0, -7)), players(sim.view()));
    // From the bonfire he would be seen through the gate.
    sim.step_with(&[], |world| world.place(friend, at(18, 4, 1), Angle::ZERO));
    wait(&mut sim, 21);
    assert_eq!(body(&sim, draugr).lock, Some(viking));
    // The west rampart is now between them, and the way round is through the gate.
    sim.step_with(&[], |world| world.place(viking, at(-13, 0, -8), Angle::ZERO));
    wait(&mut sim, 21);
    assert_eq!(body(&sim, draugr).lock, None);
    wait(&mut sim, 280);
    assert_eq!(body(&sim, draugr).lock, Some(viking));
}

#[test]
fn a_draugr_circles_and_mixes_single_blows_with_a_string() {
    let (mut sim, viking) = start(at(-18, 0, -10), Angle::ZERO);
    let mut draugr = None;
    sim.step_with(&[], |world| {
        // Out of every other draugr's sight, and too steady to be pushed off the cliff.
        world.add_tag(viking, id("State.HyperArmor"));
        let spawn = Spawn::kind(id("KeepDraugr")).team(Team(1)).at(at(-16, 0, -10), Angle::HALF);
        draugr = world.spawn(spawn);
    });
    let (draugr, mut moves, mut aside) = (draugr.unwrap(), String::new(), Num::ZERO);
    for _ in 0..900 {
        sim.step(&[]);
        moves.extend(sim.outputs().iter().filter_map(|it| match *it {
            Output::Activation { actor, ability, result: Ok(_), .. } if actor == draugr => {
                Some(format!("{} ", VIKING.name(ability)))
            }
            _ => None,
        }));
        let apart = body(&sim, draugr).position - body(&sim, viking).position;
        aside = aside.max(apart.z.abs());
    }
    assert!(moves.contains("Claw Claw Claw") && moves.contains("Claw Claw Lunge"), "{moves}");
    // It began on the line z = 0 from him, and only circling takes it off that.
    assert!(aside > Num::HALF, "{aside}");
}

#[test]
fn the_lock_goes_to_the_wardens_parts() {
    let (mut sim, viking) = start(at(Num::ratio(9, 2), 3, 10), Angle::QUARTER);
    press(&mut sim, "LockOn");
    let parts = [(); 3].map(|()| {
        press(&mut sim, "LockRight");
        VIKING.name(body(&sim, viking).lock_part.unwrap())
    });
    assert_eq!(BTreeSet::from(parts), BTreeSet::from(["Part.Arm", "Part.Head", "Part.Leg"]));
}

#[test]
fn a_fight_in_the_hall_and_the_yard_rolls_back() {
    let (mut sim, viking) = start(at(4, 2, 12), Angle::QUARTER);
    let [_, friend] = players(sim.view());
    sim.step_with(&[], |world| world.place(friend, at(4, 0, -11), Angle::ZERO));
    check_rollback(&mut sim, &Play::frames(200)).unwrap();
    let health = |actor| sim.view().actor(actor).unwrap().attribute(id("Health"));
    assert!(health(viking) < 9000.into() && health(friend) < 100.into());
}

#[test]
fn fifty_enemies_in_the_yard_fight_and_roll_back_without_allocating() {
    let (mut sim, viking) = start(at(-1, 0, -11), Angle::ZERO);
    let draugr = Spawn::kind(id("KeepDraugr")).team(Team(1));
    sim.step_with(&[], |world| {
        for n in world.view().actors().filter(|it| it.team() == Some(Team(1))).count() as i32..50 {
            world.spawn(draugr.at(at(2 + n % 6, 0, n / 6 - 15), Angle::HALF)).unwrap();
        }
    });
    wait(&mut sim, 120);
    let mut saved = sim.snapshot();
    let allocations = allocation_counter::measure(|| {
        for _ in 0..120 {
            sim.save(&mut saved);
            sim.step(&[]);
            sim.restore(&saved).unwrap();
            sim.step(&[]);
        }
    });
    assert_eq!(allocations.count_total, 0);
    let hunters =
        all(&sim, "KeepDraugr").into_iter().filter(|&it| body(&sim, it).lock == Some(viking));
    assert!(hunters.count() >= 30);
}
