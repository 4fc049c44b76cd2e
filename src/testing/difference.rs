//! Describes the first difference between a run without rollbacks and another run.

use super::Narrator;
use crate::api::{Game, Simulation};
use crate::sim::outputs::Output;

pub(super) fn of_outputs(narrator: &Narrator, straight: &[Output], other: &[Output]) -> String {
    let same = straight.iter().zip(other).take_while(|(a, b)| a == b).count();
    let pair = [straight.get(same), other.get(same)];
    let say = |how: &dyn Fn(&Output) -> String| {
        pair.map(|output| output.map_or("nothing".to_owned(), |it| format!("`{}`", how(it))))
    };
    let mut said = say(&|output| narrator.describe(output));
    if said[0] == said[1] {
        said = say(&|output| format!("{output:?}"));
    }
    format!("output {same} is {}, but {} in a straight run", said[1], said[0])
}

pub(super) fn of_states<G: Game>(straight: &Simulation<G>, other: &Simulation<G>) -> String {
    match state_fields(straight).into_iter().zip(state_fields(other)).find(|(a, b)| a != b) {
        Some(((what, expected), (_, found))) => {
            format!("{what}: {found}, but {expected} in a straight run")
        }
        None => {
            let (a, b) = (straight.snapshot(), other.snapshot());
            let bytes = a.state_bytes().iter().zip(b.state_bytes());
            let same = bytes.take_while(|(a, b)| a == b).count();
            format!("byte {same} of the state, which is a waiting request, a timer or a counter")
        }
    }
}

/// Lists a state as pairs of label and value. Two states give the same labels in the same order, up
/// to their first difference.
fn state_fields<G: Game>(sim: &Simulation<G>) -> Vec<(String, String)> {
    fn list(items: impl Iterator<Item = String>) -> String {
        format!("[{}]", items.collect::<Vec<_>>().join(", "))
    }
    let (view, catalog, narrator) = (sim.view(), sim.catalog(), Narrator::new(sim));
    let mut state_fields = vec![
        ("the game's state".to_owned(), format!("{:?}", view.state())),
        ("the actors".to_owned(), list(view.actors().map(|it| narrator.actor(it.id())))),
    ];
    for actor in [view.game_actor()].into_iter().chain(view.actors()) {
        let attributes = actor
            .attributes()
            .map(|it| format!("{} {} (base {})", catalog.name(it.attribute), it.current, it.base));
        let tags = actor.tags().map(|it| format!("{} x{}", catalog.name(it.tag), it.count));
        let stats = actor.stats().map(|(tag, count)| format!("{} {count}", catalog.name(tag)));
        let effects =
            actor.effects().map(|it| format!("{} x{}", catalog.name(it.effect), it.stacks));
        let running = actor.executions().map(|it| catalog.name(it.ability).to_owned());
        let own = [
            ("own state", format!("{:?}", actor.state())),
            ("attributes", list(attributes)),
            ("tags", list(tags)),
            ("stats", list(stats)),
            ("effects", list(effects)),
            ("running abilities", list(running)),
            ("pad", format!("{:?}", actor.pad())),
        ];
        let name = narrator.actor(actor.id());
        state_fields.extend(own.map(|(what, value)| (format!("{name}'s {what}"), value)));
    }
    state_fields
}
