//! Asking the navmesh for paths, within each frame's budget.

use crate::base::ids::Slot;
use crate::base::math::{Flat, Num, Vec3};
use crate::base::navmesh::{Navmesh, Path, Spot};
use crate::sim::combat::{Combat, CombatReader};
use crate::state::{Body, Mind};

/// No search starts on a frame whose searches have looked at this many polygons.
const FRAME_BUDGET: usize = 512;
/// The least that a search is charged, in polygons, for finding its start and its goal.
const LEAST_WORK: usize = 4;
/// How far from a body, and from its goal, the navmesh is looked for. Both are in metres.
const BODY_REACH: Num = Num::from_int(3);
const GOAL_REACH: Num = Num::from_int(8);
/// A path is kept while its goal has moved less than this, so that an AI does not waver between
/// two.
const GOAL_LEEWAY: Num = Num::ONE;

impl Mind {
    /// The corners that are left of its path.
    #[inline]
    pub fn corners(&self) -> impl Iterator<Item = Flat> {
        self.path.as_chunks().0.iter().take(self.corners.into()).map(|&[x, z]| Flat { x, z })
    }

    pub(super) fn is_under_way(&self) -> bool {
        self.corners > 0 || self.flags.has(Self::WAITS)
    }

    fn follow(&mut self, corners: impl IntoIterator<Item = Flat>, goes_on: bool) {
        let mut corners = corners.into_iter();
        (self.path, self.corners, self.asked_at) = (Default::default(), 0, 0);
        for (place, corner) in self.path.as_chunks_mut().0.iter_mut().zip(&mut corners) {
            (*place, self.corners) = ([corner.x, corner.z], self.corners + 1);
        }
        self.flags = self
            .flags
            .with(Self::WAITS, false)
            .with(Self::GOES_ON, goes_on || corners.next().is_some());
    }

    pub(super) fn stop(&mut self) {
        self.follow([], false);
    }

    pub(super) fn go_straight(&mut self, goal: Vec3) {
        self.goal = goal;
        self.follow([goal.into()], false);
    }

    pub(super) fn pass_corner(&mut self) {
        self.path.copy_within(2.., 0);
        self.corners = self.corners.saturating_sub(1);
    }
}

impl<'a> CombatReader<'a> {
    fn spot(self, slot: Slot, body: &Body) -> Option<(&'a Navmesh, Spot)> {
        let navmesh = self.navmesh(body)?;
        let reach = BODY_REACH + self.definition(body).radius;
        Some((navmesh, navmesh.locate(body.position, reach, None, &self.doors(Some(slot)))?))
    }

    /// Whether a body can walk straight to each of some places. With no navmesh, it can.
    pub(super) fn can_walk_straight(self, slot: Slot, body: &Body, places: &[Flat]) -> bool {
        self.spot(slot, body).is_none_or(|(navmesh, from)| {
            places.iter().all(|&it| navmesh.is_clear(from, it, &self.doors(Some(slot))))
        })
    }

    /// Whether an AI is on its way round something, and so should look where it is going.
    #[inline]
    pub(in crate::sim::combat) fn is_on_detour(self, slot: Slot) -> bool {
        self.state.first::<Mind>(slot).is_some_and(|it| it.corners > 1) && self.ai(slot).is_some()
    }
}

impl Combat<'_> {
    /// Gives an AI a goal. It keeps a path that still leads there.
    pub(super) fn go_to(&mut self, slot: Slot, body: &Body, mind: &mut Mind, goal: Vec3) {
        let next =
            mind.corners().next().filter(|_| mind.corners > 1 || mind.flags.has(Mind::GOES_ON));
        let keeps = mind.goal.distance_squared(goal) < GOAL_LEEWAY * GOAL_LEEWAY
            && next.is_some_and(|it| self.reader().can_walk_straight(slot, body, &[it]));
        if !keeps {
            mind.goal = goal;
            self.ask_for_path(slot, body, mind);
        }
    }

    /// Searches at once, or if the frame's budget is spent, puts the AI in line. It walks on
    /// meanwhile.
    pub(super) fn ask_for_path(&mut self, slot: Slot, body: &Body, mind: &mut Mind) {
        if self.reader().navmesh(body).is_none() {
            mind.go_straight(mind.goal);
        } else if self.scratch.combat.path_work < FRAME_BUDGET {
            self.find_path(slot, body, mind);
        } else if !mind.flags.has(Mind::WAITS) {
            mind.flags.set(Mind::WAITS, true);
            mind.asked_at = self.state.now();
        }
    }

    /// Starts the frame's budget, and serves those who have waited longest.
    #[inline]
    pub(in crate::sim::combat) fn serve_waiting_paths(&mut self) {
        self.scratch.combat.path_work = 0;
        if !self.state.any_with::<Mind>() {
            return;
        }
        let mut queue = std::mem::take(&mut self.scratch.combat.path_queue);
        let minds = self
            .state
            .awake_with::<Mind>()
            .filter_map(|slot| Some((self.state.first::<Mind>(slot)?, slot)));
        queue.extend(
            minds
                .filter(|it| it.0.flags.has(Mind::WAITS))
                .map(|(mind, slot)| (mind.asked_at, slot)),
        );
        queue.sort_unstable();
        for (_, slot) in queue.drain(..) {
            if let Some((body, mut mind)) =
                self.state.row::<Body>(slot, 0).zip(self.state.row::<Mind>(slot, 0))
                && self.scratch.combat.path_work < FRAME_BUDGET
            {
                self.ask_for_path(slot, &body, &mut mind);
                self.write().rows_mut(slot)[0] = mind;
            }
        }
        self.scratch.combat.path_queue = queue;
    }

    /// Makes an AI that has been put somewhere else find its way afresh.
    pub(in crate::sim::combat) fn forget_path(&mut self, slot: Slot) {
        if self.state.first::<Mind>(slot).is_some_and(|it| it.corners > 0) {
            let (now, mind) = (self.state.now(), &mut self.write().rows_mut::<Mind>(slot)[0]);
            mind.stop();
            (mind.asked_at, mind.flags) = (now, mind.flags.with(Mind::WAITS, true));
        }
    }

    fn find_path(&mut self, slot: Slot, body: &Body, mind: &mut Mind) {
        let mut pathfinder = std::mem::take(&mut self.scratch.combat.pathfinder);
        let (reader, mut path) = (self.reader(), Path::default());
        match reader.spot(slot, body) {
            Some((navmesh, from)) => {
                let (doors, start) =
                    (reader.doors(Some(slot)), navmesh.place(from, body.position.y));
                let to = navmesh.locate(
                    mind.goal,
                    GOAL_REACH + reader.definition(body).radius,
                    Some(from),
                    &doors,
                );
                to.into_iter().for_each(|to| path = pathfinder.find(navmesh, from, to, &doors));
                let is_off = Flat::from(start - body.position).rough_length() > navmesh.precision();
                let way_on = (is_off && path.count > 0).then_some(start.into());
                mind.follow(
                    way_on.into_iter().chain(path.corners.into_iter().take(path.count)),
                    path.goes_on,
                );
                mind.flags.set(
                    Mind::STRANDED,
                    body.position.y - start.y > reader.definition(body).step_height,
                );
            }
            None => {
                mind.go_straight(mind.goal);
                mind.flags.set(Mind::STRANDED, true);
            }
        }
        self.scratch.combat.pathfinder = pathfinder;
        self.scratch.combat.path_work += path.work.max(LEAST_WORK);
    }
}
