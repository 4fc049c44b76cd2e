//! The page about the whole match.

use std::iter::once;

use rollgas::inspect::TableUse;
use rollgas::*;

use super::{Inspector, Page, Row, Section, Tone};

pub(super) fn page<G: Game>(inspector: &Inspector, sim: &Simulation<G>) -> Page {
    let (view, catalog) = (sim.view(), sim.catalog());
    let actors = once(view.game_actor()).chain(view.actors());
    // `requests` reports only the fullest queue, and the queues have their own section.
    let tables = TableUse::of(view).filter(|it| it.name != "requests");
    Page {
        title: "Dashboard".to_owned(),
        sections: vec![
            Section::new("Catalog", counts(catalog)),
            Section::new("Diagnostics", diagnostics(view)),
            Section::new("Actors", actors.map(|actor| summary(inspector, catalog, actor))),
            Section::new("Tables", tables.map(gauge)),
            Section::new("Queues, at their fullest", inspector.queues.iter().copied().map(gauge)),
        ],
    }
}

fn counts(catalog: &Catalog) -> [Row; 6] {
    [
        Row::new("tags", catalog.ids::<TagId>().len()),
        Row::new("attributes", catalog.ids::<AttributeId>().len()),
        Row::new("effects", catalog.ids::<EffectId>().len()),
        Row::new("abilities", catalog.ids::<AbilityId>().len()),
        Row::new("timelines", catalog.ids::<TimelineId>().len()),
        Row::new("fingerprint", catalog.fingerprint()),
    ]
}

fn diagnostics<G: Game>(view: View<'_, G>) -> impl Iterator<Item = Row> {
    let warnings = view.catalog().warnings().into_iter().flat_map(Diagnostics::iter);
    let warnings = warnings.map(|it| {
        let place = it.file().zip(it.line()).map(|(file, line)| format!("{file}:{line}"));
        Row::new("warning", it.message()).detailed(place)
    });
    let dropped = view.dropped_outputs();
    let dropped = (dropped > 0).then(|| Row::new("outputs", format!("{dropped} had no room")));
    warnings.chain(dropped).map(|row| row.toned(Tone::Warning, true))
}

fn summary<G: Game>(inspector: &Inspector, catalog: &Catalog, actor: ActorView<'_, G>) -> Row {
    let count = |count: usize, one, many| match count {
        0 => None,
        1 => Some(format!("1 {one}")),
        _ => Some(format!("{count} {many}")),
    };
    let parts = [
        actor.kind().map(|kind| catalog.name(kind).to_owned()),
        actor.is_dead().then(|| "dead".to_owned()),
        count(actor.effects().count(), "effect", "effects"),
        count(actor.executions().count(), "running", "running"),
        count(actor.waits().count(), "wait", "waits"),
    ];
    Row { actor: Some(actor.id()), ..Row::listing(inspector.name(actor.id()), parts) }
}

fn gauge(TableUse { name, used, limit, .. }: TableUse) -> Row {
    Row { gauge: Some([used as u32, limit as u32]), ..Row::new(name, format!("{used} of {limit}")) }
        .toned(Tone::Warning, used * 5 >= limit * 4)
        .toned(Tone::Faint, used == 0)
}
