//! Spatial queries: the nearest bodies, and raycasts.

use super::{Game, TagQuery, View, views};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Bounds;
use crate::data::catalog::Sector;
use crate::data::rules::Side;
use crate::sim::combat::CombatReader;

/// A spatial query for [`View::nearest`] or [`View::raycast`]: a point, a range and optional
/// filters.
///
/// Dead actors are found too, unless you filter them out with [`matching`](Self::matching).
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    from: Vec3,
    range: Num,
    arc: Option<(Angle, Num)>,
    side: Option<(Side, ActorId)>,
    tags: Option<&'a TagQuery>,
}

impl<'a> Search<'a> {
    /// A search for bodies within `range` metres of a point.
    pub fn around(from: Vec3, range: Num) -> Self {
        Self { from, range, arc: None, side: None, tags: None }
    }

    /// Keeps only bodies within an arc that is `degrees` wide and centred on `facing`.
    #[must_use]
    pub fn arc(self, facing: Angle, degrees: Num) -> Self {
        Self { arc: Some((facing, degrees)), ..self }
    }

    /// Keeps only actors that are on this `side` relative to `actor`, such as its enemies.
    #[must_use]
    pub fn side(self, side: Side, actor: ActorId) -> Self {
        Self { side: Some((side, actor)), ..self }
    }

    /// Keeps only actors whose tags match the query.
    #[must_use]
    pub fn matching(self, tags: &'a TagQuery) -> Self {
        Self { tags: Some(tags), ..self }
    }

    fn wants(&self, reader: CombatReader<'_>, slot: Slot, feet: Vec3) -> bool {
        let state = reader.state;
        let is_on = |(side, actor)| {
            state.slot(actor).is_some_and(|it| state.actor(it).sees_on(side, state.actor(slot)))
        };
        self.side.is_none_or(is_on)
            && self.tags.is_none_or(|tags| tags.0.matches(state.tags(slot)))
            && self.arc.is_none_or(|(facing, degrees)| {
                Sector::ahead(degrees).holds(facing, feet - self.from)
            })
    }
}

impl<G: Game> View<'_, G> {
    /// Finds the nearest bodies that match the search. It writes as many as fit into the buffer
    /// `room`, and returns the part that it filled.
    ///
    /// Distances are measured to a body's feet. The nearest body comes first, and ties go to the
    /// lower id.
    pub fn nearest<'r>(
        self,
        search: &Search<'_>,
        room: &'r mut [views::Found],
    ) -> &'r [views::Found] {
        let (reader, mut count) = (self.reader, 0);
        reader.search(&Bounds::around(search.from, search.from, search.range), |slot, body| {
            let found = views::Found {
                actor: reader.state.id(slot),
                distance: search.from.distance(body.position),
            };
            let place = room[..count]
                .partition_point(|it| (it.distance, it.actor) < (found.distance, found.actor));
            if place < room.len()
                && found.distance.snap() <= search.range
                && search.wants(reader, slot, body.position)
            {
                count = room.len().min(count + 1);
                room[place..count].rotate_right(1);
                room[place] = found;
            }
        });
        &room[..count]
    }

    /// Casts a ray from the search's point along `direction`, as far as the search's range. Returns
    /// the first wall or matching body that it hits. The ray passes through ghosts.
    pub fn raycast(self, search: &Search<'_>, direction: Vec3) -> Option<views::RayHit> {
        let (reader, from, direction) = (self.reader, search.from, direction.normalize_or_zero());
        let wall = reader.wall_along(from, direction, search.range);
        let (range, mut first) = (wall.unwrap_or(search.range), None);
        reader.search(
            &reader.feet_in_reach(from, from + direction * range, Num::ZERO),
            |slot, body| {
                if !reader.is_intangible(slot, body) && search.wants(reader, slot, body.position) {
                    let found = reader
                        .ray_to(slot, body, from, direction, range)
                        .map(|it| (it, reader.state.id(slot)));
                    first = first.into_iter().chain(found).min();
                }
            },
        );
        let distance = first.map(|it| it.0).or(wall)?;
        Some(views::RayHit {
            actor: first.map(|it| it.1),
            distance,
            point: from + direction * distance,
        })
    }
}
