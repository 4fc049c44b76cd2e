//! Levels, baked.

use std::sync::OnceLock;

use super::Placement;
use crate::base::ids::{LevelId, TagId};
use crate::base::level::{Geometry, Surroundings, Walker};
use crate::base::math::{Angle, Flat, Num, Vec3};
use crate::base::navmesh::Navmesh;
use crate::base::space::{Bounds, Cylinder, Tree};

/// The most sizes of body that get navmeshes of their own.
pub(crate) const MAX_NAVMESHES: usize = 8;

/// One of the rules' levels, or the bare floor, together with the arena and the `walls`.
pub(crate) struct Level {
    pub id: Option<LevelId>,
    pub geometry: Geometry,
    /// Whether the arena has no floor, so that a body which reaches its bottom has fallen out of
    /// the level.
    pub has_void: bool,
    /// Whether bodies can crouch, and something may be overhead.
    pub has_low_ceilings: bool,
    pub volumes: Vec<Volume>,
    pub volume_tree: Tree,
    /// The spawn points that have no name.
    pub spawn_points: Vec<Placement>,
    /// Each is built when it is first needed, since a match plays on few of a game's levels.
    pub navmeshes: [OnceLock<Navmesh>; MAX_NAVMESHES],
}

/// Which of a level's navmeshes a body walks on, and the size that it is built for.
#[derive(Clone, Copy)]
pub(crate) struct NavmeshSize {
    pub index: usize,
    pub walker: Walker,
}

impl Level {
    #[inline]
    pub fn is_bare(&self) -> bool {
        self.geometry.solids().is_empty()
    }

    /// `None` on a bare floor, and if building the navmesh would pass a replay's budget.
    #[inline]
    pub fn navmesh(&self, size: &NavmeshSize, budget: &dyn Surroundings) -> Option<&Navmesh> {
        let place = Some(&self.navmeshes[size.index]).filter(|_| !self.is_bare())?;
        place.get().or_else(|| {
            let built = Navmesh::build(&self.geometry, size.walker, !self.has_void, budget)?;
            Some(place.get_or_init(|| built))
        })
    }
}

pub(crate) struct Volume {
    pub centre: Vec3,
    pub half: Vec3,
    pub facing: Angle,
    pub tag: TagId,
    pub enter_event: Option<TagId>,
    pub leave_event: Option<TagId>,
}

impl Volume {
    pub fn bounds(&self) -> Bounds {
        let reach = Flat::from(self.half).length();
        Bounds::column(
            self.centre.into(),
            reach,
            self.centre.y - self.half.y,
            self.centre.y + self.half.y,
        )
    }

    /// Whether a body that is now outside the volume passed through it while moving from `from`.
    pub fn is_crossed(&self, body: Cylinder, from: Vec3) -> bool {
        let [start, end] = [from, body.feet].map(|it| (it - self.centre).unrotated(self.facing));
        let feet =
            Bounds { min: Vec3 { y: -self.half.y - body.height, ..-self.half }, max: self.half };
        let way = (end - start).normalize_or_zero();
        feet.ray(start, way, start.distance(end)).is_some_and(|it| it > Num::ZERO)
    }

    pub fn holds(&self, body: Cylinder) -> bool {
        let apart = (body.feet - self.centre).unrotated(self.facing);
        apart.x.abs() <= self.half.x
            && apart.z.abs() <= self.half.z
            && body.overlaps_heights(self.centre.y - self.half.y, self.centre.y + self.half.y)
    }
}
