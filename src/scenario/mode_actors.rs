//! Naming the actors that a scenario's mode spawns. They do not exist until it has loaded.

use std::collections::BTreeMap;

use super::MAX_FRAME;
use super::format::{Actor, Table};
use super::resolver::Resolver;
use super::steps::Script;
use crate::api::{Game, Simulation};
use crate::base::ids::{ActorId, Frame, KindId};
use crate::state::Life;

/// Gives each entry that has `from_mode` the next actor of that kind, in the mode's order.
pub(super) fn name<G: Game>(resolver: &mut Resolver<'_>, table: &Table, start: &Simulation<G>) {
    let mode = start.state.matches.first().and_then(|it| it.next_mode.get().or(it.mode.get()));
    let load_time = mode.map_or(0, |it| resolver.catalog.0.flow.modes[it].load_time);
    let (loads_on, mut spawned) = (Frame(load_time).min(MAX_FRAME), None);
    for (name, actor) in table.actors.iter().filter(|it| it.1.from_mode.is_some()) {
        let left = spawned.get_or_insert_with(|| spawned_by_mode(resolver, table, start, loads_on));
        let id =
            resolver.at("actors", |it| it.at(name, |it| take(it, name, actor, loads_on, left)));
        resolver.actors.extend(id.map(|id| (name.clone(), id)));
        resolver.first_frames.extend(id.map(|id| (id, loads_on)));
    }
}

fn take(
    resolver: &mut Resolver<'_>,
    name: &str,
    actor: &Actor,
    loads_on: Frame,
    left: &mut Vec<(KindId, ActorId)>,
) -> Option<ActorId> {
    let kind: KindId = resolver.optional_id("from_mode", &actor.from_mode)?;
    let fault = if resolver.actors.get(name).is_some_and(|it| it.some().is_some()) {
        "this name belongs to a player or the game; give the mode's actor another".to_owned()
    } else if *actor != (Actor { from_mode: actor.from_mode.clone(), ..Actor::default() }) {
        "`from_mode` goes with no other key; change the actor with a step, such as `set_base`"
            .to_owned()
    } else if !resolver.covers(Some(loads_on.0)) {
        format!("`from_mode` needs the mode to load, on frame {loads_on}, before the first patch")
    } else if let Some(index) = left.iter().position(|it| it.0 == kind) {
        return Some(left.remove(index).1);
    } else {
        format!("the mode has no `{}` left to name", resolver.catalog.name(kind))
    };
    resolver.at("from_mode", |it| it.fault(fault));
    None
}

/// Plays a copy of the match until its mode has loaded. It plays the scenario's steps too, since an
/// actor that they spawn first changes the later ids.
fn spawned_by_mode<G: Game>(
    resolver: &Resolver<'_>,
    table: &Table,
    start: &Simulation<G>,
    Frame(loads_on): Frame,
) -> Vec<(KindId, ActorId)> {
    // The steps' errors are dropped here, and reported when they are read for the real run.
    let mut early = Resolver::new(resolver.catalog, 0..=loads_on);
    (early.actors, early.players) = (resolver.actors.clone(), resolver.players);
    let (script, mut sim) =
        (Script::read(&mut early, &table.steps, BTreeMap::new()), start.clone());
    script.play(start, loads_on + 1).run(&mut sim, |_| {});
    let state = &sim.state;
    let of_mode = state
        .slots()
        .filter(|&it| state.first::<Life>(it).is_some_and(|it| it.flags.has(Life::OF_MODE)));
    of_mode.map(|it| state.actor(it)).filter_map(|it| Some((it.kind.get()?, it.id))).collect()
}
