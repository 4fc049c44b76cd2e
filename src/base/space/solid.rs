//! The two solids: a body's cylinder, and a box along the world's axes.

use crate::base::math::{Flat, Num, Vec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cylinder {
    pub feet: Vec3,
    pub radius: Num,
    pub height: Num,
}

impl Cylinder {
    pub fn centre(self) -> Vec3 {
        Vec3 { y: self.feet.y + self.height * Num::HALF, ..self.feet }
    }

    /// Whether the cylinder overlaps the heights from `bottom` to `top`.
    #[inline]
    pub fn overlaps_heights(self, bottom: Num, top: Num) -> bool {
        bottom < self.feet.y + self.height && self.feet.y < top
    }

    /// The point on the cylinder's axis that is nearest to height `y`.
    pub fn axis_at(self, y: Num) -> Vec3 {
        Vec3 { y: y.clamp(self.feet.y, self.feet.y + self.height), ..self.feet }
    }

    pub fn touches_sphere(self, centre: Vec3, radius: Num) -> bool {
        let apart = centre - self.axis_at(centre.y);
        let (across, reach) = (apart.flat().length_squared(), self.radius + radius);
        if across >= reach * reach || apart.y.abs() > radius {
            return false;
        }
        if apart.y == Num::ZERO {
            return true;
        }
        let beyond_rim = (across.sqrt() - self.radius).max(Num::ZERO);
        beyond_rim * beyond_rim + apart.y * apart.y < radius * radius
    }

    /// This cylinder with `margin` added all round.
    pub fn inflated(self, margin: Num) -> Self {
        let feet = Vec3 { y: self.feet.y - margin, ..self.feet };
        Self { feet, radius: self.radius + margin, height: self.height + margin + margin }
    }

    /// The distance along the unit vector `direction` at which a ray enters the cylinder; zero if
    /// the ray starts inside.
    pub fn ray(self, from: Vec3, direction: Vec3, range: Num) -> Option<Num> {
        let interval = RayInterval::to(range).within(
            from.y,
            direction.y,
            self.feet.y,
            self.feet.y + self.height,
        )?;
        let (to_axis, level) = ((self.feet - from).flat(), direction.flat().length());
        if level == Num::ZERO {
            return (to_axis.length() <= self.radius).then_some(interval.enter);
        }
        // Work with distances, since their squares would overflow at long range.
        let along = to_axis.dot(direction.flat()) / level;
        let aside = (to_axis.x * direction.z - to_axis.z * direction.x).abs() / level;
        if aside > self.radius {
            return None;
        }
        let half_chord = (self.radius * self.radius - aside * aside).sqrt();
        Some(interval.between((along - half_chord) / level, (along + half_chord) / level)?.enter)
    }
}

/// An interval of distances along a ray.
#[derive(Clone, Copy)]
struct RayInterval {
    enter: Num,
    leave: Num,
}

impl RayInterval {
    fn to(range: Num) -> Self {
        Self { enter: Num::ZERO, leave: range }
    }

    fn between(self, a: Num, b: Num) -> Option<Self> {
        let (enter, leave) = (self.enter.max(a.min(b)), self.leave.min(a.max(b)));
        (enter <= leave).then_some(Self { enter, leave })
    }

    /// Clips the interval to where one coordinate of the ray lies from `low` to `high`.
    fn within(self, from: Num, step: Num, low: Num, high: Num) -> Option<Self> {
        match step {
            Num::ZERO => (low..=high).contains(&from).then_some(self),
            _ => self.between((low - from) / step, (high - from) / step),
        }
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    #[inline]
    pub fn around(a: Vec3, b: Vec3, margin: Num) -> Self {
        let margin = Vec3::new(margin, margin, margin);
        Self {
            min: Vec3::new(a.x.min(b.x), a.y.min(b.y), a.z.min(b.z)) - margin,
            max: Vec3::new(a.x.max(b.x), a.y.max(b.y), a.z.max(b.z)) + margin,
        }
    }

    /// Whether the box contains a point, ignoring height.
    #[inline]
    pub fn contains_xz(&self, point: Vec3) -> bool {
        self.min.x <= point.x
            && point.x <= self.max.x
            && self.min.z <= point.z
            && point.z <= self.max.z
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.z <= other.max.z
            && other.min.z <= self.max.z
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.contains_xz(other.min)
            && self.contains_xz(other.max)
            && self.min.y <= other.min.y
            && other.max.y <= self.max.y
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Self::around(self.min, other.min, Num::ZERO).min,
            max: Self::around(self.max, other.max, Num::ZERO).max,
        }
    }

    /// An upright column that is `reach` wide on each side of a point.
    #[inline]
    pub fn column(centre: Flat, reach: Num, bottom: Num, top: Num) -> Self {
        let reach = Flat { x: reach, z: reach };
        Self { min: (centre - reach).at_height(bottom), max: (centre + reach).at_height(top) }
    }

    /// The distance along the unit vector `direction` at which a ray enters the box; zero if the
    /// ray starts inside.
    pub fn ray(&self, from: Vec3, direction: Vec3, range: Num) -> Option<Num> {
        let interval =
            RayInterval::to(range).within(from.x, direction.x, self.min.x, self.max.x)?;
        let interval = interval.within(from.z, direction.z, self.min.z, self.max.z)?;
        Some(interval.within(from.y, direction.y, self.min.y, self.max.y)?.enter)
    }

    /// How far a ray that starts inside goes before it leaves; `None` if that is past `range`.
    pub fn exit(&self, from: Vec3, direction: Vec3, range: Num) -> Option<Num> {
        let axes = [
            (from.x, direction.x, self.min.x, self.max.x),
            (from.y, direction.y, self.min.y, self.max.y),
            (from.z, direction.z, self.min.z, self.max.z),
        ];
        let exits = axes.into_iter().filter_map(|(from, step, low, high)| {
            let side = if step > Num::ZERO { high } else { low };
            let reaches =
                step != Num::ZERO && (from + step * range - side).signum() == step.signum();
            reaches.then(|| ((side - from) / step).max(Num::ZERO))
        });
        exits.min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(x: i32, y: i32, z: i32) -> Vec3 {
        Vec3::new(x.into(), y.into(), z.into())
    }

    const PILLAR: Cylinder =
        Cylinder { feet: Vec3::ZERO, radius: Num::from_int(5), height: Num::from_int(2) };

    #[test]
    fn a_ray_enters_a_cylinder_at_its_chord() {
        // Three to the side of a circle of five leaves a half chord of four.
        assert_eq!(PILLAR.ray(at(-10, 1, 3), at(1, 0, 0), 20.into()), Some(6.into()));
        assert_eq!(PILLAR.ray(at(-10, 1, 3), at(1, 0, 0), 5.into()), None);
        assert_eq!(PILLAR.ray(at(-10, 3, 3), at(1, 0, 0), 20.into()), None);
        assert_eq!(PILLAR.ray(at(-10, 1, 3), at(-1, 0, 0), 20.into()), None);
        assert_eq!(PILLAR.ray(at(1, 9, 1), at(0, -1, 0), 20.into()), Some(7.into()));
    }

    #[test]
    fn a_sphere_must_reach_round_the_rim() {
        // Three out and four up from the rim is five away.
        assert!(!PILLAR.touches_sphere(at(8, 6, 0), 5.into()));
        assert!(PILLAR.touches_sphere(at(8, 6, 0), Num::ratio(51, 10)));
    }

    #[test]
    fn a_ray_enters_and_leaves_a_box_at_its_faces() {
        let room = Bounds { min: at(2, 0, -1), max: at(6, 3, 1) };
        assert_eq!(room.ray(at(0, 1, 0), at(1, 0, 0), 9.into()), Some(2.into()));
        assert_eq!(room.ray(at(0, 4, 0), at(1, 0, 0), 9.into()), None);
        assert_eq!(room.exit(at(3, 1, 0), at(1, 0, 0), 9.into()), Some(3.into()));
        assert_eq!(room.exit(at(3, 1, 0), at(1, 0, 0), 2.into()), None);
    }
}
