//! Tests that need a whole state, and reach inside it.

mod model;
mod room;
mod validation;

use super::*;
use crate::api::{Payload, Setup, Simulation};
use crate::data::catalog::Catalog;

const RULES: &str = r#"
    tags = ["A", "B", "C"]
    game.buttons = ["X", "Y"]
    limits = { actors = 7, effects = 3, executions = 4, grants = 5, victims = 6, requests = 9, projectiles = 8 }
    attributes = { Armor = {}, Power.base = 2, Ward = {} }
    abilities.Rest = { duration = 9, cooldown = 9 }
    abilities.Swing = { timeline = "Swing", cooldown = 9, waits = [{ delay = 9 }, { delay = 8 }, { delay = 7 }] }
    timelines.Swing.sections = [
      { name = "One", length = 9, windows = [{ frames = [1, 9], tags = ["A"] }] },
      { name = "Two", length = 9 },
    ]
    ability_sets.Kit.abilities = [{ ability = "Rest" }, { ability = "Swing" }]
    items = { Axe = {}, Bow = {}, Club = {} }
    pawns.Knight.body.height = 2
    hits.Blast.sphere.radius = 1
    actors.Wolf = {}

    [effects.Aegis]
    duration = 9
    grants_tags = ["B"]
    stacking.limit = 2
    modifiers = [
      { attribute = "Armor", value = 1 },
      { attribute = "Armor", value = 2 },
      { attribute = "Ward", value = "source.Power * caller.Size", snapshot = false },
    ]
"#;

const HERO: Slot = Slot(1);
const RIVAL: Slot = Slot(2);

/// After two frames. The hero runs `Rest` and `Swing`, and has the rival's `Aegis`. Slot 3 has been
/// freed, and slot 4 holds a wolf.
fn played() -> Simulation {
    let catalog = Catalog::parse(RULES).unwrap();
    let mut sim = Simulation::new(catalog.clone(), Setup::players(2)).unwrap();
    let [hero, rival] = [HERO, RIVAL].map(|slot| sim.state.id(slot));
    let mut wolves = [ActorId::NONE; 2];
    sim.step_with(&[], |world| {
        wolves = wolves.map(|_| world.spawn(catalog.id::<KindId>("Wolf").unwrap()).unwrap());
        world.grant(hero, catalog.id::<AbilitySetId>("Kit").unwrap());
        catalog.ids().for_each(|ability| world.activate(hero, ability));
        let payload = Payload::source(rival).caller(catalog.id("Size").unwrap(), Num::ONE);
        world.apply_with(hero, catalog.id("Aegis").unwrap(), &payload);
    });
    sim.step_with(&[], |world| world.despawn(wolves[0]));
    sim
}
