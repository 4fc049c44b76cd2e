use rollgas::math::Angle;
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::{at, players, simulation};

const RULES: &str = r#"
    game.player = "Hero"
    abilities.Use.on_activate = [{ interact = true }]
    ability_sets.Hands.abilities = [{ ability = "Use" }]
    actors.Hero = { body.interacts = true, ability_sets = ["Hands"] }

    [actors.Chest]
    body.ghost = true
    interaction = { icon = "chest", name = "Old chest", description = "It creaks.", action = "Open" }
"#;

/// Two players, 1 and 2 metres from the first chest; the second chest is to the first's side.
fn vault() -> (Simulation, [ActorId; 2], [ActorId; 2]) {
    let mut sim = simulation(RULES, 2);
    let (heroes, kind) = (players(sim.view()), sim.catalog().id("Chest").unwrap());
    let mut chests = [ActorId::NONE; 2];
    sim.step_with(&[], |world| {
        world.place(heroes[0], at(0, 0, 0), Angle::ZERO);
        world.place(heroes[1], at(3, 0, 0), Angle::HALF);
        chests = [at(1, 0, 0), at(0, 0, 1)]
            .map(|place| world.spawn(Spawn::kind(kind).at(place, Angle::ZERO)).unwrap());
    });
    (sim, heroes, chests)
}

/// What one frame reports of focus and use, once it has passed the rollback checker.
fn reports(sim: &mut Simulation, script: impl Fn(&mut World<'_, ()>)) -> Vec<Output> {
    let play = Play::frames(1).script(script);
    check_rollback(&mut sim.clone(), &play).unwrap();
    play.run(sim, |_| {});
    let wanted = |it: &&Output| matches!(it, Output::Focus { .. } | Output::Interaction { .. });
    sim.outputs().iter().filter(wanted).copied().collect()
}

#[test]
fn focus_is_lost_then_gained_once_and_gives_the_prompt() {
    let (mut sim, [hero, _], [first, second]) = vault();
    let prompt = sim.view().actor(hero).unwrap().prompt().unwrap();
    assert_eq!(
        (prompt.thing, prompt.icon, prompt.name, prompt.description, prompt.action),
        (first, "chest", "Old chest", "It creaks.", "Open")
    );
    let mut turn = |facing| -> Vec<_> {
        let outputs = reports(&mut sim, |world| world.place(hero, at(0, 0, 0), facing));
        let change = |output| match output {
            Output::Focus { actor, target, gained, .. } if actor == hero => (target, gained),
            other => panic!("{other:?}"),
        };
        outputs.into_iter().map(change).collect()
    };
    assert_eq!(turn(Angle::QUARTER), [(first, false), (second, true)]);
    assert_eq!(turn(Angle::QUARTER), []);
    assert_eq!(turn(Angle::HALF), [(second, false)]);
    assert_eq!(sim.view().actor(hero).unwrap().prompt(), None);
}

#[test]
fn each_who_reaches_is_told_what_came_of_it() {
    let (mut sim, [near, far], [chest, _]) = vault();
    let reach = sim.catalog().id("Use").unwrap();
    let results = |outputs: Vec<Output>| -> Vec<_> {
        let result = |output| match output {
            Output::Interaction { actor, result, .. } => Some((actor, result)),
            _ => None,
        };
        outputs.into_iter().filter_map(result).collect()
    };
    let both =
        reports(&mut sim, |world| [far, near].into_iter().for_each(|it| world.activate(it, reach)));
    assert_eq!(results(both), [(near, Ok(chest)), (far, Err(InteractionRefusal::Taken(chest)))]);

    let turned_away = reports(&mut sim, |world| {
        world.place(far, at(3, 0, 0), Angle::ZERO);
        world.activate(far, reach);
    });
    assert_eq!(results(turned_away), [(far, Err(InteractionRefusal::NothingThere))]);
}
