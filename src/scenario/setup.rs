//! Setting up a scenario's match and its actors.

use super::format::{Actor, Table};
use super::resolver::Resolver;
use crate::api::{Game, Grant, Setup, SetupError, Simulation, Spawn, World};
use crate::base::ids::{ActorId, AttributeId, KindId, Player, Team};
use crate::base::math::Num;
use crate::base::refusal::GrantRefusal;
use crate::sim::outputs::Output;

/// Builds the match as it is before frame 0. Afterwards `resolver` knows every actor's name, even
/// if set-up failed.
pub(super) fn start_match<G: Game>(
    resolver: &mut Resolver<'_>,
    table: &Table,
) -> Option<Simulation<G>> {
    let players = table.players.unwrap_or(*resolver.catalog.0.settings.players.start());
    let seats: Vec<_> = (0..players).map(|it| (Player(it), format!("player{it}"))).collect();
    let names = table.actors.keys().chain(seats.iter().map(|(_, name)| name));
    resolver.actors = names.map(|name| (name.clone(), ActorId::NONE)).collect();
    resolver.actors.insert("game".to_owned(), ActorId::GAME);

    let mut setup = Setup::players(players).seed(table.seed);
    if let Some(mode) = &table.mode {
        setup = setup.mode(mode);
    }
    for (player, actor) in
        seats.iter().filter_map(|(it, name)| Some((*it, table.actors.get(name)?)))
    {
        // An unknown kind is reported below, with its line.
        if let Some(kind) =
            actor.kind.as_ref().filter(|it| resolver.catalog.id::<KindId>(it).is_ok())
        {
            setup = setup.kind(player, kind);
        }
        if let Some(team) = actor.team {
            setup = setup.team(player, Team(team));
        }
    }
    let made = Simulation::<G>::with_game(resolver.catalog.clone(), setup);
    let mut sim = made
        .map_err(|error| {
            let key = if matches!(error, SetupError::Unknown(_)) { "mode" } else { "players" };
            resolver.at(key, |resolver| resolver.fault(error.to_string()));
        })
        .ok()?;

    let seated =
        seats.into_iter().map(|(_, name)| name).zip(sim.view().players().map(|it| it.id()));
    resolver.actors.extend(seated);
    sim.with_engine(|engine, _| {
        let world = &mut World::<G>::new(engine);
        for (name, actor) in table.actors.iter().filter(|it| it.1.from_mode.is_none()) {
            let present = resolver.actors.get(name).and_then(|it| it.some());
            let id = resolver
                .at("actors", |it| it.at(name, |it| set_up_actor(it, world, actor, present)));
            resolver.actors.insert(name.clone(), id.unwrap_or_default());
        }
        engine.check_late_requirements();
    });
    Some(sim)
}

/// Spawns an actor and gives it its starting values. `present` is its id if it already exists, as
/// the game's and the players' actors do.
fn set_up_actor<G: Game>(
    resolver: &mut Resolver<'_>,
    world: &mut World<'_, G>,
    actor: &Actor,
    present: Option<ActorId>,
) -> Option<ActorId> {
    let kind: Option<KindId> = resolver.optional_id("kind", &actor.kind);
    let team = resolver.team(actor.team);
    let mut attributes: Vec<(AttributeId, Num)> = Vec::new();
    resolver.entries("attributes", &actor.attributes, |_, id, value| attributes.push((id, *value)));

    let place = resolver.place(actor.position, actor.facing);

    let id = if let Some(id) = present {
        let is_game = id == ActorId::GAME;
        let fixed = [
            ("level", actor.level.is_some()),
            ("kind", is_game && kind.is_some()),
            ("team", is_game && team.is_some()),
        ];
        for (key, _) in fixed.into_iter().filter(|(_, given)| *given) {
            resolver.at(key, |it| {
                it.fault(format!(
                    "the rules set this actor's `{key}`, so a scenario cannot change it here"
                ))
            });
        }
        // Each attribute is set twice, since one may be clamped by another that is set later.
        let twice = attributes.iter().chain(&attributes);
        twice.for_each(|&(attribute, value)| world.set_base(id, attribute, value));
        place.into_iter().for_each(|(position, facing)| world.place(id, position, facing));
        id
    } else {
        let mut spawn = kind.map(Spawn::kind).unwrap_or_default().attributes(&attributes);
        spawn = actor.level.map_or(spawn, |level| spawn.level(level));
        spawn = team.map_or(spawn, |team| spawn.team(team));
        spawn = place.map_or(spawn, |(position, facing)| spawn.at(position, facing));
        world.spawn(spawn).or_else(|| {
            resolver.fault("there is no room for this actor; raise `limits.actors`");
            None
        })?
    };

    for (attribute, _) in attributes {
        let view = world.view().actor(id);
        if !view.is_some_and(|it| it.attributes().any(|it| it.attribute == attribute)) {
            let name = resolver.catalog.name(attribute);
            let message =
                format!("this actor has no attribute `{name}`; give it a `kind` that has it");
            resolver.at("attributes", |it| it.at(name, |it| it.fault(message)));
        }
    }
    resolver.ids("tags", &actor.tags).into_iter().for_each(|tag| world.add_tag(id, tag));
    resolver.entries("stats", &actor.stats, |_, tag, count| world.add_stat(id, tag, *count));
    let abilities = resolver.ids("abilities", &actor.abilities).into_iter().map(Grant::ability);
    let sets = resolver.ids("ability_sets", &actor.ability_sets).into_iter().map(Grant::set);
    // Refused grants are reported here: frame 0 clears these outputs before any expectation runs.
    world.engine.scratch.clear_outputs();
    for grant in abilities.chain(sets) {
        world.grant(id, grant.level(actor.level.unwrap_or(1)));
    }
    let is_full = |output: &Output| {
        matches!(output, Output::Granted { result: Err(GrantRefusal::Capacity), .. })
    };
    if world.view().outputs().iter().any(is_full) {
        resolver.fault("the actors' grants do not fit in one frame; raise `limits.requests`");
    }
    Some(id)
}
