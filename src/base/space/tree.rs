//! A bounding volume hierarchy over things that never move.

use super::Bounds;
use crate::base::math::{Num, Vec3};

/// Corners are kept in steps of 1/256 m, rounded outward.
const SHIFT: u32 = 24;
/// Coordinates are clamped to this many steps, so that their products fit in an `i64`.
const FARTHEST: i64 = 1 << 29;
const METRE: i64 = 1 << (32 - SHIFT);
const LEAF: u32 = 1 << 31;
/// How many cuts by each key are tried for a node.
const BINS: usize = 8;
/// Below this depth nodes are simply halved, so that no level can overflow the stack.
const DEEPEST_CHOICE: u32 = 64;

/// A [`Bounds`] in the tree's own steps.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    min: [i32; 3],
    max: [i32; 3],
}

#[inline]
fn steps(point: Vec3) -> [i32; 3] {
    let steps = |it: Num| (it.to_bits() >> SHIFT).clamp(-FARTHEST, FARTHEST) as i32;
    [steps(point.x), steps(point.y), steps(point.z)]
}

impl From<&Bounds> for Extent {
    #[inline]
    fn from(bounds: &Bounds) -> Self {
        Self { min: steps(bounds.min), max: steps(bounds.max) }
    }
}

impl Extent {
    const EMPTY: Self = Self { min: [i32::MAX; 3], max: [i32::MIN; 3] };

    #[inline(always)]
    fn overlaps(&self, other: &Self) -> bool {
        let on =
            |axis: usize| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis];
        on(0) && on(2) && on(1)
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        let (min, max) = (
            |it: usize| self.min[it].min(other.min[it]),
            |it: usize| self.max[it].max(other.max[it]),
        );
        Self { min: [min(0), min(1), min(2)], max: [max(0), max(1), max(2)] }
    }

    #[inline(always)]
    fn size(&self, axis: usize) -> i64 {
        i64::from(self.max[axis]) - i64::from(self.min[axis])
    }

    /// How likely a search is to look inside: half the surface, with a margin for a body's size.
    fn exposure(&self) -> i128 {
        let side = |axis| i128::from(self.size(axis) + METRE);
        side(0) * (side(1) + side(2)) + side(1) * side(2)
    }

    /// What things may be sorted by: their middle on each axis, and their size.
    #[inline]
    fn key(&self, key: usize) -> i64 {
        match key {
            0..3 => i64::from(self.min[key]) + i64::from(self.max[key]),
            _ => self.size(0) + self.size(1) + self.size(2),
        }
    }

    /// Whether an endless line passes through the box, or within rounding of it.
    #[inline(always)]
    fn is_on_line(&self, from: &[i64; 3], way: &[i64; 3]) -> bool {
        let centre = |axis: usize| self.key(axis) - 2 * from[axis];
        let on = |a: usize, b: usize| {
            (centre(a) * way[b] - centre(b) * way[a]).abs()
                <= (self.size(a) + 6) * way[b].abs() + (self.size(b) + 6) * way[a].abs()
        };
        on(0, 2) && on(0, 1) && on(1, 2)
    }
}

type Thing = (Extent, u32);

/// The best cut by one key, by the surface area heuristic: its cost, and the key's value at the
/// cut.
fn best_cut(things: &[Thing], key: usize) -> Option<(i128, i64)> {
    let values = things.iter().map(|it| it.0.key(key));
    let (least, most) = (values.clone().min()?, values.max()?);
    let shift = (most - least).checked_ilog2()?.saturating_sub(BINS.ilog2() - 1);
    let mut bins = [(Extent::EMPTY, 0); BINS];
    let join = |a: (Extent, i128), b: (Extent, i128)| (a.0.union(b.0), a.1 + b.1);
    for (extent, _) in things {
        let bin = &mut bins[((extent.key(key) - least) >> shift) as usize];
        *bin = join(*bin, (*extent, 1));
    }
    let mut above = bins;
    (1..BINS).rev().for_each(|it| above[it - 1] = join(above[it - 1], above[it]));
    let (mut below, cost) = (bins[0], |(extent, count): (Extent, i128)| extent.exposure() * count);
    let cuts = (1..BINS).filter(|&it| bins[it].1 > 0).map(|bin| {
        let cut = (cost(below) + cost(above[bin]), least + ((bin as i64) << shift));
        below = join(below, bins[bin]);
        cut
    });
    cuts.min()
}

/// Moves the things of a node's first child to the front, and returns how many they are. Their
/// order does not matter to this, so every platform builds the same tree.
fn divide(things: &mut [Thing], depth: u32) -> usize {
    let keys = if depth < DEEPEST_CHOICE && things.len() > 2 { 0..4 } else { 0..0 };
    let Some((cut, key)) = keys.filter_map(|key| Some((best_cut(things, key)?, key))).min() else {
        things.select_nth_unstable_by_key(things.len() / 2, |it| it.1);
        return things.len() / 2;
    };
    let mut count = 0;
    for index in 0..things.len() {
        if things[index].0.key(key) < cut.1 {
            things.swap(count, index);
            count += 1;
        }
    }
    count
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
        tree.grow(&mut things, 0);
        tree
    }

    fn grow(&mut self, things: &mut [Thing], depth: u32) {
        let Some(extent) = things.iter().map(|it| it.0).reduce(Extent::union) else { return };
        if let [(_, index)] = things {
            return self.0.push(Node { extent, link: LEAF | *index });
        }
        let (count, place) = (divide(things, depth), self.0.len());
        self.0.push(Node { extent, link: 0 });
        let (low, high) = things.split_at_mut(count);
        self.grow(low, depth + 1);
        self.grow(high, depth + 1);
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
        let (from, to) = (steps(from).map(i64::from), steps(to).map(i64::from));
        let way = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
        self.descend(|it| it.overlaps(&wanted) && it.is_on_line(&from, &way), visit)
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
