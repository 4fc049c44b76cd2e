//! Finding a path: A* over the polygons, and then string pulling through their portals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Navmesh, Point, PolygonId, Portal, Spot, distance, turn};
use crate::base::level::Surroundings;
use crate::base::math::Flat;

/// The most polygons that one search looks at. Past that it makes for the one nearest to its goal.
const MOST_NODES: usize = 4096;
const BUCKETS: usize = 2 * MOST_NODES;
const NONE: u16 = u16::MAX;
/// The work of looking at one polygon, in a replay's budget.
const NODE_WORK: usize = 256;

/// The first corners of a path. The last corner of a whole path is its end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Path {
    pub corners: [Flat; Self::CORNERS],
    pub count: usize,
    /// Whether the path goes on after these, so that another search is due at the last of them.
    pub goes_on: bool,
    /// How many polygons the search looked at.
    pub work: usize,
}

impl Path {
    pub const CORNERS: usize = 4;

    fn push(&mut self, corner: Flat) {
        match self.corners.get_mut(self.count) {
            Some(place) => (*place, self.count) = (corner, self.count + 1),
            None => self.goes_on = true,
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    /// The portal that leads here, and where the path crosses it.
    portal: Portal,
    entry: Point,
    cost: u32,
    /// An estimate of the rest of the way.
    rest: u32,
    /// The node before this one, and once the search is over, the one after.
    link: u16,
    bucket: u16,
    is_closed: bool,
}

/// A search's working memory. Nothing in it outlasts the search.
#[derive(Default)]
pub(crate) struct Pathfinder {
    nodes: Vec<Node>,
    /// A hash table from polygons to their nodes.
    buckets: Vec<u16>,
    open: BinaryHeap<Reverse<(u32, u16)>>,
}

impl Portal {
    #[inline]
    pub(super) fn nearest(&self, point: Point) -> Point {
        [0, 1].map(|it| {
            point[it].clamp(self.left[it].min(self.right[it]), self.left[it].max(self.right[it]))
        })
    }

    /// The point of the portal by which the way from one point to another is about the shortest.
    #[inline]
    fn crossing(&self, from: Point, to: Point) -> Point {
        let across = usize::from(self.left[0] != self.right[0]);
        let [before, after] =
            [from, to].map(|it| i64::from(it[across].abs_diff(self.left[across])));
        let share =
            |axis: usize| i64::from(to[axis] - from[axis]) * before / (before + after).max(1);
        let along = from[1 - across] + share(1 - across) as i32;
        self.nearest([along; 2])
    }
}

impl Pathfinder {
    /// With all the memory that any search needs.
    pub fn with_room() -> Self {
        Self {
            nodes: Vec::with_capacity(MOST_NODES),
            buckets: Vec::with_capacity(BUCKETS),
            open: BinaryHeap::with_capacity(BUCKETS),
        }
    }

    /// A path between two spots of one island. If shut doors bar the way, it ends as near as it
    /// can.
    pub fn find(
        &mut self,
        navmesh: &Navmesh,
        from: Spot,
        to: Spot,
        surroundings: &dyn Surroundings,
    ) -> Path {
        let mut path = Path { work: 1, ..Path::default() };
        if navmesh.along(from, to.point, surroundings).any(|it| it == to.polygon) {
            path.push(navmesh.grid.place(to.point));
            return path;
        }
        let last = self.search(navmesh, from, to, surroundings);
        let end = navmesh.polygon(self.nodes[usize::from(last)].portal.to).nearest(to.point);
        path.work = self.nodes.len();
        path.goes_on =
            self.nodes[usize::from(last)].portal.to != to.polygon && path.work == MOST_NODES;
        self.reverse(last);
        let mut corners = self.corners(from.point, end).peekable();
        // The polygons that A* chose may force a bend that the level does not.
        let is_in_sight = |&(point, id): &(Point, PolygonId)| {
            navmesh.along(from, point, surroundings).any(|it| it == id)
        };
        let mut first = corners.next();
        for _ in 0..2 * Path::CORNERS {
            let Some(next) = corners.next_if(is_in_sight) else { break };
            first = Some(next);
        }
        first
            .into_iter()
            .chain(corners)
            .take(Path::CORNERS + 1)
            .for_each(|it| path.push(navmesh.grid.place(it.0)));
        path
    }

    /// The bucket that a polygon's node is in, or would be.
    #[inline]
    fn bucket(&self, polygon: PolygonId) -> usize {
        let mut bucket = (polygon.0.wrapping_mul(0x9E37_79B1) >> 16) as usize % BUCKETS;
        while self
            .nodes
            .get(usize::from(self.buckets[bucket]))
            .is_some_and(|it| it.portal.to != polygon)
        {
            bucket = (bucket + 1) % BUCKETS;
        }
        bucket
    }

    /// Returns the node of the goal, or else the one that is nearest to it.
    fn search(
        &mut self,
        navmesh: &Navmesh,
        from: Spot,
        to: Spot,
        surroundings: &dyn Surroundings,
    ) -> u16 {
        self.buckets.resize(BUCKETS, NONE);
        self.nodes.drain(..).for_each(|it| self.buckets[usize::from(it.bucket)] = NONE);
        self.open.clear();
        let rest = |polygon: PolygonId, point: Point| {
            // Landmark distances are measured to one point of each polygon, so they may be out by
            // its size.
            let size = |id| {
                [0, 1].map(|it| navmesh.polygon(id).max[it].abs_diff(navmesh.polygon(id).min[it]))
            };
            let doubt: u32 = size(polygon).into_iter().chain(size(to.polygon)).sum();
            distance(point, to.point)
                .max(navmesh.landmarks.between(polygon, to.polygon).saturating_sub(doubt))
        };
        let start = Portal { to: from.polygon, left: from.point, right: from.point };
        self.reach(start, from.point, 0, NONE, rest);
        while let Some(Reverse((_, index))) = self.open.pop() {
            let node = &mut self.nodes[usize::from(index)];
            let Node { portal: Portal { to: polygon, .. }, entry, cost, .. } = *node;
            if polygon == to.polygon {
                return index;
            }
            if std::mem::replace(&mut node.is_closed, true) {
                continue;
            }
            if self.nodes.len() == MOST_NODES || !surroundings.allows(NODE_WORK) {
                break;
            }
            for &portal in navmesh.portals_of(polygon) {
                let is_closed = self.nodes.get(usize::from(self.buckets[self.bucket(portal.to)]));
                if is_closed.is_none_or(|it| !it.is_closed)
                    && navmesh.polygon(portal.to).is_passable(surroundings)
                {
                    let point = portal.crossing(entry, to.point);
                    self.reach(
                        portal,
                        point,
                        cost.saturating_add(distance(entry, point)),
                        index,
                        rest,
                    );
                }
            }
        }
        let nearest =
            |node: &Node| rest(node.portal.to, navmesh.polygon(node.portal.to).nearest(to.point));
        self.nodes.iter().zip(0..).min_by_key(|it| nearest(it.0)).map_or(0, |it| it.1)
    }

    /// Notes a way to a polygon, if it is the best so far and there is room.
    #[inline]
    fn reach(
        &mut self,
        portal: Portal,
        entry: Point,
        cost: u32,
        link: u16,
        rest: impl Fn(PolygonId, Point) -> u32,
    ) {
        let (bucket, rest) = (self.bucket(portal.to), rest(portal.to, entry));
        let node =
            Node { portal, entry, cost, rest, link, bucket: bucket as u16, is_closed: false };
        let (total, count) = (cost.saturating_add(rest), self.nodes.len());
        match self.nodes.get_mut(usize::from(self.buckets[bucket])) {
            Some(old)
                if total < old.cost.saturating_add(old.rest)
                    && self.open.len() < BUCKETS - MOST_NODES =>
            {
                *old = node
            }
            None if count < MOST_NODES => {
                self.buckets[bucket] = count as u16;
                self.nodes.push(node);
            }
            _ => return,
        }
        self.open.push(Reverse((total, self.buckets[bucket])));
    }

    /// Turns the links round, so that they lead from the first node to this one.
    fn reverse(&mut self, last: u16) {
        let (mut index, mut after) = (last, NONE);
        while let Some(node) = self.nodes.get_mut(usize::from(index)) {
            (after, index) = (index, std::mem::replace(&mut node.link, after));
        }
    }

    /// The corners of the tightest line through the portals, each with its polygon.
    fn corners(&self, start: Point, end: Point) -> impl Iterator<Item = (Point, PolygonId)> {
        let next_corner = move |&(apex, at): &(Point, u16)| {
            let mut node = self.nodes.get(usize::from(at))?;
            let (mut left, mut right) = ((apex, at), (apex, at));
            loop {
                let (index, next) = (node.link, self.nodes.get(usize::from(node.link)));
                let (new_left, new_right) =
                    next.map_or((end, end), |it| (it.portal.left, it.portal.right));
                // A portal that the apex lies on narrows nothing.
                if next.is_none_or(|it| it.portal.nearest(apex) != apex) {
                    if turn(apex, left.0, new_right) > 0 {
                        return Some(left);
                    }
                    if turn(apex, right.0, new_left) < 0 {
                        return Some(right);
                    }
                    if turn(apex, left.0, new_left) <= 0 {
                        left = (new_left, index);
                    }
                    if turn(apex, right.0, new_right) >= 0 {
                        right = (new_right, index);
                    }
                }
                let Some(next) = next else { return Some((end, NONE)) };
                node = next;
            }
        };
        let polygon_of = move |at: u16| {
            let chain = std::iter::successors(self.nodes.first(), |it| {
                self.nodes.get(usize::from(it.link))
            });
            self.nodes
                .get(usize::from(at))
                .or_else(|| chain.last())
                .map(|it| it.portal.to)
                .unwrap_or_default()
        };
        std::iter::successors(Some((start, 0)), next_corner)
            .skip(1)
            .map(move |(point, at)| (point, polygon_of(at)))
    }
}
