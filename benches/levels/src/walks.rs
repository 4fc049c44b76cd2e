//! Seeded walking, rolling, jumping and being launched never ends inside the mesh, or through it.

use rollgas::math::{Angle, RandomStream};
use rollgas::views::NavPolygon;
use rollgas::{ButtonId, Game, Input, Pad, Simulation};

use crate::judge::Judge;
use crate::stage::{Stage, random_place};

/// The walkers are put down together somewhere new this often.
const SCENE: u32 = 900;

pub struct Walks {
    navmesh: Vec<NavPolygon>,
    random: RandomStream,
    buttons: Vec<ButtonId>,
    pads: Vec<Pad>,
}

impl Walks {
    pub fn new(stage: &Stage, walkers: usize) -> Self {
        let (navmesh, buttons) = (stage.navmesh("Seeker"), stage.catalog.ids().collect());
        Self {
            navmesh,
            random: RandomStream::new(1, 0, 0),
            buttons,
            pads: vec![Pad::default(); walkers],
        }
    }

    pub fn step<G: Game<Input = ()>>(&mut self, sim: &mut Simulation<G>) {
        let random = &mut self.random;
        let mut next = |pad: &mut Pad| {
            if random.below(40) == 0 {
                *pad = pad.stick(random.next_u32() as i8, random.next_u32() as i8);
            }
            let button = self.buttons.get(random.below(300) as usize);
            Input::from(button.map_or(*pad, |&it| pad.holding(it)))
        };
        let inputs: Vec<_> = self.pads.iter_mut().map(&mut next).collect();
        let place =
            sim.frame().0.is_multiple_of(SCENE).then(|| random_place(&self.navmesh, random).0);
        sim.step_with(&inputs, |world| {
            let players: Vec<_> = world.view().players().map(|it| it.id()).collect();
            players
                .into_iter()
                .zip(place.iter().cycle())
                .for_each(|(it, &at)| world.place(it, at, Angle::ZERO));
        });
    }
}

pub fn check(stage: &Stage, frames: u32) -> bool {
    let (judge, mut walks, mut sim) = (Judge::new(stage), Walks::new(stage, 3), stage.start(3));
    let (mut faults, mut airborne, mut put_back) = (0, 0, 0);
    for frame in 0..frames {
        let before: Vec<_> = sim.view().players().filter_map(|it| it.body()).collect();
        walks.step(&mut sim);
        for (body, before) in sim.view().players().filter_map(|it| it.body()).zip(before) {
            let is_idle = body.position == before.position;
            let fault = match body.position {
                feet if judge.is_inside(feet) => Some("is inside the mesh"),
                feet if !body.teleported && judge.has_crossed(before.position, feet) => {
                    Some("went through the mesh")
                }
                // A body that another has just pushed off a ledge falls on the next frame.
                feet if !body.airborne && is_idle && judge.is_afloat(feet) => {
                    Some("stands on nothing")
                }
                _ => None,
            };
            if let Some(fault) = fault.filter(|_| faults < 10) {
                println!(
                    "frame {frame}: a body {fault}, from {} to {}",
                    before.position, body.position
                );
            }
            faults += u32::from(fault.is_some());
            airborne += u64::from(body.airborne);
            put_back += u32::from(body.teleported && !frame.is_multiple_of(SCENE));
        }
    }
    let airborne = 100 * airborne / 3 / u64::from(frames);
    println!(
        "{frames} frames of 3 bodies, {airborne}% in the air, {put_back} falls out of the level: {faults} faults"
    );
    faults == 0
}
