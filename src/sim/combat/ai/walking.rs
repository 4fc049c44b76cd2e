//! Following a path from corner to corner, and round the bodies on it.

use super::Agent;
use crate::base::ids::Slot;
use crate::base::math::{Angle, Flat, Num, Vec3};
use crate::base::pad::Pad;
use crate::data::rules::Faces;
use crate::sim::combat::{Combat, CombatReader};
use crate::sim::gas::Call;
use crate::state::{Body, Mind};

/// An AI looks for bodies in its way once in so many frames, this many metres ahead.
const GLANCE: u32 = 4;
const LOOK_AHEAD: Num = Num::ONE;
/// The room that it leaves as it passes one.
const ELBOW_ROOM: Num = Num::ratio(1, 10);
/// How near to its goal it gets on a bare floor.
const ARRIVAL: Num = Num::ratio(1, 10);
/// A body that has moved less than this on a frame is stuck.
const STUCK: Num = Num::ratio(1, 2000);

/// A body in an AI's way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Obstacle {
    ahead: Num,
    slot: Slot,
    apart: Flat,
    /// How near the two centres can be.
    reach: Num,
}

impl CombatReader<'_> {
    /// How far a body walks in one frame at full tilt.
    #[inline]
    fn pace(self, slot: Slot, body: &Body) -> Num {
        let call = Call::for_actor(self.state.id(slot), self.state.actor(slot).level);
        self.speed(&self.definition(body).speed, &call) * self.catalog.combat.tick
    }

    fn first_obstacle(
        self,
        slot: Slot,
        body: &Body,
        mind: &Mind,
        (way, length): (Flat, Num),
    ) -> Option<Obstacle> {
        let (shape, length, mut first) = (self.cylinder(slot, body), length.min(LOOK_AHEAD), None);
        let pace = way.dot((body.position - body.previous).into());
        self.search_along(body.position, body.position + (way * length).at_height(Num::ZERO), shape.radius, |other, theirs| {
            let (apart, reach) = (Flat::from(theirs.position - body.position), shape.radius + self.definition(theirs).radius);
            let ahead = way.dot(apart);
            if ahead > Num::ZERO
                && ahead < length + reach
                && way.cross(apart).abs() < reach
                // One that is walking on ahead will not be there.
                && way.dot((theirs.position - theirs.previous).into()) <= pace.max(Num::ZERO) * Num::HALF
                && self.state.id(other) != mind.enemy
                && shape.overlaps_heights(theirs.position.y, theirs.position.y + self.definition(theirs).height)
                && self.is_solid(other, theirs)
            {
                first = first.into_iter().chain([Obstacle { ahead, slot: other, apart, reach }]).min();
            }
        });
        first
    }

    /// The heading that passes an obstacle on the nearer side, or on the right if it is dead ahead.
    /// With no room on either side, the AI pushes it. But if two AIs meet head on, the one with the
    /// higher id backs away.
    fn way_round(self, slot: Slot, body: &Body, way: Flat, obstacle: Obstacle) -> Option<Angle> {
        let (Obstacle { apart, .. }, reach) = (obstacle, obstacle.reach + ELBOW_ROOM);
        let (toward, distance) = apart.split();
        let along = (distance * distance - reach * reach).sqrt();
        let nearer = if way.cross(apart) < Num::ZERO { toward.left() } else { -toward.left() };
        let passing = [nearer, -nearer].into_iter().find_map(|side| {
            let (from, tangent) =
                (Flat::from(body.position), (toward * along + side * reach).split().0);
            let places = [
                from + tangent * (obstacle.reach * Num::HALF),
                from + apart + side * (obstacle.reach * Num::ratio(3, 4)),
            ];
            self.can_walk_straight(slot, body, &places).then_some(tangent)
        });
        let theirs = self.state.first::<Mind>(obstacle.slot).and_then(|it| it.corners().next());
        let is_oncoming = theirs
            .is_some_and(|it| way.dot(it - body.position.into() - apart) < Num::ZERO)
            && self.state.actor(obstacle.slot).pad.axes() != [Num::ZERO; 2];
        let yields = is_oncoming && self.state.id(slot) > self.state.id(obstacle.slot);
        passing.or(yields.then_some(-way))?.at_height(Num::ZERO).heading()
    }
}

impl Combat<'_> {
    /// Decides whether to swerve until the next glance.
    fn glance(
        &mut self,
        slot: Slot,
        body: &Body,
        mind: &mut Mind,
        (way, length): (Flat, Num),
        was_walking: bool,
    ) {
        let reader = self.reader();
        let can_walk =
            reader.is_mobile(slot) && !self.state.matches(slot, &self.catalog.combat.rooted);
        let swerve = match can_walk.then(|| reader.first_obstacle(slot, body, mind, (way, length)))
        {
            // A corner that somebody is standing on is as good as reached.
            Some(Some(it))
                if length < it.reach + ELBOW_ROOM + ELBOW_ROOM
                    && (way * length - it.apart).length() < it.reach =>
            {
                if mind.corners > 1 || !mind.flags.has(Mind::GOES_ON) {
                    mind.pass_corner();
                }
                None
            }
            Some(Some(obstacle)) => reader.way_round(slot, body, way, obstacle),
            // The navmesh is accurate only to one cell, so a path can graze an edge that stops the
            // body.
            Some(None)
                if was_walking
                    && Flat::from(body.position - body.previous).rough_length() < STUCK
                    && reader.pace(slot, body) >= STUCK =>
            {
                let turn = self.draw(slot, |_, random| random.range((-120).into(), 120.into()));
                way.at_height(Num::ZERO).heading().map(|it| it + Angle::from_degrees(turn))
            }
            _ => None,
        };
        (mind.swerve, mind.flags) =
            (swerve.unwrap_or_default(), mind.flags.with(Mind::SWERVES, swerve.is_some()));
    }

    /// Sets an AI's stick. `apart` is the offset to the enemy that it sees.
    #[inline]
    pub(super) fn walk(
        &mut self,
        agent: Agent<'_>,
        body: &Body,
        mind: &mut Mind,
        pad: &mut Pad,
        apart: Option<Vec3>,
    ) {
        let (slot, position) = (agent.slot, Flat::from(body.position));
        let was_walking = (pad.move_x, pad.move_y) != (0, 0);
        *pad = pad.stick(0, 0);
        let has_arrived =
            apart.is_some_and(|it| agent.is_near_enough(it)) && !mind.flags.has(Mind::MANOEUVRES);
        if mind.corners == 0 || has_arrived {
            return mind.flags.set(Mind::SWERVES, false);
        }
        let precision = self.reader().navmesh(body).map(|it| it.precision());
        let pass_corners = |mind: &mut Mind| {
            let (near, is_at) = (precision.unwrap_or(ARRIVAL), |apart: Flat, near: Num| {
                apart.dot(apart) <= near * near
            });
            while mind.corners().next().is_some_and(|it| is_at(it - position, near)) {
                mind.pass_corner();
            }
        };
        pass_corners(mind);
        if mind.corners == 0 && mind.flags.has(Mind::GOES_ON) {
            self.ask_for_path(slot, body, mind);
            pass_corners(mind);
        }
        let Some((way, length)) = mind.corners().next().map(|it| (it - position).split()) else {
            return;
        };
        if precision.is_some() && (self.state.now() + u32::from(slot.0)).is_multiple_of(GLANCE) {
            self.glance(slot, body, mind, (way, length), was_walking);
        }
        let reader = self.reader();
        // A fast body eases off, so as not to step over the corner.
        let pace = reader.pace(slot, body);
        let way = if mind.flags.has(Mind::SWERVES) {
            mind.swerve.direction()
        } else {
            way.at_height(Num::ZERO)
        };
        if apart.is_none() && reader.definition(body).faces == Faces::Aim {
            pad.aim_yaw = way.heading().unwrap_or(pad.aim_yaw);
        }
        *pad = reader.with_stick_toward(
            *pad,
            body,
            if length < pace { way * (length / pace) } else { way },
        );
    }
}
