//! Display names for actors and tags.

use rollgas::{ActorId, Game, View};

/// An actor's name: its kind, with its seat number if another actor has the same kind.
pub fn name<G: Game>(view: View<'_, G>, actor: ActorId) -> String {
    let Some(actor) = view.actor(actor) else { return "someone".to_owned() };
    let seat = actor.player().map(|it| it.0.into()).or(actor.life().and_then(|it| it.seat));
    let kind = actor.kind().map(|kind| words(view.catalog().name(kind)));
    let is_shared = || view.actors().any(|it| it.kind() == actor.kind() && it.id() != actor.id());
    match (kind, seat) {
        (Some(kind), Some(seat)) if is_shared() => format!("{kind} {seat}"),
        (Some(kind), _) => kind,
        (None, Some(seat)) => format!("Player {seat}"),
        (None, None) => "someone".to_owned(),
    }
}

/// Turns a tag such as `Phase.RoundOver` into `Round Over`.
pub fn words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.rsplit('.').next().unwrap_or(name).chars().filter(|it| !it.is_control()) {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}
