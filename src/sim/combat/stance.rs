//! A side-on fighter's stance, its facing, and the line that it fights along.

use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::state::{Body, NEVER, Posture};

impl CombatReader<'_> {
    /// The heading that is to the right on a fighter's screen.
    #[inline]
    pub fn axis(self, slot: Slot) -> Angle {
        let posture = self.catalog.combat.free_axis.then(|| self.state.first::<Posture>(slot));
        posture.flatten().map_or(Angle::ZERO, |it| it.axis)
    }

    #[inline]
    pub(super) fn right(self, slot: Slot) -> Vec3 {
        match self.axis(slot) {
            Angle::ZERO => Vec3 { x: Num::ONE, ..Vec3::ZERO },
            axis => axis.direction(),
        }
    }
}

impl Combat<'_> {
    pub(super) fn edit_posture(&mut self, slot: Slot, edit: impl FnOnce(&mut Posture)) {
        if !self.state.has::<Posture>(slot) {
            self.write()
                .push(slot, Posture { guarding_since: NEVER, axis: Angle::ZERO, has_blocked: 0 });
        }
        edit(&mut self.write().rows_mut(slot)[0]);
    }

    /// Keeps a 3D fighter's axis on the line to its enemy. Of the line's two directions it takes
    /// the nearer, as a camera would, so fighters change sides only when one passes the other.
    fn follow_axis(&mut self, slot: Slot, enemy: Option<Slot>, turns: bool) {
        let reader = self.reader();
        let Some(&body) = reader.body(slot) else { return };
        let (old, lock) =
            (reader.axis(slot), enemy.map_or(ActorId::NONE, |it| reader.state.id(it)));
        let heading = reader.position_of(lock).and_then(|it| (it - body.position).heading());
        if body.lock != lock {
            self.edit_body(slot, |body| body.lock = lock);
        }
        let Some(heading) = heading else { return };
        // At exactly a right angle, both fighters must choose the same direction.
        let is_ahead = (heading - old + Angle::QUARTER) < Angle::HALF;
        let axis = if is_ahead { heading } else { heading + Angle::HALF };
        if axis != old {
            self.edit_posture(slot, |it| it.axis = axis);
        }
        self.set_facing(slot, if turns { heading } else { body.facing });
    }

    /// Lets a fighter that has come free since the frame began, as by landing, crouch before it is
    /// hit. Otherwise its high guard would be up a frame before its low one.
    pub(super) fn crouch_if_free(&mut self, slot: Slot) {
        let reader = self.reader();
        if reader.axis_sign(reader.state.actor(slot).pad.move_y) < 0
            && let Some(body) = reader.body(slot).filter(|it| !it.flags.has(Body::CROUCHING))
            && !reader.definition(body).ghost
            && reader.is_neutral(slot, body)
        {
            self.set_flag(slot, Body::CROUCHING, true);
        }
    }

    /// A fighter's stance follows the stick while it is free or blocking, and otherwise stays.
    pub(super) fn update_stance(&mut self, slot: Slot) {
        let reader = self.reader();
        let Some(body) = reader.body(slot).filter(|it| !reader.definition(it).ghost) else {
            return;
        };
        let neutral = reader.is_neutral(slot, body);
        let free_axis = self.catalog.combat.free_axis;
        let nearest = if neutral || free_axis {
            reader.nearest_enemy(slot, body.position, Num::MAX, |_, _| true)
        } else {
            None
        };
        let apart = nearest
            .and_then(|enemy| reader.body(enemy))
            .map_or(Num::ZERO, |enemy| enemy.position.x - body.position.x);
        let chooses =
            neutral || (body.flags.has(Body::BLOCKSTUN) && !body.flags.has(Body::AIRBORNE));
        let is_frozen = reader.state.actor(slot).clock.is_frozen(reader.state.now());
        let stays = body.flags.has(Body::CROUCHING)
            && (body.flags.has(Body::HITSTUN) || (is_frozen && !body.flags.has(Body::DOWN)))
            && !body.flags.has(Body::LAUNCHED);
        let crouches =
            if chooses { reader.axis_sign(reader.state.actor(slot).pad.move_y) < 0 } else { stays };
        let crouches = crouches || reader.lacks_headroom(slot);
        self.set_flag(slot, Body::CROUCHING, crouches);
        if free_axis {
            self.follow_axis(slot, nearest, neutral);
        } else if apart != Num::ZERO {
            self.set_facing(slot, if apart < Num::ZERO { Angle::HALF } else { Angle::ZERO });
        }
    }
}
