//! The view methods for the level, the character controller and navigation.

use super::{ActorView, Game, View, views};
use crate::base::ids::LevelId;
use crate::base::level::Surroundings;
use crate::base::math::Vec3;
use crate::base::space::{Footing, Stride};
use crate::state::Mind;

impl<G: Game> View<'_, G> {
    /// The level that the match is played on. `None` if it is played on a flat floor, with or
    /// without `walls`.
    pub fn level(self) -> Option<LevelId> {
        self.reader.level().id
    }

    /// The collision geometry: the level's triangles and boxes, and the rules' `walls`.
    pub fn solids(self) -> impl ExactSizeIterator<Item = views::Solid> {
        self.reader.level().geometry.solids().iter().map(move |it| views::Solid {
            triangle: it.corners(),
            min: it.bounds.min,
            max: it.bounds.max,
            surface: it.surface,
            open_tag: it.open_tag,
            is_open: it.open_tag.is_some_and(|it| self.reader.doors(None).is_open(it)),
        })
    }

    /// The level's trigger volumes.
    pub fn volumes(self) -> impl Iterator<Item = views::Volume> {
        self.reader.level().volumes.iter().map(|it| views::Volume {
            tag: it.tag,
            shape: views::Shape::Cuboid {
                centre: it.centre,
                size: it.half + it.half,
                facing: it.facing,
            },
        })
    }
}

impl<G: Game> ActorView<'_, G> {
    /// Runs the built-in character controller, and returns where the actor's body would end up. The
    /// move starts at the stride's `position`. Returns `None` if the actor has no body.
    ///
    /// Nothing is moved, so your [`Game::move_body`] can adjust a stride and then pass it to this
    /// method.
    pub fn slide(self, stride: &Stride) -> Option<Footing> {
        Some(self.reader.slide(self.slot, self.reader.body(self.slot)?, stride, false))
    }

    /// The polygons of the navmesh for this actor's size of body. There are none unless an `ai` can
    /// walk with that body.
    pub fn navmesh(self) -> impl Iterator<Item = views::NavPolygon> {
        let navmesh = self.reader.body(self.slot).and_then(|it| self.reader.navmesh(it));
        let polygons = navmesh.into_iter().flat_map(|it| it.polygons());
        polygons.map(|(corners, door, island)| views::NavPolygon { corners, door, island })
    }

    /// The next few corners of the path that the actor's AI is following. Their heights are
    /// approximate, so use them only for drawing.
    pub fn path(self) -> impl Iterator<Item = Vec3> {
        let reader = self.reader;
        let body = reader.body(self.slot).filter(|_| reader.ai(self.slot).is_some());
        body.into_iter().zip(self.rows::<Mind>()).flat_map(move |(body, mind)| {
            mind.corners().scan(body.position.y, move |y, corner| {
                let on_navmesh = reader.navmesh(body).and_then(|navmesh| {
                    Some(
                        navmesh
                            .place(navmesh.locate(corner.at_height(*y), 8.into(), None, &())?, *y),
                    )
                });
                *y = on_navmesh.map_or(*y, |it| it.y);
                Some(corner.at_height(*y))
            })
        })
    }
}
