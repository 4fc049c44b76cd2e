//! Who is whose enemy, and whose partner.

use rollgas::{ActorId, ActorView, Game, View};

/// An actor without a team is everyone's enemy.
pub fn are_enemies<G: Game>(one: ActorView<'_, G>, other: ActorView<'_, G>) -> bool {
    one.id() != other.id() && (one.team().is_none() || one.team() != other.team())
}

/// The summons that hold an actor's pad, such as a tag partner.
pub fn partners<'a, G: Game>(
    view: View<'a, G>,
    actor: ActorId,
) -> impl Iterator<Item = ActorView<'a, G>> {
    let catalog = view.catalog();
    view.actors().filter(move |it| {
        let kind = || catalog.rules().actors.get(catalog.name(it.kind()?));
        it.summoner() == Some(actor) && kind().is_some_and(|kind| kind.shares_pad)
    })
}

/// Of a player and its partners, the one that takes the pad's input now.
pub fn in_play<'a, G: Game>(view: View<'a, G>, player: ActorView<'a, G>) -> ActorView<'a, G> {
    let catalog = view.catalog();
    let blocked =
        catalog.rules().game.input_blocked_tag.as_ref().and_then(|it| catalog.id(it).ok());
    let team = || std::iter::once(player).chain(partners(view, player.id()));
    let takes_input = |it: &ActorView<'_, G>| !blocked.is_some_and(|tag| it.has(tag));
    // Between rounds nobody takes input.
    let is_on_stage = |it: &ActorView<'_, G>| it.body().is_some_and(|it| !it.benched);
    team().find(takes_input).or_else(|| team().find(is_on_stage)).unwrap_or(player)
}

/// The nearest living enemy that has a solid body.
pub fn nearest_enemy<'a, G: Game>(
    view: View<'a, G>,
    actor: ActorView<'_, G>,
) -> Option<ActorView<'a, G>> {
    let from = actor.body()?.position;
    let enemies = view.actors().filter(|it| are_enemies(actor, *it) && !it.is_dead());
    let placed = enemies
        .filter_map(|it| Some((it, it.body().filter(|it| !it.ghost && !it.benched)?.position)));
    placed.min_by_key(|it| (it.1 - from).length()).map(|it| it.0)
}
