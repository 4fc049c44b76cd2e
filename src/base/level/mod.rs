//! The solid world: triangles and boxes inside an arena, and the character controller that walks
//! on them.
//!
//! A body is an upright cylinder with a flat bottom. All collision is built from two queries on one
//! solid. `Span` is the range of heights that the solid occupies within a disc. `Outline` is its
//! shape from above, between two heights. Triangles are double-sided, so their winding does not
//! matter.

mod controller;
mod doors;
mod ground;
mod nearby;
mod outline;
mod room;
mod solid;
mod span;
mod triangle;

pub(crate) use self::{controller::Walker, solid::Solid, span::Span};
use crate::base::ids::TagId;
use crate::base::math::{Flat, Num, Vec3};
use crate::base::space::{Bounds, Cylinder, Tree};

/// Two heights that differ by less than this, 0.015 mm, are the same but for rounding.
pub(crate) const ROUNDING: Num = Num::from_bits(1 << 16);
/// A body that reaches less than this, 0.06 mm, past the side of a solid only touches it.
pub(crate) const SLACK: Num = Num::from_bits(1 << 18);
/// A ray is followed no farther than this, in metres.
const LONGEST_RAY: Num = Num::from_int(1_000_000);
/// The work of looking at one node of the tree, and at one solid, in a replay's budget.
const NODE_WORK: usize = 4;
const SOLID_WORK: usize = 64;

pub(crate) struct Geometry {
    /// No body leaves this box. Its bottom is a floor.
    pub arena: Bounds,
    solids: Vec<Solid>,
    tree: Tree,
    /// The box round all the solids, and round those that are doors.
    pub bounds: Option<Bounds>,
    pub doors: Option<Bounds>,
}

impl Geometry {
    pub fn new(arena: Bounds, solids: Vec<Solid>) -> Self {
        let doors = solids.iter().filter(|it| it.open_tag.is_some());
        Self {
            arena,
            tree: Tree::new(solids.iter().map(|it| it.bounds)),
            bounds: solids.iter().map(|it| it.bounds).reduce(Bounds::union),
            doors: doors.map(|it| it.bounds).reduce(Bounds::union),
            solids,
        }
    }

    #[inline]
    pub fn solids(&self) -> &[Solid] {
        &self.solids
    }

    /// The nearest place at which a disc is inside the arena.
    #[inline]
    pub fn fence_in(&self, centre: Flat, radius: Num) -> Flat {
        let inside = |at: Num, low: Num, high: Num| match high - low < radius + radius {
            true => (low + high) * Num::HALF,
            false => at.clamp(low + radius, high - radius),
        };
        let Bounds { min, max } = self.arena;
        Flat { x: inside(centre.x, min.x, max.x), z: inside(centre.z, min.z, max.z) }
    }

    /// The nearest place for a cylinder's feet at which it is inside the arena.
    #[inline(always)]
    pub fn inside_arena(&self, Cylinder { feet, radius, height }: Cylinder) -> Vec3 {
        let (y, floor) = (feet.y.min(self.arena.max.y - height), self.arena.min.y);
        self.fence_in(feet.into(), radius).at_height(if y <= floor + ROUNDING { floor } else { y })
    }
}

/// What the geometry needs to know of the match.
pub(crate) trait Surroundings {
    /// Whether the doors with this `open_tag` are open.
    fn is_open(&self, door: TagId) -> bool;

    /// Counts work against a replay's budget. Returns false once that is spent.
    fn allows(&self, work: usize) -> bool;
}

/// Every door is open, and work is free.
impl Surroundings for () {
    fn is_open(&self, _: TagId) -> bool {
        true
    }

    fn allows(&self, _: usize) -> bool {
        true
    }
}

/// The geometry, with its doors open or shut as they are for one body or ray on this frame.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub geometry: &'a Geometry,
    pub surroundings: &'a dyn Surroundings,
}

impl<'a> Terrain<'a> {
    #[inline(always)]
    fn solid(self, index: usize, bounds: &Bounds) -> Option<&'a Solid> {
        let solid = &self.geometry.solids[index];
        (solid.bounds.overlaps(bounds)
            && solid.open_tag.is_none_or(|it| !self.surroundings.is_open(it)))
        .then_some(solid)
    }

    /// Visits each solid whose bounding box overlaps `bounds`, except open doors.
    #[inline]
    fn search(self, bounds: &Bounds, mut visit: impl FnMut(&'a Solid)) {
        if !self.surroundings.allows(0) {
            return;
        }
        let mut found = 0;
        let nodes = self.geometry.tree.search(bounds, |index| {
            found += 1;
            self.solid(index, bounds).map(&mut visit);
        });
        self.surroundings.allows(NODE_WORK * nodes + SOLID_WORK * found);
    }

    /// How far along a unit `direction` the first solid is, among the distances that are `wanted`.
    /// It is zero from inside a box. A ray that starts on a triangle passes it.
    pub fn ray(
        self,
        from: Vec3,
        direction: Vec3,
        range: Num,
        wanted: impl Fn(Num) -> bool,
    ) -> Option<Num> {
        self.ray_among(from, direction, range, |_, distance| wanted(distance))
    }

    #[inline]
    fn ray_among(
        self,
        from: Vec3,
        direction: Vec3,
        range: Num,
        wanted: impl Fn(&Solid, Num) -> bool,
    ) -> Option<Num> {
        if self.geometry.solids.is_empty() || !self.surroundings.allows(0) {
            return None;
        }
        let (range, mut first, mut found) = (range.min(LONGEST_RAY), None::<Num>, 0);
        // A ray that ends within a rounding of a triangle has met it.
        let to = from + direction * (range + SLACK);
        let path = Bounds::around(from, to, ROUNDING);
        let nodes = self.geometry.tree.search_along(from, to, |index| {
            let meet = |it: &Solid| it.ray(from, direction, range).filter(|&at| wanted(it, at));
            first = first.into_iter().chain(self.solid(index, &path).and_then(meet)).min();
            found += 1;
        });
        self.surroundings.allows(NODE_WORK * nodes + SOLID_WORK * found);
        first
    }
}
