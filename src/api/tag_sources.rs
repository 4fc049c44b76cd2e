//! Tracing a tag to its sources.

use super::views::TagSource;
use super::{ActorView, Game};
use crate::base::ids::TagId;
use crate::state::{Body, Playback, Zone};

impl<G: Game> ActorView<'_, G> {
    /// Where the actor's copies of exactly this tag come from. A tag with a `count` of 2 has two
    /// sources.
    pub fn tag_sources(self, tag: TagId) -> impl Iterator<Item = TagSource> {
        let catalog = self.reader.catalog;
        let each = move |tags: &[TagId], source| {
            std::iter::repeat_n(source, tags.iter().filter(|&&it| it == tag).count())
        };
        let effects = self.effects().filter(|it| it.in_force).flat_map(move |it| {
            each(&catalog.effects[it.effect].grants_tags, TagSource::Effect(it.effect))
        });
        let abilities = self.executions().flat_map(move |it| {
            each(&catalog.abilities[it.ability].owned_tags, TagSource::Ability(it.ability))
        });
        let windows = self.rows::<Playback>().flat_map(move |playback| {
            let windows = catalog.section(playback).windows.iter().zip(0..);
            let open = windows.filter(|(_, bit)| playback.windows >> bit & 1 == 1);
            open.flat_map(move |(it, _)| each(&it.tags, TagSource::Window(playback.timeline)))
        });
        let body = self.rows::<Body>().flat_map(move |body| {
            let flags = catalog.combat.flag_tags.iter().zip(0..);
            let set =
                flags.filter(move |&(it, bit)| *it == Some(tag) && body.flags.0 >> bit & 1 == 1);
            let zones = self.rows::<Zone>().filter(move |it| it.tag == tag);
            set.map(|_| TagSource::Body).chain(zones.map(|_| TagSource::Body))
        });
        let loose = self.tags().find(|it| it.tag == tag).map_or(0, |it| it.loose);
        let loose = std::iter::repeat_n(TagSource::Loose, loose.into());
        let flying = self.reader.state.owner_tags(catalog, self.slot).filter(move |it| it.1 == tag);
        let flying = flying.map(|it| TagSource::Projectile(it.0));
        effects.chain(abilities).chain(windows).chain(body).chain(flying).chain(loose)
    }
}
