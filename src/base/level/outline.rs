//! A convex polygon seen from above, and a disc that is swept against it.

use super::SLACK;
use crate::base::math::{Flat, Num};

/// How far a disc may graze past a side. A corner allows twice that, so that a disc which slides
/// along a wall never catches on a seam.
const GRAZE: Num = Num::from_bits(1 << 13);

/// The disc starts at the origin. A triangle that is cut by two planes has at most five corners.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    corners: [Flat; 5],
    count: usize,
}

/// A disc's straight move.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub radius: Num,
    pub direction: Flat,
    pub length: Num,
    /// The box round all that the disc passes over.
    min: Flat,
    max: Flat,
}

impl Sweep {
    pub fn new(radius: Num, by: Flat) -> Self {
        let ((direction, length), zero) = (by.split(), Num::ZERO);
        let min = Flat { x: by.x.min(zero) - radius, z: by.z.min(zero) - radius };
        let max = Flat { x: by.x.max(zero) + radius, z: by.z.max(zero) + radius };
        Self { radius, direction, length, min, max }
    }

    #[inline]
    fn passes_over(&self, a: Flat, b: Flat) -> bool {
        a.x.min(b.x) < self.max.x
            && self.min.x < a.x.max(b.x)
            && a.z.min(b.z) < self.max.z
            && self.min.z < a.z.max(b.z)
    }

    /// A disc that starts well inside something may stay as deep, but go no deeper.
    fn clearance(&self, apart: Num) -> Num {
        if apart < self.radius - SLACK - SLACK { apart } else { self.radius }
    }

    fn meet_side(&self, from: Flat, to: Flat) -> Option<Contact> {
        let (along, length) = (to - from).split();
        let apart = along.cross(-from);
        let (normal, apart) = (along.left() * apart.signum(), apart.abs());
        let (closing, clearance) = (-self.direction.dot(normal), self.clearance(apart));
        if closing <= Num::ZERO || apart - closing * self.length >= clearance - GRAZE {
            return None;
        }
        let distance = ((apart - clearance) / closing).max(Num::ZERO);
        (Num::ZERO..=length)
            .contains(&along.dot(self.direction * distance - from))
            .then_some(Contact { distance, is_corner: false, normal, offset: clearance - apart })
    }

    fn meet_corner(&self, corner: Flat) -> Option<Contact> {
        let (ahead, aside) = (self.direction.dot(corner), self.direction.cross(corner).abs());
        if ahead <= GRAZE || aside >= self.radius - GRAZE - GRAZE {
            return None;
        }
        let distance = (ahead - (self.radius * self.radius - aside * aside).sqrt()).max(Num::ZERO);
        if distance >= self.length {
            return None;
        }
        let (normal, apart) = (self.direction * distance - corner).split();
        let offset = normal.dot(corner) + self.clearance(apart);
        Some(Contact { distance, is_corner: true, normal, offset })
    }
}

/// Where a sweep is stopped. The least contact wins: the earliest, with a side beating a corner in
/// a tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Contact {
    pub distance: Num,
    is_corner: bool,
    /// The disc may be wherever its dot product with this unit vector is at least `offset`.
    normal: Flat,
    offset: Num,
}

impl Contact {
    /// The nearest point at which the disc just touches the contact's line.
    pub fn project(&self, point: Flat) -> Flat {
        point + self.normal * (self.offset - self.normal.dot(point))
    }
}

impl Outline {
    pub const EMPTY: Self = Self { corners: [Flat::ZERO; 5], count: 0 };

    #[inline]
    pub fn push(&mut self, corner: Flat) {
        if let Some(place) = self.corners.get_mut(self.count) {
            (*place, self.count) = (corner, self.count + 1);
        }
    }

    #[inline]
    pub fn corners(&self) -> &[Flat] {
        &self.corners[..self.count]
    }

    /// The two ends of an outline that is a line along `direction`.
    pub fn flattened(self, direction: Flat) -> Self {
        let is_along_x = direction.x.abs() > direction.z.abs();
        let (corners, key) =
            (self.corners().iter(), |it: &&Flat| if is_along_x { it.x } else { it.z });
        corners
            .clone()
            .min_by_key(key)
            .into_iter()
            .chain(corners.max_by_key(key))
            .copied()
            .collect()
    }

    pub fn sides(&self) -> impl Iterator<Item = (Flat, Flat)> + Clone {
        let count = if self.count > 2 { self.count } else { self.count.saturating_sub(1) };
        let side = move |it: usize| (self.corners[it], self.corners[(it + 1) % self.count]);
        (0..count).map(side).filter(|(from, to)| from != to)
    }

    pub fn holds_origin(&self) -> bool {
        self.count > 2
            && self.sides().count() > 2
            && self.sides().all(|(from, to)| from.cross(to) > Num::ZERO)
    }

    /// The first contact of a sweep. A disc whose centre starts inside is free to leave.
    #[inline]
    pub fn meet(&self, sweep: &Sweep) -> Option<Contact> {
        let sides = self.sides().filter(|&(from, to)| sweep.passes_over(from, to));
        let corners = self.corners().iter().filter(|&&it| sweep.passes_over(it, it));
        (sides.filter_map(|(from, to)| sweep.meet_side(from, to)))
            .chain(corners.filter_map(|&it| sweep.meet_corner(it)))
            .min()
            .filter(|_| !self.holds_origin())
    }
}

impl FromIterator<Flat> for Outline {
    fn from_iter<Corners: IntoIterator<Item = Flat>>(corners: Corners) -> Self {
        let mut outline = Self::EMPTY;
        corners.into_iter().for_each(|it| outline.push(it));
        outline
    }
}
