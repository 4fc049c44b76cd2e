//! The sample game `heroes`. Its scenarios are slow in a debug build, so
//! `.ci/checks/long-scenarios` runs them.

use std::collections::BTreeSet;

use rollgas::*;

fn heroes() -> Catalog {
    Catalog::load("games/heroes").unwrap()
}

#[test]
fn every_ability_has_a_name_a_description_and_an_icon() {
    let catalog = heroes();
    assert!(catalog.warnings().is_none());
    for ability in catalog.ids::<AbilityId>() {
        for key in ["name", "description", "icon"] {
            assert!(catalog.data(ability, key).is_some(), "{}: {key}", catalog.name(ability));
        }
    }
}

#[test]
fn bots_take_the_other_heroes_cast_all_their_spells_and_reach_the_score_limit() {
    let catalog = heroes();
    let mut sim = Simulation::new(catalog.clone(), Setup::players(1)).unwrap();
    let mut cast = BTreeSet::new();
    while sim.view().result().is_none() {
        sim.step(&[]);
        for actor in sim.view().actors() {
            let is_recharging =
                |it: &AbilityId| actor.cooldown(*it).is_some_and(|it| it.remaining > Frames(0));
            cast.extend(actor.abilities().map(|it| it.ability).filter(is_recharging));
        }
    }
    let seated = sim.view().actors().filter(|it| it.life().is_some_and(|it| it.seat.is_some()));
    let kinds: Vec<_> = seated.filter_map(|it| Some(catalog.name(it.kind()?))).collect();
    assert_eq!(kinds, ["Bulwark", "Cinder", "Reaver", "Sylva"]);
    // Three bots have an attack and four spells each, and the wolf bites.
    assert_eq!(cast.len(), 3 * 5 + 1);
    assert_eq!(sim.view().scores().map(|it| it.1).max(), Some(5));
}
