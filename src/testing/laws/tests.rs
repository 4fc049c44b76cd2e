//! Each law is broken on purpose, by writing the state as no step would.

use super::*;
use crate::api::Setup;
use crate::base::ids::Slot;
use crate::base::math::Num;
use crate::data::catalog::Catalog;
use crate::state::*;

const HERO: Slot = Slot(1);
const RULES: &str = r#"
    tags = ["Dead", "Death", "Lit", "Wet"]
    game.dead_tag = "Dead"
    death.ability = "Death"
    attributes.Health = { base = 10, min = 0, on_empty = "Death" }
    effects.Torch = { duration = "infinite", grants_tags = ["Lit"], remove_when = "Wet" }
    abilities.Death.triggers = [{ event = "Death" }]
    abilities.Glow = { policy = "on_spawn", duration = "infinite" }
    ability_sets.Kit = { abilities = [{ ability = "Death" }, { ability = "Glow" }], effects = ["Torch"] }
    pawns.Hero.ability_sets = ["Kit"]
    modes.Only = { pawn = "Hero", time_limit = 3 }
    combat.walls = [{ min = [2, 0, -1], max = [4, 3, 1] }]
"#;

/// The law that fails when `spoil` is done to the state after frame 31.
fn broken_by(spoil: impl FnOnce(&mut State, &Catalog)) -> Option<Law> {
    let catalog = Catalog::parse(RULES).unwrap();
    let mut sim = Simulation::new(catalog.clone(), Setup::players(1)).unwrap();
    let mut laws = Laws::new(&sim);
    for _ in 1..FRAMES_BETWEEN_VALIDATIONS {
        sim.step(&[]);
        laws.check(&sim).unwrap();
    }
    sim.step(&[]);
    spoil(&mut sim.state, &catalog);
    laws.check(&sim).err().map(|it| it.law)
}

#[test]
fn each_law_catches_its_own_fault() {
    type Spoil = fn(&mut State, &Catalog);
    let cases: [(Law, Spoil); 11] = [
        (Law::Death, |state, _| {
            let health = &mut state.rows_mut::<AttributeValue>(HERO)[0];
            (health.base, health.current) = (Num::ZERO, Num::ZERO);
        }),
        (Law::Tags, |state, _| state.rows_mut::<TagCount>(HERO)[0].count = 2),
        (Law::Tags, |state, _| state.clear::<TagCount>(HERO)),
        (Law::Attributes, |state, _| state.rows_mut::<AttributeValue>(HERO)[0].current = Num::ONE),
        (Law::Effects, |state, rules| {
            state.push(HERO, TagCount { tag: rules.id("Wet").unwrap(), loose: 1, count: 1 })
        }),
        (Law::Grants, |state, _| state.remove_at::<Grant>(HERO, 0)),
        (Law::Bodies, |state, _| _ = state.edit_body(HERO, |it| it.position.x = 3.into())),
        (Law::Bodies, |state, _| _ = state.edit_body(HERO, |it| it.position.y = (-1).into())),
        (Law::Lifetimes, |state, _| state.clear::<Execution>(HERO)),
        (Law::Verdict, |state, _| state.write::<owner::Flow>().scores()[0].points = 7),
        (Law::State, |state, _| state.rows_mut::<AttributeValue>(HERO)[0].grants = 0),
    ];
    assert_eq!(broken_by(|_, _| ()), None);
    for (law, spoil) in cases {
        assert_eq!(broken_by(spoil), Some(law));
    }
}

#[test]
fn a_request_that_vanishes_breaks_the_law_of_results() {
    let mut sim = Simulation::new(Catalog::parse(RULES).unwrap(), Setup::players(1)).unwrap();
    let mut laws = Laws::new(&sim);
    assert!(sim.state.write::<owner::Gas>().activations().take(|_| true).is_some());
    sim.step(&[]);
    let message = laws.check(&sim).unwrap_err().to_string();
    assert!(
        message.starts_with("frame 0 breaks the law of results: player0 has had no result"),
        "{message}"
    );
}
