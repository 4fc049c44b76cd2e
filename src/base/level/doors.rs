//! Getting a body out of a door that has shut on it. A door's triangles count as one solid, so a
//! body is never left between its two faces.

use super::{ROUNDING, SLACK, SOLID_WORK, Solid, Terrain};
use crate::base::math::{Flat, Num, Vec3};
use crate::base::space::{Bounds, Cylinder};

/// How many faces a body is taken past in one direction, and how many a ray counts.
const MOST_FACES: usize = 16;
/// How many of the faces that a body touches each give it a direction to try.
const MOST_NORMALS: usize = 4;
const UP: Vec3 = Vec3 { y: Num::ONE, ..Vec3::ZERO };
const X: Vec3 = Vec3 { x: Num::ONE, ..Vec3::ZERO };
const Z: Vec3 = Vec3 { z: Num::ONE, ..Vec3::ZERO };

fn is_door(solid: &Solid) -> bool {
    solid.open_tag.is_some()
}

impl Terrain<'_> {
    /// Whether a door has shut on a cylinder.
    pub fn is_in_door(self, shape: Cylinder) -> bool {
        let column = Bounds::column(
            shape.feet.into(),
            shape.radius,
            shape.feet.y,
            shape.feet.y + shape.height,
        );
        self.geometry.doors.is_some_and(|it| it.overlaps(&column))
            && (self.overlap(shape, is_door).is_some() || self.is_enclosed(shape.centre()))
    }

    /// Whether any part of a door, open or shut, may be inside `bounds`.
    pub fn has_door_in(self, bounds: &Bounds) -> bool {
        let mut found = false;
        if self.geometry.doors.is_some_and(|it| it.overlaps(bounds)) {
            let nodes = self.geometry.tree.search(bounds, |index| {
                let solid = &self.geometry.solids[index];
                found |= is_door(solid) && solid.bounds.overlaps(bounds);
            });
            found |= !self.surroundings.allows(SOLID_WORK * nodes);
        }
        found
    }

    /// How far along `way` the first face of a door is, beyond a distance.
    fn next_face(self, from: Vec3, way: Vec3, beyond: Num) -> Option<Num> {
        let Bounds { min, max } = self.geometry.doors?;
        let is_next = |solid: &Solid, at| is_door(solid) && solid.triangle.is_some() && at > beyond;
        self.ray_among(from, way, min.distance(max), is_next)
    }

    /// Whether a point is inside a door's mesh: each ray from it crosses an odd number of faces.
    /// None is cast down, since a door often has no underside.
    fn is_enclosed(self, point: Vec3) -> bool {
        [UP, X, -X, Z, -Z].into_iter().all(|way| {
            let next = |&at: &Num| self.next_face(point, way, at + SLACK + SLACK);
            let faces = std::iter::successors(self.next_face(point, way, Num::ZERO), next);
            faces.take(MOST_FACES).count() % 2 == 1
        })
    }

    /// The first place along `way`, which is level or upright, at which a cylinder is in no door.
    fn through_door(self, mut shape: Cylinder, way: Vec3) -> Option<Vec3> {
        for _ in 0..MOST_FACES {
            let Cylinder { feet, radius, height } = shape;
            let distance = match self.overlap(shape, is_door) {
                Some((_, span)) if way == UP => span.high - feet.y,
                Some((_, span)) if way == -UP => feet.y + height - span.low,
                Some((solid, _)) => {
                    let outline = solid.outline(feet.into(), radius, [feet.y, feet.y + height]);
                    outline.corners().iter().map(|it| it.dot(way.into())).max()? + radius
                }
                None if self.is_enclosed(shape.centre()) => {
                    self.next_face(shape.centre(), way, Num::ZERO)?
                }
                None => return Some(feet),
            };
            shape.feet += way * distance.max(ROUNDING);
        }
        None
    }

    /// The nearest place out of the doors that a cylinder is in, which no wall cuts it off from.
    pub(super) fn out_of_door(self, shape: Cylinder) -> Option<Vec3> {
        self.is_in_door(shape).then_some(())?;
        let Cylinder { feet, radius, height } = shape;
        let mut normals = [Flat::ZERO; MOST_NORMALS];
        self.search(&Bounds::column(feet.into(), radius, feet.y, feet.y + height), |solid| {
            if let Some(face) = solid.triangle.as_ref().filter(|_| is_door(solid))
                && solid.span(feet.into(), radius).is_some()
                && let Some(place) =
                    normals.iter_mut().find(|it| it.cross(face.uphill).abs() <= SLACK)
                && *place == Flat::ZERO
            {
                *place = face.uphill;
            }
        });
        let normals = normals.into_iter().filter(|it| *it != Flat::ZERO);
        let ways = [X, Z, UP].into_iter().chain(normals.map(|it| it.at_height(Num::ZERO)));
        let ends = ways.flat_map(|it| [-it, it]).filter_map(|it| self.through_door(shape, it));
        let is_in_arena =
            |&feet: &Vec3| self.geometry.inside_arena(Cylinder { feet, ..shape }) == feet;
        ends.filter(is_in_arena).min_by_key(|&end| {
            // Ignore a stair or a slope at the body's feet when choosing the way out.
            let knees = if end.y < feet.y { Num::ZERO } else { height / 4.into() };
            let trunk = Cylinder { feet: end + UP * knees, radius, height: height - knees };
            (self.is_cut_off(shape, end), self.is_blocked(trunk), end.distance(feet).snap())
        })
    }
}
