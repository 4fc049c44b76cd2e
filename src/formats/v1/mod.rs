//! Reading the files of release 1, which are in format 1.
//!
//! This code is frozen. It has its own description of that release's files, and never uses today's
//! declarations. It converts the files to today's records, which then load as usual.

mod image;
mod save;

pub(super) use self::{
    image::decode_image,
    save::{SHAPE, migrate_save, shape_of},
};
use super::field_text;
use super::inspect::{Entry, NamedField};
use super::records::{ACTOR, HEADER, text_of};

/// Adds two things that format 1 did not store, working them out from the actors' ids: each actor's
/// player, and how many actors have been spawned. Format 1's own count wrapped at 16 bits, so a
/// live actor may be ahead of it.
fn number_actors(entries: &mut [Entry]) {
    let header = entries.iter().find(|it| it.name == HEADER).map_or(&[][..], |it| &it.facts);
    let [players, counted] =
        ["players", "generation"].map(|it| text_of(header, it).parse::<u32>().unwrap_or(0));
    let mut spawns = counted;
    for actor in entries.iter_mut().filter(|it| it.name == ACTOR) {
        let id = field_text::actor_id(text_of(&actor.facts, "id")).unwrap_or_default();
        if let Some(number) = id.spawn_number().filter(|&it| it > counted) {
            spawns = spawns.max(number).max(u16::MAX.into());
        }
        let player = u32::from(id.slot).checked_sub(1).filter(|&it| it < players);
        actor.facts.extend(player.map(|it| NamedField::new("player", it)));
    }
    for header in entries.iter_mut().filter(|it| it.name == HEADER) {
        header.facts.retain(|it| it.field != "generation");
        header.facts.push(NamedField::new("spawns", spawns));
    }
}
