//! Where the centre of a body of one size can walk: rectangles, joined by portals.
//!
//! It is built from a level's solids with integers alone, by running the character controller's own
//! ground query on a grid of points. So it is the same on every platform, and the controller can
//! walk it.

mod build;
mod floors;
mod landmarks;
mod layout;
mod search;

use std::ops::Range;

pub(crate) use self::search::{Path, Pathfinder};
use crate::base::ids::TagId;
use crate::base::level::Surroundings;
use crate::base::math::{Flat, Num, Vec3};
use crate::base::space::{Bounds, Tree};

/// A position from above, in sixteenths of a cell.
type Point = [i32; 2];
const PER_CELL: i32 = 16;
/// How far above or below a polygon a body may be, and still be on it.
const ON_POLYGON: Num = Num::ratio(1, 4);

/// The place of a polygon in its navmesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct PolygonId(u32);

/// The doors that a floor depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Doors {
    /// The door that stands on the floor, which must be open.
    across: Option<TagId>,
    /// The door whose top is the floor, such as a drawbridge, which must be shut.
    under: Option<TagId>,
}

struct Polygon {
    min: Point,
    max: Point,
    /// The heights of its corners in turn, for drawing, and the least and greatest anywhere on it.
    corners: [Num; 4],
    low: Num,
    high: Num,
    doors: Doors,
    /// Polygons have the same island if they are connected when no door blocks the way.
    island: u32,
    portals: Range<u32>,
}

impl Polygon {
    fn nearest(&self, point: Point) -> Point {
        [0, 1].map(|it| point[it].clamp(self.min[it], self.max[it]))
    }

    fn is_passable(&self, surroundings: &dyn Surroundings) -> bool {
        self.doors.across.is_none_or(|it| surroundings.is_open(it))
            && self.doors.under.is_none_or(|it| !surroundings.is_open(it))
    }
}

/// The edge that leads to another polygon. `left` and `right` are as seen by a body that passes
/// through.
#[derive(Clone, Copy)]
struct Portal {
    to: PolygonId,
    left: Point,
    right: Point,
}

/// A place on a navmesh.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    polygon: PolygonId,
    point: Point,
}

/// How cells lie in the world.
#[derive(Clone, Copy)]
struct Grid {
    /// The lowest corner of the first cell.
    origin: Flat,
    /// The length of one unit of a `Point`.
    unit: Num,
}

impl Grid {
    fn cell(&self) -> Num {
        self.unit * PER_CELL.into()
    }

    #[inline]
    fn point(&self, place: Flat) -> Point {
        let Flat { x, z } = place - self.origin;
        [x, z]
            .map(|it| it.to_bits().div_euclid(self.unit.to_bits()).clamp(-1 << 28, 1 << 28) as i32)
    }

    #[inline]
    fn place(&self, point: Point) -> Flat {
        let [x, z] = point.map(|it| Num::from_bits(self.unit.to_bits().saturating_mul(it.into())));
        self.origin + Flat { x, z }
    }

    fn bounds(&self, polygon: &Polygon) -> Bounds {
        Bounds {
            min: self.place(polygon.min).at_height(polygon.low),
            max: self.place(polygon.max).at_height(polygon.high),
        }
    }
}

pub(crate) struct Navmesh {
    grid: Grid,
    polygons: Vec<Polygon>,
    portals: Vec<Portal>,
    tree: Tree,
    landmarks: landmarks::Landmarks,
}

/// Twice the area of a triangle: above zero if `point` is to the left of the line.
#[inline]
fn turn(from: Point, to: Point, point: Point) -> i64 {
    let way = |to: Point, axis: usize| i64::from(to[axis] - from[axis]);
    way(to, 0) * way(point, 1) - way(to, 1) * way(point, 0)
}

#[inline]
fn distance(a: Point, b: Point) -> u32 {
    let [x, z] = [0, 1].map(|it| u64::from(a[it].abs_diff(b[it])));
    (x * x + z * z).isqrt() as u32
}

impl Navmesh {
    #[inline]
    fn polygon(&self, id: PolygonId) -> &Polygon {
        &self.polygons[id.0 as usize]
    }

    #[inline]
    fn portals_of(&self, id: PolygonId) -> &[Portal] {
        let Range { start, end } = self.polygon(id).portals;
        &self.portals[start as usize..end as usize]
    }

    /// The side of a cell. Anything that the navmesh says may be out by about this much.
    pub fn precision(&self) -> Num {
        self.grid.cell()
    }

    /// Each polygon's corners in turn, its door and its island.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = ([Vec3; 4], Option<TagId>, u32)> {
        self.polygons.iter().map(|Polygon { min, max, corners, doors, island, .. }| {
            let points = [*min, [max[0], min[1]], *max, [min[0], max[1]]];
            (
                [0, 1, 2, 3].map(|it| self.grid.place(points[it]).at_height(corners[it])),
                doors.across.or(doors.under),
                *island,
            )
        })
    }

    /// The nearest spot within `reach` metres of a place. With `from`, it must be on the same
    /// island.
    pub fn locate(
        &self,
        place: Vec3,
        reach: Num,
        from: Option<Spot>,
        surroundings: &dyn Surroundings,
    ) -> Option<Spot> {
        let (point, island) = (self.grid.point(place.into()), from.map(|it| self.island(it)));
        let within = |across: Num, up: Num| {
            let mut nearest = None;
            let bounds = Bounds::column(place.into(), across, place.y - up, place.y + up);
            let work = self.tree.search(&bounds, |index| {
                let polygon = &self.polygons[index];
                let (spot, above) =
                    (polygon.nearest(point), (polygon.low - place.y).max(place.y - polygon.high));
                if island.is_none_or(|it| it == polygon.island) && polygon.is_passable(surroundings)
                {
                    // A floor above or below is a worse match than the edge of this one.
                    let apart = self.grid.unit * Num::from_count(distance(spot, point));
                    let found = (apart + above.max(Num::ZERO) * 2.into(), index, spot);
                    nearest = nearest.into_iter().chain([found]).min();
                }
            });
            nearest.filter(|_| surroundings.allows(16 * work))
        };
        let (_, index, point) = within(Num::ZERO, ON_POLYGON).or_else(|| within(reach, reach))?;
        Some(Spot { polygon: PolygonId(index as u32), point })
    }

    fn island(&self, spot: Spot) -> u32 {
        self.polygon(spot.polygon).island
    }

    /// Where a spot is. Its height is the nearest to `y` that its polygon has.
    pub fn place(&self, spot: Spot, y: Num) -> Vec3 {
        let polygon = self.polygon(spot.polygon);
        self.grid.place(spot.point).at_height(y.clamp(polygon.low, polygon.high))
    }

    /// Whether a body can walk straight from a spot to a place, on whichever floor that leads to.
    pub fn is_clear(&self, from: Spot, to: Flat, surroundings: &dyn Surroundings) -> bool {
        let to = self.grid.point(to);
        self.along(from, to, surroundings).any(|it| self.polygon(it).nearest(to) == to)
    }

    /// The polygons that a straight line crosses, until it ends or leaves the navmesh.
    fn along(
        &self,
        from: Spot,
        to: Point,
        surroundings: &dyn Surroundings,
    ) -> impl Iterator<Item = PolygonId> {
        /// No search follows a line across more polygons than this.
        const LONGEST: usize = 128;
        let is_crossed = move |portal: &&Portal| {
            let onward = turn(portal.left, portal.right, to);
            // A line that ends on a portal, or runs along it, may be on either side.
            (onward > 0 || onward == 0 && turn(portal.left, portal.right, from.point) < 0)
                && turn(from.point, to, portal.left) >= 0
                && turn(from.point, to, portal.right) <= 0
                && self.polygon(portal.to).is_passable(surroundings)
        };
        let next = move |&id: &PolygonId| {
            surroundings.allows(64).then_some(())?;
            Some(self.portals_of(id).iter().find(is_crossed)?.to)
        };
        std::iter::successors(Some(from.polygon), next).take(LONGEST)
    }
}
