//! Display names for actors, tags and definitions.

use rollgas::{ActorId, Catalog, Game, Named, View};

/// An actor's name: its kind, with its seat number if another actor has the same kind.
pub fn name<G: Game>(view: View<'_, G>, actor: ActorId) -> String {
    let Some(actor) = view.actor(actor) else { return "someone".to_owned() };
    let seat = actor.player().map(|it| it.0.into()).or(actor.life().and_then(|it| it.seat));
    let kind = actor.kind().map(|kind| title(view.catalog(), kind));
    // A summon has no seat number, so it cannot be mistaken for one who has.
    let is_shared = || {
        let mut others =
            view.actors().filter(|it| it.id() != actor.id() && it.summoner().is_none());
        others.any(|it| it.kind() == actor.kind())
    };
    match (kind, seat) {
        (Some(kind), Some(seat)) if is_shared() => format!("{kind} {seat}"),
        (Some(kind), _) => kind,
        (None, Some(seat)) => format!("Player {seat}"),
        (None, None) => "someone".to_owned(),
    }
}

/// Whether the rules mean a player to see a definition, which they say by giving it a name or an icon.
pub fn is_presented<I: Named>(catalog: &Catalog, id: I) -> bool {
    ["name", "icon"].iter().any(|key| catalog.data(id, key).is_some())
}

/// A definition's `data.name`, or else its own name in words.
pub fn title<I: Named>(catalog: &Catalog, id: I) -> String {
    catalog.data(id, "name").map_or_else(|| words(catalog.name(id)), str::to_owned)
}

/// A definition's `data.icon` if that is a symbol, and not the path of a picture. Otherwise its
/// initials.
pub fn icon<I: Named>(catalog: &Catalog, id: I) -> String {
    match catalog.data(id, "icon").filter(|it| matches!(it.chars().count(), 1..=2)) {
        Some(symbol) => symbol.to_owned(),
        None => title(catalog, id).split(' ').filter_map(|it| it.chars().next()).take(2).collect(),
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
