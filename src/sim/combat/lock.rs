//! Locking on to enemies, and to their parts.

use super::defence::Attack;
use super::{Combat, CombatReader};
use crate::base::ids::{ActorId, Slot, TagId};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Bounds;
use crate::data::catalog::{Ai, BoxKind};
use crate::data::rules::Sideways;
use crate::state::{Body, LockedPart};

impl<'a> CombatReader<'a> {
    /// The offset to an enemy, if it is alive and within `range`.
    pub(super) fn offset_to_enemy(
        self,
        slot: Slot,
        body: &Body,
        enemy: ActorId,
        range: Num,
    ) -> Option<Vec3> {
        let enemy = self.state.slot(enemy)?;
        let apart = self.body(enemy).filter(|theirs| self.is_enemy(slot, enemy, theirs))?.position
            - body.position;
        (apart.length_squared() <= range * range).then_some(apart)
    }

    /// Visits each enemy that a body can lock on to, with the offset to it.
    fn each_lockable(self, slot: Slot, body: &Body, mut visit: impl FnMut(Slot, &'a Body, Vec3)) {
        let (combat, aim) = (&self.catalog.combat, self.look_direction(slot, body));
        self.search(
            &Bounds::around(body.position, body.position, combat.lock_range),
            |other, theirs| {
                let apart =
                    self.offset_to_enemy(slot, body, self.state.id(other), combat.lock_range);
                if let Some(apart) = apart.filter(|it| combat.lock_arc.holds(aim, *it))
                    && !self.is_hidden_from((slot, body), other)
                {
                    visit(other, theirs, apart);
                }
            },
        );
    }

    /// The enemy in sight to lock on to: the nearest to the centre of the aim, then the nearest,
    /// then the lowest slot.
    pub(super) fn best_lock(self, slot: Slot, body: &Body) -> ActorId {
        let (aim, mut best) = (self.look_direction(slot, body), None);
        self.each_lockable(slot, body, |other, _, apart| {
            let aside = apart.heading().map_or(Angle::ZERO, |it| Angle::between(it, aim));
            best = best.into_iter().chain([(aside, apart.length_squared(), other)]).min();
        });
        best.map_or(ActorId::NONE, |(_, _, other)| self.state.id(other))
    }

    /// Each part of a body that can be locked on to, with its middle in the body's own axes.
    fn lockable_parts(
        self,
        slot: Slot,
        body: &Body,
    ) -> impl Iterator<Item = (TagId, Vec3)> + use<'a> {
        let parts = self.boxes(slot, body, BoxKind::Hurt).shapes().filter(|it| it.0.lockable);
        parts.filter_map(|(part, shape)| Some((*part.tags.first()?, shape.bounding().0)))
    }

    fn sees_point(self, slot: Slot, body: &Body, point: Vec3) -> bool {
        !self.wall_between(self.cylinder(slot, body).centre(), point)
    }

    /// The part that a body is locked on to, while its enemy has that, with its middle in the
    /// enemy's axes.
    #[inline]
    pub fn locked_part(self, slot: Slot, body: &Body) -> Option<(TagId, Vec3)> {
        self.catalog.combat.has_lockable_parts.then_some(())?;
        let locked = self.state.first::<LockedPart>(slot).filter(|it| it.actor == body.lock)?;
        let enemy = self.state.slot(body.lock)?;
        self.lockable_parts(enemy, self.body(enemy)?).find(|it| it.0 == locked.part)
    }

    /// The middle of the part, or else of the body, that a body is locked on to.
    pub fn lock_point(self, slot: Slot, body: &Body) -> Option<Vec3> {
        let theirs = self.body(self.state.slot(body.lock)?)?;
        let part =
            self.locked_part(slot, body).map(|it| theirs.position + it.1.rotated(theirs.facing));
        part.or_else(|| self.centre_of(body.lock))
    }

    /// As [`heading_to`](Self::heading_to), for the lock or its part.
    #[inline]
    pub(super) fn heading_to_lock(self, slot: Slot, body: &Body) -> Option<Angle> {
        let Some((_, middle)) = self.locked_part(slot, body) else {
            return self.heading_to(body, body.lock);
        };
        let theirs = self.body(self.state.slot(body.lock)?)?;
        (theirs.previous + middle.rotated(theirs.previous_facing) - body.position).heading()
    }

    /// An actor's body, if that has a lock.
    pub(super) fn lock_of(self, actor: ActorId) -> Option<(Slot, &'a Body)> {
        let slot = self.state.slot(actor)?;
        Some((slot, self.body(slot).filter(|it| it.lock != ActorId::NONE)?))
    }

    /// The yaw and the pitch of a shot.
    pub(super) fn shot_aim(self, attack: &Attack<'_>, muzzle: Vec3) -> (Angle, Angle) {
        let owner = attack.hit.aims_at_lock.then(|| self.lock_of(attack.context.source)).flatten();
        match owner.and_then(|(slot, body)| self.lock_point(slot, body)).map(|it| it - muzzle) {
            Some(way) => {
                (way.heading().unwrap_or(attack.facing), Angle::atan2(way.y, way.flat().length()))
            }
            None => (attack.facing, attack.pitch),
        }
    }
}

impl Combat<'_> {
    pub(super) fn set_lock(&mut self, slot: Slot, actor: ActorId, part: Option<TagId>) {
        self.edit_body(slot, |body| body.lock = actor);
        self.write().clear::<LockedPart>(slot);
        part.into_iter()
            .for_each(|part| self.write().push(slot, LockedPart { actor, part, spare: 0 }));
    }

    /// Moves a lock to the next enemy or part round from it. Those in one line come nearest first.
    pub(super) fn switch_lock(&mut self, slot: Slot, body: &Body, side: Sideways) {
        let reader = self.reader();
        let Some((point, enemy)) = reader.lock_point(slot, body).zip(self.state.slot(body.lock))
        else {
            return;
        };
        let ahead = (point - body.position).heading().unwrap_or(body.facing);
        let place = |point: Vec3, enemy: Slot, part: Option<TagId>| {
            let (apart, heading) =
                (point - body.position, (point - body.position).heading().unwrap_or(ahead));
            let turn = if side == Sideways::Left { heading - ahead } else { ahead - heading };
            (turn.to_bits(), apart.flat().length_squared(), enemy, part)
        };
        let (now, mut next) =
            (place(point, enemy, reader.locked_part(slot, body).map(|it| it.0)), None);
        reader.each_lockable(slot, body, |other, theirs, _| {
            let parts = reader.lockable_parts(other, theirs);
            let parts = parts.filter_map(|(tag, middle)| {
                let point = theirs.position + middle.rotated(theirs.facing);
                reader.sees_point(slot, body, point).then(|| place(point, other, Some(tag)))
            });
            let all = parts
                .chain([place(theirs.position, other, None)])
                .filter(|it| (it.2, it.3) != (now.2, now.3));
            next = next.into_iter().chain(all.map(|it| (it < now, it))).min();
        });
        if let Some((_, (_, _, enemy, part))) = next.filter(|_| reader.taunter(slot).is_none()) {
            let actor = self.state.id(enemy);
            self.set_lock(slot, actor, part);
        }
    }

    pub(super) fn update_lock_and_ai(&mut self, slot: Slot) {
        let (catalog, reader) = (self.catalog, self.reader());
        let Some(body) = reader.body(slot) else { return };
        let ai = super::ai::ai_of(catalog, reader.state, slot);
        if let Some(taunter) = reader.taunter(slot) {
            return self.heed_taunt(slot, taunter, ai);
        }
        let range = ai.map_or(catalog.combat.lock_range, Ai::range);
        let apart = reader.offset_to_enemy(slot, body, body.lock, range);
        // An AI looks again when it next decides.
        let is_hidden = |enemy| ai.is_none() && reader.is_hidden_from((slot, body), enemy);
        if body.lock != ActorId::NONE
            && (apart.is_none()
                || body.flags.has(Body::TAUNTED)
                || reader.state.slot(body.lock).is_some_and(is_hidden))
        {
            self.set_lock(slot, ActorId::NONE, None);
            self.edit_body(slot, |body| body.flags.set(Body::TAUNTED, false));
        } else if reader.locked_part(slot, body).is_some()
            && reader.lock_point(slot, body).is_some_and(|it| !reader.sees_point(slot, body, it))
        {
            self.write().clear::<LockedPart>(slot);
        }
        if let Some(ai) = ai {
            self.update_ai_pad(slot, ai, apart, false);
        }
    }

    /// Locks an actor on to its taunter, at any range and through walls. An AI attacks a new
    /// taunter at once.
    #[cold]
    fn heed_taunt(&mut self, slot: Slot, taunter: ActorId, ai: Option<&Ai>) {
        let Some(&body) = self.reader().body(slot) else { return };
        if body.lock != taunter {
            self.set_lock(slot, taunter, None);
            // An AI fights on until it next decides.
            self.edit_body(slot, |body| body.flags.set(Body::TAUNTED, ai.is_none()));
        }
        if let Some(ai) = ai {
            let apart = self.reader().position_of(taunter).map(|it| it - body.position);
            self.update_ai_pad(slot, ai, apart, body.lock != taunter);
        }
    }
}
