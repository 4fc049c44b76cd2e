//! Queries against the level, with its doors in their current state: movement, lines of sight, and
//! where a body fits.

use super::{BODIES, Combat, CombatReader};
use crate::base::ids::{Slot, TagId};
use crate::base::level::{ROUNDING, Surroundings, Terrain, Walker};
use crate::base::math::{Flat, Num, Vec3};
use crate::base::navmesh::Navmesh;
use crate::base::space::{Bounds, Cylinder, Footing, Stride};
use crate::data::catalog::{Level, Query};
use crate::sim::phase::Phase;
use crate::state::{Body, Mind};

/// How far a line of sight starts from its origin, so that a blast on a wall is not hidden by that
/// wall.
pub(super) const CLEARANCE: Num = Num::ratio(1, 256);
/// A line that meets a wall this near to its end has only reached it.
const ON_WALL: Num = Num::ratio(1, 512);

/// The doors as they are for one body, or for none.
pub(crate) struct Doors<'a> {
    reader: CombatReader<'a>,
    body: Option<Slot>,
}

impl Surroundings for Doors<'_> {
    fn is_open(&self, door: TagId) -> bool {
        let has_tag = Query::Has(self.reader.catalog.subtree(door));
        [Slot::GAME].into_iter().chain(self.body).any(|it| self.reader.state.matches(it, &has_tag))
    }

    fn allows(&self, work: usize) -> bool {
        self.reader.scratch.allows(work)
    }
}

impl Doors<'_> {
    #[inline]
    pub fn terrain(&self) -> Terrain<'_> {
        Terrain { geometry: &self.reader.level().geometry, surroundings: self }
    }
}

impl<'a> CombatReader<'a> {
    #[inline]
    pub fn level(self) -> &'a Level {
        self.state.level(self.catalog)
    }

    #[inline]
    pub fn doors(self, body: Option<Slot>) -> Doors<'a> {
        Doors { reader: self, body }
    }

    /// The navmesh for a body's size, if an AI may walk with it and the level has something to walk
    /// round.
    #[inline]
    pub fn navmesh(self, body: &Body) -> Option<&'a Navmesh> {
        self.level().navmesh(self.definition(body).navmesh.as_ref()?, &self.doors(None))
    }

    /// Moves a body with the built-in character controller. `is_wilful` says that the body is
    /// walking or being jostled, and not knocked back or launched. An AI's body does not go over a
    /// ledge on such a move.
    #[inline(always)]
    pub fn slide(self, slot: Slot, body: &Body, stride: &Stride, is_wilful: bool) -> Footing {
        let (level, total) = (self.level(), stride.total());
        if total == Vec3::ZERO && stride.position.y == level.geometry.arena.min.y {
            return Footing::new(stride.position, stride.facing, true);
        }
        let minds_ledges = is_wilful
            && !level.is_bare()
            && self.state.first::<Mind>(slot).is_some_and(|it| !it.flags.has(Mind::STRANDED))
            && self.ai(slot).is_some();
        let walker = self.definition(body).walker(self.cylinder(slot, body).height);
        let from = (stride.position, !body.flags.has(Body::AIRBORNE));
        let stand = self.doors(Some(slot)).terrain().slide(&walker, from, total, minds_ledges);
        Footing {
            surface: stand.surface,
            ..Footing::new(stand.feet, stride.facing, stand.is_grounded)
        }
    }

    /// Whether a body has crouched under something, and cannot stand up there.
    #[inline]
    pub(super) fn lacks_headroom(self, slot: Slot) -> bool {
        self.level().has_low_ceilings
            && self.body(slot).is_some_and(|body| {
                let (definition, doors) = (self.definition(body), self.doors(Some(slot)));
                let is_blocked = |height| {
                    doors.terrain().is_blocked(Cylinder {
                        feet: body.position,
                        radius: definition.radius,
                        height,
                    })
                };
                !definition.ghost
                    && is_blocked(definition.height)
                    && !is_blocked(definition.crouch_height)
            })
    }

    /// How far an airborne body is above what is under its centre.
    pub(super) fn altitude(self, slot: Slot, body: &Body) -> Num {
        let height = body.position.y - self.level().geometry.arena.min.y;
        let (from, down) = (
            Vec3 { y: body.position.y + ROUNDING, ..body.position },
            Vec3 { y: -Num::ONE, ..Vec3::ZERO },
        );
        match body.flags.has(Body::AIRBORNE) {
            true => {
                self.doors(Some(slot)).terrain().ray(from, down, height, |_| true).unwrap_or(height)
            }
            false => Num::ZERO,
        }
    }

    /// A body's size for the built-in controller. It is `None` on a bare floor, or if the game's
    /// own controller moves the body.
    pub(super) fn walker(self, slot: Slot, body: &Body) -> Option<Walker> {
        (!self.level().is_bare() && !self.has_own_controller(slot, body))
            .then(|| self.definition(body).walker(self.cylinder(slot, body).height))
    }

    /// The height of the ground at `feet` plus `by`, for a body that teleports there. It is the
    /// height of `feet`, unless the ground rises or falls on the way.
    pub(super) fn height_beyond(self, slot: Slot, body: &Body, feet: Vec3, by: Flat) -> Num {
        let Some(walker) = self.walker(slot, body).filter(|_| by != Flat::ZERO) else {
            return feet.y;
        };
        let (doors, goal) = (self.doors(Some(slot)), feet + by.at_height(Num::ZERO));
        let (terrain, up) = (doors.terrain(), Vec3 { y: Num::ONE, ..Vec3::ZERO });
        match terrain.over_ground(&walker, feet, by) {
            Some(end) if Flat::from(end - goal).rough_length() <= ON_WALL => end.y,
            // If a wall is in the way and there is no ground under the goal, the goal may be inside
            // a hill. Use the ground above it.
            _ if self.level().has_void && !terrain.is_over_ground(&walker, goal) => {
                let top = self.level().geometry.bounds.map_or(goal.y, |it| it.max.y);
                let above = terrain.ray(goal, up, (top - goal.y).max(Num::ZERO), |_| true);
                goal.y + above.unwrap_or_default()
            }
            _ => feet.y,
        }
    }

    /// The point on the ground that is `range` from a body along a level direction, or at the
    /// first wall before that. Over a void it is as high as the last ground.
    pub(super) fn ground_ahead(self, slot: Slot, body: &Body, ahead: Vec3, range: Num) -> Vec3 {
        let (doors, waist) = (self.doors(None), self.cylinder(slot, body).centre() - body.position);
        let walk = |it| doors.terrain().over_ground(&it, body.position, (ahead * range).into());
        let feet = self.walker(slot, body).and_then(walk).unwrap_or(body.position);
        let walked = (feet - body.position).dot(ahead).snap().clamp(Num::ZERO, range);
        let from = Vec3 { y: feet.y, ..body.position + ahead * walked };
        let rest = self.wall_along(from + waist, ahead, range - walked).unwrap_or(range - walked);
        let (point, bottom) = (from + ahead * rest, self.level().geometry.arena.min.y);
        let (start, down) = (point + waist, Vec3 { y: -Num::ONE, ..Vec3::ZERO });
        match doors.terrain().ray(start, down, start.y - bottom, |it| it > Num::ZERO) {
            Some(drop) => Vec3 { y: start.y - drop, ..point },
            None if self.level().has_void => point,
            None => Vec3 { y: bottom, ..point },
        }
    }

    /// How far along a unit `direction` the first wall, or the arena's edge, is.
    pub fn wall_along(self, from: Vec3, direction: Vec3, range: Num) -> Option<Num> {
        self.scratch.allows(16).then_some(())?;
        let solid = self.doors(None).terrain().ray(from, direction, range, |_| true);
        let edge = self.level().geometry.arena.exit(from, direction, range);
        let own = self.host.own_wall(self.0, from, from + direction * range);
        solid.into_iter().chain(edge).chain(own).min()
    }

    /// Where the line from one point to another first meets a wall or the arena's edge.
    pub(super) fn first_wall(self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let (direction, range) = ((to - from).normalize_or_zero(), from.distance(to));
        let wall = (range > Num::ZERO).then(|| self.wall_along(from, direction, range))??;
        (wall + ON_WALL < range).then(|| from + direction * wall)
    }

    pub fn wall_between(self, from: Vec3, to: Vec3) -> bool {
        self.first_wall(from, to).is_some()
    }

    /// Whether a solid that a ray does not start in or on is within `range`.
    fn is_cut_off(self, from: Vec3, direction: Vec3, range: Num) -> bool {
        self.doors(None).terrain().ray(from, direction, range, |it| it > Num::ZERO).is_some()
    }

    /// Whether walls hide both the middle and the head of a body from a point.
    pub(super) fn is_behind_cover(self, from: Vec3, slot: Slot, body: &Body) -> bool {
        let shape = self.cylinder(slot, body);
        [shape.centre(), shape.axis_at(Num::MAX)].into_iter().all(|to| {
            let way = (to - from).normalize_or_zero();
            self.wall_between(from + way * CLEARANCE, to) || self.is_cut_off(from, way, CLEARANCE)
        })
    }

    /// Whether walls hide another body from an actor's middle.
    pub(super) fn is_hidden_from(self, (slot, body): (Slot, &Body), other: Slot) -> bool {
        let eye = self.cylinder(slot, body).centre();
        self.body(other).is_none_or(|theirs| self.is_behind_cover(eye, other, theirs))
    }

    /// Where something that is set down from `feet` lands: at `wanted`, or `margin` short of a wall
    /// in the way. The way is tested `lift` above the ground.
    fn within_walls(self, feet: Vec3, wanted: Vec3, lift: Num, margin: Num) -> Vec3 {
        let (lift, way) = (Vec3 { y: lift, ..Vec3::ZERO }, (wanted - feet).normalize_or_zero());
        let wall = self.first_wall(feet + lift, wanted + lift);
        wall.map_or(wanted, |wall| {
            feet + way * (wall.distance(feet + lift) - margin).max(Num::ZERO)
        })
    }

    /// Where to place a summon. It moves from `from` to the feet of `shape` and then by `offset`,
    /// and stops at walls. Returns `None` if it fits only on the far side of a wall.
    pub fn place_for_summon(
        self,
        from: Vec3,
        shape: Cylinder,
        offset: Vec3,
        is_ghost: bool,
    ) -> Option<Vec3> {
        let lift = shape.height * Num::HALF;
        let origin = self.within_walls(from, shape.feet, lift, shape.radius);
        let feet = self.within_walls(origin, origin + offset, lift, shape.radius);
        if is_ghost {
            let point = Cylinder { feet, radius: Num::ZERO, height: Num::ZERO };
            return Some(self.level().geometry.inside_arena(point));
        }
        let room = self.doors(None).terrain().nearest_room(Cylinder { feet, ..shape });
        let way = (room - feet).normalize_or_zero();
        let start = Vec3 { y: feet.y + lift, ..feet } + way * CLEARANCE;
        (room == feet || !self.is_cut_off(start, way, feet.distance(room))).then_some(feet)
    }
}

impl Combat<'_> {
    /// Moves a body that has been put down, or has grown, to the nearest place that it fits. A
    /// ghost may be set into a wall, and a game's own character controller knows its own walls.
    pub(super) fn step_out_of_walls(&mut self, slot: Slot) {
        let reader = self.reader();
        let Some(body) = reader.body(slot).filter(|it| !reader.definition(it).ghost) else {
            return;
        };
        let clear = reader.doors(Some(slot)).terrain().nearest_room(reader.cylinder(slot, body));
        if clear != body.position && !reader.has_own_controller(slot, body) {
            self.edit_body(slot, |body| (body.position, body.previous) = (clear, clear));
        }
    }

    /// Moves each body that a door has shut on out of it.
    #[inline]
    pub fn clear_doorways(&mut self) {
        if let Some(doors) = &self.state.level(self.catalog).geometry.doors {
            self.clear_doorways_within(doors);
        }
    }

    fn clear_doorways_within(&mut self, doors: &Bounds) {
        let near = self.reader().feet_near(doors.min, doors.max, Num::ZERO);
        self.for_each_awake([BODIES], |this, slot| {
            let reader = this.reader();
            let body = reader.body(slot).filter(|it| near.contains_xz(it.position));
            let shape = body.map(|it| reader.cylinder(slot, it));
            if shape.is_some_and(|it| reader.doors(Some(slot)).terrain().is_in_door(it)) {
                this.step_out_of_walls(slot);
            }
        });
    }

    /// Fits the bodies that have outlasted a mode into the next one's level.
    pub fn enter_level(&mut self) {
        self.wake_all();
        self.for_each_on([BODIES], |this, slot| {
            this.leave_zones(slot);
            this.write().clear::<Mind>(slot);
            this.step_out_of_walls(slot);
        });
    }
}
