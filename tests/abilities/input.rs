//! From held buttons to activations.

use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::{player, scenario, simulation};

#[test]
fn a_held_button_presses_once_and_fires_once_a_cooldown_whatever_is_mispredicted() {
    let mut sim = simulation::<()>(
        r#"
        tags = ["Presses", "Shots"]
        game = { buttons = ["A"], player = "Hero", input_buffer = 4 }
        actors.Hero.ability_sets = ["Kit"]
        ability_sets.Kit.abilities = [{ ability = "Tap", input = "A" }, { ability = "Fire", input = "A" }]
        abilities.Tap.on_activate = [{ add_stat = "Presses" }]
        abilities.Fire = { policy = "while_held", cooldown = 10, on_activate = [{ add_stat = "Shots" }] }
    "#,
        1,
    );
    let pad = Pad::default().holding(sim.catalog().id("A").unwrap());
    check_rollback(&mut sim, &Play::frames(600).inputs(|_, _| pad)).unwrap();
    let counts = ["Presses", "Shots"].map(|it| player(&sim, 0).stat(sim.catalog().id(it).unwrap()));
    assert_eq!(counts, [1, 60]);
}

#[test]
fn held_comes_before_pressed_and_an_ability_does_not_see_the_press_that_started_it() {
    scenario(
        r#"
        game.buttons = ["A", "B"]
        attributes.Stamina = { base = 1 }
        abilities.Tap.costs = [{ attribute = "Stamina" }]
        abilities.Hold = { policy = "while_held", duration = 60, costs = [{ attribute = "Stamina" }], waits = [{ on = "press", actions = [{ end = true }] }] }
        ability_sets.Kit.abilities = [{ ability = "Tap", input = "A" }, { ability = "Hold", input = "B" }]
        [scenario]
        actors.a.ability_sets = ["Kit"]
        steps = [
          { frame = 0, actor = "a", press = ["A", "B"] },
          { frame = 3, actor = "a", release = "B" }, { frame = 4, actor = "a", press = "B" },
        ]
        expect = [
          { frame = 0, actor = "a", results = { Hold = "ok", Tap = "cost" } },
          { frame = 3, actor = "a", running = ["Hold"] },
          { frame = 4, actor = "a", running = [], results.Hold = [] },
        ]
    "#,
    );
}

#[test]
fn a_buffered_press_lasts_exactly_its_time_and_reports_one_refusal() {
    scenario(
        r#"
        game = { buttons = ["A"], input_buffer = 3 }
        abilities.Jab.cooldown = 10
        ability_sets.Kit.abilities = [{ ability = "Jab", input = "A" }]
        [scenario]
        actors = { timely.ability_sets = ["Kit"], early.ability_sets = ["Kit"] }
        steps = [
          { frame = 0, actor = "timely", activate = "Jab" }, { frame = 7, actor = "timely", press = "A" },
          { frame = 0, actor = "early", activate = "Jab" }, { frame = 6, actor = "early", press = "A" },
        ]
        expect = [
          { frame = 7, actor = "timely", results.Jab = "cooldown" },
          { frame = 8, actor = "timely", results.Jab = [] },
          { frame = 10, actor = "timely", results.Jab = "ok" },
          { frame = 10, actor = "early", results.Jab = [] },
        ]
    "#,
    );
}

#[test]
fn a_press_that_a_wait_takes_is_used_up_even_after_a_freeze() {
    scenario(
        r#"
        game = { buttons = ["A"], input_buffer = 5 }
        abilities.Toggle = { duration = "infinite", waits = [{ on = "press", actions = [{ end = true }] }] }
        ability_sets.Kit.abilities = [{ ability = "Toggle", input = "A" }]
        [scenario]
        actors = { a.ability_sets = ["Kit"], frozen.ability_sets = ["Kit"] }
        steps = [
          { frame = 0, actor = "a", activate = "Toggle" }, { frame = 2, actor = "a", press = "A" },
          { frame = 0, actor = "frozen", activate = "Toggle", freeze = 9 }, { frame = 2, actor = "frozen", press = "A" },
        ]
        expect = [
          { frame = 3, actor = "a", running = [] },
          { frame = 9, actor = "frozen", running = ["Toggle"] },
          { frame = 10, actor = "frozen", running = [] },
          { frame = 11, actor = "frozen", running = [] },
        ]
    "#,
    );
}

#[test]
fn the_blocking_tag_stops_all_input_and_empties_the_buffer() {
    scenario(
        r#"
        tags = ["Menu"]
        game = { buttons = ["A", "B", "C"], input_buffer = 9, input_blocked_tag = "Menu" }
        abilities = { Jab.cooldown = 4, Kick = {}, Fire.policy = "while_held" }
        ability_sets.Kit.abilities = [{ ability = "Jab", input = "A" }, { ability = "Kick", input = "B" }, { ability = "Fire", input = "C" }]
        [scenario]
        actors.a.ability_sets = ["Kit"]
        steps = [
          { frame = 0, actor = "a", activate = "Jab" }, { frame = 1, actor = "a", press = "A" },
          { frame = 2, actor = "a", add_tag = "Menu", press = ["B", "C"] },
          { frame = 3, actor = "a", activate = "Kick" }, { frame = 4, actor = "a", remove_tag = "Menu" },
        ]
        expect = [
          { frame = 2, actor = "a", results = { Kick = [], Fire = [] } },
          { frame = 3, actor = "a", results.Kick = "ok" },
          { frame = 4, actor = "a", results = { Jab = [], Kick = [], Fire = "ok" } },
        ]
    "#,
    );
}

#[test]
fn a_death_that_blocks_input_comes_before_that_frames_press() {
    scenario(
        r#"
        tags = ["Died", "Dead"]
        game = { buttons = ["A"], input_blocked_tag = "Dead" }
        abilities = { Jab = {}, Death = { triggers = [{ event = "Died" }], duration = 9, owned_tags = ["Dead"] } }
        ability_sets.Kit.abilities = [{ ability = "Jab", input = "A" }, { ability = "Death" }]
        [scenario]
        actors.a.ability_sets = ["Kit"]
        steps = [{ frame = 0, actor = "a", event = "Died" }, { frame = 1, actor = "a", press = "A" }]
        expect = [{ frame = 1, actor = "a", results = { Death = "ok", Jab = "tags" } }]
    "#,
    );
}

#[test]
fn input_starts_every_net_policy_but_server_initiated() {
    let mut sim = simulation::<()>(
        r#"
        game.buttons = ["A"]
        abilities = { Mine.net = "local_only", Predicted = {}, Sure.net = "server_only", Told.net = "server_initiated" }
    "#,
        1,
    );
    let (catalog, hero) = (sim.catalog().clone(), player(&sim, 0).id());
    let button = catalog.id("A").unwrap();
    sim.step_with(&[Pad::default().holding(button).into()], |world| {
        catalog.ids().for_each(|it| _ = world.grant(hero, Grant::ability(it).input(button)));
        world.activate(hero, catalog.id("Told").unwrap());
    });
    let results = sim.outputs().iter().filter_map(|output| match *output {
        Output::Activation { ability, result, .. } => Some((catalog.name(ability), result.is_ok())),
        _ => None,
    });
    assert_eq!(
        results.collect::<Vec<_>>(),
        [("Told", true), ("Mine", true), ("Predicted", true), ("Sure", true), ("Told", false)]
    );
}

#[test]
fn an_ability_that_is_granted_twice_on_one_button_starts_once_for_a_press() {
    scenario(
        r#"
        game.buttons = ["A"]
        abilities.Dash = { cooldown = 99, charges = 3 }
        ability_sets.Boots.abilities = [{ ability = "Dash", input = "A" }]
        ability_sets.Cloak.abilities = [{ ability = "Dash", input = "A" }]
        [scenario]
        actors.a.ability_sets = ["Boots", "Cloak"]
        steps = [
          { frame = 0, actor = "a", press = "A" }, { frame = 1, actor = "a", release = "A" },
          { frame = 2, actor = "a", revoke = "Boots", press = "A" },
        ]
        expect = [{ frame = 0, actor = "a", charges.Dash = 2 }, { frame = 2, actor = "a", charges.Dash = 1 }]
    "#,
    );
}
