//! A bounding volume hierarchy over things that never move.

use super::Bounds;
use crate::base::math::{Num, Vec3};

/// Corners are kept in steps of 1/256 m, rounded outward.
const SHIFT: u32 = 24;
/// Coordinates are clamped to this many steps, so that their products fit in an `i64`.
const FARTHEST: i64 = 1 << 29;
const LEAF: u32 = 1 << 31;

/// A [`Bounds`] in the tree's own steps.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    min: [i32; 3],
    max: [i32; 3],
}

#[inline]
fn steps(point: Vec3) -> [i32; 3] {
    [point.x, point.y, point.z].map(|it| (it.to_bits() >> SHIFT).clamp(-FARTHEST, FARTHEST) as i32)
}

impl From<&Bounds> for Extent {
    #[inline]
    fn from(bounds: &Bounds) -> Self {
        Self { min: steps(bounds.min), max: steps(bounds.max) }
    }
}

impl Extent {
    #[inline]
    fn overlaps(&self, other: &Self) -> bool {
        [0, 2, 1].iter().all(|&it| self.min[it] <= other.max[it] && other.min[it] <= self.max[it])
    }

    fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1, 2].map(|it| self.min[it].min(other.min[it])),
            max: [0, 1, 2].map(|it| self.max[it].max(other.max[it])),
        }
    }

    /// Whether the endless line through two points passes through the box, or within rounding of it.
    #[inline]
    fn is_on_line(&self, from: [i32; 3], to: [i32; 3]) -> bool {
        let part = |axis: usize| {
            let [min, max, from, to] = [self.min, self.max, from, to].map(|it| i64::from(it[axis]));
            (min + max - 2 * from, max - min + 6, to - from)
        };
        [(0, 2), (0, 1), (1, 2)].into_iter().all(|(a, b)| {
            let ((centre_a, size_a, way_a), (centre_b, size_b, way_b)) = (part(a), part(b));
            (centre_a * way_b - centre_b * way_a).abs()
                <= size_a * way_b.abs() + size_b * way_a.abs()
        })
    }
}

struct Node {
    extent: Extent,
    /// With `LEAF`, the index of a thing. Otherwise the index of the node after this one's subtree.
    link: u32,
}

/// The nodes are in depth-first order, so a search needs no stack.
#[derive(Default)]
pub(crate) struct Tree(Vec<Node>);

impl Tree {
    pub fn new(things: impl Iterator<Item = Bounds>) -> Self {
        let mut things: Vec<_> = things.map(|it| Extent::from(&it)).zip(0..).collect();
        let mut tree = Self(Vec::with_capacity(2 * things.len()));
        tree.grow(&mut things);
        tree
    }

    fn grow(&mut self, things: &mut [(Extent, u32)]) {
        let Some(extent) = things.iter().map(|it| it.0).reduce(Extent::union) else { return };
        if let [(_, index)] = things {
            return self.0.push(Node { extent, link: LEAF | *index });
        }
        let middle = |extent: &Extent| [0, 1, 2].map(|it| extent.min[it] + extent.max[it]);
        let middles = things.iter().map(|it| Extent { min: middle(&it.0), max: middle(&it.0) });
        let spread = middles.reduce(Extent::union).unwrap_or(extent);
        let axis = [1, 2, 0].into_iter().max_by_key(|&it| spread.max[it].abs_diff(spread.min[it]));
        let (axis, half, place) = (axis.unwrap_or(0), things.len() / 2, self.0.len());
        // No two keys are equal, so every platform builds the same tree.
        things
            .select_nth_unstable_by_key(half, |(it, index)| (it.min[axis] + it.max[axis], *index));
        self.0.push(Node { extent, link: 0 });
        let (low, high) = things.split_at_mut(half);
        self.grow(low);
        self.grow(high);
        self.0[place].link = self.0.len() as u32;
    }

    /// Visits each thing that may overlap `bounds`. Returns how many nodes it looked at.
    #[inline]
    pub fn search(&self, bounds: &Bounds, visit: impl FnMut(usize)) -> usize {
        let wanted = Extent::from(bounds);
        self.descend(|it| it.overlaps(&wanted), visit)
    }

    /// As [`search`](Self::search), for the things that a line may touch.
    #[inline]
    pub fn search_along(&self, from: Vec3, to: Vec3, visit: impl FnMut(usize)) -> usize {
        let wanted = Extent::from(&Bounds::around(from, to, Num::from_bits(1 << SHIFT)));
        let (from, to) = (steps(from), steps(to));
        self.descend(|it| it.overlaps(&wanted) && it.is_on_line(from, to), visit)
    }

    #[inline]
    fn descend(&self, wanted: impl Fn(&Extent) -> bool, mut visit: impl FnMut(usize)) -> usize {
        let (mut next, mut seen) = (0, 0);
        while let Some(node) = self.0.get(next) {
            (next, seen) = (next + 1, seen + 1);
            match (wanted(&node.extent), node.link & LEAF != 0) {
                (true, true) => visit((node.link & !LEAF) as usize),
                (false, false) => next = node.link as usize,
                _ => {}
            }
        }
        seen
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::RandomStream;

    #[test]
    fn it_finds_all_that_looking_at_every_box_finds() {
        let mut random = RandomStream::new(1, 0, 0);
        let mut point = || Vec3::from([(); 3].map(|()| random.range((-20).into(), 20.into())));
        let boxes = [(); 400].map(|()| point()).map(|it| Bounds::around(it, it, Num::ONE));
        let (tree, mut touched) = (Tree::new(boxes.into_iter()), 0);
        for _ in 0..200 {
            let (from, to) = (point(), point());
            let (area, mut in_area, mut on_line) =
                (Bounds::around(from, to, 0.into()), vec![], vec![]);
            tree.search(&area, |it| in_area.push(it));
            tree.search_along(from, to, |it| on_line.push(it));
            for (index, bounds) in boxes.iter().enumerate() {
                let hit = bounds.ray(from, (to - from).normalize_or_zero(), from.distance(to));
                assert!(!bounds.overlaps(&area) || in_area.contains(&index));
                assert!(hit.is_none() || on_line.contains(&index));
                touched += usize::from(hit.is_some());
            }
            assert!(on_line.len() < 20, "a line meets few of the boxes");
        }
        assert!(touched > 100);
    }
}
