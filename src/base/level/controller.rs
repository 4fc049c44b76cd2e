//! The character controller. It moves a body in short steps, first horizontally and then
//! vertically.
//!
//! The horizontal sweep covers the body only from its knees up, so that stairs and slopes pass
//! under it. The body is then set down on whatever is below it.

use super::ground::{Ground, Heights};
use super::nearby::Nearby;
use super::outline::{Contact, Sweep};
use super::{ROUNDING, SLACK, Solid, Terrain};
use crate::base::ids::TagId;
use crate::base::math::{Flat, Num, Vec3};
use crate::base::space::{Bounds, Cylinder};

/// A long move is cut into steps of about this length, so that it follows the ground.
const STEP_LENGTH: Num = Num::ratio(1, 4);
const MOST_STEPS: i32 = 64;
/// How often one step may be turned aside by a wall.
const MOST_TURNS: usize = 4;
/// A body on a steep face slides down by at least this much on each frame, unless it is wedged.
const LEAST_SLIDE: Num = Num::ratio(1, 64);
const MILLIMETRE: Num = Num::ratio(1, 1000);

/// A body, as the controller and a navmesh see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Walker {
    pub radius: Num,
    pub height: Num,
    pub step_height: Num,
    /// The steepest slope that the body can walk up, in metres of rise for each metre across.
    pub max_slope: Num,
}

/// Where a body is, or where a move has left it.
#[derive(Clone, Copy)]
pub(crate) struct Stand {
    pub feet: Vec3,
    pub is_grounded: bool,
    pub surface: Option<TagId>,
}

impl Stand {
    fn in_air(feet: Vec3) -> Self {
        Self { feet, is_grounded: false, surface: None }
    }

    fn on(ground: &Ground, centre: Flat) -> Self {
        Self { feet: centre.at_height(ground.rest), is_grounded: true, surface: ground.surface }
    }
}

impl Terrain<'_> {
    /// Moves a body as far as it can go. One that `minds_ledges` takes no step off the ground.
    #[inline]
    pub fn slide(
        self,
        walker: &Walker,
        (feet, is_grounded): (Vec3, bool),
        by: Vec3,
        minds_ledges: bool,
    ) -> Stand {
        if !self.geometry.solids().is_empty()
            && let Some(stand) =
                self.slide_among_solids(walker, (feet, is_grounded), by, minds_ledges)
        {
            return stand;
        }
        let shape = Cylinder { feet: feet + by, radius: walker.radius, height: walker.height };
        let feet = self.geometry.inside_arena(shape);
        Stand { feet, is_grounded: feet.y == self.geometry.arena.min.y, surface: None }
    }

    /// `None` if no solid is near.
    #[inline(never)]
    fn slide_among_solids(
        self,
        walker: &Walker,
        (feet, is_grounded): (Vec3, bool),
        by: Vec3,
        minds_ledges: bool,
    ) -> Option<Stand> {
        let across = Flat::from(by).rough_length();
        let climb = walker.step_height.max((across + MILLIMETRE) * walker.max_slope) + MILLIMETRE;
        let (bottom, top) = (feet.y + by.y.min(Num::ZERO), feet.y + by.y.max(Num::ZERO));
        let reach = walker.radius + across + MILLIMETRE;
        let bounds =
            Bounds::column(feet.into(), reach, bottom - climb, top + walker.height + climb);
        self.geometry.bounds.filter(|it| it.overlaps(&bounds))?;
        let nearby = &mut Nearby::empty(self, bounds);
        nearby.gather();
        (!nearby.is_empty()).then_some(())?;
        if is_grounded
            && by.y == Num::ZERO
            && across <= STEP_LENGTH
            && let Some(stand) = nearby.cross_open_floor(walker, feet, by.into())
        {
            return Some(stand);
        }
        let mut steepest = Num::ZERO;
        if across > Num::ZERO {
            nearby.search(&bounds, &mut |it| {
                steepest = steepest
                    .max(Some(it.slope()).filter(|it| *it <= walker.max_slope).unwrap_or_default());
            });
        }
        // Within one step, a slope should lift the body no more than a stair may.
        let length = match steepest * STEP_LENGTH > walker.step_height {
            true => (walker.step_height / steepest).max(LEAST_SLIDE),
            false => STEP_LENGTH,
        };
        let steps = match across <= length {
            true => 1,
            false => (across / length).ceil().to_int().min(MOST_STEPS),
        };
        let controller = Controller { nearby, walker, steepest };
        let (mut stand, mut done) = (Stand { feet, is_grounded, surface: None }, Vec3::ZERO);
        for step in 1..=steps {
            let due = if step == steps { by } else { by * Num::ratio(step, steps) };
            let next = controller.step(stand, due - done);
            if minds_ledges && stand.is_grounded && !next.is_grounded {
                return Some(controller.step(stand, Vec3::ZERO));
            }
            (stand, done) = (next, due);
        }
        Some(stand)
    }
}

impl Nearby<'_> {
    /// Most moves are one step over a level floor with nothing on it, and need no sweep.
    #[inline]
    fn cross_open_floor(&self, walker: &Walker, feet: Vec3, by: Flat) -> Option<Stand> {
        let mut solids = self.listed()?;
        solids.clone().all(|it| it.bounds.max.y <= feet.y).then_some(())?;
        let centre = self.terrain.geometry.fence_in(Flat::from(feet) + by, walker.radius);
        let floor = solids
            .find(|it| it.bounds.max.y == feet.y && it.slope() == Num::ZERO && it.covers(centre))?;
        Some(Stand { feet: centre.at_height(feet.y), is_grounded: true, surface: floor.surface })
    }
}

struct Controller<'a> {
    nearby: &'a Nearby<'a>,
    walker: &'a Walker,
    /// The steepest ground nearby that the body can walk on.
    steepest: Num,
}

/// How high an obstacle may be, and still pass under a body during the horizontal sweep.
#[derive(Clone, Copy)]
struct Clearance {
    lift: Num,
    /// Steep faces that rise in one of these directions get no clearance, and stop the body at its
    /// feet.
    barred: [Option<Flat>; 2],
}

impl Clearance {
    const NONE: Self = Self { lift: Num::ZERO, barred: [None; 2] };

    #[inline]
    fn over(&self, solid: &Solid, walker: &Walker) -> Num {
        let is_barred = |uphill: Flat| {
            solid
                .triangle
                .as_ref()
                .is_some_and(|it| it.slope > walker.max_slope && it.uphill.dot(uphill) > Num::HALF)
        };
        if self.barred.into_iter().flatten().any(is_barred) { Num::ZERO } else { self.lift }
    }
}

impl Controller<'_> {
    fn step(&self, from: Stand, by: Vec3) -> Stand {
        let (walker, across) = (self.walker, Flat::from(by));
        let stair = if from.is_grounded { walker.step_height } else { Num::ZERO };
        let lift = stair.max((across.rough_length() + MILLIMETRE) * self.steepest);
        // Part of the body must always be left to sweep.
        let lift = lift.min(walker.height * Num::ratio(7, 8));
        let (centre, ground) = self.walk(from.feet, by, lift);
        let y = (from.feet.y + by.y).min(ground.ceiling - walker.height);
        let follows_ground = || {
            from.is_grounded
                && by.y <= Num::ZERO
                && from.feet.y - ground.rest <= lift + ROUNDING
                // A body that was just placed in the air is still marked as grounded.
                && self.ground(from.feet.into(), from.feet.y, Num::ZERO, Num::ZERO).rest
                    >= from.feet.y - ROUNDING
        };
        if y > ground.rest + ROUNDING && !follows_ground() {
            return Stand::in_air(centre.at_height(y));
        }
        if self.nearby.bears(walker, centre, &ground) {
            return Stand::on(&ground, centre);
        }
        let is_near_floor = from.is_grounded && from.feet.y - ground.floor <= lift;
        let drop = if is_near_floor { ground.rest - ground.floor } else { ground.rest - y };
        self.slide_off(centre, ground, drop.max(LEAST_SLIDE))
    }

    /// The ground for a body at height `y` that may be lifted, and is about to rise or fall.
    #[inline]
    fn ground(&self, centre: Flat, y: Num, lift: Num, rise: Num) -> Ground {
        let (walker, head) = (self.walker, y + self.walker.height);
        let heights = Heights {
            bottom: y + rise.min(Num::ZERO) - lift.max(walker.step_height) - ROUNDING,
            knees: y + lift,
            head,
            top: head + rise.max(lift),
        };
        self.nearby.ground(walker, centre, heights)
    }

    /// Moves across. Where the body has no room or no footing, it tries again with less clearance.
    fn walk(&self, feet: Vec3, by: Vec3, lift: Num) -> (Flat, Ground) {
        let (walker, start) = (self.walker, Flat::from(feet));
        let mut clearance = Clearance { lift, ..Clearance::NONE };
        let stay = || self.ground(start, feet.y, lift, by.y);
        let (mut across, mut has_ducked) = (Flat::from(by), false);
        loop {
            let centre = self.sweep(feet, across, &clearance);
            if centre == start {
                return (start, stay());
            }
            let ground = self.ground(centre, feet.y, clearance.lift, by.y);
            let rises = ground.rest > feet.y + ROUNDING;
            // A body that is in something already must be able to walk out of it.
            let is_cramped = (ground.is_blocked && !stay().is_blocked)
                || (ground.headroom() < walker.height - ROUNDING * Num::HALF
                    && ground.headroom() < stay().headroom());
            let slips = rises && !self.nearby.bears(walker, centre, &ground);
            if !is_cramped && !slips {
                return (centre, ground);
            }
            // Where the floor rises under a sloping ceiling, the body edges away to where it fits.
            let aside =
                ground.from_ceiling * ((walker.height - ground.headroom() + SLACK) * 2.into());
            if !slips
                && !has_ducked
                && aside != Flat::ZERO
                && aside.rough_length() < (centre - start).rough_length()
            {
                (across, has_ducked) = (centre - start + aside, true);
                continue;
            }
            match clearance.barred.iter_mut().find(|it| it.is_none()).filter(|_| slips) {
                _ if clearance.lift == Num::ZERO => return (start, stay()),
                Some(barred) => *barred = Some(ground.uphill.split().0),
                None => clearance = Clearance::NONE,
            }
        }
    }

    /// Sweeps the body across, and slides it along what it meets. It always makes for the nearest
    /// free point to where it was going, so in a corner it comes to rest.
    fn sweep(&self, feet: Vec3, by: Flat, clearance: &Clearance) -> Flat {
        let (geometry, radius) = (self.nearby.terrain.geometry, self.walker.radius);
        let mut centre = Flat::from(feet);
        let goal = geometry.fence_in(centre + by, radius);
        let mut target = goal;
        for _ in 0..MOST_TURNS {
            let Some((contact, sweep)) =
                self.first_contact(centre, feet.y, target - centre, clearance)
            else {
                return target;
            };
            target = geometry.fence_in(centre + contact.project(goal - centre), radius);
            if contact.distance > Num::ZERO {
                let stop = centre + contact.project(sweep.direction * contact.distance);
                centre = geometry.fence_in(stop, radius);
            }
        }
        centre
    }

    #[inline]
    fn first_contact(
        &self,
        centre: Flat,
        y: Num,
        by: Flat,
        clearance: &Clearance,
    ) -> Option<(Contact, Sweep)> {
        let (walker, head) = (self.walker, y + self.walker.height - ROUNDING);
        let (reach, mut sweep, mut first) = (walker.radius + by.rough_length(), None, None);
        let knees = if clearance.barred[0].is_some() { y } else { y + clearance.lift } + ROUNDING;
        let [from, to] =
            [centre, centre + by].map(|it| Bounds::column(it, walker.radius, knees, head));
        (by != Flat::ZERO).then_some(())?;
        self.nearby.search(&from.union(to), &mut |solid| {
            let knees = y + clearance.over(solid, walker) + ROUNDING;
            let outline = solid.outline(centre, reach, [knees, head]);
            if !outline.corners().is_empty() {
                let sweep = sweep.get_or_insert_with(|| Sweep::new(walker.radius, by));
                first = first.into_iter().chain(outline.meet(sweep)).min();
            }
        });
        first.zip(sweep)
    }

    /// Lets a body slide `drop` metres down a steep face. One that is wedged stands where it is.
    #[cold]
    fn slide_off(&self, start: Flat, first: Ground, drop: Num) -> Stand {
        let (mut feet, mut ground) = (start.at_height(first.rest), first);
        let lowest = feet.y - drop;
        for _ in 0..MOST_TURNS {
            let fall = feet.y - lowest.max(ground.floor);
            let by = -ground.uphill.split().0
                * (fall / ground.slope).clamp(MILLIMETRE, self.walker.radius);
            let (from, mut centre) = (Flat::from(feet), self.sweep(feet, by, &Clearance::NONE));
            if centre != from + by {
                // The bottom of a gully is between its two sides.
                centre = from + (centre - from) * Num::HALF;
            }
            ground = self.ground(centre, feet.y, Num::ZERO, lowest - feet.y);
            if ground.is_blocked {
                break;
            }
            if ground.rest < lowest - ROUNDING {
                return Stand::in_air(centre.at_height(lowest));
            }
            if self.nearby.bears(self.walker, centre, &ground) {
                return Stand::on(&ground, centre);
            }
            feet = centre.at_height(ground.rest);
            if feet.y <= lowest + ROUNDING {
                break;
            }
        }
        if first.rest - feet.y < MILLIMETRE {
            Stand::on(&first, start)
        } else {
            Stand::in_air(feet)
        }
    }
}
