//! Who is whose enemy.

use rollgas::{ActorView, Game, View};

/// An actor without a team is everyone's enemy.
pub fn are_enemies<G: Game>(one: ActorView<'_, G>, other: ActorView<'_, G>) -> bool {
    one.id() != other.id() && (one.team().is_none() || one.team() != other.team())
}

/// The nearest living enemy that has a solid body.
pub fn nearest_enemy<'a, G: Game>(
    view: View<'a, G>,
    actor: ActorView<'_, G>,
) -> Option<ActorView<'a, G>> {
    let from = actor.body()?.position;
    let enemies = view.actors().filter(|it| are_enemies(actor, *it) && !it.is_dead());
    let placed = enemies.filter_map(|it| Some((it, it.body().filter(|it| !it.ghost)?.position)));
    placed.min_by_key(|it| (it.1 - from).length()).map(|it| it.0)
}
