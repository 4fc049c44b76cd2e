//! The views that an inspector reads.

use rollgas::inspect::TableUse;
use rollgas::views::TagSource;

use super::*;

const RULES: &str = r#"
    tags = ["Lit", "Event.Poke"]
    game = { player = "Hero", buttons = ["Go"] }
    limits = { actors = 5, effects = 3, executions = 2, grants = 4, requests = 20 }
    combat.airborne_tag = "Lit"
    actors.Hero = { tags = ["Lit"], ability_sets = ["All"], body = {} }
    ability_sets.All.abilities = [{ ability = "Leap", input = "Go" }, { ability = "Flinch" }]
    effects.Glow = { duration = 50, grants_tags = ["Lit"] }
    abilities.Flinch.triggers = [{ event = "Event.Poke" }]
    abilities.Leap = { owned_tags = ["Lit"], timeline = "Leap", on_activate = [{ apply = "Glow" }] }

    [[timelines.Leap.sections]]
    name = "Up"
    length = 9
    windows = [{ frames = [1, 5], tags = ["Lit"] }, { frames = [8, 9], tags = ["Lit"] }]
    actions = [{ frame = 1, launch = [0, 10, 0] }, { frame = 2, event = "Event.Poke" }]
"#;

/// Two frames into the second player's leap.
fn leaping() -> Simulation {
    let mut sim = simulation::<()>(RULES, 2);
    let go = Pad::default().holding(sim.catalog().id("Go").unwrap());
    (0..2).for_each(|_| sim.step(&[Pad::default().into(), go.into()]));
    sim
}

#[test]
fn each_count_of_a_tag_has_its_source() {
    let sim = leaping();
    let (catalog, lit) = (sim.catalog(), sim.catalog().id("Lit").unwrap());
    let sources = |at| player(&sim, at).tag_sources(lit).collect::<Vec<_>>();
    assert_eq!(sources(0), [TagSource::Loose]);
    let expected = [
        TagSource::Effect(catalog.id("Glow").unwrap()),
        TagSource::Ability(catalog.id("Leap").unwrap()),
        TagSource::Window(catalog.id("Leap").unwrap()),
        TagSource::Body,
        TagSource::Loose,
    ];
    assert_eq!(sources(1), expected);
    assert_eq!(player(&sim, 1).tag_count(lit), 5);
}

#[test]
fn tables_give_the_fullest_actor_and_queues_what_waits() {
    let sim = leaping();
    let tables: Vec<_> = TableUse::of(sim.view()).map(|it| (it.name, it.used, it.limit)).collect();
    let actors = [("actors", 2, 5), ("effects", 1, 3), ("executions", 1, 2), ("grants", 2, 4)];
    assert_eq!(tables[..4], actors);
    assert!(tables.contains(&("requests", 1, 20)));
    let waiting =
        TableUse::queues(sim.view()).filter(|it| it.used > 0).map(|it| (it.name, it.used));
    assert_eq!(waiting.collect::<Vec<_>>(), [("triggers", 1)]);
}
