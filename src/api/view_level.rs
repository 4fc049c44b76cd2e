//! Looking at the level, and moving a body through it.

use super::{ActorView, Game, View, views};
use crate::base::ids::LevelId;
use crate::base::level::Surroundings;
use crate::base::math::Vec3;
use crate::base::space::{Footing, Stride};
use crate::state::Mind;

impl<G: Game> View<'_, G> {
    /// The level that is played on. `None` on the bare floor, which may still have `walls`.
    pub fn level(self) -> Option<LevelId> {
        self.reader.level().id
    }

    /// The level's triangles and boxes, and the `walls`.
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

    /// The level's volumes.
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
    /// Where our character controller would take the actor's body for a stride, from the stride's
    /// `position`. It changes nothing, so [`Game::move_body`] can adjust a stride and hand it on.
    pub fn slide(self, stride: &Stride) -> Option<Footing> {
        Some(self.reader.slide(self.slot, self.reader.body(self.slot)?, stride, false))
    }

    /// The navmesh for the size of the actor's body. Only a body that an `ai` may walk with has one.
    pub fn navmesh(self) -> impl Iterator<Item = views::NavPolygon> {
        let navmesh = self.reader.body(self.slot).and_then(|it| self.reader.navmesh(it));
        let polygons = navmesh.into_iter().flat_map(|it| it.polygons());
        polygons.map(|(corners, door, island)| views::NavPolygon { corners, door, island })
    }

    /// The next few corners of the path that the actor's AI is following. Their heights are only
    /// good enough to draw.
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
