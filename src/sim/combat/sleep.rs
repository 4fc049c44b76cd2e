//! Combat's conditions for a body to sleep, and the waking of AIs. `flow/sleep.rs` has the whole
//! rule. A *watcher* is a sleeping AI that must wake when an enemy comes within its range.

use std::sync::atomic::Ordering::Relaxed;

use super::level::CLEARANCE;
use super::{BODIES, Combat, CombatReader};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Num, Vec3};
use crate::base::space::Bounds;
use crate::data::catalog::Ai;
use crate::data::rules::{Faces, Side};
use crate::sim::phase::Phase;
use crate::state::{Body, Fall, Flags, Hold, Mind};

/// A solid that is this many metres away cannot affect a body that stands still.
const DOOR_MARGIN: Num = Num::ONE;

impl CombatReader<'_> {
    /// The default of `Game::move_body` calls this, which is the only way to tell that a game has
    /// not replaced it.
    #[inline(always)]
    pub fn note_no_controller(self) {
        self.scratch.combat.sleep.has_no_controller.store(true, Relaxed);
    }

    /// Whether any body may fall asleep on this frame. Side-on fighters never do, since they turn
    /// to face each other at any distance.
    #[inline]
    pub fn allows_sleep(self) -> bool {
        let (sleep, combat) = (&self.scratch.combat.sleep, &self.catalog.combat);
        sleep.has_no_controller.load(Relaxed)
            && !combat.side_on
            && combat.max_distance.is_none()
            && sleep.level == Some(self.level().id)
    }

    /// Whether a body has no reason of its own to move, turn or press anything.
    #[inline]
    pub fn is_at_rest(self, slot: Slot) -> bool {
        let Some(body) = self.body(slot) else { return false };
        let (pad, definition) = (self.state.actor(slot).pad, self.definition(body));
        body.lock == ActorId::NONE
            && body.flags.with(Body::CROUCHING, false) == Flags::default()
            && (body.velocity, body.push_frames, body.hold) == (Vec3::ZERO, 0, 0)
            && (pad.move_x, pad.move_y) == (0, 0)
            && (definition.faces != Faces::Aim || pad.aim_yaw == body.facing)
            && !definition.interacts
            && !self.state.has::<Hold>(slot)
            && !self.state.has::<Fall>(slot)
            && self.ai(slot).is_none_or(|ai| self.has_no_plans(slot, body, ai))
    }

    fn has_no_plans(self, slot: Slot, body: &Body, ai: &Ai) -> bool {
        let moves = &ai.moves[self.tactics(slot, ai).moves.clone()];
        let is_home = |mind: &Mind| {
            let flags = mind.flags.with(Mind::CIRCLES_LEFT, false).with(Mind::STRANDED, false);
            (mind.enemy, mind.corners, mind.string) == (ActorId::NONE, 0, 0)
                && flags == Flags::default()
                && ai.leash.is_none_or(|it| body.position.distance_squared(mind.home) <= it * it)
        };
        !ai.wanders
            && moves.iter().all(|it| {
                it.within.or(it.beyond).is_some() || !self.state.matches(slot, &it.requires)
            })
            && self.state.first(slot).is_none_or(is_home)
    }

    /// Whether a body is clear of doors and of the void, and has no enemy that it might notice.
    pub fn is_undisturbed(self, slot: Slot) -> bool {
        let Some(body) = self.body(slot) else { return false };
        let (level, definition) = (self.level(), self.definition(body));
        let mut column = Bounds::around(
            body.position,
            body.position,
            definition.radius * 2.into() + DOOR_MARGIN,
        );
        // A door overhead may be the top of one that is all round the body.
        (column.min.y, column.max.y) = (column.min.y - definition.step_height, Num::MAX);
        let enemy = |range| self.nearest_enemy(slot, body.position, range, |_, _| true);
        let has_fallen_out = level.has_void && body.position.y == level.geometry.arena.min.y;
        !has_fallen_out
            && !self.doors(None).terrain().has_door_in(&column)
            && self.watching_range(slot).and_then(enemy).is_none()
    }

    /// How near an enemy must be to keep a living AI awake. It is a little more than its range, so
    /// that rounding cannot matter.
    fn watching_range(self, slot: Slot) -> Option<Num> {
        self.ai(slot).filter(|_| !self.is_dead(slot)).map(|ai| ai.range() + CLEARANCE)
    }

    /// Lists the nearby watchers that could notice this body as an enemy, and those that have
    /// already woken.
    fn find_disturbed(self, slot: Slot, disturbed: &mut Vec<Slot>) {
        let (sleep, actor) = (&self.scratch.combat.sleep, self.state.actor(slot));
        let is_friend = sleep.watching_team.is_some() && sleep.watching_team == actor.team();
        let Some(body) = self.body(slot).filter(|_| !is_friend) else { return };
        let is_noticed = |watcher: Slot| {
            self.state.actor(watcher).sees_on(Side::Enemies, actor)
                && self.watching_range(watcher).zip(self.body(watcher)).is_some_and(
                    |(range, own)| self.offset_to_enemy(watcher, own, actor.id, range).is_some(),
                )
        };
        let near = Bounds::around(body.position, body.position, sleep.longest_range + CLEARANCE);
        let is_disturbed =
            |it| self.scratch.allows(16) && (!self.state.is_asleep(it) || is_noticed(it));
        sleep.watchers.search(&near, is_disturbed, |it| disturbed.push(it));
    }
}

impl Combat<'_> {
    pub fn fall_asleep(&mut self, slot: Slot) {
        self.write().set_asleep(slot, true);
        self.stop_watching(slot);
        let reader = self.reader();
        if let Some(body) = reader.watching_range(slot).and(reader.body(slot)) {
            let (place, team) = (body.position.into(), self.state.actor(slot).team());
            let sleep = &mut self.scratch.combat.sleep;
            let is_shared = sleep.watcher_count == 0 || sleep.watching_team == team;
            sleep.watching_team = team.filter(|_| is_shared);
            sleep.watcher_count += 1;
            sleep.watchers.put(slot, place);
            sleep.disturbed.reserve(sleep.watcher_count);
        }
    }

    fn stop_watching(&mut self, slot: Slot) {
        let sleep = &mut self.scratch.combat.sleep;
        sleep.watcher_count -= usize::from(sleep.watchers.remove(slot));
    }

    /// Wakes the AIs that an enemy has come near. It runs just before they would look.
    #[inline]
    pub(super) fn wake_watchers(&mut self) {
        if self.scratch.combat.sleep.watcher_count == 0 {
            return;
        }
        let mut disturbed = std::mem::take(&mut self.scratch.combat.sleep.disturbed);
        self.for_each_awake([BODIES], |this, slot| {
            this.reader().find_disturbed(slot, &mut disturbed);
            for watcher in disturbed.drain(..) {
                this.write().set_asleep(watcher, false);
                this.stop_watching(watcher);
            }
        });
        self.scratch.combat.sleep.disturbed = disturbed;
    }

    /// Wakes everyone if a rollback has brought another level back. It runs first in a frame.
    #[inline]
    pub fn check_sleepers_level(&mut self) {
        let level = Some(self.reader().level().id);
        if std::mem::replace(&mut self.scratch.combat.sleep.level, level) != level {
            self.wake_all();
        }
    }

    pub(super) fn wake_all(&mut self) {
        self.write().wake_all();
        let sleep = &mut self.scratch.combat.sleep;
        sleep.watchers.clear();
        sleep.watcher_count = 0;
    }
}
